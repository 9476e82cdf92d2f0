//@ expect: runs
// Checks around a body leave the order in which its parameters are dropped.
pub static LOG: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());
#[stipula::contracts]
pub mod m {
    #[plain]
    fn say(x: u8) {
        super::LOG.lock().unwrap().push(x)
    }
    pub struct D(pub u8);
    impl Drop for D {
        fn drop(&mut self) {
            say(self.0)
        }
    }
    fn look(d: &D) -> u8 {
        d.0
    }
    #[ensures(result < 100)]
    pub fn a(a: D, b: D, c: D) -> u8 {
        look(&a) ^ look(&b)
    }
    #[requires(n < 100)]
    pub fn b(_: D, b: D, _: D, n: u8) -> u8 {
        n
    }
    #[requires(n < 100)]
    pub fn c((a, _): (D, D), (_, d): (D, D), n: u8) -> u8 {
        n
    }
}
use m::D;
fn main() {
    m::a(D(1), D(2), D(3));
    m::b(D(1), D(2), D(3), 0);
    m::c((D(1), D(2)), (D(3), D(4)), 0);
    assert_eq!(*LOG.lock().unwrap(), [3, 2, 1, 3, 2, 1, 4, 3, 1, 2]);
}
