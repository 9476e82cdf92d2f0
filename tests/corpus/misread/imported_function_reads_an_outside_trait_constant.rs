//@ expect: runs
// A function of another unit that reads a constant of an outside trait has no C, so its user must not link to it.
pub trait Tr {
    const Q: usize;
}
impl Tr for u8 {
    const Q: usize = 3;
}
#[stipula::contracts]
pub mod u {
    use super::Tr;
    pub fn g(x: usize) -> usize {
        x / <u8 as Tr>::Q
    }
}
#[stipula::contracts]
pub mod m {
    use super::u;
    pub fn f(x: usize) -> usize {
        u::g(x)
    }
}
fn main() {
    assert_eq!(m::f(9), 3);
}
