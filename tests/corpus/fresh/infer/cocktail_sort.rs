//@ expect: proven
//@ needs: core arrays

// Two small in-place sorts for a bootloader, where code size matters more than speed.
#[stipula::contracts]
pub mod sorts {
    pub fn cocktail(a: &mut [u32]) {
        let mut lo = 0;
        let mut hi = a.len();
        while lo + 1 < hi {
            let mut last = lo;
            for i in lo + 1..hi {
                if a[i - 1] > a[i] {
                    a.swap(i - 1, i);
                    last = i;
                }
            }
            hi = last;
            let mut first = hi;
            for i in (lo + 1..hi).rev() {
                if a[i - 1] > a[i] {
                    a.swap(i - 1, i);
                    first = i;
                }
            }
            lo = first;
        }
    }

    pub fn comb(a: &mut [u32]) {
        let mut gap = a.len();
        let mut swapped = true;
        while gap > 1 || swapped {
            gap = if gap > 1 { gap * 3 / 4 } else { 1 };
            swapped = false;
            let mut i = 0;
            while i + gap < a.len() {
                if a[i] > a[i + gap] {
                    a.swap(i, i + gap);
                    swapped = true;
                }
                i += 1;
            }
        }
    }
}

fn main() {
    let mut a = [5, 1, 4, 2, 8, 0, 2];
    let mut b = a;
    sorts::cocktail(&mut a);
    sorts::comb(&mut b);
    assert_eq!(a, [0, 1, 2, 2, 4, 5, 8]);
    assert_eq!(a, b);
    sorts::comb(&mut []);
}
