//! Rules that keep something outside their positions: each case is answered as if it ran alone.

use boyi_cases::{Case, Value};
use boyi_engine::{Failure, Problem};
use boyi_rules_file::RulesFile;
use boyi_search::Budget;

const HEAD: &str = "from boyi import *
from functools import cache
line(n=Int(0, 99), k=Int(1, 9))
output = ('W', 'L')
def take(p, most): return [p - d for d in range(1, min(p, most) + 1)]
";

/// In each of these, a move takes from 1 to `k` stones.
const WAYS_TO_PASS_K: &[&str] = &[
    "def start(n, k):\n global K\n K = k\n return n\ndef moves(p): return take(p, K)",
    "def keep(k):\n global K\n K = k\ndef start(n, k): return keep(k) or n\ndef moves(p): return take(p, K)",
    "def start(n, k):\n globals()['K'] = k\n return n\ndef moves(p): return take(p, K)",
    "T = []\ndef start(n, k):\n T.extend(range(k))\n return n\ndef moves(p): return take(p, len(T))",
    "T = [[], []]\ndef start(n, k):\n row = T[1]\n row += [0] * k\n return n\ndef moves(p): return take(p, len(T[1]))",
    "T = {}\ndef fill(table, k): table.setdefault('k', k)\ndef start(n, k): return fill(T, k) or n\ndef moves(p): return take(p, T['k'])",
    "T = set()\nadd = T.add\ndef start(n, k): return add(k) or n\ndef moves(p): return take(p, max(T))",
    "from heapq import heappush as push\nT = []\ndef start(n, k): return push(T, k) or n\ndef moves(p): return take(p, T[0])",
    "class C: k = 0\ndef start(n, k):\n C.k += k\n return n\ndef moves(p): return take(p, C.k)",
    "class C:\n def __init__(self): self.ks = []\n def add(self, k): self.ks.append(k)\nc = C()\ndef start(n, k): return c.add(k) or n\ndef moves(p): return take(p, c.ks[0])",
    "def start(n, k):\n moves.k = k\n return n\ndef moves(p): return take(p, moves.k)",
    "def make():\n most = 0\n def start(n, k):\n  nonlocal most\n  most += k\n  return n\n return start, lambda p: take(p, most)\nstart, moves = make()",
    "def most(k=None, kept=[]):\n if k: kept.append(k)\n return kept[0]\ndef start(n, k): return most(k) and n\ndef moves(p): return take(p, most())",
    "def start(n, k):\n global K\n K = k\n return n\n@cache\ndef of(p): return take(p, K)\n@cache\ndef moves(p): return of(p)",
    "def output(n, k, solve):\n global K\n K = k\n return 'LW'[solve(n) > 0]\ndef moves(p): return take(p, K)",
    "class D(dict): __getattr__ = dict.__getitem__\nclass S: __slots__ = 'x',\nT, s = D(), S()\ndef start(n, k): return T.update(k=k) or s and n\ndef moves(p): return take(p, T.k)",
    // A memo that leaves a field out of its keys.
    "M = {}\ndef start(n): return n\ndef moves(p, k):\n if p not in M: M[p] = take(p, k)\n return M[p]",
    // A memo of generators, and one that waits half way through a change.
    "M = {}\ndef start(n): return Sum([n, 0])\ndef moves(p, k): return M.setdefault(p, (q for q in take(p, k)))",
    "B = []\ndef start(n): return n\ndef moves(p, k):\n B.append(p)\n yield from take(B[0], k)\n B.pop()",
    "def start(n): return Sum([n, 0])\n@cache\ndef of(p, k): return map(int, take(p, k))\ndef moves(p, k): return of(p, k)",
];

fn load(rules: &str) -> RulesFile {
    RulesFile::from_text("game.py", &format!("{HEAD}{rules}\n"), "python3".as_ref()).unwrap()
}

fn answers(file: &RulesFile, cases: &[(i128, i128)]) -> Result<String, Failure> {
    let mut session = file.open()?;
    let mut answer = |&(n, k): &(i128, i128)| {
        let case = Case::new(vec![Value::Int(n), Value::Int(k)]);
        let answer = session.search(&case, &mut Budget::default().steps(50_000_000).meter())?;
        Ok(file.statement().text(&answer).to_string())
    };
    cases.iter().map(&mut answer).collect()
}

#[test]
fn each_case_sees_the_globals_that_it_would_alone() {
    let cases = [(4, 1), (4, 4), (4, 3), (9, 2), (9, 1), (4, 1), (5, 4), (0, 2)];
    for rules in WAYS_TO_PASS_K {
        for file in [load(rules), load(rules).without_evaluator()] {
            assert_eq!(answers(&file, &cases).as_deref(), Ok("LWLLWLLL"), "{rules}");
        }
    }
}

#[test]
fn a_guess_may_read_what_start_sets() {
    let file = load(&format!("{}\ndef guess(n): return n % (K + 1) != 0", WAYS_TO_PASS_K[0]));
    let cases = [[4, 1], [4, 4]].map(|case| Case::new(case.map(Value::Int).to_vec()));
    let guesses = file.open().unwrap().formula(&cases, &mut Budget::default().meter()).unwrap();
    assert_eq!(Vec::from_iter(guesses.iter().map(|guess| guess.text.to_string())), ["L", "W"]);
}

#[test]
fn a_global_that_changes_between_two_searches_of_a_case_is_refused() {
    let rules = "def output(n, k, solve):\n global K\n K = k\n first = solve(n)\n K += 1\n return first, solve(n)\ndef moves(p): return take(p, K)";
    let in_array = "from array import array\nK = array('i', [0])\ndef output(n, k, solve):\n K[0] = k\n first = solve(n)\n K[0] += 1\n return first, solve(n)\ndef moves(p): return take(p, K[0])";
    for rules in [rules, in_array] {
        let failure = answers(&load(rules), &[(4, 1)]).unwrap_err().to_string();
        assert!(failure.contains("has changed between two searches"), "{failure}");
    }
}

#[test]
fn tables_that_are_only_read_stay_on_the_fast_path() {
    let rules = "def init():\n global STEPS\n STEPS = [[1], [2]]\ninit()\nFLAT = [1]
def start(n):\n row = list(FLAT)\n row.append(n)\n row[0] += len(STEPS)\n return row[1]
def moves(p):\n out = []\n for step in STEPS:\n  if p >= step[0] * FLAT[0]: out.append(p - step[0])\n return out";
    let file = load(rules);
    assert_eq!(answers(&file, &[(3, 1), (4, 1)]).unwrap(), "LW");
    assert_eq!(file.evaluator_use().obstacles, [""; 0]);
}

#[test]
fn the_constants_of_the_rules_are_folded_and_can_be_replaced() {
    let rules = "BIG = 10**5\nSTEPS = (7, 2 * BIG)\ndef start(n): return n
def moves(p):\n side = 30\n try: return take(p, BIG + 1) if p < side * side else STEPS\n finally: pass
def guess(n): return n % 12345";
    let file = load(rules);
    assert_eq!(file.constants(), [1, 7, 30, 900, 100_000, 100_001, 200_000]);
    let small = file.with_constants(&[(100_001, 2), (200_000, 3)]).unwrap();
    assert_eq!(small.constants(), [1, 2, 3, 7, 30, 900]);
}

#[test]
fn a_long_search_under_globals_of_starts_runs_in_the_evaluator() {
    for rules in [WAYS_TO_PASS_K[0], WAYS_TO_PASS_K[3]] {
        let file = load(rules);
        assert_eq!(answers(&file, &[(90_000, 2), (90_000, 6), (3, 1)]).unwrap(), "LWW");
        assert!(file.evaluator_use().has_run, "{rules}");
    }
}

#[test]
fn a_file_declares_its_judge_and_its_features() {
    let rules = "def start(n): return n\ndef moves(p, k): return take(p, k)\n";
    let features = |file: &RulesFile| {
        let case = Case::new(vec![Value::Int(7), Value::Int(2)]);
        file.open().unwrap().features(&case, &mut Budget::default().meter()).unwrap()
    };
    let declared = "limits(time=1.5, memory=64)\nignore_case = True
def features(n, k): return {'rest': n % (k + 1), 'odd': k % 2 == 1}";
    let file = load(&format!("{rules}{declared}"));
    let (statement, limits) = (file.statement(), file.statement().limits());
    assert_eq!((limits.seconds, limits.mib), (Some(1.5), Some(64)));
    assert_eq!(statement.ignores_case(), Some(true));
    assert_eq!(features(&file), [("rest".to_owned(), 1), ("odd".to_owned(), 0)]);

    let file = load(&format!("{rules}def features(board): return [board]"));
    assert!(features(&file).is_empty() && file.statement().ignores_case().is_none());
    assert!(file.notes()[0].contains("`features` is left out"), "{:?}", file.notes());
}
