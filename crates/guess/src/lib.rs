//! From the rules of a game to a short formula for its answer, with the evidence for it.
//!
//! [`guess`] solves small cases by search, fits the cheapest formula to them, and asks a prover or
//! *attacks* it: tries to refute it with larger cases. This crate knows no game, and never asks a
//! game for its name or its formula.
//!
//! `inquiry` has that loop and the order in which formulas of different shapes are tried, `fit` finds
//! them, `attack` and `doubt` decide whether one is believed, and `print` writes it out.
//!
//! The *census* is the unbroken run of the smallest legal cases that search has solved.
//!
//! ```
//! use boyi_guess::{Conclusion, Options, guess};
//!
//! let bash = boyi_catalog::find("bash").unwrap();
//! let options = Options { time: std::time::Duration::from_secs(2), ..Options::default() };
//! let Conclusion::Formula(found) = guess(&**bash, &options, None, &|_| {})? else { panic!() };
//! assert!(found.python.contains("return n % (m + 1) != 0"));
//! # Ok::<(), boyi_engine::Failure>(())
//! ```

mod attack;
mod constants;
mod derived;
mod doubt;
mod effort;
mod exceptions;
mod fit;
mod formula;
mod inputs;
mod inquiry;
mod layout;
mod parts;
mod polish;
mod print;
mod question;
mod samples;
mod seen;
mod steer;
mod study;
mod support;
mod translate;
mod vocabulary;

use std::time::Duration;

use boyi_cases::Case;
use boyi_engine::{Failure, Halt, Problem, Proof};
pub use boyi_term::Written;

pub use seen::Seen;
pub use support::{Proven, Support};
pub use translate::{Mismatch, Translation};

use effort::Effort;
use inquiry::{Inquiry, Proving, Survivor};
use layout::OutputLayout;
use print::{WholeFormula, cpp, python};
use question::Question;
use study::Study;

/// The most attempts at fitting. Another is made when a newly solved case has an output of a new
/// form, such as `-1` where all earlier outputs had two numbers.
const MAX_LAYOUTS: usize = 3;
const CHECKS: usize = 64;

/// How to guess.
#[derive(Clone, Debug)]
pub struct Options {
    /// How long the run should take. It is turned into a budget of steps. Under twenty seconds,
    /// formulas are also tested less.
    pub time: Duration,
    /// Ends the run early.
    pub halt: Halt,
    /// Seeds the random cases. A seed always gives the same conclusion, unless the run is halted.
    pub seed: u64,
    /// The names in the rules file, which the printed `def guess` needs since it is appended there.
    pub file: FileNames,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(20),
            halt: Halt::default(),
            seed: 1,
            file: FileNames::default(),
        }
    }
}

/// The names that a rules file defines.
#[derive(Clone, Debug, Default)]
pub struct FileNames {
    /// The file's global names, which may hide Python's built-in ones.
    pub own_names: Vec<String>,
    /// The parameters of the file's `start` function.
    pub start_parameters: Vec<String>,
    /// The parameters of the file's `features` function.
    pub features_parameters: Vec<String>,
}

/// Proves formulas for the problem that is being guessed.
pub trait Prover {
    /// Tries to prove a `def guess(...)`, as it would be appended to the rules file.
    fn prove_text(&self, python: &str) -> Proof;

    /// Whether the first player wins, as a proved automaton over the digits of the fields, if the game
    /// has one.
    fn automaton(&self) -> Option<Written>;
}

/// A formula that has been proved, or that no test could refute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conjecture {
    /// A `def guess(...)`, ready to append to a rules file. A comment above it gives the evidence.
    pub python: String,
    /// A whole solution in C++11; `None` if the input cannot be read token by token, or the formula
    /// calls a function of the rules file.
    pub cpp: Option<String>,
    /// The cases that the formula was tested on, and whether it is proved.
    pub support: Support,
    /// Some solved cases with their outputs, so that the caller can test the printed code.
    pub checks: Vec<(Case, String)>,
}

/// What came of guessing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// A formula that was proved, or passed every test.
    Formula(Conjecture),
    /// No formula was found. This holds a summary of the solved cases for the user.
    Nothing(Seen),
}

/// Looks for a formula for the answers of `problem`. `progress` is told each change of activity.
///
/// It fails only if the rules do: a search that is too large gives [`Conclusion::Nothing`].
pub fn guess(
    problem: &dyn Problem,
    options: &Options,
    prover: Option<&dyn Prover>,
    progress: &dyn Fn(&str),
) -> Result<Conclusion, Failure> {
    let effort = Effort::new(options.time, &options.halt, progress);
    let mut study = Study::begin(problem, options.seed, &effort)?;
    let inputs = inputs::inputs_of(study.format());
    let layout_now =
        |study: &Study| OutputLayout::of(problem.statement(), &inputs, &study.outputs());
    let mut seen = Seen::of_study(&study);
    if seen.searched == 0 {
        return Ok(Conclusion::Nothing(seen));
    }
    for _ in 0..MAX_LAYOUTS {
        let Some(layout) = layout_now(&study) else {
            return Ok(Conclusion::Nothing(Seen::of_other_outputs(&study)));
        };
        match fill_slots(&mut study, &layout, options, prover)? {
            Ok(slots) => return Ok(conclude(&study, &layout, &slots, options, prover)),
            Err(instead) => seen = instead,
        }
        if layout_now(&study) == Some(layout) {
            break;
        }
    }
    Ok(Conclusion::Nothing(seen))
}

/// Finds a formula for each slot (separately fitted part) of the output: `YES 3 4` has slots for
/// the word and for each number. The inner `Err` is the report for the user if that fails.
fn fill_slots(
    study: &mut Study,
    layout: &OutputLayout,
    options: &Options,
    prover: Option<&dyn Prover>,
) -> Result<Result<Vec<(Question, Survivor)>, Seen>, Failure> {
    // The prover needs a formula for the whole output, so it is used here only if the output is a
    // single word or number.
    let proving =
        prover.filter(|_| layout.is_single()).map(|prover| Proving { prover, file: &options.file });
    let mut slots: Vec<(Question, Survivor)> = Vec::new();
    for slot in layout.slots() {
        let mut question = Question::new(study, layout.clone(), slot)?;
        for (earlier, Survivor { formula, .. }) in &slots {
            if earlier.is_numeric() && earlier.reads_only_fields(formula) {
                question.hunches.push(formula.to_term(|answer| answer));
            }
        }
        let mut inquiry = Inquiry::new(study, question, proving);
        match inquiry.run()? {
            Some(mut survivor) => {
                if inquiry.study.is_complete() && survivor.proof.is_none() {
                    survivor.formula = exceptions::listed(&survivor.formula, &inquiry.task());
                }
                slots.push((inquiry.question, survivor));
            }
            None => return Ok(Err(Seen::of_inquiry(&mut inquiry)?)),
        }
    }
    // Testing the later formulas solved more cases. Check the earlier formulas on those too.
    for (question, survivor) in slots.iter().rev().skip(1) {
        if !Inquiry::new(study, question.clone(), None).still_fits(&survivor.formula)? {
            return Ok(Err(Seen::of_study(study)));
        }
    }
    let formulas = slots.iter().map(|(question, survivor)| (question, &survivor.formula));
    let whole = WholeFormula { layout, slots: formulas.collect() };
    if slots.len() > 1
        && let Some(wrong) = samples::contradiction(&whole, study)?
    {
        return Ok(Err(Seen::of_contradicted(study, &wrong.input)));
    }
    Ok(Ok(slots))
}

fn conclude(
    study: &Study,
    layout: &OutputLayout,
    slots: &[(Question, Survivor)],
    options: &Options,
    prover: Option<&dyn Prover>,
) -> Conclusion {
    let formulas = slots.iter().map(|(question, survivor)| (question, &survivor.formula));
    let solution = WholeFormula { layout, slots: formulas.collect() };
    let mut support = Support::of(&Vec::from_iter(slots.iter().map(|slot| &slot.1)), study);
    if let Some(prover) = prover.filter(|_| !layout.is_single() && support.proof.is_none()) {
        match prover.prove_text(&python::function(&solution, "", &options.file)) {
            Proof::Proved => support.proof = Some(Proven::ByProver),
            Proof::Unknown => {}
            Proof::Refuted(case, _) => return Conclusion::Nothing(Seen::of_refuted(study, &case)),
        }
    }
    let solved = study.survey.solved();
    let checks = solved.iter().step_by(solved.len().div_ceil(CHECKS));
    let comment = support.to_string();
    Conclusion::Formula(Conjecture {
        python: python::function(&solution, &comment, &options.file),
        cpp: cpp::CppSolution::new(study.format()).of_solution(&solution, &comment),
        support,
        checks: checks.map(|one| (one.case.clone(), one.answer.text.to_string())).collect(),
    })
}
