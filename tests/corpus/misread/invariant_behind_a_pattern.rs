//@ expect: error
// The pattern of a `while let` hides the variable that its invariant reads, whose borrow has ended.
#[stipula::contracts]
pub mod m {
    pub fn a(i: usize, x: u8, mut next: Option<&[u8]>) -> u8 {
        let mut u = vec![x; 3];
        let k = &u[..];
        #[invariant(k[i] % 7 != 3)]
        while let Some(k) = next.take() {
            u.reserve(999); //~ ERROR
        }
        1
    }
}
fn main() {
    println!("{}", m::a(1, 1, Some(&[1, 1])));
}
