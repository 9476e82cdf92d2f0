//! Filters audio through two biquads, packs it as four-bit differences, and unpacks it.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod audio {
    const MOVES: [i8; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
    const STEPS: [i32; 89] = {
        let (mut steps, mut i) = ([7; 89], 1);
        while i < 89 {
            steps[i] = steps[i - 1] + 1 + steps[i - 1] / 11;
            i += 1;
        }
        steps
    };

    struct Biquad {
        feed: [i32; 3],
        back: [i32; 2],
        inputs: [i32; 2],
        outputs: [i32; 2],
    }

    impl Biquad {
        fn step(&mut self, x: i16) -> i16 {
            let mut sum = self.feed[0] as i64 * x as i64;
            for i in 0..2 {
                sum += self.feed[i + 1] as i64 * self.inputs[i] as i64 - self.back[i] as i64 * self.outputs[i] as i64;
            }
            let y = (sum >> 14).clamp(-32768, 32767) as i16;
            self.inputs = [x as i32, self.inputs[0]];
            self.outputs = [y as i32, self.outputs[0]];
            y
        }
    }

    #[derive(Default)]
    struct Predictor {
        value: i32,
        index: usize,
    }

    impl Predictor {
        fn decode(&mut self, code: u8) -> i16 {
            let step = STEPS[self.index];
            let mut difference = step >> 3;
            for bit in 0..3 {
                if code & 4 >> bit != 0 {
                    difference += step >> bit;
                }
            }
            self.value = (if code & 8 != 0 { self.value - difference } else { self.value + difference }).clamp(-32768, 32767);
            self.index = (self.index as i32 + MOVES[code as usize & 7] as i32).clamp(0, 88) as usize;
            self.value as i16
        }

        fn encode(&mut self, sample: i16) -> u8 {
            let (mut step, mut difference, mut code) = (STEPS[self.index], sample as i32 - self.value, 0);
            if difference < 0 {
                code = 8;
                difference = -difference;
            }
            for mask in [4, 2, 1] {
                if difference >= step {
                    code |= mask;
                    difference -= step;
                }
                step >>= 1;
            }
            self.decode(code);
            code
        }
    }

    pub fn pack(samples: &[i16], feed: [i32; 3], back: [i32; 2]) -> Vec<u8> {
        let mut filters = [0, 1].map(|_| Biquad { feed, back, inputs: [0; 2], outputs: [0; 2] });
        let (mut predictor, mut out) = (Predictor::default(), Vec::with_capacity(samples.len() / 2));
        for pair in samples.chunks_exact(2) {
            let mut byte = 0;
            for (nth, &sample) in pair.iter().enumerate() {
                let filtered = filters.iter_mut().fold(sample, |x, filter| filter.step(x));
                byte |= predictor.encode(filtered) << (4 * nth);
            }
            out.push(byte);
        }
        out
    }

    pub fn unpack(packed: &[u8], out: &mut [i16]) {
        let mut predictor = Predictor::default();
        for (i, &byte) in packed.iter().enumerate() {
            out[2 * i] = predictor.decode(byte & 15);
            out[2 * i + 1] = predictor.decode(byte >> 4);
        }
    }
}

fn main() {
    let seed = &mut 4;
    let samples: Vec<i16> = (0..30_000).map(|at| ((at as f64 / 9.0).sin() * 9000.0) as i16 + (next(seed) % 900) as i16).collect();
    let (feed, back) = std::hint::black_box(([1600, 3200, 1600], [-15400, 5400]));
    report("adpcm", vec![0; samples.len()], |out| audio::unpack(&audio::pack(&samples, feed, back), out));
}
