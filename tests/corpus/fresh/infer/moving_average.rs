//@ expect: proven
//@ needs: core integers arrays calls

// Smooths an ADC channel over its last sixteen samples.
#[stipula::contracts]
pub mod smooth {
    const WINDOW: usize = 16;

    #[invariant(self.next < WINDOW && self.filled <= WINDOW)]
    pub struct Average {
        samples: [u16; WINDOW],
        next: usize,
        filled: usize,
    }

    impl Average {
        pub fn new() -> Average {
            Average {
                samples: [0; WINDOW],
                next: 0,
                filled: 0,
            }
        }

        pub fn add(&mut self, sample: u16) {
            self.samples[self.next] = sample;
            self.next = (self.next + 1) & (WINDOW - 1);
            if self.filled < WINDOW {
                self.filled += 1;
            }
        }

        pub fn mean(&self) -> Option<u16> {
            if self.filled == 0 {
                return None;
            }
            let mut sum = 0u32;
            for i in 0..self.filled {
                sum += u32::from(self.samples[i]);
            }
            let count = self.filled as u32;
            Some(((sum + count / 2) / count) as u16)
        }

        // The largest step between neighbouring samples, newest first.
        pub fn roughness(&self) -> u16 {
            let mut worst = 0;
            for age in 1..self.filled {
                let newer = self.samples[(self.next + WINDOW - age) % WINDOW];
                let older = self.samples[(self.next + WINDOW - age - 1) % WINDOW];
                worst = newer.abs_diff(older).max(worst);
            }
            worst
        }
    }
}

fn main() {
    let mut average = smooth::Average::new();
    assert_eq!(average.mean(), None);
    average.add(10);
    average.add(21);
    assert_eq!((average.mean(), average.roughness()), (Some(16), 11));
    for _ in 0..20 {
        average.add(u16::MAX);
    }
    assert_eq!(average.mean(), Some(u16::MAX));
}
