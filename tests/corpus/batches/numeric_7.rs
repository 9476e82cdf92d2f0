// Numeric loops with assertions and no invariants, written by a model in the styles of public benchmarks. Each unit is
// one task. A slice stands for choices that the program cannot foresee.

#[stipula::contracts]
pub mod drained_with_a_twin {
    #[requires(n >= 0)]
    pub fn run(n: i32) {
        let (mut x, mut y) = (n, 0);
        while x > 0 {
            x -= 1;
            y += 1;
        }
        if y != n {
            assert!(n < 0);
        }
    }
}

#[stipula::contracts]
pub mod rising_against_falling {
    pub fn run() {
        let (mut i, mut j) = (1, 30);
        while j >= i {
            i += 3;
            j -= 1;
        }
        assert!(j == 22);
    }
}

#[stipula::contracts]
pub mod far_negative_start {
    #[requires(-1000 <= y0 && y0 <= 1000)]
    pub fn run(y0: i64) {
        let (mut x, mut y) = (-7000i64, y0);
        while x < 0 {
            x += y;
            y += 1;
        }
        assert!(y > 0);
    }
}

#[stipula::contracts]
pub mod chosen_below_the_limit {
    pub fn run(n: i32, picks: &mut dyn FnMut() -> bool) {
        let (mut x, mut m) = (2, 2);
        while x < n {
            if picks() {
                m = x;
            }
            x += 1;
        }
        if n > 2 {
            assert!(m >= 2 && m < n);
        }
    }
}

#[stipula::contracts]
pub mod greatest_so_far {
    pub fn run(size: i32, y0: i32, z: i32) {
        let (mut x, mut y) = (0, y0);
        while x < size {
            x += 1;
            if z >= y {
                y = z;
            }
        }
        if size > 0 {
            assert!(y >= z);
        }
    }
}

#[stipula::contracts]
pub mod wraps_to_two {
    #[requires(n > 2)]
    pub fn run(n: i32, moves: &[u8]) {
        let mut c = 0;
        for &m in moves {
            if m == 0 {
                if c != n {
                    c += 1;
                }
            } else if c == n {
                c = 2;
            }
        }
        if c < 0 || c > n {
            assert!(c == n);
        }
    }
}

#[stipula::contracts]
pub mod tens_never_meet {
    #[requires(0 <= x0 && x0 <= 5 && 0 <= y0 && y0 <= 5)]
    pub fn run(x0: i64, y0: i64, rounds: u16) {
        let (mut x, mut y) = (x0, y0);
        for _ in 0..rounds {
            x += 7;
            y += 7;
        }
        if y == 0 {
            assert!(x != 14);
        }
    }
}

#[stipula::contracts]
pub mod equal_inputs_end_at_zero {
    #[requires(i >= 0 && j >= -1000)]
    pub fn run(i: i32, j: i32) {
        let (mut x, mut y) = (i as i64, j as i64);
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
pub mod counter_or_idle {
    #[requires(size < 1000000)]
    pub fn run(size: i32) {
        let (mut sn, mut i) = (0, 1);
        while i <= size {
            i += 1;
            sn += 2;
        }
        if sn != 0 {
            assert!(sn == 2 * size);
        }
    }
}

#[stipula::contracts]
pub mod held_lock {
    #[requires(moves.len() < 100000)]
    pub fn run(start: i16, moves: &[bool]) {
        let (mut x, mut y, mut lock) = (start as i32, start as i32 + 1, 0);
        let mut at = 0;
        while x != y && at < moves.len() {
            if moves[at] {
                lock = 1;
                x = y;
            } else {
                lock = 0;
                x = y;
                y += 1;
            }
            at += 1;
        }
        if x == y {
            assert!(lock == 1);
        }
    }
}

#[stipula::contracts]
pub mod last_written_gap {
    pub fn run(y0: i32) {
        let (mut x, mut y) = (1, y0);
        while x <= 250 {
            y = 250 - x;
            x += 1;
        }
        assert!(y >= 0 && y < 250);
    }
}

#[stipula::contracts]
pub mod sum_against_index {
    #[requires(0 <= x && x < 10000 && 0 <= y && y <= x)]
    pub fn run(x: i32, y: i32, moves: &[bool]) {
        let mut i = 0;
        for &m in moves {
            if m && i < y {
                i += 1;
            }
        }
        if i < y {
            assert!(i < x && i >= 0);
        }
    }
}

#[stipula::contracts]
pub mod either_step_keeps_order {
    #[requires(moves.len() < 10000)]
    pub fn run(moves: &[u8]) {
        let (mut x, mut y) = (0i64, 0i64);
        for &m in moves {
            if m == 0 {
                x += 1;
                y += 50;
            } else if m == 1 && x >= 3 {
                x += 1;
                y += 1;
            }
        }
        assert!(x < 3 || y > 100);
    }
}

#[stipula::contracts]
pub mod flag_sets_the_pace {
    #[requires(n < 10000)]
    pub fn run(n: i32, flag: bool) {
        let (mut i, mut j, mut k) = (0, 0, 0);
        while k < n {
            k += 1;
            i += 2;
            j += if flag { 2 } else { 5 };
        }
        if flag {
            assert!(i == j);
        } else {
            assert!(2 * j == 5 * i);
        }
    }
}

#[stipula::contracts]
pub mod one_of_two_grows {
    #[requires(0 <= n && n < 100000)]
    pub fn run(n: i32, unknown: &mut dyn FnMut() -> bool) {
        let (mut i, mut a, mut b) = (0, 0, 0);
        while i < n {
            if unknown() {
                a += 1;
                b += 4;
            } else {
                a += 3;
                b += 2;
            }
            i += 1;
        }
        assert!(a + b == 5 * n && a <= 3 * n);
    }
}

#[stipula::contracts]
pub mod turns_at_a_thousand {
    pub fn run() {
        let (mut x, mut y) = (0, 1000);
        while x < 2000 {
            if x < 1000 {
                y -= 1;
            } else {
                y += 2;
            }
            x += 1;
        }
        assert!(y == 2000);
    }
}

#[stipula::contracts]
pub mod down_in_fours {
    #[requires(n < 100000)]
    pub fn run(n: u32) {
        let mut x = 4 * n + 3;
        while x >= 4 {
            x -= 4;
        }
        assert!(x == 3);
    }
}

#[stipula::contracts]
pub mod taken_back_twice {
    #[requires(0 <= n && n < 100000)]
    pub fn run(n: i32) {
        let (mut i, mut k) = (0, 0);
        while i < n {
            i += 1;
            k += 2;
        }
        let mut j = 0;
        while j < n {
            j += 1;
            k -= 1;
        }
        while j > 0 {
            assert!(k > 0);
            j -= 1;
            k -= 1;
        }
    }
}

#[stipula::contracts]
pub mod inner_runs_to_outer {
    #[requires(0 <= n && n <= 1000)]
    pub fn run(n: i32) {
        let (mut k, mut i) = (0, 0);
        while i < n {
            let mut j = i;
            while j < n {
                k += 1;
                j += 1;
            }
            i += 1;
        }
        assert!(k >= n);
    }
}

#[stipula::contracts]
pub mod buffer_by_threes {
    #[requires(len >= 0 && len < 100000)]
    pub fn run(len: i32) {
        let room = 3 * len;
        let (mut i, mut j) = (0, 0);
        while i < len {
            assert!(j + 2 < room);
            j += 3;
            i += 1;
        }
        assert!(j == room);
    }
}

#[stipula::contracts]
pub mod evens_and_odds_apart {
    #[requires(n < 100000)]
    pub fn run(n: u32) {
        let (mut i, mut even, mut odd) = (0, 0u32, 0u32);
        while i < 2 * n {
            if i % 2 == 0 {
                even += 1;
            } else {
                odd += 1;
            }
            i += 1;
        }
        assert!(even == odd);
    }
}

#[stipula::contracts]
pub mod readers_and_writer {
    pub fn run(moves: &[u8]) {
        let (mut readers, mut writers, mut free) = (0, 0, 8);
        for &m in moves {
            if m == 0 && writers == 0 && free > 0 {
                readers += 1;
                free -= 1;
            } else if m == 1 && readers > 0 {
                readers -= 1;
                free += 1;
            } else if m == 2 && free == 8 {
                writers += 1;
                free = 0;
            } else if m == 3 && writers > 0 {
                writers -= 1;
                free = 8;
            }
        }
        assert!(writers <= 1 && (writers == 0 || readers == 0));
    }
}

#[stipula::contracts]
pub mod oblong_numbers {
    #[requires(0 <= n && n <= 10000)]
    pub fn run(n: i64) {
        let (mut i, mut s) = (0, 0);
        while i < n {
            i += 1;
            s += 2 * i;
        }
        assert!(s == n * (n + 1));
    }
}

#[stipula::contracts]
pub mod doubled_up_to {
    #[requires(1 <= n && n < 1000000)]
    pub fn run(n: i32) {
        let mut x = 1;
        while x < n {
            x *= 2;
        }
        assert!(x >= n && x < 2 * n);
    }
}

#[stipula::contracts]
pub mod slower_one_stops {
    #[requires(0 <= a && a <= b && b < 100000)]
    pub fn run(a: i32, b: i32) {
        let (mut x, mut y) = (0, 0);
        while x < b {
            x += 1;
            if y < a {
                y += 1;
            }
        }
        assert!(y == a);
    }
}
