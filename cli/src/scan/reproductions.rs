//! `--tests`: an integration test for each function that panics.

use super::Scan;
use std::collections::BTreeSet;

const HEAD: &str = "\
//! Written by `cargo stipula scan`. Each test passes for as long as its panic is there. Those of an overflow need overflow
//! checks, which `cargo test` has on.
#![allow(unused, deprecated, clippy::all)]

fn assert_panics(call: impl FnOnce()) {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
    assert!(outcome.is_err(), \"the call did not panic\");
}
";

pub fn text(scan: &Scan) -> String {
    let (mut text, mut taken) = (HEAD.to_owned(), BTreeSet::new());
    for (entry, panic) in scan.entries().filter_map(|entry| Some((entry, entry.panic()?))) {
        let words = entry.function.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_").to_lowercase();
        while !taken.insert(name.clone()) {
            name += "_again";
        }
        let before: String = panic.calls.before.iter().map(|line| format!("    {line}\n")).collect();
        let (place, what, last) = (entry.at(panic.pos), panic.what.replace(['\n', '\r'], " "), &panic.calls.last);
        text += &format!(
            "\n// {place}: {what}\n#[test]\nfn {name}() {{\n{before}    assert_panics(|| {{\n        let _ = {last};\n    }});\n}}\n"
        );
    }
    text
}
