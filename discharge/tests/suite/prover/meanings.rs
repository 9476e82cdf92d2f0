//! Clauses that call functions, run iterators and build sequences.

use super::{refuses, refutes};

#[test]
fn a_clause_calls_a_function() {
    refutes(
        "pub struct Stack { pub len: usize, pub items: [u8; 4] }
        impl Stack {
            pub fn is_full(&self) -> bool { self.len «>= ~ >» 4 }
            #[requires(!self.is_full())] #[ensures(self.top() == Some(&x))]
            pub fn push(&mut self, x: u8) { self.items[self.len] = «x ~ 0»; self.len += 1; }
            pub fn top(&self) -> Option<&u8> { self.items.get(self.len.checked_sub(1)?) }
        }",
    );
}

#[test]
fn a_call_outside_its_requires_is_undefined() {
    refutes("#[requires(x > 0)] fn id(x: u8) -> u8 { x } #[ensures(id(«x | 1 ~ x») >= x)] pub fn f(x: u8) {}");
}

#[test]
fn a_check_counts_though_nothing_reads_its_value() {
    refutes(
        "fn half(x: u8) -> u8 { 100 / x }
        fn called(x: u8) -> bool { half(x); true }
        fn counted(x: u8) -> bool { [1, x].iter().map(|a| 10 / a).count() == 2 }
        fn summed(n: u8) -> bool { let mut s = 0u8; for _ in 0..n { s += 100; } true }
        #[ensures(called(«1 ~ 0») && counted(«1 ~ 0») && summed(«2 ~ 3»))] pub fn f() { called(1); counted(1); summed(2); }",
    );
}

#[test]
fn the_closures_of_a_called_function_have_their_effects() {
    refutes(
        "fn calls(a: &[u8; 3]) -> usize { let mut n = 0; a.iter().map(|_| n += 1).count(); n }
        #[ensures(calls(a) == «3 ~ 0»)] pub fn f(a: &[u8; 3]) {}",
    );
}

#[test]
fn a_called_function_changes_what_it_is_lent() {
    refutes(
        "fn run(mut change: impl FnMut()) { change() }
        fn set(x: u8) -> u8 { let mut a = x; run(|| a = 7); a }
        #[ensures(set(x) == «7 ~ x»)] pub fn f(x: u8) {}",
    );
}

#[test]
fn two_nans_are_not_one_argument() {
    refuses(
        "#[opaque] fn sign(a: f64) -> bool { a.to_bits() >> 63 == 1 }
        #[requires(a.is_nan() && b.is_nan() && sign(a))] pub fn f(a: f64, b: f64) { assert!(«b.is_nan() ~ sign(b)») }",
    );
}

#[test]
fn equality_is_what_the_unit_has_written() {
    refuses(
        "pub struct Any(pub u8); impl PartialEq for Any { fn eq(&self, _: &Any) -> bool { true } }
        #[derive(PartialEq)] pub struct Pair(pub Any, pub Ghost<int>);
        fn same(a: &Pair, b: &Pair) -> bool { a == b }
        #[requires(a.0.0 != b.0.0 && a.1 != b.1)] #[ensures(«a == b ~ a != b»)] #[ensures(«same(a, b) ~ !same(a, b)»)]
        pub fn f(a: &Pair, b: &Pair) {}",
    );
}

#[test]
fn a_function_does_not_justify_its_own_contract() {
    refutes(
        "#[ensures(result == «is_small(x) ~ !is_small(x)»)] #[ensures(«true ~ is_small(x)»)] pub fn is_small(x: u8) -> bool { x < 9 }",
    );
}

#[test]
fn a_call_gives_what_it_means() {
    refutes(
        "pub fn gcd(mut a: u32, mut b: u32) -> u32 { while b != 0 { (a, b) = (b, a % b); } a }
        #[ensures(result == gcd(a, b))] pub fn again(a: u32, b: u32) -> u32 { gcd(a, «b ~ 1») }
        #[decreases(n)] pub fn is_even(n: u8) -> bool { n == 0 || !is_even(n - 1) }
        #[requires(n > 0)] #[ensures(result != is_even(n))] pub fn is_odd(n: u8) -> bool { is_even(n «- 1 ~ »)  }",
    );
}

/// The search stops at the first zero, and the quantifier that it means reads on.
#[test]
fn a_meaning_that_is_undefined_says_nothing_of_a_call() {
    refutes(
        "#[requires(a.len() > 0 && a[0] == 0)] #[ensures(result)]
        fn has_zero(a: &[u8]) -> bool { #[invariant(k == 0)] for k in 0..9 { if a[k] == 0 { return true; } } false }
        #[requires(a.len() == 2 && a[0] == 0)] #[ensures(«result ~ has_zero(a)»)]
        pub fn f(a: &[u8]) -> bool { has_zero(a) }",
    );
}

#[test]
fn a_loop_in_a_meaning_must_end() {
    refuses(
        "pub fn rest(mut n: u8) -> u8 { while n > 9 { n «-= 10 ~ |= 1»; } n }
        #[ensures(result == rest(n))] pub fn f(n: u8) -> u8 { rest(n) }",
    );
}

#[test]
fn chains_are_folds() {
    refutes(
        "#[requires(a.len() < 1000)] #[ensures(result == a.iter().map(|&x| x as u64).sum::<u64>())]
        pub fn total(a: &[u8]) -> u64 { let mut s = 0; for i in «0 ~ 1»..a.len() { s += a[i] as u64; } s }
        #[ensures(result == a.iter().filter(|&&x| x > t).count())]
        pub fn above(a: &Vec<u8>, t: u8) -> usize { let mut n = 0; for x in a { if *x «> ~ >=» t { n += 1; } } n }
        #[requires(a.len() == b.len() && a.len() < 1000)]
        #[ensures(result == (0..a.len()).map(|k| a[k] * b[k]).sum::<u64>())]
        pub fn dot(a: &[u8], b: &[u8]) -> u64 {
            let mut s = 0;
            #[invariant(s == (0..i).map(|k| a[k] * b[k]).sum::<u64>())]
            for i in 0..a.len() { s += a[i] as u64 «* ~ +» b[i] as u64; }
            s
        }
        #[requires(from <= to && to <= a.len())] #[ensures(result == a[from..to].iter().filter(|x| **x == 0).count())]
        pub fn zeros(a: &[u8], from: usize, to: usize) -> usize {
            let mut n = 0;
            for i in «from ~ 0»..to { n += (a[i] == 0) as usize; }
            n
        }",
    );
}

#[test]
fn sequences_are_values() {
    refutes(
        "fn joined(a: &[u8], b: &[u8]) -> Vec<u8> { let mut v = a.to_vec(); v.extend_from_slice(b); v }
        #[ensures(result == joined(a, b))]
        pub fn join(a: &[u8], b: &[u8]) -> Vec<u8> { let mut v = a.to_vec(); v.extend_from_slice(«b ~ a»); v }
        #[ensures(*v == joined(old(v), &[x]) && joined(old(v), &[x])[v.len() - 1] == x)]
        pub fn add(v: &mut Vec<u8>, x: u8) { v.push(«x ~ 1»); }
        #[ensures(joined(a, b)[«a.len() ~ 0»..] == b)] pub fn tail(a: &[u8], b: &[u8]) {}",
    );
}

#[test]
fn an_opaque_function_is_known_by_its_contract_and_by_lemmas() {
    refuses(
        "#[opaque] #[ensures(result «< 9 ~ < 10»)] fn digit(x: u8) -> u8 { x % 9 }
        pub fn f(a: &[u8; 9], x: u8) -> u8 { a[digit(x) as usize] }
        #[opaque] #[spec] fn twice(x: u8) -> int { 2 * x }
        #[lemma] #[ensures(twice(x) >= x)] fn grows(x: u8) {}
        #[ensures(twice(x) >= x)] pub fn g(x: u8) { «grows(x); ~ » }",
    );
}
