//@ expect: proven
//@ needs: core arrays calls

// Quicksort with its own small stack of ranges, and no recursion.
#[stipula::contracts]
pub mod quick {
    const DEPTH: usize = 64;

    pub fn sort(a: &mut [i32]) -> bool {
        let mut stack = [(0usize, 0usize); DEPTH];
        stack[0] = (0, a.len());
        let mut top = 1;
        while top > 0 {
            top -= 1;
            let (lo, hi) = stack[top];
            if hi <= lo + 1 {
                continue;
            }
            let mut store = lo;
            for i in lo..hi - 1 {
                if a[i] < a[hi - 1] {
                    a.swap(i, store);
                    store += 1;
                }
            }
            a.swap(store, hi - 1);
            if top + 2 > DEPTH {
                return false;
            }
            stack[top] = (lo, store);
            stack[top + 1] = (store + 1, hi);
            top += 2;
        }
        true
    }
}

fn main() {
    let mut a = [3, -1, 7, 3, 0];
    assert!(quick::sort(&mut a) && quick::sort(&mut []));
    assert_eq!(a, [-1, 0, 3, 3, 7]);
}
