//! The methods that the language supplies, and those that a `derive` writes.

use super::expr::Want;
use super::{Lowerer, cast, fold, is_variant, record};
use crate::instances::Code;
use crate::names::DefId;
use crate::types::{self, Head};
use stipula_ir::CompareOp::{self, *};
use stipula_ir::{BinaryOp, Expr, ExprKind, Mutability, Overflow, Ty};
use stipula_syntax::ast;

fn shared(place: &Expr) -> Expr {
    place.borrow(Mutability::Shared)
}

impl Lowerer<'_, '_> {
    /// With `is_its_body`, this is the function that a type which contains itself needs.
    pub(super) fn derived(
        &mut self,
        method: DefId,
        args: Vec<types::Ty>,
        values: Vec<Expr>,
        is_its_body: bool,
    ) -> Expr {
        let (def, own, ty) = (self.world.def(method), args[0].clone(), self.result_type(method, &args));
        let lowered = self.lowered(&own);
        let is_plain_enum = own
            .adt()
            .map(|id| self.world.def(id))
            .is_some_and(|def| def.is_enum() && def.variants().iter().all(|variant| variant.fields.is_empty()));
        let is_ordered = own.is_scalar() || is_plain_enum && !self.program.is_empty(&lowered);
        let operator = ["eq", "ne", "lt", "le", "gt", "ge"]
            .into_iter()
            .zip([Eq, Ne, Lt, Le, Gt, Ge])
            .find(|(name, _)| *name == def.name());
        match (def.name(), operator) {
            _ if self.has_failed() => self.nothing(&ty),
            (_, Some((_, op)))
                if is_ordered
                    || matches!(op, Eq | Ne) && self.program.is_structural("PartialEq", &own, self.context) =>
            {
                self.compare(op, &values[0], &values[1])
            }
            ("clone", _) if self.program.is_structural("Clone", &own, self.context) => self.copy(&values[0].pointee()),
            ("cmp" | "partial_cmp", _) if is_ordered => self.order_of(&values[0], &values[1], &ty),
            ("min" | "max", _) if own.is_integer() => {
                self.arith(if def.name() == "min" { BinaryOp::Min } else { BinaryOp::Max }, &values[0], &values[1], &ty)
            }
            ("clamp", _) if own.is_integer() => {
                let ordered = self.compare(Le, &values[1], &values[2]);
                self.require(
                    stipula_ir::CheckKind::Assert,
                    ordered,
                    Some("the lower bound of `clamp` is above the upper"),
                );
                let raised = self.arith(BinaryOp::Max, &values[0], &values[1], &ty);
                self.arith(BinaryOp::Min, &raised, &values[2], &ty)
            }
            _ if def.function().is_some_and(|own| own.body.is_some()) => {
                self.call_library(&def, args, values, false, Want::Value)
            }
            _ if !is_its_body && self.contains_itself(&own, &lowered) => {
                self.call_instance(Code::Supplied(method), args, values)
            }
            ("default", _) => self.default_value(&own, &ty),
            _ => {
                let places: Vec<Expr> =
                    values.iter().map(|value| self.hold("other", value.clone()).pointee()).collect();
                self.deriving += 1;
                let value = self.part_by_part(method, &own, &places, &ty);
                self.deriving -= 1;
                value
            }
        }
    }

    fn contains_itself(&self, own: &types::Ty, lowered: &Ty) -> bool {
        let Ty::Adt(id) = lowered else { return false };
        let mut fields = self.unit().adts[id.0].variants.iter().flat_map(|variant| &variant.fields);
        own.adt().is_some_and(|id| !self.world.def(id).is_library())
            && fields.any(|field| self.unit().leads_back(lowered, &field.ty))
    }

    /// The `Ordering` of two scalars or of two variants, perhaps in an `Option`.
    fn order_of(&mut self, left: &Expr, right: &Expr, ty: &Ty) -> Expr {
        let test = |op: CompareOp| self.compare(op, left, right);
        let greater = match left.pointee().ty {
            Ty::Float(_) => test(Gt).select(&self.ordering(2, ty), &record(ty, 0, [])),
            _ => self.ordering(2, ty),
        };
        test(Lt).select(&self.ordering(0, ty), &test(Eq).select(&self.ordering(1, ty), &greater))
    }

    /// One variant of `Ordering`, in a `Some` if that is wanted.
    fn ordering(&self, variant: usize, ty: &Ty) -> Expr {
        self.unit()
            .fields(ty, 1)
            .first()
            .map_or_else(|| record(ty, variant, []), |inner| record(ty, 1, [record(inner, variant, [])]))
    }

    fn default_value(&mut self, own: &types::Ty, ty: &Ty) -> Expr {
        let is_default = |variant: &ast::Variant| variant.attrs.iter().any(|attribute| attribute.name == "default");
        match own.head {
            Head::Bool => Expr::bool(false),
            Head::Float(_) => Expr::new(ExprKind::Float(0), ty.clone()),
            _ if own.is_scalar() => Expr::int(0, ty.clone()),
            _ => {
                let variant =
                    own.adt().and_then(|id| self.world.def(id).variants().iter().position(is_default)).unwrap_or(0);
                let parts = self.program.field_types(own, variant, self.context);
                record(
                    ty,
                    variant,
                    self.in_order(parts.len(), |this, nth| {
                        this.call_trait(("default::Default", "default"), vec![parts[nth].clone()], Vec::new())
                    }),
                )
            }
        }
    }

    /// `clone` of one place, or a comparison of two.
    fn part_by_part(&mut self, method: DefId, own: &types::Ty, places: &[Expr], ty: &Ty) -> Expr {
        let (count, tag) = if let Ty::Adt(id) = places[0].ty {
            (self.unit().adts[id.0].variants.len(), self.unit().adts[id.0].tag)
        } else {
            (1, None)
        };
        self.by_variant(&places[0], count, ty, |this, variant| {
            let parts = this.program.field_types(own, variant, this.context);
            // The `==` that a `derive` writes begins with the scalars.
            let mut order: Vec<usize> = (0..parts.len()).collect();
            if let Some(id) = own.adt().filter(|_| *ty == Ty::Bool && !parts.is_empty()) {
                let def = this.world.def(id);
                order.sort_by_key(|nth| !this.is_spelled_as_a_scalar(&def.variants()[variant].fields[*nth].ty));
            }
            let mut part = |this: &mut Self, nth: usize| {
                let nth = order[nth];
                let fields = places.iter().map(|place| shared(&this.field(place, variant, nth))).collect();
                let args = vec![parts[nth].clone(); this.world.params(method).len()];
                this.invoke(method, args, fields, Want::Value)
            };
            let Some(other) = places.get(1) else { return record(ty, variant, this.in_order(parts.len(), part)) };
            let is_same = if count > 1 { is_variant(other, variant) } else { Expr::bool(true) };
            this.either(is_same, ty, |this, is_same| match tag {
                _ if is_same => this.first_difference(0..parts.len(), ty, &mut part),
                Some(tag) if *ty != Ty::Bool => {
                    let [left, right] = [&places[0], other].map(|place| this.discriminant(place, &Ty::Int(tag)));
                    this.order_of(&left, &right, ty)
                }
                _ => Expr::bool(false),
            })
        })
    }

    /// As a `derive` sees it, which has only the tokens. Its list lacks `usize` and `isize`.
    fn is_spelled_as_a_scalar(&self, ty: &ast::Type) -> bool {
        const SCALARS: [&str; 14] =
            ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f32", "f64", "char", "bool"];
        let text = self.world.tokens.text(ty.span);
        match &ty.kind {
            ast::TypeKind::Ref(_, pointee) => text.starts_with('&') && self.is_spelled_as_a_scalar(pointee),
            _ => text == "()" || SCALARS.contains(&text.trim_start_matches("r#")),
        }
    }

    /// The answer for the first of some parts that are not equal.
    fn first_difference(
        &mut self,
        mut parts: std::ops::Range<usize>,
        ty: &Ty,
        part: &mut dyn FnMut(&mut Self, usize) -> Expr,
    ) -> Expr {
        let Some(first) = parts.next() else {
            return if *ty == Ty::Bool { Expr::bool(true) } else { self.ordering(1, ty) };
        };
        let answer = part(self, first);
        if parts.is_empty() {
            return answer;
        } else if *ty == Ty::Bool {
            return self.lazy(true, answer, |this| this.first_difference(parts, ty, part));
        }
        let answer = self.repeatable(answer);
        let is_optional = !self.unit().fields(ty, 1).is_empty();
        let is_equal = if is_optional {
            is_variant(&answer, 1).and(&is_variant(&self.field(&answer, 1, 0), 1))
        } else {
            is_variant(&answer, 1)
        };
        self.either(is_equal, ty, |this, is_equal| {
            if is_equal { this.first_difference(parts.clone(), ty, part) } else { answer.clone() }
        })
    }

    /// That of an enum, which may have fields.
    pub fn discriminant(&self, value: &Expr, ty: &Ty) -> Expr {
        let Ty::Adt(id) = value.ty else { return Expr::int(0, ty.clone()) };
        let variants = &self.unit().adts[id.0].variants;
        if variants.len() > 1 && variants.iter().all(|variant| variant.fields.is_empty()) {
            return cast(Overflow::Never, value, ty);
        }
        let mut numbers = variants
            .iter()
            .enumerate()
            .rev()
            .map(|(index, variant)| (index, Expr::int(variant.discriminant.clone(), ty.clone())));
        let last = numbers.next().map_or_else(|| Expr::int(0, ty.clone()), |(_, number)| number);
        numbers.fold(last, |rest, (index, number)| fold::select(&is_variant(value, index), &number, &rest))
    }
}
