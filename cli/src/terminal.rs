//! Standard output and standard error. Colour is dropped where it is not wanted, and a closed pipe is no error.

use crate::message::Message;
use crate::sources::Sources;
use annotate_snippets::Renderer;
use annotate_snippets::renderer::{AnsiColor, DEFAULT_ERROR_STYLE, Style};
use std::fmt::Display;
use std::io::Write;

pub const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();

/// A line of the command's result.
pub fn print(text: impl Display) {
    _ = writeln!(anstream::stdout(), "{text}");
}

/// A line beside the result.
pub fn remark(text: impl Display) {
    _ = writeln!(anstream::stderr(), "{text}");
}

/// As Cargo says what it does.
pub fn status(verb: &str, text: impl Display) {
    remark(format_args!("{GOOD}{verb:>12}{GOOD:#} {text}"));
}

pub fn error(text: impl Display) {
    remark(format_args!("{DEFAULT_ERROR_STYLE}error{DEFAULT_ERROR_STYLE:#}: {text}"));
}

pub fn messages(messages: &[Message], sources: &Sources) {
    for message in messages {
        remark(format_args!("{}\n", message.render(sources, &Renderer::styled())));
    }
}

/// As in `1 unit` and `2 units`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
