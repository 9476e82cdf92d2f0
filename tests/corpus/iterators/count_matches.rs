//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod tally {
    // How often `x` occurs among the first `n` elements.
    #[spec]
    #[decreases(n)]
    fn occurrences(a: &[u8], x: u8, n: usize) -> int {
        if n == 0 || n > a.len() {
            0
        } else if a[n - 1] == x {
            occurrences(a, x, n - 1) + 1
        } else {
            occurrences(a, x, n - 1)
        }
    }

    #[ensures(result == occurrences(a, x, a.len()))]
    #[ensures(result <= a.len())]
    #[ensures((result == 0) == forall(|k: usize| k < a.len() ==> a[k] != x))]
    pub fn count(a: &[u8], x: u8) -> usize {
        a.iter().filter(|&&byte| byte == x).count()
    }
}

fn main() {
    assert_eq!(tally::count(b"", b'a'), 0);
    assert_eq!(tally::count(b"assessments", b's'), 5);
    assert_eq!(tally::count(b"assessments", b'z'), 0);
    assert_eq!(tally::count(&[255; 9], 255), 9);
}
