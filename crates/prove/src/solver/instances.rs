//! What the SMT solver is told about folds, which it sees as fresh integers.
//!
//! A fold speaks of all elements of a list, but queries have no quantifiers. For `m = max(a)`,
//! "some element equals `m`" becomes the lemma `a[j] == m` for a fresh index `j`, and "no element
//! exceeds `m`" becomes `a[i] <= m` for each index `i` that the query names. Those lemmas may name
//! further indices, so they are added in rounds, called *generations*. Every lemma is true of all
//! lists, for some value of its fresh indices.

use boyi_term::{Column, Fold, FoldOp, Node, Term, subterms};
use hashbrown::HashSet;

use super::picks::{explaining, has_inner_fold};
use super::prefix_sums::PrefixSums;
use super::usage::{Detail, Helps, Scanner, Usage};
use crate::tuning;

/// The indices at which a move changes a list. A proof seldom needs to combine the lemmas for two
/// different changes, and not combining them keeps the number of lemmas linear.
type Change = Vec<Term>;

/// A list element, such as `a[i]`, that occurs in the query.
struct Named {
    column: Column,
    index: Term,
    change: Change,
}

/// A fold that is an upper bound on each of its elements: a maximum, or a sum of numbers that are
/// not negative.
struct Ceiling {
    total: Term,
    fold: Fold,
    change: Change,
    /// Whether the fold is a count, and the query only asks if it is 0.
    is_test: bool,
    /// The elements that its body reads, as terms of its index.
    reads: Vec<(Column, Term)>,
}

#[derive(Default)]
pub(super) struct Instances {
    scanner: Scanner,
    places: Vec<Named>,
    ceilings: Vec<Ceiling>,
    /// The indices at which to state the bound "element <= total" for a fold whose body reads no
    /// list.
    indices: Vec<Term>,
    /// The fresh index variables that lemmas have introduced, such as `j` in `a[j] == max(a)`.
    picked: Vec<Term>,
    /// Which kinds of lemma have been added for which term, so that none is added twice.
    treated: HashSet<(Term, Treatment)>,
    /// The folds that skip no index and contain no other fold. The flag is `false` if the query
    /// only asks whether the fold is 0.
    plain: Vec<(Fold, bool)>,
    prefix_sums: PrefixSums,
    lemmas: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Treatment {
    Joined,
    Listed { is_numeric: bool },

    Explained,
    Counted(Helps, Detail),
    Ceiling { is_test: bool },
    Instance { index: Term, is_test: bool },
    Named,
}

impl Instances {
    /// The first generation of lemmas for `condition`, and for `wanted`, whose values are asked
    /// for.
    pub(super) fn of(condition: Term, wanted: &[Term]) -> Self {
        let mut instances = Self::default();
        wanted.iter().for_each(|&term| instances.scanner.scan_value(term));
        instances.scanner.scan(condition, Helps::Larger, Detail::All);
        instances.take_in(&Change::new());

        // A nested fold over a list that a move has changed needs many lemmas, and a proof can
        // often do without them. So leave such folds to the next generation.
        let is_costly =
            |ceiling: &Ceiling| !ceiling.change.is_empty() && has_inner_fold(&ceiling.fold);
        let (costly, cheap) =
            std::mem::take(&mut instances.ceilings).into_iter().partition(is_costly);
        instances.ceilings = cheap;
        instances.deepen();
        instances.ceilings.extend::<Vec<_>>(costly);
        instances
    }

    pub(super) fn lemmas(&mut self) -> Term {
        let sums = self.plain.iter().filter(|plain| plain.0.op == FoldOp::Sum);
        Term::all(self.lemmas.clone()) & self.prefix_sums.lemmas(&Vec::from_iter(sums.cloned()))
    }

    /// Every element that the lemmas name.
    pub(super) fn elements(&self) -> Vec<Term> {
        self.places.iter().map(|place| Term::at(place.column, place.index)).collect()
    }

    /// For each element `a[i]` that the lemmas mention, adds `a[i - 1]` and `a[i + 1]`, so that the
    /// next lemmas cover them too.
    pub(super) fn add_neighbours(&mut self) {
        for nth in 0..self.places.len() {
            let Named { column, index, ref change } = self.places[nth];
            let change = change.clone();
            for offset in [-1, 1] {
                self.scanner.scan_value(Term::at(column, index + offset));
            }
            self.take_in(&change);
        }
    }

    /// Adds a round of lemmas such as `a[i] <= max(a)`: one for each fold that bounds its elements,
    /// and each element mentioned so far. Returns `false` if there were none to add.
    pub(super) fn deepen(&mut self) -> bool {
        let (lemmas, places, indices) = (self.lemmas.len(), self.places.len(), self.indices.len());
        let mut next = 0;
        // Instantiating a nested fold adds its inner fold to `ceilings`, which therefore grows
        // during the loop.
        while next < self.ceilings.len() && self.lemmas.len() < tuning::MAX_INSTANCES {
            for (index, change) in self.indices_for(&self.ceilings[next], places, indices) {
                self.instantiate(next, index, &change);
            }
            next += 1;
        }
        self.lemmas.len() > lemmas
    }

    fn indices_for(&self, ceiling: &Ceiling, places: usize, indices: usize) -> Vec<(Term, Change)> {
        let own = &ceiling.change;
        if ceiling.reads.is_empty() {
            let all = self.indices[..indices].iter().copied().chain([ceiling.fold.from]);
            return all.map(|index| (index, own.clone())).collect();
        }
        let mut found = Vec::new();
        for place in &self.places[..places] {
            let is_related = own.is_empty()
                || place.change.is_empty()
                || own.iter().any(|split| place.change.contains(split));
            let change = if own.is_empty() { &place.change } else { own };
            for &(_, read) in
                ceiling.reads.iter().filter(|read| read.0 == place.column && is_related)
            {
                found.push((index_reading(read, place.index), change.clone()));
            }
        }
        found
    }

    fn instantiate(&mut self, ceiling: usize, index: Term, change: &Change) {
        let Ceiling { total, ref fold, is_test, .. } = self.ceilings[ceiling];
        let covers = fold.covers(index);
        if covers.is_false()
            || !self.treated.insert((total, Treatment::Instance { index, is_test }))
        {
            return;
        }
        let element = fold.element(index);
        // If the query only asks whether the total is 0, a weaker lemma without arithmetic is
        // enough, and is quicker.
        let bound =
            if is_test { element.above(0).implies(total.above(0)) } else { element.at_most(total) };
        self.lemmas.push(covers.implies(bound));
        self.scanner.scan(
            element,
            Helps::Smaller,
            if is_test { Detail::UpTo(0) } else { Detail::All },
        );
        self.take_in(change);
    }

    /// Records the list elements that the scanner has found, and adds lemmas for the folds that it
    /// has found. `change` has the indices that a move changes in the lemma where they occur.
    fn take_in(&mut self, change: &Change) {
        for element in std::mem::take(&mut self.scanner.elements) {
            if let Node::At(column, index) = *element.node()
                && self.treated.insert((element, Treatment::Named))
            {
                self.places.push(Named { column, index, change: change.clone() });
                // A grid cell has the index `row * stride + column`. Record `row` too: the outer
                // fold over rows reads no cell directly, so it would not get this index otherwise.
                let rows = index.linear().1.into_iter().filter(|part| part.1 > 1);
                self.indices.extend(rows.map(|part| part.0));
            }
        }
        for usage in std::mem::take(&mut self.scanner.folds) {
            let Some(fold) = usage.fold.as_fold() else { continue };
            let mut own = change_of(&fold);
            own.retain(|place| !self.picked.contains(place));
            let change = if change.is_empty() || !own.is_empty() && !has_inner_fold(&fold) {
                own
            } else {
                change.clone()
            };
            self.treat(usage, fold, &change);
            self.take_in(&change);
        }
    }

    fn treat(&mut self, Usage { fold: total, helps, detail }: Usage, fold: Fold, change: &Change) {
        let is_count = fold.op == FoldOp::Sum && fold.body.bounds().lo >= 0;
        let is_numeric = detail != Detail::UpTo(0) || !is_count;
        if is_numeric && !has_inner_fold(&fold) && self.treated.insert((total, Treatment::Joined)) {
            self.join_holes(total, &fold, detail == Detail::Residue);
        }
        // Only a remainder of this sum matters, and the sum skips some indices (its `holes`).
        // `join_holes` has tied it to the whole sum, and lemmas about single elements would not
        // help.
        if detail == Detail::Residue
            && fold.op == FoldOp::Sum
            && !fold.holes.is_empty()
            && !has_inner_fold(&fold)
        {
            return;
        }
        if fold.holes.is_empty()
            && !has_inner_fold(&fold)
            && self.treated.insert((total, Treatment::Listed { is_numeric }))
        {
            self.plain.push((fold.clone(), is_numeric));
            if is_count && is_numeric && fold.body.bounds().hi == 1 {
                self.lemmas.push(total.at_most(fold.size()));
            }
        }
        let is_monotone = is_count || fold.op == FoldOp::Max;
        // A fold that skips some indices (its `holes`), and is neither a count nor a choice, needs
        // no fresh index of its own. `join_holes` ties it to the whole fold, whose lemmas cover it.
        let is_plain = !is_count && !matches!(fold.body.node(), Node::IfElse(..));
        let is_joined = is_plain && !fold.holes.is_empty() && !has_inner_fold(&fold);
        if (helps == Helps::Larger || !is_monotone)
            && !is_joined
            && self.treated.insert((total, Treatment::Explained))
        {
            for pick in explaining(&fold) {
                self.lemmas.push(pick.lemma());
                self.indices.push(pick.index);
                self.picked.push(pick.index);
                self.scanner.scan(fold.element(pick.index), Helps::Larger, Detail::UpTo(0));
            }
        }
        if let (true, Detail::UpTo(most @ 1..)) = (is_count, detail) {
            if self.treated.insert((total, Treatment::Counted(helps, detail))) {
                self.count(total, &fold, helps, most);
            }
        } else if helps == Helps::Smaller
            && is_monotone
            && self.treated.insert((total, Treatment::Ceiling { is_test: !is_numeric }))
        {
            let reads = reads(&fold);
            for &(column, read) in &reads {
                for index in edges(&fold) {
                    self.scanner.scan_value(Term::at(column, read.replace(Term::index(), index)));
                }
            }
            self.ceilings.push(Ceiling {
                total,
                fold,
                change: change.clone(),
                is_test: !is_numeric,
                reads,
            });
        }
    }

    /// For each index `h` that `fold` skips, adds a lemma such as `sum(a) == total + a[h]`, where
    /// `total` is the value of `fold`. Also says what `total` is if no element is left.
    fn join_holes(&mut self, total: Term, fold: &Fold, is_residue: bool) {
        for &hole in &fold.holes {
            let mut wider = fold.clone();
            wider.holes.retain(|&other| other != hole);
            let joined = fold.op.combine(wider.share(hole), total);
            let wider = wider.term();
            let is_empty = fold.size().at_most(0);
            self.lemmas
                .extend([wider.equals(joined), is_empty.implies(total.equals(fold.op.identity()))]);
            self.indices.push(hole);
            let detail = if is_residue { Detail::Residue } else { Detail::All };
            for helps in [Helps::Larger, Helps::Smaller] {
                [wider, joined].into_iter().for_each(|side| self.scanner.scan(side, helps, detail));
            }
        }
    }

    /// Adds the lemma that a count is one positive element plus the count of the rest. Repeating
    /// that decides tests such as `count >= 2`.
    fn count(&mut self, total: Term, fold: &Fold, helps: Helps, most: i128) {
        let Some(pick) = explaining(fold).into_iter().next() else { return };
        let (share, rest) = (fold.share(pick.index), fold.without(pick.index).term());
        self.lemmas.extend([pick.lemma(), total.equals(share + rest)]);
        self.indices.push(pick.index);
        self.picked.push(pick.index);
        self.scanner.scan(share, Helps::Larger, Detail::UpTo(0));
        self.scanner.scan(share, helps, Detail::UpTo(most));
        self.scanner.scan(rest, helps, Detail::UpTo(most - 1));
    }
}

fn reads(fold: &Fold) -> Vec<(Column, Term)> {
    let i = Term::variable("i");
    let read = |part: Term| match *part.node() {
        Node::At(column, index) if !index.has_index() && index.mentions(i) => {
            Some((column, index.replace(i, Term::index())))
        }
        _ => None,
    };
    fold.element(i).parts().into_iter().filter_map(read).collect()
}

/// Solves `read == target` for the fold's index `i`. If `read` is `n - 1 - i`, the result is
/// `n - 1 - target`. Falls back to `target` if `read` is not linear in `i`.
fn index_reading(read: Term, target: Term) -> Term {
    let index = Term::index();
    let factor = read.linear().1.into_iter().find(|part| part.0 == index).map_or(0, |part| part.1);
    let offset = read - index * factor;
    if factor == 0 || offset.has_index() { target } else { (target - offset).quotient(factor) }
}

/// Each `t` for which the body of `fold` tests `index <= t`. Such tests come from a list that was
/// cut or joined, as in `a[:i] + a[i + 1:]`.
pub(super) fn splits(fold: &Fold) -> Vec<Term> {
    let split = |part: Term| {
        let Node::AtMostZero(x) = *part.node() else { return None };
        let index = Term::index();
        [index - x, index + x - 1].into_iter().find(|t| !t.has_index())
    };
    subterms(&[fold.body], |part| part.has_index() && part.as_fold().is_none())
        .into_iter()
        .filter(|part| part.has_index())
        .filter_map(split)
        .collect()
}

/// The indices at which the body of `fold` begins, ends or changes its form.
fn edges(fold: &Fold) -> Vec<Term> {
    let inner = splits(fold).into_iter().flat_map(|split| [split, split + 1]);
    let ends = [fold.from, fold.to - 1]
        .into_iter()
        .filter(|_| fold.op == FoldOp::Max || !splits(fold).is_empty());
    inner.chain(ends.filter(|_| !has_inner_fold(fold))).collect()
}

fn change_of(fold: &Fold) -> Change {
    let without_constant = |place: Term| Term::combination(0, &place.linear().1);
    let places = fold.holes.iter().copied().chain(splits(fold)).map(without_constant);
    places.filter(|place| place.constant().is_none()).collect()
}
