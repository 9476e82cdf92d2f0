//! What a scan finds, as data.

use stipula_ir::{CheckKind, Diagnostic, Pos};

pub struct Scanned {
    /// Those that positions count.
    pub files: Vec<File>,
    /// In the order of the source.
    pub functions: Vec<Function>,
    /// What is not read outside any function, such as the items that a procedural macro writes.
    pub remarks: Vec<Diagnostic>,
    /// How many calls have tested the proofs, if that was asked for.
    pub calls: Option<usize>,
    /// Why only the evaluator has looked for panics, where the compiled crate was to be run too.
    pub not_run: Option<String>,
}

pub struct File {
    /// From its package's folder.
    pub name: String,
    pub folder: std::path::PathBuf,
}

pub struct Function {
    pub name: String,
    pub pos: Pos,
    pub last_line: u32,
    pub is_public: bool,
    pub verdict: Verdict,
}

pub enum Verdict {
    NeverPanics {
        assumptions: Vec<String>,
        /// If it is proven for these alone, and not for all types.
        instances: Vec<String>,
    },
    Panics(Panic),
    Open {
        /// The nearest first.
        doubts: Vec<Doubt>,
        /// Instances that never panic.
        instances: Vec<String>,
    },
    Skipped(Diagnostic),
}

#[derive(Clone)]
pub struct Panic {
    pub pos: Pos,
    pub kind: CheckKind,
    /// As in "overflow in `a - b`".
    pub what: String,
    /// The function that has the check.
    pub within: String,
    /// The docs of the function, or of the one that is called, say that it may panic.
    pub is_documented: bool,
    pub calls: Calls,
}

/// Rust that a user of the crate can run.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Calls {
    /// Statements, none of which panics.
    pub before: Vec<String>,
    /// The call that does.
    pub last: String,
}

pub struct Doubt {
    pub pos: Pos,
    pub what: String,
    /// What would settle it.
    pub help: String,
}

impl Verdict {
    pub const NAMES: [&str; 4] = ["never_panics", "panics", "open", "skipped"];

    pub fn name(&self) -> &'static str {
        Verdict::NAMES[match self {
            Verdict::NeverPanics { .. } => 0,
            Verdict::Panics(_) => 1,
            Verdict::Open { .. } => 2,
            Verdict::Skipped(_) => 3,
        }]
    }
}

impl Calls {
    pub fn lines(&self) -> Vec<String> {
        self.before.iter().cloned().chain([format!("{};", self.last)]).collect()
    }
}
