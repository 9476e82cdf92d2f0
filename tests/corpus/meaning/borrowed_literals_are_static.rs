//@ expect: runs
//@ needs: core arrays calls everyday
// Rust makes a constant of a borrowed literal, however large, so the borrow outlives the function.

#[stipula::contracts]
mod m {
    const NONE: Option<Vec<u8>> = None;
    const EMPTY: (Option<Vec<u8>>, u8) = (Some(Vec::new()), 3);

    pub fn rows() -> &'static [[u8; 50]] {
        &[
            [
                1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4,
                5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0,
            ],
            [1; 50],
        ]
    }

    pub fn zeros() -> &'static [u8] {
        &[0; 120_000]
    }

    pub fn listed() -> &'static [Option<Vec<u8>>] {
        &[NONE, NONE]
    }

    pub fn repeated() -> &'static [Option<Vec<u8>>] {
        &[NONE; 3]
    }

    pub fn grown() -> (Vec<u8>, usize) {
        let (Some(mut items), last) = EMPTY else { return (Vec::new(), 1) };
        items.push(last);
        (items, EMPTY.0.unwrap().len())
    }
}

#[inline(never)]
fn soil_the_stack() {
    std::hint::black_box([0xEEu8; 200_000]);
}

fn main() {
    let (rows, zeros, listed, repeated) = (m::rows(), m::zeros(), m::listed(), m::repeated());
    soil_the_stack();
    assert_eq!(rows.as_flattened().iter().map(|&x| u32::from(x)).sum::<u32>(), 275);
    assert_eq!(zeros, [0; 120_000]);
    assert_eq!((listed, repeated), (&[None, None][..], &[None, None, None][..]));
    assert_eq!(m::grown(), (vec![3], 0));
}
