//! Each shape of formula, on answers that are computed outright in place of a search.

use std::time::Duration;

use boyi_cases::{Case, Dice, Expr, Field, Format, Int, Tests};
use boyi_engine::{Answer, Failure, Problem, Session, Statement};
use boyi_guess::{Conclusion, Conjecture, Options, guess};
use boyi_search::Meter;
use boyi_term::Datum;

/// A problem whose "search" is `answer`. It costs more steps the larger the numbers of a case are.
struct Known {
    statement: Statement,
    answer: fn(&[Datum]) -> String,
}

impl Problem for Known {
    fn statement(&self) -> &Statement {
        &self.statement
    }
    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok(Box::new(self))
    }
}

impl Session for &Known {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        meter.spend(2_000 + case.size().values().pow(3) as u64, || 0)?;
        Ok(Answer::new((self.answer)(&self.statement.format().data(case)), None))
    }
}

/// No clock runs, so only counted work decides.
#[track_caller]
fn found(seconds: u64, fields: Vec<Field>, answer: fn(&[Datum]) -> String) -> Conjecture {
    let format = Format::new(Tests::Single, fields.into_iter().map(|field| vec![field]).collect());
    let problem = Known { statement: Statement::new("known", format.unwrap(), Vec::new()), answer };
    let options = Options { time: Duration::from_secs(seconds), ..Options::default() };
    match guess(&problem, &options, None, &|_| {}).unwrap() {
        Conclusion::Formula(found) => found,
        Conclusion::Nothing(seen) => panic!("{seen}"),
    }
}

#[track_caller]
fn assert_says(found: &Conjecture, text: &str) {
    assert!(found.python.contains(text), "{}", found.python);
}

fn one_list(greatest: impl Into<Expr>) -> Vec<Field> {
    vec![Field::int("n", 1, 100), Field::ints("a", Expr::field("n"), 1, greatest)]
}

fn numbers(data: &[Datum]) -> Vec<Int> {
    data.iter().filter_map(Datum::int).collect()
}

#[test]
fn arithmetic_on_a_few_measures_is_found_by_focusing_on_them() {
    let found = found(6, one_list(1000), |data| {
        let items = data[1].list().unwrap();
        let count = |residue: Int| items.iter().filter(|&&x| x % 3 == residue).count();
        (count(1) * count(2) + count(1)).to_string()
    });
    assert_says(&found, "sum(x % 3 == 1 for x in a)");
}

#[test]
fn the_lesser_of_two_dear_terms_is_found() {
    let fields = ["a", "b", "c"].map(|name| Field::int(name, 1, 1000)).into();
    let found = found(3, fields, |data| {
        let [a, b, c] = numbers(data)[..] else { unreachable!() };
        (a * b).min(c * c).to_string()
    });
    assert_says(&found, "return min(");
}

#[test]
fn the_greatest_number_that_passes_a_test_is_found() {
    let found = found(10, one_list(Expr::field("n")), |data| {
        let mut items = data[1].list().unwrap().to_vec();
        items.sort_unstable();
        let passes =
            |k: usize| (0..k).all(|i| items.get(k - 1 + i).is_some_and(|&x| x <= i as Int + 1));
        (0..=items.len()).rfind(|&k| passes(k)).unwrap().to_string()
    });
    assert_says(&found, "return greatest_passing(a, n)");
}

#[test]
fn a_later_number_of_the_output_may_use_an_earlier_one() {
    let found = found(3, one_list(1000), |data| {
        let mut items = data[1].list().unwrap().to_vec();
        items.sort_unstable();
        let first: Int = items.iter().rev().step_by(2).sum();
        format!("{} {}", first, first * first)
    });
    assert_says(&found, "total = sum(sorted(a)[::-2])\n    return [total, total * total]");
}

#[test]
fn the_answers_are_listed_if_every_legal_input_is_searched() {
    let found = found(10, vec![Field::int("n", 0, 199)], |data| {
        Dice::seeded(7, numbers(data)[0] as u64).below(10).to_string()
    });
    let table = Vec::from_iter((0..200).map(|n| Dice::seeded(7, n).below(10).to_string()));
    assert!(found.support.proof.is_some());
    let printed = found.python.split_whitespace().collect::<String>();
    assert!(printed.contains(&table.join(",")), "{}", found.python);
}
