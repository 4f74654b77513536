//! Tests that the evaluator's machine code and its interpreter give the same results, and count the
//! same steps.

use std::path::Path;

use boyi_evaluator::MachineCode;

use super::*;

/// Loads the rules file `text` twice: to be only interpreted, and to be compiled at once.
fn both_ways(text: &str) -> [RulesFile; 2] {
    [MachineCode::Never, MachineCode::AtOnce].map(|when| {
        let file = RulesFile::from_text("sample.py", text, "python3".as_ref()).unwrap();
        file.loaded.evaluation.machine_code.set(when).unwrap();
        file
    })
}

/// Searches `cases` in the interpreted file and in the compiled one, with at most `steps` for each.
fn assert_same_searches(files: &[RulesFile; 2], cases: &[Case], steps: u64, name: &str) {
    let mut sessions = files.each_ref().map(|file| file.open().unwrap());
    for case in cases {
        let [interpreted, compiled] = sessions.each_mut().map(|session| {
            let meter = &mut Budget::default().steps(steps).meter();
            let is_valid = session.is_valid(case, meter).unwrap();
            let found =
                is_valid.then(|| (session.search(case, meter), session.grundy(case, meter)));
            (format!("{found:?}"), meter.spent())
        });
        assert_eq!(interpreted, compiled, "{name} on {case:?}");
    }
    let [interpreted, compiled] = files.each_ref().map(RulesFile::evaluator_use);
    assert_eq!((compiled.obstacles, compiled.difference), (interpreted.obstacles, None), "{name}");
}

fn case(numbers: impl IntoIterator<Item = i128>) -> Case {
    Case::new(numbers.into_iter().map(Value::Int).collect())
}

/// Python expressions that the next test evaluates for every pair `a, b` of its `edges`.
const EXPRESSIONS: [&str; 40] = [
    "[f(a % 9) for f in [lambda x: x + b % 5, lambda x: x - a % 3, lambda x, y=2: x * y, abs, down][b % 3:][:2] * 3][:1]",
    "counted(a % 7, b), [list(g) for g in [(x + b % 4 for x in range(k)) for k in range(a % 5)]]",
    "str(a), str(10 ** (b % 19)), str(10 ** (b % 19) - 1), str(2 ** 32 - 1 - a % 3), str(2 ** 32 + b % 2)",
    "[str(a % 2 ** 32 * x % 2 ** 32) + 'x' for x in range(b % 70)], {str(a): 1, str(b): 2}[str(a)]",
    "[x == 'a' for x in (a, 'a', 'ab', 'ba'[1:], str(b), ('a',), None) if x != '7' if x != 'b']",
    "[(x, [x] * (b % 3)) for x in range(a % 70) if x % 5], [x for y in (3, a % 9, 12) for x in range(y)]",
    "list(down(a % 5)), shrunk(a % 12, b % 4), [x + y for x, y in zip('abcdefghijk', 'lmnopqrstuv'[:a % 12])]",
    "max([a, b, 3]), min((b, a)), max({a % 9, 4}), min([x for x in str(abs(b))]), max([1, 2][:a])",
    "[int(c) for c in str(abs(a))], [[], [b]][a % 2] + [x for x in range(b % 4) for _ in 'xy']",
    "put((3, 4, 5), a, b), put([0] * (b % 11 + 1), 0, a), list(range(9))[:a % 10]",
    "put('abc', a, 'xy'[b % 2]), put('ab', a, 'xy'[:b % 3]), put('a', 0, 'z'), tuple(list('ab'[:a]))",
    "int(chr(45 + a % 15)), ord(chr(b % 128)), int(b)",
    "chr(a % 128) < '?', chr(a % 128) >= chr(b % 128), [a, 'a', 'ab'][b % 3] == 'a'",
    "a in {0, 2, 7, b}, a in (0, 7, b), sorted({1, 7, b % 9} - {a % 9}), sorted({2, 63} | {a % 70} ^ {b % 3})",
    "a in (0, 7, -1), b not in [1, 2], a in (), [a, 'a', None, 2.0, (2,)][b % 5] in (2, 1)",
    "a ** 2, (a % 9) ** 2, (a / 4) ** 2 > 3 if 0 <= a < 99 else 0",
    "(a % 9 - 4) ** (b % 42), 2 ** (b % 66), 0 ** (a % 3)",
    "changed(*(a % 3, b)), changed(b % 3, *[a]), first(*(x for x in (a % 5, 9)), 2)",
    "changed(*(0, 1, 2)[:a % 4]), changed(*{0, 1})[2] if b == 7 else changed(0, 1, *'ab'[:b % 2])",
    "(a, b) < (b, a), (a, 1) == (b, True), (1, a) >= (True, b, 0), (a, b) > (a,), ((a,), 2) <= ((b,), 1)",
    "[i for i in range(b % 70) if a >> i & 1], [i for i in range(b % 9, 66) if not a >> i & 1]",
    "[i for i in range(b % 62) if a & 1 << i], [i for i in range(3, b % 62) if (1 << i) & a == 0]",
    "[i for i in range(b % 5 - 1, 9) if a >> i & 1 != 1], [i for i in range(9) if a & 1 << i == 1]",
    "cleared(a, b % 70), cleared(b, 1), [i for i in range(9) if i >> i & 1 or a >> i & 1]",
    "a + b, a + 5, a - 7",
    "a - b, -a, ~a",
    "a * b, a * -3",
    "a // b",
    "a % b",
    "a // 4, a % 8, a // 7, a % 10, a // -3, a % -3, a // 1, a % 1",
    "a & b, a | b, a ^ b, a & -6",
    "a << b % 70",
    "a >> b",
    "1 << b % 200, -1 << b % 66",
    "min(a, b), max(a, b), abs(a), bin(a).count('1')",
    "a < b, a <= b, a == b, a != b, a > b, a >= b, a < 2, not a, a + (b > 0)",
    "(3, 4, 5)[a], 'xy'[b]",
    "changed(a, b)",
    "[x for x, _ in zip(range(a, b), 'xyz')]",
    "first(a, 2 ** 62 - 1, b), first(a, -2 ** 62, b)",
];

#[test]
fn arithmetic_at_the_edges_of_a_word_is_cpythons() {
    let edges = [
        0,
        1,
        2,
        -1,
        -2,
        -3,
        7,
        -7,
        62,
        63,
        64,
        1 << 31,
        1 << 61,
        (1 << 62) - 1,
        -1 << 62,
        1 << 62,
    ];
    let numbers = edges.map(Constant::Int).into_iter().chain([Constant::Bool(true)]);
    let pair = |a: &Constant, b| Constant::Tuple(vec![a.clone(), b]);
    let pairs = numbers.clone().flat_map(|a| numbers.clone().map(move |b| pair(&a, b)));
    let pairs: Vec<_> = pairs.collect();
    for expression in EXPRESSIONS {
        let files = both_ways(&format!(
            "from boyi import *\nline(n=Int(0, 0))\ndef start(): return 0\noutput = 'A', 'B'\n\
             def changed(a, b):\n q = [1, 2, 3]\n q[a] = b\n q[-1] -= a\n return q\n\
             def cleared(mask, n):\n i = count = -1\n for i in range(2, n):\n  \
             if mask >> i & 1: continue\n  mask, count = mask ^ 4 << i % 9, count + i\n \
             for j in range(n + 1):\n  bit = mask >> j & 1\n  if bit: count += 1\n \
             return mask, count, i, bit\n\
             def counted(n, b):\n total = 0\n def add(x):\n  nonlocal total\n  total += x * n + b % 3\n  \
             return total\n return [add(x) for x in range(n)], total\n\
             def down(n):\n while n:\n  yield n\n  n -= 1\n\
             def shrunk(n, k):\n q, seen = list(range(n)), []\n for x in q:\n  \
             seen.append(x)\n  if x % 4 == k: q.pop()\n  elif x < 3: q += [x + 5] * 9\n return seen\n\
             def first(a, b, c):\n out = []\n for x in range(a, b, c):\n  out.append(x)\n  \
             if len(out) == 3: break\n return out\n\
             def moves(p):\n a, b = p\n yield {expression}\n"
        ));
        let [interpreted, compiled] = files.each_ref().map(|file| {
            let meter = &mut Budget::default().meter();
            (Searcher::new(&file.loaded).compare(&case([0]), &pairs, meter).unwrap(), meter.spent())
        });
        assert_eq!(interpreted.1, compiled.1, "{expression}");
        let mut agreed = 0;
        for ((pair, interpreted), compiled) in pairs.iter().zip(interpreted.0).zip(compiled.0) {
            assert_eq!(compiled.evaluator, interpreted.evaluator, "{expression} at {pair}");
            if let Ok(moves) = compiled.evaluator {
                assert_eq!(Ok(moves), compiled.python, "{expression} at {pair}");
                agreed += 1;
            }
        }
        assert!(agreed >= 20, "{expression}: {agreed}");
    }
}

/// Games, each as its `play`, the result of `start(n)` and the body of `moves(p)`. Together they
/// cover each layout of the solver's table, and each kind of value in it: outcome, lead or Grundy.
const GAMES: [(&str, &str, &str); 19] = [
    ("normal", "n, n", "for q in near(p[0], p[1]):\n if min(q) >= 0: yield q"),
    (
        "normal",
        "9 * n",
        "every = (a for a, b in near(p, 3) if b > 1)\nfirst = next(every)\nfor source in every, every, [first], (p // 2 for _ in 'x'):\n yield from (q for q in source if 0 <= q < p)",
    ),
    ("normal", "n, 0", "a, b = p\nreturn [(a - 1, b + d) for d in (-2, 1) if a and abs(b) < 40]"),
    (
        "score",
        "n, 'x', True",
        "a, c, f = p\nif a: yield Gain(a % 4, (a - 1, c, not f))\nif a > 1: yield a - 2, 'yx'[c == 'y'], f",
    ),
    ("normal", "40 * n", "return [p - d for d in (1 + p % 5, 9, p // 3 + 1) if d <= p]"),
    ("misere", "n, n", "a, b = p\nif a: yield a - 1, b\nif b > a % 7: yield a // 2, b - 1 - a % 7"),
    (
        "normal",
        "n, n",
        "a, b = p\nif a: yield DRAW if a * b % 97 == 5 else (a - 1, b)\nif b: yield a, b - 1",
    ),
    (
        "normal",
        "n, n",
        "a, b = p\nif a: yield Again((a - 1, b)) if (a ^ b) % 3 else (a - 1, b)\nif b: yield a, b - 1",
    ),
    (
        "normal",
        "n // 4, n // 4, n // 4",
        "a, b, c = p\nif a: yield b, c, a - 1\nif b > 1: yield a, b - 2, c\nif c: yield a, b, c // 2",
    ),
    (
        "normal",
        "n // 9, 9, 9, 9",
        "a, b, c, d = p\nif a: yield b, c, d, a - 1\nif d: yield a, b, c, d - 1",
    ),
    (
        "normal",
        "Sum([n, 2 * n])",
        "for a in range(p):\n if a % 5: yield a\n if a % 7 == 1: yield Sum([a, (p - a) // 2])",
    ),
    (
        "normal",
        "0, n // 2",
        "l, r = p\nfor k in range(l, r):\n if k * k % 7 < 3: yield Sum([(l, k), [k + 1, r] if k == 9 else (k + 1, r)])",
    ),
    (
        "normal",
        "Sum([n, n + 1])",
        "if p == 3: yield WIN\nfor a in range(1, 4):\n if p > a % 9: yield Sum([p - a, p % a])",
    ),
    (
        "score",
        "0, n",
        "a, b = p\nif a < b:\n yield Gain(a * a % 11 - 5, (a + 1, b))\n yield Gain(b % 7, (a, b - 1))",
    ),
    (
        "score",
        "0, n",
        "a, b = p\nif a < b:\n yield Gain(b - a << (b - a) // 3, (a + 1, b))\n yield Gain(-b, (a, b - 1))",
    ),
    (
        "score",
        "40 * n",
        "if p: yield Gain(-2 ** 62, Again(p - 1))\nif p > 9: yield Gain(-2 ** 62, p - 3)",
    ),
    (
        "score",
        "40 * n",
        "if p: yield Gain(p % 13, p - 1)\nif p > 1: yield Gain(1, Gain(p % 3, Again(p - 2)))\nif p % 50 == 7: yield Score(p)",
    ),
    ("normal", "40 * n", "return [p - step(p, d) for d in range(3) if step(p, d) <= p]"),
    ("normal", "n", "while p == 90: step(p, 1)\nif p: yield p - 1 + 0 * deep(p * p)"),
];

#[test]
fn every_kind_of_table_is_read_as_the_solver_reads_it() {
    for (play, start, body) in GAMES {
        let files = both_ways(&format!(
            "from boyi import *\nline(n=Int(0, 200))\nplay = '{play}'\n\
             def start(n): return {start}\ndef output(value): return value\n\
             def odd(x):\n for y in {{x, 2}}:\n  if y % 2: return 1\n return 0\n\
             def step(p, d): return 1 + d + odd(p // 3) + int(p % 700 == 9 and p / 9 > 0.5)\n\
             def near(a, b):\n for k in range(1, 3):\n  yield a - k, b\n  yield a, b - k - odd(a)\n\
             def deep(k): return k and deep(k - 1)\n\
             def moves(p):\n {}\n",
            body.replace('\n', "\n ")
        ));
        let sizes = if body.contains("deep") { [3, 30, 90, 60] } else { [3, 40, 150, 149] };
        assert_same_searches(&files, &sizes.map(|n| case([n])), 1_000_000, body);
        assert_ran_natively(&files[1]);
    }
}

#[test]
fn loops_that_are_scanned_take_the_same_steps() {
    let mut rng = fastrand::Rng::with_seed(4);
    let cases =
        (0..2 * LOOPS.len() as i128).map(|g| case([g / 2, 3, rng.i128(30..70), rng.i128(0..25)]));
    assert_same_searches(&both_ways(&rules_of_loops()), &Vec::from_iter(cases), 300_000, "LOOPS");
}

#[test]
fn half_of_the_contest_problems_take_the_same_steps() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/solve");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(paths.filter(|path| path.extension() == Some("py".as_ref())));
    paths.sort();
    for path in paths.into_iter().step_by(2) {
        let files = both_ways(&std::fs::read_to_string(&path).unwrap());
        let bands = files[0].statement().format().bands().take(9);
        let cases: Vec<_> = bands.flat_map(|band| band.cases).take(3000).collect();
        let gap = cases.len() / 40 + 1;
        let cases: Vec<_> = cases.into_iter().step_by(gap).map(|(_, case)| case).collect();
        assert_same_searches(&files, &cases, 100_000, &path.display().to_string());
        assert!(files[1].evaluator_use().has_run, "{path:?}");
    }
}
