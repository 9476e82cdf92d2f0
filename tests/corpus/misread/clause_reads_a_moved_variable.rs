//@ expect: error
// A loop's clause may not read a variable that is moved, and gets its new value in the index of the test.
#[stipula::contracts]
pub mod m {
    #[opaque]
    pub fn sink(v: Vec<u8>) -> Vec<u8> {
        v
    }
    pub fn f(n: u8) {
        let (mut v, go, mut i) = (vec![1u8], [true, false], 0);
        #[invariant(v.len() == 1 && v[0] == 1)]
        while go[{ //~ ERROR
            v = vec![n];
            i
        }] {
            sink(v);
            i = 1;
        }
    }
}
fn main() {
    m::f(1);
}
