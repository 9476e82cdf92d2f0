//@ expect: runs
//@ needs: everyday
// A call of a `fn() -> !` has any type.
#[stipula::contracts]
pub mod u { pub fn get(x: Option<u8>, fail: fn() -> !) -> u8 { match x { Some(v) => v, None => fail() } } }
fn main() { assert_eq!(u::get(Some(1), || panic!()), 1); }
