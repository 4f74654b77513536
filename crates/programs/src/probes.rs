//! Looks inside a program during a hunt: traces its branches, and runs it under the sanitizers.
//!
//! Tracing and the sanitizers each need their own build of the source. These builds only suggest
//! cases and add notes to a report. No verdict comes from them, and the hunt goes on if one fails
//! to build.

mod coverage;
pub(crate) mod hash_tables;
mod sample;
mod tracer;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use boyi_cases::Case;
use boyi_engine::source::Lane;
use boyi_engine::{Note, Statement};
use boyi_process::{Cancel, Limits, NamedFiles, RunEnd, Runner, Server};

use crate::build::BuildRecipe;
use crate::{BuildOptions, Language, Program, Reruns, locked};
use sample::PassedInputs;
use tracer::Tracer;
pub(crate) use tracer::{Site, Traced};

/// When a hunt ends without a fault, a sample of its inputs is run again on the traced and the
/// sanitized build. Each gets this much wall-clock time.
const INSPECTION_TIME: Duration = Duration::from_millis(600);
/// The time limit of one run of the sanitized build. `sanitizer::make_room` multiplies it by four.
const SANITIZED_TIME: Duration = Duration::from_millis(150);
/// Unreached lines are reported only after the coverage source has tried this many cases, or if the
/// sample holds every input of the hunt.
const LEAST_TRIES: u64 = 200;

/// The traced and sanitized builds of one program, and what they have seen.
#[derive(Debug)]
pub(crate) struct Probes {
    builds: Arc<Builds>,
    /// The thread that makes the builds in the background, before they are needed.
    builder: OnceLock<JoinHandle<()>>,
    limits: Limits,
    /// The statement that the inputs in `passed` belong to.
    statement: OnceLock<Statement>,
    passed: Mutex<PassedInputs>,
    reach: Mutex<SitesReached>,
}

/// The traced and the sanitized build of a source. Each is made by the first thread that needs it.
#[derive(Debug)]
struct Builds {
    recipe: BuildRecipe,
    files: NamedFiles,
    cancel: Cancel,
    traced: OnceLock<Option<Traced>>,
    sanitized: OnceLock<Option<Program>>,
}

/// Which sites (blocks and comparisons) of the program the cases from `coverage` have reached.
#[derive(Debug, Default)]
struct SitesReached {
    tries: u64,
    /// The sites reached by cases on which the program's answer was checked.
    compared: HashSet<usize>,
    /// Cases that reached new sites, with those sites. They move to `compared` once the hunt has
    /// checked the program's answer to the case.
    waiting: HashMap<Case, Vec<usize>>,
}

impl Probes {
    /// `None` unless `program` is a source in C, C++ or Python.
    pub(crate) fn new(program: &Program, limits: Limits) -> Option<Self> {
        let mut recipe = BuildRecipe::clone(program.recipe.as_ref()?);
        let cancel = Cancel::new();
        recipe.options.cancel = Some(cancel.clone());
        let language = recipe.source.language;
        let builds = Builds {
            recipe,
            files: program.launch.files.clone(),
            cancel,
            traced: OnceLock::new(),
            sanitized: OnceLock::new(),
        };
        if !matches!(language, Language::C | Language::Cpp) || program.unsanitized.is_some() {
            builds.sanitized.get_or_init(|| None);
        }
        matches!(language, Language::C | Language::Cpp | Language::Python).then(|| Self {
            builds: Arc::new(builds),
            builder: OnceLock::new(),
            limits,
            statement: OnceLock::new(),
            passed: Mutex::default(),
            reach: Mutex::default(),
        })
    }

    /// The lane whose cases try to reach new branches. `None` if this system cannot trace programs.
    pub(crate) fn lane<'a>(&'a self, statement: &'a Statement) -> Option<Lane<'a>> {
        Server::IS_SUPPORTED.then(|| coverage::lane(self, statement))
    }

    /// Records that the program has passed `input`. `was_compared` is false if no oracle knew the
    /// answer.
    pub(crate) fn hear_passed(&self, statement: &Statement, input: &[Case], was_compared: bool) {
        self.statement.get_or_init(|| statement.clone());
        // An input from the coverage source holds one case, and perhaps a slightly changed copy.
        if was_compared && let [case] | [case, _] = input {
            let mut reach = locked(&self.reach);
            if !reach.waiting.is_empty()
                && let Some(sites) = reach.waiting.remove(case)
            {
                reach.compared.extend(sites);
            }
        }
        // Start the traced and sanitized builds only once the hunt has lasted a while. Most wrong
        // programs fail at once, and running compilers would only slow their hunts down.
        if locked(&self.passed).add(input, was_compared).is_hunt_likely_to_last() {
            self.start_building();
        }
    }

    /// The notes on a program that has passed its hunt: a sanitizer's finding, and unreached lines.
    pub(crate) fn inspect(&self) -> Vec<Note> {
        let passed = std::mem::take(&mut *locked(&self.passed));
        let Some(statement) = self.statement.get() else { return Vec::new() };
        thread::scope(|scope| {
            let finding = scope.spawn(|| self.sanitizer_finding(statement, &passed));
            let lines = self.unreached_lines(statement, &passed);
            finding.join().ok().flatten().into_iter().chain(lines).collect()
        })
    }

    fn start_building(&self) {
        self.builder.get_or_init(|| {
            let builds = Arc::clone(&self.builds);
            thread::spawn(move || {
                builds.traced();
                builds.sanitized();
            })
        });
    }

    fn tracer(&self) -> Option<Tracer<'_>> {
        Tracer::new(self.builds.traced()?, self.limits)
    }

    fn sanitizer_finding(&self, statement: &Statement, passed: &PassedInputs) -> Option<Note> {
        let program = self.builds.sanitized()?;
        let limits = Limits { cpu_time: SANITIZED_TIME, ..self.limits };
        let (reruns, mut runner) = (Reruns::new(program, &limits), Runner::new());
        let mut warm = reruns.as_ref().map(Reruns::runner);
        let mut note_on = |cases: &[Case]| {
            let input = statement.input(cases);
            let mut fresh = || program.run(&mut runner, input.as_bytes(), &limits);
            let mut run = warm.as_mut().map(|warm| warm.run(input.as_bytes(), &mut fresh));
            // For a crash in a warm rerun, `WarmRunner::run` may return a copy of an earlier crash,
            // with that one's message. So repeat every failed run in a fresh process.
            run.take_if(|run| run.as_ref().is_ok_and(|run| run.ending != RunEnd::Finished));
            let finding = program.sanitizer_finding(&run.unwrap_or_else(fresh).ok()?)?;
            Some(Note::Sanitizer { finding, input })
        };
        let deadline = Instant::now() + INSPECTION_TIME;
        let mut inputs = passed.in_turns().take_while(|_| Instant::now() < deadline);
        let (mut cases, mut note) =
            inputs.find_map(|it| Some((&it.cases[..], note_on(&it.cases)?)))?;
        // Shrink the input by keeping a half that still has a finding. The cases themselves are not
        // edited, since an edited case might break a constraint of the rules.
        while cases.len() > 1 {
            let halves: [_; 2] = cases.split_at(cases.len() / 2).into();
            match halves.into_iter().find_map(|half| Some((half, note_on(half)?))) {
                Some(smaller) => (cases, note) = smaller,
                None => break,
            }
        }
        Some(note)
    }

    /// A note on the lines that no input with a checked answer has reached, whether that input came
    /// from the coverage source or from `passed`.
    fn unreached_lines(&self, statement: &Statement, passed: &PassedInputs) -> Option<Note> {
        let SitesReached { tries, mut compared, .. } = std::mem::take(&mut *locked(&self.reach));
        let has_searched = tries >= LEAST_TRIES;
        if !has_searched && !passed.is_whole() {
            return None;
        }
        let mut tracer = self.tracer()?;
        let deadline = Instant::now() + INSPECTION_TIME;
        let sites = &self.builds.traced()?.sites;
        for input in passed.in_turns().filter(|input| input.was_compared) {
            let mut blocks = sites.iter().enumerate().filter(|(_, site)| !site.lines.is_empty());
            if blocks.all(|(index, _)| compared.contains(&index)) {
                return None;
            }
            match (Instant::now() < deadline)
                .then(|| tracer.trace(&statement.input(&input.cases)))
                .flatten()
            {
                Some(trace) => compared.extend(trace.iter().map(|record| record.site)),
                None if has_searched => {}
                None => return None,
            }
        }
        let source_lines: Vec<_> = self.builds.recipe.source.text.lines().collect();
        let has_code = |number: &u32| {
            let text = source_lines.get(*number as usize - 1).copied().unwrap_or_default();
            text.replace("else", "").contains(|it: char| it.is_alphanumeric())
        };
        let lines = unreached(sites, &compared);
        let lines: Vec<u32> = lines.into_iter().filter(has_code).collect();
        (!lines.is_empty()).then_some(Note::UnreachedLines(lines))
    }
}

/// The lines that have no `reached` site. A function that was never called is left out, since it is
/// usually unused boilerplate.
fn unreached(sites: &[Site], reached: &HashSet<usize>) -> BTreeSet<u32> {
    let reached_sites = || reached.iter().filter_map(|&index| sites.get(index));
    let called: HashSet<u32> = reached_sites().map(|site| site.function).collect();
    let reached_lines: HashSet<&u32> = reached_sites().flat_map(|site| &site.lines).collect();
    let in_called = sites.iter().filter(|site| called.contains(&site.function));
    in_called
        .flat_map(|site| &site.lines)
        .filter(|it| !reached_lines.contains(it))
        .copied()
        .collect()
}

impl Builds {
    fn traced(&self) -> Option<&Traced> {
        let build = || {
            let Traced { program, sites } =
                Server::IS_SUPPORTED.then(|| self.recipe.traced())??;
            Some(Traced { program: program.with_files(&self.files), sites })
        };
        self.traced.get_or_init(build).as_ref()
    }

    fn sanitized(&self) -> Option<&Program> {
        let build = || {
            let BuildRecipe { source, options } = self.recipe.clone();
            let recipe =
                BuildRecipe { source, options: BuildOptions { sanitize: true, ..options } };
            Some(recipe.build().ok()?.with_files(&self.files))
        };
        self.sanitized.get_or_init(build).as_ref()
    }
}

impl Drop for Probes {
    fn drop(&mut self) {
        self.builds.cancel.cancel();
        if let Some(builder) = self.builder.take() {
            let _ = builder.join();
        }
    }
}
