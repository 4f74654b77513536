//! Builds the servers for warm reruns, once for each compiler. Without one, all runs are fresh.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::cache::{Cache, Key};
use super::job::{Job, UTF8_LOCALE, run_tool};
use super::options::BuildOptions;
use crate::protocol::Launch;
use crate::server_kind::ServerKind;
use crate::{BuildError, Ending, Language, Program, Runner};

/// Each file's name with its text.
macro_rules! sources {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../servers/", $folder, $name)))),*]
    };
}

const NATIVE: &[(&str, &str)] = sources!("": "native.c", "rewind.h");
const JVM: &[(&str, &str)] = sources!("java/": "ClassFile.java", "Program.java", "Run.java",
    "Runtime.java", "Server.java", "Settings.java", "Threads.java");

const NATIVE_OBJECT: &str = "boyi-server.o";
const JVM_CLASSES: &str = "classes";

/// The servers need `/proc`, and a supervisor that adopts the processes which they leave.
fn are_wanted(options: &BuildOptions) -> bool {
    options.warm && cfg!(target_os = "linux")
}

/// Has a C or C++ `job` link the server into its program.
pub(super) fn link_into(job: &mut Job, options: &BuildOptions) -> Option<ServerKind> {
    if !are_wanted(options) || !matches!(job.source.language, Language::C | Language::Cpp) {
        return None;
    }
    let object = build(&job.compiler, NATIVE, NATIVE_OBJECT, options, |launch, stage| {
        // Without the PLT, no call binds its name late, on the program's stack.
        let flags = ["-c", "-x", "c", "-O1", "-fPIC", "-fno-plt", "-fno-stack-protector", "-o"];
        let launch = launch.in_folder(env::current_dir().ok()?).args(flags);
        Some(launch.arg(stage.join(NATIVE_OBJECT)).arg(stage.join("native.c")))
    })?;
    job.key.add(object.as_os_str().as_bytes());
    job.server_object = Some(object);
    Some(ServerKind::Native)
}

/// Whether a build failed because the server would not link.
pub(super) fn is_to_blame(error: &BuildError) -> bool {
    matches!(error, BuildError::Compile { message, .. } if message.contains(NATIVE_OBJECT))
}

/// The server that runs in the interpreter or the JVM of a built `program`.
pub(super) fn beside(program: &Program, options: &BuildOptions) -> Option<ServerKind> {
    match program.language.filter(|_| are_wanted(options))? {
        Language::Python => Some(ServerKind::Python),
        Language::Java | Language::Kotlin => {
            let javac = fs::canonicalize(&program.launch.executable).ok()?.with_file_name("javac");
            let classes = build(&javac, JVM, JVM_CLASSES, options, |launch, stage| {
                fs::create_dir(stage.join(JVM_CLASSES)).ok()?;
                let launch = (launch.in_folder(stage).env("LC_ALL", UTF8_LOCALE))
                    .args(["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"])
                    .args(["-proc:none", "-d", JVM_CLASSES]);
                Some(launch.args(JVM.iter().map(|(name, _)| name)))
            });
            classes.map(|classes| ServerKind::Jvm { classes })
        }
        _ => None,
    }
}

/// The path of `product` in the cache. `command` completes the launch, given the sources' folder.
fn build(
    compiler: &Path,
    sources: &[(&str, &str)],
    product: &str,
    options: &BuildOptions,
    command: impl FnOnce(Launch, &Path) -> Option<Launch>,
) -> Option<PathBuf> {
    let (mut key, file) = (Key::new(), fs::metadata(compiler).ok()?);
    key.add(compiler.as_os_str().as_bytes());
    key.add(format!("{} {} {}", file.ino(), file.size(), file.mtime()));
    sources.iter().for_each(|(_, text)| key.add(text));
    let cache = Cache::open(options.cache_dir.as_deref()).ok()?;
    let (entry, stage) = (cache.entry(&key), cache.stage.path());
    if !cache.holds(&entry, product) {
        sources.iter().try_for_each(|(name, text)| fs::write(stage.join(name), text)).ok()?;
        let run =
            run_tool(&mut Runner::new().ok()?, command(Launch::new(compiler), stage)?).ok()?;
        if run.ending != Ending::Finished || !stage.join(product).exists() {
            return None;
        }
        cache.publish(&entry, product).ok()?;
    }
    Some(entry.join(product))
}
