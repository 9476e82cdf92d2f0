//! Small expressions that several passes build or ask about.

use crate::abi::{is_absent, parts};
use crate::code::*;

pub fn len(unit: &Unit, sequence: &Expr) -> Expr {
    Expr::new(ExprKind::Len(sequence.clone()), Ty::Int(unit.usize()))
}

pub fn element_type(sequence: &Ty) -> &Ty {
    sequence.element().expect("the type is that of a sequence")
}

pub fn element(sequence: &Expr, index: &Expr) -> Expr {
    Expr::new(ExprKind::Index(sequence.clone(), index.clone()), element_type(&sequence.ty).clone())
}

/// `count` elements of a sequence from `start`, as a slice.
pub fn window(sequence: &Expr, start: &Expr, count: &Expr) -> Expr {
    let kind = ExprKind::Window { base: sequence.clone(), start: start.clone(), len: count.clone() };
    Expr::new(kind, Ty::Slice(element_type(&sequence.ty).clone().into()))
}

/// All of a sequence, as a place of type `ty`.
pub fn whole(unit: &Unit, sequence: &Expr, ty: Ty) -> Expr {
    let start = Expr::int(0, Ty::Int(unit.usize()));
    Expr::new(ExprKind::Window { base: sequence.clone(), start, len: len(unit, sequence) }, ty)
}

pub fn fields(unit: &Unit, base: &Expr, variant: usize) -> Vec<Expr> {
    let types = unit.fields(&base.ty, variant).into_iter().enumerate();
    types.map(|(field, ty)| Expr::new(ExprKind::Field { base: base.clone(), variant, field }, ty.clone())).collect()
}

/// The type of an enum's tag.
pub fn tag_type(unit: &Unit, ty: &Ty) -> Option<IntTy> {
    if let Ty::Adt(id) = ty { unit.adts[id.0].tag } else { None }
}

/// How many variants a tuple, struct or enum has.
pub fn variant_count(unit: &Unit, ty: &Ty) -> usize {
    if let Ty::Adt(id) = ty { unit.adts[id.0].variants.len() } else { 1 }
}

/// Whether a type is an enum without fields that C holds as a plain integer.
pub fn is_plain_enum(unit: &Unit, ty: &Ty) -> bool {
    let Ty::Adt(id) = ty else { return false };
    let Adt { tag, align, variants, .. } = &unit.adts[id.0];
    tag.is_some_and(|tag| tag.bits <= 64) && align.is_none() && variants.iter().all(|variant| variant.fields.is_empty())
}

/// Whether a record is of a variant, which a tuple or struct always is.
pub fn is_variant(unit: &Unit, record: &Expr, variant: usize) -> Expr {
    match tag_type(unit, &record.ty) {
        Some(_) => Expr::new(ExprKind::IsVariant(record.clone(), variant), Ty::Bool),
        None => Expr::bool(true),
    }
}

pub fn empty_vec(element: &Ty) -> Expr {
    Expr::new(ExprKind::Array(Vec::new()), Ty::Vec(element.clone().into()))
}

/// An integer as a value of `ty`, which holds it.
pub fn coerce(value: &Expr, ty: &Ty) -> Expr {
    match &value.kind {
        _ if value.ty == *ty => value.clone(),
        ExprKind::Int(..) => Expr::new(value.kind.clone(), ty.clone()),
        ExprKind::Cast(Overflow::Never, inner) if inner.ty.is_integer() => coerce(inner, ty),
        _ => Expr::new(ExprKind::Cast(Overflow::Never, value.clone()), ty.clone()),
    }
}

/// The machine type that holds an integer. A `char` is a `u32`.
pub fn machine_type(ty: &Ty) -> Option<IntTy> {
    if *ty == Ty::Char { Some(IntTy::U32) } else { ty.int() }
}

/// Whether every value of `inner` is one of `outer`.
pub fn is_within(inner: IntTy, outer: IntTy) -> bool {
    if inner.signed == outer.signed { inner.bits <= outer.bits } else { outer.signed && inner.bits < outer.bits }
}

pub fn holds_reference(unit: &Unit, ty: &Ty) -> bool {
    unit.holds(ty, &|part| part.pointee().is_some())
}

/// Whether a type is an `int`, or has one among the parts that C stores in it. A ghost's has no place there.
pub fn holds_number(unit: &Unit, ty: &Ty) -> bool {
    match ty {
        Ty::Array(..) | Ty::Tuple(_) | Ty::Adt(_) if unit.holds(ty, &|part| *part == Ty::Exact) => {
            !is_absent(unit, ty) && parts(unit, ty).into_iter().any(|part| holds_number(unit, part))
        }
        _ => *ty == Ty::Exact,
    }
}

/// Whether a type is a record or an array with an `int` in it. Only a variable can free that, so a value that is no place
/// stands only where it is stored or returned.
pub fn wraps_number(unit: &Unit, ty: &Ty) -> bool {
    *ty != Ty::Exact && holds_number(unit, ty)
}

pub fn holds_cell(unit: &Unit, ty: &Ty) -> bool {
    unit.holds(ty, &Ty::is_sealed)
}

/// Whether a callee can change what its caller sees through a value of this type.
pub fn lends_access(unit: &Unit, ty: &Ty) -> bool {
    unit.holds_mutable_borrow(ty) || unit.reaches(ty, &Ty::is_sealed)
}

/// Whether equal values have equal bytes.
pub fn is_bytewise(ty: &Ty) -> bool {
    matches!(ty, Ty::Bool | Ty::Int(_) | Ty::Char)
}

/// Whether nothing is lost if the expression is not evaluated: it cannot be undefined, and calls nothing.
pub fn is_droppable(expr: &Expr) -> bool {
    !expr.any(&mut |node| matches!(node.kind, ExprKind::Guard(..) | ExprKind::SpecCall(..) | ExprKind::Call(..)))
}

/// The opposite of a condition, with the negation moved inwards where that reads better.
pub fn opposite(condition: &Expr) -> Expr {
    let is_simple = |side: &Expr| matches!(side.kind, ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::Var(_));
    match &condition.kind {
        ExprKind::Compare(op, left, right) => {
            let is_float = matches!(left.ty, Ty::Float(_));
            let is_unsigned = left.ty.int().is_some_and(|ty| !ty.signed);
            match op {
                CompareOp::Eq | CompareOp::Ne => left.compare(opposite_order(*op), right),
                _ if is_float => condition.negated(),
                CompareOp::Gt if is_unsigned && right.as_int() == Some(&BigInt::ZERO) => {
                    left.compare(CompareOp::Eq, right)
                }
                _ if left.as_int().is_some() => right.compare(mirrored(opposite_order(*op)), left),
                _ => left.compare(opposite_order(*op), right),
            }
        }
        ExprKind::And(left, right) if is_simple(left) || is_simple(right) => opposite(left).or(&opposite(right)),
        ExprKind::Or(left, right) if is_simple(left) || is_simple(right) => opposite(left).and(&opposite(right)),
        _ => condition.negated(),
    }
}

/// The comparison of integers that holds when `op` does not.
pub fn opposite_order(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    match op {
        Eq => Ne,
        Ne => Eq,
        Lt => Ge,
        Le => Gt,
        Gt => Le,
        Ge => Lt,
    }
}

/// The comparison that says the same of exchanged operands.
pub fn mirrored(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    match op {
        Eq | Ne => op,
        Lt => Gt,
        Le => Ge,
        Gt => Lt,
        Ge => Le,
    }
}

/// Whether a literal is all zeros, as C makes what an initializer leaves out.
pub fn is_zero(unit: &Unit, value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Bool(value) => !value,
        ExprKind::Int(value, _) => *value == BigInt::ZERO,
        ExprKind::Float(bits) => *bits == 0,
        ExprKind::Repeat(item) => is_zero(unit, item),
        ExprKind::Array(items) => !matches!(value.ty, Ty::Vec(_)) && items.iter().all(|item| is_zero(unit, item)),
        ExprKind::Record(variant, fields) => {
            let has_tag = |id: &AdtId| unit.adts[id.0].variants[*variant].discriminant != BigInt::ZERO;
            !matches!(&value.ty, Ty::Adt(id) if has_tag(id) || crate::layout::may_have_niche(unit, &value.ty))
                && fields.iter().all(|field| is_zero(unit, field))
        }
        _ => false,
    }
}
