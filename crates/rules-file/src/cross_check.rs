//! Compares the evaluator with real CPython on generated programs, for a test and a fuzz target.
//!
//! Whenever the evaluator lists the moves of a position, CPython must list the same moves. The
//! order must match too, unless the code iterated over a set. The evaluator may decline to run a
//! program, but must never give a different result.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use boyi_cases::{Case, Value};
use boyi_engine::Failure;
use boyi_evaluator::MachineCode;
use boyi_search::Budget;
use boyi_syntax::tree::Constant;

use crate::RulesFile;
use crate::search::Searcher;

const PREAMBLE: &str = include_str!("cross_check/preamble.txt");
const VARIABLES: &str =
    "x, y, l, m, e, f, d = 1, a - b, list(t), [b, 4], {*t}, {2, a}, {a: 1, 2: b}";
/// How deeply the placeholders of the grammar, such as `<int>`, may nest.
const DEPTH: usize = 4;
/// How many programs share one rules file. Starting Python takes as long as comparing that many.
const PROGRAMS: usize = 12;

/// For each placeholder of `grammar.txt`: its choices, and how many of the first ones do not
/// recurse. Only those are used at the greatest depth.
static GRAMMAR: LazyLock<HashMap<&str, (Vec<&str>, usize)>> = LazyLock::new(|| {
    let rule = |paragraph: &'static str| {
        let (name, choices) =
            paragraph.split_once(":\n").filter(|_| !paragraph.starts_with('#'))?;
        let leaves = choices.lines().take_while(|line| *line != "--").count();
        Some((name, (choices.lines().filter(|line| *line != "--").collect(), leaves)))
    };
    include_str!("cross_check/grammar.txt").split("\n\n").filter_map(rule).collect()
});

/// The source of randomness: `choose(n)` picks a number in `0..n`.
type Choose<'a> = &'a mut dyn FnMut(usize) -> usize;

fn expand(template: &str, depth: usize, choose: Choose) -> String {
    let line = |line: &str| {
        let text = line.trim_start_matches(">>");
        let indent = " ".repeat(2 * (line.len() - text.len()));
        let mut pieces = text.split('<');
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('>').and_then(|(name, rest)| Some((GRAMMAR.get(name)?, rest))) {
                Some(((choices, leaves), rest)) => {
                    let choice = choices[choose(if depth == 0 { *leaves } else { choices.len() })];
                    let deeper = depth.saturating_sub(1 + choose(2));
                    expanded += &(expand(choice, deeper, choose) + rest);
                }
                None => expanded += &format!("<{piece}"),
            }
        }
        format!("{indent}{}", expanded.replace('\n', &format!("\n{indent}")))
    };
    template.split(";;").map(line).collect::<Vec<_>>().join("\n")
}

/// Generates a rules file that holds `PROGRAMS` random programs. Its `moves` takes the position
/// `(k, a, b, t, s)`, and runs program number `k` on the other four values.
fn source(choose: Choose) -> String {
    let opening = format!("def moves(p):;;>>k, a, b, t, s = p;;>>{VARIABLES}");
    let branches = |body: &str| -> String {
        (0..PROGRAMS).map(|k| format!(";;>>if k == {k}:;;>>>><block>;;>>>>{body}")).collect()
    };
    let template = match choose(5) {
        0 => opening + &branches("return <result>"),
        1 => opening + &branches("<yields>"),
        2 => opening + ";;>>out = []" + &branches("<appends>") + ";;>>return out or LOSE",
        _ => {
            let helper = |k| {
                format!(
                    "def run{k}(a, b, t, s):;;>>{VARIABLES};;>><block>;;>>return <any>, <state>;;"
                )
            };
            let names: Vec<_> = (0..PROGRAMS).map(|k| format!("run{k}")).collect();
            let moves = format!("def moves(p):;;>>return [[{}][p[0]](*p[1:])]", names.join(", "));
            (0..PROGRAMS).map(helper).collect::<String>() + &moves
        }
    };
    format!("{PREAMBLE}\n\n{}\n", expand(&template, DEPTH, choose))
}

fn position(program: usize, choose: Choose) -> Constant {
    let mut int = || Constant::Int(choose(15) as i128 - 5);
    let (a, b, items) = (int(), int(), [int(), int(), int(), int()]);
    let items = Constant::Tuple(items[choose(4)..].to_vec());
    let word = ["", "a", "abab", "b aa", "10"][choose(5)].to_owned();
    Constant::Tuple(vec![Constant::Int(program as i128), a, b, items, Constant::Str(word)])
}

/// Counts how the evaluator and CPython compared on the runs of some programs.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Both gave the same moves.
    pub agreed: usize,
    /// CPython raised an error, and the evaluator declined.
    pub raised: usize,
    /// Why the evaluator declined each run that CPython completed.
    pub declined: Vec<String>,
}

/// The body of the fuzz target: [`check`] on the programs that `bytes` pick.
pub fn fuzz(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    let mut bytes = bytes.iter().copied();
    let mut choose = |choices| usize::from(bytes.next().unwrap_or(0)) % choices;
    check(file.path(), "python3".as_ref(), &mut choose, &mut Tally::default());
}

/// Writes a file of programs to `path`, and compares some runs of each. It panics at a difference.
pub fn check(path: &Path, python: &OsStr, choose: Choose, tally: &mut Tally) {
    let source = source(choose);
    std::fs::write(path, &source).expect("the path can be written");
    let positions: Vec<_> = (0..4 * PROGRAMS).map(|run| position(run / 4, choose)).collect();
    let mut meter = Budget::default().steps(200_000).bytes(64 << 20).meter();
    let comparisons = RulesFile::load(path, python)
        .and_then(|file| {
            if choose(4) == 1 {
                file.loaded.evaluation.machine_code.get_or_init(|| MachineCode::AtOnce);
            }
            Searcher::new(&file.loaded).compare(
                &Case::new(vec![Value::Int(0)]),
                &positions,
                &mut meter,
            )
        })
        .unwrap_or_else(|failure| panic!("{source}\n{failure}"));
    for (position, comparison) in positions.iter().zip(comparisons) {
        match (comparison.evaluator, comparison.python) {
            (Ok(ours), Ok(theirs)) if ours == theirs => tally.agreed += 1,
            (Ok(ours), theirs) => {
                panic!("{source}\nat {position}\nthe evaluator: {ours}\nPython: {theirs:?}")
            }
            (Err(obstacle), Ok(_)) => tally.declined.push(obstacle),
            (Err(_), Err(_)) => tally.raised += 1,
        }
    }
}

/// Makes the data that the evaluator's tests store, so that they can run without Python. `text` is
/// a rules file whose `moves` takes the name of one of `snippets` and calls it. The result is two
/// lines of JSON: CPython's moves for each snippet, and the snippets' tree.
pub fn stored_form(text: &str, snippets: &[&str]) -> Result<String, Failure> {
    let file = RulesFile::from_text("snippets.py", text, "python3".as_ref())?;
    let tree = crate::program::json(&file.loaded, snippets, true)?;
    let names: Vec<_> = snippets.iter().map(|name| Constant::Str((*name).to_owned())).collect();
    let (case, meter) = (Case::new(vec![Value::Int(0)]), &mut Budget::default().meter());
    let comparisons = Searcher::new(&file.loaded).compare(&case, &names, meter)?;
    let mut results = BTreeMap::new();
    for (name, comparison) in snippets.iter().zip(comparisons) {
        results.insert(name, comparison.python.map_err(Failure::Broken)?);
    }
    Ok(format!("{}\n{tree}\n", serde_json::json!(results)))
}
