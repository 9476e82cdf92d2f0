//@ expect: runs
// A closure borrows no more than in Rust, and a call takes it where Rust does.
#[stipula::contracts]
pub mod m {
    pub mod reborrowed {
        struct S(u8);
        impl S {
            fn get(&self) -> u8 {
                self.0
            }
            fn getter(&self) -> impl Fn() -> u8 {
                || self.get()
            }
        }
        fn g(p: &u8) -> u8 {
            *p
        }
        fn arg(p: &u8) -> impl Fn() -> u8 {
            || g(p)
        }
        fn h(p: &[u8]) -> u8 {
            p[0]
        }
        fn unsized_arg(p: &[u8; 1]) -> impl Fn() -> u8 {
            || h(p)
        }
        pub fn f(x: u8) -> [u8; 3] {
            [S(x).getter()(), arg(&x)(), unsized_arg(&[x])()]
        }
        pub fn repointed(a: &[u8], b: &[u8]) -> (usize, usize) {
            let mut p = a;
            let c = || p.len();
            p = b;
            (c(), p.len())
        }
    }

    pub mod through_a_box {
        pub fn f(x: u8) -> u8 {
            let y = 9;
            let mut b = Box::new(&x);
            let c = || **b;
            b = Box::new(&y);
            c()
        }
        fn run(c: impl FnOnce() -> u8) -> u8 {
            c()
        }
        pub fn h(n: u8) -> u8 {
            let b = Box::new(n);
            run(move || {
                let _ = *b;
                1
            }) ^ *b
        }
        struct S {
            a: u8,
            b: u8,
        }
        fn call(c: impl FnOnce() -> S) -> S {
            c()
        }
        pub fn g(x: u8) -> u8 {
            let b = Box::new(S { a: x, b: 2 });
            call(|| S { a: 1, ..*b }).b ^ b.a
        }
    }

    pub mod closure_in_an_option {
        fn mk(v: Vec<u8>) -> impl FnOnce() -> u8 {
            let o = Some(move || v[0]);
            || o.unwrap()()
        }
        pub fn f(x: u8) -> u8 {
            mk(vec![x])()
        }
    }

    pub mod called_at_once {
        pub fn f(mut n: u8) -> u8 {
            (move |r: &mut u8| {
                *r = 5;
                n
            })(&mut n)
        }
    }

    pub mod only_once {
        use std::cell::Cell;
        fn mk(mut n: u8) -> impl FnOnce() -> u8 + Copy {
            move || {
                n ^= 1;
                n
            }
        }
        pub fn opaque(x: u8) -> (u8, u8) {
            let c = mk(x);
            (c(), c())
        }
        fn id<F: FnOnce() -> u8>(f: F) -> F {
            f
        }
        pub fn expected(mut n: u8) -> (u8, u8) {
            let c = id(move || {
                n ^= 1;
                n
            });
            (c(), c())
        }
        struct D<'a>(u64, &'a Cell<u64>);
        impl Drop for D<'_> {
            fn drop(&mut self) {
                self.1.set(self.1.get().wrapping_mul(10).wrapping_add(self.0));
            }
        }
        fn holder(d: D<'_>) -> impl FnOnce() -> u64 {
            move || {
                let r = &d;
                r.0
            }
        }
        pub fn drops() -> u64 {
            let l = Cell::new(0);
            {
                let c = holder(D(1, &l));
                c();
                D(2, &l);
            }
            l.get()
        }
    }

    pub mod only_named {
        pub fn f(x: u8) -> u8 {
            let t = (x, x);
            let c = || {
                let (_, _) = t;
                match x {
                    _ => 1,
                }
            };
            c()
        }
    }
}

fn main() {
    assert_eq!(m::reborrowed::repointed(&[1], &[1, 2]), (1, 2));
    assert_eq!(m::reborrowed::f(3), [3; 3]);
    assert_eq!((m::through_a_box::f(3), m::through_a_box::g(3), m::through_a_box::h(3)), (3, 1, 2));
    assert_eq!(m::closure_in_an_option::f(3), 3);
    assert_eq!(m::called_at_once::f(3), 3);
    assert_eq!((m::only_once::opaque(3), m::only_once::expected(3), m::only_once::drops()), ((2, 2), (2, 2), 12));
    assert_eq!(m::only_named::f(3), 1);
}
