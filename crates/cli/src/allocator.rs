//! Where memory comes from, and what happens when the system refuses it.
//!
//! By default Rust aborts, as under `ulimit -v`. boyi treats that like any other limit that is
//! reached: it prints the cause and exits with 3.

#![allow(unsafe_code, reason = "allocating is a sixth of `verify`, and more of `guess`")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use libmimalloc_sys::{
    mi_option_allow_thp, mi_option_arena_reserve, mi_option_set, mi_process_init,
};
use mimalloc::MiMalloc;

const MESSAGE: &str = "error: out of memory: the system refused more.\n\
    Raise its limit, such as `ulimit -v`, or keep boyi's own below it with --budget-mib.\n";

/// Blocks up to this size come from mimalloc, which is faster for them. Larger ones come from the
/// system, which can grow a table in place where mimalloc would need twice the memory.
const SMALL_BLOCK: usize = 64 << 10;
/// A block of this many bytes holds at least one whole huge page, wherever it begins.
const LARGE_BLOCK: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

// SAFETY: the loader calls each function in these sections before the first allocation, and this
// one only sets options.
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
static BEFORE_MAIN: extern "C" fn() = reserve_little;

/// By default mimalloc reserves 1 GiB of addresses, which `ulimit -v` counts as memory in use. It
/// also asks for huge pages, which add 4 MiB to the peak memory of every program that boyi starts.
extern "C" fn reserve_little() {
    const ARENA_KIB: std::ffi::c_long = 32 << 10;
    // SAFETY: no other thread exists yet.
    unsafe {
        // Start it first. If it starts with `allow_thp` off, it forbids huge pages to the whole
        // process and its children, and large tables of the search are much slower without them.
        mi_process_init();
        mi_option_set(mi_option_allow_thp, 0);
        mi_option_set(mi_option_arena_reserve, ARENA_KIB);
    }
}

/// Picks an allocator by the size of the block. If that fails, it prints `MESSAGE` and exits.
struct BySize;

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

/// The allocator that serves blocks of `bytes`.
#[inline]
fn source_of(bytes: usize) -> &'static dyn GlobalAlloc {
    if bytes <= SMALL_BLOCK { &MiMalloc } else { &System }
}

// SAFETY: each block comes from one of two sound allocators, and goes back to the same one, since
// its size alone chooses between them.
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the promises that this call needs.
        granted(unsafe { source_of(layout.size()).alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { source_of(layout.size()).alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if (layout.size() <= SMALL_BLOCK) == (new_size <= SMALL_BLOCK) {
            // SAFETY: as for `alloc`.
            let moved = unsafe { source_of(new_size).realloc(block, layout, new_size) };
            return granted(moved, new_size);
        }
        // SAFETY: the caller promises that `new_size` suits the alignment, and that `block` has
        // `layout`. The new block is apart from it, and is never null.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
            self.dealloc(block, layout);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { source_of(layout.size()).dealloc(block, layout) }
    }
}
