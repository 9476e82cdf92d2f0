//@ expect: error
//@ needs: everyday
// An explicit capacity that can overflow breaks `panics(never)`.
#[stipula::contracts]
pub mod u {
    #[panics(never)]
    pub fn room(n: usize) -> Vec<u32> {
        Vec::with_capacity(n) //~ ERROR may panic
    }
}
fn main() { u::room(usize::MAX); }
