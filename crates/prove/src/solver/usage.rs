//! How a condition uses each of its folds. That decides which lemmas are worth giving to the SMT
//! solver, so a mistake here can lose a proof, but cannot make a false one.

use boyi_term::{Node, Op, Term};
use hashbrown::HashSet;

/// A comparison of a count with a number up to this, such as `count >= 2`, gets lemmas that take
/// the counted elements out one at a time.
const MAX_COUNTED: i128 = 2;

/// Whether a larger or a smaller value of a term helps to satisfy the condition. The SMT solver
/// sees a fold as a free variable, and will choose a false value in that direction unless a lemma
/// stops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Helps {
    /// As in `max(a) > 5`. This needs the lemma that some element equals the maximum, or has the
    /// sign of the sum.
    Larger,
    /// As in `max(a) < 5`. This needs the lemmas that no element exceeds the fold's value.
    Smaller,
}

/// How much of a term's value matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    /// Only values up to this far above the term's minimum need to be told apart. For a count,
    /// `UpTo(0)` means that only "zero or not" matters.
    UpTo(i128),
    /// Only its remainder by some constant.
    Residue,
    All,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    pub(super) fold: Term,
    pub(super) helps: Helps,
    pub(super) detail: Detail,
}

impl Helps {
    const BOTH: [Self; 2] = [Self::Larger, Self::Smaller];

    fn reversed(self) -> Self {
        if self == Self::Larger { Self::Smaller } else { Self::Larger }
    }
}

/// Finds the uses of folds and of list elements, each once.
#[derive(Default)]
pub(super) struct Scanner {
    seen: HashSet<(Term, Helps, Detail)>,
    pub(super) folds: Vec<Usage>,
    pub(super) elements: Vec<Term>,
}

impl Scanner {
    /// Scans a term whose exact value matters.
    pub(super) fn scan_value(&mut self, term: Term) {
        Helps::BOTH.into_iter().for_each(|helps| self.scan(term, helps, Detail::All));
    }

    /// Records the uses within `term`. For a condition, true counts as larger than false.
    pub(super) fn scan(&mut self, term: Term, helps: Helps, detail: Detail) {
        let detail = if term.is_condition() { Detail::All } else { detail };
        if !self.seen.insert((term, helps, detail)) {
            return;
        }
        match *term.node() {
            Node::All(_) | Node::Any(_) | Node::Binary(Op::Min | Op::Max, ..) => {
                term.node().children().into_iter().for_each(|child| self.scan(child, helps, detail))
            }
            Node::Not(inner) => self.scan(inner, helps.reversed(), detail),
            Node::AtMostZero(x) => self.scan(x, helps.reversed(), detail_of(x)),
            Node::IsZero(x) if x.bounds().lo == 0 => self.scan(x, helps.reversed(), detail_of(x)),
            Node::IsZero(x) => {
                Helps::BOTH.into_iter().for_each(|way| self.scan(x, way, detail_of(x)))
            }
            Node::Linear(_, ref parts) => {
                for &(part, factor) in parts {
                    self.scan(part, if factor > 0 { helps } else { helps.reversed() }, detail);
                }
            }
            Node::IfElse(condition, a, b) => {
                let (when_true, when_false) = (a.bounds(), b.bounds());
                if when_true.lo >= when_false.hi {
                    self.scan(condition, helps, detail);
                } else if when_true.hi <= when_false.lo {
                    self.scan(condition, helps.reversed(), detail);
                } else {
                    self.scan_value(condition);
                }
                [a, b].into_iter().for_each(|branch| self.scan(branch, helps, detail));
            }
            Node::Binary(Op::Remainder, x, by) if by.constant().is_some() => {
                Helps::BOTH.into_iter().for_each(|way| self.scan(x, way, Detail::Residue))
            }
            Node::Fold(ref fold) => {
                self.folds.push(Usage { fold: term, helps, detail });
                fold.holes.iter().chain([&fold.from, &fold.to]).for_each(|&x| self.scan_value(x));
            }
            Node::At(_, index) => {
                self.elements.push(term);
                self.scan_value(index);
            }
            _ => term.node().children().into_iter().for_each(|child| self.scan_value(child)),
        }
    }
}

/// How much of `x` matters to its comparison with 0.
fn detail_of(x: Term) -> Detail {
    match x.bounds().least() {
        Some(least) if least >= -MAX_COUNTED => Detail::UpTo(-least),
        _ => Detail::All,
    }
}
