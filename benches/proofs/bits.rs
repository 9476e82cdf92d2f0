//! A unit that only the solver can prove, with three clauses that are beyond its budget and one that is false.

#[stipula::contracts]
pub mod bits {
    #[ensures(result == x.count_ones())]
    pub fn popcount(x: u32) -> u32 {
        let a = x - ((x >> 1) & 0x5555_5555);
        let b = (a & 0x3333_3333) + ((a >> 2) & 0x3333_3333);
        let c = (b + (b >> 4)) & 0x0F0F_0F0F;
        c.wrapping_mul(0x0101_0101) >> 24
    }

    #[ensures(result == (a + b) / 2)]
    pub fn average(a: u64, b: u64) -> u64 {
        (a & b) + ((a ^ b) >> 1)
    }

    #[ensures(result == x)]
    pub fn gray(x: u32) -> u32 {
        let mut g = x ^ (x >> 1);
        g ^= g >> 16;
        g ^= g >> 8;
        g ^= g >> 4;
        g ^= g >> 2;
        g ^= g >> 1;
        g
    }

    #[requires(x >= 1 && x <= 1 << 31)]
    #[ensures(result.is_power_of_two() && result >= x && result / 2 < x)]
    pub fn round_up(x: u32) -> u32 {
        let mut v = x - 1;
        v |= v >> 1;
        v |= v >> 2;
        v |= v >> 4;
        v |= v >> 8;
        v |= v >> 16;
        v + 1
    }

    #[ensures(result == x)]
    pub fn zigzag(x: i64) -> i64 {
        let z = ((x << 1) ^ (x >> 63)) as u64;
        ((z >> 1) as i64) ^ -((z & 1) as i64)
    }

    #[ensures(result == x)]
    pub fn rot(x: u32, n: u32) -> u32 {
        x.rotate_left(n).rotate_right(n)
    }

    #[ensures(result == x)]
    pub fn swap(x: u64) -> u64 {
        x.swap_bytes().swap_bytes()
    }

    #[ensures(result == x / 255)]
    pub fn div255(x: u16) -> u32 {
        (x as u32 * 0x8081) >> 23
    }

    #[requires(bit < 64)]
    #[ensures((result >> bit) & 1 == 1 && result >= x)]
    pub fn set(x: u64, bit: u32) -> u64 {
        x | 1 << bit
    }

    #[requires(align.is_power_of_two() && x + align <= usize::MAX)]
    #[ensures(result >= x && result < x + align && result % align == 0)]
    pub fn align_up(x: usize, align: usize) -> usize {
        (x + align - 1) & !(align - 1)
    }

    #[requires(x != 0)]
    #[ensures(1 << result <= x && x < 2 << result)]
    pub fn log2(x: u64) -> u32 {
        63 - x.leading_zeros()
    }

    #[requires(a > 0 && b > 0 && c > 0 && a < 100000 && b < 100000 && c < 100000)]
    #[ensures(result)]
    pub fn fermat(a: u64, b: u64, c: u64) -> bool {
        a * a * a + b * b * b != c * c * c
    }

    #[requires(m > 0)]
    #[ensures(result == (a * b) % m)]
    pub fn mulmod(a: u32, b: u32, m: u32) -> u64 {
        (a % m) as u64 * (b % m) as u64 % m as u64
    }

    #[ensures(result != 0x1234_5678_9abc_def0)]
    pub fn mix(x: u64) -> u64 {
        let y = (x ^ (x >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        (y ^ (y >> 27)).wrapping_mul(0x94d049bb133111eb)
    }

    #[ensures(result == (x != 0 && x & (x - 1) == 0))]
    pub fn one_bit(x: u32) -> bool {
        x.count_ones() == 1
    }

    #[ensures(result == a.min(b))]
    pub fn bmin(a: i32, b: i32) -> i32 {
        b ^ ((a ^ b) & -((a < b) as i32))
    }
}
