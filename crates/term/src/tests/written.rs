use super::samples::{DISTANCES, EUCLID, SORTS, Sampler, inputs, values};
use crate::{Body, Datum, Extent, Interval, Model, Notation, Printer, Sort};
use crate::{Subroutine, Term, Written};

fn holds(extent: Extent, datum: &Datum) -> bool {
    let Some(length) = datum.length() else { return extent.values.contains(datum.int().unwrap()) };
    extent.length().contains(length as i128)
        && (0..length).all(|place| holds(extent.item(), &datum.item(place).unwrap()))
}

#[test]
fn an_extent_holds_every_value_and_a_safe_term_never_fails() {
    let (extents, mut safe) = (inputs().map(|input| input.1), 0);
    for seed in 0..6_000 {
        let term = Sampler::new(seed).term(SORTS[seed as usize % SORTS.len()], 1 + seed as u32 % 3);
        let extent = term.extent(&extents);
        safe += usize::from(extent.is_safe());
        let is_quick = term.parts().iter().all(|part| part.extent(&extents).length().hi < 1_000);
        for case in (0..6).map(|case| values(6 * seed + case)) {
            match term.evaluate_within(&case, 20_000) {
                Some(value) => {
                    assert!(holds(extent, &value), "{term} is {value:?}, not {extent:?}")
                }
                None => assert!(!(extent.is_safe() && is_quick), "{term} fails on {case:?}"),
            }
        }
    }
    assert!(safe > 3_000, "only {safe} are safe");
}

#[test]
fn simplifying_keeps_the_value() {
    let (unknowns, mut compound) = (["x", "y"].map(Term::variable), 0);
    for seed in 0..12_000 {
        let term = Sampler::new(seed).term(SORTS[seed as usize % 3], 1 + seed as u32 % 3);
        let Some(simple) = term.simplified(&unknowns) else { continue };
        compound += usize::from(simple.parts().len() > 2);
        for case in (0..4).map(|case| values(4 * seed + case)) {
            let model =
                Model::default().with([0, 1].map(|i| (unknowns[i], case[i].int().unwrap())));
            if let Some(value) = term.integer(&case) {
                assert_eq!(model.value(simple), Some(value), "{term} as {simple} on {case:?}");
            }
        }
    }
    assert!(compound > 300, "only {compound} are compound");
}

#[test]
fn a_scan_that_adds_is_bounded_by_the_length() {
    let a = Written::input(0, "a", Sort::LIST);
    let [best, x] = ["best", "x"].map(|name| Written::local(name, Sort::INTEGER));
    let lists = [Extent::number(-10, 10).sequence(1, 1_000)];
    let added = a.reduce(&[x], best, 0, (best + x).greatest(0)).extent(&lists);
    assert_eq!(added.values, Interval::between(0, 10_010));
    assert!(added.is_safe());
    assert!(!a.reduce(&[x], best, 1, best * x).extent(&lists).is_safe());
}

#[test]
fn terms_read_as_they_were_written() {
    let [n, m, a, s, ..] = inputs().map(|input| input.0);
    let x = Written::local("y", Sort::INTEGER);
    let expected = [
        ((n % (m + 1)).differs(0), "x % (sum + 1) != 0"),
        ((n - (m - 1)).abs().above(n ^ m ^ 1), "abs(x - (sum - 1)) > (x ^ sum ^ 1)"),
        (!n.among(Written::list([1, 5])), "x not in (1, 5)"),
        (s.equals(s.reversed()), "word == word[::-1]"),
        (s.count_of(Written::letter(b'0')), "word.count(\"0\")"),
        (a.sorted().reversed().skip(1).every(2).sum(), "sum(sorted(a)[-2::-2])"),
        (a.each(&[x], x.above(1)).any().negated(), "all(y <= 1 for y in a)"),
        (a.distinct().length(), "len(set(a))"),
    ];
    for (term, text) in expected {
        assert_eq!(term.to_string(), text);
    }
}

#[test]
fn a_subroutine_is_printed_once_in_each_language() {
    let [n, m, _, _, edges, _] = inputs().map(|input| input.0);
    let mut body = Body::default();
    body.when(EUCLID.call(&[n, m]), |body| body.give(DISTANCES.call(&[edges]).maximum()));
    body.give(EUCLID.call(&[m, n]).if_else(1, 0));
    let printed = [Notation::Python, Notation::Cpp].map(|notation| {
        let mut printer = Printer::new(notation, &[]);
        let lines = printer.instructions(&body, 0);
        printer.definitions() + &lines
    });
    insta::assert_snapshot!(printed.join("\n"));
}

#[test]
fn endless_work_gives_no_value() {
    let x = Written::local("x", Sort::INTEGER);
    let deep =
        Subroutine::new("deep", &[x], Sort::INTEGER, |body, this| body.give(this.call(&[x])));
    assert_eq!(deep.compute(&[1.into()]), None);
    let long = Subroutine::new("long", &[x], Sort::INTEGER, |body, _| {
        body.repeat_while(x.above(0), |_| {});
        body.give(x);
    });
    assert_eq!(long.call(&[1.into()]).evaluate_within(&[], 1_000), None);
    assert_eq!(long.call(&[0.into()]).evaluate_within(&[], 1_000), Some(0.into()));
}

#[test]
fn a_loop_hides_its_variable_from_a_substitution() {
    let (a, x) = (Written::input(0, "a", Sort::LIST), Written::local("x", Sort::INTEGER));
    let term = a.take(x).each(&[x], x + 1).sum() + x;
    assert_eq!(term.replace(x.0, 2.into()).to_string(), "sum(x + 1 for x in a[:2]) + 2");
}
