//! Solves all positions whose numbers have a few digits, as examples for the learner. A mistake
//! here cannot give a false proof, since the learned automaton is checked separately.

use boyi_term::{Ranges, Term};

use crate::automaton::Automaton;
use crate::compile::Compiler;
use crate::game::{Convention, LOST, NumberGame, Rank, WON};
use crate::induction::{CompiledKind, best, opposite};
use crate::states::{DEAD, States};
use crate::work::{Result, Steps};

/// Marks a table cell whose numbers are not a position of the game.
const OUTSIDE: u16 = u16::MAX;
/// Marks a table cell whose value depends on a position too large for the table. No outcome has
/// this bit.
const UNKNOWN: u16 = 1 << 14;

/// Lists the numbers of a few digits at which an automaton's output is not 0.
struct Walker<'a> {
    automaton: &'a Automaton,
    weights: &'a [i64],
    /// The indices of the automaton's variables (its *tracks*) whose values the caller gives. A
    /// walk enumerates the values of the other variables.
    fixed: Vec<usize>,
    /// Each letter (one digit per variable) whose `fixed` digits are 0, with its nonzero digits as
    /// `(track, digit)`.
    letters: Vec<(usize, Vec<(usize, i64)>)>,
    /// What the given numbers add to the letter at each place.
    given: Vec<usize>,
    /// For each digit place and state, the number of the last walk that found no output from there.
    /// A walk uses this to avoid exploring the same dead end twice.
    dead_ends: Vec<u32>,
    walks: u32,
    visits: usize,
}

impl<'a> Walker<'a> {
    fn new(automaton: &'a Automaton, weights: &'a [i64], fixed: Vec<usize>) -> Self {
        let digits = |letter| {
            let digit = |track| (track, automaton.numeration.digit(letter, track) as i64);
            (
                letter,
                Vec::from_iter((0..automaton.tracks.len()).map(digit).filter(|pair| pair.1 > 0)),
            )
        };
        let mut letters: Vec<_> = (0..automaton.states.letters).map(digits).collect();
        letters.retain(|letter| letter.1.iter().all(|digit| !fixed.contains(&digit.0)));
        let dead_ends = vec![0; weights.len() * automaton.size()];
        Self {
            automaton,
            weights,
            fixed,
            letters,
            given: Vec::new(),
            dead_ends,
            walks: 0,
            visits: 0,
        }
    }

    /// Calls `visit` with each tuple of numbers whose output is not 0, and with that output. The
    /// `fixed` variables have the values `given`.
    fn walk(
        &mut self,
        given: &[i64],
        steps: &Steps,
        mut visit: impl FnMut(&[i64], u64),
    ) -> Result<()> {
        let mut numbers = vec![0; self.automaton.tracks.len()];
        self.given.clear();
        self.given.resize(self.weights.len(), 0);
        for (&track, &number) in self.fixed.iter().zip(given) {
            numbers[track] = number;
            let (mut rest, place) = (number, self.automaton.numeration.place(track));
            for (letter, weight) in self.given.iter_mut().zip(self.weights).rev() {
                *letter += (rest / weight) as usize * place;
                rest %= weight;
            }
        }
        self.walks += 1;
        let states = &*self.automaton.states;
        self.descend(states, states.start, 0, &mut numbers, &mut visit);
        steps.spend((std::mem::take(&mut self.visits) + 8) * (self.letters.len() + 2))
    }

    /// Tries every choice of digits from `place` up, starting in `state`. Returns whether any led
    /// to an output other than 0.
    fn descend(
        &mut self,
        states: &States,
        state: u32,
        place: usize,
        numbers: &mut [i64],
        visit: &mut impl FnMut(&[i64], u64),
    ) -> bool {
        let Some(&weight) = self.weights.get(place) else {
            let output = states.output(state);
            if output != 0 {
                visit(numbers, output);
            }
            return output != 0;
        };
        let key = place * states.len() + state as usize;
        if self.dead_ends[key] == self.walks {
            return false;
        }
        self.visits += 1;
        let mut has_found = false;
        for nth in 0..self.letters.len() {
            let next = states.step(state, self.given[place] + self.letters[nth].0);
            if next != DEAD {
                self.letters[nth]
                    .1
                    .iter()
                    .for_each(|&(track, digit)| numbers[track] += digit * weight);
                has_found |= self.descend(states, next, place + 1, numbers, visit);
                self.letters[nth]
                    .1
                    .iter()
                    .for_each(|&(track, digit)| numbers[track] -= digit * weight);
            }
        }
        if !has_found {
            self.dead_ends[key] = self.walks;
        }
        has_found
    }
}

/// The values of the small positions of one kind: outcomes, or in a game of sums Grundy values.
pub(crate) struct Cells {
    /// For each parameter and then each number of a position, how many values it takes, from 0 up.
    extents: Vec<i64>,
    cells: Vec<u16>,
}

/// For each parameter and then each number of `kind`, how many values it takes, from 0 up to its
/// bound or to `limit - 1`.
pub(crate) fn extents(game: &NumberGame, kind: usize, limit: i128) -> Vec<i64> {
    let kind = &game.kinds[kind];
    let mut ranges = Ranges::implied_by(kind.domain);
    let extent = |&track: &Term| ranges.of(track).hi.clamp(0, limit - 1) as i64 + 1;
    game.tracks(&kind.numbers).iter().map(extent).collect()
}

impl Cells {
    fn index<'a>(&self, numbers: impl IntoIterator<Item = &'a i64>) -> usize {
        numbers.into_iter().zip(&self.extents).fold(0, |index, (x, extent)| index * extent + x)
            as usize
    }

    fn numbers(&self, mut index: i64) -> Vec<i64> {
        let mut numbers = self.extents.clone();
        for number in numbers.iter_mut().rev() {
            (*number, index) = (index % *number, index / *number);
        }
        numbers
    }

    /// `code(value)` for the position at `numbers`, or 0 if they are not a position. `None` if the
    /// value is unknown.
    pub(crate) fn coded(&self, numbers: &[i64], code: impl Fn(u16) -> u64) -> Option<u64> {
        let is_inside = numbers.iter().zip(&self.extents).all(|(x, extent)| x < extent);
        match if is_inside { self.cells[self.index(numbers)] } else { OUTSIDE } {
            OUTSIDE => Some(0),
            UNKNOWN => None,
            value => Some(code(value)),
        }
    }

    /// The greatest value that is known.
    pub(crate) fn greatest(&self) -> u16 {
        self.cells.iter().copied().filter(|&cell| cell < UNKNOWN).max().unwrap_or(0)
    }

    /// Whether the output of `claim` is `code(value)` at each position whose value is known.
    pub(crate) fn agree_with(
        &self,
        claim: &Automaton,
        weights: &[i64],
        code: impl Fn(u16) -> u64,
        steps: &Steps,
    ) -> Result<bool> {
        let mut agrees = true;
        Walker::new(claim, weights, Vec::new()).walk(&[], steps, |numbers, output| {
            agrees &= self.coded(numbers, &code).is_none_or(|known| known == output);
        })?;
        Ok(agrees)
    }
}

/// A table for each kind, with the values of all positions whose numbers are below `limit`.
/// `weights` are the weights of those numbers' digits.
pub(crate) fn solve_small(
    game: &NumberGame,
    kinds: &[CompiledKind],
    rank: &Rank,
    (weights, limit): (&[i64], i128),
    compiler: &mut Compiler,
) -> Result<Vec<Cells>> {
    let steps = compiler.steps;
    let (mut tables, mut order) = (Vec::new(), Vec::new());
    for (nth, kind) in kinds.iter().enumerate() {
        let extents = extents(game, nth, limit);
        let size = extents.iter().product::<i64>() as usize;
        steps.spend(16 * size)?;
        let mut table = Cells { extents, cells: vec![OUTSIDE; size] };
        // First fill each cell with what needs no other cell: the endings that the mover can
        // choose, whether there is a move, and whether some move leaves the table.
        let mut evident = kind.endings.clone();
        for arrow in &kind.arrows {
            let next = arrow.parts.iter().flat_map(|part| &part.numbers);
            let leaves = compiler.set(Term::any(next.map(|x| x.at_least(limit))))?;
            let marks = leaves.map(|leaves| LOST | (leaves * u64::from(UNKNOWN)), steps)?;
            evident = evident.join(&arrow.reach(&marks, compiler)?, steps)?;
        }
        let evident = evident.map_on(&kind.domain, |marks| marks | 1 << u16::BITS, steps)?;
        Walker::new(&evident, weights, Vec::new()).walk(&[], steps, |numbers, marks| {
            let index = table.index(numbers);
            table.cells[index] = marks as u16;
            let height: i64 = numbers.iter().zip(&rank.0).map(|(x, factor)| x * factor).sum();
            order.push((height as i32, nth as u32, index as u32));
        })?;
        tables.push(table);
    }
    order.sort_unstable_by_key(|position| position.0);
    let order = order.into_iter().map(|(_, kind, index)| (kind as usize, index as usize));
    match game.convention {
        Convention::Stuck(stuck) => sieve(game, kinds, weights, stuck, order, &mut tables, steps)?,
        Convention::Sums => grundy_values(game, kinds, weights, order, &mut tables, steps)?,
    }
    Ok(tables)
}

/// Solves outcomes in order of rank, as a sieve: each position that is not won marks the positions
/// that can move to it. Won positions, which are most, mark nothing.
fn sieve(
    game: &NumberGame,
    kinds: &[CompiledKind],
    weights: &[i64],
    stuck: u64,
    order: impl Iterator<Item = (usize, usize)>,
    tables: &mut [Cells],
    steps: &Steps,
) -> Result<()> {
    let mut arrivals = Vec::from_iter(kinds.iter().map(|_| Vec::new()));
    for (source, kind) in kinds.iter().enumerate() {
        for arrow in &kind.arrows {
            let fixed =
                (0..game.parameters.len()).chain(kind.tracks.len()..arrow.pairs.tracks.len());
            arrivals[arrow.parts[0].kind]
                .push((source, Walker::new(&arrow.pairs, weights, fixed.collect())));
        }
    }
    for (kind, index) in order {
        let marks = tables[kind].cells[index];
        let outcome = best((marks & !UNKNOWN).into(), stuck);
        let value = if outcome != WON && marks & UNKNOWN != 0 { UNKNOWN } else { outcome as u16 };
        tables[kind].cells[index] = value;
        if outcome == WON {
            continue;
        }
        let (numbers, mark) = (tables[kind].numbers(index as i64), opposite(value.into()) as u16);
        for (source, walker) in &mut arrivals[kind] {
            let table = &mut tables[*source];
            walker.walk(&numbers, steps, |numbers, _| {
                let index = table.index(numbers);
                table.cells[index] |= mark;
            })?;
        }
    }
    Ok(())
}

fn grundy_values(
    game: &NumberGame,
    kinds: &[CompiledKind],
    weights: &[i64],
    order: impl Iterator<Item = (usize, usize)>,
    tables: &mut [Cells],
    steps: &Steps,
) -> Result<()> {
    let mut walkers = Vec::new();
    for kind in kinds {
        let fixed = || (0..kind.tracks.len()).collect();
        walkers.push(Vec::from_iter(
            kind.arrows.iter().map(|arrow| Walker::new(&arrow.pairs, weights, fixed())),
        ));
    }
    // For each value, the last position at which a move reached it.
    let mut reached_at = vec![usize::MAX; 2 * usize::from(UNKNOWN)];
    for (nth, (kind, index)) in order.enumerate() {
        let own = tables[kind].numbers(index as i64);
        let mut is_unknown = tables[kind].cells[index] & UNKNOWN != 0;
        for (arrow, walker) in kinds[kind].arrows.iter().zip(&mut walkers[kind]) {
            walker.walk(&own, steps, |numbers, _| {
                let (mut rest, mut sum) = (&numbers[own.len()..], 0);
                for part in &arrow.parts {
                    let table = &tables[part.kind];
                    let value =
                        table.cells[table.index(own[..game.parameters.len()].iter().chain(rest))];
                    is_unknown |= value >= UNKNOWN;
                    sum ^= value % UNKNOWN;
                    rest = &rest[part.numbers.len()..];
                }
                reached_at[usize::from(sum)] = nth;
            })?;
        }
        let least = reached_at.iter().take_while(|&&last| last == nth).count() as u16;
        tables[kind].cells[index] = if is_unknown { UNKNOWN } else { least };
    }
    Ok(())
}
