//! Tests that searching a rules file gives the same results in the evaluator, in CPython, and by
//! the naive search.

mod machine_code;
mod stencils;

use std::fmt::Write;

use boyi_cases::{Case, Value};
use boyi_engine::{Problem, Session};
use boyi_game::{Ending, Play, Turn};
use boyi_search::Budget;
use boyi_search::cross_check::SampleGame;
use boyi_search::graph::{Destination, Edge, Node};

use boyi_syntax::tree::Constant;

use crate::RulesFile;
use crate::search::Searcher;

/// Loads the rules file `text` twice: with the evaluator on, and with it off.
fn both_routes(text: &str) -> [RulesFile; 2] {
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let load = || RulesFile::from_text("sample.py", text, &python).unwrap();
    [load(), load().without_evaluator()]
}

fn assert_ran_natively(file: &RulesFile) {
    let used = file.evaluator_use();
    assert_eq!((used.has_run, used.obstacles, used.difference), (true, Vec::new(), None));
}

fn value(session: &mut dyn Session, case: &Case) -> i128 {
    let answer = session.search(case, &mut Budget::default().steps(1 << 32).meter()).unwrap();
    answer.text.parse().unwrap()
}

fn ending_text(ending: Ending) -> String {
    match ending {
        Ending::Score(points) => format!("Score({points})"),
        Ending::Winner(turn) => format!("{turn:?}").to_uppercase(),
        other => format!("{other:?}").to_uppercase(),
    }
}

/// The move as Python code. `style` picks among equivalent spellings: `3` or `Sum([3])`, the order
/// of `Gain` and `Again`, and whether a `Move` or a call of a helper wraps it.
fn move_text(edge: &Edge, style: usize) -> String {
    let mut text = match &edge.target {
        Destination::End(ending) => ending_text(*ending),
        Destination::Parts(parts) if parts.len() == 1 && !style.is_multiple_of(5) => {
            parts[0].to_string()
        }
        Destination::Parts(parts) => format!("Sum({parts:?})"),
    };
    for wrapper in (style..style + 4).map(|index| index % 4) {
        text = match wrapper {
            0 if edge.gain != 0 => format!("Gain({}, {text})", edge.gain),
            1 if edge.again => format!("Again({text})"),
            2 if style.is_multiple_of(3) => format!("Move(7, {text})"),
            3 if style.is_multiple_of(7) => format!("same({text})"),
            _ => text,
        };
    }
    text
}

/// One rules file that holds all of `games`, which must agree in `play` and `is_sided`. The input
/// field `g` picks a game.
fn rules_of(games: &[SampleGame]) -> String {
    let play = format!("{:?}", games[0].play).to_lowercase();
    let turns = if games[0].is_sided { ", turn" } else { "" };
    let mut text = format!(
        "from boyi import *\nline(g=Int(0, 99), n=Int(1, 3))\nline(a=Ints('n', 0, 9))\nplay = '{play}'\n\
         def same(move):\n    return move\n\
         def start(a):\n    return Sum(a) if len(a) > 1 else a[0]\n\
         def output(value):\n    return value\n\
         def moves(p, g{turns}):\n"
    );
    let mut styles = 0..;
    for (g, game) in games.iter().enumerate() {
        for (node, exits) in game.nodes.iter().enumerate() {
            for (turn, exits) in exits.iter().enumerate().take(1 + usize::from(game.is_sided)) {
                let result = exits.as_ref().map_or_else(
                    |ending| ending_text(*ending),
                    |edges| {
                        let moves = edges
                            .iter()
                            .zip(&mut styles)
                            .map(|(edge, style)| move_text(edge, style));
                        format!("[{}]", moves.collect::<Vec<_>>().join(", "))
                    },
                );
                let turn =
                    if game.is_sided { format!(" and turn == {turn}") } else { String::new() };
                writeln!(text, "    if g == {g} and p == {node}{turn}:\n        return {result}")
                    .unwrap();
            }
        }
    }
    text
}

#[test]
fn games_of_every_kind_are_solved_as_by_the_naive_search() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    for (play, is_sided) in [Play::Normal, Play::Misere, Play::Score]
        .into_iter()
        .flat_map(|play| [(play, false), (play, true)])
    {
        let any = std::iter::repeat_with(|| SampleGame::of_bytes(&[(); 300].map(|()| rng.u8(..))));
        let games: Vec<_> =
            any.filter(|x| x.play == play && x.is_sided == is_sided).take(50).collect();
        let files = both_routes(&rules_of(&games));
        let mut sessions = files.each_ref().map(|file| file.open().unwrap());
        for (g, game) in (0..).zip(&games) {
            for len in [1, 1, 1, 2, 3] {
                let parts: Vec<_> = (0..len).map(|_| rng.u32(..game.nodes.len() as Node)).collect();
                let Some(truth) = game.worth(&parts, Turn::First) else { continue };
                let piles = Value::Ints(parts.iter().map(|&part| part.into()).collect());
                let case = Case::new(vec![Value::Int(g), Value::Int(len), piles]);
                let found = sessions.each_mut().map(|session| value(&mut **session, &case));
                assert_eq!(found, [truth; 2], "{parts:?} in {game:?}");
                compared += 1;
                for session in sessions.iter_mut().filter(|_| g % 5 == 0) {
                    let first = session.explain(&case, &mut Budget::default().meter()).unwrap();
                    assert_eq!(first.score.unwrap_or(first.outcome.worth()), truth);
                    assert!(truth <= 0 || first.line.is_empty() || !first.best_moves.is_empty());
                }
            }
        }
        assert_ran_natively(&files[0]);
    }
    assert!(compared > 1000, "{compared}");
}

/// Bodies of `moves(p, k)`, where `p` is a pair. The evaluator can turn some of these loops into
/// rays, without running each round. Others only look as if it could, and must be run in full.
const LOOPS: [&str; 32] = [
    "for a, b in (a - 1, b), (b - 1, a // 2), [a, b - k]:\n  if a < 0: continue\n  if b < 0: break\n  yield a, b\nelse:\n  if b > 9: yield 0, 0",
    "for d in range(1, 20):\n  for x, y in (1, 0), (k, 2):\n    if d * x <= a and d * y <= b: yield a - d * x, b - d * y",
    "for f in [lambda: a - x for x in (1, k) for _ in [0, 1]]:\n  if f() >= 0: yield f(), b",
    "for d in range(1, a + 1): yield a - d, b\nfor d in range(b): yield a, d",
    "for x, y in (1, 0), (0, 2), (k, 1):\n  for d in range(1, 99):\n    if d * x <= a and d * y <= b: yield a - d * x, b - d * y",
    "for d in range(a - 1, -1, -k):\n  if d != b: yield d, b",
    "for d in range(1, a + 1):\n  yield a - d, min(b, d)\n  if d > k and d < b: yield a, b - d",
    "for d in range(1, 40):\n  if d * d > a: continue\n  yield a - d * d, b",
    "for d in range(1, a + 1):\n  if d * (20 - d) <= b + 60: yield a - d, b",
    "for d in (9, 1, 30, 4, 17, 2, 44, 3, 25, 8, 6, 50):\n  if k <= d <= a: yield a - d, b",
    "last = 0\nfor d in range(1, a + 1):\n  if d < b:\n    last = d\n    yield a - d, b\nif last % 2: yield 0, b - 1",
    "left = a\nfor d in range(a):\n  left -= 1\n  if left != k: yield left, b",
    "for d in range(1, 99):\n  if d > a or d > b + k: break\n  yield a - d, b",
    "for d in range(1, a + 9):\n  if a >= 0: yield a - d, b",
    "for d in range(1, min(a, 9 + k) + 1): yield (a - d, b) if d != 7 else Again((a - d, b))",
    "for d in range(1, a + 1):\n  if d - k: yield a - d, max(b - d, 0)",
    "for d in range(b):\n  if a < 99: yield 2 ** 25 - 5 + d, d\nif a > 99 and b: yield a, b - 1",
    "for i in range(k, 70):\n  if a >> i & 1: yield a ^ 1 << i, b\nif b: yield a, b - 1 - (i == 69 and b > 1)",
    "for i in range(5):\n  if not b >> i & 1: yield a, b | 1 << i\n  if a & 1 << i: yield a - (1 << i), b",
    "for i in range(66):\n  if -a >> i & 1: continue\n  if i < a: yield i, b",
    "for i in range(6):\n  if (a > 9) >> i & 1: yield a - 1 - sum(x in (1, 4, b) for x in range(k + 3)), b",
    "for i in range(2):\n  for x in range(p[i]): yield put(p, i, x)",
    "for i in range(2):\n  for x in range(p[i]): yield p[:i] + (x,) + p[i + 1:]",
    "for i in 0, -1:\n  for d in range(1, p[i] + 1):\n    q = list(p)\n    q[i] -= d\n    yield tuple(q)",
    "for d in range(1, a + 1):\n  q = [a, b]\n  same = q\n  same[0] += -d\n  yield q",
    "q = [a, b]\nfor d in range(a):\n  q[0] -= 1\n  yield q",
    "for d in range(1, a + 1): yield tuple(sorted((a - d, b)))\nfor d in range(1, b + 1): yield sorted([a, b - d])",
    "for d in range(1, a + 1):\n  if abs(a - d - b) > k: yield a - d, b",
    "for d in range(1, a + 1):\n  q = put(p, 0, a - d)\n  if q[0] != q[-1]: yield q[:1] + p[1:]",
    "q = 0, 0\nfor d in range(1, a + 1):\n  q = a - d, min(b, 3)\n  yield q\nif b: yield q[0], b - 1",
    "for d in range(k, a - k): yield Sum([(d, b % 3), (a - d - 1, b % 3)])\nif b: yield a, b - 1",
    "for d in range(1, a + 1):\n  if bin(d - 5).count('1') == int(str(d * k)[0]): yield a - d, b",
];

/// A rules file in which the field `g` picks one of [`LOOPS`].
fn rules_of_loops() -> String {
    let mut text =
        "from boyi import *\nline(g=Int(0, 99), k=Int(1, 9), a=Int(0, 99), b=Int(0, 99))\n\
        def start(a, b):\n return a, b\ndef output(value):\n return value\n\
        def moves(p, g, k):\n a, b = p\n"
            .to_owned();
    for (g, body) in LOOPS.iter().enumerate() {
        writeln!(text, " if g == {g}:\n  {}", body.replace('\n', "\n  ")).unwrap();
    }
    text
}

/// The evaluator predicts a loop's moves by running one round symbolically (a trace). Search and
/// the audit both use those predicted moves, so they must be the ones that CPython lists.
#[test]
fn the_moves_that_traces_foretell_are_cpythons() {
    let [file, _] = both_routes(&rules_of_loops());
    let mut searcher = Searcher::new(&file.loaded);
    let pair = |(a, b)| Constant::Tuple(vec![Constant::Int(a), Constant::Int(b)]);
    let positions = [(9, 30), (40, 12), (70, 70), (2100, 3)].map(pair);
    for (g, body) in (0..).zip(LOOPS) {
        let case = Case::new([g, 3, 0, 0].map(Value::Int).to_vec());
        let meter = &mut Budget::default().meter();
        for comparison in searcher.compare(&case, &positions, meter).unwrap() {
            assert_eq!(comparison.evaluator.unwrap(), comparison.python.unwrap(), "{body}");
        }
    }
}

#[test]
fn a_line_through_positions_with_many_moves_is_the_same_on_both_routes() {
    let files = both_routes(
        "from boyi import *\nline(n=Int(1, 999))\noutput = ('A', 'B')\n\
         def start(n):\n return Sum([n, 150, n])\n\
         def moves(p):\n return [Move(('cut', a), Sum([a, p - a - 1])) for a in range(p)]\n",
    );
    let case = Case::new(vec![Value::Int(130)]);
    let [ours, theirs] = files.each_ref().map(|file| {
        file.open().unwrap().explain(&case, &mut Budget::default().meter()).unwrap().to_string()
    });
    assert_eq!(ours, theirs);
    assert_ran_natively(&files[0]);
}

#[test]
fn loops_that_are_scanned_give_what_cpython_gives() {
    let text = rules_of_loops();
    for play in ["normal", "misere"] {
        let files = both_routes(&format!("{text}play = '{play}'\n"));
        let mut sessions = files.each_ref().map(|file| file.open().unwrap());
        let mut rng = fastrand::Rng::with_seed(2);
        for g in 0..LOOPS.len() as i128 {
            // A sum has no Grundy values in misère play, and is then too large to search.
            let has_sums = LOOPS[g as usize].contains("Sum");
            for k in
                [1, 3].into_iter().cycle().take(if has_sums && play != "normal" { 0 } else { 16 })
            {
                let case =
                    Case::new([g, k, rng.i128(0..70), rng.i128(0..25)].map(Value::Int).to_vec());
                let found = sessions.each_mut().map(|session| value(&mut **session, &case));
                assert_eq!(found[0], found[1], "{play}: {case:?}");
                let meter = || Budget::default().meter();
                let nimbers =
                    sessions.each_mut().map(|session| session.grundy(&case, &mut meter()).ok());
                assert_eq!(nimbers[0], nimbers[1], "{case:?}");
            }
        }
        assert_ran_natively(&files[0]);
    }
}

#[test]
fn a_scan_of_sums_finds_the_grundy_values_of_laskers_nim() {
    let [file, _] = both_routes(include_str!("../../../../../bench/rules/lasker.py"));
    let mut session = file.open().unwrap();
    for pile in [200, 199, 198, 197] {
        let case = Case::new(vec![Value::Int(1), Value::Ints(vec![pile.into()])]);
        let expected = [pile - 1, pile, pile, pile + 1][pile as usize % 4];
        let found = session.grundy(&case, &mut Budget::default().meter()).unwrap();
        assert_eq!(found, boyi_search::Nimber::Pile(expected));
    }
    assert_ran_natively(&file);
}

#[test]
fn slices_of_a_long_field_take_little_memory_and_give_the_same_score() {
    let files = both_routes(include_str!("../../../../../examples/deque.py"));
    let mut rng = fastrand::Rng::with_seed(3);
    let mut case = |len, most| {
        Case::new(vec![
            Value::Int(len),
            Value::Ints((0..len).map(|_| rng.i128(1..=most)).collect()),
        ])
    };
    let mut sessions = files.each_ref().map(|file| file.open().unwrap());
    for case in [case(80, 1_000_000), case(80, 2), case(70, 1)] {
        let found = sessions.each_mut().map(|session| value(&mut **session, &case));
        assert_eq!(found[0], found[1]);
    }
    // As copies, these slices would take 600 MB.
    let meter = &mut Budget::default().bytes(64 << 20).meter();
    sessions[0].explain(&case(1000, 1_000_000_000), meter).unwrap();
    assert_ran_natively(&files[0]);
}

#[test]
fn sessions_share_a_worker_until_one_leaves_state_in_it() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let [file, _] = both_routes(&format!(
        "from boyi import *\nwith open({:?}, 'a') as log: log.write('.')\nline(n=Int(0, 9))\n\
         def start(n):\n return n\ndef moves(p):\n return range(p)\noutput = ('1', '-1')\n",
        log.path()
    ));
    let loads = || std::fs::read(log.path()).unwrap().len();
    let (case, at_first) = (Case::new(vec![Value::Int(5)]), loads());
    let mut sessions = [(); 2].map(|()| file.open().unwrap());
    assert_eq!(sessions.each_mut().map(|session| value(&mut **session, &case)), [1, 1]);
    sessions[0].explain(&case, &mut Budget::default().meter()).unwrap();
    assert_eq!(loads(), at_first);
    assert_eq!(value(&mut *file.open().unwrap(), &case), 1);
    assert_eq!(loads(), at_first + 1);
}
