//! The interface between `walk.rs`, which builds a case field by field, and whatever supplies the
//! value of each field, such as the parser or the random generator.

use hashbrown::HashSet;

use crate::domain::Domain;
use crate::graph::{Ends, GraphShape};
use crate::{Edge, Expr, Field, Flaw, Int, Kind, Value};

/// Supplies a legal value for each field in turn, while `walk.rs` builds a case. The parser, the
/// enumerator, the random generator, `fit` and the reader of a fuzzer's bytes each implement it.
pub(crate) trait Filler {
    /// The most numbers in one case, which bounds the memory that a huge length can claim.
    const MAX_VALUES: usize = 2_000_000;
    /// How many times to try a row before giving up the case. Among very many random rows, some
    /// will always draw early values that leave a later field with no legal value.
    const ROW_ATTEMPTS: usize = 1;
    /// Whether to be offered only counts of vertices and edges for which a legal graph exists. The
    /// parser sets this to false, so that it reads on and its error can name the edge at fault.
    const CHOOSES_SIZES: bool = true;

    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw>;
    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw>;
    fn word(&mut self, word: &Word) -> Result<String, Flaw>;
    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw>;
    fn parents(&mut self, field: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw>;
    /// The cells, row after row. A letter is given as its index in the alphabet.
    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw>;
    /// The tag that starts one tagged row, as an index into `tag.variants`.
    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw>;

    fn end_line(&mut self, _last: &Field) -> Result<(), Flaw> {
        Ok(())
    }

    /// Called when possibly legal values are ruled out only because the case would exceed
    /// `MAX_VALUES`.
    fn lacks_room(&mut self) {}

    /// The weight of the edge at `index`, from 0.
    fn weight(&mut self, graph: &Graph, index: usize) -> Result<Option<Value>, Flaw> {
        let Some(field) = graph.weight else { return Ok(None) };
        let mut domain = domain(field, graph.slots, index + 1)?;
        Ok(Some(if let Kind::Str { alphabet, has, .. } = &field.kind {
            domain.hi = domain.hi.min(graph.longest_weight);
            if domain.hi < domain.lo {
                return Err(Flaw::new(field, "the weights hold too many letters in all"));
            }
            let word = Word { field, lengths: domain, alphabet, has };
            Value::Str(word.check(self.word(&word)?)?)
        } else {
            Value::Int(self.int(field, domain)?)
        }))
    }

    /// Adds a weight to each of `edges`, if the graph has weights.
    fn weighed(
        &mut self,
        graph: &Graph,
        edges: impl IntoIterator<Item = Ends>,
    ) -> Result<Vec<Edge>, Flaw> {
        let mut weighed = Vec::with_capacity(graph.shape.edges);
        for (index, (u, v)) in edges.into_iter().enumerate() {
            weighed.push(Edge { u, v, weight: self.weight(graph, index)?.map(Box::new) });
        }
        Ok(weighed)
    }
}

/// The limits of one list, with the earlier fields filled in.
pub(crate) struct ListLimits<'a> {
    pub(crate) field: &'a Field,
    pub(crate) len: usize,
    pub(crate) distinct: bool,
    pub(crate) sorted: bool,
    pub(crate) has: Option<Int>,
    /// The legal values of every element. `None` if they depend on the index, as in `a[i] <= i`.
    pub(crate) shared: Option<Domain>,
    /// The index `i` of the bounds restarts after this many elements. In a grid, this is the width.
    pub(crate) period: usize,
    pub(crate) slots: &'a [Int],
}

impl<'a> ListLimits<'a> {
    /// `len` numbers within the bounds of `field`, with no rule for the list as a whole.
    pub(crate) fn plain(field: &'a Field, len: usize, slots: &'a [Int]) -> Result<Self, Flaw> {
        let varies = len == 0 || field.bounds().iter().flatten().any(|expr| expr.mentions_index());
        let shared = if varies { None } else { Some(domain(field, slots, 1)?) };
        Ok(Self { shared, ..Self::unbounded(field, len, slots) })
    }

    /// A list of `len` letters, each given as its index in an alphabet of this size.
    pub(crate) fn of_letters(field: &'a Field, len: usize, alphabet: usize) -> Self {
        Self { shared: Domain::new(0, alphabet as Int - 1, 1), ..Self::unbounded(field, len, &[]) }
    }

    fn unbounded(field: &'a Field, len: usize, slots: &'a [Int]) -> Self {
        let (distinct, sorted, period) = (false, false, usize::MAX);
        Self { field, len, distinct, sorted, has: None, shared: None, period, slots }
    }

    /// The legal values of the element at `index`, which counts from 0.
    #[inline]
    pub(crate) fn domain(&self, index: usize) -> Result<Domain, Flaw> {
        self.shared.map_or_else(|| domain(self.field, self.slots, index % self.period + 1), Ok)
    }

    /// Checks `sorted`, `distinct` and `has`.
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
        if self.has.is_empty() || word.contains(self.has) {
            Ok(word)
        } else {
            Err(Flaw::new(self.field, format!("`{}` must occur", self.has)))
        }
    }
}

/// The limits of one graph or tree.
pub(crate) struct Graph<'a> {
    pub(crate) field: &'a Field,
    pub(crate) shape: GraphShape,
    pub(crate) weight: Option<&'a Field>,
    /// If the weights are words, the most letters that each may have within `MAX_VALUES`.
    pub(crate) longest_weight: Int,
    pub(crate) slots: &'a [Int],
}

/// The limits of one grid.
pub(crate) struct Grid<'a> {
    pub(crate) height: usize,
    pub(crate) width: usize,
    /// All the cells as one list.
    pub(crate) cells: ListLimits<'a>,
    /// The letters, unless the cells are numbers.
    pub(crate) alphabet: Option<&'a [char]>,
}

impl Grid<'_> {
    /// The value of a grid with these cells.
    pub(crate) fn rows(&self, cells: &[Int]) -> Value {
        let row = |index: usize| {
            let cells = &cells[index * self.width..][..self.width];
            vec![match self.alphabet {
                Some(alphabet) => Value::Str(cells.iter().map(|&x| alphabet[x as usize]).collect()),
                None => Value::Ints(cells.to_vec()),
            }]
        };
        Value::Rows((0..self.height).map(row).collect())
    }
}

/// The index of `letter` in a sorted alphabet, or 0 if it is not there.
pub(crate) fn rank_of(letter: char, alphabet: &[char]) -> Int {
    alphabet.binary_search(&letter).unwrap_or(0) as Int
}

/// The choice of a tag for one row.
pub(crate) struct Tag<'a> {
    pub(crate) field: &'a Field,
    pub(crate) variants: &'a [(Value, Vec<Field>)],
    /// Which row this is, from 1, and how many there are.
    pub(crate) row: usize,
    pub(crate) rows: usize,
}

#[inline]
pub(crate) fn value(field: &Field, expr: &Expr, slots: &[Int], index: usize) -> Result<Int, Flaw> {
    expr.value(slots, index).ok_or_else(|| without_value(field, expr))
}

#[cold]
fn without_value(field: &Field, expr: &Expr) -> Flaw {
    Flaw::new(field, format!("`{expr}` divides by zero or exceeds 10^36"))
}

/// The values that a number may take, or the lengths of a word.
pub(crate) fn domain(field: &Field, slots: &[Int], index: usize) -> Result<Domain, Flaw> {
    let (lo, hi, step) = if let Kind::Str { shortest, longest, .. } = &field.kind {
        (value(field, shortest, slots, index)?.max(0), value(field, longest, slots, index)?, 1)
    } else {
        let [lo, hi, step] = field.bounds().expect("only numbers and words are asked for a range");
        let lo = value(field, lo, slots, index)?;
        (lo, value(field, hi, slots, index)?, value(field, step, slots, index)?)
    };
    Domain::new(lo, hi, step)
        .and_then(|whole| field.window.map_or(Some(whole), |(lo, hi)| whole.within(lo, hi)))
        .ok_or_else(|| Flaw::new(field, format!("the range {lo} to {hi} is empty")))
}
