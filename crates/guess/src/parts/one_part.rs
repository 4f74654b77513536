//! One part of a sum as a problem of its own, whose answer is the part's Grundy value.
//!
//! Its input has the whole game's parameters, such as the `k` of "take up to k", and then the
//! numbers of the part. The limits are inferred from the parts of solved cases.

use boyi_cases::{Case, Expr, Field, Format, Int, Operator, Tests, Value};
use boyi_engine::{Answer, Datum as Position, Failure, Problem, Session, Statement};
use boyi_game::Outcome;
use boyi_search::{Meter, Nimber};
use boyi_term::{Datum, Extent, Written};

use crate::derived::Path;
use crate::inputs::{Shape, inputs_of};
use crate::study::Study;
use crate::vocabulary::magnitude;

const COLUMN_NAMES: [&str; 4] = ["x", "y", "z", "w"];
/// How many solved cases `adds_up` checks against the xor of their parts' Grundy values, and the
/// steps for searching each part.
const WITNESSES: usize = 60;
const PART_STEPS: u64 = 1_000_000;
/// The most moves of one part that are listed, and the steps for that.
const MAX_MOVES: usize = 1_000_000;
const MOVES_STEPS: u64 = 200_000_000;
/// The assumed limit on a part's numbers when only the rules' `start` can compute them, so that the
/// format gives no bound.
const LARGEST_PART: Int = Int::pow(10, 18);

/// How to build a part from its numbers.
#[derive(Clone)]
pub(super) enum PartShape {
    /// A position like `model`, with other numbers at `paths`.
    Position { model: Position, paths: Vec<Path> },
    /// A whole case, in which the field `list` has one item and the field `length` is 1.
    Item { list: usize, length: usize },
}

#[derive(Clone)]
struct Recipe {
    shape: PartShape,
    /// A case of the whole game, which supplies the fields that a part does not vary.
    model: Case,
    /// The indices of the whole game's fields that are inputs of the part too.
    fields: Vec<usize>,
}

/// The whole game, or a copy of it with other constants.
enum Whole<'a> {
    Itself(&'a dyn Problem),
    Copy(Box<dyn Problem>),
}

impl Whole<'_> {
    fn problem(&self) -> &dyn Problem {
        match self {
            Self::Itself(problem) => *problem,
            Self::Copy(problem) => &**problem,
        }
    }
}

pub(super) struct OnePart<'a> {
    whole: Whole<'a>,
    statement: Statement,
    recipe: Recipe,
}

/// The numbers of each part in `numbers`.
fn rows_of(numbers: &Datum) -> Vec<Vec<Int>> {
    match numbers.rows() {
        Some(rows) => rows.iter().filter_map(|row| Some(row.list()?.to_vec())).collect(),
        None => numbers.list().into_iter().flatten().map(|&x| vec![x]).collect(),
    }
}

/// Declares a field for the column `nth` of `rows`. If the rows show that an earlier column bounds
/// it, as in `x <= y` or `x < y`, that becomes one of its limits.
fn field_like(names: &[String], nth: usize, rows: &[Vec<Int>], most: Int) -> Option<Field> {
    let gaps = |earlier: usize| rows.iter().map(move |row| row[nth] - row[earlier]);
    let beside =
        |earlier: usize, gap: Int| Expr::binary(Operator::Add, Expr::field(&names[earlier]), gap);
    let above = (0..nth).rev().find_map(|one| {
        gaps(one).min().filter(|gap| (0..=1).contains(gap)).map(|gap| beside(one, gap))
    });
    let below = (0..nth).rev().find_map(|one| {
        gaps(one).max().filter(|gap| (-1..=0).contains(gap)).map(|gap| beside(one, gap))
    });
    let least = rows.iter().map(|row| row[nth]).min()?;
    Some(Field::int(&names[nth], above.unwrap_or(least.into()), below.unwrap_or(most.into())))
}

impl<'a> OnePart<'a> {
    /// `numbers` describes the parts of each of `cases`. `source`, if there is one, is a term that
    /// computes the parts from the fields, with bounds on their numbers.
    pub(super) fn new(
        whole: &'a dyn Problem,
        cases: &[Case],
        numbers: &[Datum],
        shape: PartShape,
        source: Option<(Written, Extent)>,
    ) -> Option<Self> {
        let largest = source.map_or(LARGEST_PART, |(_, values)| magnitude(values));
        let format = whole.statement().format();
        let inputs = inputs_of(format);
        let is_free = |&place: &usize| {
            let varies = cases.iter().any(|case| case.values()[place] != cases[0].values()[place]);
            let is_pile = source
                .is_some_and(|(parts, _)| parts.node().children().contains(&inputs[place].term));
            inputs[place].is_number() && !inputs[place].is_length && !is_pile && varies
        };
        let fields = Vec::from_iter((0..inputs.len()).filter(is_free));
        let mut rows = Vec::new();
        for (case, own) in cases.iter().zip(numbers) {
            let values = Vec::from_iter(fields.iter().map(|&place| case.int(place)));
            rows.extend(rows_of(own).into_iter().map(|part| [values.clone(), part].concat()));
        }
        let columns = rows.first()?.len() - fields.len();
        let mut names = Vec::from_iter(fields.iter().map(|&place| inputs[place].name.clone()));
        let declared = inputs.iter().find_map(|input| {
            if let Shape::Rows(own) = &input.shape {
                Some(own).filter(|own| own.len() == columns)
            } else {
                None
            }
        });
        for nth in 0..columns {
            let mut name =
                declared.map_or(COLUMN_NAMES.get(nth).copied(), |own| Some(&own[nth]))?.to_owned();
            while names.contains(&name) {
                name.push('_');
            }
            names.push(name);
        }
        let most =
            |nth: usize| fields.get(nth).map_or(largest, |&place| inputs[place].extent.values.hi);
        let line = (0..names.len())
            .map(|nth| field_like(&names, nth, &rows, most(nth)))
            .collect::<Option<_>>()?;
        let statement =
            Statement::new("one part", Format::new(Tests::Single, vec![line]).ok()?, Vec::new());
        Some(Self {
            whole: Whole::Itself(whole),
            statement,
            recipe: Recipe { shape, model: cases.iter().max()?.clone(), fields },
        })
    }

    pub(super) fn shape(&self) -> &PartShape {
        &self.recipe.shape
    }

    /// The indices of the whole game's fields, such as `k`, that are inputs of a part too.
    pub(super) fn fields(&self) -> &[usize] {
        &self.recipe.fields
    }

    /// The names of the part's own numbers.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.statement.format().fields()[self.fields().len()..].iter().map(Field::name)
    }

    /// Bounds on the numbers that describe a part.
    pub(super) fn extent(&self) -> Extent {
        let inputs = inputs_of(self.statement.format());
        let own = inputs[self.fields().len()..].iter().map(|input| input.extent);
        own.reduce(Extent::hull).unwrap_or(Extent::UNKNOWN)
    }

    /// The Grundy value of a part that is just one number, by a short search.
    pub(super) fn value(&self, size: Int, whole: &mut Study) -> Result<Option<Int>, Failure> {
        whole.ask(PART_STEPS, |session, meter| self.recipe.grundy(&[size], session, meter))
    }

    /// For each move from a part of `size`, the sizes of the parts that it leaves. `None` if the
    /// moves cannot be listed.
    pub(super) fn moves(
        &self,
        size: Int,
        whole: &mut Study,
    ) -> Result<Option<Vec<Vec<Int>>>, Failure> {
        if !matches!(&self.recipe.shape, PartShape::Position { model: Position::Int(_), .. }) {
            return Ok(None);
        }
        let (case, part) = (&self.recipe.model, Position::Int(size));
        let moves = whole
            .ask(MOVES_STEPS, |session, meter| session.part_moves(case, &part, MAX_MOVES, meter))?;
        let number =
            |part: Position| if let Position::Int(size) = part { Some(size) } else { None };
        let sizes = |parts: Vec<Position>| parts.into_iter().map(number).collect();
        Ok(moves.flatten().and_then(|moves| moves.into_iter().map(sizes).collect()))
    }

    /// Checks that the game really is a sum of these parts: each of some small `cases` must be a
    /// win exactly when the xor of its parts' Grundy values is not 0.
    pub(super) fn adds_up(
        &self,
        study: &mut Study,
        cases: &[Case],
        numbers: &[Datum],
    ) -> Result<bool, Failure> {
        let mut split = Vec::from_iter(cases.iter().zip(numbers.iter().map(rows_of)));
        split.sort_by_key(|(case, parts)| (parts.len() < 2, case.size()));
        for (case, parts) in split.into_iter().take(WITNESSES) {
            let mut sum = 0;
            for part in parts {
                let numbers =
                    Vec::from_iter(self.fields().iter().map(|&place| case.int(place)).chain(part));
                let value = study.ask(PART_STEPS, |session, meter| {
                    self.recipe.grundy(&numbers, session, meter)
                })?;
                let Some(value) = value else { return Ok(false) };
                sum ^= value;
            }
            let solved = study.survey.solved().iter().find(|solved| solved.case == *case);
            if solved
                .is_some_and(|solved| (solved.answer.outcome == Some(Outcome::Win)) != (sum != 0))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Stores `number` in `position`, at the path `places`. A word or a list there is replaced by
/// `number` copies of its first item.
fn with_number(position: &mut Position, places: &[usize], number: Int) {
    match (position, places) {
        (Position::List(items), [place, rest @ ..]) => {
            with_number(&mut items[*place], rest, number)
        }
        (Position::Int(x), _) => *x = number,
        (Position::Text(text), _) => {
            *text = text.chars().take(1).cycle().take(number as usize).collect()
        }
        (Position::List(items), _) => {
            *items = items.iter().take(1).cycle().take(number as usize).cloned().collect()
        }
        (Position::Set(_), _) => {}
    }
}

impl Recipe {
    fn grundy(
        &self,
        numbers: &[Int],
        session: &mut dyn Session,
        meter: &mut Meter,
    ) -> Result<Int, Failure> {
        let (of_fields, own) = numbers.split_at(self.fields.len());
        let mut values = self.model.values().to_vec();
        for (&place, &number) in self.fields.iter().zip(of_fields) {
            values[place] = Value::Int(number);
        }
        let value = match &self.shape {
            PartShape::Position { model, paths } => {
                let mut part = model.clone();
                for (path, &number) in paths.iter().zip(own) {
                    // Charge for a word's length before building it, since that may be huge.
                    meter.spend(
                        if path.is_length { u64::try_from(number).unwrap_or(u64::MAX) } else { 0 },
                        || 0,
                    )?;
                    with_number(&mut part, &path.places, number);
                }
                session.part_grundy(&Case::new(values), &part, meter)?
            }
            &PartShape::Item { list, length } => {
                values[length] = Value::Int(1);
                values[list] = match values[list] {
                    Value::Ints(_) => Value::Ints(own.to_vec()),
                    _ => Value::Rows(vec![own.iter().copied().map(Value::Int).collect()]),
                };
                session.grundy(&Case::new(values), meter)?
            }
        };
        match value {
            Nimber::Pile(value) => Ok(value.into()),
            Nimber::InstantWin | Nimber::InstantLoss => {
                Err(boyi_search::SearchError::NotNormalPlay.into())
            }
        }
    }
}

struct PartSession<'a> {
    whole: Box<dyn Session + 'a>,
    recipe: &'a Recipe,
}

impl Problem for OnePart<'_> {
    fn statement(&self) -> &Statement {
        &self.statement
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok(Box::new(PartSession { whole: self.whole.problem().open()?, recipe: &self.recipe }))
    }

    fn constants(&self) -> Vec<Int> {
        self.whole.problem().constants()
    }

    fn with_constants(&self, changes: &[(Int, Int)]) -> Option<Box<dyn Problem>> {
        let (statement, recipe) = (self.statement.clone(), self.recipe.clone());
        Some(Box::new(OnePart {
            whole: Whole::Copy(self.whole.problem().with_constants(changes)?),
            statement,
            recipe,
        }))
    }
}

impl Session for PartSession<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        let numbers = Vec::from_iter((0..case.values().len()).map(|place| case.int(place)));
        Ok(Answer::new(self.recipe.grundy(&numbers, &mut *self.whole, meter)?.to_string(), None))
    }
}
