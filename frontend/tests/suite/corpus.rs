//! Every program of the corpus that should build is accepted, and its IR is well formed.

use crate::{describe, read_file};
use std::path::Path;

#[test]
fn programs_that_build_are_accepted() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/corpus");
    let mut problems = Vec::new();
    for folder in ["functional", "infer", "meaning", "speed", "wrong"] {
        for path in std::fs::read_dir(corpus.join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_some_and(|extension| extension == "rs") {
                let outputs = read_file(&std::fs::read_to_string(&path).unwrap());
                assert!(!outputs.is_empty(), "no unit in {}", path.display());
                for output in outputs {
                    let mut found: Vec<String> = output.diagnostics.iter().map(describe).collect();
                    if found.is_empty() {
                        found.extend(output.unit.validate());
                    }
                    problems.extend(found.iter().map(|problem| format!("{}:{problem}", path.display())));
                }
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
