//! Conditions of `#[cfg]`. A macro cannot see a crate's features, so only a few conditions have a known value.

use super::attributes;
use crate::Settings;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token};

/// Whether every `#[cfg]` among the attributes holds, if that is known.
pub fn holds(attributes: &[Attribute], test: bool, settings: &Settings) -> Option<bool> {
    let conditions = attributes::named(attributes, "cfg").map(|attribute| attribute.parse_args::<Meta>().ok());
    all(conditions.map(|condition| value(&condition?, test, settings)))
}

/// Whether the item exists in tests alone.
pub fn is_test_only(attributes: &[Attribute], settings: &Settings) -> bool {
    attributes::has(attributes, "test")
        || holds(attributes, false, settings) == Some(false) && holds(attributes, true, settings) != Some(false)
}

fn value(condition: &Meta, test: bool, settings: &Settings) -> Option<bool> {
    match condition {
        Meta::Path(path) if path.is_ident("test") => Some(test),
        Meta::NameValue(pair) if pair.path.is_ident("target_pointer_width") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(bits), .. }) => {
                Some(bits.value() == settings.pointer_bits.to_string())
            }
            _ => None,
        },
        Meta::List(list) => {
            let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
            let values = parts.iter().map(|part| value(part, test, settings));
            match super::last_name(&list.path).as_str() {
                "all" => all(values),
                "any" => all(values.map(negation)).map(|none| !none),
                "not" if parts.len() == 1 => negation(all(values)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn negation(value: Option<bool>) -> Option<bool> {
    value.map(|value| !value)
}

fn all(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let values: Vec<Option<bool>> = values.collect();
    if values.contains(&Some(false)) { Some(false) } else { (!values.contains(&None)).then_some(true) }
}
