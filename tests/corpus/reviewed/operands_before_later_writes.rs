//@ expect: runs
// An operand or a scrutinee keeps its value, whatever a later operand or a guard writes.
#[stipula::contracts]
pub mod m {
    pub mod lent_by_a_cell {
        use std::cell::Cell;
        fn bump(c: &Cell<usize>) -> u8 {
            c.set(5);
            0
        }
        pub fn f(x: usize, t: &[u8]) -> u8 {
            let mut c = Cell::new(x);
            let r = c.get_mut();
            if *r >= t.len() {
                return 0;
            }
            let (i, _) = (*r, bump(&c));
            t[i]
        }
    }

    pub mod compared_references {
        pub fn f(mut a: u8, b: u8, t: &[u8; 2]) -> u8 {
            let (p, q) = (Some(&a), Some(&b));
            if p != q {
                return 0;
            }
            let (same, _) = (p == q, {
                a = 9;
                a
            });
            t[if same { 1 } else { 100 }]
        }
    }

    pub mod borrowed_copy {
        #[derive(Clone, PartialEq)]
        struct P(u8, u8);
        impl P {
            fn step(&mut self) -> P {
                self.0 = 9;
                self.clone()
            }
        }
        pub fn f(x: u8) -> bool {
            let mut p = P(x, 1);
            p.clone() == p.step()
        }
        fn step(x: &mut u8) -> u8 {
            *x = 9;
            9
        }
        pub fn g(mut x: u8) -> bool {
            x.clone().eq(&step(&mut x))
        }
    }

    pub mod guard_moves {
        fn eat(v: Vec<u8>) -> bool {
            v.len() > 9
        }
        pub fn f(x: u8) -> u32 {
            let v = x.to_le_bytes().to_vec();
            match v[0] as u32 + 1 {
                8 if eat(v) => 1,
                n => n,
            }
        }
    }

    pub mod guard_runs_twice {
        use std::cell::Cell;
        fn tick(c: &Cell<u8>) -> bool {
            c.set(c.get().wrapping_add(1));
            false
        }
        pub fn f(x: u8) -> u8 {
            let c = Cell::new(0);
            match x {
                1 | 0..=5 if tick(&c) => {}
                _ => {}
            }
            c.get()
        }
    }

    pub mod named_temporary {
        fn g(x: u8) -> u8 {
            x
        }
        pub fn f(x: u8) -> u8 {
            match g(x) {
                y if {
                    let r = &mut { y };
                    *r = 1;
                    true
                } =>
                {
                    y
                }
                _ => 0,
            }
        }
    }

    pub mod part_of_a_copy {
        fn bump(o: &mut Option<(u8, u8)>) -> bool {
            *o = Some((9, 9));
            false
        }
        pub fn f(x: u8) -> u8 {
            let mut o = Some((x, 0));
            match o.unwrap().0 {
                3 if bump(&mut o) => 0,
                n => n,
            }
        }
    }

    pub mod own_equality {
        #[derive(PartialEq)]
        struct P(u8);
        impl PartialEq<&P> for P {
            fn eq(&self, _: &&P) -> bool {
                false
            }
        }
        pub fn f(x: u8) -> bool {
            P(x) == &P(x)
        }
    }

    pub mod place_of_a_dyn {
        trait T {
            fn t(&self) -> u8;
        }
        impl T for u8 {
            fn t(&self) -> u8 {
                *self
            }
        }
        pub fn f() -> u8 {
            let b: Box<dyn T> = Box::new(4u8);
            let ref x = *b;
            x.t()
        }
        pub fn g() -> u8 {
            let mut x = 1u8;
            let d: &mut dyn std::ops::AddAssign<u8> = &mut x;
            *d += 2;
            x
        }
    }
}

fn main() {
    assert_eq!(m::lent_by_a_cell::f(1, &vec![5, 6]), 6);
    assert_eq!(m::compared_references::f(1, 1, &[5, 6]), 6);
    assert_eq!((m::borrowed_copy::f(3), m::borrowed_copy::g(3)), (false, false));
    assert_eq!(m::guard_moves::f(7), 8);
    assert_eq!(m::guard_runs_twice::f(1), 2);
    assert_eq!(m::named_temporary::f(7), 7);
    assert_eq!(m::part_of_a_copy::f(3), 3);
    assert!(!m::own_equality::f(1));
    assert_eq!((m::place_of_a_dyn::f(), m::place_of_a_dyn::g()), (4, 3));
}
