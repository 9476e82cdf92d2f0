//@ expect: proven
//@ needs: core integers arrays

// Converts a 12-bit thermistor reading to hundredths of a degree, by interpolation.
#[stipula::contracts]
pub mod ntc {
    const CURVE: [i16; 17] = [
        12500, 10160, 7630, 6210, 5200, 4400, 3710, 3090, 2500, 1930, 1360, 770, 140, -560, -1420,
        -2640, -4000,
    ];

    #[requires(raw < 4096)]
    pub fn temperature(raw: u16) -> i32 {
        let segment = usize::from(raw >> 8);
        let fraction = i32::from(raw & 0xFF);
        let left = i32::from(CURVE[segment]);
        let right = i32::from(CURVE[segment + 1]);
        left + (right - left) * fraction / 256
    }

    // Interpolates in a calibration table whose `xs` need not be evenly spaced.
    #[requires(xs.len() == ys.len() && xs.len() >= 2)]
    pub fn calibrate(xs: &[i16], ys: &[i16], x: i16) -> i64 {
        let mut i = 1;
        while i < xs.len() - 1 && xs[i] < x {
            i += 1;
        }
        let run = i64::from(xs[i]) - i64::from(xs[i - 1]);
        if run == 0 {
            return i64::from(ys[i]);
        }
        let rise = i64::from(ys[i]) - i64::from(ys[i - 1]);
        i64::from(ys[i - 1]) + rise * (i64::from(x) - i64::from(xs[i - 1])) / run
    }

    #[requires(1 <= readings.len() && readings.len() <= 1024)]
    pub fn oversampled(readings: &[u16]) -> i32 {
        let mut sum = 0u32;
        for i in 0..readings.len() {
            sum += u32::from(readings[i] & 0xFFF);
        }
        temperature((sum / readings.len() as u32).min(4095) as u16)
    }
}

fn main() {
    assert_eq!(ntc::temperature(2048), 2500);
    assert_eq!(ntc::oversampled(&[2047, 2049]), 2500);
    assert_eq!(ntc::calibrate(&[0, 10, 20], &[0, 100, 400], 15), 250);
}
