//! Advice for the user whose rules file has Python that the prover cannot translate to terms.

/// Advice for a construct whose description contains one of these words. The first match is used.
const ADVICE: [(&[&str], &str); 10] = [
    (&["float"], "Compare products of integers, or use `//` or `math.isqrt`."),
    (
        &["global", "module", "nonlocal"],
        "Pass the value as a parameter, or keep it in the position. `moves` may ask for any field by name.",
    ),
    (
        &["other names", "loop that builds it"],
        "Build a new list, with `put`, `drop`, slices or a comprehension, and change none in place.",
    ),
    (&["iterator", "generator"], "Make it a list, with `list(...)` or square brackets."),
    (&["cache"], "Take the cache off that function."),
    (
        &["order of"],
        "Leave the list unsorted, or use only its length, sums, xors, counts, maxima and minima.",
    ),
    (
        &["loop of unknown length", "`break`"],
        "Write that loop with `sum`, `xor`, `max`, `min`, `any`, `all`, `count` or `index`, or as arithmetic.",
    ),
    (
        &["`while`", "recursion", "too long"],
        "Write it without the loop or the recursion, or lower the limits of the input.",
    ),
    (
        &["field", "shape", "position with"],
        "Prove a copy of the file whose input and positions are numbers, words, and lists or tuples of numbers.",
    ),
    (
        &["`output`", "checker", "`hear`"],
        "Prove a copy of the file that lists all moves and prints only who wins, with output = (\"First\", \"Second\").",
    ),
];

pub(crate) fn for_construct(construct: &str) -> &'static str {
    let fits = |(words, _): &&(&[&str], _)| words.iter().any(|word| construct.contains(word));
    match ADVICE.iter().find(fits) {
        Some((_, advice)) => advice,
        None => "Write that line another way; docs/prove.md lists what is translated.",
    }
}
