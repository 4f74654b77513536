//! Lists the terms that compute a value for each item of a list and combine the results, such as
//! `any(x % 2 == 1 for x in a)`.

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Extent, Node, Operator, Sort, Written};

use super::Stage;
use super::atoms::Atoms;
use super::bench::{Bench, View};
use super::bits::{both, everything, has, without};
use super::conditions::{COMPARISON_COST, Condition, Conditions};
use super::grammar::Vocabulary;
use super::views::column_variables;
use crate::formula::nodes;
use crate::inputs::Shape;
use crate::vocabulary::lists::{LEADING, OR_ZERO, SUMS_AFTER, SUMS_BEFORE};
use crate::vocabulary::{longest, shortest};

/// An expression in an item, such as `x % 3`, has "few values" if they span at most this much.
const FEW_VALUES: Int = 4;
const ITEM_COST: u32 = 1;
const INDEX_COST: u32 = 2;
const MEMBERSHIP_COST: u32 = 5;
/// How many of the cheapest conditions on an item are joined in pairs by `and`.
const JOINED_CONDITIONS: usize = 6;

/// A way to fold a list into one value. `compute` is the same as `build`, and far quicker.
struct Folding {
    cost: u32,
    takes: Sort,
    /// The small moduli c for which this fold is tried on `x % c`. The fold skips any other integer
    /// expression whose values span at most `FEW_VALUES`.
    moduli: &'static [Int],
    build: fn(Written) -> Written,
    compute: fn(&[i64]) -> Option<i64>,
}

fn total(values: &[i64]) -> Option<i64> {
    values.iter().try_fold(0i64, |sum, &x| sum.checked_add(x))
}

const FOLDINGS: &[Folding] = &[
    Folding {
        cost: 1,
        takes: Sort::TRUTH,
        moduli: &[],
        build: |a| a.any(),
        compute: |a| Some(a.contains(&1).into()),
    },
    Folding { cost: 2, takes: Sort::TRUTH, moduli: &[], build: |a| a.sum(), compute: total },
    Folding {
        cost: 2,
        takes: Sort::TRUTH,
        moduli: &[],
        build: |a| LEADING.of(a),
        compute: |a| Some(a.iter().take_while(|&&x| x != 0).count() as i64),
    },
    Folding { cost: 2, takes: Sort::INTEGER, moduli: &[2], build: |a| a.sum(), compute: total },
    Folding {
        cost: 2,
        takes: Sort::INTEGER,
        moduli: &[3, 4, 5],
        build: |a| a.xor_all(),
        compute: |a| a.iter().try_fold(0, |all, &x| (x >= 0).then_some(all ^ x)),
    },
    Folding {
        cost: 3,
        takes: Sort::INTEGER,
        moduli: &[],
        build: |a| a.minimum(),
        compute: |a| a.iter().copied().min().or(Some(0)),
    },
    Folding {
        cost: 3,
        takes: Sort::INTEGER,
        moduli: &[],
        build: |a| a.maximum(),
        compute: |a| a.iter().copied().max().or(Some(0)),
    },
];

/// What a fold loops over: one sequence, two zipped together, or the rows of an input.
struct Items<'v> {
    term: Written,
    cost: u32,
    /// The loop variable of each column. Its values are the items of all the examples,
    /// concatenated.
    columns: Vec<Candidate>,
    /// The number of items in each example. `extent` bounds that number on any legal input.
    lengths: Vec<usize>,
    extent: Extent,
    /// The sequence that is looped over; `None` for a zip or for rows.
    view: Option<&'v View>,
}

impl<'v> Items<'v> {
    fn of_view(view: &'v View) -> Option<Self> {
        let columns = vec![column(view, "x", &mut view.lists().map(<[Int]>::len))?];
        let lengths = view.lists().map(<[Int]>::len).collect();
        let (term, cost, extent) = (view.term, view.cost, view.extent);
        Some(Self { term, cost, columns, lengths, extent, view: Some(view) })
    }

    fn side_by_side(a: &View, b: &View, cost: u32) -> Option<Self> {
        let lengths = Vec::from_iter(a.lists().zip(b.lists()).map(|(a, b)| a.len().min(b.len())));
        let [x, y] =
            [(a, "x"), (b, "y")].map(|(v, name)| column(v, name, &mut lengths.iter().copied()));
        let (fewest, most) = (shortest(a.extent).min(shortest(b.extent)), longest(a.extent));
        let (term, extent) = (a.term.zip(b.term), Extent::TRUTH.sequence(fewest, most));
        Some(Self { term, cost, columns: vec![x?, y?], lengths, extent, view: None })
    }

    fn of_rows(bench: &Bench, place: usize, names: &[String]) -> Option<Self> {
        let (input, variables) = (&bench.task.inputs[place], column_variables(names));
        let views = variables.iter().map(|&x| bench.view(input.term.each(&variables, x), 0, place));
        let views: Vec<View> = views.collect::<Option<_>>()?;
        let lengths = Vec::from_iter(views[0].lists().map(<[Int]>::len));
        let columns =
            views.iter().zip(names).map(|(v, name)| column(v, name, &mut lengths.iter().copied()));
        let (term, cost, extent) = (input.term, input.cost, views[0].extent);
        Some(Self {
            term,
            cost,
            columns: columns.collect::<Option<_>>()?,
            lengths,
            extent,
            view: None,
        })
    }

    /// Calls `of(example, index)` for every item of every example, and lists the results.
    fn spread(&self, of: impl Fn(usize, usize) -> i64) -> Vec<i64> {
        let places = self.lengths.iter().enumerate();
        Vec::from_iter(places.flat_map(|(example, &length)| (0..length).map(move |i| (example, i))))
            .into_iter()
            .map(|(example, i)| of(example, i))
            .collect()
    }
}

/// The loop variable `name` over `view`. `lengths` says how many items to take from each example.
fn column(view: &View, name: &str, lengths: &mut dyn Iterator<Item = usize>) -> Option<Candidate> {
    let values = view.lists().zip(lengths).flat_map(|(list, length)| &list[..length]);
    let variable = Written::local(name, view.term.sort().item()?);
    Candidate::new(variable, ITEM_COST, view.extent.item(), values.map(|&x| Some(x)))
}

fn index() -> Written {
    Written::local("i", Sort::INTEGER)
}

/// The pairs of sequences that a fold may zip together: neighbours, items `k` apart, the two
/// halves, the two ends, the sums before and after each index, and lists from different inputs.
fn pairs<'v>(bench: &Bench, views: &[View], max_cost: u32) -> Vec<Items<'v>> {
    type Side = fn(Written) -> Written;
    const SIDES: [(u32, Side, Side); 4] = [
        (2, |a| a, |a| a.skip(1)),
        (2, |a| a.every(2), |a| a.skip(1).every(2)),
        (3, |a| a, |a| a.reversed()),
        (4, |a| a, |a| a.skip(a.length() / 2)),
    ];
    let mut all = Vec::new();
    for (nth, a) in views.iter().enumerate() {
        let mut sides = Vec::from(SIDES.map(|(cost, l, r)| (cost, l(a.term), r(a.term))));
        let distances = bench.counts().filter(|input| !input.is_length);
        let distances = distances.flat_map(|k| [k.term, a.term.length() - k.term]);
        sides.extend(distances.map(|distance| (2, a.term, a.term.skip(distance))));
        let is_given = |view: &&View| view.cost == 0 && view.has_numbers();
        let given = views.iter().filter(is_given).filter(|_| is_given(&a));
        sides.extend(given.map(|b| (2, SUMS_BEFORE.of(a.term), SUMS_AFTER.of(b.term))));
        for (cost, left, right) in sides.into_iter().filter(|side| a.cost + side.0 <= max_cost) {
            let [left, right] = [left, right].map(|side| bench.view(side, 0, a.source));
            all.extend(
                left.zip(right).and_then(|(l, r)| Items::side_by_side(&l, &r, a.cost + cost)),
            );
        }
        let is_as_long = |b: &&View| a.lists().zip(b.lists()).all(|(a, b)| a.len() == b.len());
        let others = views[..nth].iter().filter(|b| b.source != a.source);
        for b in others.filter(|b| a.cost + b.cost < max_cost.min(4)).filter(is_as_long) {
            all.extend(Items::side_by_side(b, a, a.cost + b.cost));
        }
    }
    all
}

/// Adds to `atoms` the folds over the sequences `views` that `stage` allows. `numbers` are the
/// scalars that may be combined or compared with an item, as `k` is in `x > k`.
pub(super) fn add(
    atoms: &mut Atoms,
    bench: &Bench,
    views: &[View],
    numbers: &[Candidate],
    stage: &Stage,
    vocabulary: &Vocabulary,
) {
    let task = bench.task;
    // Leave room in the cost for the cheapest fold: 3 for `any(x > 0 for x in ...)`, and 5 for
    // `any(x > y for x, y in ...)`.
    let affordable = views.iter().filter(|view| view.cost + 3 <= stage.atom_cost);
    let mut sources: Vec<Items> = affordable.filter_map(Items::of_view).collect();
    sources.extend(pairs(bench, views, stage.atom_cost - 5));
    for (place, input) in task.inputs.iter().enumerate() {
        if let Shape::Rows(names) = &input.shape {
            sources.extend(Items::of_rows(bench, place, names));
        }
    }
    // A loop over several columns yields few terms. So move it ahead of the many loops over single
    // lists, which could use up the limit `stage.atoms` first.
    sources
        .sort_by_key(|items| items.cost.saturating_sub(if items.view.is_some() { 0 } else { 2 }));
    for items in &sources {
        if atoms.len() >= stage.atoms || task.effort.is_over() {
            return;
        }
        for body in bodies(bench, items, numbers, stage, vocabulary) {
            let is_affordable = |folding: &&Folding| {
                folding.takes == body.term.sort()
                    && items.cost + body.cost + folding.cost <= stage.atom_cost
            };
            for folding in FOLDINGS.iter().filter(is_affordable) {
                task.effort.spend(items.lengths.len() + body.values.len() / 8);
                if let Some(atom) = fold(items, &body, folding, atoms) {
                    atoms.push(atom);
                }
            }
        }
    }
}

fn fold(
    items: &Items,
    body: &Candidate,
    folding: &Folding,
    atoms: &mut Atoms,
) -> Option<Candidate> {
    // Skip a body with only a few values, unless it is `x % c` for one of this fold's `moduli`.
    // Counting each value, or asking `any`, says the same more clearly.
    let values = body.extent.values;
    if body.is_integer() && values.hi.saturating_sub(values.lo) <= FEW_VALUES {
        let is_residue_of_item =
            |&c: &Int| items.columns.iter().any(|x| x.is_integer() && body.term == x.term % c);
        if !folding.moduli.iter().any(is_residue_of_item) {
            return None;
        }
    }
    // A sum or xor of `i + x` would only disguise the sum of the items, or its parity.
    let is_shifted = matches!(body.term.node(), Node::Apply(Operator::Add | Operator::Subtract, sides)
        if sides.iter().any(|&side| side == *index() || side == *(index() + 1)));
    if is_shifted && !folding.moduli.is_empty() {
        return None;
    }
    let mut rest = &body.values[..];
    let values = items.lengths.iter().map(|&length| (folding.compute)(rest.split_off(..length)?));
    let values: Vec<i64> = values.collect::<Option<_>>()?;
    let cost = items.cost + body.cost + folding.cost;
    let results = body.extent.sequence(shortest(items.extent), longest(items.extent));
    let held = Written::input(0, "items", body.term.sort().sequence());
    // The least or the greatest of no items is taken to be 0.
    let needs_item = body.is_integer() && !(folding.build)(held).extent(&[results]).is_safe();
    let build = |list| (folding.build)(if needs_item { OR_ZERO.of(list) } else { list });
    let extent = build(held).extent(&[results]);
    if !extent.is_safe() || !atoms.admits(build(held).sort(), &values, cost) {
        return None;
    }
    let variables = Vec::from_iter(items.columns.iter().map(|column| column.term));
    let each = if nodes(body.term).contains(&index()) {
        items.term.enumerate().each(&[index(), variables[0]], body.term)
    } else {
        items.term.each(&variables, body.term)
    };
    Some(Candidate { term: build(each), cost, extent, values })
}

/// The bodies to try in a loop over `items`: numbers such as `x % 2`, and tests such as `x > k`.
fn bodies(
    bench: &Bench,
    items: &Items,
    numbers: &[Candidate],
    stage: &Stage,
    vocabulary: &Vocabulary,
) -> Vec<Candidate> {
    let (effort, max_cost) = (bench.task.effort, stage.atom_cost - items.cost - 1);
    let mut atoms = items.columns.clone();
    if atoms.iter().any(Candidate::is_integer) && max_cost > 4 {
        if items.view.is_some() {
            let (extent, values) =
                (Extent::number(0, longest(items.extent)), items.spread(|_, i| i as i64));
            atoms.push(Candidate { term: index(), cost: INDEX_COST, extent, values });
            // Also offer the index counted from 1, and counted from the end.
            let (extent, values) =
                (Extent::number(1, longest(items.extent)), items.spread(|_, i| i as i64 + 1));
            atoms.push(Candidate { term: index() + 1, cost: INDEX_COST, extent, values });
            let values = items.spread(|example, i| (items.lengths[example] - i) as i64);
            atoms.push(Candidate {
                term: items.term.length() - index(),
                cost: INDEX_COST + 1,
                extent,
                values,
            });
        }
        let spread = |number: &Candidate| items.spread(|example, _| number.values[example]);
        atoms.extend(numbers.iter().map(|number| Candidate { values: spread(number), ..*number }));
    }
    atoms.extend(memberships(bench, items).filter(|atom| atom.cost <= max_cost));
    // The costlier the list, the fewer terms are tried on its items. The count grows with `atoms`,
    // since terms that do not use the item are needed as subterms.
    let count = stage.item_terms * (1 + atoms.len()) / (3 + 2 * items.cost as usize).min(12);
    let (columns, others) = atoms.split_at(items.columns.len());
    let mut conditions = Conditions::new(columns[0].values.len(), vocabulary);
    // Compare the item with its index and with each number first, so that the limit of `count`
    // cannot crowd these tests out.
    for other in others
        .iter()
        .filter(|other| other.is_integer() && ITEM_COST + other.cost + COMPARISON_COST <= max_cost)
    {
        columns.iter().filter(|x| x.is_integer()).for_each(|x| conditions.compare(x, other));
    }
    let comparisons = Vec::from_iter(conditions.all().iter().map(|condition| condition.term));
    let mut bodies =
        vocabulary.grammar.enumerate(atoms, max_cost - 1, count, |work| effort.affords(work / 2));
    let size = items.columns[0].values.len();
    conditions.add_cheapest(&bodies, max_cost, count, effort);
    let is_about_item = |term: Written| {
        let nodes = nodes(term);
        items.columns.iter().any(|column| nodes.contains(&column.term))
    };
    let mut asked: Vec<Condition> = Vec::new();
    for &Condition { term, cost, ref holds } in conditions.all() {
        if is_about_item(term) {
            let opposite = without(&everything(size), holds);
            asked.push(Condition { term, cost, holds: holds.clone() });
            asked.push(Condition { term: term.negated(), cost, holds: opposite });
        }
    }
    let cheapest = &asked[..asked.len().min(2 * JOINED_CONDITIONS)];
    let joined = cheapest
        .iter()
        .enumerate()
        .flat_map(|(nth, b)| cheapest[..nth].iter().map(move |a| (a, b)));
    let joined = joined.filter(|(a, b)| a.cost + b.cost < max_cost).map(|(a, b)| Condition {
        term: a.term & b.term,
        cost: a.cost + b.cost + 1,
        holds: both(&a.holds, &b.holds),
    });
    let mut joined: Vec<Condition> = joined.collect();
    // Join pairs of the item's comparisons with its index or a number at a discount, since a range
    // such as `low <= x < high` names the item only once.
    let is_comparison = |one: &&Condition| {
        items.cost == 0 && [one.term, one.term.negated()].iter().any(|x| comparisons.contains(x))
    };
    let compared = Vec::from_iter(asked.iter().filter(is_comparison));
    for (nth, b) in compared.iter().enumerate() {
        let join = |a: &&Condition| Condition {
            term: a.term & b.term,
            cost: a.cost + b.cost - ITEM_COST - COMPARISON_COST,
            holds: both(&a.holds, &b.holds),
        };
        joined.extend(compared[..nth].iter().map(join).filter(|one| one.cost <= max_cost));
    }
    // The bare item `x` is left out, since `atoms::measures` already gives the list's sum, xor,
    // minimum and maximum.
    bodies.retain(|body| body.is_integer() && body.cost > ITEM_COST && is_about_item(body.term));
    bodies.extend(asked.iter().chain(&joined).map(|&Condition { term, cost, ref holds }| {
        let values = (0..size).map(|item| has(holds, item).into()).collect();
        Candidate { term, cost, extent: Extent::TRUTH, values }
    }));
    // A body over two zipped lists must use both. Otherwise a loop over one list gives the same.
    if matches!(items.term.node(), Node::Apply(Operator::Zip, _)) {
        bodies.retain(|body| items.columns.iter().all(|column| body.term.mentions(*column.term)));
    }
    bodies
}

/// The tests `x - 1 in a` and `x + 1 in a`, where `x` runs over a sequence that is made from the
/// input list `a`.
fn memberships<'a>(bench: &'a Bench, items: &'a Items) -> impl Iterator<Item = Candidate> + 'a {
    let task = bench.task;
    let has_list =
        |view: &&View| view.has_numbers() && task.inputs[view.source].term.sort() == Sort::LIST;
    // These tests take quadratic time on the whole list. So loop only over reordered sequences that
    // may be empty, such as the repeated items, which tend to be short.
    let is_short = |view: &&View| !view.keeps_order && shortest(view.extent) == 0;
    let view = items.view.filter(has_list).filter(is_short);
    view.into_iter().flat_map(move |view| {
        let (x, source) = (items.columns[0].term, task.inputs[view.source].term);
        [(-1, x - 1), (1, x + 1)].map(|(shift, neighbour)| {
            let values = items.spread(|example, i| {
                let own = view.data[example].list().and_then(|list| list.get(i));
                let all = task.examples[example].data[view.source].list().unwrap_or(&[]);
                own.is_some_and(|own| all.contains(&(own + shift))).into()
            });
            Candidate {
                term: neighbour.among(source),
                cost: MEMBERSHIP_COST,
                extent: Extent::TRUTH,
                values,
            }
        })
    })
}
