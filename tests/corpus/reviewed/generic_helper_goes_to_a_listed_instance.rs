//@ expect: runs
// Generic Rust passes a broken value to a method, whose wrapper finds that it has C for the type.
#[stipula::contracts]
pub mod m {
    #[instances(Ring<u8>)]
    pub struct Ring<T> {
        buf: [T; 8],
        at: usize,
    }
    impl<T: Copy> Ring<T> {
        pub fn new(x: T) -> Self {
            Ring { buf: [x; 8], at: 0 }
        }
        pub fn get(&self) -> T {
            self.buf[self.at]
        }
    }
    pub fn probe<U: Copy>(x: U, at: usize) -> U {
        Ring { buf: [x; 8], at }.get()
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::probe(1u8, 1 << 40)).is_err());
}
