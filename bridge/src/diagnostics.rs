//! Diagnostics as Rust, for rustc to show at the user's own source.

use crate::Expansion;
use crate::text::quoted;
use stipula_ir::{Diagnostic, Pos, Unit};
use stipula_syntax::Span;

/// Statements that show the diagnostics. What has no place among rustc's tokens is shown at the unit's start.
pub fn render(diagnostics: &[Diagnostic], unit: &Unit, expansion: &Expansion) -> String {
    let start = expansion.find(unit.pos).map_or(Span { run: 0, lo: 0, hi: 1 }, |(first, _)| first);
    let render = |diagnostic: &Diagnostic| {
        let found = expansion.find(diagnostic.pos);
        let place = place(unit, diagnostic.pos)
            .filter(|_| found.is_none() && diagnostic.pos.file != 0)
            .map(|place| format!("{place}:{}: ", diagnostic.pos.column));
        let (text, (first, last)) =
            (quoted(&(place.unwrap_or_default() + &text(diagnostic, unit))), found.unwrap_or((start, start)));
        let (first, last, own) = (first.as_if_written_here(), last.as_if_written_here(), start.here());
        match diagnostic.is_error() {
            // rustc shows the error from the first token of the macro call to its last.
            true => rust!("#first ::core::compile_error! #last { #text } #own", first, last, text, own),
            // Stable Rust lets a macro warn only by using something deprecated. The attribute keeps that a warning where
            // the user's crate denies warnings.
            false => rust!(
                "#[warn(warnings, deprecated)] { #[deprecated = #text] macro_rules! stipula { () => {} } #first stipula #own !(); }",
                text,
                first,
                own
            ),
        }
    };
    diagnostics.iter().map(render).collect()
}

fn place(unit: &Unit, pos: Pos) -> Option<String> {
    unit.sources.get(pos.file as usize).map(|source| format!("{}:{}", source.file, pos.line))
}

fn text(diagnostic: &Diagnostic, unit: &Unit) -> String {
    let mut lines = vec![format!("{} [{}]", diagnostic.message, diagnostic.code)];
    for (pos, label) in &diagnostic.labels {
        lines
            .push(format!("note: {label}{}", place(unit, *pos).map(|place| format!(" ({place})")).unwrap_or_default()));
    }
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines.join("\n")
}
