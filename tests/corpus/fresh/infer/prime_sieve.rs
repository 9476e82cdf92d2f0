//@ expect: proven
//@ needs: core integers arrays

// Number theory for choosing clock dividers and table sizes.
#[stipula::contracts]
pub mod numbers {
    // Marks the primes, and returns how many there are.
    #[requires(prime.len() <= 1 << 30)]
    pub fn sieve(prime: &mut [bool]) -> u32 {
        prime.fill(true);
        let mut count = 0;
        for i in 0..prime.len() {
            if i < 2 {
                prime[i] = false;
            } else if prime[i] {
                count += 1;
                let mut multiple = i * i;
                while multiple < prime.len() {
                    prime[multiple] = false;
                    multiple += i;
                }
            }
        }
        count
    }

    #[requires(a > 0 && b > 0)]
    pub fn lcm(a: u32, b: u32) -> u64 {
        let mut x = a;
        let mut y = b;
        while y != 0 {
            let rest = x % y;
            x = y;
            y = rest;
        }
        u64::from(a / x) * u64::from(b)
    }

    #[requires(modulus != 0)]
    pub fn power_mod(base: u32, mut exponent: u64, modulus: u32) -> u32 {
        let m = u64::from(modulus);
        let mut square = u64::from(base);
        let mut value = 1 % m;
        while exponent > 0 {
            if exponent & 1 == 1 {
                value = value * square % m;
            }
            square = square * square % m;
            exponent >>= 1;
        }
        value as u32
    }
}

fn main() {
    assert_eq!(numbers::sieve(&mut [false; 100]), 25);
    assert_eq!(numbers::lcm(44_100, 48_000), 7_056_000);
    assert_eq!(numbers::power_mod(4, 13, 497), 445);
}
