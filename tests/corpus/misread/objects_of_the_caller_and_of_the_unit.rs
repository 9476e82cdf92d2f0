//@ expect: runs
// A function that takes a caller's `dyn` is also called by the C, with the unit's own.
#[stipula::contracts]
pub mod m {
    pub trait T {
        fn n(&self) -> usize;
    }
    pub struct S(pub usize);
    impl T for S {
        fn n(&self) -> usize {
            self.0
        }
    }
    pub fn foo(t: &dyn T, a: &[u8]) -> u8 {
        let mut s = 0;
        for _ in 0..3 {
            s ^= a[t.n()];
        }
        s
    }
    pub fn bar(a: &[u8]) -> u8 {
        foo(&S(1), a)
    }
    pub struct H {
        t: Box<dyn T>,
    }
    impl H {
        pub fn new(t: Box<dyn T>) -> H {
            H { t }
        }
        pub fn go(&self, a: &[u8]) -> u8 {
            foo(&*self.t, a)
        }
    }
    #[plain]
    fn mk() -> Box<dyn T> {
        struct Q;
        impl T for Q {
            fn n(&self) -> usize {
                std::hint::black_box(2)
            }
        }
        Box::new(Q)
    }
    pub fn viaplain(a: &[u8]) -> u8 {
        foo(&*mk(), a)
    }
    pub fn viaptr(p: fn() -> &'static dyn T, a: &[u8]) -> u8 {
        foo(p(), a)
    }
    pub static G: &(dyn T + Sync) = &S(0);
    pub fn viastatic(a: &[u8]) -> u8 {
        foo(G, a)
    }
}
#[stipula::contracts]
pub mod n {
    use super::m;
    pub struct R;
    impl m::T for R {
        fn n(&self) -> usize {
            2
        }
    }
    pub fn f(a: &[u8]) -> u8 {
        m::foo(&R, a) + m::bar(a)
    }
}
struct O;
impl m::T for O {
    fn n(&self) -> usize {
        2
    }
}
fn main() {
    let a = [1, 2, 3];
    let found = [
        m::foo(&O, &a),
        m::bar(&a),
        m::H::new(Box::new(O)).go(&a),
        m::viaplain(&a),
        m::viaptr(|| &O, &a),
        m::viastatic(&a),
        n::f(&a),
    ];
    assert_eq!(found, [3, 2, 3, 3, 3, 1, 5]);
}
