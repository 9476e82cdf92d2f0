//! `cargo stipula setup`: the one place where Stipula downloads anything.

use crate::{Passed, solver, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use stipula_discharge::solver::{SolverOptions, Solvers, installed_path};
use stipula_driver::Environment;

/// The folder of libz3, in the wheel and beside the installed program. The feature `linked-z3` is built against it.
const LIBRARY: &str = "lib";

const WHEELS: &str = include_str!("../../templates/z3-wheels.txt");

pub fn run() -> Result<Passed> {
    let environment = Environment::read().map_err(|problem| anyhow!(problem))?;
    let path = installed_path().context("there is no home folder to install Z3 in; set `XDG_DATA_HOME`")?;
    if !runs(&path) || !path.with_file_name(LIBRARY).is_dir() {
        terminal::status("Installing", format_args!("Z3, from the Python package z3-solver"));
        install(&path)?;
    }
    let found = [("solver", solver(&environment)), ("C compiler", c_compiler())];
    for (name, tool) in &found {
        match tool {
            Ok(description) => terminal::print(format_args!("{name}: {description}")),
            Err(problem) => terminal::error(format_args!("no {name}: {problem:#}")),
        }
    }
    Ok(found.iter().all(|(_, tool)| tool.is_ok()))
}

fn runs(z3: &Path) -> bool {
    first_line(Command::new(z3).arg("--version")).is_ok_and(|line| line.starts_with("Z3 version"))
}

/// The wheel is unpacked beside its destination, so the program gets there in one step, whole and tried.
fn install(path: &Path) -> Result<()> {
    let (folder, name) = path.parent().zip(path.file_name()).context("the solver has no folder")?;
    let scratch = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder));
    let scratch = scratch.with_context(|| format!("cannot write to `{}`", folder.display()))?;
    download(scratch.path())?;
    let program = scratch.path().join("bin").join(name);
    ensure!(runs(&program), "the Z3 in the package does not run here; try a newer system, {OTHERWISE}");
    // It fails only where a library is there already, which is the same one.
    _ = std::fs::rename(scratch.path().join("z3").join(LIBRARY), folder.join(LIBRARY));
    std::fs::rename(program, path).with_context(|| format!("cannot write `{}`", path.display()))
}

const OTHERWISE: &str = "or install Z3 in another way, and put it on PATH or name it in STIPULA_Z3";

/// Unpacks the first release that has a wheel for this platform.
fn download(folder: &Path) -> Result<()> {
    let lines = WHEELS.lines().filter(|line| !line.starts_with('#'));
    let wheels: Vec<(&str, &str)> =
        lines.filter_map(|line| line.split(' ').next().zip(line.rsplit(' ').next())).collect();
    for release in wheels.chunk_by(|one, next| one.0 == next.0) {
        let hashes: String = release.iter().map(|(_, hash)| format!(" --hash=sha256:{hash}")).collect();
        let Err(said) = pip_install(&format!("z3-solver=={}{hashes}\n", release[0].0), folder)? else { return Ok(()) };
        // pip says the same of an index that it cannot reach, but only after it has tried again.
        let is_missing = said.contains("No matching distribution") && !said.contains("Retrying");
        ensure!(is_missing, "pip could not install Z3:\n{}\nMend what it reports, {OTHERWISE}", said.trim_end());
    }
    bail!(
        "pip's index has no Z3 for this platform: its makers publish none for musl, the BSDs, or ARM Linux before glibc \
         2.34.\nInstall your system's package, as with `apk add z3`, `apt install z3` or `pkg install z3`. Any Z3 from \
         4.8.12 on works, on PATH or named in STIPULA_Z3"
    )
}

/// pip checks the hash before it unpacks anything. The inner error is what it said.
fn pip_install(requirement: &str, folder: &Path) -> Result<Result<(), String>> {
    let python = std::env::var_os("PYTHON").unwrap_or(OsString::from(if cfg!(windows) { "python" } else { "python3" }));
    std::fs::write(folder.join("wanted.txt"), requirement)
        .with_context(|| format!("cannot write to `{}`", folder.display()))?;
    let output = Command::new(&python)
        // Python looks for `pip` in the current folder first, so that is one of our own.
        .current_dir(folder)
        .args(["-m", "pip", "install", "--no-input", "--no-deps", "--no-compile", "--only-binary=:all:"])
        .args(["--require-hashes", "--requirement=wanted.txt", "--target"])
        .arg(folder)
        .envs([("PIP_REQUIRE_VIRTUALENV", "0"), ("PIP_USER", "0")])
        .output()
        .with_context(|| format!("cannot run `{}`; install Python with pip, {OTHERWISE}", python.display()))?;
    Ok(if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) })
}

fn solver(environment: &Environment) -> Result<String> {
    let options = solver::options(environment, None);
    let mut remarks = String::new();
    if environment.z3.is_some() {
        remarks += ", as STIPULA_Z3 says";
    }
    if !options.enabled {
        remarks += ", but STIPULA_PROVE turns it off";
    }
    let identity = Solvers::new(SolverOptions { enabled: true, ..options }).identity();
    let (path, version) = identity.context("STIPULA_Z3 does not name a Z3 that runs")?;
    Ok(format!("{} ({version}){remarks}", path.display()))
}

/// The one that a build for this machine finds.
fn c_compiler() -> Result<String> {
    let compiler = crate::c_compiler::find(None)?;
    let path = compiler.path().display();
    if compiler.is_like_msvc() {
        return Ok(path.to_string());
    }
    let version = first_line(Command::new(compiler.path()).arg("--version"));
    Ok(format!(
        "{path} ({})",
        version.with_context(|| format!("cannot run `{path}`; install gcc or clang, or set `CC`"))?
    ))
}

pub fn first_line(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}
