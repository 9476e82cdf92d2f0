//@ expect: proven
//@ needs: core

#[stipula::contracts]
pub mod root {
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    #[panics(never)]
    pub fn isqrt(n: u32) -> u32 {
        let mut lo = 0;
        let mut hi = 65536;
        #[invariant(lo < hi && hi <= 65536)]
        #[invariant(lo * lo <= n && n < hi * hi)]
        #[decreases(hi - lo)]
        while hi - lo > 1 {
            let mid = (lo + hi) / 2;
            if mid * mid <= n {
                lo = mid;
            } else {
                hi = mid;
            }
        }
        lo
    }

    #[ensures(2 * result == n * (n + 1))]
    pub fn triangle(n: u16) -> u32 {
        let mut sum = 0;
        #[invariant(2 * sum == i * (i - 1))]
        for i in 1..=n {
            sum += u32::from(i);
        }
        sum
    }
}

fn main() {
    assert_eq!(
        [root::isqrt(0), root::isqrt(15), root::isqrt(16)],
        [0, 3, 4]
    );
    assert_eq!(root::isqrt(u32::MAX), 65535);
    assert_eq!([root::triangle(0), root::triangle(100)], [0, 5050]);
    assert_eq!(root::triangle(u16::MAX), 2_147_450_880);
}
