//! The C of the whole corpus builds without a warning, with every compiler.

use crate::support::*;
use std::path::PathBuf;

fn corpus() -> Vec<PathBuf> {
    let folders = ["functional", "infer", "meaning", "speed", "wrong"];
    let folders = folders.map(|folder| repository().join("tests/corpus").join(folder).read_dir().unwrap());
    let mut files: Vec<PathBuf> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    files.sort();
    files
}

/// Writes each unit into a folder of its own, and returns the files' paths without their extension.
fn write_corpus(folder: &Folder, pointer_bits: u32, modes: &[Proofs]) -> Vec<String> {
    let mut stems = Vec::new();
    for file in corpus() {
        let name = format!(
            "{}_{}",
            file.parent().unwrap().file_name().unwrap().display(),
            file.file_stem().unwrap().display()
        );
        for unit in read(&std::fs::read_to_string(&file).unwrap(), pointer_bits) {
            for &proofs in modes {
                let output = emitted(&unit, proofs);
                let stem = format!("{name}_{proofs:?}/{}", output.stem);
                std::fs::create_dir_all(folder.path(&format!("{name}_{proofs:?}"))).unwrap();
                folder.add(&stipula_transpiler::Output { stem: stem.clone(), ..output });
                stems.push(stem);
            }
        }
    }
    stems
}

fn with_end(stems: &[String], end: &str) -> String {
    stems.iter().map(|stem| format!("{stem}{end} ")).collect()
}

#[test]
fn the_corpus_builds_on_the_host() {
    let folder = Folder::new();
    let stems = write_corpus(&folder, 64, &[Proofs::Off, Proofs::On]);
    assert!(stems.len() > 150);
    // The glue includes the source.
    folder.must(&format!("gcc {STRICT} -I. -S {}", with_end(&stems, ".c")));
    folder.must(&format!("clang {STRICT} -I. -fsyntax-only {}", with_end(&stems, "_glue.c")));
    assert_eq!(folder.must(&format!("tcc -Wall -I. -c {}", with_end(&stems, ".c"))), "");
    let flags = STRICT.replace("c99", "c++11");
    folder.must(&format!("g++ {flags} -I. -fsyntax-only -x c++ {}", with_end(&stems, ".h")));
}

#[test]
fn the_corpus_builds_for_a_cortex_m() {
    let folder = Folder::new();
    let sources = with_end(&write_corpus(&folder, 32, &[Proofs::Off]), ".c");
    folder.must(&format!(
        "arm-none-eabi-gcc {STRICT} -mcpu=cortex-m3 -mthumb -ffreestanding -I. -fsyntax-only {sources}"
    ));
}
