//! Runs the compiler on the source, in one `Dialect`: a set of extra flags, headers and renamings
//! that an old or unusual source needs in order to build.

use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use boyi_process::Launch;

use super::code::{OwnCode, Rewrite};
use super::diagnostics::missing_header;
use super::dialect::Dialect;
use super::names::{self, Names};
use super::{assembly, library, main_function, windows};
use crate::build::job::{BuildJob, EXECUTABLE};
use crate::source::tokens::words;
use crate::{BuildError, Language};

/// macOS has no static linking, and fixes the size of the stack when it links.
const LINK_FLAG: &str =
    if cfg!(target_os = "macos") { "-Wl,-stack_size,0x10000000" } else { "-static" };

/// These come after the user's flags, so that `--flags` cannot turn ONLINE_JUDGE off.
const JUDGE_FLAGS: &[&str] = &["-UONLINE_JUDGE", "-DONLINE_JUDGE"];

/// Text that `--version` prints for GCC and not for Clang.
const GCC: &str = "Free Software Foundation";

/// The prefixes of the flags that must be the same for a precompiled header and the source that
/// uses it.
const CODE_FLAGS: &[&str] = &["-O", "-std=", "-D", "-U", "-f", "-g", "-m", "-pthread"];

/// Old compilers only warn about an undeclared function and assume that it returns `int`. That
/// silently truncates a pointer or a `double`, so make it an error.
const STRICT_C_FLAGS: &[&str] = &["-Werror=implicit-function-declaration", "-Werror=implicit-int"];

const SANITIZER_FLAGS: &[&str] = &[
    "-O1",
    "-g1",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
    // AddressSanitizer misses an index that is past a vector's size but within its capacity.
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST",
    // With strong address randomisation, older sanitizers sometimes map their memory over the
    // program's code.
    #[cfg(target_os = "linux")]
    "-no-pie",
];

const ATCODER: &str = "That is the AtCoder Library: https://github.com/atcoder/ac-library. Put its \
    folder `atcoder` beside the source, or set CPLUS_INCLUDE_PATH to the folder that holds it.";

/// The folder for the compiler's input files, inside the build's temporary folder.
const INPUTS: &str = "inputs";

/// The flags of a traced build. `-O0` stops the compiler from merging the blocks of different
/// lines, or changing the operands of a comparison.
const TRACE_FLAGS: &[&str] = &["-S", "-O0", "-g1", "-fsanitize-coverage=trace-pc,trace-cmp"];
/// The file name given to the source of a traced build. In the assembly, this name shows which code
/// came from the source and which from headers.
pub(super) const TRACED_SOURCE: &str = "boyi-traced-source";
/// The file beside a traced build that lists its sites: the blocks and comparisons that are traced.
pub(super) const SITES: &str = "sites.json";

/// Which of a source's builds is being made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    Plain,
    Sanitized,
    Traced,
}

#[derive(Clone)]
pub(super) struct Compiler {
    flags: Vec<String>,
    variant: Variant,
    /// The object file that records the trace of a traced build.
    recorder: Option<PathBuf>,
    /// The object file of the server for warm reruns.
    pub(super) server: Option<PathBuf>,
    /// The folder of a precompiled `bits/stdc++.h`. It is used only with the default `Dialect`,
    /// since another one may change the flags or put code before the header.
    precompiled: Option<PathBuf>,
}

/// The changes that a build made to the source, and the user's code after preprocessing.
#[derive(Default)]
pub(super) struct Built {
    pub(super) rewrites: Vec<Rewrite>,
    pub(super) own_code: Option<String>,
}

impl Compiler {
    /// Chooses the flags, and adds everything that the program depends on to the job's cache key.
    pub(super) fn new(job: &mut BuildJob, variant: Variant) -> Result<Self, BuildError> {
        let is_c = job.source.language == Language::C;
        let standard = if is_c { "-std=gnu17" } else { "-std=gnu++20" };
        let mut flags = job.flags(&["-O2", standard, LINK_FLAG]);
        let owned = |flags: &'static [&str]| flags.iter().map(|&flag| flag.to_owned());
        let own_sanitizers: Vec<_> =
            flags.extract_if(.., |it| it.starts_with("-fsanitize")).collect();
        flags.extend(owned(if is_c { STRICT_C_FLAGS } else { &[] }));
        if variant == Variant::Sanitized {
            // AddressSanitizer cannot be linked statically.
            flags.retain(|flag| flag != "-static");
            flags.extend(owned(if job.options.sanitize { SANITIZER_FLAGS } else { &[] }));
            flags.extend(own_sanitizers);
        }
        job.key.add(format!("{flags:?} {JUDGE_FLAGS:?} {variant:?}"));
        job.key.add(library::EXTENSIONS);
        job.key.add(library::ALL_HEADERS);
        job.key_by_version("--version")?;
        // The source's path is part of the key because `assert` compiles it into the program.
        job.key.add(job.source.path.as_os_str().as_encoded_bytes());
        fs::create_dir_all(job.staged(INPUTS).join("include"))?;
        let server = job.native_server();
        let recorder = (variant == Variant::Traced).then(|| job.trace_recorder()).flatten();
        job.key.add(format!("{server:?} {recorder:?}"));
        let compiler = Self { flags, variant, recorder, server, precompiled: None };
        if may_reach_other_files(job) {
            let text = compiler.preprocess(job, &Dialect::default())?;
            add_to_key(job, &text);
        }
        Ok(compiler)
    }

    /// Uses a precompiled `bits/stdc++.h` if possible, since parsing that header takes most of a
    /// usual build. Only GCC is supported.
    pub(super) fn precompile_header(&mut self, job: &mut BuildJob) {
        // GCC can load a precompiled header only before any code, header or pragma.
        let Some((before, _)) = job.source.text.split_once("bits/stdc++.h") else { return };
        let earlier = words(before, Language::Cpp);
        let is_first =
            earlier.iter().filter(|word| ["include", "pragma", ";"].contains(word)).count() == 1;
        if self.variant == Variant::Plain && is_first && job.version.contains(GCC) {
            let shapes_code = |flag: &&str| CODE_FLAGS.iter().any(|start| flag.starts_with(start));
            let flags = self.flags.iter().map(String::as_str).filter(shapes_code);
            let flags: Vec<_> = flags.chain(JUDGE_FLAGS.iter().copied()).collect();
            self.precompiled = job.precompiled_header(&flags);
        }
    }

    /// Compiles and links the program, into the job's temporary folder.
    pub(super) fn build(&self, job: &mut BuildJob, dialect: &Dialect) -> Result<Built, BuildError> {
        if *dialect == Dialect::default() && is_plain(job) {
            let copy = stage_copy(job, dialect)?;
            return self.link(job, dialect, &copy).map(|()| Built::default());
        }
        let text = self.preprocess(job, dialect)?;
        let code = OwnCode::of_preprocessed(&text);
        let (mut edits, mut rewrites) = main_function::edits(&code);
        edits.extend(windows::drop_pauses(&code));
        edits.extend(names::rename(&code, &dialect.renamed));
        rewrites.extend(windows::rewrites(&code));
        rewrites.extend(library::stand_ins_used(&code));
        let text = windows::translate(&code.with(edits), job.source.language);
        // A compiler tells the language, and that it is preprocessed, from the extension.
        let name = if job.source.language == Language::C { "source.i" } else { "source.ii" };
        let input = job.stage(&format!("{INPUTS}/{name}"), text)?;
        self.link(job, dialect, &input)?;
        Ok(Built { rewrites, own_code: Some(code.own_text()) })
    }

    /// The names that the source declares.
    pub(super) fn names(&self, job: &mut BuildJob, dialect: &Dialect) -> Result<Names, BuildError> {
        let with_library = Self { precompiled: None, ..self.clone() };
        Ok(Names::of(&OwnCode::of_preprocessed(&with_library.preprocess(job, dialect)?)))
    }

    /// Expands the source and its headers into one text. If a header of an old system is missing,
    /// such as `conio.h`, boyi supplies a replacement and tries again.
    fn preprocess(&self, job: &mut BuildJob, dialect: &Dialect) -> Result<Vec<u8>, BuildError> {
        let (copy, output) = (stage_copy(job, dialect)?, job.staged(INPUTS).join("expanded"));
        loop {
            let launch = self
                .without_other_sources()
                .launch(job, dialect, &copy)?
                .args(["-E", "-w", "-o"])
                .arg(&output);
            let Err(error) = job.compile(launch, &copy) else {
                let text = fs::read(output)?;
                if self.precompiled.is_some() && loads_precompiled_header_late(&text) {
                    return Self { precompiled: None, ..self.clone() }.preprocess(job, dialect);
                }
                return Ok(text);
            };
            let BuildError::Compile { message, .. } = &error else { return Err(error) };
            let Some(header) = missing_header(message) else { return Err(error) };
            if supply(job, header)? {
                continue;
            }
            return Err(match header {
                _ if header.starts_with("atcoder/") => {
                    job.refusal(&format!("{message}\n{ATCODER}"))
                }
                "testlib.h" => job.refusal(&format!("{message}\nPut testlib.h beside the source.")),
                _ => error,
            });
        }
    }

    /// Compiles `input` to assembly with a call at each block and comparison, and writes the list
    /// of those sites to `SITES`.
    fn instrument(
        &self,
        job: &mut BuildJob,
        dialect: &Dialect,
        input: &Path,
    ) -> Result<PathBuf, BuildError> {
        let assembly = job.staged(INPUTS).join("traced.s");
        let mut launch =
            self.without_other_sources().launch(job, dialect, input)?.args(TRACE_FLAGS);
        if !job.version.contains(GCC) {
            launch = launch.arg("-fsanitize-coverage=no-prune");
        }
        job.compile(launch.arg("-o").arg(&assembly), input)?;
        let (text, sites) = assembly::with_sites(&fs::read_to_string(&assembly)?, TRACED_SOURCE);
        fs::write(&assembly, text)?;
        job.stage(SITES, serde_json::to_vec(&sites).map_err(io::Error::from)?)?;
        Ok(assembly)
    }

    /// The same compiler without any further source files that the user gave in `--flags`. Those
    /// belong only in the final step that links.
    fn without_other_sources(&self) -> Self {
        let mut without_other_sources = self.clone();
        without_other_sources
            .flags
            .retain(|flag| flag.starts_with('-') || Language::of(flag.as_ref()).is_none());
        without_other_sources
    }

    /// Compiles `input` and links it.
    fn link(&self, job: &mut BuildJob, dialect: &Dialect, input: &Path) -> Result<(), BuildError> {
        let input = &match self.variant {
            Variant::Traced => self.instrument(job, dialect, input)?,
            Variant::Plain | Variant::Sanitized => input.to_owned(),
        };
        let mut launch = self.launch(job, dialect, input)?.args(&self.server).args(&self.recorder);
        launch = launch.args(["-lm", "-o"]).arg(job.staged(EXECUTABLE));
        // With the header precompiled, linking is a large part of the build.
        if self.precompiled.is_some()
            && job.options.flags.is_none()
            && let Some(linker) = job.quick_linker()
        {
            match job.compile(launch.clone().arg(linker), input) {
                // The quick linker failed. Try the usual one, whose errors `diagnostics` can read.
                Err(BuildError::Compile { message, .. }) if message.contains("collect2:") => {}
                result => return result,
            }
        }
        match job.compile(launch.clone(), input) {
            Err(BuildError::Compile { message, .. })
                if job.options.flags.is_none() && lacks_static_library(&message) =>
            {
                launch.args.retain(|flag| flag != "-static");
                job.compile(launch, input)
            }
            result => result,
        }
    }

    fn launch(
        &self,
        job: &BuildJob,
        dialect: &Dialect,
        input: &Path,
    ) -> Result<Launch, BuildError> {
        // boyi reads the compiler's messages to find the dialect, so they must be in English.
        let launch = job.compiler()?.env("LC_ALL", "C");
        // Libraries among the flags have to follow the source.
        let launch = launch.arg(input).args(&self.flags).args(dialect.flags());
        if input
            .extension()
            .is_some_and(|extension| ["i", "ii", "s"].iter().any(|it| extension == *it))
        {
            return Ok(launch);
        }
        let mut launch = launch.args(JUDGE_FLAGS).arg("-iquote").arg(job.source.folder());
        if let Some(folder) = self.precompiled.as_ref().filter(|_| *dialect == Dialect::default()) {
            launch = launch.args(["-fpch-preprocess", "-isystem"]).arg(folder);
        }
        let launch = launch.arg("-idirafter").arg(links_folder(job));
        Ok(launch.arg("-idirafter").arg(include_folder(job)))
    }
}

/// Supplies a header that the compiler did not find: a link if the header lies beside the source,
/// or else boyi's own replacement. Returns whether the header was supplied.
fn supply(job: &BuildJob, header: &str) -> io::Result<bool> {
    // A local header in angle brackets gets a link in a folder of ours. If the source's own folder
    // were passed with `-idirafter`, GCC would stop searching it first for headers in quotes.
    if let Some(Component::Normal(first)) = Path::new(header).components().next()
        && job.source.folder().join(header).is_file()
    {
        fs::create_dir_all(links_folder(job))?;
        return Ok(symlink(job.source.folder().join(first), links_folder(job).join(first)).is_ok());
    }
    let path = include_folder(job).join(header);
    let Some(text) = library::stand_in(header).filter(|_| !path.exists()) else { return Ok(false) };
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, text).map(|()| true)
}

pub(super) fn remove_inputs(job: &BuildJob) -> io::Result<()> {
    fs::remove_dir_all(job.staged(INPUTS))
}

/// The folder of links to local headers that the source includes in angle brackets, such as
/// `<testlib.h>`.
fn links_folder(job: &BuildJob) -> PathBuf {
    job.staged(INPUTS).join("links")
}

/// The folder of boyi's replacements for missing headers, and of the dialect's prelude.
fn include_folder(job: &BuildJob) -> PathBuf {
    job.staged(INPUTS).join("include")
}

/// Writes a copy of the source for the compiler. The copy first includes the dialect's prelude, if
/// there is one, which adds missing headers and functions.
fn stage_copy(job: &BuildJob, dialect: &Dialect) -> Result<PathBuf, BuildError> {
    let mut text = String::new();
    if let Some(prelude) = dialect.prelude() {
        fs::write(include_folder(job).join("boyi-prelude.h"), prelude)?;
        text.push_str("#include <boyi-prelude.h>\n");
    }
    let path = job.source.path.to_string_lossy();
    let path = path.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "?");
    text.push_str(&format!("#line 1 \"{path}\"\n{}\n", job.source.text));
    let name = if job.source.language == Language::C { "source.c" } else { "source.cpp" };
    // The copy gets an empty folder, because the compiler looks for headers beside a source first.
    fs::create_dir_all(job.staged(INPUTS).join("copy"))?;
    job.stage(&format!("{INPUTS}/copy/boyi-{name}"), text)
}

/// Whether the source might include anything but standard headers. If so, the cache key must cover
/// its preprocessed text. That costs a tenth of a second even when the build is cached.
fn may_reach_other_files(job: &BuildJob) -> bool {
    let names_standard_header = |rest: &str| {
        let name = rest.trim_start().strip_prefix('<').and_then(|rest| rest.split('>').next());
        name.is_some_and(|name| {
            library::is_standard(name) && !job.source.folder().join(name).is_file()
        })
    };
    job.options.flags.is_some()
        || !job.source.text.split("include").skip(1).all(names_standard_header)
        || ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"]
            .iter()
            .any(|v| env::var_os(v).is_some())
}

/// Whether the source surely needs no edits, so that boyi need not preprocess it separately.
fn is_plain(job: &BuildJob) -> bool {
    let text = &job.source.text;
    !may_reach_other_files(job)
        && (!text.contains("bits/stdc++.h") || job.version.contains(GCC))
        && !windows::may_be_needed(text)
        && ["int main", "signed main", "int32_t main"].iter().any(|usual| text.contains(usual))
        && main_function::edits(&OwnCode::of_source(text.as_bytes())).0.is_empty()
        // Only the preprocessed text shows which files the program really opens.
        && !text.contains("open")
        && !text.contains("fstream")
}

fn add_to_key(job: &mut BuildJob, preprocessed: &[u8]) {
    // Leave out the line markers that name the temporary folder, which differs in every build.
    let stage_name = job.cache.stage.path().file_name().unwrap_or_default().as_encoded_bytes();
    for line in preprocessed.split(|&byte| byte == b'\n') {
        if !(line.starts_with(b"# ") && line.windows(stage_name.len()).any(|w| w == stage_name)) {
            job.key.add(line);
        }
    }
}

/// Whether the preprocessed text loads the precompiled header after some other line, such as a
/// pragma. The preprocessor allows that, but the compiler then refuses it.
fn loads_precompiled_header_late(preprocessed: &[u8]) -> bool {
    let lines = preprocessed.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let code = lines.filter(|line| !line.is_empty() && !line.starts_with(b"# "));
    code.skip(1).any(|line| line.starts_with(b"#pragma GCC pch_preprocess"))
}

fn lacks_static_library(message: &str) -> bool {
    let libraries = ["-lc", "-lm", "-lstdc++", "-lgcc", "crt0.o", "crtbeginT.o"];
    // A line with ` | ` is a quote from the source, not part of the error.
    let mut lines = message.lines().filter(|line| !line.contains(" | "));
    lines.any(|line| libraries.iter().any(|library| line.contains(library)))
}
