use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_game::Outcome;
use boyi_rules::bash::Bash;
use boyi_search::{GameSolver, Meter, Solver};

use crate::ply::FirstMoves;
use crate::source::{CaseSize, Lane, Source};
use crate::{
    Answer, Evidence, Failure, HackOptions, Halt, Next, OpenSubject, Problem, Proof, Repeatability,
    Reply, Report, Session, Statement, Subject, Verdict, hack,
};

pub(super) const BILLION: Int = 1_000_000_000;

/// Take one to three from a pile of n. It is written as an outside crate would write a problem.
pub(super) struct Sticks {
    pub(super) statement: Statement,
    pub(super) guess: Option<fn(Int) -> bool>,
    /// The greatest pile whose moves it lists.
    pub(super) lists_moves_up_to: Int,
    pub(super) hard: Option<Int>,
    pub(super) valid: fn(Int) -> bool,
    pub(super) proof: Proof,
}

pub(super) fn wins(n: Int) -> bool {
    n % 4 != 0
}

pub(super) fn word(wins: bool) -> &'static str {
    if wins { "first" } else { "second" }
}

impl Sticks {
    pub(super) fn new(tests: Tests, most: Int) -> Self {
        let format = Format::new(tests, vec![vec![Field::int("n", 0, most)]]).unwrap();
        let statement = Statement::new("sticks", format, vec!["first".into(), "second".into()]);
        Self {
            statement,
            guess: None,
            lists_moves_up_to: BILLION,
            hard: None,
            valid: |_| true,
            proof: Proof::Unknown,
        }
    }

    pub(super) fn guessing(guess: fn(Int) -> bool) -> Self {
        Self { guess: Some(guess), ..Self::new(Tests::Single, BILLION) }
    }

    pub(super) fn hack(&self, program: &ToyProgram, options: &HackOptions) -> Report {
        hack(self, &self.statement, program, options).unwrap()
    }
}

impl Problem for Sticks {
    fn statement(&self) -> &Statement {
        &self.statement
    }

    fn formula_evidence(&self) -> Option<Evidence> {
        self.guess.map(|_| Evidence::Guess)
    }

    fn hard_case(&self, _: &mut Dice, _: usize) -> Option<Case> {
        self.hard.map(|n| Case::of_ints([n]))
    }

    fn prove_guess(&self, _: &Halt) -> Proof {
        self.proof.clone()
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok(Box::new(Searcher(self, GameSolver::default())))
    }
}

struct Searcher<'a>(&'a Sticks, GameSolver<Bash>);

fn answer(wins: bool) -> Answer {
    Answer::new(word(wins), Some(Outcome::from_win(wins)))
}

impl Session for Searcher<'_> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        // Search is charged 100 steps for each stick, so that large piles run out of budget at once
        // and the tests stay quick.
        meter.spend((case.int(0) as u64).saturating_mul(100), || 0)?;
        Ok(answer(self.1.outcome(&Bash { m: 3 }, &(case.int(0) as u64), meter)? == Outcome::Win))
    }

    fn formula(&mut self, cases: &[Case], meter: &mut Meter) -> Result<Vec<Answer>, Failure> {
        meter.spend(5000, || 0)?;
        Ok(cases.iter().map(|case| answer(self.0.guess.unwrap()(case.int(0)))).collect())
    }

    fn first_moves(
        &mut self,
        case: &Case,
        _: usize,
        _: &mut Meter,
    ) -> Result<Option<FirstMoves>, Failure> {
        let n = case.int(0);
        let next = (1..=n.min(3)).map(|take| Next::Case(Case::of_ints([n - take])));
        let next = next.chain((n == 0).then_some(Next::End(Outcome::Loss))).collect();
        Ok((n <= self.0.lists_moves_up_to).then_some(FirstMoves { next, gains: None }))
    }

    fn is_valid(&mut self, case: &Case, _: &mut Meter) -> Result<bool, Failure> {
        Ok((self.0.valid)(case.int(0)))
    }
}

/// A hunt of `inputs` inputs on one thread, with more time than it can need.
pub(super) fn options<'a>(inputs: u64) -> HackOptions<'a> {
    HackOptions {
        time: Duration::from_secs(3600),
        jobs: 1,
        max_inputs: Some(inputs),
        ..HackOptions::default()
    }
}

/// How a toy program was run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Manner {
    pub(super) is_warm: bool,
    pub(super) is_impatient: bool,
    /// How many runs came before.
    pub(super) nth: usize,
}

type Behaviour = Box<dyn Fn(&[Int], Manner) -> Reply + Sync>;

/// A program that is a function of the piles in its input, and keeps a log of its runs.
pub(super) struct ToyProgram {
    pub(super) behaviour: Behaviour,
    pub(super) source: Option<fn() -> Box<dyn Source>>,
    pub(super) has_warm_reruns: AtomicBool,
    pub(super) log: Mutex<Vec<(Vec<Int>, Manner)>>,
}

pub(super) fn printing(piles: &[Int], wins: impl Fn(Int) -> bool) -> Reply {
    Reply::printed(piles.iter().map(|&n| format!("{}\n", word(wins(n)))).collect())
}

pub(super) fn failing(verdict: Verdict) -> Reply {
    Reply::printed(String::new()).failing(verdict, "It failed.".to_owned())
}

impl ToyProgram {
    pub(super) fn new(behaviour: impl Fn(&[Int], Manner) -> Reply + Sync + 'static) -> Self {
        Self {
            behaviour: Box::new(behaviour),
            source: None,
            has_warm_reruns: false.into(),
            log: Mutex::default(),
        }
    }

    pub(super) fn answering(wins: fn(Int) -> bool) -> Self {
        Self::new(move |piles, _| printing(piles, wins))
    }

    pub(super) fn warm(self) -> Self {
        Self { has_warm_reruns: true.into(), ..self }
    }

    pub(super) fn inputs(&self) -> Vec<Vec<Int>> {
        self.log.lock().unwrap().iter().map(|run| run.0.clone()).collect()
    }
}

impl OpenSubject for ToyProgram {
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure> {
        Ok(Box::new(ToyRun(self, false)))
    }

    fn lanes<'a>(&'a self, _: &'a Statement) -> Vec<Lane<'a>> {
        let lane = |source: fn() -> Box<dyn Source>| Lane {
            name: "its own",
            share: 4,
            case_size: CaseSize::Any,
            source: source(),
        };
        Vec::from_iter(self.source.map(lane))
    }
}

struct ToyRun<'a>(&'a ToyProgram, bool);

impl ToyRun<'_> {
    fn run(&self, input: &[Case], is_warm: bool) -> Result<Reply, Failure> {
        let piles: Vec<_> = input.iter().map(|case| case.int(0)).collect();
        let mut log = self.0.log.lock().unwrap();
        let manner = Manner { is_warm, is_impatient: self.1, nth: log.len() };
        log.push((piles.clone(), manner));
        drop(log);
        Ok((self.0.behaviour)(&piles, manner))
    }
}

impl Subject for ToyRun<'_> {
    fn reply(&mut self, _: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        self.run(input, false)
    }

    fn has_warm_reruns(&self) -> bool {
        self.0.has_warm_reruns.load(Relaxed)
    }

    fn warm_reply(&mut self, _: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        self.run(input, true)
    }

    fn distrust_warm(&mut self) {
        self.0.has_warm_reruns.store(false, Relaxed);
    }

    fn set_impatient(&mut self, impatient: bool) {
        self.1 = impatient;
    }

    fn repeatability(&self) -> Repeatability {
        Repeatability::Unknown
    }
}

#[track_caller]
pub(super) fn assert_says(report: &Report, words: &str) {
    assert!(report.to_string().contains(words), "no `{words}` in {report}");
}

#[track_caller]
pub(super) fn assert_found(report: &Report, verdict: Verdict, input: &str) {
    let found = report.counterexample.as_ref().map(|example| example.input.as_str());
    assert_eq!((report.verdict, found), (verdict, Some(input)), "{report}");
}
