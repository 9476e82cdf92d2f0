//! Errors and warnings as data. The macro, the terminal and the JSON output all render this one value.

use crate::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Names the kind of mistake, in kebab case: `unsupported-macro`.
    pub code: &'static str,
    pub message: String,
    pub pos: Pos,
    /// Other places that explain this one.
    pub labels: Vec<(Pos, String)>,
    pub notes: Vec<String>,
    /// What to write instead.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, pos: Pos, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity: Severity::Error, code, message, pos, labels: Vec::new(), notes: Vec::new(), help: None }
    }

    pub fn warning(code: &'static str, pos: Pos, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, pos, message) }
    }

    pub fn label(mut self, pos: Pos, text: impl Into<String>) -> Diagnostic {
        self.labels.push((pos, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help = Some(text.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
