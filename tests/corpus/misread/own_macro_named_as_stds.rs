//@ expect: runs
// In plain Rust, a macro of the unit's with a name of `std`'s writes a private field.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    #[derive(Default)]
    pub struct R {
        s: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn put(&mut self) {
            self.s[self.at] = 1;
        }
    }
    macro_rules! assert_ne {
        ($a:expr, $b:expr) => {
            $a = $b
        };
    }
    #[plain]
    pub fn set(r: &mut R) {
        assert_ne!(r.at, 20);
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::R::default();
            m::set(&mut r);
            r.put();
        })
        .is_err()
    );
}
