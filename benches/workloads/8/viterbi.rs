//! Encodes bits with a convolutional code of rate one half, and decodes noisy symbols by Viterbi's method.

mod harness;
use harness::{below, random, report};

#[stipula::contracts]
pub mod code {
    const STATES: usize = 64;
    const TAPS: [usize; 2] = [0o171, 0o133];

    fn level(register: usize, tap: usize) -> u8 {
        if (register & TAPS[tap]).count_ones() % 2 == 1 { 255 } else { 0 }
    }

    pub fn encode(bits: &[bool]) -> Vec<u8> {
        let (mut register, mut symbols) = (0, Vec::with_capacity(2 * bits.len()));
        for &bit in bits {
            register = (register << 1 | bit as usize) % (2 * STATES);
            symbols.push(level(register, 0));
            symbols.push(level(register, 1));
        }
        symbols
    }

    pub fn decode(symbols: &[u8]) -> Vec<bool> {
        let mut expected = [[0u8; 2]; 2 * STATES];
        for (register, pair) in expected.iter_mut().enumerate() {
            *pair = [level(register, 0), level(register, 1)];
        }
        let (mut costs, mut choices) = ([10_000u32; STATES], Vec::new());
        costs[0] = 0;
        for pair in symbols.chunks_exact(2) {
            let distance = |want: [u8; 2]| pair[0].abs_diff(want[0]) as u32 + pair[1].abs_diff(want[1]) as u32;
            let (mut next, mut chosen) = ([0; STATES], 0u64);
            for state in 0..STATES {
                let low = costs[state / 2] + distance(expected[state]);
                let high = costs[state / 2 + STATES / 2] + distance(expected[state + STATES]);
                next[state] = low.min(high);
                if high < low {
                    chosen |= 1 << state;
                }
            }
            costs = next;
            choices.push(chosen);
        }
        let mut state = 0;
        for other in 1..STATES {
            if costs[other] < costs[state] {
                state = other;
            }
        }
        let mut bits = vec![false; choices.len()];
        for (bit, chosen) in bits.iter_mut().zip(&choices).rev() {
            *bit = state % 2 == 1;
            state = state / 2 + (chosen >> state & 1) as usize * (STATES / 2);
        }
        bits
    }
}

fn main() {
    let (seed, bits) = (&mut 6, random(7, 3000, |bits| bits % 2 == 1));
    let noisy = |symbol: u8| symbol.abs_diff(below(seed, 150) as u8);
    let symbols: Vec<u8> = code::encode(&bits).into_iter().map(noisy).collect();
    report("viterbi", (), |_| code::decode(&symbols));
}
