//@ expect: traps
//@ needs: everyday
// A private generic function checks its `requires` when plain Rust in the unit calls it.
#[stipula::contracts]
pub mod u {
    use core::fmt;
    pub struct S(pub u8);
    #[requires(x < 4)]
    fn scale<T>(_: T, x: u8) -> u8 { x * 60 }
    pub fn one() -> u8 { scale((), 1) }
    impl fmt::Display for S {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "{}", scale((), self.0)) }
    }
}
fn main() { println!("{}", u::S(4)); }
