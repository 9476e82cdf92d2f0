//@ expect: runs
//@ needs: everyday
// The arguments of a panic's message are evaluated, and a `?` in them returns before the panic.
#[stipula::contracts]
pub mod u {
    fn code(x: u8) -> Result<u8, u8> { if x > 9 { Err(x) } else { Ok(x) } }
    pub fn f(x: u8) -> Result<u8, u8> {
        assert!(x < 5, "bad {}", code(x)?);
        Ok(x)
    }
}
fn main() { assert_eq!(u::f(10), Err(10)); }
