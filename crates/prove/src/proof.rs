//! The result of a proof: its verdict, its argument in words, and the reasons for having no
//! verdict.

use boyi_cases::Case;
use boyi_syntax::tree::Unsupported;

/// The result of an attempt to prove a guess.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The verdict.
    pub outcome: Outcome,
    /// Why the guess is right, as far as it was proved.
    pub argument: Argument,
    /// The queries that the verdict rests on. An SMT solver found each of them unsatisfiable.
    pub queries: Vec<Query>,
    /// How many legal cases there are, if search has agreed with the guess on every one.
    pub searched: Option<usize>,
}

/// The verdict on a guess.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The guess prints the right answer for every legal input.
    Proved,
    /// The guess is wrong on this input.
    Refuted(Refutation),
    /// The guess was neither proved nor refuted.
    Unknown(Reason),
}

/// A legal input, with the two outputs that refute the guess if they differ.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The input.
    pub case: Case,
    /// Its true answer.
    pub expected: String,
    /// What the real `guess` prints.
    pub got: String,
}

/// A proof in words, with what another tool needs to check it.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    /// How the true answers were established.
    pub method: Method,
    /// The name of each step, and its lines.
    pub steps: Vec<(&'static str, Vec<String>)>,
    /// A file with which another tool can check the proof, such as an automaton or a table of
    /// answers.
    pub document: Option<Document>,
    /// Without a verdict, the inputs for which the guess was proved, such as `n from 1 to 5`.
    pub proved_for: Option<String>,
}

/// A route to a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// An induction over positions, on their values or Grundy values.
    #[default]
    Induction,
    /// An induction in which two equal parts of a sum cancel, since a move in one is copied in the
    /// other.
    Mirror,
    /// An automaton over the digits of a position.
    Automaton,
    /// A search of the game.
    Search,
}

/// A text file with which another tool can check a proof.
#[derive(Clone, Debug)]
pub struct Document {
    /// What it holds, such as `losing positions`.
    pub topic: &'static str,
    /// Its contents.
    pub text: String,
}

/// A question for an SMT solver.
#[derive(Clone, Debug)]
pub struct Query {
    /// Which step of the proof it is, such as `all moves`.
    pub topic: String,
    /// The question in SMT-LIB.
    pub script: String,
    /// The SMT solver that answered it.
    pub solver: String,
}

/// Why there is no verdict.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Reason {
    /// The file uses something that has no exact form as a term.
    #[error("the prover cannot translate {}", placed(.0))]
    Untranslated(Unsupported),
    /// A function of the file may raise an exception.
    #[error("`{function}` may raise at {place}: {}", placed(cause))]
    MayRaise {
        /// The name of the function.
        function: &'static str,
        /// The input or the position.
        place: String,
        /// The exception and its line.
        cause: Unsupported,
    },
    /// The bounds and `valid` leave no input.
    #[error("no input is legal, so there is nothing to prove")]
    NoLegalInput,
    /// A route found no way to take one of its steps.
    #[error("{obstacle}")]
    Unproved {
        /// The step, and where it failed.
        obstacle: String,
        /// What to try.
        advice: String,
    },
    /// The true answers are known, but the guess could not be compared with all of them.
    #[error(
        "an automaton solves the game, and the guess is right on {tried} inputs of all sizes, but {obstacle}"
    )]
    Uncompared {
        /// How many inputs the guess was run on.
        tried: usize,
        /// Why the guess was not compared on all inputs.
        obstacle: String,
    },
    /// No SMT solver settled this question.
    #[error("the solver could not tell whether {0}")]
    Undecided(String),
    /// The time, or the number of queries, was used up at this step of the proof, such as
    /// `all moves`.
    #[error("time ran out at the obligation \"{0}\"")]
    OutOfTime(String),
    /// The system refused the stack of this many MiB that a proof runs on.
    #[error("there is not enough memory for the prover, which needs a stack of {0} MiB")]
    OutOfMemory(usize),
    /// Only an SMT solver could have gone on, and there is none.
    #[error("this proof needs an SMT solver")]
    NoSolver,
    /// An SMT solver crashed, or printed something that is no answer.
    #[error("{0}")]
    SolverFailed(String),
    /// Python, or search, gives another result than the translation does.
    #[error("{0}")]
    DiffersFromPython(String),
    /// The prover panicked.
    #[error("the prover failed")]
    Panicked,
}

/// Describes a construct of Python, with its line number if it has one.
fn placed(cause: &Unsupported) -> String {
    if cause.line == 0 { cause.construct.clone() } else { cause.to_string() }
}

impl Reason {
    /// What to try.
    pub fn advice(&self) -> &str {
        match self {
            Self::Untranslated(cause) => crate::advice::for_construct(&cause.construct),
            Self::MayRaise { .. } => {
                "Mend that line, or guard it so that it cannot be reached there."
            }
            Self::NoLegalInput => "Check the declared bounds and `valid`.",
            Self::Unproved { advice, .. } => advice,
            Self::Uncompared { .. } => "`boyi guess` prints a solution that is proved.",
            Self::Undecided(_) => {
                "Allow more --time, install both cvc5 and z3, or write the rules and the guess with simpler arithmetic."
            }
            Self::OutOfTime(_) => "Allow more --time, or install both cvc5 and z3.",
            Self::OutOfMemory(_) => "Raise the limit on memory (`ulimit -v`).",
            Self::NoSolver => "Install one: `sudo apt install cvc5`, or `pip install z3-solver`.",
            Self::SolverFailed(_) => "Check that the solver works, or name another with --solver.",
            Self::DiffersFromPython(_) => {
                "Unless the file's functions depend on more than their parameters, this is a fault of boyi."
            }
            Self::Panicked => "This is a fault of boyi.",
        }
    }
}

impl Proof {
    pub(crate) fn of(outcome: Outcome, argument: Argument) -> Self {
        Self { outcome, argument, queries: Vec::new(), searched: None }
    }

    pub(crate) fn proved(argument: Argument) -> Self {
        Self::of(Outcome::Proved, argument)
    }

    pub(crate) fn refuted(refutation: Refutation, method: Method) -> Self {
        Self::of(Outcome::Refuted(refutation), Argument { method, ..Argument::default() })
    }
}

impl From<Reason> for Proof {
    fn from(reason: Reason) -> Self {
        Self::of(Outcome::Unknown(reason), Argument::default())
    }
}
