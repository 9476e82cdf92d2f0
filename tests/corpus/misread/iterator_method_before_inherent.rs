//@ expect: runs
//@ needs: everyday
// `Iterator::count(self)` comes before an inherent `count(&self)`.
#[stipula::contracts(strict)]
pub mod u {
    pub struct Ticks { pub left: u8, pub seen: usize }
    impl Ticks {
        pub fn count(&self) -> usize { self.seen }
    }
    impl Iterator for Ticks {
        type Item = u8;
        fn next(&mut self) -> Option<u8> { if self.left == 0 { None } else { self.left -= 1; Some(self.left) } }
    }
    pub fn f(t: Ticks) -> usize { t.count() }
}
fn main() { assert_eq!(u::f(u::Ticks { left: 3, seen: 100 }), 3); }
