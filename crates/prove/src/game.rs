//! The rules as terms: each shape of position that play can reach, and its moves.

mod builder;

use boyi_syntax::tree::Unsupported;
use boyi_term::{Fold, FoldOp, Term};

use crate::position::{Contents, Shape, Variables};
use crate::task::Play;
use crate::translate::{Binder, Fault, Translated};

/// Whether a proof reasons about whole positions, or about each part of a sum by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    /// Whole positions, with the value of the game.
    Whole,
    /// The parts of sums, with their Grundy values.
    Parts,
}

/// A kind of position: all positions of one shape, such as a pair of numbers, with one player to
/// move.
pub(crate) struct TermKind {
    pub(crate) shape: Shape,
    /// The player to move, 0 or 1. `None` if the rules are the same for both players.
    pub(crate) turn: Option<u8>,
    pub(crate) variables: Variables,
    /// The condition under which `moves` returns an ending in place of a list, and that ending's
    /// worth to the player to move.
    pub(crate) is_over: Term,
    pub(crate) final_worth: Term,
    /// The moves. None of them is allowed where `is_over` holds.
    pub(crate) moves: Vec<Move>,
    pub(crate) faults: Vec<Fault>,
}

/// A family of moves: one for each value of the `binders`, the loop variables, that satisfies
/// `guard`.
#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) binders: Vec<Binder>,
    pub(crate) guard: Term,
    pub(crate) gain: Term,
    /// What the end of the game is worth to the mover, if the move is an ending.
    pub(crate) end: Option<Term>,
    /// The parts of the sum that the move leaves. With [`View::Whole`] there is one part, the whole
    /// next position, with no loop variables and no condition.
    pub(crate) parts: Vec<NextPart>,
}

/// A position that a move leads to, or a part of it if it is a sum. There is one such part for each
/// value of the loop variables `binders` that satisfies `guard`.
#[derive(Clone)]
pub(crate) struct NextPart {
    pub(crate) binders: Vec<Binder>,
    pub(crate) guard: Term,
    pub(crate) kind: usize,
    pub(crate) contents: Contents,
}

pub(crate) struct TermGame {
    pub(crate) view: View,
    pub(crate) play: Play,
    pub(crate) kinds: Vec<TermKind>,
    /// The ways in which play may begin, as moves from the input.
    pub(crate) starts: Vec<Move>,
    pub(crate) start_faults: Vec<Fault>,
    pub(crate) has_sums: bool,
}

impl Move {
    /// The condition that the move is legal: its loop variables are in their ranges and satisfy
    /// `guard`.
    pub(crate) fn is_allowed(&self) -> Term {
        Binder::ranges(&self.binders) & self.guard
    }
}

impl TermKind {
    pub(crate) fn has_lists(&self) -> bool {
        !self.variables.lists.is_empty()
    }

    /// For each list in the position, the fold of `body(x)` over its elements `x`.
    pub(crate) fn list_folds(&self, op: FoldOp, body: impl Fn(Term) -> Term) -> Vec<Term> {
        let fold = |&(column, length): &(_, Term)| {
            let body = body(Term::at(column, Term::index()));
            Fold { op, from: Term::int(0), to: length.greatest(0), holes: Vec::new(), body }.term()
        };
        self.variables.lists.iter().map(fold).collect()
    }

    /// The terms in the conditions, points and endings of its moves, and the numbers of the next
    /// positions.
    pub(crate) fn move_terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        for step in &self.moves {
            for part in &step.parts {
                terms.extend(part.contents.numbers.iter().copied().chain([part.is_present()]));
            }
            terms.extend([step.is_allowed(), step.gain].into_iter().chain(step.end));
        }
        [terms, vec![self.is_over, self.final_worth]].concat()
    }

    /// The loop variables of all its moves.
    pub(crate) fn loop_variables(&self) -> Vec<Term> {
        self.moves.iter().flat_map(|step| &step.binders).map(|binder| binder.variable).collect()
    }
}

impl NextPart {
    pub(crate) fn is_present(&self) -> Term {
        Binder::ranges(&self.binders) & self.guard
    }
}

impl TermGame {
    /// Substitutes the contents of `part` into `term`, which is written in the variables of that
    /// part's kind.
    pub(crate) fn at(&self, part: &NextPart, term: Term) -> Translated<Term> {
        self.kinds[part.kind].variables.apply(term, &part.contents).ok_or_else(|| Unsupported {
            construct: "a claim that depends on the order of a list which the rules sort or filter"
                .to_owned(),
            line: 0,
        })
    }

    pub(crate) fn has_lists(&self) -> bool {
        self.kinds.iter().any(TermKind::has_lists)
    }

    pub(crate) fn move_terms(&self) -> Vec<Term> {
        self.kinds.iter().flat_map(TermKind::move_terms).collect()
    }

    pub(crate) fn start_parts(&self) -> impl Iterator<Item = &NextPart> {
        self.starts.iter().flat_map(|start| &start.parts)
    }

    /// The parts of the start that have the shape of `kind`.
    pub(crate) fn starts_like<'a>(
        &'a self,
        kind: &'a TermKind,
    ) -> impl Iterator<Item = &'a NextPart> {
        self.start_parts().filter(|part| self.kinds[part.kind].shape == kind.shape)
    }

    /// Every way to arrive at a position, or at a part of a sum: the kind of position that the move
    /// is made from (`None` for a start), the move, and the part that it leaves.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = (Option<usize>, &Move, &NextPart)> {
        let later = self.kinds.iter().enumerate().map(|(nth, kind)| (Some(nth), &kind.moves));
        [(None, &self.starts)].into_iter().chain(later).flat_map(|(source, moves)| {
            moves
                .iter()
                .flat_map(move |step| step.parts.iter().map(move |part| (source, step, part)))
        })
    }
}
