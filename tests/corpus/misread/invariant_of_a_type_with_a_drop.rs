//@ expect: runs
// A `drop` requires the invariant of its struct, also where the value may have been moved, or surely has.
#[stipula::contracts]
pub mod m {
    #[invariant(self.at < 4)]
    struct Cursor {
        at: usize,
    }

    impl Drop for Cursor {
        fn drop(&mut self) {
            let _ = [1u8, 2, 3, 4][self.at];
        }
    }

    pub fn kept(at: usize) {
        let mut cursor = Cursor { at: 0 };
        cursor.at = at;
    }

    pub fn moved(is_early: bool) {
        let (first, second) = (Cursor { at: 1 }, Cursor { at: 2 });
        drop(first);
        if is_early {
            drop(second);
        }
    }
}

fn main() {
    m::kept(3);
    m::moved(true);
    m::moved(false);
}
