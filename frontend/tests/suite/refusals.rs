//! What is refused, and where. In a case, `«wrong¦right»` is the mistake and its repair: with the first the unit has
//! one error, which starts there, and with the second it has none.

use crate::{Output, describe, read, read_file, settings};
use stipula_frontend::Settings;

fn problem(code: &str, case: &str, read: &dyn Fn(&str) -> Output) -> Option<String> {
    let (before, rest) = case.split_once('«').unwrap();
    let (choice, after) = rest.split_once('»').unwrap();
    let (wrong, right) = choice.split_once('¦').unwrap();
    let refused = read(&format!("{before}\n{wrong}{after}")).diagnostics;
    let repaired = read(&format!("{before}\n{right}{after}"));
    let at_mistake = matches!(refused.as_slice(), [only] if only.code == code && only.pos.start() == (2, 1));
    let helps = refused.iter().all(|error| error.help.is_some() || code == "syntax" || code == "constant-fails");
    let found: Vec<String> = refused.iter().chain(&repaired.diagnostics).map(describe).collect();
    let is_valid = repaired.diagnostics.is_empty() && repaired.unit.validate().is_empty();
    (!(at_mistake && helps && is_valid)).then(|| format!("{case}\n    {found:?}"))
}

#[track_caller]
fn refuses_with(read: &dyn Fn(&str) -> Output, cases: &[(&str, &str)]) {
    let problems: Vec<String> = cases.iter().filter_map(|(code, case)| problem(code, case, read)).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[track_caller]
fn refuses(cases: &[(&str, &str)]) {
    refuses_with(&read, cases);
}

#[test]
fn calls_that_rust_leaves_to_its_library() {
    let equal =
        "struct K; impl PartialEq for K { fn eq(&self, _: &K) -> bool { true } fn ne(&self, _: &K) -> bool { true } }";
    let counted = "struct It; impl Iterator for It { type Item = u8; fn next(&mut self) -> Option<u8> { None } fn count(self) -> usize { 9 } }";
    refuses(&[
        ("unsupported-library", &format!("{equal} fn f() -> bool {{ «[K] == [K]¦&K == &K» }}")),
        ("unsupported-library", &format!("{equal} fn f() -> bool {{ «(K, 1) != (K, 1)¦K != K» }}")),
        (
            "unsupported-library",
            &format!("{counted} fn f() {{ «It.enumerate().count();¦for _ in It {{ It.count(); }}» }}"),
        ),
    ]);
}

#[test]
fn items_outside_the_language() {
    refuses(&[
        ("unsupported-item", "«async¦» fn f() {}"),
        ("unsupported-item", "«unsafe¦» fn f() {}"),
        ("unsupported-item", "«extern \"C\"¦» fn f() {}"),
        ("missing-file", "mod «other;¦other {}»"),
        ("unsupported-item", "«unsafe extern \"stdcall\"¦unsafe extern \"C\"» { safe fn f(); }"),
        ("unknown-attribute", "#[«require¦requires»(x > 0)] fn f(x: u8) {}"),
        ("misplaced-attribute", "#[«invariant¦requires»(x > 0)] fn f(x: u8) {}"),
        ("misplaced-attribute", "fn f(x: u8) { #[«requires¦invariant»(x > 0)] loop {} }"),
        ("bad-annotation", "#[«panics(sometimes)¦panics(never)»] fn f() {}"),
        ("bad-annotation", "unsafe extern \"C\" { safe fn c(); } fn g() {} #[caps(«g¦c»)] fn f() {}"),
        ("bad-annotation", "#[instances(«g¦f»<u8>)] pub fn f<T>(_: T) {}"),
        ("recursive-type", "struct «Node { next: Option<Node> }¦Node { next: Vec<Node> }»"),
        ("duplicate", "fn f() {} fn «f¦g»() {}"),
        ("const-cycle", "const A: u8 = «B¦1»; const B: u8 = A + 1;"),
        ("constant-fails", "const A: u8 = «200 + 100¦200 + 1»;"),
    ]);
}

#[test]
fn types_and_expressions_outside_the_language() {
    refuses(&[
        ("unsupported-library", "struct S(u8, u16, u8); const N: usize = «size_of::<S>()¦size_of::<[u16; 2]>()»;"),
        ("unsupported-expression", "fn f() -> u8 { «unsafe¦» { 1 } }"),
        ("unsupported-macro", "fn f() { «println¦assert»!(true); }"),
        ("unknown-method", "fn f(a: &[u8]) { for _ in a.«utf8_chunks¦iter»() {} }"),
    ]);
}

#[test]
fn mistakes_in_rust() {
    refuses(&[
        ("type-mismatch", "fn f(a: &[u8], i: u32) -> u8 { a[«i¦i as usize»] }"),
        ("type-mismatch", "fn f(a: u8, b: u16) -> u8 { «a + b¦a + b as u8» }"),
        ("type-mismatch", "fn f(a: &[u8]) -> &mut [u8] { «a¦&mut []» }"),
        ("type-mismatch", "fn f(a: Option<u8>) -> Result<u8, ()> { Ok(«a?¦a.ok_or(())?») }"),
        ("type-mismatch", "fn f() { let _ = [1u8, «true¦2»]; }"),
        ("literal-range", "fn f() -> u8 { «256¦255» }"),
        ("literal-range", "fn f() -> i8 { «-129¦-128» }"),
        ("literal-range", "fn f() -> u64 { let n = «3000000000¦2000000000»; n as u64 }"),
        ("literal-range", "const T: [u8; 2] = [1, «256¦2»];"),
        ("needs-annotation", "fn f() { let «_v = []¦_v = [0u8; 0]»; }"),
        ("unknown-name", "fn f() -> u8 { «LIMIT¦u8::MAX» }"),
        ("unknown-name", "fn f() -> u8 { «super::g¦self::f»() }"),
        ("unknown-name", "mod a { fn g() {} pub fn h() {} } use a::*; fn f() { «g¦h»() }"),
        ("unknown-field", "struct S { a: u8 } fn f(s: S) -> u8 { s.«b¦a» }"),
        ("missing-field", "struct S { a: u8 } fn f() -> S { «S {}¦S { a: 1 }» }"),
        ("argument-count", "fn f(x: u8) { «f()¦f(x)» }"),
        ("bad-cast", "fn f(x: u8) -> bool { «x as bool¦x != 0» }"),
        ("bad-pattern", "fn f(x: (u8, u8)) { let «(_, _, _)¦(_, ..)» = x; }"),
        ("bad-jump", "fn f() { «break¦return»; }"),
        ("not-a-place", "const N: u8 = 0; fn f(mut n: u8) { «N¦n» = 1; }"),
        ("missing-impl", "fn f(x: u16) -> u8 { «u8::from(x)¦x as u8» }"),
        ("missing-impl", "fn f(x: u32) -> usize { «x.into()¦x as usize» }"),
        ("missing-impl", "fn f(x: u8) -> u8 { «-x¦!x» }"),
    ]);
}

#[test]
fn a_clause_compares_by_an_equality_that_it_can_read() {
    let manual = "struct M(u8); impl PartialEq for M { #[plain] fn eq(&self, _: &M) -> bool { true } } \
                  impl Clone for M { fn clone(&self) -> M { M(0) } }";
    refuses_with(
        &|case| read(&format!("{manual} {case}")),
        &[
            ("missing-impl", "struct S(u8); fn f(s: S) -> bool { «s == s¦s.0 == s.0» }"),
            ("impure-clause", "#[requires(«m == m¦m.0 == m.0»)] fn f(m: M) {}"),
        ],
    );
}

#[test]
fn mistakes_in_clauses() {
    refuses(&[
        ("syntax", "#[requires(x > 0, «x < 9¦»)] fn f(x: u8) {}"),
        ("type-mismatch", "#[requires(«x¦x != 0»)] fn f(x: u8) {}"),
        ("type-mismatch", "#[decreases(«x > 0¦x»)] fn f(x: u8) {}"),
        ("impure-clause", "#[requires(«x = 1¦x == 1»)] fn f(x: u8) {}"),
        ("impure-clause", "#[plain] fn g() -> bool { true } #[requires(«g()¦true»)] fn f() {}"),
        ("impure-clause", "#[requires(«v.pop()¦v.last()».is_some())] fn f(v: &mut Vec<u8>) {}"),
        (
            "impure-clause",
            "#[spec] fn g(v: &Vec<u8>) -> bool { true } #[requires(«g(&a.to_vec())¦a.to_vec() == a»)] fn f(a: &[u8]) {}",
        ),
        (
            "impure-clause",
            "struct D; impl Drop for D { fn drop(&mut self) {} } fn g() -> bool { «D¦1»; true } #[requires(g())] fn f() {}",
        ),
        ("impure-clause", "fn f(a: (&mut u8,)) { let _: Ghost<&(&mut u8,)> = «ghost!(&a)¦loop {}»; }"),
        ("bad-annotation", "trait T { #[«lemma¦opaque»] fn f(); }"),
        (
            "misplaced-attribute",
            "struct S; impl core::hash::Hash for S { #[«ensures(false)¦inline»] fn hash<H>(&self, _: &mut H) {} }",
        ),
        ("missing-measure", "#[requires(«f(n)¦n > 0»)] fn f(n: u8) -> bool { true }"),
        ("bad-annotation", "#[«lemma¦opaque»] fn f(n: &mut u8) {}"),
        ("bad-annotation", "#[«lemma¦opaque»] fn f() -> u8 { 1 }"),
        ("bad-annotation", "#[lemma] fn g() {} fn f() -> fn() { «g¦|| g()» }"),
        ("impure-clause", "#[requires(«g(1)¦true»)] fn f(g: fn(u8) -> bool) {}"),
        ("impure-clause", "#[spec] fn g(x: u8) -> bool { «return¦» x > 0 }"),
        ("clause-only", "#[spec] fn g() -> bool { true } fn f() -> bool { «g()¦true» }"),
        ("clause-only", "fn f(x: «int¦i64») {}"),
        ("clause-only", "fn f(x: u8) -> u8 { «old(x)¦x» }"),
        ("clause-only", "fn f(x: bool) -> bool { «x ==> x¦!x || x» }"),
        ("bad-old", "#[requires(«old(x)¦x» > 0)] fn f(x: u8) {}"),
        ("bad-old", "fn f(x: u8) { let y = x; claim!(old(«y¦x») > 0); }"),
        ("bad-old", "#[ensures(old(«result¦x») > 0)] fn f(x: u8) -> u8 { x }"),
        ("result-misused", "#[ensures(«result¦*x» == 0)] fn f(x: &mut u8) {}"),
        ("result-misused", "#[requires(«result¦x» == 0)] fn f(x: u8) -> u8 { x }"),
        ("result-misused", "#[ensures(result == 0)] fn f(«result¦x»: u8) -> u8 { 0 }"),
        ("bad-quantifier", "#[requires(forall(|«i¦i: u8»| i < 3 ==> i < x))] fn f(x: u8) {}"),
        ("bad-quantifier", "#[requires(forall(|«b: bool¦b: u8»| b == b))] fn f() {}"),
        ("unknown-name", "fn f(a: &[u8]) { #[invariant(«x¦i» < 9)] for (i, x) in a.iter().enumerate() {} }"),
        ("unknown-name", "fn f(x: u8) { #[invariant(«y¦x» > 0)] loop { let y = x; } }"),
        ("bad-pattern", "#[requires(match x { Ok(a) | «Err(_)¦Err(a)» => a > 0 })] fn f(x: Result<u8, u8>) {}"),
    ]);
}

#[test]
fn patterns_in_clauses_cover_every_value() {
    let clause = |ty: &str, wrong: &str, more: &str| {
        format!("#[requires(match «x {{ {wrong} }}¦x {{ {wrong}, {more} }}»)] fn f(x: {ty}) {{}}")
    };
    let cases = [
        clause("Option<u8>", "Some(_) => true", "None => false"),
        clause("Option<u8>", "None => true, Some(n) if n > 0 => true", "Some(_) => false"),
        clause("u8", "0..100 => true, 101.. => true", "100 => false"),
        clause("i8", "-127..=i8::MAX => true", "i8::MIN => false"),
        clause("(bool, &Option<bool>)", "(true, _) | (_, Some(true) | None) => true", "(false, Some(false)) => false"),
        clause("&[bool]", "[] | [true, ..] | [_, .., _] => true", "[false] => false"),
        clause("&[bool]", "[] | [_] => true", "[_, _, ..] => false"),
        clause("[u8; 9]", "[0, ..] | [.., 1..=255] => true", "[1..=255, .., 0] => false"),
        clause("&str", "\"a\" => true", "_ => false"),
    ];
    refuses(&cases.iter().map(|case| ("not-exhaustive", case.as_str())).collect::<Vec<_>>());
}

#[test]
fn each_level_admits_what_the_one_before_does_not() {
    let steps = [
        ("scalar", "contracts", "fn g() {} fn f() { g() }"),
        ("scalar", "contracts", "#[requires(x > 0)] fn f(x: u8) {}"),
        ("scalar", "contracts", "struct S(u8);"),
        ("contracts", "loop", "fn f() { for _ in 0..3 {} }"),
        ("loop", "array", "fn f(a: &[u8]) {}"),
        ("scalar", "array", "fn f() { for _ in [1] {} }"),
        ("array", "builtin", "fn f(v: &mut Vec<u8>) { v.pop(); }"),
    ];
    for (below, level, items) in steps {
        let at = |level: &str| Settings { level: Some(level.to_owned()), ..settings() };
        let read = |level| stipula_frontend::read(&crate::module(items), &at(level)).diagnostics;
        assert!(read(level).is_empty(), "{items}");
        let names_it = |message: &str| message.contains(&format!("needs level \"{level}\""));
        assert!(matches!(read(below).as_slice(), [error] if names_it(&error.message)), "{items}");
    }
}

#[test]
fn options() {
    refuses_with(
        &|text| read_file(text).remove(0),
        &[
            ("unknown-option", "#[stipula::contracts(crate = a::b, «strong¦strict»)] mod m {}"),
            ("unknown-level", "stipula::block! { #![contracts(level = «\"top\"¦\"loop\"»)] }"),
            ("syntax", "stipula::block! { fn f() { let x = «;¦1;» } }"),
        ],
    );
}

#[test]
fn all_mistakes_come_at_once_and_each_once() {
    let output = read(
        "#[requires(y > 0)]
         fn f<T>(x: u8, _: T) -> u8 {
             let (a, b) = missing();
             let c: bool = x;
             println!();
             claim!(x + 1);
             a.len() + b + g(true)
         }
         fn g(x: u8) -> u8 { f(x, 1u8) + f(x, 1u16) + 256 }",
    );
    let lines: Vec<u32> = output.diagnostics.iter().map(|error| error.pos.line).collect();
    assert_eq!(lines, [1, 3, 4, 5, 6, 7, 9]);
}
