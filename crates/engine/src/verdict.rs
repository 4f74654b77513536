//! How a run ends, and on what evidence.

/// Where an expected answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Evidence {
    /// An exact search of the rules.
    Search,
    /// The proved period of a heap game.
    Period,
    /// A catalog formula, which `verify` holds against search.
    Formula,
    /// The subject's own answers one move on.
    OnePly,
    /// A second way to compute the outcome, which a Rust game may supply independently of its
    /// formula.
    SecondMethod,
    /// A guess that is not proved. No subject is called wrong on its word alone.
    Guess,
    /// Another program.
    Reference,
    /// The `guess` of a rules file, proved for every legal input.
    Proof,
    /// A formula that was derived from the rules, and proved for every legal input.
    Derived,
    /// A sample of the statement.
    Sample,
    /// What happened in interactive play, where search does not reach.
    Play,
}

impl Evidence {
    /// Whether it is a formula that is known to be right for every legal case.
    pub(crate) fn is_sure_formula(self) -> bool {
        matches!(self, Self::Formula | Self::Proof | Self::Derived)
    }

    /// Whether it is a formula, proved or not. A formula answers a case at next to no cost.
    pub(crate) fn is_formula(self) -> bool {
        self.is_sure_formula() || self == Self::Guess
    }

    /// Whether it gives the answers to inputs of any size.
    pub(crate) fn reaches_limits(self) -> bool {
        self.is_formula() || self == Self::Reference
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Period => "period",
            Self::Formula => "formula",
            Self::OnePly => "one-ply",
            Self::SecondMethod => "second-method",
            Self::Guess => "guess",
            Self::Reference => "against",
            Self::Proof | Self::Derived => "proof",
            Self::Sample => "sample",
            Self::Play => "play",
        }
    }

    /// Its name in a sentence such as "expected, by search".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Period => "the proved period",
            Self::Formula => "the formula",
            Self::OnePly => "one-ply consistency",
            Self::SecondMethod => "a second method",
            Self::Guess => "the unproved guess",
            Self::Reference => "the reference program",
            Self::Proof => "the proved guess",
            Self::Derived => "a formula derived from the rules",
            Self::Sample => "the statement's sample",
            Self::Play => "play alone",
        }
    }
}

/// The result of a whole run, or how one input failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every compared answer agreed.
    Agree,
    /// The output differs.
    WrongAnswer,
    /// The subject crashed.
    RuntimeError,
    /// The subject took too long.
    TimeLimit,
    /// The subject took too much memory.
    MemoryLimit,
    /// The subject printed too much.
    OutputLimit,
    /// The answer varies between runs.
    Unstable,
    /// The output differs from an unproved guess, and nothing could tell which of the two is wrong.
    Disputed,
    /// No answer could be compared.
    Inconclusive,
}

impl Verdict {
    /// Its name in reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agree => "agree",
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::Unstable => "unstable",
            Self::Disputed => "disputed",
            Self::Inconclusive => "inconclusive",
        }
    }

    /// Whether the subject exceeded one of its limits.
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}
