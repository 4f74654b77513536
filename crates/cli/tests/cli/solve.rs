use std::process::Stdio;

use boyi_catalog as catalog;
use insta::assert_snapshot;

use crate::fixture::{Fixture, Run, repository};

#[test]
fn every_sample_by_search_and_by_formula() {
    for game in catalog::games() {
        for sample in game.stated_samples() {
            for by in ["search", "formula"] {
                let (command, input) = (
                    format!("solve {} --by {by}", game.name()),
                    game.statement().input(sample.cases()),
                );
                assert_eq!(Fixture::new().feed(&command, input).exits(0), sample.output());
            }
        }
    }
}

#[test]
fn reads_a_file_from_a_powershell_redirect() {
    let text = "\u{feff}2\r\n2001\t01\u{a0}05\r\n\r\n2001\u{3000}11 2";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        Fixture::new().write("in.txt", bytes).run("solve calendar in.txt").exits(0),
        "YES\nNO\n"
    );
}

#[test]
fn bad_input_is_named_and_gets_no_partial_answers() {
    let inputs = [
        ("calendar", "2\n2001 1 1\n2001 2 30\n"),
        ("calendar", "1\n2001 11 5\n"),
        ("duel", "3 4\n010\n"),
        ("duel", "3 2\n0101\n"),
        ("stone-game", "3\n1 2\n"),
        ("stone-game", "2\n1 2 3\n"),
        ("bash", "1\nten 3\n"),
        ("wythoff", "1 2\n-1 4\n"),
        ("fibonacci", "2\n13\n"),
        ("nim", ""),
    ];
    let runs = inputs.map(|(game, input)| {
        format!("{game} {input:?}\n{}", Fixture::new().feed(&format!("solve {game}"), input))
    });
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn input_over_the_limit_is_refused() {
    Fixture::new().feed("solve wythoff", vec![b' '; (64 << 20) + 1]).fails(2, &["64 MiB"]);
    Fixture::new().run("solve wythoff missing.txt").fails(2, &["missing.txt"]);
}

#[test]
fn a_search_beyond_its_budget_names_the_flag() {
    let solve = |flags| {
        Fixture::new()
            .feed(&format!("solve one-two-k --by search {flags}"), "2\n3 3\n1000000000 3\n")
    };
    solve("--budget-mib 16").fails(3, &["line 3", "--budget-mib"]);
    solve("--budget-secs 0.01").fails(3, &["--budget-secs"]);
}

#[test]
fn an_unknown_game_suggests_the_nearest() {
    for (typed, meant) in [
        ("stone", "stone-game"),
        ("wytoff", "wythoff"),
        ("onetwok", "one-two-k"),
        ("Misere_Nim", "misere-nim"),
    ] {
        Fixture::new()
            .run(&format!("solve {typed}"))
            .fails(2, &[&format!("Did you mean `{meant}`?")]);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let boyi = Fixture::new();
    boyi.write("in.txt", "1 2\n".repeat(100_000));
    let mut child = boyi
        .command("solve wythoff in.txt")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).to_string(), "exit code 0\n");
}

#[test]
fn adapts_to_another_judge() {
    let run = Fixture::new()
        .feed("solve ervin-joker --words Adrien,Austin --tests count --json", "2\n1 1\n0 3\n");
    assert_eq!(run.json(0)["output"], "Adrien\nAustin\n");
    Fixture::new().run("solve nim --words Alice").fails(2, &["two or three"]);
}

#[test]
fn memory_that_the_system_refuses_is_named() {
    let boyi = Fixture::new();
    boyi.write("in.txt", "300 150\n".to_owned() + &"0011".repeat(75));
    let script = "ulimit -v 300000 && exec \"$0\" solve duel in.txt --by search --time 3000";
    let output = boyi.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_boyi")]).output();
    // Only Linux enforces this limit.
    if cfg!(target_os = "linux") {
        Run::from(output.unwrap()).fails(3, &["out of memory", "ulimit -v"]);
    }
}

#[test]
fn a_file_without_a_guess_can_get_a_derived_formula() {
    let text = std::fs::read_to_string(repository("examples/wythoff.py")).unwrap();
    let (rules, _) = text.split_once("def guess").unwrap();
    let boyi = Fixture::new();
    let input = "609854959 986766052\n609854959 986766053\n";
    assert_eq!(boyi.write("w.py", rules).feed("solve w.py --by formula", input).exits(0), "0\n1\n");
}

#[test]
fn the_first_winning_move_of_many_piles_is_found_without_listing_all_moves() {
    let (boyi, piles) = (Fixture::new(), "100 ".repeat(30_000));
    boyi.write("nim.py", std::fs::read(repository("examples/nim_move.py")).unwrap());
    let output = boyi.feed("solve nim.py --budget-mib 64", format!("30001\n{piles}1\n")).exits(0);
    assert!(output.starts_with("1 30001\n"), "{output:.20}");
}

#[test]
fn the_workers_bytecode_is_kept_and_may_be_damaged_or_unwritable() {
    let boyi = Fixture::new();
    boyi.write("w.py", std::fs::read(repository("examples/wythoff.py")).unwrap())
        .write("in", "1 2");
    let solve = |cache: &str| {
        let output = boyi.command("solve w.py in --time 600").env("BOYI_CACHE_DIR", cache).output();
        assert_eq!(Run::from(output.unwrap()).exits(0), "0\n");
    };
    solve("cache");
    let kept = boyi.path("cache/boyi-build-worker").read_dir().unwrap().next().unwrap().unwrap();
    let length = kept.metadata().unwrap().len();
    std::fs::File::options().write(true).open(kept.path()).unwrap().set_len(length / 2).unwrap();
    solve("cache");
    assert!(kept.metadata().unwrap().len() > length / 2);
    solve("in/cache");
}

/// The allocator has an option that forbids huge pages to boyi, and so to every program it judges.
#[cfg(target_os = "linux")]
#[test]
fn children_keep_the_huge_pages_that_the_system_allows() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().filter(|line| line.starts_with("THP_enabled:\t1")).count();
    let rules = "from boyi import *\nline(n=Int(0, 0))\ndef start(): return 0\n\
        def moves(p): return []\n\
        def output(): return open('/proc/self/status').read().count('THP_enabled:\\t1')\n";
    let run = Fixture::new().write("game.py", rules).feed("solve game.py", "0\n");
    assert_eq!(run.exits(0), format!("{allowed}\n"));
}
