//@ expect: runs
// Clauses, meanings and the prover see the values that the code has.
#[stipula::contracts]
pub mod m {
    pub mod chosen_borrow {
        fn p(c: bool) -> u8 {
            let (mut a, mut b) = (1, 2);
            let r = if c { &mut a } else { &mut b };
            *r
        }
        #[ensures(result == p(true))]
        pub fn f() -> u8 {
            1
        }
        #[requires(p(c) == 1)]
        pub fn g(c: bool) {}
    }

    pub mod old_of_ref_mut {
        #[requires(*x == 3)]
        pub fn f(ref mut x: u8) -> u8 {
            *x = 0;
            claim!(*old(x) == 3);
            1
        }
    }

    pub mod alternatives {
        pub enum E {
            A(u8, u8),
            B(u8, u8),
        }
        #[requires(x == 1)]
        pub fn f((E::A(x, _) | E::B(_, x)): E) -> u8 {
            x
        }
    }

    pub mod loop_run_twice {
        fn p(a: &[u8; 3]) -> usize {
            let mut s = 0u8;
            for i in 0..2 {
                for j in 0..3 {
                    if i == 0 {
                        s ^= 1
                    } else if a[j] == 0 {
                        return 5;
                    }
                }
            }
            s as usize
        }
        #[ensures(p(a) < 9)]
        pub fn f(a: &[u8; 3], t: &[u8; 2]) -> u8 {
            if a[2] == 0 { 0 } else { t[p(a)] }
        }
    }

    pub mod repointed {
        struct H<'a>(&'a mut usize);
        // Recursive, so known only by its contract; `#[opaque]` would do too.
        fn set<'a, 'b>(p: &mut &'a H<'b>, q: &'a H<'b>, n: u8) {
            if n > 0 { set(p, q, n - 1) } else { *p = q }
        }
        pub fn f(mut x: usize, mut y: usize, a: &[u8]) -> u8 {
            let (h, k) = (H(&mut x), H(&mut y));
            let mut p = &h;
            set(&mut p, &k, 1);
            if *h.0 < a.len() { a[*p.0] } else { 0 }
        }
    }
}

fn main() {
    assert_eq!(m::chosen_borrow::f(), 1);
    m::chosen_borrow::g(true);
    assert_eq!(m::old_of_ref_mut::f(3), 1);
    assert_eq!(m::alternatives::f(m::alternatives::E::A(1, 2)), 1);
    assert!(std::panic::catch_unwind(|| m::loop_run_twice::f(&[0, 1, 1], &Box::new([1, 2]))).is_err());
    assert!(std::panic::catch_unwind(|| m::repointed::f(0, 5, &vec![1, 2])).is_err());
}
