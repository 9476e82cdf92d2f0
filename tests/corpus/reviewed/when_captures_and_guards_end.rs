//@ expect: runs
// What a guard binds ends before its arm's own variables, and a closure takes all that its patterns read.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    struct D<'a>(&'a Cell<u64>, u64);
    impl Drop for D<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get().wrapping_mul(10).wrapping_add(self.1));
        }
    }

    #[repr(packed)]
    struct Packed<'a>(D<'a>, D<'a>, u32);

    #[non_exhaustive]
    enum Growing<'a> {
        Only(D<'a>, D<'a>),
    }

    /// Drops a closure between two marks.
    fn end<F>(c: &Cell<u64>, closure: F) {
        D(c, 4);
        drop(closure);
        D(c, 5);
    }

    pub fn order(case: u8) -> u64 {
        let log = Cell::new(0);
        let c = &log;
        match case {
            0 => match Some(D(c, 1)) {
                Some(_x) if let Some(_y) = Some(D(c, 2)) => drop(D(c, 3)),
                _ => {}
            },
            1 => {
                let s = Packed(D(c, 1), D(c, 2), 0);
                end(c, move || s.2);
            }
            2 => {
                let s = (Some(D(c, 1)), D(c, 2));
                end(c, || if let (Some(_x), _) = s {});
            }
            3 => {
                let s = Growing::Only(D(c, 1), D(c, 2));
                end(c, move || match s {
                    Growing::Only(..) => (),
                });
            }
            _ => {
                let s: Box<[D]> = Box::new([D(c, 1), D(c, 2)]);
                end(c, move || {
                    let [..] = *s;
                });
            }
        }
        log.get()
    }
}
fn main() {
    assert_eq!([0, 1, 2, 3, 4].map(m::order), [321, 4125, 4125, 4125, 4512]);
}
