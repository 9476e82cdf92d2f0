// Array tasks with full specifications and no invariants, written by a model in the styles of public benchmarks.
// Each unit is one task.

#[stipula::contracts]
pub mod signed_quantifiers {
    #[requires(n > 0 && a.len() == n as usize && sum.len() == 1 && n < 1000)]
    #[ensures(forall(|k: i64| 0 <= k && k < n ==> a[k as usize] == n + 1))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i: i32 = 0;
        while i < n {
            a[i as usize] = 1;
            i += 1;
        }
        i = 0;
        while i < n {
            sum[0] += a[i as usize];
            i += 1;
        }
        i = 0;
        while i < n {
            a[i as usize] += sum[0];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod exact_quantifiers {
    #[requires(a.len() > 0)]
    #[ensures(forall(|k: i128| 0 <= k && k < a.len() ==> a[k as usize] <= result) && exists(|k: i128| 0 <= k && k < a.len() && a[k as usize] == result))]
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
pub mod signed_pairs {
    #[ensures(forall(|p: i64, q: i64| 0 <= p && p < q && q < a.len() ==> a[p as usize] <= a[q as usize]))]
    pub fn run(a: &mut Vec<i32>) {
        let n = a.len();
        let mut i = 0;
        while i < n {
            let mut j = 0;
            while j + 1 < n - i {
                if a[j] > a[j + 1] {
                    a.swap(j, j + 1);
                }
                j += 1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod filter_equals_chain {
    #[ensures(result.iter().eq(a.iter().filter(|&&x| x % 2 == 0)))]
    pub fn run(a: &Vec<u32>) -> Vec<u32> {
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
pub mod filter_by_two_counts {
    #[spec]
    #[decreases(n)]
    fn matches(a: &[u64], n: usize, out: &[u64], m: usize) -> bool {
        if n == 0 {
            m == 0
        } else if a[n - 1] % 3 == 0 {
            m > 0 && out[m - 1] == a[n - 1] && matches(a, n - 1, out, m - 1)
        } else {
            matches(a, n - 1, out, m)
        }
    }
    #[ensures(matches(a, a.len(), result, result.len()))]
    pub fn run(a: &Vec<u64>) -> Vec<u64> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] % 3 == 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod filter_by_nth {
    #[spec]
    #[decreases(n)]
    fn kept(a: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { kept(a, n - 1) + if a[n - 1] != 32 { 1 } else { 0 } }
    }
    #[spec]
    #[decreases(n)]
    fn nth(a: &[u8], n: usize, j: usize) -> int {
        if n == 0 {
            0
        } else if a[n - 1] != 32 && kept(a, n - 1) == j {
            a[n - 1] as int
        } else {
            nth(a, n - 1, j)
        }
    }
    #[ensures(result.len() == kept(a, a.len()) && forall(|j: usize| j < result.len() ==> result[j] == nth(a, a.len(), j)))]
    pub fn run(a: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] != 32 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod filter_with_helper {
    #[ensures(result == exists(|k: usize| k < a.len() && a[k] == key))]
    fn has(a: &Vec<u8>, key: u8) -> bool {
        let mut i = 0;
        while i < a.len() {
            if a[i] == key {
                return true;
            }
            i += 1;
        }
        false
    }
    #[spec]
    #[decreases(n)]
    fn kept(a: &[u8], b: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { kept(a, b, n - 1) + if b.contains(&a[n - 1]) { 0 } else { 1 } }
    }
    #[ensures(result.len() == kept(a, b, a.len()) && forall(|k: usize| k < a.len() && !b.contains(&a[k]) ==> result[kept(a, b, k)] == a[k]))]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>) -> Vec<u8> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if !has(b, a[i]) {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod once_only_in_order {
    #[spec]
    #[decreases(n)]
    fn freq(s: &[i32], n: usize, key: i32) -> int {
        if n == 0 { 0 } else { freq(s, n - 1, key) + if s[n - 1] == key { 1 } else { 0 } }
    }
    #[spec]
    #[decreases(n)]
    fn kept(a: &[i32], n: usize) -> int {
        if n == 0 { 0 } else { kept(a, n - 1) + if freq(a, a.len(), a[n - 1]) == 1 { 1 } else { 0 } }
    }
    #[ensures(result == freq(a, a.len(), key))]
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
    #[ensures(result.len() == kept(a, a.len()) && forall(|k: usize| k < a.len() && freq(a, a.len(), a[k]) == 1 ==> result[kept(a, k)] == a[k]))]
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
pub mod sum_by_chain {
    #[ensures(result == a.iter().map(|&x| x as i128).sum::<i128>())]
    pub fn run(a: &Vec<i64>) -> i128 {
        let (mut i, mut s) = (0, 0i128);
        while i < a.len() {
            s += a[i] as i128;
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod count_of_zipped {
    #[requires(a.len() == b.len())]
    #[ensures(result == a.iter().zip(b.iter()).filter(|(x, y)| x == y).count())]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>) -> usize {
        let (mut i, mut c) = (0, 0);
        while i < a.len() {
            if a[i] == b[i] {
                c += 1;
            }
            i += 1;
        }
        c
    }
}

#[stipula::contracts]
pub mod sorted_by_method {
    #[ensures(a.is_sorted())]
    pub fn run(a: &mut [u16]) {
        for i in 1..a.len() {
            let x = a[i];
            let mut j = i;
            while j > 0 && a[j - 1] > x {
                a[j] = a[j - 1];
                j -= 1;
            }
            a[j] = x;
        }
    }
}

#[stipula::contracts]
pub mod shifted_insertion_keeps_all {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && permutation(a, old(a)))]
    pub fn run(a: &mut [i32]) {
        let mut i = 1;
        while i < a.len() {
            let x = a[i];
            let mut j = i;
            while j > 0 && a[j - 1] > x {
                a[j] = a[j - 1];
                j -= 1;
            }
            a[j] = x;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod counts_are_kept {
    #[spec]
    #[decreases(n)]
    fn count(a: &[u32], n: usize, x: u32) -> int {
        if n == 0 { 0 } else { count(a, n - 1, x) + if a[n - 1] == x { 1 } else { 0 } }
    }
    #[ensures(a.len() == old(a.len()) && forall(|x: u32| count(a, a.len(), x) == count(old(a), a.len(), x)))]
    pub fn run(a: &mut Vec<u32>) {
        let mut i = 1;
        while i < a.len() {
            if a[i - 1] > a[i] {
                let t = a[i - 1];
                a[i - 1] = a[i];
                a[i] = t;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod sum_of_the_output {
    #[spec]
    #[decreases(n)]
    fn total(a: &[u32], n: usize) -> int {
        if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] }
    }
    #[ensures(result.len() == a.len() && total(result, result.len()) == 2 * total(a, a.len()))]
    #[requires(forall(|k: usize| k < a.len() ==> a[k] < 1000))]
    pub fn run(a: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            out.push(2 * a[i]);
        }
        out
    }
}

#[stipula::contracts]
pub mod reversed_by_swapping {
    #[ensures(v.len() == old(v.len()) && forall(|k: usize| k < v.len() ==> v[k] == old(v)[old(v.len()) - k - 1]))]
    pub fn run(v: &mut Vec<u64>) {
        let length = v.len();
        let mut n = 0;
        while n < length / 2 {
            let x = v[n];
            let y = v[length - 1 - n];
            v[n] = y;
            v[length - 1 - n] = x;
            n += 1;
        }
    }
}

#[stipula::contracts]
pub mod index_of_greatest {
    #[requires(x.len() > 0)]
    #[ensures(result < x.len() && forall(|k: usize| k < x.len() ==> x[result] >= x[k]) && forall(|k: usize| k < result ==> x[k] < x[result]))]
    pub fn run(x: &Vec<i32>) -> usize {
        let (mut pos, mut i) = (0, 1);
        while i < x.len() {
            if x[i] > x[pos] {
                pos = i;
            }
            i += 1;
        }
        pos
    }
}

#[stipula::contracts]
pub mod optional_best {
    #[ensures(match result { None => forall(|k: usize| k < a.len() ==> a[k] % 2 != 0), Some((v, i)) => i < a.len() && a[i] == v && v % 2 == 0 && forall(|k: usize| k < a.len() && a[k] % 2 == 0 ==> v <= a[k]) && forall(|k: usize| k < i ==> a[k] % 2 != 0 || a[k] > v) })]
    pub fn run(a: &[u32]) -> Option<(u32, usize)> {
        let mut best: Option<(u32, usize)> = None;
        for i in 0..a.len() {
            if a[i] % 2 == 0 {
                match best {
                    Some((v, _)) if v <= a[i] => {}
                    _ => best = Some((a[i], i)),
                }
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod nearest_by_distance {
    #[requires(a.len() > 0)]
    #[ensures(exists(|p: usize| p < a.len() && a[p] == result && forall(|q: usize| q < a.len() ==> (a[p] - t).abs() <= (a[q] - t).abs())))]
    pub fn run(a: &[i32], t: i32) -> i32 {
        let mut best = a[0];
        let mut gap = a[0].abs_diff(t);
        for i in 1..a.len() {
            let d = a[i].abs_diff(t);
            if d < gap {
                gap = d;
                best = a[i];
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod shortest_length {
    #[requires(rows.len() > 0)]
    #[ensures(forall(|k: usize| k < rows.len() ==> result <= rows[k].len()) && exists(|k: usize| k < rows.len() && result == rows[k].len()))]
    pub fn run(rows: &Vec<Vec<i32>>) -> usize {
        let mut m = rows[0].len();
        let mut i = 1;
        while i < rows.len() {
            if rows[i].len() < m {
                m = rows[i].len();
            }
            i += 1;
        }
        m
    }
}

#[stipula::contracts]
pub mod greatest_square {
    #[requires(a.len() > 0)]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] * a[k] <= result) && exists(|k: usize| k < a.len() && a[k] * a[k] == result))]
    pub fn run(a: &[i16]) -> i32 {
        let mut m = 0;
        for &x in a {
            let s = x as i32 * x as i32;
            if s >= m {
                m = s;
            }
        }
        m
    }
}

#[stipula::contracts]
pub mod greatest_in_a_grid {
    #[requires(g.len() > 0 && g[0].len() > 0)]
    #[ensures(forall(|p: usize, q: usize| p < g.len() && q < g[p].len() ==> g[p][q] <= result))]
    pub fn run(g: &Vec<Vec<i32>>) -> i32 {
        let mut m = g[0][0];
        let mut i = 0;
        while i < g.len() {
            let mut j = 0;
            while j < g[i].len() {
                if g[i][j] > m {
                    m = g[i][j];
                }
                j += 1;
            }
            i += 1;
        }
        m
    }
}

#[stipula::contracts]
pub mod any_value_shared {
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
    #[ensures(forall(|k: usize| k < result.len() ==> a.contains(&result[k]) && b.contains(&result[k])) && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    #[ensures(forall(|x: i32| a.contains(&x) && b.contains(&x) ==> result.contains(&x)))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if has(b, a[i]) && !has(&out, a[i]) {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod inline_membership {
    #[ensures(forall(|k: usize| k < a.len() ==> result.contains(&a[k])) && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &[u8]) -> Vec<u8> {
        let mut out: Vec<u8> = Vec::new();
        let mut i = 0;
        while i < a.len() {
            let mut seen = false;
            let mut j = 0;
            while j < out.len() {
                if out[j] == a[i] {
                    seen = true;
                }
                j += 1;
            }
            if !seen {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod inline_window_search {
    #[ensures(result == exists(|k: usize| k + sub.len() <= s.len() && forall(|j: usize| j < sub.len() ==> s[k + j] == sub[j])))]
    pub fn run(s: &[u8], sub: &[u8]) -> bool {
        if sub.len() > s.len() {
            return false;
        }
        let mut at = 0;
        while at + sub.len() <= s.len() {
            let mut j = 0;
            while j < sub.len() && s[at + j] == sub[j] {
                j += 1;
            }
            if j == sub.len() {
                return true;
            }
            at += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod all_rows_alike {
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
pub mod separator_before_each {
    #[ensures(result.len() == 2 * a.len() && forall(|k: usize| k < a.len() ==> result[2 * k] == e) && forall(|k: usize| k < a.len() ==> result[2 * k + 1] == a[k]))]
    pub fn run(a: &Vec<i32>, e: i32) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(e);
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod every_other_one {
    #[ensures(result.len() == (a.len() + 1) / 2 && forall(|k: usize| k < result.len() ==> result[k] == a[2 * k]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if i % 2 == 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod by_parity_of_place {
    #[requires(a.len() == b.len())]
    #[ensures(result.len() == 2 * a.len() && forall(|k: usize| k < result.len() ==> result[k] == if k % 2 == 0 { a[k / 2] } else { b[k / 2] }))]
    pub fn run(a: &[u8], b: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            out.push(a[i]);
            out.push(b[i]);
        }
        out
    }
}

#[stipula::contracts]
pub mod joined_by_cases {
    #[requires(a.len() <= 100 && b.len() <= 100)]
    #[ensures(result.len() == a.len() + b.len() && forall(|k: usize| k < a.len() ==> result[k] == a[k]) && forall(|k: usize| k < b.len() ==> result[k + a.len()] == b[k]))]
    pub fn run(a: &Vec<u64>, b: &Vec<u64>) -> Vec<u64> {
        let mut c = Vec::with_capacity(a.len() + b.len());
        let len = a.len() + b.len();
        let mut n = 0;
        while n < len {
            c.push(if n < a.len() { a[n] } else { b[n - a.len()] });
            n += 1;
        }
        c
    }
}

#[stipula::contracts]
pub mod inserted_in_front {
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == a[a.len() - 1 - k]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.insert(0, a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod removed_in_place {
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] != x) && a.len() <= old(a.len()))]
    pub fn run(a: &mut Vec<i32>, x: i32) {
        let mut i = 0;
        while i < a.len() {
            if a[i] == x {
                a.remove(i);
            } else {
                i += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod counted_by_inequality {
    #[requires(a.len() == b.len() && forall(|k: usize| k < a.len() ==> a[k] * b[k] < 1000))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == a[k] * b[k]))]
    pub fn run(a: Vec<u32>, b: Vec<u32>) -> Vec<u64> {
        let mut c = Vec::new();
        let mut n = 0;
        let len = a.len();
        while n != len {
            let p = (a[n] as u64) * (b[n] as u64);
            c.push(p);
            n += 1;
        }
        c
    }
}

#[stipula::contracts]
pub mod search_with_sentinel {
    #[requires(exists(|k: usize| k < a.len() && a[k] == e))]
    #[ensures(result < a.len() && a[result] == e && forall(|k: usize| k < result ==> a[k] != e))]
    pub fn run(a: &Vec<i32>, e: i32) -> usize {
        let mut n = 0;
        while a[n] != e {
            n += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod last_match_downwards {
    #[ensures(match result { Some(i) => i < a.len() && a[i] == e && forall(|k: usize| i < k && k < a.len() ==> a[k] != e), None => !a.contains(&e) })]
    pub fn run(a: &[i64], e: i64) -> Option<usize> {
        let mut i = a.len() as isize - 1;
        while i >= 0 {
            if a[i as usize] == e {
                return Some(i as usize);
            }
            i -= 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod text_of_digits {
    #[spec]
    fn digit(c: char) -> bool {
        c as u32 >= 48 && c as u32 <= 57
    }
    #[ensures(result == forall(|k: usize| k < s.len() ==> digit(s[k])))]
    pub fn run(s: &Vec<char>) -> bool {
        let mut ok = true;
        let mut i = 0;
        while i < s.len() {
            if !s[i].is_ascii_digit() {
                ok = false;
                break;
            }
            i += 1;
        }
        ok
    }
}

#[stipula::contracts]
pub mod product_modulo {
    #[spec]
    #[decreases(n)]
    fn product(a: &[u32], n: usize) -> int {
        if n == 0 { 1 } else { product(a, n - 1) * a[n - 1] % 1000003 }
    }
    #[ensures(result == product(a, a.len()))]
    pub fn run(a: &[u32]) -> u64 {
        let mut p = 1u64;
        for &x in a {
            p = p * x as u64 % 1000003;
        }
        p
    }
}

#[stipula::contracts]
pub mod sum_between {
    #[spec]
    #[decreases(hi - lo)]
    fn between(a: &[u16], lo: usize, hi: usize) -> int {
        if lo >= hi { 0 } else { a[lo] + between(a, lo + 1, hi) }
    }
    #[requires(lo <= hi && hi <= a.len() && a.len() < 10000)]
    #[ensures(result == between(a, lo, hi))]
    pub fn run(a: &[u16], lo: usize, hi: usize) -> u32 {
        let (mut s, mut i) = (0, lo);
        while i < hi {
            s += a[i] as u32;
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod prefix_sum_backwards {
    #[spec]
    #[decreases(n)]
    fn total(a: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] }
    }
    #[requires(a.len() < 100000)]
    #[ensures(result == total(a, a.len()))]
    pub fn run(a: &[u8]) -> u32 {
        let (mut s, mut i) = (0, a.len());
        while i > 0 {
            i -= 1;
            s += a[i] as u32;
        }
        s
    }
}

#[stipula::contracts]
pub mod greatest_from_the_front {
    #[spec]
    #[decreases(s.len())]
    fn most(s: &[u32]) -> int {
        if s.len() == 0 {
            0
        } else if s[0] > most(&s[1..]) {
            s[0] as int
        } else {
            most(&s[1..])
        }
    }
    #[ensures(result == most(a))]
    pub fn run(a: &[u32]) -> u32 {
        let mut m = 0;
        for &x in a {
            if x > m {
                m = x;
            }
        }
        m
    }
}

#[stipula::contracts]
pub mod checked_total {
    #[spec]
    #[decreases(n)]
    fn total(a: &[u32], n: usize) -> int {
        if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] }
    }
    #[ensures(match result { Some(s) => s == total(a, a.len()), None => total(a, a.len()) > u32::MAX })]
    pub fn run(a: &[u32]) -> Option<u32> {
        let mut s = 0u32;
        for i in 0..a.len() {
            s = s.checked_add(a[i])?;
        }
        Some(s)
    }
}

#[stipula::contracts]
pub mod cells_two_arrays_summed {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 2 * n)]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i = 0usize;
        while i < n as usize {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            b[i] = 1;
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
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_always_zero_remainder {
    #[requires(n > 0 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 0)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i = 0usize;
        while i < n as usize {
            a[i] = (i % 1) as i32;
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
pub mod cells_five_stages {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 2 * n + 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        let mut i = 0;
        while i < m {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            b[i] = 1;
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
        i = 0;
        while i < m {
            a[i] = b[i] + sum[0];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_squared_size {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == n * n + k))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, n: usize) {
        for i in 0..n {
            a[i] = 0;
        }
        for _ in 0..n {
            for j in 0..n {
                a[j] += n as i64;
            }
        }
        for i in 0..n {
            b[i] = a[i] + i as i64;
        }
    }
}

#[stipula::contracts]
pub mod cells_triangle_updates {
    #[requires(n > 0 && n < 1000 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == n - k))]
    pub fn run(a: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            a[i] = 0;
        }
        for i in 0..n {
            for j in 0..=i {
                a[j] += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod cells_by_a_large_threshold {
    #[requires(n > 0 && n < 100000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 20 * n && sum[0] >= 10 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        let mut i = 0;
        while i < m {
            if i < 5000 {
                a[i] = 10;
            } else {
                a[i] = 20;
            }
            i += 1;
        }
        sum[0] = 0;
        i = 0;
        while i < m {
            sum[0] += a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_of_a_large_size {
    #[requires(n > 500 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == 3 * k + 2))]
    pub fn run(a: &mut Vec<usize>, b: &mut Vec<usize>, n: usize) {
        let mut i = 0;
        while i < n {
            a[i] = i + 1;
            i += 1;
        }
        i = 0;
        while i < n {
            b[i] = 2 * a[i];
            i += 1;
        }
        i = 0;
        while i < n {
            b[i] += i;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod fixed_large_array {
    #[ensures(forall(|k: usize| k < 1024 ==> result[k] == 1023 - k))]
    pub fn run() -> [u16; 1024] {
        let mut a = [0; 1024];
        let mut b = [0; 1024];
        for i in 0..1024 {
            a[i] = i as u16;
        }
        for i in 0..1024 {
            b[i] = a[1023 - i];
        }
        b
    }
}

#[stipula::contracts]
pub mod strict_window_maxima {
    #[requires(a.len() >= 3)]
    #[ensures(result.len() == a.len() - 2 && forall(|k: usize| k < result.len() ==> result[k] >= a[k] && result[k] >= a[k + 1] && result[k] >= a[k + 2]))]
    pub fn run(a: &[i32]) -> Vec<i32> {
        let mut out = Vec::new();
        for w in a.windows(3) {
            out.push(w[0].max(w[1]).max(w[2]));
        }
        out
    }
}

#[stipula::contracts]
pub mod two_outputs {
    #[ensures(result.0.len() + result.1.len() == a.len() && forall(|k: usize| k < result.0.len() ==> result.0[k] < p && a.contains(&result.0[k])) && forall(|k: usize| k < result.1.len() ==> result.1[k] >= p))]
    #[ensures(forall(|k: usize| k < a.len() ==> result.0.contains(&a[k]) || result.1.contains(&a[k])))]
    pub fn run(a: &[i32], p: i32) -> (Vec<i32>, Vec<i32>) {
        let (mut lo, mut hi) = (Vec::new(), Vec::new());
        for &x in a {
            if x < p {
                lo.push(x);
            } else {
                hi.push(x);
            }
        }
        (lo, hi)
    }
}

#[stipula::contracts]
pub mod filter_keeps_order {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] < a[q]))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    pub fn run(a: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            if a[i] % 2 == 0 {
                out.push(a[i]);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod marks_by_value {
    #[ensures(forall(|v: u8| result[v as usize] == a.contains(&v)))]
    pub fn run(a: &[u8]) -> [bool; 256] {
        let mut seen = [false; 256];
        for i in 0..a.len() {
            seen[a[i] as usize] = true;
        }
        seen
    }
}

#[stipula::contracts]
pub mod records_updated {
    pub struct Item {
        pub price: u32,
        pub count: u32,
    }
    #[requires(forall(|k: usize| k < items.len() ==> items[k].price < 1000))]
    #[ensures(forall(|k: usize| k < items.len() ==> items[k].count == old(items[k].count) && items[k].price == if old(items[k].count) == 0 { 0 } else { old(items[k].price) + 5 }))]
    pub fn run(items: &mut [Item]) {
        for item in items.iter_mut() {
            if item.count == 0 {
                item.price = 0;
            } else {
                item.price += 5;
            }
        }
    }
}
