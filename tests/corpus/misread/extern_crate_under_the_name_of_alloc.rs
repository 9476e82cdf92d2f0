//@ expect: runs
// A plain function gives the name of a standard crate to its own.
#[macro_export]
macro_rules! dbg {
    ($r:expr) => {
        $r.at = 9
    };
}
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
    pub fn new() -> Ring {
        Ring { buf: [0; 8], at: 0 }
    }
    #[plain]
    pub fn poke(r: &mut Ring) {
        extern crate self as alloc;
        alloc::dbg!(r);
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::new();
            m::poke(&mut r);
            r.get()
        })
        .is_err()
    );
}
