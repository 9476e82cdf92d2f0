//@ expect: runs
// A trait's `requires`, open at a call through a closed `dyn`, guards an index of the C.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn fill(&mut self, s: &[u8]) {
            for b in s {
                self.buf[self.at] ^= *b;
            }
        }
    }
    trait Tr {
        #[requires(at < 8)]
        fn ring(&self, at: usize) -> Ring;
    }
    struct Own;
    impl Tr for Own {
        fn ring(&self, at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    pub fn make(at: usize) -> Ring {
        let t: &dyn Tr = &Own;
        t.ring(at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(1 << 40).fill(std::hint::black_box(&[1, 2, 3]))).is_err());
}
