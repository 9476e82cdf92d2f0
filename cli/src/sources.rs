//! The text of the user's files, for showing places in them.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{Display, Formatter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use stipula_ir::Pos;

/// A run of text in a named file. Lines and columns are as in [`Pos`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Place {
    pub fn new(file: &str, pos: Pos) -> Place {
        let Pos { line, column, end_line, end_column, .. } = pos;
        Place { file: file.to_owned(), line, column, end_line, end_column }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One file, as rustc sees it: with no byte order mark, and with `\n` for `\r\n`.
pub struct SourceFile {
    pub path: PathBuf,
    /// As it is on disk.
    pub raw: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<SourceFile> {
        let raw = std::fs::read_to_string(path).with_context(|| format!("cannot read `{}`", path.display()))?;
        let text = raw.strip_prefix('\u{feff}').unwrap_or(&raw).replace("\r\n", "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Ok(SourceFile { path: path.to_owned(), raw, text, line_starts })
    }

    /// The bytes of `place`, cut to the text that there is.
    pub fn bytes(&self, place: &Place) -> Range<usize> {
        let start = self.offset(place.line, place.column);
        start..self.offset(place.end_line, place.end_column).max(start)
    }

    /// The bytes of a line, without its end.
    pub fn line(&self, number: u32) -> Range<usize> {
        let index = (number as usize).saturating_sub(1);
        let start = self.line_starts.get(index).copied().unwrap_or(self.text.len());
        start..self.line_starts.get(index + 1).map_or(self.text.len(), |next| next - 1)
    }

    fn offset(&self, line: u32, column: u32) -> usize {
        let line = self.line(line);
        let mut characters = self.text[line.clone()].char_indices();
        characters.nth((column as usize).saturating_sub(1)).map_or(line.end, |(at, _)| line.start + at)
    }
}

/// The files of a run, by the names that reports give them.
pub type Sources = BTreeMap<String, SourceFile>;
