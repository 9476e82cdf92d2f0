//! `==`, `<` and their kin.

use super::expr::Expect;
use super::node::{Node, borrowed, peeled};
use super::traits::{Goal, TraitRef};
use super::types::{Head, Type};
use super::{Checked, Checker, fail};
use crate::items::Owner;
use crate::syntax::bare;
use crate::typed::{Expr, ExprKind, Pattern, Stmt};
use stipula_ir::{CompareOp, Mutability, Pos, Ty};

/// Each field nests the comparison once more.
const MAX_ORDERED_FIELDS: usize = 32;

impl Checker<'_> {
    pub fn comparison(&mut self, op: CompareOp, left: &syn::Expr, right: &syn::Expr, pos: Pos) -> Checked<Node> {
        let left = self.infer(left);
        let open = self.open_ref(self.items.core_trait("PartialEq"), left.ty.clone());
        // A derived comparison has one type on both sides, to which the right one is coerced.
        let right = match (self.table.head(&left.ty), bare(right)) {
            (Some(Head::Adt(_)), syn::Expr::Call(_)) if self.matching_impls(&open).is_empty() => {
                self.expr(right, Expect::Type(&left.ty))
            }
            _ => self.right_operand(&left, right),
        };
        let types = [left.ty.clone(), right.ty.clone()];
        let by_impl = self.equality(&types);
        let is_own = by_impl.args.iter().any(|ty| matches!(self.table.head(ty), Some(Head::Adt(_))));
        if is_own && !self.matching_impls(&by_impl).is_empty() {
            self.body.goals.push((Goal::Holds(by_impl), pos));
        } else {
            self.make_comparable(&left.ty, &right.ty, right.pos)?;
        }
        let in_clause = self.body.clause.is_some();
        Ok(Node::new(Type::bool(), pos, move |this, _| {
            let operands = [this.build(left)?, this.build(right)?];
            this.compare(op, &types, operands, in_clause, pos)
        }))
    }

    fn make_comparable(&mut self, left: &Type, right: &Type, pos: Pos) -> Checked<()> {
        let in_clause = self.body.clause.is_some();
        if self.table.is_unknown(left) || self.table.is_unknown(right) {
            self.solve();
        }
        match (self.table.pointee(left), self.table.pointee(right)) {
            (Some((_, left)), Some((_, right))) => return self.make_comparable(&left, &right, pos),
            (Some((_, pointee)), None) if self.compares_through(&pointee, right) => {
                return self.make_comparable(&pointee, right, pos);
            }
            (None, Some((_, pointee))) if self.compares_through(&pointee, left) => {
                return self.make_comparable(left, &pointee, pos);
            }
            _ => {}
        }
        match (self.table.shape(left), self.table.shape(right)) {
            _ if in_clause && self.table.is_integer(left) && self.table.is_integer(right) => Ok(()),
            (Some((Head::Tuple, left)), Some((Head::Tuple, right))) if in_clause && left.len() == right.len() => {
                left.iter().zip(right.iter()).try_for_each(|(left, right)| self.make_comparable(left, right, pos))
            }
            (Some((Head::Array, left)), Some((Head::Array, right))) if self.table.unify(&left[1], &right[1]) => {
                self.make_comparable(&left[0], &right[0], pos)
            }
            (Some((Head::Array, _)), Some((Head::Array, _))) => self.demand(right, left, pos),
            _ if let (Some(left), Some(right)) = (self.table.element(left), self.table.element(right)) => {
                self.make_comparable(&left, &right, pos)
            }
            _ => self.demand(right, left, pos),
        }
    }

    /// Whether a reference to `pointee` compares with `other`, which is none.
    fn compares_through(&mut self, pointee: &Type, other: &Type) -> bool {
        !self.table.is_unknown(other) && (self.body.clause.is_some() || self.table.element(pointee).is_some())
    }

    /// The `PartialEq` between what two types come to behind their references.
    pub fn equality(&mut self, types: &[Type]) -> TraitRef {
        let values: Vec<Type> = types.iter().map(|ty| self.table.peeled(ty)).collect();
        self.core_ref("PartialEq", values)
    }

    /// `types` are those of the operands, give or take references.
    pub fn compare(
        &mut self,
        op: CompareOp,
        types: &[Type],
        operands: [Expr; 2],
        in_clause: bool,
        pos: Pos,
    ) -> Checked<ExprKind> {
        let of = self.equality(types);
        let subject = &of.args[0];
        if !matches!(op, CompareOp::Eq | CompareOp::Ne) {
            if !self.is_ordered(subject) {
                return self.compare_fields(op, subject, operands.map(peeled), pos);
            }
            let [left, right] = operands.map(peeled);
            return Ok(ExprKind::Compare(op, Box::new(left), Box::new(right)));
        }
        if self.matching_impls(&of).is_empty() {
            self.need_structural(subject, "PartialEq", pos)?;
            let [left, right] = operands;
            return Ok(ExprKind::Compare(op, Box::new(left), Box::new(right)));
        }
        let args = operands.map(|operand| borrowed(peeled(operand), Mutability::Shared)).into();
        let has_own_ne = op == CompareOp::Ne && self.dispatch(Owner::Trait(of.id), "ne", &of.args, pos)?.is_some();
        let kind = self.call_trait(&of, if has_own_ne { "ne" } else { "eq" }, args, &Ty::Bool, in_clause, pos)?;
        Ok(if op == CompareOp::Eq || has_own_ne {
            kind
        } else {
            ExprKind::Not(Box::new(Expr { kind, ty: Ty::Bool, pos }))
        })
    }

    pub fn is_ordered(&mut self, ty: &Type) -> bool {
        let is_plain_enum =
            matches!(self.table.head(ty), Some(Head::Adt(id)) if self.items.adts[id.0].is_fieldless_enum());
        let has_own_order = !self.matching_impls(&self.core_ref("Ord", [ty.clone()])).is_empty();
        self.table.is_scalar(ty) || is_plain_enum && self.derives(ty, "PartialOrd") && !has_own_order
    }

    pub fn unordered<T>(&mut self, ty: &Type, pos: Pos) -> Checked<T> {
        let message = format!("this way of ordering `{}` is not supported in a unit", self.show(ty));
        fail(
            "unsupported-library",
            pos,
            message,
            "use `<` on numbers, tuples, and structs and enums without payloads that derive `PartialOrd`",
        )
    }

    /// Orders tuples, and structs that derive `PartialOrd`, by the first field in which they differ.
    fn compare_fields(&mut self, op: CompareOp, ty: &Type, operands: [Expr; 2], pos: Pos) -> Checked<ExprKind> {
        let mut stmts = Vec::new();
        let [left, right] = operands.map(|operand| {
            let local = self.new_local("operand", ty.clone().borrowed(Mutability::Shared), false, pos);
            let value = borrowed(operand, Mutability::Shared);
            let place = peeled(Expr { kind: ExprKind::Local(local), ty: value.ty.clone(), pos });
            let pattern = Pattern::Bind { local, by_ref: None, inner: None };
            stmts.push(Stmt::Let { pattern, value: Some(value), otherwise: None });
            place
        });
        let mut pairs = self.ordered_fields(ty, left)?.into_iter().zip(self.ordered_fields(ty, right)?).rev();
        let test = |kind| Box::new(Expr { kind, ty: Ty::Bool, pos });
        let compare = |op, (left, right)| test(ExprKind::Compare(op, Box::new(left), Box::new(right)));
        let Some(last) = pairs.next().filter(|_| pairs.len() < MAX_ORDERED_FIELDS) else {
            return self.unordered(ty, pos);
        };
        let strict = if matches!(op, CompareOp::Lt | CompareOp::Le) { CompareOp::Lt } else { CompareOp::Gt };
        let tail = pairs.fold(compare(op, last), |later, pair| {
            test(ExprKind::Or(compare(strict, pair.clone()), test(ExprKind::And(compare(CompareOp::Eq, pair), later))))
        });
        Ok(ExprKind::Block { label: None, stmts, tail: Some(tail) })
    }

    /// The scalars in a place, in the order in which they count.
    fn ordered_fields(&mut self, ty: &Type, place: Expr) -> Checked<Vec<Expr>> {
        let pos = place.pos;
        let types = match self.need_shape(ty, pos)? {
            _ if self.is_ordered(ty) => return Ok(vec![place]),
            (Head::Tuple, fields) => fields.to_vec(),
            (Head::Adt(id), args) if !self.items.adts[id.0].is_enum && self.derives(ty, "PartialOrd") => {
                self.field_types(id, &args, 0)?
            }
            _ => return self.unordered(ty, pos),
        };
        let mut scalars = Vec::new();
        for (index, ty) in types.iter().enumerate() {
            let field =
                Expr { kind: ExprKind::Field(Box::new(place.clone()), index), ty: self.concrete(ty, pos)?, pos };
            scalars.extend(self.ordered_fields(ty, field)?);
        }
        Ok(scalars)
    }
}
