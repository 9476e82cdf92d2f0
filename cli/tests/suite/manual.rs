//! What doctests cannot check of the manual.

use crate::support::*;
use std::fs::read_to_string;
use stipula_driver::environment::VARIABLES;

/// Each page's path in the checkout, and its text.
fn pages() -> Vec<(String, String)> {
    let names = checkout().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).chain(["README.md".into()]);
    let page = |path: String| (read_to_string(checkout().join(&path)).unwrap(), path);
    paths.filter(|path| path.ends_with(".md")).map(page).map(|(text, path)| (path, text)).collect()
}

#[test]
fn the_snippets_of_every_page_are_doctests() {
    let list = read_to_string(checkout().join("src/manual.rs")).unwrap();
    for (path, _) in pages().into_iter().filter(|(_, text)| text.contains("```rust")) {
        assert!(list.contains(&format!("\"{path}\"")), "add {path} to src/manual.rs");
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let found = link.is_empty() || link.contains("://") || checkout().join(&path).with_file_name(link).exists();
            assert!(found, "{path} links to {link}");
        }
    }
}

#[test]
fn every_flag_and_variable_is_described() {
    let manual = ["tool", "reports", "scan"]
        .map(|page| read_to_string(checkout().join(format!("docs/{page}.md"))).unwrap())
        .concat();
    VARIABLES.iter().for_each(|name| assert_has(&manual, name));
    for command in ["scan", "check", "compile", "report", "explain", "lock", "new", "stack"] {
        let help = Folder::new().run(&format!("{command} --help"), 0).stdout;
        let flags = help.lines().filter_map(|line| line.trim_start().strip_prefix("--")?.split(' ').next());
        flags.for_each(|flag| assert!(manual.contains(&format!("--{flag}")), "no page describes --{flag}"));
    }
}

#[test]
fn the_tutorial_shows_the_real_report() {
    let tutorial = read_to_string(checkout().join("docs/tutorial.md")).unwrap();
    let block = |start: &str| tutorial.split(start).nth(1).unwrap().split("```").next().unwrap();
    let folder = Folder::new();
    folder.write("src/main.rs", block("```rust\n"));
    assert_eq!(folder.run("report src/main.rs", 0).stdout.trim(), block("which:\n\n```text\n").trim());
}
