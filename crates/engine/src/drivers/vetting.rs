//! Finding out what may give the answers beyond search: a guess, a derived formula or a reference.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use boyi_search::Budget;

use crate::compare::Comparison;
use crate::confirm::{Confirmed, Confirmer, ShrinkTime};
use crate::drivers::lineups;
use crate::drivers::options::HackOptions;
use crate::drivers::samples::{check_by, check_derived};
use crate::drivers::verify::{VerifyOptions, verify_within};
use crate::examiner::Lineup;
use crate::failure::Failure;
use crate::formula::Formula;
use crate::halt::Halt;
use crate::note::Note;
use crate::oracle::reference::Reference;
use crate::oracle::{Derived, Oracles, OwnFormula};
use crate::plan::Bounds;
use crate::plan::lanes::{Lanes, SAMPLES};
use crate::problem::{Problem, Proof};
use crate::run::PlanRun;
use crate::subject::OpenSubject;
use crate::tally::Measures;
use crate::tuning::{self, VETTING_STEPS};
use crate::verdict::{Evidence, Verdict};
use crate::wording::{counted, one_line};

/// How far a guess can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is right for every legal input.
    Proved,
    /// It has passed the tests that are counted here, but is not proved.
    Tested {
        /// The cases on which it agreed with search.
        searched: u64,
        /// The cases on which it agreed with itself one move on.
        plies: u64,
    },
    /// It is not to be used, for this reason.
    Unfit(String),
}

impl Standing {
    pub(super) fn refuted(by: &str, input: &str) -> Self {
        Self::Unfit(format!("{by} refutes it on {}", one_line(input)))
    }

    fn evidence(&self) -> Option<Evidence> {
        match self {
            Self::Proved => Some(Evidence::Proof),
            Self::Tested { .. } => Some(Evidence::Guess),
            Self::Unfit(_) => None,
        }
    }
}

impl Display for Standing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Proved => f.write_str("The guess was proved for every legal input."),
            Self::Tested { searched, plies } => {
                write!(f, "The guess agreed with search on {}", counted(searched, "small case"))?;
                if plies > 0 {
                    write!(f, ", and with itself one move on from {}", counted(plies, "case"))?;
                }
                f.write_str("; beyond those it is a conjecture.")
            }
            Self::Unfit(ref why) => write!(f, "The guess was not used: {why}"),
        }
    }
}

/// What a front end can do about guesses: look for one, and keep what is known of it between runs.
pub trait GuessStore: Sync {
    /// Returns the problem with its guess, and how far that guess can be trusted, as saved by an
    /// earlier run on the same rules.
    fn recall(&self) -> Option<(&dyn Problem, Standing)>;

    /// Saves how far the guess can be trusted, whether it is the problem's own or one that was
    /// found.
    fn keep(&self, standing: &Standing);

    /// Looks for a guess until `halt`. Returns the problem with it, and whether it is proved.
    fn find(&self, halt: &Halt) -> Option<(&dyn Problem, bool)>;
}

/// The formulas that are at hand for a problem.
#[derive(Default)]
pub(super) struct Formulas<'a> {
    /// The problem that has the guess, and how far that guess can be trusted.
    pub(super) guess: Option<(&'a dyn Problem, Standing)>,
    pub(super) derived: Option<Box<dyn Formula>>,
}

impl<'a> Formulas<'a> {
    /// Takes the guess that `store` has kept, or else tests the problem's own and tries to prove it. If
    /// that gives no proved guess, it also tries to derive a formula from the rules.
    pub(super) fn establish(
        problem: &'a dyn Problem,
        store: Option<&'a dyn GuessStore>,
        halt: &Halt,
    ) -> Self {
        let has_guess = problem.formula_evidence() == Some(Evidence::Guess);
        let guess = store.and_then(GuessStore::recall).or_else(|| {
            let standing = match has_guess.then(|| tested(problem, halt))? {
                Ok(standing) => proved(problem, standing, halt),
                Err(unfit) => return Some((problem, unfit)),
            };
            // A result that the deadline has cut short is not kept: a longer run may get further.
            if let Some(store) = store.filter(|_| !halt.is_due()) {
                store.keep(&standing);
            }
            Some((problem, standing))
        });
        if let Some((_, Standing::Proved)) = guess {
            return Self { guess, derived: None };
        }
        let mut budget = Budget::default().steps(tuning::DERIVING_STEPS);
        if let Some(time) = halt.time_left() {
            budget = budget.time(time);
        }
        Self { guess, derived: problem.derive_formula(&mut budget.meter()) }
    }

    /// A guess that `store` finds before `halt`. If it is not proved, it is vetted until `end`.
    pub(super) fn find(store: &'a dyn GuessStore, halt: &Halt, end: &Halt) -> Self {
        let guess = store.find(halt).map(|(problem, is_proved)| {
            let standing = if is_proved { Ok(Standing::Proved) } else { tested(problem, end) };
            let standing = standing.inspect(|it| store.keep(it)).unwrap_or_else(|unfit| unfit);
            (problem, standing)
        });
        Self { guess, derived: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.guess.is_none() && self.derived.is_none()
    }

    /// Adds the most certain of these formulas to the oracles of `lineup`. An unproved guess is added only
    /// with `takes_unproved`. Returns what the report should say about them.
    ///
    /// It fails if a proved formula contradicts a sample, since the rules are then wrong.
    pub(super) fn join(
        mut self,
        lineup: &mut Lineup<'a>,
        options: &HackOptions,
        takes_unproved: bool,
    ) -> Result<Vec<Note>, Failure> {
        if let Some((problem, standing)) = &mut self.guess {
            *standing = standing_in_run(*problem, standing, lineup, options)?;
        }
        let mut notes = Vec::from_iter(self.guess.as_ref().map(|it| Note::Guess(it.1.clone())));
        if let Some(formula) = self.derived {
            check_derived(&*formula, lineup.problem, lineup.statement, options)?;
            lineup.oracles = lineup.oracles.clone().then(Derived(formula));
            notes.retain(|note| matches!(note, Note::Guess(Standing::Unfit(_))));
            notes.push(Note::FormulaDerived);
        } else if let Some((problem, standing)) = self.guess
            && let Some(evidence) = standing.evidence()
            && (takes_unproved || evidence == Evidence::Proof)
        {
            lineup.problem = problem;
            lineup.oracles = lineup.oracles.clone().then(OwnFormula::new(evidence));
        }
        Ok(notes)
    }
}

/// How far a guess can be trusted in this run, whose options may add samples or compare outputs
/// more strictly than its tests did.
fn standing_in_run(
    problem: &dyn Problem,
    standing: &Standing,
    lineup: &Lineup,
    options: &HackOptions,
) -> Result<Standing, Failure> {
    let Some(evidence) = standing.evidence() else { return Ok(standing.clone()) };
    // The guess was tested with spacing ignored, and perhaps letter case. That is enough for fixed
    // words such as `YES`, which are printed as the rules file declares them. Any other output is
    // spelt by the guess, and may fail a stricter comparison.
    let is_stricter =
        lineup.comparison.is_stricter_than(Comparison::Tokens.under(problem.statement()));
    if is_stricter && lineup.statement.words().is_empty() {
        let why = "its spacing or letter case counts in this run, and has not been checked.";
        return Ok(Standing::Unfit(why.to_owned()));
    }
    match check_by(&Oracles::of(OwnFormula::new(evidence)), problem, lineup.statement, options) {
        Err(Failure::WrongRules { sample, .. }) if evidence == Evidence::Guess => {
            Ok(Standing::Unfit(format!("{sample} refutes it.")))
        }
        checked => checked.map(|_| standing.clone()),
    }
}

/// Holds the guess of `problem` against search and itself, with a fixed amount of work. `Err` means that
/// the test could not be done this time, so its result must not be cached.
fn tested(problem: &dyn Problem, halt: &Halt) -> Result<Standing, Standing> {
    let options = VerifyOptions::default();
    // If the rules themselves are at fault, the hunt will say so.
    let report = verify_within(problem, None, &options, VETTING_STEPS, halt.clone())
        .map_err(|failure| Standing::Unfit(failure.to_string()))?;
    if let Some(example) = &report.counterexample {
        let by = example.oracle.unwrap_or(Evidence::OnePly).phrase();
        return Ok(Standing::refuted(by, &example.input));
    }
    let by = |evidence| {
        let parts = report.coverage.iter().filter(|part| part.evidence == Some(evidence));
        parts.map(|part| part.cases).sum()
    };
    match by(Evidence::Search) {
        0 => Err(Standing::Unfit("no case could be searched to check it.".to_owned())),
        searched => Ok(Standing::Tested { searched, plies: by(Evidence::OnePly) }),
    }
}

fn proved(problem: &dyn Problem, standing: Standing, halt: &Halt) -> Standing {
    if matches!(standing, Standing::Unfit(_)) || halt.is_due() {
        return standing;
    }
    match problem.prove_guess(halt) {
        Proof::Proved => Standing::Proved,
        Proof::Refuted(case, _) => {
            Standing::refuted("the prover", &problem.statement().input(&[case]))
        }
        Proof::Unknown => standing,
    }
}

/// Tests the reference `program` against search on small cases. If it passes, it becomes an oracle
/// of `lineup`, unless `lineup` already has a formula that is known to be right.
pub(super) fn join_reference<'a>(
    lineup: &mut Lineup<'a>,
    program: &'a dyn OpenSubject,
    options: &HackOptions<'a>,
) -> Result<Note, Failure> {
    let Lineup { problem, statement, .. } = *lineup;
    let by_search =
        Lineup { oracles: lineup.oracles.only(|it| it == Evidence::Search), ..lineup.clone() };
    let lanes = Lanes::new(by_search.clone(), options.seed, Some(options.time));
    let mut run = PlanRun::new(by_search, program, options.jobs);
    (run.measures, run.progress) = (Measures::Shape, options.progress);
    run.halt = Halt::after((options.time / 4).max(tuning::LEAST_REFERENCE_TIME));
    run.plan.add(lanes.small(lanes.given(SAMPLES, &lineups::sample_inputs(problem, &[]))));
    let bounds = Bounds { steps: VETTING_STEPS, ..Bounds::NONE };
    run.go(bounds, &Halt::default())?;
    let mut report = run.report(options.seed);
    let tally = &mut run.plan.tally;
    // A wrong answer always disqualifies a reference. But a brute force may crash, time out or print
    // nothing on cases that search still reaches. That disqualifies it only on the very first cases.
    let (shape, cases) = (tally.shape, tally.cases);
    let disqualifying = tally.finding.take().map(|(_, finding)| finding).filter(|it| {
        let is_answer =
            it.verdict == Verdict::WrongAnswer && shape.fits(statement, it.input.len(), &it.got);
        is_answer || cases - it.input.len() as u64 <= tuning::HEAD_START
    });
    let mut failure = None;
    if let Some(finding) = disqualifying {
        let time = Some(ShrinkTime { usual: tuning::SHRINK_TIME, spare: Duration::ZERO });
        let confirmer = Confirmer::new(run.examiner()?, statement.format(), options.seed, time);
        if let Confirmed::Counterexample(verdict, example) = confirmer.conclude(finding)? {
            report.notes.clear();
            failure = Some((verdict, *example));
        }
    }
    if failure.is_some() || report.cases() == 0 {
        return Err(Failure::UnfitReference(report.conclude(failure).to_string()));
    }
    let was_needed = !lineup.oracles.any(Evidence::is_sure_formula);
    if was_needed {
        lineup.oracles = lineup.oracles.clone().then(Reference::new(program, statement, shape));
    }
    Ok(Note::ReferenceAgreed { cases: report.cases(), was_needed })
}
