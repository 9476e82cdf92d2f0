//! Finds the edges of a picture with Sobel's operator and Otsu's threshold, and measures how far each pixel is from one.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod edges {
    fn gradient(pixels: &[u8], width: usize, height: usize) -> Vec<u8> {
        let mut out = vec![0; width * height];
        for y in 1..height - 1 {
            for x in 1..width - 1 {
                let at = |dx: usize, dy: usize| pixels[(y + dy - 1) * width + x + dx - 1] as i32;
                let across = at(2, 0) + 2 * at(2, 1) + at(2, 2) - at(0, 0) - 2 * at(0, 1) - at(0, 2);
                let down = at(0, 2) + 2 * at(1, 2) + at(2, 2) - at(0, 0) - 2 * at(1, 0) - at(2, 0);
                out[y * width + x] = ((across.abs() + down.abs()) / 4).min(255) as u8;
            }
        }
        out
    }

    fn threshold(levels: &[u8]) -> u8 {
        let mut counts = [0u32; 256];
        for &level in levels {
            counts[level as usize] += 1;
        }
        let total: f64 = counts.iter().enumerate().map(|(level, &count)| level as f64 * count as f64).sum();
        let (mut below, mut sum, mut best) = (0.0, 0.0, (0.0, 0));
        for (level, &count) in counts.iter().enumerate() {
            below += count as f64;
            sum += level as f64 * count as f64;
            let above = levels.len() as f64 - below;
            if below > 0.0 && above > 0.0 {
                let gap = sum / below - (total - sum) / above;
                if below * above * gap * gap > best.0 {
                    best = (below * above * gap * gap, level as u8);
                }
            }
        }
        best.1
    }

    #[requires(width >= 3 && height >= 3)]
    pub fn distances(pixels: &[u8], width: usize, height: usize) -> Vec<u16> {
        let levels = gradient(pixels, width, height);
        let least = threshold(&levels);
        let mut far: Vec<u16> = levels.iter().map(|&level| if level > least { 0 } else { 10_000 }).collect();
        for y in 1..height {
            for x in 1..width {
                let at = y * width + x;
                far[at] = far[at].min(far[at - 1] + 1).min(far[at - width] + 1);
            }
        }
        for y in (0..height - 1).rev() {
            for x in (0..width - 1).rev() {
                let at = y * width + x;
                far[at] = far[at].min(far[at + 1] + 1).min(far[at + width] + 1);
            }
        }
        far
    }
}

fn main() {
    let (seed, (width, height)) = (&mut 8, std::hint::black_box((320, 200)));
    let shade = |at: usize| ((at % width / 37 + at / width / 23) % 3 * 80 + below(seed, 16)) as u8;
    let pixels: Vec<u8> = (0..width * height).map(shade).collect();
    report("edge_finder", (), |_| edges::distances(&pixels, width, height));
}
