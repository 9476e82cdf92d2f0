// Array tasks with full specifications and no invariants, written by a model in the styles of public benchmarks.
// Each unit is one task.

#[stipula::contracts]
pub mod pairwise_greater {
    #[requires(a.len() == b.len())]
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] == (a[k] > b[k])))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<bool> {
        let mut out = Vec::with_capacity(a.len());
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] > b[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod multiples_kept {
    #[requires(m > 0)]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] % m == 0 && a.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < a.len() && a[k] % m == 0 ==> result.contains(&a[k])))]
    pub fn run(a: &Vec<u32>, m: u32) -> Vec<u32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if a[i] % m == 0 {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod union_without_repeats {
    #[ensures(result == exists(|k: usize| k < a.len() && a[k] == x))]
    fn has(a: &Vec<i32>, x: i32) -> bool {
        let mut i = 0;
        while i < a.len() {
            if a[i] == x {
                return true;
            }
            i += 1;
        }
        false
    }
    #[ensures(forall(|k: usize| k < a.len() ==> result.contains(&a[k])))]
    #[ensures(forall(|k: usize| k < b.len() ==> result.contains(&b[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if !has(&out, a[i]) {
                out.push(a[i]);
            }
            i += 1;
        }
        let mut j = 0;
        while j < b.len() {
            if !has(&out, b[j]) {
                out.push(b[j]);
            }
            j += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod vowels_counted {
    #[spec]
    fn is_vowel(c: u8) -> bool {
        c == 97 || c == 101 || c == 105 || c == 111 || c == 117
    }
    #[spec]
    #[decreases(s.len())]
    fn vowels(s: &[u8]) -> int {
        if s.len() == 0 { 0 } else { vowels(&s[..s.len() - 1]) + if is_vowel(s[s.len() - 1]) { 1 } else { 0 } }
    }
    #[ensures(result == vowels(s) && result <= s.len())]
    pub fn run(s: &[u8]) -> usize {
        let (mut n, mut i) = (0, 0);
        while i < s.len() {
            let c = s[i];
            if c == 97 || c == 101 || c == 105 || c == 111 || c == 117 {
                n += 1;
            }
            i += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod letters_rotated {
    #[spec]
    fn turned(c: u8) -> int {
        if c >= 97 && c <= 122 { (c - 97 + 13) % 26 + 97 } else { c as int }
    }
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> result[k] == turned(s[k])))]
    pub fn run(s: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        for i in 0..s.len() {
            if s[i] >= 97 && s[i] <= 109 {
                out.push(s[i] + 13);
            } else if s[i] >= 110 && s[i] <= 122 {
                out.push(s[i] - 13);
            } else {
                out.push(s[i]);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod first_even_and_odd {
    #[requires(exists(|k: usize| k < a.len() && a[k] % 2 == 0) && exists(|k: usize| k < a.len() && a[k] % 2 == 1))]
    #[ensures(result.0 < a.len() && a[result.0] % 2 == 0 && forall(|k: usize| k < result.0 ==> a[k] % 2 == 1))]
    #[ensures(result.1 < a.len() && a[result.1] % 2 == 1 && forall(|k: usize| k < result.1 ==> a[k] % 2 == 0))]
    pub fn run(a: &Vec<u32>) -> (usize, usize) {
        let mut e = 0;
        while e < a.len() {
            if a[e] % 2 == 0 {
                break;
            }
            e += 1;
        }
        let mut o = 0;
        while o < a.len() {
            if a[o] % 2 == 1 {
                break;
            }
            o += 1;
        }
        (e, o)
    }
}

#[stipula::contracts]
pub mod row_minima {
    #[requires(forall(|r: usize| r < m.len() ==> m[r].len() > 0))]
    #[ensures(result.len() == m.len())]
    #[ensures(forall(|r: usize, c: usize| r < m.len() && c < m[r].len() ==> result[r] <= m[r][c]))]
    pub fn run(m: &Vec<Vec<i32>>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut r = 0;
        while r < m.len() {
            let mut least = m[r][0];
            let mut c = 1;
            while c < m[r].len() {
                if m[r][c] < least {
                    least = m[r][c];
                }
                c += 1;
            }
            out.push(least);
            r += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod is_subset {
    #[ensures(result == forall(|p: usize| p < a.len() ==> exists(|q: usize| q < b.len() && b[q] == a[p])))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> bool {
        let mut i = 0;
        while i < a.len() {
            let mut found = false;
            let mut j = 0;
            while j < b.len() {
                if b[j] == a[i] {
                    found = true;
                }
                j += 1;
            }
            if !found {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod differs_in_one_place {
    #[requires(a.len() == b.len())]
    #[ensures(result ==> exists(|p: usize| p < a.len() && a[p] != b[p] && forall(|q: usize| q < a.len() && q != p ==> a[q] == b[q])))]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>) -> bool {
        let mut i = 0;
        while i < a.len() && a[i] == b[i] {
            i += 1;
        }
        if i == a.len() {
            return false;
        }
        let mut j = i + 1;
        while j < a.len() {
            if a[j] != b[j] {
                return false;
            }
            j += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod alternating_sum {
    #[spec]
    #[decreases(n)]
    fn alternating(s: &[i32], n: usize) -> int {
        if n == 0 {
            0
        } else if n % 2 == 1 {
            alternating(s, n - 1) + s[n - 1]
        } else {
            alternating(s, n - 1) - s[n - 1]
        }
    }
    #[requires(a.len() < 100000)]
    #[ensures(result == alternating(a, a.len()))]
    pub fn run(a: &Vec<i32>) -> i64 {
        let (mut s, mut i) = (0i64, 0);
        while i < a.len() {
            if i % 2 == 0 {
                s += a[i] as i64;
            } else {
                s -= a[i] as i64;
            }
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod each_twice {
    #[requires(a.len() < 1000000)]
    #[ensures(result.len() == 2 * a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k / 2]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i]);
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod spliced_in {
    #[requires(at <= a.len())]
    #[ensures(result.len() == a.len() + b.len())]
    #[ensures(forall(|k: usize| k < at ==> result[k] == a[k]))]
    #[ensures(forall(|k: usize| k < b.len() ==> result[at + k] == b[k]))]
    #[ensures(forall(|k: usize| at <= k && k < a.len() ==> result[k + b.len()] == a[k]))]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>, at: usize) -> Vec<u8> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < at {
            out.push(a[i]);
            i += 1;
        }
        let mut j = 0;
        while j < b.len() {
            out.push(b[j]);
            j += 1;
        }
        while i < a.len() {
            out.push(a[i]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod halves_exchanged {
    #[requires(a.len() % 2 == 0)]
    #[ensures(a.len() == old(a).len())]
    #[ensures(forall(|k: usize| k < a.len() / 2 ==> a[k] == old(a)[k + a.len() / 2] && a[k + a.len() / 2] == old(a)[k]))]
    pub fn run(a: &mut Vec<i32>) {
        let h = a.len() / 2;
        let mut i = 0;
        while i < h {
            let t = a[i];
            a[i] = a[i + h];
            a[i + h] = t;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod absolute_in_place {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] > i32::MIN))]
    #[ensures(a.len() == old(a).len())]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] >= 0 && (a[k] == old(a)[k] || a[k] == -old(a)[k])))]
    pub fn run(a: &mut Vec<i32>) {
        let mut i = 0;
        while i < a.len() {
            if a[i] < 0 {
                a[i] = -a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod upper_bound {
    #[requires(forall(|p: usize, q: usize| p <= q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result <= a.len() && forall(|k: usize| k < result ==> a[k] <= x) && forall(|k: usize| result <= k && k < a.len() ==> a[k] > x))]
    pub fn run(a: &Vec<u64>, x: u64) -> usize {
        let (mut lo, mut n) = (0, a.len());
        while n > 0 {
            let half = n / 2;
            if a[lo + half] <= x {
                lo += half + 1;
                n -= half + 1;
            } else {
                n = half;
            }
        }
        lo
    }
}

#[stipula::contracts]
pub mod descending_by_selection {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] >= a[q]))]
    #[ensures(permutation(a, old(a)))]
    pub fn run(a: &mut Vec<i32>) {
        let n = a.len();
        let mut i = 0;
        while i + 1 < n {
            let mut best = i;
            let mut j = n - 1;
            while j > i {
                if a[j] > a[best] {
                    best = j;
                }
                j -= 1;
            }
            if best != i {
                a.swap(i, best);
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod leaders {
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|p: usize| p < a.len() ==> result[p] == forall(|q: usize| p < q && q < a.len() ==> a[q] < a[p])))]
    pub fn run(a: &Vec<i32>) -> Vec<bool> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            let mut leads = true;
            let mut j = i + 1;
            while j < a.len() {
                if a[j] >= a[i] {
                    leads = false;
                }
                j += 1;
            }
            out.push(leads);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod widest_step {
    #[requires(a.len() >= 2)]
    #[ensures(forall(|k: usize| k + 1 < a.len() ==> a[k + 1] - a[k] <= result))]
    #[ensures(exists(|k: usize| k + 1 < a.len() && a[k + 1] - a[k] == result))]
    pub fn run(a: &Vec<i32>) -> i64 {
        let mut best = a[1] as i64 - a[0] as i64;
        let mut i = 2;
        while i < a.len() {
            let d = a[i] as i64 - a[i - 1] as i64;
            if d > best {
                best = d;
            }
            i += 1;
        }
        best
    }
}

#[stipula::contracts]
pub mod is_perfect_square {
    #[ensures(result == exists(|r: u32| r * r == n))]
    #[requires(n < 1000000)]
    pub fn run(n: u32) -> bool {
        let mut i = 0u32;
        while i <= n && i < 1000 {
            if i * i == n {
                return true;
            }
            i += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod greatest_common_by_trial {
    #[requires(a > 0 && b > 0 && a < 1000000)]
    #[ensures(result > 0 && a % result == 0 && b % result == 0)]
    #[ensures(forall(|d: u32| result < d && d <= a ==> a % d != 0 || b % d != 0))]
    pub fn run(a: u32, b: u32) -> u32 {
        let (mut best, mut d) = (1, 2);
        while d <= a {
            if a % d == 0 && b % d == 0 {
                best = d;
            }
            d += 1;
        }
        best
    }
}

#[stipula::contracts]
pub mod lucas_numbers {
    #[spec]
    #[decreases(n)]
    fn lucas(n: u32) -> int {
        if n == 0 {
            2
        } else if n == 1 {
            1
        } else {
            lucas(n - 1) + lucas(n - 2)
        }
    }
    #[requires(n >= 1 && lucas(n) <= u64::MAX && n < 1000)]
    #[ensures(result == lucas(n))]
    pub fn run(n: u32) -> u64 {
        let (mut before, mut now, mut i) = (2u64, 1u64, 1);
        while i < n {
            let next = before + now;
            before = now;
            now = next;
            i += 1;
        }
        now
    }
}

#[stipula::contracts]
pub mod trailing_zeros_dropped {
    #[ensures(a.len() <= old(a).len() && (a.len() == 0 || a[a.len() - 1] != 0))]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] == old(a)[k]))]
    #[ensures(forall(|k: usize| a.len() <= k && k < old(a).len() ==> old(a)[k] == 0))]
    pub fn run(a: &mut Vec<u32>) {
        while a.len() > 0 && a[a.len() - 1] == 0 {
            a.pop();
        }
    }
}

#[stipula::contracts]
pub mod is_symmetric {
    #[requires(forall(|r: usize| r < m.len() ==> m[r].len() == m.len()))]
    #[ensures(result == forall(|r: usize, c: usize| r < m.len() && c < m.len() ==> m[r][c] == m[c][r]))]
    pub fn run(m: &Vec<Vec<i32>>) -> bool {
        let mut r = 0;
        while r < m.len() {
            let mut c = 0;
            while c < m.len() {
                if m[r][c] != m[c][r] {
                    return false;
                }
                c += 1;
            }
            r += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod split_by_sign {
    #[ensures(result.0.len() + result.1.len() == a.len())]
    #[ensures(forall(|k: usize| k < result.0.len() ==> result.0[k] < 0) && forall(|k: usize| k < result.1.len() ==> result.1[k] >= 0))]
    #[ensures(forall(|k: usize| k < a.len() ==> result.0.contains(&a[k]) || result.1.contains(&a[k])))]
    pub fn run(a: &Vec<i32>) -> (Vec<i32>, Vec<i32>) {
        let (mut low, mut high) = (Vec::new(), Vec::new());
        let mut i = 0;
        while i < a.len() {
            if a[i] < 0 {
                low.push(a[i]);
            } else {
                high.push(a[i]);
            }
            i += 1;
        }
        (low, high)
    }
}

#[stipula::contracts]
pub mod arithmetic_progression {
    #[requires(n <= 1000 && -1000 <= step && step <= 1000)]
    #[ensures(result.len() == n && forall(|k: usize| k < n ==> result[k] == first + k * step))]
    pub fn run(first: i32, step: i32, n: usize) -> Vec<i64> {
        let mut out = Vec::new();
        let mut x = first as i64;
        while out.len() < n {
            out.push(x);
            x += step as i64;
        }
        out
    }
}

#[stipula::contracts]
pub mod hamming_distance {
    #[spec]
    #[decreases(a.len() - i)]
    fn apart(a: &[u8], b: &[u8], i: usize) -> int {
        if i >= a.len() { 0 } else { apart(a, b, i + 1) + if a[i] != b[i] { 1 } else { 0 } }
    }
    #[requires(a.len() == b.len())]
    #[ensures(result == apart(a, b, 0))]
    pub fn run(a: &[u8], b: &[u8]) -> usize {
        let mut d = 0;
        for i in 0..a.len() {
            if a[i] != b[i] {
                d += 1;
            }
        }
        d
    }
}

#[stipula::contracts]
pub mod common_suffix {
    #[ensures(result <= a.len() && result <= b.len())]
    #[ensures(forall(|k: usize| k < result ==> a[a.len() - 1 - k] == b[b.len() - 1 - k]))]
    #[ensures(result == a.len() || result == b.len() || a[a.len() - 1 - result] != b[b.len() - 1 - result])]
    pub fn run(a: &Vec<u8>, b: &Vec<u8>) -> usize {
        let (mut i, mut j) = (a.len(), b.len());
        while i > 0 && j > 0 && a[i - 1] == b[j - 1] {
            i -= 1;
            j -= 1;
        }
        a.len() - i
    }
}

#[stipula::contracts]
pub mod sorted_lists_meet {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[requires(forall(|p: usize, q: usize| p < q && q < b.len() ==> b[p] <= b[q]))]
    #[ensures(result == exists(|p: usize, q: usize| p < a.len() && q < b.len() && a[p] == b[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> bool {
        let (mut i, mut j) = (0, 0);
        while i < a.len() && j < b.len() {
            if a[i] == b[j] {
                return true;
            }
            if a[i] < b[j] {
                i += 1;
            } else {
                j += 1;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod shifted_right {
    #[requires(a.len() > 0)]
    #[ensures(a.len() == old(a).len() && a[0] == x && forall(|k: usize| 0 < k && k < a.len() ==> a[k] == old(a)[k - 1]))]
    #[ensures(result == old(a)[a.len() - 1])]
    pub fn run(a: &mut Vec<i32>, x: i32) -> i32 {
        let mut carry = x;
        let mut i = 0;
        while i < a.len() {
            let next = a[i];
            a[i] = carry;
            carry = next;
            i += 1;
        }
        carry
    }
}

#[stipula::contracts]
pub mod sum_of_positives_bounded {
    #[requires(a.len() <= 1000 && forall(|k: usize| k < a.len() ==> a[k] <= 1000))]
    #[ensures(result >= 0 && result <= 1000 * a.len() && forall(|k: usize| k < a.len() ==> a[k] <= result))]
    pub fn run(a: &Vec<i32>) -> i32 {
        let (mut s, mut i) = (0, 0);
        while i < a.len() {
            if a[i] > 0 {
                s += a[i];
            }
            i += 1;
        }
        s
    }
}

#[stipula::contracts]
pub mod nth_occurrence_exists {
    #[ensures(match result { Some((p, q)) => p < q && q < a.len() && a[p] == x && a[q] == x, None => forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] != x || a[q] != x) })]
    pub fn run(a: &Vec<i32>, x: i32) -> Option<(usize, usize)> {
        let mut first: Option<usize> = None;
        let mut i = 0;
        while i < a.len() {
            if a[i] == x {
                match first {
                    Some(p) => return Some((p, i)),
                    None => first = Some(i),
                }
            }
            i += 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod cells_three_then_seven {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 7 * n)]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: usize) {
        let mut i = 0;
        while i < n {
            a[i] = 3;
            i += 1;
        }
        i = 0;
        while i < n {
            b[i] = a[i] + 1;
            i += 1;
        }
        i = 0;
        while i < n {
            if i == 0 {
                sum[0] = 0;
            }
            sum[0] = sum[0] + a[i] + b[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_at_most_by_sixes {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 6 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: usize) {
        let mut i = 0;
        while i < n {
            if i % 6 == 0 {
                a[i] = 6;
            } else {
                a[i] = 0;
            }
            i += 1;
        }
        i = 0;
        while i < n {
            if i == 0 {
                sum[0] = a[0];
            } else {
                sum[0] = sum[0] + a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_odd_then_squares {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == (k + 1) * (k + 1)))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, n: usize) {
        a[0] = 1;
        let mut i = 1;
        while i < n {
            a[i] = a[i - 1] + 2;
            i += 1;
        }
        b[0] = 1;
        i = 1;
        while i < n {
            b[i] = b[i - 1] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_sum_taken_back {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 2 - 2 * n))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: usize) {
        sum[0] = 0;
        let mut i = 0;
        while i < n {
            a[i] = 2;
            i += 1;
        }
        i = 0;
        while i < n {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < n {
            a[i] = a[i] - sum[0];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_dead_branch {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 5 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: usize) {
        sum[0] = 0;
        let mut i = 0;
        while i < n {
            a[i] = 2;
            i += 1;
        }
        i = 0;
        while i < n {
            if a[i] == 2 {
                a[i] = a[i] + 3;
            } else {
                a[i] = a[i] - 7;
            }
            i += 1;
        }
        i = 0;
        while i < n {
            sum[0] = sum[0] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_index_plus_size {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(2 * sum[0] == n * (3 * n - 1))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, sum: &mut Vec<i64>, n: usize) {
        sum[0] = 0;
        let mut i = 0;
        while i < n {
            a[i] = i as i64;
            i += 1;
        }
        i = 0;
        while i < n {
            b[i] = a[i] + n as i64;
            i += 1;
        }
        i = 0;
        while i < n {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_least_of_two {
    #[requires(a.len() == n && b.len() == n && c.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> c[k] <= a[k] && c[k] <= b[k] && c[k] <= 100))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>, c: &mut Vec<i32>, n: usize) {
        let mut i = 0;
        while i < n {
            c[i] = a[i];
            i += 1;
        }
        i = 0;
        while i < n {
            if b[i] < c[i] {
                c[i] = b[i];
            }
            i += 1;
        }
        i = n;
        while i > 0 {
            i -= 1;
            if c[i] > 100 {
                c[i] = 100;
            }
        }
    }
}

#[stipula::contracts]
pub mod pushed_then_doubled {
    #[requires(n < 10000)]
    #[ensures(result.len() == n && forall(|k: usize| k < n ==> result[k] == 2 * (n - k)))]
    pub fn run(n: u32) -> Vec<u32> {
        let mut v = Vec::new();
        let mut left = n;
        while left > 0 {
            v.push(left);
            left -= 1;
        }
        let mut i = 0;
        while i < v.len() {
            v[i] = v[i] * 2;
            i += 1;
        }
        v
    }
}

#[stipula::contracts]
pub mod compacted_in_place {
    #[ensures(result <= a.len() && a.len() == old(a).len())]
    #[ensures(forall(|k: usize| k < result ==> a[k] != x && old(a).contains(&a[k])))]
    pub fn run(a: &mut Vec<i32>, x: i32) -> usize {
        let (mut kept, mut i) = (0, 0);
        while i < a.len() {
            if a[i] != x {
                a[kept] = a[i];
                kept += 1;
            }
            i += 1;
        }
        kept
    }
}
