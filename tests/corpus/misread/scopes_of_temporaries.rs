//@ expect: runs
// Which temporaries a `let` keeps, and when a guard, a closure and a box drop what they hold.
macro_rules! twins {
    ($($item:item)*) => {
        #[stipula::contracts]
        mod unit { $($item)* }
        mod plain { $($item)* }
    };
}

twins! {
    use core::cell::Cell;

    #[derive(Debug)]
    struct Noted<'a>(u64, &'a Cell<u64>);

    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
        }
    }

    type Maybe<T> = Option<T>;

    fn run(case: u8, log: &Cell<u64>) {
        let noted = |number| Noted(number, log);
        match case {
            0 => {
                let _kept = Option::Some(&noted(1));
                let _by_an_alias = Maybe::Some(&noted(2));
                let _range = &noted(3)..=&noted(4);
                let held = Some;
                let _by_a_variable = held(&noted(5));
                noted(9);
            }
            1 if let Some(bound) = Some(noted(1)) && bound.0 == 0 => {}
            2 => {
                let named = noted(1);
                drop(move |holds: bool| assert!(holds, "{named:?}"));
                noted(9);
            }
            3 => {
                let boxed = Box::new([noted(1), noted(2), noted(3)]);
                let [_, _middle, _] = *boxed;
            }
            4 => {
                let (first, second) = (noted(1), noted(2));
                drop(move || match first {
                    _ if core::convert::identity(&second).0 == 0 => {}
                    ref _whole => {}
                });
            }
            _ => _ = noted(9),
        }
    }

    pub fn order(case: u8) -> u64 {
        let log = Cell::new(0);
        run(case, &log);
        log.get()
    }
}

fn main() {
    assert_eq!([0, 1, 2, 3, 4].map(unit::order), [0, 1, 2, 3, 4].map(plain::order));
}
