//! Runs an input the fastest way that is believed, and a fresh process wherever there is doubt.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::launch;
use super::server::{Finished, Outcome, Server, Way};
use super::trust::{Doubt, Trust};
use super::tuning::{CHECKED_CRASHES, FRESH_AFTER_SLOW, Margins, Pace};
use crate::connection::Connection;
use crate::protocol::Request;
use crate::server_kind::ServerKind;
use crate::{Ending, Limits, Program, Run, RunError};

/// The warm reruns of one program, which all threads share. Dropping it ends the servers.
#[derive(Debug)]
#[doc(hidden)]
pub struct Reruns {
    request: Request,
    pace: Pace,
    margins: Margins,
    trust: Mutex<Trust>,
    /// Those of runners that are gone, so that shrinking starts warm.
    idle_servers: Mutex<Vec<Server>>,
}

impl Reruns {
    /// `None` unless `program` was built for warm reruns, in a language that has them.
    pub fn new(program: &Program, limits: &Limits) -> Option<Self> {
        let kind = program.server.as_ref()?;
        let mut request = program.request(limits);
        request.launch = launch::of_server(request.launch, kind)?;
        let can_fork = !matches!(kind, ServerKind::Jvm { .. });
        Some(Self {
            request,
            pace: Pace::of(kind),
            margins: Margins::of(limits),
            trust: Mutex::new(Trust::new(Way::Rewind, can_fork)),
            idle_servers: Mutex::default(),
        })
    }

    /// A runner for one thread. It starts no process until it is used.
    pub fn runner(&self) -> WarmRunner<'_> {
        WarmRunner {
            reruns: self,
            server: None,
            last_way: Way::Fresh,
            last_tried: Way::Fresh,
            fresh_runs_due: 0,
            confirmed_crashes: None,
        }
    }

    /// When and why a way was given up, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        self.trust().notes.clone()
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn idle_servers(&self) -> MutexGuard<'_, Vec<Server>> {
        self.idle_servers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs one program on small inputs, one at a time.
#[derive(Debug)]
#[doc(hidden)]
pub struct WarmRunner<'a> {
    reruns: &'a Reruns,
    server: Option<Server>,
    /// How the last result was got, and the last way that a server was asked for one.
    last_way: Way,
    last_tried: Way,
    fresh_runs_due: u32,
    /// How many warm crashes a fresh process has repeated, and its last run of them.
    confirmed_crashes: Option<(u32, Run)>,
}

impl WarmRunner<'_> {
    /// Runs `input`. `fresh` must run it in a fresh process.
    ///
    /// A crash whose [`last_way`](Self::last_way) is warm is only a guide for shrinking, and is
    /// told in the words of an earlier one. Every other failure is from `fresh`.
    pub fn run(
        &mut self,
        input: &[u8],
        fresh: impl FnOnce() -> Result<Run, RunError>,
    ) -> Result<Run, RunError> {
        let Reruns { pace, margins, .. } = *self.reruns;
        self.last_way = Way::Fresh;
        if self.fresh_runs_due > 0 {
            let run = fresh()?;
            let is_slow = run.cpu_time > margins.time || matches!(run.ending, Ending::TimeLimit(_));
            self.fresh_runs_due = if is_slow { FRESH_AFTER_SLOW } else { self.fresh_runs_due - 1 };
            return Ok(run);
        }
        let Some(server) = self.ready_server() else { return fresh() };
        let (way, outcome) = (server.way(), server.run(input, margins.patience));
        self.last_tried = way;
        let number = self.reruns.trust().count_run();
        let warm = match outcome {
            Outcome::Finished(warm)
                if warm.time <= margins.time && warm.peak_memory <= margins.memory =>
            {
                warm
            }
            Outcome::Failed if let Some((CHECKED_CRASHES.., crash)) = &self.confirmed_crashes => {
                self.last_way = way;
                return Ok(crash.clone());
            }
            _ => return self.replace(way, &outcome, fresh),
        };
        if warm.was_last {
            self.reruns.trust().count_miss(way);
        }
        if !pace.is_checked(number) {
            self.last_way = way;
            return Ok(warm.into());
        }
        let run = fresh()?;
        if run.ending != Ending::Finished || run.stdout != warm.stdout {
            self.reruns.trust().step_down(way, Doubt::Differed);
        }
        Ok(run)
    }

    /// How the last result was got.
    pub fn last_way(&self) -> Way {
        self.last_way
    }

    /// False once the last result and all later ones are from fresh processes.
    pub fn is_warm(&self) -> bool {
        self.last_way != Way::Fresh || self.reruns.trust().way != Way::Fresh
    }

    /// Tells all runners that a fresh process did not bear out the last result.
    pub fn distrust(&mut self) {
        self.confirmed_crashes = None;
        self.reruns.trust().step_down(self.last_tried, Doubt::Differed);
    }

    /// Answers with a fresh run in place of a warm one that is of no use.
    fn replace(
        &mut self,
        way: Way,
        outcome: &Outcome,
        fresh: impl FnOnce() -> Result<Run, RunError>,
    ) -> Result<Run, RunError> {
        let is_slow = match outcome {
            Outcome::Finished(warm) => warm.time > self.reruns.margins.time,
            other => matches!(other, Outcome::Overdue),
        };
        let is_large = matches!(outcome, Outcome::Finished(warm) if warm.peak_memory > self.reruns.margins.memory);
        // A hung program must not compete with its fresh run, and a peak never comes down again.
        self.server.take_if(|server| server.is_spent() || is_large);
        if is_slow {
            self.fresh_runs_due = FRESH_AFTER_SLOW;
        }
        let run = fresh()?;
        if let (Outcome::Failed, Ending::Crashed(_)) = (outcome, run.ending) {
            let earlier = self.confirmed_crashes.as_ref().map_or(0, |(count, _)| *count);
            self.confirmed_crashes = Some((earlier + 1, run.clone()));
        } else if run.ending == Ending::Finished {
            let mut trust = self.reruns.trust();
            match outcome {
                Outcome::Failed => trust.step_down(way, Doubt::Differed),
                Outcome::Unsupported => trust.step_down(way, Doubt::Unsupported),
                Outcome::Finished(_) | Outcome::Overdue | Outcome::Lost => trust.count_miss(way),
            }
        }
        Ok(run)
    }

    /// A server that can make a run in a way that is believed.
    fn ready_server(&mut self) -> Option<&mut Server> {
        let reruns = self.reruns;
        let way = reruns.trust().way;
        if self.server.is_none() {
            self.server = reruns.idle_servers().pop();
        }
        let old = self.server.take_if(|server| server.is_spent() || server.way() > way);
        if self.server.is_none() && way != Way::Fresh {
            let connection = old.and_then(Server::stop).map_or_else(Connection::open, Ok);
            let life = reruns.pace.server_life;
            self.server = connection
                .and_then(|connection| Server::start(connection, reruns.request.clone(), way, life))
                .inspect_err(|_| reruns.trust().step_down(way, Doubt::NoServer))
                .ok();
        }
        self.server.as_mut()
    }
}

impl Drop for WarmRunner<'_> {
    fn drop(&mut self) {
        self.reruns.idle_servers().extend(self.server.take());
    }
}

impl From<Finished> for Run {
    fn from(warm: Finished) -> Self {
        Self::finished(warm.stdout, warm.time, warm.peak_memory)
    }
}
