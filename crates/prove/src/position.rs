//! A position as a *shape*, such as "a pair of integers", and the numbers and lists that fill that
//! shape.

use std::rc::Rc;

use boyi_syntax::literal::joined;
use boyi_syntax::tree::Constant;
use boyi_term::{Column, Fold, Model, Node, Term};

use crate::symmetry::List;

use crate::translate::{Binder, Machine, Piece, PyValue, Seq, SeqKind, Translated};
use crate::tuning;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Int,
    Bool,
    None,
    Text(Rc<str>),
    Tuple(Vec<Shape>),
    /// Any number of integers.
    List,
    /// Any number of strings of one letter.
    Letters,
    /// Any number of booleans.
    Flags,
    /// Any number of tuples of one length. It holds the shape of each column, such as `List`.
    Rows(Vec<Shape>),
    /// A string. The inner shape is that of its character codes: `Tuple` if the length is fixed,
    /// and else `List`.
    Word(Box<Shape>),
    /// A `Sum` whose parts are the elements of a tuple or a list.
    Sum(Box<Shape>),
}

impl Shape {
    /// Whether its numbers are the codes of letters.
    pub(crate) fn is_of_letters(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Letters)
    }
}

/// The numbers and the lists in a position, from left to right. A boolean is 0 or 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub(crate) numbers: Vec<Term>,
    pub(crate) lists: Vec<Seq>,
}

impl Contents {
    /// Pairs each number of the position with the variable for the same place in the shape.
    pub(crate) fn paired_with(&self, variables: &[Term]) -> Vec<(Term, Term)> {
        self.numbers.iter().copied().zip(variables.iter().copied()).collect()
    }
}

/// A Python value as a position: it has this `shape` and these `contents` if `when` holds.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(crate) when: Term,
    pub(crate) shape: Shape,
    pub(crate) contents: Contents,
}

/// The parts of `value`, through any depth of `Sum`.
pub(crate) fn parts_of(machine: &mut Machine, value: &PyValue) -> Translated<Seq> {
    let alternatives = Seq::of_places(SeqKind::Tuple, value.alternatives());
    machine.flat_map(&alternatives, &mut |machine, value| match value {
        PyValue::Sum(parts) => machine.flat_map(parts, &mut parts_of),
        other => Ok(Seq::of(SeqKind::Tuple, [other.clone()])),
    })
}

/// The shapes that `value` may have as a whole position.
pub(crate) fn whole_layouts(machine: &mut Machine, value: &PyValue) -> Translated<Vec<Layout>> {
    let mut all = Vec::new();
    for (when, value) in value.alternatives() {
        let mut found = machine.assuming(when, |machine| match &value {
            PyValue::Sum(_) => {
                // The order of the parts does not matter to the game.
                let parts = parts_of(machine, &value)?;
                let is_ordered = parts.is_ordered || !parts.is_long();
                layouts(machine, &PyValue::Seq(Seq { is_ordered, sorting: None, ..parts }))
            }
            other => layouts(machine, other),
        })?;
        for layout in &mut found {
            layout.when = layout.when & when;
            layout.shape = match (&value, layout.shape.clone()) {
                (PyValue::Sum(_), Shape::Tuple(mut only)) if only.len() == 1 => only.remove(0),
                (PyValue::Sum(_), shape) => Shape::Sum(Box::new(shape)),
                (_, shape) => shape,
            };
        }
        all.extend(found);
    }
    Ok(all)
}

/// The shapes that `value` may have as a position that is no sum.
pub(crate) fn layouts(machine: &mut Machine, value: &PyValue) -> Translated<Vec<Layout>> {
    let mut all = Vec::new();
    for (when, value) in value.alternatives() {
        let leaf =
            |shape, numbers, lists| Layout { when, shape, contents: Contents { numbers, lists } };
        match value {
            PyValue::Int(x) => all.push(leaf(Shape::Int, vec![x], Vec::new())),
            PyValue::Bool(holds) => all.push(leaf(Shape::Bool, vec![holds.count()], Vec::new())),
            PyValue::None => all.push(leaf(Shape::None, Vec::new(), Vec::new())),
            PyValue::Text(text) => all.push(leaf(Shape::Text(text), Vec::new(), Vec::new())),
            PyValue::Word(codes) => {
                let word = |layout: Layout| Layout {
                    when: when & layout.when,
                    shape: Shape::Word(Box::new(layout.shape)),
                    ..layout
                };
                all.extend(layouts(machine, &PyValue::Seq(codes))?.into_iter().map(word));
            }
            PyValue::Never => {}
            PyValue::Seq(
                seq @ Seq { kind: SeqKind::Tuple | SeqKind::List | SeqKind::Range, .. },
            ) => {
                if !seq.is_long() {
                    all.extend(tuple_layouts(machine, &seq, when)?);
                    continue;
                }
                let construct = "a position with any number of things that are not numbers, letters or tuples of them";
                let (shape, lists) = machine.need(long_layout(&seq), construct)?;
                all.push(leaf(shape, Vec::new(), lists));
            }
            other => return machine.refuse(format!("{} in a position", other.description())),
        }
    }
    Ok(all)
}

/// The shape of a sequence of unknown length, and the lists of numbers that fill it.
fn long_layout(seq: &Seq) -> Option<(Shape, Vec<Seq>)> {
    let as_list = |seq: &Seq| {
        let integers = seq.integers().map(|_| (Shape::List, seq.clone()));
        let letters = || Some((Shape::Letters, seq.as_codes()?));
        integers.or_else(letters).or_else(|| Some((Shape::Flags, seq.with_values(flag_as_number)?)))
    };
    if let Some((shape, list)) = as_list(seq) {
        return Some((shape, vec![list]));
    }
    let (shapes, lists) = seq.columns()?.iter().map(as_list).collect::<Option<_>>()?;
    Some((Shape::Rows(shapes), lists))
}

fn flag_as_number(value: &PyValue) -> Option<PyValue> {
    if let PyValue::Bool(holds) = value { Some(PyValue::Int(holds.count())) } else { None }
}

fn tuple_layouts(machine: &mut Machine, seq: &Seq, when: Term) -> Translated<Vec<Layout>> {
    let (length, places) = (seq.length(), seq.places());
    let mut prefixes =
        vec![Layout { when, shape: Shape::Tuple(Vec::new()), contents: Contents::default() }];
    let (mut all, mut places) =
        (Vec::new(), machine.need(places, "the order of a set")?.into_iter());
    for count in 0.. {
        let is_whole = |prefix: &Layout| prefix.when & length.equals(count);
        all.extend(prefixes.iter().map(|own| Layout { when: is_whole(own), ..own.clone() }));
        all.retain(|layout| !layout.when.is_false());
        let Some((_, element)) = places.next() else { break };
        let endings = layouts(machine, &element)?;
        let extended = |prefix: &Layout, last: &Layout| {
            let mut longer = Layout { when: prefix.when & last.when, ..prefix.clone() };
            if let Shape::Tuple(shapes) = &mut longer.shape {
                shapes.push(last.shape.clone());
            }
            longer.contents.numbers.extend(&last.contents.numbers);
            longer.contents.lists.extend(last.contents.lists.iter().cloned());
            longer
        };
        prefixes = prefixes
            .iter()
            .flat_map(|prefix| endings.iter().map(|last| extended(prefix, last)))
            .collect();
        if prefixes.len() > tuning::MAX_KINDS {
            return machine.refuse("a position with so many shapes");
        }
    }
    Ok(all)
}

/// Variables that stand for an arbitrary position of one shape.
#[derive(Clone)]
pub(crate) struct Variables {
    /// The position as `moves` is given it.
    pub(crate) value: PyValue,
    pub(crate) numbers: Vec<Term>,
    /// Each list, with a variable `n` for its length. The length is `max(n, 0)`, so `n` may be any
    /// integer.
    pub(crate) lists: Vec<(Column, Term)>,
}

impl Variables {
    /// `names` name the numbers and lists, in order. Any others are named by their place in
    /// `whole`, as in `p[1]`.
    pub(crate) fn of(shape: &Shape, whole: &str, names: &[String]) -> Self {
        let mut variables = Self { value: PyValue::None, numbers: Vec::new(), lists: Vec::new() };
        variables.value = variables.fill(shape, whole, names);
        variables
    }

    fn fill(&mut self, shape: &Shape, path: &str, names: &[String]) -> PyValue {
        let name = names.get(self.numbers.len() + self.lists.len()).map_or(path, String::as_str);
        match shape {
            Shape::Int | Shape::Bool => {
                let x = Term::variable(name);
                self.numbers.push(x);
                if *shape == Shape::Int { PyValue::Int(x) } else { PyValue::Bool(x.above(0)) }
            }
            Shape::None => PyValue::None,
            Shape::Text(text) => PyValue::Text(text.clone()),
            Shape::Tuple(shapes) => {
                let item = |(nth, shape)| self.fill(shape, &format!("{path}[{nth}]"), names);
                PyValue::tuple(shapes.iter().enumerate().map(item))
            }
            Shape::List | Shape::Flags | Shape::Letters | Shape::Rows(_) => {
                let length = Term::variable(&format!("len({name})"));
                let binder = Binder::new("i", Term::int(0), length.greatest(0));
                let element = self.element(shape, name, length, binder.variable);
                PyValue::Seq(Seq::new(SeqKind::Tuple, vec![Piece::over(binder, element)], true))
            }
            Shape::Word(inner) => match self.fill(inner, path, names) {
                PyValue::Seq(codes) => PyValue::word(codes),
                other => other,
            },
            Shape::Sum(inner) => match self.fill(inner, path, names) {
                PyValue::Seq(parts) => PyValue::Sum(parts),
                other => other,
            },
        }
    }

    /// Adds variables for a sequence of unknown length with this `shape`, and returns its element
    /// at `index`.
    fn element(&mut self, shape: &Shape, name: &str, length: Term, index: Term) -> PyValue {
        if let Shape::Rows(columns) = shape {
            let item = |(own, nth)| self.element(own, &format!("{name}_{nth}"), length, index);
            return PyValue::tuple(columns.iter().zip(0..).map(item));
        }
        let column = Column(Term::variable(name));
        self.lists.push((column, length));
        let x = Term::at(column, index);
        match shape {
            Shape::Flags => PyValue::Bool(x.above(0)),
            Shape::Letters => PyValue::word(Seq::of(SeqKind::Tuple, [PyValue::Int(x)])),
            _ => PyValue::Int(x),
        }
    }

    /// Substitutes `contents` for these variables in `term`. `None` if `term` depends on the order
    /// of a list whose order is not known.
    pub(crate) fn apply(&self, term: Term, contents: &Contents) -> Option<Term> {
        // If `term` does not depend on the order of a list, any order will do. So treat the list as
        // being in the order in which it is stored.
        let mut contents = contents.clone();
        for (&(column, length), seq) in self.lists.iter().zip(&mut contents.lists) {
            seq.is_ordered =
                seq.is_ordered || List { column, length: length.greatest(0) }.is_symmetric_in(term);
        }
        self.apply_in_order(term, &contents)
    }

    fn apply_in_order(&self, term: Term, contents: &Contents) -> Option<Term> {
        let mut is_exact = true;
        let applied = term.rewrite(&mut |part| {
            if let Some(nth) = self.numbers.iter().position(|&number| number == part) {
                return Some(contents.numbers[nth]);
            }
            self.lists.iter().zip(&contents.lists).find_map(|(&(column, length), seq)| {
                let exact = match part.node() {
                    _ if part == length => Some(seq.length()),
                    Node::Fold(fold) => Some(self.apply_symmetric(fold, length, contents)?),
                    &Node::At(own, index) if own == column => {
                        let place = Term::variable("i");
                        match (seq.at(place), self.apply_in_order(index, contents)) {
                            (Some(PyValue::Int(element)), Some(index)) => {
                                Some(element.replace(place, index))
                            }
                            (None, Some(index)) => seq.sorted_end(index).map(|(end, is_wrong)| {
                                is_wrong.if_else(Term::variable("anything"), end)
                            }),
                            _ => None,
                        }
                    }
                    _ => return None,
                };
                is_exact &= exact.is_some();
                exact.or(Some(part))
            })
        });
        is_exact.then_some(applied)
    }

    /// Restates `fold` as a fold over the contents of the lists that have this `length`. `None`
    /// unless it covers them whole, and uses its index only to read their elements.
    fn apply_symmetric(&self, fold: &Fold, length: Term, contents: &Contents) -> Option<Term> {
        let lists = self.lists.iter().zip(&contents.lists).filter(|list| list.0.1 == length);
        let columns = Vec::from_iter(lists.map(|(own, seq)| (own.0, seq, Term::variable("x"))));
        let reads = columns.iter().map(|&(column, _, x)| (Term::at(column, Term::index()), x));
        let body = fold.body.substitute(&Vec::from_iter(reads));
        let is_whole =
            (fold.from, fold.to) == (Term::int(0), length.greatest(0)) && fold.holes.is_empty();
        let body =
            self.apply(Some(body).filter(|body| is_whole && !body.has_index())?, contents)?;
        // Lists of one length are columns of one sequence of tuples. They have the same loops and
        // conditions, so the first column can stand for all.
        let rows = columns[0].1;
        let mut bodies = vec![body; rows.pieces.len()];
        for (_, seq, x) in columns {
            bodies
                .iter_mut()
                .zip(seq.integers()?)
                .for_each(|(own, item)| *own = own.replace(x, item));
        }
        Some(rows.fold(fold.op, &bodies))
    }

    /// `base` with these variables set to the values that `contents` have in `model`.
    pub(crate) fn assign(&self, contents: &Contents, model: &Model, base: &Model) -> Option<Model> {
        let mut assigned = base.clone();
        for (&variable, &number) in self.numbers.iter().zip(&contents.numbers) {
            assigned.values.insert(variable, model.value(number)?);
        }
        for (&(column, length), seq) in self.lists.iter().zip(&contents.lists) {
            let mut list = Vec::new();
            for piece in seq.pieces.iter() {
                let PyValue::Int(element) = piece.value else { return None };
                for model in choices(&piece.binders, piece.guard, model)? {
                    list.push(model.value(element)?);
                }
            }
            if let Some(sign) = seq.sorting {
                list.sort_unstable_by_key(|x| x.saturating_mul(sign));
            }
            assigned.values.insert(length, list.len() as i128);
            assigned.lists.insert(column, list);
        }
        Some(assigned)
    }

    /// The concrete position for the values in `model`: each part if it is a `Sum`, and else the
    /// one position.
    pub(crate) fn parts(&self, model: &Model) -> Option<Vec<Constant>> {
        match concrete(&self.value, model)? {
            Constant::Tuple(parts) if matches!(self.value, PyValue::Sum(_)) => Some(parts),
            whole => Some(vec![whole]),
        }
    }
}

/// The sum of `parts` as Python text. The parts are sorted, so equal sums give equal texts.
pub(crate) fn written(parts: &[Constant]) -> String {
    if let [only] = parts { only.to_string() } else { format!("Sum([{}])", joined(parts, true)) }
}

fn concrete(value: &PyValue, model: &Model) -> Option<Constant> {
    Some(match value {
        PyValue::Int(x) => Constant::Int(model.value(*x)?),
        PyValue::Bool(holds) => Constant::Bool(model.value(*holds)? == 1),
        PyValue::None => Constant::None,
        PyValue::Text(text) => Constant::Str(text.to_string()),
        PyValue::Word(codes) => {
            let Constant::Tuple(codes) = concrete(&PyValue::Seq(codes.clone()), model)? else {
                return None;
            };
            let letter = |code| match code {
                Constant::Int(code) => char::from_u32(code.try_into().ok()?),
                _ => None,
            };
            Constant::Str(codes.into_iter().map(letter).collect::<Option<_>>()?)
        }
        PyValue::Seq(seq) | PyValue::Sum(seq) => {
            let mut items = Vec::new();
            for piece in seq.pieces.iter() {
                for model in choices(&piece.binders, piece.guard, model)? {
                    items.push(concrete(&piece.value, &model)?);
                }
            }
            Constant::Tuple(items)
        }
        _ => return None,
    })
}

/// A copy of `model` for each choice of values of the loop variables `binders` that satisfies
/// `guard`. `None` if there are too many.
pub(crate) fn choices(binders: &[Binder], guard: Term, model: &Model) -> Option<Vec<Model>> {
    let mut models = vec![model.clone()];
    for binder in binders {
        let mut extended = Vec::new();
        for model in models {
            let (from, to) = (model.value(binder.from)?, model.value(binder.to)?);
            if to.checked_sub(from)? > (tuning::MAX_LISTED_MOVES - extended.len()) as i128 {
                return None;
            }
            extended.extend((from..to).map(|value| model.with([(binder.variable, value)])));
        }
        models = extended;
    }
    let mut kept = Vec::new();
    for model in models {
        if model.value(guard)? == 1 {
            kept.push(model);
        }
    }
    Some(kept)
}
