//! A short seeded campaign of whole crates, and a check that it notices and shrinks a disagreement.

use std::sync::LazyLock;
use stipula_fuzz::crates::{Counts, Finding, Judge, Setup, Text};

static SETUP: LazyLock<Setup> = LazyLock::new(|| Setup::new(false));

fn judge(seed: u64) -> Judge<'static> {
    Judge { setup: &SETUP, seed, budget_ms: 10 }
}

/// One seed aborts on a panic and has gcc; the other unwinds and has clang.
#[test]
fn random_crates_agree_with_rustc() {
    let mut counts = Counts::default();
    let findings: Vec<Finding> = [2, 12].into_iter().flat_map(|seed| judge(seed).batch(0..12, &mut counts)).collect();
    assert!(findings.is_empty(), "{}", findings[0].report());
    assert!(counts.programs >= 20 && counts.in_c >= 10 && counts.lines > 30 * counts.programs, "too little: {counts}");
    assert!(counts.panics * 2 < counts.runs, "too few runs reach the end: {counts}");
}

#[test]
fn a_disagreement_is_found_and_shrunk() {
    let text = Text::new(
        "#[stipula::contracts]
         pub mod unit {
             pub fn run(a: u32) -> u32 {
                 if a > 1 {
                     let _unneeded = a;
                 }
                 a
             }
         }
         pub fn call(a: u32, _: u32) { crate::harness::show(&(unit::run(a), cfg!(panic = \"abort\"))); }",
    );
    let [finding] = &judge(2).programs(vec![(0, text)], &mut Counts::default())[..] else { panic!("not one finding") };
    assert_eq!(finding.summary, "C: it differs");
    assert!(!judge(2).shrink(finding.clone()).report().contains("a > 1"));
}
