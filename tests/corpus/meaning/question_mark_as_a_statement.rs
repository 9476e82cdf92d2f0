//@ expect: runs
// Nothing settles the type that `Err(e)?;` would give.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    fn f(b: bool) -> Result<u8, u8> {
        if b {
            Err(1u8)?;
        }
        if !b {
            return Ok(2);
        }
        None.ok_or(3u8)?;
        Ok(0)
    }
    fn g() -> Option<u8> {
        None?;
        Some(1)
    }
    pub fn run() {
        assert_eq!(f(true), Err(1));
        assert_eq!(f(false), Ok(2));
        assert_eq!(g(), None);
    }
}
fn main() {
    m::run();
}
