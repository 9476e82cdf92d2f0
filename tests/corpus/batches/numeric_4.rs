// Numeric loops with assertions and no invariants, written by a model. Each unit is one task. A slice of booleans
// stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod thousand_sums {
    pub fn run() {
        let (mut x, mut y) = (1, 0);
        while y < 1000 {
            x += y;
            y += 1;
        }
        assert!(x >= y);
    }
}

#[stipula::contracts]
pub mod ten_thousand_down {
    pub fn run() {
        let mut x = 10000;
        while x > 0 {
            x -= 1;
        }
        assert!(x == 0);
    }
}

#[stipula::contracts]
pub mod down_to_one_guarded {
    pub fn run(n: i32) {
        let mut x = n;
        while x > 1 {
            x -= 1;
        }
        if n >= 0 && x != 1 {
            assert!(n == 0);
        }
    }
}

#[stipula::contracts]
pub mod least_of_unknowns {
    pub fn run(size: i32, y0: i32, zs: &[i32; 1]) {
        let (mut x, mut y) = (0, y0);
        while x < size {
            x += 1;
            if zs[0] <= y {
                y = zs[0];
            }
        }
        if size > 0 {
            assert!(zs[0] >= y);
        }
    }
}

#[stipula::contracts]
pub mod counter_below_n {
    #[requires(n > 0)]
    pub fn run(n: i32, a: &[u8]) {
        let mut c = 0;
        for &b in a {
            if b & 1 == 1 {
                if c != n {
                    c += 1;
                }
            } else if b & 2 == 2 && c == n {
                c = 1;
            }
        }
        if c != n {
            assert!(c >= 0 && c < n);
        }
    }
}

#[stipula::contracts]
pub mod fives_apart {
    #[requires(0 <= x0 && x0 <= 5 && 0 <= y0 && y0 <= 5 && a.len() < 1000)]
    pub fn run(x0: i32, y0: i32, a: &[bool]) {
        let (mut x, mut y) = (x0, y0);
        for &b in a {
            if b {
                x += 5;
                y += 5;
            }
        }
        if y == 0 {
            assert!(x != 10);
        }
    }
}

#[stipula::contracts]
pub mod meet_at_thirty {
    pub fn run() {
        let (mut i, mut j) = (0, 30);
        while j > i {
            i += 3;
            j -= 2;
        }
        assert!(j == 18);
    }
}

#[stipula::contracts]
pub mod count_unless_empty {
    #[requires(n < 1000000)]
    pub fn run(n: i32) {
        let (mut x, mut sn) = (0, 0);
        while x < n {
            x += 1;
            sn += 1;
        }
        if sn != x {
            assert!(sn == -1);
        }
        if sn != -1 {
            assert!(sn == x);
        }
    }
}

#[stipula::contracts]
pub mod copy_then_compare {
    #[requires(x0 >= 0)]
    pub fn run(x0: i32, y0: i32) {
        let (mut x, mut y) = (x0, y0 as i64);
        while x != 0 {
            x -= 1;
            y -= 1;
        }
        if x0 == y0 {
            assert!(y == 0);
        }
    }
}

#[stipula::contracts]
pub mod weighted_steps {
    #[requires(0 <= n && n < 10000)]
    pub fn run(n: i32, a: &[bool]) {
        let (mut i, mut x, mut y) = (0, 0, 0);
        while i < n {
            if (i as usize) < a.len() && a[i as usize] {
                x += 3;
                y += 1;
            } else {
                x += 1;
                y += 3;
            }
            i += 1;
        }
        assert!(x + y == 4 * n && x <= 3 * y);
    }
}

#[stipula::contracts]
pub mod last_choice {
    pub fn run(n: i32, a: &[bool]) {
        let (mut x, mut m) = (1, 1);
        while x < n {
            if a.get(x as usize) == Some(&true) {
                m = x;
            }
            x += 1;
        }
        if n > 1 {
            assert!(m < n);
        }
    }
}

#[stipula::contracts]
pub mod n_less_two {
    #[requires(n < 1000000)]
    pub fn run(n: i32, y0: i32) {
        let (mut x, mut y) = (0, y0);
        while x < n {
            y = n - x;
            x += 2;
        }
        if n > 0 {
            assert!(y == 1 || y == 2);
        }
    }
}

#[stipula::contracts]
pub mod three_phases {
    pub fn run() {
        let (mut x, mut y) = (0, 0);
        while x < 300 {
            if x < 100 {
                y += 2;
            } else if x < 200 {
                y -= 1;
            }
            x += 1;
        }
        assert!(y == 100);
    }
}

#[stipula::contracts]
pub mod catch_up {
    #[requires(a < b && b < 100000 && a > -100000)]
    pub fn run(a: i32, b: i32) {
        let (mut x, mut y) = (a, b);
        while x < y {
            x += 2;
            y += 1;
        }
        assert!(x == y && y == 2 * b - a);
    }
}

#[stipula::contracts]
pub mod toggled_count {
    #[requires(a.len() < 100000)]
    pub fn run(a: &[bool]) {
        let (mut on, mut ups, mut downs) = (false, 0, 0);
        for &b in a {
            if b && !on {
                on = true;
                ups += 1;
            } else if !b && on {
                on = false;
                downs += 1;
            }
        }
        assert!(ups - downs == 0 || ups - downs == 1);
    }
}

#[stipula::contracts]
pub mod halving_count {
    #[requires(n > 0)]
    pub fn run(n: u32) {
        let (mut x, mut steps) = (n, 0u8);
        while x > 1 {
            x /= 2;
            steps += 1;
        }
        assert!(x == 1 && steps < 32);
    }
}

#[stipula::contracts]
pub mod odd_square {
    #[requires(n < 10000)]
    #[ensures(result == n * n)]
    pub fn run(n: u32) -> u32 {
        let (mut s, mut odd) = (0, 1);
        while odd < 2 * n {
            s += odd;
            odd += 2;
        }
        s
    }
}

#[stipula::contracts]
pub mod remainder_stays {
    #[requires(b > 0 && b < 1000 && a.len() < 1000)]
    pub fn run(b: u32, a: &[bool]) {
        let mut x = 1u32;
        for &c in a {
            if c {
                x += 6;
            } else if x > 3 {
                x -= 3;
            }
        }
        assert!(x % 3 == 1);
        let _ = b;
    }
}

#[stipula::contracts]
pub mod nested_bounds {
    #[requires(n < 1000)]
    pub fn run(n: i32) {
        let mut k = 0;
        for i in 0..n {
            let mut j = 2 * i;
            while j < 3 * i {
                k += 1;
                j += 1;
            }
            assert!(k >= i);
        }
    }
}

#[stipula::contracts]
pub mod saturating_pair {
    pub fn run(a: &[bool]) {
        let (mut x, mut y) = (0, 10);
        for &b in a {
            if b && y > 0 {
                x += 1;
                y -= 1;
            } else if !b && x > 1 {
                x -= 2;
                y += 2;
            }
        }
        assert!(x + y == 10 && x >= 0 && y >= 0);
    }
}
