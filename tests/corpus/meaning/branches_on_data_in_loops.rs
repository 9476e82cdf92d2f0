//@ expect: runs
//@ needs: core integers arrays calls everyday
// Branches that tuning makes into selects, or must leave alone, and a range that holds only past an exit.

#[stipula::contracts]
mod m {
    pub fn nested(a: &[u8], b: &[u8], j: usize) -> u32 {
        let mut count = 0u32;
        for i in 0..a.len() {
            if j < b.len() {
                if a[i] > 5 && b[j] == 0 {
                    count = count.wrapping_add(1);
                }
            }
        }
        count
    }

    pub fn read_then_overwritten(a: &[u32]) -> u32 {
        let (mut x, mut y) = (7u32, 0u32);
        for i in 0..a.len() {
            let r = &x;
            if *r < a[i] {
                y = *r;
                x = 5;
                y = y.wrapping_add(1);
            }
        }
        y.wrapping_add(x)
    }

    fn mix(x: u32) -> u32 {
        x.wrapping_mul(2654435761)
    }

    pub fn small_or_seventh(a: &[u32], out: &mut [u32]) {
        for i in 0..a.len().min(out.len()) {
            let small = match mix(a[i]) {
                n if n <= 999 && n != 5 => n,
                big => {
                    out[i] = big / 7;
                    continue;
                }
            };
            out[i] = small;
        }
    }
}

fn main() {
    assert_eq!(m::nested(&[9, 1, 6], &[0], 0), 2);
    assert_eq!(m::read_then_overwritten(&[9]), 13);
    let mut out = [1; 2];
    m::small_or_seventh(&[0, 1], &mut out);
    assert_eq!(out, [0, 2654435761 / 7]);
}
