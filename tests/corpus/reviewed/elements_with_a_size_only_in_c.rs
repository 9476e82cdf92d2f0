//@ expect: runs
// A `Vec` crosses whose elements have no size in Rust, and one in C.
#[stipula::contracts]
pub mod m {
    use core::convert::Infallible;
    pub fn n(v: Vec<Result<(), Infallible>>) -> usize {
        v.len()
    }
    pub fn mk(n: u8) -> Vec<Result<(), Infallible>> {
        let mut v = Vec::new();
        for _ in 0..n {
            v.push(Ok(()))
        }
        v
    }
}
fn main() {
    println!("{}", m::mk(3).len());
    println!("{}", m::n(vec![Ok(()); 3]));
}
