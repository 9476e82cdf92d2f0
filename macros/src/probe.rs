//! Asks rustc what the crate's options come to. Only it knows what a target, a `target-cpu` or a feature implies.

use crate::folders;
use crate::rustc::Compilation;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use stipula_driver::files;
use stipula_driver::transpiler::build;
use stipula_driver::transpiler::machine::{self, Machine};
use stipula_ir::Cfg;

pub const FAILED: &str = "Stipula cannot learn from rustc what this crate is compiled for";

/// The crate's `cfg` set, as `rustc --print cfg` writes it.
pub fn cfg() -> Result<String, String> {
    let Compilation { cfg, crate_types, .. } = Compilation::current();
    let own = cfg.iter().map(|option| format!("--cfg={option}"));
    let kinds = crate_types.iter().map(|kind| format!("--crate-type={kind}"));
    ask(own.chain(kinds).chain(["--print=cfg".to_owned()]).collect(), "")
}

pub fn machine(cfg: &Cfg) -> Result<Machine, String> {
    let question = ["-", "--crate-type=lib", "--edition=2024", "--emit=llvm-ir=-"].map(str::to_owned);
    let ir = ask([&question, &Compilation::current().own_core[..]].concat(), machine::PROBE)?;
    Machine::read(&ir, cfg, &Compilation::current().code_options)
        .ok_or_else(|| "the LLVM IR of this rustc has a form that Stipula does not know".to_owned())
}

/// What rustc prints for these arguments and this input. The answer is kept until `stipula`'s build script runs again,
/// as it does for another rustc.
fn ask(question: Vec<String>, input: &str) -> Result<String, String> {
    let arguments = [Compilation::current().code_options.clone(), question].concat();
    // The folder may have come from a machine with another processor.
    let folder = folders::libraries().filter(|_| !arguments.iter().any(|argument| argument == "-Ctarget-cpu=native"));
    let kept = folder.map(|folder| folder.join("answers").join(build::digest(&(&arguments, input))));
    if let Some(Ok(answer)) = kept.as_ref().map(fs::read_to_string) {
        return Ok(answer);
    }
    let answer = run(&arguments, input).map_err(|problem| format!("`rustc {}`: {problem}", arguments.join(" ")))?;
    _ = kept.map(|path| files::write_if_changed(&path, answer.as_bytes()));
    Ok(answer)
}

fn run(arguments: &[String], input: &str) -> std::io::Result<String> {
    // The pipe is filled first, as a write to one whose reader has gone would end this process.
    let (source, mut writer) = std::io::pipe()?;
    writer.write_all(input.as_bytes())?;
    drop(writer);
    // rustc keeps files in the current folder while it works, and that may be read-only.
    let scratch = tempfile::tempdir()?;
    let mut rustc = Command::new(program());
    let output = rustc.args(arguments).arg("--out-dir").arg(scratch.path()).stdin(source).output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(std::io::Error::other(text(&output.stderr))) }
}

/// This process, or the rustc of its toolchain if it is another driver, such as Clippy.
fn program() -> PathBuf {
    let name = format!("rustc{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|own| own.with_file_name(&name));
    beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}
