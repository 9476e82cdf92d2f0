//@ expect: agrees
// A variable changes through a closure that went through a `Cell`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;
    pub fn f(n: usize) -> u8 {
        let mut x = 0;
        {
            let c: Cell<Option<Box<dyn FnMut() + '_>>> = Cell::new(None);
            c.set(Some(Box::new(|| x = n)));
            c.take().unwrap()();
        }
        [1, 2][x]
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| { m::f(20) }).is_err());
}
