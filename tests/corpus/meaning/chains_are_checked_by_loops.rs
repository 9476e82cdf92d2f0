//@ expect: runs
// A clause with an iterator, or a call of a function that loops, is checked with no recursion.
#[stipula::contracts]
pub mod m {
    pub fn gcd(mut a: u32, mut b: u32) -> u32 {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    #[requires(a.iter().position(|&x| x == 7).is_some() && a.iter().filter(|x| **x > 1).last() == Some(&9))]
    #[requires(a.iter().rev().step_by(2).fold(0u8, |s, x| s ^ x) == 9 && gcd(n, 6) == 3)]
    pub fn picky(a: &[u8], n: u32) {}
}

fn main() {
    let mut big = vec![1u8; 1_000_000];
    big.extend([7, 9]);
    m::picky(&big, 9);
    assert!(std::panic::catch_unwind(|| m::picky(&big, 8)).is_err());
    assert!(std::panic::catch_unwind(|| m::picky(&big[..1_000_001], 9)).is_err());
    assert!(std::panic::catch_unwind(|| m::picky(&big[2..], 9)).is_err());
}
