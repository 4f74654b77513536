//! Lengths that only a problem's own rule ties together must shrink together.

use boyi_cases::{Case, Dice, Expr, Field, Format, Scale, Shrinker, Tests, Value};

const LONGEST: i128 = 20_000;

/// The lengths of the words and lists in `values`.
fn lengths(values: &[Value]) -> Vec<usize> {
    let of_value = |value: &Value| match value {
        Value::Str(word) => vec![word.len()],
        Value::Ints(list) => vec![list.len()],
        Value::Rows(rows) => rows.iter().flat_map(|row| lengths(row)).collect(),
        _ => Vec::new(),
    };
    values.iter().flat_map(of_value).collect()
}

/// Shrinks the largest case for 400 proposals, and gives its lengths then. A case counts as failing
/// if its two lengths are equal and above 20.
fn shrunk(lines: Vec<Vec<Field>>) -> Vec<usize> {
    let format = Format::new(Tests::Single, lines).unwrap();
    let largest = Scale::lengths(LONGEST as u128).longest();
    let case = format.generate(&mut Dice::seeded(1, 0), largest).unwrap();
    let fails = |case: &Case| matches!(lengths(case.values())[..], [a, b] if a == b && a > 20);
    assert!(fails(&case));
    let mut shrinker = Shrinker::new(&format, vec![case]);
    for _ in 0..400 {
        if let Some(input) = shrinker.propose().filter(|input| fails(&input[0])) {
            shrinker.accept(input);
        }
    }
    lengths(shrinker.best()[0].values())
}

#[test]
fn two_sequences_of_one_length_shrink_together() {
    let word = |name| Field::word(name, 1, LONGEST, "ab");
    let sized = |name, length| Field::word(name, Expr::field(length), Expr::field(length), "ab");
    let list = |name, length| Field::ints(name, Expr::field(length), 1, 9);
    let size = |name| Field::int(name, 1, LONGEST);
    let formats = [
        vec![vec![word("s")], vec![word("t")]],
        vec![vec![Field::rows("words", 2, vec![word("s")])]],
        vec![vec![size("n")], vec![sized("s", "n")], vec![sized("t", "n")]],
        vec![vec![size("n"), size("m")], vec![list("a", "n")], vec![list("b", "m")]],
        vec![vec![size("n")], vec![list("a", "n")], vec![word("s")]],
    ];
    for (nth, lines) in formats.into_iter().enumerate() {
        assert_eq!(shrunk(lines), [21, 21], "format {nth}");
    }
}

#[test]
fn a_field_that_sets_a_length_may_be_negative() {
    let list =
        Field::ints("a", Expr::binary(boyi_cases::Operator::Add, crate::n(), 3), -5, crate::n());
    let format =
        Format::new(Tests::Single, vec![vec![Field::int("n", -3, 3)], vec![list]]).unwrap();
    assert_eq!(crate::shrunk(&format, "-1\n-4 -2\n", |input| input[0].int(0) == -1), "-1\n-1 -1\n");
}
