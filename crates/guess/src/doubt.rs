//! Reasons not to believe a formula that no case has refuted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use boyi_cases::{Dice, Int, Scale};
use boyi_engine::{Failure, Solved, grouped};
use boyi_term::{Datum, Node, Operator, Written};

use crate::attack::{Attack, branch};
use crate::constants;
use crate::fit::Example;
use crate::formula::{Formula, membership, value};
use crate::inputs::{FormulaInput, Shape, greatest_number};
use crate::inquiry::{Burden, Inquiry};
use crate::steer::Branch;
use crate::support::within_reach;
use crate::vocabulary::graphs::{COMPONENT_SIZES, DIAMETER, DISTANCES};

/// A formula must pass `LEAST_UNSEEN` cases that it was not fitted to, plus `UNSEEN_PER_BIT` for
/// each bit of its cost.
const LEAST_UNSEEN: usize = 100;
const UNSEEN_PER_BIT: usize = 6;
/// If search can solve too few cases beyond those fitted, the answer must change `LEAST_CHANGES`
/// times along the census, or some number must take `LEAST_SIZES` values. A short run can mislead:
/// the first player wins the game of queens on boards up to 9, and loses it on 10.
const LEAST_CHANGES: usize = 4;
const LEAST_SIZES: usize = 16;
/// If search can solve too few cases beyond those fitted, a formula with numeric answers may still
/// be believed on this many of the smallest cases.
const LEAST_NUMBERS: usize = 10;
/// A branch of a formula, such as `if n % 7 == 3`, is believed only if it explains far more cases
/// than chance would: this many bits of data for each bit that it takes to write.
const SUPPORT_PER_BIT: f64 = 4.0;
/// A formula of at most this cost is too short to have memorised exceptions. So its branches need
/// not each be tested on a case solved after the fit.
const PLAIN_COST: u32 = 16;
/// A special case such as `n == 7` is believed if the census goes far beyond it. The census must
/// have 16 times as many cases as precede the special one (8 times if the answers are numbers), and
/// reach 3 times its weight, which is its distance from the simplest legal case.
const QUIET_AFTER_WORDS: usize = 16;
const QUIET_AFTER_NUMBERS: usize = 8;
const QUIET_IN_WEIGHT: u128 = 3;
/// A formula that says `n % 100` is believed only if search tried at least 300 values of `n`.
const VALUES_PER_CONSTANT: usize = 3;
/// A term that is compared with or divided by a constant c up to this need only have taken
/// `LEAST_VALUES` values and exceeded 2c. Such a term often counts items, and search cannot solve
/// long lists.
const SMALL_CONSTANT: usize = 4;
const LEAST_VALUES: usize = 5;
/// `rests_on_quick_wins` doubts a formula only if search gave up on `LEAST_ABANDONED` cases or
/// more, and at least one in `LUCKY_PARTS` of the solved cases with the same predicted answer is as
/// large as a case that search gave up on.
const LEAST_ABANDONED: usize = 10;
const LUCKY_PARTS: usize = 8;
const LEAST_SHAPES: usize = 4;
/// How many random cases are drawn with numbers up to the full limits. They show whether a formula
/// fails there, and which values its terms can take.
const WIDE_CASES: u64 = 400;
const WIDE_LENGTH: u128 = 100;
const VALID_STEPS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Untested,
    FewUnseen,
    Exception,
    ShortReach,
    /// Search gave up on some small cases, and the larger ones that it solved may all be easy wins.
    QuickWins,
    /// The formula has no value on some legal case, or takes too long there.
    Fails,
    /// The solved cases are too small to show the effect of this constant of the rules.
    Constant(Int),
}

impl Doubt {
    /// Whether the doubt would remain however many more cases were tested.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Fails | Self::QuickWins | Self::Constant(_))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Untested => "the time ran out before it was tested",
            Self::FewUnseen => "too few unseen cases could be searched",
            Self::Exception => "it has an exception that is late, or that too few cases bear out",
            Self::ShortReach => "search does not reach far enough to test it",
            Self::QuickWins => "search fails on small cases that it takes to be like the easy ones",
            Self::Fails => "it fails or is too slow on large cases",
            Self::Constant(constant) => {
                let constant =
                    u64::try_from(*constant).map_or_else(|_| constant.to_string(), grouped);
                return write!(
                    f,
                    "it is not proved, and the rules' constant {constant} lies beyond search"
                );
            }
        })
    }
}

/// Why `formula` is not to be printed without a proof, if there is a reason.
pub(crate) fn doubt(
    formula: &Formula,
    attack: &Attack,
    inquiry: &mut Inquiry,
    burden: Burden,
) -> Result<Option<Doubt>, Failure> {
    if inquiry.study.is_complete() && !inquiry.has_misfit {
        return Ok(None);
    } else if !attack.was_thorough() || inquiry.has_misfit {
        return Ok(Some(Doubt::Untested));
    }
    // Search may have solved all that it can before the fit, which leaves no new cases to test on.
    // But the fit used only a sample, so the solved cases outside that sample count as tests too.
    let outside_sample =
        inquiry.study.survey.solved().len().saturating_sub(inquiry.task().sample().examples.len());
    let not_fitted = attack.unseen(inquiry).max(outside_sample);
    let Some(wide) = wide_rows(formula, inquiry) else { return Ok(Some(Doubt::Fails)) };
    let has_few = not_fitted < LEAST_UNSEEN + UNSEEN_PER_BIT * formula.cost() as usize;
    Ok(if wide.iter().any(|data| formula.label(data).is_none()) {
        Some(Doubt::Fails)
    } else if burden == Burden::Implied {
        None
    } else if has_few && !(attack.has_pushed_census && few_cases_suffice(formula, inquiry)) {
        Some(Doubt::FewUnseen)
    } else if !has_few && !branches_are_supported(formula, attack.first_unseen, inquiry) {
        Some(Doubt::Exception)
    } else if rests_on_quick_wins(formula, inquiry) {
        Some(Doubt::QuickWins)
    } else if let Some(constant) = constants::beyond_search(inquiry.study)
        && (constants::is_large(constant) || reach_is_enough(formula, inquiry, &wide))
    {
        Some(Doubt::Constant(constant))
    } else {
        (!reach_is_enough(formula, inquiry, &wide)).then_some(Doubt::ShortReach)
    })
}

/// The values of the inputs on random cases with numbers up to the full limits. Inputs that the
/// rules file computes are included only if `formula` reads one. `None` if the rules cannot compute
/// them, as when `start` would list 10^16 parts.
fn wide_rows(formula: &Formula, inquiry: &mut Inquiry) -> Option<Vec<Vec<Datum>>> {
    let (format, mut rows) = (inquiry.study.format(), Vec::new());
    let is_plain = inquiry.question.reads_only_fields(formula);
    let draw = |stream| format.generate(&mut Dice::seeded(0, stream), Scale::lengths(WIDE_LENGTH));
    for case in (0..WIDE_CASES).map(draw).filter_map(Result::ok) {
        if is_plain {
            rows.push(format.data(&case));
        } else if inquiry
            .study
            .ask(VALID_STEPS, |rules, meter| rules.is_valid(&case, meter))
            .ok()??
        {
            rows.extend(inquiry.question.rows(&case, inquiry.study).ok()??);
        }
    }
    Some(rows)
}

/// Whether to believe `formula` although search solved few cases, as happens with board games. The
/// formula must be short, and its inputs all numbers. One of three things must also hold: it reads
/// every number that varies and the answer changes often, it reads them all and gives many
/// different numeric answers, or a long run of sizes confirms it.
fn few_cases_suffice(formula: &Formula, inquiry: &Inquiry) -> bool {
    let task = inquiry.task();
    let numbers =
        Vec::from_iter(task.varying_numbers().into_iter().map(|place| task.inputs[place].term));
    if !task.has_only_numbers() || formula.cost() > PLAIN_COST {
        return false;
    }
    let mut counted = Vec::from_iter(task.examples.iter().filter(|one| one.rank.is_some()));
    counted.sort_by_key(|one| one.rank);
    let changes = counted.windows(2).filter(|pair| pair[0].label != pair[1].label).count();
    let keeps_changing = numbers.iter().all(|&number| formula.mentions(number))
        && changes >= LEAST_CHANGES.max(3 * formula.cost().saturating_sub(3) as usize)
        && changes * 4 >= counted.len();
    let rows = || task.examples.iter().map(|one| &one.data[..]);
    let is_long = numbers.iter().any(|&number| variety(number, rows(), LEAST_SIZES) == LEAST_SIZES)
        && counted.len() >= LEAST_SIZES + formula.cost() as usize;
    // A numeric answer is less likely to be right by chance than a win or a loss, so fewer cases
    // will do.
    let labels = BTreeSet::from_iter(counted.iter().map(|one| one.label));
    let has_many_labels = task.is_numeric
        && numbers.iter().all(|&number| formula.mentions(number))
        && labels.len() > LEAST_CHANGES
        && counted.len() >= LEAST_NUMBERS.max(formula.cost() as usize + 2);
    keeps_changing || has_many_labels || (is_long && branches_are_supported(formula, 0, inquiry))
}

/// Whether the evidence is mostly of cases that happen to be easy, such as wins in one move.
///
/// If search gives up on some small cases yet solves far larger ones, the two kinds differ in some
/// way. A formula that ignores a field, and gives one answer for all the abandoned cases, may have
/// missed that difference.
fn rests_on_quick_wins(formula: &Formula, inquiry: &Inquiry) -> bool {
    let (study, question) = (&*inquiry.study, &inquiry.question);
    let hard =
        Vec::from_iter(study.survey.abandoned().iter().map(|case| study.format().data(case)));
    let is_ignored = |input: &FormulaInput| {
        let varies =
            input.term.sort().is_sequence() || input.extent.values.lo < input.extent.values.hi;
        varies && !input.is_length && !formula.mentions(input.term)
    };
    let is_small =
        |data: &Vec<Datum>| data.iter().all(|datum| greatest_number(datum) < LEAST_SIZES as Int);
    if hard.len() < LEAST_ABANDONED
        || !question.reads_only_fields(formula)
        || !question.inputs[..question.fields].iter().any(is_ignored)
        || !hard.iter().any(is_small)
    {
        return false;
    }
    let answer = formula.label(&hard[0]);
    if hard.iter().any(|data| formula.label(data) != answer) {
        return false;
    }
    let is_alike = |solved: &&Solved| formula.label(&study.format().data(&solved.case)) == answer;
    let alike = study.survey.solved().iter().filter(is_alike).count();
    let lucky = alike - within_reach(study).filter(is_alike).count();
    lucky * LUCKY_PARTS >= alike.max(1)
}

/// Whether every branch of `formula` has enough evidence. A branch must decide many cases, some of
/// them solved after the fit, or else decide only cases near the start of the census, such as
/// `n == 1`.
fn branches_are_supported(formula: &Formula, first_unseen: usize, inquiry: &Inquiry) -> bool {
    let (examples, census) = (&inquiry.examples, inquiry.study.survey.census());
    let is_numeric = inquiry.question.is_numeric();
    let quiet = if is_numeric { QUIET_AFTER_NUMBERS } else { QUIET_AFTER_WORDS };
    let is_early = |example: &Example| {
        example.rank.is_some_and(|(smaller, weight)| {
            smaller * quiet <= census.count && weight * QUIET_IN_WEIGHT <= census.weight
        })
    };
    let mut branches: BTreeMap<Option<Branch>, Vec<usize>> = BTreeMap::new();
    for (place, example) in examples.iter().enumerate() {
        branches.entry(branch(formula, &example.data, is_numeric)).or_default().push(place);
    }
    branches.into_iter().all(|(branch, places)| {
        let Some((rule, _)) = branch else { return false };
        let share = places.len() as f64 / examples.len() as f64;
        let bits = places.len() as f64 * (std::f64::consts::E / share).log2();
        // The final `else` has no condition and may cost 0 bits, so any evidence would pass. Charge
        // every rule at least half the cost of all the rules in its `if` chain.
        let neighbours =
            formula.rules.iter().filter(|other| other.within == formula.rules[rule].within);
        let cost =
            formula.rules[rule].cost.max(neighbours.map(|other| other.cost).sum::<u32>() / 2);
        let recurs = places.last() >= Some(&first_unseen) || formula.cost() <= PLAIN_COST;
        let is_supported = recurs && places.len() > 3 && bits >= SUPPORT_PER_BIT * f64::from(cost);
        is_supported || places.iter().all(|&place| is_early(&examples[place]))
    })
}

fn add_numbers(datum: &Datum, seen: &mut BTreeSet<Int>) {
    seen.extend(datum.int());
    seen.extend(datum.list().into_iter().flatten());
    for row in datum.rows().into_iter().flatten() {
        add_numbers(row, seen);
    }
}

/// How many different numbers `term` holds on `rows`, counted up to `enough`.
fn variety<'a>(term: Written, rows: impl Iterator<Item = &'a [Datum]>, enough: usize) -> usize {
    let mut seen = BTreeSet::new();
    for datum in rows.filter_map(|data| term.evaluate(data)) {
        add_numbers(&datum, &mut seen);
        if seen.len() >= enough {
            return enough;
        }
    }
    seen.len()
}

/// Each subterm that is compared with a constant or divided by one, with that constant. For a
/// subterm inside a comprehension, it gives the list of its values.
fn meetings(term: Written) -> Vec<(Written, Int)> {
    use Operator::{Above, AtLeast, AtMost, Below, Divide, Remainder, Unequal};
    let inner = |part| meetings(Written(part));
    let mut all = match term.node() {
        Node::Each(each) => {
            let variables =
                Vec::from_iter(each.variables.iter().map(|&variable| Written(variable)));
            let listed = |(part, constant)| (Written(each.items).each(&variables, part), constant);
            let of_items = inner(each.body).into_iter().chain(inner(each.condition));
            let of_items = of_items.filter(|(part, _)| !part.sort().is_sequence()).map(listed);
            return of_items.chain(inner(each.items)).collect();
        }
        Node::Apply(Above | AtLeast | AtMost | Below | Unequal | Remainder | Divide, sides) => {
            Vec::from_iter(sides[1].constant().map(|constant| (Written(sides[0]), constant)))
        }
        _ => Vec::from_iter(
            membership(term).and_then(|(part, set)| Some((part, *set.iter().max()?))),
        ),
    };
    all.extend(term.node().children().into_iter().flat_map(inner));
    all
}

/// Whether the solved cases vary enough to test `formula`. Each field, and each term that is
/// compared with a constant or divided by one, must have taken many values. Fewer will do if the
/// large random cases in `wide` show no new ones.
fn reach_is_enough(formula: &Formula, inquiry: &Inquiry, wide: &[Vec<Datum>]) -> bool {
    let has_varied = |term: Written, enough: usize| {
        let solved = || inquiry.examples.iter().map(|example| &example.data[..]);
        let seen = variety(term, solved(), enough);
        let possible = || variety(term, solved().chain(wide.iter().map(Vec::as_slice)), enough);
        seen == enough || seen == possible()
    };
    let fields = inquiry.question.inputs[..inquiry.question.fields].iter();
    let inputs_have_varied = fields.filter(|input| input.shape != Shape::Opaque).all(|input| {
        let is_sequence = input.term.sort().is_sequence();
        has_varied(input.term, LEAST_VALUES)
            && (!is_sequence || has_varied(input.term.length(), LEAST_VALUES))
    });
    let is_passed = |(term, constant): (Written, Int)| {
        let size = constant.unsigned_abs().min(1 << 20) as usize;
        let is_well_beyond =
            |example: &Example| value(term, &example.data) > Some(2 * constant.abs());
        size == 0
            || has_varied(term, VALUES_PER_CONSTANT * size)
            || (size <= SMALL_CONSTANT
                && has_varied(term, LEAST_VALUES)
                && inquiry.examples.iter().any(is_well_beyond))
    };
    // Many solved graphs differ only in how their vertices are numbered. So a measure of shape,
    // such as the diameter, must have varied too.
    let mut shapes = inquiry.question.inputs.iter().filter_map(|input| match input.shape {
        Shape::Graph { is_directed: true, .. } => {
            Some(DISTANCES.call(&[input.term, 1.into()]).maximum())
        }
        Shape::Graph { is_tree: true, .. } => Some(DIAMETER.call(&[input.term])),
        Shape::Graph { .. } => Some(COMPONENT_SIZES.call(&[input.term]).length()),
        _ => None,
    });
    let shapes_have_varied = shapes.all(|shape| has_varied(shape, LEAST_SHAPES));
    inputs_have_varied && shapes_have_varied && formula.terms().flat_map(meetings).all(is_passed)
}
