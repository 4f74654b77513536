//! Searches the game of a rules file. The evaluator runs the rules if it can, and otherwise the
//! worker does.

mod audit;
mod batch;
mod conversation;
mod evaluated;
mod fields;
mod narrator;
mod native;
mod work;

use boyi_cases::Case;
use boyi_engine::{Choices, Explanation, Failure};
use boyi_evaluator::{Root, WordedListing};
use boyi_game::Turn;
use boyi_search::{Meter, Nimber, SearchError, Valuation};
use boyi_syntax::tree::Constant;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::audit::{Relist, Relisted};
use self::evaluated::Comparison;
use self::native::Native;
use self::work::{LiveWorker, Work};
use crate::loaded::Loaded;
use crate::worker::Request;

/// A session's access to its worker and its evaluator. Every request and search goes through it.
pub(crate) struct Searcher<'a> {
    pub(crate) file: &'a Loaded,
    live: LiveWorker,
    native: Native,
}

#[derive(Serialize)]
struct ValueOfStart;

impl Request for ValueOfStart {
    const OP: &'static str = "value_of_start";
    type Reply = i128;
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(file: &'a Loaded) -> Self {
        Self { file, live: LiveWorker::default(), native: Native::new(file) }
    }

    /// Makes a request that needs no search.
    pub(crate) fn call<R: Request>(
        &mut self,
        request: &R,
        meter: &mut Meter,
    ) -> Result<R::Reply, Failure> {
        let file = self.file;
        self.with_live(|live, _| {
            let reply = live.exchange(file, (R::OP, request), meter).map(|(reply, _)| reply);
            let is_reusable = reply.is_ok();
            (reply, is_reusable)
        })
    }

    /// Sends a request about `case` whose Python handler is decorated with `@search_request`. Such
    /// a handler may ask this process to solve positions before it replies.
    pub(crate) fn search_for<R: Request>(
        &mut self,
        case: &Case,
        request: &R,
        meter: &mut Meter,
    ) -> Result<R::Reply, Failure> {
        self.search(case, meter, |work| work.search_for(request))
    }

    /// Like [`Self::search_for`], for a request that also asks questions of its own, such as for
    /// more words of the output. The worker sends them as `{"aside": question}`, and `answer`
    /// answers them.
    pub(crate) fn converse<R: Request, Q: DeserializeOwned, A: Serialize>(
        &mut self,
        case: &Case,
        request: &R,
        meter: &mut Meter,
        answer: impl FnMut(Q) -> Result<A, Failure>,
    ) -> Result<R::Reply, Failure> {
        self.search(case, meter, |work| work.converse(request, answer))
    }

    /// The value of the case's start position for the first player.
    pub(crate) fn value(&mut self, case: &Case, meter: &mut Meter) -> Result<Valuation, Failure> {
        self.search(case, meter, |work| match work.evaluate_value(Root::Start)? {
            Some(worth) => Ok(worth),
            None => {
                // If the evaluator could not run `start`, Python does, and the evaluator may still
                // search from the result.
                work.native.try_again();
                work.search_for(&ValueOfStart).map(Valuation::of)
            }
        })
    }

    /// Runs the file's `output` function. Returns its text and, if the answer depends on the
    /// start's value, that value or at least its sign. If the evaluator cannot do it, `request`
    /// goes to the worker, and `read` converts the reply.
    pub(crate) fn output<R: Request>(
        &mut self,
        case: &Case,
        request: &R,
        read: impl Fn(R::Reply) -> (String, Option<i128>),
        meter: &mut Meter,
    ) -> Result<(String, Option<i128>), Failure> {
        self.search(case, meter, |work| {
            let in_worker = |work: &mut Work| work.search_for(request).map(&read);
            work.evaluate_output(|work| Ok(in_worker(work)?.0))?.map_or_else(
                || {
                    work.native.try_again();
                    in_worker(work)
                },
                Ok,
            )
        })
    }

    /// Whether the file's `valid` accepts `case`. `request` puts the same question to the worker,
    /// if the evaluator declines or the audit checks this call.
    pub(crate) fn is_valid<R: Request<Reply = bool>>(
        &mut self,
        case: &Case,
        request: &R,
        meter: &mut Meter,
    ) -> Result<bool, Failure> {
        self.work_on(case, meter, |work| {
            work.evaluate_validity(|work| work.call(request))?
                .map_or_else(|| work.call(request), Ok)
        })
    }

    /// Whether the evaluator finds more than `limit` moves at the start. The worker could only find
    /// that out by building the whole list, however long.
    pub(crate) fn has_more_moves(
        &mut self,
        case: &Case,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<bool, Failure> {
        self.work_on(case, meter, |work| Ok(work.evaluate_has_more_moves(limit)? == Some(true)))
    }

    pub(crate) fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        self.search(case, meter, |work| {
            work.evaluate_nimber(Root::Start)?.map_or_else(|| work.graph_nimber(None), Ok)
        })
    }

    /// The Grundy value of one position, under the rules of `case`. The position must be frozen: it
    /// has tuples and frozensets in place of lists and sets.
    pub(crate) fn part_grundy(
        &mut self,
        case: &Case,
        part: &Constant,
        meter: &mut Meter,
    ) -> Result<Nimber, Failure> {
        self.search(case, meter, |work| {
            let root = Root::Parts(std::slice::from_ref(part), Turn::First);
            work.evaluate_nimber(root)?.map_or_else(|| work.graph_nimber(Some(part)), Ok)
        })
    }

    /// What the sum of `parts` is worth to the player `turn`, who is to move. `None` if the
    /// evaluator declines.
    pub(crate) fn value_at(
        &mut self,
        case: &Case,
        parts: &[Constant],
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Option<Valuation>, Failure> {
        self.search(case, meter, |work| work.evaluate_value(Root::Parts(parts, turn)))
    }

    /// The moves of `position`, with the words that a program prints for each. `None` if the
    /// evaluator declines.
    pub(crate) fn list_with_words(
        &mut self,
        case: &Case,
        position: &Constant,
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Option<WordedListing>, Failure> {
        self.work_on(case, meter, |work| {
            work.evaluate(|evaluator, meter| evaluator.list_with_words(position, turn, meter))
        })
    }

    /// Every move of the position that `path` leads to, as in [`Choices::after`].
    pub(crate) fn choices(
        &mut self,
        case: &Case,
        path: &[usize],
        meter: &mut Meter,
    ) -> Result<Choices, Failure> {
        self.search(case, meter, |work| narrator::choices(work, path))
    }

    pub(crate) fn explain(
        &mut self,
        case: &Case,
        meter: &mut Meter,
    ) -> Result<Explanation, Failure> {
        self.search(case, meter, narrator::explain)
    }

    /// Lists the moves of each of `positions` both in the evaluator and in the worker, for tests
    /// that compare the two.
    pub(crate) fn compare(
        &mut self,
        case: &Case,
        positions: &[Constant],
        meter: &mut Meter,
    ) -> Result<Vec<Comparison>, Failure> {
        self.work_on(case, meter, |work| {
            positions.iter().map(|position| work.compare(position)).collect()
        })
    }

    /// Runs `work`, which returns a result and whether the worker is still usable. An unusable
    /// worker is dropped, and the next request gets a new one.
    fn with_live<T>(
        &mut self,
        work: impl FnOnce(&mut LiveWorker, &mut Native) -> (Result<T, Failure>, bool),
    ) -> Result<T, Failure> {
        let (result, is_reusable) = work(&mut self.live, &mut self.native);
        if !is_reusable {
            self.live = LiveWorker::default();
        }
        result.map_err(|failure| match failure {
            Failure::Broken(problem) => {
                Failure::Broken(format!("{}: {problem}", self.file.statement.name()))
            }
            other => other,
        })
    }

    fn work_on<T>(
        &mut self,
        case: &Case,
        meter: &mut Meter,
        task: impl FnOnce(&mut Work) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let file = self.file;
        meter.check(0)?;
        self.with_live(|live, native| {
            native.begin_case(file);
            let mut work = Work {
                file,
                live,
                native,
                case,
                meter,
                table: None,
                is_worker_usable: true,
                spare_steps: None,
            };
            let result = task(&mut work);
            // Leave at least half of the memory for the next case. Python does not return freed
            // memory to the system, so a large worker must be replaced.
            let half = work.meter.max_bytes() / 2;
            if work.live.bytes() + work.native.bytes() >= half {
                work.native.forget();
            }
            (result, work.is_worker_usable && work.live.bytes() < half)
        })
    }

    /// Like `work_on`, for a search. It records whether the evaluator or Python did the work, for
    /// the note on slow searches.
    fn search<T>(
        &mut self,
        case: &Case,
        meter: &mut Meter,
        task: impl FnOnce(&mut Work) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let spent = meter.spent();
        let result = self.work_on(case, meter, task);
        match &self.native.obstacle {
            Some(obstacle) => {
                let was_cut_short = matches!(&result, Err(Failure::OverBudget(error, _)) if *error != SearchError::OutOfSteps);
                self.file
                    .evaluation
                    .record_obstacle(obstacle, (!was_cut_short).then(|| meter.spent() - spent));
            }
            None if self.native.is_on() => self.file.evaluation.record_native_search(),
            None => {}
        }
        result
    }
}
