//! Stipula's procedural macros. Use them through the `stipula` crate.
//!
//! The attribute only passes its tokens to a macro that `stipula`'s build script wrote. That one adds what a procedural
//! macro cannot know, such as the target, and calls [`expand!`], which does the work.

mod expansion;
mod facts;
mod folders;
mod probe;
mod rustc;
mod unit;

use proc_macro::TokenStream;
use proc_macro2::Span;
use std::panic::{self, AssertUnwindSafe};
use stipula_bridge::diagnostics;

/// Makes a unit of an inline module or of one function: proves its contracts, and compiles it to C.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `strict` | anything that is not proven is an error |
/// | `defensive` | calls inside the unit check `requires` even where they are proven |
/// | `level = "array"` | restricts the language to `scalar`, `contracts`, `loop`, `array` or `builtin` |
/// | `crate = path` | where `stipula` is, if the dependency has another name |
#[proc_macro_attribute]
pub fn contracts(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expansion::forward(arguments.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    let problem = match panic::catch_unwind(AssertUnwindSafe(|| expansion::expand(input.into()))) {
        Ok(Some(output)) => return output.into(),
        Ok(None) => "its macros do not understand each other".to_owned(),
        Err(panic) => match panic.downcast::<String>() {
            Ok(text) => *text,
            Err(panic) => panic.downcast_ref::<&str>().copied().unwrap_or_default().to_owned(),
        },
    };
    let message = format!("internal error in Stipula, please report it: {problem}");
    diagnostics::error(&message, Span::call_site(), Span::call_site()).into()
}
