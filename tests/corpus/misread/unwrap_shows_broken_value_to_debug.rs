//@ expect: runs
// `unwrap` hands its error to a written `Debug`, which sees whatever state that has.
#[stipula::contracts]
pub mod m {
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { at: 0 }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
    fn check(at: usize) -> Result<R, R> {
        if at < 4 { Ok(R { at }) } else { Err(R { at }) }
    }
    pub fn make(at: impl Into<usize>) -> R {
        check(at.into()).unwrap()
    }
    impl core::fmt::Debug for R {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            write!(f, "{}", self.get(&[1; 4]))
        }
    }
}
fn main() {
    // Right: a bounds check fails in `get`, while the message is made. That aborts, so try it in a child.
    if std::env::args().len() > 1 {
        m::make(1usize << 40);
        return;
    }
    let child = std::process::Command::new(std::env::current_exe().unwrap()).arg("x").output().unwrap();
    assert_ne!(std::os::unix::process::ExitStatusExt::signal(&child.status), Some(11));
}
