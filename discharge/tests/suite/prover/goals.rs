//! Invariants that are inferred from the goal. The folders `deeper` and `batches` have many more that must be found.

super::cases! {
    a_fold: refutes
        "#[spec] #[decreases(n)] fn odd(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { odd(a, n - 1) + a[n - 1] % 2 } }
         #[ensures(result == odd(a, a.len()))]
         pub fn f(a: &[u8]) -> usize { let mut n = 0; for i in «0 ~ 1»..a.len() { if a[i] % 2 == 1 { n += 1; } } n }"
    a_fold_over_the_rest: refutes
        "#[spec] #[decreases(a.len())] fn total(a: &[u8]) -> int { if a.is_empty() { 0 } else { a[0] + total(&a[1..]) } }
         #[requires(a.len() < 100)] #[ensures(result == total(a))]
         pub fn f(a: &[u8]) -> u32 { let mut sum = «0 ~ 1»; for &x in a { sum += x as u32; } sum }"
    a_filter_covers_its_input: refutes
        "#[ensures(forall(|k: usize| k < a.len() && a[k] «> ~ >=» 0 ==> result.contains(&a[k])))]
         pub fn f(a: &[i8]) -> Vec<i8> { let mut out = Vec::new(); for &x in a { if x > 0 { out.push(x); } } out }"
    a_witness: refutes
        "#[requires(!a.is_empty())] #[ensures(a.contains(&result))]
         pub fn f(a: &[u8]) -> u8 { let mut best = «a[0] ~ 1»; for &x in a { best = best.max(x); } best }"
    two_indices: refutes
        "#[ensures(forall(|p: usize, q: usize| p < q && q < a.len() ==> a[p] <= a[q]))]
         pub fn f(a: &mut [u8]) {
             for i in 0..a.len() { let mut m = i; for j in i + «1 ~ 2»..a.len() { if a[j] < a[m] { m = j; } } a.swap(i, m); }
         }"
    what_is_not_reached_is_unchanged: refutes
        "#[ensures(forall(|k: usize| k + 1 < a.len() ==> a[k] == old(a)[k + 1]))]
         pub fn f(a: &mut [u8]) { for i in «(1..a.len()) ~ (1..a.len()).rev()» { a[i - 1] = a[i]; } }"
    a_fact_that_holds_after_a_round: refutes
        "#[requires(a.len() «> ~ >=» 0)] pub fn f(a: &[u8], mut last: u8) -> u8 { let mut i = 0; while i < a.len() { last = a[i] / 2; i += 1; } last * 2 }"
    a_cell_is_a_variable: refuses
        "#[requires(a.len() <= «255 ~ 256»)] pub fn f(a: &[u8]) -> [u8; 2] { let mut n = [0; 2]; for &x in a { if x > 9 { n[1] += 1 } } n }"
    a_sliding_window: refutes
        "pub fn f(a: &[u8]) { let (mut ring, mut sum) = ([«0 ~ 1»u8; 4], 0u16); for i in 0..a.len() { sum -= ring[i % 4] as u16; ring[i % 4] = a[i]; sum += a[i] as u16; } }"
    a_polynomial: refutes
        "#[ensures(result == n * n * n)]
         pub fn f(n: u8) -> u64 { let (mut x, mut y, mut z) = (0, 1, 6); for _ in 0..n { x += y; y += z; z += «6 ~ 5»; } x }"
    elements_that_serve_as_indices: refutes
        "pub fn f(a: &[u8]) { let mut at = Vec::new(); for i in 0..a.len() { if a[i] «> ~ >=» 0 { at.push(i); } } for &i in &at { let _ = 9 / a[i]; } }"
    a_loop_that_no_sample_reaches: refuses
        "#[ensures(forall(|k: usize| k < a.len() && result ==> a[k] == b[k] / 2))] #[requires(a.len() == b.len())]
         pub fn f(a: &mut [u8], b: &[u8], key: u32) -> bool {
             if key.wrapping_mul(0x9E37_79B9) >> 4 != 77 { return false; }
             for i in «0 ~ 1»..a.len() { a[i] = b[i] / 2; }
             true
         }"
    a_permutation_with_a_hole: refutes
        "#[requires(!a.is_empty())] #[ensures(permutation(a, old(a)))]
         pub fn f(a: &mut [u8]) {
             let mut at = a.len() - 1;
             let key = a[at];
             while at > 0 && a[at - 1] > key { a[at] = a[at - 1]; at -= 1; }
             a[«at ~ 0»] = key;
         }"
    a_period: refutes
        "pub fn f(n: u8) { let (mut a, mut b, mut c) = (1, 2, 7); for _ in 0..«3 ~ 2» * n as u32 { (a, b, c) = (b, c, a); } assert!(a == 1); }"
    phases: refuses
        "pub fn f() {
             let (mut x, mut y) = (0, 0);
             while x < 300 { if x < 100 { y += 1 } else if x < 200 { y += 3 } else { y -= «4 ~ 3» } x += 1; }
             assert!(y == 0);
         }"
    a_product_of_choices: refutes
        "#[ensures(result == a * b)]
         pub fn f(a: u8, b: u8) -> u64 {
             let (mut x, mut y, mut z) = (a as u64, b as u64, 0u64);
             while y > 0 { if y % 2 == 1 { z += x; y -= 1; } else { x *= «2 ~ 3»; y /= 2; } }
             z
         }"
    variables_that_are_assigned_together: refutes
        "#[requires(!a.is_empty() && a.len() == b.len())]
         #[ensures(exists(|k: usize| k < a.len() && a[k] == result.0 && b[k] == result.1))]
         pub fn f(a: &[u8], b: &[u8]) -> (u8, u8) {
             let (mut key, mut value) = (a[0], b[0]);
             for i in 1..a.len() { if a[i] < key { key = a[i]; value = b[«i ~ i - 1»]; } }
             (key, value)
         }"
    a_cast_that_never_wraps: refuses
        "#[requires(n < «100 ~ 200» && a.len() == n)] #[ensures(forall(|k: usize| k < n ==> a[k] == old(a)[k] / 2 + n))]
         pub fn f(a: &mut [i16], n: usize) { for i in 0..n { a[i] = a[i] / 2 + n as i8 as i16; } }"
    a_stretch_by_its_start_and_size: refutes
        "#[requires(a.is_sorted())] #[ensures(result <= a.len() && forall(|k: usize| result <= k && k < a.len() ==> a[k] > x))]
         pub fn f(a: &[u8], x: u8) -> usize {
             let (mut start, mut size) = (0, a.len());
             while size > 0 { let half = size / 2; if a[start + half] «<= ~ <» x { start += half + 1; size -= half + 1; } else { size = half; } }
             start
         }"
    a_power_of_two_is_halved_exactly: refutes
        "#[requires(«step.is_power_of_two() ~ step > 0»)]
         pub fn f(mut step: u8) { while step > 1 { assert!(step % 2 == 0); step /= 2; } }"
    what_the_round_before_has_left: refuses
        "#[ensures(forall(|k: usize| k < s.len() ==> s[k] == if k == 0 || old(s)[k - 1] == 3 { 0 } else { old(s)[k] }))]
         pub fn f(s: &mut [u8]) { let mut starts = true; for i in 0..s.len() { let c = s[i]; if starts { s[i] = 0; } starts = «c ~ s[i]» == 3; } }"
    a_count_that_starts_again: refutes
        "#[ensures(result <= a.len() && forall(|k: usize| a.len() - result <= k && k < a.len() ==> a[k] == 0))]
         pub fn f(a: &[u8]) -> usize { let mut run = 0; for &x in a { run = if x == 0 { run + 1 } else { «0 ~ 1» }; } run }"
    writes_where_the_data_say: refutes
        "#[ensures(forall(|k: usize| k < a.len() ==> result[a[k] as usize % 16]))]
         pub fn f(a: &[u8]) -> [bool; 16] { let mut seen = [false; 16]; for &x in a { seen[x as usize % «16 ~ 8»] = true; } seen }"
}
