//! Sieves primes into a set of bits, and factors numbers with them.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod primes {
    struct Bits {
        words: Vec<u64>,
    }

    impl Bits {
        fn new(len: usize) -> Bits {
            Bits { words: vec![0; len / 64 + 1] }
        }

        fn set(&mut self, at: usize) {
            self.words[at / 64] |= 1 << (at % 64);
        }

        fn get(&self, at: usize) -> bool {
            self.words[at / 64] >> (at % 64) & 1 == 1
        }
    }

    fn sieve(limit: usize) -> Vec<u32> {
        let mut composite = Bits::new(limit);
        let mut found = Vec::new();
        for n in 2..limit {
            if !composite.get(n) {
                found.push(n as u32);
                let mut multiple = n * n;
                while multiple < limit {
                    composite.set(multiple);
                    multiple += n;
                }
            }
        }
        found
    }

    fn divisors(mut n: u32, primes: &[u32]) -> u32 {
        let mut count = 1;
        for &p in primes {
            if p as u64 * p as u64 > n as u64 {
                break;
            }
            let mut power = 0;
            while n % p == 0 {
                n /= p;
                power += 1;
            }
            count *= power + 1;
        }
        if n > 1 { count * 2 } else { count }
    }

    #[requires(limit <= 1 << 30)]
    pub fn survey(limit: usize, numbers: &[u32]) -> (usize, u64) {
        let primes = sieve(limit);
        let mut total = 0;
        for &n in numbers {
            total += divisors(n, &primes) as u64;
        }
        (primes.len(), total)
    }
}

fn main() {
    let numbers = random(1, 1000, |bits| (bits >> 8) + 1);
    report("primes", (), |_| primes::survey(std::hint::black_box(500_000), &numbers));
}
