//! Makes one assignment of a choice out of an `if` whose sides only assign one place, and puts a choice among variants
//! where it is tested, so that a test of an `Ordering` is one of the numbers.

use crate::code::*;
use crate::tidy::select;
use crate::tune::analysis::{Facts, certain_places, fold, is_listed, is_word, wrapping};
use std::collections::BTreeMap;

/// A larger choice is not copied, nor one that is read more often.
const LARGEST: usize = 120;
const MOST_READS: usize = 4;

pub fn join_assignments(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, kind| match &kind {
        StmtKind::If(test, then, otherwise)
            if let Some(((place, a), (other, b))) = assignment(then).zip(assignment(otherwise))
                && place == other =>
        {
            builder.assign(place, select(test, a, b));
        }
        _ => builder.push(kind),
    });
}

fn assignment(block: &Block) -> Option<(&Expr, &Expr)> {
    let [Stmt { kind: StmtKind::Assign(place, value), .. }] = &block[..] else { return None };
    (is_word(&place.ty) || matches!(place.ty, Ty::Float(_))).then_some((place, value))
}

pub fn forward_variants(unit: &Unit, routine: &mut Routine) {
    let is_choice =
        |value: &Expr| matches!(value.kind, ExprKind::If(..)) && is_listed(value) && !value.exceeds(LARGEST);
    if !contains(&routine.body, &|kind| matches!(kind, StmtKind::Let(_, Some(value)) if is_choice(value))) {
        return;
    }
    let (facts, mut choices) = (Facts::of(unit, routine), BTreeMap::new());
    Builder::new(unit, routine).expand(&mut |builder, kind| {
        if let StmtKind::Let(var, Some(value)) = &kind
            && let usage = facts.usage[*var]
            && is_choice(value)
            && !(usage.changes || usage.is_borrowed || usage.reads > MOST_READS)
            && let Some(choice) = over_variables(&facts, builder, value)
        {
            choices.insert(*var, choice);
        }
        builder.push(kind);
    });
    map_exprs(&mut routine.body, &mut |expr| fold(unit, &with_choices(expr, &choices)));
}

fn with_choices(expr: &Expr, choices: &BTreeMap<VarId, Expr>) -> Expr {
    expr.replaced(&mut |node| choices.get(&node.as_var()?).cloned())
}

/// The same choice, over new variables that hold what it compares.
fn over_variables(facts: &Facts, builder: &mut Builder, choice: &Expr) -> Option<Expr> {
    let (mut certain, mut premises) = (Vec::new(), Vec::new());
    certain_places(choice, &mut certain);
    let total =
        wrapping(facts, choice, &|node| certain.contains(node), &mut premises).filter(|_| premises.is_empty())?;
    let mut named: Vec<(Expr, Expr)> = Vec::new();
    Some(total.replaced(&mut |node| {
        let is_frame =
            matches!(node.kind, ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_));
        if is_frame || is_listed(node) || node.as_int().is_some() {
            return None;
        }
        if !named.iter().any(|(own, _)| own == node) {
            named.push((node.clone(), builder.bind("compared", node.clone())));
        }
        named.iter().find(|(own, _)| own == node).map(|(_, name)| name.clone())
    }))
}
