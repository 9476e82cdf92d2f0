//@ expect: proven
//@ needs: core integers arrays

// Packs 12-bit ADC samples two to three bytes, and logs slow signals as small differences.
#[stipula::contracts]
pub mod logger {
    #[requires(out.len() >= (3 * samples.len() + 1) / 2)]
    pub fn pack12(samples: &[u16], out: &mut [u8]) -> usize {
        let mut i = 0;
        let mut len = 0;
        while i + 2 <= samples.len() {
            out[len] = (samples[i] >> 4) as u8;
            out[len + 1] = (samples[i] << 4) as u8 | (samples[i + 1] >> 8 & 15) as u8;
            out[len + 2] = samples[i + 1] as u8;
            len += 3;
            i += 2;
        }
        if i < samples.len() {
            out[len] = (samples[i] >> 4) as u8;
            out[len + 1] = (samples[i] << 4) as u8;
            len += 2;
        }
        len
    }

    // A byte of 0x80 announces a whole sample. Returns how many samples fit.
    pub fn deltas(samples: &[i16], out: &mut [u8]) -> usize {
        let mut previous = 0;
        let mut len = 0;
        for i in 0..samples.len() {
            let change = i32::from(samples[i]) - previous;
            let size = if change.abs() < 128 { 1 } else { 3 };
            if out.len() - len < size {
                return i;
            }
            if size == 1 {
                out[len] = change as u8;
            } else {
                let bytes = samples[i].to_be_bytes();
                out[len] = 0x80;
                out[len + 1] = bytes[0];
                out[len + 2] = bytes[1];
            }
            len += size;
            previous += change;
        }
        samples.len()
    }
}

fn main() {
    let mut out = [0; 5];
    assert_eq!(logger::pack12(&[0x123, 0x456, 0x789], &mut out), 5);
    assert_eq!(out, [0x12, 0x34, 0x56, 0x78, 0x90]);
    assert_eq!(logger::deltas(&[1000, 999, 1001, 0], &mut out), 3);
    assert_eq!(out, [0x80, 3, 0xE8, 0xFF, 2]);
}
