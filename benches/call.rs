//! What a call from Rust into a unit costs, beside a call of the same Rust that is not inlined.

use std::hint::black_box;
use std::time::Instant;

const CALLS: u32 = 2_000_000;
const ROUNDS: usize = 50;

/// The same functions as a unit, and as plain Rust.
macro_rules! twice {
    ({ $($type:item)* } $($function:item)*) => {
        #[stipula::contracts]
        mod unit { $($type)* $($function)* }
        mod rust { $($type)* $(#[inline(never)] $function)* }
    };
}

twice! {
    {
        pub struct Counter {
            pub count: u32,
        }

        pub struct Queue {
            pub data: [u8; 4096],
            pub last: Option<u8>,
        }

        pub struct Reader<'a> {
            pub bytes: &'a [u8],
            pub at: usize,
        }
    }

    pub fn skip(reader: &mut Reader<'_>) {
        reader.at = if reader.at < reader.bytes.len() { reader.at + 1 } else { 0 };
    }

    pub fn add(a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }

    pub fn first(bytes: &[u8]) -> Option<u8> {
        if bytes.is_empty() { None } else { Some(bytes[0]) }
    }

    pub fn tick(counter: &mut Counter) {
        counter.count = counter.count.wrapping_add(1);
    }

    pub fn put(queue: &mut Queue, byte: u8) {
        queue.data[byte as usize] = byte;
        queue.last = Some(byte);
    }

    pub fn peek(queue: &Queue, at: u8) -> u8 {
        queue.data[at as usize]
    }
}

/// The best of several rounds, in nanoseconds a call.
fn time<T>(mut call: impl FnMut(u32) -> T) -> f64 {
    let round = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|at| _ = black_box(call(black_box(at))));
        start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

macro_rules! cases {
    ($side:ident) => {{
        let mut counter = $side::Counter { count: 0 };
        let mut queue = $side::Queue { data: [0; 4096], last: None };
        let mut reader = $side::Reader { bytes: b"bytes", at: 0 };
        [
            ("two integers", time(|at| $side::add(at, 1))),
            ("a slice in, an `Option` out", time(|_| $side::first(black_box(b"bytes")))),
            ("`&mut` of a direct struct", time(|_| $side::tick(black_box(&mut counter)))),
            ("`&mut` of a struct with a slice", time(|_| $side::skip(black_box(&mut reader)))),
            ("`&mut` of 4 KiB and an `Option`", time(|at| $side::put(black_box(&mut queue), at as u8))),
            ("`&` of 4 KiB and an `Option`", time(|at| $side::peek(black_box(&queue), at as u8))),
        ]
    }};
}

fn main() {
    println!("{:32} {:>8} {:>8} {:>8}", "nanoseconds a call", "Rust", "Stipula", "added");
    for ((name, rust), (_, unit)) in cases!(rust).into_iter().zip(cases!(unit)) {
        println!("{name:32} {rust:8.2} {unit:8.2} {:8.2}", unit - rust);
    }
}
