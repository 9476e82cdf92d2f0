//! What a proof reports besides its verdicts.

use super::Proven;

fn range_of(source: &str, name: &str) -> Option<(i64, i64)> {
    let proven = Proven::new(source);
    let vars = &proven.unit.functions[proven.id("f").0].vars;
    let (_, (least, greatest)) = proven.of("f").ranges.iter().find(|(var, _)| vars[var.0].name == name)?;
    Some((least.try_into().unwrap(), greatest.try_into().unwrap()))
}

fn ends(body: &str) -> bool {
    !Proven::new(&format!("pub fn f(mut a: u32, mut b: u32) {{ {body} }}")).of("f").ending_loops.is_empty()
}

#[test]
fn inferred_invariants_are_in_source_names() {
    let proven =
        Proven::new("pub fn f(a: &[u8; 9]) -> u32 { let mut sum = 0; for i in 0..9 { sum += u32::from(a[i]); } sum }");
    assert!(proven.of("f").inferred.iter().any(|(_, text)| text == "sum <= 255 * i"), "{:?}", proven.of("f").inferred);
}

#[test]
fn a_range_covers_every_value() {
    let source = "pub fn f(a: &[u8]) -> i32 { let mut y = -3; for &x in a { y = i32::from(x) * 2; } y }";
    assert_eq!(range_of(source, "y"), Some((-3, 510)));
}

#[test]
fn a_variable_that_is_borrowed_or_swapped_has_no_range() {
    for change in ["let p = &mut y; *p = 999;", "let mut z = 999; core::mem::swap(&mut y, &mut z);"] {
        assert_eq!(
            range_of(
                &format!("pub fn f(n: u8) -> i32 {{ let mut y = 0; for _ in 0..n {{ y = 1; {change} }} y }}"),
                "y"
            ),
            None
        );
    }
}

#[test]
fn plain_loops_are_proven_to_end() {
    assert!(ends("for _ in a..b {}"));
    assert!(ends("while a > 0 { a /= 10; }"));
    assert!(ends("while b != 0 { (a, b) = (b, a % b); }"));
    assert!(ends("while a < b { if (a ^ b) & 1 == 0 { a += 1; } else { b -= 1; } }"));
    assert!(ends("a = 1; while a < b { a *= 2; }"));
}

#[test]
fn others_are_not() {
    assert!(!ends("while a < b { a *= 2; }"));
    assert!(!ends("while a != b { a = a.wrapping_add(2); }"));
    assert!(!ends("while a > 0 { if b == 0 { continue; } a -= 1; }"));
}

#[test]
fn a_contradiction_names_only_the_clauses_that_it_needs() {
    let proven = Proven::new(
        "#[requires(x > 5 && y > 0 && x < 3)] pub fn f(x: u8, y: u8) {} #[requires(x > 5)] pub fn g(x: u8) {}",
    );
    let checks = &proven.unit.functions[proven.id("f").0].checks;
    assert_eq!(
        proven.of("f").contradiction.iter().map(|id| &checks[id.0].text).collect::<Vec<_>>(),
        ["x > 5", "x < 3"]
    );
    assert!(proven.of("g").contradiction.is_empty());
}

#[test]
fn a_loop_ends_if_a_sum_or_a_pair_falls() {
    assert!(ends(
        "while a > 2 && b > 2 && a < 99 && b < 99 { if a % 2 == 0 { a -= 2; b += 1 } else { a += 1; b -= 2 } }"
    ));
    assert!(!ends(
        "while a > 2 && b > 2 && a < 99 && b < 99 { if a % 2 == 0 { a -= 1; b += 1 } else { a += 1; b -= 1 } }"
    ));
    assert!(ends("while a > 0 { if b > 0 { b -= 1 } else { a -= 1; b = 1000 } }"));
    assert!(!ends("while a > 0 { if b > 0 { b -= 1; a = 1000 } else { a -= 1; b = 1000 } }"));
    assert!(!ends("while a > 0 { if b > 1 { b -= 1 } else if b == 0 { a -= 1; b = 1000 } }"));
}
