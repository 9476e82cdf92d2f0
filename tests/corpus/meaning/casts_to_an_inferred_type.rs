//@ expect: runs
// `as _` may turn out to be a coercion.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    fn l(x: &[u8]) -> usize {
        x.len()
    }
    fn p(f: fn() -> u8) -> u8 {
        f()
    }
    fn one() -> u8 {
        1
    }
    fn w(x: u64) -> u64 {
        x
    }
    enum E {
        A = 3,
    }
    pub fn run() {
        assert_eq!(l(&[1u8, 2] as _), 2);
        assert_eq!(p(one as _), 1);
        assert_eq!(w(3u8 as _) + w(E::A as _) + w(true as _), 7);
        let b: Box<dyn Fn() -> u8> = Box::new(one) as _;
        assert_eq!(b(), 1);
        let s: String = String::new() as _;
        assert!(s.is_empty());
    }
}
fn main() {
    m::run();
}
