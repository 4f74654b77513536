//! Draws cases from the plan's lanes and solves them by search, for a caller that fits formulas to
//! them. No subject is run.

use std::slice;

use boyi_cases::{Case, Dice};
use boyi_search::Meter;
use hashbrown::HashMap;

use crate::drivers::lineups;
use crate::examiner::{Lineup, SubjectKind};
use crate::failure::{Failure, within_budget};
use crate::formula::Formula;
use crate::halt::Halt;
use crate::metered::MeteredSession;
use crate::oracle::{BySearch, Oracles};
use crate::plan::filler::{FilledTurn, Filler};
use crate::plan::lanes::Lanes;
use crate::plan::track::Track;
use crate::ply::Ply;
use crate::problem::Problem;
use crate::session::{Probe, Session};
use crate::shard::Shard;
use crate::source::growing::Growing;
use crate::source::smallest::Smallest;
use crate::source::{Draft, Fate, Source};
use crate::statement::Answer;
use crate::tuning;

/// The percentage of the steps of [`Survey::extend`] that goes to the census.
const CENSUS_PERCENT: u64 = 35;
/// The most cases that one turn of a lane solves, and the most cases too hard for search that are
/// remembered.
const CASES_PER_TURN: usize = 32;
const MOST_ABANDONED: usize = 400;
/// One case may take the steps that its source is given, divided by this.
const PARTS_FOR_ONE_CASE: u64 = 2;
/// The one-ply check of a formula follows at most this many moves of a case.
const MOVES: usize = 600;

/// The most numbers and letters in a case from the [`Growing`] source. Search counts one step for a
/// position however long it is, so on longer cases it would take far more time and memory than its
/// budget suggests.
const MAX_GROWN_VALUES: usize = 120;

/// A [`Growing`] source that treats a case of over [`MAX_GROWN_VALUES`] values as too hard, and so
/// goes back to smaller ones.
struct Short<'a>(Growing<'a>);

impl Source for Short<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        match self.0.draw(dice) {
            Draft::Case(case) if case.value_count() > MAX_GROWN_VALUES => {
                self.0.hear(Fate::TooHard, tuning::steps_for(case.value_count()), 0);
                Draft::Miss
            }
            draft => draft,
        }
    }

    fn hear(&mut self, fate: Fate, steps: u64, allowed: u64) {
        self.0.hear(fate, steps, allowed);
    }
}

/// A case with its answer by search.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The case.
    pub case: Case,
    /// Its answer.
    pub answer: Answer,
    /// `Some` once the census includes this case: its index in the census, and its
    /// [weight](Census::weight).
    pub rank: Option<(usize, u128)>,
}

/// How many of the smallest legal cases have been solved, with none left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// How many cases are solved.
    pub count: usize,
    /// The weight of the last case, by which the census is ordered: the sum of how far each value
    /// is above its simplest. Piles of 3 and 1, each at least 1, add 2 + 0.
    pub weight: u128,
    /// Whether they are all the legal cases.
    pub is_complete: bool,
}

/// What came of holding a formula against itself one move on.
#[derive(Clone, Debug, Default)]
pub struct Lookahead {
    /// The cases on which it was consistent.
    pub passed: Vec<Case>,
    /// The first case on which the formula contradicted itself, with the cases one move on.
    pub contradiction: Option<Ply>,
}

/// The cases of a problem that search has solved so far, and the means to solve more.
///
/// It never asks the problem for its formula. Its work is counted, so a seed fixes the cases.
pub struct Survey<'a> {
    session: MeteredSession<'a>,
    filler: Filler<'a>,
    tracks: Vec<Track<'a>>,
    smallest: Smallest<'a>,
    far: Growing<'a>,
    dice: Dice<'static>,
    solved: Vec<Solved>,
    places: HashMap<Case, usize>,
    abandoned: Vec<Case>,
    census: Census,
    /// The steps spent outside the session.
    own_steps: u64,
}

impl<'a> Survey<'a> {
    /// A survey in which nothing is solved yet. All its work ends at `halt`.
    pub fn new(problem: &'a dyn Problem, seed: u64, halt: Halt) -> Self {
        let oracles = Oracles::of(BySearch { heeds_regions: false });
        let lineup = Lineup { oracles, ..lineups::of_formula(problem, SubjectKind::Formula) };
        let lanes = Lanes::new(lineup, seed, halt.time_left());
        let mut tracks = lanes.growing();
        tracks.push(Track { share: 4, ..lanes.small_random() });
        let format = problem.statement().format();
        tracks[0].source = Box::new(Short(Growing::new(format)));
        let mut session = MeteredSession::new(problem);
        session.halt = halt;
        Self {
            session,
            filler: Filler::new(&lanes.lineup, seed, Shard::ALL),
            tracks,
            smallest: Smallest::new(format, Shard::ALL),
            far: Growing::new(format).hasty(),
            dice: Dice::seeded(seed, u64::MAX),
            solved: Vec::new(),
            places: HashMap::new(),
            abandoned: Vec::new(),
            census: Census::default(),
            own_steps: 0,
        }
    }

    /// The solved cases, each once, in the order in which they were solved.
    pub fn solved(&self) -> &[Solved] {
        &self.solved
    }

    /// Some of the legal cases that were too hard for search, and are still unsolved.
    pub fn abandoned(&self) -> &[Case] {
        &self.abandoned
    }

    /// How many of the smallest cases have been solved with none left out.
    pub fn census(&self) -> Census {
        Census { is_complete: self.smallest.covers_everything(), ..self.census }
    }

    /// Adds `steps` of the caller's own work to [`spent`](Self::spent).
    pub fn spend(&mut self, steps: u64) {
        self.own_steps = self.own_steps.saturating_add(steps);
    }

    /// All the steps so far.
    pub fn spent(&self) -> u64 {
        self.own_steps.saturating_add(self.session.spent)
    }

    /// Whether its halt is due.
    pub fn is_late(&self) -> bool {
        self.session.halt.is_due()
    }

    /// Runs `work` on the survey's session, with a budget of `steps`.
    pub fn with_session<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut dyn Session, &mut Meter) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.session.metered(steps, work)
    }

    fn record(&mut self, case: &Case, answer: Answer) -> usize {
        *self.places.entry(case.clone()).or_insert_with(|| {
            self.abandoned.retain(|abandoned| abandoned != case);
            self.solved.push(Solved { case: case.clone(), answer, rank: None });
            self.solved.len() - 1
        })
    }

    fn abandon(&mut self, case: &Case) {
        if self.abandoned.len() < MOST_ABANDONED
            && !self.abandoned.contains(case)
            && !self.is_late()
        {
            self.abandoned.push(case.clone());
        }
    }

    /// The place of `case` in [`solved`](Self::solved), after a search of at most `steps` if it is new.
    pub fn ask(&mut self, case: &Case, steps: u64) -> Result<Probe<usize>, Failure> {
        self.spend(tuning::steps_for(case.value_count()));
        if let Some(&place) = self.places.get(case) {
            return Ok(Probe::Found(place));
        }
        match self.session.is_valid(case)? {
            Some(true) => {}
            Some(false) => return Ok(Probe::Inapplicable),
            None => return Ok(Probe::TooHard),
        }
        Ok(match self.session.search(slice::from_ref(case), steps)? {
            Some(mut answers) => Probe::Found(self.record(case, answers.remove(0))),
            None => {
                self.abandon(case);
                Probe::TooHard
            }
        })
    }

    /// Adds up to `cases` more cases to the census, spending about `steps`.
    pub fn extend_census(&mut self, cases: usize, steps: u64) -> Result<(), Failure> {
        let (goal, end) =
            (self.census.count.saturating_add(cases), self.spent().saturating_add(steps));
        while self.census.count < goal && self.spent() < end && !self.is_late() {
            let Draft::Case(case) = self.smallest.draw(&mut self.dice) else { break };
            let weight = self.smallest.weight();
            match self.ask(&case, steps)? {
                Probe::Found(place) => {
                    self.solved[place].rank = Some((self.census.count, weight));
                    (self.census.count, self.census.weight) = (self.census.count + 1, weight);
                }
                Probe::Inapplicable => {}
                Probe::TooHard => {
                    self.smallest.put_back(case);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Solves more cases for about `steps`: first the next smallest, and then small random ones and
    /// ever larger ones.
    pub fn extend(&mut self, steps: u64) -> Result<(), Failure> {
        let end = self.spent().saturating_add(steps);
        self.extend_census(usize::MAX, steps / 100 * CENSUS_PERCENT)?;
        while self.spent() < end && !self.is_late() && !self.smallest.covers_everything() {
            let live = self.tracks.iter_mut().filter(|track| !track.has_ended);
            let Some(track) = live.min_by_key(|track| track.time) else { break };
            let before = self.session.spent;
            let FilledTurn { trials, steps, skipped, .. } =
                self.filler.fill(track, &mut self.session, CASES_PER_TURN)?;
            self.spend(steps.saturating_sub(self.session.spent - before));
            for trial in trials {
                let answers = trial.expected.into_iter().flat_map(|expected| expected.answers);
                for (case, answer) in trial.cases.iter().zip(answers) {
                    self.record(case, answer);
                }
            }
            for case in &skipped {
                if !self.places.contains_key(case) {
                    self.abandon(case);
                }
            }
        }
        Ok(())
    }

    /// Draws up to `draws` drafts from `source`, and calls `work` on each legal case. Stops after
    /// about `steps`, or when `work` returns `None`.
    fn draw_from(
        &mut self,
        source: &mut dyn Source,
        (draws, steps): (usize, u64),
        mut work: impl FnMut(&mut Self, Case, u64) -> Result<Option<Fate>, Failure>,
    ) -> Result<(), Failure> {
        let (end, allowed) = (self.spent().saturating_add(steps), steps / PARTS_FOR_ONE_CASE);
        for _ in 0..draws {
            let before = self.spent();
            let draft = if before < end && !self.is_late() {
                source.draw(&mut self.dice)
            } else {
                Draft::End
            };
            if draft == Draft::End {
                break;
            }
            self.spend(tuning::steps_for(0) + source.take_own_work());
            let fate = match self.filler.legality.case_of(
                draft,
                false,
                &mut self.dice,
                &mut self.session,
            )? {
                Probe::Found(case) => work(self, case, allowed)?,
                other => Some(other.fate()),
            };
            let Some(fate) = fate else { break };
            source.hear(fate, self.spent() - before, allowed);
        }
        Ok(())
    }

    /// Solves up to `draws` cases of `source`, for about `steps`.
    pub fn extend_from(
        &mut self,
        source: &mut dyn Source,
        draws: usize,
        steps: u64,
    ) -> Result<(), Failure> {
        self.draw_from(source, (draws, steps), |own, case, steps| {
            Ok(Some(own.ask(&case, steps)?.fate()))
        })
    }

    /// Holds `formula` against itself one move on, for about `steps`: on the cases of `source`, or else
    /// on ever larger ones.
    pub fn look_ahead(
        &mut self,
        formula: &dyn Formula,
        source: Option<&mut dyn Source>,
        steps: u64,
    ) -> Result<Lookahead, Failure> {
        let (mut far, mut result) = (self.far.clone(), Lookahead::default());
        let statement = self.session.problem.statement();
        let mut check = |own: &mut Self, case: Case, steps| {
            let ply =
                own.session.metered(steps, |session, meter| Ply::of(session, &case, MOVES, meter));
            let ply = match within_budget(ply)?.unwrap_or(Probe::TooHard) {
                Probe::Found(ply) => ply,
                other => {
                    // Listing the moves took work, even though they were too many or led to no
                    // legal case. An estimate of that work is charged.
                    own.spend(MOVES as u64 / 8 * tuning::steps_for(case.value_count()));
                    return Ok(Some(other.fate()));
                }
            };
            match ply.is_consistent(statement, formula) {
                Some(true) => result.passed.push(case),
                Some(false) => result.contradiction = Some(ply),
                None => {}
            }
            Ok(result.contradiction.is_none().then_some(Fate::Used))
        };
        match source {
            Some(source) => self.draw_from(source, (usize::MAX, steps), &mut check)?,
            None => self.draw_from(&mut far, (usize::MAX, steps), &mut check)?,
        }
        self.far = far;
        Ok(result)
    }
}
