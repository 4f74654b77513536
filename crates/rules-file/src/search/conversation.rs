//! Runs one `@search_request` of the worker. While handling such a request, the worker asks this
//! process to solve positions. This module answers those questions until the final reply comes.

use boyi_engine::Failure;
use boyi_evaluator::{BestMove, BestMoves, ListedPosition, Obstacle, Reach, Root};
use boyi_game::Turn;
use boyi_search::{Rating, SearchError};
use boyi_syntax::tree::Constant;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::native::TOO_MANY_POSITIONS;
use super::work::{self, Work};
use crate::worker::Request;

/// The steps that the worker has spent since its last report, and its memory.
#[derive(Deserialize)]
struct Spent {
    steps: u64,
    bytes: usize,
}

/// A message from the worker during a request: the final reply, or a question.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Interim<T, Q> {
    Done(T, Spent),
    Spent(Spent),
    /// Asks the evaluator for the value of a position with these parts.
    Evaluate(Vec<Constant>),
    /// Asks the evaluator to rate the moves of a position, for the given turn.
    EvaluateMoves(ListedPosition, u8),
    /// Asks the evaluator for the best moves of a position whose moves the worker has not listed.
    /// The flag says that a line of play starts there.
    BestMoves(ListedPosition, u8, bool),
    /// Why a position cannot be sent to the evaluator.
    Uncovered(String),
    /// Asks the Rust solvers for a position's value, on the graph of moves that the worker lists.
    /// `Rate` asks them to rate the position's moves.
    Value(work::Root),
    Rate(work::Root),
    Aside(Q),
    Abandoned,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ParentsAnswer<A> {
    Value(Option<i128>),
    /// The rating of each move, or `None` for a move that was skipped as too costly to solve.
    Rate(Option<Vec<Option<SentRating>>>),
    /// The best moves, and whether that list is complete.
    BestMoves(Option<(Vec<SentMove>, bool)>),
    Aside(A),
    Nothing,
}

/// A move's value, the length of best play with it, and whether it ends the game.
type SentRating = (i128, Option<u32>, bool);

/// The index of a move's part among the distinct parts, the move as Python code, and its rating.
type SentMove = (usize, String, SentRating);

fn sent(rating: Rating) -> SentRating {
    (rating.value, rating.length, rating.ends_game)
}

impl<A> ParentsAnswer<A> {
    fn of_ratings(ratings: Option<Vec<Option<Rating>>>) -> Self {
        Self::Rate(ratings.map(|ratings| ratings.into_iter().map(|x| x.map(sent)).collect()))
    }

    fn of_best_moves(best: Option<BestMoves>) -> Self {
        let written = |BestMove { kind, listed, words, rating }| {
            let text = listed.text(false);
            let worded = words.map(|words| format!("Move({words}, {text})"));
            (kind, worded.unwrap_or(text), sent(rating))
        };
        Self::BestMoves(
            best.map(|best| (best.moves.into_iter().map(written).collect(), best.is_complete)),
        )
    }
}

/// The type of question for a request that never sends an `Interim::Aside`.
#[derive(Deserialize)]
enum NoQuestion {}

impl Work<'_> {
    /// Sends a `@search_request`, and solves each position that the worker asks about.
    pub(super) fn search_for<R: Request>(&mut self, request: &R) -> Result<R::Reply, Failure> {
        self.converse(request, |question: NoQuestion| -> Result<(), _> { match question {} })
    }

    /// Like `search_for`, for a request that also asks other questions. `aside` answers those.
    pub(super) fn converse<R: Request, Q: DeserializeOwned, A: Serialize>(
        &mut self,
        request: &R,
        mut aside: impl FnMut(Q) -> Result<A, Failure>,
    ) -> Result<R::Reply, Failure> {
        let select = self.select(Some(request));
        let (mut progress, mut batch) = self.exchange(R::OP, &select)?;
        loop {
            let answer = match progress {
                Interim::Done(reply, Spent { steps, bytes }) => {
                    // The reply is complete, so keep it even if it went over the budget.
                    let _ = self.spend(steps, bytes);
                    return Ok(reply);
                }
                Interim::Spent(Spent { steps, bytes }) => {
                    self.spend(steps, bytes).map(|()| ParentsAnswer::Nothing).map_err(|error| {
                        self.is_worker_usable &= error == SearchError::OutOfSteps;
                        Failure::OverBudget(error, TOO_MANY_POSITIONS.to_owned())
                    })
                }
                Interim::Evaluate(parts) => self
                    .evaluate_value(Root::Parts(&parts, Turn::First))
                    .map(|worth| ParentsAnswer::Value(worth.map(|worth| worth.value))),
                Interim::EvaluateMoves(position, turn) => {
                    self.evaluate_moves(&position, work::turn(turn)).map(ParentsAnswer::of_ratings)
                }
                Interim::BestMoves(position, turn, is_start) => self
                    .evaluate_best_moves(&position, work::turn(turn), is_start)
                    .map(ParentsAnswer::of_best_moves),
                Interim::Uncovered(what) => {
                    self.native.decline(Obstacle { what, place: None, reach: Reach::Case });
                    Ok(ParentsAnswer::Nothing)
                }
                Interim::Value(root) => self
                    .graph_value(root, batch)
                    .map(|worth| ParentsAnswer::Value(Some(worth.value))),
                Interim::Rate(root) => {
                    self.graph_ratings(root, batch).map(Some).map(ParentsAnswer::of_ratings)
                }
                Interim::Aside(question) => aside(question).map(ParentsAnswer::Aside),
                Interim::Abandoned => unreachable!("only `abandon` is answered so"),
            };
            let answer = answer.and_then(|answer| Ok(self.meter.check(0).map(|()| answer)?));
            let answer = answer.inspect_err(|_| self.abandon())?;
            (progress, batch) = self.exchange("answer", &answer)?;
        }
    }

    /// Tells the worker to drop the request that is waiting for an answer. That is far cheaper than
    /// starting a new worker.
    fn abandon(&mut self) {
        self.is_worker_usable = self.is_worker_usable
            && matches!(
                self.exchange("abandon", &()),
                Ok((Interim::<IgnoredAny, IgnoredAny>::Abandoned, _))
            );
    }
}
