// Array tasks with full specifications and no invariants, written by a model in the styles of public benchmarks.
// Each unit is one task.

#[stipula::contracts]
pub mod sum_of_listed_range {
    #[spec]
    #[decreases(s.len())]
    fn total(s: &[i32]) -> int {
        if s.len() == 0 { 0 } else { total(&s[..s.len() - 1]) + s[s.len() - 1] }
    }
    #[requires(from <= to && to < a.len())]
    #[ensures(result == total(&a[from..to + 1]))]
    pub fn run(a: &Vec<i32>, from: usize, to: usize) -> i128 {
        let (mut sum, mut at) = (0i128, from);
        while at <= to {
            sum += a[at] as i128;
            at += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod same_in_both_by_suffix {
    #[spec]
    #[decreases(a.len())]
    fn alike(a: &[i32], b: &[i32]) -> int {
        if a.len() == 0 || b.len() == 0 { 0 } else { alike(&a[1..], &b[1..]) + if a[0] == b[0] { 1 } else { 0 } }
    }
    #[ensures(result == alike(a, b))]
    pub fn run(a: &[i32], b: &[i32]) -> usize {
        let (mut count, mut at) = (0, 0);
        while at < a.len() && at < b.len() {
            if a[at] == b[at] {
                count += 1;
            }
            at += 1;
        }
        count
    }
}

#[stipula::contracts]
pub mod chars_without_listed {
    #[ensures(forall(|k: usize| k < result.len() ==> text.contains(&result[k]) && !banned.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < text.len() ==> banned.contains(&text[k]) || result.contains(&text[k])))]
    pub fn run(text: &Vec<char>, banned: &Vec<char>) -> Vec<char> {
        let mut out = Vec::new();
        for &c in text {
            let mut is_banned = false;
            for &other in banned {
                is_banned = is_banned || other == c;
            }
            if !is_banned {
                out.push(c);
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod first_even_less_first_odd {
    #[spec]
    fn is_first(a: &[i32], at: usize, rest: i32) -> bool {
        at < a.len() && a[at].rem_euclid(2) == rest && forall(|k: usize| k < at ==> a[k].rem_euclid(2) != rest)
    }
    #[requires(exists(|k: usize| k < a.len() && a[k] % 2 == 0) && exists(|k: usize| k < a.len() && a[k] % 2 != 0))]
    #[ensures(exists(|p: usize, q: usize| is_first(a, p, 0) && is_first(a, q, 1) && result == a[p] - a[q]))]
    pub fn run(a: &[i32]) -> i64 {
        let (mut even, mut odd) = (0, 0);
        while a[even] % 2 != 0 {
            even += 1;
        }
        while a[odd] % 2 == 0 {
            odd += 1;
        }
        a[even] as i64 - a[odd] as i64
    }
}

#[stipula::contracts]
pub mod signed_reverse {
    #[requires(a.len() < 100000)]
    #[ensures(a.len() == old(a).len() && forall(|k: usize| k < a.len() ==> a[k] == old(a)[a.len() - 1 - k]))]
    pub fn run(a: &mut Vec<i32>) {
        let (mut low, mut high) = (0i32, a.len() as i32 - 1);
        while low < high {
            let kept = a[low as usize];
            a[low as usize] = a[high as usize];
            a[high as usize] = kept;
            low += 1;
            high -= 1;
        }
    }
}

#[stipula::contracts]
pub mod trimmed_on_both_sides {
    #[ensures(exists(|p: usize| p + result.len() <= a.len() && result[..] == a[p..p + result.len()] && forall(|k: usize| k < p ==> a[k] == 32) && forall(|k: usize| p + result.len() <= k && k < a.len() ==> a[k] == 32)))]
    pub fn run(a: &Vec<u8>) -> Vec<u8> {
        let (mut from, mut to) = (0, a.len());
        while from < to && a[from] == 32 {
            from += 1;
        }
        while from < to && a[to - 1] == 32 {
            to -= 1;
        }
        let (mut out, mut at) = (Vec::new(), from);
        while at < to {
            out.push(a[at]);
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod depth_of_brackets {
    #[spec]
    #[decreases(n)]
    fn depth(s: &[u8], n: usize) -> int {
        if n == 0 { 0 } else if s[n - 1] == 40 { depth(s, n - 1) + 1 } else if s[n - 1] == 41 { depth(s, n - 1) - 1 } else { depth(s, n - 1) }
    }
    #[requires(s.len() < 1000000)]
    #[ensures(forall(|k: usize| k <= s.len() ==> depth(s, k) <= result) && exists(|k: usize| k <= s.len() && depth(s, k) == result))]
    pub fn run(s: &[u8]) -> i32 {
        let (mut now, mut deepest) = (0, 0);
        for &c in s {
            if c == 40 {
                now += 1;
                if now > deepest {
                    deepest = now;
                }
            } else if c == 41 {
                now -= 1;
            }
        }
        deepest
    }
}

#[stipula::contracts]
pub mod column_totals {
    #[spec]
    #[decreases(n)]
    fn column(m: &[[u8; 4]], c: usize, n: usize) -> int {
        if n == 0 { 0 } else { column(m, c, n - 1) + m[n - 1][c] }
    }
    #[requires(m.len() < 1000)]
    #[ensures(forall(|c: usize| c < 4 ==> result[c] == column(m, c, m.len())))]
    pub fn run(m: &[[u8; 4]]) -> [u32; 4] {
        let mut totals = [0u32; 4];
        for r in 0..m.len() {
            for c in 0..4 {
                totals[c] += m[r][c] as u32;
            }
        }
        totals
    }
}

#[stipula::contracts]
pub mod smallest_row_length {
    #[requires(rows.len() > 0)]
    #[ensures(forall(|r: usize| r < rows.len() ==> result <= rows[r].len()) && exists(|r: usize| r < rows.len() && rows[r].len() == result))]
    pub fn run(rows: &Vec<Vec<u8>>) -> usize {
        let mut least = usize::MAX;
        for row in rows.iter() {
            least = least.min(row.len());
        }
        least
    }
}

#[stipula::contracts]
pub mod runs_collapsed {
    #[ensures(forall(|k: usize| k + 1 < result.len() ==> result[k] != result[k + 1]))]
    #[ensures(forall(|k: usize| k < a.len() ==> result.contains(&a[k])) && forall(|k: usize| k < result.len() ==> a.contains(&result[k])))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let (mut out, mut last) = (Vec::new(), None);
        for &x in a {
            if last != Some(x) {
                out.push(x);
            }
            last = Some(x);
        }
        out
    }
}

#[stipula::contracts]
pub mod three_in_a_row {
    #[ensures(result == exists(|k: usize| k + 2 < a.len() && a[k] == a[k + 1] && a[k + 1] == a[k + 2]))]
    pub fn run(a: &Vec<i32>) -> bool {
        let (mut streak, mut at) = (1, 1);
        while at < a.len() {
            streak = if a[at] == a[at - 1] { streak + 1 } else { 1 };
            if streak == 3 {
                return true;
            }
            at += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod divisors_summed {
    #[spec]
    #[decreases(d)]
    fn below(n: u32, d: u32) -> int {
        if d == 0 { 0 } else { below(n, d - 1) + if n % d == 0 { d as int } else { 0 } }
    }
    #[requires(n < 100000)]
    #[ensures(result == below(n, n))]
    pub fn run(n: u32) -> u64 {
        let (mut sum, mut d) = (0u64, 1);
        while d <= n {
            if n % d == 0 {
                sum += d as u64;
            }
            d += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod digits_of_a_number {
    #[spec]
    #[decreases(n)]
    fn digits(n: u64) -> int {
        if n < 10 { 1 } else { 1 + digits(n / 10) }
    }
    #[ensures(result == digits(n))]
    pub fn run(n: u64) -> u32 {
        let (mut rest, mut count) = (n, 1);
        while rest >= 10 {
            rest /= 10;
            count += 1;
        }
        count
    }
}

#[stipula::contracts]
pub mod horner_from_the_top {
    #[spec]
    #[decreases(c.len())]
    fn value(c: &[u8], x: u64) -> int {
        if c.len() == 0 { 0 } else { (c[0] + x * value(&c[1..], x)) % 1009 }
    }
    #[requires(x < 1009)]
    #[ensures(result == value(c, x))]
    pub fn run(c: &[u8], x: u64) -> u64 {
        let (mut sum, mut at) = (0, c.len());
        while at > 0 {
            at -= 1;
            sum = (c[at] as u64 + x * sum) % 1009;
        }
        sum
    }
}

#[stipula::contracts]
pub mod chunks_of_two {
    #[requires(a.len() % 2 == 0)]
    #[ensures(result.0.len() == a.len() / 2 && result.1.len() == a.len() / 2)]
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] == if k % 2 == 0 { result.0[k / 2] } else { result.1[k / 2] }))]
    pub fn run(a: &Vec<i32>) -> (Vec<i32>, Vec<i32>) {
        let (mut left, mut right, mut at) = (Vec::new(), Vec::new(), 0);
        while at < a.len() {
            left.push(a[at]);
            right.push(a[at + 1]);
            at += 2;
        }
        (left, right)
    }
}

#[stipula::contracts]
pub mod nearest_greater_to_the_left {
    #[ensures(result.len() == a.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] <= k && (result[k] == 0 || a[result[k] - 1] > a[k])))]
    #[ensures(forall(|k: usize, j: usize| k < a.len() && result[k] <= j && j < k ==> a[j] <= a[k]))]
    pub fn run(a: &Vec<i32>) -> Vec<usize> {
        let mut out = Vec::new();
        for at in 0..a.len() {
            let mut from = at;
            while from > 0 && a[from - 1] <= a[at] {
                from -= 1;
            }
            out.push(from);
        }
        out
    }
}

#[stipula::contracts]
pub mod counted_and_written_back {
    #[requires(forall(|k: usize| k < a.len() ==> a[k] <= 1))]
    #[ensures(a.len() == old(a).len() && forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result == old(a).iter().filter(|&&x| x == 0).count())]
    pub fn run(a: &mut Vec<u8>) -> usize {
        let mut zeros = 0;
        for at in 0..a.len() {
            if a[at] == 0 {
                zeros += 1;
            }
        }
        for at in 0..a.len() {
            a[at] = if at < zeros { 0 } else { 1 };
        }
        zeros
    }
}

#[stipula::contracts]
pub mod one_way_by_counts {
    #[ensures(result == (forall(|k: usize| k + 1 < a.len() ==> a[k] <= a[k + 1]) || forall(|k: usize| k + 1 < a.len() ==> a[k] >= a[k + 1])))]
    pub fn run(a: &Vec<i32>) -> bool {
        let (mut ups, mut downs) = (0usize, 0usize);
        for pair in a.windows(2) {
            if pair[0] < pair[1] {
                ups += 1;
            } else if pair[0] > pair[1] {
                downs += 1;
            }
        }
        ups == 0 || downs == 0
    }
}

#[stipula::contracts]
pub mod common_of_sorted {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] < a[q]))]
    #[requires(forall(|p: usize, q: usize| p < q && q < b.len() ==> b[p] < b[q]))]
    #[ensures(forall(|k: usize| k < result.len() ==> a.contains(&result[k]) && b.contains(&result[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let (mut out, mut i, mut j) = (Vec::new(), 0, 0);
        while i < a.len() && j < b.len() {
            if a[i] < b[j] {
                i += 1;
            } else if a[i] > b[j] {
                j += 1;
            } else {
                out.push(a[i]);
                i += 1;
                j += 1;
            }
        }
        out
    }
}

#[stipula::contracts]
pub mod value_removed_in_place {
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] != x && old(a).contains(&a[k])))]
    #[ensures(a.len() == old(a).iter().filter(|&&y| y != x).count())]
    pub fn run(a: &mut Vec<i32>, x: i32) {
        let mut kept = 0;
        for at in 0..a.len() {
            if a[at] != x {
                a[kept] = a[at];
                kept += 1;
            }
        }
        a.truncate(kept);
    }
}

#[stipula::contracts]
pub mod square_grid_flipped {
    #[requires(m.len() == n && forall(|r: usize| r < n ==> m[r].len() == n))]
    #[ensures(m.len() == n && forall(|r: usize| r < n ==> m[r].len() == n))]
    #[ensures(forall(|r: usize, c: usize| r < n && c < n ==> m[r][c] == !old(m)[r][c]))]
    pub fn run(m: &mut Vec<Vec<bool>>, n: usize) {
        for r in 0..n {
            for c in 0..n {
                m[r][c] = !m[r][c];
            }
        }
    }
}

#[stipula::contracts]
pub mod primes_below {
    #[spec]
    fn is_prime(n: u32) -> bool {
        n >= 2 && forall(|d: u32| 2 <= d && d < n ==> n % d != 0)
    }
    #[ensures(forall(|k: usize| k < result.len() ==> is_prime(result[k]) && result[k] < limit))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] < result[q]))]
    pub fn run(limit: u32) -> Vec<u32> {
        let (mut out, mut n) = (Vec::new(), 2);
        while n < limit {
            let mut d = 2;
            while d < n && n % d != 0 {
                d += 1;
            }
            if d == n {
                out.push(n);
            }
            n += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod two_greatest_places {
    #[requires(a.len() >= 2)]
    #[ensures(result.0 < a.len() && result.1 < a.len() && result.0 != result.1 && a[result.0] >= a[result.1])]
    #[ensures(forall(|k: usize| k < a.len() && k != result.0 ==> a[k] <= a[result.1]))]
    pub fn run(a: &Vec<i32>) -> (usize, usize) {
        let (mut first, mut second) = if a[0] >= a[1] { (0, 1) } else { (1, 0) };
        for at in 2..a.len() {
            if a[at] > a[first] {
                second = first;
                first = at;
            } else if a[at] > a[second] {
                second = at;
            }
        }
        (first, second)
    }
}

#[stipula::contracts]
pub mod padded_on_the_left {
    #[ensures(result.len() == a.len().max(width))]
    #[ensures(forall(|k: usize| k < result.len() - a.len() ==> result[k] == 48) && result[result.len() - a.len()..] == a[..])]
    pub fn run(a: &Vec<u8>, width: usize) -> Vec<u8> {
        let mut out = Vec::new();
        while out.len() + a.len() < width {
            out.push(48);
        }
        for &c in a {
            out.push(c);
        }
        out
    }
}

#[stipula::contracts]
pub mod running_xor {
    #[ensures(result.len() == a.len() && (a.len() > 0 ==> result[0] == a[0]))]
    #[ensures(forall(|k: usize| 0 < k && k < a.len() ==> result[k] == result[k - 1] ^ a[k]))]
    pub fn run(a: &Vec<u8>) -> Vec<u8> {
        let (mut out, mut sum) = (Vec::new(), 0);
        for &x in a {
            sum ^= x;
            out.push(sum);
        }
        out
    }
}

#[stipula::contracts]
pub mod cells_signed_index {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == 2 * k + n))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, n: i32) {
        let mut i = 0;
        while i < n {
            a[i as usize] = i + n;
            i += 1;
        }
        i = 0;
        while i < n {
            b[i as usize] = a[i as usize] + i;
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_summed_in_two_loops {
    #[requires(n > 0 && n < 100 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n * n * 3)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        for i in 0..n as usize {
            a[i] = 3;
        }
        for _ in 0..n as usize {
            for j in 0..n as usize {
                sum[0] += a[j];
            }
        }
    }
}

#[stipula::contracts]
pub mod cells_least_is_a_bound {
    #[requires(n > 0 && a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> b[k] >= 0) && exists(|k: usize| k < n && b[k] == 0))]
    pub fn run(a: &Vec<i32>, b: &mut Vec<i64>, n: usize) {
        let mut least = a[0];
        for i in 1..n {
            if a[i] < least {
                least = a[i];
            }
        }
        for i in 0..n {
            b[i] = a[i] as i64 - least as i64;
        }
    }
}

#[stipula::contracts]
pub mod cells_triangle_of_sums {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(2 * sum[0] == n * (n + 1))]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        for i in 0..n as usize {
            a[i] = i as i32 + 1;
        }
        sum[0] = 0;
        for i in 0..n as usize {
            sum[0] += a[i];
        }
    }
}

#[stipula::contracts]
pub mod cells_swapped_twice {
    #[requires(a.len() == n && b.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == old(a)[k] && b[k] == old(b)[k]))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            let kept = a[i];
            a[i] = b[i];
            b[i] = kept;
        }
        let mut i = n;
        while i > 0 {
            i -= 1;
            let kept = b[i];
            b[i] = a[i];
            a[i] = kept;
        }
    }
}
