//@ expect: runs
// An `Option` of a type with no values has size 0, so a slice of it may be `usize::MAX` long.
#[stipula::contracts]
pub mod m {
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { at: 0 }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
        pub fn set<T>(&mut self, a: &[Option<T>]) {
            self.at = if a.len() <= isize::MAX as usize { 0 } else { 1 << 40 };
        }
    }
}
fn main() {
    let mut r = m::R::new();
    r.set::<core::convert::Infallible>(&[None; usize::MAX]);
    assert!(std::panic::catch_unwind(|| r.get(&[1; 4])).is_err());
}
