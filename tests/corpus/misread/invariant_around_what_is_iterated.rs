//@ expect: error
// An invariant reads all of a tuple, of which the loop holds one field, and the other's borrow has ended.
#[stipula::contracts]
pub mod m {
    fn ok(s: &([u8; 2], &[u8]), i: usize) -> bool {
        s.1[i] % 7 != 3
    }
    pub fn a(i: usize, x: u8) -> u8 {
        let mut u = vec![x; 3];
        let mut s = ([x; 2], &u[..]);
        #[invariant(ok(&s, i))]
        for _y in s.0.iter_mut() {
            u.reserve(999); //~ ERROR
        }
        1
    }
}
fn main() {
    println!("{}", m::a(1, 1));
}
