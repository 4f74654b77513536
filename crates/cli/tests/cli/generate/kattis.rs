//! `gen --layout kattis`, held to the format's own test.

use crate::fixture::{Fixture, Run, has};

const PARTS: [&str; 5] = ["-p", "config", "data", "submissions", "validators"];

/// A token on a DAG whose vertex 1 has an edge out. It has words that TeX and YAML would read.
const TOKEN: &str = "from boyi import *
tests(5, sum_n=60)
line(n=Int(2, 30), m=Int(1, 80))
line(out=Graph('n', 'm', directed=True, acyclic=True))
def valid(out): return bool(out[1])
def start(): return 1
def moves(v, out): return out[v]
output = ('A_%', 'B&')
";

const TOKEN_PROGRAM: &str = "for _ in range(int(input())):
    n, m = map(int, input().split())
    edges = [tuple(map(int, input().split())) for _ in range(m)]
    wins = [False] * (n + 1)
    for _ in range(ROUNDS):
        wins = [any(not wins[v] for u, v in edges if u == w) for w in range(n + 1)]
    print('A_%' if wins[1] else 'B&')
";

fn assert_accepted(boyi: &Fixture, folder: &str, submissions: &[&str]) {
    let run = Run::from(boyi.program("verifyproblem").arg(folder).args(PARTS).output().unwrap());
    let report = run.to_string();
    assert!(run.code == 0 && report.contains("tested: 0 errors"), "{report}");
    assert!(!report.contains("No validator rejects"), "{report}");
    for name in submissions {
        assert!(report.lines().any(|line| line.contains(name) && line.contains("OK")), "{report}");
    }
}

fn validate(boyi: &Fixture, input: &str) -> Run {
    let input = std::fs::File::open(boyi.write("input", input).path("input")).unwrap();
    let mut validator = boyi.program("python3");
    validator.args(["-I", "p/input_validators/validate.py"]).stdin(input).output().unwrap().into()
}

#[test]
fn verifyproblem_accepts_a_catalog_game() {
    if has("verifyproblem") && has("pypy3") && has("gcc") {
        let program = |answer: &str| {
            format!(
                "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ long long t, n, k; scanf(\"%lld\", &t);
                while (t-- && scanf(\"%lld%lld\", &n, &k) == 2) {{ {answer} }} }}\n"
            )
        };
        let right = "long long r = k % 3 ? n : n % (k + 1); puts(r % 3 || (k % 3 == 0 && r == k) ? \"Alice\" : \"Bob\");";
        let boyi = Fixture::new();
        boyi.write("right.c", program(right))
            .write("no k.c", program("puts(n % 3 ? \"Alice\" : \"Bob\");"))
            .write("aborts.c", program(&format!("if (n > 999) abort(); {right}")));
        boyi.run("gen one-two-k --out p --layout kattis --max-tests 50 --against right.c --kill 'no k.c' --kill aborts.c").exits(0);
        let submissions = ["accepted/right.c", "wrong_answer/no_k.c", "run_time_error/aborts.c"];
        assert_accepted(&boyi, "p", &submissions);
    }
}

#[test]
fn verifyproblem_accepts_a_rules_file_with_a_graph() {
    let boyi = Fixture::new();
    boyi.write("token: #1.py", TOKEN)
        .write("right.py", TOKEN_PROGRAM.replace("ROUNDS", "n"))
        .write("shallow.py", TOKEN_PROGRAM.replace("ROUNDS", "1"));
    boyi.run("gen 'token: #1.py' --out p --layout kattis --against right.py --kill shallow.py")
        .exits(0);

    let sample = boyi.read("p/data/sample/01-sample.in");
    assert!(sample.lines().count() < 30, "{sample}");
    let mut answers: Vec<_> =
        boyi.read("p/data/sample/01-sample.ans").lines().map(str::to_owned).collect();
    answers.sort();
    assert_eq!(answers, ["A_%", "B&"]);
    let statement = boyi.read("p/problem_statement/problem.en.tex");
    assert!(
        statement.contains(r"\problemname{token: \#1}") && statement.contains(r"\texttt{A\_\%}")
    );
    validate(&boyi, "1\n2 1\n1 2\n").exits(42);
    validate(&boyi, "1\n2 1\n2 1\n").fails(43, &["`valid`"]);
    validate(&boyi, "1\n2 2\n1 2\n2 1\n").fails(43, &["cycle"]);
    validate(&boyi, "1\n2 1\n1  2\n").fails(43, &["line 3", "space"]);
    if has("verifyproblem") && has("pypy3") {
        assert_accepted(&boyi, "p", &["accepted/right.py", "wrong_answer/shallow.py"]);
    }
}

#[test]
fn what_a_package_lacks_is_named_and_the_setters_files_are_kept() {
    let boyi = Fixture::new();
    let rules = "from boyi import *
from beside import is_odd
line(n=Int(1, 9))
def valid(n): return is_odd(n)
def start(n): return n
def moves(p): return [Move(k, p - k) for k in (1, 2) if k <= p]
def output(best): return best[0] if best else 0
@checker
def check(got, best): return got.int(0, 2) in (best or [0])
";
    boyi.write("game.py", rules).write("beside.py", "def is_odd(n): return n % 2\n");
    let summary = boyi.run("gen game.py --out My-Game --layout kattis").exits(0);
    for lack in
        ["accepted submission", "asks for a result of search", "`valid`", "Rename the folder"]
    {
        assert!(summary.contains(lack), "no {lack} in {summary}");
    }
    assert!(boyi.read("My-Game/problem.yaml").contains("validation: custom\n"));

    boyi.write("My-Game/problem.yaml", "name: Mine\n");
    let summary = boyi.run("gen game.py --out My-Game --layout kattis --force").exits(0);
    assert!(summary.contains("problem.yaml is kept"), "{summary}");
    assert_eq!(boyi.read("My-Game/problem.yaml"), "name: Mine\n");
}

#[test]
fn a_bound_that_is_a_rust_function_reaches_the_validator() {
    let boyi = Fixture::new();
    boyi.run("gen calendar --out p --layout kattis --max-tests 9").exits(0);
    validate(&boyi, "2\n2000 2 29\n2001 11 4\n").exits(42);
    validate(&boyi, "1\n1900 2 29\n").fails(43, &["day = 29"]);
    validate(&boyi, "1\n2001 12 1\n").fails(43, &["month = 12"]);
}

const TAKE: &str = "from boyi import *
line(n=Int(1, 40))
limits(time=3, memory=512)
def start(n): return n
def moves(p): return [Move(k, p - k) for k in (1, 2, 3, 5) if k <= p]
def output(best): return best[0] if best else 0
";

/// Takes the most that wins, where `output` takes the least.
const TAKES_MOST: &str = "from winning import wins
n = int(input())
print(max([k for k in (1, 2, 3, 5) if k <= n and wins(n, k)], default=0))
";

const CHECKER: &str = "@checker
def check(got, n):
    k = got.int(0, 5)
    return k == 0 if n % 4 == 0 else k in (1, 2, 3, 5) and k <= n and (n - k) % 4 == 0
";

/// It follows testlib's protocol, with a header beside it as `testlib.h` would be.
const TESTLIB_CHECKER: &str = r#"#include <cstdio>
#include "rule.h"
int main(int, char** paths) {
    int n, k;
    char rest;
    fscanf(fopen(paths[1], "r"), "%d", &n);
    if (fscanf(fopen(paths[2], "r"), "%d %c", &k, &rest) != 1) return 2;
    return n % 4 == 0 ? k != 0 : !wins(n, k);
}
"#;

fn with_checkers() -> Fixture {
    let boyi = Fixture::new();
    boyi.write("plain.py", TAKE)
        .write("checked.py", [TAKE, CHECKER].concat())
        .write("most.py", TAKES_MOST)
        .write("winning.py", "def wins(n, k): return (n - k) % 4 == 0\n")
        .write("one.py", b"# coding: gbk\n# \xc8\xa1\nprint(1 // (int(input()) < 30))\n")
        .write("check.cpp", TESTLIB_CHECKER)
        .write(
            "rule.h",
            "bool wins(int n, int k) { return k > 0 && k < 6 && k <= n && (n - k) % 4 == 0; }\n",
        );
    boyi
}

#[test]
fn a_checker_becomes_the_output_validator() {
    if has("verifyproblem") && has("pypy3") && has("g++") {
        let boyi = with_checkers();
        for (folder, game) in [("own", "checked.py"), ("testlib", "plain.py --checker check.cpp")] {
            let programs = "--against most.py --kill one.py";
            boyi.run(&format!("gen {game} --out {folder} --layout kattis {programs}")).exits(0);
            assert_accepted(&boyi, folder, &["accepted/most", "run_time_error/one.py"]);
        }
    }
}

#[test]
fn bapctools_accepts_the_format_of_2025() {
    if has("bt") && has("pypy3") && has("g++") {
        for (folder, game) in [
            ("exact", "plain.py --against least.py"),
            ("testlib", "plain.py --against most.py --checker check.cpp"),
        ] {
            let boyi = with_checkers();
            boyi.write("least.py", "print(int(input()) % 4)\n");
            boyi.run(&format!("gen {game} --out {folder} --layout kattis-2025-09 --kill one.py"))
                .exits(0);
            assert!(
                boyi.read(&format!("{folder}/problem.yaml"))
                    .contains("time_limit: 3.0\n  memory: 512\n")
            );
            assert!(boyi.path(&format!("{folder}/submissions/rejected/one.py")).exists());
            // The packages differ only in how outputs are judged.
            for command in ["validate", "run"].into_iter().skip(usize::from(folder != "exact")) {
                let mut bt = boyi.program("bt");
                let bt = bt
                    .args([command, "--problem", folder, "--no-bar"])
                    .env("TMPDIR", boyi.path(""));
                Run::from(bt.output().unwrap()).exits(0);
            }
        }
    }
}
