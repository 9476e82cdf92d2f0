//@ expect: runs
// `Fn(&self::R)` is no receiver.
#![allow(warnings)]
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
        pub fn e<F: Fn(&self::R)>(&mut self, _f: F) {
            self.at = 17
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = u::R::new();
            r.e(|_| ());
            println!("{}", r.get());
        })
        .is_err()
    );
}
