// Numeric loops with assertions and no invariants, written by a model. Each unit is one task. A slice of booleans
// stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod growing_sum {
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
    pub fn run(size: i32, z: i32, y0: i32) {
        let (mut x, mut y) = (0, y0);
        while x < size {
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
pub mod least_in_five {
    pub fn run(z: i32, y0: i32) {
        let (mut x, mut y) = (0, y0);
        while x < 5 {
            x += 1;
            if z <= y {
                y = z;
            }
        }
        assert!(z >= y);
    }
}

#[stipula::contracts]
pub mod tens {
    #[requires(0 <= x0 && x0 <= 10 && 0 <= y0 && y0 <= 10 && go.len() < 1000)]
    pub fn run(x0: i32, y0: i32, go: &[bool]) {
        let (mut x, mut y) = (x0, y0);
        for &g in go {
            if !g {
                break;
            }
            x += 10;
            y += 10;
        }
        if x == 20 {
            assert!(y != 0);
        }
    }
}

#[stipula::contracts]
pub mod twos {
    #[requires(0 <= x0 && x0 <= 2 && 0 <= y0 && y0 <= 2 && go.len() < 1000)]
    pub fn run(x0: i32, y0: i32, go: &[bool]) {
        let (mut x, mut y) = (x0, y0);
        let mut k = 0;
        while k < go.len() && go[k] {
            x += 2;
            y += 2;
            k += 1;
        }
        if y == 0 {
            assert!(x != 4);
        }
    }
}

#[stipula::contracts]
pub mod chosen_from_one {
    pub fn run(n: i32, pick: &[bool]) {
        let (mut x, mut m) = (1, 1);
        let mut k = 0usize;
        while x < n {
            if k < pick.len() && pick[k] {
                m = x;
            }
            k = k.wrapping_add(1);
            x += 1;
        }
        if n > 1 {
            assert!(m < n);
            assert!(m >= 1);
        }
    }
}

#[stipula::contracts]
pub mod meeting {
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
pub mod meeting_small {
    pub fn run() {
        let (mut i, mut j) = (1, 10);
        while j >= i {
            i += 2;
            j -= 1;
        }
        assert!(j == 6);
    }
}

#[stipula::contracts]
pub mod down_to_one {
    pub fn run(n: i32) {
        let mut x = n;
        while x > 1 {
            x -= 1;
        }
        if x != 1 {
            assert!(n < 1);
        }
        if n >= 1 {
            assert!(x == 1);
        }
    }
}

#[stipula::contracts]
pub mod reset_at_forty {
    pub fn run(a: &[bool]) {
        let mut c = 0;
        for &b in a {
            if b {
                if c != 40 {
                    c += 1;
                }
            } else if c == 40 {
                c = 1;
            }
        }
        if c != 40 {
            assert!(c >= 0 && c <= 40);
        }
    }
}

#[stipula::contracts]
pub mod reset_at_n {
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
        assert!(c != n);
    }
}

#[stipula::contracts]
pub mod reset_unless_n {
    #[requires(n > 0)]
    pub fn run(n: i32, a: &[bool]) {
        let mut c = 0;
        for &b in a {
            if b {
                if c != n {
                    c += 1;
                }
            } else if c == n {
                c = 1;
            }
        }
        assert!(0 <= c && c <= n);
    }
}

#[stipula::contracts]
pub mod ten_less {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= 10 {
            y = 10 - x;
            x += 1;
        }
        assert!(y >= 0 && y < 10);
    }
}

#[stipula::contracts]
pub mod n_less {
    #[requires(n < 100000)]
    pub fn run(n: i32, y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= n {
            y = n - x;
            x += 1;
        }
        if n > 0 {
            assert!(y >= 0 && y < n);
        }
    }
}

#[stipula::contracts]
pub mod thirty_sixes {
    #[requires(y >= 127 && y < 100000)]
    pub fn run(y: i32, a: &[bool]) {
        let (mut c, mut z) = (0, 36 * y);
        for &b in a {
            if b && c < 36 {
                z += 1;
                c += 1;
            }
        }
        if c < 36 {
            assert!(z >= 0 && z < 36 * y + 36);
        }
    }
}

#[stipula::contracts]
pub mod bounded_by_both {
    #[requires(x >= 0 && y >= 0 && x >= y)]
    pub fn run(x: i32, y: i32, a: &[bool]) {
        let mut i = 0;
        for &b in a {
            if b && i < y {
                i += 1;
            }
        }
        if i < y {
            assert!(i < x && 0 <= i);
        }
    }
}

#[stipula::contracts]
pub mod far_below {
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
pub mod never_runs {
    pub fn run() {
        let (x, mut y) = (0i32, 0i32);
        while y >= 0 {
            y += x;
        }
        assert!(y >= 0);
    }
}

#[stipula::contracts]
pub mod ones_and_twos {
    #[requires(n >= 0 && n < 100000)]
    pub fn run(n: i32, a: &[bool]) {
        let (mut i, mut x, mut y) = (0, 0, 0);
        while i < n {
            if a.get(i as usize) == Some(&true) {
                x += 1;
                y += 2;
            } else {
                x += 2;
                y += 1;
            }
            i += 1;
        }
        assert!(3 * n == x + y);
    }
}

#[stipula::contracts]
pub mod sum_of_indices {
    #[requires(k >= 0 && n >= 0 && n < 10000)]
    pub fn run(n: i32, k: i32) {
        let (mut i, mut j) = (0, 0);
        while i <= n {
            i += 1;
            j += i;
        }
        assert!(i as i64 + j as i64 + k as i64 > 2 * n as i64);
    }
}

#[stipula::contracts]
pub mod even_steps {
    #[requires(x >= 0 && x < 10000)]
    pub fn run(x: i32) {
        let (mut i, mut j, y) = (0, 0, 1);
        while i <= x {
            i += 1;
            j += y;
        }
        if y == 1 {
            assert!(i == j);
        }
    }
}

#[stipula::contracts]
pub mod moved_over {
    #[requires(n >= 0)]
    pub fn run(n: i32) {
        let (mut x, mut y) = (n, 0);
        while x > 0 {
            y += 1;
            x -= 1;
        }
        assert!(y == n);
    }
}

#[stipula::contracts]
pub mod raised_once {
    #[requires(a <= m && j0 < 1)]
    pub fn run(a: i32, m: i32, j0: i32) {
        let (mut k, mut m2) = (0, m);
        while k < 1 {
            if m2 < a {
                m2 = a;
            }
            k += 1;
        }
        assert!(a <= m2);
        let _ = j0;
    }
}

#[stipula::contracts]
pub mod count_or_zero {
    #[requires(n < 100000)]
    pub fn run(n: i32) {
        let (mut sn, mut i) = (0, 1);
        while i <= n {
            i += 1;
            sn += 1;
        }
        if sn != n {
            assert!(sn == 0);
        }
    }
}

#[stipula::contracts]
pub mod eight_rounds {
    pub fn run() {
        let (mut sn, mut i) = (0, 1);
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
pub mod paired_countdown {
    #[requires(i >= 0 && j > -1000 && i < 100000)]
    pub fn run(i: i32, j: i32) {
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
pub mod doubled_past {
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
pub mod three_tanks {
    #[requires(x1 < 1000 && x2 < 1000)]
    pub fn run(mut x1: i32, mut x2: i32, mut x3: i32) {
        let (d1, d2, d3) = (1, 1, 1);
        x1 = x1.min(1);
        while x1 > 0 {
            if x2 > 0 && x3 > 0 {
                x1 -= d1;
                x2 -= d2;
                x3 -= d3;
                assert!(x2 >= 0 && x3 >= 0);
            }
        }
    }
}

#[stipula::contracts]
pub mod interleaved_parity {
    #[requires(go.len() < 1000)]
    pub fn run(go: &[bool]) {
        let (mut w, mut z, mut x, mut y) = (1i32, 0i32, 0, 0);
        for _ in go {
            if w % 2 == 1 {
                x += 1;
                w += 1;
            }
            if z % 2 == 0 {
                y += 1;
                z += 1;
            }
        }
        assert!(x == y);
    }
}

#[stipula::contracts]
pub mod odd_sums {
    #[requires(go.len() < 1000)]
    pub fn run(flag: bool, go: &[bool]) {
        let (mut a, mut b, mut j) = (0i64, 0i64, 1i64);
        let mut i = if flag { 0 } else { 1 };
        for _ in go {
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
pub mod multiples_of_four {
    #[requires(go.len() < 1000)]
    pub fn run(go: &[bool]) {
        let (mut j, mut k) = (2, 0);
        for &b in go {
            if b {
                j += 4;
            } else {
                j += 2;
                k += 1;
            }
        }
        assert!(j % 2 == 0 && j >= 2 * k + 2);
    }
}

#[stipula::contracts]
pub mod division {
    #[requires(b > 0)]
    #[ensures(result.0 * b + result.1 == a && result.1 < b)]
    pub fn run(a: u32, b: u32) -> (u32, u32) {
        let (mut q, mut r) = (0, a);
        while r >= b {
            r -= b;
            q += 1;
        }
        (q, r)
    }
}

#[stipula::contracts]
pub mod sum_of_squares {
    #[requires(n <= 1000)]
    #[ensures(6 * result == n * (n + 1) * (2 * n + 1))]
    pub fn run(n: u64) -> u64 {
        let (mut s, mut i) = (0, 0);
        while i < n {
            i += 1;
            s += i * i;
        }
        s
    }
}

#[stipula::contracts]
pub mod bezout {
    #[requires(0 < x && x < 1000 && 0 < y && y < 1000)]
    #[ensures(result.0 == result.1 * x + result.2 * y)]
    pub fn run(x: i64, y: i64) -> (i64, i128, i128) {
        let (mut a, mut b) = (x, y);
        let (mut p, mut q, mut r, mut s) = (1i128, 0i128, 0i128, 1i128);
        while a != b {
            if a > b {
                a -= b;
                let (Some(u), Some(v)) = (p.checked_sub(q), r.checked_sub(s)) else { return (x, 1, 0) };
                p = u;
                r = v;
            } else {
                b -= a;
                let (Some(u), Some(v)) = (q.checked_sub(p), s.checked_sub(r)) else { return (x, 1, 0) };
                q = u;
                s = v;
            }
        }
        (a, p, r)
    }
}

#[stipula::contracts]
pub mod half_way {
    #[requires(n >= 0 && n < 100000)]
    pub fn run(n: i32) {
        let (mut x, mut y) = (0, n);
        while x < 2 * n {
            x += 1;
            if x > n {
                y += 1;
            }
        }
        assert!(y == 2 * n);
    }
}
