//@ expect: runs
// Plain Rust calls a private function that relies on a trait's `ensures`, which Rust cannot check.
#[stipula::contracts]
pub mod m {
    pub mod key {
        pub struct Key {
            n: usize,
        }
        impl Key {
            pub fn new() -> Key {
                Key { n: 8 }
            }
            #[spec]
            pub fn limit(&self) -> usize {
                self.n % 8 + self.n % 2
            }
        }
    }
    pub trait Source {
        #[ensures(result < 8 && result <= k.limit())]
        fn pick(&self, k: &key::Key) -> usize;
    }
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn new() -> Ring {
            Ring { buf: [1; 8], at: 0 }
        }
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
        fn set<S: Source>(&mut self, source: &S) {
            self.at = source.pick(&key::Key::new())
        }
        #[plain]
        pub fn seek<S: Source>(&mut self, source: &S) {
            self.set(source)
        }
    }
}
struct Far;
impl m::Source for Far {
    fn pick(&self, _: &m::key::Key) -> usize {
        1 << 40
    }
}
fn main() {
    let outcome = std::panic::catch_unwind(|| {
        let mut ring = m::Ring::new();
        ring.seek(&Far);
        ring.get()
    });
    assert!(outcome.is_err());
}
