// Numeric loops with assertions and no invariants, written by a model in the styles of public benchmarks. Each unit is
// one task. A slice stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod three_debts {
    #[requires(x1 < 100000)]
    pub fn run(x1: i32, x2: i32, x3: i32) {
        let (d1, d2, d3) = (1, 1, 1);
        let (mut a, mut b, mut c) = (1, x2, x3);
        let _ = x1;
        while a > 0 {
            if b > 0 && c > 0 {
                a -= d1;
                b -= d2;
                c -= d3;
            } else {
                return;
            }
        }
        assert!(b >= 0 && c >= 0);
    }
}

#[stipula::contracts]
pub mod unknown_by_closure {
    #[requires(n > 0)]
    pub fn run(n: i64, unknown: &mut dyn FnMut() -> bool) {
        let mut c = 0i64;
        while unknown() {
            if unknown() {
                if c != n {
                    c += 1;
                }
            } else if c == n {
                c = 1;
            }
        }
        if c != n {
            assert!(c <= n);
        }
    }
}

#[stipula::contracts]
pub mod unknown_by_generator {
    fn unknown(seed: &mut u64) -> bool {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        *seed >> 40 & 3 != 0
    }
    pub fn run(mut seed: u64) {
        let (mut sn, mut x) = (0i64, 0i64);
        while unknown(&mut seed) && x < 1000000 {
            x += 1;
            sn += 1;
        }
        if sn != -1 {
            assert!(sn == x);
        }
    }
}

#[stipula::contracts]
pub mod unknown_until_fuel_ends {
    #[requires(0 <= x0 && x0 <= 2 && 0 <= y0 && y0 <= 2)]
    pub fn run(x0: i64, y0: i64, mut fuel: u32) {
        let (mut x, mut y) = (x0, y0);
        while fuel > 0 {
            fuel -= 1;
            x += 2;
            y += 2;
        }
        if x == 4 {
            assert!(y != 0);
        }
    }
}

#[stipula::contracts]
pub mod wide_climb {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (-50i128, y0 as i128);
        while x < 0 {
            x += y;
            y += 1;
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod climb_within_limits {
    #[requires(-100000 <= y0 && y0 <= 100000)]
    pub fn run(y0: i64) {
        let (mut x, mut y) = (-15000i64, y0);
        while x < 0 {
            x = x + y;
            y = y + 1;
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod saturating_climb {
    pub fn run(y0: i64) {
        let (mut x, mut y) = (-5000i64, y0);
        while x < 0 {
            x = x.saturating_add(y);
            y = y.saturating_add(1);
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod last_distance {
    pub fn run(n: i32, y0: i64) {
        let (mut x, mut y, n) = (1i64, y0, n as i64);
        while x <= n {
            y = n - x;
            x += 1;
        }
        if n > 0 {
            assert!(y >= 0);
            assert!(y < n);
        }
    }
}

#[stipula::contracts]
pub mod chosen_index {
    pub fn run(n: i32, unknown: &mut dyn FnMut() -> bool) {
        let (mut x, mut m) = (0, 0);
        while x < n {
            if unknown() {
                m = x;
            }
            x += 1;
        }
        if n > 0 {
            assert!(m < n && m >= 0);
        }
    }
}

#[stipula::contracts]
pub mod lock_by_closure {
    pub fn run(y0: i32, unknown: &mut dyn FnMut() -> bool) {
        let (mut x, mut y, mut lock) = (y0, y0, 1);
        while x != y {
            if unknown() {
                lock = 1;
                x = y;
            } else {
                lock = 0;
                x = y;
                y = y.wrapping_add(1);
            }
        }
        assert!(lock == 1);
    }
}

#[stipula::contracts]
pub mod stuck_at_zero {
    pub fn run(unknown: &mut dyn FnMut() -> bool) {
        let (mut x, mut y) = (0i32, 0i32);
        while y >= 0 && unknown() {
            y += x;
            x *= 2;
        }
        assert!(y >= 0);
    }
}

#[stipula::contracts]
pub mod growing_sum {
    #[requires(k >= 0 && n >= 0)]
    pub fn run(k: i32, n: i32) {
        let (mut i, mut j, n) = (0i64, 0i64, n as i64);
        while i <= n {
            i += 1;
            j += i;
        }
        assert!(i + j + k as i64 > 2 * n);
    }
}

#[stipula::contracts]
pub mod digit_in_a_string {
    pub fn run(c: i32, unknown: &mut dyn FnMut() -> bool) {
        let (mut i, mut j) = (0i64, 0i64);
        while unknown() && i < 1000000 {
            if c > 48 && c < 57 {
                j = i + i;
                let t = (c - 48) as i64;
                i = j + t;
            }
        }
        assert!(i >= 0 && j >= 0);
    }
}

#[stipula::contracts]
pub mod equal_countdowns {
    pub fn run(a: i32, b: i32) {
        if a < 0 {
            return;
        }
        let (i, j) = (a as i64, b as i64);
        let (mut x, mut y) = (i, j);
        while x != 0 {
            x -= 1;
            y -= 1;
        }
        if y != 0 {
            assert!(i != j);
        }
    }
}

#[stipula::contracts]
pub mod eight_at_most {
    pub fn run() {
        let (mut i, mut sn) = (1, 0);
        while i <= 8 {
            i += 1;
            sn += 1;
        }
        if sn != 0 {
            assert!(sn == 8);
        }
    }
}

#[stipula::contracts]
pub mod early_rounds_only {
    pub fn run(n: u16) {
        let (mut i, mut sn) = (1u32, 0u32);
        while i <= n as u32 {
            if i < 10 {
                sn += 2;
            }
            i += 1;
        }
        assert!(sn == 2 * n as u32 || sn == 18);
    }
}

#[stipula::contracts]
pub mod mixed_modulus {
    pub fn run() {
        let (mut x, mut y) = (0u32, 0u32);
        while x < 10000000 {
            if x < 5000000 {
                x += 1;
            } else {
                x += 5;
            }
            y += 1;
        }
        assert!(x == 10000000 && y == 6000000);
    }
}

#[stipula::contracts]
pub mod down_by_twos {
    pub fn run() {
        let mut x = 0x0fff_fff1u32;
        while x > 1 {
            x -= 2;
        }
        assert!(x % 2 == 1);
    }
}

#[stipula::contracts]
pub mod powers_until_six {
    pub fn run() {
        let (mut x, mut y) = (0u32, 1u32);
        while x < 6 {
            x += 1;
            y *= 2;
        }
        assert!(y % 3 != 0);
    }
}

#[stipula::contracts]
pub mod long_nest {
    pub fn run() {
        let mut x = 0u32;
        while x < 0x0fff_ffff {
            let mut y = 0;
            while y < 10 {
                y += 1;
            }
            x += y - 9;
        }
        assert!(x % 2 == 1);
    }
}

#[stipula::contracts]
pub mod inner_diamond {
    pub fn run(y: u32) {
        let mut x = 0u32;
        while x < 99 {
            if y % 2 == 0 {
                x += 2;
            } else {
                x += 1;
            }
            if y % 2 == 0 {
                x += 2;
            } else {
                x -= 0;
            }
            if y % 2 == 0 {
                x += 2;
            } else {
                x += 2;
            }
        }
        assert!(x % 2 == y % 2);
    }
}

#[stipula::contracts]
pub mod half_of_twice {
    #[requires(k < 1000000)]
    pub fn run(k: u32) {
        let (mut i, mut n) = (0, 0);
        while i < 2 * k {
            if i % 2 == 0 {
                n += 1;
            }
            i += 1;
        }
        assert!(n == k);
    }
}

#[stipula::contracts]
pub mod by_an_unknown_stride {
    #[requires(1 <= k && k < 1000)]
    pub fn run(k: i64) {
        let mut i = 0;
        while i < 1000000 * k {
            i += k;
        }
        assert!(i == 1000000 * k);
    }
}

#[stipula::contracts]
pub mod by_any_strides {
    pub fn run(a: &[u8]) {
        let (mut i, mut k) = (0i32, 0i32);
        for &j in a {
            if i >= 1000000 {
                break;
            }
            if j < 1 {
                return;
            }
            i += j as i32;
            k += 1;
        }
        assert!(k <= 1000000);
    }
}

#[stipula::contracts]
pub mod pour_back {
    #[requires(0 <= n && n < 100000 && 0 < l && l < 100000)]
    pub fn run(n: i32, l: i32) {
        let mut l = l;
        for _k in 1..n {
            for i in l..n {
                assert!(1 <= i);
            }
            if l % 2 == 0 || l < 7 {
                l += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod two_loops_in_step {
    #[requires(n < 10000 && m < 10000)]
    pub fn run(n: u32, m: u32) {
        let mut k = 0;
        for _ in 0..n {
            k += 1;
        }
        for _ in 0..m {
            k += 1;
        }
        for _ in 0..m {
            assert!(k > 0);
            k -= 1;
        }
        for _ in 0..n {
            assert!(k > 0);
            k -= 1;
        }
    }
}

#[stipula::contracts]
pub mod nested_parities {
    pub fn run(unknown: &mut dyn FnMut() -> bool) {
        let (mut w, mut z, mut x, mut y) = (1u32, 0u32, 0u32, 0u32);
        while unknown() && x < 100000 {
            while unknown() && x < 100000 {
                if w % 2 == 1 {
                    x += 1;
                }
                if z % 2 == 0 {
                    y += 1;
                }
            }
            z = x + y;
            w = z + 1;
        }
        assert!(x == y);
    }
}

#[stipula::contracts]
pub mod four_way_balance {
    pub fn run(flag: bool, unknown: &mut dyn FnMut() -> bool) {
        let (mut a, mut b, mut j) = (0i64, 0i64, 1i64);
        let mut i = if flag { 0i64 } else { 1 };
        while unknown() && a < 100000 {
            a += 1;
            b += j - i;
            i += 2;
            if i % 2 == 0 {
                j += 2;
            } else {
                j += 1;
            }
        }
        if flag {
            assert!(a == b);
        }
    }
}

#[stipula::contracts]
pub mod cubes_by_differences {
    #[requires(a <= 1000)]
    pub fn run(a: u64) {
        let (mut n, mut x, mut y, mut z) = (0, 0, 1, 6);
        while n < a {
            n += 1;
            x += y;
            y += z;
            z += 6;
        }
        assert!(x == a * a * a);
    }
}

#[stipula::contracts]
pub mod long_division {
    #[requires(a < 1000000 && 1 <= b && b < 1000000)]
    pub fn run(a: u64, b: u64) {
        let (mut r, mut d, mut p, mut q) = (a, b, 1u64, 0u64);
        while r >= d {
            d *= 2;
            p *= 2;
        }
        while p != 1 {
            d /= 2;
            p /= 2;
            q *= 2;
            if r >= d {
                r -= d;
                q += 1;
            }
        }
        assert!(a == q * b + r);
    }
}

#[stipula::contracts]
pub mod least_common_by_sums {
    #[requires(1 <= a && a < 1000 && 1 <= b && b < 1000)]
    pub fn run(a: u64, b: u64) {
        let (mut x, mut y, mut u, mut v) = (a, b, b, a);
        while x != y {
            if x > y {
                x -= y;
                v += u;
            } else {
                y -= x;
                u += v;
            }
        }
        assert!(x * u + y * v == 2 * a * b);
    }
}

#[stipula::contracts]
pub mod fifth_powers {
    #[requires(k <= 256)]
    pub fn run(k: i64) {
        let (mut x, mut y) = (0i64, 0i64);
        while y < k {
            y += 1;
            x += y * y * y * y;
        }
        assert!(30 * x == 6 * y * y * y * y * y + 15 * y * y * y * y + 10 * y * y * y - y);
    }
}

#[stipula::contracts]
pub mod line_error {
    #[requires(0 < dy && dy <= dx && dx < 10000)]
    pub fn run(dx: i64, dy: i64) {
        let (mut x, mut y, mut v) = (0, 0, 2 * dy - dx);
        while x <= dx {
            if v < 0 {
                v += 2 * dy;
            } else {
                v += 2 * (dy - dx);
                y += 1;
            }
            x += 1;
        }
        assert!(2 * dy * x - 2 * dx * y - dx + 2 * dy - v == 0);
    }
}

#[stipula::contracts]
pub mod root_by_halving {
    #[requires(n < 1000000)]
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    pub fn run(n: u64) -> u64 {
        let (mut lo, mut hi) = (0, n + 1);
        while lo + 1 != hi {
            let mid = (lo + hi) / 2;
            if mid * mid <= n {
                lo = mid;
            } else {
                hi = mid;
            }
        }
        lo
    }
}

#[stipula::contracts]
pub mod three_cycle {
    #[requires(n < 1000)]
    pub fn run(n: u32) {
        let (mut a, mut b, mut c) = (1, 2, 3);
        for _ in 0..3 * n {
            (a, b, c) = (b, c, a);
        }
        assert!(a == 1 && c == 3);
    }
}

#[stipula::contracts]
pub mod bouncing {
    pub fn run(unknown: &mut dyn FnMut() -> bool) {
        let (mut x, mut up) = (0, true);
        while unknown() {
            if up {
                x += 1;
                if x == 60 {
                    up = false;
                }
            } else {
                x -= 1;
                if x == 0 {
                    up = true;
                }
            }
            assert!(0 <= x && x <= 60);
        }
    }
}

#[stipula::contracts]
pub mod reaches_a_peak {
    #[requires(0 < n && n < 100000)]
    pub fn run(n: i32) {
        let (mut x, mut y) = (0, 0);
        while x < 2 * n {
            if x < n {
                y += 1;
            } else {
                y -= 1;
            }
            x += 1;
        }
        assert!(y == 0);
    }
}

#[stipula::contracts]
pub mod three_slopes {
    #[requires(0 < n && n < 100000)]
    pub fn run(n: i32) {
        let (mut x, mut y) = (0, 0);
        while x < 3 * n {
            if x < n {
                y += 2;
            } else if x < 2 * n {
                y -= 3;
            } else {
                y += 1;
            }
            x += 1;
        }
        assert!(y == 0);
    }
}

#[stipula::contracts]
pub mod either_is_positive {
    #[requires(x0 > 0 || y0 > 0 || z0 > 0)]
    pub fn run(x0: i32, y0: i32, z0: i32, n: u16) {
        let (mut x, mut y, mut z) = (x0 as i64, y0 as i64, z0 as i64);
        for _ in 0..n {
            if x > 0 {
                x += 1;
            }
            if y > 0 {
                y += 1;
            } else {
                z += 1;
            }
        }
        assert!(x > 0 || y > 0 || z > 0);
    }
}

#[stipula::contracts]
pub mod five_counters {
    pub fn run(n: u16, unknown: &mut dyn FnMut() -> bool) {
        let (mut i, mut j, mut k, mut l) = (0u32, 0u32, 0u32, 0u32);
        while l < n as u32 {
            if l % 3 == 0 {
                i += 1;
            } else if unknown() {
                j += 1;
            } else {
                k += 1;
            }
            l += 1;
        }
        assert!(i + j + k == n as u32 && 3 * i >= n as u32);
    }
}
