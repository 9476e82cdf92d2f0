//@ expect: proven
//@ needs: core integers arrays calls everyday

// Mixes and filters interleaved audio frames.
#[stipula::contracts]
pub mod audio {
    #[derive(Clone, Copy)]
    pub struct Biquad {
        pub b: [f32; 3],
        pub a: [f32; 2],
        pub state: [f32; 2],
    }

    impl Biquad {
        fn step(&mut self, x: f32) -> f32 {
            let y = self.b[0] * x + self.state[0];
            self.state[0] = self.b[1] * x - self.a[0] * y + self.state[1];
            self.state[1] = self.b[2] * x - self.a[1] * y;
            y
        }
    }

    /// Each channel has its own filter.
    #[requires(!filters.is_empty())]
    pub fn filter(samples: &mut [i16], filters: &mut [Biquad]) {
        for frame in samples.chunks_exact_mut(filters.len()) {
            for (channel, sample) in frame.iter_mut().enumerate() {
                *sample = filters[channel].step(f32::from(*sample)) as i16;
            }
        }
    }

    /// Returns the number of frames mixed.
    #[requires(1 <= channels && channels <= 8)]
    pub fn to_mono(samples: &[i16], channels: usize, mono: &mut [i16]) -> usize {
        let mut frames = 0;
        for (frame, out) in samples.chunks(channels).zip(mono.iter_mut()) {
            let mut sum = 0i32;
            for &sample in frame {
                sum += i32::from(sample);
            }
            *out = (sum / frame.len() as i32) as i16;
            frames += 1;
        }
        frames
    }

    pub fn zero_crossings(samples: &[i16]) -> usize {
        let mut count = 0;
        for pair in samples.windows(2) {
            count += usize::from((pair[0] < 0) != (pair[1] < 0));
        }
        count
    }
}

fn main() {
    let half = audio::Biquad {
        b: [0.5, 0.0, 0.0],
        a: [0.0; 2],
        state: [0.0; 2],
    };
    let mut samples = [100, -200, 300, -400, 7];
    audio::filter(&mut samples, &mut [half; 2]);
    assert_eq!(samples, [50, -100, 150, -200, 7]);
    let mut mono = [0; 4];
    assert_eq!(audio::to_mono(&samples, 2, &mut mono), 3);
    assert_eq!(mono, [-25, -25, 7, 0]);
    assert_eq!(audio::zero_crossings(&samples), 4);
}
