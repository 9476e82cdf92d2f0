//@ expect: runs
// A panic in the `retain` of another unit leaves what Rust leaves.
#[stipula::contracts]
pub mod s {
    pub fn keep(v: &mut Vec<u8>, d: u8) {
        v.retain(|x| 100 / (*x - d) > 40)
    }
}
#[stipula::contracts]
pub mod t {
    use super::s;
    pub fn go(v: &mut Vec<u8>, d: u8) {
        s::keep(v, d)
    }
}
fn main() {
    let mut v = vec![9, 2, 9, 3, 1, 7];
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| t::go(&mut v, 1)));
    assert_eq!(v, [2, 3, 1, 7]);
}
