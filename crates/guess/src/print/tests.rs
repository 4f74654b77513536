//! Every word, alone and nested at random, must come to the same in Rust, Python and C++.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use boyi_cases::{Case, Dice, Expr as Bound, Field, Format, Int, Operator, Scale, Tests, Value};

use super::{Draft, cpp, python};
use crate::expr::Expr;
use crate::formula::{Formula, Rule};
use crate::inputs::{Input, inputs_of};
use crate::lab::Output;
use crate::vocabulary::lists::TOTAL;
use crate::vocabulary::numbers::{ADD, BOTH, EITHER, EQUAL, GREATER, MULTIPLY, REMAINDER};
use crate::vocabulary::{COMBINATIONS, FOLDS, PROPERTIES, STEPS, Sort, VIEWS, Word};

const SELECTOR: Expr = Expr::Input(0);
const SIGNED: Expr = Expr::Input(1);
const POSITIVE: Expr = Expr::Input(2);
const SMALL: Expr = Expr::Input(3);
const LIST: Expr = Expr::Input(5);
const WORD: Expr = Expr::Input(6);
const ROWS: Expr = Expr::Input(7);
const TREE: Expr = Expr::Input(8);
const GRID: Expr = Expr::Input(9);
const CASES_PER_EXPR: usize = 12;

/// Its names are those of built-in functions, keywords, helpers and items.
fn format(limit: Int) -> Format {
    let n = || Bound::field("len");
    let row = vec![
        Field::int("x", 0, 9),
        Field::ints("skipped", Bound::field("x"), 0, 9),
        Field::int("i", -9, 9),
    ];
    let lines = vec![
        vec![Field::int("which", 0, 9999), Field::int("int", -limit, limit)],
        vec![Field::int("x", 1, limit), Field::int("gcd", 0, 5000), Field::int("len", 1, 9)],
        vec![Field::ints("sum", n(), 0, limit)],
        vec![Field::word("EOF", 1, 9, "\"'\\a")],
        vec![Field::rows("rows", Bound::binary(Operator::Divide, n(), 2), row)],
        vec![Field::tree("tree", n())],
        vec![Field::rows("grid", 2, vec![Field::word("g", n(), n(), "ab")])],
    ];
    Format::new(Tests::Until { line: "-1 -1".into(), max: 100_000 }, lines).unwrap()
}

fn binary(word: &'static Word, a: &Expr, b: &Expr) -> Expr {
    Expr::apply(word, [a, b])
}

fn step((word, constant, _): (&'static Word, Option<Int>, u32), a: &Expr) -> Expr {
    constant.map_or_else(|| Expr::apply(word, [a]), |k| binary(word, a, &Expr::Number(k)))
}

/// A number that depends on each item of `list` and on its place.
fn fingerprint(list: &Expr, item: &Expr) -> Expr {
    let weight = binary(&ADD, &Expr::Index, &Expr::Number(1));
    Expr::apply(&TOTAL, [&Expr::each(list, &binary(&MULTIPLY, &weight, item))])
}

fn random_number(dice: &mut Dice, depth: u32) -> Expr {
    let inner = |dice: &mut Dice| random_number(dice, depth - 1);
    match dice.below(3) {
        _ if depth == 0 => [SIGNED, POSITIVE, SMALL][dice.below(3)].clone(),
        0 => step(dice.pick(STEPS), &inner(dice)),
        _ => binary(dice.pick(COMBINATIONS).0, &inner(dice), &inner(dice)),
    }
}

fn random_truth(dice: &mut Dice, depth: u32) -> Expr {
    let truth = match dice.below(3) {
        _ if depth > 0 => {
            let [a, b] = [(); 2].map(|()| random_truth(dice, depth - 1));
            binary(dice.pick(&[&BOTH, &EITHER]), &a, &b)
        }
        0 => Expr::Among(step(STEPS[2], &random_number(dice, 1)).into(), [0, 3].into()),
        _ => {
            binary(dice.pick(&[&EQUAL, &GREATER]), &random_number(dice, 1), &random_number(dice, 1))
        }
    };
    if dice.one_in(2) { truth.negated() } else { truth }
}

fn exprs(inputs: &[Input]) -> Vec<Expr> {
    let (item, dice) = (Expr::Item(0), &mut Dice::seeded(1, 0));
    let is_quote = binary(&EQUAL, &item, &Expr::Letter('\''));
    let truths = Expr::each(&LIST, &binary(&GREATER, &item, &SMALL));
    let mut all = vec![
        fingerprint(&ROWS, &binary(&ADD, &item, &binary(&REMAINDER, &Expr::Item(2), &POSITIVE))),
        fingerprint(&TREE, &item),
        fingerprint(&GRID, &binary(&EQUAL, &item, &Expr::Letter('a'))),
        Expr::Lookup(step(STEPS[1], &SIGNED).into(), [7, -8, 9].into()),
        Expr::Choose([random_truth(dice, 1), SIGNED, SMALL].into()),
    ];
    for a in [SIGNED, POSITIVE, SMALL] {
        all.extend(STEPS.iter().map(|&row| step(row, &a)));
        all.extend(PROPERTIES.iter().map(|row| Expr::apply(row.0, [&a])));
        all.extend(COMBINATIONS.iter().map(|row| binary(row.0, &a, &POSITIVE)));
    }
    for &(word, takes, _) in VIEWS {
        all.push(fingerprint(&Expr::apply(word, [&LIST]), &item));
        let letter = if word.gives.is_none() { &is_quote } else { &item };
        let of_word = fingerprint(&Expr::apply(word, [&WORD]), letter);
        all.extend(takes.contains(&Sort::Letter).then_some(of_word));
    }
    for &(word, takes, _) in FOLDS {
        for sort in takes {
            all.push(match (sort, word.gives) {
                (Sort::Number, _) => Expr::apply(word, [&LIST]),
                (Sort::Truth, Some(Sort::Truth)) => Expr::apply(word, [&truths]).negated(),
                (Sort::Truth, _) => Expr::apply(word, [&truths]),
                (Sort::Letter, Some(_)) => Expr::apply(word, [&WORD]),
                _ => binary(&EQUAL, &Expr::apply(word, [&WORD]), &Expr::Letter('\\')),
            });
        }
    }
    all.extend((0..150).map(|_| random_number(dice, 3)));
    all.extend((0..40).map(|_| random_truth(dice, 2)));
    all.retain(|expr| expr.span(inputs, None).is_some());
    all
}

/// A value as a rules file is given it.
fn literal(value: &Value) -> String {
    let tuple =
        |items: Vec<String>| format!("({})", items.iter().fold(String::new(), |s, x| s + x + ","));
    match value {
        Value::Int(x) => x.to_string(),
        Value::Ints(list) => tuple(list.iter().map(Int::to_string).collect()),
        Value::Str(word) => format!("{word:?}"),
        Value::Rows(rows) if rows.iter().all(|row| row.len() == 1) => {
            tuple(rows.iter().map(|row| literal(&row[0])).collect())
        }
        Value::Rows(rows) => {
            tuple(rows.iter().map(|r| tuple(r.iter().map(literal).collect())).collect())
        }
        Value::Tree(edges) => {
            let ends = || edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]);
            let near = |u| tuple(ends().filter(|e| e.0 == u).map(|e| e.1.to_string()).collect());
            tuple((0..=edges.len() + 1).map(near).collect())
        }
        _ => unreachable!("the format has no other value"),
    }
}

fn has(program: &str) -> bool {
    let is_installed = Command::new(program).arg("--version").output().is_ok();
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "{program} must be installed in CI");
        writeln!(std::io::stderr(), "skipped: {program} is not installed").unwrap();
    }
    is_installed
}

fn output_of(folder: &Path, script: &str) -> String {
    let run = Command::new("sh").args(["-c", script]).current_dir(folder).output().unwrap();
    assert!(run.status.success(), "{script}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

/// Checks the expressions that `is_kept`, and returns the C++.
fn check(limit: Int, is_kept: impl Fn(&Expr, &[Input]) -> bool) -> String {
    let format = format(limit);
    let inputs = inputs_of(&format);
    let mut exprs = exprs(&inputs);
    exprs.retain(|expr| is_kept(expr, &inputs));
    assert!(exprs.len() > 200);
    let selected = |(place, expr): (usize, &Expr)| {
        Rule::new([binary(&EQUAL, &SELECTOR, &Expr::Number(place as Int))], expr.clone(), 0)
    };
    let last = Rule::new([], Expr::Input(4), 0);
    let formula = Formula { rules: exprs.iter().enumerate().map(selected).chain([last]).collect() };
    let case = |nth: usize| {
        let case = format.generate(&mut Dice::seeded(2, nth as u64), Scale::lengths(9)).unwrap();
        Case::new([&[Value::Int((nth / CASES_PER_EXPR) as Int)], &case.values()[1..]].concat())
    };
    let cases: Vec<Case> = (0..exprs.len() * CASES_PER_EXPR).map(case).collect();
    let assert_agrees = |language: &str, output: String| {
        assert_eq!(output.lines().count(), cases.len(), "{language}");
        for (case, got) in cases.iter().zip(output.lines()) {
            let (expr, wanted) = (&exprs[case.int(0) as usize], formula.answer(case).unwrap());
            let span = expr.span(&inputs, None).unwrap();
            assert!(
                (span.lo..=span.hi).contains(&wanted),
                "out of span on {}",
                format.inline(case)
            );
            assert_eq!(got, wanted.to_string(), "{language} on {}", format.inline(case));
        }
    };

    let (draft, folder) =
        (Draft::new(&formula, &inputs, &Output::Numbers), tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    if has("python3") {
        let clashing = "def max(): pass\nsorted = xor = isqrt = None";
        let mut script = clashing.to_owned() + &python::function(&draft, "", clashing);
        for case in &cases {
            let arguments: Vec<String> = case.values().iter().map(literal).collect();
            script += &format!("print(int(guess({})))\n", arguments.join(", "));
        }
        write("all.py", &script);
        assert_agrees("Python", output_of(folder.path(), "python3 all.py"));
    }
    let source = cpp::program(&draft, "", &format).unwrap();
    if has("g++") {
        write("all.cpp", &source);
        write("input", &format.print(&cases));
        let script = "g++ -std=c++11 -Wall -Werror -ftrapv all.cpp -o all && ./all < input";
        assert_agrees("C++", output_of(folder.path(), script));
    }
    source
}

#[test]
fn the_languages_agree_in_64_bits() {
    let is_narrow = |expr: &Expr, inputs: &[Input]| {
        let formula = Formula { rules: vec![Rule::new([], expr.clone(), 0)] };
        let source = cpp::program(&Draft::new(&formula, inputs, &Output::Numbers), "", &format(1));
        !source.unwrap().contains("__int128")
    };
    assert!(check(Int::pow(10, 9), is_narrow).contains("using Int = long long;"));
}

#[test]
fn the_languages_agree_in_128_bits() {
    assert!(check(Int::pow(10, 18), |_, _| true).contains("using Int = __int128;"));
}

#[test]
fn every_word_is_among_the_checked() {
    let exprs = exprs(&inputs_of(&format(Int::pow(10, 18))));
    let nodes: Vec<&Expr> = exprs.iter().flat_map(Expr::nodes).collect();
    let words = (STEPS.iter().map(|row| row.0))
        .chain(COMBINATIONS.iter().map(|row| row.0))
        .chain(PROPERTIES.iter().map(|row| row.0))
        .chain(VIEWS.iter().chain(FOLDS).map(|row| row.0));
    for word in words {
        let is_used = nodes.iter().any(|node| matches!(node, Expr::Apply(own, _) if *own == word));
        assert!(is_used, "{} is never safe on the test's format", word.python.0);
    }
}

#[test]
fn a_comment_is_not_broken_inside_a_case_or_a_bound() {
    for (item, separator) in [("3 / 0 1 1", "; "), ("size = 1,000", ", ")] {
        let comment = super::wrapped(&[item; 30].join(separator), "# ");
        assert_eq!(comment.matches(item).count(), 30, "{comment}");
        assert!(comment.lines().all(|line| line.len() <= super::WIDTH), "{comment}");
    }
}
