//! Standard output and standard error. Colour is dropped where it is not wanted, and a closed pipe is no error.

use crate::message::Message;
use crate::sources::Sources;
use annotate_snippets::Renderer;
use annotate_snippets::renderer::{AnsiColor, DEFAULT_ERROR_STYLE, Style};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::time::Duration;

pub const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
pub const OPEN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
pub const BOLD: Style = Style::new().bold();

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

pub fn messages<'a>(messages: impl IntoIterator<Item = &'a Message>, sources: &Sources) {
    for message in messages {
        remark(format_args!("{}\n", message.render(sources, &Renderer::styled())));
    }
}

/// A bar that counts units, with a clock. It is drawn on a terminal only.
pub fn progress(units: usize, quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:25}] {pos}/{len} {elapsed}: {wide_msg}");
    let Some(style) = style.ok().filter(|_| !quiet && std::io::stderr().is_terminal()) else {
        return ProgressBar::hidden();
    };
    let bar = ProgressBar::new(units as u64).with_style(style.progress_chars("=> ")).with_prefix("Proving");
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// As in `1 unit` and `2 units`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
