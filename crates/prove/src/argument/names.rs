//! Short names for the folds in a printed winning move, so that it reads `s[:last + 1]` and not as
//! a page of comprehensions.

use boyi_term::{Fold, FoldOp, NO_MAXIMUM, Node, Op, Term};

/// Each fold that has a name, what stands in for it, and the sentence that explains the name.
#[derive(Default)]
pub(super) struct FoldNames(Vec<(Term, Term, String)>);

/// Recognises a fold that finds the last index `i` to pass a test (sign 1), or the first (sign -1),
/// as the maximum of `i * sign`. Returns the test and the sign.
fn as_search(fold: &Fold, i: Term) -> Option<(Term, i128)> {
    let Node::IfElse(test, a, b) = *fold.element(i).node() else { return None };
    let (test, place) = if a.constant() == Some(NO_MAXIMUM) { (!test, b) } else { (test, a) };
    let sign = [1, -1].into_iter().find(|&sign| place == i * sign)?;
    (fold.op == FoldOp::Max).then_some((test, sign))
}

impl FoldNames {
    /// Replaces folds in `term` by names: `first` or `last` for the first or last index that passes
    /// a test, and `rest` for an xor that skips elements. `shown` makes such a test readable.
    pub(super) fn shorten(&mut self, term: Term, shown: &dyn Fn(Term) -> Term) -> Term {
        term.rewrite(&mut |part| match *part.node() {
            // In `max(search, default)`, the default matters only if no element passes the test, so
            // name the search and drop the default.
            Node::Binary(Op::Max, a, b) => {
                let is_search = |side: &Term| {
                    side.as_fold()
                        .is_some_and(|fold| as_search(&fold, Term::variable("j")).is_some())
                };
                self.name([a, b].into_iter().find(is_search)?, shown)
            }
            Node::Fold(_) => self.name(part, shown).or(Some(part)),
            _ => None,
        })
    }

    fn name(&mut self, total: Term, shown: &dyn Fn(Term) -> Term) -> Option<Term> {
        if let Some(known) = self.0.iter().find(|known| known.0 == total) {
            return Some(known.1);
        }
        let fold = total.as_fold()?;
        let (word, sign, meaning) = match as_search(&fold, Term::variable("j")) {
            Some((test, 1)) => ("last", 1, format!("the last j with {}", shown(test))),
            Some((test, _)) => ("first", -1, format!("the first j with {}", shown(test))),
            None if fold.op == FoldOp::Xor && !fold.holes.is_empty() => {
                ("rest", 1, "the xor in the claim without the element at i".to_owned())
            }
            None => return None,
        };
        let is_namesake = |known: &&(Term, Term, String)| known.2.starts_with(word);
        if let Some(twin) = self.0.iter().filter(is_namesake).find(|one| one.2.ends_with(&meaning))
        {
            return Some(twin.1);
        }
        let name = format!("{word}{}", "'".repeat(self.0.iter().filter(is_namesake).count()));
        let stand_in = Term::variable(&name) * sign;
        self.0.push((total, stand_in, format!("{name} is {meaning}")));
        Some(stand_in)
    }

    /// The sentences for the names that occur in `text`.
    pub(super) fn explanations(self, text: &str) -> Vec<String> {
        let is_used =
            |sentence: &String| sentence.split(' ').next().is_some_and(|name| text.contains(name));
        self.0.into_iter().map(|known| known.2).filter(is_used).collect()
    }
}
