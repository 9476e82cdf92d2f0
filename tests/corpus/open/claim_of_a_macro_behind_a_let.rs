//@ expect: traps
// A macro's claim is of the variable that it names, and not of a later one.
#[stipula::contracts]
pub mod m {
    pub fn a(k: usize) -> usize {
        macro_rules! check {
            () => {
                claim!(k < 4)
            };
        }
        let outer = k;
        let k = 0usize;
        check!();
        3 - outer + k
    }
}
fn main() {
    m::a(9);
}
