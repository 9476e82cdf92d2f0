// Numeric loops with assertions and no invariants, written by a model. Each unit is one task. A slice of booleans
// stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod hundred_down {
    pub fn run() {
        let mut x = 100;
        while x > 0 {
            x -= 1;
        }
        assert!(x == 0);
    }
}

#[stipula::contracts]
pub mod nonzero_means_negative {
    pub fn run(n: i32) {
        let mut x = n;
        while x > 0 {
            x -= 1;
        }
        if x != 0 {
            assert!(n < 0);
        }
    }
}

#[stipula::contracts]
pub mod up_to_n {
    pub fn run(n: i32) {
        let mut x = 0;
        while x < n {
            x += 1;
        }
        if x != n {
            assert!(n < 0);
        }
        if n >= 0 {
            assert!(x == n);
        }
    }
}

#[stipula::contracts]
pub mod least_in_five_hundred {
    pub fn run(z: i32, y0: i32) {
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
pub mod hundred_less {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= 100 {
            y = 100 - x;
            x += 1;
        }
        assert!(y >= 0);
        assert!(y < 100);
    }
}

#[stipula::contracts]
pub mod n_less_inclusive {
    #[requires(n < 1000000)]
    pub fn run(n: i32, y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= n {
            y = n - x;
            x += 1;
        }
        if n > 0 {
            assert!(y <= n);
        }
    }
}

#[stipula::contracts]
pub mod reset_at_four {
    pub fn run(a: &[bool], b: &[bool]) {
        let mut c = 0;
        let mut k = 0;
        while k < a.len() && k < b.len() {
            if a[k] {
                if c != 4 {
                    c += 1;
                }
            } else if b[k] && c == 4 {
                c = 1;
            }
            k += 1;
        }
        if c < 0 || c > 4 {
            assert!(c == 4);
        }
    }
}

#[stipula::contracts]
pub mod never_reaches_n {
    #[requires(n > 0)]
    pub fn run(n: i32, a: &[bool]) {
        let mut c = 0;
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
pub mod locked_when_equal {
    #[requires(x0 < 1000 && x0 > -1000 && a.len() < 1000)]
    pub fn run(x0: i32, a: &[bool]) {
        let (mut x, mut y, mut lock) = (x0, x0 + 1, 0);
        let mut k = 0;
        while x != y {
            if k >= a.len() || a[k] {
                lock = 1;
                x = y;
            } else {
                lock = 0;
                x = y;
                y += 1;
                k += 1;
            }
        }
        assert!(lock == 1);
    }
}

#[stipula::contracts]
pub mod far_below_again {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (-15000i64, y0 as i64);
        while x < 0 {
            let Some(sum) = x.checked_add(y) else { return };
            x = sum;
            y += 1;
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod fifty_then_both {
    pub fn run() {
        let (mut x, mut y) = (0, 5000);
        while x < 10000 {
            if x >= 5000 {
                y += 1;
            }
            x += 1;
        }
        assert!(y == 10000);
    }
}

#[stipula::contracts]
pub mod there_and_back {
    pub fn run() {
        let (mut x, mut y) = (0, 0);
        loop {
            if x <= 50 {
                y += 1;
            } else {
                y -= 1;
            }
            if y < 0 {
                break;
            }
            x += 1;
        }
        assert!(x == 102);
    }
}

#[stipula::contracts]
pub mod by_threes {
    #[requires(0 <= n && n < 100000)]
    pub fn run(n: i32) {
        let mut i = 0;
        while i < n {
            i += 3;
        }
        assert!(i % 3 == 0 && i < n + 3);
    }
}

#[stipula::contracts]
pub mod four_apart {
    #[requires(a.len() < 1000)]
    pub fn run(a: &[bool]) {
        let (mut x, mut y) = (0, 0);
        for &b in a {
            if b {
                x += 1;
                y += 100;
            } else if x >= 4 {
                x += 1;
                y += 1;
            } else if x < 0 {
                y -= 1;
            }
        }
        assert!(x < 4 || y > 2);
    }
}

#[stipula::contracts]
pub mod equal_pair_summed {
    #[requires(a.len() < 20)]
    pub fn run(a: &[bool]) {
        let (mut x, mut y) = (1i64, 1i64);
        for _ in a {
            let (s, t) = (x, y);
            x = s + t;
            y = s + t;
        }
        assert!(y >= 1 && x == y);
    }
}

#[stipula::contracts]
pub mod six_counters {
    #[requires(0 < n && n < 1000)]
    pub fn run(n: i32, flag: bool) {
        let (mut i, mut j, mut x, mut y) = (0, 0, 0, 0);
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
pub mod even_countdown {
    #[requires(k >= 0 && k < 1000)]
    pub fn run(k: i32) {
        let (mut i, mut j, mut n) = (0, 0, 0);
        while n < 2 * k {
            n += 1;
            if n % 2 == 0 {
                i += 1;
            } else {
                j += 1;
            }
        }
        assert!(i == j);
    }
}

#[stipula::contracts]
pub mod two_loops_cancel {
    #[requires(n < 100000)]
    pub fn run(n: i32) {
        let (mut i, mut k) = (0, 0);
        while i < n {
            i += 1;
            k += 1;
        }
        let mut j = n;
        while j > 0 {
            assert!(k > 0);
            j -= 1;
            k -= 1;
        }
    }
}

#[stipula::contracts]
pub mod nested_from_l {
    #[requires(l > 0 && n < 1000)]
    pub fn run(l: i32, n: i32) {
        let mut k = 1;
        while k < n {
            let mut i = l;
            while i < n {
                assert!(1 <= i);
                i += 1;
            }
            k += 1;
        }
    }
}

#[stipula::contracts]
pub mod stays_ahead {
    #[requires(0 < m && m < n && n < 100000)]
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
pub mod bounded_walk {
    pub fn run(a: &[bool]) {
        let (mut x, mut up) = (0, true);
        for &b in a {
            if b {
                if up {
                    x += 1;
                    if x == 7 {
                        up = false;
                    }
                } else {
                    x -= 1;
                    if x == 0 {
                        up = true;
                    }
                }
            }
        }
        assert!(0 <= x && x <= 7);
    }
}

#[stipula::contracts]
pub mod tickets {
    #[requires(n > 0 && n < 1000)]
    pub fn run(n: i32, a: &[u8]) {
        let (mut idle, mut shared, mut owned) = (n, 0, 0);
        for &c in a {
            if c == 0 && idle > 0 {
                idle -= 1;
                shared += owned + 1;
                owned = 0;
            } else if c == 1 && idle > 0 {
                idle += shared + owned - 1;
                shared = 0;
                owned = 1;
            } else if c == 2 && shared > 0 {
                shared -= 1;
                idle += 1;
            }
        }
        assert!(owned <= 1 && (owned == 0 || shared == 0) && idle + shared + owned == n);
    }
}

#[stipula::contracts]
pub mod greatest_index {
    #[requires(n > 0)]
    pub fn run(n: i32, a: &[bool]) {
        let (mut x, mut m, mut k) = (0, 0, 0usize);
        while x < n {
            if k < a.len() && a[k] {
                m = x;
                k += 1;
            }
            x += 1;
        }
        assert!(m < n && m >= 0);
    }
}

#[stipula::contracts]
pub mod eights_down {
    pub fn run(x0: u32) {
        let mut x = x0 & !7;
        while x > 8 {
            x -= 8;
        }
        assert!(x == 0 || x == 8);
    }
}

#[stipula::contracts]
pub mod square_root_up {
    #[requires(n < 1000000)]
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    pub fn run(n: u32) -> u32 {
        let mut r = 0;
        while (r + 1) * (r + 1) <= n {
            r += 1;
        }
        r
    }
}

#[stipula::contracts]
pub mod product_by_adding {
    #[requires(a < 1000 && b < 1000)]
    #[ensures(result == a * b)]
    pub fn run(a: u32, b: u32) -> u32 {
        let (mut p, mut left) = (0, b);
        while left != 0 {
            p += a;
            left -= 1;
        }
        p
    }
}

#[stipula::contracts]
pub mod counted_division {
    #[requires(b > 0)]
    #[ensures(result.0 * b + result.1 == a && result.1 < b)]
    pub fn run(a: u32, b: u32) -> (u32, u32) {
        let (mut q, mut r, mut left) = (0, 0, a);
        while left != 0 {
            if r + 1 == b {
                q += 1;
                r = 0;
            } else {
                r += 1;
            }
            left -= 1;
        }
        (q, r)
    }
}

#[stipula::contracts]
pub mod twice_as_fast {
    #[requires(0 <= n && n < 100000)]
    pub fn run(n: i32) {
        let (mut i, mut j) = (0, 2 * n);
        while i < j {
            i += 1;
            j -= 1;
        }
        assert!(i == n);
    }
}

#[stipula::contracts]
pub mod swapped_signs {
    #[requires(a.len() < 1000)]
    pub fn run(a: &[bool]) {
        let (mut x, mut y) = (1, -1);
        for &b in a {
            if b {
                let t = x;
                x = y;
                y = t;
            }
        }
        assert!(x + y == 0 && x != 0);
    }
}

#[stipula::contracts]
pub mod first_then_rest {
    #[requires(y0 > 0 && y0 < 1000)]
    pub fn run(y0: i32, z0: i32) {
        let (mut x, mut z) = (0, z0);
        while x < y0 {
            if x == 0 {
                z = 1;
            } else {
                z += 1;
            }
            x += 1;
        }
        assert!(z == y0);
    }
}
