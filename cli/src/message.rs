//! Errors and warnings for the user, ours and rustc's alike, as text or as lines of JSON.

use crate::sources::{Place, Sources};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use stipula_ir::{Diagnostic, Pos};

/// A diagnostic whose places name their files.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    pub level: Severity,
    pub code: String,
    pub message: String,
    /// The first is the place of the mistake, and the others explain it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Label {
    #[serde(flatten)]
    pub place: Place,
    pub text: Option<String>,
}

impl Message {
    pub fn error(code: &str, message: impl Into<String>) -> Message {
        let (code, message) = (code.to_owned(), message.into());
        Message { level: Severity::Error, code, message, labels: Vec::new(), notes: Vec::new(), help: None }
    }

    /// `files` names the files that the diagnostic's positions count.
    pub fn new(diagnostic: &Diagnostic, files: &[&str]) -> Message {
        let label = |pos: Pos, text: Option<&String>| {
            Some(Label { place: Place::new(files.get(pos.file as usize)?, pos), text: text.cloned() })
        };
        let others = diagnostic.labels.iter().filter_map(|(pos, text)| label(*pos, Some(text)));
        Message {
            level: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
            labels: label(diagnostic.pos, None).into_iter().chain(others).collect(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            ..Message::error(diagnostic.code, &diagnostic.message)
        }
    }

    pub fn is_error(&self) -> bool {
        self.level == Severity::Error
    }

    /// As rustc would show it.
    pub fn render(&self, sources: &Sources, renderer: &Renderer) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message).id(&self.code));
        for (index, label) in self.labels.iter().enumerate() {
            if self.labels[..index].iter().all(|earlier| earlier.place.file != label.place.file) {
                group = self.with_file(group, &label.place, sources);
            }
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        renderer.render(&[group.elements(self.help.iter().map(|help| Level::HELP.message(help)))])
    }

    /// Adds all the labels in the file of `first`.
    fn with_file<'a>(&'a self, group: Group<'a>, first: &'a Place, sources: &'a Sources) -> Group<'a> {
        let Some(source) = sources.get(&first.file) else {
            return group
                .element(Origin::path(&first.file).line(first.line as usize).char_column(first.column as usize));
        };
        let here = self.labels.iter().enumerate().filter(|(_, label)| label.place.file == first.file);
        // The renderer's time grows with the text that it is given, so it gets only the lines that are needed.
        let line = here.clone().map(|(_, label)| label.place.line).min().unwrap_or(1);
        let end_line = here.clone().map(|(_, label)| label.place.end_line.max(label.place.line)).max().unwrap_or(1);
        let (start, end) = (source.line(line).start, source.line(end_line).end);
        let annotations = here.map(|(index, label)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let bytes = source.bytes(&label.place);
            kind.span(bytes.start - start..bytes.end - start).label(label.text.as_deref())
        });
        let snippet = Snippet::source(&source.text[start..end]).line_start(line as usize).path(&first.file);
        group.element(snippet.annotations(annotations))
    }

    /// One line of `--message-format=json`.
    pub fn to_json(&self, sources: &Sources) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        json["reason"] = "diagnostic".into();
        json["rendered"] = self.render(sources, &Renderer::plain()).into();
        json
    }
}
