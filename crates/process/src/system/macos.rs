//! What the supervisor needs from macOS, where it can follow only the program's process group.

use std::fs::File;
use std::mem;
use std::time::Duration;

use rustix::net::RecvFlags;
use rustix::process::Pid;

use crate::idleness::{Activity, Load};

pub(crate) const MAXRSS_UNIT: u64 = 1;
pub(crate) const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
pub(crate) const HAS_SERVERS: bool = false;

pub(crate) fn adopt_orphans() {}

/// Does nothing, since macOS takes no such advice.
pub fn prefer_huge_pages(_block: *mut u8, _bytes: usize) {}

/// macOS cannot tie a thread to a core, so this gives none, and the next two items do nothing.
pub(crate) fn present_core() -> Option<usize> {
    None
}

pub(crate) struct HeldOnCore;

impl HeldOnCore {
    pub(crate) fn new(_core: usize) -> Option<Self> {
        None
    }
}

pub(crate) fn tie_descendants(_supervisor: Pid, _core: usize) {}

pub(crate) fn file_in_memory() -> Option<File> {
    None
}

/// Orphans are not adopted, so there is no child but the program itself.
pub(crate) fn own_children() -> Vec<Pid> {
    Vec::new()
}

pub(crate) fn sample(leader: Pid, _memory_limit: u64) -> Load {
    let mut sample = Load::default();
    for task in group_members(leader).into_iter().filter_map(task_info) {
        sample.cpu_time += from_mach_time(task.pti_total_user + task.pti_total_system);
        // Take the largest process and not the sum. Forked processes share pages, so the sum could
        // exceed the memory limit when the real use does not.
        sample.memory = sample.memory.max(task.pti_resident_size);
        sample.runnable |= task.pti_numrunning > 0;
    }
    sample
}

/// What the processes below `supervisor` are doing. macOS does not say what a thread waits for.
#[allow(unsafe_code)]
pub(crate) fn activity(supervisor: Pid, _input_inode: u64) -> Activity {
    let mut ids = [0_i32; 4];
    let size = size_of_val(&ids) as i32;
    // SAFETY: the call writes at most `size` bytes of ids. libproc has no safe wrapper here.
    unsafe { libc::proc_listchildpids(supervisor.as_raw_pid(), ids.as_mut_ptr().cast(), size) };
    match Pid::from_raw(ids[0]) {
        Some(leader) if !sample(leader, u64::MAX).runnable => Activity::Reading,
        _ => Activity::Working,
    }
}

#[allow(unsafe_code)]
fn group_members(leader: Pid) -> Vec<i32> {
    let mut ids = [0; 256];
    let size = size_of_val(&ids) as i32;
    // SAFETY: the call writes at most `size` bytes of ids. libproc has no safe wrapper here.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), ids.as_mut_ptr().cast(), size) };
    ids.into_iter().filter(|&id| id > 0).collect()
}

#[allow(unsafe_code)]
fn task_info(id: i32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the struct holds only integers, and the call writes at most `size` bytes of it.
    unsafe {
        let mut info: libc::proc_taskinfo = mem::zeroed();
        let written =
            libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size);
        (written == size).then_some(info)
    }
}

/// CPU times come in clock ticks, which are nanoseconds on Intel only.
// libc points to another crate for this one call, which is not worth a dependency.
#[allow(unsafe_code, deprecated)]
fn from_mach_time(ticks: u64) -> Duration {
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call only fills in `base`.
    unsafe { libc::mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks.saturating_mul(base.numer.into()) / u64::from(base.denom.max(1)))
}
