//! Whether a file's sessions use the evaluator, and what the user must be told about that.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use boyi_engine::Failure;
use boyi_evaluator::{MachineCode, Obstacle};
use boyi_syntax::tree::Program;

/// CPython's search is called slow after this many steps, which take about a second.
const SLOW_STEPS: u64 = 50_000_000;

/// The name of each file on which the evaluator and Python have differed, and how they did.
static DIFFERENCES: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// Whether the evaluator and Python have given different results on some file. The caller must then
/// load that file again and repeat its work. After reloading, only Python searches the file.
pub fn evaluator_has_differed() -> bool {
    DIFFERENCES.lock().is_ok_and(|differences| !differences.is_empty())
}

/// The state of the evaluator that all the sessions of one file share.
#[derive(Default)]
pub(crate) struct Evaluation {
    /// The tree of the file's functions. It holds `None` if the worker could not build the tree.
    pub(crate) program: OnceLock<Option<Arc<Program>>>,
    /// Set only by the tests of machine code.
    pub(crate) machine_code: OnceLock<MachineCode>,
    name: String,
    is_off: AtomicBool,
    difference: OnceLock<String>,
    /// How the evaluator and Python differed when this file was loaded earlier in the run, if they
    /// did. The evaluator is then off from the start.
    earlier_difference: Option<String>,
    /// Each reason for which a search went to CPython, and the steps that it took there.
    obstacles: Mutex<Vec<(Obstacle, u64)>>,
    has_run: AtomicBool,
}

/// How the searches of a file have been run so far.
#[derive(Clone, Debug)]
pub struct EvaluatorUse {
    /// Whether the evaluator has done a whole search.
    pub has_run: bool,
    /// Each reason for which a search went to CPython.
    pub obstacles: Vec<String>,
    /// How the evaluator and Python differed, if they did.
    pub difference: Option<String>,
}

impl Evaluation {
    pub(crate) fn new(name: &str) -> Self {
        let earlier_difference = DIFFERENCES.lock().ok().and_then(|differences| {
            differences.iter().find(|(file, _)| file == name).map(|(_, how)| how.clone())
        });
        let is_off = earlier_difference.is_some().into();
        Self { name: name.to_owned(), is_off, earlier_difference, ..Self::default() }
    }

    /// Returns `result`, or an error if the evaluator has differed from Python on this file. No
    /// answer for the file can be trusted after that.
    pub(crate) fn vouch_for<T>(&self, result: Result<T, Failure>) -> Result<T, Failure> {
        match self.difference.get() {
            Some(how) => Err(Failure::Broken(format!(
                "boyi's evaluator and Python differ on {}: {how}. Add --no-native.",
                self.name
            ))),
            None => result,
        }
    }

    pub(crate) fn is_off(&self) -> bool {
        self.is_off.load(Relaxed)
    }

    pub(crate) fn turn_off(&self) {
        self.is_off.store(true, Relaxed);
    }

    pub(crate) fn record_difference(&self, difference: String) {
        self.turn_off();
        if let Ok(mut differences) = DIFFERENCES.lock() {
            differences.push((self.name.clone(), difference.clone()));
        }
        self.difference.get_or_init(|| difference);
    }

    pub(crate) fn record_native_search(&self) {
        // Read first. If every thread wrote this flag for every case, they would contend for its
        // cache line.
        if !self.has_run.load(Relaxed) {
            self.has_run.store(true, Relaxed);
        }
    }

    /// Records that a search ran in Python because of `obstacle`. `steps` is `None` if it ran out
    /// of time or memory, and it then counts as slow.
    pub(crate) fn record_obstacle(&self, obstacle: &Obstacle, steps: Option<u64>) {
        let Ok(mut obstacles) = self.obstacles.lock() else { return };
        let steps = steps.unwrap_or(SLOW_STEPS);
        match obstacles.iter_mut().find(|(known, _)| known == obstacle) {
            Some((_, total)) => *total += steps,
            None => obstacles.push((obstacle.clone(), steps)),
        }
    }

    fn obstacles(&self) -> Vec<(Obstacle, u64)> {
        self.obstacles.lock().map(|obstacles| obstacles.clone()).unwrap_or_default()
    }

    pub(crate) fn usage(&self) -> EvaluatorUse {
        EvaluatorUse {
            has_run: self.has_run.load(Relaxed),
            obstacles: self.obstacles().iter().map(|(obstacle, _)| obstacle.to_string()).collect(),
            difference: self.difference.get().cloned(),
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let path = &self.name;
        let difference = self.earlier_difference.as_ref().map(|difference| {
            format!(
                "boyi's evaluator and Python differ on {path}: {difference}. So everything was done \
                 again in Python alone. Unless the rules depend on more than their parameters, this \
                 is a bug in boyi."
            )
        });
        let obstacles = self.obstacles();
        let is_slow = obstacles.iter().map(|(_, steps)| steps).sum::<u64>() >= SLOW_STEPS;
        let costliest = obstacles.iter().max_by_key(|(_, steps)| steps).filter(|_| is_slow);
        let slowness = costliest.map(|(obstacle, _)| {
            let file = obstacle.place.as_ref().map_or(path, |place| &place.file);
            format!("{file}: search ran in Python, which is far slower, because of {obstacle}.")
        });
        difference.into_iter().chain(slowness).collect()
    }
}
