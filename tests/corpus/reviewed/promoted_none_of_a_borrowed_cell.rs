//@ expect: runs
// A promoted `None` has a type that could point to a cell.
#[stipula::contracts]
pub mod m {
    use std::cell::Cell;
    fn some(o: &Option<&Cell<u8>>) -> bool {
        o.is_some()
    }
    pub fn f() -> bool {
        some(&None)
    }
}
fn main() {
    assert!(!m::f());
}
