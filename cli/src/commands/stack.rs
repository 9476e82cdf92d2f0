//! `cargo stipula stack`.

use super::compile::{name_clashes, write_library};
use crate::analysis::{Analysis, Needs};
use crate::args::{Output, Stack};
use crate::stack::{Depth, Frames};
use crate::terminal::{self, BOLD};
use crate::{Passed, c_compiler};
use anyhow::{Context, Result, bail};
use std::path::Path;
use std::process::Command;

/// On x86-64 a function that calls none may use so many bytes below its frame, which gcc does not count.
const RED_ZONE: u64 = 128;

pub fn run(args: &Stack) -> Result<Passed> {
    let mut analysis = Analysis::run(&args.job, Needs { c: true, style: args.style, ..Needs::default() })?;
    analysis.messages.extend(name_clashes(&analysis));
    if !super::check::conclude(&analysis, &Output::default())? {
        return Ok(false);
    }
    let work = tempfile::tempdir().context("cannot make a temporary folder")?;
    let compiler = Compiler { words: &args.compiler, target: analysis.target.as_deref(), folder: work.path() };
    write_library(&analysis, compiler.folder)?;
    let frames = frames(&analysis, &compiler, args)?;
    let (depths, extra) = (frames.depths(), if compiler.has_red_zone()? { RED_ZONE } else { 0 });
    let mut rows = Vec::new();
    for entry in analysis.c().flat_map(|c| &c.entries) {
        let depth = depths.get(entry.as_str()).filter(|depth| !depth.chain.is_empty());
        let depth = depth.with_context(|| format!("the compiler gave no frame for `{entry}`; leave out `-flto`"))?;
        rows.push((entry, Depth { bytes: depth.bytes.saturating_add(extra), ..depth.clone() }));
    }
    let width = rows.iter().map(|(entry, _)| entry.len()).fold("entry".len(), usize::max);
    terminal::print(format_args!("{BOLD}{:width$}     bytes  deepest calls{BOLD:#}", "entry"));
    for (entry, Depth { bytes, chain, unknown }) in &rows {
        let bytes = format!("{}{bytes}", if unknown.is_empty() { "" } else { ">= " });
        terminal::print(format!("{entry:width$}  {bytes:>8}  {}", chain[1..].join(" > ")).trim_end());
        unknown.iter().for_each(|what| terminal::print(format_args!("    unknown: {what}")));
    }
    Ok(args.limit.is_none_or(|limit| rows.iter().filter(|(entry, depth)| !fits(entry, depth, limit)).count() == 0))
}

/// Says why, if it does not.
fn fits(entry: &str, depth: &Depth, limit: u64) -> bool {
    if depth.bytes > limit {
        terminal::error(format_args!("`{entry}` may need {} bytes of stack, and the limit is {limit}", depth.bytes));
    } else if let Some(what) = depth.unknown.first() {
        terminal::error(format_args!("`{entry}` has no known depth, because of {what}; see `--with` and `--assume`"));
    }
    depth.bytes <= limit && depth.unknown.is_empty()
}

fn frames(analysis: &Analysis, compiler: &Compiler, args: &Stack) -> Result<Frames> {
    let mut all = Frames::default();
    for compiled in analysis.units.iter().map(|unit| &unit.compiled) {
        let Some(c) = &compiled.c else { continue };
        let mut own = compiler.frames(&compiler.folder.join(format!("{}.c", c.stem)))?;
        own.aim_pointers(&c.pointer_targets, !stipula_driver::takes_pointers_in(&compiled.unit));
        all.merge(own);
    }
    for file in &args.with {
        all.merge(compiler.frames(file)?);
    }
    args.assume.iter().for_each(|(function, bytes)| all.assume(function, *bytes));
    Ok(all)
}

struct Compiler<'a> {
    /// The program and its flags, if the user has given them.
    words: &'a [String],
    target: Option<&'a str>,
    /// Where the generated C is.
    folder: &'a Path,
}

impl Compiler<'_> {
    /// Runs it with more arguments, and gives what it prints.
    fn run(&self, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<String> {
        let mut command = match self.words.first() {
            Some(program) => Command::new(program),
            None => c_compiler::find(self.target)?.to_command(),
        };
        let program = command.get_program().display().to_string();
        let output = arguments(command.args(self.words.iter().skip(1))).output();
        let output = output.with_context(|| format!("cannot run `{program}`"))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            bail!("`{program}` failed; it must be gcc 10 or later, for the units' target:\n{}", said.trim_end());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The default handlers are left out, as a program may replace them.
    fn frames(&self, file: &Path) -> Result<Frames> {
        let flags = ["-DSTP_CUSTOM_TRAP_HANDLER", "-DSTP_CUSTOM_ALLOCATOR", "-fcallgraph-info=su", "-c", "-I"];
        let object = self.folder.join("frames.o");
        self.run(|command| command.args(flags).arg(self.folder).arg(file).arg("-o").arg(&object))?;
        let record = std::fs::read(object.with_extension("ci")).context("the compiler left no record of its calls")?;
        std::fs::remove_file(object.with_extension("ci"))?;
        Ok(Frames::read(&String::from_utf8_lossy(&record)))
    }

    fn has_red_zone(&self) -> Result<bool> {
        let macros = self.run(|command| command.args(["-E", "-dM"]).arg(self.folder.join("stipula.h")))?;
        Ok(macros.contains("#define __x86_64__ ") && !self.words.iter().any(|word| word == "-mno-red-zone"))
    }
}
