//@ expect: runs
// Temporaries and captures are dropped in the order of Rust.
#[stipula::contracts]
pub mod m {
    pub mod let_else_and_captures {
        use std::cell::Cell;
        struct D<'a>(u64, &'a Cell<u64>);
        impl Drop for D<'_> {
            fn drop(&mut self) {
                self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
            }
        }
        fn mk(n: u64, l: &Cell<u64>) -> Option<D<'_>> {
            Some(D(n, l))
        }
        fn a(l: &Cell<u64>) {
            let None = &mk(1, l) else {
                D(2, l);
                return;
            };
        }
        fn b(l: &Cell<u64>) {
            let (mut a, b) = (D(1, l), D(2, l));
            let _c = move || {
                a = b;
            };
        }
        pub fn let_else() -> u64 {
            let l = Cell::new(0);
            a(&l);
            l.get()
        }
        pub fn captures() -> u64 {
            let l = Cell::new(0);
            b(&l);
            l.get()
        }
    }

    pub mod after_another_closure {
        use std::cell::Cell;
        struct D<'a>(u64, &'a Cell<u64>);
        impl Drop for D<'_> {
            fn drop(&mut self) {
                self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
            }
        }
        fn mk() -> impl Fn(u8) {
            |x| {
                let _a = (&x, &x, &x, &x, &x, &x, &x, &x, &x, &x, &x, &x);
            }
        }
        fn g(l: &Cell<u64>) {
            let c = || {
                (&D(4, l),);
                0;
                (&D(5, l),);
                D(3, l);
            };
            let m = mk();
            m(1);
            c();
        }
        pub fn f() -> u64 {
            let l = Cell::new(0);
            g(&l);
            l.get()
        }
    }

    pub mod for_and_assert_eq {
        use std::cell::Cell;
        struct D<'a>(u64, &'a Cell<u64>);
        impl Drop for D<'_> {
            fn drop(&mut self) {
                self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
            }
        }
        impl D<'_> {
            fn r(&self) -> std::ops::Range<u8> {
                0..1
            }
        }
        pub fn f() -> u64 {
            let l = Cell::new(0);
            (for _ in D(2, &l).r() {}, drop(D(1, &l)));
            l.get()
        }
        pub fn g() -> u64 {
            let l = Cell::new(0);
            (assert_eq!(D(2, &l).0, 2), drop(D(1, &l)));
            l.get()
        }
    }
}

fn main() {
    assert_eq!((m::let_else_and_captures::let_else(), m::let_else_and_captures::captures()), (12, 12));
    assert_eq!(m::after_another_closure::f(), 453);
    assert_eq!((m::for_and_assert_eq::f(), m::for_and_assert_eq::g()), (21, 12));
}
