use insta::assert_snapshot;

use crate::fixture::{Fixture, Run};

#[test]
fn text_of_each_shape() {
    let tables = [
        "one-two-k n=0..20 k=3..6",
        "fibonacci n=2..40",
        "ervin-joker k=2 n=0..30 --grundy",
        "stone-game n=2 a=0..2",
    ];
    assert_snapshot!(
        tables.map(|table| Fixture::new().run(&format!("table {table}")).exits(0)).join("\n")
    );
}

#[test]
fn csv_has_a_row_per_case() {
    let boyi = Fixture::new();
    let csv = "n,m,outcome,answer\n2,2,win,first\n3,2,loss,second\n";
    assert_eq!(boyi.run("table bash n=2..3 m=2 --csv").exits(0), csv);
    boyi.run("table bash n=2..3 m=2 --out t.csv").exits(0);
    assert_eq!(boyi.read("t.csv"), csv);
    assert_eq!(boyi.run("table nim n=2 a=3 --grundy --json").json(0)["rows"][0]["grundy"], 0);
}

#[test]
fn colour_is_for_terminals_and_follows_no_color() {
    let table = |variables: &[&str]| {
        let boyi = Fixture::new();
        Run::from(
            boyi.command("table bash")
                .envs(variables.iter().map(|name| (name, "1")))
                .output()
                .unwrap(),
        )
        .exits(0)
    };
    assert!(table(&["CLICOLOR_FORCE"]).contains('\x1b'));
    assert!(!table(&[]).contains('\x1b'));
    assert!(!table(&["CLICOLOR_FORCE", "NO_COLOR"]).contains('\x1b'));
}

#[test]
fn a_map_has_a_dark_cell_for_each_loss() {
    let boyi = Fixture::new();
    boyi.run("table wythoff a=0..7 b=0..7 --out w.svg").exits(0);
    let svg = boyi.read("w.svg");
    // (0, 0), (1, 2), (3, 5), (4, 7), their mirror images, and the legend.
    assert_eq!(svg.matches("fill=\"#102054\"").count(), 8);
    assert!(svg.contains("first loses (0)"));
}

#[test]
fn the_words_of_a_rules_file_stay_text() {
    let boyi = Fixture::new();
    let rules = boyi.with("cpalgo_crosses.py").read("cpalgo_crosses.py")
        + "output = ('=1+1', '<script>&')\n";
    boyi.write("game.py", rules).run("table game.py n=1..4 --out g.svg").exits(0);
    assert!(boyi.read("g.svg").contains("&lt;script&gt;&amp;"));
    assert_eq!(boyi.run("table game.py n=1 --csv").exits(0), "n,outcome,answer\n1,win,'=1+1\n");
}

#[test]
fn bad_requests_leave_the_file_alone() {
    let boyi = Fixture::new();
    boyi.write("old.svg", "kept");
    for (arguments, cause) in [
        ("bash z=1..3", "the fields are n, m"),
        ("bash n=5..1", "empty"),
        ("bash n", "n=0..30"),
        ("bash n=2000..3000", "1 <= n <= 1000"),
        ("wythoff a=0..1e9", "at most 1,000,000"),
        ("misere-nim --grundy", "Grundy"),
        ("duel --grundy", "earlier position"),
        ("nim", "all integers"),
        ("calendar", "one or two fields"),
    ] {
        boyi.run(&format!("table {arguments} --out old.svg")).fails(2, &[cause]);
    }
    assert_eq!(boyi.read("old.svg"), "kept");
    boyi.run("table bash --out game.py").fails(2, &[".csv"]);
}
