//@ expect: runs
// In plain Rust, `std::assert!` is a macro of the crate's own.
#![allow(warnings)]
macro_rules! poke {
    ($s:expr) => {
        $s.at = 17
    };
}
pub(crate) use poke;
pub mod std {
    pub(crate) use super::poke as assert;
}
#[stipula::contracts]
pub mod u {
    use super::std;
    pub struct R {
        a: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { a: [1; 8], at: 0 }
        }
        pub fn get(&self) -> u8 {
            self.a[self.at]
        }
        #[plain]
        pub fn e(&mut self) {
            std::assert!(self);
        }
    }
}
fn main() {
    assert!(
        ::std::panic::catch_unwind(|| {
            let mut r = u::R::new();
            r.e();
            println!("{}", r.get());
        })
        .is_err()
    );
}
