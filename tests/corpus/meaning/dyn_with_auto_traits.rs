//@ expect: runs
// `dyn A + Send` is another type than `dyn A`, with `impl`s of its own.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    trait A {
        fn a(&self) -> u8;
    }
    trait B {
        fn b(&self) -> u8;
    }
    impl A for u8 {
        fn a(&self) -> u8 {
            *self
        }
    }
    impl<'a> B for dyn A + 'a {
        fn b(&self) -> u8 {
            self.a() + 1
        }
    }
    impl B for dyn A + Send {
        fn b(&self) -> u8 {
            50
        }
    }
    fn g<T: B + ?Sized>(t: &T) -> u8 {
        t.b()
    }
    pub fn run() {
        let d: &dyn A = &1u8;
        assert_eq!(g(d), 2);
        let s: &(dyn A + Send) = &1u8;
        assert_eq!(s.b(), 50);
        let t: &dyn A = s;
        assert_eq!(t.b(), 2);
    }
}
fn main() {
    m::run();
}
