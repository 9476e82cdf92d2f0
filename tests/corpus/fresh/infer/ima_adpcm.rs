//@ expect: proven
//@ needs: core integers arrays calls

// Decodes 4-bit OKI ADPCM voice prompts to 12-bit samples.
#[stipula::contracts]
pub mod adpcm {
    const STEPS: [u16; 49] = [
        16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
        130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658,
        724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552,
    ];
    const ADJUST: [i8; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

    #[invariant(0 <= self.index && self.index <= 48 && -2048 <= self.sample && self.sample <= 2047)]
    pub struct Decoder {
        sample: i16,
        index: i8,
    }

    impl Decoder {
        pub fn new() -> Decoder {
            Decoder {
                sample: 0,
                index: 0,
            }
        }

        fn next(&mut self, code: u8) -> i16 {
            let step = STEPS[self.index as usize] as i16;
            let size = i16::from(code & 7);
            let delta = (2 * size + 1) * step / 8;
            let moved = if code & 8 != 0 {
                self.sample - delta
            } else {
                self.sample + delta
            };
            self.sample = moved.clamp(-2048, 2047);
            self.index = (self.index + ADJUST[usize::from(code & 7)]).clamp(0, 48);
            self.sample * 16
        }

        #[requires(pcm.len() >= 2 * codes.len())]
        pub fn decode(&mut self, codes: &[u8], pcm: &mut [i16]) {
            for i in 0..codes.len() {
                pcm[2 * i] = self.next(codes[i] >> 4);
                pcm[2 * i + 1] = self.next(codes[i] & 15);
            }
        }
    }
}

fn main() {
    let mut decoder = adpcm::Decoder::new();
    let mut pcm = [0; 40];
    decoder.decode(&[0x08], &mut pcm);
    assert_eq!(pcm[..2], [32, 0]);
    decoder.decode(&[0xFF; 20], &mut pcm);
    assert_eq!(pcm[39], i16::MIN);
}
