//@ expect: agrees
//@ needs: everyday
// An `Ord` that stands outside the unit is used, or the unit is refused.
#[stipula::contracts]
pub mod u {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
    pub enum P { Low, High }
    pub fn f(a: P, b: P) -> P { core::cmp::max(a, b) }
}
impl Ord for u::P { fn cmp(&self, o: &Self) -> std::cmp::Ordering { (*o as u8).cmp(&(*self as u8)) } fn max(self, _: Self) -> Self { self } }
fn main() { assert_eq!(u::f(u::P::Low, u::P::High), u::P::Low); }
