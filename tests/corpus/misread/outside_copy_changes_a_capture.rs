//@ expect: agrees
// A closure only borrows what an `impl` outside the unit makes `Copy`.
impl Copy for m::S {}
impl Clone for m::S {
    fn clone(&self) -> Self {
        *self
    }
}
#[stipula::contracts(strict)]
pub mod m {
    pub struct S(usize);
    #[ensures(result == 1)]
    pub fn f() -> usize {
        let mut s = S(1);
        let mut g = || {
            s.0 = 7;
            let _t = s;
        };
        g();
        s.0
    }
}
fn main() {
    assert_eq!(m::f(), 7);
}
