//! The system's allocator, with huge pages for large blocks and a clear end when memory is refused.
//!
//! By default Rust aborts, as under `ulimit -v`. boyi treats that like any other limit that is
//! reached: it prints the cause and exits with 3.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

const MESSAGE: &str = "error: out of memory: the system refused more.\n\
    Raise its limit, such as `ulimit -v`, or keep boyi's own below it with --budget-mib.\n";

/// A block of this many bytes holds at least one whole huge page, wherever it begins.
const LARGE_BLOCK: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

/// Wraps the system's allocator. If an allocation fails, it prints `MESSAGE` and exits.
struct Explaining;

#[inline]
fn granted(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        refused();
    }
    if bytes >= LARGE_BLOCK {
        boyi_process::prefer_huge_pages(block, bytes);
    }
    block
}

/// Prints the message and exits. It must not allocate, and only the first thread to fail prints.
#[cold]
fn refused() -> ! {
    static HAS_SPOKEN: AtomicBool = AtomicBool::new(false);
    if !HAS_SPOKEN.swap(true, Ordering::SeqCst) {
        let _ = std::io::stderr().write_all(MESSAGE.as_bytes());
    }
    std::process::exit(3)
}

// SAFETY: every call goes unchanged to the system's allocator, and its result is returned unchanged.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the promises that this call needs.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
