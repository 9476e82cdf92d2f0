//! Diagnostics as tokens, for rustc to show at the user's own source.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use std::collections::BTreeMap;
use stipula_ir::{Diagnostic, Pos, Unit};

/// `source` is all the tokens of the unit. What has no place among them is shown at `fallback`.
pub fn render(diagnostics: &[Diagnostic], unit: &Unit, source: TokenStream, fallback: Span) -> TokenStream {
    let mut spans = Spans::default();
    if !diagnostics.is_empty() {
        spans.add(source);
    }
    let render = |diagnostic: &Diagnostic| {
        let (first, last) = spans.of(diagnostic.pos).unwrap_or((fallback, fallback));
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
        const _: () = {
            #[deprecated = #text]
            macro_rules! #declared { () => {} }
            #used!();
        };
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

/// Each token and bracket, by where it starts.
#[derive(Default)]
struct Spans(BTreeMap<(u32, u32), Span>);

impl Spans {
    fn add(&mut self, tokens: TokenStream) {
        let mut pending = vec![tokens];
        while let Some(tokens) = pending.pop() {
            for token in tokens {
                match token {
                    TokenTree::Group(group) => {
                        self.insert(group.span_open());
                        self.insert(group.span_close());
                        pending.push(group.stream());
                    }
                    token => self.insert(token.span()),
                }
            }
        }
    }

    fn insert(&mut self, span: Span) {
        let start = span.start();
        self.0.insert((start.line as u32, start.column as u32 + 1), span);
    }

    fn of(&self, pos: Pos) -> Option<(Span, Span)> {
        let (_, first) = self.0.range(..=pos.start()).next_back().filter(|_| pos.file == 0)?;
        let last = self.0.range(..pos.end()).next_back().filter(|(start, _)| **start >= pos.start());
        Some((*first, last.map_or(*first, |(_, last)| *last)))
    }
}
