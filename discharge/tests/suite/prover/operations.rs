//! Operators, branches, records and sequences.

super::cases! {
    abs_overflows_at_the_least_value: refutes
        "#[requires(x «> ~ >=» i32::MIN)] #[ensures(result >= 0)] pub fn f(x: i32) -> i32 { x.abs() }"
    unsigned_subtraction_is_not_mathematics: refutes
        "#[requires(«b <= a ~ true»)] #[ensures(result <= a)] pub fn f(a: u32, b: u32) -> u32 { a - b }"
    division_truncates: refutes
        "#[ensures(x == -7 ==> result.0 == «-3 ~ -4» && result.1 == «-1 ~ 1»)] pub fn f(x: i32) -> (i32, i32) { (x / 2, x % 2) }"
    euclidean_remainders_are_natural: refutes
        "#[requires(n > 0)] #[ensures(0 <= result && result < n)] pub fn f(x: i32, n: i32) -> i32 { «x.rem_euclid(n) ~ x % n» }"
    a_quotient_can_overflow: refutes
        "#[requires(d «> ~ !=» 0)] pub fn f(n: i64, d: i64) -> i64 { n / d }"
    wrapping_and_saturating_differ: refutes
        "#[ensures(result >= a)] pub fn f(a: u16, b: u16) -> u16 { a.«saturating_add ~ wrapping_add»(b) }"
    a_narrowing_cast_wraps: refutes
        "#[requires(0 < n && n «< ~ <=» 256)] pub fn f(n: u32) -> u8 { 200 / n as u8 }"
    a_signed_cast_wraps: refutes
        "#[requires(n «< ~ <=» 128)] #[ensures(result >= 0)] pub fn f(n: u8) -> i8 { n as i8 }"
    a_left_shift_loses_bits: refutes
        "#[requires(x < «16 ~ 17» && s <= 4)] #[ensures(result >= x)] pub fn f(x: u8, s: u32) -> u8 { x << s }"
    a_right_shift_floors: refutes
        "#[ensures(x == -1 ==> result == «-1 ~ 0»)] pub fn f(x: i8) -> i8 { x >> 1 }"
    rotations_undo_each_other: refutes
        "#[ensures(result == x)] pub fn f(x: u8) -> u8 { x.rotate_left(3).rotate_right(«11 ~ 4») }"
    bytes_swap: refutes
        "#[ensures(result % 256 == x «/ ~ %» 256)] pub fn f(x: u16) -> u16 { x.swap_bytes() }"
    powers_of_a_constant: refutes
        "#[requires(n <= «9 ~ 10»)] pub fn f(n: u32) -> u32 { 10u32.pow(n) }"
    a_square: refutes
        "#[requires(x «< ~ <=» 65536)] pub fn f(x: u32) -> u32 { x.pow(2) }"
    a_float_need_not_equal_itself: refutes
        "pub fn f(x: «u64 ~ f64») { claim!(x == x); }"
    nor_in_a_record_or_a_sequence: refutes
        "pub fn f(x: (u8, «u8 ~ f32»), a: [«u8 ~ f64»; 2], o: Option<«u8 ~ f32»>) { claim!(x == x && a == a && o == o); }"
    a_float_test_is_remembered: refutes
        "pub fn f(x: f64, y: f64) { if x < y { claim!(y > x); } else { claim!(«!(x < y) ~ x >= y»); } }"
    a_branch_keeps_its_facts_to_itself: refutes
        "pub fn f(n: u32, careful: bool) -> u32 { if careful { if n == 0 { return 0; } } if «careful ~ true» { n - 1 } else { 0 } }"
    a_check_is_a_fact_only_on_its_path: refutes
        "#[requires(skip || i < a.len())]
         pub fn f(a: &[u8], i: usize, skip: bool) -> u8 { if !skip && a[i] > 9 «|| skip ~ » { 0 } else { a[i] } }"
    labelled_blocks_merge: refutes
        "pub fn f(a: &[u8; 4], x: u8, y: u8) -> u8 {
             let i = 'pick: { if x > 5 { if y > 5 { break 'pick 0; } } else if y == 1 { break 'pick «3 ~ 4»; } if x == y { 1 } else { 2 } };
             a[i]
         }"
    a_payload_counts_only_in_its_variant: refutes
        "pub fn f(a: &[u8], n: usize) -> u8 {
             let last = if n > 0 && n «<= ~ >=» a.len() { Some(n - 1) } else { None };
             match last { Some(i) => a[i], None => 0 }
         }"
    a_payload_out_of_range_proves_nothing: refutes
        "pub fn f(n: u8, all: &mut [Option<u8>], k: usize) {
             let less = if n > 0 { Some(n - 1) } else { None };
             if k < all.len() { all[k..].fill(less); claim!(«all[k] == less ~ n > 0»); }
         }"
    discriminants_are_known: refutes
        "#[derive(Clone, Copy)] pub enum E { A = 1, B = «3 ~ 4» } pub fn f(e: E, a: &[u8; 4]) -> u8 { a[e as usize] }"
    tables_are_known: refutes
        "const T: [[u8; 2]; 2] = [[1, 2], [«3 ~ 0», 4]]; pub fn f(i: usize, j: usize) -> u8 { 12 / T[i % 2][j % 2] }"
    tables_of_records_are_known: refutes
        "const T: [(bool, usize); 2] = [(true, 1), («false ~ true», 9)];
         pub fn f(a: &[u8; 2], i: usize) -> u8 { let (used, at) = T[i & 1]; if used { a[at] } else { 0 } }"
    a_write_changes_one_element: refutes
        "#[requires(i < 8 && j < 8 && «i != j ~ true»)]
         pub fn f(a: &mut [(u8, bool); 8], i: usize, j: usize) { a[i].0 = 1; a[j] = (2, true); claim!(a[i].0 == 1 && a[j].1); }"
    copies_move_elements: refutes
        "#[requires(2 <= n && n <= a.len() && n + 1 < b.len())]
         pub fn f(a: &[u8], b: &mut [u8], n: usize) { b[1..n + 1].copy_from_slice(&a[..n]); claim!(b[2] == a[«1 ~ 2»] && b[«0 ~ 1»] == old(b)[«0 ~ 1»]); }"
    reversal_mirrors: refutes
        "#[requires(a.len() > 1)] #[ensures(a[0] == old(a)[a.len() - «1 ~ 2»])] pub fn f(a: &mut [i8]) { a.reverse(); }"
    push_and_pop: refutes
        "#[ensures(result == Some(x) && v.len() == old(v.len()))] pub fn f(v: &mut Vec<u8>, x: u8) -> Option<u8> { v.push(x); «v.pop() ~ v.pop(); v.pop()» }"
    equal_sequences_have_equal_lengths: refutes
        "#[requires(«a == b ~ a.len() <= b.len()»)] pub fn f(a: &[u8], b: &[u8]) -> u8 { if b.is_empty() { 0 } else { a[b.len() - 1] } }"
    only_sized_elements_bound_a_length: refuses
        "pub fn f(a: &[«u8 ~ ()»]) -> usize { a.len() * 2 }"
}
