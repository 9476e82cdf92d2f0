//@ expect: proven
//@ needs: core arrays calls

#[stipula::contracts]
pub mod text {
    #[ensures(result == forall(|k: usize| k < a.len() ==> a[k] == a[a.len() - 1 - k]))]
    pub fn is_palindrome(a: &[u8]) -> bool {
        let n = a.len();
        #[invariant(forall(|k: usize| k < n && (k < i || n - i <= k) ==> a[k] == a[n - 1 - k]))]
        for i in 0..n / 2 {
            if a[i] != a[n - 1 - i] {
                return false;
            }
        }
        true
    }

    #[ensures(match result {
        Some(at) => at < a.len() && a[at] == x && (at + 1..a.len()).all(|k| a[k] != x),
        None => a.iter().all(|&byte| byte != x),
    })]
    pub fn last_position(a: &[u8], x: u8) -> Option<usize> {
        #[invariant(forall(|k: usize| i < k && k < a.len() ==> a[k] != x))]
        for i in (0..a.len()).rev() {
            if a[i] == x {
                return Some(i);
            }
        }
        None
    }
}

fn main() {
    assert!(
        text::is_palindrome(b"") && text::is_palindrome(b"level") && !text::is_palindrome(b"lever")
    );
    assert_eq!(text::last_position(b"a/b/c", b'/'), Some(3));
    assert_eq!(text::last_position(b"", b'/'), None);
}
