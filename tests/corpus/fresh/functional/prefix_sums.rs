//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod sums {
    // The sum of the first `n` elements.
    #[spec]
    #[decreases(n)]
    fn total(a: &[u8], n: usize) -> int {
        if n == 0 || n > a.len() {
            0
        } else {
            total(a, n - 1) + a[n - 1]
        }
    }

    #[requires(a.len() <= 1_000_000 && out.len() == a.len() + 1)]
    #[ensures(forall(|k: usize| k <= a.len() ==> out[k] == total(a, k)))]
    pub fn prefix_sums(a: &[u8], out: &mut [u32]) {
        out[0] = 0;
        #[invariant(forall(|k: usize| k <= i ==> out[k] == total(a, k)))]
        #[invariant(out[i] <= 255 * i)]
        for i in 0..a.len() {
            out[i + 1] = out[i] + u32::from(a[i]);
        }
    }
}

fn main() {
    let mut out = [9; 4];
    sums::prefix_sums(&[1, 255, 3], &mut out);
    assert_eq!(out, [0, 1, 256, 259]);
    sums::prefix_sums(&[], &mut [7]);
}
