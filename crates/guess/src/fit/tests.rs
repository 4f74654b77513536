//! Tests the atoms, the values such as `max(a)` that a fit reads off its inputs. Each must equal
//! its term and keep within its bounds, and its functions must give the same in Python and C++.

use std::process::Command;
use std::time::Duration;

use boyi_cases::{Case, Dice, Expr, Field, Format, Scale, Tests};
use boyi_engine::Halt;
use boyi_term::synthesis::Candidate;
use boyi_term::{Body, Node, Printer, Sort, Written};

use super::*;
use crate::formula::{nodes, value};
use crate::inputs::inputs_of;
use crate::print::cpp::CppSolution;

fn formats() -> Vec<Format> {
    let (n, length) = (|| Expr::field("n"), |most: Int| Field::int("n", 2, most));
    let pointer = || Field::int("k", 1, n());
    let fields = [
        vec![Field::int("a", 0, 1000), Field::int("b", 1, 1000), Field::int("c", -1000, 1000)],
        vec![length(9), pointer(), Field::ints("a", n(), 0, 20)],
        vec![length(9), Field::ints("a", n(), -5, 5), Field::ints("b", n(), 0, 1)],
        vec![length(9), pointer(), Field::word("s", n(), n(), "ab")],
        vec![length(9), Field::word("s", n(), n(), "0123456789")],
        vec![
            length(9),
            Field::rows("rows", n(), vec![Field::int("x", 0, 9), Field::int("y", 1, 9)]),
        ],
        vec![length(9), Field::ints("a", n(), 1, n()), Field::int("k", 1, 20)],
        vec![length(9), pointer(), Field::tree("g", n())],
        vec![length(9), Field::tree("g", n()), Field::word("s", n(), n(), "01")],
        vec![length(9), Field::parents("children", n())],
        vec![
            Field::int("n", 4, 9),
            Field::int("m", 0, 6),
            Field::graph("g", n(), Expr::field("m")),
        ],
        vec![length(4), Field::int("m", 1, 4), Field::grid("cells", n(), Expr::field("m"), 0, 2)],
        vec![
            length(4),
            Field::int("m", 1, 4),
            Field::letter_grid("cells", n(), Expr::field("m"), ".#"),
        ],
    ];
    let format = |fields: Vec<Field>| {
        Format::new(Tests::Count { max: 100 }, fields.into_iter().map(|one| vec![one]).collect())
    };
    fields.into_iter().map(|fields| format(fields).unwrap()).collect()
}

fn atoms_on(format: &Format, stage: &Stage) -> (Vec<Case>, Vec<Candidate>) {
    let draw = |stream| format.generate(&mut Dice::seeded(3, stream), Scale::lengths(9)).unwrap();
    let cases = Vec::from_iter((0..30).map(draw));
    let examples = Vec::from_iter(cases.iter().map(|case| Example::unlabelled(format, case)));
    let (inputs, halt) = (inputs_of(format), Halt::default());
    let effort = Effort::new(Duration::from_secs(600), &halt, &|_| {});
    let task = Task {
        inputs: &inputs,
        examples: examples.iter().collect(),
        is_numeric: false,
        constants: &[],
        hunches: &[],
        effort: &effort,
        memo: &Memo::default(),
    };
    let vocabulary = grammar::Vocabulary::new(&[]);
    let atoms = atoms::of_inputs(&task, stage, &vocabulary);
    let count = if task.has_only_numbers() { 3000 } else { 0 };
    (cases, vocabulary.grammar.enumerate(atoms, MAX_TERM_COST, count, |_| true))
}

#[test]
fn each_atom_has_the_values_of_its_term_and_keeps_within_its_extent() {
    for format in formats() {
        let (cases, atoms) = atoms_on(&format, &STAGES[1]);
        assert!(atoms.len() > 100, "only {} atoms for {:?}", atoms.len(), cases[0]);
        let rows = Vec::from_iter(cases.iter().map(|case| format.data(case)));
        for Candidate { term, extent, values, .. } in atoms {
            for (row, own) in rows.iter().zip(values.into_iter().map(Int::from)) {
                assert_eq!(value(term, row), Some(own), "{term} on {row:?}");
                assert!((extent.values.lo..=extent.values.hi).contains(&own), "{term} on {row:?}");
            }
        }
    }
}

/// Enough of `atoms` to call every subroutine that they call, as one list of integers.
fn one_of_each_function(atoms: &[Candidate]) -> Written {
    let (mut called, mut chosen) = (Vec::new(), Vec::new());
    for atom in atoms.iter().filter(|atom| atom.term.sort() != Sort::LETTER) {
        let before = called.len();
        for part in nodes(atom.term) {
            if let Node::Call(function, _) = part.node()
                && !called.contains(function)
            {
                called.push(*function);
            }
        }
        if called.len() > before || chosen.is_empty() {
            chosen.push(if atom.is_integer() { atom.term } else { atom.term.if_else(1, 0) });
        }
    }
    Written::list(chosen)
}

/// The output of `command`; `None` if its program is missing, which fails under CI.
fn output_of(command: &mut Command) -> Option<String> {
    let Ok(output) = command.output() else {
        assert!(std::env::var_os("CI").is_none(), "{command:?} cannot be run");
        eprintln!("skipped: {command:?} cannot be run");
        return None;
    };
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

/// `datum` as a rules file is given it.
fn python_value(datum: &Datum, sort: Sort) -> String {
    match (datum.int(), sort.item()) {
        (Some(x), _) => x.to_string(),
        _ if sort == Sort::WORD => Printer::quoted(&String::from_iter(
            datum.list().unwrap().iter().map(|&code| code as u8 as char),
        )),
        (_, item) => {
            let items = (0..datum.length().unwrap())
                .map(|place| python_value(&datum.item(place).unwrap(), item.unwrap()) + ", ");
            format!("({})", String::from_iter(items))
        }
    }
}

#[test]
fn each_function_means_the_same_in_python_and_in_cpp() {
    let folder = tempfile::tempdir().unwrap();
    let [source, binary, input] = ["all.cpp", "all", "input"].map(|name| folder.path().join(name));
    for format in formats() {
        let (cases, atoms) = atoms_on(&format, &STAGES[1]);
        let (all, inputs) = (one_of_each_function(&atoms), inputs_of(&format));
        let values = cases
            .iter()
            .flat_map(|case| all.evaluate(&format.data(case)).unwrap().list().unwrap().to_vec());
        let expected = Vec::from_iter(values.map(|x| x.to_string()));
        let agrees = |output: String| {
            assert_eq!(Vec::from_iter(output.split_whitespace()), expected, "{all}")
        };

        let mut printer = Printer::new(boyi_term::Notation::Python, &[]);
        let names = Vec::from_iter(inputs.iter().map(|input| printer.name(input.term))).join(", ");
        let expression = printer.expression(all);
        let mut script = printer.definitions();
        for case in &cases {
            let data = inputs
                .iter()
                .zip(format.data(case))
                .map(|(input, datum)| python_value(&datum, input.term.sort()));
            script +=
                &format!("{names} = {}\nprint(*{expression})\n", Vec::from_iter(data).join(", "));
        }
        std::fs::write(&input, script).unwrap();
        output_of(Command::new("python3").arg(&input)).map(agrees);

        let mut body = Body::default();
        body.give(all);
        let program =
            CppSolution::new(&format).of_body(&body, Sort::LIST, &[], " ", |_| true, "").unwrap();
        std::fs::write(&source, program).unwrap();
        std::fs::write(&input, format.print(&cases)).unwrap();
        if output_of(Command::new("g++").args(["-std=c++11", "-o"]).args([&binary, &source]))
            .is_some()
        {
            output_of(Command::new(&binary).stdin(std::fs::File::open(&input).unwrap()))
                .map(agrees);
        }
    }
}
