//@ expect: proven
//@ needs: core integers arrays

// A Q15 finite impulse response filter, and a decimator built on it.
#[stipula::contracts]
pub mod fir {
    pub const MAX_TAPS: usize = 256;

    #[requires(taps.len() <= MAX_TAPS && at + taps.len() <= input.len())]
    fn dot(input: &[i16], at: usize, taps: &[i16]) -> i16 {
        let mut acc: i64 = 1 << 14;
        for k in 0..taps.len() {
            acc += i64::from(i32::from(input[at + k]) * i32::from(taps[taps.len() - 1 - k]));
        }
        (acc >> 15).clamp(-32768, 32767) as i16
    }

    #[requires(1 <= taps.len() && taps.len() <= MAX_TAPS)]
    #[requires(input.len() == output.len() + taps.len() - 1)]
    pub fn filter(input: &[i16], taps: &[i16], output: &mut [i16]) {
        for n in 0..output.len() {
            output[n] = dot(input, n, taps);
        }
    }

    // Keeps every `factor`th output, and returns how many were written.
    #[requires(taps.len() <= MAX_TAPS && factor > 0)]
    pub fn decimate(input: &[i16], taps: &[i16], factor: u8, output: &mut [i16]) -> usize {
        let mut at = 0;
        let mut count = 0;
        while at + taps.len() <= input.len() && count < output.len() {
            output[count] = dot(input, at, taps);
            count += 1;
            at += usize::from(factor);
        }
        count
    }
}

fn main() {
    let mut out = [0; 3];
    fir::filter(&[100, 200, 300, 400], &[16384, 16384], &mut out);
    assert_eq!(out, [150, 250, 350]);
    assert_eq!(
        fir::decimate(&[100, 200, 300, 400], &[16384, 16384], 2, &mut out),
        2
    );
    assert_eq!(out[1], 350);
    fir::filter(&[i16::MIN; 4], &[i16::MIN; 2], &mut out);
    assert_eq!(out, [i16::MAX; 3]);
}
