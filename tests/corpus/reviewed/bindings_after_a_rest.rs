//@ expect: runs
// The variables after a slice pattern's `..` are dropped from the first.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;
    pub struct D<'a>(pub &'a Cell<u64>, pub u64);
    impl Drop for D<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get().wrapping_mul(10).wrapping_add(self.1));
        }
    }
    pub fn f() -> u64 {
        let c0 = Cell::new(0);
        let c = &c0;
        match [D(c, 1), D(c, 2), D(c, 3), D(c, 4)] {
            [.., _y, _z] => (),
        };
        c.get()
    }
}
fn main() {
    assert_eq!(m::f(), 3412);
}
