//@ expect: runs
// Another unit's written `Debug` calls a method of a private type, for the message of `unwrap`.
#[stipula::contracts]
pub mod a {
    pub trait Show {
        fn show(&self, at: usize) -> u8;
    }
    pub struct W<T>(pub T);
    impl<T: Show> core::fmt::Debug for W<T> {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            self.0.show(9).fmt(f)
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::a::{self, Show};
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    struct Priv;
    impl Show for Priv {
        fn show(&self, at: usize) -> u8 {
            Ring { buf: [0; 8], at }.get()
        }
    }
    pub fn go<T>(_: T) {
        Priv.show(3);
        Err::<(), _>(a::W(Priv)).unwrap()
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
