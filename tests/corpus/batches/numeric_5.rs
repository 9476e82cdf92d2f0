// Numeric loops with assertions and no invariants, written by a model in the styles of public benchmarks. Each unit is
// one task. A slice stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod gauss_against_count {
    pub fn run() {
        let (mut x, mut y) = (1i64, 0i64);
        while y < 100000 {
            x += y;
            y += 1;
        }
        assert!(x >= y);
    }
}

#[stipula::contracts]
pub mod least_so_far {
    pub fn run(y0: i32, z: i32) {
        let (mut x, mut y) = (0, y0);
        while x < 500 {
            x += 1;
            if z <= y {
                y = z;
            }
        }
        assert!(z >= y);
    }
}

#[stipula::contracts]
pub mod capped_at_forty {
    pub fn run(a: &[u8]) {
        let mut c = 0;
        for &b in a {
            if b == 0 {
                if c != 40 {
                    c += 1;
                }
            } else if c == 40 {
                c = 1;
            }
        }
        if c != 40 {
            assert!(c >= 0);
            assert!(c <= 40);
        }
    }
}

#[stipula::contracts]
pub mod above_n_never {
    #[requires(n > 0)]
    pub fn run(n: i32, a: &[bool]) {
        let mut c = 0i32;
        for &b in a {
            if b {
                if c > n {
                    c += 1;
                }
            } else if c == n {
                c = 1;
            }
        }
        if c == n {
            assert!(n <= -1);
        }
    }
}

#[stipula::contracts]
pub mod tens_apart {
    #[requires(0 <= x0 && x0 <= 10 && 0 <= y0 && y0 <= 10 && rounds < 100000)]
    pub fn run(x0: i32, y0: i32, rounds: u32) {
        let (mut x, mut y, mut r) = (x0, y0, 0);
        while r < rounds {
            x += 10;
            y += 10;
            r += 1;
        }
        if x == 20 {
            assert!(y != 0);
        }
    }
}

#[stipula::contracts]
pub mod crossing {
    pub fn run() {
        let (mut i, mut j) = (1, 20);
        while j >= i {
            i += 2;
            j -= 1;
        }
        assert!(j == 13);
    }
}

#[stipula::contracts]
pub mod lock_and_copy {
    #[requires(a.len() < 1000 && y0 < 100000 && y0 > -100000)]
    pub fn run(y0: i32, a: &[bool]) {
        let (mut x, mut y, mut lock, mut at) = (y0, y0 + 1, 0, 0);
        while x != y {
            if at < a.len() && a[at] {
                lock = 0;
                x = y;
                y += 1;
                at += 1;
            } else {
                lock = 1;
                x = y;
            }
        }
        assert!(lock == 1);
        let _ = x;
    }
}

#[stipula::contracts]
pub mod negative_start {
    #[requires(-1000 < y0 && y0 < 1000)]
    pub fn run(y0: i64) {
        let (mut x, mut y) = (-5000i64, y0);
        while x < 0 {
            x += y;
            y += 1;
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod never_above_input {
    #[requires(y <= 127)]
    pub fn run(y: u32, a: &[bool]) {
        let (mut c, mut z) = (0, 36 * y);
        for &b in a {
            if b && c < 36 {
                z += 1;
                c += 1;
            }
        }
        if c < 36 {
            assert!(z < 4608);
        }
    }
}

#[stipula::contracts]
pub mod sum_matches_unless_idle {
    #[requires(size < 1000000)]
    pub fn run(size: i32) {
        let (mut i, mut sn) = (1, 0);
        while i <= size {
            i += 1;
            sn += 1;
        }
        if sn != size {
            assert!(sn == 0);
        }
    }
}

#[stipula::contracts]
pub mod unequal_at_the_end {
    #[requires(x >= 0 && y >= 0 && x >= y)]
    pub fn run(x: i32, y: i32, a: &[bool]) {
        let mut i = 0;
        for &b in a {
            if b && i < y {
                i += 1;
            }
        }
        if i < y {
            assert!(i < x && i >= 0);
        }
    }
}

#[stipula::contracts]
pub mod scaled_by_flag {
    #[requires(n >= 0 && n < 10000)]
    pub fn run(n: i32) {
        let (mut i, mut j, y) = (0, 0, 1);
        while i <= n {
            i += 1;
            j += y;
        }
        if y == 1 {
            assert!(i == j);
        }
    }
}

#[stipula::contracts]
pub mod doubling_to_a_limit {
    #[requires(y < 1000000)]
    pub fn run(y: i32) {
        let mut x = 1;
        while x < y {
            x += x;
        }
        assert!(x >= 1);
    }
}

#[stipula::contracts]
pub mod most_of_three {
    #[requires(a <= m && m < 100000 && j < 1)]
    pub fn run(a: i32, m: i32, c: i32, j: i32) {
        let (mut k, mut m) = (0, m);
        while k < c {
            if m < a {
                m = a;
            }
            k += 1;
        }
        assert!(a <= m);
        let _ = j;
    }
}

#[stipula::contracts]
pub mod last_gap {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= 100 {
            y = 100 - x;
            x += 1;
        }
        assert!(y >= 0 && y < 100);
    }
}

#[stipula::contracts]
pub mod halfway_follower {
    pub fn run() {
        let (mut x, mut y) = (0u32, 500000u32);
        while x < 1000000 {
            if x >= 500000 {
                y += 1;
            }
            x += 1;
        }
        assert!(y == x);
    }
}

#[stipula::contracts]
pub mod up_then_down {
    pub fn run() {
        let (mut x, mut y) = (0i32, 0i32);
        loop {
            if x < 5000 {
                y += 1;
            } else {
                y -= 1;
            }
            if y < 0 {
                break;
            }
            x += 1;
        }
        assert!(x == 10000);
    }
}

#[stipula::contracts]
pub mod ones_then_twos {
    pub fn run() {
        let mut x = 0u32;
        while x < 0x0fff_ffff {
            if x < 0xfff0 {
                x += 1;
            } else {
                x += 2;
            }
        }
        assert!(x % 2 == 0);
    }
}

#[stipula::contracts]
pub mod even_steps {
    pub fn run() {
        let mut x = 0u32;
        while x < 0x0fff_ffff {
            x += 2;
        }
        assert!(x % 2 == 0);
    }
}

#[stipula::contracts]
pub mod parity_diamond {
    pub fn run(y: u32) {
        let mut x = 0u32;
        while x < 99 {
            if y % 2 == 0 {
                x += 2;
            } else {
                x += 1;
            }
        }
        assert!(x % 2 == y % 2);
    }
}

#[stipula::contracts]
pub mod wrapping_twins {
    pub fn run(x0: u32, a: &[bool]) {
        let (mut x, mut y) = (x0, x0);
        for &b in a {
            if b {
                x = x.wrapping_add(1);
                y = y.wrapping_add(1);
            }
        }
        assert!(x == y);
    }
}

#[stipula::contracts]
pub mod wrapping_parity {
    pub fn run(a: &[bool]) {
        let mut x = 5u32;
        for &b in a {
            x = if b { x.wrapping_add(8) } else { x.wrapping_mul(3) };
        }
        assert!(x % 2 == 1);
    }
}

#[stipula::contracts]
pub mod split_transfers {
    #[requires(n < 1000000)]
    pub fn run(n: u32) {
        let (mut x, mut y) = (n, 0);
        while x > 0 {
            x -= 1;
            y += 1;
        }
        let mut z = y;
        while z > 0 {
            x += 1;
            z -= 1;
        }
        while y > 0 {
            y -= 1;
            z += 1;
        }
        assert!(x == n && z == n);
    }
}

#[stipula::contracts]
pub mod thrice_the_count {
    #[requires(0 <= n && n <= 100000)]
    pub fn run(n: i32, c: &[bool]) {
        let (mut i, mut a, mut b) = (0, 0, 0);
        while i < n {
            if c.get(i as usize).is_some_and(|&t| t) {
                a += 1;
                b += 2;
            } else {
                a += 2;
                b += 1;
            }
            i += 1;
        }
        assert!(a + b == 3 * n);
    }
}

#[stipula::contracts]
pub mod square_by_nesting {
    #[requires(10 <= n && n <= 10000 && 10 <= m && m <= 10000)]
    pub fn run(n: i32, m: i32) {
        let mut k = 0;
        for _ in 0..n {
            for _ in 0..m {
                k += 1;
            }
        }
        assert!(k >= 100);
    }
}

#[stipula::contracts]
pub mod alternating_four {
    #[requires(a.len() < 10000)]
    pub fn run(a: &[bool]) {
        let (mut w, mut z, mut x, mut y) = (1, 0, 0, 0);
        for _ in a {
            if w != 0 {
                x += 1;
                w = 0;
            } else {
                w = 1;
            }
            if z == 0 {
                y += 1;
                z = 1;
            } else {
                z = 0;
            }
        }
        assert!(x == y);
    }
}

#[stipula::contracts]
pub mod odd_feeds_even {
    #[requires(n < 100)]
    pub fn run(n: u32, flag: bool) {
        let (mut x, mut y, mut i, mut j) = (0, 0, 0, 0);
        for _ in 0..n {
            x += 1;
            y += 1;
            i += x;
            j += y;
            if flag {
                j += 1;
            }
        }
        assert!(j >= i);
    }
}

#[stipula::contracts]
pub mod root_by_odds {
    #[requires(n < 1000000)]
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    pub fn run(n: u32) -> u32 {
        let (mut a, mut s, mut t) = (0, 1, 1);
        while s <= n {
            a += 1;
            t += 2;
            s += t;
        }
        a
    }
}

#[stipula::contracts]
pub mod division_by_doubling {
    #[requires(0 < y && y < 100000 && x < 100000)]
    #[ensures(x == result.0 * y + result.1 && result.1 < y)]
    pub fn run(x: u64, y: u64) -> (u64, u64) {
        let (mut q, mut r) = (0, x);
        while r >= y {
            let (mut a, mut b) = (1, y);
            while r >= 2 * b {
                a *= 2;
                b *= 2;
            }
            r -= b;
            q += a;
        }
        (q, r)
    }
}

#[stipula::contracts]
pub mod peasant_product {
    #[requires(a < 10000 && b < 10000)]
    #[ensures(result == a * b)]
    pub fn run(a: u64, b: u64) -> u64 {
        let (mut x, mut y, mut z) = (a, b, 0);
        while y != 0 {
            if y % 2 == 1 {
                z += x;
                y -= 1;
            }
            x *= 2;
            y /= 2;
        }
        z
    }
}

#[stipula::contracts]
pub mod sum_of_cubes {
    #[requires(k <= 1000)]
    pub fn run(k: i64) {
        let (mut x, mut y) = (0i64, 0i64);
        while y < k {
            y += 1;
            x += y * y * y;
        }
        assert!(4 * x == y * y * y * y + 2 * y * y * y + y * y);
    }
}

#[stipula::contracts]
pub mod sum_of_squares {
    #[requires(k <= 1000)]
    pub fn run(k: i64) {
        let (mut x, mut y) = (0i64, 0i64);
        while y < k {
            y += 1;
            x += y * y;
        }
        assert!(6 * x == 2 * y * y * y + 3 * y * y + y);
    }
}

#[stipula::contracts]
pub mod counted_division {
    #[requires(x1 < 1000000 && 0 < x2 && x2 < 1000000)]
    pub fn run(x1: u32, x2: u32) {
        let (mut q, mut r, mut left) = (0, 0, x1);
        while left != 0 {
            if r + 1 == x2 {
                q += 1;
                r = 0;
            } else {
                r += 1;
            }
            left -= 1;
        }
        assert!(q as u64 * x2 as u64 + r as u64 == x1 as u64);
    }
}

#[stipula::contracts]
pub mod staged_counters {
    pub fn run() {
        let (mut x, mut y, mut z) = (0, 0, 0);
        while x < 3000 {
            x += 1;
            if x > 1000 {
                y += 1;
            }
            if y > 1000 {
                z += 1;
            }
        }
        assert!(y == 2000 && z == 1000);
    }
}

#[stipula::contracts]
pub mod phase_at_an_input {
    #[requires(0 <= m && m <= n && n < 1000000)]
    pub fn run(n: i32, m: i32) {
        let (mut x, mut y) = (0, m);
        while x < n {
            x += 1;
            if x > m {
                y += 1;
            }
        }
        assert!(y == n);
    }
}

#[stipula::contracts]
pub mod swap_each_round {
    #[requires(n < 1000)]
    pub fn run(n: u32, a0: i32, b0: i32) {
        let (mut a, mut b) = (a0, b0);
        for _ in 0..2 * n {
            let t = a;
            a = b;
            b = t;
        }
        assert!(a == a0 && b == b0);
    }
}

#[stipula::contracts]
pub mod flip_sign {
    #[requires(n < 100000)]
    pub fn run(n: u32) {
        let (mut s, mut d) = (0, 1);
        for _ in 0..n {
            s += d;
            d = -d;
        }
        assert!(s == 0 || s == 1);
    }
}

#[stipula::contracts]
pub mod states_in_a_ring {
    pub fn run(a: &[bool]) {
        let (mut s, mut x) = (1, 0);
        for &b in a {
            if s == 1 && b {
                s = 2;
                x = 5;
            } else if s == 2 {
                s = 3;
                x += 2;
            } else if s == 3 && !b {
                s = 4;
                x -= 7;
            } else if s == 4 {
                s = 1;
            }
            assert!(s != 1 || x == 0);
        }
    }
}

#[stipula::contracts]
pub mod four_guards {
    #[requires(a.len() < 10000)]
    pub fn run(a: &[u8]) {
        let (mut x, mut y) = (0, 0);
        for &c in a {
            if c == 0 {
                x += 1;
                y += 100;
            } else if c == 1 && x >= 4 {
                x += 1;
                y += 1;
            } else if x < 0 {
                y = -y;
            }
        }
        assert!(x < 4 || y > 2);
    }
}

#[stipula::contracts]
pub mod decreasing_budget {
    #[requires(0 < k && k < 10000 && 0 <= n && n < 10000)]
    pub fn run(k: i32, n: i32) {
        let (mut i, mut k) = (0, k + n);
        while i < 2 * n {
            if i % 2 == 0 {
                k -= 1;
            }
            i += 1;
        }
        assert!(k > 0);
    }
}

#[stipula::contracts]
pub mod subtractive_divisor {
    #[requires(a > 0 && b > 0)]
    pub fn run(a: u32, b: u32) {
        let (mut x, mut y) = (a, b);
        while x != y {
            if x > y {
                x -= y;
            } else {
                y -= x;
            }
        }
        assert!(x >= 1 && x <= a && x <= b);
    }
}

#[stipula::contracts]
pub mod triple_nest {
    #[requires(0 <= n && n < 100 && 0 <= m && m < 100 && 0 <= l && l < 100 && 3 * n <= m + l)]
    pub fn run(n: i32, m: i32, l: i32) {
        for i in 0..n {
            for j in 2 * i..3 * i {
                for k in i..j {
                    assert!(k - i <= 2 * n);
                }
            }
        }
        let _ = (m, l);
    }
}

#[stipula::contracts]
pub mod geometric_series {
    #[requires(1 <= k && k <= 10 && 2 <= z && z <= 10)]
    pub fn run(z: i64, k: i64) {
        let (mut x, mut y, mut c) = (1i64, z, 1);
        while c < k {
            c += 1;
            x = x * z + 1;
            y *= z;
        }
        assert!(x * z - x - y + 1 == 0);
    }
}

#[stipula::contracts]
pub mod fifty_fifty {
    pub fn run(a: &[bool]) {
        let (mut i, mut j) = (0i32, 0i32);
        for &b in a {
            if i >= 100 {
                break;
            }
            i += 1;
            if b {
                j += 2;
            } else {
                j -= 1;
            }
        }
        assert!(j <= 200 && j >= -100 && (j + i) % 3 == 0);
    }
}

#[stipula::contracts]
pub mod mod_counter {
    #[requires(n < 1000000)]
    pub fn run(n: u32) {
        let (mut i, mut r, mut q) = (0, 0, 0);
        while i < n {
            i += 1;
            r += 1;
            if r == 7 {
                r = 0;
                q += 1;
            }
        }
        assert!(r == n % 7 && q == n / 7);
    }
}
