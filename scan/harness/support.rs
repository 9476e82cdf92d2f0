// The fixed part of the program that calls a scanned crate. It reads one case at a time, and answers each on a line.
// Unless it has an argument, it does so only if it can confine itself.
#![allow(warnings, arithmetic_overflow, unconditional_panic)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MAX_BYTES: usize = 256 << 20;
const MAX_MILLISECONDS: u64 = 500;

static BYTES: AtomicUsize = AtomicUsize::new(0);
/// Odd while a case runs.
static CLOCK: AtomicUsize = AtomicUsize::new(0);
static PANIC: Mutex<String> = Mutex::new(String::new());

struct Capped;

#[global_allocator]
static ALLOCATOR: Capped = Capped;

unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if BYTES.fetch_add(layout.size(), Relaxed).saturating_add(layout.size()) > MAX_BYTES {
            BYTES.store(0, Relaxed);
            std::process::exit(1);
        }
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        System.dealloc(pointer, layout)
    }
}

struct Tape {
    numbers: Vec<i128>,
    at: Cell<usize>,
    /// All the arguments of the last call are made.
    is_ready: Cell<bool>,
}

impl Tape {
    fn next(&self) -> i128 {
        self.numbers[self.at.replace(self.at.get() + 1)]
    }

    fn text(&self) -> String {
        (0..self.next()).filter_map(|_| char::from_u32(self.next() as u32)).collect()
    }

    /// Does `work` as often as the tape says, on the same part of it.
    fn repeat(&self, mut work: impl FnMut() -> Option<()>) -> Option<()> {
        let (times, start) = (self.next(), self.at.get());
        (0..times).try_for_each(|_| {
            self.at.set(start);
            work()
        })
    }

    fn list<T>(&'static self, make: fn(&'static Tape) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        (0..self.next()).try_for_each(|_| self.repeat(|| Some(all.push(make(self)?))))?;
        Some(all)
    }

    fn scalars<T: Clone>(&'static self, make: fn(&'static Tape) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        for _ in 0..self.next() {
            let times = self.next() as usize;
            all.append(&mut vec![make(self)?; times]);
        }
        Some(all)
    }

    fn call<T>(&self, call: impl FnOnce() -> T) {
        self.is_ready.set(true);
        let result = call();
        self.is_ready.set(false);
        std::mem::forget(result);
    }
}

fn serve() -> Option<()> {
    let mut input = std::io::stdin().lock();
    let mut number = || {
        let mut bytes = [0; 16];
        input.read_exact(&mut bytes).ok().map(|()| i128::from_le_bytes(bytes))
    };
    loop {
        let numbers = (0..number()?).map(|_| number()).collect::<Option<_>>()?;
        let tape: &'static Tape = Box::leak(Box::new(Tape { numbers, at: Cell::new(0), is_ready: Cell::new(false) }));
        CLOCK.fetch_add(1, Relaxed);
        let answer = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(tape))) {
            Ok(Some(())) => "returned".to_owned(),
            Err(_) if tape.is_ready.get() => PANIC.lock().ok()?.clone(),
            _ => "declined".to_owned(),
        };
        std::io::stderr().write_all(format!("\n\u{1}{answer}\n").as_bytes()).ok()?;
        CLOCK.fetch_add(1, Relaxed);
    }
}

fn main() {
    std::panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let (file, line, column) = info.location().map_or(("", 0, 0), |own| (own.file(), own.line(), own.column()));
        // The answers to a whole batch must fit in a pipe.
        let message: String = message.unwrap_or_default().replace(char::is_control, " ").chars().take(100).collect();
        *PANIC.lock().unwrap() = format!("{line}\t{column}\t{message}\t{file}");
    }));
    let server = std::thread::Builder::new().stack_size(64 << 20).spawn(|| {
        if std::env::args().len() == 1 && !confine() {
            std::process::exit(1);
        }
        serve();
        std::process::exit(0)
    });
    while server.is_ok() {
        let before = CLOCK.load(Relaxed);
        std::thread::sleep(std::time::Duration::from_millis(MAX_MILLISECONDS));
        if before % 2 == 1 && CLOCK.load(Relaxed) == before {
            std::process::exit(1);
        }
    }
}
