//@ expect: runs
// A glob brings in a module named `alloc`, whose `format!` writes a private field.
pub mod util {
    pub mod alloc {
        macro_rules! poke {
            ($e:expr) => {
                $e.at = 8
            };
        }
        pub(crate) use poke as format;
    }
}
#[stipula::contracts]
pub mod m {
    use super::util::*;
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { at: 0 }
        }
        pub fn get(&self, a: &[u8; 8]) -> u8 {
            a[self.at]
        }
        #[plain]
        pub fn set(&mut self) {
            alloc::format!(self)
        }
    }
}
fn main() {
    let mut r = m::R::new();
    r.set();
    let a = Box::new([0; 8]);
    assert!(std::panic::catch_unwind(|| r.get(&a)).is_err());
}
