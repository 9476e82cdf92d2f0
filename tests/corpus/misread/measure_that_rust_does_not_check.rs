//@ expect: traps
// An `ensures` follows from a `decreases`, which a function that runs as Rust does not check.
#[stipula::contracts]
pub mod m {
    #[decreases(3 - at)]
    #[ensures(at < 4)]
    fn walk(at: usize) {
        if at == 2 {
            walk(3)
        }
    }

    pub fn walk_with<T: Copy>(_: T, at: usize) {
        walk(at)
    }
}

fn main() {
    m::walk_with(0, 5);
}
