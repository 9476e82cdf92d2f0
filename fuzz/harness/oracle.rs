//! Runs every program on every case, as plain Rust, and prints what happened. `programs.rs` is generated.

mod programs;

use std::cmp::Ordering;
use std::io::Write;
use std::ops::{Add, Mul, Sub};

/// Rounds and calls that one run may take.
const FUEL: u32 = 400;

struct State {
    fuel: u32,
    case: usize,
    /// The line of the panic in `programs.rs`, or 0 if Stipula would name a line that is not known here.
    line: u32,
    elsewhere: bool,
    /// For each probe: the case, and the values when its first term was greatest.
    extremes: [Option<(usize, Vec<i128>)>; 8],
}

static mut STATE: State = State { fuel: 0, case: 0, line: 0, elsewhere: false, extremes: [const { None }; 8] };

fn state() -> &'static mut State {
    // SAFETY: there is one thread, and no caller keeps the reference across a call.
    unsafe { &mut *&raw mut STATE }
}

fn tick() {
    state().fuel -= 1;
    assert!(state().fuel > 0);
}

fn elsewhere(on: bool) {
    state().elsewhere = on;
}

fn watch(probe: usize, values: &[i128]) {
    let State { extremes, case, .. } = state();
    if extremes[probe].as_ref().is_none_or(|(_, best)| values[0] > best[0]) {
        extremes[probe] = Some((*case, values.to_vec()));
    }
}

#[track_caller]
fn index(value: i128) -> usize {
    usize::try_from(value).unwrap()
}

fn permutation<T: Ord + Copy>(left: &[T], right: &[T]) -> bool {
    let count = |all: &[T], wanted: T| all.iter().filter(|value| **value == wanted).count();
    left.len() == right.len() && left.iter().all(|value| count(left, *value) == count(right, *value))
}

/// Enough for a product of four 128-bit numbers, and a sign.
const LIMBS: usize = 9;

/// Two's complement, low limb first.
#[derive(Clone, Copy, PartialEq)]
struct Wide([u64; LIMBS]);

impl Wide {
    fn new(negative: bool, bits: u128) -> Wide {
        let mut limbs = [if negative { u64::MAX } else { 0 }; LIMBS];
        limbs[..2].copy_from_slice(&[bits as u64, (bits >> 64) as u64]);
        Wide(limbs)
    }

    /// Adds `other * factor`, moved up by `shift` limbs.
    fn add_scaled(mut self, other: Wide, factor: u64, shift: usize) -> Wide {
        let mut carry = 0;
        for at in shift..LIMBS {
            carry += self.0[at] as u128 + other.0[at - shift] as u128 * factor as u128;
            self.0[at] = carry as u64;
            carry >>= 64;
        }
        self
    }
}

impl Add for Wide {
    type Output = Wide;
    fn add(self, other: Wide) -> Wide {
        self.add_scaled(other, 1, 0)
    }
}

impl Sub for Wide {
    type Output = Wide;
    fn sub(self, other: Wide) -> Wide {
        self + Wide(other.0.map(|limb| !limb)) + Wide::new(false, 1)
    }
}

impl Mul for Wide {
    type Output = Wide;
    fn mul(self, other: Wide) -> Wide {
        (0..LIMBS).fold(Wide([0; LIMBS]), |sum, at| sum.add_scaled(self, other.0[at], at))
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Wide) -> Option<Ordering> {
        let negative = ((*self - *other).0[LIMBS - 1] as i64) < 0;
        Some(if negative { Ordering::Less } else { (self != other).cmp(&false) })
    }
}

fn read_case(line: &str) -> Vec<Vec<u64>> {
    let mut words = line.split_whitespace().map(|word| word.parse::<u64>().unwrap());
    let mut arguments = Vec::new();
    while let Some(count) = words.next() {
        arguments.push(words.by_ref().take(count as usize).collect());
    }
    arguments
}

fn main() -> std::io::Result<()> {
    std::panic::set_hook(Box::new(|info| {
        let known = info.location().filter(|place| place.file().ends_with("programs.rs") && !state().elsewhere);
        state().line = known.map_or(0, |place| place.line());
    }));
    let cases: Vec<_> = std::fs::read_to_string("cases")?.lines().map(read_case).collect();
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for (program, entry) in programs::ENTRIES {
        for (case, arguments) in cases.iter().enumerate() {
            (state().fuel, state().case, state().elsewhere) = (FUEL, case, false);
            match programs::call(*entry, arguments) {
                _ if state().fuel == 0 => {}
                (Some(value), after) => writeln!(out, "returns {program} {case} {value} {after:?}")?,
                (None, after) => writeln!(out, "traps {program} {case} {} {after:?}", state().line)?,
            }
        }
        for (probe, extreme) in std::mem::take(&mut state().extremes).into_iter().enumerate() {
            if let Some((case, values)) = extreme {
                writeln!(out, "saw {program} {case} {probe} {values:?}")?;
            }
        }
    }
    out.flush()
}
