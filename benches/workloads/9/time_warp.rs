//! Finds the recorded gesture that is nearest to each new one, by dynamic time warping in a band.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod gestures {
    const BAND: usize = 12;
    const FAR: u32 = u32::MAX / 2;

    fn centred(samples: &[i16]) -> Vec<i32> {
        let mean = samples.iter().map(|&sample| sample as i32).sum::<i32>() / samples.len() as i32;
        samples.windows(3).map(|three| (three[0] as i32 + 2 * three[1] as i32 + three[2] as i32) / 4 - mean).collect()
    }

    /// Gives up once the distance cannot be less than `limit`.
    fn distance(a: &[i32], b: &[i32], limit: u32) -> Option<u32> {
        let (mut above, mut row) = (vec![FAR; b.len() + 1], vec![FAR; b.len() + 1]);
        above[0] = 0;
        for (i, &sample) in a.iter().enumerate() {
            row.fill(FAR);
            let mut least = FAR;
            for j in i.saturating_sub(BAND)..b.len().min(i + BAND + 1) {
                row[j + 1] = sample.abs_diff(b[j]) + above[j].min(above[j + 1]).min(row[j]);
                least = least.min(row[j + 1]);
            }
            if least >= limit {
                return None;
            }
            std::mem::swap(&mut above, &mut row);
        }
        Some(above[b.len()]).filter(|&total| total < limit)
    }

    #[requires(len >= 3)]
    pub fn classify(recorded: &[i16], fresh: &[i16], len: usize) -> Vec<usize> {
        let known: Vec<Vec<i32>> = recorded.chunks_exact(len).map(centred).collect();
        let mut labels = Vec::new();
        for gesture in fresh.chunks_exact(len) {
            let (gesture, mut best) = (centred(gesture), (FAR, 0));
            for (label, other) in known.iter().enumerate() {
                if let Some(total) = distance(&gesture, other, best.0) {
                    best = (total, label);
                }
            }
            labels.push(best.1);
        }
        labels
    }
}

fn main() {
    let (seed, len) = (&mut 14, std::hint::black_box(96));
    let mut waves = |count: usize| {
        let sample = |at: usize| (((at % len * (2 + at / len % 7)) as f64 / 30.0).sin() * 900.0) as i16 + below(seed, 200) as i16;
        (0..count * len).map(sample).collect::<Vec<i16>>()
    };
    let (recorded, fresh) = (waves(21), waves(10));
    report("time_warp", (), |_| gestures::classify(&recorded, &fresh, len));
}
