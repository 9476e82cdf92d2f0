//! Struct expressions, and assignments, which may take a value apart.

use super::{Expect, Inference};
use crate::log::Checked;
use crate::names::{Namespace, Res};
use crate::tree::{Block, ExprId, ExprKind, LocalId, Stmt};
use crate::types::Ty;
use stipula_syntax::ast::{self, ExprKind as Syntax, Ident, PatKind, Path, Root, StructExpr};
use stipula_syntax::{Mark, Span};

impl Inference<'_> {
    /// The type and the variant that the path before a `{` names.
    pub(super) fn record_type(&mut self, path: &Path) -> Checked<(Ty, usize)> {
        let is_qualified = matches!(path.root, Root::Qualified(..));
        let found =
            if is_qualified { None } else { Some(self.written(|written| written.resolve(path, Namespace::Type))?) };
        if let Some(found) = found.filter(|found| found.rest == 0) {
            return self.constructor(&found.res, path);
        }
        let owner = self.owner_type(path)?;
        if let Some(variant) = path.segments.last().and_then(|last| self.variant_of(&owner, last.ident)) {
            return self.constructible(owner, variant, true, path.span);
        }
        let ty = self.annotation(&ast::Type { kind: ast::TypeKind::Path(path.clone()), span: path.span });
        self.constructible(ty, 0, false, path.span)
    }

    pub(super) fn field_index(&mut self, ty: &Ty, variant: usize, name: Ident) -> Checked<usize> {
        let index = ty.adt().and_then(|id| {
            self.world.def(id).variants()[variant].fields.iter().position(|field| field.name == name.name)
        });
        index.ok_or_else(|| self.unknown_field(ty, variant, name))
    }

    pub(super) fn record(&mut self, record: &StructExpr, expect: &Expect, span: Span) -> Checked<ExprId> {
        let (ty, variant) = self.record_type(&record.path)?;
        let names: Vec<&str> = ty
            .adt()
            .map(|id| self.world.def(id).variants()[variant].fields.iter().map(|field| field.name).collect())
            .unwrap_or_default();
        let types: Vec<Ty> = (0..names.len()).map(|index| self.field_type(&ty, variant, index)).collect();
        let (expected, mut fields) = (self.expected_inputs(&types, &ty, expect), Vec::<(usize, ExprId)>::new());
        for field in &record.fields {
            let index = self.field_index(&ty, variant, field.ident)?;
            if fields.iter().any(|(earlier, _)| *earlier == index) {
                return Err(self.fail(
                    "duplicate",
                    field.ident.span,
                    format!("`{}` is given twice", field.ident.name),
                    "remove one",
                ));
            }
            fields.push((index, self.argument(&field.value, &types[index], &expected[index])));
        }
        let base = record.base.as_ref().map(|base| self.expr_as(base, &ty));
        match (0..names.len()).find(|index| base.is_none() && fields.iter().all(|(own, _)| own != index)) {
            Some(index) => Err(self.fail(
                "missing-field",
                span,
                format!("the field `{}` is missing", names[index]),
                "give every field a value",
            )),
            None => Ok(self.add(ExprKind::Record { variant, fields, base }, ty, span)),
        }
    }

    pub(super) fn assignment(&mut self, left: &ast::Expr, right: &ast::Expr, span: Span) -> Checked<ExprId> {
        let mut places = Vec::new();
        let pat = self.destructured(left, &mut places);
        if let PatKind::Name { .. } = pat.kind {
            let place = self.assignee(left)?;
            let value = self.expr_as(right, &self.ty(place));
            return Ok(self.add(ExprKind::Assign(place, value), Ty::unit(), span));
        }
        let (value, first) = (self.infer(right), self.body.locals.len());
        let mut stmts = vec![Stmt::Let {
            pat: self.scoped(|this| this.pattern(&pat, &this.ty(value))),
            value: Some(value),
            otherwise: None,
        }];
        for (local, place) in (first..self.body.locals.len()).map(LocalId).zip(places) {
            self.body.locals[local.0].is_temporary = true;
            let (place, part) =
                (self.assignee(place)?, self.add(ExprKind::Local(local), self.body[local].ty.clone(), place.span));
            let part = self.coerce(part, &self.ty(place));
            stmts.push(Stmt::Expr(self.add(ExprKind::Assign(place, part), Ty::unit(), span)));
        }
        Ok(self.add(
            ExprKind::Block(Box::new(Block { label: None, stmts, tail: None, is_unchecked: false })),
            Ty::unit(),
            span,
        ))
    }

    /// Whether a path may name a struct or a variant.
    fn may_construct(&self, path: &Path) -> bool {
        if matches!(path.root, Root::Qualified(..))
            || path.ident().is_some_and(|name| self.find_local(name, true).is_some())
        {
            return false;
        }
        self.world.resolve(self.scope, path, Namespace::Value).is_some_and(|found| match found.res {
            Res::Def(id) if found.rest == 0 => self.world.def(id).adt_kind().is_some(),
            Res::Variant(..) | Res::SelfType(_) | Res::Def(_) => true,
            _ => false,
        })
    }

    /// The left of an assignment as a pattern, with a name of its own for each place.
    fn destructured<'e>(&self, left: &'e ast::Expr, places: &mut Vec<&'e ast::Expr>) -> ast::Pat {
        let mut each = |parts: &'e [ast::Expr]| parts.iter().map(|part| self.destructured(part, places)).collect();
        let kind = match &left.bare().kind {
            Syntax::Infer => PatKind::Wild,
            Syntax::Range(None, None, _) => PatKind::Rest,
            Syntax::Tuple(parts) => PatKind::Tuple(each(parts)),
            Syntax::Array(parts) => PatKind::Slice(each(parts)),
            Syntax::Call(callee, parts)
                if let Syntax::Path(path) = &callee.kind
                    && self.may_construct(path) =>
            {
                PatKind::TupleStruct((**path).clone(), each(parts))
            }
            Syntax::Path(path) if self.may_construct(path) => PatKind::Value(Box::new(left.bare().clone())),
            Syntax::Struct(record) => {
                let fields =
                    record.fields.iter().map(|field| (field.ident, self.destructured(&field.value, places), false));
                PatKind::Struct(record.path.clone(), fields.collect(), record.base.is_some())
            }
            _ => {
                places.push(left);
                let ident = Ident { name: "part", mark: Mark(places.len() as u32), span: left.span };
                PatKind::Name { ident, by_ref: None, is_mutable: true, inner: None }
            }
        };
        ast::Pat { kind, span: left.span }
    }
}
