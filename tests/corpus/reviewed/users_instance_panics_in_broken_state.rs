//@ expect: runs
// Another unit's instance of generic code may not fail a check of its own while the private state is broken.
#[stipula::contracts]
pub mod u {
    #[derive(Default)]
    pub struct Ring {
        samples: [u8; 8],
        at: usize,
    }
    pub fn touch<T>(_: &T) {}
    impl Ring {
        pub fn get(&self) -> u8 {
            self.samples[self.at]
        }
        pub fn step<T>(&mut self, t: &mut T, f: impl Fn(&mut T) + Copy) {
            f(t);
            self.at = 100;
            touch(t);
            self.at = 0;
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::u;
    #[invariant(self.n < 4)]
    pub struct S {
        n: usize,
    }
    pub fn go(r: &mut u::Ring, n: usize) {
        r.step(&mut S { n: 0 }, |s| s.n = n)
    }
}
fn main() {
    let mut r = Box::new(u::Ring::default());
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| m::go(&mut r, 9)));
    let _ = std::panic::catch_unwind(|| r.get());
}
