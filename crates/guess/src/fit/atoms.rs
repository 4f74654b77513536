//! Lists the *atoms*, from which terms are built: numbers, letters and truth values that are read
//! off an input, as `n` and `max(a)` are, or off a *view* of one, such as `sorted(a)`.

use std::hash::BuildHasher;

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Extent, Node, Operator, Sort, Subroutine, Written};
use hashbrown::HashMap;

use super::bench::{Bench, View};
use super::grammar::Vocabulary;
use super::views::{self, few_items, mapped};
use super::{Stage, Task, folds, symmetry};
use crate::formula::substituted;
use crate::inputs::{FormulaInput, NUMBER_COST, Shape};
use crate::vocabulary::graphs::{DIAMETER, DISTANCES, SUBTREE_VALUES, columns};
use crate::vocabulary::lists::{
    ALTERNATING_SUM, FIRST_RUN, GCD_OF, INVERSIONS, MEX, MIDDLE, MIRROR_MISMATCHES, OCCURRENCES,
    OR_ZERO, PLACE_OF_MAX, PLACE_OF_MIN, REMOVABLE_PAIRS, SHARED, SPAN_OF, WITH_TOP_XOR_BIT,
};
use crate::vocabulary::{longest, shortest};

/// The fewest bits that a function of a sequence adds to the sequence's own cost. That is for
/// `len`.
const CHEAPEST_MEASURE: u32 = 2;
/// The most bits that a sequence made from an input may cost, counting every operation that builds
/// it, such as sorting and then slicing.
const MAX_VIEW_COST: u32 = 8;
/// The extra cost of a numeric input that seems not to matter by itself: adding 1 to it, alone or
/// together with another input, changed no answer.
const IDLE_COST: u32 = 2;

type Measure = (u32, fn(Written) -> Written);

const OF_ANY_ITEMS: &[Measure] = &[
    (3, |a| a.minimum()),
    (3, |a| a.maximum()),
    (3, |a| a.at(0)),
    (3, |a| a.back(1)),
    (4, |a| a.distinct().length()),
    (4, |a| a.every(2).equals(a.skip(1).every(2))),
    (5, |a| a.at(1)),
    (5, |a| a.back(2)),
    (5, |a| MIDDLE.of(a)),
    (5, |a| a.count_of(a.minimum())),
    (5, |a| a.count_of(a.maximum())),
    (6, |a| MIDDLE.of(a.reversed())),
    (6, |a| a.at(2)),
    (6, |a| a.back(3)),
];

const SUMS: &[Measure] =
    &[(3, |a| a.sum()), (4, |a| ALTERNATING_SUM.of(a)), (5, |a| ALTERNATING_SUM.of(a.reversed()))];

const OF_NUMBERS: &[Measure] = &[
    (3, |a| a.xor_all()),
    (4, |a| a.maximum() - a.minimum()),
    (5, |a| GCD_OF.of(a)),
    (5, |a| MEX.of(a)),
    (5, |a| MEX.of(a.concat(Written::list([0])))),
    (5, |a| WITH_TOP_XOR_BIT.of(a)),
    (6, |a| a.xor_all().among(a)),
];

/// Functions of a list that depend on the order of the items. On a sorted list they would only be
/// obscure ways to say something simpler.
const OF_ITEMS_IN_ORDER: &[Measure] = &[
    (4, |a| FIRST_RUN.of(a)),
    (4, |a| FIRST_RUN.of(a.reversed())),
    (4, |a| a.equals(a.reversed())),
    (4, |a| a.at(0).equals(a.back(1))),
    (5, |a| a.equals(a.sorted())),
    (5, |a| PLACE_OF_MIN.of(a)),
    (5, |a| PLACE_OF_MAX.of(a)),
    (6, |a| PLACE_OF_MIN.of(a.reversed())),
    (6, |a| PLACE_OF_MAX.of(a.reversed())),
    (6, |a| MIRROR_MISMATCHES.of(a)),
    (6, |a| REMOVABLE_PAIRS.of(a)),
    (6, |a| INVERSIONS.of(a)),
];

/// A list of atoms (values such as `max(a)`) without duplicates. An atom that equals an earlier one
/// on every example is added only if it is cheaper.
#[derive(Default)]
pub(super) struct Atoms {
    all: Vec<Candidate>,
    /// The least cost that is known for each hash of values.
    costs: HashMap<u64, u32>,
}

impl Atoms {
    /// Whether `cost` is the lowest so far for an atom with these values. It records that cost.
    pub(super) fn admits(&mut self, sort: Sort, values: &[i64], cost: u32) -> bool {
        let hash = self.costs.hasher().hash_one((sort, values));
        let known = self.costs.entry(hash).or_insert(u32::MAX);
        cost < std::mem::replace(known, cost.min(*known))
    }

    /// Adds an atom that has been [admitted](Self::admits).
    pub(super) fn push(&mut self, atom: Candidate) {
        self.all.push(atom);
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    fn extend(&mut self, atoms: impl IntoIterator<Item = Candidate>) {
        for atom in atoms {
            if self.admits(atom.term.sort(), &atom.values, atom.cost) {
                self.push(atom);
            }
        }
    }
}

/// The values, such as `n` or `max(sorted(a)[::2])`, from which terms are built. If there are more
/// than `stage` allows, those that are read off the costliest sequences are left out.
pub(super) fn of_inputs(task: &Task, stage: &Stage, vocabulary: &Vocabulary) -> Vec<Candidate> {
    let (mut bench, mut atoms) = (Bench::new(task), Atoms::default());
    let scalars = of_scalars(&bench);
    let numbers = Vec::from_iter(scalars.iter().filter(|atom| atom.is_integer()).cloned());
    atoms.extend(scalars);
    atoms.extend(task.hunches.iter().filter_map(|&term| bench.atom(term, NUMBER_COST)));
    atoms.extend(of_periods(&bench, &numbers));
    for place in 0..task.inputs.len() {
        atoms.extend(of_whole_input(&bench, place));
    }
    let Some(view_cost) = stage.atom_cost.checked_sub(CHEAPEST_MEASURE + 1) else {
        return atoms.all;
    };
    let views = views::within(&mut bench, view_cost.min(MAX_VIEW_COST));
    for view in &views {
        if atoms.len() < stage.atoms / 2 && !task.effort.is_over() {
            atoms.extend(measures(&mut bench, view, stage.atom_cost - view.cost));
        }
    }
    folds::add(&mut atoms, &bench, &views, &numbers, stage, vocabulary);
    atoms.all
}

/// Atoms for the scalar inputs, and for terms that their symmetries suggest. If `a` and `b` can be
/// swapped, for example, `min(a, b)` becomes an atom.
fn of_scalars(bench: &Bench) -> Vec<Candidate> {
    let (task, inputs) = (bench.task, bench.task.inputs);
    let offsets = symmetry::offsets(task);
    let mut all = Vec::new();
    for (place, input) in inputs.iter().enumerate().filter(|one| one.1.shape == Shape::Scalar) {
        let is_idle = offsets.iter().any(|pair| pair.contains(&place))
            || (input.is_number() && symmetry::can_be_raised(task, &[place], 1));
        all.push((input.cost + if is_idle { IDLE_COST } else { 0 }, input.term));
    }
    all.extend(offsets.iter().map(|&[a, b]| (NUMBER_COST, inputs[b].term - inputs[a].term)));
    // On a board, the answer usually depends on how far coordinates are from the edges and from
    // each other.
    for input in inputs.iter().filter(|input| input.is_number() && task.has_only_numbers()) {
        let Some([low, high]) = input.margins else { continue };
        all.extend([(3, low), (3, high), (5, low.least(high)), (5, low.greatest(high))]);
        all.extend(input.peers.iter().map(|&peer| (4, (input.term - inputs[peer].term).abs())));
    }
    if let [a, b] = symmetry::interchangeable(task)[..] {
        let (a, b) = (inputs[a].term, inputs[b].term);
        all.extend([a.least(b), a.greatest(b), (a - b).abs()].map(|term| (NUMBER_COST + 1, term)));
    }
    all.into_iter().filter_map(|(cost, term)| bench.atom(term, cost)).collect()
}

/// The remainder and the quotient of each of `numbers` by each likely period, such as
/// `n % (l + r)`.
fn of_periods(bench: &Bench, numbers: &[Candidate]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (cost, period) in
        views::periods(bench).into_iter().filter(|_| bench.task.has_only_numbers())
    {
        all.extend(bench.atom(period, cost.min(4)).filter(|_| period.as_variable().is_none()));
        for number in numbers.iter().filter(|number| !period.mentions(*number.term)) {
            all.extend(bench.atom(number.term % period, number.cost + cost));
            all.extend(bench.atom(number.term / period, number.cost + cost + 1));
        }
    }
    all
}

/// If reversing a sequence never changes the answer, a formula is unlikely to read just one end. So
/// this offers terms such as `min(a[0], a[-1])`.
fn of_either_end(bench: &Bench, place: usize) -> Vec<(u32, Written)> {
    if !symmetry::is_reversible(bench.task, place) {
        return Vec::new();
    }
    let items = bench.task.inputs[place].term;
    let ends =
        [[items.at(0), items.back(1)], [FIRST_RUN.of(items), FIRST_RUN.of(items.reversed())]];
    ends.into_iter().flat_map(|[a, b]| [(4, a.least(b)), (4, a.greatest(b))]).collect()
}

/// Values that are read off a graph or a grid, such as a diameter, or off a sequence together with
/// another input, such as `a[k - 1]`.
fn of_whole_input(bench: &Bench, place: usize) -> Vec<Candidate> {
    let inputs = bench.task.inputs;
    let (input, term) = (&inputs[place], inputs[place].term);
    let pointers = Vec::from_iter(inputs.iter().filter(|other| other.points_into.contains(&place)));
    // Interval arithmetic cannot show that an index field lies within its sequence, but the format
    // guarantees it. Such terms skip the safety check.
    let mut trusted: Vec<(u32, Written, Extent)> = Vec::new();
    let mut plain: Vec<(u32, Written)> = Vec::new();
    match input.shape {
        Shape::Sequence => {
            trusted.extend(pointers.iter().map(|k| (4, term.at(k.term - 1), input.extent.item())));
            plain.extend(of_either_end(bench, place));
            let is_alike =
                |other: &&FormulaInput| other.is_sequence() && other.term.sort() == term.sort();
            for other in inputs[..place].iter().filter(is_alike).map(|other| other.term) {
                plain.extend([(3, other.equals(term)), (4, other.equals(term.reversed()))]);
                plain.push((4, SHARED.of_item(other, term)));
                plain.push((5, SHARED.of_item(other.distinct(), term)));
            }
        }
        Shape::Graph { is_tree, is_directed } => {
            let count = |least: Int| Extent::number(least, longest(input.extent).saturating_mul(2));
            plain.extend((is_tree && !is_directed).then(|| (3, DIAMETER.call(&[term]))));
            let ends = [Written::int(1), term.length() - 1];
            let roots = Vec::from_iter(pointers.iter().map(|pointer| pointer.term).chain(ends));
            for (nth, &root) in roots.iter().enumerate() {
                trusted.push((3, term.at(root).length(), count(0)));
                let own =
                    |values: &Subroutine| (4, values.call(&[term, root]).at(root - 1), count(0));
                trusted.extend(SUBTREE_VALUES.iter().filter(|_| is_tree).map(own));
                let distance = |&to: &Written| DISTANCES.call(&[term, root]).at(to - 1);
                trusted.extend(roots[..nth].iter().map(|to| (3, distance(to), count(-1))));
            }
        }
        Shape::Grid { is_rectangle: true } => {
            let row = Written::local("row", term.sort().item().unwrap_or(Sort::LIST));
            let marks: Vec<Written> = match &input.alphabet[..] {
                [] => vec![Written::int(1)],
                letters => letters.iter().take(3).map(|&letter| Written::letter(letter)).collect(),
            };
            for (lines, mark) in
                marks.iter().flat_map(|&mark| [(term, mark), (columns(term), mark)])
            {
                plain.push((4, lines.each(&[row], !mark.among(row)).sum()));
            }
        }
        _ => {}
    }
    let plain = plain.into_iter().filter_map(|(cost, term)| bench.atom(term, input.cost + cost));
    let trusted =
        trusted.into_iter().filter_map(|(cost, t, extent)| bench.trusted(t, cost, extent));
    plain.chain(trusted).collect()
}

/// The values that are read off the sequence `view`, such as its maximum or its length, by
/// functions that cost at most `room` bits.
fn measures(bench: &mut Bench, view: &View, room: u32) -> Vec<Candidate> {
    let held = bench.hold(view);
    // Skip sums over `x - 1 for x in b`, which read better as `sum(b) - len(b)`.
    let is_shifted = matches!(view.term.node(), Node::Each(each)
        if matches!(each.body.node(), Node::Apply(Operator::Subtract, sides) if sides[1].constant().is_some()));
    let sums = SUMS.iter().filter(|_| !is_shifted);
    let of_numbers = sums.chain(OF_NUMBERS).filter(|_| view.has_numbers());
    let in_order = OF_ITEMS_IN_ORDER.iter().filter(|_| view.keeps_order);
    let affordable = OF_ANY_ITEMS.iter().chain(of_numbers).chain(in_order).filter(|m| m.0 <= room);
    let mut all = Vec::from_iter(affordable.map(|&(cost, measure)| (cost, measure(held))));
    // Skip the length of a slice, which reads better as arithmetic. Skip that of a sorted or
    // reversed list too, which is the length of the original.
    let has_known_length = matches!(
        view.term.node(),
        Node::Apply(
            Operator::Skip
                | Operator::Take
                | Operator::Every
                | Operator::Sorted
                | Operator::Reversed,
            _
        )
    );
    all.extend((!has_known_length).then(|| (CHEAPEST_MEASURE, held.length())));
    let few = few_items(view, bench.task.inputs);
    for &wanted in &few {
        if view.cost == 0 && view.keeps_order {
            let pairs = few.iter().map(|&next| (5, vec![wanted, next]));
            let patterns = pairs.chain([(6, vec![wanted; 3])]);
            all.extend(
                patterns.map(|(cost, all)| (cost, OCCURRENCES.of_item(held, Written::list(all)))),
            );
        }
        all.push((3, held.count_of(wanted)));
        all.extend(view.keeps_order.then(|| (5, SPAN_OF.of_item(held, wanted))));
    }
    if view.has_numbers() {
        all.extend(bench.counts().map(|number| (4, number.term.among(held))));
        // How many items can be paired off so that each pair adds up to a number of the input.
        let totals = bench.counts().filter(|number| !number.is_length && !view.keeps_order);
        all.extend(totals.map(|k| (6, SHARED.of_item(held, mapped(held, |x| k.term - x)))));
        // The list may be too short to have a maximum, or a first or second item. Offer versions in
        // which the missing item counts as 0.
        let (some, zero) = (OR_ZERO.of(held), Written::list([0]));
        match shortest(view.extent) {
            0 => {
                let ends = [some.maximum(), some.minimum(), some.at(0), some.back(1)];
                let zeros = Written::list([0, 0]);
                all.extend(ends.map(|end| (4, end)));
                all.extend([held.concat(zeros).at(1), zeros.concat(held).back(2)].map(|x| (5, x)));
            }
            1 => all.extend([held.concat(zero).at(1), zero.concat(held).back(2)].map(|x| (5, x))),
            _ => {}
        }
    }
    let measure = |(cost, term): (u32, Written)| {
        let atom = (cost <= room).then(|| bench.atom(term, view.cost + cost))??;
        Some(Candidate { term: substituted(term, &[(held, view.term)]), ..atom })
    };
    all.into_iter().filter_map(measure).collect()
}
