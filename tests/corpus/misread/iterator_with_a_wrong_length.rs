//@ expect: runs
// `rposition` counts down from the length that it was told first, in the C and in a writer that runs as Rust.
#[stipula::contracts]
pub mod m {
    struct Down(u8);

    impl Iterator for Down {
        type Item = u8;
        fn next(&mut self) -> Option<u8> {
            self.0 = self.0.checked_sub(1)?;
            Some(self.0)
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (2, Some(2))
        }
    }

    impl DoubleEndedIterator for Down {
        fn next_back(&mut self) -> Option<u8> {
            self.next()
        }
    }

    impl ExactSizeIterator for Down {}

    pub fn position(count: u8) -> usize {
        Down(count).rposition(|item| item == 0).unwrap_or(0)
    }

    #[derive(Default)]
    pub struct Cursor {
        at: usize,
    }

    impl Cursor {
        pub fn seek<T>(&mut self, _: T, count: u8) {
            self.at = position(count);
        }
        pub fn get(&self, bytes: &[u8; 4]) -> u8 {
            bytes[self.at]
        }
    }
}

fn main() {
    assert_eq!([1, 2, 3].map(m::position), [1, 0, usize::MAX]);
    let mut cursor = m::Cursor::default();
    cursor.seek((), 3);
    assert!(std::panic::catch_unwind(|| cursor.get(&[1; 4])).is_err());
}
