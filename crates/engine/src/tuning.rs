//! Every number that tunes the engine, with its reason.
//!
//! Work is counted in steps of about 15 ns, never read from the clock, so that a seed gives the same
//! inputs in the same order on any machine and any number of threads.

use std::time::Duration;

// What work costs.

/// The steps that it takes to draw, print and compare a case with `values` numbers and letters.
pub(crate) const fn steps_for(values: usize) -> u64 {
    300 + 30 * values as u64
}
/// The steps charged for one warm rerun of a program. They come to 0.3 ms: C++ takes less, and Java
/// more.
pub(crate) const WARM_RUN_STEPS: u64 = 20_000;
/// The steps charged for one run in a fresh process, which an input needs if its time is to be
/// judged. Such a run really costs 20 warm reruns in C++, 200 in Python and 800 in Java.
pub(crate) const FRESH_RUN_STEPS: u64 = 400 * WARM_RUN_STEPS;
/// A lane is charged this many times the steps of a draft that gave no case to compare, so that a
/// lane of mostly useless drafts cannot crowd out the other lanes.
pub(crate) const WASTE_FACTOR: u64 = 4;

// How inputs are filled.

/// No more cases join an input once they have cost this much, so that the sources take turns often.
pub(crate) const FILL_STEPS: u64 = 1_500_000;
/// An input with more values than this is run in a fresh process.
pub(crate) const WARM_VALUES: usize = 30_000;
/// A source's turn ends after this many unusable drafts in a row.
pub(crate) const MISSES_PER_TURN: u32 = 500;
/// A source that has nothing for this many turns in a row has ended.
pub(crate) const EMPTY_TURNS: u32 = 6;
/// Some lanes alternate wins, losses and draws. Such a lane draws again up to this many times to
/// get the outcome that is due.
pub(crate) const REDRAWS: u32 = 4;
/// If a statement allows several cases in an input but does not say how many, a counterexample may
/// hold at most this many.
pub(crate) const FAIR_CASES: usize = 10;
/// How many cases a formula is given in one call.
pub(crate) const FORMULA_BATCH: usize = 256;
/// How many cases are remembered, so that they are not drawn twice.
pub(crate) const REMEMBERED_CASES: usize = 1 << 20;

// The order of a hunt.

/// How many of the smallest cases are run before any other source starts.
pub(crate) const HEAD_START: u64 = 8;
/// A hunt runs at least 8 small inputs before any large one, and before it looks at a guess. It
/// goes on up to 32 for as long as the extra ones have taken less than `SMALL_INPUTS_STEPS`.
pub(crate) const LEAST_SMALL_INPUTS: u64 = 8;
pub(crate) const MOST_SMALL_INPUTS: u64 = 32;
pub(crate) const SMALL_INPUTS_STEPS: u64 = 5_000_000;
/// The rough sum of the shares of all the lanes of a hunt. Steps of the whole hunt, divided by
/// this, give a lane's time in the plan (its work divided by its share).
pub(crate) const USUAL_SHARES: u64 = 40;
/// Listing the moves of a largest case may use all the memory. So `verify` tries that only after it
/// has listed the moves of this many ever larger cases without meeting too many.
pub(crate) const FAR_BEFORE_LARGEST: u64 = 400;
/// If another thread holds the strand whose turn is next, a thread waits this long for it before it
/// takes a later strand.
pub(crate) const WAIT_FOR_STRAND: Duration = Duration::from_millis(2);
/// A thread need not wait if a free strand is at most this far ahead in the plan: about 64 small inputs.
pub(crate) const GREATEST_LEAD: u64 = 64 * WARM_RUN_STEPS / USUAL_SHARES;

/// An early start for a lane of largest inputs: it makes its first `inputs` inputs at a rate of one
/// for `every` inputs of the other lanes. Largest inputs are costly, so by the lane's share of the
/// work alone, a slow program that sees only a few hundred inputs would never get one.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) inputs: u64,
    pub(crate) every: u64,
}
/// The opening if an oracle can answer the largest inputs: enough of them to try each outcome at
/// each kind of limit.
pub(crate) const JUDGED_OPENING: Opening = Opening { inputs: 8, every: 20 };
/// The opening if an input is one long list: many inputs, since a quadratic program may be slow on
/// only one pattern in ten.
pub(crate) const LONG_CASE_OPENING: Opening = Opening { inputs: 24, every: 8 };
/// The opening if no oracle can answer the largest inputs. They can then show only crashes and
/// time-outs, so they are few and come late.
pub(crate) const UNJUDGED_OPENING: Opening = Opening { inputs: 3, every: 400 };
/// At least this many other inputs come between two early largest ones, however costly those are.
pub(crate) const OPENING_GAP: u64 = 4;

// What one search may take.

/// The budget of one search, in steps: the run's work so far divided by `parts`, but at least
/// `floor`. So a longer run searches larger cases.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) floor: u64,
    pub(crate) parts: u64,
}
/// The smallest cases get a large budget: if one is skipped, the report cannot say that all cases
/// up to some size were tried.
pub(crate) const SMALLEST_SEARCH: Allowance = Allowance { floor: 6_000_000, parts: 8 };
/// Small random cases are meant to be many, so each gets little.
pub(crate) const SMALL_SEARCH: Allowance = Allowance { floor: 300_000, parts: 400 };
pub(crate) const GROWN_SEARCH: Allowance = Allowance { floor: 1_500_000, parts: 60 };
/// The budget for a random case of any size. In most games such a search fails, so it gets only
/// about a millisecond.
pub(crate) const WIDE_SEARCH: Allowance = Allowance { floor: 60_000, parts: 4000 };
/// The budget for all the cases of a large input together. Some games can be searched at full size.
pub(crate) const WHOLE_SEARCH: Allowance = Allowance { floor: 10_000_000, parts: 30 };
/// The budget for a sample or a saved input.
pub(crate) const GIVEN_SEARCH: Allowance = Allowance { floor: THOROUGH_STEPS, parts: u64::MAX };
/// No limit, for a case that is known to be quick to search.
pub(crate) const UNLIMITED_SEARCH: Allowance = Allowance { floor: u64::MAX, parts: u64::MAX };
pub(crate) const MOST_SEARCH_STEPS: u64 = 400_000_000;
/// The search budget for a case that is met while shrinking, or drawn by a fuzzer.
pub(crate) const USUAL_STEPS: u64 = 2_000_000;
/// The search budget while shrinking an input that is beyond search. It is small, since most of
/// those searches fail.
pub(crate) const BRIEF_STEPS: u64 = 100_000;
/// The search budget for a sample, and for the counterexample that is reported.
pub(crate) const THOROUGH_STEPS: u64 = 40_000_000;
/// A search of a large input earns 1 credit if it succeeds, and loses this many if it runs out of
/// budget. With no credit left, large inputs are not searched.
pub(crate) const OVERRUN_DEBIT: i64 = 4;

// One ply.

/// A formula is compared with its own answers one move on only for cases with at most this many
/// moves.
pub(crate) const PLY_MOVES: usize = 2000;
/// The most moves of a case for which a program is compared with its own answers one move on. The
/// first applies if an input holds many cases, and the second if each case needs its own run.
pub(crate) const PROGRAM_PLY_MOVES: usize = 200;
pub(crate) const SINGLE_PLY_MOVES: usize = 24;
/// The one-ply check of a program skips a saved input that has more cases than this.
pub(crate) const PLIES_OF_AN_INPUT: usize = 8;

// Limits on the clock. Python that `boyi-evaluator` cannot run may compute for ever between two
// moves, where no step is counted. So the clock must be able to stop a call, and to end a lane.

/// The bounds on patience: how much longer a call to the rules may take than its steps explain.
/// Within them, it is a sixth of the run's time.
pub(crate) const LEAST_PATIENCE: Duration = Duration::from_millis(700);
pub(crate) const MOST_PATIENCE: Duration = Duration::from_secs(2);
/// The nanoseconds allowed for a step when steps are turned into a time limit. Even a machine under
/// heavy load is this fast.
pub(crate) const SLOWEST_STEP_NANOS: u64 = 300;

// `verify`.

/// How many random cases `verify` draws in each round for a game with boxes: from each box that is
/// too large to list; up to the judge's limits, and again up to `u64::MAX`; and with lists of the
/// greatest length.
pub(crate) const SAMPLED_CASES: u64 = 10_000;
pub(crate) const SCALED_CASES: u64 = 40_000;
pub(crate) const LONGEST_CASES: u64 = 32;
/// How many pieces a box, or a batch of random cases, is cut into for the threads to share.
pub(crate) const PIECES: u64 = 32;
/// The steps that `verify` spends on a game without boxes if no time is given: about a second.
pub(crate) const VERIFY_STEPS: u64 = 100_000_000;
/// The steps spent on testing a guess or a reference before it is trusted.
pub(crate) const VETTING_STEPS: u64 = 24_000_000;
/// A reference is vetted for a quarter of the time of a hunt, but at least this long.
pub(crate) const LEAST_REFERENCE_TIME: Duration = Duration::from_millis(500);
/// The most steps spent on deriving a formula from the rules.
pub(crate) const DERIVING_STEPS: u64 = 100_000_000;
/// The part of a hunt's time within which a guess must be found, vetted and proved.
pub(crate) const GUESSING_PART: f64 = 0.7;
/// The time for vetting and proving a guess before a test set is made.
pub(crate) const SUITE_GUESS_TIME: Duration = Duration::from_secs(120);
/// The time for proving a guess that differs from a program beyond search.
pub(crate) const DISPUTE_TIME: Duration = Duration::from_secs(5);
/// The longest sequence in an ordinary drawn case.
pub(crate) const SHORT: usize = 10;

// Interactive play.

/// How often an input of an interactive problem is played. That is enough to vary the judge's
/// replies, while a slow Python program still sees dozens of inputs.
pub(crate) const PLAYS: usize = 8;
/// An input is played up to this often if that covers every sequence of replies that the judge
/// could make, or to find a shorter game that the program loses.
pub(crate) const MOST_PLAYS: usize = 32;
/// A problem with few legal inputs plays each more often: this many games in all.
pub(crate) const PLAYS_OF_ALL_INPUTS: usize = 1024;
/// How many legal moves boyi, as the program's opponent, may generate during one run of the
/// program. That takes about a second.
pub(crate) const LISTED_IN_A_RUN: u64 = 300_000;
/// An input is not played again once boyi has generated this many legal moves in its games.
pub(crate) const LISTED_IN_REPLAYS: u64 = 60_000;
/// The steps charged for playing a large input. Generating the legal moves takes far longer than
/// running the program.
pub(crate) const LARGE_PLAY_STEPS: u64 = 8 * FRESH_RUN_STEPS;
/// Generating the moves of one large position can take seconds. So the lanes of large games start
/// this much later in the plan, which is after about 16 small games.
pub(crate) const LARGE_PLAY_DELAY: u64 = 32 * FRESH_RUN_STEPS / USUAL_SHARES;
/// The budget and the time of one game, which may have 100,000 moves.
pub(crate) const PLAY_STEPS: u64 = 4_000_000_000;
pub(crate) const PLAY_PATIENCE: Duration = Duration::from_secs(60);

// Fuzzing.

/// The longest list or word that a fuzzer's bytes can spell. Apart from that, one fuzzed case in
/// `LONG_ODDS` is as long as the judge allows.
pub(crate) const FUZZED_LENGTH: usize = 64;
pub(crate) const LONG_ODDS: u64 = 1 << 17;

// After a failure.

/// How long shrinking may take.
pub(crate) const SHRINK_TIME: Duration = Duration::from_secs(5);
/// Shrinking may also use the time that the hunt has left: up to this, or a quarter of a longer hunt.
pub(crate) const MOST_SPARE: Duration = Duration::from_secs(10);
/// How many inputs, and how many cases, are spent on looking for a smaller failure far from the first.
pub(crate) const SCAN_RUNS: usize = 2000;
pub(crate) const SCAN_CASES: usize = 80_000;
/// Before a long failing input is shrunk, a short one is looked for: in this many rounds, each with
/// hard cases (see `Problem::hard_case`) of every length up to `SHORT`.
pub(crate) const SHORT_ROUNDS: usize = 30;
/// A subject that contradicts itself on a case may do so on a smaller case one move on too. Such a
/// chain is followed for at most this many moves, trying at most this many cases at each.
pub(crate) const DESCENT: usize = 64;
/// To see whether its answer varies, a failing input is run 2 more times, and up to 16 within 400 ms.
pub(crate) const LEAST_RERUNS: usize = 2;
pub(crate) const MOST_RERUNS: usize = 16;
pub(crate) const RERUN_TIME: Duration = Duration::from_millis(400);
/// A program that may read the clock is rerun once a second, for this many seconds.
pub(crate) const CLOCK_TICKS: usize = 5;
/// A report warns if fewer cases than this were compared, since subtle faults often survive so few.
pub(crate) const FEW_CASES: u64 = 1000;
