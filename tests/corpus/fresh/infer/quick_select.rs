//@ expect: proven
//@ needs: core arrays

// Finds the k-th smallest reading in place, to reject outliers.
#[stipula::contracts]
pub mod select {
    #[requires(lo <= hi && hi < a.len())]
    #[ensures(lo <= result && result <= hi)]
    fn partition(a: &mut [i16], lo: usize, hi: usize) -> usize {
        a.swap((lo + hi) / 2, hi);
        let pivot = a[hi];
        let mut store = lo;
        for i in lo..hi {
            if a[i] < pivot {
                a.swap(i, store);
                store += 1;
            }
        }
        a.swap(store, hi);
        store
    }

    #[requires(k < a.len())]
    pub fn kth(a: &mut [i16], k: usize) -> i16 {
        let mut lo = 0;
        let mut hi = a.len() - 1;
        loop {
            let at = partition(a, lo, hi);
            if at == k {
                return a[k];
            } else if at < k {
                lo = at + 1;
            } else {
                hi = at - 1;
            }
        }
    }

    #[requires(a.len() >= 4)]
    pub fn interquartile_range(a: &mut [i16]) -> i32 {
        let n = a.len();
        let low = kth(a, n / 4);
        let high = kth(a, n - 1 - n / 4);
        i32::from(high) - i32::from(low)
    }
}

fn main() {
    assert_eq!(select::kth(&mut [5, -1, 9, 3, 3], 3), 5);
    assert_eq!(select::kth(&mut [7], 0), 7);
    assert_eq!(
        select::interquartile_range(&mut [8, 1, 5, 3, 7, 2, 6, 4]),
        3
    );
}
