//@ expect: runs
// Plain Rust calls a private function by another name.
#![allow(warnings)]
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
    fn seek(r: &mut R) {
        r.at = 20
    }
    use self::seek as go;
    pub fn reset(r: &mut R) {
        seek(r);
        r.at = 0
    }
    #[plain]
    pub fn jump(r: &mut R) {
        go(r)
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::R::default();
            m::jump(&mut r);
            r.put();
        })
        .is_err()
    );
}
