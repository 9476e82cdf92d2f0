//@ expect: runs
// A loop that returns a borrow may name its sequence by way of a parameter, even one that is `mut`.
#[stipula::contracts]
pub mod m {
    pub fn zero(mut s: &mut [u8]) -> Option<&mut u8> {
        s = &mut s[1..];
        #[invariant(i <= s.len())]
        for (i, a) in s.iter_mut().enumerate() {
            if *a == 0 {
                return Some(a);
            }
        }
        None
    }
}
fn main() {
    assert!(m::zero(&mut [1, 0]).is_some());
}
