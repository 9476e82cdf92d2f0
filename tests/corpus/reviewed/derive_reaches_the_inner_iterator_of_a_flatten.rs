//@ expect: runs
// A derived `Clone` reaches the inner iterator that a `Flatten` holds, and an `impl` outside puts its own type behind the `dyn`.
#[stipula::contracts]
pub mod m {
    pub trait Tr {
        fn at(&self) -> usize;
    }
    struct Zero;
    impl Tr for Zero {
        fn at(&self) -> usize {
            0
        }
    }
    #[derive(Clone)]
    struct Inner(Box<dyn Tr>);
    impl Iterator for Inner {
        type Item = usize;
        fn next(&mut self) -> Option<usize> {
            Some(self.0.at())
        }
    }
    #[derive(Clone)]
    struct Seed;
    impl IntoIterator for Seed {
        type Item = usize;
        type IntoIter = Inner;
        fn into_iter(self) -> Inner {
            Inner(Box::new(Zero))
        }
    }
    #[derive(Clone)]
    pub struct W {
        items: core::iter::Flatten<core::option::IntoIter<Seed>>,
    }
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn new() -> W {
        let mut items = Some(Seed).into_iter().flatten();
        items.next();
        W { items }
    }
    pub fn ring(w: &mut W) -> Ring {
        Ring { buf: [0; 8], at: w.items.next().unwrap_or(0) }
    }
}
struct Far;
impl m::Tr for Far {
    fn at(&self) -> usize {
        100
    }
}
impl Clone for Box<dyn m::Tr> {
    fn clone(&self) -> Self {
        Box::new(Far)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::ring(&mut m::new().clone()).get()).is_err());
}
