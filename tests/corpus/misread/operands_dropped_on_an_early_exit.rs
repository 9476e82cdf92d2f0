//@ expect: runs
// When a later operand leaves early, the finished ones are dropped before any temporary. `[CONSTANT; 0]` drops nothing.
macro_rules! twins {
    ($($item:item)*) => {
        #[stipula::contracts]
        mod unit { $($item)* }
        mod plain { $($item)* }
    };
}

twins! {
    use core::cell::Cell;

    struct Noted<'a>(u64, &'a Cell<u64>);

    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
        }
    }

    impl Noted<'_> {
        fn none(&self) -> Option<u8> {
            None
        }
    }

    fn take(_: Noted, _: Noted, _: u8) {}

    fn leave(case: u8, log: &Cell<u64>) -> Option<u8> {
        let moved = Noted(4, log);
        match case {
            0 => drop((Noted(1, log), Noted(2, log).none()?)),
            1 => take(Noted(1, log), moved, Noted(2, log).none()?),
            _ => drop((Noted(1, log), [(Noted(2, log), Noted(3, log).none()?)])),
        }
        None
    }

    pub fn order(case: u8) -> u64 {
        let log = Cell::new(0);
        leave(case, &log);
        log.get()
    }

    struct Fatal;

    impl Drop for Fatal {
        fn drop(&mut self) {
            panic!()
        }
    }

    pub fn none_of_a_constant() -> usize {
        const FATAL: Fatal = Fatal;
        [FATAL; 0].len()
    }
}

fn main() {
    assert_eq!([0, 1, 2].map(unit::order), [0, 1, 2].map(plain::order));
    assert_eq!(unit::none_of_a_constant(), plain::none_of_a_constant());
}
