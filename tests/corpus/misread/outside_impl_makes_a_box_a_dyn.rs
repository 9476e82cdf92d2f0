//@ expect: agrees
// A borrowed `Box` becomes a `dyn` by its own `impl`, which is outside the unit.
impl m::Tr for Box<dyn m::Tr> {
    fn t(&self) -> usize {
        5
    }
}
#[stipula::contracts]
pub mod m {
    pub trait Tr {
        fn t(&self) -> usize;
    }
    impl Tr for u8 {
        fn t(&self) -> usize {
            1
        }
    }
    pub fn f() -> usize {
        let b: Box<dyn Tr> = Box::new(1u8);
        let r: &dyn Tr = &b;
        r.t()
    }

    pub struct At {
        at: usize,
    }
    impl At {
        pub fn new<T>(_: T) -> At {
            let b: Box<dyn Tr> = Box::new(1u8);
            let r: &dyn Tr = &b;
            At { at: r.t() }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    assert_eq!(m::f(), 5);
    assert!(std::panic::catch_unwind(|| m::At::new(()).get(&[0; 4])).is_err());
}
