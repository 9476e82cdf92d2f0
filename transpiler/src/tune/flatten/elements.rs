//! Replaces a small array whose indices are all constant, or a struct of such, by a variable for each element.

use crate::code::*;
use crate::exprs::{element, fields, tag_type};
use crate::tidy::Usage;
use crate::tune::analysis::{fold, is_word};
use std::collections::BTreeSet;

const MOST_ELEMENTS: usize = 16;
/// Narrower elements are better moved as one word.
const NARROWEST: u64 = 4;

pub fn split_arrays(unit: &Unit, routine: &mut Routine) {
    for var in choose(unit, routine) {
        let (whole, name) = (routine.var(var), routine.vars[var.0].name.clone());
        let own = |(nth, place): (usize, Expr)| {
            let var = routine.temporary(&format!("{name}_{nth}"), place.ty.clone());
            (place, routine.var(var))
        };
        let scalars = scalars(unit, &whole).into_iter().flatten().enumerate().map(own).collect();
        let splitter = Splitter { unit, whole, scalars };
        Builder::new(unit, routine).expand(&mut |builder, kind| splitter.stmt(builder, kind));
    }
}

/// The variables that change an element at a time, and are otherwise only copied.
fn choose(unit: &Unit, routine: &Routine) -> BTreeSet<VarId> {
    let usage = Usage::of(unit, routine);
    let (mut able, mut changed, mut refused) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    routine.visit(&mut |stmt| {
        let (mut others, mut copied) = (stmt.exprs(), None);
        match &stmt.kind {
            StmtKind::Let(var, value) if !usage[*var].is_borrowed && is_small(unit, &routine.var(*var)) => {
                able.insert(*var);
                copied = value.as_ref().map(|value| (*var, value));
            }
            StmtKind::Assign(place, value) => match place.as_var() {
                Some(var) => copied = Some((var, value)).inspect(|_| _ = others.remove(0)),
                None => changed.extend(place.root()),
            },
            _ => {}
        }
        if let Some((var, value)) = copied.filter(|(var, _)| able.contains(var)) {
            refused.extend(scalars(unit, value).is_none().then_some(var));
        }
        if matches!(stmt.kind, StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Return(_)) {
            others.pop_if(|value| value.as_var().is_some());
        }
        others.into_iter().for_each(|expr| note_other_uses(expr, &mut refused));
    });
    &(&able & &changed) - &refused
}

fn is_small(unit: &Unit, var: &Expr) -> bool {
    unit.holds(&var.ty, &|part| matches!(part, Ty::Array(..)))
        && unit.min_size(&var.ty) <= 8 * MOST_ELEMENTS as u64
        && scalars(unit, var).is_some_and(|all| all.len() <= MOST_ELEMENTS)
}

fn is_scalar(ty: &Ty) -> bool {
    is_word(ty) || matches!(ty, Ty::Float(_))
}

/// Notes each variable that is named, other than for a scalar at a fixed place in it.
fn note_other_uses(expr: &Expr, found: &mut BTreeSet<VarId>) {
    if !(is_scalar(&expr.ty) && is_fixed(expr)) {
        found.extend(expr.as_var());
        expr.operands().into_iter().for_each(|operand| note_other_uses(operand, found));
    }
}

fn is_fixed(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Index(base, at) => {
            matches!(base.ty, Ty::Array(_, len) if at.as_int().is_some_and(|at| *at < len.into())) && is_fixed(base)
        }
        ExprKind::Field { base, .. } => is_fixed(base),
        kind => matches!(kind, ExprKind::Var(_)),
    }
}

/// The fields or elements of a place, or of a value that is written out.
fn parts(unit: &Unit, value: &Expr) -> Option<Vec<Expr>> {
    match (&value.kind, &value.ty) {
        (_, Ty::Array(_, len)) if !(1..=MOST_ELEMENTS as u64).contains(len) => None,
        _ if tag_type(unit, &value.ty).is_some() => None,
        (ExprKind::Record(_, parts) | ExprKind::Array(parts), _) => Some(parts.clone()),
        (ExprKind::Repeat(item), Ty::Array(_, len)) => Some(vec![item.clone(); *len as usize]),
        _ if !value.is_place() => None,
        (_, Ty::Array(_, len)) => {
            Some((0..*len).map(|at| element(value, &Expr::int(at, Ty::Int(unit.usize())))).collect())
        }
        (_, Ty::Adt(_) | Ty::Tuple(_)) => Some(fields(unit, value, 0)),
        _ => None,
    }
}

fn scalars(unit: &Unit, value: &Expr) -> Option<Vec<Expr>> {
    if is_scalar(&value.ty) {
        return (unit.min_size(&value.ty) >= NARROWEST).then(|| vec![value.clone()]);
    }
    let parts = parts(unit, value).filter(|parts| !parts.is_empty())?;
    Some(parts.iter().map(|part| scalars(unit, part)).collect::<Option<Vec<_>>>()?.concat())
}

struct Splitter<'a> {
    unit: &'a Unit,
    whole: Expr,
    /// Each place in it, with its variable.
    scalars: Vec<(Expr, Expr)>,
}

impl Splitter<'_> {
    fn expr(&self, expr: &Expr) -> Expr {
        expr.replaced(&mut |node| {
            (node.root() == self.whole.root()).then_some(())?;
            Some(match parts(self.unit, node) {
                Some(parts) => {
                    let parts = parts.iter().map(|part| self.expr(part)).collect();
                    node.with(if let Ty::Array(..) = node.ty {
                        ExprKind::Array(parts)
                    } else {
                        ExprKind::Record(0, parts)
                    })
                }
                None => self.scalars.iter().find(|(place, _)| is_same(place, node))?.1.clone(),
            })
        })
    }

    fn stmt(&self, builder: &mut Builder, mut kind: StmtKind) {
        match &kind {
            StmtKind::Let(var, value) if Some(*var) == self.whole.as_var() => {
                for (_, own) in &self.scalars {
                    builder.declare(own.as_var().expect("it is a variable"), Some(own.with(ExprKind::Blank)));
                }
                value.iter().for_each(|value| self.assign(builder, value));
            }
            StmtKind::Assign(place, value) if *place == self.whole => self.assign(builder, value),
            _ => {
                kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
                builder.push(kind);
            }
        }
    }

    fn assign(&self, builder: &mut Builder, value: &Expr) {
        let items = scalars(self.unit, value).expect("no other value is chosen");
        let mut items: Vec<Expr> = items.iter().map(|item| fold(self.unit, &self.expr(item))).collect();
        // All of the value is computed before any of it is stored.
        if value.has_part(&self.whole) {
            items = items.into_iter().map(|item| builder.bind("next", item)).collect();
        }
        self.scalars.iter().zip(items).for_each(|((_, own), item)| builder.assign(own, item));
    }
}

/// An index may be spelled in any radix.
fn is_same(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Index(a, i), ExprKind::Index(b, j)) => i.as_int() == j.as_int() && is_same(a, b),
        (ExprKind::Field { base: a, field: i, .. }, ExprKind::Field { base: b, field: j, .. }) => {
            i == j && is_same(a, b)
        }
        _ => a == b,
    }
}
