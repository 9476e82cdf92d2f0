//@ expect: agrees
//@ needs: everyday
// An `assert!` from outside has its own meaning, or the unit is refused.
macro_rules! assert { ($c:expr) => { if !$c { return 0; } }; }
#[stipula::contracts]
pub mod u { pub fn f(x: u8) -> u8 { assert!(x < 5); x } }
fn main() { assert_eq!(u::f(9), 0); }
