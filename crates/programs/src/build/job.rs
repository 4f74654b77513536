//! One build in progress: finds the compiler, runs it, and caches the result.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::cache::{Cache, Key};
use super::options::BuildOptions;
use super::source::Source;
use crate::limits::MIB;
use crate::protocol::{Launch, Request};
use crate::{BuildError, Ending, Language, Limits, Run, RunError, Runner};

/// What the compiled languages call their product.
pub(super) const EXECUTABLE: &str = "program";
/// The file beside a product that says in which dialect it was built, if not in the usual one.
pub(super) const DIALECT: &str = "dialect.txt";

/// Under the C locale, the JVM and PyPy fail on a file name that is not ASCII.
pub(super) const UTF8_LOCALE: &str =
    if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

const TOOL_LIMITS: Limits =
    Limits { cpu_time: Duration::from_secs(120), memory: 4096 * MIB, output: 64 * MIB };

pub(super) struct Job {
    pub(super) source: Source,
    pub(super) compiler: PathBuf,
    pub(super) is_compiler_chosen: bool,
    pub(super) user_flags: Option<Vec<String>>,
    /// The server for warm reruns, if it is to be linked in.
    pub(super) server_object: Option<PathBuf>,
    pub(super) sanitize: bool,
    pub(super) cache: Cache,
    pub(super) key: Key,
    pub(super) runner: Runner,
}

impl Job {
    pub(super) fn new(source: Source, options: &BuildOptions) -> Result<Self, BuildError> {
        if options.sanitize && !matches!(source.language, Language::C | Language::Cpp) {
            let language = source.language.name();
            return Err(BuildError::CannotSanitize { path: source.path, language });
        }
        let chosen = match source.language {
            Language::Python => &options.python,
            _ => &options.compiler,
        };
        let compiler = find_compiler(source.language, chosen.as_deref())?;
        let mut key = Key::new();
        key.add(source.language.name());
        key.add(&source.bytes);
        key.add(compiler.as_os_str().as_bytes());
        let file = fs::metadata(&compiler)?;
        key.add(format!("{} {} {}", file.ino(), file.size(), file.mtime()));
        let cache = Cache::open(options.cache_dir.as_deref())?;
        let user_flags = options.flags.clone();
        Ok(Self {
            source,
            compiler,
            is_compiler_chosen: chosen.is_some(),
            user_flags,
            server_object: None,
            sanitize: options.sanitize,
            cache,
            key,
            runner: Runner::new()?,
        })
    }

    /// The user's flags, or else `defaults`. They become part of the key.
    pub(super) fn flags(&mut self, defaults: &[&str]) -> Vec<String> {
        let defaults = || defaults.iter().map(|&flag| flag.to_owned()).collect();
        let flags = self.user_flags.clone().unwrap_or_else(defaults);
        self.key.add(format!("{flags:?}"));
        flags
    }

    /// Adds the compiler's version to the key: its file may be a proxy that never changes.
    pub(super) fn key_by_version(&mut self, argument: &str) -> Result<(), BuildError> {
        let launch = self.compiler()?.arg(argument);
        self.key.add(run_tool(&mut self.runner, launch)?.stdout);
        Ok(())
    }

    /// The compiler, in the current folder: relative paths in flags start there, and so do version
    /// managers.
    pub(super) fn compiler(&self) -> Result<Launch, BuildError> {
        Ok(Launch::new(&self.compiler).in_folder(env::current_dir()?))
    }

    pub(super) fn staged(&self, name: &str) -> PathBuf {
        self.cache.stage.path().join(name)
    }

    /// Writes a file for the compiler to read in place of the source.
    pub(super) fn stage(&self, name: &str, text: impl AsRef<[u8]>) -> Result<PathBuf, BuildError> {
        let path = self.staged(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Runs the compiler. Its message names the source where it named `copy`.
    pub(super) fn compile(&mut self, mut launch: Launch, copy: &Path) -> Result<(), BuildError> {
        launch.stderr_to_stdout = true;
        let run = run_tool(&mut self.runner, launch)?;
        let printed = String::from_utf8_lossy(&run.stdout);
        let printed =
            printed.replace(&*copy.to_string_lossy(), &self.source.path.to_string_lossy());
        let printed = printed.trim_end();
        let note = match run.ending {
            Ending::Finished => return Ok(()),
            Ending::Crashed(_) if !printed.is_empty() => return Err(self.refusal(printed)),
            Ending::Crashed(crash) => format!("ended with {crash}"),
            Ending::TimeLimit(_) => "took too long".into(),
            Ending::MemoryLimit => "ran out of memory".into(),
            Ending::OutputLimit => "printed too much".into(),
        };
        Err(self.refusal(format!("{printed}\n{} {note}", self.compiler.display()).trim_start()))
    }

    pub(super) fn refusal(&self, message: &str) -> BuildError {
        BuildError::Compile { path: self.source.path.clone(), message: message.into() }
    }

    /// The path of `product` in the cache, after calling `make` to stage it if it is not there.
    pub(super) fn cached(
        &mut self,
        product: &str,
        make: impl FnOnce(&mut Self) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let entry = self.cache.entry(&self.key);
        if !self.cache.holds(&entry, product) {
            make(self)?;
            if !self.staged(product).exists() {
                return Err(self.refusal("the compiler succeeded but made no program"));
            }
            self.cache.publish(&entry, product)?;
        }
        Ok(entry.join(product))
    }
}

/// Runs a compiler or an interpreter as programs are run, so that it too is bounded and cleaned up.
pub(super) fn run_tool(runner: &mut Runner, launch: Launch) -> Result<Run, RunError> {
    runner.execute(&Request { stack: 64 * MIB, ..Request::new(launch, &TOOL_LIMITS) }, &[], None)
}

pub(super) fn find_compiler(
    language: Language,
    chosen: Option<&OsStr>,
) -> Result<PathBuf, BuildError> {
    let names: Vec<OsString> = match chosen {
        Some(name) => vec![name.into()],
        None => language.compilers().iter().map(Into::into).collect(),
    };
    match names.iter().find_map(|name| which::which(name).ok()) {
        Some(found) => Ok(path::absolute(found)?),
        None => Err(BuildError::MissingCompiler {
            name: names[0].to_string_lossy().into_owned(),
            language: language.name(),
        }),
    }
}
