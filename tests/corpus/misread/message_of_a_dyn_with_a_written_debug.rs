//@ expect: runs
// A written `Debug` for a `dyn` sees a broken temporary.
#[stipula::contracts]
pub mod m {
    #[derive(Debug)]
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
    trait Tr {
        fn byte(&self) -> u8;
    }
    impl Tr for Ring {
        fn byte(&self) -> u8 {
            self.get()
        }
    }
    impl core::fmt::Debug for dyn Tr {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            self.byte().fmt(f)
        }
    }
    pub fn go<T>(at: usize, _: T) {
        Err::<(), Box<dyn Tr>>(Box::new(Ring { buf: [0; 8], at })).unwrap()
    }
}
fn main() {
    // A panic within a panic's message aborts, so it runs in a child.
    if std::env::args().len() > 1 {
        return m::go(9, ());
    }
    let child = std::process::Command::new(std::env::current_exe().unwrap()).arg("child").output().unwrap();
    let said = String::from_utf8_lossy(&child.stderr);
    assert!(said.contains("bounds") || said.contains("while processing panic"), "{:?}", child.status);
}
