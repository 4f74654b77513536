//! Relations between the folds of one list, such as "if the maximum is at most 1, so is the xor".
//! Each is proved by induction on the list, so it holds for any part of the list too.

use crate::setting::Setting;
use crate::solver::{Decider, Decision, Effort, closed_folds, has_inner_fold};
use crate::stop::Stepped;
use boyi_term::{Fold, FoldOp, Model, Node, Term};

/// Relations are sought among at most this many folds.
const MAX_FOLDS: usize = 5;

/// Folds over the same range, and the relations that hold between them over any subset of that
/// range.
struct Family {
    folds: Vec<Fold>,
    /// A variable for the value of each fold, and one more for the number of elements.
    variables: Vec<Term>,
    relations: Vec<Term>,
}

/// Proved relations between folds. They hold under the hypothesis that was given to `find`.
#[derive(Default)]
pub(crate) struct Relations(Vec<Family>);

/// Whether `fold` aggregates the values of elements. One that finds an index, or that ranges over
/// pairs, does not.
fn is_of_values(fold: &Fold) -> bool {
    let is_place = |part: &Term| match *part.node() {
        Node::IfElse(_, a, b) => {
            [a, b].iter().any(|x| x.linear().1.iter().any(|x| x.0 == Term::index()))
        }
        _ => false,
    };
    let finds_a_place = fold.op == FoldOp::Max && is_place(&fold.body);
    !finds_a_place && !has_inner_fold(fold)
}

impl Relations {
    /// Finds and proves relations between the folds in `term`, assuming `hypothesis`, which must
    /// hold in each of `samples`.
    pub(crate) fn find(
        setting: &Setting,
        decider: &mut Decider,
        hypothesis: Term,
        term: Term,
        samples: &[Model],
    ) -> Stepped<Self> {
        let mut groups: Vec<Vec<Fold>> = Vec::new();
        for fold in closed_folds(term).into_iter().filter(is_of_values) {
            let fold = Fold { holes: Vec::new(), ..fold };
            match groups.iter_mut().find(|own| (own[0].from, own[0].to) == (fold.from, fold.to)) {
                Some(group) if group.len() == MAX_FOLDS || group.contains(&fold) => {}
                Some(group) => group.push(fold),
                None => groups.push(vec![fold]),
            }
        }
        let outer = std::mem::replace(&mut decider.topic, "folds".to_owned());
        let mut families: Vec<_> = groups.into_iter().map(Family::suggested).collect();
        for family in &mut families {
            samples.iter().for_each(|sample| family.sift(sample));
            family.drop_weaker();
            family.prove(setting, decider, hypothesis)?;
        }
        decider.topic = outer;
        Ok(Self(families))
    }

    /// Adds the relations between its folds to `condition`, which must imply the hypothesis given
    /// to `find`.
    pub(crate) fn strengthen(&self, condition: Term) -> Term {
        let (present, mut facts) = (condition.folds(), vec![condition]);
        for family in &self.0 {
            let is_member = |fold: &&Fold| {
                family.folds.contains(&Fold { holes: Vec::new(), ..(*fold).clone() })
            };
            for member in present.iter().filter(is_member) {
                let like =
                    |fold: &Fold| Fold { holes: member.holes.clone(), ..fold.clone() }.term();
                let values = family.folds.iter().map(like).chain([member.size()]);
                facts.push(family.said_of(values, Term::all(family.relations.clone())));
            }
        }
        Term::all(facts)
    }
}

impl Family {
    fn suggested(folds: Vec<Fold>) -> Self {
        let variables: Vec<_> = (0..=folds.len()).map(|_| Term::variable("fold")).collect();
        let is_extreme = |nth: usize| folds.get(nth).is_some_and(|fold| fold.op == FoldOp::Max);
        let (mut premises, mut conclusions) = (Vec::new(), Vec::new());
        for (i, &a) in variables.iter().enumerate() {
            premises.extend([a.at_most(0), a.at_most(1)]);
            premises.extend(is_extreme(i).then(|| a.at_most(-1)));
            conclusions.extend([a.at_least(0), a.at_most(0), a.at_least(1), a.at_most(1)]);
            for (j, &b) in variables[..i].iter().enumerate() {
                conclusions.extend([a.at_most(b), b.at_most(a)]);
                if !is_extreme(i) && !is_extreme(j) {
                    // Suggest that two folds have the same parity, with or without the length
                    // added. The latter relates `sum(a) - len(a)` to a fold of `x - 1`.
                    let gaps = [a - b, a - b - variables[folds.len()]];
                    conclusions.extend(gaps.map(|gap| gap.remainder(2).equals(0)));
                }
            }
        }
        let mut relations = conclusions.clone();
        for premise in premises {
            relations.extend(conclusions.iter().map(|&conclusion| premise.implies(conclusion)));
        }
        relations.retain(|relation| !relation.is_true());
        Self { folds, variables, relations }
    }

    fn said_of(&self, values: impl IntoIterator<Item = Term>, relation: Term) -> Term {
        relation.substitute(&self.variables.iter().copied().zip(values).collect::<Vec<_>>())
    }

    /// The values of the folds and of the count once the element at `index` is added, given their
    /// values `before`.
    fn extended(&self, before: &[Term], index: Term) -> Vec<Term> {
        let grown = |(fold, &total): (&Fold, _)| fold.op.combine(total, fold.element(index));
        let folds = self.folds.iter().zip(before).map(grown);
        folds.chain([before[self.folds.len()] + 1]).collect()
    }

    fn empty(&self) -> Vec<Term> {
        self.folds.iter().map(|fold| Term::int(fold.op.identity())).chain([Term::int(0)]).collect()
    }

    fn keep_true_of(&mut self, values: &[Term], model: &Model) -> bool {
        let values: Option<Vec<_>> = values.iter().map(|&value| model.value(value)).collect();
        let Some(values) = values else { return false };
        let model = Model::default().with(self.variables.iter().copied().zip(values));
        let before = self.relations.len();
        let mut evaluator = model.evaluator();
        self.relations.retain(|&relation| evaluator.holds(relation));
        self.relations.len() < before
    }

    /// Drops the relations that fail on some stretch of the list in `sample`.
    fn sift(&mut self, sample: &Model) {
        let ends = sample.value(self.folds[0].from).zip(sample.value(self.folds[0].to));
        let Some((from, to)) = ends else { return };
        let to = to.min(from.saturating_add(8));
        for first in from..to {
            let mut totals = self.empty();
            for index in first..to {
                totals = self.extended(&totals, Term::int(index));
                self.keep_true_of(&totals, sample);
            }
        }
    }

    /// Drops the relations that are false for an empty list, and each implication whose conclusion
    /// is a relation by itself.
    fn drop_weaker(&mut self) {
        self.keep_true_of(&self.empty(), &Model::default());
        let all = self.relations.clone();
        let size = self.variables[self.folds.len()];
        self.relations.retain(|&relation| {
            let literals = (!relation).conjuncts();
            let is_plain =
                literals.len() > 1 && literals.iter().any(|&literal| all.contains(&!literal));
            let is_about_one = literals.len() > 1 && relation.symbols().len() == 1;
            !is_plain
                && !is_about_one
                && (!literals.contains(&size.at_most(0)) || literals.len() == 1)
        });
    }

    /// The induction step: drops relations until those that are left stay true when any one element
    /// is added to the folds.
    fn prove(&mut self, setting: &Setting, decider: &mut Decider, hypothesis: Term) -> Stepped<()> {
        let index = Term::variable("i");
        let after = self.extended(&self.variables, index);
        while !self.relations.is_empty() {
            let all = Term::all(self.relations.clone());
            let breach =
                hypothesis & self.folds[0].covers(index) & all & !self.said_of(after.clone(), all);
            match setting.decide(decider, breach, &after, Effort::Brief)? {
                Decision::Never => break,
                other => {
                    if !other.hint().is_some_and(|model| self.keep_true_of(&after, &model)) {
                        self.relations.clear();
                    }
                }
            }
        }
        Ok(())
    }
}
