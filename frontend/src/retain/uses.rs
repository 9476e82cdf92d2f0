//! Makes rustc see each place that a clause in a body names as read there.
//!
//! The prover and the run-time checks take a borrow's word for what it points to. That holds only if the borrow checker
//! has agreed that the place is initialised, not moved, not dangling and not borrowed mutably at the clause. This goes
//! by syntax alone, since it must also hold for generic code that only another unit instantiates.

use crate::syntax::macros::{Known, called};
use crate::syntax::{bare, lone_ident, member_name, name, pattern_names};
use proc_macro2::Span;
use rustc_hash::FxHashSet;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt, parse_quote_spanned};

pub fn is_claim(call: &syn::ExprCall) -> bool {
    called(call) == Some(Known::Claim)
}

/// The names that one function binds.
#[derive(Default)]
pub struct Locals {
    names: FxHashSet<String>,
    /// The parameters that are references. Nothing can be moved out from behind them.
    references: FxHashSet<String>,
    /// The body has code in it that the user did not write.
    pub is_rewritten: bool,
}

/// A variable, and fields of it.
struct Place {
    names: Vec<String>,
    expr: Expr,
    span: Span,
}

impl Place {
    fn of(expr: &Expr) -> Option<Place> {
        match bare(expr) {
            Expr::Field(field) => {
                let mut place = Place::of(&field.base)?;
                place.names.push(member_name(&field.member));
                place.expr = Expr::Field(syn::ExprField { base: Box::new(place.expr), ..field.clone() });
                Some(place)
            }
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => Place::of(expr),
            whole => lone_ident(whole).map(|ident| Place {
                names: vec![name(ident)],
                expr: whole.clone(),
                span: ident.span(),
            }),
        }
    }

    fn read(&self) -> Stmt {
        let place = &self.expr;
        parse_quote_spanned!(self.span=> let _ = &#place;)
    }
}

impl Locals {
    pub fn of(sig: &syn::Signature, body: &syn::Block) -> Locals {
        let mut locals = Locals::default();
        locals.names.insert("self".to_owned());
        for input in &sig.inputs {
            match input {
                syn::FnArg::Receiver(receiver) if matches!(receiver.kind, syn::ReceiverKind::Reference(..)) => {
                    locals.references.insert("self".to_owned());
                }
                syn::FnArg::Typed(typed) if matches!(*typed.ty, syn::Type::Reference(_)) => {
                    locals.references.extend(pattern_names(&typed.pat));
                }
                _ => {}
            }
        }
        sig.inputs.iter().filter_map(typed_pattern).for_each(|pat| locals.names.extend(pattern_names(pat)));
        locals.visit_block(body);
        locals
    }

    fn places<'e>(&self, clauses: impl IntoIterator<Item = &'e Expr>) -> Vec<Place> {
        let mut finder = Finder { hidden: Vec::new(), places: Vec::new(), skips_old: true };
        clauses.into_iter().for_each(|clause| finder.visit_expr(clause));
        finder.places.retain(|place| self.names.contains(&place.names[0]));
        finder.places
    }

    pub fn claim(&mut self, call: &syn::ExprCall) -> Expr {
        self.is_rewritten = true;
        let reads = self.places(&call.args).into_iter().map(|place| place.read());
        parse_quote_spanned!(call.paren_token.span.join()=> { #(#reads)* })
    }

    /// Reads the places of a loop's clauses before each test of its condition.
    pub fn guard_loop(&mut self, expr: &mut Expr, clauses: &[Expr]) {
        let places = self.places(clauses);
        let Some(span) = places.first().map(|place| place.span) else { return };
        self.is_rewritten = true;
        match expr {
            Expr::Loop(forever) => drop(forever.body.stmts.splice(0..0, places.iter().map(Place::read))),
            Expr::While(syn::ExprWhile { attrs, label, cond, body, .. }) => {
                let reads = places.iter().map(Place::read);
                *expr =
                    parse_quote_spanned!(span=> #(#attrs)* #label loop { #(#reads)* if #cond #body else { break } });
            }
            Expr::ForLoop(for_loop) => {
                let own = pattern_names(&for_loop.pat);
                let is_own = |place: &&Place| own.contains(&place.names[0]);
                let mut lent = Lent(Vec::new());
                lent.visit_expr(&for_loop.expr);
                let rounds = places
                    .iter()
                    .filter(|place| is_own(place) || !lent.0.iter().any(|lent| self.is_held_by(place, lent)));
                for_loop.body.stmts.splice(0..0, rounds.map(Place::read));
                let before = places.iter().filter(|place| !is_own(place)).map(Place::read);
                *expr = parse_quote_spanned!(span=> { #(#before)* #for_loop });
            }
            _ => {}
        }
    }

    /// Whether a place is sure to stay valid while a loop's iterator borrows `lent` mutably.
    fn is_held_by(&self, place: &Place, lent: &Place) -> bool {
        place.names.starts_with(&lent.names)
            || lent.names.starts_with(&place.names) && self.references.contains(&place.names[0])
    }
}

impl Visit<'_> for Locals {
    fn visit_pat(&mut self, pat: &syn::Pat) {
        for name in pattern_names(pat) {
            self.references.remove(&name);
            if name != "None" {
                self.names.insert(name);
            }
        }
        if let syn::Pat::Guard(guarded) = pat {
            self.visit_expr(&guarded.guard);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

fn typed_pattern(input: &syn::FnArg) -> Option<&syn::Pat> {
    if let syn::FnArg::Typed(typed) = input { Some(&typed.pat) } else { None }
}

/// Reads of the parameters that a contract names, so that none of them counts as unused.
pub fn of_parameters<'e>(sig: &syn::Signature, clauses: impl Iterator<Item = &'e Expr>) -> Vec<Stmt> {
    let params: Vec<String> = sig.inputs.iter().filter_map(typed_pattern).flat_map(pattern_names).collect();
    let mut finder = Finder { hidden: Vec::new(), places: Vec::new(), skips_old: false };
    clauses.for_each(|clause| finder.visit_expr(clause));
    finder.places.iter().filter(|place| params.contains(&place.names[0])).map(Place::read).collect()
}

/// Finds the places that a clause names, other than its own variables.
struct Finder {
    hidden: Vec<String>,
    places: Vec<Place>,
    /// What `old` names is a copy.
    skips_old: bool,
}

impl Finder {
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let count = self.hidden.len();
        visit(self);
        self.hidden.truncate(count);
    }
}

impl Visit<'_> for Finder {
    fn visit_expr(&mut self, expr: &Expr) {
        match (Place::of(expr), expr) {
            (Some(place), _) => {
                if !self.hidden.contains(&place.names[0]) && self.places.iter().all(|known| known.names != place.names)
                {
                    self.places.push(place);
                }
            }
            (_, Expr::Call(call)) => {
                if !(self.skips_old && lone_ident(&call.func).is_some_and(|callee| callee == "old")) {
                    call.args.iter().for_each(|arg| self.scoped(|this| this.visit_expr(arg)));
                }
            }
            (_, Expr::Let(test)) => {
                self.visit_expr(&test.expr);
                self.visit_pat(&test.pat);
            }
            (_, Expr::If(branch)) => {
                self.scoped(|this| {
                    this.visit_expr(&branch.cond);
                    this.visit_block(&branch.then_branch);
                });
                branch.else_branch.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
            }
            (_, Expr::Closure(_)) => self.scoped(|this| visit::visit_expr(this, expr)),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|this| visit::visit_arm(this, arm));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|this| visit::visit_block(this, block));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_expr(&init.expr));
        self.visit_pat(&local.pat);
    }

    fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
        self.hidden.push(name(&pat.ident));
        visit::visit_pat_ident(self, pat);
    }
}

/// Finds the places that a `for` loop's iterator borrows mutably, and so holds for as long as the loop runs.
struct Lent(Vec<Place>);

impl Lent {
    fn lend(&mut self, expr: &Expr) {
        match bare(expr) {
            Expr::Index(index) => self.lend(&index.expr),
            place => self.0.extend(Place::of(place)),
        }
    }

    fn visit_expr(&mut self, iterator: &Expr) {
        match bare(iterator) {
            Expr::Reference(reference) if reference.mutability.is_some() => self.lend(&reference.expr),
            Expr::MethodCall(call)
                if ["iter_mut", "chunks_mut", "chunks_exact_mut"].iter().any(|own| call.method == own) =>
            {
                self.lend(&call.receiver);
            }
            Expr::MethodCall(call) => {
                self.visit_expr(&call.receiver);
                call.args.iter().filter(|_| call.method == "zip").for_each(|other| self.visit_expr(other));
            }
            _ => {}
        }
    }
}
