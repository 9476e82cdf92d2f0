use crate::support::*;

#[test]
fn it_shows_each_obligation_with_what_was_known() {
    let output = Folder::with(PROVABLE).run("explain next unit.rs", 0).stdout;
    for part in ["ring::next at unit.rs:5:12", "ensures `result < size`", "overflow `at + 1`", "known: ", "at < size"] {
        assert_has(&output, part);
    }
    assert!(!output.contains("gray") && !output.contains("(assert"), "{output}");
}

#[test]
fn it_shows_inferred_invariants_and_counterexamples() {
    let folder = Folder::with(FAULTY);
    assert_has(&folder.run("explain faults::zeros unit.rs", 0).stdout, "inferred for the loop at line 14: count <= at");
    assert_has(&folder.run("explain same unit.rs", 0).stdout, "counterexample: faults::same(x = 0)");
}

#[test]
fn smt_adds_the_query() {
    assert_has(&Folder::with(PROVABLE).run("explain gray unit.rs --smt", 0).stdout, "(check-sat");
}

#[test]
fn a_name_must_match_whole_segments() {
    let output = Folder::with(PROVABLE).run("explain ext unit.rs", 2);
    assert_has(&output.stderr, "no function `ext` in `unit.rs`; it has ring::gray, ring::next");
}
