//! What the supervisor needs from Linux, mostly through `/proc`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::RecvFlags;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::idleness::{Activity, Load};

pub(crate) const MAXRSS_UNIT: u64 = 1024;
pub(crate) const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
/// Servers for warm reruns need two things that Linux has: `/proc`, through which a server opens
/// our pipes, and a way for the supervisor to adopt the orphans that a run leaves.
pub(crate) const HAS_SERVERS: bool = true;

pub(crate) fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

pub(crate) fn file_in_memory() -> Option<File> {
    memfd_create("input", MemfdFlags::CLOEXEC).ok().map(File::from)
}

/// Asks for pages of 2 MiB under a large block of memory. Filling it then takes far fewer page
/// faults, which are a fifth of the time of solving a large input.
#[allow(unsafe_code)]
pub fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    let first_page = block.map_addr(|address| address - address % page_size());
    // SAFETY: this advice changes no contents, and the call fails harmlessly on a wrong range.
    unsafe {
        libc::madvise(first_page.cast(), bytes + block.addr() % page_size(), libc::MADV_HUGEPAGE)
    };
}

/// The core on which the calling thread is running.
pub(crate) fn present_core() -> Option<usize> {
    Some(sched_getcpu()).filter(|&core| core < CpuSet::MAX_CPU)
}

/// While this lives, the thread that made it runs on one core only.
pub(crate) struct HeldOnCore {
    allowed: CpuSet,
}

impl HeldOnCore {
    pub(crate) fn new(core: usize) -> Option<Self> {
        let allowed = sched_getaffinity(None).ok()?;
        sched_setaffinity(None, &only(core)).ok()?;
        Some(Self { allowed })
    }
}

impl Drop for HeldOnCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.allowed);
    }
}

/// Lets the first thread of each process below `supervisor` run only on `core`.
pub(crate) fn tie_descendants(supervisor: Pid, core: usize) {
    for process in descendants(supervisor) {
        let _ = sched_setaffinity(Some(process), &only(core));
    }
}

fn only(core: usize) -> CpuSet {
    let mut cores = CpuSet::new();
    cores.set(core);
    cores
}

pub(crate) fn own_children() -> Vec<Pid> {
    children(getpid())
}

pub(crate) fn sample(_leader: Pid, memory_limit: u64) -> Load {
    let mut sample = Load::default();
    let processes = descendants(getpid());
    let (mut ticks, mut largest, mut total) = (0, 0, 0);
    // A parent's time includes that of its ended children. Parents are read first, so a child that
    // ends meanwhile is missed for one sample and never counted twice.
    for &process in &processes {
        let Some(stat) = Stat::read(&folder_of(process)) else { continue };
        ticks += stat.cpu_ticks;
        largest = stat.resident.max(largest);
        total += stat.resident;
        sample.runnable = sample.runnable
            || stat.runnable
            || threads(process).any(|thread| Stat::read(&thread).is_some_and(|stat| stat.runnable));
    }
    sample.cpu_time = Duration::from_millis(ticks * 1000 / clock_ticks_per_second().max(1));
    sample.memory = largest;
    // Forked processes share pages, so `total` may count a page twice. The exact count is slow, and
    // is taken only when it decides the verdict.
    if largest <= memory_limit && total > memory_limit {
        let shares = || processes.iter().copied().filter_map(proportional_memory).sum::<u64>();
        // Count twice and take the lesser, since a fork or an exit during a count can inflate it.
        sample.memory = largest.max(shares().min(shares()));
    }
    sample
}

/// What the processes below `supervisor` are doing. `input_inode` identifies the pipe of their
/// standard input.
pub(crate) fn activity(supervisor: Pid, input_inode: u64) -> Activity {
    let mut processes = children(supervisor);
    let (mut visited, mut sleeps) = (0, Vec::new());
    while let Some(&process) = processes.get(visited) {
        visited += 1;
        for thread in threads(process) {
            if Stat::read(&thread).is_none_or(|stat| stat.runnable) {
                return Activity::Working;
            }
            sleeps.push(Sleep::of(&thread, input_inode).unwrap_or(Sleep::Unknown));
        }
        for child in children(process) {
            if !processes.contains(&child) {
                processes.push(child);
            }
        }
    }
    let only = |kinds: &[Sleep]| sleeps.iter().all(|sleep| kinds.contains(sleep));
    if sleeps.is_empty() {
        // The supervisor has yet to start the program, or to report its end.
        Activity::Working
    } else if only(&[Sleep::ForChild, Sleep::Other]) {
        Activity::Sleeping
    } else if only(&[Sleep::ForInput, Sleep::ForChild])
        // The last process must be the reader. A parent whose child has just exited still looks as
        // if it were waiting, but is about to wake.
        && sleeps.last() == Some(&Sleep::ForInput)
        && sleeps.iter().filter(|&&sleep| sleep == Sleep::ForInput).count() == 1
    {
        Activity::OnlyReading
    } else {
        Activity::Reading
    }
}

/// What a sleeping thread is waiting for.
#[derive(Clone, Copy, PartialEq)]
enum Sleep {
    ForInput,
    /// For input or some other event, as Node.js does.
    ForEvents,
    ForChild,
    Other,
    Unknown,
}

impl Sleep {
    fn of(thread: &Path, input_inode: u64) -> Option<Self> {
        // The number of the system call and then its arguments, as in proc_pid_syscall(5).
        let call = fs::read_to_string(thread.join("syscall")).ok()?;
        let mut words = call.split_ascii_whitespace();
        let number: libc::c_long = words.next()?.parse().ok()?;
        let file = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
        let is_input = || {
            let target = fs::read_link(thread.join(format!("fd/{file}")));
            target.is_ok_and(|target| target == Path::new(&format!("pipe:[{input_inode}]")))
        };
        let watches_input = || {
            let watched = fs::read_to_string(thread.join(format!("fdinfo/{file}")));
            watched.is_ok_and(|watched| watched.contains(&format!(" ino:{input_inode:x} ")))
        };
        Some(match number {
            libc::SYS_read | libc::SYS_readv if is_input() => Self::ForInput,
            libc::SYS_wait4 | libc::SYS_waitid => Self::ForChild,
            _ if watches_input() => Self::ForEvents,
            _ => Self::Other,
        })
    }
}

struct Stat {
    runnable: bool,
    parent: u64,
    /// Includes the children that the process has collected.
    cpu_ticks: u64,
    resident: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The second field is the name in brackets, which may hold anything.
        let after_name = str::from_utf8(bytes.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        Some(Self {
            runnable: matches!(*fields.first()?, "R" | "D"),
            parent: number(4)?,
            cpu_ticks: (14..=17).map(number).sum::<Option<u64>>()?,
            resident: number(24)? * page_size() as u64,
        })
    }
}

fn folder_of(process: Pid) -> PathBuf {
    format!("/proc/{}", process.as_raw_pid()).into()
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder_of(process).join("task"));
    entries.into_iter().flatten().flatten().map(|entry| entry.path())
}

/// All the processes below `ancestor`, each after its parent.
fn descendants(ancestor: Pid) -> Vec<Pid> {
    let (mut processes, mut visited) = (children(ancestor), 0);
    while let Some(&process) = processes.get(visited) {
        visited += 1;
        for child in children(process) {
            if !processes.contains(&child) {
                processes.push(child);
            }
        }
    }
    processes
}

fn children(process: Pid) -> Vec<Pid> {
    let parse = |id: &str| Pid::from_raw(id.parse().ok()?);
    if Path::new("/proc/thread-self/children").exists() {
        let lists = threads(process).flat_map(|thread| fs::read_to_string(thread.join("children")));
        return lists.collect::<String>().split_ascii_whitespace().filter_map(parse).collect();
    }
    // Some kernels are built without the `children` files, so check the parent of every process.
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let parent = process.as_raw_pid() as u64;
    entries
        .filter_map(|entry| parse(entry.file_name().to_str()?))
        .filter(|&other| Stat::read(&folder_of(other)).is_some_and(|stat| stat.parent == parent))
        .collect()
}

/// Resident bytes, with each shared page divided among those who share it.
fn proportional_memory(process: Pid) -> Option<u64> {
    let text = fs::read_to_string(folder_of(process).join("smaps_rollup")).ok()?;
    let kib = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(kib.split_ascii_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
