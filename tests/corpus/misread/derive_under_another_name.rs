//@ expect: runs
// `Default` is derived under the name of another derive.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    use core::default::Default as Debug;
    #[derive(Debug)]
    pub struct R {
        a: Vec<u8>,
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { a: vec![1; 8], at: 7 }
        }
        pub fn get(&self) -> u8 {
            self.a[self.at]
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            println!("{}", u::R::default().get());
        })
        .is_err()
    );
}
