//! One thread's runs of a program.

use boyi_cases::Case;
use boyi_engine::{Dialogue, Failure, Repeatability, Reply, Statement, Subject, Usage, Verdict};
use boyi_process::{Conversation, Limits, Run, RunError, Runner, WarmConversation, Way};

use super::Contestant;
use crate::{Reruns, WarmRunner};

/// After `set_impatient(true)`, the time limit is divided by this. The engine asks for that while
/// it shrinks a time-out, to see quickly which part of the input is slow.
const IMPATIENCE: u32 = 8;

pub(super) struct ProgramRuns<'a> {
    contestant: &'a Contestant,
    runner: Runner,
    warm: Option<WarmRunner<'a>>,
    is_lenient: bool,
    is_impatient: bool,
}

impl<'a> ProgramRuns<'a> {
    pub(super) fn new(contestant: &'a Contestant) -> Self {
        let warm = contestant.reruns.as_ref().map(Reruns::runner);
        Self { contestant, runner: Runner::new(), warm, is_lenient: false, is_impatient: false }
    }

    fn limits(&self) -> Limits {
        let mut limits = self.contestant.limits;
        if self.is_lenient {
            limits.cpu_time += limits.cpu_time / 2;
            limits.memory += limits.memory / 2;
            limits.output += limits.output / 2;
        }
        if self.is_impatient {
            limits.cpu_time = self.contestant.limits.cpu_time / IMPATIENCE;
        }
        limits
    }

    /// Turns the fresh `run` that has just ended into a reply, after looking for a fault of the
    /// set-up.
    fn conclude(&mut self, input: &[u8], run: &Run) -> Result<Reply, Failure> {
        let limits = self.limits();
        let cause = self.contestant.program.setup_fault(&mut self.runner, input, &limits, run);
        match cause.map_err(broken)? {
            Some(cause) => Err(self.contestant.refusal(&cause)),
            None => fresh_reply(self.contestant, run),
        }
    }
}

impl Subject for ProgramRuns<'_> {
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let (input, limits) = (statement.input(input).into_bytes(), self.limits());
        let run = self.contestant.program.run(&mut self.runner, &input, &limits).map_err(broken)?;
        self.conclude(&input, &run)
    }

    fn has_warm_reruns(&self) -> bool {
        self.warm.as_ref().is_some_and(WarmRunner::is_warm)
    }

    fn warm_reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let limits = self.limits();
        let Some(warm) = &mut self.warm else { return self.reply(statement, input) };
        let input = statement.input(input).into_bytes();
        let fresh = || self.contestant.program.run(&mut self.runner, &input, &limits);
        let run = warm.run(&input, fresh).map_err(broken)?;
        match warm.last_way() {
            Way::Fresh => self.conclude(&input, &run),
            Way::Fork | Way::Rewind => self.contestant.reply(&run),
        }
    }

    fn distrust_warm(&mut self) {
        if let Some(warm) = &mut self.warm {
            warm.distrust();
        }
    }

    fn converse(&mut self) -> Result<Box<dyn Dialogue + '_>, Failure> {
        let (launch, limits) = self.contestant.program.under(&self.limits());
        let conversation = self.runner.converse(&launch, &limits).map_err(broken)?;
        Ok(Box::new(FreshDialogue { contestant: self.contestant, conversation }))
    }

    fn warm_converse(&mut self) -> Result<Box<dyn Dialogue + '_>, Failure> {
        match self.warm.as_mut().and_then(WarmRunner::converse) {
            Some(conversation) => Ok(Box::new(WarmDialogue { running: self, conversation })),
            None => self.converse(),
        }
    }

    fn hear_passed(&mut self, statement: &Statement, input: &[Case], was_compared: bool) {
        if let Some(probes) = &self.contestant.probes {
            probes.hear_passed(statement, input, was_compared);
        }
    }

    fn set_impatient(&mut self, is_impatient: bool) {
        self.is_impatient = is_impatient;
    }

    fn set_lenient(&mut self, is_lenient: bool) {
        self.is_lenient = is_lenient;
    }

    fn repeatability(&self) -> Repeatability {
        self.contestant.repeatability()
    }
}

struct FreshDialogue<'a> {
    contestant: &'a Contestant,
    conversation: Conversation<'a>,
}

impl Dialogue for FreshDialogue<'_> {
    fn send(&mut self, lines: &str) {
        self.conversation.send(lines);
    }

    fn word(&mut self) -> Result<Option<String>, Failure> {
        self.conversation.word().map_err(broken)
    }

    fn finish(self: Box<Self>) -> Result<Reply, Failure> {
        fresh_reply(self.contestant, &self.conversation.finish().map_err(broken)?)
    }
}

struct WarmDialogue<'a, 'b> {
    running: &'a mut ProgramRuns<'b>,
    conversation: WarmConversation,
}

impl Dialogue for WarmDialogue<'_, '_> {
    fn send(&mut self, lines: &str) {
        self.conversation.send(lines);
    }

    fn word(&mut self) -> Result<Option<String>, Failure> {
        Ok(self.conversation.word())
    }

    fn finish(self: Box<Self>) -> Result<Reply, Failure> {
        let limits = self.running.limits();
        let ProgramRuns { contestant, runner, warm, .. } = self.running;
        let warm = warm.as_mut().expect("it has started this dialogue");
        let replay = |sent: &[u8]| contestant.program.run(runner, sent, &limits);
        match warm.finish(self.conversation, replay).map_err(broken)? {
            Some(run) => contestant.reply(&run),
            // A failure in a warm rerun is never reported: a fresh dialogue gives the verdict.
            None => Ok(Reply::printed(String::new())
                .failing(Verdict::RuntimeError, "A warm rerun did not end well.".to_owned())),
        }
    }
}

fn fresh_reply(contestant: &Contestant, run: &Run) -> Result<Reply, Failure> {
    let mut reply = contestant.reply(run)?;
    // Report no usage for a sanitized build, since most of it is the sanitizers' own.
    if contestant.program.unsanitized.is_none() {
        reply.usage = Some(Usage { time: run.cpu_time, bytes: run.peak_memory });
    }
    Ok(reply)
}

fn broken(error: RunError) -> Failure {
    Failure::Broken(error.to_string())
}
