//@ expect: error
// A clause runs no `Drop`, so a function has no meaning if the library makes and drops a value for it.
#[stipula::contracts]
pub mod m {
    struct Reset<'a>(&'a mut usize);

    impl Drop for Reset<'_> {
        fn drop(&mut self) {
            *self.0 = 9;
        }
    }

    fn index() -> usize {
        let mut at = 0;
        std::iter::once(&mut at).map(Reset).count(); //~ ERROR
        at
    }

    #[requires(index() < 4)]
    pub fn read(items: &[u8; 4]) -> u8 {
        items[index()]
    }
}

fn main() {}
