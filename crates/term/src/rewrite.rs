//! Walking a term, and putting other terms in place of its parts.

use hashbrown::{HashMap, HashSet};

use crate::{Each, Fold, Node, Reduce, Term};

/// Lists every subterm of `roots` once, operands before the terms that use them. It looks inside a
/// term only if `descend` accepts that term.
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

    /// Whether `part` occurs in it.
    pub fn mentions(self, part: Self) -> bool {
        self.parts().contains(&part)
    }

    /// Whether any of `parts` is among its [`symbols`](Self::symbols).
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

    /// The term with `new` in place of `old`. See [`substitute`](Self::substitute).
    pub fn replace(self, old: Self, new: Self) -> Self {
        self.substitute(&[(old, new)])
    }

    /// Replaces `old` by `new` for every pair `(old, new)`, all at once.
    ///
    /// A fold index in a pair still means the same fold when it is put inside an inner fold. A
    /// local variable is not replaced inside a loop that binds it. The caller must ensure that
    /// `new` mentions no variable of a loop that it is put into, since that loop would capture it.
    pub fn substitute(self, pairs: &[(Self, Self)]) -> Self {
        self.substituted(pairs, &mut HashMap::new())
    }

    fn substituted(self, pairs: &[(Self, Self)], done: &mut HashMap<Self, Self>) -> Self {
        if let Some(pair) = pairs.iter().find(|pair| pair.0 == self) {
            return pair.1;
        }
        if !self.has_index() && pairs.iter().all(|pair| pair.0.has_index()) {
            return self;
        }
        if let Some(&known) = done.get(&self) {
            return known;
        }
        let result = self.map_places(&mut |place, child| {
            let bound = self.node().bound_in(place);
            let has_index = || pairs.iter().any(|pair| pair.0.has_index() || pair.1.has_index());
            if self.node().binds_index(place) && has_index() {
                let deeper = pairs.iter().map(|pair| (pair.0.deeper(1), pair.1.deeper(1)));
                child.substitute(&Vec::from_iter(deeper))
            } else if bound.is_empty() {
                child.substituted(pairs, done)
            } else {
                let free = pairs.iter().copied().filter(|pair| !pair.0.mentions_any(&bound));
                child.substitute(&Vec::from_iter(free))
            }
        });
        done.insert(self, result);
        result
    }

    /// The loop index of an enclosing fold: the nearest for `level` 0, the next one out for 1.
    pub(crate) fn index_at(level: u32) -> Self {
        if level == 0 { Self::index() } else { Self::of(Node::OuterIndex(level)) }
    }

    /// Shifts the free fold indices, so that the term keeps its meaning when it is put inside
    /// `folds` more folds.
    fn deeper(self, folds: u32) -> Self {
        self.with_indices(&|level| Self::index_at(level + folds))
    }

    /// Replaces the loop indices of the folds around this term. The index of the nearest fold
    /// becomes `index(0)`, that of the next one out `index(1)`, and so on.
    pub(crate) fn with_indices(self, index: &dyn Fn(u32) -> Self) -> Self {
        self.reindexed(0, index, &mut HashMap::new())
    }

    /// The recursion of `with_indices`. `inner` counts the folds inside the original term that
    /// enclose `self`; their loop indices are not replaced.
    fn reindexed(
        self,
        inner: u32,
        index: &dyn Fn(u32) -> Self,
        done: &mut HashMap<(Self, u32), Self>,
    ) -> Self {
        if self.folds_needed() <= inner {
            return self;
        }
        if let Some(&known) = done.get(&(self, inner)) {
            return known;
        }
        let result = match self.node() {
            Node::Index => index(0),
            Node::OuterIndex(level) if inner == 0 => index(*level),
            Node::OuterIndex(level) => index(level - inner).deeper(inner),
            node => self.map_places(&mut |place, child| {
                child.reindexed(inner + u32::from(node.binds_index(place)), index, done)
            }),
        };
        done.insert((self, inner), result);
        result
    }

    /// Rewrites the term from the top down. Where `rule` gives a replacement, that is used and not
    /// searched further. Inside a fold, the rule sees the body with the fold's own index.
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

    /// Applies `map` to each operand, and rebuilds the term. A normal form is simplified again, and
    /// a written term is not.
    pub fn map_children(self, map: &mut dyn FnMut(Self) -> Self) -> Self {
        self.map_places(&mut |_, child| map(child))
    }

    /// Like [`map_children`](Self::map_children), but `map` also gets each operand's index.
    fn map_places(self, map: &mut dyn FnMut(usize, Self) -> Self) -> Self {
        let old = self.node().children();
        let new: Vec<_> = old.iter().enumerate().map(|(place, &child)| map(place, child)).collect();
        if new == old {
            return self;
        }
        match self.node() {
            Node::Variable(..) | Node::Truth(_) | Node::Letter(_) => self,
            Node::Index | Node::OuterIndex(_) => self,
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
            Node::Apply(operator, _) => Self::of(Node::Apply(*operator, new)),
            Node::Call(subroutine, _) => Self::of(Node::Call(*subroutine, new)),
            Node::Each(each) => {
                let (items, condition, body) = (new[0], new[1], new[2]);
                Self::of(Node::Each(Each { items, condition, body, ..each.clone() }))
            }
            Node::Reduce(reduce) => {
                let (items, start, step) = (new[0], new[1], new[2]);
                Self::of(Node::Reduce(Reduce { items, start, step, ..reduce.clone() }))
            }
        }
    }
}
