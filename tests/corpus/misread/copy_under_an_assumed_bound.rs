//@ expect: agrees
// A type is not `Copy`, as the bound of that `impl` does not hold, so a closure takes its `Box`.
#[stipula::contracts]
pub mod m {
    use core::{cell::Cell, marker::PhantomData};
    struct Cp<X>(PhantomData<X>);
    impl<X: Sync> Clone for Cp<X> {
        fn clone(&self) -> Self {
            *self
        }
    }
    impl<X: Sync> Copy for Cp<X> {}
    struct G<'a>(&'a Cell<u8>);
    impl Drop for G<'_> {
        fn drop(&mut self) {
            self.0.set(1)
        }
    }
    pub fn f() -> u8 {
        let c = Cell::new(0);
        let y = Box::new((Cp::<Cell<u8>>(PhantomData), G(&c)));
        let f = || {
            let _a = y.0;
        };
        f();
        c.get()
    }
}
fn main() {
    assert_eq!(m::f(), 1);
}
