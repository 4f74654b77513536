//! Searching a rules file: in the evaluator where that covers the rules, and else in the worker.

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

use self::evaluated::Comparison;
use self::native::Native;
use self::work::{Live, Work};
use crate::loaded::Loaded;
use crate::worker::Request;

/// The one way to a session's worker, and to the values of positions.
pub(crate) struct Searcher<'a> {
    pub(crate) file: &'a Loaded,
    /// `None` after the file has proved broken.
    live: Option<Live>,
    native: Native,
}

#[derive(Serialize)]
struct ValueOfStart;

impl Request for ValueOfStart {
    const OP: &'static str = "value_of_start";
    type Reply = i128;
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(file: &'a Loaded) -> Result<Self, Failure> {
        let native = Native::new(file);
        Ok(Self { file, live: Some(Live::new(file)?), native })
    }

    /// Makes a request that needs no search.
    pub(crate) fn call<R: Request>(
        &mut self,
        request: &R,
        meter: &mut Meter,
    ) -> Result<R::Reply, Failure> {
        self.with_live(|live, _| {
            let reply = live.call(request, meter);
            let is_reusable = reply.is_ok();
            (reply, is_reusable)
        })
    }

    /// Makes a `@search_request` about `case`, and solves each position that it asks for.
    pub(crate) fn search_for<R: Request>(
        &mut self,
        case: &Case,
        request: &R,
        meter: &mut Meter,
    ) -> Result<R::Reply, Failure> {
        self.search(case, meter, |work| work.search_for(request))
    }

    /// The same for a request with questions of its own, which it asks as `{"aside": question}`.
    pub(crate) fn converse<R: Request, Q: DeserializeOwned, A: Serialize>(
        &mut self,
        case: &Case,
        request: &R,
        meter: &mut Meter,
        answer: impl FnMut(Q) -> Result<A, Failure>,
    ) -> Result<R::Reply, Failure> {
        self.search(case, meter, |work| work.converse(request, answer))
    }

    /// What the start is worth to the first player.
    pub(crate) fn value(&mut self, case: &Case, meter: &mut Meter) -> Result<Valuation, Failure> {
        self.search(case, meter, |work| match work.evaluate_value(Root::Start)? {
            Some(worth) => Ok(worth),
            None => {
                // If only `start` is beyond the evaluator, it can still search from there.
                work.native.try_again();
                work.search_for(&ValueOfStart).map(Valuation::of)
            }
        })
    }

    /// The text of an `output` function, and the value of the start, or only its sign, if the answer
    /// rests on that. The `@search_request` `request` gives them in the worker, and `read` takes them.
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

    /// Whether `valid` accepts `case`. `request` asks the worker.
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

    /// Whether the start is known to have more than `limit` moves. The worker would have to complete a
    /// list of them, however long, to find that out.
    pub(crate) fn has_more_moves(
        &mut self,
        case: &Case,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<bool, Failure> {
        self.work_on(case, meter, |work| Ok(work.evaluate_width(limit)? == Some(true)))
    }

    pub(crate) fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        self.search(case, meter, |work| {
            work.evaluate_nimber(Root::Start)?.map_or_else(|| work.graph_nimber(None), Ok)
        })
    }

    /// The Grundy value of one frozen position, under the rules of `case`.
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

    /// What frozen parts are worth to `turn`; `None` if the evaluator declines.
    pub(crate) fn value_at(
        &mut self,
        case: &Case,
        parts: &[Constant],
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Option<Valuation>, Failure> {
        self.search(case, meter, |work| work.evaluate_value(Root::Parts(parts, turn)))
    }

    /// The moves of a frozen position with their words; `None` if the evaluator declines.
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

    /// Lists the moves of each of `positions` in the evaluator and in the worker.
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

    /// Runs `work`, which also says whether the worker can go on. If not, it is replaced now, so that
    /// starting Python is not charged to the next search.
    fn with_live<T>(
        &mut self,
        work: impl FnOnce(&mut Live, &mut Native) -> (Result<T, Failure>, bool),
    ) -> Result<T, Failure> {
        let live = match &mut self.live {
            Some(live) => live,
            none => none.insert(Live::new(self.file)?),
        };
        let (result, is_reusable) = work(live, &mut self.native);
        if !is_reusable {
            self.live = None;
            if !matches!(result, Err(Failure::Broken(_))) {
                self.live = Live::new(self.file).ok();
            }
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
                is_sound: true,
                spare_steps: None,
            };
            let result = task(&mut work);
            // The next case gets half of the memory at least. Starting afresh is the one way to get
            // any back from Python.
            let half = work.meter.max_bytes() / 2;
            if work.live.bytes() + work.native.bytes() >= half {
                work.native.forget();
            }
            (result, work.is_sound && work.live.bytes() < half)
        })
    }

    /// The same for a task that searches, with a record of where the search ran.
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
