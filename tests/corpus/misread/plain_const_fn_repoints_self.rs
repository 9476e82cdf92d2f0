//@ expect: agrees
// A plain `const fn` points `self` elsewhere before its `ensures` is checked.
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
    pub struct P(pub usize);
    impl P {
        #[plain]
        #[ensures(self.0 < 8)]
        const fn g<'a>(mut self: &'a mut Self, b: &'a mut Self) {
            self.0 = 9;
            self = b;
            self.0 = 0;
        }
    }
    pub fn f<T>(r: &mut Ring, _: T) {
        let (mut x, mut y) = (P(0), P(0));
        x.g(&mut y);
        r.at = x.0;
    }
}

fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let (mut r, mut q) = (m::new(), m::new());
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                m::f(&mut r, ());
            }));
            r.get()
        })
        .is_err()
    );
}
