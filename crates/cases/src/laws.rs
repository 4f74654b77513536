//! Properties that tie parsing, printing, generating, fitting and shrinking together, such as "a
//! printed case reads back as itself". The tests and the parser's fuzz target share them. Each
//! check panics if its property fails.

use std::sync::LazyLock;

use arbitrary::Unstructured;

use crate::{ByteLayout, Case, Dice, Expr, Field, Format, Int, Operator, Pack, Scale};
use crate::{Shrinker, Tests, Value, decode};

/// In the fuzz target, a length is at most this far above its lower limit.
const FUZZED_LENGTH: usize = 8;
/// The greatest length in the formats of the fuzz target.
const FUZZED_LIMIT: Int = 12;
/// How many of the shrinker's proposals the fuzz target checks.
const FUZZED_PROPOSALS: usize = 4;

/// A graph on `n` vertices with `m` edges. The bits of `options` are: directed, acyclic, connected,
/// not simple, ordered.
pub fn graph_with(options: u8) -> Field {
    let all =
        [Field::directed, Field::acyclic, Field::connected, Field::multigraph, Field::ordered];
    let chosen = (0..).zip(all).filter(|(bit, _)| options >> bit & 1 == 1);
    let plain = Field::graph("g", Expr::field("n"), Expr::field("m"));
    chosen.fold(plain, |graph, (_, option)| option(graph))
}

/// Formats with every kind of field and every option, whose lengths run up to about `top`.
pub fn formats(top: Int) -> Vec<Format> {
    let (n, m) = (|| Expr::field("n"), || Expr::field("m"));
    let number = || Field::int("w", -2, Expr::binary(Operator::Add, n(), Expr::field("i")));
    let letter = || Field::word("w", 1, 1, "abc");
    let maybe_empty = || Field::word("s", 0, 3, "ab");
    let span = || vec![Field::int("l", 1, n()), Field::int("r", Expr::field("l"), n())];
    let queries = vec![
        (Value::Int(1), [span(), vec![Field::int("d", -5, 1 << 70)]].concat()),
        (Value::Int(-2), span()),
        (Value::Str("pop".into()), Vec::new()),
        (
            Value::Str("?".into()),
            vec![Field::int("k", 0, 3), Field::ints("a", Expr::field("k"), 1, n())],
        ),
    ];
    let mut fields: Vec<Field> = (0..32).map(graph_with).collect();
    fields.extend([
        graph_with(0b00011).weighted(letter()),
        graph_with(0b01100).weighted(number()),
        graph_with(0b10110).weighted(maybe_empty()),
        Field::graph("g", n(), n()).connected(),
        Field::rows("gs", 2, vec![Field::int("m", 0, top), graph_with(0b00111)]),
        Field::tree("t", n()),
        Field::tree("t", n()).ordered(),
        Field::tree("t", n()).weighted(letter()),
        Field::tree("t", n()).ordered().weighted(number()),
        Field::parents("p", n()),
        Field::parents("p", n()).ordered(),
        Field::grid("a", n(), m(), -3, 9).step(2),
        Field::grid("a", n(), n(), 1, Expr::binary(Operator::Multiply, n(), n())).distinct(),
        Field::grid("a", 2, m(), Expr::field("i"), 9 * top).distinct(),
        Field::letter_grid("a", m(), n(), ".#é"),
        Field::letter_grid("a", 2, 2, "abcde").distinct(),
        Field::tagged_rows("q", m(), queries),
        Field::ints("a", n(), 1, n()).distinct(),
        Field::ints("a", m(), -9, n()).sorted().has_value(0),
        Field::word("s", 1, n(), "01").has_letters("1"),
        Field::rows("r", m(), vec![maybe_empty()]),
        Field::rows(
            "r",
            m(),
            vec![maybe_empty(), Field::int("k", 0, 2), Field::word("t", 0, 2, "xy")],
        ),
    ]);
    let joinings = || {
        let (max, line) = (3, "0 0".to_owned());
        [Tests::Count { max }, Tests::Eof { max }, Tests::Until { line, max }].into_iter().cycle()
    };
    let sizes = || vec![Field::int("n", 1, top), Field::int("m", 0, 3 * top)];
    let mut lines: Vec<_> = fields.into_iter().map(|field| vec![sizes(), vec![field]]).collect();
    let edges_first = vec![Field::int("m", 0, top), Field::int("n", 0, top)];
    lines.push(vec![edges_first, vec![graph_with(0b00100)]]);
    lines.extend(std::iter::repeat_n(vec![vec![maybe_empty()]], 3));
    lines.extend(std::iter::repeat_n(vec![vec![maybe_empty()], vec![Field::int("k", 0, 1)]], 3));
    let format = |(lines, tests)| Format::new(tests, lines).expect("the declaration is sound");
    lines.into_iter().zip(joinings()).map(format).collect()
}

/// Asserts that `cases` form a legal input, that printing and parsing it gives the same cases, and
/// that [`Format::fit`], which repairs illegal cases, changes none of them.
pub fn assert_legal(format: &Format, cases: &[Case]) {
    let text = format.print(cases);
    assert_eq!(format.parse(&text).as_deref(), Ok(cases), "this does not read back:\n{text}");
    let mut pack = Pack::new(format);
    let is_legal = |case: &Case| format.admits(case) && pack.push(case.clone()).is_ok();
    assert!(cases.iter().all(is_legal), "this is not legal:\n{text}");
}

/// The body of the parser's fuzz target, on one of [`formats`]. Any text is refused or read as
/// legal cases, and what is generated or shrunk is legal. Returns whether the text was accepted.
pub fn parser(bytes: &[u8]) -> bool {
    static FORMATS: LazyLock<Vec<(ByteLayout, Format)>> = LazyLock::new(|| {
        formats(FUZZED_LIMIT).into_iter().map(|format| (ByteLayout::new(&format), format)).collect()
    });
    let Some((&selector, text)) = bytes.split_first() else { return false };
    let (layout, format) = &FORMATS[usize::from(selector) % FORMATS.len()];
    let scale = Scale::lengths(FUZZED_LENGTH as u128);
    let drawn = format.generate(&mut Dice::from_bytes(text), scale).expect("the format has cases");
    assert_legal(format, &[drawn]);
    if let Ok(case) = layout.case(&mut Unstructured::new(text), FUZZED_LENGTH) {
        assert_legal(format, &[case]);
    }
    let Ok(cases) = decode(text).and_then(|text| format.parse(&text)) else { return false };
    assert_legal(format, &cases);
    let mut shrinker = Shrinker::new(format, cases);
    for smaller in std::iter::from_fn(|| shrinker.propose()).take(FUZZED_PROPOSALS) {
        assert_legal(format, &smaller);
    }
    true
}
