//@ expect: runs
// A later element of an array is expected to have the type of the first, which chooses a generic argument.
#[stipula::contracts]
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
    pub fn f() -> usize {
        let mut n = 0;
        let _ = [&A[..], pass(&mut n, &A)];
        n
    }

    pub struct At {
        at: usize,
    }
    impl At {
        pub fn new<T>(_: T) -> At {
            let mut n = 0;
            let _ = [&A[..], pass(&mut n, &A)];
            At { at: n }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    assert_eq!(m::f(), 5);
    assert!(std::panic::catch_unwind(|| m::At::new(()).get(&[0; 4])).is_err());
}
