//! Stipula's procedural macros. Use them through the `stipula` crate.
//!
//! The attribute only passes its tokens to a macro that `stipula`'s build script wrote. That one adds what a procedural
//! macro cannot know, such as the target, and calls [`expand!`], which does the work.

mod copies;
mod expansion;
mod facts;
mod folders;
mod link;
mod probe;
mod rustc;
mod tokens;
mod unit;

use proc_macro::{Span, TokenStream, TokenTree};
use std::panic::{self, AssertUnwindSafe};

/// Makes a unit of an inline module or of one function: proves its contracts, and compiles it to C.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `strict` | anything that is not proven is an error |
/// | `defensive` | calls inside the unit check `requires` even where they are proven |
/// | `run = "c"` | what a call from Rust runs: `"c"`, `"rust"`, or by default `"auto"`, the faster |
/// | `level = "array"` | restricts the language to `scalar`, `contracts`, `loop`, `array` or `builtin` |
/// | `crate = path` | where `stipula` is, if the dependency has another name |
#[proc_macro_attribute]
pub fn contracts(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expansion::forward(arguments, item)
}

#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    answer(input, expansion::expand)
}

#[doc(hidden)]
#[proc_macro]
pub fn place(input: TokenStream) -> TokenStream {
    answer(input, copies::place)
}

fn answer(input: TokenStream, work: fn(TokenStream) -> Option<TokenStream>) -> TokenStream {
    let problem = match panic::catch_unwind(AssertUnwindSafe(|| work(input))) {
        Ok(Some(output)) => return output,
        Ok(None) => "its macros do not understand each other".to_owned(),
        Err(panic) => match panic.downcast::<String>() {
            Ok(text) => *text,
            Err(panic) => panic.downcast_ref::<&str>().copied().unwrap_or_default().to_owned(),
        },
    };
    error(&format!("internal error in Stipula, please report it: {problem}"), Span::call_site())
}

fn error(message: &str, span: Span) -> TokenStream {
    let place = |mut tree: TokenTree| {
        tree.set_span(span);
        tree
    };
    format!("::core::compile_error! {{ {message:?} }}")
        .parse::<TokenStream>()
        .unwrap_or_default()
        .into_iter()
        .map(place)
        .collect()
}
