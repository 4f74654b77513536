use crate::fixture::{Fixture, Run, has};

#[test]
fn agreement_is_reported_with_its_coverage() {
    let report = Fixture::new().run("verify calendar --json").json(0);
    assert_eq!(report["verdict"], "agree");
    let dates = &report["coverage"][0];
    assert_eq!(
        (&dates["cases"], &dates["wins"], &dates["exhaustive"]),
        (&37_198.into(), &18_841.into(), &true.into())
    );
    assert!(report.get("input").is_none());
}

#[test]
fn a_mistake_is_refuted_in_json_and_junit() {
    let boyi = Fixture::new();
    let report = boyi.run("verify --mistake unsigned-count --seed 7 --json --junit r.xml").json(1);
    let fields = ["game", "verdict", "oracle", "input", "expected", "got"]
        .map(|field| report[field].as_str().unwrap());
    assert_eq!(fields, ["stone-game", "wrong-answer", "search", "1\n1\n", "sjfnb\n", "cslnb\n"]);
    let junit = boyi.read("r.xml");
    assert!(junit.contains("failures=\"1\"") && junit.contains("type=\"wrong-answer\""), "{junit}");

    let again = report["reproduce"].as_str().unwrap().strip_prefix("boyi ").unwrap();
    assert_eq!(boyi.run(&format!("{again} --json")).json(1), report);
}

#[test]
fn shards_divide_the_cases() {
    let cases = |shard: &str| {
        Fixture::new().run(&format!("verify calendar --json {shard}")).json(0)["cases"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(cases("--shard 1/2") + cases("--shard 2/2"), cases(""));
}

/// The suite's name and then each case's, as a real XML parser reads them.
fn junit_names(boyi: &Fixture, file: &str) -> String {
    let script = "import sys, xml.etree.ElementTree as xml\n\
        for node in xml.parse(sys.argv[1]).findall('.//*[@name]'): print(node.get('name'))";
    Run::from(boyi.program("python3").args(["-c", script, file]).output().unwrap()).exits(0)
}

#[test]
fn junit_names_differ_between_shards() {
    if has("python3") {
        let boyi = Fixture::new();
        boyi.run("verify calendar --shard 2/50 --junit r.xml").exits(0);
        assert_eq!(
            junit_names(&boyi, "r.xml"),
            "boyi verify (shard 2/50)\ncalendar (shard 2/50)\n"
        );
    }
}

#[test]
fn junit_is_well_formed_whatever_a_program_prints() {
    if has("python3") {
        let boyi = Fixture::new();
        let nasty = "<&]]>\"\u{fffe}\u{ffff}\u{1}\u{1b}[\0\u{b}\n";
        boyi.write("nasty", nasty).write("fail", "cat nasty >&2; exit 3");
        for command in ["cat nasty", "sh fail nasty"] {
            boyi.run(&format!("hack ervin-joker --time 600 --junit r.xml -- {command}")).exits(1);
            assert_eq!(junit_names(&boyi, "r.xml"), "boyi hack\nervin-joker\n");
            assert!(boyi.read("r.xml").contains("u{ffff}"), "{}", boyi.read("r.xml"));
        }
    }
}

#[test]
fn a_run_that_checks_nothing_fails() {
    assert_eq!(
        Fixture::new().run("verify calendar --shard 900000/900000 --json").json(3)["verdict"],
        "inconclusive"
    );
}

#[test]
fn bad_usage_is_named() {
    let boyi = Fixture::new();
    boyi.run("verify stone-game --mistake ignore-triples").fails(2, &["`ignores-triple`"]);
    boyi.run("verify --shard 0/4").fails(2, &["1 <= I <= N"]);
    boyi.run("verify --time nan").fails(2, &["seconds"]);
    boyi.run("verify --junit no/such/r.xml").fails(2, &["no/such"]);
    boyi.with("dp_l.py").run("verify dp_l.py").fails(2, &["no `guess`"]);
    boyi.run("verify nim --junit dp_l.py").fails(2, &["overwrite"]);
}

#[test]
fn the_command_to_reproduce_reads_the_game_in_the_same_way() {
    let boyi = Fixture::new();
    let rules = "from boyi import *\nline(n=Int(0, 9))\noutput = 'A', 'B'\ndef start(n): return n\n\
        def moves(p): return range(p)\ndef guess(n): return n > 1\n";
    std::fs::create_dir(boyi.path("given")).unwrap();
    boyi.write("game.py", rules).write("given/1.in", "2\n").write("given/1.out", "A\n");
    for command in ["verify", "prove"] {
        let report =
            boyi.run(&format!("{command} game.py --samples given --no-native --json")).json(1);
        let again = report["reproduce"].as_str().unwrap();
        assert!(again.ends_with(" --no-native --samples given"), "{again}");
    }
}
