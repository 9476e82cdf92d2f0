//@ expect: runs
// A written `Display` calls a closure that only a panic's message hands to it.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn new() -> Ring {
        Ring { buf: [0; 8], at: 0 }
    }
    struct Lazy<F>(pub F);
    impl<F: Fn(usize) -> u8> core::fmt::Display for Lazy<F> {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            (self.0)(9).fmt(f)
        }
    }
    pub fn go<T>(_: T) {
        let l = Lazy(|at: usize| Ring { buf: [0; 8], at }.get());
        (l.0)(1);
        panic!("{}", l)
    }
}
fn main() {
    // A panic within a panic's message aborts, so it runs in a child.
    if std::env::args().len() > 1 {
        return m::go(());
    }
    let child = std::process::Command::new(std::env::current_exe().unwrap()).arg("child").output().unwrap();
    let said = String::from_utf8_lossy(&child.stderr);
    assert!(said.contains("bounds") || said.contains("while processing panic"), "{:?}", child.status);
}
