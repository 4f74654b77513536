//! The one walk over a format. Parsing, enumerating, generating and fitting each supply the values.

use hashbrown::HashSet;

use crate::domain::Domain;
use crate::{Case, Expr, Field, Format, Int, Kind, Value};

/// This many letters count as one number towards the size of a case.
const LETTERS_PER_VALUE: Int = 8;

/// Why a case cannot be completed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Flaw {
    field: String,
    problem: String,
}

impl Flaw {
    pub(crate) fn new(field: &Field, problem: impl Into<String>) -> Self {
        Self { field: field.name.clone(), problem: problem.into() }
    }
}

/// A source of values, each legal for the limits it is given.
pub(crate) trait Filler {
    /// The most numbers in one case, which bounds the memory that a huge length can claim.
    const MAX_VALUES: usize = 2_000_000;
    /// How often a row may meet a dead end. Among very many random rows, some always will.
    const ROW_ATTEMPTS: usize = 1;

    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw>;
    fn list(&mut self, list: &List) -> Result<Vec<Int>, Flaw>;
    fn word(&mut self, word: &Word) -> Result<String, Flaw>;
    fn tree(&mut self, field: &Field, vertices: usize) -> Result<Vec<(usize, usize)>, Flaw>;
    fn end_line(&mut self, _last: &Field) -> Result<(), Flaw> {
        Ok(())
    }
}

/// The limits of one list, with the earlier fields filled in.
pub(crate) struct List<'a> {
    pub(crate) field: &'a Field,
    pub(crate) len: usize,
    pub(crate) distinct: bool,
    pub(crate) sorted: bool,
    pub(crate) has: Option<Int>,
    /// The domain of every element, unless it depends on the index.
    pub(crate) shared: Option<Domain>,
    slots: &'a [Int],
}

impl List<'_> {
    /// The domain of the element at `index`, from 0.
    pub(crate) fn domain(&self, index: usize) -> Result<Domain, Flaw> {
        self.shared.map_or_else(|| domain(self.field, self.slots, index + 1), Ok)
    }

    /// Checks what concerns the list as a whole.
    pub(crate) fn check(&self, values: &[Int]) -> Result<(), Flaw> {
        let flaw = |problem| Err(Flaw::new(self.field, problem));
        if self.sorted
            && let Some(pair) = values.windows(2).find(|pair| pair[0] > pair[1])
        {
            return flaw(format!("the values must be sorted, but {} follows {}", pair[1], pair[0]));
        }
        if self.distinct {
            let mut seen = HashSet::new();
            if let Some(twin) = values.iter().find(|&x| !seen.insert(x)) {
                return flaw(format!("the values must be distinct, but {twin} occurs twice"));
            }
        }
        match self.has {
            Some(needed) if !values.contains(&needed) => flaw(format!("{needed} must occur")),
            _ => Ok(()),
        }
    }
}

/// The limits of one word, with the earlier fields filled in.
pub(crate) struct Word<'a> {
    pub(crate) field: &'a Field,
    pub(crate) lengths: Domain,
    pub(crate) alphabet: &'a [char],
    pub(crate) has: &'a str,
}

impl Word<'_> {
    pub(crate) fn check(&self, word: String) -> Result<String, Flaw> {
        if word.contains(self.has) {
            Ok(word)
        } else {
            Err(Flaw::new(self.field, format!("`{}` must occur", self.has)))
        }
    }
}

fn value(field: &Field, expr: &Expr, slots: &[Int], index: usize) -> Result<Int, Flaw> {
    expr.value(slots, index)
        .ok_or_else(|| Flaw::new(field, format!("`{expr}` divides by zero or exceeds 10^36")))
}

/// The values that a number may take, or the lengths of a word.
fn domain(field: &Field, slots: &[Int], index: usize) -> Result<Domain, Flaw> {
    let value = |expr| value(field, expr, slots, index);
    let (lo, hi, step) = match &field.kind {
        Kind::Int { lo, hi, step } | Kind::Ints { lo, hi, step, .. } => {
            (value(lo)?, value(hi)?, value(step)?)
        }
        Kind::Str { shortest, longest, .. } => (value(shortest)?.max(0), value(longest)?, 1),
        Kind::Rows { .. } | Kind::Tree { .. } => unreachable!("rows and trees have no range"),
    };
    Domain::new(lo, hi, step)
        .and_then(|whole| field.window.map_or(Some(whole), |(lo, hi)| whole.within(lo, hi)))
        .ok_or_else(|| Flaw::new(field, format!("the range {lo} to {hi} is empty")))
}

struct Walk<'a, F> {
    filler: &'a mut F,
    slots: Vec<Int>,
    room: usize,
}

impl<F: Filler> Walk<'_, F> {
    /// Claims room for `count` more values.
    fn claim(&mut self, field: &Field, count: Int) -> Result<usize, Flaw> {
        let count =
            usize::try_from(count).ok().filter(|&count| count <= self.room).ok_or_else(|| {
                let problem =
                    format!("a length of {count} is negative, or over {} in all", F::MAX_VALUES);
                Flaw::new(field, problem)
            })?;
        self.room -= count;
        Ok(count)
    }

    fn length(&mut self, field: &Field, expr: &Expr, row: usize) -> Result<usize, Flaw> {
        self.claim(field, value(field, expr, &self.slots, row)?)
    }

    fn fill_row(&mut self, fields: &[Field], row: usize) -> Result<Vec<Value>, Flaw> {
        let (room, mut attempts) = (self.room, 1..F::ROW_ATTEMPTS);
        loop {
            let values: Result<_, _> = fields.iter().map(|field| self.fill(field, row)).collect();
            // Trying again until a row is short enough would only hide that the case is too large.
            if values.is_ok() || room < F::MAX_VALUES / 100 || attempts.next().is_none() {
                return values;
            }
            self.room = room;
        }
    }

    fn fill(&mut self, field: &Field, row: usize) -> Result<Value, Flaw> {
        Ok(match &field.kind {
            Kind::Int { .. } => {
                let x = self.filler.int(field, domain(field, &self.slots, row)?)?;
                self.slots[field.slot] = x;
                Value::Int(x)
            }
            Kind::Ints { len, lo, hi, step, distinct, sorted, has } => {
                let len = self.length(field, len, row)?;
                let slots = &self.slots;
                let varies = len == 0 || [lo, hi, step].iter().any(|expr| expr.mentions_index());
                let shared = if varies { None } else { Some(domain(field, slots, 1)?) };
                let has = has.as_ref().map(|has| value(field, has, slots, row)).transpose()?;
                let list =
                    List { field, len, distinct: *distinct, sorted: *sorted, has, shared, slots };
                let values = self.filler.list(&list)?;
                list.check(&values)?;
                Value::Ints(values)
            }
            Kind::Str { alphabet, has, .. } => {
                let mut lengths = domain(field, &self.slots, row)?;
                let claimed = self.claim(field, lengths.lo / LETTERS_PER_VALUE)? as Int;
                lengths.hi = lengths.hi.min(lengths.lo + self.room as Int * LETTERS_PER_VALUE);
                let limits = Word { field, lengths, alphabet, has };
                let word = limits.check(self.filler.word(&limits)?)?;
                self.room = self.room.saturating_sub(
                    (word.chars().count() as Int / LETTERS_PER_VALUE - claimed) as usize,
                );
                Value::Str(word)
            }
            Kind::Rows { count, fields } => {
                self.filler.end_line(field)?;
                let mut rows = Vec::new();
                for row in 1..=self.length(field, count, row)? {
                    rows.push(self.fill_row(fields, row)?);
                    self.filler.end_line(field)?;
                }
                Value::Rows(rows)
            }
            Kind::Tree { vertices } => {
                self.filler.end_line(field)?;
                match self.length(field, vertices, row)? {
                    0 => return Err(Flaw::new(field, "a tree has at least one vertex")),
                    vertices => Value::Tree(self.filler.tree(field, vertices)?),
                }
            }
        })
    }
}

impl Format {
    /// One case, with its values drawn from `filler`.
    pub(crate) fn walk<F: Filler>(&self, filler: &mut F) -> Result<Case, Flaw> {
        let mut walk = Walk { filler, slots: vec![0; self.slots], room: F::MAX_VALUES };
        let mut values = Vec::with_capacity(self.fields.len());
        for (field, &ends_line) in self.fields.iter().zip(&self.ends_line) {
            values.push(walk.fill(field, 0)?);
            if ends_line {
                walk.filler.end_line(field)?;
            }
        }
        Ok(Case { values })
    }

    /// One case that is also legal as a whole input.
    pub(crate) fn build(&self, filler: &mut impl Filler) -> Result<Case, Flaw> {
        let case = self.walk(filler)?;
        if self.reads_as_closing_line(&case) {
            return Err(Flaw::new(&self.fields[0], "the case would read as the closing line"));
        }
        match self.sum_caps.iter().find(|&&(index, cap)| crate::pack::amount(&case, index) > cap) {
            Some(&(index, cap)) => {
                Err(Flaw::new(&self.fields[index], format!("the sum exceeds {cap}")))
            }
            None => Ok(case),
        }
    }
}
