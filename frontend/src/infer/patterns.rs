//! Patterns, with their default binding modes spelled out.

use super::Inference;
use super::locals::Role;
use super::paths::Value;
use crate::log::Checked;
use crate::names::{Namespace, Res};
use crate::tree::{ExprId, ExprKind, LocalId, Pat, PatId, PatKind};
use crate::types::{Head, Ty};
use stipula_ir::Mutability;
use stipula_syntax::Span;
use stipula_syntax::ast::{self, Ident, PatKind as Syntax, Path, Shape};

/// Where a pattern stands.
#[derive(Clone, Copy)]
struct Mode {
    /// How a name binds unless it says otherwise.
    default: Option<Mutability>,
    /// The locals from this one on are of the whole pattern, whose alternatives share them.
    first: usize,
}

pub(super) fn has_ref_binding(pat: &ast::Pat) -> bool {
    match &pat.kind {
        Syntax::Name { by_ref, inner, .. } => by_ref.is_some() || inner.as_deref().is_some_and(has_ref_binding),
        Syntax::Ref(_, inner) => has_ref_binding(inner),
        Syntax::Tuple(parts) | Syntax::TupleStruct(_, parts) | Syntax::Slice(parts) | Syntax::Or(parts) => {
            parts.iter().any(has_ref_binding)
        }
        Syntax::Struct(_, fields, _) => fields.iter().any(|(_, field, _)| has_ref_binding(field)),
        _ => false,
    }
}

fn is_rest(pat: &ast::Pat) -> bool {
    matches!(&pat.kind, Syntax::Rest) || matches!(&pat.kind, Syntax::Name { inner: Some(inner), .. } if is_rest(inner))
}

impl Inference<'_> {
    /// Checks a whole pattern, and brings its names into scope.
    pub(super) fn pattern(&mut self, pat: &ast::Pat, ty: &Ty) -> PatId {
        let first = self.body.locals.len();
        let id = self.part(pat, ty, Mode { default: None, first });
        (first..self.body.locals.len()).for_each(|local| self.bring_into_scope(LocalId(local), Role::Plain));
        id
    }

    pub(super) fn add_pat(&mut self, kind: PatKind, ty: &Ty, span: Span) -> PatId {
        self.body.pats.push(Pat { kind, ty: ty.clone(), span });
        PatId(self.body.pats.len() - 1)
    }

    fn part(&mut self, pat: &ast::Pat, ty: &Ty, mode: Mode) -> PatId {
        self.try_part(pat, ty, mode).unwrap_or_else(|reported| {
            self.body.failure = self.body.failure.or(Some(reported));
            // Its names are still declared, so that their uses give no more errors.
            let parts: Vec<&ast::Pat> = match &pat.kind {
                Syntax::Ref(_, inner) => vec![inner],
                Syntax::Tuple(parts) | Syntax::TupleStruct(_, parts) | Syntax::Slice(parts) => parts.iter().collect(),
                Syntax::Struct(_, fields, _) => fields.iter().map(|(_, field, _)| field).collect(),
                _ => Vec::new(),
            };
            parts.into_iter().for_each(|part| _ = self.part(part, &Ty::error(reported), mode));
            self.add_pat(PatKind::Wild, ty, pat.span)
        })
    }

    fn try_part(&mut self, pat: &ast::Pat, ty: &Ty, mode: Mode) -> Checked<PatId> {
        let span = pat.span;
        let kind = match &pat.kind {
            Syntax::Wild | Syntax::Rest => PatKind::Wild,
            Syntax::Name { ident, by_ref: None, is_mutable: false, inner: None } if self.names_item(*ident) => {
                return self.value_pattern(&Path::of(*ident), ty, mode);
            }
            Syntax::Name { ident, by_ref, is_mutable, inner } => {
                let by_ref = if *is_mutable { *by_ref } else { by_ref.or(mode.default) };
                let local = self.bind(
                    *ident,
                    by_ref.map_or_else(|| ty.clone(), |access| ty.borrowed(access)),
                    *is_mutable,
                    mode,
                );
                PatKind::Bind {
                    local,
                    by_ref,
                    inner: inner.as_ref().map(|inner| self.part(inner, ty, mode)),
                    name: ident.span,
                }
            }
            Syntax::Or(alternatives) => self.alternatives(alternatives, ty, mode)?,
            Syntax::Ref(access, inner) => {
                let (known, pointee) = (self.known(ty), self.fresh());
                self.demand(&pointee.borrowed(*access), &known, span);
                PatKind::Deref(self.part(inner, &pointee, Mode { default: None, ..mode }))
            }
            Syntax::Value(value) if let ast::ExprKind::Path(path) = &value.bare().kind => {
                return self.value_pattern(path, ty, mode);
            }
            Syntax::Value(value) => {
                let literal = self.infer(value);
                return self.equal(literal, ty, mode, span);
            }
            Syntax::Refused(refusal) => return Err(self.world.refuse(refusal, span)),
            _ => return self.peeling(ty, 0, mode, span, &mut |this, ty, mode| this.structure(pat, ty, mode)),
        };
        Ok(self.add_pat(kind, ty, span))
    }

    /// Matches through the references of a type, but for the last `kept`.
    fn peeling(
        &mut self,
        ty: &Ty,
        kept: usize,
        mode: Mode,
        span: Span,
        check: &mut dyn FnMut(&mut Self, &Ty, Mode) -> Checked<PatKind>,
    ) -> Checked<PatId> {
        let ty = self.known(ty);
        let is_reference = |ty: &Ty| ty.pointee().map(|(_, pointee)| self.solver.table.shallow(pointee));
        let depth = std::iter::successors(Some(ty.clone()), is_reference).count() - 1;
        let kind = match ty.pointee().filter(|_| depth > kept) {
            Some((access, pointee)) => {
                let mode = Mode { default: Some(mode.default.map_or(access, |own| own.min(access))), ..mode };
                PatKind::Deref(self.peeling(pointee, kept, mode, span, check)?)
            }
            None => check(self, &ty, mode)?,
        };
        Ok(self.add_pat(kind, &ty, span))
    }

    /// Whether a lone name is a constant or a variant, and so binds nothing.
    fn names_item(&mut self, ident: Ident) -> bool {
        // The prelude's one such name spares a search for all the others.
        let found = if ident.name == "None" {
            self.world.resolve(self.scope, &Path::of(ident), Namespace::Value).map(|found| found.res)
        } else {
            self.world.in_scope(self.scope, ident.name, Namespace::Value)
        };
        match found {
            Some(Res::Def(id)) => self.world.def(id).function().is_none(),
            Some(Res::Outside(..)) => ident.name.starts_with(char::is_uppercase),
            Some(Res::Variant(..) | Res::Param(..)) => true,
            _ => {
                ident.name.starts_with(char::is_uppercase)
                    && (self.clause.is_some()
                        || self.world.resolve(self.scope, &Path::of(ident), Namespace::Value).is_some())
            }
        }
    }

    fn bind(&mut self, ident: Ident, ty: Ty, is_mutable: bool, mode: Mode) -> LocalId {
        let earlier = self.body.locals[mode.first..]
            .iter()
            .position(|local| (local.name, local.mark) == (ident.name, ident.mark));
        let Some(local) = earlier.map(|at| LocalId(mode.first + at)) else {
            return self.new_local(ident, ty, is_mutable);
        };
        self.demand(&ty, &self.body[local].ty.clone(), ident.span);
        local
    }

    fn alternatives(&mut self, alternatives: &[ast::Pat], ty: &Ty, mode: Mode) -> Checked<PatKind> {
        fn locals(this: &Inference, pat: PatId, found: &mut Vec<LocalId>) {
            if let PatKind::Bind { local, .. } = this.body[pat].kind
                && !found.contains(&local)
            {
                found.push(local);
            }
            this.body.parts(pat).into_iter().for_each(|part| locals(this, part, found));
        }
        let parts: Vec<PatId> = alternatives.iter().map(|alternative| self.part(alternative, ty, mode)).collect();
        let count = |parts: &[PatId]| {
            let mut found = Vec::new();
            parts.iter().for_each(|part| locals(self, *part, &mut found));
            found.len()
        };
        let all = count(&parts);
        match parts.iter().find(|part| count(std::slice::from_ref(part)) != all).filter(|_| self.body.failure.is_none())
        {
            Some(part) => Err(self.fail(
                "bad-pattern",
                self.body[*part].span,
                "this alternative does not bind every name",
                "bind the same names in each",
            )),
            None => Ok(PatKind::Or(parts)),
        }
    }

    fn value_pattern(&mut self, path: &Path, ty: &Ty, mode: Mode) -> Checked<PatId> {
        match self.value(path)? {
            Value::Constructor(own, variant) => self.peeling(ty, 0, mode, path.span, &mut |this, ty, _| {
                this.demand(&own, ty, path.span);
                Ok(PatKind::Record(variant, Vec::new()))
            }),
            value => {
                let constant = self.value_expr(value, path.span)?;
                self.equal(constant, ty, mode, path.span)
            }
        }
    }

    /// A literal or a constant. One that is a reference is matched against a reference.
    fn equal(&mut self, value: ExprId, ty: &Ty, mode: Mode, span: Span) -> Checked<PatId> {
        let own = self.ty(value);
        let kept = std::iter::successors(Some(&own), |ty| ty.pointee().map(|(_, pointee)| pointee)).count() - 1;
        self.peeling(ty, kept, mode, span, &mut |this, ty, _| {
            let is_bytes =
                matches!(this.body[value].kind, ExprKind::Literal { .. }) && own.peeled().head == Head::Array;
            match is_bytes || this.clause.is_some() {
                true => drop(this.coerce(value, ty)),
                false => this.demand(&own, ty, span),
            }
            Ok(PatKind::Equal(value))
        })
    }

    /// The patterns that take a value apart, once its references have been followed.
    fn structure(&mut self, pat: &ast::Pat, ty: &Ty, mode: Mode) -> Checked<PatKind> {
        match &pat.kind {
            Syntax::Range(low, high, inclusive) => {
                let mut bound = |bound: &Option<Box<ast::Expr>>| bound.as_ref().map(|bound| self.expr_as(bound, ty));
                Ok(PatKind::Range { low: bound(low), high: bound(high), inclusive: *inclusive })
            }
            Syntax::Tuple(parts) => {
                let own = match ty.head {
                    Head::Error(reported) => return Err(reported),
                    Head::Tuple => ty.clone(),
                    _ if parts.iter().any(is_rest) => {
                        return Err(self
                            .need_type(ty, pat.span)
                            .map_or_else(|reported| reported, |_| self.mismatch(&Ty::unit(), ty, pat.span)));
                    }
                    _ => Ty::new(Head::Tuple, parts.iter().map(|_| self.fresh()).collect()),
                };
                self.demand(&own, ty, pat.span);
                self.positional(parts, &own, 0, own.args.len(), mode, pat.span)
            }
            Syntax::TupleStruct(path, parts) => match self.value(path)? {
                Value::Constructor(own, variant) if self.shape(&own, variant) == Shape::Tuple => {
                    self.demand(&own, ty, pat.span);
                    let count = own.adt().map_or(0, |id| self.world.fields(id, variant).len());
                    self.positional(parts, &own, variant, count, mode, pat.span)
                }
                _ => Err(self.fail(
                    "bad-pattern",
                    path.span,
                    "this is not a tuple struct or a variant with fields",
                    "name one",
                )),
            },
            Syntax::Struct(path, fields, _) => {
                let (own, variant) = self.record_type(path)?;
                self.demand(&own, ty, pat.span);
                let mut parts = Vec::new();
                for (name, field, _) in fields {
                    let index = self.field_index(&own, variant, *name)?;
                    let field_type = self.field_type(&own, variant, index);
                    parts.push((index, self.part(field, &field_type, mode)));
                }
                Ok(PatKind::Record(variant, parts))
            }
            Syntax::Slice(parts) => self.sequence(parts, ty, mode, pat.span),
            _ => unreachable!("the others take nothing apart"),
        }
    }

    fn positional(
        &mut self,
        parts: &[ast::Pat],
        ty: &Ty,
        variant: usize,
        count: usize,
        mode: Mode,
        span: Span,
    ) -> Checked<PatKind> {
        let rest = parts.iter().position(is_rest);
        let named = parts.len() - usize::from(rest.is_some());
        if named > count || rest.is_none() && named < count {
            let message = format!("this pattern has {named} field(s), but the value has {count}");
            return Err(self.fail("bad-pattern", span, message, "give each a pattern, or write `..`"));
        }
        let mut fields = Vec::new();
        for (at, part) in parts.iter().enumerate().filter(|(at, _)| Some(*at) != rest) {
            let index = if rest.is_some_and(|rest| at > rest) { at + count - parts.len() } else { at };
            let field_type = self.field_type(ty, variant, index);
            fields.push((index, self.part(part, &field_type, mode)));
        }
        Ok(PatKind::Record(variant, fields))
    }

    fn sequence(&mut self, parts: &[ast::Pat], ty: &Ty, mode: Mode, span: Span) -> Checked<PatKind> {
        let at = parts.iter().position(is_rest);
        let named = parts.len() - usize::from(at.is_some());
        let exact = |this: &mut Self| this.fresh().array(Ty::plain(Head::Number(named as i128)));
        if at.is_none() && (self.solver.table.is_unknown(ty) || ty.head == Head::Array) {
            let own = exact(self);
            self.demand(&own, ty, span);
        }
        let ty = self.need_type(ty, span)?;
        let rest_type = match (ty.head, ty.args.get(1).map(|len| self.solver.table.shallow(len).head)) {
            (Head::Slice, _) => ty.clone(),
            (Head::Array, Some(Head::Number(len))) if len >= named as i128 => {
                ty.args[0].array(Ty::plain(Head::Number(len - named as i128)))
            }
            _ => {
                return Err(self.fail(
                    "bad-pattern",
                    span,
                    format!("this pattern cannot match a `{}`", self.show(&ty)),
                    "match an array of its length, or a slice",
                ));
            }
        };
        let (front, back) = parts.split_at(at.unwrap_or(parts.len()));
        let front = front.iter().map(|part| self.part(part, &ty.args[0], mode)).collect();
        let rest = back.first().map(|rest| self.part(rest, &rest_type, mode));
        let back = back.iter().skip(1).map(|part| self.part(part, &ty.args[0], mode)).collect();
        Ok(PatKind::Slice { front, rest, back })
    }
}
