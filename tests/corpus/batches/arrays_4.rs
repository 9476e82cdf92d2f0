// Array tasks with full specifications and no invariants, written by a model. Each unit is one task.

#[stipula::contracts]
pub mod subtract_lists {
    #[requires(a.len() == b.len() && forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] - b[k] && a[k] - b[k] <= i32::MAX))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k] - b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::with_capacity(a.len());
        let mut index = 0;
        while index < a.len() {
            out.push(a[index] - b[index]);
            index += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod negatives_only {
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] < 0 && a.contains(&result[k])) && forall(|k: usize| k < a.len() && a[k] < 0 ==> result.contains(&a[k])) && result.len() <= a.len())]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut index = 0;
        while index < a.len() {
            if a[index] >= 0 {
                index += 1;
                continue;
            }
            out.push(a[index]);
            index += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod upper_case {
    #[spec]
    fn is_lower(c: u8) -> bool {
        c >= 97 && c <= 122
    }
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> if is_lower(s[k]) { result[k] == s[k] - 32 } else { result[k] == s[k] }))]
    pub fn run(s: &Vec<u8>) -> Vec<u8> {
        let mut out = s.clone();
        let mut i = 0;
        while i < out.len() {
            if out[i] >= 97 && out[i] <= 122 {
                out[i] -= 32;
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod contains_z {
    #[ensures(result == exists(|k: usize| k < s.len() && (s[k] == 90 || s[k] == 122)))]
    pub fn run(s: &[u8]) -> bool {
        let mut i = 0;
        let mut found = false;
        while i < s.len() {
            if s[i] == 90 || s[i] == 122 {
                found = true;
                break;
            }
            i += 1;
        }
        found
    }
}

#[stipula::contracts]
pub mod greater_than_all {
    #[ensures(result == forall(|k: usize| k < a.len() ==> n > a[k]))]
    pub fn run(a: &Vec<i32>, n: i32) -> bool {
        let mut i = 0;
        while i < a.len() && n > a[i] {
            i += 1;
        }
        i == a.len()
    }
}

#[stipula::contracts]
pub mod sum_of_fourths {
    #[spec]
    #[decreases(n)]
    fn fourths(n: u32) -> int {
        if n == 0 { 0 } else { fourths(n - 1) + (2 * n - 1) * (2 * n - 1) * (2 * n - 1) * (2 * n - 1) }
    }
    #[requires(n <= 100)]
    #[ensures(result == fourths(n))]
    pub fn run(n: u32) -> u64 {
        let (mut sum, mut i) = (0, 0);
        while i < n {
            let odd = 2 * i as u64 + 1;
            sum += odd * odd * odd * odd;
            i += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod count_true {
    #[spec]
    #[decreases(a.len())]
    fn trues(a: &[bool]) -> int {
        if a.is_empty() { 0 } else { trues(&a[1..]) + if a[0] { 1 } else { 0 } }
    }
    #[ensures(result == trues(a))]
    pub fn run(a: &[bool]) -> u64 {
        let mut n = 0;
        for i in (0..a.len()).rev() {
            if a[i] {
                n += 1;
            }
        }
        n
    }
}

#[stipula::contracts]
pub mod difference_of_extremes {
    #[requires(a.len() > 0 && forall(|k: usize| k < a.len() ==> -1000000 < a[k] && a[k] < 1000000))]
    #[ensures(exists(|p: usize, q: usize| p < a.len() && q < a.len() && result == a[p] - a[q]) && forall(|p: usize, q: usize| p < a.len() && q < a.len() ==> a[p] - a[q] <= result))]
    pub fn run(a: &Vec<i32>) -> i32 {
        let (mut lo, mut hi, mut i) = (a[0], a[0], 1);
        while i < a.len() {
            if a[i] < lo {
                lo = a[i];
            }
            if a[i] > hi {
                hi = a[i];
            }
            i += 1;
        }
        hi - lo
    }
}

#[stipula::contracts]
pub mod split_and_append {
    #[requires(0 < n && n < a.len())]
    #[ensures(result.len() == a.len() && result[..a.len() - n] == a[n..] && result[a.len() - n..] == a[..n])]
    pub fn run(a: &Vec<i32>, n: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = n;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        let mut i = 0;
        while i < n {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod rotate_by_index {
    #[requires(a.len() > 0 && n < 1000)]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == a[(k + n) % a.len()]))]
    pub fn run(a: &[i32], n: usize) -> Vec<i32> {
        let mut out = vec![0; a.len()];
        let mut i = 0;
        while i < a.len() {
            out[i] = a[(i + n) % a.len()];
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod even_at_even {
    #[ensures(result == forall(|k: usize| k < a.len() && k % 2 == 0 ==> a[k] % 2 == 0))]
    pub fn run(a: &Vec<u32>) -> bool {
        let mut ok = true;
        let mut i = 0;
        while i < a.len() {
            if i % 2 == 0 && a[i] % 2 != 0 {
                ok = false;
            }
            i += 1;
        }
        ok
    }
}

#[stipula::contracts]
pub mod none_shared {
    #[ensures(result == forall(|p: usize, q: usize| p < a.len() && q < b.len() ==> a[p] != b[q]))]
    pub fn run(a: &[i32], b: &[i32]) -> bool {
        let mut ok = true;
        for x in a {
            for y in b {
                if x == y {
                    ok = false;
                }
            }
        }
        ok
    }
}

#[stipula::contracts]
pub mod has_duplicate {
    #[ensures(result == exists(|p: usize, q: usize| p < q && q < a.len() && a[p] == a[q]))]
    pub fn run(a: &[u8]) -> bool {
        let mut seen = [false; 256];
        for &x in a {
            if seen[x as usize] {
                return true;
            }
            seen[x as usize] = true;
        }
        false
    }
}

#[stipula::contracts]
pub mod row_sums {
    #[spec]
    #[decreases(n)]
    fn total(a: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] }
    }
    #[ensures(forall(|k: usize| k < 4 ==> result[k] == total(&m[k], 6)))]
    pub fn run(m: &[[u8; 6]; 4]) -> [u32; 4] {
        let mut out = [0; 4];
        for r in 0..4 {
            let mut s = 0;
            for c in 0..6 {
                s += m[r][c] as u32;
            }
            out[r] = s;
        }
        out
    }
}

#[stipula::contracts]
pub mod ends_with {
    #[ensures(result == (t.len() <= s.len() && forall(|k: usize| k < t.len() ==> s[s.len() - t.len() + k] == t[k])))]
    pub fn run(s: &[u8], t: &[u8]) -> bool {
        if t.len() > s.len() {
            return false;
        }
        let (mut i, mut j) = (s.len(), t.len());
        while j > 0 {
            i -= 1;
            j -= 1;
            if s[i] != t[j] {
                return false;
            }
        }
        true
    }
}

#[stipula::contracts]
pub mod compare_words {
    #[ensures(result == (a.len() == b.len() && a[..] == b[..]))]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>) -> bool {
        if a.len() != b.len() {
            return false;
        }
        let mut differences = 0usize;
        for i in 0..a.len() {
            if a[i] != b[i] {
                differences += 1;
            }
        }
        differences == 0
    }
}

#[stipula::contracts]
pub mod remove_front {
    #[requires(a.len() > 0)]
    #[ensures(result.len() == a.len() - 1 && result[..] == a[1..])]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 1;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod clamp_all {
    #[requires(lo <= hi)]
    #[ensures(forall(|k: usize| k < a.len() ==> lo <= a[k] && a[k] <= hi) && forall(|k: usize| k < a.len() && lo <= old(a)[k] && old(a)[k] <= hi ==> a[k] == old(a)[k]))]
    pub fn run(a: &mut [i32], lo: i32, hi: i32) {
        for x in a.iter_mut() {
            if *x < lo {
                *x = lo;
            } else if *x > hi {
                *x = hi;
            }
        }
    }
}

#[stipula::contracts]
pub mod swap_pairs {
    #[requires(a.len() % 2 == 0)]
    #[ensures(forall(|k: usize| k < a.len() / 2 ==> a[2 * k] == old(a)[2 * k + 1] && a[2 * k + 1] == old(a)[2 * k]))]
    pub fn run(a: &mut [u16]) {
        let mut i = 0;
        while i + 1 < a.len() {
            a.swap(i, i + 1);
            i += 2;
        }
    }
}

#[stipula::contracts]
pub mod first_not_less {
    #[requires(forall(|k: usize| 0 < k && k < a.len() ==> a[k - 1] <= a[k]))]
    #[ensures(result <= a.len() && forall(|k: usize| k < result ==> a[k] < x) && forall(|k: usize| result <= k && k < a.len() ==> x <= a[k]))]
    pub fn run(a: &[u32], x: u32) -> usize {
        let mut i = 0;
        while i < a.len() && a[i] < x {
            i += 1;
        }
        i
    }
}

#[stipula::contracts]
pub mod max_to_the_end {
    #[requires(a.len() > 0)]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] <= a[a.len() - 1]) && permutation(a, old(a)))]
    pub fn run(a: &mut [i32]) {
        for i in 1..a.len() {
            if a[i - 1] > a[i] {
                a.swap(i - 1, i);
            }
        }
    }
}

#[stipula::contracts]
pub mod sort_from_the_top {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && permutation(a, old(a)))]
    pub fn run(a: &mut [i32]) {
        let mut end = a.len();
        while end > 1 {
            let mut top = 0;
            for j in 1..end {
                if a[j] > a[top] {
                    top = j;
                }
            }
            end -= 1;
            a.swap(top, end);
        }
    }
}

#[stipula::contracts]
pub mod dedup_in_place {
    #[requires(a.len() > 0 && forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(0 < result && result <= a.len() && forall(|p: usize, q: usize| p < q && q < result ==> a[p] < a[q]))]
    pub fn run(a: &mut [i32]) -> usize {
        let mut w = 1;
        for r in 1..a.len() {
            if a[r] != a[w - 1] {
                a[w] = a[r];
                w += 1;
            }
        }
        w
    }
}

#[stipula::contracts]
pub mod first_gap {
    #[ensures(match result { Some(i) => i + 1 < a.len() && a[i + 1] != a[i] + 1 && forall(|k: usize| k <= i ==> a[k] == a[0] + k), None => forall(|k: usize| k < a.len() ==> a[k] == a[0] + k) })]
    pub fn run(a: &[u16]) -> Option<usize> {
        let mut i = 0;
        while i + 1 < a.len() {
            if a[i + 1] as u32 != a[i] as u32 + 1 {
                return Some(i);
            }
            i += 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod dot {
    #[spec]
    #[decreases(n)]
    fn dot(a: &[i8], b: &[i8], n: usize) -> int {
        if n == 0 { 0 } else { dot(a, b, n - 1) + a[n - 1] * b[n - 1] }
    }
    #[requires(a.len() == b.len() && a.len() <= 10000)]
    #[ensures(result == dot(a, b, a.len()))]
    pub fn run(a: &[i8], b: &[i8]) -> i32 {
        let mut s = 0;
        for i in 0..a.len() {
            s += a[i] as i32 * b[i] as i32;
        }
        s
    }
}

#[stipula::contracts]
pub mod decimal_value {
    #[spec]
    #[decreases(n)]
    fn value(s: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { 10 * value(s, n - 1) + s[n - 1] - 48 }
    }
    #[requires(s.len() <= 9 && forall(|k: usize| k < s.len() ==> 48 <= s[k] && s[k] <= 57))]
    #[ensures(result == value(s, s.len()))]
    pub fn run(s: &[u8]) -> u32 {
        let mut v = 0;
        for &c in s {
            v = v * 10 + (c - 48) as u32;
        }
        v
    }
}

#[stipula::contracts]
pub mod parity_of_bits {
    #[spec]
    #[decreases(n)]
    fn parity(a: &[bool], n: usize) -> bool {
        if n == 0 { false } else { parity(a, n - 1) != a[n - 1] }
    }
    #[ensures(result == parity(a, a.len()))]
    pub fn run(a: &[bool]) -> bool {
        let mut p = false;
        let mut i = 0;
        while i < a.len() {
            if a[i] {
                p = !p;
            }
            i += 1;
        }
        p
    }
}

#[stipula::contracts]
pub mod factorials {
    #[spec]
    #[decreases(n)]
    fn fact(n: usize) -> int {
        if n == 0 { 1 } else { n * fact(n - 1) }
    }
    #[requires(0 < n && fact(n) <= u64::MAX)]
    #[ensures(result.len() == n && forall(|k: usize| k < n ==> result[k] == fact(k + 1)))]
    pub fn run(n: usize) -> Vec<u64> {
        let (mut out, mut f) = (Vec::new(), 1u64);
        for i in 1..=n {
            f *= i as u64;
            out.push(f);
        }
        out
    }
}

#[stipula::contracts]
pub mod smallest_factor {
    #[requires(n >= 2)]
    #[ensures(2 <= result && result <= n && n % result == 0 && forall(|k: u32| 2 <= k && k < result ==> n % k != 0))]
    pub fn run(n: u32) -> u32 {
        let mut d = 2;
        while n % d != 0 {
            d += 1;
        }
        d
    }
}

#[stipula::contracts]
pub mod divisors {
    #[requires(n > 0 && n < 100000)]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] > 0 && n % result[k] == 0) && forall(|d: u32| 0 < d && d <= n && n % d == 0 ==> result.contains(&d)))]
    pub fn run(n: u32) -> Vec<u32> {
        let mut out = Vec::new();
        for d in 1..=n {
            if n % d == 0 {
                out.push(d);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod zip_pairs {
    #[requires(a.len() == b.len())]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k].0 == a[k] && result[k].1 == b[k]))]
    pub fn run(a: &[u8], b: &[i64]) -> Vec<(u8, i64)> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            out.push((a[i], b[i]));
        }
        out
    }
}

#[stipula::contracts]
pub mod lengths_of_rows {
    #[ensures(result.len() == rows.len() && forall(|k: usize| k < rows.len() ==> result[k] == rows[k].len()))]
    pub fn run(rows: &Vec<Vec<u8>>) -> Vec<usize> {
        let mut out = Vec::new();
        for row in rows {
            out.push(row.len());
        }
        out
    }
}

#[stipula::contracts]
pub mod strictly_rising_prefix {
    #[ensures(result <= a.len() && forall(|p: usize, q: usize| p < q && q < result ==> a[p] < a[q]) && (result == a.len() || result > 0 && a[result] <= a[result - 1]))]
    pub fn run(a: &[i32]) -> usize {
        if a.is_empty() {
            return 0;
        }
        let mut n = 1;
        while n < a.len() && a[n] > a[n - 1] {
            n += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod cells_plus_one {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 3 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] == 1 {
                a[i] = a[i] + 2;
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
pub mod cells_sparse {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 4 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        while i < n as usize {
            if i % 4 == 0 {
                a[i] = 4;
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
pub mod cells_four_passes {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == 3 * n + 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < n as usize {
            a[i] = a[i] + 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < n as usize {
            b[i] = a[i] - 1 + sum[0];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_growing {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == k * (k + 1) / 2))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            a[i] = i as i32;
        }
        b[0] = 0;
        for i in 1..n {
            b[i] = b[i - 1] + a[i];
        }
    }
}

#[stipula::contracts]
pub mod cells_threshold {
    #[requires(n > 0 && a.len() == n && forall(|k: usize| k < n ==> a[k] > i32::MIN))]
    #[ensures(forall(|k: usize| k < n ==> a[k] >= 0))]
    pub fn run(a: &mut Vec<i32>, n: usize) {
        let mut i = 0;
        while i < n {
            if a[i] < 0 {
                a[i] = -a[i];
            }
            i += 1;
        }
        let mut j = 0;
        while j < n {
            a[j] = a[j] / 2;
            j += 1;
        }
    }
}

#[stipula::contracts]
pub mod appended_twice {
    #[ensures(a.len() == old(a.len()) + 2 * b.len() && a[..old(a.len())] == old(a)[..] && forall(|k: usize| k < b.len() ==> a[old(a.len()) + k] == b[k] && a[old(a.len()) + b.len() + k] == b[k]))]
    pub fn run(a: &mut Vec<u8>, b: &[u8]) {
        for &x in b {
            a.push(x);
        }
        for &x in b {
            a.push(x);
        }
    }
}

#[stipula::contracts]
pub mod count_above_mean {
    #[spec]
    #[decreases(n)]
    fn above(a: &[u8], n: usize, t: u8) -> int {
        if n == 0 { 0 } else { above(a, n - 1, t) + if a[n - 1] > t { 1 } else { 0 } }
    }
    #[ensures(result == (2 * above(a, a.len(), t) > a.len()))]
    pub fn run(a: &[u8], t: u8) -> bool {
        let (mut more, mut less) = (0usize, 0usize);
        for &x in a {
            if x > t {
                more += 1;
            } else {
                less += 1;
            }
        }
        more > less
    }
}
