//@ expect: runs
// Whichever alternative passes a guard, its variables are dropped as the first has them.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;
    pub struct D<'a>(pub &'a Cell<u64>, pub u64);
    impl Drop for D<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get().wrapping_mul(10).wrapping_add(self.1));
        }
    }
    enum E<'a> {
        A(D<'a>, D<'a>),
        B(D<'a>, D<'a>),
    }
    pub fn f(k: bool) -> u64 {
        let c0 = Cell::new(0);
        let c = &c0;
        match E::B(D(c, 1), D(c, 2)) {
            E::A(_a, _b) | E::B(_b, _a) if k => (),
            _ => (),
        };
        c.get()
    }
}
fn main() {
    assert_eq!(m::f(true), 12);
}
