//@ expect: runs
// An array from which a pattern may have moved an element is dropped in the order that rustc has: its last piece first.
macro_rules! twins {
    ($($item:item)*) => {
        #[stipula::contracts]
        mod unit { $($item)* }
        mod plain { $($item)* }
    };
}

twins! {
    pub struct Noted<'a>(u64, &'a core::cell::Cell<u64>);

    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
        }
    }

    fn five(log: &core::cell::Cell<u64>) -> [Noted<'_>; 5] {
        [Noted(1, log), Noted(2, log), Noted(3, log), Noted(4, log), Noted(5, log)]
    }

    pub fn order(case: u8, takes: bool) -> u64 {
        let log = core::cell::Cell::new(0);
        {
            let mut all = five(&log);
            match case {
                0 => {
                    let [_, _, _third, ..] = all;
                    return { all = five(&log); drop(all); log.get() };
                }
                1 if takes => {
                    let [_, _, _third, ..] = all;
                }
                _ => {}
            }
        }
        {
            let nested = (Noted(9, &log), five(&log));
            if takes {
                let (_, [_, _middle @ .., _, _]) = nested;
            }
        }
        log.get()
    }
}

fn main() {
    for (case, takes) in [(0, false), (1, false), (1, true), (2, true)] {
        assert_eq!(unit::order(case, takes), plain::order(case, takes), "{case} {takes}");
    }
}
