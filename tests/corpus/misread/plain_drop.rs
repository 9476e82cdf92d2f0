//@ expect: runs
// A `Drop` may be plain Rust.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    struct D(u8);
    #[plain]
    impl Drop for D {
        fn drop(&mut self) {
            println!("d")
        }
    }
    pub fn f() {
        let _d = D(1);
    }
}
fn main() {
    u::f()
}
