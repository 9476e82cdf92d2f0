//! What `cargo stipula scan` has found in all the crates, and the forms that it is shown in.

pub mod html;
pub mod json;
pub mod reproductions;
pub mod summary;

use crate::message::{Label, Message, Severity};
use crate::project::package::Workspace;
use crate::sources::{Place, Sources};
use stipula_ir::Pos;
use stipula_scan::{Function, Panic, Scanned, Verdict};

#[derive(Default)]
pub struct Scan {
    pub crates: Vec<Crate>,
    pub sources: Sources,
}

pub struct Crate {
    pub name: String,
    pub version: String,
    pub scanned: Scanned,
    /// The names in reports of the files that positions count.
    files: Vec<String>,
}

/// A function, with its crate.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub owner: &'a Crate,
    pub function: &'a Function,
}

impl Scan {
    pub fn add(&mut self, workspace: &Workspace, (name, version): (&str, &str), scanned: Scanned) {
        let files = workspace.read_files(&scanned.files, &mut self.sources);
        self.crates.push(Crate { name: name.to_owned(), version: version.to_owned(), scanned, files });
    }

    pub fn name(&self) -> String {
        let mut names: Vec<String> = self.crates.iter().map(|own| format!("{} {}", own.name, own.version)).collect();
        names.dedup();
        names.join(", ")
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.crates
            .iter()
            .flat_map(|owner| owner.scanned.functions.iter().map(move |function| Entry { owner, function }))
    }

    /// In the order of [`Verdict::NAMES`].
    pub fn totals(&self) -> [usize; 4] {
        Verdict::NAMES.map(|name| self.entries().filter(|entry| entry.function.verdict.name() == name).count())
    }

    pub fn remarks(&self) -> Vec<Message> {
        let of = |owner: &Crate| {
            let files: Vec<&str> = owner.files.iter().map(String::as_str).collect();
            owner.scanned.remarks.iter().map(|remark| Message::new(remark, &files)).collect::<Vec<_>>()
        };
        self.crates.iter().flat_map(of).collect()
    }
}

impl<'a> Entry<'a> {
    pub fn at(self, pos: Pos) -> Place {
        Place::new(self.owner.files.get(pos.file as usize).map_or("", String::as_str), pos)
    }

    pub fn place(self) -> Place {
        self.at(self.function.pos)
    }

    pub fn panic(self) -> Option<&'a Panic> {
        if let Verdict::Panics(panic) = &self.function.verdict { Some(panic) } else { None }
    }

    /// What there is to say against it, as a warning.
    pub fn message(self) -> Option<Message> {
        let name = &self.function.name;
        let (code, text, pos, notes, help) = match &self.function.verdict {
            Verdict::NeverPanics { .. } => return None,
            Verdict::Panics(panic) => {
                let code = if panic.is_documented { "documented-panic" } else { "panics" };
                let calls = format!("this reproduces it:\n{}", panic.calls.lines().join("\n"));
                (code, format!("`{name}` panics: {}", panic.what), panic.pos, vec![calls], None)
            }
            Verdict::Open { doubts, .. } => {
                let (first, others) = doubts.split_first()?;
                let notes = others.iter().map(|doubt| format!("{}: {}", self.at(doubt.pos), doubt.what)).collect();
                ("open", format!("`{name}` may panic: {}", first.what), first.pos, notes, Some(first.help.clone()))
            }
            Verdict::Skipped(why) => {
                ("skipped", format!("`{name}` is skipped: {}", why.message), why.pos, Vec::new(), None)
            }
        };
        let place = Some(self.at(pos)).filter(|place| !place.file.is_empty()).unwrap_or_else(|| self.place());
        Some(Message {
            level: Severity::Warning,
            labels: vec![Label { place, text: None }],
            notes,
            help,
            ..Message::error(code, text)
        })
    }
}
