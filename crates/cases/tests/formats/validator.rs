//! The validator in Python, held to the parser.

use std::process::Command;

use boyi_cases::{Dice, Expr, Field, Format, Int, Scale, Tests, laws, python_string};

use crate::{n, sized};

/// Runs each `(validator, inputs)` of `JOBS` in this one process, and prints the exit codes.
const DRIVER: &str = r#"
import io, sys
sys.stderr = io.StringIO()
for source, inputs in JOBS:
    code = compile(source, "validate.py", "exec")
    for text in inputs:
        sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()))
        try:
            exec(code, {})
        except SystemExit as end:
            print(end.code)
"#;

fn exit_codes(jobs: &[(Format, Vec<String>)]) -> Vec<String> {
    let job = |(format, inputs): &(Format, Vec<String>)| {
        let inputs: Vec<_> = inputs.iter().map(|input| python_string(input)).collect();
        format!(
            "({}, [{}]),\n",
            python_string(
                &(format.python_reader().unwrap() + "sys.exit(main(cases, read_case))\n")
            ),
            inputs.join(", ")
        )
    };
    let script = format!("JOBS = [{}]{DRIVER}", jobs.iter().map(job).collect::<String>());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    let run = Command::new("python3").arg(file.path()).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    String::from_utf8(run.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn damaged(text: &str, dice: &mut Dice) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let place = dice.below(letters.len());
    let letter =
        dice.pick(&['0', '1', '1', '2', '2', '3', '4', ' ', '\n', '\r', '+', '-', 'a', 'b']);
    match dice.below(6) {
        0 => drop(letters.remove(place)),
        1 => letters.insert(place + dice.below(2), letter),
        _ => letters[place] = letter,
    }
    letters.into_iter().collect()
}

/// What the shared formats lack: capped sums, awkward names, and a bound that is a function.
fn further_formats() -> Vec<Format> {
    let many = || Tests::Count { max: 3 };
    let capped = |field: Field, cap| sized(many(), 3, field).with_sum_cap("x", cap).unwrap();
    let words = Field::rows("x", 2, vec![Field::word("s", 1, 3, "a\"\\")]);
    let shadow =
        Field::rows("lambda", n(), vec![Field::int("n", 1, n()), Field::int("a b", 0, n())]);
    let square = Expr::call("square", |x: &[Int]| x[0] * x[0], vec![n()]);
    vec![
        capped(Field::int("x", 0, 3), 4),
        capped(Field::ints("x", n(), 0, 2), 4),
        capped(Field::word("x", 1, 3, "ab"), 4),
        capped(Field::parents("x", n()), 4),
        capped(Field::tree("x", n()), 4),
        sized(Tests::Single, 3, words).with_tests_sharing_limits(many()).unwrap(),
        sized(many(), 3, shadow),
        sized(many(), 2, Field::int("text", 0, square)),
    ]
}

#[test]
fn accepts_exactly_what_is_legal_and_printed_in_the_one_way() {
    let mut dice = Dice::seeded(0, 0);
    let job = |format: Format| {
        let mut inputs = vec![String::new()];
        for nth in 0..15 {
            let case = |_| format.generate(&mut dice, Scale::lengths(3)).unwrap();
            let text = format.print(&(0..=nth % 4).map(case).collect::<Vec<_>>());
            inputs.extend((0..6).map(|_| damaged(&text, &mut dice)));
            inputs.push(text);
        }
        (format, inputs)
    };
    let jobs: Vec<_> = laws::formats(5).into_iter().chain(further_formats()).map(job).collect();
    let mut codes = exit_codes(&jobs).into_iter();
    for (format, inputs) in &jobs {
        for input in inputs {
            let is_legal = format.parse(input).is_ok_and(|cases| format.print(&cases) == *input);
            let expected = if is_legal { "42" } else { "43" };
            assert_eq!(codes.next().unwrap(), expected, "{input:?} for {:?}", format.describe());
        }
    }
}

#[test]
fn a_long_bound_is_printed_whole() {
    let many = (1..130).fold(n(), |sum, _| Expr::binary(boyi_cases::Operator::Add, sum, n()));
    let format = sized(Tests::Single, 9, Field::int("k", 0, many));
    let codes = exit_codes(&[(format, vec!["2\n260\n".to_owned(), "2\n261\n".to_owned()])]);
    assert_eq!(codes, ["42", "43"]);
}
