// Array tasks with full specifications and no invariants, written by a model in the styles of public benchmarks.
// Each unit is one task.

#[stipula::contracts]
pub mod products_by_place {
    #[requires(a.len() == b.len())]
    #[requires(forall(|k: usize| k < a.len() ==> i32::MIN <= a[k] * b[k] && a[k] * b[k] <= i32::MAX))]
    #[ensures(result.len() == a.len() && forall(|k: usize| k < result.len() ==> result[k] == a[k] * b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::with_capacity(a.len());
        let mut at = 0;
        while at < a.len() {
            out.push(a[at] * b[at]);
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod absent_from_second {
    #[ensures(result == exists(|k: usize| k < list.len() && list[k] == key))]
    fn has(list: &Vec<i32>, key: i32) -> bool {
        let mut at = 0;
        while at < list.len() {
            if list[at] == key {
                return true;
            }
            at += 1;
        }
        false
    }
    #[ensures(forall(|k: usize| k < result.len() ==> a.contains(&result[k]) && !b.contains(&result[k])))]
    #[ensures(forall(|k: usize| k < a.len() ==> b.contains(&a[k]) || result.contains(&a[k])))]
    #[ensures(forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] != result[q]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> Vec<i32> {
        let mut out = Vec::new();
        let mut at = 0;
        while at < a.len() {
            if !has(b, a[at]) && !has(&out, a[at]) {
                out.push(a[at]);
            }
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod separators_to_colons {
    #[spec]
    fn is_separator(c: u8) -> bool {
        c == 32 || c == 44 || c == 46
    }
    #[ensures(result.len() == text.len())]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] == if is_separator(text[k]) { 58 } else { text[k] }))]
    pub fn run(text: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        for &c in text {
            out.push(match c {
                32 | 44 | 46 => 58,
                other => other,
            });
        }
        out
    }
}

#[stipula::contracts]
pub mod sum_of_extremes_by_recursion {
    #[spec]
    #[decreases(s.len())]
    fn top(s: &[i32]) -> int {
        if s.len() <= 1 { s[0] as int } else { (s[s.len() - 1] as int).max(top(&s[..s.len() - 1])) }
    }
    #[spec]
    #[decreases(s.len())]
    fn bottom(s: &[i32]) -> int {
        if s.len() <= 1 { s[0] as int } else { (s[s.len() - 1] as int).min(bottom(&s[..s.len() - 1])) }
    }
    #[requires(a.len() > 0 && forall(|k: usize| k < a.len() ==> -1000000 < a[k] && a[k] < 1000000))]
    #[ensures(result == top(a) + bottom(a))]
    pub fn run(a: &[i32]) -> i32 {
        let (mut low, mut high, mut at) = (a[0], a[0], 1);
        while at < a.len() {
            if a[at] <= low {
                low = a[at];
            } else if a[at] > high {
                high = a[at];
            }
            at += 1;
        }
        low + high
    }
}

#[stipula::contracts]
pub mod first_negative_or_none {
    #[ensures(match result { Some(v) => exists(|k: usize| k < a.len() && a[k] == v && v < 0 && forall(|j: usize| j < k ==> a[j] >= 0)), None => forall(|k: usize| k < a.len() ==> a[k] >= 0) })]
    pub fn run(a: &Vec<i32>) -> Option<i32> {
        let mut found = None;
        let mut at = 0;
        while at < a.len() && found.is_none() {
            if a[at] < 0 {
                found = Some(a[at]);
            }
            at += 1;
        }
        found
    }
}

#[stipula::contracts]
pub mod tails_of_rows {
    #[requires(forall(|r: usize| r < rows.len() ==> rows[r].len() >= 2))]
    #[ensures(result.len() == rows.len())]
    #[ensures(forall(|r: usize| r < rows.len() ==> result[r] == (rows[r][1], rows[r][rows[r].len() - 1])))]
    pub fn run(rows: &Vec<Vec<i32>>) -> Vec<(i32, i32)> {
        let mut out = Vec::new();
        for row in rows {
            out.push((row[1], row[row.len() - 1]));
        }
        out
    }
}

#[stipula::contracts]
pub mod rows_scaled {
    #[requires(forall(|r: usize, c: usize| r < m.len() && c < m[r].len() ==> m[r][c] < 1000))]
    #[ensures(result.len() == m.len() && forall(|r: usize| r < m.len() ==> result[r].len() == m[r].len()))]
    #[ensures(forall(|r: usize, c: usize| r < m.len() && c < m[r].len() ==> result[r][c] == 3 * m[r][c]))]
    pub fn run(m: &Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        let mut out = Vec::new();
        let mut r = 0;
        while r < m.len() {
            let mut row = Vec::new();
            let mut c = 0;
            while c < m[r].len() {
                row.push(3 * m[r][c]);
                c += 1;
            }
            out.push(row);
            r += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod occurs_at_some_offset {
    #[requires(from + part.len() <= whole.len())]
    #[ensures(result == (whole[from..from + part.len()] == part[..]))]
    fn matches_at(whole: &Vec<i32>, part: &Vec<i32>, from: usize) -> bool {
        let mut at = 0;
        while at < part.len() {
            if whole[from + at] != part[at] {
                return false;
            }
            at += 1;
        }
        true
    }
    #[ensures(result == exists(|k: usize| k + part.len() <= whole.len() && whole[k..k + part.len()] == part[..]))]
    pub fn run(whole: &Vec<i32>, part: &Vec<i32>) -> bool {
        if part.len() > whole.len() {
            return false;
        }
        let mut from = 0;
        while from <= whole.len() - part.len() {
            if matches_at(whole, part, from) {
                return true;
            }
            from += 1;
        }
        false
    }
}

#[stipula::contracts]
pub mod rises_counted {
    #[spec]
    #[decreases(n)]
    fn rises(a: &[i32], n: usize) -> int {
        if n <= 1 { 0 } else { rises(a, n - 1) + if a[n - 2] < a[n - 1] { 1 } else { 0 } }
    }
    #[ensures(result == rises(a, a.len()))]
    pub fn run(a: &[i32]) -> usize {
        let (mut count, mut at) = (0, 1);
        while at < a.len() {
            if a[at - 1] < a[at] {
                count += 1;
            }
            at += 1;
        }
        count
    }
}

#[stipula::contracts]
pub mod squares_of_evens_summed {
    #[spec]
    #[decreases(s.len())]
    fn total(s: &[u8]) -> int {
        if s.len() == 0 { 0 } else { total(&s[1..]) + if s[0] % 2 == 0 { s[0] as int * s[0] as int } else { 0 } }
    }
    #[requires(a.len() < 100000)]
    #[ensures(result == total(a))]
    pub fn run(a: &[u8]) -> u64 {
        let (mut sum, mut at) = (0u64, 0);
        while at < a.len() {
            if a[at] % 2 == 0 {
                sum += a[at] as u64 * a[at] as u64;
            }
            at += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod front_moved_behind {
    #[requires(0 < cut && cut < a.len())]
    #[ensures(result.len() == a.len())]
    #[ensures(result[..a.len() - cut] == a[cut..] && result[a.len() - cut..] == a[..cut])]
    pub fn run(a: &Vec<i32>, cut: usize) -> Vec<i32> {
        let mut out = Vec::new();
        let mut at = cut;
        while at < a.len() {
            out.push(a[at]);
            at += 1;
        }
        at = 0;
        while at < cut {
            out.push(a[at]);
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod smaller_by_place {
    #[requires(a.len() == b.len())]
    #[ensures(result == forall(|k: usize| k < a.len() ==> a[k] > b[k]))]
    pub fn run(a: &Vec<i32>, b: &Vec<i32>) -> bool {
        let (mut all, mut at) = (true, 0);
        while at < a.len() {
            all = all && a[at] > b[at];
            at += 1;
        }
        all
    }
}

#[stipula::contracts]
pub mod odd_places_only {
    #[ensures(result.len() == a.len() / 2)]
    #[ensures(forall(|k: usize| k < result.len() ==> result[k] == a[2 * k + 1]))]
    pub fn run(a: &Vec<u8>) -> Vec<u8> {
        let mut out = Vec::new();
        let mut at = 0;
        while at < a.len() {
            if at % 2 == 1 {
                out.push(a[at]);
            }
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod greatest_negative {
    #[ensures(match result { Some(v) => v < 0 && a.contains(&v) && forall(|k: usize| k < a.len() && a[k] < 0 ==> a[k] <= v), None => forall(|k: usize| k < a.len() ==> a[k] >= 0) })]
    pub fn run(a: &Vec<i32>) -> Option<i32> {
        let mut best: Option<i32> = None;
        for &x in a {
            if x < 0 {
                best = match best {
                    Some(b) if b >= x => Some(b),
                    _ => Some(x),
                };
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod differences_of_neighbours {
    #[requires(a.len() >= 1 && forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result.len() == a.len() - 1 && forall(|k: usize| k < result.len() ==> a[k] + result[k] == a[k + 1]))]
    pub fn run(a: &Vec<u32>) -> Vec<u32> {
        let mut out = Vec::new();
        let (mut before, mut at) = (a[0], 1);
        while at < a.len() {
            out.push(a[at] - before);
            before = a[at];
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod capitals_after_blanks {
    #[ensures(s.len() == old(s).len())]
    #[ensures(forall(|k: usize| k < s.len() ==> s[k] == if (k == 0 || old(s)[k - 1] == 32) && 97 <= old(s)[k] && old(s)[k] <= 122 { old(s)[k] - 32 } else { old(s)[k] }))]
    pub fn run(s: &mut Vec<u8>) {
        let (mut starts, mut at) = (true, 0);
        while at < s.len() {
            let c = s[at];
            if starts && 97 <= c && c <= 122 {
                s[at] = c - 32;
            }
            starts = c == 32;
            at += 1;
        }
    }
}

#[stipula::contracts]
pub mod unique_by_two_loops {
    #[ensures(result == forall(|p: usize, q: usize| p < a.len() && q < a.len() && p != q ==> a[p] != a[q]))]
    pub fn run(a: &Vec<i32>) -> bool {
        let mut i = 1;
        while i < a.len() {
            let mut j = i;
            while j > 0 {
                j -= 1;
                if a[j] == a[i] {
                    return false;
                }
            }
            i += 1;
        }
        true
    }
}

#[stipula::contracts]
pub mod binary_digits_read {
    #[spec]
    #[decreases(n)]
    fn value(bits: &[bool], n: usize) -> int {
        if n == 0 { 0 } else { 2 * value(bits, n - 1) + if bits[n - 1] { 1 } else { 0 } }
    }
    #[requires(bits.len() <= 32)]
    #[ensures(result == value(bits, bits.len()))]
    pub fn run(bits: &[bool]) -> u64 {
        let (mut sum, mut at) = (0u64, 0);
        while at < bits.len() {
            sum = 2 * sum + bits[at] as u64;
            at += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod concatenated_by_index {
    #[requires(a.len() + b.len() <= 100000)]
    #[ensures(result.len() == a.len() + b.len())]
    #[ensures(forall(|k: usize| k < a.len() ==> result[k] == a[k]) && forall(|k: usize| k < b.len() ==> result[k + a.len()] == b[k]))]
    pub fn run(a: &Vec<u64>, b: &Vec<u64>) -> Vec<u64> {
        let mut out = vec![0; a.len() + b.len()];
        let mut at = 0;
        while at < out.len() {
            out[at] = if at < a.len() { a[at] } else { b[at - a.len()] };
            at += 1;
        }
        out
    }
}

#[stipula::contracts]
pub mod pair_by_two_pointers {
    #[requires(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
    #[ensures(result == exists(|p: usize, q: usize| p < q && q < a.len() && a[q] - a[p] == gap))]
    pub fn run(a: &Vec<u32>, gap: u32) -> bool {
        let (mut i, mut j) = (0, 1);
        while j < a.len() {
            if i == j || a[j] - a[i] < gap {
                j += 1;
            } else if a[j] - a[i] > gap {
                i += 1;
            } else {
                return true;
            }
        }
        false
    }
}

#[stipula::contracts]
pub mod root_by_halving {
    #[requires(n < 1000000000)]
    #[ensures(result * result <= n && n < (result + 1) * (result + 1))]
    pub fn run(n: u64) -> u64 {
        let (mut low, mut high) = (0, n + 1);
        while low + 1 < high {
            let middle = (low + high) / 2;
            if middle * middle <= n {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[stipula::contracts]
pub mod last_greatest {
    #[requires(a.len() > 0)]
    #[ensures(result < a.len() && forall(|k: usize| k < a.len() ==> a[k] <= a[result]))]
    #[ensures(forall(|k: usize| result < k && k < a.len() ==> a[k] < a[result]))]
    pub fn run(a: &Vec<i32>) -> usize {
        let (mut best, mut at) = (a.len() - 1, a.len() - 1);
        while at > 0 {
            at -= 1;
            if a[at] > a[best] {
                best = at;
            }
        }
        best
    }
}

#[stipula::contracts]
pub mod capped_in_place {
    #[ensures(a.len() == old(a).len())]
    #[ensures(forall(|k: usize| k < a.len() && old(a)[k] > cap ==> a[k] == -1))]
    #[ensures(forall(|k: usize| k < a.len() && old(a)[k] <= cap ==> a[k] == old(a)[k]))]
    #[ensures((result == 0) == forall(|k: usize| k < a.len() ==> old(a)[k] <= cap))]
    pub fn run(a: &mut Vec<i32>, cap: i32) -> usize {
        let mut changed = 0;
        for x in a.iter_mut() {
            if *x > cap {
                *x = -1;
                changed += 1;
            }
        }
        changed
    }
}

#[stipula::contracts]
pub mod pivot_placed {
    #[requires(a.len() > 0)]
    #[ensures(result < a.len() && permutation(a, old(a)))]
    #[ensures(forall(|k: usize| k < result ==> a[k] < a[result]) && forall(|k: usize| result < k && k < a.len() ==> a[result] <= a[k]))]
    pub fn run(a: &mut Vec<i32>) -> usize {
        let last = a.len() - 1;
        let (mut store, mut at) = (0, 0);
        while at < last {
            if a[at] < a[last] {
                a.swap(at, store);
                store += 1;
            }
            at += 1;
        }
        a.swap(store, last);
        store
    }
}

#[stipula::contracts]
pub mod sorted_by_inserting_copies {
    #[ensures(result.len() == a.len() && forall(|p: usize, q: usize| p < q && q < result.len() ==> result[p] <= result[q]))]
    pub fn run(a: &Vec<i32>) -> Vec<i32> {
        let mut out: Vec<i32> = Vec::new();
        for &x in a {
            let mut at = 0;
            while at < out.len() && out[at] <= x {
                at += 1;
            }
            out.insert(at, x);
        }
        out
    }
}

#[stipula::contracts]
pub mod longest_stretch_of_zeros {
    #[ensures(result.0 + result.1 <= a.len() && forall(|k: usize| result.0 <= k && k < result.0 + result.1 ==> a[k] == 0))]
    pub fn run(a: &Vec<i32>) -> (usize, usize) {
        let (mut start, mut best, mut run, mut at) = (0, 0, 0, 0);
        while at < a.len() {
            run = if a[at] == 0 { run + 1 } else { 0 };
            at += 1;
            if run > best {
                best = run;
                start = at - run;
            }
        }
        (start, best)
    }
}

#[stipula::contracts]
pub mod pell_table {
    #[spec]
    #[decreases(n)]
    fn pell(n: usize) -> int {
        if n < 2 { n as int } else { 2 * pell(n - 1) + pell(n - 2) }
    }
    #[requires(n >= 2 && n < 1000 && pell(n) <= u64::MAX)]
    #[ensures(result.len() == n && forall(|k: usize| k < n ==> result[k] == pell(k)))]
    pub fn run(n: usize) -> Vec<u64> {
        let mut table = vec![0, 1];
        while table.len() < n {
            let at = table.len();
            table.push(2 * table[at - 1] + table[at - 2]);
        }
        table
    }
}

#[stipula::contracts]
pub mod multiples_marked {
    #[requires(2 <= n && n < 10000)]
    #[ensures(result.len() == n && forall(|k: usize| k < n && result[k] ==> k % 2 == 0 || k % 3 == 0))]
    pub fn run(n: usize) -> Vec<bool> {
        let mut marked = vec![false; n];
        let mut at = 4;
        while at < n {
            marked[at] = true;
            at += 2;
        }
        at = 9;
        while at < n {
            marked[at] = true;
            at += 3;
        }
        marked
    }
}

#[stipula::contracts]
pub mod bounded_copy_then_sum {
    #[requires(a.len() == n && n <= 100000)]
    #[ensures(result <= 4 * n && forall(|k: usize| k < n ==> a[k] <= 4))]
    pub fn run(a: &mut Vec<u32>, n: usize) -> u32 {
        let mut at = n;
        while at > 0 {
            if a[at - 1] > 4 {
                a[at - 1] %= 5;
            }
            at -= 1;
        }
        let mut sum = 0;
        while at < n {
            sum += a[at];
            at += 1;
        }
        sum
    }
}

#[stipula::contracts]
pub mod all_in_one_range {
    #[requires(low <= high)]
    #[ensures(result.iter().eq(a.iter().filter(|&&x| low <= x && x <= high)))]
    pub fn run(a: &Vec<i32>, low: i32, high: i32) -> Vec<i32> {
        let mut out = Vec::new();
        for &x in a {
            if x < low || x > high {
                continue;
            }
            out.push(x);
        }
        out
    }
}

#[stipula::contracts]
pub mod cells_signed_size {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 5 * n)]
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
                a[i] = a[i] + 4;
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
pub mod cells_size_added_back {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(forall(|k: usize| k < n ==> b[k] == 2 * n + 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        for i in 0..n as usize {
            a[i] = 1;
        }
        for i in 0..n as usize {
            sum[0] = sum[0] + a[i];
        }
        for i in 0..n as usize {
            b[i] = a[i];
        }
        for i in 0..n as usize {
            sum[0] = sum[0] + b[i];
        }
        for i in 0..n as usize {
            b[i] = b[i] + sum[0];
        }
    }
}

#[stipula::contracts]
pub mod cells_remainders_of_four {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] <= 3 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = (i % 4) as i32;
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
pub mod cells_two_counters {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && c.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> c[k] == k * k * k + 1))]
    pub fn run(a: &mut Vec<i64>, b: &mut Vec<i64>, c: &mut Vec<i64>, n: usize) {
        for i in 0..n {
            a[i] = if i == 0 { 6 } else { a[i - 1] + 6 };
        }
        for i in 0..n {
            b[i] = if i == 0 { 1 } else { b[i - 1] + a[i - 1] };
        }
        for i in 0..n {
            c[i] = if i == 0 { 1 } else { c[i - 1] + b[i - 1] };
        }
    }
}

#[stipula::contracts]
pub mod cells_raised_by_rounds {
    #[requires(n > 0 && n < 1000 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] == 2 * (n - k)))]
    pub fn run(a: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            a[i] = 0;
        }
        for i in 0..n {
            for j in 0..=i {
                a[j] += 2;
            }
        }
    }
}

#[stipula::contracts]
pub mod cells_size_or_nothing {
    #[requires(n > 0 && n < 1000 && a.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> a[k] % 2 == n % 2))]
    pub fn run(a: &mut Vec<i32>, n: i32) {
        let mut i = 0;
        while i < n as usize {
            a[i] = 0;
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if n % 2 == 0 {
                a[i] = a[i] + 4;
            } else {
                a[i] = a[i] + 3;
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod cells_sum_of_three_sizes {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == n * (n + 2))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        for i in 0..n as usize {
            a[i] = 1;
        }
        for i in 0..n as usize {
            sum[0] += a[i];
        }
        for i in 0..n as usize {
            b[i] = a[i] + sum[0];
        }
        for i in 0..n as usize {
            sum[0] += b[i];
        }
    }
}

#[stipula::contracts]
pub mod cells_mirrored_sum {
    #[requires(n > 0 && n < 1000 && a.len() == n && b.len() == n && c.len() == n)]
    #[ensures(forall(|k: usize| k < n ==> c[k] == n - 1))]
    pub fn run(a: &mut Vec<i32>, b: &mut Vec<i32>, c: &mut Vec<i32>, n: usize) {
        for i in 0..n {
            a[i] = i as i32;
        }
        for i in 0..n {
            b[n - 1 - i] = a[i];
        }
        for i in 0..n {
            c[i] = a[i] + b[i];
        }
    }
}

#[stipula::contracts]
pub mod cells_threshold_never_met {
    #[requires(n > 0 && n < 1000 && a.len() == n && sum.len() == 1)]
    #[ensures(sum[0] == 2 * n)]
    pub fn run(a: &mut Vec<i32>, sum: &mut Vec<i32>, n: i32) {
        sum[0] = 0;
        let mut i: usize = 0;
        while i < n as usize {
            a[i] = if n < 1001 { 2 } else { i as i32 };
            i += 1;
        }
        i = 0;
        while i < n as usize {
            if a[i] == 2 {
                sum[0] = sum[0] + a[i];
            } else {
                sum[0] = sum[0] * a[i];
            }
            i += 1;
        }
    }
}

#[stipula::contracts]
pub mod balance_never_negative {
    #[spec]
    #[decreases(s.len())]
    fn net(s: &[i32]) -> int {
        if s.len() == 0 { 0 } else { net(&s[..s.len() - 1]) + s[s.len() - 1] }
    }
    #[requires(moves.len() < 1000000)]
    #[ensures(match result { Some(k) => k < moves.len() && net(&moves[..k + 1]) < 0 && forall(|j: usize| j <= k ==> net(&moves[..j]) >= 0), None => forall(|j: usize| j <= moves.len() ==> net(&moves[..j]) >= 0) })]
    pub fn run(moves: &[i32]) -> Option<usize> {
        let mut balance = 0i64;
        for (at, &step) in moves.iter().enumerate() {
            balance += step as i64;
            if balance < 0 {
                return Some(at);
            }
        }
        None
    }
}
