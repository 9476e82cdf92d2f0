//@ expect: runs
// A block whose value is discarded ends with a choice, and has a variable to drop after it.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    struct Guard<'a>(&'a Cell<u32>);

    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() << 1);
        }
    }

    pub fn run(is_set: bool, log: &Cell<u32>) {
        ({
            let _guard = Guard(log);
            if is_set { Some(log.replace(3)) } else { None }
        });
    }
}

fn main() {
    let log = core::cell::Cell::new(1);
    m::run(false, &log);
    assert_eq!(log.get(), 2);
    m::run(true, &log);
    assert_eq!(log.get(), 6);
}
