//! The route through automata over digits, which `boyi_automata` learns and proves.
//!
//! This route finds the true answers from the rules alone, with no SMT solver. The guess is
//! compared with them afterwards.

mod compare;
mod decide;
mod rules;
mod solution;
mod starts;

use boyi_automata::{Error, SolvedGame, Steps, Valuation};

pub(crate) use self::compare::guessed_grundy_value;
use self::decide::ByAutomata;
pub(crate) use self::decide::at_indices;
pub use self::solution::{Solution, solve};
pub(crate) use self::starts::PartRows;
use self::starts::StartValues;
use crate::attempt::Attempt;
use crate::checks::{Decide, Subject};
use crate::input::Input;
use crate::proof::{Argument, Document, Method, Proof, Reason};
use crate::setting::Setting;
use crate::stop::{Stepped, Stop};
use crate::task::{Python, Task};

/// The budget, in steps of `boyi_automata`, for solving a game. Comparing the guess gets as much
/// again.
const STEPS: u64 = 2_000_000_000;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Spent,
            other => Self::open(
                other.to_string(),
                "docs/automata.md says which games have an automaton.",
            ),
        }
    }
}

/// The input as variables. A list of constant length gets one variable for each element.
fn read_input(task: &Task) -> Stepped<Input> {
    let written_out =
        (!task.has_lengths()).then(|| Input::read(task.format, Some(&Vec::new())).ok());
    Ok(written_out.flatten().map_or_else(|| Input::read(task.format, None), Ok)?)
}

/// Translates the input, `valid` and `output`, as if the file had no `guess`.
fn read_without_guess(
    task: &Task,
    python: &mut dyn Python,
    decide: &mut dyn Decide,
) -> Stepped<Subject> {
    let mut program = task.program.clone();
    program.entries.remove("guess");
    Subject::read(&Task { program: &program, ..*task }, read_input(task)?, python, decide)
}

/// Solves the game, and hands its answers to `finish`.
fn with_answers<T>(
    task: &Task,
    subject: &Subject,
    python: &mut dyn Python,
    steps: &Steps,
    finish: impl FnOnce(&mut SolvedGame, StartValues, &mut dyn Python) -> Stepped<T>,
) -> Stepped<T> {
    let game = rules::translate(task, &subject.input)?;
    let setting =
        Setting::checked(task, subject, game, python, &mut ByAutomata(steps), rules::domain)?;
    let (game, valuations) = rules::number_game(&setting)?;
    let mut solved = steps.within(STEPS, || boyi_automata::solve(&game, valuations, steps))?;
    let answers = StartValues::new(&setting, &mut solved)?;
    finish(&mut solved, answers, python)
}

impl Attempt<'_> {
    /// Proves or refutes the guess for all inputs at once.
    pub(crate) fn by_automata(&mut self) -> Stepped<Proof> {
        let (task, python) = (self.task, &mut *self.python);
        self.decider.topic = "automaton".to_owned();
        rules::translate(task, &read_input(task)?)?;
        let is_cancelled = || self.decider.check_time().is_err();
        let steps = &Steps::new(2 * STEPS, &is_cancelled);
        let decide = &mut ByAutomata(steps);
        // A guess that cannot be translated, such as one with floats, can still be refuted.
        let (subject, obstacle) = match Subject::read(task, read_input(task)?, python, decide) {
            Err(stop @ Stop::Open(Reason::MayRaise { .. })) => return Err(stop),
            Err(Stop::Open(reason)) => (read_without_guess(task, python, decide)?, Some(reason)),
            read => (read?, None),
        };

        with_answers(task, &subject, python, steps, |solved, answers, python| {
            let compared = match obstacle {
                Some(reason) => Err(Stop::Open(reason)),
                None => compare::exactly(task, &subject, &answers, &mut solved.compiler),
            };
            let (suspects, obstacle) = match compared {
                Ok(None) => return Ok(Proof::proved(argument(solved))),
                Ok(Some(model)) => {
                    (vec![model], "the two may differ on an input that was not found".to_owned())
                }
                Err(Stop::Open(reason)) => (Vec::new(), reason.to_string()),
                Err(halt) => return Err(halt),
            };
            let (refutation, tried) =
                compare::by_running(task, &subject, &answers, suspects, python, &is_cancelled)?;
            let refutation =
                refutation.ok_or(Stop::Open(Reason::Uncompared { tried, obstacle }))?;
            Ok(Proof::refuted(refutation, Method::Automaton))
        })
    }
}

fn argument(solved: &SolvedGame) -> Argument {
    let (value, rule) = match solved.valuation() {
        Valuation::Outcome => {
            ("who wins a position", "each position has the outcome of its best move")
        }
        Valuation::Grundy => {
            ("the Grundy value of a part", "each part has the least value that no move reaches")
        }
        Valuation::Mirror => (
            "who wins a part",
            "equal parts cancel and lost parts count for nothing; so every move from a lost part leaves one won part, and some move from a won part leaves none",
        ),
    };
    let claim = format!(
        "an automaton of {} states gives {value}, from its digits in {}",
        solved.size(),
        solved.numeration()
    );
    let is_mirror = solved.valuation() == Valuation::Mirror;
    let rank = solved.rank(0);
    Argument {
        method: if is_mirror { Method::Mirror } else { Method::Automaton },
        steps: vec![
            ("claim", vec![claim]),
            ("every move", vec![rule.to_owned()]),
            ("play ends", vec![format!("{rank} falls with every move, and cannot fall for ever")]),
            ("guess", vec!["it prints what the automaton gives, on every legal input".to_owned()]),
        ],
        document: Some(Document { topic: "automaton", text: solved.certificate() }),
        proved_for: None,
    }
}
