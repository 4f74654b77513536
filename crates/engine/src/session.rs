//! What one thread can ask of a problem.

use boyi_cases::{Case, Int};
use boyi_search::{Meter, Nimber};

use crate::explain::{Choices, Explanation};
use crate::failure::{Failure, Lack};
use crate::judging::{Objection, Played, Tactics};
use crate::ply::{FirstMoves, Ply};
use crate::source::Fate;
use crate::start::{Datum, StartPosition};
use crate::statement::{Answer, Statement};
use crate::subject::Dialogue;
use crate::tuning;
use crate::verdict::Evidence;

/// What came of asking about a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe<T> {
    /// The answer.
    Found(T),
    /// The case is not legal, or the question does not apply to it.
    Inapplicable,
    /// The budget ran out. A smaller case might be answered.
    TooHard,
}

impl<T> Probe<T> {
    /// The answer, if there is one.
    pub fn found(self) -> Option<T> {
        if let Self::Found(answer) = self { Some(answer) } else { None }
    }

    /// The same result, with `change` made to the answer.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Probe<U> {
        match self {
            Self::Found(answer) => Probe::Found(change(answer)),
            Self::Inapplicable => Probe::Inapplicable,
            Self::TooHard => Probe::TooHard,
        }
    }

    /// The same result without the answer, to tell the source that proposed the case.
    pub fn fate(&self) -> Fate {
        match self {
            Self::Found(_) => Fate::Used,
            Self::Inapplicable => Fate::Useless,
            Self::TooHard => Fate::TooHard,
        }
    }
}

/// One thread's search tables and worker for a [`Problem`](crate::Problem), and the questions that they
/// answer. Each call counts its work on a [`Meter`], in steps of about 15 ns.
pub trait Session: Send {
    /// The answer by search alone.
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure>;

    /// The answers by the formula or the guess.
    fn formula(&mut self, _cases: &[Case], _meter: &mut Meter) -> Result<Vec<Answer>, Failure> {
        Err(Lack::Method("formula").into())
    }

    /// The Grundy value of the first position of `case`.
    fn grundy(&mut self, _case: &Case, _meter: &mut Meter) -> Result<Nimber, Failure> {
        Err(Lack::Method("grundy").into())
    }

    /// The first position of `case`; `None` if it cannot be given as data.
    fn start(
        &mut self,
        _case: &Case,
        _meter: &mut Meter,
    ) -> Result<Option<StartPosition>, Failure> {
        Ok(None)
    }

    /// The Grundy value of `part`, one part of a [`StartPosition::Sum`]. `case` supplies any fields
    /// that the rules read, such as the `k` of "take up to k".
    fn part_grundy(
        &mut self,
        _case: &Case,
        _part: &Datum,
        _meter: &mut Meter,
    ) -> Result<Nimber, Failure> {
        Err(Lack::Method("part_grundy").into())
    }

    /// The parts that each move of one part leaves; `None` if it has more than `limit` moves.
    fn part_moves(
        &mut self,
        _case: &Case,
        _part: &Datum,
        _limit: usize,
        _meter: &mut Meter,
    ) -> Result<Option<Vec<Vec<Datum>>>, Failure> {
        Ok(None)
    }

    /// Numbers that the author of the rules thinks the answer may depend on, each after its name.
    /// Every case has the same names, in the same order.
    fn features(
        &mut self,
        _case: &Case,
        _meter: &mut Meter,
    ) -> Result<Vec<(String, Int)>, Failure> {
        Ok(Vec::new())
    }

    /// The position that the moves in `path` lead to, and what each move from there is worth. An item
    /// of `path` is an index into the moves that this method lists for the position before it.
    fn choices(
        &mut self,
        _case: &Case,
        _path: &[usize],
        _meter: &mut Meter,
    ) -> Result<Choices, Failure> {
        Err(Lack::Method("choices").into())
    }

    /// Who wins `case`, with the best first moves and a line of best play.
    fn explain(&mut self, _case: &Case, _meter: &mut Meter) -> Result<Explanation, Failure> {
        Err(Lack::Method("explain").into())
    }

    /// Where each first move of `case` leads; `None` if the problem cannot say. If there are more
    /// than `limit` moves, it may list only some, or return `None`. With no move at all, it lists
    /// one [`Next::End`](crate::Next::End).
    ///
    /// The one-ply check can call a program wrong from this list alone. So a move may be given as
    /// leading to a case only if that case starts from exactly the position after the move, under
    /// the same rules.
    fn first_moves(
        &mut self,
        _case: &Case,
        _limit: usize,
        _meter: &mut Meter,
    ) -> Result<Option<FirstMoves>, Failure> {
        Ok(None)
    }

    /// Whether `case` meets the constraints that the format cannot state.
    fn is_valid(&mut self, _case: &Case, _meter: &mut Meter) -> Result<bool, Failure> {
        Ok(true)
    }

    /// A case from the game's own generator, or why it is not legal; `None` if there is no generator.
    fn generate(
        &mut self,
        _seed: u64,
        _size: u64,
        _meter: &mut Meter,
    ) -> Result<Option<Result<Case, String>>, Failure> {
        Ok(None)
    }

    /// What the problem's checker finds wrong with `output`, if anything.
    fn check(
        &mut self,
        _input: &[Case],
        _output: &str,
        _ignore_case: bool,
        _meter: &mut Meter,
    ) -> Result<Option<Objection>, Failure> {
        Err(Lack::Method("check").into())
    }

    /// Plays one game against the subject at the other end of `dialogue`, which has already read `case`.
    fn play(
        &mut self,
        _case: &Case,
        _tactics: &Tactics,
        _dialogue: &mut dyn Dialogue,
        _meter: &mut Meter,
    ) -> Result<Played, Failure> {
        Err(Lack::Method("play").into())
    }

    /// The answer that the formula must give, found without search. By default that is the best of the
    /// formula's own answers one move on, and [`Probe::TooHard`] means that there are too many moves.
    fn cross_check(
        &mut self,
        statement: &Statement,
        case: &Case,
        meter: &mut Meter,
    ) -> Result<Probe<(Answer, Evidence)>, Failure> {
        let ply = match Ply::of(self, case, tuning::PLY_MOVES, meter)? {
            Probe::Found(ply) => ply,
            Probe::Inapplicable => return Ok(Probe::Inapplicable),
            Probe::TooHard => return Ok(Probe::TooHard),
        };
        let claims = self.formula(&Vec::from_iter(ply.cases().cloned()), meter)?;
        let implied = ply.implied(statement, &Vec::from_iter(claims.into_iter().map(Some)));
        Ok(implied
            .map_or(Probe::Inapplicable, |(answer, _)| Probe::Found((answer, Evidence::OnePly))))
    }

    /// Any fault of the formula other than its answer, such as a winning move that does not win.
    /// `by_search` says whether `case` is small enough to check that by search.
    fn flaw(
        &mut self,
        _case: &Case,
        _by_search: bool,
        _meter: &mut Meter,
    ) -> Result<Option<String>, Failure> {
        Ok(None)
    }
}
