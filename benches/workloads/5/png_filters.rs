//! Chooses a PNG filter for each row of a picture, applies it, and undoes it.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod png {
    const BYTES: usize = 3;

    #[derive(Clone, Copy)]
    enum Filter {
        Sub,
        Up,
        Average,
        Paeth,
    }

    const FILTERS: [Filter; 4] = [Filter::Sub, Filter::Up, Filter::Average, Filter::Paeth];

    fn predict(filter: Filter, row: &[u8], above: &[u8], at: usize) -> u8 {
        let (left, corner) = if at >= BYTES { (row[at - BYTES], above[at - BYTES]) } else { (0, 0) };
        let up = above[at];
        match filter {
            Filter::Sub => left,
            Filter::Up => up,
            Filter::Average => ((left as u16 + up as u16) / 2) as u8,
            Filter::Paeth => {
                let guess = left as i16 + up as i16 - corner as i16;
                let (a, b, c) = ((guess - left as i16).abs(), (guess - up as i16).abs(), (guess - corner as i16).abs());
                if a <= b && a <= c {
                    left
                } else if b <= c {
                    up
                } else {
                    corner
                }
            }
        }
    }

    pub fn encode(pixels: &[u8], stride: usize) -> Vec<u8> {
        let (blank, mut out) = (vec![0; stride], Vec::new());
        let mut above = &blank[..];
        for row in pixels.chunks_exact(stride) {
            let residue = |filter: Filter, at: usize| row[at].wrapping_sub(predict(filter, row, above, at));
            let cost = |filter: Filter| (0..stride).map(|at| (residue(filter, at) as i8).unsigned_abs() as u32).sum::<u32>();
            let best = (0..FILTERS.len()).min_by_key(|&nth| cost(FILTERS[nth])).unwrap();
            out.push(best as u8);
            out.extend((0..stride).map(|at| residue(FILTERS[best], at)));
            above = row;
        }
        out
    }

    pub fn decode(coded: &[u8], stride: usize) -> Option<Vec<u8>> {
        let (mut above, mut out) = (vec![0; stride], Vec::new());
        for line in coded.chunks_exact(stride + 1) {
            let (filter, mut row) = (*FILTERS.get(line[0] as usize)?, line[1..].to_vec());
            for at in 0..stride {
                row[at] = row[at].wrapping_add(predict(filter, &row, &above, at));
            }
            out.extend_from_slice(&row);
            above = row;
        }
        Some(out)
    }
}

fn main() {
    let seed = &mut 1;
    let pixels: Vec<u8> = (0..600 * 100).map(|at| (at % 600 / 5 + at / 600 * 2 + next(seed) % 6) as u8).collect();
    let stride = std::hint::black_box(600);
    report("png_filters", (), |_| png::decode(&png::encode(&pixels, stride), stride).unwrap());
}
