//! The scratch folder in which compilers and their programs run.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().expect("a temporary folder can be made"))
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).expect("the temporary folder is writable");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A program from `PATH`, to run here.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        // A trap leaves by `longjmp`, past any clean-up. The harness itself counts the blocks of runs that return.
        command.current_dir(self.0.path()).env("ASAN_OPTIONS", "detect_leaks=0");
        command
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Output {
        output(self.command(program).args(arguments))
    }

    /// Runs a program that was built here.
    pub fn run_built(&self, name: &str) -> Output {
        self.run(self.path(name), &[])
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot run {}: {error}", command.get_program().display()))
}
