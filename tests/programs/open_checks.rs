//! What generic code is proven from holds where it runs as Rust, in a build with no overflow checks.

#[stipula::contracts]
pub mod m {
    pub trait Source<K>: Sized
    where
        K: Copy,
    {
        #[requires(limit > 0)]
        #[ensures(result < limit)]
        fn below(&mut self, _: K, limit: usize) -> usize;

        #[ensures(result != 0)]
        fn divisor(self) -> u8 {
            1
        }
    }

    pub trait Level {
        #[ensures(result < 4)]
        fn level(&self) -> usize;
    }

    #[ensures(result < 4)]
    pub fn pick<S: Source<u8>>(source: &mut S) -> usize {
        source.below(0, 4)
    }

    #[ensures(result != 0)]
    pub fn by_path<S: Source<u8>>(source: S) -> u8 {
        Some(source).map_or(1, S::divisor)
    }

    #[ensures(result < 4)]
    pub fn by_object(source: &dyn Level) -> usize {
        source.level()
    }

    fn twice<T: core::ops::Add<Output = T> + core::ops::AddAssign + Copy>(mut a: T, in_place: bool) -> T {
        if in_place {
            a += a;
            return a;
        }
        a + a
    }

    pub fn doubled<T>(a: u8, in_place: bool) -> u8 {
        twice(a, in_place)
    }

    #[ensures(result >= 0)]
    pub fn magnitude<T>(a: i8) -> i8 {
        Some(a).map_or(0, i8::abs)
    }

    #[ensures(result < limit)]
    pub fn parts<T>((first, _): (T, T), mut second: T, limit: u8) -> u8 {
        let _ = (&first, &mut second);
        0
    }

    pub struct Tank<T>(u8, pub T);

    impl<T> Tank<T> {
        pub fn new(label: T) -> Self {
            Tank(0, label)
        }

        pub fn level(&self) -> u8 {
            self.0
        }

        pub fn fill(&mut self, amount: u8) {
            self.0 = amount;
        }
    }

    #[ensures(result >= from)]
    pub fn tenth<T>(from: u8) -> u8 {
        let mut last = from;
        for i in (from..).take(10) {
            last = i;
        }
        last
    }
}

#[stipula::contracts]
pub mod other {
    #[requires(tank.level() < 9)]
    #[ensures(tank.level() > old(tank.level()))]
    pub fn raise<T>(tank: &mut crate::m::Tank<T>, amount: u8) {
        tank.fill(amount);
    }

    #[ensures(result < 4)]
    pub fn level<L: crate::m::Level>(source: &L) -> usize {
        source.level()
    }
}

struct Gives(usize);

impl m::Source<u8> for Gives {
    fn below(&mut self, _: u8, _: usize) -> usize {
        self.0
    }

    fn divisor(self) -> u8 {
        self.0 as u8
    }
}

impl m::Level for Gives {
    fn level(&self) -> usize {
        self.0
    }
}

fn failure<T>(run: impl FnOnce() -> T + std::panic::UnwindSafe) -> String {
    let panic = std::panic::catch_unwind(run).err().expect("it fails");
    panic.downcast_ref::<String>().cloned().unwrap_or_else(|| panic.downcast_ref::<&str>().unwrap().to_string())
}

struct Logs<'a>(u8, &'a std::cell::RefCell<Vec<u8>>);

impl Drop for Logs<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

fn main() {
    let log = Default::default();
    m::parts((Logs(1, &log), Logs(2, &log)), Logs(3, &log), 1);
    assert_eq!(log.take(), [3, 1, 2]);

    assert_eq!(
        (m::pick(&mut Gives(3)), m::by_path(Gives(3)), m::by_object(&Gives(3)), other::level(&Gives(3))),
        (3, 3, 3, 3)
    );
    assert!(failure(|| m::pick(&mut Gives(4))).starts_with("ensures check failed: `result < limit`"));
    assert!(failure(|| m::by_path(Gives(0))).starts_with("ensures check failed: `result != 0`"));
    assert!(failure(|| m::by_object(&Gives(4))).starts_with("ensures check failed: `result < 4`"));
    assert!(failure(|| other::level(&Gives(4))).starts_with("ensures check failed: `result < 4`"));

    assert_eq!(
        (m::doubled::<()>(7, false), m::doubled::<()>(7, true), m::magnitude::<()>(-7), m::tenth::<()>(1)),
        (14, 14, 7, 10)
    );
    let raised = |amounts: &[u8]| {
        let mut tank = m::Tank::new(());
        amounts.iter().for_each(|amount| other::raise(&mut tank, *amount));
    };
    raised(&[1, 9]);
    assert!(failure(|| raised(&[9, 10])).starts_with("requires check failed: `tank.level() < 9`"));
    assert!(failure(|| raised(&[2, 1])).starts_with("ensures check failed"));
    assert!(failure(|| m::doubled::<()>(200, false)).starts_with("overflow check failed: `a + a`"));
    assert!(failure(|| m::doubled::<()>(200, true)).starts_with("overflow check failed: `a += a`"));
    assert!(failure(|| m::magnitude::<()>(-128)).starts_with("ensures check failed"));
    assert!(failure(|| m::tenth::<()>(250)).starts_with("ensures check failed"));
}
