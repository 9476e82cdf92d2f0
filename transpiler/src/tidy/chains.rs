//! Long chains: of choices, which a `match` or an `else if` leaves, and of operators.

use super::simplify::is_selectable;
use crate::code::*;
use crate::exprs::is_plain_enum;

/// A chain that would nest deeper than this is laid flat. Compilers limit the depth of blocks, C99 to 127.
const DEEPEST_CHAIN: usize = 8;

/// C99 promises 63 levels of parentheses.
const DEEPEST_EXPRESSION: usize = 48;

/// Makes a chain of `?:` that is stored or returned into a chain of `if`s, which may become a `switch`.
pub fn spread_choices(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, kind| match kind {
        StmtKind::Let(var, Some(value)) if is_chain(unit, &value) => {
            let place = builder.declare(var, None);
            spread(builder, &value, &|value| StmtKind::Assign(place.clone(), value));
        }
        StmtKind::Assign(place, value) if is_chain(unit, &value) => {
            spread(builder, &value, &|value| StmtKind::Assign(place.clone(), value));
        }
        StmtKind::Return(value) if is_chain(unit, &value) => spread(builder, &value, &StmtKind::Return),
        _ => builder.push(kind),
    });
}

fn is_chain(unit: &Unit, value: &Expr) -> bool {
    let is_choice = |value: &Expr| matches!(value.kind, ExprKind::If(..));
    let is_record = matches!(value.ty, Ty::Tuple(_) | Ty::Adt(_)) && !is_plain_enum(unit, &value.ty);
    is_choice(value) && (is_record || value.operands()[1..].iter().any(|branch| is_choice(branch)))
}

fn spread(builder: &mut Builder, value: &Expr, user: &dyn Fn(Expr) -> StmtKind) {
    let ExprKind::If(condition, then, otherwise) = &value.kind else { return builder.push(user(value.clone())) };
    let [then, otherwise] = [then, otherwise].map(|branch| builder.block(|builder| spread(builder, branch, user)));
    builder.push(StmtKind::If(condition.clone(), then, otherwise));
}

/// Names a part of each expression that nests too deeply for a compiler.
pub fn split_deep_expressions(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, mut kind| {
        if let StmtKind::Let(_, Some(value))
        | StmtKind::Assign(_, value)
        | StmtKind::Return(value)
        | StmtKind::If(value, ..) = &mut kind
        {
            *value = split(builder, value, 1);
        }
        builder.push(kind);
    });
}

/// A chain of operators or methods nests in its first operand, which is evaluated whatever the others are.
fn split(builder: &mut Builder, expr: &Expr, depth: usize) -> Expr {
    let is_link =
        matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Cast(..) | ExprKind::Call(..));
    if !is_link || !is_selectable(builder.unit, &expr.ty) {
        return expr.clone();
    }
    let mut is_first = true;
    let shallow = expr.map(&mut |operand| {
        if std::mem::take(&mut is_first) { split(builder, operand, depth + 1) } else { operand.clone() }
    });
    if depth.is_multiple_of(DEEPEST_EXPRESSION) { builder.bind("part", shallow) } else { shallow }
}

/// Where statements stand between `else` and the next `if`, each link nests in the one before. Makes the branches of a
/// long chain of those jump to its end instead.
pub fn flatten_chains(routine: &mut Routine) {
    let mut body = std::mem::take(&mut routine.body);
    flatten(routine, &mut body);
    routine.body = body;
}

fn flatten(routine: &mut Routine, block: &mut Block) {
    for stmt in block {
        if depth(stmt) > DEEPEST_CHAIN {
            let (label, mut flat) = (routine.label(), vec![stmt.clone()]);
            while let Some(Stmt { kind: StmtKind::If(_, then, otherwise), pos }) = flat.last_mut()
                && !otherwise.is_empty()
            {
                then.push(Stmt { kind: StmtKind::Break(label), pos: *pos });
                let rest = std::mem::take(otherwise);
                flat.extend(rest);
            }
            stmt.kind = StmtKind::Block(Some(label), flat);
        }
        stmt.kind.blocks_mut().into_iter().for_each(|inner| flatten(routine, inner));
    }
}

fn depth(mut link: &Stmt) -> usize {
    let mut depth = 0;
    while let StmtKind::If(_, _, otherwise) = &link.kind
        && let [before @ .., next] = &otherwise[..]
    {
        depth += usize::from(!before.is_empty());
        link = next;
    }
    depth
}
