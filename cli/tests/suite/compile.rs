use crate::support::*;

#[test]
fn the_folder_builds_by_itself() {
    let folder = Folder::with(&format!("{PROVABLE}{FAULTY}"));
    folder.run("compile unit.rs -o c", 0);
    let main = "#include \"ring.h\"\n#include \"faults.h\"\n#include <stdio.h>
        int main(void) { printf(\"%d %d\", (int)ring_next(2, 4), (int)ring_gray(6)); return 0; }\n";
    assert_eq!(run_c(&folder, main).stdout, "3 5");
    let report = folder.report("c/discharge.json");
    assert_eq!(column(&report["units"], "c_file"), ["ring.c", "faults.c"]);
    assert_eq!(left(&report), ["faults::pick bounds", "faults::same ensures"]);
}

#[test]
fn the_c_is_the_same_wherever_the_source_is() {
    let outputs = [Folder::with(FAULTY), Folder::with(FAULTY)].map(|folder| {
        folder.tool("compile -o c").arg(folder.path("unit.rs")).exits(0);
        ["c/faults.c", "c/faults.h", "c/discharge.json"].map(|name| folder.read(name))
    });
    assert_eq!(outputs[0], outputs[1]);
}

#[test]
fn with_no_folder_named_it_is_the_variables_or_in_the_target_folder() {
    let folder = Folder::with(PROVABLE);
    folder.tool("compile unit.rs").env("STIPULA_OUT", "named").exits(0);
    folder.run("compile unit.rs", 0);
    assert_eq!(folder.read("named/ring.c"), folder.read("target/stipula/c/ring.c"));
}

#[test]
fn two_units_never_share_a_file() {
    let folder = Folder::with(&format!("mod a {{ {PROVABLE} }} mod b {{ {PROVABLE} }}"));
    folder.run("check unit.rs", 0);
    assert_has(&folder.run("compile unit.rs -o c", 1).stderr, "two units would both be `ring.c`");
    assert!(!folder.path("c").exists());
}

#[test]
fn the_header_has_a_public_type_that_no_signature_names() {
    let folder = Folder::with(
        "#[stipula::contracts]
         pub mod gauges {
             pub enum Gauge { Fuel, Heat }
             enum Hidden { Only }
             pub const LIMITS: [u8; 2] = [7, 9];
         }",
    );
    folder.run("compile unit.rs -o c", 0);
    run_c(&folder, "#include \"gauges.h\"\nint main(void) { return gauges_LIMITS[gauges_Gauge_Heat] != 9; }\n");
    assert!(!folder.read("c/gauges.h").contains("Hidden"));
}

#[test]
fn a_function_keeps_its_c_though_a_callee_takes_a_callers_dyn() {
    let folder = Folder::with(
        "#[stipula::contracts]
         pub mod hooks {
             pub fn twice(hook: &mut dyn FnMut()) { hook(); hook() }
             pub fn count() -> u8 { let mut calls = 0; twice(&mut || calls += 1); calls }
         }",
    );
    folder.run("compile unit.rs -o c", 0);
    run_c(&folder, "#include \"hooks.h\"\nint main(void) { return hooks_count() != 2; }\n");
}

#[test]
fn a_library_with_no_function_is_refused() {
    let folder = Folder::with("#[stipula::contracts] pub mod files { pub fn pass(_: std::fs::File) {} }");
    assert_has(&folder.run("compile unit.rs -o c", 1).stderr, "the library would be empty");
}

#[test]
fn a_plain_function_is_the_c_users_to_define_and_what_has_no_c_is_named() {
    let folder = Folder::with(
        "#[stipula::contracts]
         pub mod table {
             #[plain]
             #[ensures(result < size)]
             fn slot(key: &[u8], size: usize) -> usize { key.len() % size }
             #[plain]
             fn describe<T>(_: T) -> usize { size_of::<T>() }

             pub fn look(cells: &[u8; 4], key: &[u8]) -> u8 { cells[slot(key, 4)] }
             pub fn width() -> usize { describe(1_u8) }
             pub fn pass(file: std::fs::File) -> std::fs::File { file }
             pub fn any<T>(value: T) -> T { value }
             #[instances(listed<u8>)]
             pub fn listed<T>(value: T) -> T { value }
         }",
    );
    let said = folder.run("compile unit.rs -o c", 0).stderr;
    for text in [
        "has no `table::width`",
        "`table::describe<u8>` is Rust",
        "has no `table::pass`",
        "File`, which",
        "has no `table::any<T>`",
    ] {
        assert_has(&said, text);
    }
    assert_eq!(said.matches("not-exported").count(), 3, "{said}");
    assert_has(&folder.read("c/table.h"), "You define this function");
    let main = "#include \"table.h\"\n#include <stdio.h>
        size_t table_slot(const uint8_t *key, size_t key_len, size_t size) { return key[key_len - 1] % size; }
        int main(void) { const uint8_t cells[4] = {5, 6, 7, 8}; printf(\"%d\", table_look(cells, cells, 2)); return 0; }\n";
    assert_eq!(run_c(&folder, main).stdout, "7");
}
