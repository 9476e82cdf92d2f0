//@ expect: runs
// A function of another unit that calls a method of an outside trait has no C, so its user must not link to it.
pub trait Tr {
    fn q(&self) -> usize;
}
impl Tr for usize {
    fn q(&self) -> usize {
        3
    }
}
#[stipula::contracts]
pub mod u {
    use super::Tr;
    pub fn g(x: usize) -> usize {
        x.q()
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
