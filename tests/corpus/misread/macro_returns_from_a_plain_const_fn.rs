//@ expect: agrees
// A macro returns early from a plain `const fn`, past its `ensures`.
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
    macro_rules! bail {
        ($x:expr) => {
            if $x > 7 {
                return $x;
            }
        };
    }
    pub mod p {
        #[plain]
        #[ensures(result < 8)]
        pub const fn pick(at: usize) -> usize {
            bail!(at);
            at
        }
    }
    pub mod r {
        pub struct Ring {
            buf: [u8; 8],
            at: usize,
        }
        impl Ring {
            pub fn get(&self) -> u8 {
                self.buf[self.at]
            }
        }
        pub fn make<T>(at: usize, _: T) -> Ring {
            Ring { buf: [0; 8], at: super::p::pick(at) }
        }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::r::make(9, ()).get()).is_err());
}
