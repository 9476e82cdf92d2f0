//! Writes our reading into a body.

use super::Retainer;
use super::uses::{self, Locals};
use crate::items::standard;
use crate::syntax::{address, attributes, macros, name};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Lit, Pat, parse_quote, parse_quote_spanned};

impl Retainer<'_> {
    pub(super) fn body(&mut self, attrs: &mut Vec<Attribute>, sig: &syn::Signature, body: &mut syn::Block) {
        let outer = std::mem::replace(&mut self.locals, Locals::of(sig, body));
        self.visit_block_mut(body);
        let clauses = ["requires", "ensures", "decreases"].into_iter().flat_map(|kind| attributes::values(attrs, kind));
        let params = uses::of_parameters(sig, clauses);
        let is_rewritten = std::mem::replace(&mut self.locals, outer).is_rewritten || !params.is_empty();
        body.stmts.splice(0..0, params);
        if is_rewritten {
            attrs.push(
                parse_quote!(#[allow(unused_parens, unused_braces, clippy::all, clippy::pedantic, clippy::nursery)]),
            );
        }
    }

    pub(super) fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Lit(literal) => {
                if let Some(suffix) = self.notes.suffixes.get(&address(literal)) {
                    literal.lit = with_suffix(&literal.lit, suffix);
                }
            }
            Expr::Call(call) if uses::is_claim(call) => *expr = self.locals.claim(call),
            Expr::Call(call) if macros::called(call).is_some() => {
                call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg));
                if let Some(invocation) = macros::close(call) {
                    *expr = invocation;
                }
            }
            Expr::ForLoop(syn::ExprForLoop { attrs, .. })
            | Expr::Loop(syn::ExprLoop { attrs, .. })
            | Expr::While(syn::ExprWhile { attrs, .. }) => {
                let clauses = ["invariant", "decreases"].into_iter().flat_map(|kind| attributes::values(attrs, kind));
                let clauses: Vec<Expr> = clauses.cloned().collect();
                visit_mut::visit_expr_mut(self, expr);
                self.locals.guard_loop(expr, &clauses);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// `x @ _` binds even where `x` alone would be a constant.
    pub(super) fn pattern(&mut self, pat: &mut Pat) {
        visit_mut::visit_pat_mut(self, pat);
        if let Pat::Ident(ident @ syn::PatIdent { by_ref: None, mutability: None, subpat: None, .. }) = pat
            && self.notes.bindings.contains(&address(ident))
        {
            let span = ident.ident.span();
            ident.subpat = Some((syn::Token![@](span), parse_quote_spanned!(span=> _)));
            self.locals.is_rewritten = true;
        }
    }

    pub(super) fn path(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let Some(first) = path.segments.first().filter(|_| self.notes.prelude_paths.contains(&address(path))) else {
            return;
        };
        let (first, span) = (name(&first.ident), first.ident.span());
        // `Vec` is in no crate that every unit can name.
        if let Some([modules @ .., _]) = standard::prelude_path(&first).as_deref().filter(|_| first != "Vec") {
            for module in ["core"].iter().chain(modules).rev() {
                path.segments.insert(0, syn::Ident::new(module, span).into());
            }
            path.leading_colon = Some(syn::Token![::](span));
        }
    }
}

fn with_suffix(literal: &Lit, suffix: &str) -> Lit {
    match literal {
        Lit::Int(int) if int.suffix().is_empty() => Lit::Int(syn::LitInt::new(&format!("{int}{suffix}"), int.span())),
        Lit::Float(float) if float.suffix().is_empty() => {
            let digits = float.to_string();
            let zero = if digits.ends_with('.') { "0" } else { "" };
            Lit::Float(syn::LitFloat::new(&format!("{digits}{zero}{suffix}"), float.span()))
        }
        _ => literal.clone(),
    }
}
