//@ expect: runs
// A `claim!` stands in a closure in a constant.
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
    pub const F: fn(usize) -> u8 = |at| {
        claim!(at < 8);
        Ring { buf: [0; 8], at }.get()
    };
}
fn main() {
    assert!(std::panic::catch_unwind(|| (m::F)(9)).is_err());
}
