//! The only door to the game. It lets through search and the rules, and never a known formula.

use boyi_cases::{Case, Dice, Format, Int};
use boyi_engine::source::Draft;
use boyi_engine::{Comparison, Failure, Next, Probe, Problem, Session};
use boyi_game::Outcome;
use boyi_search::Nimber;
use hashbrown::HashSet;

use crate::work::Work;

/// What handling one case costs apart from its search.
const STEPS_PER_CASE: usize = 100;
const STEPS_PER_DRAW: usize = 400;
/// The labels of a judge's words, in their order: a win is true, and a loss false.
const WORD_LABELS: [Int; 3] = [1, 0, 2];
const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

/// What the judge's outputs are, and so what a label stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Output {
    /// The words for a win, a loss and perhaps a draw.
    Words(Vec<String>),
    /// Up to three texts, in the order in which they were met.
    Texts(Vec<String>),
    /// One number, which is its own label.
    Numbers,
    /// Something that no formula gives, such as this.
    Other(String),
}

impl Output {
    pub(crate) fn label(&mut self, text: &str) -> Option<Int> {
        let number = text.parse().ok().filter(|number: &Int| number.to_string() == text);
        if matches!(self, Self::Texts(texts) if texts.is_empty()) && number.is_some() {
            *self = Self::Numbers;
        }
        if let Self::Texts(texts) = self
            && !texts.iter().any(|own| own == text)
        {
            texts.push(text.to_owned());
        }
        let label = match self {
            Self::Words(words) | Self::Texts(words) => {
                let place = words.iter().position(|word| word == text);
                place.and_then(|place| WORD_LABELS.get(place).copied())
            }
            Self::Numbers => number,
            Self::Other(_) => return None,
        };
        if label.is_none() {
            *self = Self::Other(text.to_owned());
        }
        label
    }

    pub(crate) fn text(&self, label: Int) -> String {
        let place = WORD_LABELS.iter().position(|&own| own == label);
        match (self, place) {
            (Self::Words(words) | Self::Texts(words), Some(place)) if place < words.len() => {
                words[place].clone()
            }
            _ => label.to_string(),
        }
    }

    /// The outcome that `label` stands for, unless its word stands for two.
    pub(crate) fn outcome(&self, label: Int) -> Option<Outcome> {
        let Self::Words(words) = self else { return None };
        let place = WORD_LABELS.iter().position(|&own| own == label)?;
        let word = words.get(place)?;
        let uses = words.iter().filter(|other| Comparison::Strict.accepts(word, other)).count();
        (uses == 1).then_some(OUTCOMES[place])
    }
}

/// What is asked about a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Answer,
    Grundy,
}

/// What a prover makes of a formula.
pub enum Ruling {
    /// It is right for every legal input.
    Proved,
    /// It is wrong on this case, whose true answer is this.
    Refuted(Case, String),
    /// Neither was shown.
    Unknown,
}

pub(crate) struct Prover<'a> {
    /// Rules on a `def guess(...)` that is appended to `rules_source`.
    pub(crate) rule: &'a dyn Fn(&str) -> Ruling,
    pub(crate) rules_source: &'a str,
}

pub(crate) struct Lab<'a> {
    pub(crate) prover: Option<Prover<'a>>,
    session: Box<dyn Session + 'a>,
    pub(crate) output: Output,
    pub(crate) work: Work<'a>,
    /// The cases that are drawn. A label does not tell them where a draw shares its word.
    pub(crate) drawn: HashSet<Case>,
}

fn probe<T>(result: Result<Option<T>, Failure>) -> Result<Probe<T>, Failure> {
    match result {
        Ok(found) => Ok(found.map_or(Probe::Illegal, Probe::Found)),
        Err(failure) if failure.is_overrun() => Ok(Probe::TooHard),
        Err(failure) => Err(failure),
    }
}

impl<'a> Lab<'a> {
    pub(crate) fn open(problem: &'a dyn Problem, work: Work<'a>) -> Result<Self, Failure> {
        let words = problem.statement().words().to_vec();
        let output = if words.is_empty() { Output::Texts(words) } else { Output::Words(words) };
        Ok(Self { prover: None, session: problem.open()?, output, work, drawn: HashSet::new() })
    }

    /// Whether the budget is spent, or no formula could give the outputs.
    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.output, Output::Other(_)) || self.work.is_over()
    }

    /// The label of `case`, by a search of at most `steps`.
    pub(crate) fn ask(
        &mut self,
        question: Question,
        case: &Case,
        steps: u64,
    ) -> Result<Probe<Int>, Failure> {
        let Self { session, output, work, drawn, .. } = self;
        work.spend(STEPS_PER_CASE + 2 * case.size().values());
        probe(work.metered(steps, |meter| match question {
            _ if !session.is_valid(case, meter)? => Ok(None),
            Question::Answer => {
                let answer = session.search(case, meter)?;
                drawn.extend((answer.outcome == Some(Outcome::Draw)).then(|| case.clone()));
                Ok(output.label(&answer.text))
            }
            Question::Grundy => match session.grundy(case, meter)? {
                Nimber::Pile(value) => Ok(Some(value.into())),
                Nimber::InstantWin => Err(Failure::Unavailable("a part ends the game".to_owned())),
            },
        }))
    }

    /// Where the first moves lead, if there are at most `limit`.
    pub(crate) fn successors(
        &mut self,
        case: &Case,
        limit: usize,
        steps: u64,
    ) -> Result<Probe<Vec<Next>>, Failure> {
        let Self { session, work, .. } = self;
        let found = probe(work.metered(steps, |meter| {
            let is_valid = session.is_valid(case, meter)?;
            is_valid.then(|| session.successors(case, limit, meter)).transpose()
        }))?;
        let listed = if let Probe::Found(Some(all)) = &found { all.len() } else { limit / 8 };
        work.spend(STEPS_PER_CASE + listed * (30 + 4 * case.size().values()));
        Ok(match found {
            Probe::Found(Some(all)) => Probe::Found(all),
            Probe::Illegal => Probe::Illegal,
            _ => Probe::TooHard,
        })
    }

    /// The case that a source's draft stands for, which the game may yet refuse.
    pub(crate) fn case_of(
        &mut self,
        draft: Draft,
        format: &Format,
        dice: &mut Dice,
        steps: u64,
    ) -> Result<Option<Case>, Failure> {
        let Self { session, work, .. } = self;
        work.spend(STEPS_PER_DRAW);
        Ok(match draft {
            Draft::Case(case) => Some(case),
            Draft::Generated(size) => {
                let seed = dice.below(1 << 30) as u64;
                let made = probe(work.metered(steps, |meter| session.generate(seed, size, meter)))?;
                if let Probe::Found(Ok(case)) = made {
                    Some(case).filter(|case| format.admits(case))
                } else {
                    None
                }
            }
            Draft::Miss | Draft::End => None,
        })
    }
}
