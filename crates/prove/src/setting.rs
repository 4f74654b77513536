//! What the steps of a proof share, and how they give up.

use boyi_syntax::tree::Unsupported;

use crate::checks::Subject;
use crate::game::TermGame;
use crate::input::Input;
use crate::proof::Reason;
use crate::samples::Samples;
use crate::solver::{Abort, Decider, Decision, Effort};
use crate::task::{Position, Task};
use boyi_term::{Model, Term};

/// Why a step of a proof has no result.
pub(crate) enum Stop {
    /// The whole proof must stop.
    Halt(Abort),
    /// This approach has failed, but another may succeed.
    Open(Reason),
}

pub(crate) type Stepped<T> = Result<T, Stop>;

impl Stop {
    pub(crate) fn open(reason: impl Into<String>, advice: &str) -> Self {
        Self::Open(Reason::Unproved { obstacle: reason.into(), advice: advice.to_owned() })
    }

    /// The solver could not settle `what`.
    pub(crate) fn undecided(what: &str) -> Self {
        Self::Open(Reason::Undecided(what.to_owned()))
    }
}

impl From<Abort> for Stop {
    fn from(halt: Abort) -> Self {
        Self::Halt(halt)
    }
}

impl From<Unsupported> for Stop {
    fn from(refusal: Unsupported) -> Self {
        Self::Open(Reason::Untranslated(refusal))
    }
}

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
        Ok(decider.decide(condition & context, wanted, effort)?)
    }

    /// Whether a model of the SMT solver is a real position. It is unless some list has an unknown
    /// length.
    pub(crate) fn is_concrete(&self) -> bool {
        !self.input.is_long() && !self.game.has_lists()
    }

    /// The position of `model` in words, with the fields that the model has.
    pub(crate) fn describe(&self, kind: usize, model: &Model) -> String {
        let kind = &self.game.kinds[kind];
        let mut text = match kind.variables.parts(model).filter(|_| kind.variables.lists.is_empty())
        {
            Some(parts) => format!("the position {}", literal(&parts)),
            None => return "some position".to_owned(),
        };
        let fields = self
            .input
            .variables()
            .into_iter()
            .filter_map(|field| Some(format!("{field} = {}", model.value(field)?)));
        let turn = kind.turn.map(|turn| format!("turn = {turn}"));
        let context: Vec<_> = fields.chain(turn).collect();
        if !context.is_empty() {
            text += &format!(" with {}", context.join(", "));
        }
        text
    }
}

/// A sum of `parts` as Python.
pub(crate) fn literal(parts: &[Position]) -> String {
    let list = |items: &[Position]| Vec::from_iter(items.chunks(1).map(literal)).join(", ");
    match parts {
        [Position::Int(x)] => x.to_string(),
        [Position::Bool(holds)] => Term::truth(*holds).to_string(),
        [Position::None] => "None".to_owned(),
        [Position::Text(text)] => format!("{text:?}"),
        [Position::Tuple(items)] => {
            format!("({}{})", list(items), if items.len() == 1 { "," } else { "" })
        }
        _ => format!("Sum([{}])", list(parts)),
    }
}
