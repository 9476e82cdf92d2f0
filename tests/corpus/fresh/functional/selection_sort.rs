//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod order {
    #[requires(from < a.len())]
    #[ensures(from <= result && result < a.len())]
    #[ensures(forall(|k: usize| from <= k && k < a.len() ==> a[result] <= a[k]))]
    fn smallest(a: &[i32], from: usize) -> usize {
        let mut best = from;
        #[invariant(from <= best && best < a.len())]
        #[invariant(forall(|k: usize| from <= k && k < i ==> a[best] <= a[k]))]
        for i in from + 1..a.len() {
            if a[i] < a[best] {
                best = i;
            }
        }
        best
    }

    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(permutation(a, old(a)))]
    pub fn selection_sort(a: &mut [i32]) {
        #[invariant(forall(|p: usize, q: usize| p < i && p < q && q < a.len() ==> a[p] <= a[q]))]
        #[invariant(permutation(a, old(a)))]
        for i in 0..a.len() {
            let at = smallest(a, i);
            a.swap(i, at);
        }
    }
}

fn main() {
    order::selection_sort(&mut []);
    let mut a = [5, i32::MAX, -3, 5, i32::MIN];
    order::selection_sort(&mut a);
    assert_eq!(a, [i32::MIN, -3, 5, 5, i32::MAX]);
}
