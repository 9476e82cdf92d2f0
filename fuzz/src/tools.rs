//! The scratch folder in which compilers and their programs run.

use std::path::Path;
use std::process::{Command, Output};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().expect("a temporary folder can be made"))
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).expect("the temporary folder is writable");
    }

    /// Runs a program from `PATH` here.
    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Output {
        let mut command = Command::new(program.as_ref());
        // A trap leaves by `longjmp`, past any clean-up. The harness itself counts the blocks of runs that return.
        command.args(arguments).current_dir(self.0.path()).env("ASAN_OPTIONS", "detect_leaks=0");
        command.output().unwrap_or_else(|error| panic!("cannot run {}: {error}", program.as_ref().display()))
    }

    /// Runs a program that was built here.
    pub fn run_built(&self, name: &str) -> Output {
        self.run(self.0.path().join(name), &[])
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
