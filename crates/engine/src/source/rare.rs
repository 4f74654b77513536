//! Large cases of the rarest outcome, which random cases would never hit.
//!
//! In Wythoff's game about one large case in a billion is lost. But the sum of two lost cases, number
//! by number, is often lost too, or is next to a case that is. So this source starts from a small
//! case of the rarest outcome, and keeps adding until it passes the limits. A formula tells it which
//! sums have kept the outcome.

use boyi_cases::{Case, Dice, Format, Int, Value};
use boyi_game::Outcome;

use crate::source::small::Small;
use crate::source::smallest::smallest_cases;
use crate::source::{Draft, Fate, Source};

/// How many small cases are drawn before each [`Chain`] begins, as candidates for its first case.
const STARTS_PER_CHAIN: u32 = 16;
/// How many small cases of each outcome are kept as first cases for a [`Chain`].
const KEPT_STARTS: usize = 64;
/// The sum of two cases may just miss the wanted outcome. So the first tries add each of these
/// amounts in turn to all its numbers.
const SHIFTS: [Int; 5] = [0, -1, 1, -2, 2];
/// A chain ends when this many tries in a row have another outcome, or are not legal.
const MAX_TRIES: usize = 30;
/// Other sources cover the cases whose numbers are all below this.
const LEAST_LARGE: Int = 1000;

/// Cases of one outcome, each about the sum of two earlier ones.
struct Chain {
    outcome: Outcome,
    previous: Case,
    last: Case,
    /// Which fields are added up. The others keep their values, as a length or a rule's parameter must.
    is_added: Vec<bool>,
    /// The chance, out of 4, that the next case is `last + last` and not `last + previous`. With 4
    /// the chain grows like the powers of two, and with 0 like the Fibonacci numbers.
    doublings: usize,
    is_doubling: bool,
    tries: usize,
}

/// The small cases that have one outcome.
struct Starts {
    outcome: Outcome,
    seen: u64,
    kept: Vec<Case>,
}

pub(crate) struct Rare<'a> {
    format: &'a Format,
    smallest: Box<dyn Iterator<Item = Case> + Send + 'a>,
    small: Small<'a>,
    starts: Vec<Starts>,
    starts_to_draw: u32,
    chain: Option<Chain>,
}

/// `one + other + shift()` for each number of `one`. Words and graphs stay as they are.
fn sum(one: &Value, other: &Value, shift: &mut dyn FnMut() -> Int) -> Value {
    match (one, other) {
        (Value::Int(x), Value::Int(y)) => Value::Int(x + y + shift()),
        (Value::Ints(xs), Value::Ints(ys)) => {
            Value::Ints(xs.iter().zip(ys).map(|(x, y)| x + y + shift()).collect())
        }
        (Value::Rows(rows), Value::Rows(others)) => {
            let mut of_row = |row: &[Value], other: &[Value]| {
                row.iter().zip(other).map(|(x, y)| sum(x, y, shift)).collect()
            };
            Value::Rows(rows.iter().zip(others).map(|(row, other)| of_row(row, other)).collect())
        }
        _ => one.clone(),
    }
}

fn is_large(value: &Value) -> bool {
    match value {
        Value::Int(x) => x.abs() >= LEAST_LARGE,
        Value::Ints(list) => list.iter().any(|x| x.abs() >= LEAST_LARGE),
        Value::Rows(rows) => rows.iter().flatten().any(is_large),
        _ => false,
    }
}

impl Chain {
    /// The next try at a sum that keeps the outcome.
    fn next_try(&mut self, dice: &mut Dice) -> Case {
        if self.tries == 0 {
            self.is_doubling = dice.below(4) < self.doublings;
        }
        let other = if self.is_doubling { &self.last } else { &self.previous };
        let of_all = SHIFTS.get(self.tries).copied();
        let mut shift = || of_all.unwrap_or_else(|| dice.pick(&[0, 0, 0, 0, -1, -1, 1, -2, 2, -3]));
        self.tries += 1;
        let fields = self.last.values().iter().zip(other.values()).zip(&self.is_added);
        let values = fields.map(
            |((own, other), &is_added)| {
                if is_added { sum(own, other, &mut shift) } else { own.clone() }
            },
        );
        Case::new(values.collect())
    }
}

impl<'a> Rare<'a> {
    /// `None` if no case of `format` has a large number.
    pub(crate) fn new(format: &'a Format) -> Option<Self> {
        let largest = format.maximised(&smallest_cases(format).next()?).ok()?;
        let mut fields = format.fields().iter().zip(largest.values());
        fields.any(|(field, value)| !field.is_length() && is_large(value)).then(|| Self {
            format,
            smallest: Box::new(smallest_cases(format)),
            small: Small::new(format),
            starts: Vec::new(),
            starts_to_draw: STARTS_PER_CHAIN,
            chain: None,
        })
    }

    fn new_chain(&self, dice: &mut Dice) -> Option<Chain> {
        let Starts { outcome, kept, .. } = self.starts.iter().min_by_key(|starts| starts.seen)?;
        let start = &kept[dice.any_magnitude(0, kept.len() as Int - 1) as usize];
        let adds_all = dice.one_in(2);
        let is_added = self.format.fields().iter();
        let is_added = is_added.map(|field| !field.is_length() && (adds_all || dice.one_in(2)));
        Some(Chain {
            outcome: *outcome,
            previous: start.clone(),
            last: start.clone(),
            is_added: is_added.collect(),
            doublings: dice.pick(&[0, 0, 1, 2, 4]),
            is_doubling: false,
            tries: 0,
        })
    }

    fn draw_start(&mut self, dice: &mut Dice) -> Draft {
        self.starts_to_draw -= 1;
        if dice.one_in(2) {
            return self.smallest.next().map_or(Draft::Miss, Draft::Case);
        }
        let draft = self.small.draw(dice);
        self.small.hear(Fate::Used, 1, 1);
        draft
    }

    fn keep_start(&mut self, case: &Case, outcome: Outcome) {
        let index = self.starts.iter().position(|starts| starts.outcome == outcome);
        let index = index.unwrap_or_else(|| {
            self.starts.push(Starts { outcome, seen: 0, kept: Vec::new() });
            self.starts.len() - 1
        });
        let starts = &mut self.starts[index];
        starts.seen += 1;
        if starts.kept.len() < KEPT_STARTS {
            starts.kept.push(case.clone());
        }
    }
}

impl Source for Rare<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        self.chain.take_if(|chain| chain.tries >= MAX_TRIES);
        if self.chain.is_none() && self.starts_to_draw == 0 {
            self.starts_to_draw = STARTS_PER_CHAIN;
            self.chain = self.new_chain(dice);
        }
        let Some(chain) = &mut self.chain else { return self.draw_start(dice) };
        let case = chain.next_try(dice);
        let has_grown = case > chain.last;
        if has_grown && self.format.admits(&case) { Draft::Case(case) } else { Draft::Miss }
    }

    fn wants(&mut self, case: &Case, outcome: Option<Outcome>) -> bool {
        let Some(outcome) = outcome else { return false };
        let Some(chain) = &mut self.chain else {
            self.keep_start(case, outcome);
            return false;
        };
        if outcome != chain.outcome {
            return false;
        }
        // Lengths are never added up, so all the cases of a chain have lists of the same length,
        // and any two can be added item by item.
        chain.previous = std::mem::replace(&mut chain.last, case.clone());
        chain.tries = 0;
        case.values().iter().any(is_large)
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Expr, Field, Tests};

    use super::*;

    /// The cases that the source wants among its first drafts, in a game that is lost where `is_lost`.
    fn wanted(lines: Vec<Vec<Field>>, seed: u64, is_lost: fn(&Case) -> bool) -> Vec<Case> {
        let format = Format::new(Tests::Single, lines).unwrap();
        let (mut source, mut dice) = (Rare::new(&format).unwrap(), Dice::seeded(seed, 0));
        let mut wanted = Vec::new();
        for _ in 0..20_000 {
            if let Draft::Case(case) = source.draw(&mut dice)
                && source.wants(&case, Some(Outcome::from_win(!is_lost(&case))))
            {
                wanted.push(case);
            }
        }
        wanted
    }

    #[test]
    fn it_finds_the_large_losses_of_wythoff_that_a_double_gets_wrong() {
        let is_lost = |case: &Case| {
            let gap = (case.int(0) - case.int(1)).abs();
            case.int(0).min(case.int(1)) == (gap + (5 * gap * gap).isqrt()) / 2
        };
        let fools_a_double = |case: &Case| {
            let gap = (case.int(0) - case.int(1)).abs() as f64;
            case.int(0).min(case.int(1)) != (gap * (1.0 + 5.0_f64.sqrt()) / 2.0) as Int
        };
        for seed in 0..5 {
            let line = ["a", "b"].map(|name| Field::int(name, 0, 1_000_000_000));
            let cases = wanted(vec![line.into()], seed, is_lost);
            assert!(cases.iter().any(|case| is_lost(case) && fools_a_double(case)), "seed {seed}");
        }
    }

    #[test]
    fn a_list_keeps_its_length_while_its_numbers_grow() {
        let piles = Field::ints("a", Expr::field("n"), 1, Int::pow(2, 60));
        let is_lost = |case: &Case| case.ints(1).iter().fold(0, |all, x| all ^ x) == 0;
        let cases = wanted(vec![vec![Field::int("n", 1, 100)], vec![piles]], 0, is_lost);
        let is_wide = |case: &Case| case.int(0) > 2 && case.ints(1)[0] > 1 << 55;
        assert!(cases.iter().any(|case| is_lost(case) && is_wide(case)));
    }

    #[test]
    fn a_format_with_only_small_numbers_needs_no_such_source() {
        let lines =
            vec![vec![Field::int("n", 1, 100_000)], vec![Field::ints("a", Expr::field("n"), 0, 9)]];
        assert!(Rare::new(&Format::new(Tests::Single, lines).unwrap()).is_none());
    }
}
