//@ expect: runs
// A macro from outside writes an `impl` in a constant which nothing evaluates.
#![allow(warnings)]
macro_rules! add {
    () => {
        impl R {
            pub fn e(&mut self) {
                self.at = 17
            }
        }
    };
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
    }
    pub trait Z {
        const F: usize = {
            add!();
            1
        };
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
