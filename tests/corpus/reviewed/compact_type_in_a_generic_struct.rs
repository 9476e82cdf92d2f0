//@ expect: runs
// A private `#[compact]` type in a generic struct has one order of fields in its own unit's description and in another unit's C.
#[stipula::contracts]
pub mod u {
    #[derive(Clone, Copy)]
    enum E {
        A,
        B,
    }
    #[compact]
    struct C {
        a: Option<E>,
        b: u16,
        c: u8,
    }
    pub struct W<T> {
        c: C,
        t: T,
    }
    impl<T> W<T> {
        pub fn new(t: T) -> Self {
            W { c: C { a: Some(E::B), b: 1000, c: 7 }, t }
        }
        pub fn read(&self) -> (u16, u8) {
            (self.c.b, self.c.c)
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::u::W;
    pub fn read(w: &W<u8>) -> (u16, u8) {
        w.read()
    }
}
fn main() {
    assert_eq!(m::read(&u::W::new(0)), (1000, 7));
}
