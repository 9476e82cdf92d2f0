//! Recursive functions, powers and floats, from source text.

super::cases! {
    a_sum_of_natural_numbers_grows: refutes
        "#[spec] #[decreases(n)] fn total(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] «+ 0 ~ - 1» } }
         #[requires(n <= a.len())] pub fn f(a: &[u8], n: usize) { claim!(total(a, n) <= total(a, a.len())); }"
    a_function_is_defined_only_where_its_body_is: refutes
        "#[spec] #[decreases(n)] fn total(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] } }
         #[requires(n <= a.len() «+ 0 ~ + 1»)] pub fn f(a: &[u8], n: usize) { claim!(total(a, n) >= 0); }"
    induction_keeps_to_the_calls_that_are_reached: refutes
        "#[spec] #[decreases(n)] fn steps(n: u8) -> int { if n == 0 { 1 } else if n == 3 { «steps(2) ~ steps(2) - 3» } else { steps(n - 1) + 1 } }
         pub fn f(n: u8) { claim!(steps(n) >= 1); }"
    a_fold_ignores_the_elements_past_its_end: refutes
        "#[spec] #[decreases(n)] fn total(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] } }
         #[requires(0 < n && n < a.len())] #[ensures(total(a, n) == old(total(a, n)))] pub fn f(a: &mut [u8], n: usize) { a[n «+ 0 ~ - 1»] = 7; }"
    a_write_changes_a_fold_by_what_its_round_adds: refutes
        "#[spec] #[decreases(n)] fn total(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] } }
         #[requires(n <= a.len() && at < a.len() && at «< ~ <=» n)] #[ensures(total(a, n) == old(total(a, n)) + 7 - old(a[at]))]
         pub fn f(a: &mut [u8], n: usize, at: usize) { a[at] = 7; }"
    a_fold_that_is_no_sum_has_no_such_law: refutes
        "#[spec] #[decreases(n)] fn fold(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { «1 ~ 2» * fold(a, n - 1) + a[n - 1] } }
         #[requires(p < a.len() && q < a.len())] #[ensures(fold(a, a.len()) == old(fold(a, a.len())))]
         pub fn f(a: &mut [u8], p: usize, q: usize) { a.swap(p, q); }"
    a_fold_of_a_choice_of_arrays_is_that_choice: refutes
        "#[spec] #[decreases(n)] fn total(a: &[u8], n: usize) -> int { if n == 0 { 0 } else { total(a, n - 1) + a[n - 1] } }
         #[requires(at < a.len())] #[ensures(total(a, a.len()) <= old(total(a, a.len())))]
         pub fn f(a: &mut [u8], at: usize) { if a[at] > «9 ~ 7» { a[at] = 9; } }"
    a_fold_of_two_sequences_ignores_the_end_of_each: refutes
        "#[spec] #[decreases(n)] fn same(a: &[u8], b: &[u8], n: usize) -> bool { n == 0 || a[n - 1] == b[n - 1] && same(a, b, n - 1) }
         #[requires(0 < n && n < a.len() && n < b.len() && same(a, b, n))] #[ensures(same(a, b, n))]
         pub fn f(a: &[u8], b: &mut [u8], n: usize) { b[n «+ 0 ~ - 1»] = 7; }"
    a_fold_from_a_constant_to_an_unknown_end: refutes
        "#[spec] #[decreases(a.len() - i)] fn same(a: &[u8], b: &[u8], i: usize) -> bool { i >= a.len() || a[i] == b[i] && same(a, b, i + 1) }
         #[requires(a.len() == b.len())] #[ensures(result == same(a, b, 0))]
         pub fn f(a: &[u8], b: &[u8]) -> bool { let mut all = true; for i in «0 ~ 1»..a.len() { all &= a[i] == b[i]; } all }"
    a_recurrence_grows_once_it_has_begun: refutes
        "#[spec] #[decreases(n)] fn rec(n: u8) -> int { if n == 0 { 5 } else if n == 1 { 1 } else { rec(n - 1) + rec(n - 2) } }
         #[requires(«2 ~ 0» <= i && i <= j)] pub fn f(i: u8, j: u8) { claim!(rec(i) <= rec(j)); }"
    neighbours_in_order_put_all_in_order: refutes
        "#[requires(forall(|k: usize| «0 ~ 1» < k && k < a.len() ==> a[k - 1] <= a[k]))]
         pub fn f(a: &[u8]) { claim!(forall(|p: usize, q: usize| p <= q && q < a.len() ==> a[p] <= a[q])); }"
    induction_assumes_only_lesser_values: refutes
        "#[requires(forall(|k: usize| 0 < k && k < a.len() ==> a[(k - 1) / 2] «<= ~ >=» a[k]))]
         pub fn f(a: &[u8]) { claim!(forall(|k: usize| k < a.len() ==> a[0] <= a[k])); }"
    a_power_grows: refutes
        "#[requires(base >= «1 ~ 0» && i <= j && j < 40)] pub fn f(base: u8, i: u32, j: u32) { claim!(base.pow(i) <= base.pow(j)); }"
    a_power_by_a_loop: refutes
        "#[requires(base >= 1 && e < 64 && base.pow(e) <= u32::MAX)] #[ensures(result == base.pow(e))]
         pub fn f(base: u32, e: u32) -> u32 { let mut r = 1; for _ in «0 ~ 1»..e { r *= base; } r }"
    a_clamped_float_is_an_index: refutes
        "pub fn f(table: &[u8; 256], x: f32) -> u8 { table[(x.clamp(0.0, 1.0) * «255.99 ~ 256.0») as usize] }"
    rounding_is_exact: refuses
        "#[requires(0.0 <= x && x < 1.0)] pub fn f(table: &[u8; 4], x: f32) -> u8 { table[(x «* 4.0 ~ + 3.0») as usize] }"
    min_and_max_drop_a_nan: refutes
        "#[ensures(0.0 <= result && result <= 1.0)] pub fn f(x: f64) -> f64 { «x.max(0.0).min(1.0) ~ x.clamp(0.0, 1.0)» }"
    a_failed_comparison_may_be_a_nan: refutes
        "#[ensures(result >= 0.0)] pub fn f(x: f32) -> f32 { if «x > 0.0 ~ !(x < 0.0)» { x } else { 0.0 } }"
    infinities_give_a_nan: refutes
        "#[requires(«x.is_finite() ~ !x.is_nan()»)] #[ensures(!result.is_nan())] pub fn f(x: f32) -> f32 { x * 0.0 }"
    the_zeros_are_equal_and_not_the_same: refuses
        "#[requires(x == 0.0)] #[ensures(result > 0.0)] pub fn f(x: f32) -> f32 { 1.0 / «x.abs() ~ x» }"
    two_nans_need_not_have_the_same_bits: refuses
        "#[requires(x.is_nan() && y.is_nan())] pub fn f(x: f32, y: f32) { assert!(«x != y ~ x.to_bits() == y.to_bits()»); }"
    an_integer_through_floats: refutes
        "pub fn f(level: u8, table: &[u8; 16]) -> u8 { table[(level as f32).sqrt().«floor ~ ceil»() as usize] }"
    a_float_keeps_its_bounds_in_a_loop: refutes
        "pub fn f(a: &[f32], table: &[u8; 10]) -> u8 { let mut level = 0.0f32; for &x in a { level = (level + x).max(0.0).min(«9.0 ~ 10.0»); } table[level as usize] }"
}
