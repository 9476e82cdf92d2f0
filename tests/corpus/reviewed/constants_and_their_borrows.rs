//@ expect: runs
// A borrow of a constant expression outlives its function, and each use of a constant is a fresh copy.
#[stipula::contracts]
pub mod m {
    pub mod promoted {
        use std::cell::Cell;
        struct H(u8);
        impl Drop for H {
            fn drop(&mut self) {}
        }
        enum V {
            Null(u64),
            H(H),
        }
        const NONE: Option<H> = None;
        trait A {
            fn a(&self) -> u8;
        }
        trait B: A {}
        struct S(u8);
        impl A for S {
            fn a(&self) -> u8 {
                self.0
            }
        }
        impl B for S {}
        impl A for H {
            fn a(&self) -> u8 {
                self.0
            }
        }
        const X: &dyn B = &S(4);
        fn tick(c: &Cell<u8>) {
            c.set(1)
        }
        fn a(c: &Cell<u8>) -> &'static [V] {
            &[
                {
                    tick(c);
                    V::Null(1)
                },
                {
                    let _h = H(1);
                    V::Null(2)
                },
            ]
        }
        fn b() -> &'static [Option<H>] {
            &[NONE; 3]
        }
        fn c() -> &'static (Option<&'static V>, u8) {
            &(Some(&V::Null(3)), u8::MAX - 1)
        }
        fn d(v: &mut Vec<&'static std::ops::Range<u8>>) {
            v.push(&(1..3));
        }
        fn e() -> &'static [&'static dyn A] {
            &[&*X as &dyn B as &dyn A, &S(1), { X }]
        }
        fn g() -> &'static std::ops::RangeInclusive<u8> {
            &std::ops::RangeInclusive::new(1, 2)
        }
        fn h() -> &'static Option<Cell<u8>> {
            &None
        }
        fn i(n: u8) -> &'static V {
            &match n {
                0 => return &V::Null(0),
                _ => V::Null(7),
            }
        }
        fn j() -> &'static V {
            let ref r = V::Null(8);
            r
        }
        fn l() -> u8 {
            let all = &[&H(1) as &dyn A, &S(2)];
            let e: &(&mut [u8], u8) = &(&mut [], 1);
            all[0].a() ^ e.1
        }
        fn gen_<const N: u8>() -> &'static [&'static u8] {
            &[&N, &{ N / 2 }]
        }
        fn n(v: &V) -> u64 {
            match v {
                V::Null(n) => *n,
                _ => 0,
            }
        }
        pub fn f() -> [u64; 11] {
            let mut v = Vec::new();
            d(&mut v);
            [
                n(&a(&Cell::new(0))[1]),
                b()[2].is_none() as u64,
                n(c().0.unwrap()),
                v[0].end as u64,
                e()[2].a() as u64,
                *g().end() as u64,
                h().is_none() as u64,
                n(i(1)),
                n(j()),
                l() as u64,
                *gen_::<8>()[1] as u64,
            ]
        }
    }

    pub mod calls {
        fn c() -> &'static usize {
            &std::mem::size_of::<u32>()
        }
        fn e() -> &'static u8 {
            &u8::max_value()
        }
        pub fn f() -> (usize, u8) {
            (*c(), *e())
        }
    }

    pub mod kept_in_a_cell {
        pub fn f() -> u8 {
            let c = std::cell::Cell::new(&1u8);
            c.set(&5);
            *c.get()
        }
    }

    pub mod never_dropped {
        struct H(u8);
        impl Drop for H {
            fn drop(&mut self) {
                self.0 = 0
            }
        }
        const R: &H = &H(1);
        static S: &[H] = &[H(2)];
        pub fn f() -> (u8, u8) {
            (R.0, S[0].0)
        }
    }

    pub mod with_a_cell {
        use std::cell::Cell;
        const O: Option<Cell<u8>> = Some(Cell::new(1));
        pub fn f() -> u8 {
            O.inspect(|c| c.set(5)).unwrap().get()
        }
        const C: Cell<u8> = Cell::new(1);
        pub fn g() -> u8 {
            match C {
                c if c.replace(5) == 1 => c.get(),
                _ => 0,
            }
        }
    }

    pub mod as_a_pattern {
        use std::cell::Cell;
        const N: Option<Cell<u8>> = None;
        pub fn f(x: u8) -> bool {
            matches!(Some(Cell::new(x)), N)
        }
    }
}

fn main() {
    assert_eq!(m::promoted::f(), [2, 1, 3, 3, 4, 2, 1, 7, 8, 0, 4]);
    assert_eq!(m::calls::f(), (4, 255));
    assert_eq!(m::kept_in_a_cell::f(), 5);
    assert_eq!(m::never_dropped::f(), (1, 2));
    assert_eq!((m::with_a_cell::f(), m::with_a_cell::g()), (5, 5));
    assert!(!m::as_a_pattern::f(0));
}
