//! Diagnostics as tokens, for rustc to show at the user's own source.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use stipula_frontend::{Input, SpanMap};
use stipula_ir::{Diagnostic, Unit};

/// Statements that show the diagnostics. What has no place among the unit's tokens is shown at its start.
pub fn render(diagnostics: &[Diagnostic], unit: &Unit, input: &Input) -> TokenStream {
    if diagnostics.is_empty() {
        return TokenStream::new();
    }
    let spans = SpanMap::new(input);
    let fallback = input.tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
    let render = |diagnostic: &Diagnostic| {
        let (first, last) = spans.find(diagnostic.pos).unwrap_or((fallback, fallback));
        let text = text(diagnostic, unit);
        if diagnostic.is_error() { error(&text, first, last) } else { warning(&text, first) }
    };
    diagnostics.iter().map(render).collect()
}

/// rustc shows the error from the first token of the macro call to its last.
pub fn error(text: &str, first: Span, last: Span) -> TokenStream {
    let (name, body) = (quote_spanned!(first=> ::core::compile_error!), quote_spanned!(last=> { #text }));
    quote!(#name #body)
}

/// Stable Rust lets a macro warn only by using something deprecated. The attribute keeps that a warning where the
/// user's crate denies warnings.
fn warning(text: &str, span: Span) -> TokenStream {
    let (declared, used) = (Ident::new("stipula", Span::call_site()), Ident::new("stipula", span));
    quote! {
        #[warn(warnings, deprecated)]
        {
            #[deprecated = #text]
            macro_rules! #declared { () => {} }
            #used!();
        }
    }
}

fn text(diagnostic: &Diagnostic, unit: &Unit) -> String {
    let mut lines = vec![format!("{} [{}]", diagnostic.message, diagnostic.code)];
    for (pos, label) in &diagnostic.labels {
        let place = unit.sources.get(pos.file as usize).map(|source| format!(" ({}:{})", source.file, pos.line));
        lines.push(format!("note: {label}{}", place.unwrap_or_default()));
    }
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines.join("\n")
}
