//! Writes files so that a reader, or a build that is killed, never leaves or sees half of one.

use crate::{Compiled, report, transpiler};
use std::io::{self, Write};
use std::path::Path;

pub const REPORT_FILE: &str = "discharge.json";

/// Replaces a file in one step, making its folder first. A file that already has this content keeps its date, so that
/// nothing is rebuilt for it. An error names the file.
pub fn write_if_changed(path: &Path, content: &[u8]) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    replace(path, content).map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `tempfile`'s own way of making the file would leave it readable by its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

/// Writes a unit's `.c` and `.h`, and the runtime headers that they include.
pub fn write_c(folder: &Path, c: &transpiler::Output) -> io::Result<()> {
    write_if_changed(&folder.join(format!("{}.c", c.stem)), c.source.as_bytes())?;
    write_if_changed(&folder.join(format!("{}.h", c.stem)), c.header.as_bytes())?;
    let mut runtime = transpiler::runtime_files().iter();
    runtime.try_for_each(|(name, text)| write_if_changed(&folder.join(name), text.as_bytes()))
}

/// Writes all that there is of a unit into a folder of its own.
pub fn write_unit(folder: &Path, compiled: &Compiled) -> io::Result<()> {
    if let Some(c) = &compiled.c {
        write_c(folder, c)?;
    }
    if !compiled.report.is_null() {
        write_if_changed(&folder.join(REPORT_FILE), report::text(&compiled.report).as_bytes())?;
    }
    Ok(())
}
