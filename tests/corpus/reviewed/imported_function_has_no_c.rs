//@ expect: runs
// A function of another unit holds a type from outside, and so has no C to link to.
#[stipula::contracts]
pub mod s {
    pub fn f(x: u8) -> u8 {
        let y: Option<std::fs::File> = None;
        if y.is_none() { x } else { 0 }
    }
}
#[stipula::contracts]
pub mod t {
    use super::s;
    pub fn go(d: u8) -> u8 {
        s::f(d)
    }
}
fn main() {
    assert_eq!(t::go(2), 2);
}
