//! Tries numerations and sizes, smallest first, until an automaton is learned that can be proved.

use std::ops::Range;

use boyi_term::Term;

use crate::automaton::Automaton;
use crate::compile::Compiler;
use crate::game::{Convention, Destination, LOST, NumberGame, PositionKind, Rank, WON};
use crate::induction::{CompiledKind, Hypothesis, Valuation};
use crate::learn::{MAX_NUMBERS, learn, periodic};
use crate::numeration::Numeration;
use crate::operation::Operation;
use crate::small::{Cells, extents, solve_small};
use crate::work::{Error, Result, Steps, attempt};

/// The numerations that are always tried, each with the most digits that positions are solved to.
const NUMERATIONS: [(Numeration, usize); 5] = [
    (Numeration::Base(2), 14),
    (Numeration::Metallic(1), 13),
    (Numeration::Base(3), 7),
    (Numeration::Metallic(2), 8),
    (Numeration::Metallic(3), 6),
];
/// The most digits in a base that is tried only because the rules divide by it.
const OTHER_BASE_DIGITS: usize = 6;
const MIN_DIGITS: usize = 4;
/// The most positions that are solved at once, at 14 bytes each.
const MAX_POSITIONS: i128 = 2_600_000;
/// The limit on the estimated cost of solving one more table of small positions. That cost is its
/// positions times the cube of the states learned from the last table, with the states clamped
/// between `FEW_STATES` and `MANY_STATES`. The limit allows 21 states at 1,549² positions.
const MAX_COST: i128 = 25_000_000_000;
const FEW_STATES: usize = 12;
const MANY_STATES: usize = 100;
/// For its cost, a table counts as at least one position per this many steps that the last table
/// took. So a game with many moves per position costs more.
const STEPS_PER_POSITION: u64 = 100;
/// The step limits, in order: for compiling the moves in one numeration, solving one table of small
/// positions, learning from a small table, a first attempt at a proof, and a full attempt.
const MOVE_STEPS: u64 = 150_000_000;
const TABLE_STEPS: u64 = 500_000_000;
const LEARNING_STEPS: u64 = 40_000_000;
const FIRST_PROOF_STEPS: u64 = 8_000_000;
const PROOF_STEPS: u64 = 400_000_000;

/// An automaton for each kind of position, proved to give its true value.
pub struct SolvedGame<'a> {
    /// A compiler for the numeration that the automata use.
    pub compiler: Compiler<'a>,
    pub(crate) game: &'a NumberGame,
    pub(crate) hypothesis: Hypothesis,
    pub(crate) rank: Rank,
}

impl SolvedGame<'_> {
    /// Which kind of value the automata give: outcomes or Grundy values.
    pub fn valuation(&self) -> Valuation {
        self.hypothesis.valuation
    }

    /// The numeration in which the automata read their numbers.
    pub fn numeration(&self) -> Numeration {
        self.compiler.numeration
    }

    /// How many states the automata have in all.
    pub fn size(&self) -> usize {
        self.hypothesis.automata.iter().map(Automaton::size).sum()
    }

    /// The rank of a position of `kind`: a linear term that every move lowers, so that play ends.
    pub fn rank(&self, kind: usize) -> Term {
        self.rank.of(&self.game.tracks(&self.game.kinds[kind].numbers))
    }

    /// The value of the sum of `parts`, as a function of the variables in their numbers.
    /// It is 0 where a part is no position, or the mirror rule does not decide the sum.
    pub fn value(&mut self, parts: &[Destination]) -> Result<Automaton> {
        let value = self.hypothesis.value(self.game, parts, &mut self.compiler)?;
        match self.valuation() {
            Valuation::Mirror => value.map(|outcome| outcome & (LOST | WON), self.compiler.steps),
            _ => Ok(value),
        }
    }
}

/// The state of the attempt to learn and prove automata in one numeration.
struct Trial<'a> {
    compiler: Compiler<'a>,
    kinds: Vec<CompiledKind>,
    /// The claim of each failed attempt at a proof.
    doubted: Vec<Vec<Automaton>>,
    /// The sizes of table that are still to be tried, as the number of digits of their positions.
    digits: Range<usize>,
    /// An estimate, for `cost`, of the states that this numeration needs: those of the largest
    /// automaton last learned, times 1.5 for each later table from which none was learned.
    states: usize,
    /// The steps that its last table took.
    table_steps: u64,
}

/// The numerations to try, each with the most digits.
fn numerations(game: &NumberGame) -> Vec<(Numeration, usize)> {
    let mut all = NUMERATIONS.to_vec();
    for step in game.kinds.iter().flat_map(|kind| &kind.moves) {
        let terms = step.parts.iter().flat_map(|part| &part.numbers).chain([&step.allowed]);
        for operation in terms.flat_map(|term| term.parts()).filter_map(Operation::of) {
            if let Operation::Quotient(_, base @ (5 | 6 | 7 | 10)) = operation {
                let other = (Numeration::Base(base as u8), OTHER_BASE_DIGITS);
                all.extend((!all.contains(&other)).then_some(other));
            }
        }
    }
    all
}

/// Finds and proves an automaton of one of `valuations`, which must suit the game's convention.
pub fn solve<'a>(
    game: &'a NumberGame,
    valuations: &[Valuation],
    steps: &'a Steps<'a>,
) -> Result<SolvedGame<'a>> {
    let has_sums = game.convention == Convention::Sums;
    assert!(valuations.iter().all(|&valuation| (valuation != Valuation::Outcome) == has_sums));
    if game.kinds.iter().any(|kind| game.tracks(&kind.numbers).len() > MAX_NUMBERS) {
        return Err(Error::Unsupported("the value of more than four numbers"));
    }
    let rank = steps.within(MOVE_STEPS, || game.rank(steps))?;
    let mut trials =
        Vec::from_iter(numerations(game).into_iter().map(|(numeration, most_digits)| Trial {
            compiler: Compiler::new(numeration, steps),
            kinds: Vec::new(),
            digits: MIN_DIGITS..most_digits + 1,
            states: FEW_STATES,
            table_steps: 0,
            doubted: Vec::new(),
        }));
    while let Some((_, nth)) =
        trials.iter().zip(0..).filter_map(|(trial, nth)| Some((trial.cost(game)?, nth))).min()
    {
        let trial = &mut trials[nth];
        let result = trial.run(game, &rank, valuations);
        match attempt(result)? {
            Some(Some(hypothesis)) => {
                let compiler = trials.swap_remove(nth).compiler;
                return Ok(SolvedGame { compiler, game, hypothesis, rank });
            }
            Some(None) => trial.digits.start += 1,
            None => drop(trials.remove(nth)),
        }
    }
    Err(Error::NoFit)
}

impl Trial<'_> {
    /// The estimated cost of solving this numeration's next table of small positions. The cheapest
    /// numeration goes next, and `None` means that the table is too costly. Learned automata that
    /// keep growing are a sign that the numeration does not suit the game, so they raise the cost.
    fn cost(&self, game: &NumberGame) -> Option<i128> {
        let limit = self.compiler.numeration.weights().nth(self.digits.clone().next()?)?;
        let cells = |kind| extents(game, kind, limit).into_iter().map(i128::from).product::<i128>();
        let positions: i128 = (0..game.kinds.len()).map(cells).sum();
        let weight = positions.max((self.table_steps / STEPS_PER_POSITION).into());
        let is_binary = self.compiler.numeration == Numeration::Base(2);
        // The values of a game on one number may have a long period, which only a long table shows.
        // So large automata from shorter tables count less against such a game.
        let may_be_periodic = is_binary && self.kinds.iter().all(|kind| kind.tracks.len() == 1);
        let most = if may_be_periodic { MANY_STATES / 2 } else { MANY_STATES };
        let cost = weight * self.states.clamp(FEW_STATES, most).pow(3) as i128;
        // Favour base 2 while its automata stay small. A game whose answer is a linear condition
        // fits every numeration, and base 2 suits most of the guesses that the result is compared
        // with.
        let is_preferred = may_be_periodic || is_binary && self.states <= 2 * FEW_STATES;
        let is_worthwhile = positions <= MAX_POSITIONS && cost <= MAX_COST;
        is_worthwhile.then_some(if is_preferred { cost / 64 } else { cost })
    }

    /// Solves the next larger table of positions, learns automata from it, and tries to prove them.
    /// An error means that larger tables would not help in this numeration.
    fn run(
        &mut self,
        game: &NumberGame,
        rank: &Rank,
        valuations: &[Valuation],
    ) -> Result<Option<Hypothesis>> {
        let (steps, compiler, digits) =
            (self.compiler.steps, &mut self.compiler, self.digits.start);
        if self.kinds.is_empty() {
            let compiled = game.kinds.iter().map(|kind| CompiledKind::new(game, kind, compiler));
            self.kinds = steps.within(MOVE_STEPS, || compiled.collect::<Result<_>>())?;
        }
        let mut weights =
            Vec::from_iter(compiler.numeration.weights().take(digits + 1).map(|w| w as i64));
        let limit = weights.remove(digits).into();
        let left = steps.left();
        let tables = steps.within(TABLE_STEPS, || {
            solve_small(game, &self.kinds, rank, (&weights, limit), compiler)
        })?;
        self.table_steps = left - steps.left();
        self.states += self.states / 2;
        for &valuation in valuations {
            let mut automata = Vec::new();
            for (kind, table) in self.kinds.iter().zip(&tables) {
                let Some(automaton) = steps
                    .within(LEARNING_STEPS + 4 * self.table_steps, || {
                        fit(kind, table, valuation, &weights, steps)
                    })?
                else {
                    break;
                };
                automata.push(automaton);
            }
            if automata.len() < tables.len() {
                continue;
            }
            self.states = automata.iter().map(Automaton::size).max().unwrap_or(0);
            let hinted = match valuation {
                Valuation::Mirror => {
                    attempt(self.hinted(game, &automata))?.filter(|own| *own != automata)
                }
                _ => None,
            };
            for automata in [automata].into_iter().chain(hinted) {
                let hypothesis = Hypothesis { valuation, automata };
                if self.proves(game, &hypothesis)? {
                    return Ok(Some(hypothesis));
                }
            }
        }
        Ok(None)
    }

    /// The `learned` outcomes, with those of the game's hints wherever they apply.
    fn hinted(&mut self, game: &NumberGame, learned: &[Automaton]) -> Result<Vec<Automaton>> {
        let (steps, compiler) = (self.compiler.steps, &mut self.compiler);
        let corrected = |(kind, learned): (&PositionKind, &Automaton)| {
            let mut claim = learned.clone();
            for hint in kind.hint.iter().filter(|_| learned.numeration == Numeration::Base(2)) {
                for (condition, outcome) in [(hint.is_won, WON), (!hint.is_won, LOST)] {
                    let is_hinted =
                        compiler.set(hint.applies & condition)?.map(|holds| holds + 1, steps)?;
                    claim = claim.meet(
                        &is_hinted,
                        |old, holds| if holds == 2 { outcome } else { old },
                        steps,
                    )?;
                }
            }
            Ok(claim)
        };
        steps.within(LEARNING_STEPS, || game.kinds.iter().zip(learned).map(corrected).collect())
    }

    /// Tries to prove `hypothesis`. Refuting a false claim can take far longer than proving a true
    /// one, so the first attempt gets a small budget. If a larger table gives the same claim, it
    /// gets the full one.
    fn proves(&mut self, game: &NumberGame, hypothesis: &Hypothesis) -> Result<bool> {
        let budget = match self.doubted.iter().filter(|old| **old == hypothesis.automata).count() {
            0 => PROOF_STEPS.min(FIRST_PROOF_STEPS + 2 * self.table_steps),
            1 => PROOF_STEPS,
            _ => return Ok(false),
        };
        self.doubted.push(hypothesis.automata.clone());
        let steps = self.compiler.steps;
        let holds =
            steps.within(budget, || hypothesis.holds(game, &self.kinds, &mut self.compiler));
        Ok(attempt(holds)? == Some(true))
    }
}

/// An automaton that gives every value in `table`, and some value at every other position.
fn fit(
    kind: &CompiledKind,
    table: &Cells,
    valuation: Valuation,
    weights: &[i64],
    steps: &Steps,
) -> Result<Option<Automaton>> {
    if valuation == Valuation::Grundy && u32::from(table.greatest()) >= u64::BITS {
        return Ok(None);
    }
    let code = |value: u16| match valuation {
        Valuation::Outcome => value.into(),
        Valuation::Grundy => 1 << value,
        Valuation::Mirror if value == 0 => LOST,
        Valuation::Mirror => WON,
    };
    // The learner sees 0 both for the commonest value and for numbers that are no position, so it
    // need not learn the domain.
    let usual = if valuation == Valuation::Grundy { 1 } else { WON };
    let examples = |numbers: &[i64]| table.coded(numbers, |value| code(value) & !usual);
    let (numeration, digits) = (kind.domain.numeration, weights.len());
    let mut learned = None;
    if let (Numeration::Base(2), &[track]) = (numeration, &kind.tracks[..]) {
        let outputs = Vec::from_iter((0..1 << digits).map_while(|n| examples(&[n])));
        learned = periodic(track, &outputs, steps)?;
    }
    if learned.is_none() {
        learned = learn(numeration, &kind.tracks, digits, digits, &examples, steps)?;
    }
    let Some(learned) = learned else { return Ok(None) };
    let claim =
        learned.map_on(&kind.domain, |output| if output == 0 { usual } else { output }, steps)?;
    Ok(table.agree_with(&claim, weights, code, steps)?.then_some(claim))
}
