//@ expect: proven
//@ needs: core integers arrays

#[stipula::contracts]
pub mod signal {
    // The distance of each sample from zero.
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] == a[k] || result[k] == -a[k]))]
    pub fn magnitudes(a: &[i32]) -> Vec<u32> {
        a.iter().map(|sample| sample.unsigned_abs()).collect()
    }

    // Whether every sample lies in `-limit..=limit`.
    #[ensures(result == forall(|k: usize| k < a.len() ==> -limit <= a[k] && a[k] <= limit))]
    pub fn within(a: &[i32], limit: u32) -> bool {
        magnitudes(a).iter().all(|&size| size <= limit)
    }
}

fn main() {
    assert!(signal::magnitudes(&[]).is_empty());
    assert_eq!(
        signal::magnitudes(&[3, -7, 0, i32::MIN]),
        [3, 7, 0, 1 << 31]
    );
    assert!(signal::within(&[], 0));
    assert!(signal::within(&[3, -7, 7], 7));
    assert!(!signal::within(&[3, -8, 7], 7));
    assert!(signal::within(&[i32::MIN, i32::MAX], 1 << 31));
    assert!(!signal::within(&[i32::MAX, i32::MIN], (1 << 31) - 1));
}
