//! Written code that runs by way of the library, or of a `dyn`.

use std::collections::HashMap;
use std::error::Error;
use std::rc::Rc;
use std::{fmt, io};

#[derive(Debug)]
pub struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!()
    }
}

#[derive(Debug)]
pub struct Plain;

macro_rules! errors {
    ($($name:ident)*) => {$(
        impl Error for $name {}

        impl fmt::Display for $name {
            fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
                Ok(())
            }
        }
    )*};
}

errors!(Bomb Plain);

pub struct Crate<T>(T);

pub fn safe_shared(_: Rc<Crate<Plain>>, _: &Rc<Bomb>) {}

pub fn unsure_shared(_: Rc<Crate<Bomb>>) {}

pub fn unsure_cleared(maps: &mut Vec<HashMap<u8, Bomb>>) {
    maps.clear()
}

pub struct Refusing;

impl io::Write for Refusing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        panic!()
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn unsure_flushed(_: io::BufWriter<Refusing>) {}

impl From<Refusing> for Box<dyn Error + Send + Sync> {
    fn from(_: Refusing) -> Self {
        panic!()
    }
}

pub fn safe_boxed() -> [io::Error; 2] {
    [io::Error::other(Plain), io::Error::other("plain")]
}

pub fn panics_boxed_and_dropped() {
    _ = io::Error::other(Bomb);
}

pub fn panics_converted() -> io::Error {
    io::Error::other(Refusing)
}

pub struct Hook(Box<dyn Fn()>);

pub fn skipped_planting() -> Hook {
    unsafe { Hook(Box::new(|| panic!())) }
}

pub fn unsure_planted(hook: &Hook) {
    hook.0()
}

pub fn safe_lent(to: &mut dyn io::Write) -> io::Result<()> {
    to.write_all(b"a")
}

pub fn skipped_naming() -> &'static str {
    module_path!()
}

/// No macro of `std` calls it.
fn safe_shift(by: u8) -> u8 {
    1 << by
}

pub fn safe_shifted() -> u8 {
    safe_shift(7)
}

static CALLS: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(0);

/// No one call shows it.
pub fn open_after_other_calls(_: u8) {
    assert!(CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 5);
}
