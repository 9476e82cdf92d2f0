//! Packages and workspaces. They share one target folder, so that Stipula's own crates are built once.

use crate::support::*;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

const USER: &str = r#"#[stipula::contracts(strict)]
pub mod user {
    use base::ring;

    pub fn after(items: &[u8; 4]) -> u8 {
        items[ring::next(3, 4)]
    }
}
"#;

/// A workspace whose package `app` uses the unit `ring` of `base`, from a file that is not its root.
fn workspace() -> Folder {
    // Cargo tells the packages in a target folder apart by version, not by where their workspace is.
    static VERSIONS: AtomicUsize = AtomicUsize::new(0);
    let version = VERSIONS.fetch_add(1, Ordering::Relaxed);
    let folder = Folder::new();
    // As in this workspace, so that what is built for it serves here too.
    folder
        .write("Cargo.toml", "[workspace]\nmembers = ['app', 'base']\nresolver = '3'\n[profile.dev]\ndebug = false\n");
    folder.write("Cargo.lock", std::fs::read(checkout().join("Cargo.lock")).unwrap());
    for (name, more) in [("base", ""), ("app", "base.path = '../base'\n[features]\nfaults = []\n")] {
        let package = format!("[package]\nname = '{name}'\nversion = '1.0.{version}'\nedition = '2024'\n");
        folder.write(
            &format!("{name}/Cargo.toml"),
            format!("{package}[dependencies]\nstipula.path = {:?}\n{more}", checkout()),
        );
    }
    folder.write("base/src/lib.rs", format!("{PROVABLE}#[stipula::contracts] pub fn unused() {{}}"));
    folder.write("app/src/lib.rs", "pub mod inner;\n#[cfg(feature = \"faults\")]\npub mod more;");
    folder.write("app/src/inner.rs", USER);
    folder.write("app/src/more.rs", format!("\u{feff}{}", FAULTY.replace('\n', "\r\n")));
    folder
}

fn shared(mut command: Command) -> Command {
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages"));
    command.env("CARGO_NET_OFFLINE", "true").env("CARGO_INCREMENTAL", "0");
    command
}

#[track_caller]
fn run(folder: &Folder, arguments: &str, status: i32) -> Output {
    shared(folder.tool(arguments)).env("STIPULA_CACHE", folder.path("cache")).exits(status)
}

#[track_caller]
fn units(folder: &Folder, arguments: &str) -> String {
    run(folder, &format!("check --prove --discharge-output=r.json {arguments}"), 0);
    column(&folder.report("r.json")["units"], "name").join(" ")
}

#[test]
fn a_package_and_the_units_it_uses_are_one_c_library() {
    let folder = workspace();
    run(&folder, "compile -p app -o c", 0);
    let report = folder.report("c/discharge.json");
    assert_eq!(column(&report["units"], "file"), ["app/src/inner.rs", "base/src/lib.rs"]);
    assert_eq!(left(&report), [""; 0]);
    let main = "#include \"user.h\"\n#include <stdio.h>
        int main(void) { const uint8_t items[4] = {7, 8, 9, 10}; printf(\"%d\", user_after(items)); return 0; }\n";
    assert_eq!(run_c(&folder, main).stdout, "7");
}

#[test]
fn the_report_is_whole_and_current_whatever_cargo_rebuilds() {
    let folder = workspace();
    assert_eq!(units(&folder, "--workspace"), "user ring unused");
    let first = folder.read("r.json");
    assert_eq!(units(&folder, "--workspace"), "user ring unused");
    assert_eq!(folder.read("r.json"), first);

    assert_eq!(units(&folder, "--manifest-path app/Cargo.toml --features faults"), "user faults ring");
    let report = folder.report("r.json");
    assert_eq!(left(&report), ["faults::pick bounds", "faults::same ensures"]);
    let pick = report["obligations"].as_array().unwrap().iter().find(|it| it["function"] == "faults::pick").unwrap();
    assert_eq!(format!("{} {}:{}", pick["text"], pick["line"], pick["column"]), "\"items[at]\" 4:9");
    assert_eq!(units(&folder, "-p app"), "user ring");

    assert_eq!(units(&folder, "-p base --target thumbv7m-none-eabi"), "ring unused");
    assert_eq!(folder.report("r.json")["units"][0]["options"]["pointer_bits"], 32);

    folder.write("base/src/lib.rs", PROVABLE.replace("result < size", "result <= size"));
    assert_has(&run(&folder, "check --prove", 1).stderr, "--> app/src/inner.rs:6:9");
    folder.write("app/src/inner.rs", "");
    assert_eq!(units(&folder, "--workspace"), "ring");
}

#[test]
fn cargo_and_the_tool_do_not_disturb_each_other() {
    let folder = workspace();
    let cargo_check = || {
        shared(folder.command(env!("CARGO")))
            .args(["check", "-p", "base"])
            .env("STIPULA_OUT", folder.path("out"))
            .exits(0)
    };
    cargo_check();
    let package = folder.path("out").read_dir().unwrap().next().unwrap().unwrap().file_name();
    shared(folder.tool("check -p base --discharge-output=r.json")).env("STIPULA_OUT", folder.path("out")).exits(0);
    assert_eq!(left(&folder.report("r.json")), ["ring::gray ensures"]);
    assert_eq!(left(&folder.report(&format!("out/{}/base/ring/discharge.json", package.display()))), [""; 0]);
    assert!(!cargo_check().stderr.contains("stipula-unit"));
}

#[test]
fn the_target_in_cargos_configuration_counts_even_without_its_library() {
    let folder = workspace();
    folder.write(".cargo/config.toml", "[build]\ntarget = 'thumbv7m-none-eabi'\n");
    let source = "#[stipula::contracts] pub fn widen(x: u32) -> usize { x as usize * 2 }";
    folder.write("base/src/lib.rs", source);
    for (arguments, open) in [("-p base", 1), ("base/src/lib.rs", 1), ("-p base --target host-tuple", 0)] {
        run(&folder, &format!("report {arguments} --discharge-output=r.json"), 0);
        assert_eq!(left(&folder.report("r.json")).len(), open, "{arguments}");
    }
    run(&folder, "lock -p base", 0);
    run(&folder, "lock -p base --verify --target thumbv7m-none-eabi", 0);

    folder.write(".cargo/config.toml", "[build]\ntarget = ['thumbv7m-none-eabi', 'wasm32v1-none']\n");
    assert_has(&run(&folder, "check -p base", 2).stderr, "choose one with `--target`");
}

#[test]
fn sarif_places_every_result_from_the_top_of_the_repository() {
    let (folder, repository) = (workspace(), Folder::new());
    repository.write(".git/HEAD", "");
    std::fs::rename(folder.path(""), repository.path("rust")).unwrap();
    let places = |arguments: &str, status| {
        let mut tool = shared(repository.tool(&format!("report --sarif ../../log {arguments}")));
        tool.current_dir(repository.path("rust/app")).exits(status);
        let results = repository.json("log")["runs"][0]["results"].as_array().unwrap().clone();
        let uri =
            |result: &serde_json::Value| result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
        results.iter().map(uri).collect::<Vec<_>>()
    };
    assert_eq!(places("--features faults", 0), ["rust/app/src/more.rs"; 2]);
    assert_eq!(places("src/more.rs", 0), ["rust/app/src/more.rs"; 2]);
    assert_eq!(places("src/lib.rs", 1), ["rust/app/src/lib.rs"]);
    repository.write("rust/app/src/inner.rs", "");
    assert_eq!(places("", 1), ["rust/Cargo.toml"]);
}

#[test]
fn a_workspace_may_move() {
    let (folder, other) = (workspace(), Folder::new());
    assert_eq!(units(&folder, "-p base"), "ring unused");
    for name in ["Cargo.toml", "Cargo.lock", "app", "base"] {
        std::fs::rename(folder.path(name), other.path(name)).unwrap();
    }
    assert_eq!(units(&other, "-p base"), "ring unused");
}

#[test]
fn units_that_a_macro_makes_are_found() {
    let folder = workspace();
    let source = "macro_rules! halves { ($($name:ident $type:ty),*) => {$(
            #[stipula::contracts] pub mod $name { #[ensures(result <= r#in)] pub fn half(r#in: $type) -> $type { r#in / 2 } }
        )*}; }
        halves!(narrow u8, wide u64);
        stipula::block! { @requires(x < 9) pub fn up(x: u8) -> u8 { x + 1 } }";
    folder.write("base/src/lib.rs", source);
    assert_eq!(units(&folder, "-p base"), "narrow wide up");
    assert_eq!(left(&folder.report("r.json")), [""; 0]);
}

#[test]
fn errors_of_rustc_and_of_cargo_are_told_apart() {
    let folder = workspace();
    folder.write("base/src/lib.rs", format!("{PROVABLE}fn outside() -> u8 {{ true }}"));
    assert_has(&run(&folder, "check -p base --discharge-output=r.json", 1).stderr, "--> base/src/lib.rs:15:22");
    assert!(!folder.path("r.json").exists());
    folder.write("base/src/lib.rs", "#[stipula::contracts] fn f(x: u8) -> u8 { x.missing() }");
    let [in_package, in_file] =
        ["-p base", "base/src/lib.rs"].map(|what| run(&folder, &format!("check --message-format=json {what}"), 1));
    assert_eq!(in_package.stdout, in_file.stdout);
    assert_has(&run(&folder, "check -p nobody", 2).stderr, "no package `nobody`");
    assert_has(&run(&folder, "check -p base --features none", 2).stderr, "Cargo failed");
}

#[test]
fn a_lock_stands_in_for_the_solver_until_the_code_changes() {
    let folder = workspace();
    let without_solver = |status, ignore_locks| {
        let mut tool = shared(folder.tool("report -p base --strict"));
        tool.env("STIPULA_CACHE", folder.path("empty")).env("STIPULA_Z3", "no-such-z3");
        tool.env("STIPULA_IGNORE_LOCKS", ignore_locks).exits(status).stdout
    };
    without_solver(1, "0");
    assert_has(&run(&folder, "lock -p base --verify", 1).stderr, "cannot be read");
    shared(folder.tool("lock -p base")).env("STIPULA_Z3", "no-such-z3").exits(2);
    assert!(!folder.path("base/stipula.lock").exists());

    run(&folder, "lock -p base", 0);
    assert_has(&without_solver(0, "0"), "came from a proof lock");
    without_solver(1, "1");
    run(&folder, "lock -p base --target thumbv7m-none-eabi", 0);
    assert_has(&run(&folder, "lock -p base --verify", 0).stderr, "Skipped 3 functions");

    let both_widths = folder.read("base/stipula.lock");
    folder.write("base/stipula.lock", both_widths.replace("  \"prover\": 2,\n", ""));
    assert_has(&run(&folder, "lock -p base --verify", 1).stderr, "made by an older Stipula");
    run(&folder, "lock -p base", 0);
    assert_eq!(folder.read("base/stipula.lock"), both_widths);

    // A build reads the units by itself, and must find the same entries.
    let mut build = shared(folder.command(env!("CARGO")));
    build.args(["check", "-p", "base"]).env("STIPULA_Z3", "no-such-z3").env("STIPULA_STRICT", "1").exits(0);

    folder.write("base/src/lib.rs", folder.read("base/src/lib.rs").replace("x != 0", "x > 1"));
    assert_has(&run(&folder, "lock -p base --verify", 1).stderr, "the entry of `ring::gray` is out of date");
    without_solver(1, "0");
}
