//@ expect: agrees
// The library may call the `clone_from` of a part.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use core::ops::*;
    struct X(u8);
    impl Clone for X {
        fn clone(&self) -> X {
            X(1)
        }
        fn clone_from(&mut self, _: &X) {
            self.0 = 2
        }
    }
    #[derive(Clone)]
    struct W(X);
    pub fn f(x: u8) -> Vec<u8> {
        let mut a = [X(0), X(0)];
        a.fill(X(9));
        let mut b = [X(0)];
        b.clone_from_slice(&[X(0)]);
        let mut w = W(X(0));
        w.clone_from(&W(X(0)));
        let mut t = (X(0),);
        t.clone_from(&(X(0),));
        let mut r: Result<X, u8> = Ok(X(0));
        r.clone_from(&Ok(X(0)));
        let mut c = X(0);
        X(0).clone_into(&mut c);
        let mut v = vec![X(0)];
        [X(0)][..].clone_into(&mut v);
        let mut bs = vec![X(0)].into_boxed_slice();
        bs.clone_from(&vec![X(0)].into_boxed_slice());
        let mut q = core::cmp::Reverse(X(0));
        q.clone_from(&core::cmp::Reverse(X(0)));
        vec![a[0].0, b[0].0, w.0.0, t.0.0, r.map_or(0, |x| x.0), c.0, v[0].0, bs[0].0, q.0.0]
    }
}

fn main() {
    assert_eq!(m::f(0), [2, 2, 1, 1, 2, 2, 2, 2, 2]);
}
