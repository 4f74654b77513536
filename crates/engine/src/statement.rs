//! What a judge asks for: the input format, and the words of the output.

use std::borrow::Cow;

use boyi_cases::{Case, Format, FormatError, Tests};
use boyi_game::Outcome;

use crate::compare::Comparison;
use crate::tuning;

/// The output for one case, without a final line break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// What the judge expects to read.
    pub text: Cow<'static, str>,
    /// The outcome for the first player, where it is known.
    pub outcome: Option<Outcome>,
    /// Whether `outcome` is only the sign of a score, and names no winner.
    is_score: bool,
}

impl Answer {
    /// An answer that reads `text`.
    pub fn new(text: impl Into<Cow<'static, str>>, outcome: Option<Outcome>) -> Self {
        Self { text: text.into(), outcome, is_score: false }
    }

    /// Marks the answer as a score, so that a report does not count it as a win, a loss or a draw.
    pub fn of_score(self) -> Self {
        Self { is_score: true, ..self }
    }

    /// The outcome, if the game has a winner or a draw.
    pub(crate) fn result(&self) -> Option<Outcome> {
        self.outcome.filter(|_| !self.is_score)
    }
}

/// The outcomes in the order in which their words are given.
const WORD_ORDER: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

/// The word for `outcome` in a list that runs: first player wins, loses, draws.
pub fn word_for<T>(words: &[T], outcome: Outcome) -> Option<&T> {
    WORD_ORDER.iter().zip(words).find(|(own, _)| **own == outcome).map(|(_, word)| word)
}

/// What a judge allows a program for one input, as far as the statement says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JudgeLimits {
    /// The CPU time.
    pub seconds: Option<f64>,
    /// The memory.
    pub mib: Option<u64>,
}

/// A game as one judge poses it.
#[derive(Clone, Debug)]
pub struct Statement {
    name: String,
    format: Format,
    /// The problem's own words for the outcomes, in which search and formulas give their answers.
    own_words: Vec<String>,
    /// The words that the subject must print. They differ if the user has named another judge's.
    words: Vec<String>,
    assumes_case_cap: bool,
    limits: JudgeLimits,
    ignores_case: Option<bool>,
}

impl Statement {
    /// `words` are for a win, a loss and perhaps a draw; there are none if the output is anything else.
    pub fn new(name: &str, format: Format, words: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            format,
            own_words: words.clone(),
            words,
            assumes_case_cap: false,
            limits: JudgeLimits::default(),
            ignores_case: None,
        }
    }

    /// The name of the game.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The input format.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// The words for a win, a loss and perhaps a draw.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The limits on a program.
    pub fn limits(&self) -> JudgeLimits {
        self.limits
    }

    /// The same game with these limits on a program.
    pub fn with_limits(self, limits: JudgeLimits) -> Self {
        Self { limits, ..self }
    }

    /// Whether the judge accepts an output in any letter case; `None` if the problem does not say.
    pub fn ignores_case(&self) -> Option<bool> {
        self.ignores_case
    }

    /// The same game at a judge that ignores letter case, or does not.
    pub fn with_ignore_case(self, ignores_case: Option<bool>) -> Self {
        Self { ignores_case, ..self }
    }

    /// The same game at a judge with other words. If `words` has none for a draw, the old one stays. But
    /// where a draw was printed like a win or like a loss, it is printed like the new win or loss.
    pub fn with_words(mut self, words: &[String]) -> Self {
        if let ([win, loss, draw], [new_win, new_loss]) = (&mut self.words[..], words) {
            if draw == win {
                draw.clone_from(new_win);
            } else if draw == loss {
                draw.clone_from(new_loss);
            }
        }
        for (old, new) in self.words.iter_mut().zip(words) {
            old.clone_from(new);
        }
        self
    }

    /// The same game at a judge that puts cases into an input in another way, such as after a count
    /// or until the end of the file.
    ///
    /// If an input held one case and now holds many, the limit on one case's length becomes the
    /// limit on the sum of their lengths.
    pub fn with_tests(mut self, tests: Tests) -> Result<Self, FormatError> {
        self.format = self.format.with_tests_sharing_limits(tests)?;
        Ok(self)
    }

    /// Says whether the most cases in an input is only assumed, because the statement gives no cap.
    /// No verdict then rests on an input of more than a few cases.
    pub fn assuming_case_cap(self, assumes_case_cap: bool) -> Self {
        Self { assumes_case_cap, ..self }
    }

    /// The most cases that the judge is known to allow in one input.
    pub(crate) fn known_cap(&self) -> usize {
        let cap = self.format.tests().max();
        if self.assumes_case_cap { cap.min(tuning::FAIR_CASES) } else { cap }
    }

    /// Whether `input` holds more cases than the statement is known to allow.
    pub(crate) fn may_be_too_many(&self, input: &[Case]) -> bool {
        self.assumes_case_cap && input.len() > self.known_cap()
    }

    /// The outcome that `answer` stands for. It is `None` if the word is ambiguous, as when "No" is
    /// printed for both a loss and a draw.
    pub(crate) fn outcome_of(&self, answer: &Answer) -> Option<Outcome> {
        let index = self.own_words.iter().position(|own| *own == answer.text)?;
        let is_shared = |words: &[String]| {
            words.iter().filter(|word| word.eq_ignore_ascii_case(&words[index])).count() > 1
        };
        (!is_shared(&self.own_words) && !is_shared(&self.words)).then(|| WORD_ORDER[index])
    }

    /// The answer for `outcome`, if it has a word.
    pub fn answer_for(&self, outcome: Outcome) -> Option<Answer> {
        word_for(&self.own_words, outcome).map(|word| Answer::new(word.clone(), Some(outcome)))
    }

    /// Splits `output` into the answers to `count` cases; `None` if it cannot be split so.
    pub(crate) fn read_answers(
        &self,
        output: &str,
        count: usize,
        comparison: Comparison,
    ) -> Option<Vec<Answer>> {
        let tokens = Vec::from_iter(output.split_ascii_whitespace());
        if self.words.is_empty() {
            let lines = output.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
            let lines = Vec::from_iter(lines);
            let whole = lines.join("\n");
            let ways = [vec![whole.as_str()], lines, tokens];
            let pieces = ways.into_iter().find(|pieces| pieces.len() == count)?;
            return Some(pieces.iter().map(|&text| Answer::new(text.to_owned(), None)).collect());
        }
        let (mut rest, mut answers) = (&tokens[..], Vec::new());
        while !rest.is_empty() {
            // A word of the judge may be several tokens, as in "Alice wins".
            let read = self.words.iter().zip(&self.own_words).filter_map(|(word, own)| {
                let length = word.split_ascii_whitespace().count().max(1);
                let start = rest.get(..length)?.join(" ");
                comparison.of_words().accepts(word, &start).then_some((length, own))
            });
            let (length, own) = read.max_by_key(|&(length, _)| length)?;
            let answer = Answer::new(own.clone(), None);
            answers.push(Answer { outcome: self.outcome_of(&answer), ..answer });
            rest = &rest[length..];
        }
        (answers.len() == count).then_some(answers)
    }

    /// A whole input.
    pub fn input(&self, cases: &[Case]) -> String {
        self.format.print(cases)
    }

    /// A whole output: a line or more for each answer.
    pub fn output(&self, answers: &[Answer]) -> String {
        let has_own_words = self.words == self.own_words;
        let mut output = String::with_capacity(8 * answers.len());
        for answer in answers {
            output.push_str(if has_own_words { &answer.text } else { self.text(answer) });
            output.push('\n');
        }
        output
    }

    /// One answer in this judge's words.
    pub fn text<'a>(&'a self, answer: &'a Answer) -> &'a str {
        let is_own = |outcome: &Outcome| {
            word_for(&self.own_words, *outcome).is_some_and(|w| *w == answer.text)
        };
        let outcome = answer.outcome.into_iter().chain(WORD_ORDER).find(is_own);
        outcome
            .and_then(|outcome| word_for(&self.words, outcome))
            .map_or(&answer.text, String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::Field;

    use super::*;

    fn outcomes(words: &[&str], output: &str, count: usize) -> Option<Vec<Option<Outcome>>> {
        let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 9)]]).unwrap();
        let words = Vec::from_iter(words.iter().map(|&word| word.to_owned()));
        let statement = Statement::new("", format, ["w", "l", "d"].map(String::from).to_vec());
        let answers =
            statement.with_words(&words).read_answers(output, count, Comparison::Tokens)?;
        Some(answers.iter().map(|answer| answer.outcome).collect())
    }

    #[test]
    fn an_output_is_read_as_one_word_of_the_judge_for_each_case() {
        let read = |output| outcomes(&["Al", "Al loses"], output, 2);
        assert_eq!(read("Al loses Al"), Some(vec![Some(Outcome::Loss), Some(Outcome::Win)]));
        assert_eq!([read("Al"), read("Al Bo"), read("Al Al Al")], [None, None, None]);
    }

    #[test]
    fn a_word_that_another_judge_uses_for_two_outcomes_stands_for_neither() {
        assert_eq!(
            outcomes(&["Yes", "No", "No"], "Yes No", 2),
            Some(vec![Some(Outcome::Win), None])
        );
    }
}
