//@ expect: proven
//@ needs: core integers arrays

// The Walsh-Hadamard transform, scaled at each stage, and bit-reversed ordering.
#[stipula::contracts]
pub mod transform {
    #[requires(bits <= 16 && data.len() == 1 << bits)]
    pub fn bit_reverse(data: &mut [i16], bits: u32) {
        for i in 0..data.len() {
            let mut reversed = 0;
            for bit in 0..bits {
                reversed = reversed << 1 | (i >> bit & 1);
            }
            let j = reversed & (data.len() - 1);
            if i < j {
                data.swap(i, j);
            }
        }
    }

    pub fn hadamard(data: &mut [i16]) {
        let n = data.len();
        let mut half = 1;
        while half <= n / 2 {
            let mut start = 0;
            while start + 2 * half <= n {
                for i in start..start + half {
                    let a = i32::from(data[i]);
                    let b = i32::from(data[i + half]);
                    data[i] = ((a + b) >> 1) as i16;
                    data[i + half] = ((a - b) >> 1) as i16;
                }
                start += 2 * half;
            }
            half *= 2;
        }
    }

    #[requires(data.len() <= 1 << 20)]
    pub fn energy(data: &[i16]) -> u64 {
        let mut total = 0;
        for i in 0..data.len() {
            let size = u64::from(data[i].unsigned_abs());
            total += size * size;
        }
        total
    }
}

fn main() {
    let mut data = [0, 1, 2, 3, 4, 5, 6, 7];
    transform::bit_reverse(&mut data, 3);
    assert_eq!(data, [0, 4, 2, 6, 1, 5, 3, 7]);
    let mut flat = [8; 4];
    transform::hadamard(&mut flat);
    assert_eq!(flat, [8, 0, 0, 0]);
    assert_eq!(transform::energy(&[i16::MIN; 4]), 1 << 32);
}
