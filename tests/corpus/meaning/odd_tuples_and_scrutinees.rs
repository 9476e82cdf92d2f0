//@ expect: runs
// A `cfg` leaves a tuple of one, and a value that never comes may be matched as any type.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    pub fn first() -> u8 {
        let one = (
            1,
            #[cfg(any())]
            2,
        );
        match return one.0 {
            1 => 2,
            _ => 3,
        }
    }
}
fn main() {
    assert_eq!(m::first(), 1);
}
