//! Printed terms, run by real Python and a real C++ compiler, must give what the evaluator gives.

use std::fmt::Write;
use std::process::Command;

use super::samples::{SORTS, Sampler, inputs, values};
use crate::{Datum, Notation, Printer, Scalar, Sort, Written};

const CASES: u64 = 4;

/// One random term for each seed below `seeds`. Each comes with its expected results, as pairs of a
/// seed for `values`, which makes the inputs, and the term's value on those inputs.
fn checks(seeds: u64) -> Vec<(Written, Vec<(u64, Datum)>)> {
    let check = |seed: u64| {
        let term = Sampler::new(seed).term(SORTS[seed as usize % SORTS.len()], 1 + seed as u32 % 3);
        let value = |case| Some((case, term.evaluate_within(&values(case), 5_000)?));
        (term, (0..CASES).filter_map(value).collect())
    };
    (0..seeds).map(check).collect()
}

/// `datum` as a literal. A Python sequence is a tuple or a string.
fn literal(datum: &Datum, sort: Sort, notation: Notation) -> String {
    let Some(item) = sort.item() else {
        let number = datum.int().unwrap();
        return match (notation, sort.scalar) {
            (Notation::Python, Scalar::Letter) => format!("chr({number})"),
            (Notation::Python, Scalar::Truth) => format!("bool({number})"),
            _ => Printer::new(notation, &[]).expression(Written::int(number)),
        };
    };
    let items =
        (0..datum.length().unwrap()).map(|i| literal(&datum.item(i).unwrap(), item, notation));
    let items: String = items.map(|item| item + ",").collect();
    match notation {
        Notation::Python if sort == Sort::WORD => format!("''.join(({items}))"),
        Notation::Python => format!("({items})"),
        Notation::Cpp => format!("{}{{{items}}}", Printer::new(notation, &[]).type_of(sort)),
    }
}

fn arguments(case: u64, notation: Notation) -> String {
    let pairs = inputs().into_iter().zip(values(case));
    Vec::from_iter(pairs.map(|(input, value)| literal(&value, input.0.sort(), notation))).join(", ")
}

/// What `command` prints, or `None` if it is not installed.
fn output(command: &mut Command) -> Option<String> {
    let Ok(output) = command.output() else {
        assert!(std::env::var_os("CI").is_none(), "{command:?} is missing");
        eprintln!("skipped: {:?} is missing", command.get_program());
        return None;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

#[test]
fn python_gives_the_same_values() {
    let mut source = "def same(value, right):
    if type(right) is tuple or (type(right) is str and type(value) is not str):
        return len(value) == len(right) and all(map(same, value, right))
    return type(value) is type(right) and value == right\n"
        .to_owned();
    let mut count = 0;
    for (term, expected) in checks(3_000) {
        let mut printer = Printer::new(Notation::Python, &[]);
        let names = inputs().map(|input| printer.name(input.0)).join(", ");
        let text = printer.expression(term);
        let definitions = printer.definitions().replace('\n', "\n    ");
        writeln!(source, "def f({names}):\n    {definitions}return {text}").unwrap();
        for (case, value) in expected {
            let (given, right) =
                (arguments(case, Notation::Python), literal(&value, term.sort(), Notation::Python));
            writeln!(source, "assert same(f({given}), {right}), {text:?}").unwrap();
            count += 1;
        }
    }
    assert!(count > 8_000, "only {count} checks");
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("terms.py");
    std::fs::write(&path, source + "print('done')").unwrap();
    if let Some(printed) = output(Command::new("python3").arg("-Wignore").arg(path)) {
        assert_eq!(printed, "done\n");
    }
}

/// Compiles random terms as C++ and checks their values. With `is_wide` it takes only the terms
/// that need `__int128`, and otherwise only those that fit in `long long`.
fn check_cpp(seeds: u64, is_wide: bool) {
    let extents = inputs().map(|input| input.1);
    let mut printer = Printer::new(Notation::Cpp, &extents);
    let parameters =
        inputs().map(|(x, _)| format!("{} {}", printer.type_of(x.sort()), printer.name(x)));
    let (mut body, mut count) = (String::new(), 0);
    for (term, expected) in checks(seeds) {
        if is_wide != (term.extent(&extents).peak > 1 << 61) {
            continue;
        }
        let wrong = expected.iter().map(|(case, value)| {
            format!(
                "(number == {case} && value != ({}))",
                literal(value, term.sort(), Notation::Cpp)
            )
        });
        let (text, wrong) = (printer.expression(term), Vec::from_iter(wrong).join(" || "));
        let cases = Vec::from_iter(expected.iter().map(|(case, _)| format!("number == {case}")));
        if !expected.is_empty() {
            let (cases, shown) = (cases.join(" || "), Printer::quoted(&text));
            writeln!(body, "if ({cases}) {{ auto value = {text}; if ({wrong}) std::cout << {shown} << '\\n'; }}").unwrap();
            count += 1;
        }
    }
    assert!(count > seeds / 20, "only {count} checks");
    let calls: String =
        (0..CASES).map(|i| format!("check({i}, {});\n", arguments(i, Notation::Cpp))).collect();
    let (definitions, parameters) = (printer.definitions(), parameters.join(", "));
    assert_eq!(definitions.contains("__int128"), is_wide);
    let source = format!(
        "{definitions}void check(int number, {parameters}) {{\n{body}}}\nint main() {{\n{calls}}}\n"
    );
    let directory = tempfile::tempdir().unwrap();
    let (path, program) = (directory.path().join("terms.cpp"), directory.path().join("terms"));
    std::fs::write(&path, source).unwrap();
    if output(Command::new("g++").args(["-std=c++11", "-w", "-o"]).arg(&program).arg(path))
        .is_some()
    {
        assert_eq!(output(&mut Command::new(program)).unwrap(), "");
    }
}

#[test]
fn cpp_gives_the_same_values_in_64_bits() {
    check_cpp(400, false);
}

#[test]
fn cpp_gives_the_same_values_in_128_bits() {
    check_cpp(800, true);
}
