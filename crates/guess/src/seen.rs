//! The report for the user when no formula is found.

use std::fmt;

use boyi_cases::Case;
use boyi_engine::{Failure, Solved, counted, grouped};
use boyi_game::Outcome;

use crate::attack::{Attack, Refutation};
use crate::formula::{Formula, Rule, value};
use crate::inquiry::{Inquiry, Rejection};
use crate::print::{python, wrapped};
use crate::study::Study;
use crate::support::{listed, reach};

/// The most characters that are printed for a list of cases, and for one case or output.
const LIST_WIDTH: usize = 270;
const CASE_WIDTH: usize = 60;
/// A partial pattern is one rule that is right wherever it applies. It is shown if it costs at most
/// `PATTERN_COST`, and decides at least `1 / PATTERN_PART` of the cases.
const PATTERN_COST: u32 = 24;
const MAX_PATTERNS: usize = 40;
const PATTERN_PART: usize = 8;
/// How many patterns are tested on new cases, for how many rounds, and how many of the new cases a
/// pattern must apply to.
const ATTACKED_PATTERNS: usize = 3;
const PATTERN_ROUNDS: u64 = 2;
const PATTERN_UNSEEN: usize = 100;
const PATTERN_STEPS: u64 = 120_000_000;

/// The report when no formula is found: what search solved, and what was tried. It prints as
/// sentences, a line each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    /// How many different cases search solved.
    pub searched: u64,
    /// The smallest cases that the first player loses, each on one line.
    pub first_losses: Vec<String>,
    sentences: Vec<String>,
}

fn abridged(text: &str) -> String {
    let text = text.replace('\n', " / ").replace(char::is_control, " ");
    let dots = if text.chars().count() > CASE_WIDTH { "..." } else { "" };
    text.chars().take(CASE_WIDTH).chain(dots.chars()).collect()
}

/// The first of `texts`, as many as fit in `LIST_WIDTH` characters.
fn leading(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut width = 0;
    let has_room = |text: &String| {
        width += text.len() + 2;
        width <= LIST_WIDTH
    };
    texts.take_while(has_room).collect()
}

/// How many examples, from index `first` on, `rule` applies to; `None` if it is wrong on one.
fn decided(rule: &Rule, inquiry: &Inquiry, first: usize) -> Option<usize> {
    let within =
        inquiry.examples[first..].iter().filter(|one| rule.applies(&one.data) == Some(true));
    let mut verdicts = within.map(|one| value(rule.answer, &one.data) == Some(one.label));
    verdicts.try_fold(0, |count, is_right| is_right.then_some(count + 1))
}

/// The best partial result: a short rule, such as `if n % 2 == 1: win`, that applies to many cases
/// and is wrong on none, including newly solved ones.
fn best_pattern(inquiry: &mut Inquiry) -> Result<Option<Formula>, Failure> {
    inquiry.study.effort.make_room_for(PATTERN_STEPS);
    let mut rules = inquiry.patterns.take();
    rules.retain(|rule| rule.cost <= PATTERN_COST);
    rules.truncate(MAX_PATTERNS);
    for _ in 0..ATTACKED_PATTERNS {
        let worth = |(place, rule): (usize, &Rule)| {
            let count = decided(rule, inquiry, 0)
                .filter(|count| count * PATTERN_PART >= inquiry.examples.len())?;
            Some((count / (10 + rule.cost as usize), place))
        };
        let Some((_, place)) = rules.iter().enumerate().filter_map(worth).max() else { break };
        let pattern = Formula { rules: vec![rules.remove(place)] };
        let mut attack = Attack::new(&pattern, inquiry);
        let is_unrefuted = attack.run_for(PATTERN_ROUNDS, inquiry)?.is_none();
        let is_tested = inquiry.study.is_complete()
            || decided(&pattern.rules[0], inquiry, attack.first_unseen) >= Some(PATTERN_UNSEEN);
        if is_unrefuted && is_tested {
            return Ok(Some(pattern));
        }
    }
    Ok(None)
}

impl Seen {
    /// The basic report: how far search reached, and the first losing cases or the first answers.
    pub(crate) fn of_study(study: &Study) -> Self {
        let (solved, sentences) = (study.survey.solved(), vec!["No formula found.".to_owned()]);
        let mut seen = Self { searched: solved.len() as u64, first_losses: Vec::new(), sentences };
        if solved.is_empty() {
            seen.say("Search solved no legal case in the time.".to_owned());
            return seen;
        }
        seen.say(format!(
            "Search solved {}: the smallest {}, and others in which one field or another reaches {}.",
            counted(seen.searched, "case"),
            grouped(study.survey.census().count as u64),
            listed(&reach(study))
        ));
        let show = |case: &Case| abridged(&study.format().inline(case));
        let mut in_order: Vec<&Solved> = solved.iter().collect();
        in_order.sort_by_cached_key(|one| (one.rank.is_none(), one.rank, one.case.size()));
        if study.problem.statement().words().is_empty() {
            let answer =
                |one: &&Solved| format!("{} -> {}", show(&one.case), abridged(&one.answer.text));
            seen.say(format!(
                "The first answers: {}.",
                leading(in_order.iter().map(answer)).join("; ")
            ));
        } else {
            let with = |outcome| {
                Vec::from_iter(
                    in_order.iter().copied().filter(|one| one.answer.outcome == Some(outcome)),
                )
            };
            seen.first_losses = seen.list_cases(with(Outcome::Loss), "losing", show);
            seen.list_cases(with(Outcome::Draw), "drawn", show);
        }
        seen
    }

    /// Like `of_study`, for outputs of a form that no formula can give.
    pub(crate) fn of_other_outputs(study: &Study) -> Self {
        let mut seen = Self::of_study(study);
        seen.say("A formula gives one of a few words, a few integers, or a word or an integer for each place.".to_owned());
        seen
    }

    /// Like `of_study`, when the prover refuted the formulas for a whole output on `case`.
    pub(crate) fn of_refuted(study: &Study, case: &Case) -> Self {
        let mut seen = Self::of_study(study);
        seen.say(format!(
            "A formula was rejected, because it is wrong for {}.",
            abridged(&study.format().inline(case))
        ));
        seen
    }

    /// Like `of_study`, when the formulas for a whole output contradict the sample that has
    /// `input`.
    pub(crate) fn of_contradicted(study: &Study, input: &str) -> Self {
        let (mut seen, input) = (Self::of_study(study), abridged(input));
        seen.say(format!(
            "A formula was rejected, because the sample has another answer for {input}."
        ));
        seen
    }

    /// Like `of_study`, with the best partial pattern and the reason why the cheapest formula was
    /// rejected.
    pub(crate) fn of_inquiry(inquiry: &mut Inquiry) -> Result<Self, Failure> {
        let ran_out = inquiry.study.effort.is_over();
        let pattern = best_pattern(inquiry)?;
        let mut seen = Self::of_study(inquiry.study);
        let brief = |formula: &Formula| python::brief(&inquiry.question, formula);
        if let Some(pattern) = pattern {
            let count = grouped(decided(&pattern.rules[0], inquiry, 0).unwrap_or(0) as u64);
            seen.say(format!(
                "A partial pattern, true of all {count} cases it covers: {}",
                brief(&pattern)
            ));
        }
        let show = |case: &Case| abridged(&inquiry.study.format().inline(case));
        if let Some((formula, rejection)) =
            inquiry.rejected.iter().min_by_key(|(old, _)| old.cost())
        {
            let why = match rejection {
                Rejection::Refuted(Refutation::Wrong(case)) => {
                    format!("it is wrong for {}", show(case))
                }
                Rejection::Refuted(Refutation::Sample(input)) => {
                    format!("the sample has another answer for {}", abridged(input))
                }
                Rejection::Refuted(Refutation::OnePly(ply)) => {
                    format!("it contradicts itself one move on from {}", show(&ply.case))
                }
                Rejection::Doubted(doubt) => doubt.to_string(),
            };
            seen.say(format!("Rejected, because {why}: {}", brief(formula)));
        }
        if ran_out {
            seen.say("The budget ran out; a longer --time may help.".to_owned());
        }
        Ok(seen)
    }

    /// The sentences as a comment whose lines start with `marker`.
    pub fn as_comment(&self, marker: &str) -> String {
        wrapped(&self.to_string(), &format!("{marker} "))
    }

    fn say(&mut self, sentence: String) {
        self.sentences.push(sentence);
    }

    fn list_cases(
        &mut self,
        all: Vec<&Solved>,
        noun: &str,
        show: impl Fn(&Case) -> String,
    ) -> Vec<String> {
        let first = leading(all.iter().map(|solved| show(&solved.case)));
        if !all.is_empty() {
            let count = counted(all.len() as u64, &format!("{noun} case"));
            let which = if first.len() < all.len() { ", the first being" } else { "" };
            self.say(format!("{count}{which}: {}.", first.join("; ")));
        }
        first
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.sentences.join("\n"))
    }
}
