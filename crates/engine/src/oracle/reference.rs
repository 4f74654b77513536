//! A second program that gives the answers beyond search.
//!
//! It is often a brute force, which crashes, times out or prints nothing on a large input. Such an input
//! goes unjudged: the subject must not be accused for it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use boyi_cases::{Case, Size};

use crate::compare::Comparison;
use crate::failure::Failure;
use crate::finding::Expected;
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::oracle::{Oracle, SearchEffort};
use crate::session::Probe;
use crate::statement::Statement;
use crate::subject::{OpenSubject, Reply, Subject};
use crate::tuning;
use crate::verdict::{Evidence, Verdict};
use crate::wording::one_line;

/// What the right outputs of small cases had in common. A reference's output that does not fit,
/// such as `too large`, is taken for an error and not for an answer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AnswerShape {
    /// The fewest and the most words in one answer.
    words: Option<(usize, usize)>,
    has_other_than_numbers: bool,
}

fn is_number(word: &str) -> bool {
    word.strip_prefix('-').unwrap_or(word).bytes().all(|byte| byte.is_ascii_digit())
}

impl AnswerShape {
    pub(crate) fn learn(&mut self, answer: &str) {
        let count = answer.split_ascii_whitespace().count();
        let (fewest, most) = self.words.unwrap_or((count, count));
        self.words = Some((fewest.min(count), most.max(count)));
        self.has_other_than_numbers |= !answer.split_ascii_whitespace().all(is_number);
    }

    pub(crate) fn merge(&mut self, other: Self) {
        let both = self.words.into_iter().chain(other.words);
        self.words = both.reduce(|own, other| (own.0.min(other.0), own.1.max(other.1)));
        self.has_other_than_numbers |= other.has_other_than_numbers;
    }

    /// Whether `output` could be the answers to so many cases.
    pub(crate) fn fits(self, statement: &Statement, cases: usize, output: &str) -> bool {
        let words = || output.split_ascii_whitespace();
        let (fewest, most) = self.words.unwrap_or((1, usize::MAX));
        let known = || statement.words().iter().flat_map(|word| word.split_ascii_whitespace());
        let is_known = |word: &str| known().any(|known| known.eq_ignore_ascii_case(word));
        let count = words().count();
        (if fewest == most { count == fewest * cases } else { count >= fewest * cases })
            && match statement.words() {
                [] => self.has_other_than_numbers || words().all(is_number),
                _ => words().all(is_known),
            }
    }
}

#[derive(Default)]
struct Failures {
    count: u64,
    /// The first input on which the reference failed, and how it failed.
    first: Option<(String, String)>,
    /// The size of the smallest input that timed out. Larger ones are not tried, as each would cost seconds.
    least_slow: Option<Size>,
}

/// The program, and what the threads of a run have learnt about it.
pub(crate) struct Reference<'a> {
    program: &'a dyn OpenSubject,
    /// Started copies of the program that no thread is using.
    idle: Mutex<Vec<Box<dyn Subject + 'a>>>,
    statement: &'a Statement,
    shape: AnswerShape,
    failures: Mutex<Failures>,
    may_run_warm: AtomicBool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic holds this lock")
}

impl<'a> Reference<'a> {
    pub(crate) fn new(
        program: &'a dyn OpenSubject,
        statement: &'a Statement,
        shape: AnswerShape,
    ) -> Self {
        Self {
            program,
            idle: Mutex::default(),
            statement,
            shape,
            failures: Mutex::default(),
            may_run_warm: AtomicBool::new(true),
        }
    }

    fn reply(&self, input: &[Case], size: Size) -> Result<Reply, Failure> {
        let idle = locked(&self.idle).pop();
        let mut program = idle.map_or_else(|| self.program.open(), Ok)?;
        let is_warm = self.may_run_warm.load(Relaxed)
            && program.has_warm_reruns()
            && size.values() <= tuning::WARM_VALUES;
        let reply = if is_warm {
            program.warm_reply(self.statement, input)
        } else {
            program.reply(self.statement, input)
        };
        locked(&self.idle).push(program);
        reply
    }

    fn expected(&self, output: String, cases: usize) -> Expected {
        let read = |comparison| self.statement.read_answers(&output, cases, comparison);
        let answers = read(Comparison::Tokens).or_else(|| read(Comparison::IgnoreCase));
        let is_in_words = answers.is_some() && !self.statement.words().is_empty();
        Expected {
            verbatim: (!is_in_words).then_some(output),
            ..Expected::new(answers.unwrap_or_default(), Evidence::Reference)
        }
    }
}

impl Oracle for Reference<'_> {
    fn evidence(&self) -> Evidence {
        Evidence::Reference
    }

    fn expect(
        &self,
        input: &[Case],
        _: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let size = Size::of(input);
        if locked(&self.failures).least_slow.is_some_and(|slow| size >= slow) {
            locked(&self.failures).count += 1;
            return Ok(Probe::Inapplicable);
        }
        let Reply { output, fault, .. } = self.reply(input, size)?;
        let verdict = fault.map(|(verdict, _)| verdict);
        let what = match verdict {
            Some(verdict) => format!("ended in {}", verdict.name()),
            None if output.trim().is_empty() => "printed nothing".to_owned(),
            None if !self.shape.fits(self.statement, input.len(), &output) => {
                format!("printed `{}`, which is not the shape of an answer,", one_line(&output))
            }
            None => return Ok(Probe::Found(self.expected(output, input.len()))),
        };
        let mut failures = locked(&self.failures);
        failures.count += 1;
        failures.first.get_or_insert_with(|| (one_line(&self.statement.input(input)), what));
        if verdict == Some(Verdict::TimeLimit) {
            failures.least_slow = Some(failures.least_slow.map_or(size, |slow| slow.min(size)));
        }
        Ok(Probe::Inapplicable)
    }

    fn become_careful(&self) -> bool {
        self.may_run_warm.swap(false, Relaxed)
    }

    fn note(&self) -> Option<Note> {
        let failures = locked(&self.failures);
        let (input, what) = failures.first.clone()?;
        Some(Note::ReferenceFailed { inputs: failures.count, what, input })
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Field, Format, Tests};

    use super::*;

    fn fits(words: &[&str], learnt: &[&str], cases: usize, output: &str) -> bool {
        let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 9)]]).unwrap();
        let statement = Statement::new("", format, words.iter().map(|&w| w.into()).collect());
        let mut shape = AnswerShape::default();
        learnt.iter().for_each(|answer| shape.learn(answer));
        shape.fits(&statement, cases, output)
    }

    #[test]
    fn an_output_needs_a_known_word_for_each_case() {
        let fits = |output| fits(&["Yes", "No"], &["Yes", "No"], 2, output);
        assert!(fits("YES\nNo\n"));
        assert!(!fits("Yes\n") && !fits("Yes No No") && !fits("Yes\ntoo-large\n"));
    }

    #[test]
    fn numbers_stay_numbers_and_may_grow_in_count_if_they_did() {
        assert!(fits(&[], &["1", "2 -3"], 1, "4 5 6"));
        assert!(!fits(&[], &["1", "-2"], 1, "4 5") && !fits(&[], &["1"], 1, "error"));
        assert!(fits(&[], &["1", "lose"], 1, "lose") && !fits(&[], &["1 2", "1 2 3"], 2, "1 2 3"));
    }
}
