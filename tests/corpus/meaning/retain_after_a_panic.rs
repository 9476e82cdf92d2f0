//@ expect: runs
// What `retain` has removed before a panic stays removed.
#[stipula::contracts]
pub mod m {
    pub fn f(v: &mut Vec<u8>, s: &mut String) {
        v.retain(|x| 10 / *x > 3);
        s.retain(|c| c != 'a');
    }
}
fn main() {
    let mut v = vec![1, 9, 2, 0, 5];
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| m::f(&mut v, &mut String::new()))).is_err());
    assert_eq!(v, [1, 2, 0, 5]);
}
