//@ expect: error
// A loop's header borrows a variable only for a moment, and its invariant reads through a borrow that has ended.
#[stipula::contracts]
pub mod m {
    pub fn a(i: usize, x: u8) -> u8 {
        let mut u = vec![x; 3];
        let mut v = [&u[..]];
        #[invariant(v[0][i] % 7 != 3)]
        for _ in 0..v.iter_mut().len() {
            u.reserve(999); //~ ERROR
        }
        1
    }
}
fn main() {
    println!("{}", m::a(1, 1));
}
