//@ expect: proven
//@ needs: core integers arrays

// Removes spikes from a sensor trace, and resamples it.
#[stipula::contracts]
pub mod trace {
    const MAX_WINDOW: usize = 9;

    #[requires(2 * radius + 1 <= MAX_WINDOW && output.len() == input.len())]
    pub fn median(input: &[i16], radius: usize, output: &mut [i16]) {
        for i in 0..input.len() {
            let from = i.saturating_sub(radius);
            let to = input.len().min(i + radius + 1);
            let mut window = [0; MAX_WINDOW];
            let mut count = 0;
            for j in from..to {
                let mut at = count;
                while at > 0 && window[at - 1] > input[j] {
                    window[at] = window[at - 1];
                    at -= 1;
                }
                window[at] = input[j];
                count += 1;
            }
            output[i] = window[count / 2];
        }
    }

    // `step` is in 1/256ths of a sample. Returns the number of samples written.
    #[requires(input.len() <= 1 << 20)]
    pub fn resample(input: &[i16], step: u16, output: &mut [i16]) -> usize {
        let mut position = 0u32;
        let mut count = 0;
        while count < output.len() && (position >> 8) as usize + 1 < input.len() {
            let at = (position >> 8) as usize;
            let fraction = (position & 255) as i32;
            let mixed =
                i32::from(input[at]) * (256 - fraction) + i32::from(input[at + 1]) * fraction;
            output[count] = (mixed >> 8) as i16;
            count += 1;
            position += u32::from(step);
        }
        count
    }
}

fn main() {
    let mut out = [0; 5];
    trace::median(&[1, 2, 900, 4, 5], 1, &mut out);
    assert_eq!(out, [2, 2, 4, 5, 5]);
    assert_eq!(trace::resample(&[0, 100, 300], 128, &mut out), 4);
    assert_eq!(out[..4], [0, 50, 100, 200]);
}
