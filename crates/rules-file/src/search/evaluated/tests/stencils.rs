//! Tests of stencils: the formulas from which the evaluator takes the moves of a whole region of
//! positions, without running `moves`.

use fastrand::Rng;

use super::*;

/// Bodies of `moves(p, k, a, turn)` for an integer `p`. Some have a stencil: a list of moves such
/// as `p - 1, p - 3` that holds for a whole range of `p`. Others only look as if they had one.
const CALLS: [&str; 16] = [
    "return [p - x for x in a if x <= p]",
    "return [p - x for x in (1, 3, k + 4) if p - x >= 0] or LOSE",
    "for x in a:\n  if x > p: break\n  yield p - x",
    "if p < 2: return WIN\nreturn [p - 1, p - 2]",
    "for q in p - 1, p - k, p - 7:\n  if q >= 0: yield q",
    "for x in range(min(p, k + 2), 0, -1): yield p - x",
    "for i, x in enumerate(a):\n  if x + i <= p and p != 350 + x: yield p - x - i",
    "x = 1\nwhile x <= p:\n  yield p - x\n  x *= 2 + k",
    "return [p - x - turn for x in a if x + turn <= p]",
    "return [max(p - x, 0) for x in a if p]",
    "if 200 < p < 500: yield 2 * p - 400\nif p: yield p - 1 if p > 400 else p // 2",
    "if p > 300: yield abs(p - 400 - k)\nif p > k: yield p - k",
    "return [p - x for x in a if x <= p and (p + x) % 3]",
    "return [p - x for x in range(1, 40) if x * x <= p]",
    "for x, y in zip(a, reversed(a)):\n  if x + y <= p: yield Again(p - x) if x == k else p - y",
    "if p: yield p - 1\nif k < p < 600: yield p + 1",
];

#[test]
fn stencils_give_the_moves_and_the_values_that_cpython_gives() {
    for (body, play) in CALLS.into_iter().zip(["normal", "normal", "misere"].into_iter().cycle()) {
        let turn = if body.contains("turn") { ", turn" } else { "" };
        let files = both_routes(&format!(
            "from boyi import *\nline(n=Int(0, 999), k=Int(1, 9), m=Int(1, 9))\n\
             line(a=Ints('m', 1, 99))\nplay = '{play}'\n\
             def start(n):\n return n\ndef output(value):\n return value\n\
             def moves(p, k, a{turn}):\n {}\n",
            body.replace('\n', "\n ")
        ));
        let mut searchers = files.each_ref().map(|file| Searcher::new(&file.loaded));
        let meter = &mut Budget::default().steps(1 << 32).meter();
        // The same searcher gets both values of `k` and `a`, to check that a stencil (a cached
        // pattern of moves) from the first game is not reused for the second.
        for (k, a) in [(1, [2, 5, 31]), (3, [1, 4, 10])] {
            let case = |n| {
                let numbers = [n, k, 3].map(Value::Int).into_iter();
                Case::new(numbers.chain([Value::Ints(a.map(Into::into).to_vec())]).collect())
            };
            for n in (690..700).rev().chain(345..355).chain(0..40) {
                let found = searchers.each_mut().map(|searcher| {
                    let value = searcher.value(&case(n), meter).unwrap().value;
                    (value, searcher.grundy(&case(n), meter).ok())
                });
                assert_eq!(found[0], found[1], "{body}: {n}");
            }
            let positions = Vec::from_iter(
                (0..40)
                    .chain(195..205)
                    .chain(345..410)
                    .chain([499, 500, 599, 600, 1 << 20])
                    .map(Constant::Int),
            );
            for comparison in searchers[0].compare(&case(0), &positions, meter).unwrap() {
                assert_eq!(comparison.evaluator.unwrap(), comparison.python.unwrap(), "{body}");
            }
        }
        assert_ran_natively(&files[0]);
    }
}

/// The evaluator should learn once that the only move is `p - 1` (a stencil), and then not run
/// `moves` again. Running its `while` loop would take over 50 steps for each position.
#[test]
fn positions_that_have_a_stencil_run_no_code() {
    let [file, _] = both_routes(
        "from boyi import *\nline(n=Int(1, 10**6))\ndef start(n):\n return n\n\
         def output(value):\n return value\n\
         def moves(p):\n x = 300\n while x > 1:\n  x -= 1\n if x <= p: yield p - x\n",
    );
    let (case, meter) = (Case::new(vec![Value::Int(50_001)]), &mut Budget::default().meter());
    assert_eq!(file.open().unwrap().search(&case, meter).unwrap().text, "1");
    assert!(meter.spent() < 10 * 50_000, "{}", meter.spent());
    assert_ran_natively(&file);
}

/// Running these loops would take over 30 steps for each of the 16^4 positions.
#[test]
fn tuples_whose_loops_depend_on_the_position_run_no_code() {
    let [file, _] = both_routes(
        "from boyi import *\nline(n=Int(1, 99))\ndef start(n):\n return n, n, n, n\n\
         def output(value):\n return value\n\
         def moves(p):\n for i, x in enumerate(p):\n  for k in range(1, x + 1):\n   \
         q = list(p)\n   q[i] -= k\n   yield tuple(q)\n",
    );
    let (case, meter) = (Case::new(vec![Value::Int(15)]), &mut Budget::default().meter());
    assert_eq!(file.open().unwrap().search(&case, meter).unwrap().text, "-1");
    assert!(meter.spent() < 15 * 16u64.pow(4), "{}", meter.spent());
    assert_ran_natively(&file);
}

/// Writes random bodies of `moves`, most of which are linear in the position `(a, b, c)`. They use
/// the variable `x` and the list `q` in ways that may carry a value from one round to the next.
struct Author(Rng);

impl Author {
    fn pick<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.0.usize(..texts.len())]
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            let names = ["a", "a", "b", "b", "c", "d", "d", "x", "q[0]", "p[-1]", "0", "1", "3"];
            return self.pick(&names).to_owned();
        }
        let shapes = [
            "X",
            "X",
            "X",
            "X",
            "(X + Y)",
            "(X + Y)",
            "(X - Y)",
            "(X - 1)",
            "2 * X",
            "(9 + -X)",
            "min(X, Y)",
            "max(X, Y)",
            "abs(X - Y)",
            "X * Y",
        ];
        let (shape, left) = (self.pick(&shapes), self.number(depth - 1));
        shape.replace('X', &left).replace('Y', &self.number(0))
    }

    /// `shape` with a random number for each `#`.
    fn filled(&mut self, shape: &str) -> String {
        let fill = |letter: char| if letter == '#' { self.number(1) } else { letter.into() };
        shape.chars().map(fill).collect()
    }

    fn block(&mut self, depth: usize, is_in_loop: bool) -> String {
        let (mut text, indent) = (String::new(), " ".repeat(depth));
        for _ in 0..self.0.usize(1..3) {
            let simple = [
                "yield #, #, #",
                "yield #, b, c",
                "yield a, #",
                "yield #",
                "yield put(p, 1, #)",
                "yield tuple(q)",
                "yield sorted(q)",
                "x = #",
                "x += 1",
                "q[0] = #",
                "q = [#, #]",
                "x, y = q",
                "if # > 9: return",
            ];
            let heads = [
                "for d in range(#):",
                "for d in range(1, # + 1):",
                "for d in range(#, #):",
                "for d in range(#, -1, -1):",
                "for d in range(0, #, 2):",
                "for d in p:",
                "if # < #:",
                "if # >= #:",
                "if # != #:",
                "if #:",
            ];
            let shape = match self.0.usize(..12) {
                0 if is_in_loop => self.pick(&["if # > #: break", "if # == #: continue"]),
                0..7 if depth < 5 => self.pick(&heads[if depth < 4 { 0 } else { 6 }..]),
                _ => self.pick(&simple),
            };
            writeln!(text, "{indent}{}", self.filled(shape)).unwrap();
            if shape.ends_with(':') {
                text += &self.block(depth + 1, is_in_loop || shape.starts_with("for"));
            }
        }
        text
    }
}

/// Lists the moves of 25 random games, each at many positions, by the evaluator and by CPython.
fn assert_random_games_list_alike(seed: u64) {
    let mut author = Author(Rng::with_seed(seed));
    let bodies = Vec::from_iter((0..25).map(|_| author.block(2, false)));
    let mut text = "from boyi import *\nline(g=Int(0, 99))\noutput = 'A', 'B'\n\
        def start():\n return 0, 0, 0\n\
        def moves(p, g):\n a, b, c = p\n x = d = 1\n q = [a, b]\n"
        .to_owned();
    for (g, body) in bodies.iter().enumerate() {
        write!(text, " if g == {g}:\n{body}").unwrap();
    }
    let [file, _] = both_routes(&format!("{text} if g % 3 == 0:\n  yield x, d, q[0]\n"));
    let mut searcher = Searcher::new(&file.loaded);
    for (g, body) in (0..).zip(&bodies) {
        let mut triple =
            || Constant::Tuple([(); 3].map(|()| Constant::Int(author.0.i128(0..9))).into());
        let positions = Vec::from_iter((0..300).map(|_| triple()));
        let (case, meter) = (Case::new(vec![Value::Int(g)]), &mut Budget::default().meter());
        let comparisons = searcher.compare(&case, &positions, meter).unwrap();
        for (comparison, position) in comparisons.into_iter().zip(positions) {
            // The evaluator leaves a number beyond 128 bits to CPython.
            if comparison.evaluator.is_ok() {
                assert_eq!(comparison.evaluator, comparison.python, "{body}at {position}, {seed}");
            }
        }
    }
}

#[test]
fn random_linear_games_have_the_moves_that_cpython_gives() {
    (0..4).for_each(assert_random_games_list_alike);
}

#[test]
#[ignore = "takes minutes: `just evaluator-sweep` runs it"]
fn many_more_random_linear_games_have_the_moves_that_cpython_gives() {
    (4..200).for_each(assert_random_games_list_alike);
}
