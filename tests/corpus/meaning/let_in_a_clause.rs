//@ expect: runs
//@ needs: everyday
// A `let` in a clause holds numbers of any size, records and borrows, and is read by later tests, arms and quantifiers.
#[stipula::contracts]
pub mod u {
    #[spec]
    fn square(x: int) -> int {
        x * x
    }

    #[spec]
    fn ends(a: &[u64]) -> Option<(u64, [u64; 2])> {
        if a.is_empty() { None } else { Some((a[0], [a[0], a[a.len() - 1]])) }
    }

    #[spec]
    fn tail(a: &[u64]) -> &[u64] {
        &a[1..]
    }

    #[requires({ let b = square(x); let c = square(b); let d = square(c); d >= c && d % 2 == x % 2 })]
    #[requires(if let e = ends(a) && let Some((first, pair)) = e && first > 0 { pair[1] == x } else { false })]
    #[requires({ let rest = tail(a); forall(|i: usize| { let n = square(i); i < rest.len() ==> rest[i] > n }) })]
    #[ensures({ let before = square(old(a)[0]); before <= 255 && before == a[0] })]
    pub fn f(a: &mut [u64], x: u64) {
        a[0] = a[0].wrapping_mul(a[0]);
    }
}

fn main() {
    u::f(&mut [3, 1, 2, u64::MAX], u64::MAX);
    std::panic::set_hook(Box::new(|_| {}));
    for mut a in [vec![], vec![0, 7], vec![3, 1, 1, 7], vec![3, 8], vec![16, 7]] {
        assert!(std::panic::catch_unwind(move || u::f(&mut a, 7)).is_err());
    }
}
