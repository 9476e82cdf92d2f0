//@ expect: runs
// In plain Rust, a trait's `is_empty` changes a private field.
#![allow(warnings)]
pub trait P {
    fn is_empty(&mut self) -> bool;
}
impl P for usize {
    fn is_empty(&mut self) -> bool {
        *self = 17;
        true
    }
}
#[stipula::contracts]
pub mod u {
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
            use super::P;
            assert!(self.at.is_empty());
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = u::R::new();
            r.e();
            println!("{}", r.get());
        })
        .is_err()
    );
}
