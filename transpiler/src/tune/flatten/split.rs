//! Replaces a variable that holds a record by one for each field, and for an enum one for the number of its variant.

use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{fields, is_plain_enum, tag_type, variant_count};
use crate::layout::DataModel;
use crate::tidy::Usage;
use crate::tune::analysis::{fold_node, is_word};
use std::collections::{BTreeMap, BTreeSet};

/// Records nest no deeper than this in the types that matter.
const LEVELS: usize = 4;
const MOST_FIELDS: usize = 16;
/// To take an enum apart, or put it together, takes a test for each variant. That is cheap for this many.
const FEW_VARIANTS: usize = 2;

const TAG: Ty = Ty::Int(IntTy::U32);

pub fn split_records(unit: &Unit, routine: &mut Routine) {
    for _ in 0..LEVELS {
        let chosen = choose(unit, routine);
        if chosen.is_empty() {
            return;
        }
        let parts = chosen.into_iter().map(|var| (var, Parts::new(unit, routine, var))).collect();
        let splitter = Splitter { unit, parts };
        Builder::new(unit, routine).expand(&mut |builder, kind| splitter.stmt(builder, kind));
    }
}

/// The variables that are built from their fields somewhere, have one assigned, or are copied from such a one.
fn choose(unit: &Unit, routine: &Routine) -> BTreeSet<VarId> {
    let usage = Usage::of(unit, routine);
    let (mut sources, mut able, mut patched) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    routine.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Let(var, value) if !usage[*var].is_borrowed && is_splittable(unit, &routine.vars[var.0].ty) => {
            able.insert(*var);
            sources.extend(value.iter().map(|value| (*var, value)));
        }
        StmtKind::Assign(place, value) => match place.as_var() {
            Some(var) => sources.push((var, value)),
            None => patched.extend(place.root().filter(|var| tag_type(unit, &routine.vars[var.0].ty).is_none())),
        },
        _ => {}
    });
    let is_large = |ty: &Ty| variant_count(unit, ty) > FEW_VARIANTS;
    let is_loaded = |value: &Expr| value.is_place() && value.root().is_none();
    sources
        .iter()
        .filter(|(_, value)| is_large(&value.ty) && is_loaded(value))
        .for_each(|(var, _)| _ = able.remove(var));
    routine.visit(&mut |stmt| {
        let stored = match &stmt.kind {
            StmtKind::Assign(place, value) if place.root().is_none() => Some(value),
            StmtKind::Memory(MemoryOp::Push(_, value)) => Some(value),
            _ => None,
        };
        stored.filter(|value| is_large(&value.ty)).and_then(Expr::as_var).map(|var| able.remove(&var));
    });
    let mut chosen = &able & &patched;
    loop {
        let before = chosen.len();
        for (var, value) in sources.iter().filter(|(var, _)| able.contains(var)) {
            if is_built(value, &chosen) || (is_loaded(value) && has_padding(unit, &value.ty)) {
                chosen.insert(*var);
            }
        }
        if chosen.len() == before {
            return chosen;
        }
    }
}

fn is_built(value: &Expr, chosen: &BTreeSet<VarId>) -> bool {
    match &value.kind {
        ExprKind::If(_, then, otherwise) => is_built(then, chosen) || is_built(otherwise, chosen),
        ExprKind::Var(var) => chosen.contains(var),
        kind => matches!(kind, ExprKind::Record(..)),
    }
}

/// clang would copy the padding of such a struct in odd pieces, which the next load must wait for.
fn has_padding(unit: &Unit, ty: &Ty) -> bool {
    tag_type(unit, ty).is_none()
        && unit.fields(ty, 0).into_iter().all(is_word)
        && DataModel::LARGEST.extent(unit, ty).size > unit.min_size(ty)
}

fn is_splittable(unit: &Unit, ty: &Ty) -> bool {
    let count = || (0..variant_count(unit, ty)).map(|variant| unit.fields(ty, variant).len()).sum::<usize>();
    matches!(ty, Ty::Tuple(_) | Ty::Adt(_))
        && !is_absent(unit, ty)
        && !is_plain_enum(unit, ty)
        && crate::tidy::is_selectable(unit, ty)
        && count() <= MOST_FIELDS
}

/// The variables that stand for one. A field of size 0 has one too, which C leaves out.
struct Parts {
    tag: Option<Expr>,
    variants: Vec<Vec<Expr>>,
}

impl Parts {
    fn new(unit: &Unit, routine: &mut Routine, var: VarId) -> Parts {
        let Var { name, ty, .. } = routine.vars[var.0].clone();
        let mut part = |suffix: &str, ty: &Ty| {
            let part = routine.temporary(&format!("{name}_{}", suffix.to_lowercase()), ty.clone());
            routine.var(part)
        };
        let tag = tag_type(unit, &ty).map(|_| part("variant", &TAG));
        let variant = |variant: usize| {
            let fields = unit.fields(&ty, variant).into_iter().enumerate();
            fields.map(|(field, field_ty)| part(&field_name(unit, &ty, variant, field), field_ty)).collect()
        };
        Parts { tag, variants: (0..variant_count(unit, &ty)).map(variant).collect() }
    }

    fn all(&self) -> impl Iterator<Item = &Expr> {
        self.tag.iter().chain(self.variants.iter().flatten())
    }

    fn is(&self, variant: usize) -> Expr {
        self.tag.as_ref().map_or(Expr::bool(true), |tag| tag.compare(CompareOp::Eq, &tag.number(variant)))
    }

    fn whole(&self, ty: &Ty) -> Expr {
        let records = self.variants.iter().enumerate().rev();
        let records = records
            .map(|(variant, fields)| (variant, Expr::new(ExprKind::Record(variant, fields.clone()), ty.clone())));
        let chain = records.reduce(|(_, later), (variant, record)| (variant, self.is(variant).choose(&record, &later)));
        chain.expect("a type has a variant").1
    }
}

fn field_name(unit: &Unit, ty: &Ty, variant: usize, field: usize) -> String {
    let Ty::Adt(id) = ty else { return field.to_string() };
    let (adt, variant) = (&unit.adts[id.0], &unit.adts[id.0].variants[variant]);
    if adt.tag.is_some() && variant.fields.len() == 1 { &variant.name } else { &variant.fields[field].name }.clone()
}

struct Splitter<'a> {
    unit: &'a Unit,
    parts: BTreeMap<VarId, Parts>,
}

impl Splitter<'_> {
    fn of(&self, expr: &Expr) -> Option<&Parts> {
        self.parts.get(&expr.as_var()?)
    }

    fn expr(&self, expr: &Expr) -> Expr {
        match &expr.kind {
            ExprKind::Field { base, variant, field } if let Some(parts) = self.of(base) => {
                parts.variants[*variant][*field].clone()
            }
            ExprKind::IsVariant(base, variant) if let Some(parts) = self.of(base) => parts.is(*variant),
            _ if let Some(parts) = self.of(expr) => parts.whole(&expr.ty),
            _ => fold_node(self.unit, expr.map(&mut |operand| self.expr(operand))),
        }
    }

    fn stmt(&self, builder: &mut Builder, mut kind: StmtKind) {
        match &kind {
            StmtKind::Let(var, value) if let Some(parts) = self.parts.get(var) => {
                for part in parts.all() {
                    builder.push(StmtKind::Let(
                        part.as_var().expect("a part is a variable"),
                        Some(part.with(ExprKind::Blank)),
                    ));
                }
                value.iter().for_each(|value| self.assign(builder, parts, value));
            }
            StmtKind::Assign(place, value) if let Some(parts) = self.of(place) => {
                if value.has_part(place) {
                    // All of the value is computed before any of it is stored.
                    let next = builder.bind("next", self.expr(value));
                    return self.assign(builder, parts, &next);
                }
                self.assign(builder, parts, value);
            }
            _ => {
                kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
                builder.push(kind);
            }
        }
    }

    fn assign(&self, builder: &mut Builder, parts: &Parts, value: &Expr) {
        match &value.kind {
            ExprKind::Record(variant, values) => self.assign_variant(builder, parts, *variant, values),
            ExprKind::If(test, then, otherwise) => {
                let [then, otherwise] =
                    [then, otherwise].map(|side| builder.block(|builder| self.assign(builder, parts, side)));
                builder.push(StmtKind::If(self.expr(test), then, otherwise));
            }
            ExprKind::Blank => parts.all().for_each(|part| builder.assign(part, part.with(ExprKind::Blank))),
            _ if let Some(source) = self.of(value) => {
                parts.all().zip(source.all()).for_each(|(part, source)| builder.assign(part, source.clone()));
            }
            _ => {
                let mut chain = Block::new();
                for variant in (0..parts.variants.len()).rev() {
                    let values = fields(self.unit, value, variant);
                    let then = builder.block(|builder| self.assign_variant(builder, parts, variant, &values));
                    let test = self.expr(&Expr::new(ExprKind::IsVariant(value.clone(), variant), Ty::Bool));
                    let is_last = variant + 1 == parts.variants.len();
                    chain = if is_last {
                        then
                    } else {
                        builder.block(|builder| builder.push(StmtKind::If(test, then, chain)))
                    };
                }
                builder.out.extend(chain);
            }
        }
    }

    /// A reference in another variant is made blank, so that no variable points to what has been freed.
    fn assign_variant(&self, builder: &mut Builder, parts: &Parts, variant: usize, values: &[Expr]) {
        parts.variants[variant].iter().zip(values).for_each(|(part, value)| builder.assign(part, self.expr(value)));
        let others =
            parts.variants.iter().enumerate().filter(|(other, _)| *other != variant).flat_map(|(_, parts)| parts);
        for part in others.filter(|part| crate::exprs::holds_reference(self.unit, &part.ty)) {
            builder.assign(part, part.with(ExprKind::Blank));
        }
        parts.tag.iter().for_each(|tag| builder.assign(tag, tag.number(variant)));
    }
}
