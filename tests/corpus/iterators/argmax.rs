//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod peak {
    // The first position of the largest element.
    #[requires(!a.is_empty())]
    #[ensures(result < a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] <= a[result]))]
    #[ensures(forall(|k: usize| k < result ==> a[k] < a[result]))]
    pub fn argmax(a: &[i64]) -> usize {
        (1..a.len()).fold(0, |best, i| if a[i] > a[best] { i } else { best })
    }

    #[requires(!a.is_empty())]
    #[ensures(a.iter().all(|&x| x <= result))]
    #[ensures(exists(|k: usize| k < a.len() && a[k] == result))]
    pub fn maximum(a: &[i64]) -> i64 {
        a[argmax(a)]
    }
}

fn main() {
    assert_eq!(peak::argmax(&[i64::MIN]), 0);
    assert_eq!(peak::argmax(&[4, 9, -2, 9, 1]), 1);
    assert_eq!(peak::argmax(&[-8, -6, -3]), 2);
    assert_eq!(peak::maximum(&[-8, -3, -6]), -3);
    assert_eq!(peak::maximum(&[0, i64::MAX, i64::MIN]), i64::MAX);
}
