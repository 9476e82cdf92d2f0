//@ expect: error
// A measure is one number.
#[stipula::contracts]
pub mod m {
    #[decreases((x, y))] //~ ERROR
    pub fn down(x: u8, y: u8) {}
}
fn main() {}
