//! Decodes frames of sensor readings, removes their spikes, and summarises each channel.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod sensors {
    #[derive(Clone, Copy, Hash)]
    pub struct Summary {
        pub least: i16,
        pub most: i16,
        pub mean: i32,
        pub energy: u64,
        pub crossings: u32,
    }

    fn channel(frames: &[u8], channels: usize, which: usize) -> Vec<i16> {
        let mut readings = Vec::with_capacity(frames.len() / (2 * channels));
        for frame in frames.chunks_exact(2 * channels) {
            readings.push(i16::from_le_bytes([frame[2 * which], frame[2 * which + 1]]));
        }
        readings
    }

    fn without_spikes(readings: &[i16]) -> Vec<i16> {
        let mut smooth = Vec::new();
        for three in readings.windows(3) {
            let (low, high) = (three[0].min(three[1]), three[0].max(three[1]));
            smooth.push(three[2].clamp(low, high));
        }
        smooth
    }

    fn summarise(readings: &[i16]) -> Option<Summary> {
        let first = *readings.first()?;
        let (mut least, mut most, mut sum) = (first, first, 0i64);
        for &reading in readings {
            least = least.min(reading);
            most = most.max(reading);
            sum += reading as i64;
        }
        let mean = (sum / readings.len() as i64) as i32;
        let (mut energy, mut crossings, mut was_above) = (0u64, 0, false);
        for &reading in readings {
            let gap = reading as i32 - mean;
            energy += (gap as i64 * gap as i64) as u64;
            if (gap > 0) != was_above {
                crossings += 1;
            }
            was_above = gap > 0;
        }
        Some(Summary { least, most, mean, energy, crossings })
    }

    #[requires(channels > 0 && channels <= 64)]
    pub fn summaries(frames: &[u8], channels: usize) -> Vec<Summary> {
        let mut all = Vec::new();
        for which in 0..channels {
            if let Some(summary) = summarise(&without_spikes(&channel(frames, channels, which))) {
                all.push(summary);
            }
        }
        all
    }
}

fn main() {
    let seed = &mut 8;
    let reading = |at: usize| ((at as f64 / 700.0).sin() * 3000.0) as i16 + (next(seed) % 400) as i16;
    let frames: Vec<u8> = (0..120_000).map(reading).flat_map(i16::to_le_bytes).collect();
    report("sensor_stats", (), |_| sensors::summaries(&frames, std::hint::black_box(6)));
}
