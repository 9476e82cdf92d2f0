//@ expect: runs
//@ needs: everyday
// An enum may have a tag of 128 bits.
#[stipula::contracts]
pub mod u {
#[repr(u128)] #[derive(Clone, Copy)] pub enum H { A = 1 << 100, B } pub fn f(h: H) -> u128 { h as u128 }
}
fn main() { println!("{}", u::f(u::H::B)); }
