//! Bodies whose meaning is easy to get wrong. rustc compiles each into this test, as the oracle for the evaluator and
//! for the C.

use crate::calls::{self, Call};
use crate::support::*;

/// Each case takes a small number and returns one.
macro_rules! cases {
    (shared { $($shared:item)* } $(fn $name:ident($n:ident) $body:block)*) => {
        #[allow(unused, const_item_mutation, clippy::all, reason = "the cases are odd on purpose")]
        mod rust {
            $($shared)*
            $(pub fn $name($n: usize) -> usize $body)*
        }
        const ITEMS: &str = stringify!($($shared)* $(pub fn $name($n: usize) -> usize $body)*);
        const CASES: &[(&str, fn(usize) -> usize)] = &[$((stringify!($name), rust::$name)),*];
    };
}

#[test]
fn each_case_returns_or_traps_as_in_rust() {
    let call = |&(name, rust): &(&str, fn(usize) -> usize), argument| Call {
        function: format!("m::{name}"),
        argument,
        result: std::panic::catch_unwind(|| rust(argument)).ok(),
    };
    let all: Vec<Call> = CASES.iter().flat_map(|case| (0..6).map(move |argument| call(case, argument))).collect();
    calls::check(&unit(ITEMS), &all);
}

cases! {
    shared {
        const PAIR: [usize; 2] = [1, 2];
        #[derive(Clone, Copy)]
        enum Level { Low = 1, High = 2 }
        fn bump(x: &mut usize) -> usize { *x += 1; 1 }
        fn digits(high: usize, low: usize) -> usize { high * 10 + low }
        fn not_three(n: usize) -> usize { assert!(n != 3); n }
        fn overwrite(copy: [usize; 2], original: &mut [usize; 2]) -> usize { original[0] = 9; copy[0] }
        fn consume(len: usize, items: Vec<u8>) -> usize { len + items.len() }
        fn noise(seed: usize) -> [u8; 300] {
            let mut all = [0; 300];
            for i in 0..300 { all[i] = (i * i / 3 + i + seed) as u8; }
            all
        }
    }

    // The order of evaluation.
    fn operand_before_an_assignment(n) { let mut x = n; x + { x = 9; 1 } }
    fn operand_before_a_call(n) { let mut x = n; x + bump(&mut x) }
    fn operand_after_a_call(n) { let mut x = n; digits(bump(&mut x), x) }
    fn operand_before_a_swap(n) { let mut a = [n, 9]; a[0] + { a.swap(0, 1); 1 } }
    fn operand_long_before_a_call(n) { let mut x = n; (x, 1, bump(&mut x)).0 }
    fn index_before_an_index(n) { let (a, mut i) = ([[1, 2], [3, 4]], 0); a[i][{ i = 1; n % 2 }] }
    fn value_before_its_place(n) { let (mut a, mut x) = ([0; 2], n); a[bump(&mut x)] = x; a[1] }
    fn argument_before_the_method(n) { let mut v = vec![n, 5, 6]; v.insert(v[0], 2); digits(v[0], v[1]) }
    fn argument_before_a_move(n) { let items = vec![0; n]; consume(items.len(), items) }
    fn array_beside_its_borrow(n) { let mut a = [n, 1]; overwrite(a, &mut a) }
    fn borrow_of_a_constant(n) { bump(&mut PAIR[0]); PAIR[n] }
    fn check_behind_or(n) { usize::from(n >= 2 || PAIR[n] == 1) }
    fn unused_result(n) { let unused = not_three(n); 0 }
    fn result_that_falls_out_of_use(n) { let x = not_three(n); if x > 1 {} 0 }
    fn empty_branch(n) { for i in 0..n { if not_three(i) > 1 { continue; } } 0 }
    fn inner_else(n) { let mut r = 0; if n > 1 { if n > 3 { r += 1 } else { r += 2 } } r }

    // Patterns.
    fn guard_changes_the_index(n) { let (a, mut i) = ([n, 7], 0); match a[i] { _ if { i = 1; false } => 0, x => x } }
    fn guard_for_each_alternative(n) {
        let mut runs = 0;
        match n { 1 | 1..=2 if { runs += 1; false } => 0, _ => runs }
    }
    fn guard_with_a_check(n) {
        let mut r = 0;
        match n { 1.. if PAIR[n - 1] > 1 => r += 1, _ => r += 10 }
        r
    }
    fn slice_patterns(n) { match &[1, 2, 3, 4, 5][..n] { [x] => *x, [_, _, x, ..] => *x, _ => 0 } }
    fn exclusive_pattern(n) { usize::from(matches!(n, 1..3)) }

    // Sequences.
    fn inclusive_range(n) { PAIR[..=n].len() }
    fn cut_in_a_character(n) { "aéb"[..n].len() }
    fn get(n) { usize::from(PAIR.get(n).is_some()) }
    fn starts_with(n) { usize::from([1, 2, 3, 4, 5][..n].starts_with(&PAIR)) }
    fn copy_from_slice(n) { let mut a = [0; 5]; a[..n].copy_from_slice(&PAIR); a[0] }
    fn copy_within(n) { let mut a = [1, 2, 3, 4]; a[..3].copy_within(..2, n); a[2] }
    fn reverse(n) { let mut a = [1, 2, 3, 4, 5]; a[..n].reverse(); digits(a[0], a[1]) }
    fn insert(n) { let mut items = vec![1, 2]; items.insert(n, 7); items[0] }
    fn truncate(n) { let mut items = vec![1, 2]; items.truncate(n); items.len() }
    fn extend_with_heap(n) { let mut all = vec![vec![n]]; let more = all.to_vec(); all[0][0] = 9; more[0][0] }
    fn records_of_two_lengths(n) { let a = [(1, 2); 5]; usize::from(a[..1] == a[..n]) }
    fn repeated_variant(n) { let all = [Level::Low; 3]; all[n] as usize }

    // Loops.
    fn end_is_read_once(n) { let (mut end, mut r) = (n, 0); for _ in 0..end { end = 0; r += 1; } r }
    fn counter_is_a_copy(n) { let mut r = 0; for mut i in 0..n { i += 2; r += i; } r }
    fn step_of_zero(n) { let mut r = 0; for i in (0..9).step_by(n) { r = digits(r, i); } r }
    fn reversed_steps(n) { let mut r = 0; for i in (0..n).step_by(2).rev() { r = digits(r, i); } r }
    fn zip(n) { let mut r = 0; for (i, x) in (0..n).zip(PAIR.iter()) { r += i + x; } r }
    fn take(n) { let mut r = 0; for x in PAIR.iter().take(n) { r += x; } r }
    fn skip(n) { let mut r = 0; for x in PAIR.iter().skip(n) { r += x; } r }
    fn windows(n) { let mut r = 0; for part in PAIR.windows(n) { r += part.len(); } r }
    fn chunks(n) { let mut r = 0; for part in [0u8; 5].chunks(n) { r = digits(r, part.len()); } r }
    fn endless_range(n) { for i in 250u8.. { if usize::from(i) == 250 + n { break; } } 0 }
    fn step_of_a_literal_zero(n) { let mut r = n; for i in (0..3).step_by(0) { r = digits(r, i); } r }

    // Numbers.
    fn not_a_number(n) { let x = n as f64 / n as f64; digits(usize::from(x == x), usize::from(!(x < 2.0))) }
    fn negative_zeros(n) { let all = [-0.0f64; 2]; (all[n].to_bits() >> 63) as usize }
    fn remainder_of_the_least(n) { (i32::MIN % (n as i32 - 1)) as usize }
    fn euclidean_remainder(n) { 7usize.rem_euclid(n) }
    fn checked_quotient(n) { 7usize.checked_div(n).unwrap_or(9) }
    fn crossed_bounds(n) { 7usize.clamp(n, 2) }

    // Loops that look like those that tuning takes in blocks.
    fn sums_with_a_step(n) {
        let (data, mut low, mut high) = (noise(n), 0u32, 0u32);
        for i in (0..300).step_by(2) { low += u32::from(data[i]); high += low; }
        high as usize
    }
    fn sums_in_reverse(n) {
        let (data, mut low, mut high) = (noise(n), 0u32, 0u32);
        for i in (0..300).rev() { low += u32::from(data[i]); high += low; }
        high as usize
    }
    fn sums_from_past_the_end(n) {
        let (data, mut low, mut high) = (noise(n), 0u32, 0u32);
        for i in 100 * n..300 { low += u32::from(data[i]); high += low; }
        high as usize
    }
    fn sums_that_saturate(n) {
        let (mut low, mut high) = (0u16, 0u16);
        for &byte in noise(n).iter() { low = low.saturating_add(byte.into()); high = high.saturating_add(low); }
        let (mut least, mut all) = (0u8, 0u8);
        for &byte in noise(n)[..256].iter() { least = least.saturating_add(byte); all = all.wrapping_add(least); }
        digits(high.into(), all.into())
    }
    fn sums_of_wide_inputs(n) {
        let (mut low, mut high) = (0u64, 0u64);
        for &byte in noise(n).iter() { low += u64::from(byte) << 24; high += low; }
        high as usize
    }
    fn sums_that_feed_back(n) {
        let (mut low, mut high) = (0u32, 0u32);
        for &byte in noise(n).iter() { low += u32::from(byte ^ high as u8); high += low; }
        high as usize
    }

    // Borrows and owners that tuning could take for values.
    fn borrow_of_a_constant_element(n) {
        let mut best = &PAIR[0];
        for i in 0..2 { if n > i { best = &PAIR[i]; } }
        *best
    }
    fn borrow_of_the_counter(n) {
        let mut r = 0;
        for i in 0..3 { let mut chosen = &n; if n > i { chosen = &i; } r = digits(r, *chosen); }
        r
    }
    fn owner_stored_in_a_fixed_row(n) {
        let (mut rows, at) = (vec![vec![vec![1]; 5]; 2], n % 2);
        for i in 0..n { rows[at][i] = vec![i, n]; }
        rows[at].iter().map(|cell| cell[0]).sum()
    }
    fn owner_taken_from_a_fixed_row(n) {
        let (mut rows, at, mut r) = (vec![vec![vec![n]; 5]; 2], n % 2, 0);
        for i in 0..n { r += std::mem::take(&mut rows[at][i]).len(); }
        r + rows[at][0].len()
    }

    // Loops that look like those that tuning narrows, or frees of branches.
    fn wide_dividend(n) { let mut r = 0; for &byte in noise(n).iter() { r += (usize::from(byte) << 20) / 7; } r }
    fn wide_divisor(n) { let mut r = 0; for &byte in noise(n).iter() { r += usize::from(byte) / 65537; } r }
    fn quotient_that_may_overflow(n) {
        let mut r = 0;
        for byte in noise(n) { let x = i32::from(byte) << 24; if x > i32::MIN { r ^= x / -1; } }
        r as u32 as usize
    }
    fn each_side_writes_an_element(n) {
        let (mut a, mut r) = (noise(n), 0);
        for i in 0..300 { let j = i & !1; if a[i] > a[j] { a[i] = 0; } else { a[j] = 1; } r += usize::from(a[j]); }
        r
    }
    fn element_behind_a_test(n) {
        let (small, mut r) = ([1, 200], 0);
        for byte in noise(n) { let at = usize::from(byte); if at < 2 && small[at] > 100 { r += 1; } }
        r
    }
    fn sum_that_may_overflow(n) {
        let mut r = i32::MAX - 7;
        for byte in noise(n) { if byte > 100 && r < i32::MAX - 2 { r += 3; } }
        r as usize
    }
    fn second_write_reads_the_first(n) {
        let (mut a, mut b) = (1, 1);
        for byte in noise(n) { if byte > 100 { a += 3; b += a; } }
        digits(a, b)
    }
    fn branch_changes_its_condition(n) {
        let (mut limit, mut count) = (0, 0);
        for byte in noise(n) { if usize::from(byte) > limit { limit += 70; count += 1; } }
        digits(limit, count)
    }
}
