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

/// clang in its `cl` mode, as itself and posing as Microsoft's compiler.
const CL: &str = "clang --driver-mode=cl --target=x86_64-pc-windows-msvc -clang:-ffreestanding -W3 -WX -I.";

#[test]
fn the_corpus_builds_in_clangs_cl_mode() {
    let folder = Folder::new();
    let sources = with_end(&write_corpus(&folder, 64, &[Proofs::On]), "_glue.c");
    folder.must(&format!("{CL} -Zs {sources}"));
    folder.must(&format!("{CL} -Zs -U__clang__ -w {sources}"));
}

/// What Microsoft documents that its compiler refuses, and clang accepts.
#[test]
fn nothing_is_left_that_microsofts_compiler_refuses() {
    let items = "pub fn sum(a: &[u8]) -> u8 { let mut all = 0; for x in a { all ^= *x; } all }
                 pub fn odd(x: f32) -> f32 { x + 1.0 / 0.0 + f32::INFINITY + f32::NAN }
                 pub fn share() -> u8 { const BY: u8 = 0; if BY != 0 { 8 / BY } else { 0 } }";
    let folder = Folder::of(&emitted(&unit(items), Proofs::On));
    folder.write("all.c", "#include \"m_glue.c\"\n");
    let text = folder.must(&format!("{CL} -EP -U__clang__ all.c"));
    for refused in ["restrict", "/ 0", "__attribute", "__builtin", "__asm"] {
        assert!(!text.contains(refused), "{:?}", text.lines().find(|line| line.contains(refused)));
    }
    // Its preprocessor hands `__VA_ARGS__` to another macro as one argument.
    for (name, text) in stipula_transpiler::runtime_files() {
        let forwards = |line: &&str| line.split_once("...)").is_some_and(|(_, body)| body.contains("STP_"));
        assert_eq!(text.lines().filter(|line| line.contains("__VA_ARGS__")).find(forwards), None, "{name}");
    }
}

#[test]
fn a_unit_without_a_vec_needs_no_library() {
    let items = "pub fn f(a: &mut [u8], b: &[u8], x: f64) -> bool { a.copy_from_slice(b); a == b && x.sqrt() % 2.0 < x.floor() }";
    let folder = Folder::of(&emitted(&unit(items), Proofs::Off));
    folder.must("gcc -O2 -ffreestanding -nostdlib -fno-stack-protector -shared -Wl,--no-undefined -fPIC m.c -o m.so");
}

#[test]
fn c_proven_for_one_width_refuses_another() {
    let run = Folder::of(&emitted(&unit("pub fn f() {}"), Proofs::On)).run("arm-none-eabi-gcc -ffreestanding -c m.c");
    assert!(!run.is_success && run.text.contains("unit_is_proven_for_64_bit_targets_only"), "{}", run.text);
}

#[test]
fn floats_are_not_contracted() {
    let folder = Folder::of(&emitted(&unit("pub fn f(a: f64, b: f64, c: f64) -> f64 { a * b + c }"), Proofs::On));
    for compiler in ["gcc", "clang"] {
        let assembly = folder.must(&format!("{compiler} -O2 -march=native -S m.c -o -"));
        assert!(assembly.contains("mul") && !assembly.contains("fmadd"), "{assembly}");
        assert!(!folder.run(&format!("{compiler} -ffast-math -c m.c")).is_success);
    }
}

#[test]
fn units_share_a_folder_and_their_common_types() {
    let text = ["string", "time"].map(|name| format!("#[stipula::contracts] mod {name} {{ pub fn f(n: u8) -> Option<Vec<u8>> {{ Some(vec![0; 9 / n as usize]) }} }}\n"));
    let folder = Folder::new();
    read(&text.concat(), 64).iter().for_each(|unit| folder.add(&emitted(unit, Proofs::Off)));
    folder.write("main.c", "#include <string.h>\n#include \"string_unit.h\"\n#include \"time_unit.h\"\nint main(void) { return string_f(1).some.len != 3 * time_f(3).some.len; }\n");
    for build in [&format!("gcc {STRICT}"), &format!("clang {STRICT} -DSTP_PLAIN_C"), "tcc"] {
        folder.must(&format!("{build} -I. string_unit.c time_unit.c main.c -o program"));
        folder.must("./program");
    }
}

#[test]
fn any_name_and_any_comment_will_do() {
    let text = r#"
        stipula::block! {
            /// Ends */ and opens /* a comment??/
            /// with a backslash \
            pub struct FILE { pub int: u8, pub int_: u8, pub class: u8, pub EOF: u8, pub SIZE: u8, pub _Bool: u8 }
            pub enum Größe { Tag(u8), As { new: u8 }, Default }
            pub const SIZE: u8 = 1;
            pub const len: usize = 2;
            pub fn exit(stp_trap: &[u8], stp_trap_len: u8, uint8_t: FILE, linux: Größe, size_t: u8) -> usize {
                let __x = stp_trap.len() + len;
                'goto: loop { loop { break 'goto; } }
                let __x = __x + main() as usize;
                if let Größe::As { new } = linux { return new as usize; }
                __x + (uint8_t.SIZE + SIZE + stp_trap_len + size_t) as usize
            }
            pub fn main() -> u8 { let exit = 3; exit }
        }"#;
    let output = emitted(&read(text, 64)[0], Proofs::Off);
    let (folder, stem) = (Folder::of(&output), &output.stem);
    let gnu = STRICT.replace("c99", "gnu17");
    folder.must(&format!("gcc {STRICT} -fsyntax-only {stem}.c {stem}_glue.c"));
    folder.must(&format!("clang {gnu} -fsyntax-only {stem}.c"));
    folder.must(&format!("g++ -Wall -Werror -include cstdio -fsyntax-only -x c++ {stem}.h"));
}

#[test]
fn large_units_are_ordinary() {
    let branches: String = (0..300).map(|n| format!("if a[{n}] == x {{ y += {n}; }} else ")).collect();
    let functions: String = (1..2000).map(|n| format!("fn f{n}(x: u32) -> u32 {{ f{}(x) + 1 }}\n", n - 1)).collect();
    let items = format!(
        "static TABLE: [u8; 65536] = [{}]; static TEXT: &str = \"{}\";
         fn f0(x: u32) -> u32 {{ TABLE[x as usize] as u32 + TEXT.len() as u32 }} {functions}
         pub fn g(a: &[u32], x: u32) -> u32 {{ let mut y = 0; {branches} {{ y = 1; }} f1999(y) }}
 pub fn h(x: u128) -> u128 {{ x{} }}",
        "7, ".repeat(65536),
        "x".repeat(5000),
        " ^ x".repeat(400),
    );
    let output = stipula_ir::on_large_stack(|| emitted(&unit(&items), Proofs::Off));
    Folder::of(&output).must(&format!("clang {STRICT} -fsyntax-only m.c"));
}
