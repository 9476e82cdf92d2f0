//! Modules in files of their own, as units.

use crate::harness::{Project, Run};

const MAIN: &str = "stipula::block! { pub mod parser; }
pub const LIMIT: usize = 4;
fn main() {
    assert_eq!(parser::total(b\"123\"), 6);
    println!(\"{}\", parser::digits::value(std::hint::black_box(b'/')));
}";

const PARSER: &str = "\u{feff}//! Parses.\r
#![allow(clippy::all)]\r
macro_rules! twice { ($($e:expr),*) => { 0 $(+ { let total = $e; total })* }; }\r
pub mod digits;\r
mod off;\r
#[requires(text.len() <= crate::LIMIT)]\r
pub fn total(text: &[u8]) -> u32 {\r
    let mut total = 0;\r
    for byte in text { total += twice!(digits::value(*byte) as u32, 0); }\r
    total\r
}\r
#[cfg(test)]\r
mod tests;\r
";

const DIGITS: &str = "pub fn value(byte: u8) -> u8 {\n    byte - b'0'\n}\n";

fn package(name: &str) -> Project {
    let project = Project::package(name, "");
    project.write("src/main.rs", MAIN);
    project.write("src/parser.rs", PARSER);
    project.write("src/parser/digits.rs", DIGITS);
    project.write("src/parser/off.rs", "#![cfg(any())] fn broken() -> u8 {}");
    project.write("src/parser/tests.rs", "#[test] fn sums() { assert_eq!(super::total(b\"45\"), 9); }");
    project
}

#[test]
fn a_file_is_a_unit_with_its_own_files_and_an_edit_rebuilds_it() {
    let project = package("files-unit");
    project.cargo("run").fails().says("overflow check failed: `byte - b'0'`").says("at src/parser/digits.rs:2");
    assert!(!project.cargo("build").succeeds().stderr.contains("Compiling"));
    assert!(project.cargo("test").succeeds().stdout.contains("parser::tests::sums ... ok"));
    project.write("src/parser/digits.rs", &DIGITS.replace("byte - b'0'", "byte.wrapping_sub(b'0')"));
    assert_eq!(project.cargo("run").succeeds().stdout, "255\n");
}

#[test]
fn a_macro_of_the_library_may_come_by_way_of_the_crate() {
    let project = Project::package("files-macro", "");
    project.write(
        "src/main.rs",
        "extern crate alloc; stipula::block! { pub mod list; } fn main() { print!(\"{:?}\", list::two()) }",
    );
    project.write("src/list.rs", "use crate::alloc::vec; pub fn two() -> Vec<u8> { vec![1; 2] }");
    assert_eq!(project.cargo("run").succeeds().stdout, "[1, 1]");
}

#[test]
fn the_modules_of_a_block_may_reach_each_other_through_its_exports() {
    let project = Project::package("files-exports", "");
    let main = "#![deny(variant_size_differences)]
        stipula::block! { mod first; mod second; pub use crate::second::{Outcome, two}; }
        fn main() { print!(\"{}\", matches!(first::one(), Outcome::Wide(2, _))) }";
    project.write("src/main.rs", main);
    project.write("src/first.rs", "pub fn one() -> crate::Outcome { crate::two() }");
    let second =
        "pub enum Outcome { Wide(u8, [u8; 2]), Narrow(u8) } pub fn two() -> Outcome { Outcome::Wide(2, [0; 2]) }";
    project.write("src/second.rs", second);
    assert_eq!(project.cargo("run").succeeds().stdout, "true");
}

#[test]
fn errors_give_the_line_of_the_file() {
    let project = package("files-errors");
    let moved = "pub fn twice(v: Vec<u8>) -> (Vec<u8>, Vec<u8>) {\n    (v, v)\n}\n";
    project.write("src/parser/digits.rs", &format!("{DIGITS}{moved}"));
    project.cargo("check").fails().says("use of moved value").says("src/parser/digits.rs:5:9").says("    (v, v)");
    project.write("src/parser/digits.rs", &DIGITS.replace("byte -", "bite -"));
    project.cargo("check").fails().says("src/parser/digits.rs:2:5: ").says("bite");
}

#[test]
fn a_file_has_the_edition_and_the_folder_of_its_crate() {
    let project = Project::new("files-edition");
    let source = project.write(
        "a b/main.rs",
        "stipula::block! { mod old; } fn main() { assert_eq!((old::gen(), old::text()), (3, \"text\")); }",
    );
    project.write("a b/data/text", "text");
    project.write(
        "a b/old.rs",
        "pub fn gen() -> u8 { let mut n = 0; for x in [1, 2].into_iter() { n += *x; } n }
        #[plain] pub fn text() -> &'static str { include_str!(\"data/text\") }",
    );
    project.compiler("rustc", "stipula", &source).arg("--edition=2018").succeeds();
    project.run("main").succeeds();
}

#[test]
fn an_attribute_makes_a_file_a_unit_where_rust_allows_that() {
    let project = Project::new("files-attribute");
    let gate = "#![allow(stable_features)] #![feature(proc_macro_hygiene)]";
    let source = project
        .write("main.rs", &format!("{gate} #[stipula::contracts(strict)] mod next; fn main() {{ next::of(9); }}"));
    project.write("next.rs", "//! Counts.\n#[requires(x < 9)]\npub fn of(x: u8) -> u8 { x + 1 }");
    project.rustc(&source).env("RUSTC_BOOTSTRAP", "1").succeeds();
    project.run("main").fails().says("requires check failed: `x < 9` in next::of at ").says("next.rs:2");
}

#[test]
fn a_block_of_2015_is_reached_again_by_way_of_its_crate() {
    let project = Project::package("files-old-block", "");
    let manifest = std::fs::read_to_string(project.path("Cargo.toml"))
        .unwrap()
        .replace("edition = \"2024\"", "edition = \"2015\"");
    project.write("Cargo.toml", &manifest);
    project.write(
        "src/main.rs",
        "extern crate stipula;
        stipula::block! { mod sum; pub struct Total(u8); }
        fn main() { println!(\"{}\", Total::of(&[200, 60])); }",
    );
    project.write(
        "src/sum.rs",
        "use crate::Total;
        impl Total {
            pub fn of(all: &[u8]) -> u8 {
                assert!(all.len() < 9);
                all.iter().fold(Total(0), |total, own| Total(total.0.wrapping_add(*own))).0
            }
        }",
    );
    assert_eq!(project.cargo("run").succeeds().stdout, "4\n");
}
