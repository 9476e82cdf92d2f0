//@ expect: proven
//@ needs: core arrays

// Shell sort with a fixed gap table, and the median that it gives.
#[stipula::contracts]
pub mod shell {
    const GAPS: [usize; 8] = [701, 301, 132, 57, 23, 10, 4, 1];

    pub fn sort(a: &mut [u16]) {
        for g in 0..GAPS.len() {
            let gap = GAPS[g];
            for i in gap..a.len() {
                let value = a[i];
                let mut j = i;
                while j >= gap && a[j - gap] > value {
                    a[j] = a[j - gap];
                    j -= gap;
                }
                a[j] = value;
            }
        }
    }

    #[requires(!a.is_empty())]
    pub fn median(a: &mut [u16]) -> u16 {
        sort(a);
        let mid = a.len() / 2;
        if a.len() % 2 == 1 {
            a[mid]
        } else {
            a[mid - 1] / 2 + a[mid] / 2 + (a[mid - 1] & a[mid] & 1)
        }
    }
}

fn main() {
    let mut a = [9, 4, 65535, 0, 7, 7, 1];
    shell::sort(&mut a);
    assert_eq!(a, [0, 1, 4, 7, 7, 9, 65535]);
    assert_eq!(shell::median(&mut [65535, 65535]), 65535);
    assert_eq!(shell::median(&mut [3, 1, 2]), 2);
}
