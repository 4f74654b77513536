//! The numbers that bound the work of a proof. None of them can make a result false: past each, the
//! answer is "unknown".

use std::time::Duration;

// Translation.

/// The most statements and expressions that are run while one function is translated to terms. The
/// stone game with eight piles takes 10,000.
pub(crate) const MAX_STEPS: usize = 400_000;
/// The most terms that one proof may build. Each takes some 200 bytes.
pub(crate) const MAX_TERMS: usize = 3_000_000;
/// The most terms that translating one function may build. That many take about half a second.
pub(crate) const MAX_FUNCTION_TERMS: usize = 300_000;
/// The most rounds unrolled of a `while` whose condition depends on the input: enough for Fibonacci
/// numbers to pass 2^63.
pub(crate) const MAX_WHILE_ROUNDS: usize = 93;
/// The greatest depth of calls: enough for a recursion that halves any 64-bit number down to 0,
/// with room for the calls around it.
pub(crate) const MAX_CALL_DEPTH: usize = 70;
/// The deepest nesting of loops of unknown length. Rules for a grid need four or five levels.
pub(crate) const MAX_NESTED_LOOPS: usize = 8;
/// A loop over a range of constant length up to this is unrolled, so the limits on loops of unknown
/// length do not apply to its body.
pub(crate) const MAX_WRITTEN_OUT: i128 = 128;
/// A range whose length is unknown but at most this is unrolled too, with a condition on each
/// element.
pub(crate) const MAX_GUARDED: i128 = 8;
/// A power or a shift by an unknown amount, and `bit_length`, are translated case by case, for
/// numbers of up to this many bits.
pub(crate) const MAX_BITS: u32 = 64;
/// The greatest constant `k` for which `x ** k` is translated, where `x` is unknown.
pub(crate) const MAX_UNKNOWN_POWER: i128 = 8;
/// The most kinds of position in one game. A game with more usually has tuples that keep growing.
pub(crate) const MAX_KINDS: usize = 40;
/// The most different texts that one output may have, such as `YES` and `NO`. Texts that differ
/// only in their numbers count as one.
pub(crate) const MAX_OUTPUTS: usize = 64;
/// A proof for grids of all sizes at once needs the declared width to be at most this.
pub(crate) const MAX_GRID_WIDTH: i128 = 5_000;

// The SMT solver.

/// One SMT query may take the whole time divided by this, so that a hard query leaves time for
/// another route.
pub(crate) const QUERY_SHARE: u32 = 3;
/// The CPU time allowed for an SMT query that the proof can do without. Most take 20 ms.
pub(crate) const BRIEF_QUERY: Duration = Duration::from_secs(2);
/// The CPU time for a quick try at one encoding of a query. Some encodings are answered at once or
/// not at all.
pub(crate) const GLANCE: Duration = Duration::from_millis(400);
/// A query with more terms than this gets no quick try ([`GLANCE`]), which would only time out.
pub(crate) const MAX_GLANCED_TERMS: usize = 800;
/// A query with more bytes of text than this gets no quick try ([`GLANCE`]) by each SMT solver.
pub(crate) const MAX_GLANCED_BYTES: usize = 40_000;
/// The SMT solver sees a product or a xor as a free variable, so it may return a false solution. A
/// lemma then rules that solution out, and the query is repeated, at most this many times.
pub(crate) const LEMMA_ROUNDS: usize = 9;
/// Once in this many of the [`LEMMA_ROUNDS`], the SMT solver is asked for a real solution near its
/// false one, with some factors and divisors fixed to their values there.
pub(crate) const ROUNDS_PER_EXACT_CASE: usize = 3;
/// The most rounds of adding lemmas about folds, such as `a[i] <= max(a)`. Each round covers the
/// list elements that the previous round's lemmas mentioned.
pub(crate) const GENERATIONS: usize = 3;
/// No more lemmas about folds are added to a query that has this many.
pub(crate) const MAX_INSTANCES: usize = 6_000;
/// To find a real list that satisfies a condition, its folds are unrolled for lists of up to each
/// of these lengths in turn.
pub(crate) const SHORT_LENGTHS: [i128; 2] = [5, 8];
/// The greatest index in an example list found with [`SHORT_LENGTHS`]. A grid is stored as one list
/// with its rows up to [`MAX_GRID_WIDTH`] apart, so even a small grid has large indices.
pub(crate) const MAX_SHORT_INDEX: i128 = 8 * MAX_GRID_WIDTH;
/// The greatest index in a long example list, of which the SMT solver chooses a few elements and
/// the prover fills in the rest.
pub(crate) const MAX_FILLED_INDEX: i128 = 1_000_000;
/// The most elements that folds may visit while an example list is confirmed.
pub(crate) const EXAMPLE_STEPS: u64 = 10_000_000;

// The search for a proof.

/// The induction first gets the whole time divided by this. Automata are tried after that.
pub(crate) const FIRST_TURN_SHARE: u32 = 8;
/// Before automata are tried, the induction gets this much CPU time for each query, and may leave
/// `FIRST_TURN_UNANSWERED` queries unanswered. Without these caps, a larger `--time` would only
/// delay a quick proof by automata.
pub(crate) const FIRST_TURN_QUERY: Duration = Duration::from_secs(3);
pub(crate) const FIRST_TURN_UNANSWERED: usize = 3;
/// The induction gets this many queries before automata are tried, if the proof is bounded by
/// counted work.
pub(crate) const FIRST_TURN_QUERIES: usize = 48;
/// How many sample inputs each attempt at a proof draws. The translation is compared with Python on
/// them.
pub(crate) const SAMPLE_INPUTS: u64 = 48;
/// How many extra inputs are drawn, and about how long their lists are. Testing a formula for a
/// winning move on them is cheaper than a query.
pub(crate) const SHORT_STARTS: u64 = 4_000;
pub(crate) const SHORT_START_LENGTH: u64 = 9;
/// Random moves played from each sample input, to reach positions that are not starts.
pub(crate) const WALK_LENGTH: usize = 6;
/// The most sample positions kept of each kind.
pub(crate) const SAMPLE_POSITIONS: usize = 120;
/// The moves of a position are listed only if there are at most this many.
pub(crate) const MAX_LISTED_MOVES: usize = 300;
/// How many of the claims that the guess suggests are tried on one game, best first.
pub(crate) const MAX_CLAIMS: usize = 3;
/// A claim that fails at a position is patched with that position's true value, at most this many
/// times.
pub(crate) const MAX_CORRECTIONS: usize = 6;
/// In a game with cycles, how many candidates are tried for the quantity that each winning move
/// must lower.
pub(crate) const MAX_CYCLIC_RANKS: usize = 4;
/// The most formulas for winning moves that are learnt for one kind of position. A game of halving
/// a pile needs one for each power of two.
pub(crate) const MAX_WITNESSES: usize = 150;
/// The most terms that a formula for a winning move is built from.
pub(crate) const MAX_ATOMS: usize = 40;
/// The most list lengths that get a separate proof each: one for `n = 1`, one for `n = 2`, and so
/// on.
pub(crate) const MAX_LENGTHS: usize = 24;
/// If the format allows at most this many list lengths, a proof for each is tried before one proof
/// for all lengths.
pub(crate) const FEW_LENGTHS: usize = 4;
/// The first this many list lengths are tried even if one of them cannot be proved, since a later
/// one may give a counterexample.
pub(crate) const REFUTING_LENGTHS: usize = 3;
/// The longest list for which each element gets a variable of its own.
pub(crate) const MAX_FIXED_LENGTH: i128 = 64;

// The search of every legal input.

/// Every input is searched if the product of the ranges of all numbers is at most this. Conditions
/// such as "sorted" often leave only a small share of those.
pub(crate) const MAX_SWEPT_BOUND: f64 = 2e7;
/// The parts of a sum are all searched if one row of the input has at most this many values.
pub(crate) const MAX_SWEPT_PARTS: i128 = 2_000_000;
/// The time for the search of every input: before the other routes are tried, and in total.
pub(crate) const FIRST_SWEEP: Duration = Duration::from_millis(500);
pub(crate) const LONGEST_SWEEP: Duration = Duration::from_secs(86_400);
/// The most cases in one call of `Python::search`.
pub(crate) const SWEPT_AT_ONCE: usize = 2_048;
