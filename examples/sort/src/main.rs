//! A sort that is proven to leave its input in order, with the same elements. None of its clauses is in the C.

#[stipula::contracts(strict)]
pub mod sort {
    /// The first `len` elements are in order.
    #[spec]
    fn ordered(a: &[i32], len: usize) -> bool {
        forall(|i: usize, j: usize| implies(i < j && j < len && j < a.len(), a[i] <= a[j]))
    }

    /// Selection sort.
    #[ensures(ordered(a, a.len()))]
    #[ensures(permutation(a, old(a)))]
    pub fn sort(a: &mut [i32]) {
        #[invariant(ordered(a, done))]
        #[invariant(forall(|i: usize, j: usize| i < done && done <= j && j < a.len() ==> a[i] <= a[j]))]
        #[invariant(permutation(a, old(a)))]
        for done in 0..a.len() {
            let least = position_of_least(a, done);
            a.swap(done, least);
        }
    }

    /// Where the least of the elements from `from` on is.
    #[requires(from < a.len())]
    #[ensures(from <= result && result < a.len())]
    #[ensures(forall(|i: usize| from <= i && i < a.len() ==> a[result] <= a[i]))]
    fn position_of_least(a: &[i32], from: usize) -> usize {
        let mut least = from;
        #[invariant(from <= least && least < at)]
        #[invariant(forall(|i: usize| from <= i && i < at ==> a[least] <= a[i]))]
        for at in from + 1..a.len() {
            if a[at] < a[least] {
                least = at;
            }
        }
        least
    }
}

fn main() {
    let mut values = [12, 3, -7, 41, 0, 3];
    print!("{values:?} sorted is ");
    sort::sort(&mut values);
    println!("{values:?}");
}
