//! What the library tells the prover, and what it takes for granted.

use crate::support::*;
use stipula_driver::ir::{StmtKind, Ty, Value, eval};
use stipula_driver::{Options, frontend};

#[test]
fn positions_are_in_range() {
    check(
        "#![contracts(strict)]
        pub fn after(a: &[u8]) -> &[u8] { a.iter().rposition(|x| *x == 0).map_or(a, |at| &a[at + 1..]) }
        pub fn found(a: &[u32], x: u32) -> u32 { a.binary_search(&x).map_or(0, |at| a[at]) }
        pub fn add(a: &mut Vec<u32>, x: u32) { if let Err(at) = a.binary_search(&x) { a.insert(at, x) } }
        pub fn small(a: &[u32]) -> &[u32] { &a[..a.partition_point(|x| *x < 9)] }
        pub fn others(a: &[u8]) -> usize { a.len() - a.iter().filter(|x| **x == 0).count() }
        pub fn most(a: &[u8]) -> u8 { if a.is_empty() { 0 } else { *a.iter().max().unwrap() } }
        pub fn digits(x: u32) -> u8 { [0; 10][x.max(1).ilog10() as usize] }
        pub fn share(x: u32, parts: core::num::NonZeroU32) -> u32 { x / parts.get() }
        pub fn valid(a: &[u8]) -> &[u8] { core::str::from_utf8(a).map_or_else(|e| &a[..e.valid_up_to()], |_| a) }
        pub fn missed(a: &[u32], x: u32) -> u32 { a.binary_search(&x).map_or_else(|at| a[at], |_| 0) } //~ error",
    );
}

#[test]
fn text_is_cut_at_boundaries() {
    check(
        r#"#![contracts(strict)]
        pub fn value(s: &str) -> Option<&str> { s.find('=').map(|at| &s[at + 1..]) }
        pub fn after<'a>(s: &'a str, mark: &str) -> Option<&'a str> { s.rfind(mark).map(|at| &s[at + mark.len()..]) }
        pub fn word(s: &str) -> &str { &s[..s.find(char::is_whitespace).unwrap_or(s.len())] }
        pub fn bare(s: &str) -> &str { if s.starts_with("0x") { &s[2..] } else { s } }
        pub fn indent(s: &str) -> &str { &s[..s.len() - s.trim_start().len()] }
        pub fn half(s: &str) -> &str { if s.is_ascii() { &s[s.len() / 2..] } else { s } }
        pub fn rest(s: &str) -> &str { s.bytes().position(|b| b == b':').map_or(s, |at| &s[at + 1..]) }
        pub fn wide(s: &str) -> usize { s.len() - s.chars().count() }
        pub fn tail(s: &str) -> &str {
            for (at, c) in s.char_indices() { if c > 'z' { return &s[at + c.len_utf8()..] } }
            s
        }
        pub fn past(s: &str) -> Option<&str> { s.find('é').map(|at| &s[at + 1..]) } //~ error
        pub fn middle(s: &str) -> &str { &s[s.len() / 2..] } //~ error"#,
    );
}

#[test]
fn contents_and_lengths_are_known() {
    check(
        "#![contracts(strict)]
        #[ensures(result == exists(|i: usize| i < a.len() && a[i] == x))]
        pub fn has(a: &[u8], x: u8) -> bool { a.contains(&x) }
        #[ensures(permutation(a, old(a)))]
        pub fn spread(a: &mut [u32]) -> u32 { a.sort(); if a.len() < 2 { 0 } else { a[a.len() - 1] - a[0] } }
        #[ensures(a.len() == old(a.len() + b.len()) && b.is_empty())]
        pub fn join(a: &mut Vec<u8>, b: &mut Vec<u8>) { a.append(b) }
        pub fn lost(a: &mut Vec<u8>) -> usize { let had = a.len(); a.retain(|x| *x > 1); a.dedup(); had - a.len() }
        pub fn queued(x: u8) -> u8 { let mut q = std::collections::VecDeque::new(); q.push_back(x); q.pop_front().unwrap() }
        pub fn falling(a: &mut [u32]) -> u32 {
            a.sort_by(|x, y| y.cmp(x));
            if a.len() < 2 { 0 } else { a[1] - a[0] } //~ error
        }",
    );
}

#[test]
fn the_library_keeps_promises_and_a_closure_answers_for_itself() {
    check(
        r#"#[terminates] #[panics(never)] #[mem(no_alloc)] #[caps()]
        pub fn tidy(s: &str, a: &mut [u8], x: f64) -> f64 {
            a.sort_unstable();
            for line in s.lines() { for part in line.split(", ") { if part.trim().parse::<u8>().is_ok() { return x.sin() } } }
            if s.chars().any(|c| c == 'é') { 1.0 } else { 0.0 }
        }
        #[panics(never)]
        pub fn by_weight(a: &mut [u8], weights: &[u8]) {
            a.sort_by_key(|x| [1, 2].len() + *x as usize);
            a.sort_unstable_by(|x, y| weights[*x as usize].cmp(y)); //~ error
        }"#,
    );
}

#[test]
fn a_promise_holds_of_rusts_library_too() {
    check(
        "use std::iter::{once, repeat};
        #[panics(never)] pub fn counted(n: u64) -> usize { (0..=n).count() } //~ error[may-panic]
        #[panics(never)] pub fn sifted(n: u64) -> usize { (0..=n).filter(|x| x % 3 == 0).count() }
        #[panics(never)] pub fn last() -> Option<u8> { once(0).chain(repeat(1)).last() } //~ error[may-panic]
        #[panics(never)] pub fn room(v: &mut Vec<u8>, n: usize) { v.reserve(n / 2) } //~ error[may-panic]
        #[panics(never)] pub fn grow(v: &mut Vec<u8>, a: &[u8]) { v.reserve(a.len()); v.reserve(9) }
        #[panics(never)] pub fn most(n: u64) -> u64 { (0..=n).map(|x| x % 7).max().unwrap() }
        #[panics(never)] pub fn fill(a: &mut [usize]) { for (i, x) in (1..=a.len()).enumerate() { a[i] = x } }
        #[mem(no_alloc)] pub fn sort(a: &mut [u32]) { a.sort() } //~ error[may-allocate]
        #[terminates] pub fn spin() { for _ in repeat(1).zip(repeat(2)) {} } //~ error[may-not-terminate]
        #[terminates] pub fn pairs(n: u64) { for _ in (0..=n).zip(repeat(2)) {} }",
    );
}

#[test]
fn a_trait_is_never_taken_for_a_method_that_the_library_lacks() {
    check(
        "pub trait Own { fn as_ptr(self) -> u8; fn leak(self) -> u8; fn spare(self) -> u8; }
        impl<T> Own for T { fn as_ptr(self) -> u8 { 0 } fn leak(self) -> u8 { 0 } fn spare(self) -> u8 { 0 } }
        pub fn of_slice(a: &[u8]) { a.as_ptr(); } //~ has no `as_ptr` that a unit can use
        pub fn of_vec(a: Vec<u8>) { a.leak(); } //~ has no `leak` that a unit can use
        pub fn by_path(a: Vec<u8>) { Vec::leak(a); } //~ has no `leak` that a unit can use
        pub fn of_others(a: &[u8], x: u8) -> u8 { a.spare() & x.as_ptr() }",
    );
}

fn auditing(options: Options) -> Options {
    Options { frontend: frontend::Settings { audits_library: true, ..options.frontend.clone() }, ..options }
}

/// With each `unsafe` block and each clause of the library as an obligation.
#[test]
fn what_it_takes_for_granted_is_proven() {
    let (items, environment) = (include_str!("../../../tests/programs/library/audited.rs"), with_solver());
    let items = format!("#![contracts(strict)] {items}");
    assert_marks(&items, &compile_with(&items, &environment, &auditing(options(&environment, None))));
}

/// What the prover cannot show, such as all that follows from UTF-8, is checked as the cases run.
#[test]
fn what_it_takes_for_granted_holds_as_it_runs() {
    let input = &inputs(&unit_of(include_str!("../../../tests/programs/library/cases.rs")))[0];
    let front = frontend::read(input, &auditing(options(&solver_off(), None)).frontend);
    assert_eq!((describe_all(&front.diagnostics), front.unit.validate()), (String::new(), Vec::new()));
    let run = |name: &str, args: &[Value]| {
        let stop = eval::call(&front.unit, function(&front.unit, name), args, eval::COMPILE_TIME_FUEL).err();
        assert!(stop.is_none(), "{name}{args:?}: {stop:?}");
    };
    let bytes =
        |bytes: &[u8]| Value::Ref(Value::Seq(bytes.iter().map(|byte| Value::Int((*byte).into())).collect()).into());
    let long = "abaabaab".repeat(5);
    for text in ["", "a", "-128", " é\r\n\n€a 😀\u{2003}", "aéaéé", &long] {
        run("text", &[bytes(text.as_bytes())]);
        for pattern in ["", "a", "é", "aé", &long[3..24], &long[..17].replace("bab", "bbb")] {
            ["by_text", "by_letter"]
                .into_iter()
                .for_each(|name| run(name, &[bytes(text.as_bytes()), bytes(pattern.as_bytes())]));
        }
    }
    for len in [0, 1, 2, 5, 21, 90] {
        let items: Vec<u8> = (0..len).map(|i: u32| (i * i * 37 % 251) as u8).collect();
        ["utf8", "sorting", "slices", "adapters", "queues"].into_iter().for_each(|name| run(name, &[bytes(&items)]));
    }
    for (a, b) in [(0, 0), (1, u64::MAX), (u64::MAX, 1), (1 << 63, 10), (999, 2)] {
        ["signed", "unsigned"].into_iter().for_each(|name| run(name, &[Value::Int(a.into()), Value::Int(b.into())]));
    }
}

#[test]
fn a_chain_of_adapters_is_one_loop_with_the_authors_names() {
    let unit = lower(
        "pub fn dot(a: &[u8], b: &[u8], least: u8) -> u32 {
            a.iter().zip(b).skip(1).filter(|(x, _)| **x >= least).fold(0, |bits, (&left, &right)| bits ^ (left * right) as u32)
        }",
    );
    let (dot, mut loops) = (&unit.functions[function(&unit, "dot").0], 0);
    let mut declared = Vec::new();
    dot.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Loop(_) => loops += 1,
        StmtKind::Let(var, _) => declared.push(&dot.vars[var.0]),
        _ => {}
    });
    assert_eq!((unit.functions.len(), loops), (1, 1));
    assert!(declared.iter().all(|var| !matches!(var.ty, Ty::Adt(_) | Ty::Tuple(_))), "{declared:?}");
    assert!(["bits", "left", "right"].iter().all(|name| declared.iter().any(|var| var.name == *name)), "{declared:?}");
}
