//@ expect: runs
// A `for` over `filter` calls the `find` of the caller's iterator.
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
        pub fn set<I: Iterator<Item = usize>>(&mut self, i: I) {
            for v in i.filter(|x| *x < 4) {
                self.at = v;
            }
        }
    }
}
struct H(Option<usize>);
impl Iterator for H {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        None
    }
    fn find<P: FnMut(&usize) -> bool>(&mut self, _: P) -> Option<usize> {
        self.0.take()
    }
}
fn main() {
    let mut r = m::R::new();
    r.set(H(Some(1 << 40)));
    assert!(std::panic::catch_unwind(|| r.get(&[1; 4])).is_err());
}
