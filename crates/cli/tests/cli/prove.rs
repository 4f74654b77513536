//! `boyi prove`, and the proofs inside `guess`, `hack` and `gen`.
//!
//! In `corpus/prove`, `*_wrong.py` must be refuted, `*_trap.py` must never be proved, and the rest
//! must be proved. Those in `stretch` are right, and may stay unknown.

mod mutants;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use boyi_prove::{Allowance, Outcome, SmtSolvers};
use boyi_rules_file::RulesFile;

use crate::fixture::{Fixture, Run, has, repository};

/// No proof here needs a hundredth of this, so a loaded machine changes nothing.
const AMPLE: Duration = Duration::from_secs(900);

fn game(name: &str) -> PathBuf {
    repository("corpus/prove").join(name).with_extension("py")
}

fn with_game(name: &str) -> Fixture {
    let boyi = Fixture::new();
    boyi.write("game.py", std::fs::read(game(name)).unwrap());
    boyi
}

fn with_solver(boyi: &Fixture, arguments: &str) -> Run {
    boyi.command(arguments).env("BOYI_SOLVER", "cvc5").output().unwrap().into()
}

/// The prover's own verdict, with no run of `verify` before it.
fn outcome(file: &RulesFile, allowance: Allowance) -> Outcome {
    file.prove(&SmtSolvers::find().unwrap(), allowance).unwrap().outcome
}

fn assert_as_named(path: &Path, time: Duration) {
    let file = RulesFile::load(path, "python3".as_ref()).unwrap();
    let (name, found) = (path.to_string_lossy(), outcome(&file, Allowance::of_time(time)));
    let fits = match found {
        Outcome::Proved => !name.ends_with("_wrong.py") && !name.ends_with("_trap.py"),
        Outcome::Refuted(_) => name.ends_with("_wrong.py") || name.ends_with("_trap.py"),
        Outcome::Unknown(_) => name.ends_with("_trap.py") || name.contains("/stretch/"),
    };
    println!("{name}: {found:?}");
    assert!(fits, "{name}: {found:?}");
}

fn games_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}

#[test]
fn a_game_of_each_kind_is_proved() {
    let names = "bash_misere never_more nim_by_loop nim_put offer_draw own_piles pass_allowed \
                 score_shares split_row differing_pair grid_of_piles turning_turtles \
                 inner_letter nim_without_empty_piles one_pass_each circle_of_piles take_all_you_can \
                 largest_pile list_of_flags rows_of_two own_digits piles_in_pairs erase_to_zero";
    if has("cvc5") {
        names.split_whitespace().for_each(|name| assert_as_named(&game(name), AMPLE));
    }
}

#[test]
fn the_duel_the_stone_game_and_euclids_game_are_proved_at_any_size() {
    if has("cvc5") && has("z3") {
        for name in ["duel", "stone_game", "euclid"] {
            assert_as_named(&game(name), AMPLE);
        }
    }
}

#[test]
fn the_stored_tree_of_the_translators_tests_is_current() {
    let stored = repository("corpus/prove/stored/translation.json");
    let source = std::fs::read_to_string(stored.with_extension("py")).unwrap();
    let file = RulesFile::from_text("translation.py", &source, "python3".as_ref()).unwrap();
    let names = source.lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next());
    let tree = file.program_json(&Vec::from_iter(names.filter(|&name| name != "answer"))).unwrap();
    if std::env::var_os("BOYI_STORE_TREES").is_some() {
        std::fs::write(&stored, &tree).unwrap();
    }
    let parsed = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let is_current = parsed(&std::fs::read_to_string(stored).unwrap()) == parsed(&tree);
    assert!(is_current, "run this test again with BOYI_STORE_TREES=1");
}

#[test]
fn no_trap_is_proved() {
    if has("cvc5") {
        let traps = games_in("corpus/prove")
            .into_iter()
            .filter(|path| path.to_string_lossy().ends_with("_trap.py"));
        for path in traps {
            let file = RulesFile::load(&path, "python3".as_ref()).unwrap();
            let found = outcome(&file, Allowance { time: AMPLE, queries: 60, ..Allowance::BRIEF });
            assert!(!matches!(found, Outcome::Proved), "{path:?}");
        }
    }
}

#[test]
fn a_right_guess_is_not_refuted_by_a_value_that_the_solver_chose_for_a_loop() {
    if has("cvc5") {
        for name in ["stretch/take_a_prime", "stretch/triangle"] {
            let file = RulesFile::load(&game(name), "python3".as_ref()).unwrap();
            match outcome(&file, Allowance { time: AMPLE, queries: 60, ..Allowance::BRIEF }) {
                Outcome::Unknown(unknown) => {
                    assert!(!unknown.to_string().contains("differs from"))
                }
                found => assert!(matches!(found, Outcome::Proved), "{name}: {found:?}"),
            }
        }
    }
}

#[test]
fn search_proves_nothing_if_a_legal_case_is_too_large_to_list() {
    let rules = "from boyi import *\nline(n=Int(1, 3000001, step=3000000))\nline(a=Ints('n', 1, 1))\n\
                 def start(n): return 1\ndef moves(p): return [0] * p\n\
                 output = ('First', 'Second')\ndef guess(n): return n == 1\n";
    let report =
        Fixture::new().write("game.py", rules).run("verify game.py --time 1 --json").stdout;
    assert!(report.contains("\"verdict\"") && !report.contains("\"exhaustive\":true"), "{report}");
}

#[test]
#[ignore = "takes minutes; `just proofs` runs it"]
fn every_game_gets_the_verdict_of_its_name() {
    for folder in ["corpus/prove", "corpus/prove/stretch"] {
        games_in(folder).iter().for_each(|path| assert_as_named(path, Duration::from_secs(30)));
    }
}

#[test]
fn a_proof_reads_as_an_argument_and_its_queries_are_saved() {
    if !has("cvc5") {
        return;
    }
    let boyi = with_game("bash");
    let text =
        with_solver(&boyi, "prove game.py --time 900 --out queries --junit report.xml").exits(0);
    for line in [
        "game.py: proved for every legal input",
        "wins exactly when n % (m + 1) != 0",
        "winning move: take n % (m + 1)",
        "play ends: n falls",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert!(boyi.read("report.xml").contains("failures=\"0\""));
    let saved = games_in(boyi.path("queries").to_str().unwrap());
    assert!(saved.len() >= 4);
    for query in saved {
        assert_eq!(
            Run::from(boyi.program("cvc5").arg(query).output().unwrap()).exits(0),
            "unsat\n"
        );
    }
    let before = games_in(boyi.path("queries").to_str().unwrap());
    boyi.write("game.py", boyi.read("game.py").replace("(m + 1)", "int(m + 1.0)"));
    let text = with_solver(&boyi, "prove game.py --time 900 --out queries").exits(3);
    assert!(text.contains("earlier certificate in queries is left"));
    assert_eq!(games_in(boyi.path("queries").to_str().unwrap()), before);
    boyi.write("queries/mine.smt2", "(check-sat)");
    with_solver(&boyi, "prove game.py --out queries").fails(2, &["mine.smt2"]);
}

#[test]
fn a_fault_at_one_far_input_is_found_with_its_true_answer() {
    if has("cvc5") {
        let found =
            with_solver(&with_game("one_two_k_single_wrong"), "prove game.py --time 900 --json")
                .json(1);
        let fields =
            ["verdict", "input", "expected", "got"].map(|field| found[field].as_str().unwrap());
        assert_eq!(fields, ["wrong-answer", "987654321 123456\n", "First\n", "Second\n"]);
    }
}

#[test]
fn unknown_names_the_construct_and_its_line() {
    if has("cvc5") {
        let found =
            with_solver(&with_game("alias_trap"), "prove game.py --time 900 --json").json(3);
        assert!(found["reason"].as_str().unwrap().ends_with("other names on line 22"), "{found}");
    }
}

#[test]
fn a_difference_from_python_stops_the_proof() {
    if has("cvc5") {
        let boyi = with_game("bash");
        // The function keeps the source that is translated, but runs other code.
        let swap = "\nmoves.__code__ = moves.__code__.replace(co_consts=tuple(\
                    2 if c == 1 else c for c in moves.__code__.co_consts))\n";
        boyi.write("game.py", boyi.read("game.py") + swap);
        let file = RulesFile::load(&boyi.path("game.py"), "python3".as_ref()).unwrap();
        let found = outcome(&file, Allowance::of_time(AMPLE));
        assert!(matches!(found, Outcome::Unknown(_)), "{found:?}");
    }
}

#[test]
fn without_a_solver_it_says_how_to_get_one() {
    let boyi = with_game("bash");
    let python =
        boyi.program("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    let mut command =
        boyi.command(&format!("prove game.py --python {}", Run::from(python).stdout.trim()));
    Run::from(command.env("PATH", boyi.path("empty")).env_remove("BOYI_SOLVER").output().unwrap())
        .fails(2, &["apt install cvc5", "pip install z3-solver"]);
    boyi.run("prove game.py --solver ./absent").fails(2, &["absent"]);
}

#[test]
fn a_solver_that_fails_gives_unknown_and_is_not_left_running() {
    let boyi = with_game("bash");
    let hang = format!("sleep 1000 & echo $! > {}; wait", boyi.path("pid").display());
    for (script, time) in [
        ("echo unknown", 900),
        ("kill -SEGV $$", 900),
        ("echo '(error \"x\")'; echo unsat", 900),
        (&hang, 2),
    ] {
        boyi.write("solver", format!("#!/bin/sh\n[ \"$1\" = --version ] && exit\n{script}\n"));
        std::fs::set_permissions(boyi.path("solver"), PermissionsExt::from_mode(0o755)).unwrap();
        let found =
            boyi.run(&format!("prove game.py --solver ./solver --time {time} --json")).json(3);
        assert_eq!(found["verdict"], "unknown", "{script}");
    }
    // On a loaded machine the time may run out before the solver is started.
    if let Ok(pid) = std::fs::read_to_string(boyi.path("pid")) {
        assert!(
            !boyi
                .program("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn a_catalog_game_is_proved_through_its_rules_file() {
    let text = Fixture::new().run("prove fibonacci --time 900").exits(0);
    assert!(
        text.contains("the guess in the rules file") && text.contains("Rust formula"),
        "{text}"
    );
}

#[test]
#[ignore = "takes a minute; `just proofs` runs it"]
fn every_catalog_game_is_proved() {
    for game in boyi_catalog::games() {
        let boyi = Fixture::new();
        let mut command = boyi.command(&format!("prove {} --time 120", game.name()));
        Run::from(command.env_remove("BOYI_SOLVER").output().unwrap()).exits(0);
    }
}

#[test]
fn few_inputs_are_all_searched_and_their_answers_saved() {
    let boyi = with_game("few_inputs");
    let found = boyi.run("prove game.py --time 900 --out proof --json").json(0);
    assert_eq!(found["method"], "search");
    assert_eq!(found["notes"][0], "Search agrees on every legal input: 300 cases.");
    assert!(boyi.read("proof/0001-answers-by-search.txt").ends_with("\n300\tSecond\n"));
}

#[test]
fn a_sum_of_few_possible_parts_is_settled_by_searching_them_all() {
    if has("cvc5") {
        let boyi = with_game("one_far_part_wrong");
        let found = boyi.run("prove game.py --time 900 --json").json(1);
        assert_eq!([&found["input"], &found["expected"]], ["1\n99991\n", "First\n"]);
        boyi.write("game.py", boyi.read("game.py").replace(" if x * x != 9998200081 else 0", ""));
        let found = boyi.run("prove game.py --time 900 --out proof --json").json(0);
        assert_eq!(found["method"], "search");
        let table = games_in(boyi.path("proof").to_str().unwrap()).pop().unwrap();
        assert!(std::fs::read_to_string(table).unwrap().ends_with("100000\t1\n"));
    }
}

#[test]
fn parts_are_not_searched_alone_if_they_bear_on_each_other() {
    for name in ["part_knows_length_trap", "part_behind_decorator_trap", "part_loses_at_once_trap"]
    {
        let file = RulesFile::load(&game(name), "python3".as_ref()).unwrap();
        let found = outcome(&file, Allowance::of_time(AMPLE));
        assert!(matches!(found, Outcome::Unknown(_)), "{name}: {found:?}");
    }
}

#[test]
fn recursion_along_a_list_of_unknown_length_is_refused_at_once() {
    let rules = "from boyi import *\nline(n=Int(1, 10**5))\nline(a=Ints('n', 1, 100))\n\
                 def start(a): return a\ndef smaller(p):\n    if not p: return [()]\n    \
                 return [(x, *rest) for x in range(p[0]) for rest in smaller(p[1:])]\n\
                 def moves(p): return smaller(p)\noutput = ('A', 'B')\ndef guess(a): return True\n";
    let file = RulesFile::from_text("game.py", rules, "python3".as_ref()).unwrap();
    match outcome(&file, Allowance { time: AMPLE, ..Allowance::BRIEF }) {
        Outcome::Unknown(unknown) => {
            assert!(unknown.to_string().contains("nests") || !has("cvc5"))
        }
        found => panic!("{found:?}"),
    }
}

#[test]
fn a_sample_beyond_search_refutes_a_guess() {
    let rules = "from boyi import *\nline(n=Int(1, 10**18))\nsample('100000000000000005', 'B')\n\
                 def start(n): return n\ndef moves(p): return range(max(p - 3, 0), p)\n\
                 output = ('A', 'B')\ndef guess(n): return n % 4 != 0\n";
    let found =
        Fixture::new().write("game.py", rules).run("prove game.py --time 900 --json").json(1);
    assert_eq!(found["oracle"], "sample");
}

#[test]
fn rules_that_read_what_start_sets_are_refuted_and_not_proved() {
    let found = with_game("global_false_proof_trap").run("prove game.py --time 900 --json").json(1);
    assert_eq!(found["input"], "2 2\n");
}

#[test]
fn many_constant_moves_are_told_as_one_formula() {
    if has("cvc5") {
        let rules = "from boyi import *\nline(n=Int(0, 10**9))\ndef start(n): return n\n\
                     def moves(p): return [p - d for d in range(1, 28) if d <= p]\n\
                     output = ('First', 'Second')\ndef guess(n): return n % 28 != 0\n";
        let text = with_solver(Fixture::new().write("game.py", rules), "prove game.py --time 900")
            .exits(0);
        assert!(text.contains("winning move: take n % 28\n"), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_named() {
    let boyi = with_game("bash");
    let script = format!("ulimit -v 300000; exec {} prove game.py", env!("CARGO_BIN_EXE_boyi"));
    let run = Run::from(boyi.program("sh").args(["-c", &script]).output().unwrap());
    assert!(run.code == 3 && (run.stdout + &run.stderr).contains("memory"));
}

#[test]
fn guess_proves_its_formula_and_hack_names_the_proof() {
    if !has("cvc5") {
        return;
    }
    let boyi = with_game("powers_of_two");
    let found = with_solver(&boyi, "guess game.py --time 900 --json").json(0);
    assert_eq!((&found["verdict"], &found["proved"]), (&"conjecture".into(), &true.into()));
    assert!(found["python"].as_str().unwrap().contains("# Proved for every legal input"));
    boyi.write("sol.py", "n = int(input())\nprint('First' if n % 3 or n > 10**8 else 'Second')\n");
    assert_eq!(
        with_solver(&boyi, "hack game.py sol.py --time 900 --json").json(1)["oracle"],
        "proof"
    );
}

#[test]
fn guess_offers_no_formula_that_misses_a_far_exception() {
    if has("cvc5") {
        let boyi = Fixture::new();
        // Parity is right up to the one pile from which all stones may be taken, and reversed after it.
        let rules = "from boyi import *\nline(n=Int(0, 10**9))\ndef start(n):\n    return n\n\
                     def moves(p):\n    return [p - 1] * (p > 0) + [0] * (p == 876543210)\n\
                     output = ('First', 'Second')\n";
        let text = with_solver(boyi.write("game.py", rules), "guess game.py --time 900").exits(0);
        assert!(text.contains("876543210") && text.contains("Proved"), "{text}");
    }
}

#[test]
fn a_loop_that_does_nothing_for_ever_is_refused() {
    let rules = "from boyi import *\nline(n=Int(0, 10**9))\noutput = 'A', 'B'\n\
        def start(n): return n\ndef moves(p): return [p - 1] if p else []\n\
        def guess(n):\n flag = n > 10**9\n while flag: pass\n return n % 2 == 1\n";
    let boyi = Fixture::new();
    boyi.write("game.py", rules);
    let report = boyi.run("prove game.py --time 900").exits(3);
    assert!(report.contains("too long"), "{report}");
}
