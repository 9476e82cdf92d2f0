//! Each value is dropped once, where Rust drops it. Making one logs its number, and dropping it the negative of that.
#![allow(unused)]

#[stipula::contracts]
pub mod m {
    use core::mem;

    unsafe extern "C" {
        pub safe fn lg(x: i64);
    }

    pub struct D(pub i64);

    impl Drop for D {
        fn drop(&mut self) {
            lg(-self.0);
        }
    }

    impl D {
        pub fn v(&self) -> i64 {
            self.0
        }
    }

    pub fn d(x: i64) -> D {
        D(t(x))
    }

    pub fn t(x: i64) -> i64 {
        lg(x);
        x
    }

    pub mod array_by_value {
        use super::*;
        pub fn f() -> i64 {
            for x in [d(1), d(2)] {}
            t(9)
        }
    }

    pub mod array_mapped {
        use super::*;
        pub fn f() -> i64 {
            let v = [d(3), d(4)].map(|x| x.0);
            t(9)
        }
    }

    pub mod array_to_vec {
        use super::*;
        pub fn f() -> i64 {
            let v: Vec<D> = [d(3), d(4)].into();
            t(9)
        }
    }

    pub mod boxed_array_to_slice {
        use super::*;
        pub fn f() -> i64 {
            let a: Box<[D]> = Box::new([d(1), d(2)]);
            t(a.len() as i64);
            drop(a);
            t(9)
        }
    }

    pub mod box_filled_again {
        use super::*;
        pub fn f() -> i64 {
            let mut bx = Box::new(d(3));
            let m = *bx;
            *bx = d(4);
            t(6)
        }
    }

    pub mod field_out_of_a_box {
        use super::*;
        pub fn f() -> i64 {
            let x = Box::new((d(1), d(2)));
            let y = x.1;
            t(5)
        }
    }

    pub mod boxed_closure_called_once {
        use super::*;
        pub fn f() -> i64 {
            let k = d(1);
            let c: Box<dyn FnOnce() -> i64> = Box::new(move || k.v());
            c()
        }
    }

    pub mod closure_called_once {
        use super::*;
        pub fn f() -> i64 {
            let k = d(1);
            let c = move || k.v();
            fn once(c: impl FnOnce() -> i64) -> i64 {
                c() + t(5)
            }
            once(c) + t(6)
        }
    }

    pub mod closure_before_its_iterator {
        use super::*;
        pub fn f() -> i64 {
            let k = d(5);
            let s = vec![d(6), d(7)].into_iter().any(move |x| x.0 > k.v());
            t(21)
        }
    }

    pub mod captures_in_field_order {
        use super::*;
        pub fn f() -> i64 {
            let q = (d(3), d(4));
            {
                let c = move || q.1.v() + q.0.v();
            }
            t(9)
        }
    }

    pub mod capture_in_the_only_variant {
        use super::*;
        pub fn f() -> i64 {
            enum One {
                V(D, D),
            }
            let e = One::V(d(1), d(2));
            {
                let c = || {
                    let One::V(a, _) = e;
                };
            }
            t(9)
        }
    }

    pub mod wildcards_capture_nothing {
        use super::*;
        pub fn f() -> i64 {
            let a = [d(1), d(2)];
            {
                let c = move || {
                    let [_, _] = a;
                };
            }
            t(9)
        }
    }

    pub mod constant_array {
        use super::*;
        const fn mk(x: i64) -> D {
            D(x)
        }
        const A: [D; 2] = [mk(1), mk(2)];
        pub fn f() -> i64 {
            A[0].0
        }
    }

    pub mod operands_of_a_comparison {
        use super::*;
        impl PartialEq for D {
            fn eq(&self, o: &D) -> bool {
                true
            }
        }
        pub fn f() -> i64 {
            d(1) == d(2);
            t(9)
        }
    }

    pub mod forgotten {
        use super::*;
        pub fn f() -> i64 {
            mem::forget(d(1));
            1
        }
    }

    pub mod manual {
        use super::*;
        pub fn f() -> i64 {
            let x = core::mem::ManuallyDrop::new(d(1));
            t(9)
        }
    }

    pub mod manual_taken_back {
        use super::*;
        pub fn f() -> i64 {
            let mut x = mem::ManuallyDrop::new(d(1));
            let y = mem::ManuallyDrop::into_inner(x);
            t(9)
        }
    }

    pub mod scalars_are_compared_first {
        use super::*;
        struct K;
        impl PartialEq for K {
            fn eq(&self, o: &K) -> bool {
                lg(1);
                true
            }
        }
        #[derive(PartialEq)]
        struct S {
            k: K,
            n: i64,
        }
        #[derive(PartialEq)]
        enum E {
            A(K, i64),
            B,
        }
        pub fn f() -> i64 {
            (S { k: K, n: 1 } == S { k: K, n: 2 }) as i64 + t(0) + (E::A(K, 1) == E::A(K, 2)) as i64
        }
    }

    pub mod only_the_borrowed_temporary_lives_on {
        use super::*;
        pub fn f() -> i64 {
            let _part = &(d(1), &d(2)).0;
            let _whole: &(D, &D) = &(d(3), &d(4));
            t(9)
        }
    }

    pub mod moved_in_some_rounds {
        use super::*;
        pub fn f() -> i64 {
            let mut kept = d(1);
            for i in 2..6 {
                let new = d(i);
                if i == 3 {
                    continue;
                }
                drop(kept);
                if i == 4 {
                    return t(9);
                }
                kept = new;
            }
            0
        }
    }
}

static LOG: std::sync::Mutex<Vec<i64>> = std::sync::Mutex::new(Vec::new());

#[unsafe(no_mangle)]
pub extern "C" fn lg(x: i64) {
    LOG.lock().unwrap().push(x)
}

fn logged(run: fn() -> i64) -> (i64, Vec<i64>) {
    (run(), std::mem::take(&mut LOG.lock().unwrap()))
}

fn main() {
    assert_eq!(logged(m::array_by_value::f), (9, vec![1, 2, -1, -2, 9]));
    assert_eq!(logged(m::array_mapped::f), (9, vec![3, 4, -3, -4, 9]));
    assert_eq!(logged(m::array_to_vec::f), (9, vec![3, 4, 9, -3, -4]));
    assert_eq!(logged(m::boxed_array_to_slice::f), (9, vec![1, 2, 2, -1, -2, 9]));
    assert_eq!(logged(m::box_filled_again::f), (6, vec![3, 4, 6, -3, -4]));
    assert_eq!(logged(m::field_out_of_a_box::f), (5, vec![1, 2, 5, -2, -1]));
    assert_eq!(logged(m::boxed_closure_called_once::f), (1, vec![1, -1]));
    assert_eq!(logged(m::closure_called_once::f), (12, vec![1, -1, 5, 6]));
    assert_eq!(logged(m::closure_before_its_iterator::f), (21, vec![5, 6, 7, -6, -5, -7, 21]));
    assert_eq!(logged(m::captures_in_field_order::f), (9, vec![3, 4, -3, -4, 9]));
    assert_eq!(logged(m::capture_in_the_only_variant::f), (9, vec![1, 2, -1, 9, -2]));
    assert_eq!(logged(m::wildcards_capture_nothing::f), (9, vec![1, 2, 9, -1, -2]));
    assert_eq!(logged(m::constant_array::f), (1, vec![-1, -2]));
    assert_eq!(logged(m::operands_of_a_comparison::f), (9, vec![1, 2, -2, -1, 9]));
    assert_eq!(logged(m::forgotten::f), (1, vec![1]));
    assert_eq!(logged(m::manual::f), (9, vec![1, 9]));
    assert_eq!(logged(m::manual_taken_back::f), (9, vec![1, 9, -1]));
    assert_eq!(logged(m::scalars_are_compared_first::f), (0, vec![0]));
    assert_eq!(logged(m::only_the_borrowed_temporary_lives_on::f), (9, vec![1, 2, -2, 3, 4, 9, -3, -4, -1]));
    assert_eq!(logged(m::moved_in_some_rounds::f), (9, vec![1, 2, -1, 3, -3, 4, -2, 9, -4]));
}
