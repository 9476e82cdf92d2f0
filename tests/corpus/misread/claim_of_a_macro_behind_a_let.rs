//@ expect: error
// A later variable hides the one that a macro's claim reads, whose borrow has ended.
#[stipula::contracts]
pub mod m {
    pub fn a(i: usize, x: u8) -> u8 {
        let mut u = vec![x; 3];
        let k = &u[..];
        macro_rules! check {
            () => {
                claim!(k[i] % 7 != 3)
            };
        }
        let k: &[u8] = &[1, 1];
        u.reserve(999); //~ ERROR
        check!();
        k[0]
    }
}
fn main() {
    println!("{}", m::a(1, 1));
}
