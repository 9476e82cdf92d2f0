//@ expect: proven
//@ needs: core arrays

// Sorts bytes by counting them, and finds a percentile from the same counts.
#[stipula::contracts]
pub mod counting {
    pub fn sort(data: &mut [u8]) {
        let mut counts = [0usize; 256];
        for i in 0..data.len() {
            counts[usize::from(data[i])] += 1;
        }
        let mut out = 0;
        for value in 0..=255u8 {
            let mut left = counts[usize::from(value)];
            while left > 0 && out < data.len() {
                data[out] = value;
                out += 1;
                left -= 1;
            }
        }
    }

    #[requires(data.len() <= 1_000_000 && percent <= 100)]
    pub fn percentile(data: &[u8], percent: u32) -> u8 {
        let mut counts = [0u32; 256];
        for i in 0..data.len() {
            counts[data[i] as usize] += 1;
        }
        let wanted = data.len() as u32 * percent / 100;
        let mut seen = 0;
        let mut level = 0u8;
        while level < 255 {
            seen += counts[level as usize];
            if seen >= wanted {
                break;
            }
            level += 1;
        }
        level
    }
}

fn main() {
    let mut data = [200, 3, 255, 0, 3];
    counting::sort(&mut data);
    assert_eq!(data, [0, 3, 3, 200, 255]);
    assert_eq!(counting::percentile(&data, 60), 3);
    assert_eq!(counting::percentile(&data, 100), 255);
}
