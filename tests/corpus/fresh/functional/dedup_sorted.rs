//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod unique {
    // Moves one of each value to the front, and returns how many there are.
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result <= a.len() && (result == 0) == a.is_empty())]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result ==> a[p] < a[q]))]
    #[ensures(result > 0 ==> a[result - 1] == old(a)[a.len() - 1])]
    pub fn dedup(a: &mut [u32]) -> usize {
        if a.is_empty() {
            return 0;
        }
        let mut kept = 1;
        #[invariant(1 <= kept && kept <= i)]
        #[invariant(forall(|k: usize| i <= k && k < a.len() ==> a[k] == old(a[k])))]
        #[invariant(a[kept - 1] == old(a)[i - 1])]
        #[invariant(forall(|p: usize, q: usize| p < q && q < kept ==> a[p] < a[q]))]
        for i in 1..a.len() {
            if a[i] != a[kept - 1] {
                a[kept] = a[i];
                kept += 1;
            }
        }
        kept
    }
}

fn main() {
    assert_eq!(unique::dedup(&mut []), 0);
    let mut a = [1, 1, 2, 5, 5, 5, u32::MAX];
    assert_eq!(unique::dedup(&mut a), 4);
    assert_eq!(a[..4], [1, 2, 5, u32::MAX]);
}
