//! The acceptor of interactive problems: it plays each input against the subject, several times.
//!
//! A subject fails by losing or by breaking a rule, so no oracle's answer is needed to accuse it. But a
//! loss means nothing in a game that its side cannot win. Such cases are *unfair*, and are left out.

use std::slice;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use boyi_cases::{Case, Dice, Format, Tests};
use boyi_game::Outcome;
use boyi_search::SearchError;

use super::lines::Lines;
use crate::acceptor::Acceptor;
use crate::compare::Comparison;
use crate::examiner::{Examiner, Way};
use crate::failure::{Failure, Lack};
use crate::finding::{Expected, Finding};
use crate::judging::{GameEnd, Objection, Played, Tactics, Utterance};
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::oracle::SearchEffort;
use crate::source::CaseSize;
use crate::statement::{Answer, Statement};
use crate::subject::{Dialogue, Reply};
use crate::tuning;
use crate::verdict::{Evidence, Verdict};
use crate::wording::cut;

/// A dialogue shows at most this many characters of what the program prints after play ends.
const SHOWN_REST: usize = 100;

pub(crate) struct Opponent<'a> {
    statement: &'a Statement,
    /// The statement's format, with one case to an input.
    one_case: Format,
    /// Whether the subject moves first; `None` if it chooses.
    moves_first: Option<bool>,
    comparison: Comparison,
    seed: u64,
    /// How often an input is played.
    runs: usize,
    has_met_unwinnable: AtomicBool,
    /// How many cases were played, and in how many of them the opponent tried every sequence of
    /// replies.
    cases: AtomicU64,
    exhausted: AtomicU64,
}

/// One input being played.
#[derive(Clone)]
struct Match {
    cases: Vec<Case>,
    expected: Expected,
    lines: Vec<Lines>,
    /// How many legal moves have been generated in its games so far, as a measure of their cost.
    listed: u64,
    ignore_case: bool,
    way: Way,
    /// All that the subject said in the latest run.
    last_said: String,
}

impl Match {
    fn is_spent(&self, examiner: &Examiner) -> bool {
        self.listed >= tuning::LISTED_IN_REPLAYS || examiner.halt.is_due()
    }
}

impl Acceptor for Opponent<'_> {
    fn object(
        &self,
        _: &[Case],
        _: &Expected,
        _: &str,
        _: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure> {
        Err(Lack::FixedOutput(self.statement.name().to_owned()).into())
    }

    /// Plays `input` several times, varying the opponent's replies, until the subject fails or
    /// enough games were played.
    fn attempt(
        &self,
        examiner: &mut Examiner,
        input: &[Case],
        expected: Option<&Expected>,
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        let expected = match expected {
            Some(expected) => Some(expected.clone()),
            None => examiner.expect(input, SearchEffort::Steps(tuning::USUAL_STEPS))?,
        };
        let way = if examiner.is_warm(input, way) { Way::Warm } else { Way::Fresh };
        let mut game = self.begin(input, expected, way);
        if self.doubts(&game.expected) {
            return Err(unjudged("the program's side may have no win"));
        }
        let mut finding = None;
        for run in 0.. {
            let is_worth_more =
                |lines: &Lines| lines.has_more() && (run < self.runs || lines.seem_few());
            let is_done = finding.is_some() || !game.lines.iter().any(is_worth_more);
            if is_done || (run > 0 && game.is_spent(examiner)) {
                break;
            }
            finding = self.run(examiner, &mut game, run)?;
        }
        let exhausted = game.lines.iter().filter(|lines| !lines.has_more()).count();
        self.cases.fetch_add(game.cases.len() as u64, Relaxed);
        self.exhausted.fetch_add(exhausted as u64, Relaxed);
        Ok(finding)
    }

    /// The shortest dialogue in which the subject fails in the same way on the same input.
    fn clarify(
        &self,
        examiner: &mut Examiner,
        finding: Finding,
    ) -> Result<Option<Finding>, Failure> {
        let expected =
            examiner.expect(&finding.input, SearchEffort::Steps(tuning::THOROUGH_STEPS))?;
        let mut game = self.begin(&finding.input, expected, Way::Fresh);
        let is_searched = |it: &Finding| it.evidence() == Some(Evidence::Search);
        if self.doubts(&game.expected) && !is_searched(&finding) {
            return Ok(None);
        }
        let verdict = finding.verdict;
        let mut best = (game.cases == finding.input).then_some(finding);
        // A run that exceeds a limit takes seconds, so no shorter dialogue is looked for.
        let runs = if verdict.is_limit() { 0 } else { tuning::MOST_PLAYS };
        for run in 0..runs {
            if !game.lines.iter().any(Lines::has_more) || game.is_spent(examiner) {
                break;
            }
            let found = match self.run(examiner, &mut game, run) {
                Err(failure) if failure.is_overrun() => break,
                found => found?.filter(|found| found.verdict == verdict),
            };
            let both = best.into_iter().chain(found);
            best = both.min_by_key(|it| (!is_searched(it), it.dialogue.len()));
        }
        Ok(best)
    }

    fn uses_outside_answers(&self) -> bool {
        false
    }

    /// The subject's side must be able to win.
    fn is_fair(&self, answer: &Answer) -> bool {
        let is_fair = answer.outcome.is_none_or(|outcome| match self.moves_first {
            Some(first) => outcome == Outcome::from_win(first),
            None => outcome != Outcome::Draw,
        });
        self.has_met_unwinnable.fetch_or(!is_fair, Relaxed);
        is_fair
    }

    fn exhausts_an_input(&self) -> bool {
        true
    }

    fn steps(&self, case_size: CaseSize) -> u64 {
        if case_size == CaseSize::Small {
            tuning::FRESH_RUN_STEPS
        } else {
            tuning::LARGE_PLAY_STEPS
        }
    }

    fn notes(&self) -> Vec<Note> {
        let (cases, exhausted) = (self.cases.load(Relaxed), self.exhausted.load(Relaxed));
        let lines = (cases > 0).then_some(Note::LinesTried { cases, exhausted });
        let unfair = self.has_met_unwinnable.load(Relaxed).then_some(Note::UnwinnableLeftOut);
        lines.into_iter().chain(unfair).collect()
    }
}

impl<'a> Opponent<'a> {
    pub(crate) fn new(
        statement: &'a Statement,
        moves_first: Option<bool>,
        comparison: Comparison,
        seed: u64,
    ) -> Self {
        let format = statement.format();
        let inputs = format.every_case().take(tuning::PLAYS_OF_ALL_INPUTS).count();
        Self {
            statement,
            one_case: format.clone().with_tests(Tests::Single).expect("one case can stand alone"),
            moves_first,
            comparison,
            seed,
            runs: (tuning::PLAYS_OF_ALL_INPUTS / inputs.max(1)).max(tuning::PLAYS),
            has_met_unwinnable: AtomicBool::new(false),
            cases: AtomicU64::new(0),
            exhausted: AtomicU64::new(0),
        }
    }

    /// Whether the subject may have no win in these cases: search has not solved them, and this run
    /// has already met cases that the subject's side cannot win.
    fn doubts(&self, expected: &Expected) -> bool {
        expected.evidence != Evidence::Search && self.has_met_unwinnable.load(Relaxed)
    }

    /// Starts a match on `input`, without the cases that the subject's side is known to be unable
    /// to win.
    fn begin(&self, input: &[Case], expected: Option<Expected>, way: Way) -> Match {
        let Expected { answers, evidence, .. } =
            expected.unwrap_or_else(|| Expected::by_play(input));
        let fair = input.iter().cloned().zip(answers).filter(|(_, answer)| self.is_fair(answer));
        let (cases, answers): (Vec<_>, _) = fair.unzip();
        let lines = Lines::new(self.runs.max(tuning::MOST_PLAYS), tuning::MOST_PLAYS);
        Match {
            lines: vec![lines; cases.len()],
            cases,
            expected: Expected::new(answers, evidence),
            listed: 0,
            ignore_case: self.comparison == Comparison::IgnoreCase,
            way,
            last_said: String::new(),
        }
    }

    /// Runs the subject once on the cases of `game`. Returns [`Failure::LetterCase`] if it fails
    /// only by the letter case of a word, and the problem does not say whether that counts.
    fn run(
        &self,
        examiner: &mut Examiner,
        game: &mut Match,
        run: usize,
    ) -> Result<Option<Finding>, Failure> {
        let before = self.comparison.leaves_case_open(self.statement).then(|| game.clone());
        let finding = self.play_cases(examiner, game, run)?;
        if let Some((before, found)) = before.zip(finding.as_ref())
            && found.verdict == Verdict::WrongAnswer
            && let Some(last) = found.dialogue.last().filter(|last| last.is_programs)
            && last.text.chars().any(char::is_alphabetic)
        {
            let mut lenient = Match { ignore_case: true, ..before };
            let again = self.play_cases(examiner, &mut lenient, run)?;
            let goes_on = again.is_none_or(|again| again.dialogue.len() > found.dialogue.len());
            // Letter case is to blame only if the program repeated its earlier words. A randomised
            // program may have got further by playing other moves.
            if goes_on && lenient.last_said.starts_with(&found.got) {
                return Err(Failure::LetterCase(last.text.clone()));
            }
        }
        Ok(finding)
    }

    /// Starts the subject and plays each case once. If `run` is even, the opponent takes an untried
    /// sequence of replies from [`Lines`]. If it is odd, the opponent replies at random, unless the
    /// sequences are so few that all can be tried.
    fn play_cases(
        &self,
        examiner: &mut Examiner,
        game: &mut Match,
        run: usize,
    ) -> Result<Option<Finding>, Failure> {
        let Match { cases, expected, lines, listed, ignore_case, way, last_said } = game;
        let Examiner { subject, session, last_reply, .. } = examiner;
        let tests = self.statement.format().tests();
        let mut dice = Dice::seeded(self.seed, run as u64);
        let dialogue =
            if *way == Way::Warm { subject.warm_converse()? } else { subject.converse()? };
        let mut record = Transcript { dialogue, lines: Vec::new() };
        if let Tests::Count { .. } = tests {
            record.say(&cases.len().to_string());
        }
        let most_listed = *listed + tuning::LISTED_IN_A_RUN;
        let (mut end, mut culprit) = (GameEnd::Won, None);
        for (index, (case, lines)) in cases.iter().zip(lines).enumerate() {
            let line = if run.is_multiple_of(2) || lines.seem_few() { lines.take() } else { None };
            let tactics = Tactics {
                is_searched: expected.evidence == Evidence::Search,
                line: line.as_deref().unwrap_or_default(),
                seed: line.is_none().then(|| dice.below(1 << 30) as u64),
                ignore_case: *ignore_case,
                most_listed: most_listed.saturating_sub(*listed),
            };
            record.say(&self.one_case.print(slice::from_ref(case)));
            let played = play(session, case, &tactics, &mut *record.dialogue)?;
            if let Some(line) = &line {
                lines.learn(line, &played.widths);
            }
            *listed += played.listed;
            record.lines.extend(played.lines);
            end = played.end;
            if !matches!(end, GameEnd::Won) {
                culprit = Some(index);
                break;
            }
        }

        let wrong = |why: &str| Some((Verdict::WrongAnswer, why.to_owned()));
        let fault = match end {
            GameEnd::TooLong => return Err(unjudged("its games have too many moves to list")),
            GameEnd::Failed(reason) => wrong(&reason),
            GameEnd::Silent => record
                .dialogue
                .finish()?
                .fault
                .or(wrong("The program ends before the game is over.")),
            GameEnd::Won => {
                if let Tests::Until { line, .. } = tests {
                    record.say(line);
                }
                let Reply { output, fault, .. } = last_reply.insert(record.dialogue.finish()?);
                // Extra output after the game is reported in preference to a crash or a time-out,
                // since the program printed it first.
                match output.trim_ascii().lines().next() {
                    Some(rest) => {
                        record.lines.push(Utterance::new(true, cut(rest, SHOWN_REST)));
                        wrong("The program prints more after the end of play.")
                    }
                    None => fault.clone(),
                }
            }
        };
        let said = record.lines.iter().filter(|line| line.is_programs);
        *last_said = said.map(|line| format!("{}\n", line.text)).collect();
        let Some((verdict, detail)) = fault else { return Ok(None) };
        Ok(Some(Finding {
            got: last_said.clone(),
            details: vec![detail],
            dialogue: record.lines,
            culprit,
            was_warm: *way == Way::Warm,
            ..Finding::new(cases, verdict, Some(expected))
        }))
    }
}

/// Plays one game, with a longer time limit than other calls get, since the subject's own thinking
/// time counts against it.
fn play(
    session: &mut MeteredSession,
    case: &Case,
    tactics: &Tactics,
    dialogue: &mut dyn Dialogue,
) -> Result<Played, Failure> {
    let patience = session.patience.replace(tuning::PLAY_PATIENCE);
    let played = session
        .metered(tuning::PLAY_STEPS, |session, meter| session.play(case, tactics, dialogue, meter));
    session.patience = patience;
    played
}

fn unjudged(why: &str) -> Failure {
    Failure::OverBudget(SearchError::OutOfSteps, format!(": {why}"))
}

/// A dialogue, and what has been said in it.
struct Transcript<'a> {
    dialogue: Box<dyn Dialogue + 'a>,
    lines: Vec<Utterance>,
}

impl Transcript<'_> {
    fn say(&mut self, text: &str) {
        self.dialogue.send(text);
        self.lines.extend(text.lines().map(|line| Utterance::new(false, line.to_owned())));
    }
}
