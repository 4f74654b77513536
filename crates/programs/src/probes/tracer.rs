//! Runs a traced build, and reads which sites it reached.
//!
//! A site is a block of statements or a comparison. On exit, the program writes to the file
//! `boyi-trace` four 64-bit integers for each site that it reached: the fields of a [`SiteRecord`].

use std::time::Duration;

use boyi_cases::Int;
use boyi_process::{DropBox, Feed, Limits, Rerun, Runner, Server, Way};
use serde::{Deserialize, Serialize};

use crate::Program;

/// How long a traced run may take by the wall clock.
const PATIENCE: Duration = Duration::from_millis(500);
/// Tracing stops once the runs that gave no trace outnumber those that gave one by more than this.
const FREE_FAILURES: u32 = 8;

/// The bits of [`SiteRecord::relations`].
pub(super) const LESS: u8 = 1;
pub(super) const EQUAL: u8 = 2;
pub(super) const GREATER: u8 = 4;

/// A block or a comparison that a traced build records.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Site {
    /// A number that the sites of one function share.
    pub(crate) function: u32,
    /// The lines of a block, counted from 1. A comparison has none.
    pub(crate) lines: Vec<u32>,
}

/// A build that writes its trace.
#[derive(Debug)]
pub(crate) struct Traced {
    pub(crate) program: Program,
    pub(crate) sites: Vec<Site>,
}

/// What one run did at one site. A block counts as a comparison of 0 with 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct SiteRecord {
    pub(super) site: usize,
    /// The results that the comparison had during the run, as bits `LESS`, `EQUAL` and `GREATER`.
    pub(super) relations: u8,
    /// The comparison's two operands, at the moment in the run when they differed least.
    pub(super) operands: [Int; 2],
}

pub(super) struct Tracer<'a> {
    pub(super) traced: &'a Traced,
    limits: Limits,
    server: Option<Server>,
    /// What `boyi-trace` is a link to.
    trace_file: DropBox,
    way: Way,
    traces: u32,
    failures: u32,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(traced: &'a Traced, limits: Limits) -> Option<Self> {
        let (trace_file, way) = (DropBox::new().ok()?, Way::Rewind);
        Some(Self { traced, limits, server: None, trace_file, way, traces: 0, failures: 0 })
    }

    /// Whether the program gives no traces, say because it ends with `_exit`.
    pub(super) fn is_hopeless(&self) -> bool {
        self.failures > FREE_FAILURES + self.traces
    }

    /// `None` if the program crashes on `input`, or is slow.
    pub(super) fn trace(&mut self, input: &str) -> Option<Vec<SiteRecord>> {
        let Some(bytes) = (!self.is_hopeless()).then(|| self.run(input)).flatten() else {
            self.failures += 1;
            return None;
        };
        self.traces += 1;
        let numbers: Vec<_> =
            bytes.as_chunks().0.iter().map(|&it| i64::from_ne_bytes(it)).collect();
        let records =
            numbers.as_chunks().0.iter().map(|&[site, relations, left, right]| SiteRecord {
                site: site as usize,
                relations: relations as u8,
                operands: [left.into(), right.into()],
            });
        Some(records.filter(|record| record.site < self.traced.sites.len()).collect())
    }

    fn run(&mut self, input: &str) -> Option<Vec<u8>> {
        let mut server = match self.server.take() {
            Some(server) if !server.is_spent() && server.way() <= self.way => server,
            old => self.start(old.map_or_else(Runner::new, Server::stop))?,
        };
        let rerun = server.run(input.as_bytes(), PATIENCE);
        self.server = Some(server);
        let trace = self.trace_file.take(self.limits.output).ok();
        match rerun {
            Rerun::Finished(_) => trace.filter(|bytes| !bytes.is_empty()),
            Rerun::Unsupported if self.way == Way::Rewind => {
                self.way = Way::Fork;
                self.run(input)
            }
            _ => None,
        }
    }

    fn start(&self, runner: Runner) -> Option<Server> {
        let program = &self.traced.program;
        let (launch, limits) = program.under(&self.limits);
        let mut launch = program.server.as_ref()?.launch(launch)?;
        launch.links.push(("boyi-trace".into(), self.trace_file.path().ok()?.into()));
        Server::start(runner, launch, &limits, Feed::Whole, self.way).ok()
    }
}
