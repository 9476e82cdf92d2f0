//! Writes through borrows, and what loops and calls forget.

super::cases! {
    a_chosen_borrow_writes_one_target: refutes
        "pub fn f(first: bool) -> u32 {
             let (mut a, mut b) = (6, 3);
             let target = if first { &mut a } else { &mut b };
             *target = 0;
             if first { a / b } else { «b / a ~ a / b» }
         }"
    a_borrow_of_an_element: refutes
        "pub fn f(i: usize) -> u8 { let mut a = [1u8; 4]; let p = &mut a[i % «3 ~ 4»]; *p = 0; 9 / a[3] }"
    a_shared_borrow_is_a_snapshot: refutes
        "pub fn f() -> u8 { let mut a = [1u8, 2]; let first = &a[0]; let x = *first; a[0] = 0; 9 / «x ~ a[0]» }"
    halves_write_to_the_whole: refutes
        "pub fn f() -> u8 { let mut a = [1u8; 4]; let (low, high) = a.split_at_mut(2); low[1] = 0; high[«1 ~ 0»] = 0; 9 / a[2] }"
    a_borrow_moves_along_a_slice: refutes
        "pub fn f(a: &mut [u8; 3]) -> u8 {
             a[2] = 1;
             let mut rest = &mut a[..];
             while rest.len() > «0 ~ 1» { rest[0] = 0; rest = &mut rest[1..]; }
             «claim!(rest.is_empty()); 0 ~ 9 / a[1]»
         }"
    a_loop_repoints_a_borrow: refutes
        "pub fn f(n: u8) -> u8 {
             let (mut a, mut b, c) = (1u8, 1u8, 1u8);
             let mut p = &mut a;
             let mut spare = Some(&mut b);
             for _ in 0..n { *p = 0; if let Some(next) = spare { p = next; spare = None; } }
             9 / «c ~ b»
         }"
    a_returned_borrow_writes_to_its_source: refutes
        "fn pick(a: &mut [u8; 4], i: usize) -> &mut u8 { &mut a[i % «3 ~ 4»] }
         pub fn f(i: usize) -> u8 { let mut a = [1; 4]; *pick(&mut a, i) = 0; 9 / a[3] }"
    so_does_one_from_a_callee_that_is_not_seen: refutes
        "#[ensures(a[0] == old(a[0]))]
         fn first(a: &mut [u8; 2], n: u8) -> &mut u8 { if n > 0 { first(a, n - 1) } else { &mut a[0] } }
         pub fn f() -> u8 { let mut a = [1; 2]; let p = first(&mut a, 1); «let _ = *p ~ *p = 0»; 9 / a[0] }"
    borrows_in_an_array: refutes
        "pub fn f(i: usize) -> u8 { let (mut a, mut b, c) = (1u8, 1u8, 1u8); let all = [&mut a, &mut b]; *all[i % 2] = 0; 9 / «c ~ b» }"
    borrows_in_a_struct: refutes
        "struct Two<'a> { x: &'a mut u8, y: &'a mut u8 }
         pub fn f() -> u8 { let (mut a, mut b) = (1, 1); let two = Two { x: &mut a, y: &mut b }; *two.«x ~ y» = 0; 9 / b }"
    a_callee_swaps_borrows: refutes
        "fn flip<'a>(p: &mut &'a mut u8, q: &mut &'a mut u8, n: u8) { if n > 0 { flip(p, q, n - 1) } else { core::mem::swap(p, q) } }
         pub fn f() -> u8 {
             let (mut a, mut b) = (1, 1);
             let (mut p, mut q) = (&mut a, &mut b);
             «let _ = *q ~ flip(&mut p, &mut q, 1)»;
             *q = 1;
             *p = 0;
             9 / b
         }"
    a_callee_that_does_not_repoint_keeps_inner_lengths: refuses
        "struct Out<'a> { buf: &'a mut [u8] }
         fn clear(out: &mut Out, n: u8) { if n > 0 { clear(out, n - 1) } else { «out.buf.fill(0) ~ out.buf = &mut []» } }
         pub fn f() -> u8 { let mut a = [1; 4]; let mut out = Out { buf: &mut a }; clear(&mut out, 1); out.buf[3] }"
    a_loop_keeps_the_length_of_a_borrow_that_it_loses: refuses
        "#[invariant(self.len <= self.all.len())] pub struct Out<'a> { all: &'a mut [u8], len: usize }
         impl Out<'_> {
             pub fn spare(&mut self, n: u8) -> &mut [u8] {
                 if n > 0 { return self.spare(n - 1); }
                 let all = core::mem::replace(&mut self.all, &mut []);
                 self.all = all;
                 &mut self.all[self.len..]
             }
         }
         pub fn f(out: &mut Out, n: u8) { for _ in 0..n { out.spare(1).fill(0); out.len = «out.len / 2 ~ 7»; } }"
    a_write_through_a_nested_call: refutes
        "fn store(a: &mut [u32], x: u32) { if a.len() > 1 { a[«1 ~ 0»] = x; } }
         fn update(a: &mut [u32], x: u32) { store(a, x); }
         #[requires(a.len() > 0 && a[0] != 0)] pub fn f(a: &mut [u32], x: u32) -> u32 { update(a, x); 100 / a[0] }"
    a_loop_writes_through_a_call: refutes
        "fn clear(a: &mut [u8; 2]) { a[0] = 0; }
         pub fn f(n: u8) -> u8 { let (mut a, mut b) = ([1; 2], [1; 2]); for _ in 0..n { clear(&mut «b ~ a»); } b[1] = 0; 9 / a[0] }"
    a_loop_forgets_by_field: refutes
        "pub struct S { pub x: u8, pub y: u8, pub v: Vec<u8> }
         #[requires(s.y > 0 && s.v.len() > 0)]
         pub fn f(s: &mut S, n: u8) -> u8 { for _ in 0..n { s.«x ~ y» = 0; «s.v[0] = 1 ~ s.v.pop()»; } s.v[0] / s.y }"
    a_change_that_only_a_later_round_makes: refutes
        "pub fn f(n: u8) -> u8 {
             let mut s = (false, false, 1u8);
             for _ in 0..n { if s.1 { s.2 = «2 ~ 0»; } s.1 = s.0; s.0 = true; }
             9 / s.2
         }"
    the_test_of_a_loop_changes_things_too: refutes
        "pub fn f(v: &mut Vec<u8>) -> u8 { v.push(1); «if v.len() > 0 ~ while let Some(_) = v.pop()» {} v[0] }"
}

/// A borrow that comes back from a call forgets its possible targets by their types.
#[test]
fn a_returned_borrow_may_write_a_value_of_any_type() {
    let cases = [
        ("s.slice.len() > 0", "*one(&mut s.slice, 1) = &[]"),
        ("*s.byte > 0", "*one(&mut s.byte, 1) = &0"),
        ("s.maybe.is_some()", "*one(&mut s.maybe, 1) = None"),
        ("s.text.len() > 3", "*one(&mut s.text, 1) = \"\""),
        ("s.letter == 'a'", "*one(&mut s.letter, 1) = 'b'"),
        ("s.items.len() > 3", "one(&mut s.items, 1).clear()"),
        ("s.slices[0].len() > 3", "many(&mut s.slices, 1).swap(0, 1)"),
        ("s.rows[0].len() > 3", "many(&mut s.rows, 1).reverse()"),
        ("s.bytes[5] == 1", "*<&mut [u8; 4]>::try_from(&mut many(&mut s.bytes, 1)[4..]).unwrap() = [0; 4]"),
    ];
    let function =
        |(nth, (fact, write))| format!("pub fn f{nth}(s: &mut S) {{ if {fact} {{ {write}; assert!({fact}); }} }}");
    let proven = super::Proven::new(&format!(
        "pub struct S<'a> {{
             slice: &'a [u8], byte: &'a u8, maybe: Option<u8>, text: &'a str, letter: char,
             items: Vec<u8>, slices: [&'a [u8]; 2], rows: [Vec<u8>; 2], bytes: [u8; 8],
         }}
         fn one<T>(x: &mut T, n: u8) -> &mut T {{ if n > 0 {{ one(x, n - 1) }} else {{ x }} }}
         fn many<T>(x: &mut [T], n: u8) -> &mut [T] {{ if n > 0 {{ many(x, n - 1) }} else {{ x }} }}
         {}",
        cases.into_iter().enumerate().map(function).collect::<String>()
    ));
    let asserts = proven.verdicts().into_iter().filter(|(check, _)| check.kind == stipula_ir::CheckKind::Assert);
    assert_eq!(asserts.filter(|(_, verdict)| !verdict.is_proven()).count(), cases.len());
}
