//@ expect: error
// Rust's `abs` wraps in an optimised build, and `bar` would then be proven from an invariant that does not hold.

#[stipula::contracts]
pub mod m {
    pub struct Gauge {
        level: i8,
    }

    impl Gauge {
        pub fn new<T>(level: i8) -> Gauge {
            Gauge { level: Some(level).map_or(0, i8::abs) } //~ ERROR Rust cannot check
        }

        pub fn bar(&self, bars: &[u8; 128]) -> u8 {
            bars[self.level as usize]
        }
    }
}

fn main() {}
