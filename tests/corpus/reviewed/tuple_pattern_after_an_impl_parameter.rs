//@ expect: runs
// A plain function takes a tuple struct apart in a parameter that follows an `impl Trait`.
#[stipula::contracts]
pub mod m {
    pub struct Ring([u8; 8], usize);
    impl Ring {
        pub fn get(&self) -> u8 {
            self.0[self.1]
        }
    }
    pub fn new() -> Ring {
        Ring([0; 8], 0)
    }
    #[plain]
    pub fn seek(to: impl Into<usize>, Ring(_, at): &mut Ring) {
        *at = to.into()
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::new();
            m::seek(9u8, &mut r);
            r.get()
        })
        .is_err()
    );
}
