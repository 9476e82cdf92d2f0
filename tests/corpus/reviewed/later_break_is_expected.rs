//@ expect: runs
// A later `break`, and a block's tail, are expected to have the type of the first.
#[stipula::contracts(strict)]
pub mod m {
    const A: [u8; 4] = [1, 2, 3, 4];
    trait Kind {
        const N: usize;
    }
    impl Kind for &[u8] {
        const N: usize = 5;
    }
    impl Kind for &[u8; 4] {
        const N: usize = 1;
    }
    fn pass<X: Kind>(n: &mut usize, x: X) -> X {
        *n = X::N;
        x
    }
    pub fn f(k: bool) -> usize {
        let mut n = 0;
        let _x = loop {
            if k {
                break &A[..];
            }
            break pass(&mut n, &A);
        };
        n
    }
    pub fn g(k: bool) -> usize {
        let mut n = 0;
        let _x = 'a: {
            if k {
                break 'a &A[..];
            }
            pass(&mut n, &A)
        };
        n
    }
}
fn main() {
    assert_eq!((m::f(false), m::g(false)), (5, 5));
}
