//@ expect: agrees
// In plain Rust, a macro from outside with a name of `std`'s writes a private field.
#![allow(warnings)]
macro_rules! print {
    ($r:expr) => {
        $r.at += 20
    };
}
#[stipula::contracts]
pub mod m {
    #[derive(Default)]
    pub struct R {
        s: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn put(&mut self) {
            self.s[self.at] = 1;
        }
    }
    #[plain]
    pub fn log(r: &mut R) {
        print!(r);
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::R::default();
            m::log(&mut r);
            r.put();
        })
        .is_err()
    );
}
