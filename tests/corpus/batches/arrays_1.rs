// Array tasks with full specifications and no invariants, written by a model. Each unit is one task.

#[stipula::contracts]
pub mod max_element {
    #[requires(a.len() > 0)]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] <= result))]
    #[ensures(exists(|k: usize| k < a.len() && a[k] == result))]
    pub fn run(a: &Vec<i32>) -> i32 {
        let mut m = a[0];
        let mut i = 1;
        while i < a.len() {
            if a[i] > m {
                m = a[i];
            }
            i += 1;
        }
        m
    }
}

#[stipula::contracts]
pub mod linear_search {
    #[requires(exists(|k: usize| k < a.len() && a[k] == e))]
    #[ensures(result < a.len() && a[result] == e)]
    #[ensures(forall(|k: usize| k < result ==> a[k] != e))]
    pub fn run(a: &[i32], e: i32) -> usize {
        let mut n = 0;
        while n != a.len() {
            if a[n] == e {
                return n;
            }
            n += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod two_sum {
    #[ensures(match result { Some((i, j)) => i < j && j < a.len() && a[i] + a[j] == t, None => forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] + a[q] != t) })]
    pub fn run(a: &[i32], t: i64) -> Option<(usize, usize)> {
        for i in 0..a.len() {
            for j in i + 1..a.len() {
                if a[i] as i64 + a[j] as i64 == t {
                    return Some((i, j));
                }
            }
        }
        None
    }
}

#[stipula::contracts]
pub mod remove_odds {
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] % 2 == 0 && a.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < a.len() && a[k] % 2 == 0 ==> result.contains(&a[k])))]
    pub fn run(a: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] % 2 == 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod shared_elements {
    #[ensures(result == exists(|k: usize| k < a.len() && a[k] == key))]
    fn has(a: &[i32], key: i32) -> bool {
        let mut i = 0;
        while i < a.len() {
            if a[i] == key {
                return true;
            }
            i += 1;
        }
        false
    }
    #[ensures(forall(|k: usize| k < result.len() ==> a.contains(&result[k]) && b.contains(&result[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &[i32], b: &[i32]) -> Vec<i32> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            if has(b, a[i]) && !has(&out, a[i]) {
                out.push(a[i]);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod is_prime {
    #[requires(n >= 2)]
    #[ensures(result == forall(|k: u64| 2 <= k && k < n ==> n % k != 0))]
    pub fn run(n: u64) -> bool {
        let mut d = 2;
        while d < n {
            if n % d == 0 {
                return false;
            }
            d += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod interleave {
    #[requires(a.len() == b.len() && b.len() == c.len())]
    #[ensures(result.len() == 3 * a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[3 * k] == a[k] && result[3 * k + 1] == b[k] && result[3 * k + 2] == c[k]))]
    pub fn run(a: &[i32], b: &[i32], c: &[i32]) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i]);
            out.push(b[i]);
            out.push(c[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod rotate_right {
    #[requires(a.len() > 0 && n < a.len())]
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] == a[(k + a.len() - n) % a.len()]))]
    pub fn run(a: &[u32], n: usize) -> Vec<u32> {
        let mut out = Vec::new();
        let split = a.len() - n;
        for i in split..a.len() {
            out.push(a[i]);
        }
        for i in 0..split {
            out.push(a[i]);
        }
        out
    }
}

#[stipula::contracts]
pub mod remove_kth {
    #[requires(0 < at && at <= a.len())]
    #[ensures(result.len() == a.len() - 1)]
    #[ensures(result[..at - 1] == a[..at - 1] && result[at - 1..] == a[at..])]
    pub fn run(a: &[i32], at: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < at - 1 {
            out.push(a[i]);
            i += 1;
        }
        let mut i = at;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod toggle_case {
    #[spec]
    fn flip(c: u8) -> int {
        if c >= 97 && c <= 122 {
            c - 32
        } else if c >= 65 && c <= 90 {
            c + 32
        } else {
            c as int
        }
    }
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> result[k] == flip(s[k])))]
    pub fn run(s: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(s.len());
        for &c in s {
            if c.is_ascii_lowercase() {
                out.push(c - 32)
            } else if c.is_ascii_uppercase() {
                out.push(c + 32)
            } else {
                out.push(c)
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod sum_negatives {
    #[spec]
    #[decreases(n)]
    fn negatives(a: &[i64], n: usize) -> int {
        if n == 0 { 0 } else { negatives(a, n - 1) + if a[n - 1] < 0 { a[n - 1] as int } else { 0 } }
    }
    #[ensures(result == negatives(a, a.len()))]
    pub fn run(a: &[i64]) -> i128 {
        let mut sum = 0;
        let mut i = 0;
        while i < a.len() {
            if a[i] < 0 {
                sum += a[i] as i128;
            }
            i += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod sum_by_suffix {
    #[spec]
    #[decreases(a.len())]
    fn total(a: &[u16]) -> int {
        if a.is_empty() { 0 } else { a[0] + total(&a[1..]) }
    }
    #[requires(a.len() < 1000)]
    #[ensures(result == total(a))]
    pub fn run(a: &[u16]) -> u32 {
        let mut sum = 0;
        for &x in a {
            sum += x as u32;
        }
        sum
    }
}

#[stipula::contracts]
pub mod count_by_prefix {
    #[spec]
    #[decreases(a.len())]
    fn trues(a: &[bool]) -> int {
        if a.is_empty() { 0 } else { trues(&a[..a.len() - 1]) + if a[a.len() - 1] { 1 } else { 0 } }
    }
    #[ensures(result == trues(a) && result <= a.len())]
    pub fn run(a: &[bool]) -> usize {
        let mut n = 0;
        let mut i = 0;
        while i < a.len() {
            if a[i] {
                n += 1;
            }
            i += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod is_sublist {
    #[ensures(result == exists(|s: usize| s + sub.len() <= main.len() && forall(|k: usize| k < sub.len() ==> main[s + k] == sub[k])))]
    pub fn run(main: &[i32], sub: &[i32]) -> bool {
        if sub.len() > main.len() {
            return false;
        }
        for s in 0..=main.len() - sub.len() {
            let mut j = 0;
            while j < sub.len() && main[s + j] == sub[j] {
                j += 1;
            }
            if j == sub.len() {
                return true;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod bubble_sort {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(permutation(a, old(a)))]
    pub fn run(a: &mut [i32]) {
        let n = a.len();
        for i in 0..n {
            for j in 0..n - 1 - i {
                if a[j] > a[j + 1] {
                    a.swap(j, j + 1);
                }
            }
        }
    }
}

#[stipula::contracts]
pub mod selection_sort {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    pub fn run(a: &mut [i32]) {
        let mut i = 0;
        while i < a.len() {
            let mut m = i;
            let mut j = i + 1;
            while j < a.len() {
                if a[j] < a[m] {
                    m = j;
                }
                j += 1;
            }
            let t = a[i];
            a[i] = a[m];
            a[m] = t;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod insertion_by_shifting {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    pub fn run(a: &mut [i32]) {
        for i in 1..a.len() {
            let key = a[i];
            let mut j = i;
            while j > 0 && a[j - 1] > key {
                a[j] = a[j - 1];
                j -= 1;
            }
            a[j] = key;
        }
    }
}

#[stipula::contracts]
pub mod binary_search {
    #[requires(forall(|p: usize, q: usize| p <= q && q < v.len() ==> v[p] <= v[q]))]
    #[requires(exists(|k: usize| k < v.len() && v[k] == key))]
    #[ensures(result < v.len() && v[result] == key)]
    pub fn run(v: &[u64], key: u64) -> usize {
        let mut lo = 0;
        let mut hi = v.len() - 1;
        while lo != hi {
            let mid = lo + (hi - lo) / 2;
            if v[mid] < key {
                lo = mid + 1;
            } else {
                hi = mid;
            }
        }
        lo
    }
}

#[stipula::contracts]
pub mod reverse_by_half {
    #[ensures(forall(|k: usize| k < v.len() ==> v[k] == old(v)[v.len() - 1 - k]))]
    #[ensures(v.len() == old(v.len()))]
    pub fn run(v: &mut Vec<u64>) {
        let n = v.len();
        let mut i = 0;
        while i < n / 2 {
            let (x, y) = (v[i], v[n - 1 - i]);
            v[i] = y;
            v[n - 1 - i] = x;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod running_max {
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|p: usize, q: usize| p <= q && q < a.len() ==> a[p] <= result[q]))]
    #[ensures(forall(|q: usize| q < a.len() ==> exists(|p: usize| p <= q && result[q] == a[p])))]
    pub fn run(a: &[i32]) -> Vec<i32> {
        let mut out = Vec::new();
        let mut best = i32::MIN;
        for &x in a {
            if x > best {
                best = x;
            }
            out.push(best);
        }
        out
    }
}

#[stipula::contracts]
pub mod below_zero {
    #[spec]
    #[decreases(n)]
    fn balance(a: &[i32], n: usize) -> int {
        if n == 0 || n > a.len() { 0 } else { balance(a, n - 1) + a[n - 1] }
    }
    #[requires(a.len() < 100000)]
    #[ensures(result == exists(|k: usize| k <= a.len() && balance(a, k) < 0))]
    pub fn run(a: &[i32]) -> bool {
        let mut sum = 0i64;
        for i in 0..a.len() {
            sum += a[i] as i64;
            if sum < 0 {
                return true;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod second_smallest {
    #[requires(a.len() >= 2)]
    #[ensures(result.0 < a.len() && result.1 < a.len() && result.0 != result.1)]
    #[ensures(forall(|k: usize| k < a.len() ==> a[result.0] <= a[k]))]
    #[ensures(forall(|k: usize| k < a.len() && k != result.0 ==> a[result.1] <= a[k]))]
    pub fn run(a: &[i32]) -> (usize, usize) {
        let (mut x, mut y) = if a[0] <= a[1] { (0, 1) } else { (1, 0) };
        for i in 2..a.len() {
            if a[i] < a[x] {
                y = x;
                x = i;
            } else if a[i] < a[y] {
                y = i;
            }
        }
        (x, y)
    }
}

#[stipula::contracts]
pub mod max_difference {
    #[requires(a.len() > 0)]
    #[ensures(forall(|p: usize, q: usize| p < a.len() && q < a.len() ==> a[p] - a[q] <= result))]
    pub fn run(a: &[i32]) -> i64 {
        let (mut lo, mut hi) = (a[0], a[0]);
        for i in 1..a.len() {
            if a[i] < lo {
                lo = a[i];
            } else if a[i] > hi {
                hi = a[i];
            }
        }
        hi as i64 - lo as i64
    }
}

#[stipula::contracts]
pub mod partition {
    #[ensures(result <= a.len())]
    #[ensures(forall(|k: usize| k < result ==> a[k] < pivot) && forall(|k: usize| result <= k && k < a.len() ==> a[k] >= pivot))]
    #[ensures(permutation(a, old(a)))]
    pub fn run(a: &mut [i32], pivot: i32) -> usize {
        let mut s = 0;
        for i in 0..a.len() {
            if a[i] < pivot {
                a.swap(s, i);
                s += 1;
            }
        }
        s
    }
}

#[stipula::contracts]
pub mod all_rows_same_length {
    #[requires(rows.len() > 0)]
    #[ensures(result == forall(|p: usize, q: usize| p < rows.len() && q < rows.len() ==> rows[p].len() == rows[q].len()))]
    pub fn run(rows: &Vec<Vec<i32>>) -> bool {
        let mut i = 1;
        while i < rows.len() {
            if rows[i].len() != rows[0].len() {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod first_elements {
    #[requires(forall(|k: usize| k < rows.len() ==> rows[k].len() > 0))]
    #[ensures(result.len() == rows.len() && forall(|k: usize| k < rows.len() ==> result[k] == rows[k][0]))]
    pub fn run(rows: &Vec<Vec<i32>>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < rows.len() {
            out.push(rows[i][0]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod transpose {
    #[ensures(forall(|p: usize, q: usize| p < 4 && q < 3 ==> result[p][q] == m[q][p]))]
    pub fn run(m: &[[i32; 4]; 3]) -> [[i32; 3]; 4] {
        let mut t = [[0; 3]; 4];
        for r in 0..3 {
            for c in 0..4 {
                t[c][r] = m[r][c];
            }
        }
        t
    }
}

#[stipula::contracts]
pub mod factorial {
    #[spec]
    #[decreases(n)]
    fn fact(n: u32) -> int {
        if n == 0 { 1 } else { n * fact(n - 1) }
    }
    #[requires(fact(n) <= u64::MAX)]
    #[ensures(result == fact(n))]
    pub fn run(n: u32) -> u64 {
        let mut f = 1u64;
        let mut i = 0;
        while i < n {
            i += 1;
            f *= i as u64;
        }
        f
    }
}

#[stipula::contracts]
pub mod fibonacci_table {
    #[spec]
    #[decreases(n)]
    fn fib(n: usize) -> int {
        if n < 2 { n as int } else { fib(n - 1) + fib(n - 2) }
    }
    #[requires(n >= 2 && fib(n) <= i32::MAX)]
    #[ensures(result.len() == n && forall(|k: usize| k < n ==> result[k] == fib(k)))]
    pub fn run(n: usize) -> Vec<i32> {
        let mut t = vec![0, 1];
        let mut i = 2;
        while i < n {
            let next = t[i - 1] + t[i - 2];
            t.push(next);
            i += 1;
        }
        t
    }
}

#[stipula::contracts]
pub mod power {
    #[requires(base >= 1 && base.pow(e) <= u64::MAX && e < 100)]
    #[ensures(result == base.pow(e))]
    pub fn run(base: u64, e: u32) -> u64 {
        let mut r = 1;
        for _ in 0..e {
            r *= base;
        }
        r
    }
}

#[stipula::contracts]
pub mod common_prefix {
    #[ensures(result <= a.len() && result <= b.len() && a[..result] == b[..result])]
    #[ensures(result == a.len() || result == b.len() || a[result] != b[result])]
    pub fn run(a: &[u8], b: &[u8]) -> usize {
        let mut n = 0;
        while n < a.len() && n < b.len() && a[n] == b[n] {
            n += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod cells_brs {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 2 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i = 0;
        while i < n as usize {
            if i % 2 == 0 {
                a[i] = 2;
            } else {
                a[i] = 0;
            }
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if i == 0 {
                sum[0] = 0;
            } else {
                sum[0] = sum[0] + a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_conda {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 2 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i = 0;
        while i < n as usize {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] == 1 {
                a[i] = a[i] + 1;
            } else {
                a[i] = a[i] - 1;
            }
            i += 1;
        }
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_sina {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 2 * n + 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        for i in 0..m {
            a[i] = 1;
        }
        for i in 0..m {
            b[i] = 1;
        }
        for i in 0..m {
            sum[0] += a[i];
        }
        for i in 0..m {
            sum[0] += b[i];
        }
        for i in 0..m {
            a[i] += sum[0];
        }
    }
}

#[stipula::contracts]
pub mod cells_eqn {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == k * k + k + 1))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, n: usize) {
        a[0] = 2;
        b[0] = 1;
        for i in 1..n {
            a[i] = a[i - 1] + 2;
        }
        for j in 1..n {
            b[j] = b[j - 1] + a[j - 1];
        }
    }
}

#[stipula::contracts]
pub mod cells_ms {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 4 * n)]
    pub fn run(a: &mut Vec<usize>, sum: &mut Vec<usize>, n: usize) {
        for i in 0..n {
            a[i] = i % 5;
        }
        for i in 0..n {
            if i == 0 {
                sum[0] = 0;
            } else {
                sum[0] = sum[0] + a[i];
            }
        }
    }
}

#[stipula::contracts]
pub mod cells_condm {
    #[requires(n > 0 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] % 2 == n % 2))]
    pub fn run(a: &mut Vec<u32>, n: u32) {
        for i in 0..n as usize {
            a[i] = 0;
        }
        for i in 0..n as usize {
            if n % 2 == 0 {
                a[i] += 2;
            } else {
                a[i] += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod cells_squares {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n * (n + 1))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: usize) {
        sum[0] = 0;
        for i in 0..n {
            a[i] = 1;
        }
        for i in 0..n {
            sum[0] += a[i];
        }
        for i in 0..n {
            a[i] += sum[0];
        }
        sum[0] = 0;
        for i in 0..n {
            sum[0] += a[i];
        }
    }
}

#[stipula::contracts]
pub mod window_sum {
    #[requires(w > 0 && w <= 100 && w <= a.len())]
    pub fn run(a: &[u16], w: usize) -> u32 {
        let mut sum = 0u32;
        for i in 0..w {
            sum += a[i] as u32;
        }
        let mut best = sum;
        for i in w..a.len() {
            sum = sum - a[i - w] as u32 + a[i] as u32;
            best = best.max(sum);
        }
        best
    }
}

#[stipula::contracts]
pub mod ring_average {
    pub fn run(a: &[u8], out: &mut Vec<u8>) {
        let mut ring = [0u8; 8];
        let mut sum = 0u16;
        let mut at = 0;
        for &x in a {
            sum -= ring[at] as u16;
            ring[at] = x;
            sum += x as u16;
            at = (at + 1) % 8;
            out.push((sum / 8) as u8);
        }
    }
}

#[stipula::contracts]
pub mod indices_then_use {
    pub fn run(a: &[u8]) -> u8 {
        let mut at = Vec::new();
        for i in 0..a.len() {
            if a[i] > 0 {
                at.push(i);
            }
        }
        let mut x = 0;
        for k in 0..at.len() {
            x ^= 200 / a[at[k]];
        }
        x
    }
}

#[stipula::contracts]
pub mod unique_sorted {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    #[ensures(forall(|k: usize| k < a.len() ==> result.contains(&a[k])))]
    pub fn run(a: &[i32]) -> Vec<i32> {
        let mut out: Vec<i32> = Vec::new();
        for i in 0..a.len() {
            if out.is_empty() || out[out.len() - 1] != a[i] {
                out.push(a[i]);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod max_profit {
    #[requires(a.len() > 0)]
    #[ensures(forall(|p: usize, q: usize| p <= q && q < a.len() ==> a[q] - a[p] <= result))]
    #[ensures(exists(|p: usize, q: usize| p <= q && q < a.len() && a[q] - a[p] == result))]
    pub fn run(a: &[u32]) -> u32 {
        let (mut low, mut best) = (a[0], 0);
        for i in 1..a.len() {
            if a[i] < low {
                low = a[i];
            }
            if a[i] - low > best {
                best = a[i] - low;
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod monotonic {
    #[ensures(result == (forall(|k: usize| k + 1 < a.len() ==> a[k] <= a[k + 1]) || forall(|k: usize| k + 1 < a.len() ==> a[k] >= a[k + 1])))]
    pub fn run(a: &[i32]) -> bool {
        let (mut up, mut down) = (true, true);
        let mut i = 1;
        while i < a.len() {
            if a[i - 1] > a[i] {
                up = false;
            }
            if a[i - 1] < a[i] {
                down = false;
            }
            i += 1;
        }
        up || down
    }
}

#[stipula::contracts]
pub mod first_odd {
    #[ensures(match result { Some(i) => i < a.len() && a[i] % 2 == 1 && forall(|k: usize| k < i ==> a[k] % 2 == 0), None => a.iter().all(|&x| x % 2 == 0) })]
    pub fn run(a: &[u32]) -> Option<usize> {
        let mut found = None;
        for i in 0..a.len() {
            if found.is_none() && a[i] % 2 == 1 {
                found = Some(i);
            }
        }
        found
    }
}
