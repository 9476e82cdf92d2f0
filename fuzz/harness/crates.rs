//! Calls each program on each input, and prints a line for each call: what was noted before any panic, a `|`, and what was
//! noted as the panic unwound, with the memory that was not freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::{Debug, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const INPUTS: [(u32, u32); 8] = [(0, 0), (1, 2), (2, 7), (5, 3), (4, 4), (13, 1), (u32::MAX, 6), (1000, 77777)];

/// A sum over the sizes and alignments of the blocks that are in use.
static LIVE: AtomicUsize = AtomicUsize::new(0);
static NEXT: AtomicUsize = AtomicUsize::new(0);
/// It has room enough, so that writing to it allocates nothing.
static NOTES: Mutex<String> = Mutex::new(String::new());

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(layout.size() * 1000 + layout.align(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size() * 1000 + layout.align(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn note(event: u32) {
    show(&event);
}

/// Notes a value, and gives a number that depends on it.
pub fn show(value: &impl Debug) -> u32 {
    let mut notes = NOTES.lock().unwrap();
    let start = notes.len();
    if start < notes.capacity() / 2 {
        write!(notes, "{value:?} ").unwrap();
    }
    notes[start..].bytes().map(u32::from).sum()
}

/// It is noted at its end, even after a panic.
pub struct Shown<T: Debug>(pub T);

impl<T: Debug> Drop for Shown<T> {
    fn drop(&mut self) {
        show(&self.0);
    }
}

fn print_notes(leaked: usize) {
    let mut notes = NOTES.lock().unwrap();
    println!("{notes}{}", if leaked == 0 { "" } else { "leaks" });
    notes.clear();
}

fn go_on() {
    loop {
        let case = NEXT.fetch_add(1, Relaxed);
        let Some(call) = crate::PROGRAMS.get(case / INPUTS.len()) else { std::process::exit(0) };
        let ((a, b), live) = (INPUTS[case % INPUTS.len()], LIVE.load(Relaxed));
        drop(std::panic::catch_unwind(|| call(a, b)));
        print_notes(LIVE.load(Relaxed).wrapping_sub(live));
    }
}

pub fn main() {
    NOTES.lock().unwrap().reserve(1 << 20);
    NEXT.store(std::env::args().nth(1).unwrap().parse::<usize>().unwrap() * INPUTS.len(), Relaxed);
    println!("{}", INPUTS.len());
    std::panic::set_hook(Box::new(|panic| {
        let is_alarm = panic.payload_as_str().is_some_and(|text| text.contains("PROVEN"));
        NOTES.lock().unwrap().push_str(if is_alarm { "a proven check fails | " } else { "panics | " });
        // The program would end when the hook returns, so another thread takes over.
        if cfg!(panic = "abort") {
            print_notes(0);
            // It waits, so that it counts none of this thread's memory.
            let held = NOTES.lock();
            std::thread::spawn(|| {
                drop(NOTES.lock());
                go_on()
            });
            drop(held);
            loop {
                std::thread::park();
            }
        }
    }));
    go_on();
}
