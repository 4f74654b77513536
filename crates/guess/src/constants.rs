//! Checks whether the solved cases are large enough to show the effect of each constant in the
//! rules. Search has *met* a constant if they are.
//!
//! "Take 1 to 100,000 stones" looks like "always win" on every case that search can solve. So while
//! some constant is not met, a formula needs a proof. To find the right formula, we solve copies of
//! the rules with small constants in place of the large one.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests, Value};
use boyi_engine::{Answer, Failure, Probe, Problem, Session, Solved, Statement};
use boyi_search::Meter;
use boyi_term::{Datum, Origin, Sort, Written};

use crate::formula::{Formula, Rule, nodes, substituted, value};
use crate::inputs::{Shape, greatest_number, inputs_of};
use crate::inquiry::{Burden, Found, Inquiry};
use crate::layout::OutputSlot;
use crate::question::Question;
use crate::study::Study;
use crate::support::within_reach;
use crate::vocabulary::{longest, magnitude};

/// A constant of the rules up to this casts no doubt on a formula: any useful search goes past it.
const SMALL: Int = 3;
/// How many solved cases are tried again with a constant changed, and for how many steps in all.
const RETRIED: usize = 400;
const RETRY_STEPS: u64 = 30_000_000;
/// What it costs to load a copy of the rules.
const COPY_STEPS: u64 = 5_000_000;
/// `is_out_of_play` solves small cases again with a huge constant shrunk to match them. It uses one
/// group of cases for each of `MODEL_SIZES`, with numbers up to that size, and needs `LEAST_MODELS`
/// solved in each. The constant becomes at most `MAX_MODEL_RATIO` times the size.
const MODEL_SIZES: [Int; 3] = [4, 8, 16];
const LEAST_MODELS: usize = 20;
const MAX_MODEL_RATIO: Int = 2;
/// Copies of the rules are solved with each of these values in place of a large constant.
const STAND_INS: std::ops::RangeInclusive<Int> = 3..=14;
/// Constants this close count as one, such as those of `range(1, 100001)` and `min(p, 100000)`.
const NEARBY: Int = 2;

/// Whether `constant` is large enough that it is worth learning from copies of the rules with
/// `STAND_INS` in its place.
pub(crate) fn is_large(constant: Int) -> bool {
    constant > 4 * STAND_INS.end()
}

/// For each number, list of numbers and length of the input: how far search reached, and its limit.
fn dimensions(study: &Study) -> Vec<(Int, Int)> {
    let rows = Vec::from_iter(within_reach(study).map(|solved| study.format().data(&solved.case)));
    let mut all = Vec::new();
    for (place, input) in inputs_of(study.format()).iter().enumerate() {
        let most = |measure: fn(&Datum) -> Int| {
            rows.iter().map(|row| measure(&row[place])).max().unwrap_or(0)
        };
        if input.alphabet.is_empty() && !matches!(input.shape, Shape::Graph { .. }) {
            all.push((most(greatest_number), magnitude(input.extent)));
        }
        if input.term.sort().is_sequence() {
            all.push((most(|datum| datum.length().unwrap_or(0) as Int), longest(input.extent)));
        }
    }
    all
}

/// The constants whose effect the solved cases may be too small to show. A constant c is listed if
/// some number or length of the input may legally reach c, but search has taken it neither past 2c
/// nor to its limit. It is also listed if it exceeds every limit, since a sum or a product could
/// still reach it.
fn unpassed(study: &Study) -> Vec<Int> {
    let open = |constant: &Int| *constant > SMALL && !study.met_constants.contains(constant);
    let mut constants = Vec::from_iter(study.constants.iter().copied().filter(open));
    if constants.is_empty() {
        return constants;
    }
    let dimensions = dimensions(study);
    constants.retain(|&constant| {
        let mut able = dimensions.iter().filter(|&&(_, limit)| limit >= constant).peekable();
        let well_past = constant.saturating_add(1).saturating_mul(2);
        able.peek().is_none() || able.any(|&(reached, limit)| reached < well_past.min(limit))
    });
    constants
}

/// The greatest constant of the rules that could affect legal cases, but whose effect no solved
/// case is known to show.
pub(crate) fn beyond_search(study: &mut Study) -> Option<Int> {
    unpassed(study).into_iter().rev().find(|&constant| {
        let is_met = changes_an_answer(study, constant) || is_out_of_play(study, constant);
        study.met_constants.extend(is_met.then_some(constant));
        !is_met
    })
}

/// The rules with each constant of `changes` replaced, whatever its sign.
fn changed(problem: &dyn Problem, changes: &[(Int, Int)]) -> Option<Box<dyn Problem>> {
    let signed = changes.iter().flat_map(|&(old, new)| [(old, new), (-old, -new)]);
    problem.with_constants(&Vec::from_iter(signed))
}

/// Solves `cases` again, with `new` in place of the constant `old`. Returns whether an answer
/// changed, and how many cases were solved. `None` if the rules cannot be changed, or the budget is
/// spent.
fn retried(study: &Study, old: Int, new: Int, cases: &[&Solved]) -> Option<(bool, usize)> {
    study.effort.pay(COPY_STEPS);
    let copy = (!study.effort.is_over()).then(|| changed(study.problem, &[(old, new)]))??;
    let mut survey = boyi_engine::Survey::new(&*copy, study.seed, study.effort.halt.clone());
    let (steps, mut is_changed) = (study.effort.share(RETRY_STEPS), false);
    for solved in cases.iter().take(RETRIED) {
        is_changed = match survey.ask(&solved.case, steps / 8) {
            Ok(Probe::Found(place)) => survey.solved()[place].answer.text != solved.answer.text,
            Ok(Probe::TooHard) => false,
            // The changed rules reject this case or fail on it, which counts as a change.
            Ok(Probe::Inapplicable) | Err(_) => true,
        };
        if is_changed || survey.spent() > steps {
            break;
        }
    }
    study.effort.pay(survey.spent());
    Some((is_changed, survey.solved().len()))
}

fn shuffled<'s>(study: &'s Study) -> Vec<&'s Solved> {
    let mut solved = Vec::from_iter(study.survey.solved());
    Dice::seeded(study.seed, 0).shuffle(&mut solved);
    solved
}

/// Whether some solved case changes its answer when `constant` c becomes 2c + 1. If so, the solved
/// cases are large enough to show the constant's effect.
fn changes_an_answer(study: &Study, constant: Int) -> bool {
    let doubled = constant.saturating_mul(2).saturating_add(1);
    retried(study, constant, doubled, &shuffled(study)).is_some_and(|(is_changed, _)| is_changed)
}

/// Whether `constant` is a bound that play never reaches, such as a stand-in for infinity.
///
/// The constant must be at least the input's greatest limit. The test shrinks it along with the
/// cases: for a limit of 10^9 and a constant of 10^18, cases with numbers up to 8 are solved again
/// with the constant 16. No answer may change. A real bound on a sum or a product fails this test,
/// since such cases soon exceed it.
fn is_out_of_play(study: &Study, constant: Int) -> bool {
    let greatest_limit = dimensions(study).iter().map(|&(_, limit)| limit).fold(1, Int::max);
    let ratio = (constant / greatest_limit).min(MAX_MODEL_RATIO);
    let greatest = |solved: &Solved| {
        study.format().data(&solved.case).iter().map(greatest_number).max().unwrap_or(0)
    };
    // If the input has lists, prefer cases in which a list's sum exceeds the shrunken constant. At
    // least one is needed.
    let has_room = |solved: &Solved, size: Int| {
        let data = study.format().data(&solved.case);
        let total = |datum: &Datum| datum.list().map_or(0, |items| items.iter().sum());
        let has_lists = data.iter().any(|datum| datum.int().is_none());
        !has_lists || data.iter().any(|datum| total(datum) > ratio * size)
    };
    let is_unchanged = |size: Int| {
        let mut cases = shuffled(study);
        cases.retain(|solved| (size - size / 4..=size).contains(&greatest(solved)));
        cases.sort_by_cached_key(|solved| !has_room(solved, size));
        cases.first().is_some_and(|first| has_room(first, size))
            && retried(study, constant, ratio * size, &cases)
                .is_some_and(|(is_changed, count)| !is_changed && count >= LEAST_MODELS)
    };
    ratio > 0 && MODEL_SIZES.into_iter().all(is_unchanged)
}

/// Copies of one game with different small constants, as one problem. An extra last field chooses
/// the copy.
struct Family {
    statement: Statement,
    copies: Vec<Box<dyn Problem>>,
}

struct FamilySession<'a>(Vec<Box<dyn Session + 'a>>);

impl Problem for Family {
    fn statement(&self) -> &Statement {
        &self.statement
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        let sessions = self.copies.iter().map(|copy| copy.open()).collect::<Result<_, _>>()?;
        Ok(Box::new(FamilySession(sessions)))
    }
}

impl FamilySession<'_> {
    fn member(&mut self, case: &Case) -> (&mut dyn Session, Case) {
        let last = case.values().len() - 1;
        let own: Vec<Value> = case.values()[..last].to_vec();
        (&mut *self.0[(case.int(last) - STAND_INS.start()) as usize], Case::new(own))
    }
}

impl Session for FamilySession<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        let (session, case) = self.member(case);
        session.search(&case, meter)
    }

    fn is_valid(&mut self, case: &Case, meter: &mut Meter) -> Result<bool, Failure> {
        let (session, case) = self.member(case);
        session.is_valid(&case, meter)
    }
}

impl Family {
    /// One copy of `problem` for each small value in `STAND_INS`. The constants of `large` keep
    /// their differences, so 100,000 and 100,001 become 3 and 4, then 4 and 5, and so on.
    fn of(problem: &dyn Problem, large: &[Int]) -> Option<Self> {
        let copy = |small: Int| {
            changed(
                problem,
                &Vec::from_iter(large.iter().map(|&old| (old, small + old - large[0]))),
            )
        };
        let copies = STAND_INS.map(copy).collect::<Option<_>>()?;
        let statement = problem.statement();
        let chooser = Field::int("large_constant", *STAND_INS.start(), *STAND_INS.end());
        let lines =
            statement.format().fields().iter().cloned().chain([chooser]).map(|field| vec![field]);
        let format = Format::new(Tests::Single, lines.collect()).ok()?;
        Some(Self {
            statement: Statement::new(statement.name(), format, statement.words().to_vec()),
            copies,
        })
    }
}

/// Learns a formula with small constants in place of a large one, and puts the large one back.
pub(crate) fn try_small_ones(inquiry: &mut Inquiry) -> Found {
    if inquiry.awaits_proof() && inquiry.has_learnt_parts {
        // This method was already tried while learning the formula for one part of the sum.
        return Ok(None);
    }
    let study = &mut *inquiry.study;
    let large = Vec::from_iter(unpassed(study).into_iter().filter(|&constant| is_large(constant)));
    let is_one = large.last().is_some_and(|last| last - large[0] <= NEARBY);
    let applies = is_one && inquiry.question.layout.is_single();
    let Some(family) = applies.then(|| Family::of(study.problem, &large)).flatten() else {
        return Ok(None);
    };
    let learn = || {
        let mut small = Study::begin(&family, study.seed, study.effort)?;
        let question =
            Question::new(&mut small, inquiry.question.layout.clone(), OutputSlot::Main)?;
        let chooser = question.inputs[question.fields - 1].term;
        let survivor = Inquiry::new(&mut small, question, None).run_briefly()?;
        Ok::<_, Failure>(survivor.map(|survivor| specialised(&survivor.formula, chooser, large[0])))
    };
    // Rules that were not written for a small constant may well break on one.
    match learn() {
        // A formula for one part of a sum cannot be proved by itself, so here it need only go
        // unrefuted. The whole game's formula goes to the prover later.
        Ok(Some(formula)) if inquiry.is_about_part => inquiry.challenge(&formula, Burden::Implied),
        Ok(Some(formula)) => inquiry.challenge(&formula, Burden::Full),
        Ok(None) | Err(_) => Ok(None),
    }
}

/// `formula` with `constant` in place of `variable`. Subterms that become constant are evaluated,
/// and rules that can no longer apply are dropped.
fn specialised(formula: &Formula, variable: Written, constant: Int) -> Formula {
    let formula = formula.map(|term| folded(substituted(term, &[(variable, constant.into())])));
    let mut rules = Vec::new();
    for rule in formula.rules {
        let conditions =
            Vec::from_iter(rule.within.into_iter().chain(rule.condition).filter(|c| !c.is_true()));
        if !conditions.iter().any(|condition| condition.is_false()) {
            let answer = if rule.answer.is_true() || rule.answer.is_false() {
                Int::from(rule.answer.is_true()).into()
            } else {
                rule.answer
            };
            rules.push(Rule::new(conditions, answer, rule.cost));
        }
        if rules.last().is_some_and(|last| last.condition.is_none()) {
            break;
        }
    }
    Formula { rules }
}

fn folded(term: Written) -> Written {
    let is_variable = |part: &Written| {
        part.as_variable().is_some_and(|own| matches!(own.origin, Origin::Input(_) | Origin::Local))
    };
    match value(term, &[]).filter(|_| !nodes(term).iter().any(is_variable)) {
        Some(x) if term.sort() == Sort::TRUTH => Written::truth(x != 0),
        Some(x) if term.sort() == Sort::INTEGER => Written::int(x),
        _ => Written(term.map_children(&mut |child| *folded(Written(child)))),
    }
}
