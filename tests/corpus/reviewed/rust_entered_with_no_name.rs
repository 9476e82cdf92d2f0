//@ expect: runs
// Rust gets hold of a closure, or drops a private type, and so runs private functions that need their checks.
#[stipula::contracts]
pub mod m {
    #[requires(x < 10)]
    fn h1(x: u8) -> u8 {
        x
    }
    fn h2(x: u8) -> u8 {
        x + 200
    }
    #[requires(x < 10)]
    fn h3(x: u8) -> u8 {
        x
    }
    #[requires(x < 10)]
    fn h4(x: u8) -> u8 {
        x
    }
    pub fn a() -> impl Fn(u8) -> u8 {
        |x| h1(x)
    }
    pub fn b() -> impl Fn(u8) -> u8 {
        |x| h2(x)
    }
    pub fn c() -> impl Fn(u8) -> u8 {
        h3
    }
    struct In(u8);
    impl Drop for In {
        fn drop(&mut self) {
            h4(self.0);
        }
    }
    pub struct Out(In);
    pub fn d(x: u8) -> Out {
        Out(In(x))
    }
    #[requires(x < 10)]
    fn h5(x: u8) -> u8 {
        x
    }
    pub fn e() -> Box<dyn Fn(u8) -> u8> {
        Box::new(|x| h5(x))
    }
    #[requires(x < 10)]
    fn h6(x: u8) -> u8 {
        x
    }
    pub fn f(v: &[u8]) -> impl Iterator<Item = u8> {
        v.iter().map(|x| h6(*x))
    }
    #[requires(x < 10)]
    fn h7(x: u8) -> u8 {
        x
    }
    pub fn g<F: Fn(&dyn Fn(u8) -> u8) -> u8>(f: F) -> u8 {
        f(&|x| h7(x))
    }
}
fn t<R>(n: &str, f: impl FnOnce() -> R + std::panic::UnwindSafe) -> bool {
    let r = std::panic::catch_unwind(f).is_err();
    println!("{n} {r}");
    r
}
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let all = [
        t("a", || m::a()(99)),
        t("b", || m::b()(99)),
        t("c", || m::c()(99)),
        t("d", || drop(m::d(99))),
        t("e", || m::e()(99)),
        t("f", || m::f(&[99]).next()),
        t("g", || m::g(|f| f(99))),
    ];
    assert!(all.iter().all(|x| *x));
}
