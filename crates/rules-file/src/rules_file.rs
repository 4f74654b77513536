//! A rules file as a problem.

use std::ffi::OsStr;
use std::path::Path;

use boyi_cases::Int;
use boyi_engine::{
    Evidence, Failure, Formula, Halt, Judging, Problem, Proof, Sample, Session, Statement,
};
use boyi_prove::{Allowance, SmtSolvers, Solution};
use boyi_search::Meter;
use boyi_syntax::tree::Program;

use crate::evaluation::EvaluatorUse;
use crate::loaded::Loaded;
use crate::session::PythonSession;
use crate::{automaton, descriptions};

/// A game defined by a Python file.
pub struct RulesFile {
    pub(crate) loaded: Loaded,
}

impl RulesFile {
    /// Runs the file at `path` in `python`, a program name or path, and checks what it declares.
    pub fn load(path: &Path, python: &OsStr) -> Result<Self, Failure> {
        Ok(Self { loaded: Loaded::new(path, python)? })
    }

    /// Like [`Self::load`], for a file that exists only as `text`. Reports call it `name`.
    pub fn from_text(name: &str, text: &str, python: &OsStr) -> Result<Self, Failure> {
        Ok(Self { loaded: Loaded::of_source(name.to_owned(), text.into(), python)? })
    }

    /// Turns the evaluator off, so that Python runs the rules in every search.
    pub fn without_evaluator(self) -> Self {
        self.loaded.evaluation.turn_off();
        self
    }

    /// Adds `samples` to those that the file states itself.
    pub fn add_samples(&mut self, samples: Vec<Sample>) {
        self.loaded.samples.extend(samples);
    }

    /// Whether the evaluator or Python has run this file's searches so far, and why.
    pub fn evaluator_use(&self) -> EvaluatorUse {
        self.loaded.evaluation.usage()
    }

    /// The tree of the file's functions named in `names`, and of every function that they use.
    pub fn program(&self, names: &[&str]) -> Result<Program, Failure> {
        crate::program::program(&self.loaded, names)
    }

    /// The tree of [`Self::program`] as JSON, for cache keys and for tests that run without Python.
    pub fn program_json(&self, names: &[&str]) -> Result<String, Failure> {
        crate::program::json(&self.loaded, names, false)
    }

    /// Tries to prove that the file's `guess` is right for every legal input.
    pub fn prove(
        &self,
        solver: &SmtSolvers,
        allowance: Allowance,
    ) -> Result<boyi_prove::Proof, Failure> {
        crate::proving::prove(&self.loaded, solver, allowance, None, &|| false)
    }

    /// Looks within `meter` for an automaton that is proved to say who wins every legal input.
    pub fn solution(&self, meter: &mut Meter) -> Option<Solution> {
        automaton::solution(&self.loaded, meter)
    }

    /// The file as it would be with the Python text `more` at its end.
    pub fn with_appended(&self, more: &str) -> Result<Self, Failure> {
        let source = [self.loaded.source(), b"\n", more.as_bytes()].concat();
        let mut loaded = self.loaded.with_source(source)?;
        loaded.samples.clone_from(&self.loaded.samples);
        Ok(Self { loaded })
    }

    /// A key for caching results about the guess. The key changes whenever the rules, the guess or
    /// anything that they depend on changes.
    pub fn fingerprint(&self) -> Result<String, Failure> {
        let Loaded { declaration, statement, .. } = &self.loaded;
        let source = String::from_utf8_lossy(self.loaded.source());
        // Include the tree, since it holds the values of globals. Those can change while the text
        // does not, as when the rules read a data file.
        let tree = self.program_json(&["start", "moves", "output", "valid", "guess", "claim"])?;
        Ok(format!("{:?}", (source, &declaration.neighbours, statement, tree)))
    }

    /// The parameters of `start`, `moves` or `features`, if the file has that function.
    pub fn parameters(&self, function: &str) -> Option<&[String]> {
        self.loaded.declaration.parameters.get(function).map(Vec::as_slice)
    }

    /// The file's global names, except those that hold what `from boyi import *` gave them.
    pub fn own_names(&self) -> &[String] {
        &self.loaded.declaration.own_names
    }
}

impl Problem for RulesFile {
    fn derive_formula(&self, meter: &mut Meter) -> Option<Box<dyn Formula>> {
        automaton::formula(&self.loaded, meter)
    }

    fn accepts_every_case(&self) -> bool {
        !self.loaded.declaration.has_valid
    }

    fn statement(&self) -> &Statement {
        &self.loaded.statement
    }

    fn formula_evidence(&self) -> Option<Evidence> {
        self.loaded.declaration.has_guess.then_some(Evidence::Guess)
    }

    fn stated_samples(&self) -> &[Sample] {
        &self.loaded.samples
    }

    fn judging(&self) -> Judging {
        self.loaded.declaration.judging()
    }

    fn notes(&self) -> Vec<String> {
        let name = self.loaded.statement.name();
        let slips = self.loaded.declaration.slips.iter().chain(self.loaded.flaw_of_features.get());
        let slips = slips.map(|slip| format!("{name}: {slip}"));
        slips.chain(self.loaded.evaluation.notes()).collect()
    }

    fn constants(&self) -> Vec<Int> {
        self.loaded.declaration.constants.iter().map(|constant| constant.0).collect()
    }

    fn with_constants(&self, replacements: &[(Int, Int)]) -> Option<Box<dyn Problem>> {
        Some(Box::new(Self {
            loaded: descriptions::with_constants(&self.loaded, replacements).ok()?,
        }))
    }

    fn prove_guess(&self, halt: &Halt) -> Proof {
        crate::proving::prove_until(&self.loaded, halt)
    }

    fn open(&self) -> Result<Box<dyn Session + '_>, Failure> {
        Ok(Box::new(PythonSession::new(&self.loaded)))
    }
}
