//! Every lemma must be true, and every change of form must keep the meaning. No solver is needed.

use boyi_cases::Dice;

use super::lemmas::Hidden;
use super::{fold_lemmas, picks, residues};
use boyi_term::random::Expressions;
use boyi_term::{Column, Fold, FoldOp, Model, Ranges, Term};

#[test]
fn lemmas_about_arithmetic_are_true() {
    let mut corrected = 0;
    for seed in 0..1_200 {
        let mut expressions = Expressions::new(seed);
        let (condition, holds) = expressions.condition(3);
        let (model, hidden) = (&expressions.model, Hidden::of(condition));
        let lemmas = hidden.lemmas(&mut Ranges::implied_by(condition));
        // The solver's values for what it cannot see may be anything.
        let hidden_terms = condition.parts().into_iter().filter(|part| !part.is_condition());
        let wrong = model.with(hidden_terms.filter(|part| part.constant().is_none()).zip(0..));
        let corrections = hidden.corrections(&wrong);
        corrected += usize::from(!corrections.is_true());
        for lemma in (lemmas & corrections).conjuncts() {
            assert!(model.holds(lemma), "{lemma} in {model:?}");
        }
        let split = residues::split(condition);
        assert_eq!(model.value(split), Some(holds.into()), "{condition} as {split}");
    }
    assert!(corrected > 100);
}

#[test]
fn lemmas_about_folds_can_be_met_by_some_index() {
    let (list, hole) = (Column(Term::variable("a")), Term::variable("hole"));
    let x = Term::at(list, Term::index());
    for seed in 0..150 {
        let mut dice = Dice::seeded(seed, 0);
        let length = dice.between(0, 4);
        let mut model = Model::default().with([(hole, dice.between(-1, length))]);
        model.lists.insert(list, (0..length).map(|_| dice.between(-5, 9)).collect());
        let body = dice.pick(&[x, x.remainder(3), x.above(2).count(), x * Term::index()]);
        let op = dice.pick(&[FoldOp::Sum, FoldOp::Xor, FoldOp::Max]);
        let fold = Fold { op, from: 0.into(), to: length.into(), holes: vec![hole], body };
        let chosen = picks(&fold).into_iter().map(|pick| pick.lemma);
        for lemma in chosen.chain([fold_lemmas::lemmas(&[fold.clone().term()])]) {
            let indices =
                lemma.symbols().into_iter().filter(|symbol| ![list.0, hole].contains(symbol));
            let models = indices.fold(vec![model.clone()], |models, index| {
                models
                    .iter()
                    .flat_map(|model| (0..=length).map(|i| model.with([(index, i)])))
                    .collect()
            });
            assert!(models.iter().any(|model| model.holds(lemma)), "{lemma} in {model:?}");
        }
    }
}
