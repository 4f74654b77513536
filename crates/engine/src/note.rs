//! What a reader of a report must know beside the verdict. A front end may add advice of its own.

use std::fmt::{self, Display, Formatter};

use boyi_cases::Reach;

use crate::drivers::vetting::Standing;
use crate::failure::Failure;
use crate::verdict::Verdict;
use crate::wording::{counted, grouped, one_line, ranges, reached};

/// One remark in a report. Its [`Display`] says what each variant and field means.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Note {
    /// A sentence that the problem or the subject has worded itself.
    Text(String),

    // The subject.
    UnreachedLines(Vec<u32>),
    Sanitizer {
        finding: String,
        input: String,
    },
    NearTimeLimit,
    TooManyCases {
        verdict: Verdict,
        cases: usize,
        cap: usize,
    },

    // The oracles.
    Guess(Standing),
    GuessGaveNoAnswer(Failure),
    GuessNotTestedBeyondSearch,
    FormulaDerived,
    ReferenceAgreed {
        cases: u64,
        was_needed: bool,
    },
    ReferenceUnused,
    ReferenceFailed {
        inputs: u64,
        what: String,
        input: String,
    },
    EstablishedByPeriod {
        heap: String,
        parameter: String,
        lo: u64,
        hi: u64,
        is_whole: bool,
    },

    // The inputs.
    FewCases,
    NothingCompared(Option<Failure>),
    NotJudged(Failure),
    SlowValid {
        values: usize,
    },
    ValidRefused {
        refused: u64,
        shown: u64,
    },
    IllegalGenerated {
        cases: u64,
        first: String,
    },
    StoppedByClock {
        ended_lanes: Vec<String>,
    },
    LinesTried {
        cases: u64,
        exhausted: u64,
    },
    UnwinnableLeftOut,

    // A counterexample.
    OnlySpacingDiffers,
    OnlyLetterCaseDiffers,
    OnlyByteOrderMarkDiffers,
    ForeignWord {
        word: String,
        known: Vec<String>,
    },
    Disputed,
    RestsOnReference,
    BeyondJudgesLimits,
    StateLeftOver {
        case: usize,
    },
    ShrinkingCutShort,

    // A test set.
    NeedsChecker,
    NoTestAtLimits,
    UnprovedTestsLeftOut {
        kinds: Vec<&'static str>,
    },
    DisputedCasesLeftOut {
        cases: u64,
        first: String,
    },
    TestsReachedOnly(Vec<Reach>),
    NoAnswerForTest {
        program: String,
        verdict: Verdict,
    },
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::UnreachedLines(lines) => {
                let plural = if lines.len() == 1 { "" } else { "s" };
                write!(f, "Of the compared inputs that were traced, none reached line{plural} {} of the program.", ranges(lines))
            }
            Self::Sanitizer { finding, input } => {
                write!(f, "A sanitizer objects on the input {}:\n  {finding}", one_line(input))
            }
            Self::NearTimeLimit => f.write_str(
                "One input exceeded the time limit once but not again: the program is close to it.",
            ),
            Self::TooManyCases { verdict, cases, cap } => write!(
                f,
                "An input of {} ended in {}, but the statement gives no cap on their number, so that \
                 is no counterexample. Inputs then held at most {}.",
                counted(*cases as u64, "case"),
                verdict.name(),
                grouped(*cap as u64)
            ),

            Self::Guess(standing) => standing.fmt(f),
            Self::GuessGaveNoAnswer(why) => {
                write!(f, "The guess gave no answer to some inputs: {why}")
            }
            Self::GuessNotTestedBeyondSearch => f.write_str(
                "The guess was not tested beyond the reach of search: that needs moves that lead to \
                 legal inputs.",
            ),
            Self::FormulaDerived => f.write_str(
                "A formula was derived from the rules, and proved for every legal input.",
            ),
            Self::ReferenceAgreed { cases, was_needed } => {
                let cases = counted(*cases, "small case");
                write!(f, "The reference program first agreed with search on {cases}.")?;
                let unneeded = " It was not needed: the formula reaches every input.";
                f.write_str(if *was_needed { "" } else { unneeded })
            }
            Self::ReferenceUnused => f.write_str(
                "The reference program was not used: the file's checker judges by search.",
            ),
            Self::ReferenceFailed { inputs, what, input } => write!(
                f,
                "The reference program failed on {}, which went unjudged. It first {what} on: {input}",
                counted(*inputs, "input")
            ),
            Self::EstablishedByPeriod { heap, parameter, lo, hi, is_whole } => write!(
                f,
                "Established for every {heap}, for {} {parameter} from {lo} to {hi}, by the proved \
                 period of the game and the stated period of the formula.",
                if *is_whole { "each" } else { "this shard's share of" }
            ),

            Self::FewCases => f.write_str("These are few cases."),
            Self::NothingCompared(Some(why)) => write!(f, "No answer could be compared: {why}"),
            Self::NothingCompared(None) => {
                f.write_str("No answer could be compared: no legal input was found")
            }
            Self::NotJudged(why) => write!(f, "Some inputs could not be judged: {why}"),
            Self::SlowValid { values } => write!(
                f,
                "`valid` was too slow or too deep for a case of {} values, so cases were kept smaller.",
                grouped(*values as u64)
            ),
            Self::ValidRefused { refused, shown } => write!(
                f,
                "`valid` refused {} of {} large random cases, so few were tried. Define \
                 `generate(rng, size)` to make legal ones.",
                grouped(*refused),
                grouped(*shown)
            ),
            Self::IllegalGenerated { cases, first } => write!(
                f,
                "{} cases from `generate` were not legal and were left out; the first: {first}",
                grouped(*cases)
            ),
            Self::StoppedByClock { ended_lanes } => {
                f.write_str(
                    "The rules took seconds on some cases, in work that cannot be counted, and the \
                     clock stopped them. So this seed may not repeat the inputs after those.",
                )?;
                ended_lanes.iter().try_for_each(|name| write!(f, " No more were drawn of: {name}."))
            }
            Self::LinesTried { cases, exhausted } if cases == exhausted => {
                f.write_str("Every line of replies was tried in each case.")
            }
            Self::LinesTried { exhausted: 0, .. } => {
                f.write_str("Only some lines of replies were tried in each case.")
            }
            Self::LinesTried { cases, exhausted } => write!(
                f,
                "Every line of replies was tried in {}, and only some in the other {}.",
                counted(*exhausted, "case"),
                grouped(cases - exhausted)
            ),
            Self::UnwinnableLeftOut => f.write_str(
                "Cases that the program's side cannot win were left out, and so were those beyond \
                 search. If the statement promises a win, say so in `valid`.",
            ),

            Self::OnlySpacingDiffers => f.write_str("Only the spacing differs."),
            Self::OnlyLetterCaseDiffers => f.write_str("Only the letter case differs."),
            Self::OnlyByteOrderMarkDiffers => f.write_str(
                "Only a byte-order mark differs, which a judge reads as part of the first word.",
            ),
            Self::ForeignWord { word, known } => {
                write!(f, "`{word}` is not a word of this judge ({}).", known.join(", "))
            }
            Self::Disputed => f.write_str(
                "Either the program or the guess is wrong. Search does not reach this input, and the \
                 guess could be neither proved nor refuted.",
            ),
            Self::RestsOnReference => f.write_str(
                "Search does not reach this input: either the program or the reference program is \
                 wrong.",
            ),
            Self::BeyondJudgesLimits => f.write_str(
                "This input is beyond the judge's limits, but the formula must hold on all of u64.",
            ),
            Self::StateLeftOver { case } => write!(
                f,
                "The first wrong answer is that of case {case}. State may be left over between cases."
            ),
            Self::ShrinkingCutShort => {
                f.write_str("Shrinking stopped at its time limit, so a smaller input may fail too.")
            }

            Self::NeedsChecker => f.write_str(
                "Each output is one of several that are right, so the judge needs a checker too.",
            ),
            Self::NoTestAtLimits => {
                f.write_str("No test reaches the limits, since no answer is known there.")
            }
            Self::UnprovedTestsLeftOut { kinds } => write!(
                f,
                "Left out, since their answers would rest on an unproved guess: the tests beyond \
                 search ({}).",
                kinds.join(", ")
            ),
            Self::DisputedCasesLeftOut { cases, first } => write!(
                f,
                "Left out: {} on which the reference program and the unproved guess differ, such as \
                 {first}. One of the two is wrong.",
                counted(*cases, "case")
            ),
            Self::TestsReachedOnly(reach) => write!(f, "The tests reached only {}.", reached(reach)),
            Self::NoAnswerForTest { program, verdict } => write!(
                f,
                "{program} ends in {} on an input whose answer is not known, so that is no test.",
                verdict.name()
            ),
        }
    }
}
