//! Rust as text. A formatted `Span` in it stands for the author's tokens.

use std::fmt::{Display, Write};

/// Rust in which each `#name` stands for a value: `rust!("f(#a, #b)", a, b = 1 + 1)`.
macro_rules! rust {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($template:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::text::fill($template, &[$((stringify!($name), &rust!(@value $name $($value)?))),*])
    };
}

pub fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut parts = template.split('#');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) =
            part.split_at(part.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(part.len()));
        _ = match values.iter().find(|(own, _)| *own == name) {
            Some((_, value)) => write!(text, "{value}{rest}"),
            None => write!(text, "#{part}"),
        };
    }
    text
}

/// With a comma after each.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("{item}, ")).collect()
}

pub fn quoted(text: &str) -> String {
    format!("{text:?}")
}

pub fn ident(name: &str) -> String {
    let is_raw = stipula_syntax::is_keyword(name, stipula_ir::Edition::E2024)
        && !matches!(name, "self" | "Self" | "super" | "crate" | "_");
    if is_raw { format!("r#{name}") } else { name.to_owned() }
}

pub fn primitive(name: impl Display) -> String {
    format!("::core::primitive::{name}")
}

/// Keeps rustc from warning of generated code.
pub const QUIET: &str = "#[allow(unused, deprecated, unreachable_code, non_camel_case_types, non_snake_case, non_upper_case_globals, \
     non_local_definitions, unused_comparisons, irrefutable_let_patterns, private_interfaces, redundant_semicolons)]";
