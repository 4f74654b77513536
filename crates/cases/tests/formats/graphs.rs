//! Graphs and trees, held to a naive statement of each property.

use std::collections::HashSet;

use boyi_cases::laws::{assert_legal, graph_with};
use boyi_cases::{Case, Dice, Field, Format, Int, Scale, Tests, Value};

use crate::{after_sizes, error, n, shrunk, shrunk_from, sized};

type Edges = Vec<(usize, usize)>;

const DIRECTED: u8 = 1;
const ACYCLIC: u8 = 2;
const CONNECTED: u8 = 4;
const MULTIGRAPH: u8 = 8;
const ORDERED: u8 = 16;

fn reaches(edges: &[(usize, usize)], directed: bool, from: usize, to: usize) -> bool {
    let mut seen = HashSet::from([from]);
    for _ in edges {
        for &(u, v) in edges {
            if seen.contains(&u) || (!directed && seen.contains(&v)) {
                seen.extend([u, v]);
            }
        }
    }
    seen.contains(&to)
}

fn is_legal(options: u8, vertices: usize, edges: &[(usize, usize)]) -> bool {
    let has = |option| options & option != 0;
    let edge_is_legal = |(index, &(u, v)): (usize, &(usize, usize))| {
        let others = [&edges[..index], &edges[index + 1..]].concat();
        let repeats = others.contains(&(u, v)) || (!has(DIRECTED) && others.contains(&(v, u)));
        (has(MULTIGRAPH) || (u != v && !repeats))
            && (!has(ORDERED) || u < v)
            && (!has(ACYCLIC) || !reaches(&others, has(DIRECTED), v, u))
    };
    edges.iter().enumerate().all(edge_is_legal)
        && (!has(CONNECTED) || (1..=vertices).all(|vertex| reaches(edges, false, 1, vertex)))
}

fn ends(case: &Case) -> Edges {
    case.edges(2).iter().map(|edge| (edge.u, edge.v)).collect()
}

/// The graph, whatever the order in which it is written.
fn normal_form(options: u8, vertices: usize, mut edges: Edges) -> (usize, Edges) {
    if options & DIRECTED == 0 {
        edges.iter_mut().for_each(|(u, v)| (*u, *v) = (*u.min(v), *u.max(v)));
    }
    edges.sort_unstable();
    (vertices, edges)
}

#[test]
fn parser_enumeration_and_generator_have_exactly_the_legal_graphs() {
    for options in 0..32 {
        let format = after_sizes(3, 3, vec![graph_with(options)]);
        let mut legal = HashSet::new();
        for (vertices, count) in (1..=3_usize).flat_map(|n| (0..=3).map(move |m| (n, m))) {
            for code in 0..vertices.pow(2 * count) {
                let end = |nth| code / vertices.pow(nth) % vertices + 1;
                let edges: Edges = (0..count).map(|nth| (end(2 * nth), end(2 * nth + 1))).collect();
                let lines: String = edges.iter().map(|(u, v)| format!("{u} {v}\n")).collect();
                let text = format!("{vertices} {count}\n{lines}");
                let parsed = format.parse(&text);
                assert_eq!(parsed.is_ok(), is_legal(options, vertices, &edges), "{options} {text}");
                if let Ok(cases) = parsed {
                    assert!(format.admits(&cases[0]), "{options} {text}");
                    legal.insert(normal_form(options, vertices, edges));
                }
            }
        }
        let form = |case: Case| normal_form(options, case.int(0) as usize, ends(&case));
        let listed: Vec<_> = format.every_case().map(form).collect();
        assert_eq!(listed.len(), legal.len(), "{options}");
        assert_eq!(HashSet::from_iter(listed), legal, "{options}");
        let mut dice = Dice::seeded(0, 0);
        let drawn = (0..8000).map(|_| format.generate(&mut dice, Scale::lengths(3)).unwrap());
        let drawn: HashSet<_> = drawn.map(form).collect();
        assert!(drawn.is_subset(&legal) && drawn.len() * 10 >= legal.len() * 9, "{options}");
    }
}

#[test]
fn the_counts_are_the_published_ones() {
    // OEIS A003024, A001187 and A001858: labelled DAGs, connected graphs and forests on 4 vertices.
    for (options, count) in [(DIRECTED | ACYCLIC, 543), (CONNECTED, 38), (ACYCLIC, 38)] {
        let format = after_sizes(4, 99, vec![graph_with(options)]).narrowed("n", 4..=4).unwrap();
        assert_eq!(format.every_case().count(), count);
        assert!(!format.lists_every_case());
    }
    let rooted = |field| sized(Tests::Single, 5, field).narrowed("n", 5..=5).unwrap();
    assert_eq!(rooted(Field::parents("p", n())).every_case().count(), 125);
    assert_eq!(rooted(Field::parents("p", n()).ordered()).every_case().count(), 24);
    assert!(rooted(Field::parents("p", n())).lists_every_case());
}

#[test]
fn sizes_that_no_graph_has_are_never_drawn() {
    // Almost no pair in these ranges has a graph, so retries alone would not find one.
    let sizes = vec![Field::int("n", 1, 1_000_000_000), Field::int("m", 990, 1000)];
    let graph =
        |options| Format::new(Tests::Single, vec![sizes.clone(), vec![graph_with(options)]]);
    let connected = graph(CONNECTED).unwrap();
    let least = connected.every_case().next().unwrap();
    assert_eq!((least.int(0), least.int(1)), (45, 990));
    let scale = Scale::lengths(u128::MAX).longest();
    let most = connected.generate(&mut Dice::seeded(0, 0), scale).unwrap();
    assert_eq!((most.int(0), most.int(1)), (1001, 1000));
    let tree = graph(CONNECTED | ACYCLIC).unwrap();
    assert_eq!(tree.generate(&mut Dice::seeded(0, 0), Scale::lengths(0)).unwrap().int(0), 991);
}

#[test]
fn every_combination_reaches_its_limits() {
    for options in 0..32 {
        for (most_n, most_m) in [(2000, 3000), (40, 3000)] {
            let format = after_sizes(most_n, most_m, vec![graph_with(options)]);
            let scale = Scale::lengths(u128::MAX).longest();
            let case = format.generate(&mut Dice::seeded(options.into(), 0), scale).unwrap();
            let pairs = match options & (DIRECTED | ACYCLIC | MULTIGRAPH | ORDERED) {
                own if own & (DIRECTED | ACYCLIC) == ACYCLIC => most_n - 1,
                own if own & MULTIGRAPH != 0 => Int::MAX,
                DIRECTED => most_n * (most_n - 1),
                _ => most_n * (most_n - 1) / 2,
            };
            assert_eq!((case.int(0), case.int(1)), (most_n, most_m.min(pairs)), "{options}");
            assert_legal(&format, &[case]);
        }
    }
}

#[test]
fn random_trees_come_in_the_shapes_that_break_solutions() {
    let format = sized(Tests::Single, 200, Field::tree("t", n()));
    let mut shapes = HashSet::new();
    for seed in 0..200 {
        let case = format.generate(&mut Dice::seeded(seed, 0), Scale::lengths(999).longest());
        let edges = Vec::from_iter(case.unwrap().edges(1).iter().map(|edge| (edge.u, edge.v)));
        let degree = |x| edges.iter().filter(|&&(u, v)| u == x || v == x).count();
        let degrees: Vec<usize> = (0..=200).map(degree).collect();
        let inner = |x| {
            edges.iter().filter(|&&(u, v)| (u == x || v == x) && degrees[u + v - x] > 1).count()
        };
        let shape = match degrees.iter().max().unwrap() {
            2 => "path",
            199 => "star",
            _ if (1..=200).all(|x| inner(x) <= 2) => "caterpillar",
            _ => "other",
        };
        shapes.insert((shape, edges.iter().all(|(u, v)| u < v)));
    }
    assert_eq!(shapes.len(), 8, "{shapes:?}");
}

#[test]
fn a_bad_graph_names_the_line_and_the_property() {
    for (options, text, message) in [
        (0, "3 2\n1 2\n2 1", "line 3: g: the edge 2 1 is a repeated edge in a simple graph"),
        (0, "3 1\n2 2", "line 2: g: the edge 2 2 is a loop in a simple graph"),
        (
            0,
            "3 1\n2 4",
            "line 2: a vertex of edge 1 of g = 4 is out of range: vertices run from 1 to 3",
        ),
        (
            ORDERED,
            "3 1\n2 1",
            "line 2: g: the edge 2 1 is not ordered: the first vertex must be less than the second",
        ),
        (
            ACYCLIC,
            "3 3\n1 2\n2 3\n1 3",
            "line 4: g: the edge 1 3 closes a cycle in an acyclic graph",
        ),
        (
            ACYCLIC | DIRECTED,
            "4 4\n1 2\n3 4\n2 1\n2 3",
            "line 4: g: the edge 2 1 closes a cycle in an acyclic graph",
        ),
        (
            CONNECTED,
            "4 2\n1 2\n3 4",
            "line 3: g: the graph must be connected, but no path joins vertex 3 to 1",
        ),
    ] {
        assert_eq!(error(&after_sizes(9, 9, vec![graph_with(options)]), text), message);
    }
    let parents = |field| sized(Tests::Single, 9, field);
    assert_eq!(
        error(&parents(Field::parents("p", n())), "3\n3 2"),
        "line 2: p: the parent of vertex 3 is 2, which closes a cycle in a tree"
    );
    assert_eq!(
        error(&parents(Field::parents("p", n()).ordered()), "3\n3 1"),
        "line 2: p: the parent of vertex 2 is 3, but in an ordered tree a parent is less than its child"
    );
    let weighted = parents(Field::tree("t", n()).weighted(Field::int("weight", 1, 5)));
    assert_eq!(
        error(&weighted, "2\n1 2 6"),
        "line 2: weight = 6 is out of range: 1 <= weight <= 5"
    );
}

/// What large random cases that fail are shrunk to.
fn shrunk_from_large(format: &Format, fails: impl Fn(&Case) -> bool) -> HashSet<String> {
    let draw = |seed| format.generate(&mut Dice::seeded(seed, 0), Scale::lengths(60).longest());
    let failing = (0..).map(|seed| draw(seed).unwrap()).filter(&fails).take(6);
    failing.map(|case| shrunk_from(format, vec![case], |input| fails(&input[0]))).collect()
}

#[test]
fn a_graph_shrinks_to_the_part_at_fault() {
    let weighted = graph_with(DIRECTED | ACYCLIC).weighted(Field::word("w", 1, 1, "abcdefgh"));
    let falls = |case: &Case| {
        let edges = case.edges(2);
        edges.iter().any(|a| edges.iter().any(|b| a.v == b.u && a.weight > b.weight))
    };
    for text in shrunk_from_large(&after_sizes(50, 200, vec![weighted]), falls) {
        assert!(text == "3 2\n1 3 a\n2 1 b\n" || text == "3 2\n1 2 a\n3 1 b\n", "{text}");
    }
    let has_cycle = |case: &Case| case.int(1) >= case.int(0);
    let triangle = HashSet::from(["3 3\n1 2\n1 3\n2 3\n".to_owned()]);
    assert_eq!(
        shrunk_from_large(&after_sizes(50, 99, vec![graph_with(CONNECTED)]), has_cycle),
        triangle
    );
}

#[test]
fn a_vertex_that_another_field_names_is_followed() {
    let format = after_sizes(9, 9, vec![graph_with(0), Field::int("s", 1, n())]);
    let is_a_fork = |input: &[Case]| {
        let start = input[0].int(3) as usize;
        ends(&input[0]).iter().filter(|&&(u, v)| u == start || v == start).count() >= 3
    };
    let text = "9 5\n7 2\n1 3\n9 7\n4 7\n5 6\n7\n";
    assert_eq!(shrunk(&format, text, is_a_fork), "4 3\n1 2\n1 3\n1 4\n1\n");
}

#[test]
fn parents_shrink_with_the_list_beside_them() {
    for parents in [Field::parents("p", n()), Field::parents("p", n()).ordered()] {
        let lines =
            vec![vec![Field::int("n", 1, 50)], vec![Field::ints("a", n(), 0, 99)], vec![parents]];
        let format = Format::new(Tests::Single, lines).unwrap();
        let has_odd_grandchild = |case: &Case| {
            case.ints(2)
                .iter()
                .zip(&case.ints(1)[1..])
                .any(|(&parent, a)| parent != 1 && a % 2 == 1)
        };
        for text in shrunk_from_large(&format, has_odd_grandchild) {
            assert_eq!(text, "3\n0 0 1\n1 2\n");
        }
    }
}

#[test]
fn words_that_are_weights_get_shorter() {
    let format = after_sizes(9, 9, vec![graph_with(0).weighted(Field::word("w", 1, 9, "xy"))]);
    let has_two_ys = |input: &[Case]| {
        let edges = input[0].edges(2);
        let holds = |weight: &Value| weight.to_string().contains("yy");
        edges.len() > 1 && edges.iter().flat_map(|edge| edge.weights()).any(holds)
    };
    let text = shrunk(&format, "3 2\n1 2 xyxxyx\n1 3 xxyyxy\n", has_two_ys);
    assert_eq!(text, "3 2\n1 2 x\n1 3 yy\n");
}
