//! Emits C from source text, and builds and runs it.

use std::path::{Path, PathBuf};
use std::process::Command;
use stipula_frontend::Settings;
use stipula_ir::*;
use stipula_transpiler::{Options, Output, emit, runtime_files};

pub const STRICT: &str = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror";

/// The verdicts are given, not found, so these tests do not move when the prover does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proofs {
    Off,
    /// Everything but assertions, by which the programs test themselves, and what only a boundary can check.
    On,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn read(text: &str, pointer_bits: u32) -> Vec<Unit> {
    let read = |input| {
        let output = stipula_frontend::read(&input, &Settings { pointer_bits, ..Settings::default() });
        assert!(!output.diagnostics.iter().any(Diagnostic::is_error), "{:?}", output.diagnostics);
        output.unit
    };
    stipula_frontend::units_in(text, "m.rs", Default::default()).unwrap().into_iter().map(read).collect()
}

/// The unit `m`, with these items from its first line on.
pub fn unit(items: &str) -> Unit {
    read(&format!("#[stipula::contracts] pub mod m {{ {} }}", items.trim_start()), 64).remove(0)
}

pub fn proof(unit: &Unit, proofs: Proofs) -> Proof {
    let function = |function: &Function| {
        let verdict = |check: &CheckInfo| match check.kind {
            CheckKind::Requires => Verdict::open(Cause::Boundary),
            CheckKind::Assert => Verdict::open(Cause::NotImplied),
            CheckKind::Ensures if matches!(function.body, Body::Foreign(_)) => Verdict::open(Cause::Boundary),
            _ if proofs == Proofs::On => Verdict::Proven(Tier::Smt),
            _ => Verdict::open(Cause::SolverOff),
        };
        FunctionProof { verdicts: function.checks.iter().map(verdict).collect(), ..FunctionProof::default() }
    };
    Proof { functions: unit.functions.iter().map(function).collect() }
}

pub fn emitted(unit: &Unit, proofs: Proofs) -> Output {
    emitted_with(unit, proofs, Options::default())
}

pub fn emitted_with(unit: &Unit, proofs: Proofs, options: Options) -> Output {
    on_large_stack(|| emit(unit, &proof(unit, proofs), &Options { hash: "h".into(), validate: true, ..options }))
}

/// A folder with the runtime headers in it.
pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub is_success: bool,
    /// Standard output, then standard error.
    pub text: String,
}

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        runtime_files().iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn of(output: &Output) -> Folder {
        let folder = Folder::new();
        folder.add(output);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn add(&self, output: &Output) {
        for (end, text) in [(".c", &output.source), (".h", &output.header), ("_glue.c", &output.glue)] {
            self.write(&format!("{}{end}", output.stem), text);
        }
    }

    /// Runs a command whose words have spaces between them.
    pub fn run(&self, command: &str) -> Run {
        let mut words = command.split_whitespace();
        let program = words.next().unwrap();
        let program = program.strip_prefix("./").map_or(program.into(), |name| self.path(name));
        let done = Command::new(&program).args(words).current_dir(self.0.path()).output();
        let done = done.unwrap_or_else(|error| panic!("cannot run {}: {error}", program.display()));
        let text = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        Run { is_success: done.status.success(), text }
    }

    #[track_caller]
    pub fn must(&self, command: &str) -> String {
        let run = self.run(command);
        assert!(run.is_success, "{command}\n{}", run.text);
        run.text
    }
}
