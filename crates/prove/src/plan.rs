//! Which routes are tried, in what order, and for how long.
//!
//! 1. If the legal inputs are few, a short search of them all.
//! 2. The routes on the translated rules, which give a proof that can be read.
//! 3. If those fail, the rest of the search.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use boyi_process::Cancel;
use boyi_syntax::tree::Unsupported;

use crate::attempt::Attempt;
use crate::proof::{Argument, Outcome, Proof, Reason, Refutation};
use crate::solver::{Decider, SmtSolvers};
use crate::sweep::Sweep;
use crate::task::{Allowance, Answers, Python, Task};
use crate::tuning;

/// The stack size of the prover's thread. Terms are walked by recursion, and an unrolled loop nests
/// them deeply.
const STACK_BYTES: usize = 256 << 20;
/// How often the deadline and the caller's `must_stop` are checked.
const POLL: Duration = Duration::from_millis(25);

/// Runs `work` on a thread whose stack holds the deepest term.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Reason> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|_| Reason::OutOfMemory(STACK_BYTES >> 20))?;
        thread.join().map_err(|_| Reason::Panicked)
    })
}

/// Tries to prove the guess of `task`, and gives up soon after `must_stop` says so. When this
/// returns, no process of an SMT solver is left.
pub fn prove(
    task: &Task,
    python: &mut dyn Python,
    solvers: &SmtSolvers,
    allowance: Allowance,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Proof {
    let started = Instant::now();
    let is_swept = allowance.is_thorough && task.answers == Answers::Compared;
    let Some(mut sweep) = Sweep::new(task).filter(|_| is_swept) else {
        return by_translation(task, python, solvers, allowance, must_stop);
    };
    let first = sweep.run(python, started + (allowance.time / 10).min(tuning::FIRST_SWEEP));
    let share = match first {
        Some(refuted @ Proof { outcome: Outcome::Refuted(_), .. }) => return refuted,
        Some(_) => Allowance { time: allowance.time / 10, ..Allowance::BRIEF },
        None => Allowance::of_time(allowance.time / 3),
    };
    let proof = by_translation(task, python, solvers, share, must_stop);
    let deadline = started + allowance.time.min(tuning::LONGEST_SWEEP);
    match (&proof.outcome, first) {
        (Outcome::Unknown(_), first) => {
            first.or_else(|| sweep.run(python, deadline)).unwrap_or(proof)
        }
        (_, None) => proof,
        (Outcome::Proved, Some(swept)) => Proof { searched: swept.searched, ..proof },
        (Outcome::Refuted(_), Some(_)) => {
            let difference =
                "the prover refutes a guess that agrees with search on every legal input";
            Reason::DiffersFromPython(difference.to_owned()).into()
        }
    }
}

fn by_translation(
    task: &Task,
    python: &mut dyn Python,
    solvers: &SmtSolvers,
    allowance: Allowance,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Proof {
    if let Some(construct) = task.answers.obstacle() {
        return Reason::Untranslated(Unsupported { construct: construct.to_owned(), line: 0 })
            .into();
    }
    let (started, cancel) = (Instant::now(), Cancel::new());
    let (running, finished) = mpsc::channel::<()>();
    let signal = cancel.clone();
    let watch = move || {
        while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if started.elapsed() >= allowance.time || must_stop() {
                cancel.cancel();
            }
        }
    };
    let work = move || {
        let _running = running;
        let decider = Decider::new(solvers, allowance, signal);
        let proof = Attempt { task, decider, python, partial: Argument::default() }.run();
        held_against_search(task, python, proof)
    };
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, watch) {
        Ok(_) => on_large_stack(work).unwrap_or_else(Proof::from),
        Err(_) => Reason::OutOfMemory(STACK_BYTES >> 20).into(),
    })
}

/// Returns `proof`, or no verdict if other evidence contradicts it: search gives a refuting input
/// another answer, or a proved guess is known to contradict itself one move on.
fn held_against_search(task: &Task, python: &mut dyn Python, proof: Proof) -> Proof {
    let difference = match (&proof.outcome, &task.contradiction) {
        (Outcome::Refuted(Refutation { case, expected, .. }), _) => {
            let is_other = |searched: &String| !(task.is_same_output)(searched, expected);
            python.search_briefly(case).filter(is_other).map(|_| {
                let place = task.format.inline(case);
                format!("the prover's answer differs from search at the input {place}")
            })
        }
        (Outcome::Proved, Some(input)) => Some(format!(
            "there is a proof, yet the guess contradicts itself one move on from the input {input:?}"
        )),
        _ => None,
    };
    difference.map_or(proof, |difference| Reason::DiffersFromPython(difference).into())
}
