//! AddressSanitizer and UndefinedBehaviorSanitizer: how they are run, and what they found.
//!
//! The sanitizers cost time and memory that a judge would not charge, so a sanitized run gets more
//! of both. Its result is used only if a sanitizer found a fault, or if it passed within the real
//! limits. Otherwise the plain build is run, and decides.

use boyi_process::{Launch, Limits, MIB};

/// A sanitized run's limits on time, memory and stack are multiplied by this. The sanitizers slow a
/// program two to three times, and pad each allocation.
const ALLOWANCE: u32 = 4;
/// AddressSanitizer keeps this much freed memory out of use, to catch a use after free.
const QUARANTINE: u64 = 256 * MIB;
/// A larger stack moves the libraries into the addresses that AddressSanitizer needs for itself.
const LARGEST_STACK: u64 = 1024 * MIB;

/// Leaks are ignored, as at a judge. An abort gets a stack trace, which shows where a check of the
/// C++ library failed. The other options keep a report short, since boyi keeps only the end of
/// standard error.
const ADDRESS_OPTIONS: &str = "detect_leaks=0:handle_abort=1:print_legend=0:malloc_context_size=0:\
                               color=never:stack_trace_format='#%n %S'";
const UNDEFINED_OPTIONS: &str = "halt_on_error=1:color=never";

/// Reports that are not counted as findings: memory ran out, or the program aborted by itself. The
/// plain build decides these.
const NO_FINDINGS: &[&str] = &[
    "ABRT",
    "allocation-size-too-big",
    "calloc-overflow",
    "out-of-memory",
    "rss-limit-exceeded",
    "stack-overflow",
];

/// A stack frame whose path has one of these folders belongs to a sanitizer or a standard library,
/// and not to the user's code.
const LIBRARY_FOLDERS: &[&str] = &[
    "bits",
    "compiler-rt",
    "csu",
    "libio",
    "libsanitizer",
    "libstdc++-v3",
    "nptl",
    "stdlib",
    "string",
    "sysdeps",
];

pub(crate) fn with_options(launch: Launch) -> Launch {
    launch.env("ASAN_OPTIONS", ADDRESS_OPTIONS).env("UBSAN_OPTIONS", UNDEFINED_OPTIONS)
}

pub(crate) fn make_room(launch: &mut Launch, limits: &mut Limits) {
    launch.stack = Some((limits.stack() * u64::from(ALLOWANCE)).min(LARGEST_STACK));
    limits.cpu_time = limits.cpu_time.saturating_mul(ALLOWANCE);
    limits.memory = limits.memory.saturating_mul(ALLOWANCE.into()).saturating_add(QUARANTINE);
}

/// The line in which a sanitizer, or a check of the C++ library, names the fault.
pub(crate) fn finding(stderr: &str) -> Option<String> {
    if let Some(line) = stderr.lines().find(|line| line.contains(": runtime error: ")) {
        return Some(line.to_owned());
    }
    // Use the first frame in the user's code. The summary line names the innermost frame, which is
    // often in `scanf` or in `vector`.
    let place = stderr.lines().find_map(own_frame);
    let placed = |what: &str| place.map(|place| format!("{place}: {what}"));
    if let Some((line, check)) = stderr.lines().find_map(|line| Some((line, library_check(line)?)))
    {
        return placed(&format!("in the C++ library: {check}")).or(Some(line.to_owned()));
    }
    let summary = stderr.lines().find_map(|line| line.strip_prefix("SUMMARY: "))?;
    let kind = summary.strip_prefix("AddressSanitizer: ")?.split(' ').next()?;
    (!NO_FINDINGS.contains(&kind))
        .then(|| placed(&format!("AddressSanitizer: {kind}")).unwrap_or(summary.to_owned()))
}

/// The line in which a sanitizer says that it cannot run on this machine. That must be an error, or
/// the plain build would silently decide every input.
pub(crate) fn failure_to_start(stderr: &str) -> Option<&str> {
    let signs = [
        "error while loading shared libraries",
        "ASan runtime does not come first",
        "ReserveShadowMemoryRange failed",
        "Shadow memory range interleaves",
    ];
    stderr.lines().find(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// The end of a line such as `/usr/include/c++/12/array:9: ...: Assertion 'n < size()' failed.`
fn library_check(line: &str) -> Option<&str> {
    let start = line.find(": Assertion '").or(line.find(": assertion "))?;
    line[..start].contains("/c++/").then(|| &line[start + 2..])
}

/// The source location in one line of a stack trace, unless that location is in a library.
fn own_frame(line: &str) -> Option<&str> {
    let (_, place) = line.strip_prefix('#')?.split_once(' ')?;
    let is_library = place.starts_with(['(', '<'])
        || place.contains("/include/c++/")
        || place.split('/').any(|folder| LIBRARY_FOLDERS.contains(&folder));
    (!is_library).then_some(place)
}
