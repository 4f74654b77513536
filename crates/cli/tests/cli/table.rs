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

const DOMINOES: &str = r#"from boyi import *
line(h=Int(1, 50), w=Int(1, 50))
line(g=Grid("h", "w", ".#"))
output = ("First", "Second")
def start(g):
    return frozenset((r, c) for r, row in enumerate(g) for c, x in enumerate(row) if x == ".")
def moves(p):
    return [p - {(r, c), o} for r, c in p for o in ((r + 1, c), (r, c + 1)) if o in p]
"#;

/// Wythoff's game on several boards.
const QUEENS: &str = r#"from boyi import *
line(n=Int(1, 1000))
line(queens=Rows("n", a=Int(0, 10**9), b=Int(0, 10**9)))
output = ("First", "Second")
def start(queens):
    return Sum(queens)
def moves(p):
    a, b = p
    straight = [(x, b) for x in range(a)] + [(a, x) for x in range(b)]
    return straight + [(a - k, b - k) for k in range(1, min(p) + 1)]
"#;

/// A move takes from a pile at least half of it, so the values are constant on long intervals.
const HALVES: &str = r#"from boyi import *
line(n=Int(1, 1000))
line(a=Ints("n", 1, 10**9))
output = ("First", "Second")
def start(a):
    return Sum(a)
def moves(p):
    return range(p // 2 + 1) if p else []
def features(a):
    return {"piles": len(a), "ones": a.count(1)}
"#;

/// A token walks from vertex `FIRST` to vertices that it has not visited.
const WALK: &str = r#"from boyi import *
line(n=Int(2, 1000))
line(g=Tree("n"))
output = ("First", "Second")
def start():
    return (0, 0)
def moves(p, g, n):
    here, before = p
    return [(v, here) for v in (g[here] if here else FIRST) if v != before]
"#;

fn table_of(rules: &str, arguments: &str) -> Run {
    Fixture::new().write("game.py", rules).run(&format!("table game.py {arguments}"))
}

#[test]
fn grids_parts_runs_and_features() {
    let tables = [
        (DOMINOES, "h=2 w=2..3"),
        (QUEENS, "--grundy a=0..3 b=0..6"),
        (HALVES, "--grundy"),
        (HALVES, "n=1..2 a=1..3"),
    ];
    assert_snapshot!(
        tables.map(|(rules, arguments)| table_of(rules, arguments).exits(0)).join("\n")
    );
}

#[test]
fn a_tree_is_shown_once_under_the_names_that_do_not_matter() {
    // There are 6 trees on 6 vertices, and 20 with a root.
    let anywhere = table_of(&WALK.replace("FIRST", "range(1, n + 1)"), "n=6").exits(0);
    assert!(anywhere.contains("of 6 cases"), "{anywhere}");
    let from_root = table_of(&WALK.replace("FIRST", "[1]"), "n=6").exits(0);
    assert!(from_root.contains("of 20 cases"), "{from_root}");
    let csv = table_of(&WALK.replace("FIRST", "[1]"), "n=4 --csv").exits(0);
    assert_eq!(csv.lines().count(), 1 + 16);
}

#[test]
fn equal_starts_stay_apart_where_the_moves_read_a_field() {
    let rules = r#"from boyi import *
line(s=Str((3, 3), "01"))
output = ("First", "Second")
def start():
    return 0
def moves(p, s):
    return [p + 1] if p < len(s) and s[p] == "1" else []
"#;
    assert!(table_of(rules, "").exits(0).contains("of 8 cases"));
}

#[test]
fn features_are_columns_and_keys() {
    let csv = table_of(HALVES, "n=1 a=1 --csv").exits(0);
    assert_eq!(csv, "n,a,outcome,answer,piles,ones\n1,1,win,First,1,1\n");
    assert_eq!(table_of(HALVES, "n=2 a=1 --json").json(0)["rows"][0]["features"]["ones"], 2);
}

#[test]
fn equal_lines_are_folded() {
    let table = Fixture::new().run("table bash n=1..30 m=25..40").exits(0);
    assert!(table.contains("\nm=30..40 "), "{table}");
}

#[test]
fn a_part_of_two_numbers_gets_a_map() {
    let boyi = Fixture::new();
    boyi.write("game.py", QUEENS).run("table game.py --grundy a=0..7 b=0..7 --out q.svg").exits(0);
    // The seven losses of Wythoff's game, and the legend.
    assert_eq!(boyi.read("q.svg").matches("fill=\"#102054\"").count(), 8);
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

#[test]
fn a_table_with_no_range_stops_at_a_case_that_is_too_large() {
    let rules = |fields: &str, size: &str| {
        format!(
            "from boyi import *\n{fields}\ndef start(n): return {size} if {size} < 4 else 10**15\n\
             def moves(p): return [p - 1] if p else []\noutput = ('A', 'B')\n"
        )
    };
    let boyi = Fixture::new();
    boyi.write("number.py", rules("line(n=Int(1, 100))", "n"));
    boyi.write("word.py", rules("line(n=Str((1, 100), 'a'))", "len(n)"));
    for file in ["number.py", "word.py"] {
        let table = boyi.run(&format!("table {file} --json --budget-mib 16")).json(0);
        let rows = table["rows"].as_array().unwrap();
        assert!(rows.iter().map(|row| row["answer"].as_str()).eq(["A", "B", "A"].map(Some)));
        assert!(table["notes"][0].as_str().unwrap().contains("the 3 smallest cases"));
    }
    boyi.run("table number.py n=1..4 --budget-mib 16").fails(3, &["memory"]);
}

fn table_of_n(rules: &str, arguments: &str) -> String {
    let head =
        "from boyi import *\nline(n=Int(0, 199))\noutput = 'A', 'B'\ndef start(n): return n\n";
    let boyi = Fixture::new();
    boyi.write("game.py", format!("{head}{rules}\n"));
    boyi.run(&format!("table game.py {arguments}")).exits(0)
}

#[test]
fn values_with_uneven_gaps_stand_under_their_own_headings() {
    let rules = "def valid(n): return n % 5 in (0, 2)\n\
        def moves(p): return [p - d for d in (1, 3, 4) if d <= p]";
    let table = table_of_n(rules, "n=0..199");
    let [headings, first] = [1, 2].map(|line| table.lines().nth(line).unwrap());
    let losses = first.match_indices('L').map(|(column, _)| headings[column - 1..=column].trim());
    assert_eq!(Vec::from_iter(losses), ["0", "2", "7"], "{table}");
}

#[test]
fn a_position_that_ends_the_whole_game_has_no_grundy_value() {
    let table = table_of_n("def moves(p): return [p - 1] if p else LOSE", "n=0..3 --grundy");
    let cells = Vec::from_iter(table.lines().last().unwrap().split_whitespace());
    assert!(cells.ends_with(&["x", "*", "0", "1"]) && table.contains("x is a position"), "{table}");
}
