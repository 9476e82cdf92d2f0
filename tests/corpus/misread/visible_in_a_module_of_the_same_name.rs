//@ expect: runs
// `pub(in crate::m)` names a module around the unit, which has the same name.
pub mod m {
#[stipula::contracts]
pub mod m {
    pub struct Ring { buf: [u8; 8], pub(in crate::m) at: usize }
    impl Ring { pub fn get(&self) -> u8 { self.buf[self.at] } }
    pub fn new() -> Ring { Ring { buf: [0; 8], at: 0 } }
}
pub fn go() -> u8 { let mut r = m::new(); r.at = 9; r.get() }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::go()).is_err());
}
