//! Finding the SMT solvers.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use boyi_process::{Launch, Runner};

use super::process::limits;

/// The programs that are looked for, in the order in which they are first asked.
const NAMES: [&str; 2] = ["cvc5", "z3"];
/// The environment variable that names the SMT solver, for commands that have no flag for it.
const VARIABLE: &str = "BOYI_SOLVER";
/// The first release of z3 that is quick at remainders.
const CURRENT_Z3: (u32, u32) = (4, 12);
const VERSION_TIME: Duration = Duration::from_secs(1);

/// The SMT solvers that a proof may use. There may be none.
#[derive(Clone, Debug, Default)]
pub struct SmtSolvers(pub(super) Vec<SmtSolver>);

/// A program that reads SMT-LIB on its standard input.
#[derive(Clone, Debug)]
pub(super) struct SmtSolver {
    pub(super) launch: Launch,
    /// With its version, such as `cvc5 1.0.3`.
    pub(super) name: String,
    pub(super) is_current_z3: bool,
    is_slow: bool,
}

/// An SMT solver that was named cannot be run.
#[derive(Debug, thiserror::Error)]
#[error("cannot run the solver: {0}")]
pub struct UnusableSolver(String);

impl SmtSolvers {
    /// The SMT solver that `BOYI_SOLVER` names, or none if it says `none`. Without that variable,
    /// each of cvc5 and z3 that is on the path or was installed with boyi.
    pub fn find() -> Result<Self, UnusableSolver> {
        match std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            Some(name) if name == "none" => Ok(Self::default()),
            Some(name) => Self::at(&name),
            None => Ok(Self(NAMES.into_iter().filter_map(SmtSolver::installed).collect())),
        }
    }

    /// Only the SMT solver with this name or path. If it is neither cvc5 nor z3, it is run with no
    /// arguments.
    pub fn at(path: &OsStr) -> Result<Self, UnusableSolver> {
        Ok(Self(vec![SmtSolver::at(path)?]))
    }

    /// Whether there is no SMT solver.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of the SMT solver, if there is just one and it is a z3 so old that it is slow at
    /// remainders.
    pub fn only_slow(&self) -> Option<&str> {
        match &self.0[..] {
            [only] if only.is_slow => Some(&only.name),
            _ => None,
        }
    }
}

/// The paths of the program `name`, if it was installed in the same Python environment as this
/// executable. They are needed because pipx and `uv tool` put only boyi itself on the path.
fn beside_executable(name: &str) -> Vec<PathBuf> {
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let Some(folder) = executable.as_deref().ok().and_then(|path| path.parent()) else {
        return Vec::new();
    };
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let places = [folder.join(&file), folder.join("../bin").join(&file)];
    places.into_iter().filter(|path| path.is_file()).collect()
}

impl SmtSolver {
    fn installed(name: &str) -> Option<Self> {
        let mut places = beside_executable(name).into_iter().chain([PathBuf::from(name)]);
        places.find_map(|path| Self::at(path.as_os_str()).ok())
    }

    fn at(path: &OsStr) -> Result<Self, UnusableSolver> {
        let missing = || UnusableSolver(format!("there is no program {}", path.display()));
        let launch = Launch::find(path).ok_or_else(missing)?;
        let run = Runner::new().run(&launch.clone().arg("--version"), b"", &limits(VERSION_TIME));
        let run = run.map_err(|error| UnusableSolver(error.to_string()))?;
        let banner = String::from_utf8_lossy(&run.stdout).to_lowercase();
        let banner = banner.lines().next().unwrap_or_default();
        let version = banner.split_whitespace().find(|word| word.contains('.')).unwrap_or_default();
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        let release = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        let (name, arguments, is_slow): (_, &[_], _) = if banner.contains("cvc5") {
            (format!("cvc5 {version}"), &["--lang", "smt2"], false)
        } else if banner.contains("z3") {
            (format!("z3 {version}"), &["-smt2", "-in"], release < CURRENT_Z3)
        } else {
            (path.to_string_lossy().into_owned(), &[], false)
        };
        Ok(Self {
            launch: launch.args(arguments),
            name,
            is_current_z3: banner.contains("z3") && !is_slow,
            is_slow,
        })
    }
}
