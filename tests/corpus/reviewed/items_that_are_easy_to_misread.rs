//@ expect: runs
// A `#![cfg]` removes its function, and a struct in lower case can be assigned to.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    mod other { pub fn g() -> u8 { 1 } }
    use other::*;
    fn g() -> u8 {
        #![cfg(any())]
        2
    }

    struct unit;
    struct pair(u8, u8);
    pub fn f() -> [u8; 3] {
        let (x, y);
        (pair(x, y), unit) = (pair(2, 3), unit);
        [g(), x, y]
    }
}

fn main() {
    assert_eq!(m::f(), [1, 2, 3]);
}
