// Array tasks with full specifications and no invariants, written by a model. Each unit is one task.

#[stipula::contracts]
pub mod squares {
    #[requires(forall(|k: usize| k < nums.len() ==> 0 <= nums[k] * nums[k] && nums[k] * nums[k] < i32::MAX))]
    #[ensures(result.len() == nums.len())]
    #[ensures(forall(|k: usize| k < nums.len() ==> result[k] == nums[k] * nums[k]))]
    pub fn run(nums: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < nums.len() {
            out.push(nums[i] * nums[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod elementwise_division {
    #[requires(a.len() == b.len())]
    #[requires(forall(|k: usize| k < b.len() ==> b[k] != 0))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k] / b[k]))]
    pub fn run(a: &Vec<u32>, b: &Vec<u32>) -> Vec<u32> {
        let mut out = Vec::with_capacity(a.len());
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] / b[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod xor_lists {
    #[requires(a.len() == b.len())]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k] ^ b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] ^ b[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod dissimilar {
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
pub mod remove_listed {
    #[ensures(result == a.contains(&key))]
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
    #[ensures(forall(|k: usize| k < result.len() ==> s.contains(&result[k]) && !drop.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < s.len() ==> drop.contains(&s[k]) || result.contains(&s[k])))]
    pub fn run(s: &Vec<u8>, drop: &Vec<u8>) -> Vec<u8> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < s.len() {
            if !has(drop, s[i]) {
                out.push(s[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod any_common {
    #[ensures(result == exists(|p: usize, q: usize| p < a.len() && q < b.len() && a[p] == b[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> bool {
        let mut i = 0;
        while i < a.len() {
            let mut j = 0;
            while j < b.len() {
                if a[i] == b[j] {
                    return true;
                }
                j += 1;
            }
            i += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod count_identical {
    #[spec]
    #[decreases(a.len())]
    fn same(a: &[i32], b: &[i32], c: &[i32]) -> int {
        if a.is_empty() || b.is_empty() || c.is_empty() {
            0
        } else {
            same(&a[..a.len() - 1], &b[..b.len() - 1], &c[..c.len() - 1])
                + if a[a.len() - 1] == b[b.len() - 1] && b[b.len() - 1] == c[c.len() - 1] { 1 } else { 0 }
        }
    }
    #[requires(a.len() == b.len() && b.len() == c.len())]
    #[ensures(result <= a.len() && result == same(a, b, c))]
    pub fn run(a: &[i32], b: &[i32], c: &[i32]) -> usize {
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
pub mod sum_of_range {
    #[spec]
    #[decreases(hi)]
    fn span(a: &[i64], lo: usize, hi: usize) -> int {
        if hi <= lo { 0 } else { span(a, lo, hi - 1) + a[hi - 1] }
    }
    #[requires(start <= end && end < a.len())]
    #[ensures(result == span(a, start, end + 1))]
    pub fn run(a: &[i64], start: usize, end: usize) -> i128 {
        let mut i = start;
        let mut sum = 0i128;
        let stop = end + 1;
        while i < stop {
            sum += a[i] as i128;
            i += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod sum_from {
    #[spec]
    #[decreases(a.len() - from)]
    fn rest(a: &[u8], from: usize) -> int {
        if from >= a.len() { 0 } else { a[from] + rest(a, from + 1) }
    }
    #[requires(a.len() <= 10000)]
    #[ensures(result == rest(a, 0))]
    pub fn run(a: &[u8]) -> u32 {
        let mut sum = 0;
        let mut i = a.len();
        while i > 0 {
            i -= 1;
            sum += a[i] as u32;
        }
        sum
    }
}

#[stipula::contracts]
pub mod min_plus_max {
    #[spec]
    #[decreases(a.len())]
    fn greatest(a: &[i32]) -> int {
        if a.len() <= 1 {
            a[0] as int
        } else if greatest(&a[..a.len() - 1]) > a[a.len() - 1] {
            greatest(&a[..a.len() - 1])
        } else {
            a[a.len() - 1] as int
        }
    }
    #[spec]
    #[decreases(a.len())]
    fn least(a: &[i32]) -> int {
        if a.len() <= 1 {
            a[0] as int
        } else if least(&a[..a.len() - 1]) < a[a.len() - 1] {
            least(&a[..a.len() - 1])
        } else {
            a[a.len() - 1] as int
        }
    }
    #[requires(a.len() > 0 && forall(|k: usize| k < a.len() ==> i32::MIN / 2 < a[k] && a[k] < i32::MAX / 2))]
    #[ensures(result == greatest(a) + least(a))]
    pub fn run(a: &[i32]) -> i32 {
        let (mut lo, mut hi, mut i) = (a[0], a[0], 1);
        while i < a.len() {
            if a[i] <= lo {
                lo = a[i];
            } else if a[i] > hi {
                hi = a[i];
            }
            i += 1;
        }
        hi + lo
    }
}

#[stipula::contracts]
pub mod count_upper {
    #[spec]
    fn is_upper(c: u8) -> bool {
        c >= 65 && c <= 90
    }
    #[spec]
    #[decreases(s.len())]
    fn uppers(s: &[u8]) -> int {
        if s.is_empty() { 0 } else { uppers(&s[..s.len() - 1]) + if is_upper(s[s.len() - 1]) { 1 } else { 0 } }
    }
    #[ensures(result <= s.len() && result == uppers(s))]
    pub fn run(s: &Vec<u8>) -> u64 {
        let (mut i, mut n) = (0, 0);
        while i < s.len() {
            if s[i] >= 65 && s[i] <= 90 {
                n += 1;
            }
            i += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod first_repeated {
    #[spec]
    #[decreases(s.len())]
    fn times(s: &[u8], key: u8) -> int {
        if s.is_empty() { 0 } else { times(&s[..s.len() - 1], key) + if s[s.len() - 1] == key { 1 } else { 0 } }
    }
    #[ensures(result == times(s, key))]
    fn count(s: &[u8], key: u8) -> usize {
        let (mut i, mut n) = (0, 0);
        while i < s.len() {
            if s[i] == key {
                n += 1;
            }
            i += 1;
        }
        n
    }
    #[ensures(match result { Some(at) => at < s.len() && times(s, s[at]) > 1 && forall(|k: usize| k < at ==> times(s, s[k]) <= 1), None => forall(|k: usize| k < s.len() ==> times(s, s[k]) <= 1) })]
    pub fn run(s: &[u8]) -> Option<usize> {
        let mut i = 0;
        while i < s.len() {
            if count(s, s[i]) > 1 {
                return Some(i);
            }
            i += 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod replace_last {
    #[requires(first.len() > 0)]
    #[ensures(result.len() == first.len() - 1 + second.len())]
    #[ensures(result[..first.len() - 1] == first[..first.len() - 1] && result[first.len() - 1..] == second[..])]
    pub fn run(first: &Vec<i32>, second: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < first.len() - 1 {
            out.push(first[i]);
            i += 1;
        }
        let mut i = 0;
        while i < second.len() {
            out.push(second[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod split_in_two {
    #[requires(0 < at && at < a.len())]
    #[ensures(result.0[..] == a[..at] && result.1[..] == a[at..])]
    pub fn run(a: &Vec<i32>, at: usize) -> (Vec<i32>, Vec<i32>) {
        let (mut x, mut y) = (Vec::new(), Vec::new());
        let mut i = 0;
        while i < at {
            x.push(a[i]);
            i += 1;
        }
        while i < a.len() {
            y.push(a[i]);
            i += 1;
        }
        (x, y)
    }
}

#[stipula::contracts]
pub mod insert_before_each {
    #[ensures(result.len() == 2 * a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[2 * k] == x))]
    #[ensures(forall(|k: usize| k < a.len() ==> result[2 * k + 1] == a[k]))]
    pub fn run(a: &Vec<i32>, x: i32) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(x);
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod reverse_prefix {
    #[requires(0 < n && n < a.len())]
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|k: usize| k < n ==> result[k] == a[n - 1 - k]) && forall(|k: usize| n <= k && k < a.len() ==> result[k] == a[k]))]
    pub fn run(a: &Vec<i32>, n: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < n {
            out.push(a[n - 1 - i]);
            i += 1;
        }
        i = n;
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod is_sorted {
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
pub mod parity_matches_index {
    #[ensures(result == forall(|k: usize| k < a.len() ==> k % 2 == a[k] % 2))]
    pub fn run(a: &Vec<usize>) -> bool {
        let mut i = 0;
        while i < a.len() {
            if i % 2 != a[i] % 2 {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod has_consecutive {
    #[requires(a.len() > 0 && forall(|k: usize| k < a.len() ==> a[k] + 1 < i32::MAX))]
    #[ensures(result == exists(|k: usize| k + 1 < a.len() && a[k] + 1 == a[k + 1]))]
    pub fn run(a: &Vec<i32>) -> bool {
        let mut i = 0;
        while i < a.len() - 1 {
            if a[i] + 1 == a[i + 1] {
                return true;
            }
            i += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod longest_row {
    #[requires(rows.len() > 0)]
    #[ensures(forall(|k: usize| k < rows.len() ==> rows[k].len() <= result.len()))]
    #[ensures(exists(|k: usize| k < rows.len() && rows[k].len() == result.len()))]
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
pub mod least_second {
    #[requires(rows.len() > 0 && forall(|k: usize| k < rows.len() ==> rows[k].len() >= 2))]
    #[ensures(exists(|p: usize| p < rows.len() && result == rows[p][0] && forall(|q: usize| q < rows.len() ==> rows[p][1] <= rows[q][1])))]
    pub fn run(rows: &Vec<Vec<i32>>) -> i32 {
        let (mut best, mut i) = (0, 1);
        while i < rows.len() {
            if rows[i][1] < rows[best][1] {
                best = i;
            }
            i += 1;
        }
        rows[best][0]
    }
}

#[stipula::contracts]
pub mod even_odd_product {
    #[spec]
    fn is_first(a: &[u32], at: usize, parity: u32) -> bool {
        at < a.len() && a[at] % 2 == parity && forall(|k: usize| k >= at || a[k] % 2 != parity)
    }
    #[requires(exists(|k: usize| k < a.len() && a[k] % 2 == 0) && exists(|k: usize| k < a.len() && a[k] % 2 == 1))]
    #[ensures(is_first(a, result.0, 0) && is_first(a, result.1, 1))]
    pub fn run(a: &[u32]) -> (usize, usize) {
        let mut e = 0;
        while e < a.len() {
            if a[e] % 2 == 0 {
                break;
            }
            e += 1;
        }
        let mut o = 0;
        while o < a.len() && a[o] % 2 == 0 {
            o += 1;
        }
        (e, o)
    }
}

#[stipula::contracts]
pub mod digits_only {
    #[ensures(result == forall(|k: usize| k < s.len() ==> s[k] >= 48 && s[k] <= 57))]
    pub fn run(s: &[u8]) -> bool {
        let mut ok = true;
        let mut i = 0;
        while i < s.len() {
            ok = ok && s[i].is_ascii_digit();
            i += 1;
        }
        ok
    }
}

#[stipula::contracts]
pub mod two_decimals {
    #[ensures(result == exists(|k: usize| k < s.len() && s[k] == 46 && s.len() - k - 1 == 2))]
    pub fn run(s: &[u8]) -> bool {
        let mut i = 0;
        while i < s.len() {
            if s[i] == 46 && s.len() - i - 1 == 2 {
                return true;
            }
            i += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod last_position {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(match result { Some(at) => at < a.len() && a[at] == x && forall(|k: usize| at < k && k < a.len() ==> a[k] != x), None => !a.contains(&x) })]
    pub fn run(a: &[i32], x: i32) -> Option<usize> {
        let mut found = None;
        for i in 0..a.len() {
            if a[i] == x {
                found = Some(i);
            }
        }
        found
    }
}

#[stipula::contracts]
pub mod replace_in_place {
    #[ensures(a.len() == old(a.len()))]
    #[ensures(forall(|k: usize| k < a.len() && old(a)[k] > limit ==> a[k] == -1))]
    #[ensures(forall(|k: usize| k < a.len() && old(a)[k] <= limit ==> a[k] == old(a)[k]))]
    pub fn run(a: &mut Vec<i32>, limit: i32) {
        let mut i = 0;
        while i < a.len() {
            if a[i] > limit {
                a[i] = -1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod add_four {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] <= 0x7FFF_FFFB))]
    #[ensures(a.len() == old(a.len()) && forall(|k: usize| k < a.len() ==> a[k] == old(a)[k] + 4))]
    pub fn run(a: &mut Vec<i32>) {
        let mut i = 0;
        let n = a.len();
        while i < n {
            a[i] = a[i] + 4;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod lower_bound {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result <= a.len() && forall(|k: usize| k < result ==> a[k] < key) && forall(|k: usize| result <= k && k < a.len() ==> a[k] >= key))]
    pub fn run(a: &[i32], key: i32) -> usize {
        let (mut lo, mut hi) = (0, a.len());
        while lo < hi {
            let mid = lo + (hi - lo) / 2;
            if a[mid] < key {
                lo = mid + 1;
            } else {
                hi = mid;
            }
        }
        lo
    }
}

#[stipula::contracts]
pub mod delete_at {
    #[requires(at < a.len())]
    #[ensures(a.len() == old(a.len()) && forall(|k: usize| k < at ==> a[k] == old(a)[k]) && forall(|k: usize| at <= k && k + 1 < a.len() ==> a[k] == old(a)[k + 1]))]
    pub fn run(a: &mut [u8], at: usize) {
        let mut i = at;
        while i + 1 < a.len() {
            a[i] = a[i + 1];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod copy_part {
    #[requires(from + n <= src.len() && to + n <= dst.len())]
    #[ensures(result.len() == dst.len() && result[..to] == dst[..to] && result[to + n..] == dst[to + n..] && result[to..to + n] == src[from..from + n])]
    pub fn run(src: &[i32], from: usize, dst: &[i32], to: usize, n: usize) -> Vec<i32> {
        let mut out = dst.to_vec();
        let mut i = 0;
        while i < n {
            out[to + i] = src[from + i];
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod max_from_both_ends {
    #[requires(a.len() > 0)]
    #[ensures(result < a.len() && forall(|k: usize| k < a.len() ==> a[k] <= a[result]))]
    pub fn run(a: &[u64]) -> usize {
        let (mut x, mut y) = (0, a.len() - 1);
        while x != y {
            if a[x] <= a[y] {
                x += 1;
            } else {
                y -= 1;
            }
        }
        x
    }
}

#[stipula::contracts]
pub mod palindrome {
    #[ensures(result == forall(|k: usize| k < s.len() ==> s[k] == s[s.len() - 1 - k]))]
    pub fn run(s: &[u8]) -> bool {
        if s.is_empty() {
            return true;
        }
        let (mut i, mut j) = (0, s.len() - 1);
        while i < j {
            if s[i] != s[j] {
                return false;
            }
            i += 1;
            j -= 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod close_elements {
    #[ensures(result == exists(|p: usize, q: usize| p < q && q < a.len() && a[p] - a[q] < t && a[q] - a[p] < t))]
    pub fn run(a: &[i32], t: i64) -> bool {
        for i in 0..a.len() {
            for j in 0..a.len() {
                if i != j && (a[i] as i64 - a[j] as i64).abs() < t {
                    return true;
                }
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod intersperse {
    #[ensures(result.len() == if a.is_empty() { 0 } else { 2 * a.len() - 1 })]
    #[ensures(forall(|k: usize| k < result.len() && k % 2 == 0 ==> result[k] == a[k / 2]))]
    #[ensures(forall(|k: usize| k < result.len() && k % 2 == 1 ==> result[k] == x))]
    pub fn run(a: &[i32], x: i32) -> Vec<i32> {
        let mut out = Vec::new();
        for i in 0..a.len() {
            if i > 0 {
                out.push(x);
            }
            out.push(a[i]);
        }
        out
    }
}

#[stipula::contracts]
pub mod derivative {
    #[requires(0 < a.len() && a.len() < 1000)]
    #[ensures(result.len() == a.len() - 1 && forall(|k: usize| k < result.len() ==> result[k] == (k + 1) * a[k + 1]))]
    pub fn run(a: &[u32]) -> Vec<u64> {
        let mut out = Vec::new();
        let mut i = 1;
        while i < a.len() {
            out.push(a[i] as u64 * i as u64);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod largest_divisor {
    #[requires(n > 1)]
    #[ensures(1 <= result && result < n && n % result == 0 && forall(|k: u32| result < k && k < n ==> n % k != 0))]
    pub fn run(n: u32) -> u32 {
        let mut d = n - 1;
        while d > 1 {
            if n % d == 0 {
                return d;
            }
            d -= 1;
        }
        1
    }
}

#[stipula::contracts]
pub mod prefix_sums {
    #[spec]
    #[decreases(n)]
    fn total(a: &[u16], n: usize) -> int {
        if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] }
    }
    #[requires(a.len() < 60000)]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < a.len() ==> result[k] == total(a, k + 1)))]
    pub fn run(a: &[u16]) -> Vec<u32> {
        let mut out = Vec::new();
        let mut sum = 0;
        for &x in a {
            sum += x as u32;
            out.push(sum);
        }
        out
    }
}

#[stipula::contracts]
pub mod merge {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && forall(|p: usize, q: usize| p < q && q < b.len() ==> b[p] <= b[q]))]
    #[ensures(result.len() == a.len() + b.len() && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] <= result[q]))]
    pub fn run(a: &[i32], b: &[i32]) -> Vec<i32> {
        let (mut i, mut j, mut out) = (0, 0, Vec::new());
        while i < a.len() || j < b.len() {
            if j == b.len() || (i < a.len() && a[i] <= b[j]) {
                out.push(a[i]);
                i += 1;
            } else {
                out.push(b[j]);
                j += 1;
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod three_colours {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] <= 2))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    pub fn run(a: &mut [u8]) {
        let (mut lo, mut i, mut hi) = (0, 0, a.len());
        while i < hi {
            if a[i] == 0 {
                a.swap(lo, i);
                lo += 1;
                i += 1;
            } else if a[i] == 2 {
                hi -= 1;
                a.swap(i, hi);
            } else {
                i += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod two_way_sort {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> !a[p] || a[q]))]
    #[ensures(permutation(a, old(a)))]
    pub fn run(a: &mut [bool]) {
        let (mut i, mut j) = (0, a.len());
        while i < j {
            if !a[i] {
                i += 1;
            } else if a[j - 1] {
                j -= 1;
            } else {
                a.swap(i, j - 1);
                i += 1;
                j -= 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod zeros_to_end {
    #[ensures(result <= a.len() && forall(|k: usize| k < result ==> a[k] != 0) && forall(|k: usize| result <= k && k < a.len() ==> a[k] == 0))]
    pub fn run(a: &mut [i32]) -> usize {
        let mut w = 0;
        for r in 0..a.len() {
            if a[r] != 0 {
                a[w] = a[r];
                w += 1;
            }
        }
        for k in w..a.len() {
            a[k] = 0;
        }
        w
    }
}

#[stipula::contracts]
pub mod smallest_missing {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && a.len() < 1000)]
    #[ensures(!a.contains(&result) && forall(|v: u32| v < result ==> a.contains(&v)))]
    pub fn run(a: &[u32]) -> u32 {
        let mut v = 0;
        for i in 0..a.len() {
            if a[i] > v {
                break;
            }
            if a[i] == v {
                v += 1;
            }
        }
        v
    }
}

#[stipula::contracts]
pub mod triangle {
    #[spec]
    #[decreases(n)]
    fn tri(n: u32) -> int {
        if n == 0 { 0 } else { n + tri(n - 1) }
    }
    #[requires(tri(n) < 0x1_0000_0000)]
    #[ensures(result == tri(n))]
    pub fn run(n: u32) -> u32 {
        let (mut sum, mut i) = (0, 0);
        while i < n {
            i += 1;
            sum += i;
        }
        sum
    }
}

#[stipula::contracts]
pub mod fibonacci_pair {
    #[spec]
    #[decreases(n)]
    fn fib(n: u32) -> int {
        if n == 0 {
            0
        } else if n == 1 {
            1
        } else {
            fib(n - 2) + fib(n - 1)
        }
    }
    #[requires(fib(n) <= u64::MAX)]
    #[ensures(result == fib(n))]
    pub fn run(n: u32) -> u64 {
        if n == 0 {
            return 0;
        }
        let (mut prev, mut cur, mut i) = (0, 1, 1);
        while i < n {
            i += 1;
            let next = cur + prev;
            prev = cur;
            cur = next;
        }
        cur
    }
}

#[stipula::contracts]
pub mod bounded_then_summed {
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
        let mut sum = 0;
        while i < n as usize {
            sum += a[i];
            i += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod cells_brs_wide {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 5 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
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
                sum[0] = sum[0] + a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_min_max {
    #[requires(n > 0 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 0)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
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
pub mod cells_least {
    #[requires(n > 0 && a.len() == n && m.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] <= m[0]))]
    pub fn run(a: &mut Vec<i32>, m: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        while i < n as usize {
            if a[i] < m[0] {
                a[i] = a[i];
            } else {
                a[i] = m[0];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_three_arrays {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && c.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 3 * n)]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, c: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        sum[0] = 0;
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
            b[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
        i = 0;
        while i < n as usize {
            c[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            sum[0] = sum[0] + c[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_if {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 5 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        sum[0] = 0;
        while i < n as usize {
            a[i] = 1;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] == 1 {
                a[i] = a[i] + 4;
            } else {
                a[i] = a[i] - 1;
            }
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] == 5 {
                sum[0] = sum[0] + a[i];
            } else {
                sum[0] = sum[0] * a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_sum_back {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == n + 2))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        sum[0] = 0;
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
            a[i] = a[i] + sum[0];
            i += 1;
        }
        i = 0;
        while i < n as usize {
            b[i] = a[i] + 1;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_down {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 0))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        sum[0] = 0;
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
            sum[0] = sum[0] - a[i];
            i += 1;
        }
        i = 0;
        while i < n as usize {
            a[i] = sum[0];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_cubes {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && c.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> c[k] == k * k * k))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, c: &mut Vec<i64>, n: usize) {
        a[0] = 6;
        b[0] = 1;
        c[0] = 0;
        for i in 1..n {
            a[i] = a[i - 1] + 6;
        }
        for i in 1..n {
            b[i] = b[i - 1] + a[i - 1];
        }
        for i in 1..n {
            c[i] = c[i - 1] + b[i - 1];
        }
    }
}

#[stipula::contracts]
pub mod cells_nested {
    #[requires(n > 0 && n < 100 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == n))]
    pub fn run(a: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            a[i] = 0;
        }
        for _ in 0..n {
            for j in 0..n {
                a[j] += 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod identity_matrix {
    #[ensures(result.len() == n && forall(|p: usize| p < n ==> result[p].len() == n))]
    #[ensures(forall(|p: usize, q: usize| p < n && q < n ==> result[p][q] == if p == q { 1 } else { 0 }))]
    pub fn run(n: usize) -> Vec<Vec<u8>> {
        let mut m = Vec::new();
        for i in 0..n {
            let mut row = Vec::new();
            for j in 0..n {
                row.push(if i == j { 1 } else { 0 });
            }
            m.push(row);
        }
        m
    }
}

#[stipula::contracts]
pub mod longest_run {
    #[ensures(result.0 + result.1 <= a.len() && forall(|k: usize| result.0 <= k && k < result.0 + result.1 ==> a[k] == 0))]
    pub fn run(a: &[i32]) -> (usize, usize) {
        let (mut at, mut best, mut run) = (0, 0, 0);
        for i in 0..a.len() {
            if a[i] == 0 {
                run += 1;
                if run > best {
                    best = run;
                    at = i + 1 - run;
                }
            } else {
                run = 0;
            }
        }
        (at, best)
    }
}

#[stipula::contracts]
pub mod filter_exact {
    #[spec]
    #[decreases(n)]
    fn before(a: &[u64], n: usize) -> int {
        if n == 0 { 0 } else { before(a, n - 1) + if a[n - 1] % 3 == 0 { 1 } else { 0 } }
    }
    #[requires(out.is_empty())]
    #[ensures(out.len() == before(a, a.len()) && forall(|k: usize| k < a.len() && a[k] % 3 == 0 ==> out[before(a, k)] == a[k]))]
    pub fn run(a: &[u64], out: &mut Vec<u64>) {
        let mut i = 0;
        while i < a.len() {
            if a[i] % 3 == 0 {
                out.push(a[i]);
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod insertion_by_swaps {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(permutation(a, old(a)))]
    pub fn run(a: &mut [u32]) {
        let mut i = 1;
        while i < a.len() {
            let mut j = i;
            while j > 0 && a[j - 1] > a[j] {
                a.swap(j - 1, j);
                j -= 1;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod starts_with {
    #[ensures(result == (p.len() <= s.len() && s[..p.len()] == p[..]))]
    pub fn run(s: &[u8], p: &[u8]) -> bool {
        if p.len() > s.len() {
            return false;
        }
        let mut i = 0;
        while i < p.len() {
            if s[i] != p[i] {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod least_even_with_index {
    #[ensures(match result { Some((v, at)) => at < a.len() && a[at] == v && v % 2 == 0 && forall(|k: usize| k < a.len() && a[k] % 2 == 0 ==> v <= a[k]) && forall(|k: usize| k < at ==> a[k] != v), None => forall(|k: usize| k < a.len() ==> a[k] % 2 == 1) })]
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
