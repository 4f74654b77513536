//! Computes the answer to a case: by search and the rules file's `output`, or by its `guess`.

use boyi_cases::Case;
use boyi_engine::{Answer, Comparison, Failure, Lack, word_for};
use boyi_game::{Outcome, Play};
use boyi_search::Meter;
use serde::{Deserialize, Serialize};

use crate::search::Searcher;
use crate::wire::SentCase;
use crate::worker::Request;

#[derive(Serialize)]
struct CallOutput;

#[derive(Deserialize)]
struct Printed {
    text: String,
    /// The sign of the start position's value, if the answer depends on that value.
    sign: Option<i8>,
}

impl Request for CallOutput {
    const OP: &'static str = "output";
    type Reply = Printed;
}

/// The answer by search.
pub(crate) fn answer(
    searcher: &mut Searcher,
    case: &Case,
    meter: &mut Meter,
) -> Result<Answer, Failure> {
    let (declaration, statement) = (&searcher.file.declaration, &searcher.file.statement);
    let is_for_points = declaration.play() == Play::Score && declaration.words.is_empty();
    let answer = |text, outcome| {
        let answer = Answer::new(text, outcome);
        Ok(if is_for_points { answer.of_score() } else { answer })
    };
    if declaration.has_output {
        let read = |Printed { text, sign }| (text, sign.map(i128::from));
        let (text, sign) = searcher.output(case, &CallOutput, read, meter)?;
        return answer(text, sign.map(Outcome::of_worth));
    }
    let worth = searcher.value(case, meter)?;
    let text = match word_for(&declaration.words, worth.outcome()) {
        Some(word) => word.clone(),
        None if declaration.words.is_empty() => worth.value.to_string(),
        None => {
            return Err(Failure::Broken(format!(
                "{}: the case {} is a draw, but `output` has no third word for a draw",
                statement.name(),
                statement.format().inline(case)
            )));
        }
    };
    answer(text, Some(worth.outcome()))
}

#[derive(Serialize)]
struct SolvesOnlyStart;

impl Request for SolvesOnlyStart {
    const OP: &'static str = "solves_only_start";
    type Reply = bool;
}

/// Whether the answer depends on the start position's value, rather than on other positions that
/// `output` solves. Only then can a line of play explain the answer.
pub(crate) fn rests_on_start(
    searcher: &mut Searcher,
    case: &Case,
    meter: &mut Meter,
) -> Result<bool, Failure> {
    let declaration = &searcher.file.declaration;
    Ok(declaration.needs_start
        || declaration.has_start && searcher.search_for(case, &SolvesOnlyStart, meter)?)
}

#[derive(Serialize)]
struct Guesses<'a> {
    cases: Vec<SentCase<'a>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Guessed {
    FirstWins(bool),
    Output(String),
}

impl Request for Guesses<'_> {
    const OP: &'static str = "guess";
    type Reply = Vec<Guessed>;
}

/// The answers by the file's `guess`.
pub(crate) fn guesses(
    searcher: &mut Searcher,
    cases: &[Case],
    meter: &mut Meter,
) -> Result<Vec<Answer>, Failure> {
    let (declaration, name) = (&searcher.file.declaration, searcher.file.statement.name());
    if !declaration.has_guess {
        return Err(Lack::Guess(name.to_owned()).into());
    }
    let (words, statement) = (&declaration.words, &searcher.file.statement);
    let comparison = Comparison::Tokens.under(statement);
    let answer = |guess| match guess {
        Guessed::FirstWins(wins) => {
            Answer::new(words[usize::from(!wins)].clone(), Some(Outcome::from_win(wins)))
        }
        Guessed::Output(text) => {
            // A guess may return "ALICE " for "Alice", and still be proved. Use the file's own
            // spelling instead, since the answer may be written to a test set or compared byte by
            // byte.
            let is_its_word = |&outcome: &Outcome| {
                word_for(words, outcome).is_some_and(|word| comparison.accepts(word, &text))
            };
            let outcome =
                [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().find(is_its_word);
            outcome.and_then(|it| statement.answer_for(it)).unwrap_or(Answer::new(text, None))
        }
    };
    let file = searcher.file;
    let request = Guesses { cases: cases.iter().map(|case| file.sent(case)).collect() };
    Ok(searcher.call(&request, meter)?.into_iter().map(answer).collect())
}
