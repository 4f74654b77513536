//! Lists the *views*: sequences that are made from an input, such as a list sorted, every other
//! item of it, or the depths of a tree's vertices.

use boyi_cases::Int;
use boyi_term::{Sort, Written};

use super::bench::{Bench, View};
use super::bits::Novelty;
use super::{Task, symmetry};
use crate::inputs::{FormulaInput, Shape};
use crate::vocabulary::graphs::{
    CENTRE, COMPONENT_SIZES, DISTANCES, NEIGHBOURS_DEGREES, SUBTREE_VALUES, chess_squares, columns,
};
use crate::vocabulary::lists::{
    BIT_COUNTS, CYCLE_LENGTHS, DIFFERENCES, GAPS, MULTIPLICITIES, PLACES_OF, PREFIX_MAXIMA,
    PREFIX_MINIMA, PREFIX_SUMS, REPEATS, RUN_LENGTHS, RUNS_OF, TALLY, UNPAIRED, WINDOW_SUMS,
    WITHOUT_MATCHING_ENDS,
};
use crate::vocabulary::numbers::{DIGITS, FACTORS_OF_TWO, ODD_PART, PRIME_FACTORS};
use crate::vocabulary::{longest, shortest};

/// Sequences about one letter, such as the lengths of the runs of `a`, are made only if the
/// alphabet has at most this many letters.
const FEW_LETTERS: usize = 4;
/// To drop duplicates cheaply, a new sequence is compared with the earlier ones on about this many
/// examples before it is computed on all.
const PROBES: usize = 96;
const MAX_CHANGE_COST: u32 = 6;
/// Views (sequences such as `sorted(a)`) are made cheapest first. That stops once there are more
/// than this many.
const MANY_VIEWS: usize = 1_000;
/// Trying every pair of items of two lists is too slow for a judge beyond this many.
const MOST_PAIRS: Int = 4_000_000;
/// Numbers are factored only while the examples keep below this.
const MOST_FACTORED: Int = 1 << 24;

type Change = Box<dyn Fn(Written) -> Written>;

fn item(items: Written) -> Written {
    Written::local("x", items.sort().item().unwrap_or(Sort::INTEGER))
}

fn kept(items: Written, condition: impl Fn(Written) -> Written) -> Written {
    items.each_if(&[item(items)], condition(item(items)), item(items))
}

pub(crate) fn mapped(items: Written, body: impl Fn(Written) -> Written) -> Written {
    items.each(&[item(items)], body(item(items)))
}

/// The indices, counted from 0, of the items that meet `condition`.
fn places(items: Written, condition: impl Fn(Written) -> Written) -> Written {
    let i = Written::local("i", Sort::INTEGER);
    items.enumerate().each_if(&[i, item(items)], condition(item(items)), i)
}

/// Whether a view keeps the order of the items.
const IN_ORDER: bool = true;
const REORDERED: bool = false;

type Viewing = (u32, bool, fn(Written) -> Written);

const OF_ANY_ITEMS: &[Viewing] = &[
    (1, REORDERED, |a| a.sorted()),
    (2, IN_ORDER, |a| a.every(2)),
    (2, IN_ORDER, |a| a.skip(1).every(2)),
    (2, REORDERED, |a| MULTIPLICITIES.of(a)),
    (2, REORDERED, |a| a.distinct()),
    (2, IN_ORDER, |a| a.reversed()),
    (3, IN_ORDER, |a| a.reversed().every(2)),
    (3, IN_ORDER, |a| a.reversed().skip(1).every(2)),
    (3, IN_ORDER, |a| RUN_LENGTHS.of(a)),
    (3, IN_ORDER, |a| a.skip(1)),
    (3, REORDERED, |a| REPEATS.of(a)),
    (3, REORDERED, |a| UNPAIRED.of(a)),
    (4, IN_ORDER, |a| a.reversed().skip(1).reversed()),
    (4, IN_ORDER, |a| WITHOUT_MATCHING_ENDS.of(a)),
    (5, IN_ORDER, |a| a.take(a.length() / 2)),
    (5, IN_ORDER, |a| a.skip(a.length() / 2)),
    (5, REORDERED, |a| PREFIX_MINIMA.of(a)),
    (5, REORDERED, |a| PREFIX_MAXIMA.of(a)),
];

const OF_NUMBERS: &[Viewing] = &[
    // What each player gets when both take the greatest item that is left.
    (3, REORDERED, |a| a.sorted().reversed().every(2)),
    (3, REORDERED, |a| a.sorted().reversed().skip(1).every(2)),
    (3, IN_ORDER, |a| GAPS.of(a)),
    (3, IN_ORDER, |a| DIFFERENCES.of(a)),
    (4, IN_ORDER, |a| kept(a, |x| (x % 2).equals(1))),
    (4, IN_ORDER, |a| kept(a, |x| (x % 2).equals(0))),
    (4, IN_ORDER, |a| PREFIX_SUMS.of(a)),
    (4, REORDERED, |a| BIT_COUNTS.of(a)),
    // If `a` has the positions of counters on a strip: the number of free cells before each
    // counter.
    (3, REORDERED, |a| mapped(GAPS.of(a.sorted()), |x| x - 1)),
    (5, IN_ORDER, |a| mapped(a, |x| x % 2)),
    (5, IN_ORDER, |a| kept(a, |x| x.above(0))),
    (5, IN_ORDER, |a| kept(a, |x| x.above(1))),
];

/// These views are made only from a list of numbers that costs nothing. That is an input list, or
/// a view such as `sorted(a)` that [`reduction`](super::reduction) has made an input.
const OF_GIVEN_NUMBERS: &[Viewing] = &[
    (4, IN_ORDER, |a| TALLY.of(a)),
    (5, IN_ORDER, |a| mapped(a, |x| x.bit_length())),
    (5, IN_ORDER, |a| mapped(DIFFERENCES.of(a), |x| x.above(0).if_else(1, 0))),
    (5, IN_ORDER, |a| PLACES_OF.of_item(a, a.maximum())),
    (6, IN_ORDER, |a| places(a, |x| x.at_most(1))),
    (6, IN_ORDER, |a| places(a, |x| (x % 2).equals(1))),
    (6, IN_ORDER, |a| mapped(a, |x| x % 3)),
    (6, IN_ORDER, |a| mapped(a, |x| x % 4)),
    (6, IN_ORDER, |a| mapped(a, |x| x / 2)),
    (6, IN_ORDER, |a| mapped(a, |x| x.least(2))),
    (6, IN_ORDER, |a| mapped(a, |x| x.one_bits())),
    (6, IN_ORDER, |a| mapped(a, |x| FACTORS_OF_TWO.call(&[x]))),
    (6, IN_ORDER, |a| mapped(a, |x| ODD_PART.call(&[x]))),
];

type ViewingWithNumber = (u32, fn(Written, Written) -> Written);

/// Sequences that are made from an input list `a` and a number `k` of the input, with their costs.
const WITH_NUMBER: &[ViewingWithNumber] = &[
    (4, |a, k| WINDOW_SUMS.of_item(a, k)),
    (5, |a, k| kept(a, |x| x.at_most(k))),
    (5, |a, k| kept(a, |x| x.at_least(k))),
    (6, |a, k| kept(a, |x| x.below(k))),
    (6, |a, k| kept(a, |x| x.above(k))),
    (6, |a, k| mapped(a, |x| x / k)),
    (6, |a, k| mapped(a, |x| x.at_least(k).if_else(1, 0))),
    (6, |a, k| mapped(a, |x| x.above(k).if_else(1, 0))),
];

/// The values that an item of `view` can take, if they are few enough to count or locate each one
/// separately: the letters of a small alphabet, or the numbers of a small range.
pub(crate) fn few_items(view: &View, inputs: &[FormulaInput]) -> Vec<Written> {
    let (alphabet, range) = (&inputs[view.source].alphabet, view.extent.values);
    if !view.has_numbers() && alphabet.len() <= FEW_LETTERS {
        alphabet.iter().map(|&letter| Written::letter(letter)).collect()
    } else if view.has_numbers() && range.hi.saturating_sub(range.lo) < FEW_LETTERS as Int {
        (range.lo..=range.hi).map(Written::int).collect()
    } else {
        Vec::new()
    }
}

/// Likely periods of a pile, each with its cost. "Take up to k" suggests `k` and `k + 1`, and "take
/// from l to r" suggests `l + r`.
pub(super) fn periods(bench: &Bench) -> Vec<(u32, Written)> {
    let limits = Vec::from_iter(bench.counts().filter(|input| !input.is_length));
    let mut all = Vec::new();
    for (nth, k) in limits.iter().enumerate() {
        all.extend([(4, k.term), (4, k.term + 1)]);
        all.extend(limits[..nth].iter().map(|other| (5, other.term + k.term)));
    }
    all
}

/// Each way to make another sequence from `view`, such as sorting or slicing it, with its cost and
/// whether it keeps the order.
fn changes(view: &View, bench: &Bench) -> Vec<(u32, bool, Change)> {
    // A sorted sequence with few different items is fully described by how often each occurs.
    // Formulas can use those counts already, so sequences made from it would add nothing.
    if !view.keeps_order && !few_items(view, bench.task.inputs).is_empty() {
        return Vec::new();
    }
    let of_numbers = OF_NUMBERS.iter().filter(|_| view.has_numbers());
    let is_given = view.has_numbers() && view.cost == 0;
    let of_given = OF_GIVEN_NUMBERS.iter().filter(|_| is_given);
    let plain = OF_ANY_ITEMS.iter().chain(of_numbers).chain(of_given);
    let mut all: Vec<(u32, bool, Change)> =
        plain.map(|&(cost, order, change)| (cost, order, Box::new(change) as Change)).collect();
    let mut add = |cost: u32, change: Change| all.push((cost, IN_ORDER, change));
    for wanted in few_items(view, bench.task.inputs).into_iter().filter(|_| view.keeps_order) {
        add(3, Box::new(move |a| RUNS_OF.of_item(a, wanted)));
        add(4, Box::new(move |a| PLACES_OF.of_item(a, wanted)));
        if view.cost == 0 {
            // Map this item to 1 and the others to -1. Prefix sums then say how far it is ahead.
            add(3, Box::new(move |a| mapped(a, |x| x.equals(wanted).if_else(1, -1))));
        }
    }
    for (cost, k) in bench.counts().map(|input| (input.cost, input.term)) {
        add(cost + 1, Box::new(move |a| a.take(k)));
        add(cost + 1, Box::new(move |a| a.skip(k)));
        add(cost + 2, Box::new(move |a| a.reversed().take(k)));
        add(cost + 2, Box::new(move |a| a.skip(k - 1)));
    }
    if is_given {
        for k in bench.counts().filter(|input| !input.is_length).map(|input| input.term) {
            for &(cost, change) in WITH_NUMBER {
                add(cost, Box::new(move |a| change(a, k)));
            }
        }
        for (cost, modulus) in periods(bench) {
            add(cost, Box::new(move |a| mapped(a, |x| x % modulus)));
        }
    }
    let constants = bench.task.constants.iter().filter(|&&c| c > 2 && c <= shortest(view.extent));
    for dropped in constants.flat_map(|&c| [c - 1, c]) {
        add(4, Box::new(move |a| a.take(a.length() - dropped)));
    }
    all
}

/// Sequences that combine two columns, such as `x + y` for each row, with their costs. `x` and `y`
/// are among the `variables` that run over `rows`.
fn of_two_columns(
    rows: Written,
    variables: &[Written],
    x: Written,
    y: Written,
) -> Vec<(u32, Written)> {
    let joined = [(3, x + y), (3, y - x), (4, x.least(y)), (4, x.greatest(y))];
    let mut all = Vec::from_iter(joined.map(|(cost, body)| (cost, rows.each(variables, body))));
    // One column, after sorting the rows by the other column.
    let [key, own] = ["key", "own"].map(|name| Written::local(name, Sort::INTEGER));
    for pair in [[x, y], [y, x]] {
        all.push((3, rows.each(variables, Written::list(pair)).sorted().each(&[key, own], own)));
    }
    for condition in [x.below(y), x.above(y)] {
        all.extend([x, y].map(|body| (4, rows.each_if(variables, condition, body))));
    }
    all
}

fn of_two_lists(a: Written, b: Written) -> Vec<(u32, Written)> {
    let [x, y] = ["x", "y"].map(|name| Written::local(name, Sort::INTEGER));
    of_two_columns(a.zip(b), &[x, y], x, y)
}

/// Sequences for games in which each player picks one item. For each `x` of `a`, they hold the
/// greatest or the least result over all `y` of `b`, such as `max(x * y for y in b)`.
fn of_replies(a: &FormulaInput, b: &FormulaInput) -> Vec<(u32, Written)> {
    let [x, y] = ["x", "y"].map(|name| Written::local(name, Sort::INTEGER));
    let is_quick = longest(a.extent).saturating_mul(longest(b.extent)) <= MOST_PAIRS;
    let results = [x * y, (x - y).abs(), x ^ y].map(|result| b.term.each(&[y], result));
    let replies = results.into_iter().flat_map(|all| [all.maximum(), all.minimum()]);
    replies.filter(|_| is_quick).map(|reply| (5, a.term.each(&[x], reply))).collect()
}

/// The items of `labels`, one for each vertex of `tree`, that are on leaves or at odd or even
/// depths.
fn of_labels(labels: Written, tree: Written, is_directed: bool) -> Vec<(u32, Written)> {
    let (x, own) = (item(labels), Written::local("own", Sort::INTEGER));
    let degrees = mapped(tree.skip(1), |neighbours| neighbours.length());
    let depths = DISTANCES.call(&[tree, 1.into()]);
    let chosen = [
        (degrees, own.equals(Int::from(!is_directed))),
        (depths, (own % 2).equals(0)),
        (depths, (own % 2).equals(1)),
    ];
    chosen.map(|(measures, test)| (3, labels.zip(measures).each_if(&[x, own], test, x))).into()
}

/// Sequences that combine the input at index `place` with another input, such as the sums of the
/// items of two lists. Each comes with its cost.
fn with_other_inputs(inputs: &[FormulaInput], place: usize) -> Vec<(u32, Written)> {
    let (input, mut all) = (&inputs[place], Vec::new());
    for (nth, other) in inputs.iter().enumerate().filter(|one| one.0 != place) {
        if let Shape::Graph { is_tree: true, is_directed } = other.shape {
            all.extend(of_labels(input.term, other.term, is_directed));
        }
        if other.is_sequence() && [input, other].iter().all(|one| one.term.sort() == Sort::LIST) {
            all.extend(of_replies(input, other));
            all.extend((nth < place).then(|| (2, other.term.concat(input.term))));
            if nth < place && other.extent.lengths == input.extent.lengths {
                all.extend(of_two_lists(other.term, input.term));
            }
        }
    }
    all
}

/// Sequences that are made from a graph, such as its degrees or its distances from a root, each
/// with its cost.
fn of_graph(
    inputs: &[FormulaInput],
    place: usize,
    is_tree: bool,
    is_directed: bool,
) -> Vec<(u32, Written)> {
    let graph = inputs[place].term;
    let mut all = vec![(1, mapped(graph.skip(1), |neighbours| neighbours.length()))];
    let named = inputs.iter().filter(|input| input.points_into.contains(&place));
    let mut roots: Vec<(u32, Written)> = named.map(|input| (0, input.term)).collect();
    roots.push((u32::from(!roots.is_empty()), Written::int(1)));
    if !is_directed {
        // For games in which the players start at two vertices: compare each vertex's distances
        // from those two.
        let ends = [roots[0].1, roots.get(1).map_or(graph.length() - 1, |root| root.1)];
        let [a, b] = ends.map(|root| DISTANCES.call(&[graph, root]));
        all.extend(of_two_lists(a, b).into_iter().map(|(cost, view)| (cost + 1, view)));
        roots.push((3, graph.length() - 1));
    }
    if is_tree && !is_directed {
        roots.push((3, CENTRE.call(&[graph])));
    } else if !is_directed {
        all.push((1, COMPONENT_SIZES.call(&[graph])));
    }
    for (cost, root) in roots {
        all.push((cost + 3, NEIGHBOURS_DEGREES.call(&[graph, root])));
        let depths = DISTANCES.call(&[graph, root]);
        all.push((cost + 2, depths));
        if is_tree {
            let (depth, next) = (Written::local("depth", Sort::INTEGER), item(depths));
            let leaves = depths.zip(all[0].1);
            let is_leaf = next.equals(Int::from(!is_directed)) & depth.above(0);
            all.push((cost + 4, leaves.each_if(&[depth, next], is_leaf, depth)));
            all.extend(SUBTREE_VALUES.iter().map(|values| (cost + 3, values.call(&[graph, root]))));
        }
    }
    all
}

/// Sequences that are made from a grid, such as its row sums or its corners, each with its cost.
fn of_grid(input: &FormulaInput, is_rectangle: bool) -> Vec<(u32, Written)> {
    let grid = input.term;
    let row = Written::local("row", grid.sort().item().unwrap_or(Sort::LIST));
    let mut all = vec![(0, grid.flattened()), (3, grid.each(&[row], row.length()))];
    let mut directions = vec![grid];
    if shortest(input.extent) == 2 && longest(input.extent) == 2 {
        // A grid of exactly two rows is also treated as two lists side by side.
        all.extend([(0, grid.at(0)), (0, grid.at(1))]);
        if input.alphabet.is_empty() {
            all.extend(of_two_lists(grid.at(0), grid.at(1)));
        }
    }
    if is_rectangle {
        directions.push(columns(grid));
        all.extend([0, 1].map(|colour| (3, chess_squares(grid, colour))));
        let ends = |a: Written| [a.at(0), a.back(1)];
        all.push((3, Written::list(ends(grid).into_iter().flat_map(ends))));
        all.extend(directions.iter().flat_map(|&lines| ends(lines)).map(|line| (4, line)));
    }
    for lines in directions {
        if input.alphabet.is_empty() {
            all.push((2, lines.each(&[row], row.sum())));
            all.push((4, lines.each(&[row], row.maximum())));
            all.push((4, lines.each(&[row], row.minimum())));
        } else if input.alphabet.len() <= FEW_LETTERS {
            let count =
                |&letter: &u8| (2, lines.each(&[row], row.count_of(Written::letter(letter))));
            all.extend(input.alphabet.iter().map(count));
        }
    }
    all
}

/// The variables that stand for the columns of rows.
pub(super) fn column_variables(names: &[String]) -> Vec<Written> {
    names.iter().map(|name| Written::local(name, Sort::INTEGER)).collect()
}

/// The sequences that are made directly from the input at index `place`, such as a column of rows
/// or the digits of a number. Each comes with its cost.
fn of_input(task: &Task, place: usize) -> Vec<(u32, Written)> {
    let input = &task.inputs[place];
    let term = input.term;
    match &input.shape {
        Shape::Sequence if term.sort() == Sort::WORD => {
            let is_numeral =
                input.alphabet.len() > 2 && input.alphabet.iter().all(u8::is_ascii_digit);
            let digits = mapped(term, |x| x - Written::letter(b'0'));
            let ranks = mapped(term, |x| x - Written::letter(b'a') + 1);
            let is_text = input.alphabet.len() > FEW_LETTERS && input.alphabet[0] == b'a';
            let numbers = is_numeral.then_some((1, digits)).or(is_text.then_some((3, ranks)));
            [(0, term)].into_iter().chain(numbers).collect()
        }
        Shape::Sequence => vec![(0, term), (3, CYCLE_LENGTHS.of(term))],
        Shape::Rows(names) => {
            let variables = column_variables(names);
            let columns = variables.iter().map(|&column| (1, term.each(&variables, column)));
            columns.chain(of_two_columns(term, &variables, variables[0], variables[1])).collect()
        }
        &Shape::Grid { is_rectangle } => of_grid(input, is_rectangle),
        &Shape::Graph { is_tree, is_directed } => {
            of_graph(task.inputs, place, is_tree, is_directed)
        }
        Shape::Scalar
            if input.is_number()
                && task.has_only_numbers()
                && task.varying_numbers().len() <= 2 =>
        {
            let is_small =
                |example: &&super::Example| example.data[place].int() < Some(MOST_FACTORED);
            let factors = task.examples.iter().all(is_small).then(|| PRIME_FACTORS.call(&[term]));
            // With only one number there are few other terms to try. So make its list of prime
            // factors cheaper, which lets more functions of that list be tried.
            let cost = if task.varying_numbers().len() == 1 { 4 } else { 5 };
            let digits = (5, DIGITS.call(&[term]));
            factors.map(|view| (cost, view)).into_iter().chain([digits]).collect()
        }
        Shape::Scalar | Shape::Opaque => Vec::new(),
    }
}

/// Lists that gather three or more numbers: inputs whose order does not matter, or the four
/// distances of a cell from the edges of its board. Each comes with its cost and the index of one
/// input that it reads.
fn of_several_numbers(task: &Task) -> Vec<(u32, usize, Written)> {
    let places = symmetry::interchangeable(task);
    let terms = places.iter().map(|&place| task.inputs[place].term);
    let mut all = Vec::from_iter((places.len() > 2).then(|| (0, places[0], Written::list(terms))));
    let numbers = task.varying_numbers();
    let margins = Vec::from_iter(numbers.iter().filter_map(|&place| task.inputs[place].margins));
    if margins.len() == 2 && task.has_only_numbers() {
        all.push((3, numbers[0], Written::list(margins.concat())));
    }
    all
}

/// The views (sequences such as `sorted(a)`) of the task's inputs that cost at most `max_cost`
/// bits, cheapest first. No two agree on the examples.
pub(super) fn within(bench: &mut Bench, max_cost: u32) -> Vec<View> {
    let task = bench.task;
    let mut firsts: Vec<(u32, usize, Written)> = Vec::new();
    for (place, input) in task.inputs.iter().enumerate() {
        let extra = if input.is_number() { 0 } else { input.cost };
        let joint = input.is_sequence().then(|| with_other_inputs(task.inputs, place));
        let own = of_input(task, place).into_iter().chain(joint.into_iter().flatten());
        firsts.extend(own.map(|(cost, term)| (cost + extra, place, term)));
    }
    firsts.extend(of_several_numbers(task));
    let (mut views, mut novelty) = (Vec::<View>::new(), Novelty::default());
    let probe_step = (task.examples.len() / PROBES).max(1);
    let mut is_new = |bench: &Bench, term: Written| {
        let probes = bench.safe_extent(term).and_then(|_| bench.evaluate(term, probe_step));
        !task.effort.is_over() && probes.is_some_and(|probes| novelty.is_new((term.sort(), probes)))
    };
    for cost in 0..=max_cost {
        let mut made = Vec::new();
        for &(_, place, term) in firsts.iter().filter(|first| first.0 == cost) {
            made.extend(is_new(bench, term).then(|| bench.view(term, cost, place)).flatten());
        }
        for view in views.iter().filter(|view| cost - view.cost <= MAX_CHANGE_COST) {
            let held = bench.hold(view);
            for (own, keeps_order, change) in changes(view, bench) {
                if view.cost + own == cost
                    && is_new(bench, change(held))
                    && let Some(changed) = bench.view(change(held), cost, view.source)
                {
                    let keeps_order = keeps_order && view.keeps_order;
                    made.push(View { term: change(view.term), keeps_order, ..changed });
                }
            }
        }
        views.extend(made);
        if views.len() > MANY_VIEWS {
            break;
        }
    }
    views
}

/// Like `within`, for a caller that has no `Bench` to evaluate terms on.
pub(crate) fn of_task(task: &Task, max_cost: u32) -> Vec<View> {
    within(&mut Bench::new(task), max_cost)
}
