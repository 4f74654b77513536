//! Runs each input in the fastest [`Way`] that is still trusted for the program, and in a fresh
//! process when in doubt.

use std::sync::Mutex;

use boyi_process::{
    Feed, Launch, Limits, Rerun, Run, RunEnd, RunError, Runner, Server, Transcript,
    WarmConversation, Way,
};

use super::ServerKind;
use super::trust::{Doubt, Trust};
use super::tuning::{CHECKED_CRASHES, FRESH_AFTER_SLOW, FRESH_DIALOGUES_AFTER_LOSS, Margins, Pace};
use crate::{Program, locked};

/// The warm reruns of one program, which all threads share. Dropping it ends the servers.
#[derive(Debug)]
pub struct Reruns {
    launch: Launch,
    limits: Limits,
    pace: Pace,
    margins: Margins,
    trust: Mutex<Trust>,
    /// The servers of `WarmRunner`s that have been dropped. A later runner, such as the one that
    /// shrinks a finding, takes one of these and need not start its own.
    idle_servers: Mutex<Vec<Server>>,
}

impl Reruns {
    /// `None` unless `program` was built for warm reruns, in a language that has them.
    pub fn new(program: &Program, limits: &Limits) -> Option<Self> {
        let kind = program.server.as_ref()?;
        let (launch, allowed) = program.under(limits);
        let can_fork = !matches!(kind, ServerKind::Jvm { .. });
        Some(Self {
            launch: kind.launch(launch)?,
            limits: allowed,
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

    /// A sentence for each time that reruns fell back to a slower [`Way`], saying when and why.
    pub fn notes(&self) -> Vec<String> {
        locked(&self.trust).notes.clone()
    }

    fn step_down(&self, way: Way, doubt: Doubt) {
        locked(&self.trust).step_down(way, doubt);
    }
}

/// Runs one program on small inputs, one at a time.
#[derive(Debug)]
pub struct WarmRunner<'a> {
    reruns: &'a Reruns,
    server: Option<Server>,
    /// Whether the last result came from a fresh, a forked or a rewound process.
    last_way: Way,
    /// The way of the last warm run, even if a fresh run then replaced its result.
    last_tried: Way,
    fresh_runs_due: u32,
    /// How many warm crashes a fresh process has confirmed, and the last such fresh run.
    confirmed_crashes: Option<(u32, Run)>,
}

impl WarmRunner<'_> {
    /// Runs `input`. `fresh` must run it in a fresh process.
    ///
    /// If the result is a crash and [`last_way`](Self::last_way) is not fresh, it is a copy of an
    /// earlier confirmed crash, good only for guiding shrinking. Every other failure comes from
    /// `fresh`.
    pub fn run(
        &mut self,
        input: &[u8],
        fresh: impl FnOnce() -> Result<Run, RunError>,
    ) -> Result<Run, RunError> {
        let margins = self.reruns.margins;
        self.last_way = Way::Fresh;
        if self.fresh_runs_due > 0 {
            let run = fresh()?;
            let is_slow = run.cpu_time > margins.time || matches!(run.ending, RunEnd::TimeLimit(_));
            self.fresh_runs_due = if is_slow { FRESH_AFTER_SLOW } else { self.fresh_runs_due - 1 };
            return Ok(run);
        }
        let Some(mut server) = self.take_server(Feed::Whole) else { return fresh() };
        let rerun = server.run(input, margins.patience);
        self.settle(server, rerun, fresh)
    }

    /// Starts a warm run of an interactive program, which [`finish`](Self::finish) must end. `None`
    /// if this run has to be in a fresh process.
    pub(crate) fn converse(&mut self) -> Option<WarmConversation> {
        self.last_way = Way::Fresh;
        if self.fresh_runs_due > 0 {
            self.fresh_runs_due -= 1;
            return None;
        }
        Some(self.take_server(Feed::Lines)?.converse(self.reruns.margins.patience))
    }

    /// Ends an interactive run. Returns `None` unless the program exited with 0. `replay` must run
    /// a fresh process on the given bytes, which are all that the program was sent. The returned
    /// `stdout` holds only the output that the judge has not read.
    pub(crate) fn finish(
        &mut self,
        conversation: WarmConversation,
        replay: impl FnOnce(&[u8]) -> Result<Run, RunError>,
    ) -> Result<Option<Run>, RunError> {
        let Transcript { server, rerun, sent, unread } = conversation.finish();
        self.last_tried = server.way();
        match rerun {
            Rerun::Finished(_) => {
                let run = self.settle(server, rerun, || replay(&sent))?;
                return Ok(Some(Run { stdout: unread, ..run }));
            }
            Rerun::Unsupported => self.reruns.step_down(server.way(), Doubt::Unsupported),
            Rerun::Failed => {}
            // The program may have forgotten to flush. A fresh dialogue detects that at once, while
            // a warm one waits for its time-out, so use fresh processes for a while.
            Rerun::Overdue | Rerun::Lost => self.fresh_runs_due = FRESH_DIALOGUES_AFTER_LOSS,
        }
        self.server = (!server.is_spent()).then_some(server);
        Ok(None)
    }

    /// Whether the last result came from a fresh, a forked or a rewound process.
    pub fn last_way(&self) -> Way {
        self.last_way
    }

    /// Whether the last result came from a warm run, or a later one still may.
    pub(crate) fn is_warm(&self) -> bool {
        self.last_way != Way::Fresh || locked(&self.reruns.trust).way != Way::Fresh
    }

    /// Reports that a fresh process contradicted the last warm run. All runners then stop using
    /// that run's [`Way`], and fall back to a slower one.
    pub fn distrust(&mut self) {
        self.confirmed_crashes = None;
        self.reruns.step_down(self.last_tried, Doubt::Differed);
    }

    /// Decides whether `rerun` stands, or a `fresh` run has to take its place.
    fn settle(
        &mut self,
        server: Server,
        rerun: Rerun,
        fresh: impl FnOnce() -> Result<Run, RunError>,
    ) -> Result<Run, RunError> {
        let Reruns { pace, margins, ref trust, .. } = *self.reruns;
        let (way, number) = (server.way(), locked(trust).count_run());
        self.last_tried = way;
        let (is_slow, is_large) = match &rerun {
            Rerun::Finished(warm) => {
                (warm.cpu_time > margins.time, warm.peak_memory > margins.memory)
            }
            other => (matches!(other, Rerun::Overdue), false),
        };
        let is_spent = server.is_spent();
        // Drop a hung server, so that it does not compete with the fresh run. Also drop a server
        // that has used much memory, since it would report that peak for every later run.
        self.server = (!is_spent && !is_large).then_some(server);
        if is_slow {
            self.fresh_runs_due = FRESH_AFTER_SLOW;
        }
        let warm = match (rerun, &self.confirmed_crashes) {
            (Rerun::Finished(warm), _) if !is_slow && !is_large => warm,
            (Rerun::Failed, Some((CHECKED_CRASHES.., crash))) => {
                self.last_way = way;
                return Ok(crash.clone());
            }
            (useless, _) => return fresh().inspect(|run| self.learn(way, &useless, run)),
        };
        if is_spent {
            locked(trust).count_miss(way);
        }
        if !pace.is_checked(number) {
            self.last_way = way;
            return Ok(warm);
        }
        let run = fresh()?;
        if run.ending != RunEnd::Finished || run.stdout != warm.stdout {
            self.reruns.step_down(way, Doubt::Differed);
        }
        Ok(run)
    }

    /// Updates the trust in `way`, after the warm run `useless` had to be replaced by `fresh`.
    fn learn(&mut self, way: Way, useless: &Rerun, fresh: &Run) {
        match (useless, fresh.ending) {
            (Rerun::Failed, RunEnd::Crashed(_)) => {
                let earlier = self.confirmed_crashes.as_ref().map_or(0, |(count, _)| *count);
                self.confirmed_crashes = Some((earlier + 1, fresh.clone()));
            }
            (Rerun::Failed, RunEnd::Finished) => self.reruns.step_down(way, Doubt::Differed),
            (Rerun::Unsupported, RunEnd::Finished) => {
                self.reruns.step_down(way, Doubt::Unsupported)
            }
            (_, RunEnd::Finished) => locked(&self.reruns.trust).count_miss(way),
            _ => {}
        }
    }

    /// A server for the fastest way that is still trusted. `None` if runs must be fresh.
    fn take_server(&mut self, feed: Feed) -> Option<Server> {
        let Reruns { launch, limits, pace, trust, idle_servers, .. } = self.reruns;
        let way = locked(trust).way;
        let runner = match self.server.take().or_else(|| locked(idle_servers).pop()) {
            Some(server)
                if server.way() <= way && server.feed() == feed && !pace.is_old(&server) =>
            {
                return Some(server);
            }
            Some(server) => server.stop(),
            None => Runner::new(),
        };
        if way == Way::Fresh {
            return None;
        }
        Server::start(runner, launch.clone(), limits, feed, way)
            .inspect_err(|_| self.reruns.step_down(way, Doubt::NoServer))
            .ok()
    }
}

impl Drop for WarmRunner<'_> {
    fn drop(&mut self) {
        locked(&self.reruns.idle_servers).extend(self.server.take());
    }
}
