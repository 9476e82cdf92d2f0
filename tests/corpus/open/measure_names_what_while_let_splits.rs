//@ expect: runs
// A loop's measure may name the slice that its test takes apart.
#[stipula::contracts]
pub mod m {
    pub fn zero(mut s: &mut [u8]) {
        #[decreases(s.len())]
        while let [first, rest @ ..] = s {
            *first = 0;
            s = rest;
        }
    }
}
fn main() {
    m::zero(&mut [1, 2]);
}
