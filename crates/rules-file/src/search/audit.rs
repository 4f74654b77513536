//! The audit: in every run, CPython repeats a sample of the evaluator's work, and the results are
//! compared.
//!
//! The sample is chosen by counting and never by the clock, so a run can be repeated. The audit's
//! cost is not charged to the search.

use boyi_cases::Case;
use boyi_evaluator::{Became, Evaluator, Halt, Listing};
use boyi_game::Turn;
use boyi_search::{Budget, Meter};
use boyi_syntax::tree::Constant;
use serde::{Deserialize, Serialize};

use crate::wire::SentCase;
use crate::worker::Request;

/// The audit has its own budget of steps, its credit, so that it cannot slow a search much. It
/// starts with this credit, which is about 7 ms.
const FIRST_CREDIT: u64 = 500_000;
/// The credit grows by one step for every this many steps of the evaluator.
const EVALUATOR_STEPS_PER_STEP: u64 = 25;
/// How many times longer than the evaluator CPython takes to list moves and send them.
const SLOWNESS: u64 = 40;
/// The fixed cost of a request to the worker, in steps, apart from running the user's code.
const REQUEST_STEPS: u64 = 6000;
/// The steps that CPython needs to receive one number of a case and convert it for the rules.
const STEPS_PER_SENT_VALUE: u64 = 20;
/// The most calls of `start`, `valid` or `output` between two that are checked.
const WIDEST_GAP: u64 = 2000;
/// A message about a difference shows at most this many characters of each result.
const SHOWN_LETTERS: usize = 200;

/// Chooses which calls of one function are checked: the first few, and then ever fewer.
#[derive(Default)]
pub(super) struct CallSampler {
    made: u64,
    next_sample: u64,
}

impl CallSampler {
    pub(super) fn is_sample(&mut self) -> bool {
        self.made += 1;
        let is_sample = self.made > self.next_sample;
        if is_sample {
            self.next_sample = self.made + (self.made / 4).min(WIDEST_GAP);
        }
        is_sample
    }
}

#[derive(Default)]
pub(super) struct Audit {
    spent: u64,
    pub(super) starts: CallSampler,
    pub(super) validities: CallSampler,
    pub(super) outputs: CallSampler,
}

impl Audit {
    /// The steps left in the audit's budget, once the evaluator has spent `evaluator_steps` in all.
    pub(super) fn credit(&self, evaluator_steps: u64) -> u64 {
        (FIRST_CREDIT + evaluator_steps / EVALUATOR_STEPS_PER_STEP).saturating_sub(self.spent)
    }

    pub(super) fn spend(&mut self, steps: u64) {
        self.spent += steps;
    }

    /// Charges the audit's budget for sending `case` to CPython. Returns false, and charges
    /// nothing, if too little of that budget is left.
    pub(super) fn pay_for_case(&mut self, evaluator_steps: u64, case: &Case) -> bool {
        let steps = case.value_count() as u64 * STEPS_PER_SENT_VALUE;
        let has_credit = steps + REQUEST_STEPS <= self.credit(evaluator_steps);
        if has_credit {
            self.spent += steps;
        }
        has_credit
    }

    /// Runs `work` in the evaluator, and from its steps estimates what CPython will need to repeat
    /// it. Charges that to the audit's budget, or returns `None` if too little is left.
    pub(super) fn rehearse<T>(
        &mut self,
        evaluator: &mut Evaluator,
        meter: &Meter,
        work: impl FnOnce(&mut Evaluator, &mut Meter) -> Result<T, Halt>,
    ) -> Option<Result<T, Halt>> {
        let steps = self.credit(evaluator.steps()).checked_sub(REQUEST_STEPS)? / SLOWNESS;
        let mut own = meter_with_steps(meter, steps);
        let result = work(evaluator, &mut own);
        self.spent += own.spent();
        if own.spent() > steps || matches!(result, Err(Halt::Failed(..))) {
            return None;
        }
        self.spent += own.spent() * SLOWNESS + REQUEST_STEPS;
        Some(result)
    }
}

/// A meter with steps of its own, and the time and memory of `meter`.
pub(super) fn meter_with_steps(meter: &Meter, steps: u64) -> Meter {
    let budget = Budget::default().steps(steps).bytes(meter.max_bytes());
    meter.time_left().map_or(budget, |time| budget.time(time)).meter()
}

/// Asks CPython for the moves of some positions, and perhaps for the start, to compare them with
/// the evaluator's.
#[derive(Serialize)]
pub(crate) struct Relist<'a> {
    pub(crate) case: SentCase<'a>,
    /// Each position as Python code, with the player to move.
    pub(crate) positions: Vec<(String, u8)>,
    pub(crate) start: bool,
}

impl Request for Relist<'_> {
    const OP: &'static str = "relist";
    type Reply = (Vec<Relisted<Listing>>, Relisted<Became>);
}

/// The result of a call in CPython.
#[derive(Deserialize)]
pub(crate) enum Relisted<T> {
    Gave(T),
    Raised(String),
    /// It ran out of memory or of stack.
    Unknown,
}

impl<T: PartialEq> Relisted<T> {
    /// A message, if CPython's result differs from `ours`, the evaluator's result for `call`.
    pub(crate) fn difference(
        &self,
        call: &str,
        ours: &T,
        text: impl Fn(&T) -> String,
    ) -> Option<String> {
        match self {
            Self::Gave(theirs) if theirs == ours => None,
            Self::Gave(theirs) => difference(call, &text(ours), &text(theirs)),
            Self::Raised(error) => difference(call, &text(ours), error),
            Self::Unknown => None,
        }
    }
}

pub(super) fn difference(call: &str, ours: &str, theirs: &str) -> Option<String> {
    let brief = |text| boyi_engine::cut(text, SHOWN_LETTERS);
    (ours != theirs).then(|| {
        format!(
            "{} gives {} in the evaluator, and {} in Python",
            brief(call),
            brief(ours),
            brief(theirs)
        )
    })
}

pub(super) fn call_of_moves(position: &Constant, turn: Turn) -> String {
    format!(
        "`moves` at {position}{}",
        if turn == Turn::First { "" } else { ", on the second player's turn," }
    )
}
