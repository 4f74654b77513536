use super::random::Expressions;
use super::{Column, Fold, FoldOp, Model, Ranges, Term};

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
