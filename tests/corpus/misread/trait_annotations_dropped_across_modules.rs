//@ expect: error
//@ needs: everyday
// The annotations on a trait's method bind its `impl`s in every module.
#[stipula::contracts]
pub mod u {
    pub mod api { pub trait Next { #[panics(never)] fn next(&self, x: u8) -> u8; } }
    pub struct S;
    impl api::Next for S { fn next(&self, x: u8) -> u8 { x + 1 } } //~ ERROR may overflow
}
fn main() { u::api::Next::next(&u::S, 255); }
