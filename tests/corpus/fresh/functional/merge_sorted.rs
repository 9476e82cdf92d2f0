//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod runs {
    #[spec]
    fn sorted(a: &[i32]) -> bool {
        (0..a.len()).all(|q| (0..q).all(|p| a[p] <= a[q]))
    }

    #[requires(sorted(a) && sorted(b) && out.len() == a.len() + b.len())]
    #[ensures(sorted(out))]
    pub fn merge(a: &[i32], b: &[i32], out: &mut [i32]) {
        let mut i = 0;
        let mut j = 0;
        #[invariant(i <= a.len() && j <= b.len() && i + j == n)]
        #[invariant(forall(|p: usize, q: usize| p < q && q < n ==> out[p] <= out[q]))]
        #[invariant(i < a.len() ==> forall(|k: usize| k < n ==> out[k] <= a[i]))]
        #[invariant(j < b.len() ==> forall(|k: usize| k < n ==> out[k] <= b[j]))]
        for n in 0..out.len() {
            if j == b.len() || (i < a.len() && a[i] <= b[j]) {
                out[n] = a[i];
                i += 1;
            } else {
                out[n] = b[j];
                j += 1;
            }
        }
    }
}

fn main() {
    let mut out = [0; 5];
    runs::merge(&[1, 4, 4], &[i32::MIN, 5], &mut out);
    assert_eq!(out, [i32::MIN, 1, 4, 4, 5]);
    runs::merge(&[], &[], &mut []);
}
