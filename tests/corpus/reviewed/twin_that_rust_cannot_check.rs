//@ expect: runs
// Plain Rust calls a private function whose `requires` Rust cannot check.
#[stipula::contracts]
pub mod m {
    pub mod key {
        pub struct Key {
            n: u8,
        }
        impl Key {
            pub fn new() -> Key {
                Key { n: 1 }
            }
            #[spec]
            pub fn is_set(&self) -> bool {
                self.n > 0
            }
        }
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
        #[requires(k.is_set() && i < 8)]
        fn set<T>(&mut self, k: &key::Key, i: usize) {
            self.at = i
        }
        #[plain]
        pub fn seek(&mut self, i: usize) {
            self.set::<u8>(&key::Key::new(), i)
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::Ring::new();
            r.seek(1 << 40);
            r.get()
        })
        .is_err()
    );
}
