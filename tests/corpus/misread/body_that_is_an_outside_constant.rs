//@ expect: runs
// A body is nothing but a constant from outside the unit, whose witness repeats its path.
pub const LIMIT: usize = 3;

#[stipula::contracts]
pub mod m {
    pub fn limit<T>(_: T) -> usize {
        crate::LIMIT
    }
}

fn main() {
    assert_eq!(m::limit(()), 3);
}
