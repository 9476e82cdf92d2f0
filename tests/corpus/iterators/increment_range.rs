//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod levels {
    // Adds `by` to the elements in `lo..hi` and leaves the others alone.
    #[requires(lo <= hi && hi <= a.len())]
    #[requires(forall(|k: usize| lo <= k && k < hi ==> a[k] + by <= u32::MAX))]
    #[ensures(forall(|k: usize| lo <= k && k < hi ==> a[k] == old(a[k]) + by))]
    #[ensures(forall(|k: usize| k < a.len() && (k < lo || hi <= k) ==> a[k] == old(a[k])))]
    pub fn increment_range(a: &mut [u32], lo: usize, hi: usize, by: u32) {
        a[lo..hi].iter_mut().for_each(|level| *level += by);
    }

    // Raises everything by one, and the elements from `edge` on by two more.
    #[requires(edge <= a.len())]
    #[requires(forall(|k: usize| k < a.len() ==> a[k] + 3 <= u32::MAX))]
    #[ensures(forall(|k: usize| k < edge ==> a[k] == old(a[k]) + 1))]
    #[ensures(forall(|k: usize| edge <= k && k < a.len() ==> a[k] == old(a[k]) + 3))]
    pub fn raise_step(a: &mut [u32], edge: usize) {
        let n = a.len();
        increment_range(a, 0, n, 1);
        increment_range(a, edge, n, 2);
    }
}

fn main() {
    let mut a = [u32::MAX, 0, u32::MAX - 10, 5, u32::MAX];
    levels::increment_range(&mut a, 1, 4, 10);
    assert_eq!(a, [u32::MAX, 10, u32::MAX, 15, u32::MAX]);
    levels::increment_range(&mut a, 5, 5, 99);
    assert_eq!(a, [u32::MAX, 10, u32::MAX, 15, u32::MAX]);

    let mut b = [0, 10, 20, u32::MAX - 3];
    levels::raise_step(&mut b, 2);
    assert_eq!(b, [1, 11, 23, u32::MAX]);
}
