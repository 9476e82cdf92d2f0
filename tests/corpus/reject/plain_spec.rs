//@ expect: error
// A spec function is its body, which a plain function hides.
#[stipula::contracts]
pub mod m {
    #[plain]
    #[spec] //~ ERROR
    fn is_small(x: u8) -> bool {
        x < 4
    }
}
fn main() {}
