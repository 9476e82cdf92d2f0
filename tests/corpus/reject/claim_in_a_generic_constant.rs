//@ expect: error
// rustc computes a generic constant, which makes Rust's own checks hold there, but no clause.
#[stipula::contracts] //~ ERROR
pub mod m {
    #[ensures(result)]
    pub fn is_large<const N: usize>() -> bool {
        const { claim!(N > 5) };
        N > 5
    }
}

fn main() {
    m::is_large::<2>();
}
