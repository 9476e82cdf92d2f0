//! A Q15 radix-2 FFT, used to accumulate the power spectrum of windowed frames.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod fft {
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Complex {
        pub re: i16,
        pub im: i16,
    }

    fn mul_q15(a: i16, b: i16) -> i32 {
        (a as i32 * b as i32 + (1 << 14)) >> 15
    }

    fn reorder(data: &mut [Complex]) {
        let bits = data.len().trailing_zeros();
        for i in 0..data.len() {
            let j = i.reverse_bits() >> (usize::BITS - bits);
            if i < j {
                data.swap(i, j);
            }
        }
    }

    // Each stage halves its results, so the output is scaled by 1/n.
    #[requires(data.len() >= 2 && data.len().is_power_of_two())]
    #[requires(twiddles.len() == data.len() / 2)]
    pub fn transform(data: &mut [Complex], twiddles: &[Complex]) {
        reorder(data);
        let n = data.len();
        let mut size = 2;
        while size <= n {
            let half = size / 2;
            let stride = n / size;
            for start in (0..n).step_by(size) {
                for k in 0..half {
                    let w = twiddles[k * stride];
                    let a = data[start + k];
                    let b = data[start + k + half];
                    let re = mul_q15(b.re, w.re) - mul_q15(b.im, w.im);
                    let im = mul_q15(b.re, w.im) + mul_q15(b.im, w.re);
                    data[start + k] = Complex { re: ((a.re as i32 + re) >> 1) as i16, im: ((a.im as i32 + im) >> 1) as i16 };
                    data[start + k + half] = Complex { re: ((a.re as i32 - re) >> 1) as i16, im: ((a.im as i32 - im) >> 1) as i16 };
                }
            }
            size *= 2;
        }
    }

    #[requires(window.len() >= 2 && window.len().is_power_of_two())]
    #[requires(twiddles.len() == window.len() / 2)]
    pub fn spectrum(samples: &[i16], window: &[i16], twiddles: &[Complex]) -> Vec<u64> {
        let n = window.len();
        let mut power = vec![0u64; n / 2];
        let mut frame = vec![Complex::default(); n];
        for chunk in samples.chunks_exact(n) {
            for i in 0..n {
                frame[i] = Complex { re: mul_q15(chunk[i], window[i]) as i16, im: 0 };
            }
            transform(&mut frame, twiddles);
            for (p, c) in power.iter_mut().zip(frame.iter()) {
                let (re, im) = (c.re as i64, c.im as i64);
                *p += (re * re + im * im) as u64;
            }
        }
        power
    }
}

fn main() {
    let mut seed = 15;
    let n: usize = black_box(1024);
    let angle = |i: usize| std::f64::consts::TAU * i as f64 / n as f64;
    let q15 = |x: f64| (x * 32767.0).round() as i16;
    let twiddles: Vec<_> = (0..n / 2).map(|i| fft::Complex { re: q15(angle(i).cos()), im: q15(-angle(i).sin()) }).collect();
    let window: Vec<i16> = (0..n).map(|i| q15(0.5 - 0.5 * angle(i).cos())).collect();
    let samples: Vec<i16> = (0..16 * n)
        .map(|i| q15(0.4 * angle(37 * i).sin() + 0.2 * angle(180 * i).sin()) + (next(&mut seed) as i16 >> 4))
        .collect();

    let (power, ns) = fastest(|| fft::spectrum(black_box(&samples), black_box(&window), black_box(&twiddles)));
    println!("{} {ns}", digest(power));
}
