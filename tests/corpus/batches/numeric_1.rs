// Numeric loops with no invariants, written by a model. A slice of choices stands for an unknown condition.

#[stipula::contracts]
pub mod count_down {
    #[requires(n >= 0)]
    pub fn run(n: i32) {
        let mut x = n;
        while x > 0 {
            x -= 1;
        }
        assert!(x == 0);
    }
}

#[stipula::contracts]
pub mod any_start {
    pub fn run(n: i32) {
        let mut x = n;
        while x > 1 {
            x -= 1;
        }
        if x != 1 {
            assert!(n < 1);
        }
    }
}

#[stipula::contracts]
pub mod last_assignment {
    pub fn run(n: i32, pick: &[bool], m0: i32) {
        let (mut x, mut m) = (0, m0);
        while x < n {
            if x == 0 || pick.get(x as usize) == Some(&true) {
                m = x;
            }
            x += 1;
        }
        if n > 0 {
            assert!(0 <= m && m < n);
        }
    }
}

#[stipula::contracts]
pub mod garbage_until_first_round {
    pub fn run(size: i32, mut y: i32, zs: &[i32; 4]) {
        let mut x = 0;
        let mut z = 0;
        while x < size {
            z = zs[x as usize % 4];
            x += 1;
            if z <= y {
                y = z;
            }
        }
        if size > 0 {
            assert!(z >= y);
        }
    }
}

#[stipula::contracts]
pub mod wrap_counter {
    #[requires(n > 0)]
    pub fn run(n: i32, steps: &[bool]) {
        let mut c = 0;
        for &s in steps {
            if s {
                if c != n {
                    c += 1;
                }
            } else if c == n {
                c = 1;
            }
        }
        assert!(c >= 0 && c <= n);
    }
}

#[stipula::contracts]
pub mod two_phases {
    pub fn run() {
        let (mut x, mut y) = (0, 50);
        while x < 100 {
            x += 1;
            if x > 50 {
                y += 1;
            }
        }
        assert!(y == 100);
    }
}

#[stipula::contracts]
pub mod two_phases_long {
    pub fn run() {
        let (mut x, mut y) = (0, 500000);
        while x < 1000000 {
            if x < 500000 {
                x += 1;
            } else {
                x += 1;
                y += 1;
            }
        }
        assert!(y == x);
    }
}

#[stipula::contracts]
pub mod overshoot {
    #[requires(y0 > -1000 && y0 < 1000)]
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
pub mod step_both {
    #[requires(0 <= x0 && x0 <= 10 && 0 <= y0 && y0 <= 10 && n < 1000)]
    pub fn run(x0: i32, y0: i32, n: u32) {
        let (mut x, mut y) = (x0, y0);
        for _ in 0..n {
            x += 10;
            y += 10;
        }
        if x == 20 {
            assert!(y != 0);
        }
    }
}

#[stipula::contracts]
pub mod equal_countdown {
    #[requires(i >= 0 && j >= 0)]
    pub fn run(i: i32, j: i32) {
        let (mut x, mut y) = (i, j);
        while x != 0 {
            x -= 1;
            y -= 1;
        }
        if i == j {
            assert!(y == 0);
        }
    }
}

#[stipula::contracts]
pub mod three_per_round {
    #[requires(n >= 0 && n < 100000)]
    pub fn run(n: i32, pick: &[bool; 8]) {
        let (mut i, mut x, mut y) = (0, 0, 0);
        while i < n {
            if pick[i as usize % 8] {
                x += 1;
                y += 2;
            } else {
                x += 2;
                y += 1;
            }
            i += 1;
        }
        assert!(x + y == 3 * n);
    }
}

#[stipula::contracts]
pub mod lock_protocol {
    #[requires(y0 < 1000 && steps.len() < 1000)]
    pub fn run(y0: i32, steps: &[bool]) {
        let (mut x, mut y, mut lock) = (y0, y0 + 1, 0);
        let mut at = 0;
        while x != y {
            if at >= steps.len() || steps[at] {
                lock = 1;
                x = y;
            } else {
                lock = 0;
                x = y;
                y += 1;
            }
            at += 1;
            if at > 2000 {
                return;
            }
        }
        assert!(lock == 1);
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
pub mod sum_at_least {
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
pub mod counted_sum {
    pub fn run(n: i32) {
        let (mut i, mut sn) = (1i64, 0i64);
        while i <= n as i64 {
            i += 1;
            sn += 1;
        }
        assert!(sn == n as i64 || sn == 0);
    }
}

#[stipula::contracts]
pub mod doubling {
    pub fn run(y: i32) {
        let mut x = 1i64;
        while x < y as i64 {
            x += x;
        }
        assert!(x >= 1);
    }
}

#[stipula::contracts]
pub mod complement {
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
pub mod cubes {
    #[requires(n < 1000)]
    #[ensures(result == n * n * n)]
    pub fn run(n: u32) -> u64 {
        let (mut x, mut y, mut z) = (0u64, 1u64, 6u64);
        let mut i = 0;
        while i < n {
            i += 1;
            x += y;
            y += z;
            z += 6;
        }
        x
    }
}

#[stipula::contracts]
pub mod root_by_odds {
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    pub fn run(n: u32) -> u64 {
        let (mut a, mut s, mut t) = (0u64, 1u64, 1u64);
        while s <= n as u64 {
            a += 1;
            t += 2;
            s += t;
        }
        a
    }
}

#[stipula::contracts]
pub mod russian_product {
    #[ensures(result == a * b)]
    pub fn run(a: u32, b: u32) -> u128 {
        let (mut x, mut y, mut z) = (a as u128, b, 0u128);
        while y != 0 {
            if y % 2 == 1 {
                z += x;
            }
            x *= 2;
            y /= 2;
        }
        z
    }
}

#[stipula::contracts]
pub mod parity_toggle {
    #[requires(n < 100000)]
    pub fn run(n: u32, flag: bool) {
        let (mut i, mut j) = (0, if flag { 0 } else { 1 });
        for _ in 0..n {
            i += 2;
            if i % 2 == 0 {
                j += 2;
            } else {
                j += 1;
            }
        }
        if flag {
            assert!(i == j);
        }
    }
}

#[stipula::contracts]
pub mod up_then_down {
    pub fn run(n: u16) {
        let (mut x, mut y) = (0u32, 0u32);
        while x < n as u32 {
            x += 1;
            y += 2;
        }
        while x > 0 {
            x -= 1;
            y -= 2;
        }
        assert!(y == 0);
    }
}

#[stipula::contracts]
pub mod lexicographic {
    #[terminates]
    pub fn run(mut x: u32, mut y: u32, reset: u32) {
        while x > 0 {
            if y > 0 {
                y -= 1;
            } else {
                x -= 1;
                y = reset;
            }
        }
    }
}

#[stipula::contracts]
pub mod nested_count {
    #[requires(n < 1000)]
    #[ensures(2 * result == n * (n - 1))]
    pub fn run(n: u32) -> u32 {
        let mut c = 0;
        for i in 0..n {
            for _ in 0..i {
                c += 1;
            }
        }
        c
    }
}
