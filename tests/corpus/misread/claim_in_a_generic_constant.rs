//@ expect: error
// rustc computes a generic constant, which makes Rust's own checks hold there, but no clause.
#[stipula::contracts]
pub mod m {
    #[ensures(result)]
    pub fn is_large<const N: usize>() -> bool {
        const { claim!(N > 5) }; //~ ERROR
        N > 5
    }
}

fn main() {
    m::is_large::<2>();
}
