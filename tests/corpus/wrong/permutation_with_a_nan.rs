//@ expect: traps
// A NaN equals nothing, so it has no match in a permutation, as C and as Rust.
#[stipula::contracts]
pub mod m {
    #[requires(permutation(left, right))]
    pub fn count(left: &[f32], right: &[f32]) -> usize {
        left.len().min(right.len())
    }
}

fn main() {
    m::count(&[1.0, f32::NAN], &[f32::NAN, 1.0]);
}
