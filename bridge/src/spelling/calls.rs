//! Each call by the full path of its callee, and the probes that show that the author's text means no other.

use super::{Namer, rivals};
use crate::text::ident;
use crate::{Context, guards};
use std::collections::{BTreeMap, BTreeSet};
use stipula_frontend::names::{Def, DefId, ScopeId};
use stipula_frontend::tree::{Body, ExprId, ExprKind, LocalId, MethodUse, Use, UseForm};
use stipula_frontend::types::{Head, Ty};
use stipula_ir::Mutability;
use stipula_syntax::Span;

pub struct Calls<'a> {
    context: Context<'a>,
    def: &'a Def,
    body: &'a Body,
    /// Statements that never run, by the scope whose names and traits they need.
    pub witnesses: BTreeMap<ScopeId, BTreeSet<String>>,
    needs_alloc: bool,
}

impl<'a> Calls<'a> {
    pub fn new(context: Context<'a>, def: &'a Def, body: &'a Body) -> Calls<'a> {
        Calls { context, def, body, witnesses: BTreeMap::new(), needs_alloc: false }
    }

    pub fn witness(&mut self, scope: ScopeId, statement: String) {
        if !statement.is_empty() {
            self.witnesses.entry(scope).or_default().insert(statement);
        }
    }

    pub fn needs_alloc(&self) -> bool {
        self.needs_alloc
    }

    /// What `spell` writes at a place. A constant has no block in which to declare `__alloc`.
    fn naming(&mut self, scope: ScopeId, spell: impl FnOnce(&Namer) -> Option<String>) -> Option<String> {
        let namer = Namer::new(self.context, scope);
        let text = spell(&namer).filter(|_| self.def.function().is_some() || !namer.needs_alloc.get())?;
        self.needs_alloc |= namer.needs_alloc.get();
        Some(text)
    }

    pub fn call(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) {
        let (ExprKind::Function(Use { scope, form }), Head::FnItem(def)) =
            (&self.body[callee].kind, self.body[callee].ty.head)
        else {
            return;
        };
        let (context, def, generics, written) =
            (self.context, self.context.world.def(def), &self.body[callee].ty.args, self.body[callee].span);
        match form {
            UseForm::Method(method) => self.method(id, &def, generics, args, *scope, method),
            _ => {
                if let Some(ours) = self.naming(*scope, |namer| {
                    Some(owner(namer, context, &def, generics)? + &own_args(namer, context, &def, generics))
                }) {
                    // The two ends of a range have one type too, and unlike a call they do not stop a promotion.
                    let same = match def.is_marked("promotable") {
                        true => format!("(::core::ops::Range {{ start: {written}, end: {ours} }}.start)"),
                        false => format!("{}::same({written}, {ours})", self.context.support()),
                    };
                    self.context.edit(written, same);
                }
            }
        }
    }

    pub fn confirm_adjustments(&mut self, id: ExprId) {
        for lack in rivals::lacks(self.context.world, self.body, id) {
            self.confirm(&lack, self.body[id].span);
        }
    }

    pub fn confirm_literals(&mut self) {
        for (of, at) in &self.body.lacking {
            rivals::Lack::of(self.context.world, of).iter().for_each(|lack| self.confirm(lack, *at));
        }
    }

    fn confirm(&mut self, lack: &rivals::Lack, at: Span) {
        let statement = self.naming(self.def.inner, |namer| lack.witness(namer, at));
        self.witness(self.def.inner, statement.unwrap_or_default());
    }

    /// A function, called or not, that has a guard is named by that. One that is found by way of a type is ours.
    pub fn function(&mut self, id: ExprId, used: &Use) {
        let (body, context) = (self.body, self.context);
        let (expr, world) = (&body[id], context.world);
        let Head::FnItem(def) = expr.ty.head else { return };
        let (def, written) =
            (world.def(def), if let UseForm::Method(method) = &used.form { method.name } else { expr.span });
        let at = world
            .tokens
            .with(written, |tokens| tokens.iter().rposition(|token| token.is_word() && token.text == def.name()));
        if let Some((name, at)) = guards::name(self.context, &def, &expr.ty.args).zip(at) {
            self.context.edit(Span { lo: written.lo + at as u32, ..written }.first(), name);
        }
        let is_called = || body.exprs.iter().any(|own| matches!(own.kind, ExprKind::Call(callee, _) if callee == id));
        if matches!(used.form, UseForm::Path(Some(_)))
            && !is_called()
            && let Some(ours) = self.naming(used.scope, |namer| owner(namer, context, &def, &expr.ty.args))
        {
            // The `let` keeps both from being coerced to a pointer first.
            context
                .edit(written, format!("({{ let __same = {}::same({written}, {ours}); __same }})", context.support()));
        }
    }

    fn method(&mut self, id: ExprId, def: &Def, generics: &[Ty], args: &[ExprId], scope: ScopeId, method: &MethodUse) {
        let (context, user, whole, name) = (self.context, self.def, self.body[id].span, method.name);
        self.probe_earlier_receivers(def, scope, method);
        let rival = (method.is_extension && guards::name(context, def, generics).is_none())
            .then(|| self.naming(scope, |namer| rival(namer, context, user, def, &generics[0])))
            .flatten();
        let own =
            |namer: &Namer| if name.hi > name.lo + 1 { String::new() } else { own_args(namer, context, def, generics) };
        let path = self
            .naming(scope, |namer| Some(format!("{}{name}{}", qualifier(namer, context, def, generics)?, own(namer))));
        let Some(path) = path.filter(|_| whole.run == name.run) else { return };
        let path = rival.as_ref().map_or(path.clone(), |rival| format!("{}::same({rival}, {path})", context.support()));
        if !self.may_borrow_in_two_phases(args) {
            let receiver = adjusted(self.body, args[0], Span { hi: name.lo - 1, ..whole });
            context.edit(
                whole,
                format!(
                    "{} {path}({} ({receiver}), {})",
                    name.as_if_written_here(),
                    name.here(),
                    method.parentheses.inside()
                ),
            );
        } else if rival.is_some() && context.world.first_own(def) == generics.len() {
            self.witness(scope, format!("let _ = {path};"));
        }
    }

    /// Only a method call may read a variable in its arguments that it has already borrowed mutably for its receiver,
    /// whether by its name or through an earlier borrow.
    fn may_borrow_in_two_phases(&self, args: &[ExprId]) -> bool {
        let (body, mut borrowed) = (self.body, Vec::new());
        body.any(args[0], &mut |id| {
            borrowed.extend(if let ExprKind::Local(local) = body[id].kind { Some(local) } else { None });
            false
        });
        let may_lead_to_it = |local: LocalId| {
            let is_given = body.params.iter().any(|param| param.local == local) && !body[local].is_mutable;
            borrowed.contains(&local) || !is_given && body[local].ty.any(&mut |part| self.may_be_a_loan(part))
        };
        let is_named = |arg: &ExprId| {
            body.any(*arg, &mut |id| matches!(body[id].kind, ExprKind::Local(local) if may_lead_to_it(local)))
        };
        body[args[0]].ty.head == Head::Ref(Mutability::Mutable) && args[1..].iter().any(is_named)
    }

    fn may_be_a_loan(&self, ty: &Ty) -> bool {
        let is_one = matches!(ty.head, Head::Closure(..) | Head::Dyn(..) | Head::Opaque(..) | Head::Projection(_));
        is_one || ty.pointee().is_some() || ty.adt().is_some_and(|id| self.context.world.def(id).has_lifetimes())
    }

    /// For each type that the receiver had before the one with our method: it has no method of that name, where code that
    /// we have not read could give it one. Ours for all types is then the only one.
    fn probe_earlier_receivers(&mut self, def: &Def, scope: ScopeId, method: &MethodUse) {
        let world = self.context.world;
        let owner = def.parent.filter(|parent| !world.def(*parent).is_trait()).map(|parent| world.type_of(parent).head);
        let traits = world.traits_with(scope, def.name());
        let is_users = |ty: &Ty| ty.any(&mut |part| part.adt().is_some_and(|id| !world.def(id).is_library()));
        let may_gain_an_impl = |ty: &Ty| {
            traits.iter().any(|(id, _)| !world.def(*id).is_library() || ty.peeled().adt().is_some() && is_users(ty))
        };
        let may_have_one = |ty: &&Ty| match ty.peeled().head {
            _ if rivals::may_be_unsized(world, self.def.id, ty) => false,
            _ if world.is_open(scope) || may_gain_an_impl(ty) => true,
            head if Some(head) == owner => false,
            Head::Adt(id) if !world.def(id).is_library() => true,
            Head::Param(..) | Head::Projection(_) => false,
            _ => !def.is_library(),
        };
        for ty in method.tried[..method.tried.len() - 1].iter().filter(may_have_one).collect::<Vec<_>>() {
            let Some(ty) = self.naming(scope, |namer| namer.with_objects(ty)) else { continue };
            self.witness(scope, rust!(
                "if false {
                    struct NoMethodOfThisNameOutsideTheUnit;
                    trait Probe: ::core::marker::Sized { fn #name(self) -> NoMethodOfThisNameOutsideTheUnit { loop {} } }
                    impl<T> Probe for T {}
                    let __receiver: #ty = loop {};
                    #here let _: NoMethodOfThisNameOutsideTheUnit = __receiver.#name();
                }",
                name = ident(def.name()),
                here = method.name.here(),
                ty,
            ));
        }
    }

    /// A trait's constant that is named by way of its type, even as `Self`, has the value of any inherent one that hides it.
    pub fn constant(&mut self, id: ExprId) {
        let (expr, context, user) = (&self.body[id], self.context, self.def);
        let ExprKind::Const(def, generics, Use { scope, form: UseForm::Path(Some(_)) }) = &expr.kind else { return };
        let def = context.world.def(*def);
        if !expr.ty.is_scalar() {
            let statement = self.naming(*scope, |namer| {
                rivals::no_inherent_member(context.world, namer, &generics[0], &def, expr.span)
            });
            self.witness(*scope, statement.unwrap_or_default());
        }
        for lack in rivals::unmet_bounds(context.world, user.id, &def, &generics[0]) {
            self.confirm(&lack, expr.span);
        }
        let (Some(rival), Some(ours)) = (
            self.naming(*scope, |namer| rival(namer, context, user, &def, &generics[0])),
            self.naming(*scope, |namer| owner(namer, context, &def, generics)),
        ) else {
            return;
        };
        if expr.ty.is_scalar() && !generics.iter().any(Ty::has_params) {
            self.witness(*scope, format!(
                "const _: () = ::core::assert!({rival} == {ours}, \"a constant outside the unit hides the trait's\");"
            ));
        }
    }
}

/// A receiver with the dereferences and the borrow that the call adds.
pub fn adjusted(body: &Body, id: ExprId, written: Span) -> String {
    let expr = &body[id];
    match expr.kind {
        ExprKind::Deref(inner) if expr.is_implicit => format!("*{}", adjusted(body, inner, written)),
        ExprKind::Borrow(inner) if expr.is_implicit => format!(
            "& {} {}",
            if expr.ty.head == Head::Ref(Mutability::Mutable) { "mut" } else { "" },
            adjusted(body, inner, written)
        ),
        ExprKind::Unsize(inner) if expr.is_implicit => adjusted(body, inner, written),
        _ => written.to_string(),
    }
}

/// What stands before the name of a member.
fn qualifier(namer: &Namer, context: Context, def: &Def, generics: &[Ty]) -> Option<String> {
    let (world, parent): (_, DefId) = (context.world, def.parent?);
    if world.def(parent).is_trait() {
        return Some(format!(
            "<{} as {}{}>::",
            namer.ty(&generics[0]),
            namer.path(parent)?,
            namer.args(parent, &generics[..world.first_own(def)], 1, "")
        ));
    }
    Some(namer.ty(&world.type_of(parent).subst(generics))).filter(|ty| ty != "_").map(|ty| format!("<{ty}>::"))
}

/// The path of a function or a constant, without its own generic arguments.
pub fn owner(namer: &Namer, context: Context, def: &Def, generics: &[Ty]) -> Option<String> {
    match def.parent {
        Some(_) if !context.program.is_foreign(def.id) => {
            let name = guards::name(context, def, generics).unwrap_or_else(|| ident(def.name()));
            Some(qualifier(namer, context, def, generics)? + &name)
        }
        _ => namer.path(def.id),
    }
}

/// Of a function of the library only one that the arguments do not show, as Rust's need not have the others as ours has.
fn own_args(namer: &Namer, context: Context, def: &Def, generics: &[Ty]) -> String {
    let (world, signature) = (context.world, context.world.signature(def.id));
    let (first, params) = (world.first_own(def), world.params(def.id));
    let is_shown = |ty: &Ty| signature.params.iter().any(|param| param.any(&mut |part| part == ty));
    let is_needed = (!def.is_library() || matches!(&params[first..], [only] if !is_shown(&only.ty)))
        && params[first..].iter().all(|param| param.anonymous.is_none());
    if is_needed { namer.args(def.id, generics, first, "::") } else { String::new() }
}

/// `<Type>::name`, which is an inherent member if the type has one that we do not know. `None` if it could not have, or if
/// that path would mean something else that we know of.
fn rival(namer: &Namer, context: Context, user: &Def, def: &Def, ty: &Ty) -> Option<String> {
    let world = context.world;
    let is_possible = ty.adt().is_some_and(|id| !world.def(id).is_library())
        || !def.is_library()
            && !matches!(ty.head, Head::Param(..) | Head::Projection(_) | Head::Ref(_) | Head::Dyn(..));
    let is_clear = || !rivals::has_namesake(world, user.id, namer.scope, def, ty);
    (is_possible && is_clear()).then(|| Some(format!("<{}>::{}", namer.exactly(ty)?, ident(def.name()))))?
}
