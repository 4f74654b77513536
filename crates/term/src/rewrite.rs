//! Walking a term, and putting other terms in place of its parts.

use hashbrown::{HashMap, HashSet};

use super::node::{Fold, Node, Term};

/// Each term in `roots` once, after those below it. Only terms that `descend` accepts are opened.
pub fn subterms(roots: &[Term], descend: impl Fn(Term) -> bool) -> Vec<Term> {
    let (mut seen, mut order) = (HashSet::new(), Vec::new());
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
    while let Some((term, is_opened)) = stack.pop() {
        if is_opened {
            order.push(term);
        } else if seen.insert(term) {
            stack.push((term, true));
            if descend(term) {
                stack.extend(term.node().children().into_iter().rev().map(|child| (child, false)));
            }
        }
    }
    order
}

impl Term {
    /// Every term in it, the bodies of folds included.
    pub fn parts(self) -> Vec<Self> {
        subterms(&[self], |_| true)
    }

    pub fn mentions(self, part: Self) -> bool {
        self.parts().contains(&part)
    }

    pub fn mentions_any(self, parts: &[Self]) -> bool {
        !parts.is_empty() && self.symbols().iter().any(|symbol| parts.contains(symbol))
    }

    /// Its variables, and the variables that name its lists.
    pub fn symbols(self) -> Vec<Self> {
        let symbol = |term: Self| match *term.node() {
            Node::Variable(..) => Some(term),
            Node::At(column, _) => Some(column.0),
            _ => None,
        };
        let mut symbols: Vec<_> = self.parts().into_iter().filter_map(symbol).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    pub fn replace(self, old: Self, new: Self) -> Self {
        self.substitute(&[(old, new)])
    }

    /// Replaces all at once. A term with an index in it is not replaced inside a fold, whose index
    /// is another.
    pub fn substitute(self, pairs: &[(Self, Self)]) -> Self {
        let (indexed, closed): (Vec<(Self, Self)>, Vec<_>) =
            pairs.iter().partition(|pair| pair.0.has_index());
        self.rewrite(&mut |term| match indexed.iter().chain(&closed).find(|pair| pair.0 == term) {
            Some(pair) => Some(pair.1),
            None if !indexed.is_empty() && !term.has_index() => {
                Some(if closed.is_empty() { term } else { term.substitute(&closed) })
            }
            None => None,
        })
    }

    /// Rebuilds it from the top. Where `rule` gives a term, that stands in and is not opened.
    pub fn rewrite(self, rule: &mut dyn FnMut(Self) -> Option<Self>) -> Self {
        self.rewrite_once_each(rule, &mut HashMap::new())
    }

    fn rewrite_once_each(
        self,
        rule: &mut dyn FnMut(Self) -> Option<Self>,
        done: &mut HashMap<Self, Self>,
    ) -> Self {
        if let Some(&known) = done.get(&self) {
            return known;
        }
        let result = rule(self)
            .unwrap_or_else(|| self.map_children(&mut |child| child.rewrite_once_each(rule, done)));
        done.insert(self, result);
        result
    }

    /// The same operation on other terms.
    pub fn map_children(self, map: &mut dyn FnMut(Self) -> Self) -> Self {
        let node = self.node();
        let old = node.children();
        let new: Vec<_> = old.iter().map(|&child| map(child)).collect();
        if new == old {
            return self;
        }
        match &*node {
            Node::Variable(..) | Node::Index | Node::Truth(_) => self,
            Node::Linear(constant, parts) => {
                let parts: Vec<_> = new.into_iter().zip(parts.iter().map(|part| part.1)).collect();
                Self::combination(*constant, &parts)
            }
            Node::At(column, _) => Self::at(*column, new[0]),
            Node::IfElse(..) => new[0].if_else(new[1], new[2]),
            Node::Binary(op, ..) => Self::binary(*op, new[0], new[1]),
            Node::Root(_) => new[0].root(),
            Node::Xor(_) => Self::xor(new),
            Node::Fold(Fold { op, .. }) => {
                Fold { op: *op, from: new[0], to: new[1], body: new[2], holes: new[3..].to_vec() }
                    .term()
            }
            Node::Not(_) => !new[0],
            Node::All(_) => Self::all(new),
            Node::Any(_) => Self::any(new),
            Node::AtMostZero(_) => new[0].at_most_zero(),
            Node::IsZero(_) => new[0].is_zero(),
        }
    }
}
