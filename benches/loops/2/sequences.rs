//! Loops over text and lists of numbers.

mod harness;
use harness::{prose, random, time};

#[stipula::contracts]
pub mod sequences {
    pub fn count_words(text: &[u8]) -> (usize, usize) {
        let (mut words, mut lines, mut in_word) = (0, 0, false);
        for &c in text {
            if c == b'\n' {
                lines += 1;
            }
            if c == b' ' || c == b'\n' || c == b'\t' {
                in_word = false;
            } else if !in_word {
                in_word = true;
                words += 1;
            }
        }
        (words, lines)
    }

    pub fn rot13(text: &mut [u8]) {
        for i in 0..text.len() {
            text[i] = match text[i] {
                c @ b'a'..=b'z' => (c - b'a' + 13) % 26 + b'a',
                c @ b'A'..=b'Z' => (c - b'A' + 13) % 26 + b'A',
                c => c,
            };
        }
    }

    #[requires(!needle.is_empty() && needle.len() <= text.len())]
    pub fn occurrences(text: &[u8], needle: &[u8]) -> usize {
        let mut count = 0;
        for start in 0..=text.len() - needle.len() {
            let mut matched = 0;
            while matched < needle.len() && text[start + matched] == needle[matched] {
                matched += 1;
            }
            if matched == needle.len() {
                count += 1;
            }
        }
        count
    }

    #[requires(!key.is_empty())]
    pub fn mask(data: &mut [u8], key: &[u8]) {
        for i in 0..data.len() {
            data[i] ^= key[i % key.len()];
        }
    }

    #[requires(weights.len() == values.len() && weights.len() <= 1000 && !best.is_empty())]
    pub fn knapsack(weights: &[u8], values: &[u16], best: &mut [u32]) -> u32 {
        best.fill(0);
        for item in 0..weights.len() {
            let weight = weights[item] as usize;
            for room in (weight..best.len()).rev() {
                best[room] = best[room].max(best[room - weight] + values[item] as u32);
            }
        }
        best[best.len() - 1]
    }

    #[requires(window > 0 && window <= 1024 && out.len() + window <= samples.len() + 1)]
    pub fn moving_average(samples: &[u16], out: &mut [u16], window: usize) {
        let mut sum = 0u32;
        for i in 0..window - 1 {
            sum += samples[i] as u32;
        }
        for i in 0..out.len() {
            sum += samples[i + window - 1] as u32;
            out[i] = (sum / window as u32) as u16;
            sum -= samples[i] as u32;
        }
    }

    #[requires(kept.len() >= values.len())]
    pub fn in_range(values: &[i32], low: i32, high: i32, kept: &mut [i32]) -> usize {
        let mut count = 0;
        for &value in values {
            if value >= low && value <= high {
                kept[count] = value;
                count += 1;
            }
        }
        count
    }

    pub fn variance(values: &[u32]) -> u64 {
        let mut sum = 0u64;
        for &value in values {
            sum += value as u64;
        }
        let mean = sum / values.len().max(1) as u64;
        let mut squares = 0u64;
        for &value in values {
            let gap = (value as u64).abs_diff(mean);
            squares += gap * gap;
        }
        squares / values.len().max(1) as u64
    }
}

fn main() {
    let text = prose(&mut 1, 65536);
    let (weights, values) = (random(2, 60, |r| r as u8), random(3, 60, |r| r as u16));
    let (samples, numbers) = (random(4, 16384, |r| r as u16), random(5, 65536, |r| r as i32));
    let readings = random(6, 16384, |r| r >> 12);
    time("count_words", sequences::count_words as fn(&[u8]) -> _, (), |f, _| f(&text));
    time("rot13", sequences::rot13 as fn(&mut [u8]), text.clone(), |f, out| f(out));
    time("occurrences", sequences::occurrences as fn(&[u8], &[u8]) -> _, (), |f, _| f(&text, b"north"));
    time("mask", sequences::mask as fn(&mut [u8], &[u8]), text.clone(), |f, out| f(out, &weights[..32]));
    time("knapsack", sequences::knapsack as fn(&[u8], &[u16], &mut [u32]) -> _, vec![0; 2000], |f, out| {
        f(&weights, &values, out)
    });
    time("moving_average", sequences::moving_average as fn(&[u16], &mut [u16], usize), vec![0; 16000], |f, out| {
        f(&samples, out, 25)
    });
    time("in_range", sequences::in_range as fn(&[i32], i32, i32, &mut [i32]) -> _, vec![0; 65536], |f, out| {
        f(&numbers, -1 << 30, 1 << 30, out)
    });
    time("variance", sequences::variance as fn(&[u32]) -> _, (), |f, _| f(&readings));
}
