//@ expect: runs
// A listed instance with a pointer type may be missed by its Rust.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    #[instances(total<fn(&u8)>)]
    pub fn total<F>(a: u8, b: u8, _: F) -> u8 {
        core::ops::Add::add(a, b)
    }
    fn no(_: &u8) {}
    pub fn make<T>(a: u8, _: T) -> Ring {
        total(a, 248, no as fn(&'static u8));
        Ring { buf: [0; 8], at: a as usize }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, ()).get()).is_err());
}
