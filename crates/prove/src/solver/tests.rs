//! Every lemma must be true, and every change of form must keep the meaning. No SMT solver is
//! needed.

use boyi_cases::Dice;

use boyi_term::random::Expressions;
use boyi_term::{Column, Fold, FoldOp, Model, Node, Ranges, Term};

use super::instances::Instances;
use super::integers::{self, Arithmetic};
use super::lemmas::Hidden;
use super::prefix_sums::PrefixSums;
use super::{Pick, gap_pick, picks, polynomials, residues, step_pick};
use crate::simplify::unfiltered;
use crate::symmetry::List;
use crate::translate::Binder;

#[test]
fn lemmas_about_arithmetic_are_true() {
    let mut corrected = 0;
    for seed in 0..1_200 {
        let mut expressions = Expressions::new(seed);
        let (condition, holds) = expressions.condition(3);
        let (model, hidden) = (&expressions.model, Hidden::of(condition));
        let lemmas = hidden.lemmas(&mut Ranges::implied_by(condition));
        // The SMT solver sees products and xors as free variables, so give the subterms arbitrary
        // values.
        let hidden_terms = condition.parts().into_iter().filter(|part| !part.is_condition());
        let wrong = model.with(hidden_terms.filter(|part| part.constant().is_none()).zip(0..));
        let corrections = hidden.corrections(&wrong);
        corrected += usize::from(!corrections.is_true());
        for lemma in (lemmas & corrections & polynomials::expansions(condition)).conjuncts() {
            assert!(model.holds(lemma), "{lemma} in {model:?}");
        }
        let split = residues::split(condition);
        assert_eq!(model.value(split), Some(holds.into()), "{condition} as {split}");
    }
    assert!(corrected > 100);
}

/// Every list of up to four numbers from -1 to 3.
fn short_lists() -> Vec<Vec<i128>> {
    let mut lists = vec![Vec::new()];
    for next in 0.. {
        if lists[next].len() == 4 {
            break;
        }
        let longer = Vec::from_iter((-1..=3).map(|x| [&lists[next][..], &[x]].concat()));
        lists.extend(longer);
    }
    lists
}

/// A list of any length, and folds over it.
struct Numbers {
    column: Column,
    length: Term,
}

impl Numbers {
    fn new() -> Self {
        Self { column: Column(Term::variable("a")), length: Term::variable("n") }
    }

    fn at(&self, index: Term) -> Term {
        Term::at(self.column, index)
    }

    fn model(&self, list: &[i128]) -> Model {
        let mut model = Model::default().with([(self.length, list.len() as i128)]);
        model.lists.insert(self.column, list.to_vec());
        model
    }

    fn fold(&self, op: FoldOp, body: impl FnOnce(Term) -> Term) -> Term {
        let i = Binder::over_indices(self.length);
        Binder::fold(&[i], Term::truth(true), op, body(i.variable))
    }

    /// How many pairs of an earlier and a later element pass `test`.
    fn pairs(&self, test: impl FnOnce(Term, Term) -> Term) -> Term {
        self.fold(FoldOp::Sum, |i| {
            let j = Binder::new("j", Term::int(0), i);
            Binder::fold(&[j], test(self.at(j.variable), self.at(i)), FoldOp::Sum, Term::int(1))
        })
    }

    /// Asserts that each short list which satisfies `pick.premise` has an index with
    /// `pick.property`, and that there are more than 20 such lists.
    fn assert_exists(&self, pick: &Pick) {
        let models = short_lists().into_iter().map(|list| self.model(&list));
        let models = Vec::from_iter(models.filter(|model| model.holds(pick.premise)));
        assert!(models.len() > 20, "{}", pick.premise);
        for model in models {
            let is_met = (0..4).any(|index| model.with([(pick.index, index)]).holds(pick.property));
            assert!(is_met, "{} in {model:?}", pick.property);
        }
    }
}

/// Whether the fresh index variables, which `model` lacks, can be given values from 0 to 3 that
/// make all `lemmas` true.
fn can_be_met(lemmas: &[Term], model: &Model) -> bool {
    let is_fresh = |part: &Term| {
        matches!(*part.node(), Node::Variable(..)) && !model.values.contains_key(part)
    };
    let open = Vec::from_iter(lemmas.iter().copied().filter(|&lemma| !model.holds(lemma)));
    let fresh = |lemma: &Term| Vec::from_iter(lemma.parts().into_iter().filter(is_fresh));
    let Some(nearest) = open.iter().map(fresh).min_by_key(Vec::len) else { return true };
    nearest
        .first()
        .is_some_and(|&index| (0..4).any(|value| can_be_met(&open, &model.with([(index, value)]))))
}

#[test]
fn lemmas_about_folds_hold_of_every_list_for_some_indices() {
    let (a, hole) = (Numbers::new(), Term::variable("hole"));
    let changed = |i: Term| i.equals(hole).if_else(a.at(i) - 1, a.at(i));
    let folds = [
        a.fold(FoldOp::Sum, |i| a.at(i)),
        a.fold(FoldOp::Xor, changed),
        a.fold(FoldOp::Max, |i| i.below(hole).if_else(a.at(i), a.at(i + 1))),
        a.fold(FoldOp::Sum, |i| changed(i).above(1).count()),
        a.pairs(Term::equals),
    ];
    let lists = short_lists();
    for seed in 0..120 {
        let mut dice = Dice::seeded(seed, 0);
        let (fold, limit) = (dice.pick(&folds), dice.between(0, 2));
        let condition = dice.pick(&[fold.at_most(limit), fold.above(limit), fold.equals(limit)]);
        let mut instances = Instances::of(condition, &[a.at(hole)]);
        instances.deepen();
        let model = a.model(&lists[dice.below(lists.len())]).with([(hole, dice.between(-1, 4))]);
        assert!(can_be_met(&instances.lemmas().conjuncts(), &model), "{condition} in {model:?}");
    }
}

#[test]
fn a_filter_is_dropped_only_if_every_element_passes_it() {
    let a = Numbers::new();
    let known = a.fold(FoldOp::Max, |i| -a.at(i)).at_most(-1);
    let above = |least: i128, shift: i128| {
        a.fold(FoldOp::Sum, |i| a.at(i + shift).above(least).if_else(a.at(i), 0))
    };
    assert_eq!(unfiltered(above(0, 0), known), a.fold(FoldOp::Sum, |i| a.at(i)));
    for kept in [above(1, 0), above(0, 1), a.pairs(|x, _| x.above(1))] {
        assert_eq!(unfiltered(kept, known), kept);
    }
}

#[test]
fn lemmas_about_stretches_hold_of_the_real_prefix_sums() {
    let (a, [s, t]) = (Numbers::new(), ["s", "t"].map(Term::variable));
    let without = |place: Term, i: Term| i.below(place).if_else(a.at(i), a.at(i + 1));
    let sum = |from: Term, to: Term, body: &dyn Fn(Term) -> Term| {
        let i = Binder::new("i", from, to);
        let total = Binder::fold(&[i], Term::truth(true), FoldOp::Sum, body(i.variable));
        (total.as_fold().unwrap(), true)
    };
    let zero = Term::int(0);
    let sums = [
        sum(zero, a.length, &|i| a.at(i)),
        sum(s, t, &|i| a.at(i + 1)),
        sum(zero, a.length - 1, &|i| without(s, i)),
        sum(t, a.length, &|i| i.below(t + 1).if_else(without(s, i), 5)),
        sum(zero, a.length - 1, &|i| a.at(i).below(a.at(i + 1)).count()),
        sum(zero, a.length - 2, &|i| without(s, i).below(without(s, i + 1)).count()),
    ];
    let mut functions = PrefixSums::default();
    let lemmas = functions.lemmas(&sums);
    assert!(sums.iter().all(|sum| lemmas.mentions(sum.0.clone().term())));
    let lists = short_lists();
    for seed in 0..300 {
        let mut dice = Dice::seeded(seed, 0);
        let places = [s, t].map(|place| (place, dice.between(-2, 5)));
        let mut model = a.model(&lists[dice.below(lists.len())]).with(places);
        for part in lemmas.parts() {
            let Node::At(column, end) = *part.node() else { continue };
            if let Some((&body, _)) = functions.0.iter().find(|function| *function.1 == column) {
                let (from, holes) = (Term::int(-20), Vec::new());
                let prefix = Fold { op: FoldOp::Sum, from, to: end, holes, body }.term();
                model.values.insert(part, model.value(prefix).unwrap());
            }
        }
        assert!(model.holds(lemmas), "{model:?}");
    }
}

#[test]
fn an_element_accounts_for_a_sum_a_xor_or_a_maximum() {
    let a = Numbers::new();
    for op in [FoldOp::Sum, FoldOp::Xor, FoldOp::Max] {
        let body = a.at(Term::index());
        let fold = Fold { op, from: Term::int(0), to: a.length, holes: vec![Term::int(1)], body };
        picks(&fold).iter().for_each(|pick| a.assert_exists(pick));
    }
    let count = a.fold(FoldOp::Sum, |i| a.at(i).above(1).count());
    picks(&count.as_fold().unwrap()).iter().for_each(|pick| a.assert_exists(pick));
}

#[test]
fn a_list_that_is_not_constant_has_a_step() {
    let a = Numbers::new();
    a.assert_exists(&step_pick(a.column, a.length));
}

#[test]
fn different_numbers_that_do_not_add_up_to_a_run_have_a_gap() {
    let a = Numbers::new();
    [1, -1].into_iter().for_each(|sign| a.assert_exists(&gap_pick(a.column, a.length, sign)));
}

#[test]
fn only_a_form_with_no_rational_root_is_said_never_to_be_zero() {
    let [x, y] = ["x", "y"].map(Term::variable);
    let mut lemmas = 0;
    for [a, b, c] in (0..343).map(|n: i128| [n % 7 - 3, n / 7 % 7 - 3, n / 49 - 3]) {
        let lemma = polynomials::irrationalities((x * x * a + x * y * b + y * y * c).above(0));
        lemmas += usize::from(!lemma.is_true());
        for n in 0..169 {
            assert!(
                Model::default().with([(x, n % 13 - 6), (y, n / 13 - 6)]).holds(lemma),
                "{lemma}"
            );
        }
    }
    assert!(lemmas > 100);
    assert!(!polynomials::irrationalities((y * (y - x) - x * x).above(0)).is_true());
}

#[test]
fn a_term_is_symmetric_only_if_no_order_changes_it() {
    let a = Numbers::new();
    let list = List { column: a.column, length: a.length };
    let has = |x: Term| a.fold(FoldOp::Sum, |j| a.at(j).equals(x).count()).above(0);
    let symmetric = [
        a.fold(FoldOp::Xor, |i| a.at(i)),
        a.fold(FoldOp::Sum, |i| has(a.at(i) - 1).count()),
        a.pairs(|x, y| (x + y).equals(3)),
        a.pairs(|x, y| x.equals(y) & has(x - 1)),
    ];
    let ordered = [
        a.at(Term::int(0)),
        a.fold(FoldOp::Sum, |i| a.at(i) * i),
        a.pairs(Term::below),
        a.pairs(|x, y| x.equals(y) | x.equals(0)),
    ];
    for (terms, is_symmetric) in [(symmetric, true), (ordered, false)] {
        for term in terms {
            let is_kept = |list: &Vec<i128>| {
                let mut sorted = list.clone();
                sorted.sort_unstable();
                a.model(list).value(term) == a.model(&sorted).value(term)
            };
            assert_eq!(short_lists().iter().all(is_kept), is_symmetric, "{term}");
            assert_eq!(list.is_symmetric_in(term), is_symmetric, "{term}");
        }
    }
}

#[test]
fn a_list_reaches_the_solver_as_a_function_of_the_index() {
    let a = Numbers::new();
    let script =
        integers::script(a.at(a.length - 1).above(a.at(Term::int(0))), &[], Arithmetic::Linear)
            .text;
    assert!(script.starts_with("(set-logic QF_UFLIA)\n(declare-fun list_"), "{script}");
    assert_eq!(script.matches("(list_").count(), 2, "{script}");
}
