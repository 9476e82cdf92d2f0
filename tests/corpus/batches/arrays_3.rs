// Array tasks with full specifications and no invariants, written by a model. Each unit is one task.

#[stipula::contracts]
pub mod cubes_in_range {
    #[requires(forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] * a[k] && a[k] * a[k] <= i32::MAX && i32::MIN <= a[k] * a[k] * a[k] && a[k] * a[k] * a[k] <= i32::MAX))]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] == a[k] * a[k] * a[k]))]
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
pub mod elementwise_modulo {
    #[requires(a.len() == b.len() && forall(|k: usize| k < b.len() ==> b[k] != 0))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k] % b[k]))]
    pub fn run(a: &Vec<u32>, b: &Vec<u32>) -> Vec<u32> {
        let mut out = Vec::new();
        let mut at = 0;
        while at != a.len() {
            out.push(a[at] % b[at]);
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod pairwise_sums {
    #[requires(a.len() % 2 == 0 && forall(|k: usize| k < a.len() / 2 ==> a[2 * k] + a[2 * k + 1] <= u32::MAX))]
    #[ensures(result.len() == a.len() / 2 && forall(|k: usize| k < result.len() ==> result[k] == a[2 * k] + a[2 * k + 1]))]
    pub fn run(a: &Vec<u32>) -> Vec<u32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            out.push(a[i] + a[i + 1]);
            i += 2;
        }
        out
    }
}

#[stipula::contracts]
pub mod swap_ends {
    #[requires(a.len() > 0)]
    #[ensures(result.len() == a.len() && result[0] == a[a.len() - 1] && result[a.len() - 1] == a[0])]
    #[ensures(forall(|k: usize| 0 < k && k + 1 < a.len() ==> result[k] == a[k]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            if i == 0 {
                out.push(a[a.len() - 1]);
            } else if i == a.len() - 1 {
                out.push(a[0]);
            } else {
                out.push(a[i]);
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod intersection {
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
    #[ensures(forall(|k: usize| k < result.len() ==> a.contains(&result[k]) && b.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < a.len() && b.contains(&a[k]) ==> result.contains(&a[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            let x = a[i];
            if !has(&out, x) {
                if has(b, x) {
                    out.push(x);
                }
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod distinct_values {
    #[ensures(forall(|k: usize| k < a.len() ==> result.contains(&a[k])) && forall(|k: usize| k < result.len() ==> a.contains(&result[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &[u16]) -> Vec<u16> {
        let mut out: Vec<u16> = Vec::new();
        for &x in a {
            let mut seen = false;
            let mut j = 0;
            while j < out.len() {
                if out[j] == x {
                    seen = true;
                }
                j += 1;
            }
            if !seen {
                out.push(x);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod all_equal {
    #[ensures(result == forall(|p: usize, q: usize| p < a.len() && q < a.len() ==> a[p] == a[q]))]
    pub fn run(a: &Vec<u8>) -> bool {
        if a.len() <= 1 {
            return true;
        }
        let mut i = 1;
        while i < a.len() {
            if a[i] != a[0] {
                return false;
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod all_greater {
    #[requires(a.len() == b.len())]
    #[ensures(result == forall(|k: usize| k < a.len() ==> a[k] > b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> bool {
        let mut i = a.len();
        while i > 0 {
            if a[i - 1] <= b[i - 1] {
                return false;
            }
            i -= 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod is_composite {
    #[requires(n >= 2)]
    #[ensures(result == exists(|k: u64| 2 <= k && k < n && n % k == 0))]
    pub fn run(n: u64) -> bool {
        let (mut d, mut found) = (2, false);
        while d < n && !found {
            found = n % d == 0;
            d += 1;
        }
        found
    }
}

#[stipula::contracts]
pub mod shortest_row {
    #[requires(rows.len() > 0)]
    #[ensures(exists(|k: usize| k < rows.len() && result == rows[k].len()) && forall(|k: usize| k < rows.len() ==> result <= rows[k].len()))]
    pub fn run(rows: &Vec<Vec<i32>>) -> usize {
        let mut least = rows[0].len();
        let mut i = 1;
        while i < rows.len() {
            if rows[i].len() < least {
                least = rows[i].len();
            }
            i += 1;
        }
        least
    }
}

#[stipula::contracts]
pub mod last_of_each {
    #[requires(forall(|k: usize| k < rows.len() ==> rows[k].len() > 0))]
    #[ensures(result.len() == rows.len() && forall(|k: usize| k < rows.len() ==> result[k] == rows[k][rows[k].len() - 1]))]
    pub fn run(rows: &Vec<Vec<i32>>) -> Vec<i32> {
        let mut out = Vec::with_capacity(rows.len());
        let mut i = 0;
        while i < rows.len() {
            let row = &rows[i];
            out.push(row[row.len() - 1]);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod rows_added {
    #[requires(a.len() == b.len() && forall(|k: usize| k < a.len() ==> a[k].len() == b[k].len()))]
    #[ensures(result.len() == a.len() && forall(|p: usize| p < a.len() ==> result[p].len() == a[p].len()))]
    #[ensures(forall(|p: usize| p < a.len() ==> forall(|q: usize| q < a[p].len() ==> result[p][q] == a[p][q] + b[p][q])))]
    pub fn run(a: &Vec<Vec<u16>>, b: &Vec<Vec<u16>>) -> Vec<Vec<u32>> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < a.len() {
            let mut row = Vec::new();
            let mut j = 0;
            while j < a[i].len() {
                row.push(a[i][j] as u32 + b[i][j] as u32);
                j += 1;
            }
            out.push(row);
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod replace_blanks {
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> result[k] == if s[k] == 32 || s[k] == 44 || s[k] == 46 { 58 } else { s[k] as int }))]
    pub fn run(s: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        let mut i = 0;
        while i < s.len() {
            match s[i] {
                b' ' | b',' | b'.' => out.push(b':'),
                c => out.push(c),
            }
            i += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod count_digits_from_front {
    #[spec]
    #[decreases(s.len())]
    fn digits(s: &[u8]) -> int {
        if s.is_empty() { 0 } else { (if 48 <= s[0] && s[0] <= 57 { 1 } else { 0 }) + digits(&s[1..]) }
    }
    #[ensures(result == digits(s))]
    pub fn run(s: &[u8]) -> usize {
        let (mut n, mut i) = (0, 0);
        while i < s.len() {
            if s[i].is_ascii_digit() {
                n += 1;
            }
            i += 1;
        }
        n
    }
}

#[stipula::contracts]
pub mod sum_and_product {
    #[spec]
    #[decreases(n)]
    fn sum(a: &[u32], n: usize) -> int {
        if n == 0 { 0 } else { sum(a, n - 1) + a[n - 1] }
    }
    #[spec]
    #[decreases(n)]
    fn product(a: &[u32], n: usize) -> int {
        if n == 0 { 1 } else { product(a, n - 1) * a[n - 1] }
    }
    #[requires(a.len() < 1000 && forall(|k: usize| k <= a.len() ==> product(a, k) <= u64::MAX))]
    #[ensures(result.0 == sum(a, a.len()) && result.1 == product(a, a.len()))]
    pub fn run(a: &[u32]) -> (u64, u64) {
        let (mut s, mut p) = (0, 1);
        for i in 0..a.len() {
            s += a[i] as u64;
            p *= a[i] as u64;
        }
        (s, p)
    }
}

#[stipula::contracts]
pub mod unique_once {
    #[spec]
    #[decreases(n)]
    fn times(a: &[i32], n: usize, x: i32) -> int {
        if n == 0 { 0 } else { times(a, n - 1, x) + if a[n - 1] == x { 1 } else { 0 } }
    }
    #[ensures(result == (times(a, a.len(), x) == 1))]
    pub fn run(a: &[i32], x: i32) -> bool {
        let mut seen = false;
        for i in 0..a.len() {
            if a[i] == x {
                if seen {
                    return false;
                }
                seen = true;
            }
        }
        seen
    }
}

#[stipula::contracts]
pub mod odd_at_odd {
    #[ensures(result == forall(|k: usize| k < a.len() && k % 2 == 1 ==> a[k] % 2 == 1))]
    pub fn run(a: &[u32]) -> bool {
        let mut i = 1;
        while i < a.len() {
            if a[i] % 2 == 0 {
                return false;
            }
            i += 2;
        }
        true
    }
}

#[stipula::contracts]
pub mod rotate_left_in_place {
    #[requires(a.len() > 0)]
    #[ensures(a.len() == old(a.len()) && forall(|k: usize| k < a.len() ==> a[k] == old(a)[(k + 1) % a.len()]))]
    pub fn run(a: &mut Vec<i32>) {
        let first = a[0];
        let n = a.len();
        let mut i = 1;
        while i < n {
            a[i - 1] = a[i];
            i += 1;
        }
        a[n - 1] = first;
    }
}

#[stipula::contracts]
pub mod insert_sorted {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(a.len() == old(a.len()) + 1 && forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && a.contains(&x))]
    pub fn run(a: &mut Vec<i32>, x: i32) {
        a.push(x);
        let mut j = a.len() - 1;
        while j > 0 && a[j - 1] > x {
            a[j] = a[j - 1];
            j -= 1;
        }
        a[j] = x;
    }
}

#[stipula::contracts]
pub mod insert_text {
    #[requires(at <= len && len + text.len() <= line.len())]
    #[ensures(result.len() == line.len() && result[..at] == line[..at] && result[at..at + text.len()] == text[..])]
    #[ensures(forall(|k: usize| at <= k && k < len ==> result[k + text.len()] == line[k]))]
    pub fn run(line: &[u8], len: usize, text: &[u8], at: usize) -> Vec<u8> {
        let mut out = line.to_vec();
        let mut i = len;
        while i > at {
            i -= 1;
            out[i + text.len()] = out[i];
        }
        let mut j = 0;
        while j < text.len() {
            out[at + j] = text[j];
            j += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod signed_binary_search {
    #[requires(a.len() < 100000 && forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result >= -1 && result < a.len() && (result >= 0 ==> a[result as usize] == key) && (result == -1 ==> !a.contains(&key)))]
    pub fn run(a: &[i32], key: i32) -> i32 {
        let (mut lo, mut hi) = (0i32, a.len() as i32 - 1);
        while lo <= hi {
            let mid = (lo + hi) / 2;
            if a[mid as usize] == key {
                return mid;
            } else if a[mid as usize] < key {
                lo = mid + 1;
            } else {
                hi = mid - 1;
            }
        }
        -1
    }
}

#[stipula::contracts]
pub mod sorted_pair_sum {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]) && a.len() > 0)]
    #[ensures(result == exists(|p: usize, q: usize| p < q && q < a.len() && a[p] + a[q] == t))]
    pub fn run(a: &[u16], t: u32) -> bool {
        let (mut i, mut j) = (0, a.len() - 1);
        while i < j {
            let s = a[i] as u32 + a[j] as u32;
            if s == t {
                return true;
            }
            if s < t {
                i += 1;
            } else {
                j -= 1;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod first_pair_with_sum {
    #[requires(exists(|p: usize, q: usize| p < q && q < a.len() && a[p] + a[q] == t) && forall(|k: usize| k < a.len() ==> a[k] < 1000))]
    #[ensures(result.0 < result.1 && result.1 < a.len() && a[result.0] + a[result.1] == t)]
    #[ensures(forall(|p: usize, q: usize| p < result.0 && p < q && q < a.len() ==> a[p] + a[q] != t))]
    pub fn run(a: &[u32], t: u32) -> (usize, usize) {
        let mut i = 0;
        while i < a.len() {
            let mut j = i + 1;
            while j < a.len() {
                if a[i] + a[j] == t {
                    return (i, j);
                }
                j += 1;
            }
            i += 1;
        }
        (0, 0)
    }
}

#[stipula::contracts]
pub mod triple_sums_to_zero {
    #[ensures(result == exists(|p: usize| p < a.len() && exists(|q: usize| q < p && exists(|r: usize| r < q && a[p] + a[q] + a[r] == 0))))]
    pub fn run(a: &[i16]) -> bool {
        for i in 0..a.len() {
            for j in 0..i {
                for k in 0..j {
                    if a[i] as i32 + a[j] as i32 + a[k] as i32 == 0 {
                        return true;
                    }
                }
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod closest_pair {
    #[requires(a.len() >= 2)]
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> result <= (a[p] - a[q]).abs()) && exists(|p: usize, q: usize| p < q && q < a.len() && result == (a[p] - a[q]).abs()))]
    pub fn run(a: &[u32]) -> u32 {
        let mut best = a[0].abs_diff(a[1]);
        for i in 0..a.len() {
            for j in i + 1..a.len() {
                let d = a[i].abs_diff(a[j]);
                if d < best {
                    best = d;
                }
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod all_prefixes {
    #[ensures(result.len() == s.len() && forall(|k: usize| k < s.len() ==> result[k][..] == s[..k + 1]))]
    pub fn run(s: &[u8]) -> Vec<Vec<u8>> {
        let (mut out, mut now) = (Vec::new(), Vec::new());
        for i in 0..s.len() {
            now.push(s[i]);
            out.push(now.clone());
        }
        out
    }
}

#[stipula::contracts]
pub mod pile {
    #[requires(n < 1000)]
    #[ensures(result.len() == n && (n > 0 ==> result[0] == n) && forall(|k: usize| 0 < k && k < n ==> result[k] == result[k - 1] + 2))]
    pub fn run(n: u32) -> Vec<u32> {
        let mut out = Vec::new();
        let mut level = n;
        while out.len() < n as usize {
            out.push(level);
            level += 2;
        }
        out
    }
}

#[stipula::contracts]
pub mod last_descent {
    #[ensures(match result { Some(at) => 0 < at && at < a.len() && a[at] < a[at - 1] && forall(|k: usize| at < k && k < a.len() ==> a[k] >= a[k - 1]), None => forall(|k: usize| 0 < k && k < a.len() ==> a[k] >= a[k - 1]) })]
    pub fn run(a: &[i32]) -> Option<usize> {
        let mut at = None;
        let mut i = 1;
        while i < a.len() {
            if a[i] < a[i - 1] {
                at = Some(i);
            }
            i += 1;
        }
        at
    }
}

#[stipula::contracts]
pub mod extremes_by_sign {
    #[ensures(match result.0 { Some(v) => v < 0 && a.contains(&v) && forall(|k: usize| k < a.len() && a[k] < 0 ==> a[k] <= v), None => forall(|k: usize| k < a.len() ==> a[k] >= 0) })]
    #[ensures(match result.1 { Some(v) => v > 0 && a.contains(&v) && forall(|k: usize| k < a.len() && a[k] > 0 ==> a[k] >= v), None => forall(|k: usize| k < a.len() ==> a[k] <= 0) })]
    pub fn run(a: &[i32]) -> (Option<i32>, Option<i32>) {
        let (mut neg, mut pos): (Option<i32>, Option<i32>) = (None, None);
        for &x in a {
            if x < 0 && (neg.is_none() || x > neg.unwrap()) {
                neg = Some(x);
            }
            if x > 0 && (pos.is_none() || x < pos.unwrap()) {
                pos = Some(x);
            }
        }
        (neg, pos)
    }
}

#[stipula::contracts]
pub mod balanced {
    #[spec]
    #[decreases(n)]
    fn depth(s: &[u8], n: usize) -> int {
        if n == 0 { 0 } else { depth(s, n - 1) + if s[n - 1] == 40 { 1 } else { -1 } }
    }
    #[requires(s.len() < 100000)]
    #[ensures(result == (depth(s, s.len()) == 0 && forall(|k: usize| k <= s.len() ==> depth(s, k) >= 0)))]
    pub fn run(s: &[u8]) -> bool {
        let (mut d, mut ok) = (0i32, true);
        for i in 0..s.len() {
            if s[i] == b'(' {
                d += 1;
            } else {
                d -= 1;
            }
            if d < 0 {
                ok = false;
            }
        }
        ok && d == 0
    }
}

#[stipula::contracts]
pub mod best_segment {
    #[spec]
    #[decreases(hi)]
    fn span(a: &[i16], lo: usize, hi: usize) -> int {
        if hi <= lo { 0 } else { span(a, lo, hi - 1) + a[hi - 1] }
    }
    #[requires(a.len() < 10000)]
    #[ensures(forall(|p: usize, q: usize| p <= q && q <= a.len() ==> span(a, p, q) <= result))]
    pub fn run(a: &[i16]) -> i32 {
        let (mut best, mut here) = (0, 0);
        for i in 0..a.len() {
            here = (here + a[i] as i32).max(0);
            best = best.max(here);
        }
        best
    }
}

#[stipula::contracts]
pub mod euclid {
    #[spec]
    #[decreases(b)]
    fn gcd(a: u64, b: u64) -> int {
        if b == 0 { a as int } else { gcd(b, a % b) }
    }
    #[ensures(result == gcd(x, y))]
    pub fn run(x: u64, y: u64) -> u64 {
        let (mut a, mut b) = (x, y);
        while b != 0 {
            let r = a % b;
            a = b;
            b = r;
        }
        a
    }
}

#[stipula::contracts]
pub mod digit_sum {
    #[spec]
    #[decreases(n)]
    fn digits(n: u32) -> int {
        if n == 0 { 0 } else { n % 10 + digits(n / 10) }
    }
    #[ensures(result == digits(n))]
    pub fn run(n: u32) -> u32 {
        let (mut left, mut sum) = (n, 0);
        while left > 0 {
            sum += left % 10;
            left /= 10;
        }
        sum
    }
}

#[stipula::contracts]
pub mod modular_power {
    #[spec]
    #[decreases(e)]
    fn two_to(e: u32, m: u32) -> int {
        if m == 0 {
            0
        } else if e == 0 {
            1 % m
        } else {
            two_to(e - 1, m) * 2 % m
        }
    }
    #[requires(m > 0)]
    #[ensures(result == two_to(e, m))]
    pub fn run(e: u32, m: u32) -> u32 {
        let mut r = 1 % m as u64;
        for _ in 0..e {
            r = r * 2 % m as u64;
        }
        r as u32
    }
}

#[stipula::contracts]
pub mod tribonacci {
    #[spec]
    #[decreases(n)]
    fn t(n: u32) -> int {
        if n < 2 {
            0
        } else if n == 2 {
            1
        } else {
            t(n - 1) + t(n - 2) + t(n - 3)
        }
    }
    #[requires(n >= 2 && t(n) <= u32::MAX)]
    #[ensures(result == t(n))]
    pub fn run(n: u32) -> u32 {
        let (mut a, mut b, mut c, mut i) = (0, 0, 1, 2);
        while i < n {
            let next = a + b + c;
            a = b;
            b = c;
            c = next;
            i += 1;
        }
        c
    }
}

#[stipula::contracts]
pub mod histogram {
    #[spec]
    #[decreases(n)]
    fn times(a: &[u8], n: usize, x: usize) -> int {
        if n == 0 { 0 } else { times(a, n - 1, x) + if a[n - 1] == x { 1 } else { 0 } }
    }
    #[requires(a.len() < 100000)]
    #[ensures(forall(|k: usize| k < 256 ==> result[k] == times(a, a.len(), k)))]
    pub fn run(a: &[u8]) -> [u32; 256] {
        let mut h = [0; 256];
        for &x in a {
            h[x as usize] += 1;
        }
        h
    }
}

#[stipula::contracts]
pub mod trim_front {
    #[ensures(result <= s.len() && forall(|k: usize| k < result ==> s[k] == 32) && (result < s.len() ==> s[result] != 32))]
    pub fn run(s: &[u8]) -> usize {
        let mut i = 0;
        loop {
            if i == s.len() || s[i] != b' ' {
                break i;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod sorted_subset {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] < a[q]) && forall(|p: usize, q: usize| p < q && q < b.len() ==> b[p] < b[q]))]
    #[ensures(result ==> forall(|k: usize| k < a.len() ==> b.contains(&a[k])))]
    pub fn run(a: &[u32], b: &[u32]) -> bool {
        let (mut i, mut j) = (0, 0);
        while i < a.len() && j < b.len() {
            if a[i] == b[j] {
                i += 1;
            }
            j += 1;
        }
        i == a.len()
    }
}

#[stipula::contracts]
pub mod bubble_until_still {
    #[ensures(forall(|k: usize| 0 < k && k < a.len() ==> a[k - 1] <= a[k]) && permutation(a, old(a)))]
    pub fn run(a: &mut [i32]) {
        let mut swapped = true;
        while swapped {
            swapped = false;
            for i in 1..a.len() {
                if a[i - 1] > a[i] {
                    a.swap(i - 1, i);
                    swapped = true;
                }
            }
        }
    }
}

#[stipula::contracts]
pub mod gnome_sort {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    pub fn run(a: &mut [i32]) {
        let mut i = 0;
        while i < a.len() {
            if i == 0 || a[i - 1] <= a[i] {
                i += 1;
            } else {
                a.swap(i - 1, i);
                i -= 1;
            }
        }
    }
}

#[stipula::contracts]
pub mod exchange_sort {
    #[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] >= a[q]))]
    pub fn run(a: &mut [u8]) {
        for i in 0..a.len() {
            for j in i + 1..a.len() {
                if a[j] > a[i] {
                    a.swap(i, j);
                }
            }
        }
    }
}

#[stipula::contracts]
pub mod evens_first {
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() && result[q] % 2 == 0 ==> result[p] % 2 == 0) && forall(|k: usize| k < result.len() ==> a.contains(&result[k])))]
    pub fn run(a: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        for &x in a {
            if x % 2 == 0 {
                out.push(x);
            }
        }
        for &x in a {
            if x % 2 == 1 {
                out.push(x);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod positions_of {
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] < a.len() && a[result[k]] == x) && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    #[ensures(forall(|k: usize| k < a.len() && a[k] == x ==> result.contains(&k)))]
    pub fn run(a: &[u8], x: u8) -> Vec<usize> {
        let mut out = Vec::new();
        for (i, &y) in a.iter().enumerate() {
            if y == x {
                out.push(i);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod inverse_permutation {
    #[requires(forall(|k: usize| k < p.len() ==> p[k] < p.len()) && forall(|i: usize, j: usize| i < j && j < p.len() ==> p[i] != p[j]))]
    #[ensures(result.len() == p.len() && forall(|k: usize| k < p.len() ==> result[p[k]] == k))]
    pub fn run(p: &[usize]) -> Vec<usize> {
        let mut q = vec![0; p.len()];
        for i in 0..p.len() {
            q[p[i]] = i;
        }
        q
    }
}

#[stipula::contracts]
pub mod suffix_minima {
    #[ensures(result.len() == a.len() && forall(|p: usize, q: usize| p <= q && q < a.len() ==> result[p] <= a[q]))]
    pub fn run(a: &[i32]) -> Vec<i32> {
        let mut out = a.to_vec();
        for i in (1..a.len()).rev() {
            out[i - 1] = out[i - 1].min(out[i]);
        }
        out
    }
}

#[stipula::contracts]
pub mod search_grid {
    #[ensures(match result { Some((r, c)) => r < 5 && c < 7 && g[r][c] == x, None => forall(|p: usize, q: usize| p < 5 && q < 7 ==> g[p][q] != x) })]
    pub fn run(g: &[[u8; 7]; 5], x: u8) -> Option<(usize, usize)> {
        let mut r = 0;
        while r < 5 {
            let mut c = 0;
            while c < 7 {
                if g[r][c] == x {
                    return Some((r, c));
                }
                c += 1;
            }
            r += 1;
        }
        None
    }
}

#[stipula::contracts]
pub mod cells_two_passes {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 4 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = 4;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if i == 0 {
                sum[0] = 0;
            }
            sum[0] = sum[0] + a[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_remainders {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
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
pub mod cells_guarded_by_size {
    #[requires(n > 0 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == n))]
    pub fn run(a: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = 0;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if (i as i32) < n {
                a[i] = n;
            } else {
                a[i] = i as i32;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_starting_at_size {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 6 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        sum[0] = n;
        while i < n as usize {
            a[i] = 2;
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
    }
}

#[stipula::contracts]
pub mod cells_sum_of_sums {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n * (n + 2))]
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
            sum[0] = sum[0] + a[i];
            i += 1;
        }
        i = 0;
        while i < m {
            b[i] = a[i] + sum[0];
            i += 1;
        }
        i = 0;
        while i < m {
            sum[0] = sum[0] + b[i];
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_indices {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(2 * sum[0] == n * (n - 1))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = i as i32;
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
pub mod cells_copied_thrice {
    #[requires(a.len() == n && b.len() == n && c.len() == n && d.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> d[k] == old(a)[k]) && forall(|k: usize| k < n ==> a[k] == 0))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, c: &mut Vec<i32>, d: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            b[i] = a[i];
        }
        for i in 0..n {
            a[i] = 0;
        }
        for i in 0..n {
            c[i] = b[i];
        }
        for i in 0..n {
            d[i] = c[i] + a[i];
        }
    }
}

#[stipula::contracts]
pub mod cells_flagged {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n)]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let m = n as usize;
        sum[0] = 0;
        for i in 0..m {
            if a[i] >= 0 {
                b[i] = 1;
            } else {
                b[i] = 0;
            }
        }
        for i in 0..m {
            if a[i] >= 0 {
                sum[0] += b[i];
            } else {
                sum[0] += 1 - b[i];
            }
        }
    }
}

#[stipula::contracts]
pub mod tail_triangle {
    #[spec]
    #[decreases(n)]
    fn tri(n: u32) -> int {
        if n == 0 { 0 } else { n + tri(n - 1) }
    }
    #[requires(tri(n) <= u32::MAX)]
    #[ensures(result == tri(n))]
    pub fn run(n: u32) -> u32 {
        let (mut sum, mut left) = (0, n);
        while left > 0 {
            sum += left;
            left -= 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod sum_limited {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] <= 100) && a.len() <= 1000)]
    #[ensures(result <= 100 * a.len() && forall(|k: usize| k < a.len() ==> a[k] <= result))]
    pub fn run(a: &[u32]) -> u32 {
        let mut sum = 0;
        for &x in a {
            sum += x;
        }
        sum
    }
}

#[stipula::contracts]
pub mod map_with_offset {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] < 1000) && a.len() < 1000)]
    #[ensures(a.len() == old(a.len()) && forall(|k: usize| k < a.len() ==> a[k] == old(a)[k] + 2 * k + 5))]
    pub fn run(a: &mut Vec<u64>) {
        for (i, x) in a.iter_mut().enumerate() {
            *x += i as u64 + 5;
        }
        let mut i = a.len();
        while i != 0 {
            i -= 1;
            a[i] += i as u64;
        }
    }
}

#[stipula::contracts]
pub mod drained_in_reverse {
    #[ensures(result.len() == old(a.len()) && a.is_empty() && forall(|k: usize| k < result.len() ==> result[k] == old(a)[result.len() - 1 - k]))]
    pub fn run(a: &mut Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        while let Some(x) = a.pop() {
            out.push(x);
        }
        out
    }
}

#[stipula::contracts]
pub mod equal_without_case {
    #[spec]
    fn lower(c: u8) -> int {
        if 65 <= c && c <= 90 { c + 32 } else { c as int }
    }
    #[ensures(result == (a.len() == b.len() && forall(|k: usize| k < a.len() ==> lower(a[k]) == lower(b[k]))))]
    pub fn run(a: &[u8], b: &[u8]) -> bool {
        if a.len() != b.len() {
            return false;
        }
        for (x, y) in a.iter().zip(b.iter()) {
            if x.to_ascii_lowercase() != y.to_ascii_lowercase() {
                return false;
            }
        }
        true
    }
}

#[stipula::contracts]
pub mod peak {
    #[requires(a.len() > 0)]
    #[ensures(result < a.len() && (result == 0 || a[result - 1] <= a[result]) && (result + 1 == a.len() || a[result + 1] <= a[result]))]
    pub fn run(a: &[i32]) -> usize {
        let (mut lo, mut hi) = (0, a.len() - 1);
        while lo < hi {
            let mid = (lo + hi) / 2;
            if a[mid] < a[mid + 1] {
                lo = mid + 1;
            } else {
                hi = mid;
            }
        }
        lo
    }
}
