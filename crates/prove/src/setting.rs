//! What the steps of a proof share.

use boyi_term::{Model, Term};

use crate::checks::Subject;
use crate::game::TermGame;
use crate::input::Input;
use crate::position::written;
use crate::samples::Samples;
use crate::solver::{Decider, Decision, Effort};
use crate::stop::Stepped;
use crate::task::Task;

/// A translated game with its checked input. It covers either one fixed length of each list, or all
/// lengths.
pub(crate) struct Setting<'a> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) subject: &'a Subject,
    /// The input of `subject`.
    pub(crate) input: &'a Input,
    pub(crate) game: TermGame,
    pub(crate) samples: Samples,
    /// For each kind of position, a condition that holds at every position which play can reach.
    pub(crate) domain: Vec<Term>,
}

impl Setting<'_> {
    /// Whether `condition` can hold in a game that began from a legal input.
    pub(crate) fn decide(
        &self,
        decider: &mut Decider,
        condition: Term,
        wanted: &[Term],
        effort: Effort,
    ) -> Stepped<Decision> {
        let context = self.input.context(&[&[condition], wanted].concat());
        decider.decide(condition & context, wanted, effort)
    }

    /// Whether a brief query proves that `condition` never holds in a game that began from a legal
    /// input.
    pub(crate) fn excludes(&self, decider: &mut Decider, condition: Term) -> Stepped<bool> {
        Ok(self.decide(decider, condition, &[], Effort::Brief)?.is_never())
    }

    /// Whether the values that an SMT solver returns describe a real position. They may not if some
    /// list has an unknown length, since it then gives only a few elements and the values of folds.
    pub(crate) fn is_concrete(&self) -> bool {
        !self.input.is_long() && !self.game.has_lists()
    }

    /// The position in `model` as text, with those input fields that `model` has values for.
    pub(crate) fn describe(&self, kind: usize, model: &Model) -> String {
        let kind = &self.game.kinds[kind];
        let Some(parts) = kind.variables.parts(model).filter(|_| !kind.has_lists()) else {
            return "some position".to_owned();
        };
        let mut text = format!("the position {}", written(&parts));
        let shown = |field| Some(format!("{field} = {}", model.value(field)?));
        let fields = self.input.variables().into_iter().filter_map(shown);
        let turn = kind.turn.map(|turn| format!("turn = {turn}"));
        let context: Vec<_> = fields.chain(turn).collect();
        if !context.is_empty() {
            text += &format!(" with {}", context.join(", "));
        }
        text
    }
}
