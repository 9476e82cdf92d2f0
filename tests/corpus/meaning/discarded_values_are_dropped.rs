//@ expect: runs
// The value of an `if` or a `match` that stands as a statement is dropped there.
#[stipula::contracts]
pub mod u {
    pub struct Guard<'a>(&'a mut u8, u8);

    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            *self.0 ^= self.1;
        }
    }

    pub fn discard(first: bool) -> u8 {
        let mut seen = 0;
        (if first { Guard(&mut seen, 1) } else { Guard(&mut seen, 2) });
        (match seen {
            1 => Guard(&mut seen, 4),
            _ => Guard(&mut seen, 8),
        });
        seen
    }
}

fn main() {
    assert_eq!((u::discard(true), u::discard(false)), (5, 10));
}
