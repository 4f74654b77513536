//! The evaluator against CPython: on generated programs, on random games, and on every rules file.

use std::path::{Path, PathBuf};

use boyi_cases::{Case, Dice, Scale};
use boyi_engine::{Failure, Problem};
use boyi_rules_file::RulesFile;
use boyi_rules_file::cross_check::{self, Tally};
use boyi_search::{Budget, Meter, SearchError};

use crate::load;

fn steps(steps: u64) -> Meter {
    Budget::default().steps(steps).meter()
}

fn generated_programs(seeds: std::ops::Range<u64>) -> Tally {
    let (scratch, mut tally) = (tempfile::tempdir().unwrap(), Tally::default());
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    for seed in seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let path = scratch.path().join("programs.py");
        cross_check::check(&path, &python, &mut |choices| rng.usize(..choices), &mut tally);
    }
    tally
}

#[test]
fn generated_programs_mean_the_same_to_both() {
    let Tally { agreed, raised, declined } = generated_programs(0..15);
    // A check that the evaluator mostly declined would prove nothing.
    assert!(agreed > 400 && raised > 10, "{agreed} agreed, {raised} raised");
    assert!(declined.len() < agreed / 3, "{agreed} agreed, {} declined", declined.len());
}

#[test]
#[ignore = "takes minutes: `just evaluator-sweep`"]
fn many_more_generated_programs_mean_the_same() {
    let files = std::env::var("FILES").map_or(2000, |files| files.parse().unwrap());
    let Tally { agreed, raised, declined } = generated_programs(30..30 + files);
    println!("{agreed} agreed, {raised} raised, {} declined", declined.len());
}

#[test]
fn the_tree_that_the_evaluators_tests_have_stored_is_current() {
    let text = include_str!("../../../../corpus/rules/snippets.py");
    let names = text.lines().filter_map(|line| line.strip_prefix("def ")?.strip_suffix("(p):"));
    let names: Vec<_> = names.filter(|name| *name != "moves").collect();
    let current = cross_check::stored_form(text, &names).unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../evaluator/tests/snippets.json");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run this test with UPDATE=1");
}

/// All that a session says of a case. `None` if that takes too long.
fn account(session: &mut dyn boyi_engine::Session, case: &Case) -> Option<[String; 3]> {
    fn text<T: std::fmt::Debug>(result: Result<T, Failure>) -> Option<String> {
        (!result.as_ref().is_err_and(Failure::is_overrun)).then(|| format!("{result:?}"))
    }
    let limit = 2_000_000;
    if !session.is_valid(case, &mut steps(limit)).unwrap() {
        return Some(["illegal", "", ""].map(str::to_owned));
    }
    let answer = text(session.search(case, &mut steps(limit)))?;
    let explanation = text(session.explain(case, &mut steps(limit)))?;
    Some([answer, explanation, text(session.grundy(case, &mut steps(limit)))?])
}

/// Compares both paths on `cases`, and tells why the evaluator left any to CPython.
fn compare_paths(
    path: &Path,
    cases: impl Fn(&RulesFile) -> Vec<Case>,
    parts: usize,
) -> Vec<String> {
    let (native, python) = (load(path), load(path).without_evaluator());
    let (mut ours, mut theirs) = (native.open().unwrap(), python.open().unwrap());
    let mut compared = 0;
    for case in cases(&native) {
        if let (Some(ours), Some(theirs)) =
            (account(&mut *ours, &case), account(&mut *theirs, &case))
        {
            let case = native.statement().format().inline(&case);
            assert_eq!(ours[..parts], theirs[..parts], "{path:?} on {case}");
            compared += 1;
        }
    }
    let (used, unused) = (native.evaluator_use(), python.evaluator_use());
    assert_eq!((used.difference, unused.has_run), (None, false), "{path:?}");
    if compared == 0 || (!used.has_run && used.obstacles.is_empty()) {
        return vec!["nothing was searched".to_owned()];
    }
    used.obstacles
}

fn small_cases(file: &RulesFile, count: usize) -> Vec<Case> {
    let format = file.statement().format();
    let cases: Vec<_> = format.bands().take(7).flat_map(|band| band.cases).take(3000).collect();
    let gap = cases.len() / count + 1;
    cases.into_iter().step_by(gap).map(|(_, case)| case).collect()
}

#[test]
fn the_contest_problems_run_natively_and_say_the_same() {
    for path in crate::files() {
        assert_eq!(compare_paths(&path, |file| small_cases(file, 8), 3), [""; 0], "{path:?}");
    }
}

/// `FOLDERS` names the folders, as `PATH` does.
#[test]
#[ignore = "takes minutes: `just evaluator-sweep`"]
fn every_rules_file_says_the_same_on_both_paths() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let own = ["corpus", "examples", "bench"].map(|folder| root.join(folder)).to_vec();
    let mut waiting: Vec<PathBuf> = std::env::var_os("FOLDERS")
        .map_or(own, |folders| std::env::split_paths(&folders).collect());
    let (mut seen, mut native, mut all) = (std::collections::HashSet::new(), 0, 0);
    while let Some(path) = waiting.pop() {
        waiting.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let is_rules = path.extension().is_some_and(|extension| extension == "py")
            && text.contains("from boyi import *")
            && text.contains("\ndef moves(");
        if is_rules && seen.insert(text) && RulesFile::load(&path, "python3".as_ref()).is_ok() {
            let obstacles = compare_paths(&path, |file| small_cases(file, 25), 3);
            (native, all) = (native + usize::from(obstacles.is_empty()), all + 1);
            obstacles.iter().for_each(|obstacle| println!("{}: {obstacle}", path.display()));
        }
    }
    println!("{native} of {all} files run natively");
    assert!(10 * native >= 9 * all);
}

fn written(rules: &str) -> (tempfile::TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("game.py");
    std::fs::write(&path, format!("from boyi import *\n{rules}")).unwrap();
    (scratch, path)
}

/// The input is the game: each row is a move, and its `kind` picks one of `kinds`.
#[test]
fn random_games_of_every_kind_have_the_same_values() {
    let lower = "min(v, p - 1)";
    for (play, kinds, start, parts) in [
        ("normal", format!("{lower}, {lower}, WIN, LOSE, DRAW"), "5", 2),
        ("misere", format!("{lower}, (v + turn) % p, FIRST, SECOND"), "5", 2),
        ("normal", format!("{lower}, Sum([{lower}, w % p]), Sum([]), WIN, LOSE"), "Sum([5, 3])", 3),
        ("misere", format!("{lower}, Sum([{lower}, w % p // 2])"), "Sum([4, 3])", 2),
        ("normal", format!("{lower}, Sum([{lower}, turn % p]), DRAW"), "4", 2),
        ("score", format!("Gain(w - 2, {lower}), Gain(v, Score(w)), {lower}"), "5", 2),
        ("score", format!("Gain(w + turn, {lower}), Sum([{lower}, 0])"), "Sum([3, 2])", 2),
        // With cycles, whether lengths are known depends on which positions a search has met.
        ("normal", "v, v, w, WIN, DRAW".to_owned(), "5", 1),
        ("misere", "v, (v + turn) % 6".to_owned(), "Sum([5, 2])", 1),
    ] {
        let turn = if kinds.contains("turn") { ", turn" } else { "" };
        let over = if play == "score" { "Score(3)" } else { "[LOSE, WIN][rows[0][0] % 2]" };
        let (_scratch, path) = written(&format!(
            "line(n=Int(12, 12), end=Int(0, 12))
line(rows=Rows('n', u=Int(1, 5), v=Int(0, 5), w=Int(0, 5), kind=Int(0, 59)))
play = '{play}'
def start(): return {start}
def pick(choices, kind): return choices[kind % len(choices)]
def moves(p, rows, end{turn}):
    if p == end: return {over}
    return [pick([{kinds}], kind) for u, v, w, kind in rows if u == p]
output = 'first', 'second', 'draw'
"
        ));
        let cases = |file: &RulesFile| {
            let case = |seed| {
                file.statement().format().generate(&mut Dice::seeded(seed, 0), Scale::lengths(12))
            };
            (0..25).map(|seed| case(seed).unwrap()).collect()
        };
        assert_eq!(compare_paths(&path, cases, parts), [""; 0], "{kinds}");
    }
}

const HEAD: &str =
    "line(n=Int(0, 10**30))\noutput = 'first', 'second', 'draw'\ndef start(n): return n\n";

/// The answer to the one input `n`, and the file that gave it.
fn solve(
    rules: &str,
    n: i128,
    budget: Budget,
    is_native: bool,
) -> (Result<String, Failure>, RulesFile) {
    let (_scratch, path) = written(&format!("{HEAD}{rules}"));
    let file = if is_native { load(&path) } else { load(&path).without_evaluator() };
    let case = Case::new(vec![boyi_cases::Value::Int(n)]);
    let answer = file.open().unwrap().search(&case, &mut budget.meter());
    (answer.map(|answer| file.statement().text(&answer).to_string()), file)
}

#[test]
fn both_paths_leave_a_position_at_its_first_win() {
    let endless = "def moves(p):\n    while p:\n        yield 0\n        p += 1\n";
    for is_native in [true, false] {
        assert_eq!(
            solve(endless, 7, Budget::default().steps(50_000), is_native).0.unwrap(),
            "first"
        );
    }
    for listed in [
        "return [0 * d for d in range(p)]",
        "out = []\n    for d in range(p): out.append(0)\n    return out",
    ] {
        let (answer, file) = solve(
            &format!("def moves(p):\n    {listed}\n"),
            10i128.pow(15),
            Budget::default().steps(1000),
            true,
        );
        assert_eq!((answer.unwrap(), file.evaluator_use().has_run), ("first".to_owned(), true));
    }
}

#[test]
fn a_game_of_many_moves_needs_little_memory() {
    let rules = "def moves(p): return [p - d for d in (1, 2) if d <= p]";
    for (n, winner) in [(300_000, "second"), (300_001, "first")] {
        assert_eq!(solve(rules, n, Budget::default().bytes(16 << 20), true).0.unwrap(), winner);
    }
    let round = "def moves(p): return [(p + 1) % 100_001]";
    assert_eq!(solve(round, 0, Budget::default(), true).0.unwrap(), "draw");
}

#[test]
fn a_table_keeps_its_values_as_it_changes_form() {
    // Wythoff's game, whose pairs move from a hash table to an array, which then widens.
    let (_scratch, path) = written(
        "line(a=Int(0, 300), b=Int(0, 300))
def start(a, b): return a, b
def moves(p): return [(p[0] - d * x, p[1] - d * y) for x, y in [(1, 0), (0, 1), (1, 1)]
    for d in range(1, max(p) + 1) if d * x <= p[0] and d * y <= p[1]]
output = 'first', 'second'",
    );
    let file = load(&path);
    let mut session = file.open().unwrap();
    for (a, b) in (0..140).flat_map(|a| (0..140).map(move |b| (a, b))) {
        let case = Case::new([a, b].map(boyi_cases::Value::Int).to_vec());
        let answer = session.search(&case, &mut steps(u64::MAX)).unwrap();
        let is_lost = a.min(b) == ((a - b).abs() + (5 * (a - b) * (a - b)).isqrt()) / 2;
        assert_eq!(file.statement().text(&answer) == "second", is_lost, "{a} {b}");
    }
}

#[test]
fn endless_or_huge_work_runs_out_of_budget_and_says_where() {
    use SearchError::{OutOfMemory, OutOfSteps};
    for (body, error) in [
        ("while True: p += 1", OutOfSteps),
        ("return [x for x in range(10**18) if x < 0]", OutOfSteps),
        ("return [sum(x for x in range(10**18))]", OutOfSteps),
        ("return [len([0] * 10**12)]", OutOfMemory),
        ("return [len([(x, x) for x in range(10**12)])]", OutOfMemory),
    ] {
        let budget = Budget::default().steps(2_000_000).bytes(8 << 20);
        let (answer, file) = solve(&format!("def moves(p):\n    {body}\n"), 1, budget, true);
        let Err(Failure::OverBudget(found, place)) = answer else { panic!("{body}: {answer:?}") };
        assert!(
            found == error && place.contains(&format!("line 6, in moves\n    {body}")),
            "{place}"
        );
        assert_eq!(file.evaluator_use().obstacles, [""; 0]);
    }
}

#[test]
fn garbage_does_not_count_against_the_memory() {
    let rules = "def moves(p):\n    for i in range(20_000 * p):\n        t = [(i,) * 50, {i}]\n    return [t[0][7] - 19_999] if p else []";
    assert_eq!(solve(rules, 1, Budget::default().bytes(1 << 20), true).0.unwrap(), "first");
}

#[test]
fn the_worker_keeps_to_the_memory_too() {
    let wide = "def moves(p): return [(p, str(i) * 200) for i in range(300_000)] if p == 1 else []";
    let (answer, _) = solve(wide, 1, Budget::default().bytes(16 << 20), false);
    if cfg!(target_os = "linux") {
        assert!(
            matches!(answer, Err(Failure::OverBudget(SearchError::OutOfMemory, _))),
            "{answer:?}"
        );
    }
}

#[test]
fn what_the_evaluator_declines_is_answered_by_python_and_named() {
    for (rules, answer, obstacle) in [
        (
            "def moves(p):\n    try: return range(p)\n    finally: pass",
            "first",
            "a `try` statement on line 6, in `moves`",
        ),
        (
            "def moves(p): return [p * 2**200 % 1] if p else []",
            "first",
            "an integer beyond 128 bits on line 5",
        ),
        (
            "def moves(p): return [list({8, 1})[0] - 8] if p else []",
            "first",
            "the order of a set on line 5",
        ),
        (
            "def moves(p):\n    a = [3, 1]\n    return [p - next((q for q in range(a.pop()) if q), a[-1])] if p == 3 else [0] * (p == 2)",
            "first",
            "the default of `next` on line 7",
        ),
        (
            "SEEN = []\ndef moves(p):\n    SEEN.append(p)\n    return []",
            "second",
            "a change to a global",
        ),
        (
            "TAKES = []\ndef start(n):\n    try: TAKES.append(n)\n    finally: return n\ndef moves(p): return [p - d for d in TAKES if d <= p]",
            "first",
            "a change to a global object on line 9",
        ),
    ] {
        let (found, file) = solve(rules, 3, Budget::default(), true);
        let obstacles = file.evaluator_use().obstacles;
        assert!(
            found.unwrap() == answer && obstacles[0].contains(obstacle),
            "{rules}: {obstacles:?}"
        );
        assert_eq!(file.notes(), [""; 0], "a quick search needs no note");
    }
}

#[test]
fn a_slow_search_in_python_names_its_cause() {
    let rules =
        "def moves(p):\n    with open(__file__): return [(p, str(i) * 200) for i in range(10**7)]";
    let (answer, file) = solve(rules, 3, Budget::default().bytes(1 << 20), true);
    if cfg!(target_os = "linux") {
        assert!(answer.is_err_and(|failure| failure.is_overrun()));
        assert!(file.notes()[0].ends_with("because of a `with` statement on line 6, in `moves`."));
    }
}

#[test]
fn an_item_of_the_position_is_read_anew_once_the_name_is_rebound() {
    let start = "def start(n): return (n, 5)\n";
    for moves in [
        "def moves(p): return [(p[0] - 1, p[1])] if p[0] > 0 or len(p) > 3 and p[3] else []",
        "def moves(p):\n    if p[0] == 0: return []\n    p = (p[0] - 1, 5)\n    return [(p[0], 5)]",
        "def moves(p): return [(p[0], 5) for p in [(p[0] - 1,)] if p[0] >= 0]",
    ] {
        for (n, answer) in [(6, "second"), (7, "first")] {
            let (found, file) = solve(&format!("{start}{moves}"), n, Budget::default(), true);
            assert_eq!(found.unwrap(), answer, "{moves}");
            assert!(
                file.evaluator_use().obstacles.is_empty() && file.notes().is_empty(),
                "{moves}"
            );
        }
    }
}

#[test]
fn a_move_that_changes_after_it_was_listed_is_taken_as_it_ends_up() {
    // Handed over at once, the move would be to (0,), and win.
    let rules = "def start(n): return [n]\ndef moves(p):\n    out = []\n    q = [0]\n    if p[0]: out.append(q)\n    q[0] = p[0] - 1\n    return out";
    let (answer, file) = solve(rules, 2, Budget::default(), true);
    assert_eq!((answer.unwrap(), file.evaluator_use().obstacles), ("second".to_owned(), vec![]));
}

#[test]
fn a_difference_fails_the_file_until_it_is_loaded_anew_for_python_alone() {
    // The function's code is no longer that of its text, which is all that the evaluator reads.
    let rules = "def moves(p): return [p - 1] if p else []
other = lambda p: [p - d for d in (1, 2) if d <= p]
moves.__code__ = other.__code__.replace(co_name='moves', co_firstlineno=5)";
    let (answer, file) = solve(rules, 3, Budget::default(), true);
    let expected = "`moves` at 3 gives [2] in the evaluator, and [2, 1] in Python";
    assert!(answer.unwrap_err().to_string().contains(expected));
    assert!(boyi_rules_file::evaluator_has_differed());
    let case = Case::new(vec![boyi_cases::Value::Int(3)]);
    assert!(file.open().unwrap().search(&case, &mut steps(u64::MAX)).is_err());

    let text = format!("from boyi import *\n{HEAD}{rules}");
    let again = RulesFile::from_text(file.statement().name(), &text, "python3".as_ref()).unwrap();
    let answer = again.open().unwrap().search(&case, &mut steps(u64::MAX)).unwrap();
    assert_eq!(again.statement().text(&answer), "second");
    assert!(again.notes()[0].contains(expected), "{:?}", again.notes());
}

#[test]
fn the_steps_of_a_search_are_the_same_on_every_run() {
    let spent = || {
        let file = load(&crate::folder().join("agc010_d.py"));
        let (mut session, mut meter) = (file.open().unwrap(), steps(u64::MAX));
        let search = |case: &Case| session.search(case, &mut meter).map(|_| meter.spent()).unwrap();
        small_cases(&file, 200).iter().map(search).collect::<Vec<_>>()
    };
    assert_eq!(spent(), spent());
}
