//@ expect: runs
// A derived `Clone` reaches the item that a `Peekable` holds, and an `impl` outside puts its own type behind the `dyn`.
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
    struct Source;
    impl Iterator for Source {
        type Item = Box<dyn Tr>;
        fn next(&mut self) -> Option<Box<dyn Tr>> {
            Some(Box::new(Zero))
        }
    }
    #[derive(Clone)]
    pub struct W {
        items: core::iter::Peekable<Source>,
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
        let mut items = Source.peekable();
        items.peek();
        W { items }
    }
    pub fn ring(w: &mut W) -> Ring {
        Ring {
            buf: [0; 8],
            at: match w.items.peek() {
                Some(item) => item.at(),
                None => 0,
            },
        }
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
