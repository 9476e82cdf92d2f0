//! The IR as text, in the user's names and types: for messages, and for debugging the front end.

mod dump;
mod expr;
mod value;

fn comma_separated(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}
