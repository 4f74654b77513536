//! Runtimes that collect garbage, and have to be told the memory limit.

use boyi_process::{Launch, Limits, MIB};

/// What the JVM itself needs: its code, its compilers and its class data.
const JVM_OVERHEAD: u64 = 96 * MIB;
/// What Node.js itself needs, with the 48 MiB that it keeps for new objects.
const NODE_OVERHEAD: u64 = 96 * MIB;

const JVM_FLAGS: &[&str] = &[
    "-XX:+UseSerialGC",
    // The performance counters are a file in /tmp, which a killed JVM leaves there.
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisplayVMOutputToStderr",
    // Keeps the exception's name within the tail of standard error.
    "-XX:MaxJavaStackTraceDepth=24",
    "-Djava.io.tmpdir=.",
    "-Dfile.encoding=UTF-8",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runtime {
    Jvm,
    Node,
}

impl Runtime {
    /// Neither garbage nor the runtime itself is held against the program.
    pub(crate) fn configure(self, launch: &mut Launch, limits: &mut Limits) {
        let live = (limits.memory / MIB).clamp(8, 64 << 10);
        let (flags, overhead) = match self {
            Self::Jvm => jvm(live),
            Self::Node => node(live, limits.granted_stack()),
        };
        launch.args.splice(..0, flags.into_iter().map(Into::into));
        limits.memory = limits.memory.saturating_add(overhead);
    }
}

/// The limit goes to the old generation alone, so that one array may fill it.
fn jvm(old: u64) -> (Vec<String>, u64) {
    let young = (old / 8).clamp(4, 256);
    let sizes = [
        format!("-Xmx{}m", old + young),
        format!("-Xms{}m", old.min(256) + young),
        format!("-Xmn{young}m"),
        format!("-Xss{}m", old.min(1024)),
    ];
    let flags = JVM_FLAGS.iter().map(|&flag| flag.to_owned()).chain(sizes);
    (flags.collect(), young * MIB + JVM_OVERHEAD)
}

fn node(old: u64, stack: u64) -> (Vec<String>, u64) {
    // V8 trusts this figure, so it has to leave room for the frames below its own.
    let stack_kib = (stack.min(1024 * MIB) / 8 * 7) >> 10;
    let flags = vec![format!("--max-old-space-size={old}"), format!("--stack-size={stack_kib}")];
    (flags, NODE_OVERHEAD)
}
