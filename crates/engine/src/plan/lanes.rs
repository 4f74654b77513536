//! Which sources each kind of run uses, which oracles answer their cases, and their shares of the work.

use std::time::Duration;

use boyi_cases::Case;

use super::filler::Filler;
use super::strand::Strand;
use super::track::{Asking, Gate, Repeats, Track};
use crate::examiner::{Lineup, SubjectKind};
use crate::metered::MeteredSession;
use crate::oracle::{Oracles, SearchEffort};
use crate::shard::Shard;
use crate::source::drawn::{Hard, Random, has_hard_cases};
use crate::source::given::{GivenInputs, Listed};
use crate::source::growing::Growing;
use crate::source::rare::Rare;
use crate::source::small::Small;
use crate::source::smallest::Smallest;
use crate::source::{CaseSize, Lane, Source, constants, edges};
use crate::subject::OpenSubject;
use crate::tuning;
use crate::verdict::Evidence;

// The names of the lanes, as a report gives them.
pub(crate) const SAVED: &str = "saved cases";
pub(crate) const SAMPLES: &str = "samples";
pub(crate) const SMALLEST: &str = "the smallest inputs";
pub(crate) const SMALL: &str = "small random inputs";
pub(crate) const GROWN: &str = "random, grown until search became slow";
pub(crate) const HARD: &str = "hard cases";
pub(crate) const RANDOM: &str = "random inputs";
pub(crate) const LARGEST: &str = "the largest inputs";
pub(crate) const RARE: &str = "large cases of the rarest outcome";
const EDGES: &str = "small cases where the outcome changes";
const FAR: &str = "random, grown towards the limits";
const WIDE: &str = "random, of any size that search settles at once";

/// Where lanes start in the plan, in which the lane with the least time goes next. Saved inputs and
/// samples start at 0, so they come first.
const SMALLEST_START: u64 = 1;
const OTHERS_START: u64 = 2;

fn lane<'a>(
    name: &'static str,
    share: u64,
    case_size: CaseSize,
    source: impl Source + 'a,
) -> Lane<'a> {
    Lane { name, share, case_size, source: Box::new(source) }
}

/// Makes the strands of a run.
#[derive(Clone)]
pub(crate) struct Lanes<'a> {
    pub(crate) lineup: Lineup<'a>,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    /// How long the run may take, if that is limited. One call of the rules gets about a sixth of it.
    pub(crate) time: Option<Duration>,
}

impl<'a> Lanes<'a> {
    pub(crate) fn new(lineup: Lineup<'a>, seed: u64, time: Option<Duration>) -> Self {
        Self { lineup, seed, shard: Shard::ALL, time }
    }

    pub(crate) fn strand(&self, tracks: Vec<Track<'a>>) -> Strand<'a> {
        let mut session = MeteredSession::new(self.lineup.problem);
        if let Some((patience, time)) = session.patience.as_mut().zip(self.time) {
            *patience = (time / 6).clamp(tuning::LEAST_PATIENCE, tuning::MOST_PATIENCE);
        }
        let filler = Filler::new(&self.lineup, self.seed, self.shard);
        Strand { tracks, session: Some(session), filler, is_large: false }
    }

    fn is_single(&self) -> bool {
        self.lineup.statement.format().tests().max() == 1
    }

    /// A lane of cases that search should reach. It never asks a guess, which may be found at any
    /// moment of the run: otherwise one seed would not always give the same small cases.
    pub(crate) fn searched(&self, lane: Lane<'a>) -> Track<'a> {
        let is_wanted =
            |evidence| matches!(evidence, Evidence::Search | Evidence::Formula | Evidence::Play);
        let track = Track::new(lane, self.lineup.oracles.only(is_wanted));
        Track { repeats: Repeats::Skipped, time: OTHERS_START, ..track }
    }

    /// A lane of fixed `inputs`, such as samples, which runs before all other lanes; `None` if
    /// there are no inputs.
    pub(crate) fn given(&self, name: &'static str, inputs: &[Vec<Case>]) -> Option<Track<'a>> {
        let lane = lane(name, 1, CaseSize::Largest, GivenInputs::new(inputs));
        let track = Track::new(lane, self.lineup.oracles.clone());
        let asking =
            if self.lineup.kind == SubjectKind::Program { Asking::Whole } else { Asking::Each };
        let allowance = tuning::GIVEN_SEARCH;
        (!inputs.is_empty()).then_some(Track { asking, allowance, is_list: true, ..track })
    }

    pub(crate) fn small_random(&self) -> Track<'a> {
        let small = lane(SMALL, 10, CaseSize::Small, Small::new(self.lineup.statement.format()));
        Track { allowance: tuning::SMALL_SEARCH, ..self.searched(small) }
    }

    /// The lanes that push search as far as it goes.
    pub(crate) fn growing(&self) -> Vec<Track<'a>> {
        let (problem, format) = (self.lineup.problem, self.lineup.statement.format());
        let is_formula = self.lineup.kind != SubjectKind::Program;
        let share = if is_formula { 10 } else { 3 };
        let mut lanes = vec![lane(GROWN, share, CaseSize::Small, Growing::new(format))];
        if is_formula {
            lanes.extend(
                has_hard_cases(problem)
                    .then(|| lane(HARD, 8, CaseSize::Small, Hard(problem, format))),
            );
            let constants = constants::lanes(format, &[], &problem.constants());
            lanes.extend(constants.into_iter().filter(|lane| lane.case_size != CaseSize::Largest));
        }
        lanes.into_iter().map(|lane| self.searched(lane)).collect()
    }

    /// The strands for small cases: the `given` lanes, and the lanes whose cases search can answer.
    pub(crate) fn small(&self, given: impl IntoIterator<Item = Track<'a>>) -> Vec<Strand<'a>> {
        let smallest = Smallest::new(self.lineup.statement.format(), self.shard);
        // The smallest cases get `head_start` turns before other lanes start. If an input holds
        // many cases, two turns already cover `HEAD_START` of them.
        let has_one_each = self.is_single() && self.lineup.kind == SubjectKind::Program;
        let head_start = if has_one_each { tuning::HEAD_START } else { 2 };
        let mut tracks = Vec::from_iter(given);
        tracks.push(Track {
            allowance: tuning::SMALLEST_SEARCH,
            repeats: Repeats::Kept,
            time: SMALLEST_START,
            opening: (head_start, 0),
            ..self.searched(lane(SMALLEST, 6, CaseSize::Small, smallest))
        });
        tracks.push(self.small_random());
        tracks.extend(self.edges());
        let knows_its_reach = self.lineup.problem.regions().is_some();
        let growing = (!knows_its_reach).then(|| self.strand(self.growing()));
        [self.strand(tracks)].into_iter().chain(growing).collect()
    }

    /// A lane of small cases in which changing one value by 1 changes the outcome. It exists only
    /// if an input holds one case, so that few cases can be run, and only if a Rust formula can
    /// give the outcomes.
    fn edges(&self) -> Option<Track<'a>> {
        let formula = self.lineup.oracles.only(|evidence| evidence == Evidence::Formula);
        let is_wanted = self.is_single() && formula.has(Evidence::Formula);
        let cases = is_wanted.then(|| edges::candidates(self.lineup.statement.format()))?;
        let session = &mut MeteredSession::new(self.lineup.problem);
        let answers = formula.expect(&cases, session, SearchEffort::NoSearch).ok()??.answers;
        let outcomes = Vec::from_iter(answers.iter().map_while(|answer| answer.outcome));
        let chosen = edges::choose(&cases, &outcomes, self.lineup.problem.known_mistakes());
        let track = self.searched(lane(EDGES, 10, CaseSize::Small, Listed(chosen.into_iter())));
        Some(Track { allowance: tuning::SMALL_SEARCH, repeats: Repeats::Kept, ..track })
    }

    /// A lane of cases beyond search. It asks every oracle but search and the samples, which
    /// usually leaves the one-ply check.
    fn one_move_on(&self, lane: Lane<'a>) -> Track<'a> {
        let oracles =
            self.lineup.oracles.only(|it| it != Evidence::Search && it != Evidence::Sample);
        Track { repeats: Repeats::Skipped, time: OTHERS_START, ..Track::new(lane, oracles) }
    }

    fn far(&self, share: u64) -> Track<'a> {
        let growing = Growing::new(self.lineup.statement.format()).hasty();
        self.one_move_on(lane(FAR, share, CaseSize::Any, growing))
    }

    /// The cases beyond search, for a formula or a mistake.
    pub(crate) fn beyond_search(&self) -> Strand<'a> {
        let (problem, format) = (self.lineup.problem, self.lineup.statement.format());
        let mut lanes = constants::lanes(format, &[], &problem.constants());
        lanes.retain(|lane| lane.case_size != CaseSize::Largest);
        lanes.extend(
            has_hard_cases(problem).then(|| lane(HARD, 8, CaseSize::Any, Hard(problem, format))),
        );
        let mut tracks = vec![self.far(16)];
        tracks.extend(lanes.into_iter().map(|lane| self.one_move_on(lane)));
        let largest = lane(LARGEST, 4, CaseSize::Largest, Random::largest(problem, format));
        tracks.push(Track { gate: Gate::AfterGrowth, ..self.one_move_on(largest) });
        self.strand(tracks)
    }

    /// A lane of a hunt whose cases are answered by the best available oracle.
    fn best_effort(&self, lane: Lane<'a>) -> Track<'a> {
        let oracles = &self.lineup.oracles;
        let is_judged = oracles.any(Evidence::reaches_limits);
        // Search is skipped if a formula is known to be right. With an unproved guess, the lanes of
        // `CaseSize::Any` skip it too, for speed: a case on which the subject differs from the
        // guess is searched anyway before it is reported.
        let needs_no_search = oracles.any(Evidence::is_sure_formula)
            || (oracles.has(Evidence::Guess) && lane.case_size == CaseSize::Any);
        let oracles =
            if needs_no_search { oracles.without(Evidence::Search) } else { oracles.clone() };
        let whole = |track| Track {
            asking: Asking::WholeOnCredit,
            allowance: tuning::WHOLE_SEARCH,
            ..track
        };
        match lane.case_size {
            CaseSize::Small => self.searched(lane),
            CaseSize::Any if is_judged => whole(Track::new(lane, oracles)),
            CaseSize::Any => Track { asking: Asking::EachOrUnjudged, ..Track::new(lane, oracles) },
            CaseSize::Largest => {
                let opening = self.opening(is_judged || lane.name != LARGEST);
                let track = Track::new(lane, oracles.without(Evidence::OnePly));
                Track { opening, time: opening.1, ..whole(track) }
            }
        }
    }

    /// Large cases of the rarest outcome, if there is a formula to tell the outcomes.
    fn rare(&self) -> Option<Track<'a>> {
        let Lineup { statement, ref oracles, .. } = self.lineup;
        let can_tell = oracles.any(Evidence::is_formula) && !statement.words().is_empty();
        let source = Rare::new(statement.format()).filter(|_| can_tell)?;
        // Most drafts of this source only lead up to a large case and are never run, so they are
        // charged `WASTE_FACTOR` times. The larger share makes up for that.
        let lane = lane(RARE, 4 * tuning::WASTE_FACTOR, CaseSize::Any, source);
        Some(Track::new(lane, oracles.only(Evidence::is_formula)))
    }

    /// The `Track::opening` for a lane of largest inputs: how many inputs come early, and the lane
    /// time between them. `is_promising` says that they are likely to show faults, as when their
    /// answers are known.
    fn opening(&self, is_promising: bool) -> (u64, u64) {
        let has_long_case = self.is_single() && self.lineup.statement.format().has_sequences();
        let opening = match (is_promising, has_long_case) {
            (true, true) => tuning::LONG_CASE_OPENING,
            (true, false) => tuning::JUDGED_OPENING,
            (false, _) => tuning::UNJUDGED_OPENING,
        };
        let filling = if self.is_single() { 0 } else { tuning::FILL_STEPS };
        let usual_input = filling + self.lineup.acceptor.steps(CaseSize::Small);
        let between =
            (opening.every * tuning::WARM_RUN_STEPS).max(tuning::OPENING_GAP * usual_input);
        (opening.inputs, between / tuning::USUAL_SHARES)
    }

    /// The lanes of a hunt that go beyond search: the engine's own, and those that `subject` brings.
    /// They get about half of the work, or a third if no oracle reaches large cases.
    pub(crate) fn large(&self, subject: Option<&'a dyn OpenSubject>) -> Vec<Strand<'a>> {
        let Lineup { problem, statement, ref oracles, .. } = self.lineup;
        let format = statement.format();
        let (has_hard, is_judged) =
            (has_hard_cases(problem), oracles.any(Evidence::reaches_limits));
        let (random, largest) = match (is_judged, has_hard) {
            (true, true) => (2, 4),
            (true, false) => (6, 4),
            (false, _) => (1, 1),
        };
        let balanced = |lane| Track {
            balances_outcomes: oracles.any(Evidence::is_formula),
            ..self.best_effort(lane)
        };
        let mut tracks = Vec::new();
        if has_hard {
            tracks.push(balanced(lane(HARD, 8, CaseSize::Any, Hard(problem, format))));
        } else {
            tracks.extend(self.rare());
        }
        if !is_judged && !oracles.has(Evidence::Play) {
            // Random large cases get a short search too. In a game such as Euclid's, most of them
            // are solved at once.
            let wide =
                self.searched(lane(WIDE, 2, CaseSize::Any, Random::any_size(problem, format)));
            tracks.push(Track { allowance: tuning::WIDE_SEARCH, ..wide });
        }
        tracks.extend(oracles.has(Evidence::OnePly).then(|| self.far(4)));
        let random = self.best_effort(lane(
            RANDOM,
            random,
            CaseSize::Any,
            Random::any_size(problem, format),
        ));
        // With no oracle for large cases, this lane depends on search, which solves few of its
        // cases and so gets a small budget. The unsolved cases are still run, and can show a crash.
        tracks.push(if is_judged {
            random
        } else {
            Track { allowance: tuning::WIDE_SEARCH, ..random }
        });
        tracks.push(balanced(lane(
            LARGEST,
            largest,
            CaseSize::Largest,
            Random::largest(problem, format),
        )));
        let own_constants = subject.map(OpenSubject::constants).unwrap_or_default();
        let constants = constants::lanes(format, &own_constants, &problem.constants());
        tracks.extend(constants.into_iter().map(|lane| self.best_effort(lane)));

        if oracles.has(Evidence::Play) {
            tracks.iter_mut().for_each(|track| track.time += tuning::LARGE_PLAY_DELAY);
        }

        let reads_whole_inputs = !oracles.has(Evidence::Play);
        let aimed = subject
            .filter(|_| reads_whole_inputs)
            .map(|it| it.lanes(statement))
            .unwrap_or_default();
        let aimed = aimed.into_iter().map(|lane| self.best_effort(lane)).collect();
        [tracks, aimed].map(|tracks| Strand { is_large: true, ..self.strand(tracks) }).into()
    }

    /// A strand of one lane that is run to its end by one thread, at `time` in the plan.
    pub(crate) fn piece(
        &self,
        name: &str,
        time: u64,
        cases: impl Iterator<Item = Case> + Send + 'a,
        (oracles, asking): (Oracles<'a>, Asking),
    ) -> Strand<'a> {
        let track = Track {
            name: name.to_owned(),
            asking,
            allowance: tuning::UNLIMITED_SEARCH,
            time,
            is_list: true,
            ..Track::new(lane("", 1, CaseSize::Any, Listed(cases)), oracles)
        };
        Strand { session: None, ..self.strand(vec![track]) }
    }
}
