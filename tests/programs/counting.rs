//! An allocator that counts, and stops a program which frees a block twice or with another layout than it was given.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static MADE: AtomicUsize = AtomicUsize::new(0);
static LIVE: AtomicUsize = AtomicUsize::new(0);

/// Room before each block for its layout, and the most alignment that the programs ask for.
const HEADER: usize = 128;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        MADE.fetch_add(1, Relaxed);
        LIVE.fetch_add(1, Relaxed);
        unsafe {
            let start = System.alloc(Layout::from_size_align_unchecked(layout.size() + HEADER, HEADER));
            start.cast::<[usize; 2]>().write([layout.size(), layout.align()]);
            start.add(HEADER)
        }
    }

    /// Memory is spoiled and never used again, so that a use after this shows.
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(1, Relaxed);
        unsafe {
            if block.sub(HEADER).cast::<[usize; 2]>().replace([0, 0]) != [layout.size(), layout.align()] {
                std::process::abort();
            }
            block.write_bytes(0xDD, layout.size());
        }
    }
}

/// How many blocks `work` allocates. It must free as many.
#[track_caller]
pub fn allocations(work: impl FnOnce()) -> usize {
    let (made, live) = (MADE.load(Relaxed), LIVE.load(Relaxed));
    work();
    assert_eq!(LIVE.load(Relaxed), live, "blocks are leaked");
    MADE.load(Relaxed) - made
}
