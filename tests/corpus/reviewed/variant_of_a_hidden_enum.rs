//@ expect: runs
// A variant that is exported gives the caller a value of an enum that it cannot name.
#[stipula::contracts]
pub mod m {
    pub struct Ring { buf: [u8; 8], at: usize }
    impl Ring { pub fn get(&self) -> u8 { self.buf[self.at] } }
    mod inner { pub enum H { A } }
    pub use inner::H::A;
    impl inner::H { pub fn make(&self, at: usize) -> Ring { Ring { buf: [0; 8], at } } }
    pub fn new() -> Ring { A.make(3) }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::A.make(9).get()).is_err());
}
