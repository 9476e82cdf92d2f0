//! Times blocks beside `lz4_flex`, which is safe Rust.

#[path = "../tests/samples/mod.rs"]
mod samples;

use proven_lz4::{packer, unpacker};
use std::time::Instant;

const LEN: usize = 1 << 20;

/// Megabytes of content a second, in the fastest of many runs.
fn speed(mut run: impl FnMut() -> usize) -> f64 {
    let seconds = |_| {
        let start = Instant::now();
        std::hint::black_box(run());
        start.elapsed().as_secs_f64()
    };
    LEN as f64 / 1e6 / (0..100).map(seconds).fold(f64::MAX, f64::min)
}

fn main() {
    println!("{:6} {:>24} {:>24} {:>24}", "", "pack MB/s, theirs", "unpack MB/s, theirs", "packed bytes, theirs");
    for (name, content) in [("text", samples::text(LEN)), ("runs", samples::runs(LEN)), ("noise", samples::noise(LEN))]
    {
        let (block, mut out) = (lz4_flex::block::compress(&content), vec![0; 2 * LEN]);
        let figures = [
            speed(|| packer::pack(&content, &mut out).unwrap()),
            speed(|| lz4_flex::block::compress_into(&content, &mut out).unwrap()),
            speed(|| unpacker::unpack(&block, &mut out).unwrap()),
            speed(|| lz4_flex::block::decompress_into(&block, &mut out).unwrap()),
            packer::pack(&content, &mut out).unwrap() as f64,
            block.len() as f64,
        ];
        println!("{name:6}{}", figures.map(|figure| format!(" {figure:>11.0}")).concat());
    }
}
