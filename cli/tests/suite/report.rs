use crate::support::*;
use expect_test::expect;
use serde_json::json;

#[test]
fn the_table_comes_before_what_is_left() {
    expect![[r#"
        function       proven  by solver  boundary  unproven  unknown
        faults::pick        0          0         0         1        0
        faults::same        0          0         0         1        0
        faults::zeros       2          0         0         0        0
        total               2          0         0         2        0

        The most steps of a call, where that is not 1:
          faults::zeros: items.len() + 1

        Left to prove: 2 obligations

        unit.rs:4:9: bounds `items[at]` in faults::pick
          refuted, checked at run time
          counterexample: faults::pick(items = [], at = 0)
          suggestion: #[requires(at < items.len())]

        unit.rs:7:15: ensures `result > x` in faults::same
          refuted, checked at run time
          counterexample: faults::same(x = 0)

    "#]]
    .assert_eq(&Folder::with(FAULTY).run("report unit.rs", 0).stdout);
    assert_has(&Folder::with(PROVABLE).run("report unit.rs", 0).stdout, "Nothing is left to prove.");
}

#[test]
fn sarif_has_each_finding_once_at_its_place() {
    let folder = Folder::new();
    folder.write("é #1.rs", FAULTY);
    folder.tool("report --sarif out.sarif").arg("é #1.rs").exits(0);
    let log = folder.json("out.sarif");
    let results = &log["runs"][0]["results"];
    let lines =
        results.as_array().unwrap().iter().map(|it| &it["locations"][0]["physicalLocation"]["region"]["startLine"]);
    assert_eq!(lines.collect::<Vec<_>>(), [4, 7]);
    assert_eq!(results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "%C3%A9%20%231.rs");
    let rules = column(&log["runs"][0]["tool"]["driver"]["rules"], "id");
    assert!(column(results, "ruleId").iter().all(|rule| rules.contains(rule)));
}

#[test]
fn sarif_is_written_for_a_source_with_errors() {
    let folder = Folder::with("#[stipula::contracts] fn f() -> u8 { true }");
    folder.run("report unit.rs --sarif out.sarif", 1);
    assert_eq!(column(&folder.json("out.sarif")["runs"][0]["results"], "level"), ["error"]);
}

#[test]
fn evidence_is_hashed_and_claims_only_what_was_checked() {
    let folder = Folder::with(
        "#[stipula::contracts]\r
        pub mod rules {
            unsafe extern \"C\" { safe fn tick() -> u32; }
            pub fn plain(a: u8, b: u8) -> u8 { let mut all = a; for _ in 0..4 { all |= b; } all }
            pub fn deep(n: u32) -> u32 { if n == 0 { 0 } else { deep(n - 1) } }
            pub fn wait() { while tick() != 0 {} }
            pub fn boxed(x: u8) -> Vec<u8> { vec![x] }
            #[ensures(result == (a || b))]
            pub fn through(f: fn(bool, bool) -> bool, a: bool, b: bool) -> bool { f(a, b) }
        }",
    );
    folder.run("report unit.rs --evidence e", 0);
    let checked = folder.command("sha256sum").args(["-c", "SHA256SUMS"]).current_dir(folder.path("e")).exits(0).stdout;
    for file in ["source/unit.rs", "c/rules.c", "c/rules.h", "c/discharge.json", "evidence.md", "evidence.json"] {
        assert_has(&checked, &format!("{file}: OK"));
    }
    assert_eq!(folder.read("e/source/unit.rs"), folder.read("unit.rs"));
    let evidence = folder.json("e/evidence.json");
    assert_eq!(evidence["files"]["c/rules.c"], folder.report("e/c/discharge.json")["units"][0]["hashes"]["c"]);
    let text = folder.read("e/evidence.md");
    assert_has(&text, "It is not a certification");
    assert_has(&text, r"| result == (a \|\| b) |");
    let rows: Vec<&str> = text[text.find("| rules::plain | holds").unwrap()..].lines().take(5).collect();
    expect![[r#"
        | rules::plain | holds | holds | holds | holds | 0 | holds | holds | holds | holds |
        | rules::deep | broken | holds | holds | holds | 0 | holds | holds | holds | holds |
        | rules::wait | not checked in rules::tick; holds elsewhere | not proven at line 6 | not checked in rules::tick; holds elsewhere | holds | 0 | holds | holds | not checked in rules::tick; holds elsewhere | holds |
        | rules::boxed | holds | holds | broken | holds | 0 | holds | holds | holds | holds |
        | rules::through | not checked in the targets of pointers; holds elsewhere | holds | not proven | holds | 1 | holds | holds | broken | holds |"#]].assert_eq(&rows.join("\n"));
    assert_eq!(evidence["power_of_ten"][1]["no_recursion"], json!("broken"));
}

/// The lines of `new` that `--deny-regressions` faults, against a report on `old`. Both are bodies of one function.
fn regressions(old: &str, new: &str) -> Vec<u64> {
    let unit = |body| format!("#[stipula::contracts] pub fn f(a: &[u8; 8], i: usize, j: usize) -> u8 {{\n{body}\n}}");
    let folder = Folder::with(&unit(old));
    folder.run("report unit.rs --no-prove --discharge-output=old.json", 0);
    folder.write("unit.rs", unit(new));
    let output = folder.tool("report unit.rs --no-prove --deny-regressions old.json --sarif s").output().unwrap();
    let log = folder.json("s");
    let errors = log["runs"][0]["results"].as_array().unwrap().iter().filter(|it| it["ruleId"] == "regression");
    let lines: Vec<u64> =
        errors.map(|it| it["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64().unwrap()).collect();
    assert_eq!(output.status.code(), Some(i32::from(!lines.is_empty())));
    lines
}

#[test]
fn a_lost_proof_is_a_regression() {
    assert_eq!(regressions("if i < 8 { a[i] } else { 0 }", "\n\nif i < 9 { a[i] } else { 0 }"), [4]);
    assert_eq!(regressions("a[i % 8]", "a[i % 9]"), [2]);
    // The totals are the same.
    assert_eq!(regressions("if i < 8 { a[i] ^ a[j] } else { 0 }", "if j < 8 { a[j] ^\na[i] } else { 0 }"), [3]);
}

#[test]
fn moved_renamed_new_and_deleted_code_is_none() {
    for (old, new) in [
        ("a[i % 8] ^ a[j]", "\n\na[j]\n^ a[i%8]"),
        ("a[i % 8] ^ a[j]", "a[j % 8] ^ a[i]"),
        ("a[i % 8]", "a[j] ^ a[i % 8]"),
        ("a[i % 8] ^ a[j]", "a[j]"),
    ] {
        assert_eq!(regressions(old, new), [0; 0], "{old} to {new}");
    }
}

#[test]
fn an_old_report_must_be_one() {
    let folder = Folder::with(PROVABLE);
    folder.write("old.json", "{}");
    assert_has(
        &folder.run("report unit.rs --deny-regressions old.json", 2).stderr,
        "`old.json` is not a discharge.json",
    );
}
