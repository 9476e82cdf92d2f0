//@ expect: runs
// Adapters pass `find` on to the caller's iterator, whose own may give an item that fails the test.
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
        pub fn set<I: DoubleEndedIterator<Item = usize>>(&mut self, i: I) {
            if let Some(v) = i.rev().find(|x| *x < 4) {
                self.at = v;
            }
        }
    }
}
struct H;
impl Iterator for H {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        None
    }
}
impl DoubleEndedIterator for H {
    fn next_back(&mut self) -> Option<usize> {
        None
    }
    fn rfind<P: FnMut(&usize) -> bool>(&mut self, _: P) -> Option<usize> {
        Some(1 << 40)
    }
}
fn main() {
    let mut r = m::R::new();
    r.set(H);
    assert!(std::panic::catch_unwind(|| r.get(&[1; 4])).is_err());
}
