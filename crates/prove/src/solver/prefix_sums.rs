//! How sums over different stretches of one list are related.
//!
//! For a list `a`, the SMT solver gets a function `P` with `P(i + 1) = P(i) + a[i]`, and learns
//! that `sum(a[i:j])` is `P(j) - P(i)`. A sum over a list that a move has cut, shifted or joined is
//! first split into such stretches. The step of `P` is stated only near the ends of the stretches.

use std::collections::BTreeMap;

use boyi_term::{Column, Fold, Node, Term};

use super::instances::splits;

/// A sum whose body tests its index against more places than this, as in `x if i <= p else y`, gets
/// no lemmas about prefix sums.
const MAX_SPLITS: usize = 4;
/// For each end `e` of a stretch, the SMT solver is told `P(i + 1) = P(i) + a[i]` for `i` from
/// `e - 1` up to, but not including, `e + STEPS_AFTER`. Three indices are enough for a sum over
/// triples of neighbours: removing one element destroys three triples.
const STEPS_AFTER: i128 = 2;

/// The sum of `body` for each index from `from` up to `to`, where `from <= to`.
struct Stretch {
    body: Term,
    from: Term,
    to: Term,
}

impl Stretch {
    /// The same sum with its index shifted, so that equal sums get equal bodies. For example,
    /// `a[i + 1]` over `0..n` becomes `a[i]` over `1..n + 1`.
    fn aligned(self) -> Self {
        let offset = |part: Term| match *part.node() {
            Node::At(_, place) => Some(place - Term::index()).filter(|offset| !offset.has_index()),
            _ => None,
        };
        let offsets = self.body.parts().into_iter().filter_map(offset);
        let shift = offsets.min_by_key(|offset| offset.linear().0).unwrap_or(Term::int(0));
        let body = self.body.replace(Term::index(), Term::index() - shift);
        Self { body, from: self.from + shift, to: self.to + shift }
    }

    /// Cuts the sum after each of `places`, so that tests such as `index <= place` are constant
    /// within each part.
    fn split(self, mut places: Vec<Term>) -> Vec<Self> {
        let Some(place) = places.pop() else { return vec![self.aligned()] };
        let middle = (place + 1).greatest(self.from).least(self.to);
        let (later, earlier): (Vec<_>, Vec<_>) = (places.iter().copied())
            .filter(|&other| (other - place).constant().is_some())
            .partition(|&other| other.above(place).is_true());
        // Left of the cut, `index <= p` is true for `place` and every later place `p`. Right of the
        // cut, it is false for `place` and every earlier one.
        let side = |is_left: bool, decided: Vec<Term>, from, to| {
            let verdicts = decided.iter().chain([&place]).flat_map(|&last| {
                let test = Term::index().at_most(last);
                [(test, Term::truth(is_left)), (!test, Term::truth(!is_left))]
            });
            let body = self.body.substitute(&Vec::from_iter(verdicts));
            let open = places.iter().copied().filter(|other| !decided.contains(other));
            Self { body, from, to }.split(open.collect())
        };
        let mut parts = side(true, later, self.from, middle);
        parts.extend(side(false, earlier, middle, self.to));
        parts
    }
}

/// For each summand in one query, such as `a[i]`, the unknown function `P` that stands for its
/// prefix sums.
#[derive(Default)]
pub(super) struct PrefixSums(pub(super) BTreeMap<Term, Column>);

impl PrefixSums {
    /// Lemmas that relate each of `sums` to the others that add up the same body. No sum may skip
    /// an index or contain another fold. A sum's flag is `false` if the query only asks whether the
    /// sum is 0; two such sums are not related.
    pub(super) fn lemmas(&mut self, sums: &[(Fold, bool)]) -> Term {
        let stretches = |(fold, _): &(Fold, bool)| {
            let whole =
                Stretch { body: fold.body, from: fold.from, to: fold.to.greatest(fold.from) };
            let places = splits(fold);
            if places.len() <= MAX_SPLITS { whole.split(places) } else { Vec::new() }
        };
        let all = Vec::from_iter(sums.iter().map(stretches));
        let are_related = |a: usize, b: usize| {
            let is_shared = |own: &Stretch| {
                own.body.has_index() && all[b].iter().any(|other| other.body == own.body)
            };
            sums[a].0 != sums[b].0 && (sums[a].1 || sums[b].1) && all[a].iter().any(is_shared)
        };
        let mut lemmas = Vec::new();
        for nth in (0..sums.len()).filter(|&a| (0..sums.len()).any(|b| are_related(a, b))) {
            let parts = Vec::from_iter(all[nth].iter().map(|part| self.total(part, &mut lemmas)));
            lemmas.push(sums[nth].0.clone().term().equals(Term::sum(parts)));
        }
        Term::all(lemmas)
    }

    /// The value of `stretch`, as `P(to) - P(from)` for its prefix sums `P`. Adds
    /// `P(i + 1) == P(i) + body(i)` to `lemmas` for each `i` near its ends.
    fn total(&mut self, &Stretch { body, from, to }: &Stretch, lemmas: &mut Vec<Term>) -> Term {
        if let Some(value) = body.constant() {
            return (to - from) * value;
        }
        let column = *self.0.entry(body).or_insert_with(|| Column(Term::variable("prefix")));
        let prefix = |end: Term| Term::at(column, end);
        for index in [from, to].into_iter().flat_map(|end| (-1..STEPS_AFTER).map(move |d| end + d))
        {
            let element = body.replace(Term::index(), index);
            lemmas.push(prefix(index + 1).equals(prefix(index) + element));
        }
        let total = prefix(to) - prefix(from);
        lemmas.extend((body.bounds().lo >= 0).then(|| total.at_least(0)));
        total
    }
}
