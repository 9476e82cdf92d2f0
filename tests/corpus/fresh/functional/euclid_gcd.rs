//@ expect: proven
//@ needs: core

#[stipula::contracts]
pub mod euclid {
    #[spec]
    #[decreases(b)]
    fn divisor(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { divisor(b, a % b) }
    }

    #[spec]
    #[decreases(n)]
    fn fibonacci(n: u32) -> int {
        if n < 2 {
            n as int
        } else {
            fibonacci(n - 1) + fibonacci(n - 2)
        }
    }

    #[ensures(result == divisor(a, b))]
    #[ensures(a > 0 || b > 0 ==> result > 0)]
    pub fn gcd(a: u32, b: u32) -> u32 {
        let mut x = a;
        let mut y = b;
        #[invariant(divisor(x, y) == divisor(a, b))]
        #[invariant(a > 0 || b > 0 ==> x > 0 || y > 0)]
        #[decreases(y)]
        while y != 0 {
            let rest = x % y;
            x = y;
            y = rest;
        }
        x
    }

    // Zero stands for a number that is too large.
    #[requires(n >= 1)]
    #[ensures(result == 0 || result == fibonacci(n))]
    pub fn fib(n: u32) -> u64 {
        let mut before = 0u64;
        let mut now = 1u64;
        #[invariant(before == fibonacci(i - 1) && now == fibonacci(i))]
        for i in 1..n {
            if before > u64::MAX - now {
                return 0;
            }
            let next = before + now;
            before = now;
            now = next;
        }
        now
    }
}

fn main() {
    assert_eq!(
        [euclid::gcd(0, 0), euclid::gcd(12, 18), euclid::gcd(7, 0)],
        [0, 6, 7]
    );
    assert_eq!([euclid::fib(1), euclid::fib(10)], [1, 55]);
}
