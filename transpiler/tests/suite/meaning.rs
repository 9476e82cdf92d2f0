//! The programs in `tests/programs` check themselves, and must do so alike with every compiler.

use crate::support::*;

const SANITIZED: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";

fn runs(name: &str) {
    let text = std::fs::read_to_string(repository().join(format!("transpiler/tests/programs/{name}.rs"))).unwrap();
    let unit = read(&text, 64).remove(0);
    for (proofs, optimizer) in [(Proofs::Off, "clang"), (Proofs::On, "gcc")] {
        let folder = Folder::of(&emitted(&unit, proofs));
        folder.write("main.c", "#include \"m.h\"\nint main(void) { m_run(); return 0; }\n");
        folder.must(&format!("clang {STRICT} -fsyntax-only m_glue.c"));
        folder.must(&format!("gcc {STRICT} -fsyntax-only m_glue.c"));
        for build in [format!("gcc {SANITIZED} -DSTP_PLAIN_C"), format!("{optimizer} {STRICT} -O2"), "tcc".into()] {
            folder.must(&format!("{build} m.c main.c -o program"));
            assert_eq!(folder.must("./program"), "", "{build}, proofs {proofs:?}");
        }
    }
}

#[test]
fn a_vec_is_freed_exactly_once() {
    runs("ownership");
}

#[test]
fn values_are_copied_and_ordered_as_in_rust() {
    runs("values");
}

#[test]
fn true_clauses_pass() {
    runs("clauses");
}
