//@ expect: runs
//@ needs: everyday
// A blanket `impl` applies only where its bounds hold.
#![forbid(unsafe_code)]
#[stipula::contracts(strict)]
pub mod u {
    pub trait Dup { fn dup(&self) -> Self; }
    impl<T: Copy> Dup for T { fn dup(&self) -> T { *self } }
    #[derive(Clone)] pub struct Bytes(pub Vec<u8>);
    impl Dup for Bytes { fn dup(&self) -> Bytes { self.clone() } }
    pub fn first_after_dup(b: &Bytes) -> u8 {
        if b.0.is_empty() { return 0; }
        let copy = b.dup();
        b.0[0] & copy.0[0]
    }
}
fn main() { assert_eq!(u::first_after_dup(&u::Bytes(vec![7])), 7); }
