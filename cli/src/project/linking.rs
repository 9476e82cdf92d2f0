//! rustc for a scanned crate: it checks a copy of it, and checks and builds programs that use it.

use super::build::{Crates, Invocation};
use super::package::Workspace;
use crate::rustc;
use crate::target::Target;
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use stipula_driver::frontend::Packages;
use stipula_scan::{Compiler, Complaint, Subject};
use tempfile::TempDir;

const SOURCE: &str = "scanned.rs";

pub struct Toolchain<'a> {
    checked: &'a Invocation,
    workspace: &'a Workspace<'a>,
    target: &'a Target,
    /// The crate with its code, or why it is not to be run.
    built: OnceCell<Result<Invocation, String>>,
    scratch: TempDir,
}

impl<'a> Toolchain<'a> {
    pub fn new(checked: &'a Invocation, workspace: &'a Workspace<'a>, target: &'a Target) -> Result<Toolchain<'a>> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        Ok(Toolchain { checked, workspace, target, built: OnceCell::new(), scratch })
    }

    pub fn subject(&self) -> Result<Subject<'_>> {
        let packages = Arc::new(Crates::new(self.checked, self.target)?);
        let package = packages.current().context("the crate is not known")?;
        Ok(Subject { package, packages, is_library: self.checked.is_library(), compiler: self })
    }

    fn compile(&self, mut rustc: Command, emit: &str, text: &str) -> Result<Vec<Complaint>> {
        let source = self.scratch.path().join(SOURCE);
        std::fs::write(&source, text)?;
        rustc.arg(&source).args(["--emit", emit, "--cap-lints=allow", "--error-format=json", "--out-dir"]);
        let output = rustc.arg(self.scratch.path()).output().context("cannot run `rustc`")?;
        let remarks = String::from_utf8_lossy(&output.stderr);
        let errors = remarks.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        let complaint = |error: Diagnostic| {
            let place =
                rustc::place(&error, |span| (Path::new(&span.file_name) == source).then_some(span.byte_start as usize));
            Complaint { offset: place.unwrap_or(usize::MAX), message: error.message }
        };
        let complaints: Vec<Complaint> =
            errors.filter(|own| own.level == DiagnosticLevel::Error).map(complaint).collect();
        ensure!(output.status.success() || !complaints.is_empty(), "`rustc` failed:\n{}", remarks.trim_end());
        Ok(complaints)
    }

    fn build(&self) -> Result<Invocation> {
        ensure!(self.target.triple.is_none(), "it is built for a named target");
        self.workspace.build(self.checked, self.target)
    }
}

/// rustc for a crate that uses a library.
fn user(library: &Invocation, extension: &str) -> Command {
    let mut rustc = library.command(|name, _| matches!(name, "--target" | "-L"));
    let path = library.output.with_extension(extension);
    rustc.arg("--edition=2021").arg(format!("--extern={}={}", library.crate_name(), path.display()));
    rustc
}

fn text(error: anyhow::Error) -> String {
    format!("{error:#}")
}

impl Compiler for Toolchain<'_> {
    fn check_copy(&self, source: &str) -> Result<Vec<Complaint>, String> {
        let is_ours =
            |name: &str| matches!(name, "" | "--emit" | "--out-dir" | "--error-format" | "--json" | "--cap-lints");
        let rustc = self.checked.command(|name, value| !is_ours(name) && !value.starts_with("incremental="));
        self.compile(rustc, "metadata", source).map_err(text)
    }

    fn check_user(&self, source: &str) -> Result<Vec<Complaint>, String> {
        let mut rustc = user(self.checked, "rmeta");
        rustc.arg("--crate-type=lib");
        self.compile(rustc, "metadata", source).map_err(text)
    }

    fn link_user(&self, source: &str) -> Result<Result<PathBuf, Vec<Complaint>>, String> {
        let built = self.built.get_or_init(|| self.build().map_err(text)).as_ref().map_err(String::clone)?;
        let complaints = self.compile(user(built, "rlib"), "link", source).map_err(text)?;
        let program = self.scratch.path().join(SOURCE).with_extension(std::env::consts::EXE_EXTENSION);
        Ok(if complaints.is_empty() { Ok(program) } else { Err(complaints) })
    }
}
