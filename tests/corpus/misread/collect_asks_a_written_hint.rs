//@ expect: agrees
// Rust's `collect` calls a written `size_hint`, which may panic.
#[stipula::contracts]
pub mod m {
    struct I(u8);
    impl Iterator for I {
        type Item = u8;
        fn next(&mut self) -> Option<u8> {
            if self.0 == 0 {
                None
            } else {
                self.0 -= 1;
                Some(1)
            }
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            assert!(self.0 > 0);
            (0, None)
        }
    }
    #[panics(never)]
    pub fn len<T>(_: &T) -> usize {
        I(1).collect::<Vec<u8>>().len()
    }
}
fn main() {
    assert_eq!(m::len(&0), 1);
}
