//! Asks rustc about the plain Rust of a unit.

use crate::Output;
use std::process::Command;

const SUPPORT: &str =
    "#[allow(unused)] mod support { pub mod __boundary { pub const fn same<F: Copy>(f: F, _: F) -> F { f } } }";

/// The unit with our reading written in.
pub fn plain(output: &Output) -> String {
    let spelled = |token: &stipula_syntax::Token| {
        token.spelling() + if token.kind == stipula_syntax::Kind::Joint { "" } else { " " }
    };
    output.expansion.whole().iter().map(spelled).collect::<String>().replace(" ; ", " ;\n")
}

/// Builds and runs a program. The error is what rustc or the program wrote.
pub fn run(source: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.rs"), format!("{source} {SUPPORT}")).unwrap();
    let mut build = Command::new("rustc");
    build
        .args(["--edition=2024", "--force-warn=unused_parens", "--force-warn=unused_braces", "main.rs"])
        .current_dir(folder.path());
    for mut command in [build, Command::new(folder.path().join("main"))] {
        let done = command.output().unwrap();
        if !done.status.success() {
            return Err(String::from_utf8_lossy(&done.stderr).into_owned());
        }
    }
    Ok(())
}
