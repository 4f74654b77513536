//! Ways to look at an input as a sequence: sorted, every other item, the depths of a tree, and so on.

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Datum, Extent, Sort, Written};

use super::Task;
use super::bits::Novelty;
use crate::inputs::{FormulaInput, Shape, extents};
use crate::vocabulary::graphs::{
    CENTRE, COMPONENT_SIZES, DISTANCES, SUBTREE_VALUES, chess_squares, columns,
};
use crate::vocabulary::lists::{
    BIT_COUNTS, DIFFERENCES, GAPS, MULTIPLICITIES, PLACES_OF, PREFIX_MAXIMA, PREFIX_MINIMA,
    PREFIX_SUMS, REPEATS, RUN_LENGTHS, RUNS_OF, WITHOUT_MATCHING_ENDS,
};
use crate::vocabulary::numbers::{DIGITS, PRIME_FACTORS};
use crate::vocabulary::{magnitude, shortest};

/// With more letters than this, no view is made for each of them.
const FEW_LETTERS: usize = 4;
/// A view is compared with the earlier ones on this many examples before it is computed on all.
const PROBES: usize = 96;
/// Numbers are factored only while the examples keep below this.
const MOST_FACTORED: Int = 1 << 24;

/// A sequence, with its items on each example.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) term: Written,
    pub(crate) cost: u32,
    pub(crate) extent: Extent,
    pub(crate) data: Vec<Datum>,
    /// The place of the input that it comes from.
    pub(super) source: usize,
    /// Whether the order of its items is that of the input, so that its ends and mirror mean something.
    pub(super) keeps_order: bool,
}

impl View {
    pub(super) fn has_numbers(&self) -> bool {
        self.term.sort() == Sort::LIST
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = &[Int]> {
        self.data.iter().map(|datum| datum.list().unwrap_or(&[]))
    }
}

/// Evaluates terms on the examples of a task.
pub(super) struct Bench<'a> {
    pub(super) task: &'a Task<'a>,
    /// The inputs of each example, and a spare place for the view that is being worked on.
    rows: Vec<Vec<Datum>>,
    extents: Vec<Extent>,
    numbers_in_all: usize,
}

impl<'a> Bench<'a> {
    pub(super) fn new(task: &'a Task<'a>) -> Self {
        let with_spare = |data: &[Datum]| [data, &[Datum::Int(0)]].concat();
        Self {
            task,
            rows: task.examples.iter().map(|example| with_spare(&example.data)).collect(),
            extents: [extents(task.inputs), vec![Extent::TRUTH]].concat(),
            numbers_in_all: task.examples.iter().map(|example| 2 + example.size).sum(),
        }
    }

    /// Puts `view` in the spare place, and returns the variable that reads it. What is made of that
    /// variable is evaluated without computing the view again.
    pub(super) fn hold(&mut self, view: &View) -> Written {
        let spare = self.extents.len() - 1;
        self.extents[spare] = view.extent;
        for (row, datum) in self.rows.iter_mut().zip(&view.data) {
            row[spare] = datum.clone();
        }
        Written::input(spare, "items", view.term.sort())
    }

    /// The extent of `term`, unless it could fail on some input.
    pub(super) fn safe_extent(&self, term: Written) -> Option<Extent> {
        Some(term.extent(&self.extents)).filter(|extent| extent.is_safe())
    }

    fn evaluate(&self, term: Written, step: usize) -> Option<Vec<Datum>> {
        self.task.effort.spend(4 * self.numbers_in_all / step);
        self.rows.iter().step_by(step).map(|row| term.evaluate(row)).collect()
    }

    /// `term` as an atom, for a term that is known to be safe and to lie within `extent`.
    pub(super) fn trusted(&self, term: Written, cost: u32, extent: Extent) -> Option<Candidate> {
        let values = self.evaluate(term, 1)?;
        Candidate::new(term, cost, extent, values.iter().map(Datum::int))
    }

    pub(super) fn atom(&self, term: Written, cost: u32) -> Option<Candidate> {
        self.trusted(term, cost, self.safe_extent(term)?)
    }

    pub(super) fn view(&self, term: Written, cost: u32, source: usize) -> Option<View> {
        let extent = self.safe_extent(term)?;
        Some(View { term, cost, extent, data: self.evaluate(term, 1)?, source, keeps_order: true })
    }

    /// The inputs that are numbers, and could be a length or a place in a sequence.
    pub(super) fn counts(&self) -> impl Iterator<Item = &'a FormulaInput> + use<'a> {
        self.task.inputs.iter().filter(|input| input.is_number() && input.extent.values.lo >= 0)
    }
}

type Change = Box<dyn Fn(Written) -> Written>;

fn item(items: Written) -> Written {
    Written::local("x", items.sort().item().unwrap_or(Sort::INTEGER))
}

fn kept(items: Written, condition: impl Fn(Written) -> Written) -> Written {
    items.each_if(&[item(items)], condition(item(items)), item(items))
}

fn mapped(items: Written, body: impl Fn(Written) -> Written) -> Written {
    items.each(&[item(items)], body(item(items)))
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
    (4, IN_ORDER, |a| a.reversed().skip(1).reversed()),
    (4, IN_ORDER, |a| WITHOUT_MATCHING_ENDS.of(a)),
    (5, IN_ORDER, |a| a.take(a.length() / 2)),
    (5, IN_ORDER, |a| a.skip(a.length() / 2)),
    (5, REORDERED, |a| PREFIX_MINIMA.of(a)),
    (5, REORDERED, |a| PREFIX_MAXIMA.of(a)),
];

const OF_NUMBERS: &[Viewing] = &[
    (3, IN_ORDER, |a| GAPS.of(a)),
    (3, IN_ORDER, |a| DIFFERENCES.of(a)),
    (4, IN_ORDER, |a| kept(a, |x| (x % 2).equals(1))),
    (4, IN_ORDER, |a| kept(a, |x| (x % 2).equals(0))),
    (4, IN_ORDER, |a| PREFIX_SUMS.of(a)),
    (4, REORDERED, |a| BIT_COUNTS.of(a)),
    (5, IN_ORDER, |a| mapped(a, |x| x % 2)),
    (5, IN_ORDER, |a| kept(a, |x| x.above(0))),
    (5, IN_ORDER, |a| kept(a, |x| x.above(1))),
];

/// The items that are worth a view or a measure of their own: the letters of a small alphabet, or
/// the numbers of a small range.
pub(super) fn few_items(view: &View, inputs: &[FormulaInput]) -> Vec<Written> {
    let (alphabet, range) = (&inputs[view.source].alphabet, view.extent.values);
    if !view.has_numbers() && alphabet.len() <= FEW_LETTERS {
        alphabet.iter().map(|&letter| Written::letter(letter)).collect()
    } else if view.has_numbers() && range.hi.saturating_sub(range.lo) < FEW_LETTERS as Int {
        (range.lo..=range.hi).map(Written::int).collect()
    } else {
        Vec::new()
    }
}

/// Each way to make another view of `view`, with its cost and whether it keeps the order.
fn changes(view: &View, bench: &Bench) -> Vec<(u32, bool, Change)> {
    let of_numbers = OF_NUMBERS.iter().filter(|_| view.has_numbers());
    let plain = OF_ANY_ITEMS.iter().chain(of_numbers);
    let mut all: Vec<(u32, bool, Change)> =
        plain.map(|&(cost, order, change)| (cost, order, Box::new(change) as Change)).collect();
    let mut add = |cost: u32, change: Change| all.push((cost, IN_ORDER, change));
    for wanted in few_items(view, bench.task.inputs).into_iter().filter(|_| view.keeps_order) {
        add(3, Box::new(move |a| RUNS_OF.of_item(a, wanted)));
        add(4, Box::new(move |a| PLACES_OF.of_item(a, wanted)));
    }
    for k in bench.counts().map(|input| input.term) {
        add(3, Box::new(move |a| a.take(k)));
        add(3, Box::new(move |a| a.skip(k)));
        add(4, Box::new(move |a| a.reversed().take(k)));
        add(4, Box::new(move |a| a.skip(k - 1)));
    }
    let constants = bench.task.constants.iter().filter(|&&c| c > 2 && c <= shortest(view.extent));
    for dropped in constants.flat_map(|&c| [c - 1, c]) {
        add(4, Box::new(move |a| a.take(a.length() - dropped)));
    }
    all
}

/// The views of a graph, each with its cost.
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
    if is_tree && !is_directed {
        roots.push((3, CENTRE.call(&[graph])));
    } else if !is_directed {
        all.push((1, COMPONENT_SIZES.call(&[graph])));
    }
    for (cost, root) in roots {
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

/// The views of a grid, each with its cost.
fn of_grid(input: &FormulaInput, is_rectangle: bool) -> Vec<(u32, Written)> {
    let grid = input.term;
    let row = Written::local("row", grid.sort().item().unwrap_or(Sort::LIST));
    let mut all = vec![(0, grid.flattened()), (3, grid.each(&[row], row.length()))];
    let mut directions = vec![grid];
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

/// The views that are made straight from the input at `place`, each with its cost.
fn of_input(task: &Task, place: usize) -> Vec<(u32, Written)> {
    let input = &task.inputs[place];
    let term = input.term;
    match &input.shape {
        Shape::Sequence if term.sort() == Sort::WORD => {
            let is_numeral =
                input.alphabet.len() > 2 && input.alphabet.iter().all(u8::is_ascii_digit);
            let digits = mapped(term, |x| x - Written::letter(b'0'));
            [(0, term)].into_iter().chain(is_numeral.then_some((1, digits))).collect()
        }
        Shape::Sequence => {
            let same_length = |other: &&FormulaInput| {
                other.term.sort() == Sort::LIST && other.extent.lengths == input.extent.lengths
            };
            let (x, y) = (item(term), Written::local("y", Sort::INTEGER));
            let earlier = task.inputs[..place].iter().filter(same_length);
            let joined = earlier.flat_map(|other| {
                [x + y, x - y].map(|body| (3, other.term.zip(term).each(&[x, y], body)))
            });
            [(0, term)].into_iter().chain(joined).collect()
        }
        Shape::Rows(names) => {
            let variables = column_variables(names);
            let (x, y) = (variables[0], variables[1]);
            let bodies =
                variables.iter().map(|&column| (1, column)).chain([(3, x + y), (3, y - x)]);
            bodies.map(|(cost, body)| (cost, term.each(&variables, body))).collect()
        }
        &Shape::Grid { is_rectangle } => of_grid(input, is_rectangle),
        &Shape::Graph { is_tree, is_directed } => {
            of_graph(task.inputs, place, is_tree, is_directed)
        }
        Shape::Scalar if input.is_number() && task.has_only_numbers() => {
            let is_small =
                |example: &&super::Example| example.data[place].int() < Some(MOST_FACTORED);
            let factors = task.examples.iter().all(is_small).then(|| PRIME_FACTORS.call(&[term]));
            [DIGITS.call(&[term])].into_iter().chain(factors).map(|view| (5, view)).collect()
        }
        Shape::Scalar | Shape::Opaque => Vec::new(),
    }
}

/// Three or more numbers with the same limits, as one list.
fn of_alike_numbers(task: &Task) -> Option<(usize, Written)> {
    let first = task.inputs.iter().position(FormulaInput::is_number)?;
    let is_alike = |input: &&FormulaInput| {
        input.is_number() && magnitude(input.extent) == magnitude(task.inputs[first].extent)
    };
    let alike = Vec::from_iter(task.inputs.iter().filter(is_alike).map(|input| input.term));
    (alike.len() > 2 && task.has_only_numbers()).then(|| (first, Written::list(alike)))
}

/// Every view of the task's inputs up to `max_cost`, in order of cost. No two agree on the examples.
pub(super) fn within(bench: &mut Bench, max_cost: u32) -> Vec<View> {
    let task = bench.task;
    let mut firsts: Vec<(u32, usize, Written)> = Vec::new();
    for (place, input) in task.inputs.iter().enumerate() {
        let extra = if input.is_number() { 0 } else { input.cost };
        firsts.extend(of_input(task, place).into_iter().map(|(cost, t)| (cost + extra, place, t)));
    }
    firsts.extend(of_alike_numbers(task).map(|(place, list)| (2, place, list)));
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
        for view in &views {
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
    }
    views
}

/// The same for a task that has no bench yet.
pub(crate) fn of_task(task: &Task, max_cost: u32) -> Vec<View> {
    within(&mut Bench::new(task), max_cost)
}
