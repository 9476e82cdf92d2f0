//@ expect: agrees
// A borrow of a private field leaves in a `Cell`.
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
        pub fn lend<'a>(&'a mut self, out: &core::cell::Cell<Option<&'a mut usize>>) {
            out.set(Some(&mut self.at))
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let (mut r, out) = (m::R::default(), core::cell::Cell::new(None));
            r.lend(&out);
            *out.take().unwrap() = 20;
            r.put();
        })
        .is_err()
    );
}
