use crate::random::Expressions;
use crate::{Column, Fold, FoldOp, Model, Ranges, Term};

#[test]
fn simplifying_keeps_the_value_and_intervals_hold_it() {
    for seed in 0..4_000 {
        let mut expressions = Expressions::new(seed);
        let (term, value) = expressions.integer(4);
        assert_eq!(expressions.model.value(term), Some(value), "{term} in {:?}", expressions.model);
        let facts = (0..4).map(|_| expressions.condition(1));
        let known = Term::all(facts.map(|(fact, holds)| if holds { fact } else { !fact }));
        let near =
            expressions.model.values.iter().map(|(x, &value)| x.within(value - 3, value + 2));
        for interval in [term.bounds(), Ranges::implied_by(known & Term::all(near)).of(term)] {
            assert!((interval.lo..=interval.hi).contains(&value), "{term} where {known}");
        }
        let constants: Vec<_> =
            expressions.model.values.iter().map(|(&x, &value)| (x, value.into())).collect();
        assert_eq!(term.substitute(&constants).constant(), Some(value), "{term}");
    }
}

#[test]
fn a_coefficient_that_overflows_keeps_its_meaning() {
    let x = Term::variable("x");
    let huge = x * (1 << 100) * (1 << 100);
    assert_eq!(Model::default().with([(x, 0)]).value(huge + 1), Some(1));
    assert_eq!(Model::default().with([(x, 1)]).value(huge), None);
}

#[test]
fn a_fold_of_a_changed_list_is_split_at_the_change() {
    let (list, i, y) = (Column(Term::variable("a")), Term::variable("i"), Term::variable("y"));
    let body = Term::index().equals(i).if_else(y, Term::at(list, Term::index()));
    let fold =
        Fold { op: FoldOp::Sum, from: 0.into(), to: 3.into(), holes: Vec::new(), body }.term();
    assert_eq!(fold.folds()[0].holes, [i]);
    for (index, sum) in [(-1, 7), (0, 106), (2, 103), (3, 7)] {
        let mut model = Model::default().with([(i, index), (y, 100)]);
        model.lists.insert(list, vec![1, 2, 4]);
        assert_eq!(model.value(fold), Some(sum));
    }
}

/// The sum, xor or maximum of `body` for `variable in range(to)`.
fn fold_of(op: FoldOp, to: Term, variable: Term, body: Term) -> Term {
    let body = body.replace(variable, Term::index());
    Fold { op, from: 0.into(), to, holes: Vec::new(), body }.term()
}

#[test]
fn an_inner_fold_sees_the_index_of_an_outer_one() {
    let (list, [n, i, j]) = (Column(Term::variable("a")), ["n", "i", "j"].map(Term::variable));
    let is_inversion = Term::at(list, j).above(Term::at(list, i));
    let before = fold_of(FoldOp::Sum, i, j, is_inversion.count());
    let inversions = fold_of(FoldOp::Sum, n, i, before);
    assert!(!inversions.has_index());
    assert_eq!(inversions.as_fold().unwrap().element(i), before);

    let mut model = Model::default().with([(n, 4)]);
    model.lists.insert(list, vec![3, 1, 4, 0]);
    assert_eq!(model.value(inversions), Some(4));
    assert_eq!(inversions.to_string(), "sum(sum(x > a[i] for x in a[:i]) for i in range(n))");
}

#[test]
fn a_long_fold_is_evaluated_only_on_request() {
    let i = Term::variable("i");
    let total = fold_of(FoldOp::Sum, 100_000.into(), i, i);
    let model = Model::default();
    assert_eq!(model.value(total), None);
    assert_eq!(model.evaluator().with_steps(100_000).value(total), Some(4_999_950_000));
}

#[test]
fn threads_agree_on_a_term_whichever_builds_its_parts_first() {
    let [a, b] = ["a", "b"].map(Term::variable);
    let other = std::thread::spawn(move || b.root() + a.root()).join().unwrap();
    assert_eq!(other, a.root() + b.root());
    assert_eq!(other.to_string(), "isqrt(a) + isqrt(b)");
}
