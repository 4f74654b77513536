//! Every case of a format, each exactly once.
//!
//! A case is built by a series of choices. Each choice takes one of the values that are legal at
//! that point, and its rank is 0 for the simplest value, 1 for the next, and so on. The weight of a
//! case is the sum of these ranks, so light cases are small ones.
//!
//! A tree or graph is listed with its edges in one order only, and an undirected edge has its
//! lesser vertex first.

use crate::domain::Domain;
use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word};
use crate::graph::{Ends, GraphShape, Growing, has_directed_cycle, tree};
use crate::{Case, Edge, Field, Flaw, Format, Int, Kind, Tests, Value};

/// Limits on the time and memory of one [`Band`]: the cases tried for it, and their values in all.
const MAX_TRIES: usize = 1_000_000;
const MAX_BAND_VALUES: usize = 8_000_000;
/// [`Format::part_of_cases`] divides the cases in blocks. A block is the cases that agree in this
/// many first choices, such as the values of the first three integers.
const SHARED_CHOICES: usize = 3;

impl Format {
    /// Every case, with the last field changing fastest. Call [`narrowed`](Self::narrowed) first,
    /// or there may be far too many.
    pub fn every_case(&self) -> impl Iterator<Item = Case> + '_ {
        let mut odometer = Odometer::new(u128::MAX);
        // If every field is an integer, most cases differ from the previous one only in the last
        // field, on which no bound depends. So copy the previous case and change only that field.
        let has_free_end = !self.has_sequences()
            && self.sum_caps.is_empty()
            && !matches!(self.tests, Tests::Until { .. });
        let mut previous: Option<Case> = None;
        let tries = std::iter::from_fn(move || {
            if let Some(case) = &mut previous
                && let Some(next) = odometer.next_member()
            {
                *case.values.last_mut()? = Value::Int(next);
                return Some(previous.clone());
            }
            let case = odometer.next_try(self)?.1.ok();
            previous = case.as_ref().filter(|_| has_free_end).cloned();
            Some(case)
        });
        tries.flatten()
    }

    /// Part number `part` of [`every_case`](Self::every_case), if that is divided into `parts`. The
    /// cases of the other parts are skipped in whole blocks, so each part costs only its own share.
    pub fn part_of_cases(&self, part: usize, parts: usize) -> impl Iterator<Item = Case> + '_ {
        let mut odometer = Odometer::new(u128::MAX);
        let (mut block, mut first_choices) = (0, Vec::new());
        let tries = std::iter::from_fn(move || {
            let (_, case) = odometer.next_try(self)?;
            let choices = &odometer.digits[..odometer.digits.len().min(SHARED_CHOICES)];
            if choices != first_choices {
                (block, first_choices) = (block + 1, choices.to_vec());
            }
            let is_own = block % parts == part;
            if !is_own {
                odometer.digits.truncate(SHARED_CHOICES);
            }
            Some(case.ok().filter(|_| is_own))
        });
        tries.flatten()
    }

    /// Whether [`every_case`](Self::every_case) and [`bands`](Self::bands) list every legal case.
    /// They do not if there is a graph, since they give only one order of its edges. Nor do they if
    /// a capped sum can have negative terms, since they leave out a case that exceeds the cap
    /// alone.
    pub fn lists_every_case(&self) -> bool {
        if self.sum_caps.iter().any(|cap| self.may_fall(cap)) {
            return false;
        }
        self.all_fields().iter().all(|field| match field.kind {
            Kind::Graph { .. } => false,
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Rows { .. }
            | Kind::Parents { .. }
            | Kind::Grid { .. }
            | Kind::TaggedRows { .. } => true,
        })
    }

    /// Every case from small to large, in batches of similar size. See [`Band`].
    pub fn bands(&self) -> Bands<'_> {
        Bands { format: self, next_weight: 0, width: 1, tries: 0, ended: false }
    }
}

/// All the cases in a range of weights, lightest first. The weight of a case is the sum, over its
/// numbers and letters, of how many legal values come before each, counting from the one nearest
/// zero. With `1 <= n, k`, the case `n = 3, k = 2` has weight 2 + 1.
#[derive(Debug)]
pub struct Band {
    /// Pairs of a weight and a case.
    pub cases: Vec<(u128, Case)>,
    /// The greatest weight of the range.
    pub weight: u128,
    /// Whether the format has no further case.
    pub is_last: bool,
}

/// The iterator of [`Format::bands`]. It stops early if one weight has too many cases to hold, and
/// it skips any case of over two million values. In either event no band has
/// [`is_last`](Band::is_last) set.
#[derive(Debug)]
pub struct Bands<'a> {
    format: &'a Format,
    next_weight: u128,
    width: u128,
    /// How many cases were built for the last band. That includes those of earlier bands, since
    /// each band restarts the enumeration and discards them.
    tries: usize,
    ended: bool,
}

impl Bands<'_> {
    /// The next band, how many cases were tried for it, and whether another can follow.
    fn collect_band(&self, max_tries: usize) -> Option<(Band, usize, bool)> {
        let weight = self.next_weight + self.width - 1;
        let mut odometer = Odometer::new(weight);
        let (mut cases, mut tries, mut values) = (Vec::new(), 0, 0);
        while let Some((own_weight, case)) = odometer.next_try(self.format) {
            tries += 1;
            values += odometer.digits.len();
            if tries > max_tries || values > MAX_BAND_VALUES {
                return None;
            }
            cases.extend(
                case.ok().filter(|_| own_weight >= self.next_weight).map(|c| (own_weight, c)),
            );
        }
        cases.sort_by_cached_key(|(weight, case)| (*weight, case.size()));
        let is_last = !odometer.was_held_back && !odometer.has_lacked_room;
        Some((Band { cases, weight, is_last }, tries, odometer.was_held_back))
    }
}

impl Iterator for Bands<'_> {
    type Item = Band;

    // Each band restarts the enumeration, and so rebuilds the cases of all earlier bands. To keep
    // that waste small, the range of weights grows until each band doubles the cases built.
    fn next(&mut self) -> Option<Band> {
        while !self.ended {
            let max_tries = if self.width == 1 { MAX_TRIES } else { 8 * self.tries + 64 };
            match self.collect_band(max_tries.min(MAX_TRIES)) {
                Some((band, tries, has_more)) => {
                    self.next_weight += self.width;
                    if tries < 2 * self.tries {
                        self.width *= 2;
                    }
                    (self.tries, self.ended) = (tries, !has_more || tries > MAX_TRIES / 2);
                    return Some(band);
                }
                None if self.width == 1 => self.ended = true,
                None => self.width /= 2,
            }
        }
        None
    }
}

/// Counts through every series of choices that builds a case, with the last choice changing
/// fastest. A choice's rank is the index of the option taken; the ranks sum to at most
/// `max_weight`.
struct Odometer {
    /// For each choice of the current case: the rank taken, and the number of options.
    digits: Vec<(u128, u128)>,
    used: usize,
    max_weight: u128,
    started: bool,
    /// Whether `max_weight` has ruled out some choice.
    was_held_back: bool,
    /// Whether some case was too large to build.
    has_lacked_room: bool,
    /// The legal values of the integer field that was chosen last.
    last_domain: Option<Domain>,
}

impl Odometer {
    fn new(max_weight: u128) -> Self {
        Self {
            digits: Vec::new(),
            used: 0,
            max_weight,
            started: false,
            was_held_back: false,
            has_lacked_room: false,
            last_domain: None,
        }
    }

    /// Advances to the next series of choices. Returns the sum of their ranks, and the case that
    /// they build, or an error if they leave some field with no legal value.
    fn next_try(&mut self, format: &Format) -> Option<(u128, Result<Case, Flaw>)> {
        let mut weight: u128 = self.digits.iter().map(|digit| digit.0).sum();
        while self.started {
            let (rank, count) = self.digits.pop()?;
            if rank + 1 < count && weight < self.max_weight {
                self.digits.push((rank + 1, count));
                weight += 1;
                break;
            }
            self.was_held_back |= rank + 1 < count;
            weight -= rank;
        }
        (self.started, self.used) = (true, 0);
        Some((weight, format.build(self)))
    }

    /// The next value of the last field, which must be an integer, with all earlier choices kept.
    /// `None` if that field has no further value.
    fn next_member(&mut self) -> Option<Int> {
        let (rank, _) = self.digits.last_mut().filter(|(rank, count)| rank + 1 < *count)?;
        *rank += 1;
        Some(self.last_domain?.nth(*rank))
    }

    fn choose(&mut self, count: u128) -> u128 {
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    #[inline]
    fn member(&mut self, domain: Domain) -> Int {
        domain.nth(self.choose(domain.count()))
    }

    /// Chooses `len` distinct members of `domain`. The general code in `list` would take cubic
    /// time.
    fn arrangement(&mut self, domain: Domain, len: usize) -> Option<Vec<Int>> {
        // The unused members, as indices for `nth`, are `passed_over` and all from `fresh` up.
        let (mut passed_over, mut fresh) = (Vec::new(), 0);
        let member = |taken: u128| {
            let choice = self.choose(domain.count() - taken) as usize;
            while passed_over.len() <= choice {
                passed_over.push(fresh);
                fresh += 1;
            }
            domain.nth(passed_over.remove(choice))
        };
        (len as u128 <= domain.count()).then(|| (0..len as u128).map(member).collect())
    }

    fn tree(&mut self, vertices: usize) -> Vec<Ends> {
        let code: Vec<_> =
            (2..vertices).map(|_| 1 + self.choose(vertices as u128) as usize).collect();
        tree::from_pruefer(&code, vertices)
    }

    /// Goes through the possible edges in a fixed order, and chooses how many to skip before each
    /// edge that it takes. It stops at the first edge after which no legal graph is possible.
    fn edges(&mut self, shape: GraphShape) -> Option<Vec<Ends>> {
        let GraphShape { vertices, edges: count, properties } = shape;
        let mut pairs = properties.pairs(vertices).peekable();
        let may_repeat = !properties.simple && !properties.is_forest();
        let mut skips = properties.pair_count(vertices);
        skips -= if may_repeat { count.min(1) } else { count } as u128;
        let mut graph = Growing::new(shape);
        let mut edges = Vec::with_capacity(count);
        for left in (0..count).rev() {
            let skipped = self.choose(skips + 1);
            skips -= skipped;
            (0..skipped).try_for_each(|_| pairs.next().map(drop))?;
            let (u, v) = if may_repeat { *pairs.peek()? } else { pairs.next()? };
            graph.add(u, v).ok()?;
            edges.push((u, v));
            if (properties.connected && graph.components.count() > left + 1)
                || (properties.acyclic && u > v && has_directed_cycle(vertices, &edges))
            {
                return None;
            }
        }
        Some(edges)
    }
}

impl Filler for Odometer {
    fn lacks_room(&mut self) {
        self.has_lacked_room = true;
    }

    fn int(&mut self, _: &Field, domain: Domain) -> Result<Int, Flaw> {
        self.last_domain = Some(domain);
        Ok(self.member(domain))
    }

    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw> {
        let exhausted = || Flaw::new(list.field, "the range holds too few values");
        if let Some(domain) = list.shared.filter(|_| list.distinct && !list.sorted) {
            return self.arrangement(domain, list.len).ok_or_else(exhausted);
        }
        let mut values: Vec<Int> = Vec::with_capacity(list.len);
        for index in 0..list.len {
            let domain = list.domain(index)?;
            values.push(match values.last() {
                Some(&last) if list.sorted => {
                    let rest = domain.within(last + Int::from(list.distinct), domain.hi);
                    self.member(rest.ok_or_else(exhausted)?)
                }
                Some(_) if list.distinct => {
                    let free = domain.count()
                        - values.iter().filter(|&&x| domain.contains(x)).count() as u128;
                    let rank = if free > 0 { self.choose(free) } else { return Err(exhausted()) };
                    let mut unused =
                        (0..).map(|rank| domain.nth(rank)).filter(|x| !values.contains(x));
                    unused.nth(rank as usize).ok_or_else(exhausted)?
                }
                _ => self.member(domain),
            });
        }
        Ok(values)
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let len = self.member(word.lengths) as usize;
        let letters = word.alphabet.len() as u128;
        let mut text = String::with_capacity(len);
        text.extend((0..len).map(|_| word.alphabet[self.choose(letters) as usize]));
        Ok(text)
    }

    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw> {
        let edges = if graph.shape.properties.is_tree() {
            self.tree(graph.shape.vertices)
        } else {
            self.edges(graph.shape).ok_or_else(|| Flaw::new(graph.field, "a dead end"))?
        };
        self.weighed(graph, edges)
    }

    fn parents(&mut self, _: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw> {
        Ok(if ordered {
            (1..vertices).map(|earlier| 1 + self.choose(earlier as u128) as Int).collect()
        } else {
            tree::parents_of(&self.tree(vertices))
        })
    }

    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw> {
        self.list(&grid.cells)
    }

    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw> {
        Ok(self.choose(tag.variants.len() as u128) as usize)
    }
}
