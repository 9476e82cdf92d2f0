//! Asks rustc about the units of a file. The proofs assume Rust's borrow rules, and only rustc checks those.

use crate::message::{Label, Message};
use crate::sources::Place;
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use stipula_driver::syntax::{Kind, Token};
use stipula_ir::Pos;
use tempfile::TempDir;

/// The code of an error that rustc gives none.
pub const NO_CODE: &str = "rustc";

/// `RUSTC`, or else the compiler that built this tool, which starts a fifth sooner than through rustup's proxy.
pub fn command() -> Command {
    let own = || {
        let path = Path::new(env!("CARGO")).with_file_name("rustc").with_extension(std::env::consts::EXE_EXTENSION);
        path.is_file().then_some(path)
    };
    Command::new(std::env::var_os("RUSTC").map(PathBuf::from).or_else(own).unwrap_or_else(|| "rustc".into()))
}

/// A running rustc. It is started before its input is known, as loading it takes a third of its time.
pub struct Rustc {
    child: Child,
    pub edition: String,
    program: Program,
    /// The program was given without the standard library.
    bare: bool,
    _scratch: TempDir,
}

impl Rustc {
    pub fn start(edition: &str) -> Result<Rustc> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let child = command()
            .args(["-", "--crate-type=lib", "--emit=metadata", "--cap-lints=allow", "--error-format=json"])
            .args(["--extern=alloc", "--edition", edition, "--out-dir"])
            .arg(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run `rustc`, which checks types and borrows; install Rust, or set `RUSTC`")?;
        Ok(Rustc { child, edition: edition.to_owned(), program: Program::default(), bare: false, _scratch: scratch })
    }

    /// Hands over the items of a crate, and returns while rustc works on them.
    pub fn ask(&mut self, items: &[Token]) {
        self.program = Program::of(items);
        // Most units need only `core`, and rustc is an eighth quicker without the rest.
        self.bare = !["std", "Vec", "vec", "Box", "String"].iter().any(|word| self.program.text.contains(word));
        self.send();
    }

    fn send(&mut self) {
        // This shifts the program's offsets, but no error of a bare program is shown.
        let text = [if self.bare { "#![no_std]" } else { "" }, &self.program.text].concat();
        // Writing fails only if rustc has ended, and then `errors` tells why.
        _ = self.child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    }

    /// Waits for the answer, and gives its errors their places in `files`, which the tokens' positions count.
    pub fn errors(mut self, files: &[&str]) -> Result<Vec<Message>> {
        let mut output = String::new();
        self.child.stderr.take().context("rustc has no output")?.read_to_string(&mut output)?;
        if self.child.wait()?.success() {
            return Ok(Vec::new());
        }
        if self.bare {
            // The errors may be for want of the library.
            let mut whole = Rustc::start(&self.edition)?;
            whole.program = std::mem::take(&mut self.program);
            whole.send();
            return whole.errors(files);
        }
        let diagnostics = output.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        let placed = diagnostics.filter(|found| found.level == DiagnosticLevel::Error && !found.spans.is_empty());
        let mut errors: Vec<_> = placed.map(|error| message(&error, |span| self.program.place(span, files))).collect();
        errors.dedup();
        if errors.is_empty() {
            bail!("`rustc` failed, so types and borrows are not checked:\n{}", output.trim_end());
        }
        Ok(errors)
    }
}

impl Drop for Rustc {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// One of rustc's errors. `place` tells where in the user's source a span lies, if it does.
pub fn message(error: &Diagnostic, place: impl Fn(&DiagnosticSpan) -> Option<Place>) -> Message {
    let label = |span: &DiagnosticSpan| Some(Label { place: calls(span).find_map(&place)?, text: span.label.clone() });
    let (primary, other): (Vec<_>, Vec<_>) = error.spans.iter().partition(|span| span.is_primary);
    let children = |level| error.children.iter().filter(move |child| child.level == level);
    Message {
        labels: primary.into_iter().chain(other).filter_map(label).collect(),
        notes: children(DiagnosticLevel::Note).map(|note| note.message.clone()).collect(),
        help: children(DiagnosticLevel::Help).map(|help| help.message.clone()).next(),
        ..Message::error(error.code.as_ref().map_or(NO_CODE, |code| &code.code), &error.message)
    }
}

/// A span, and the calls of the macros that wrote it, innermost first.
fn calls(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|call| &call.span))
}

/// Where an error lies, by the outermost call that `locate` knows.
pub fn place<T>(error: &Diagnostic, locate: impl Fn(&DiagnosticSpan) -> Option<T>) -> Option<T> {
    error.spans.iter().filter(|span| span.is_primary).find_map(|span| calls(span).filter_map(&locate).last())
}

/// Printed tokens, which remember where the user wrote them.
#[derive(Default)]
struct Program {
    text: String,
    /// The offset in `text` of each token.
    places: Vec<(usize, Pos)>,
}

impl Program {
    fn of(tokens: &[Token]) -> Program {
        let mut program = Program::default();
        for token in tokens {
            program.places.push((program.text.len(), token.pos));
            program.text += &token.spelling();
            program.text += if token.kind == Kind::Joint { "" } else { " " };
        }
        program
    }

    /// From the first to the last of the user's tokens in `span`, or else the user's nearest token before it.
    fn place(&self, span: &DiagnosticSpan, files: &[&str]) -> Option<Place> {
        if span.file_name != "<anon>" {
            return None;
        }
        let index = |byte: u32| self.places.partition_point(|(offset, _)| *offset < byte as usize);
        let (first, end) = (index(span.byte_start), index(span.byte_end));
        let written = |(_, pos): &(usize, Pos)| (pos.line > 0).then_some(*pos);
        let join =
            |all: Pos, next: Pos| if next.file == all.file && next.end() > all.end() { all.to(next) } else { all };
        let pos = self.places[first..end]
            .iter()
            .filter_map(written)
            .reduce(join)
            .or_else(|| self.places[..first].iter().rev().find_map(written))?;
        Some(Place::new(files.get(pos.file as usize)?, pos))
    }
}
