// Array tasks with full specifications and no invariants, written by a model in the styles of public benchmarks.
// Each unit is one task.

#[stipula::contracts]
pub mod frequency_of {
    #[spec]
    #[decreases(s.len())]
    fn freq(s: &[i32], key: i32) -> int {
        if s.len() == 0 { 0 } else { freq(&s[..s.len() - 1], key) + if s[s.len() - 1] == key { 1 } else { 0 } }
    }
    #[ensures(result == freq(a, key))]
    fn count(a: &Vec<i32>, key: i32) -> usize {
        let (mut i, mut c) = (0, 0);
        while i < a.len() {
            if a[i] == key {
                c += 1;
            }
            i += 1;
        }
        c
    }
    #[ensures(forall(|k: usize| k < result.len() ==> freq(a, result[k]) == 1 && a.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < a.len() && freq(a, a[k]) == 1 ==> result.contains(&a[k])))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if count(a, a[i]) == 1 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod upper_from_the_front {
    #[spec]
    fn is_upper(c: u8) -> bool {
        c >= 65 && c <= 90
    }
    #[spec]
    #[decreases(s.len())]
    fn uppers(s: &[u8]) -> int {
        if s.len() == 0 { 0 } else { (if is_upper(s[0]) { 1 } else { 0 }) + uppers(&s[1..]) }
    }
    #[ensures(result <= s.len() && result == uppers(s))]
    pub fn run(s: &[u8]) -> u64 {
        let (mut i, mut c) = (0, 0);
        while i < s.len() {
            if s[i] >= 65 && s[i] <= 90 {
                c += 1;
            }
            i += 1;
        }
        c
    }
}

#[stipula::contracts]
pub mod wide_sum_of_range {
    #[spec]
    #[decreases(s.len())]
    fn total(s: &[i64]) -> int {
        if s.len() == 0 { 0 } else { total(&s[..s.len() - 1]) + s[s.len() - 1] }
    }
    #[requires(start <= end && end < a.len())]
    #[ensures(result == total(&a[start..end + 1]))]
    pub fn run(a: &Vec<i64>, start: usize, end: usize) -> i128 {
        let (mut i, mut s) = (start, 0i128);
        let stop = end + 1;
        while i < stop {
            s += a[i] as i128;
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod recursive_extremes {
    #[spec]
    #[decreases(s.len())]
    fn most(s: &[i32]) -> int {
        if s.len() <= 1 {
            s[0] as int
        } else {
            let m = most(&s[..s.len() - 1]);
            if s[s.len() - 1] > m { s[s.len() - 1] as int } else { m }
        }
    }
    #[spec]
    #[decreases(s.len())]
    fn least(s: &[i32]) -> int {
        if s.len() <= 1 {
            s[0] as int
        } else {
            let m = least(&s[..s.len() - 1]);
            if s[s.len() - 1] < m { s[s.len() - 1] as int } else { m }
        }
    }
    #[requires(a.len() > 0 && forall(|k: usize| k < a.len() ==> i32::MIN / 2 < a[k] && a[k] < i32::MAX / 2))]
    #[ensures(result == most(a) - least(a))]
    pub fn run(a: &Vec<i32>) -> i32 {
        let (mut lo, mut hi, mut i) = (a[0], a[0], 1);
        while i < a.len() {
            if a[i] <= lo {
                lo = a[i];
            } else if a[i] > hi {
                hi = a[i];
            }
            i += 1;
        }
        hi - lo
    }
}

#[stipula::contracts]
pub mod same_in_three {
    #[spec]
    #[decreases(a.len())]
    fn same(a: &[i32], b: &[i32], c: &[i32]) -> int {
        if a.len() == 0 || b.len() == 0 || c.len() == 0 {
            0
        } else {
            same(&a[..a.len() - 1], &b[..b.len() - 1], &c[..c.len() - 1])
                + if a[a.len() - 1] == b[b.len() - 1] && b[b.len() - 1] == c[c.len() - 1] { 1 } else { 0 }
        }
    }
    #[requires(a.len() == b.len() && b.len() == c.len())]
    #[ensures(result <= a.len() && result == same(a, b, c))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>, c: &Vec<i32>) -> usize {
        let (mut n, mut i) = (0, 0);
        while i < a.len() {
            if a[i] == b[i] && b[i] == c[i] {
                n += 1;
            }
            i += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod in_one_but_not_both {
    #[ensures(result == exists(|k: usize| k < a.len() && a[k] == key))]
    fn has(a: &Vec<i32>, key: i32) -> bool {
        let mut i = 0;
        while i < a.len() {
            if a[i] == key {
                return true;
            }
            i += 1;
        }
        false
    }
    #[ensures(forall(|k: usize| k < a.len() && !b.contains(&a[k]) ==> result.contains(&a[k])))]
    #[ensures(forall(|k: usize| k < b.len() && !a.contains(&b[k]) ==> result.contains(&b[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if !has(b, a[i]) && !has(&out, a[i]) {
                out.push(a[i]);
            }
            i += 1;
        }
        let mut i = 0;
        while i < b.len() {
            if !has(a, b[i]) && !has(&out, b[i]) {
                out.push(b[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod window_at_some_place {
    #[requires(at + sub.len() <= main.len())]
    #[ensures(result == (main[at..at + sub.len()] == sub[..]))]
    fn is_at(main: &Vec<i32>, sub: &Vec<i32>, at: usize) -> bool {
        let mut i = 0;
        while i < sub.len() {
            if main[at + i] != sub[i] {
                return false;
            }
            i += 1;
        }
        true
    }
    #[requires(sub.len() <= main.len())]
    #[ensures(result == exists(|k: usize, l: usize| k <= main.len() - sub.len() && l == k + sub.len() && main[k..l] == sub[..]))]
    pub fn run(main: &Vec<i32>, sub: &Vec<i32>) -> bool {
        let mut at = 0;
        while at <= main.len() - sub.len() {
            if is_at(main, sub, at) {
                return true;
            }
            at += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod product_of_first_parities {
    #[spec]
    fn first_even(a: &[u32], i: usize) -> bool {
        i < a.len() && a[i] % 2 == 0 && forall(|k: usize| implies(k < i, a[k] % 2 != 0))
    }
    #[spec]
    fn first_odd(a: &[u32], i: usize) -> bool {
        i < a.len() && a[i] % 2 != 0 && forall(|k: usize| implies(k < i, a[k] % 2 == 0))
    }
    #[requires(exists(|k: usize| k < a.len() && a[k] % 2 == 0) && exists(|k: usize| k < a.len() && a[k] % 2 != 0))]
    #[ensures(exists(|p: usize, q: usize| p < a.len() && q < a.len() && first_even(a, p) && first_odd(a, q) && result == a[p] * a[q]))]
    pub fn run(a: &Vec<u32>) -> u64 {
        let (mut e, mut o) = (0, 0);
        while e < a.len() {
            if a[e] % 2 == 0 {
                break;
            }
            e += 1;
        }
        while o < a.len() {
            if a[o] % 2 != 0 {
                break;
            }
            o += 1;
        }
        a[e] as u64 * a[o] as u64
    }
}

#[stipula::contracts]
pub mod rotated_by_formula {
    #[spec]
    fn split(len: usize, n: usize) -> int {
        len - n % len
    }
    #[requires(a.len() > 0)]
    #[ensures(result[..] == [&a[split(a.len(), n) as usize..], &a[..split(a.len(), n) as usize]].concat())]
    pub fn run(a: &Vec<u32>, n: usize) -> Vec<u32> {
        let at = a.len() - n % a.len();
        let mut out = Vec::with_capacity(a.len());
        let mut i = at;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        i = 0;
        while i < at {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod three_way_weave {
    #[requires(a.len() == b.len() && b.len() == c.len() && a.len() * 3 <= i32::MAX)]
    #[ensures(result.len() == a.len() * 3 && forall(|k: usize| k < a.len() ==> result[3 * k] == a[k] && result[3 * k + 1] == b[k] && result[3 * k + 2] == c[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>, c: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::with_capacity(a.len() * 3);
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
pub mod runner_up {
    #[requires(a.len() >= 2)]
    #[ensures(forall(|k: usize| k < a.len() ==> result.0 < a.len() && a[result.0] <= a[k]))]
    #[ensures(result.1 < a.len() && result.0 != result.1 && forall(|k: usize| k < a.len() && k != result.0 ==> a[result.1] <= a[k]))]
    pub fn run(a: &Vec<i32>) -> (usize, usize) {
        let (mut m, mut s) = (0, 1);
        if a[1] < a[0] {
            m = 1;
            s = 0;
        }
        let mut i = 2;
        while i < a.len() {
            if a[i] < a[m] {
                s = m;
                m = i;
            } else if a[i] < a[s] {
                s = i;
            }
            i += 1;
        }
        (m, s)
    }
}

#[stipula::contracts]
pub mod row_with_least_second {
    #[requires(rows.len() > 0 && forall(|k: usize| k < rows.len() ==> rows[k].len() >= 2))]
    #[ensures(exists(|p: usize| p < rows.len() && result == rows[p][0] && forall(|q: usize| q < rows.len() ==> rows[p][1] <= rows[q][1])))]
    pub fn run(rows: &Vec<Vec<i32>>) -> i32 {
        let (mut first, mut second, mut i) = (rows[0][0], rows[0][1], 1);
        while i < rows.len() {
            if rows[i][1] < second {
                second = rows[i][1];
                first = rows[i][0];
            }
            i += 1;
        }
        first
    }
}

#[stipula::contracts]
pub mod longest_row_itself {
    #[requires(rows.len() > 0)]
    #[ensures(forall(|k: usize| k < rows.len() ==> result.len() >= rows[k].len()) && exists(|k: usize| k < rows.len() && result[..] == rows[k][..]))]
    pub fn run(rows: &Vec<Vec<i32>>) -> &Vec<i32> {
        let mut best = &rows[0];
        let mut i = 1;
        while i < rows.len() {
            if rows[i].len() > best.len() {
                best = &rows[i];
            }
            i += 1;
        }
        best
    }
}

#[stipula::contracts]
pub mod nested_difference {
    #[requires(a.len() == b.len() && forall(|k: usize| k < a.len() ==> a[k].len() == b[k].len()))]
    #[requires(forall(|p: usize| p < a.len() ==> forall(|q: usize| q < a[p].len() ==> a[p][q] >= b[p][q])))]
    #[ensures(result.len() == a.len() && forall(|p: usize| p < a.len() ==> result[p].len() == a[p].len() && forall(|q: usize| q < a[p].len() ==> result[p][q] == a[p][q] - b[p][q])))]
    pub fn run(a: &Vec<Vec<u32>>, b: &Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            let mut row = Vec::new();
            let mut j = 0;
            while j < a[i].len() {
                row.push(a[i][j] - b[i][j]);
                j += 1;
            }
            out.push(row);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod first_seen_twice {
    #[spec]
    #[decreases(s.len())]
    fn freq(s: &[u8], key: u8) -> int {
        if s.len() == 0 { 0 } else { freq(&s[..s.len() - 1], key) + if s[s.len() - 1] == key { 1 } else { 0 } }
    }
    #[ensures(result == freq(a, key))]
    fn count(a: &[u8], key: u8) -> usize {
        let (mut i, mut c) = (0, 0);
        while i < a.len() {
            if a[i] == key {
                c += 1;
            }
            i += 1;
        }
        c
    }
    #[ensures(match result { Some((i, c)) => i < s.len() && s[i] == c && freq(s, c) > 1 && forall(|k: usize| k < i ==> freq(s, s[k]) <= 1), None => forall(|k: usize| k < s.len() ==> freq(s, s[k]) <= 1) })]
    pub fn run(s: &[u8]) -> Option<(usize, u8)> {
        let mut i = 0;
        while i < s.len() {
            if count(s, s[i]) > 1 {
                return Some((i, s[i]));
            }
            i += 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod filter_by_rank {
    #[spec]
    #[decreases(n)]
    fn kept(a: &[u64], n: usize) -> int {
        if n == 0 { 0 } else { kept(a, n - 1) + if a[n - 1] % 3 == 0 { 1 } else { 0 } }
    }
    #[requires(y.len() == 0)]
    #[ensures(y.len() == kept(x, x.len()) && forall(|k: usize| k < x.len() && x[k] % 3 == 0 ==> y[kept(x, k) as usize] == x[k]))]
    pub fn run(x: &Vec<u64>, y: &mut Vec<u64>) {
        let mut i = 0;
        let n = x.len();
        while i < n {
            if x[i] % 3 == 0 {
                y.push(x[i]);
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod filter_by_recursion {
    #[spec]
    #[decreases(a.len())]
    fn is_filter(a: &[i32], out: &[i32]) -> bool {
        if a.len() == 0 {
            out.len() == 0
        } else if a[a.len() - 1] < 0 {
            out.len() > 0 && out[out.len() - 1] == a[a.len() - 1] && is_filter(&a[..a.len() - 1], &out[..out.len() - 1])
        } else {
            is_filter(&a[..a.len() - 1], out)
        }
    }
    #[ensures(is_filter(a, result))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] < 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod filter_by_chain {
    #[ensures(result.len() == a.iter().filter(|&&x| x % 2 != 0).count() && result.iter().all(|&x| x % 2 != 0))]
    pub fn run(a: &Vec<u32>) -> Vec<u32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] % 2 != 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod some_odd_index {
    #[requires(exists(|k: usize| k < v.len() && v[k] % 2 == 1))]
    #[ensures(result < v.len() && v[result] % 2 == 1)]
    pub fn run(v: &Vec<u64>) -> usize {
        let mut j = 0;
        while j < v.len() {
            if v[j] % 2 == 1 {
                return j;
            }
            j += 1;
        }
        j
    }
}

#[stipula::contracts]
pub mod present_binary_search {
    #[requires(forall(|p: usize, q: usize| p <= q && q < v.len() ==> v[p] <= v[q]) && exists(|k: usize| k < v.len() && v[k] == key))]
    #[ensures(result < v.len() && v[result] == key)]
    pub fn run(v: &Vec<u64>, key: u64) -> usize {
        let (mut lo, mut hi) = (0, v.len() - 1);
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
pub mod sink_each {
    #[spec]
    fn sorted(a: &[u32], from: usize, to: usize) -> bool {
        forall(|p: usize, q: usize| implies(from <= p && p < q && q < to, a[p] <= a[q]))
    }
    #[ensures(a.len() == old(a.len()) && sorted(a, 0, a.len()) && permutation(a, old(a)))]
    pub fn run(a: &mut Vec<u32>) {
        let n = a.len();
        if n == 0 {
            return;
        }
        let mut i = 1;
        while i < n {
            let mut j = i;
            while j != 0 {
                if a[j - 1] > a[j] {
                    let t = a[j - 1];
                    a[j - 1] = a[j];
                    a[j] = t;
                }
                j -= 1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod mean_where_allowed {
    #[requires(a.len() == b.len() && a.len() == use_a.len() && a.len() == use_b.len() && out.len() == a.len())]
    #[requires(forall(|k: usize| k < a.len() ==> (use_a[k] || use_b[k]) && a[k] < 1000 && b[k] < 1000))]
    #[ensures(out.len() == a.len() && forall(|k: usize| k < a.len() ==> (use_a[k] && use_b[k] ==> out[k] == (a[k] + b[k]) / 2) && (use_a[k] && !use_b[k] ==> out[k] == a[k]) && (!use_a[k] && use_b[k] ==> out[k] == b[k])))]
    pub fn run(a: &Vec<u64>, b: &Vec<u64>, use_a: &Vec<bool>, use_b: &Vec<bool>, out: &mut Vec<u64>) {
        let mut i = 0;
        while i < a.len() {
            let mut v = 0;
            if use_a[i] && use_b[i] {
                v = (a[i] + b[i]) / 2;
            } else if use_a[i] {
                v = a[i];
            } else if use_b[i] {
                v = b[i];
            }
            out[i] = v;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod fibonacci_vector {
    #[spec]
    #[decreases(n)]
    fn fib(n: usize) -> int {
        if n == 0 {
            0
        } else if n == 1 {
            1
        } else {
            fib(n - 2) + fib(n - 1)
        }
    }
    #[requires(n >= 2 && fib(n) < 0x8000_0000)]
    #[ensures(result.len() == n && forall(|k: usize| 2 <= k && k < n ==> result[k] == fib(k)))]
    pub fn run(n: usize) -> Vec<i32> {
        let mut f = Vec::new();
        f.push(0);
        f.push(1);
        let mut i = 2;
        while i < n {
            let next = f[i - 1] + f[i - 2];
            f.push(next);
            i += 1;
        }
        f
    }
}

#[stipula::contracts]
pub mod drop_the_greater {
    #[requires(forall(|p: usize, q: usize| p < q && q < v.len() ==> v[p] != v[q]))]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] <= e && v.contains(&result[k])) && forall(|k: usize| k < v.len() && v[k] <= e ==> result.contains(&v[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(v: Vec<i32>, e: i32) -> Vec<i32> {
        let mut out = vec![];
        let mut i = 0;
        while i < v.len() {
            if v[i] <= e {
                out.push(v[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod capped_then_summed {
    #[requires(a.len() == n && n <= 0x7FFF_FFFF)]
    #[ensures(result <= 2 * n)]
    pub fn run(a: &mut Vec<u32>, n: u32) -> u32 {
        let mut i = 0;
        while i < n as usize {
            if a[i] > 2 {
                a[i] = 2;
            }
            i += 1;
        }
        i = 0;
        let mut s = 0;
        while i < n as usize {
            s += a[i];
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod nested_increments {
    #[requires(a.len() == n && b.len() == n && 0 < n && n < 1000 && forall(|k: usize| k < n ==> k <= b[k] && b[k] <= k + 1))]
    #[ensures(n <= result && result <= 2 * n)]
    pub fn run(a: &mut Vec<i32>, b: &Vec<i32>, n: i32) -> i32 {
        let (mut i, mut sum) = (0usize, 0);
        while i < n as usize {
            a[i] = b[i] + 1;
            let mut j = 0;
            while j < i {
                a[i] = a[i] - 1;
                j += 1;
            }
            sum += a[i];
            i += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod pair_with_target {
    #[requires(a.len() > 1 && exists(|p: usize, q: usize| p < q && q < a.len() && a[p] + a[q] == t) && forall(|k: usize| k < a.len() ==> a[k] < 100000) && t < 200000)]
    #[ensures(result.0 < result.1 && result.1 < a.len() && a[result.0] + a[result.1] == t)]
    #[ensures(forall(|p: usize, q: usize| p < result.0 && p < q && q < a.len() ==> a[p] + a[q] != t) && forall(|q: usize| result.0 < q && q < result.1 ==> a[result.0] + a[q] != t))]
    pub fn run(a: &Vec<u32>, t: u32) -> (usize, usize) {
        let n = a.len();
        let (mut i, mut j) = (0, 1);
        while i < n - 1 {
            j = i + 1;
            while j < n {
                if a[i] + a[j] == t {
                    return (i, j);
                }
                j += 1;
            }
            i += 1;
        }
        (i, j)
    }
}

#[stipula::contracts]
pub mod sevens_in_a_number {
    #[ensures(result.0 == 27 && result.1 == 2)]
    pub fn run() -> (u32, u32) {
        let (mut x, mut y) = (0, 191);
        while 7 <= y {
            x += 1;
            y = 191 - 7 * x;
        }
        (x, y)
    }
}

#[stipula::contracts]
pub mod prime_by_trial {
    #[spec]
    fn divides(f: u64, n: u64) -> bool {
        n % f == 0
    }
    #[spec]
    fn prime(n: u64) -> bool {
        1 < n && forall(|f: u64| implies(1 < f && f < n, !divides(f, n)))
    }
    #[requires(1 < n)]
    #[ensures(result == prime(n))]
    pub fn run(n: u64) -> bool {
        let mut f = 2;
        while f < n {
            if n % f == 0 {
                return false;
            }
            f += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod not_prime_to_half {
    #[requires(n >= 2)]
    #[ensures(result == exists(|k: u64| 2 <= k && k < n && n % k == 0))]
    pub fn run(n: u64) -> bool {
        let mut i = 2;
        while i <= n / 2 {
            if n % i == 0 {
                return true;
            }
            i += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod growing_offset {
    #[requires(forall(|k: usize| k < v.len() ==> v[k] > 0) && a > 0 && !b)]
    pub fn run(v: &mut Vec<u32>, a: u32, b: bool) {
        let mut i = v.len();
        while i > 0 {
            i -= 1;
            v[i] = if b { 0 } else { v[i].saturating_add(a) };
        }
        claim!(forall(|k: usize| k < v.len() ==> v[k] >= old(v)[k] && v[k] >= a));
    }
}

#[stipula::contracts]
pub mod cells_every_fifth {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 5 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i = 0usize;
        while i < n as usize {
            if i % 5 == 0 {
                a[i] = 5;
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
                let t = sum[0];
                sum[0] = t + a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_remainder_sum {
    #[requires(n > 0 && a.len() == n && sum.len() == 1 && n < 1000)]
    #[ensures(sum[0] <= 3 * n)]
    pub fn run(a: &mut Vec<usize>, sum: &mut Vec<usize>, n: usize) {
        let mut i = 0;
        while i < n {
            a[i] = i % 4;
            i += 1;
        }
        i = 0;
        while i < n {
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
pub mod cells_even_by_size {
    #[requires(n > 0 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] % 2 == n % 2))]
    pub fn run(a: &mut Vec<i32>, n: u32) {
        let mut i = 0usize;
        while i < n as usize {
            a[i] = 0;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if n % 2 == 0 {
                a[i] = a[i] + 2;
            } else {
                a[i] = a[i] + 1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_below_minimum {
    #[requires(n > 0 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] <= n))]
    pub fn run(a: &mut Vec<i32>, n: i32, m: i32) {
        let mut i = 0usize;
        while i < n as usize {
            a[i] = m;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] < n {
                a[i] = a[i];
            } else {
                a[i] = n;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_three_sums {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && c.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 3 * n)]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, c: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        let mut i = 0;
        while i < m {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < m {
            b[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
        i = 0;
        while i < m {
            c[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + c[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_branch_twice {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 6 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        let mut i = 0;
        while i < m {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            if a[i] == 1 {
                a[i] = a[i] + 1;
            } else {
                a[i] = a[i] - 1;
            }
            i += 1;
        }
        i = 0;
        while i < m {
            if a[i] == 2 {
                a[i] = a[i] + 4;
            } else {
                a[i] = a[i] * 3;
            }
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_sum_fed_back {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n * (n + 2))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        let mut i = 0;
        while i < m {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < m {
            a[i] = a[i] + sum[0];
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_second_differences {
    #[requires(n > 0 && n < 500 && a.len() == n && b.len() == n && c.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> c[k] == k * k * k))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, c: &mut Vec<i64>, n: usize) {
        a[0] = 6;
        b[0] = 1;
        c[0] = 0;
        let mut i = 1;
        while i < n {
            a[i] = a[i - 1] + 6;
            i += 1;
        }
        i = 1;
        while i < n {
            b[i] = b[i - 1] + a[i - 1];
            i += 1;
        }
        i = 1;
        while i < n {
            c[i] = c[i - 1] + b[i - 1];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_first_round_sets {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == k * k + k + 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, n: i32) {
        let mut i = 0usize;
        while i < n as usize {
            if i == 0 {
                a[0] = 2;
            } else {
                a[i] = a[i - 1] + 2;
            }
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if i == 0 {
                b[0] = 1;
            } else {
                b[i] = b[i - 1] + a[i - 1];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_of_the_size {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 0))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        let mut i = 0;
        while i < m {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < m {
            if sum[0] == n {
                a[i] = a[i] - 1;
            } else {
                a[i] = a[i] + 1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod tail_of_triangle {
    #[spec]
    #[decreases(n)]
    fn tri(n: u32) -> int {
        if n == 0 { 0 } else { n + tri(n - 1) }
    }
    #[requires(i <= n && *sum == tri(i) && tri(n) < 0x1_0000_0000)]
    #[ensures(*sum == tri(n))]
    #[decreases(n - i)]
    pub fn run(n: u32, i: u32, sum: &mut u32) {
        if i < n {
            let i = i + 1;
            *sum += i;
            run(n, i, sum);
        }
    }
}

#[stipula::contracts]
pub mod bounded_product {
    #[requires(x <= 0xffff && y <= 0xffff)]
    #[ensures(result == x * y && result <= 0x1_0000_0000)]
    pub fn run(x: u32, y: u32) -> u64 {
        let (mut s, mut i) = (0u64, 0);
        while i < y {
            s += x as u64;
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod set_of_values {
    #[ensures(result == a.contains(&x))]
    fn has(a: &[i32], x: i32) -> bool {
        for i in 0..a.len() {
            if a[i] == x {
                return true;
            }
        }
        false
    }
    #[ensures(forall(|x: i32| a.contains(&x) == result.contains(&x)) && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &[i32]) -> Vec<i32> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            if !has(&out, a[i]) {
                out.push(a[i]);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod swapped_cases {
    #[spec]
    fn flip(c: u8) -> int {
        if 97 <= c && c <= 122 {
            c - 32
        } else if 65 <= c && c <= 90 {
            c + 32
        } else {
            c as int
        }
    }
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> result[k] == flip(s[k])))]
    pub fn run(s: &Vec<u8>) -> Vec<u8> {
        let mut out = Vec::with_capacity(s.len());
        let mut i = 0;
        while i < s.len() {
            if s[i] >= 97 && s[i] <= 122 {
                out.push(s[i] - 32);
            } else if s[i] >= 65 && s[i] <= 90 {
                out.push(s[i] + 32);
            } else {
                out.push(s[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod joined_over_last {
    #[requires(a.len() > 0)]
    #[ensures(result[..] == [&a[..a.len() - 1], &b[..]].concat())]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = a.clone();
        out.pop();
        let mut i = 0;
        while i < b.len() {
            out.push(b[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod without_the_kth {
    #[requires(0 < k && k <= a.len())]
    #[ensures(result[..] == [&a[..k - 1], &a[k..]].concat())]
    pub fn run(a: &Vec<i32>, k: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if i != k - 1 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod mirrored_front {
    #[requires(0 < k && k < a.len())]
    #[ensures(result.len() == a.len() && forall(|j: usize| j < k ==> result[j] == a[k - 1 - j]) && result[k..] == a[k..])]
    pub fn run(a: &Vec<i32>, k: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < k {
            out.push(a[k - 1 - i]);
            i += 1;
        }
        i = k;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod exactly_one_distinct {
    #[ensures(result == forall(|p: usize, q: usize| p < a.len() && q < a.len() ==> a[p] == a[q]))]
    pub fn run(a: &Vec<i32>) -> bool {
        if a.len() <= 1 {
            return true;
        }
        let mut i = 1;
        while i < a.len() {
            if a[i] != a[i - 1] {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod neighbours_in_order {
    #[requires(a.len() > 0)]
    #[ensures(result == forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    pub fn run(a: &Vec<i32>) -> bool {
        let mut i = 0;
        while i < a.len() - 1 {
            if a[i] > a[i + 1] {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod bitwise_pairs {
    #[requires(a.len() == b.len())]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == (a[k] ^ b[k]) | (a[k] & 15)))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push((a[i] ^ b[i]) | (a[i] & 15));
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod signed_quotients {
    #[requires(a.len() == b.len() && forall(|k: usize| k < b.len() ==> b[k] != 0) && forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] / b[k] && a[k] / b[k] <= i32::MAX))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == a[k] / b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] / b[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod cubes_that_fit {
    #[requires(forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] * a[k] && a[k] * a[k] <= i32::MAX) && forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] * a[k] * a[k] && a[k] * a[k] * a[k] <= i32::MAX))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == a[k] * a[k] * a[k]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] * a[i] * a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod majority_candidate {
    #[spec]
    #[decreases(n)]
    fn count(a: &[u8], n: usize, x: u8) -> int {
        if n == 0 { 0 } else { count(a, n - 1, x) + if a[n - 1] == x { 1 } else { 0 } }
    }
    #[ensures(forall(|x: u8| result[x as usize] == count(a, a.len(), x)))]
    pub fn run(a: &[u8]) -> [usize; 256] {
        let mut h = [0; 256];
        let mut i = 0;
        while i < a.len() {
            h[a[i] as usize] += 1;
            i += 1;
        }
        h
    }
}

#[stipula::contracts]
pub mod balance_dips {
    #[spec]
    #[decreases(s.len())]
    fn total(s: &[i32]) -> int {
        if s.len() == 0 { 0 } else { total(&s[..s.len() - 1]) + s[s.len() - 1] }
    }
    #[requires(a.len() < 100000)]
    #[ensures(result == exists(|k: usize| k <= a.len() && total(&a[..k]) < 0))]
    pub fn run(a: &[i32]) -> bool {
        let mut s = 0i64;
        for i in 0..a.len() {
            s += a[i] as i64;
            if s < 0 {
                return true;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod zeros_moved_out {
    #[ensures(result <= a.len() && forall(|k: usize| k < result ==> a[k] != 0) && forall(|k: usize| k < a.len() && old(a)[k] != 0 ==> a[..result].contains(&old(a)[k])))]
    pub fn run(a: &mut [i32]) -> usize {
        let mut w = 0;
        for r in 0..a.len() {
            if a[r] != 0 {
                a[w] = a[r];
                w += 1;
            }
        }
        w
    }
}

#[stipula::contracts]
pub mod popped_into {
    #[ensures(from.len() == 0 && result.len() == old(from.len()) && forall(|k: usize| k < result.len() ==> result[k] == old(from)[old(from.len()) - 1 - k]))]
    pub fn run(from: &mut Vec<u16>) -> Vec<u16> {
        let mut out = Vec::new();
        while let Some(x) = from.pop() {
            out.push(x);
        }
        out
    }
}

#[stipula::contracts]
pub mod signed_index_search {
    #[requires(a.len() < 0x8000_0000)]
    #[ensures(result < a.len() && (result >= 0 ==> a[result as usize] == t && forall(|k: usize| k < result ==> a[k] != t)) && (result < 0 ==> forall(|k: usize| k < a.len() ==> a[k] != t)))]
    pub fn run(a: Vec<i32>, t: i32) -> i32 {
        let mut i = 0;
        while i < a.len() {
            if a[i] == t {
                break;
            }
            i += 1;
        }
        if i == a.len() { -1 } else { i as i32 }
    }
}

#[stipula::contracts]
pub mod negative_total_by_suffix {
    #[spec]
    #[decreases(s.len())]
    fn negatives(s: &[i64]) -> int {
        if s.len() == 0 { 0 } else { negatives(&s[1..]) + if s[0] < 0 { s[0] as int } else { 0 } }
    }
    #[ensures(result == negatives(a))]
    pub fn run(a: &Vec<i64>) -> i128 {
        let (mut i, mut s) = (0, 0i128);
        while i < a.len() {
            if a[i] < 0 {
                s += a[i] as i128;
            }
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod flat_grid_filled {
    #[requires(w <= 1000 && h <= 1000)]
    #[ensures(result.len() == w * h && forall(|k: usize| k < result.len() ==> result[k] < w + h))]
    pub fn run(w: usize, h: usize) -> Vec<usize> {
        let mut out = Vec::new();
        for y in 0..h {
            for x in 0..w {
                out.push(x + y);
            }
        }
        out
    }
}
