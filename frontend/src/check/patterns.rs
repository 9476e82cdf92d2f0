//! Patterns, with Rust's default binding modes spelled out.

use super::body::Role;
use super::expr::Expect;
use super::node::{Later, Node, later};
use super::paths::{Named, VariantRef};
use super::types::{Head, Type};
use super::written::mutability;
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{Def, Namespace};
use crate::syntax::{address, hygiene, member_name, name};
use crate::typed::{ExprKind, LocalId, Pattern};
use stipula_ir::{self as ir, Mutability, Pos, Value};
use syn::Pat;

#[derive(Clone, Copy, PartialEq)]
pub enum Refutable {
    Yes,
    No,
}

/// The locals of one whole pattern.
struct Bound {
    locals: Vec<LocalId>,
    /// How many bindings have been met, those of one alternative counted.
    count: usize,
    refutable: Refutable,
}

/// The value that a pattern meets, and how names bind by default there.
#[derive(Clone)]
struct Subject {
    ty: Type,
    by_ref: Option<Mutability>,
}

impl Subject {
    fn part(&self, ty: &Type) -> Subject {
        Subject { ty: ty.clone(), by_ref: self.by_ref }
    }
}

type Pats = syn::punctuated::Punctuated<Pat, syn::Token![,]>;

impl Checker<'_> {
    /// Checks a pattern, and brings its names into scope.
    pub fn bind(&mut self, pat: &Pat, ty: &Type, refutable: Refutable) -> Later<Pattern> {
        let mut bound = Bound { locals: Vec::new(), count: 0, refutable };
        let result = self.pattern(pat, &Subject { ty: ty.clone(), by_ref: None }, &mut bound);
        let pattern = self.recover(result).unwrap_or_else(|| {
            for name in crate::syntax::pattern_names(pat).iter().filter(|name| !name.starts_with(char::is_uppercase)) {
                let ty = self.table.any();
                bound.locals.push(self.new_local(name, ty, false, Pos::default()));
            }
            later(|_| Err(REPORTED))
        });
        bound.locals.into_iter().for_each(|local| self.bring_into_scope(local, Role::Plain));
        pattern
    }

    fn pattern(&mut self, pat: &Pat, subject: &Subject, bound: &mut Bound) -> Checked<Later<Pattern>> {
        match pat {
            Pat::Wild(_) => Ok(later(|_| Ok(Pattern::Wild))),
            Pat::Paren(inner) => self.pattern(&inner.pat, subject, bound),
            Pat::Type(typed) => {
                let written = self.annotation(&typed.ty);
                self.demand(&subject.ty, &written, self.pos(pat))?;
                self.pattern(&typed.pat, subject, bound)
            }
            Pat::Or(cases) => self.alternatives(cases, subject, bound),
            Pat::Ident(ident) if !self.names_item(ident) => self.binding(ident, subject, bound),
            Pat::Ident(ident) => self.path_pattern(None, &ident.ident.clone().into(), subject),
            Pat::Path(path) => self.path_pattern(path.qself.as_ref(), &path.path, subject),
            Pat::Lit(literal) => {
                let node = self.literal(literal, false, Expect::Nothing, self.pos(pat))?;
                self.equal_to(node, subject)
            }
            Pat::Reference(reference) => {
                let pointee = self.table.any();
                self.demand(&subject.ty, &pointee.clone().borrowed(mutability(reference.mutability)), self.pos(pat))?;
                Ok(behind(1, self.pattern(&reference.pat, &Subject { ty: pointee, by_ref: None }, bound)?))
            }
            _ => {
                let (subject, derefs) = self.peel(subject, 0);
                Ok(behind(derefs, self.structure(pat, &subject, bound)?))
            }
        }
    }

    /// Follows the references of the subject's type, but for the last `kept`.
    fn peel(&mut self, subject: &Subject, kept: usize) -> (Subject, usize) {
        if self.table.is_unknown(&subject.ty) {
            self.solve();
        }
        let mut steps = vec![subject.clone()];
        while let Some((own, ty)) = self.table.pointee(&steps[steps.len() - 1].ty) {
            steps.push(Subject { ty, by_ref: Some(steps[steps.len() - 1].by_ref.map_or(own, |outer| outer.min(own))) });
        }
        let derefs = (steps.len() - 1).saturating_sub(kept);
        (steps.swap_remove(derefs), derefs)
    }

    fn structure(&mut self, pat: &Pat, subject: &Subject, bound: &mut Bound) -> Checked<Later<Pattern>> {
        match pat {
            Pat::Range(range) => self.range_pattern(range, subject),
            Pat::Slice(slice) => self.slice_pattern(slice, subject, bound),
            Pat::Tuple(tuple) => {
                let pos = self.pos(&tuple.paren_token.span.join());
                let fields = match self.table.shape(&subject.ty) {
                    Some((Head::Tuple, fields)) => fields.to_vec(),
                    _ => self.fresh_args(tuple.elems.len()),
                };
                self.demand(&subject.ty, &Type::of(Head::Tuple, fields.clone()), pos)?;
                self.positional(0, &tuple.elems, &fields, subject, bound, pos)
            }
            Pat::TupleStruct(tuple) => {
                let pos = self.pos(&tuple.path);
                let Named::Variant(variant) = self.value_path(tuple.qself.as_ref(), &tuple.path, pos)? else {
                    return fail(
                        "bad-pattern",
                        pos,
                        "this is not a struct or a variant",
                        "compare it in a guard: `x if x == ..`",
                    );
                };
                self.demand(&variant.ty, &subject.ty, pos)?;
                self.positional(variant.index, &tuple.elems, &variant.fields, subject, bound, pos)
            }
            Pat::Struct(braces) => {
                let variant = self.variant_path(braces.qself.as_ref(), &braces.path)?;
                self.demand(&variant.ty, &subject.ty, self.pos(&braces.path))?;
                self.named_fields(braces, &variant, subject, bound)
            }
            _ => fail(
                "bad-pattern",
                self.pos(pat),
                "this kind of pattern is not supported in a unit",
                "bind a name, and test it in a guard",
            ),
        }
    }

    /// Whether a lone name is a constant or a variant, and so binds nothing.
    fn names_item(&self, pat: &syn::PatIdent) -> bool {
        let is_plain = pat.by_ref.is_none() && pat.mutability.is_none() && pat.subpat.is_none();
        let name = name(&pat.ident);
        is_plain
            && match self.items.lookup(self.body.env.scope, &name, Namespace::Value) {
                Some(Def::Const(_) | Def::Variant(..) | Def::Adt(_)) => true,
                Some(Def::Outside(_) | Def::Std(_) | Def::Refused) => name.starts_with(char::is_uppercase),
                _ => false,
            }
    }

    fn binding(&mut self, pat: &syn::PatIdent, subject: &Subject, bound: &mut Bound) -> Checked<Later<Pattern>> {
        let (name, pos) = (name(&pat.ident), self.pos(&pat.ident));
        let by_ref = match (pat.by_ref, pat.mutability) {
            (Some(_), token) => Some(mutability(token)),
            (None, Some(_)) => None,
            (None, None) => subject.by_ref,
        };
        if bound.refutable == Refutable::Yes && self.items.is_open(self.body.env.scope) {
            if self.body.clause.is_some() && name.starts_with(char::is_uppercase) {
                return fail(
                    "unknown-name",
                    pos,
                    format!("cannot find `{name}` in this unit"),
                    "declare it in the unit, or bind a lower-case name",
                );
            }
            self.notes.bindings.insert(address(pat));
        }
        let ty = by_ref.map_or_else(|| subject.ty.clone(), |kind| subject.ty.clone().borrowed(kind));
        let own = (name, hygiene(&pat.ident));
        let is_same =
            |local: &LocalId| self.body.locals[local.0].name == own.0 && self.body.locals[local.0].hygiene == own.1;
        let local = match bound.locals.iter().copied().find(is_same) {
            Some(local) => self.demand(&ty, &self.body.locals[local.0].ty.clone(), pos).map(|()| local)?,
            None => self.named_local(&pat.ident, ty, pat.by_ref.is_none() && pat.mutability.is_some()),
        };
        if !bound.locals.contains(&local) {
            bound.locals.push(local);
        }
        bound.count += 1;
        let inner = pat.subpat.as_ref().filter(|(_, inner)| !matches!(**inner, Pat::Rest(_)));
        let inner = inner.map(|(_, inner)| self.pattern(inner, subject, bound)).transpose()?;
        Ok(later(move |this| Ok(Pattern::Bind { local, by_ref, inner: this.build(inner)?.map(Box::new) })))
    }

    fn alternatives(&mut self, cases: &syn::PatOr, subject: &Subject, bound: &mut Bound) -> Checked<Later<Pattern>> {
        let (before, known) = (bound.count, bound.locals.len());
        let mut patterns = Vec::new();
        let mut first = None;
        for case in &cases.cases {
            bound.count = before;
            patterns.push(self.pattern(case, subject, bound)?);
            let names = (bound.count - before, bound.locals.len() - known);
            if *first.get_or_insert(names) != names {
                return fail(
                    "bad-pattern",
                    self.pos(case),
                    "the alternatives bind different names",
                    "bind the same names in each",
                );
            }
        }
        Ok(later(|this| this.build(patterns).map(Pattern::Or)))
    }

    fn path_pattern(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        subject: &Subject,
    ) -> Checked<Later<Pattern>> {
        let pos = self.pos(path);
        match self.value_path(qself, path, pos)? {
            Named::Value(node) => self.equal_to(node, subject),
            Named::Variant(variant) if variant.fields.is_empty() => {
                let (subject, derefs) = self.peel(subject, 0);
                self.demand(&variant.ty, &subject.ty, pos)?;
                Ok(behind(derefs, later(move |_| Ok(Pattern::Record(variant.index, Vec::new())))))
            }
            _ => fail(
                "bad-pattern",
                pos,
                "this is not a constant, or a variant without fields",
                "write its fields, or `(..)`",
            ),
        }
    }

    fn equal_to(&mut self, node: Node, subject: &Subject) -> Checked<Later<Pattern>> {
        let pointee = self.table.pointee(&node.ty).map(|(_, pointee)| pointee);
        let (subject, derefs) = self.peel(subject, usize::from(pointee.is_some()));
        let behind_subject = self.table.peeled(&subject.ty);
        match (pointee.and_then(|pointee| self.table.element(&pointee)), self.table.shape(&behind_subject)) {
            (Some(element), Some((Head::Slice, own))) => self.demand(&element, &own[0], node.pos)?,
            _ if self.body.clause.is_some()
                && self.table.head(&subject.ty) == Some(Head::Exact)
                && self.table.is_integer(&node.ty) => {}
            _ => self.demand(&node.ty, &subject.ty, node.pos)?,
        }
        Ok(behind(derefs, later(|this| this.pattern_value(node).map(Pattern::Equal))))
    }

    fn pattern_value(&mut self, node: Node) -> Checked<ir::Expr> {
        let expr = self.build(node)?;
        match expr.kind {
            ExprKind::Literal(literal) => Ok(literal),
            ExprKind::Const(id) => Ok(match &self.program.unit.consts[id.0].value {
                Value::Bool(value) => ir::Expr::bool(*value),
                _ => ir::Expr::new(ir::ExprKind::Const(id), expr.ty),
            }),
            _ => fail("bad-pattern", expr.pos, "this is not a constant", "compare it in a guard: `x if x == ..`"),
        }
    }

    fn range_pattern(&mut self, range: &syn::PatRange, subject: &Subject) -> Checked<Later<Pattern>> {
        let [low, high] = [&range.start, &range.end].map(|end| end.as_ref().map(|end| self.expr_as(end, &subject.ty)));
        if !self.table.is_scalar(&subject.ty) {
            return low.or(high).map_or(Err(REPORTED), |end| {
                fail("bad-pattern", end.pos, "a range is of numbers or characters", "use `|`")
            });
        }
        let inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
        Ok(later(move |this| {
            let [low, high] = [low, high].map(|end| end.map(|end| this.pattern_value(end)).transpose());
            Ok(Pattern::Range { low: low?, high: high?, inclusive })
        }))
    }

    fn positional(
        &mut self,
        variant: usize,
        pats: &Pats,
        types: &[Type],
        subject: &Subject,
        bound: &mut Bound,
        pos: Pos,
    ) -> Checked<Later<Pattern>> {
        let rest = pats.iter().position(|pat| matches!(pat, Pat::Rest(_)));
        let given = pats.len() - usize::from(rest.is_some());
        if given > types.len() || given < types.len() && rest.is_none() {
            return fail(
                "bad-pattern",
                pos,
                format!("this pattern has {given} field(s), but the value has {}", types.len()),
                "give each a pattern, or write `..`",
            );
        }
        let mut fields = Vec::new();
        for (at, pat) in pats.iter().enumerate().filter(|(at, _)| Some(*at) != rest) {
            let index = if rest.is_some_and(|rest| at > rest) { at + types.len() - pats.len() } else { at };
            fields.push((index, self.pattern(pat, &subject.part(&types[index]), bound)?));
        }
        Ok(later(move |this| Ok(Pattern::Record(variant, this.build(fields)?))))
    }

    fn named_fields(
        &mut self,
        pat: &syn::PatStruct,
        variant: &VariantRef,
        subject: &Subject,
        bound: &mut Bound,
    ) -> Checked<Later<Pattern>> {
        let names = &self.items.adts[variant.adt.0].variants[variant.index].field_names;
        let mut fields = Vec::new();
        for field in &pat.fields {
            let Some(index) = names.iter().position(|name| *name == member_name(&field.member)) else {
                return self.no_field(&variant.ty, variant.index, &field.member);
            };
            fields.push((index, self.pattern(&field.pat, &subject.part(&variant.fields[index]), bound)?));
        }
        let index = variant.index;
        Ok(later(move |this| Ok(Pattern::Record(index, this.build(fields)?))))
    }

    fn slice_pattern(&mut self, pat: &syn::PatSlice, subject: &Subject, bound: &mut Bound) -> Checked<Later<Pattern>> {
        let pos = self.pos(&pat.bracket_token.span.join());
        let rest = pat.elems.iter().position(is_rest);
        let fixed = pat.elems.len() - usize::from(rest.is_some());
        if self.table.is_unknown(&subject.ty) && rest.is_none() {
            let array = self.table.any().array(fixed);
            self.table.unify(&subject.ty, &array);
        }
        let (element, rest_ty) = match self.need_shape(&subject.ty, pos)? {
            (Head::Slice, args) => (args[0].clone(), subject.ty.clone()),
            (Head::Array, args) if rest.is_none() => {
                self.demand(&args[0].clone().array(fixed), &subject.ty, pos)?;
                (args[0].clone(), subject.ty.clone())
            }
            (Head::Array, args)
                if let Some(Head::Number(len)) = self.table.head(&args[1])
                    && len >= fixed as i128 =>
            {
                (args[0].clone(), args[0].clone().array(len as usize - fixed))
            }
            _ => {
                return fail(
                    "bad-pattern",
                    pos,
                    format!("this pattern cannot match a `{}`", self.show(&subject.ty)),
                    "match on a slice: `value[..]`",
                );
            }
        };
        let (mut front, mut middle, mut back) = (Vec::new(), None, Vec::new());
        for (at, part) in pat.elems.iter().enumerate() {
            match part {
                Pat::Rest(_) if Some(at) == rest => middle = Some(later(|_| Ok(Pattern::Wild))),
                _ if Some(at) == rest => middle = Some(self.pattern(part, &subject.part(&rest_ty), bound)?),
                _ if middle.is_none() => front.push(self.pattern(part, &subject.part(&element), bound)?),
                _ => back.push(self.pattern(part, &subject.part(&element), bound)?),
            }
        }
        Ok(later(|this| {
            Ok(Pattern::Slice {
                front: this.build(front)?,
                rest: this.build(middle)?.map(Box::new),
                back: this.build(back)?,
            })
        }))
    }
}

fn is_rest(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => matches!(**inner, Pat::Rest(_)),
        _ => matches!(pat, Pat::Rest(_)),
    }
}

fn behind(derefs: usize, pattern: Later<Pattern>) -> Later<Pattern> {
    (0..derefs).fold(pattern, |inner, _| later(|this| this.boxed(inner).map(Pattern::Deref)))
}
