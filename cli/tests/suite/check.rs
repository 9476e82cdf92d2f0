use crate::support::*;
use expect_test::expect;
use serde_json::{Value, json};

const TWO_NAMES: &str = r#"#[stipula::contracts]
pub mod alias {
    fn both(a: &mut u8, b: &mut u8) {
        *a = *b;
    }

    pub fn café(mut é: u8) {
        both(&mut é, &mut é);
    }
}
"#;

#[test]
fn the_solver_runs_when_a_flag_or_else_the_variable_says_so() {
    let folder = Folder::with(PROVABLE);
    let cases = [
        ("check", "", false),
        ("check --prove", "", true),
        ("check --prove --no-prove", "", false),
        ("check --no-prove --prove", "", true),
        ("check --strict", "", true),
        ("check", "1", true),
        ("check --prove", "0", true),
        ("compile", "", true),
        ("compile", "0", false),
        ("compile --no-prove", "1", false),
    ];
    for (command, variable, proves) in cases {
        folder.tool(&format!("{command} unit.rs --discharge-output=r.json")).env("STIPULA_PROVE", variable).exits(0);
        assert_eq!(left(&folder.report("r.json")).is_empty(), proves, "{command} with STIPULA_PROVE={variable}");
    }
}

#[test]
fn cargo_runs_it_as_a_subcommand() {
    let output = Folder::with(PROVABLE).run("stipula check unit.rs --prove-budget=70 --discharge-output=-", 0);
    let report: Value = serde_json::from_str(&output.stderr).unwrap();
    assert_eq!(report["units"][0]["options"]["budget_ms"], 70);
}

#[test]
fn a_borrow_error_is_shown_at_the_users_line_and_leaves_no_report() {
    let folder = Folder::with(TWO_NAMES);
    folder.write("r.json", "from an earlier run");
    let output = folder.run("check unit.rs --prove --discharge-output=r.json", 1);
    expect![[r#"
        error[E0499]: cannot borrow `é` as mutable more than once at a time
         --> unit.rs:8:22
          |
        8 |         both(&mut é, &mut é);
          |         ---- ------  ^^^^^^ second mutable borrow occurs here
          |         |    |
          |         |    first mutable borrow occurs here
          |         first borrow later used by call

        error: `unit.rs` has 1 error
    "#]]
    .assert_eq(&output.stderr);
    assert!(!folder.path("r.json").exists());
    folder.run("compile unit.rs -o c", 1);
    assert!(!folder.path("c").exists());
}

#[test]
fn without_rustc_nothing_passes() {
    let folder = Folder::with(PROVABLE);
    for rustc in ["no-such-rustc", "false"] {
        assert_has(
            &folder.tool("check unit.rs --discharge-output=r.json").env("RUSTC", rustc).exits(2).stderr,
            "rustc",
        );
        assert!(!folder.path("r.json").exists());
    }
}

#[test]
fn code_outside_the_units_is_not_checked() {
    Folder::with(&format!("use serde::Serialize;\nmod elsewhere;\n{PROVABLE}fn main() {{ missing(); }}"))
        .run("check unit.rs", 0);
}

#[test]
fn units_may_stand_anywhere_in_a_file() {
    let source = r#"#!/usr/bin/env run it's
        fn word() -> &'static str { "short" }
        #[stipula::contracts]
        mod a {
            pub struct Short;
            impl core::fmt::Display for Short {
                fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result { f.write_str(super::word()) }
            }
            pub fn same(x: u8) -> u8 { super::b::same(x) }
            pub fn one() -> alloc::vec::Vec<u8> { alloc::vec![1] }
        }
        #[stipula::contracts]
        mod b { pub fn same(x: u8) -> u8 { x } pub fn back() -> u8 { crate::a::same(1) } }
        stipula::block! { use a::same; fn beside(x: u8) -> u8 { same(x) } }
        fn main() { #[stipula::contracts] fn inner(x: u8) -> u8 { a::same(x) } }
        fn other() { #[stipula::contracts] fn inner(x: u8) -> u8 { x } }
        #[cfg(unix)] mod twice {}
        #[cfg(not(unix))] mod twice { #[stipula::contracts] fn last<'a>(x: &'a u8) -> &'a u8 { x } }"#;
    Folder::with(source).run("check unit.rs", 0);
    for (right, wrong) in [("&'a u8 { x }", "&'static u8 { x }"), ("{ a::same(x) }", "{ x = 1; x }")] {
        Folder::with(&source.replace(right, wrong)).run("check unit.rs", 1);
    }
}

#[test]
fn a_unit_may_use_the_standard_library() {
    let source = "#[stipula::contracts] pub fn pair(x: u8) -> Vec<u8> { vec![x, x] }
        #[stipula::contracts] pub fn root(x: f64) -> f64 { x.sqrt() }";
    for line in source.lines() {
        Folder::with(line).run("check unit.rs", 0);
    }
}

#[test]
fn units_of_a_file_use_each_others_contracts() {
    let caller = |path: &str, import: &str| {
        format!(
            "pub mod base {{ {PROVABLE} }} {import}
            #[stipula::contracts] pub mod user {{
                use {path};
                pub fn after(items: &[u8; 4]) -> u8 {{ items[ring::next(3, 4)] }}
            }}"
        )
    };
    let ways = [
        ("crate::base::ring", ""),
        ("super::base::ring", ""),
        ("super::ring", "use base::ring;"),
        ("super::b::ring", "use base as b;"),
        ("super::ring", "use base::*;"),
    ];
    for (path, import) in ways {
        let folder = Folder::with(&caller(path, import));
        folder.run("check unit.rs --prove --discharge-output=r.json", 0);
        assert_eq!(left(&folder.report("r.json")), [""; 0]);
    }
    let output = Folder::with(&caller("crate::other::ring", "mod other;")).run("check unit.rs", 1);
    assert_has(&output.stderr, "`crate::other::ring` is not a unit in this file");
}

#[test]
fn many_units_may_all_use_each_other() {
    let unit = |own: usize| {
        let calls: String =
            (0..14).filter(|other| *other != own).map(|other| format!("^ super::m{other}::one()")).collect();
        format!(
            "#[stipula::contracts] pub mod m{own} {{ pub fn one() -> u8 {{ 1 }} pub fn all() -> u8 {{ 0 {calls} }} }}\n"
        )
    };
    Folder::with(&(0..14).map(unit).collect::<String>()).run("check unit.rs", 0);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_results() {
    for source in [FAULTY, TWO_NAMES] {
        let results = [source.to_owned(), format!("\u{feff}{}", source.replace('\n', "\r\n"))].map(|source| {
            let folder = Folder::new();
            folder.write("dé jà/unit.rs", source);
            folder.tool("check --prove --discharge-output=-").arg("dé jà/unit.rs").output().unwrap()
        });
        assert_has(&String::from_utf8_lossy(&results[0].stderr), "--> dé jà/unit.rs:");
        assert_eq!(results[0], results[1]);
    }
}

#[test]
fn strict_makes_the_unproven_an_error() {
    Folder::with(PROVABLE).run("check unit.rs --strict", 0);
    let folder = Folder::with(FAULTY);
    folder.run("check unit.rs --prove", 0);
    assert_has(&folder.run("check unit.rs --strict", 1).stderr, "--> unit.rs:4:9");
}

#[test]
fn a_level_refuses_what_is_above_it() {
    let folder = Folder::with(FAULTY);
    folder.run("check unit.rs --level array", 0);
    assert_has(&folder.run("check unit.rs --level loop", 1).stderr, "needs level \"array\"");
}

#[test]
fn a_target_sets_the_pointer_width() {
    let folder =
        Folder::with("#[stipula::contracts] pub fn area(w: u16, h: u16) -> usize { w as usize * h as usize * 4 }");
    for (target, bits, open) in
        [("aarch64-unknown-none", 64, 0), ("thumbv7m-none-eabi", 32, 1), ("msp430-none-elf", 16, 2)]
    {
        folder.run(&format!("check unit.rs --prove --target {target} --discharge-output=r.json"), 0);
        let report = folder.report("r.json");
        assert_eq!((&report["units"][0]["options"]["pointer_bits"], left(&report).len()), (&json!(bits), open));
    }
}

#[test]
fn messages_come_as_lines_of_json() {
    let output = Folder::with(TWO_NAMES).run("check unit.rs --message-format=json", 1);
    let lines: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [error, last] = &lines[..] else { panic!("{}", output.stdout) };
    assert_eq!(
        (&error["level"], &error["code"], &error["labels"][0]["line"]),
        (&json!("error"), &json!("E0499"), &json!(8))
    );
    assert_has(error["rendered"].as_str().unwrap(), "both(&mut é, &mut é)");
    assert_eq!(*last, json!({ "reason": "finished", "success": false }));
    assert_eq!(output.stderr, "");
}

#[test]
fn a_bad_source_is_status_1() {
    let cases: [(&[u8], &str); 4] = [
        (b"", "no units in `unit.rs`"),
        (b"#[stipula::contracts]\nmod open {", "unit.rs:2"),
        (b"#[stipula::contracts]\nfn f() -> u8 { true }", "unit.rs:2:16"),
        (b"// caf\xe9", "UTF-8"),
    ];
    for (source, message) in cases {
        let folder = Folder::new();
        folder.write("unit.rs", source);
        assert_has(&folder.run("check unit.rs", 1).stderr, message);
    }
}

#[test]
fn wrong_use_is_status_2() {
    let folder = Folder::with(PROVABLE);
    let cases = [
        ("", "Usage"),
        ("check missing.rs", "cannot read `missing.rs`"),
        ("check .", "cannot read `.`"),
        ("check", "Name a source file"),
        ("check unit.rs --prove-budget=0", "milliseconds"),
        ("check unit.rs --level=high", "builtin"),
        ("check unit.rs --target=pdp11", "does not know the target `pdp11`"),
        ("check unit.rs --workspace", "cannot be used with"),
        ("compile unit.rs -o unit.rs", "cannot write"),
    ];
    for (arguments, message) in cases {
        assert_has(&folder.run(arguments, 2).stderr, message);
    }
    let output = folder.tool("check unit.rs").env("STIPULA_PROVE_BUDGET", "soon").exits(2);
    assert_has(&output.stderr, "STIPULA_PROVE_BUDGET: `soon`");
}

#[cfg(unix)]
#[test]
fn a_report_goes_through_a_link_and_leaves_it() {
    let folder = Folder::with(PROVABLE);
    std::os::unix::fs::symlink("real.json", folder.path("link.json")).unwrap();
    folder.run("check unit.rs --discharge-output=link.json", 0);
    assert!(folder.path("link.json").is_symlink());
    assert_eq!(column(&folder.report("real.json")["units"], "name"), ["ring"]);
}

#[cfg(unix)]
#[test]
fn a_warm_run_starts_no_solver() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(PROVABLE);
    let chosen = std::env::var_os("STIPULA_Z3").map(std::path::PathBuf::from);
    let z3 = stipula_discharge::solver::find_program(chosen.as_deref()).expect("Z3 is needed");
    folder.write("z3", "#!/bin/sh\necho started >> starts\nexec \"$REAL_Z3\" \"$@\"\n");
    std::fs::set_permissions(folder.path("z3"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = || {
        folder.write("starts", "");
        let mut tool = folder.tool("check unit.rs --prove --discharge-output=r.json");
        tool.env("STIPULA_Z3", folder.path("z3")).env("REAL_Z3", &z3).exits(0);
        (folder.read("starts"), folder.read("r.json"))
    };
    let ((cold_starts, cold), (warm_starts, warm)) = (run(), run());
    assert_has(&cold_starts, "started");
    assert_eq!((warm_starts.as_str(), warm), ("", cold));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&Folder::new().run(&format!("completions {shell}"), 0).stdout, "deny-regressions");
    }
}

#[cfg(feature = "linked-z3")]
#[test]
fn the_linked_solver_needs_no_program_and_gives_the_same_verdicts() {
    let program = stipula_discharge::solver::installed_path().expect("`cargo stipula setup` has been run");
    let folder = Folder::with(&format!("{PROVABLE}{FAULTY}"));
    let tool = |report: &str| folder.tool(&format!("check unit.rs --prove --discharge-output={report}"));
    tool("program.json").env("STIPULA_Z3", program).env("STIPULA_CACHE", "first").exits(0);
    tool("linked.json").env_remove("STIPULA_Z3").env("PATH", "").env("XDG_DATA_HOME", folder.path("none")).exits(0);
    let (program, linked) = (folder.report("program.json"), folder.report("linked.json"));
    assert!(linked["obligations"].as_array().unwrap().iter().any(|it| it["tier"] == "smt"));
    assert_eq!(linked["obligations"], program["obligations"]);
}
