//@ expect: error
//@ needs: everyday
// A generic function that nothing uses is proven for all types.
#[stipula::contracts(strict)]
pub mod u {
    #[panics(never)]
    pub fn third<const N: usize>(bytes: &[u8; N]) -> u8 {
        bytes[2] //~ ERROR out of bounds
    }
}
fn main() {}
