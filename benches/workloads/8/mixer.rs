//! Mixes wavetable voices under their envelopes, adds an echo, and limits the result, a block at a time.

mod harness;
use harness::{digest, random, report};

#[stipula::contracts]
pub mod audio {
    const BLOCK: usize = 256;

    #[derive(Clone, Copy)]
    pub struct Voice {
        pub phase: u32,
        pub step: u32,
        pub level: u16,
        pub decay: u16,
    }

    pub struct Mixer {
        voices: Vec<Voice>,
        echo: Vec<i16>,
        at: usize,
    }

    fn sample(wave: &[i16; 256], phase: u32) -> i32 {
        let (index, fraction) = ((phase >> 24) as usize, (phase >> 16 & 0xff) as i32);
        let (a, b) = (wave[index] as i32, wave[(index + 1) % 256] as i32);
        a + ((b - a) * fraction >> 8)
    }

    impl Mixer {
        #[requires(delay > 0)]
        pub fn new(voices: &[Voice], delay: usize) -> Mixer {
            Mixer { voices: voices.to_vec(), echo: vec![0; delay], at: 0 }
        }

        pub fn render(&mut self, wave: &[i16; 256], out: &mut [i16]) {
            for block in out.chunks_mut(BLOCK) {
                let mut mix = [0i32; BLOCK];
                for voice in self.voices.iter_mut() {
                    for sum in mix[..block.len()].iter_mut() {
                        *sum += sample(wave, voice.phase) * voice.level as i32 >> 16;
                        voice.phase = voice.phase.wrapping_add(voice.step);
                    }
                    voice.level = voice.level.saturating_sub(voice.decay);
                }
                for (slot, &dry) in block.iter_mut().zip(&mix) {
                    let wet = dry / 4 + self.echo[self.at] as i32 * 3 / 8;
                    *slot = wet.clamp(i16::MIN as i32, i16::MAX as i32) as i16;
                    self.echo[self.at] = *slot;
                    self.at = (self.at + 1) % self.echo.len();
                }
            }
        }
    }
}

fn main() {
    let wave = std::array::from_fn(|at| ((at as f64 * std::f64::consts::TAU / 256.0).sin() * 30_000.0) as i16);
    let voices = random(11, 12, |bits| audio::Voice { phase: bits, step: bits >> 6, level: 40_000, decay: bits as u16 % 300 });
    let mut out = vec![0; 16_000];
    report("mixer", (), |_| {
        audio::Mixer::new(&voices, 4410).render(std::hint::black_box(&wave), &mut out);
        digest(out.iter().step_by(64).map(|&sample| sample as u64))
    });
}
