//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod peaks {
    // The positions of the samples above `limit`, in order.
    #[ensures(result.len() <= a.len())]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] < a.len() && a[result[k]] > limit))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    #[ensures(result.is_empty() ==> forall(|k: usize| k < a.len() ==> a[k] <= limit))]
    pub fn above(a: &[i16], limit: i16) -> Vec<usize> {
        let mut found: Vec<usize> = Vec::new();
        #[invariant(found.len() <= i)]
        #[invariant(forall(|k: usize| k < found.len() ==> found[k] < i && a[found[k]] > limit))]
        #[invariant(forall(|p: usize, q: usize| p < q && q < found.len() ==> found[p] < found[q]))]
        #[invariant(found.is_empty() ==> forall(|k: usize| k < i ==> a[k] <= limit))]
        for i in 0..a.len() {
            if a[i] > limit {
                found.push(i);
            }
        }
        found
    }
}

fn main() {
    assert_eq!(peaks::above(&[1, 9, -3, 10], 1), [1, 3]);
    assert!(peaks::above(&[i16::MAX], i16::MAX).is_empty());
}
