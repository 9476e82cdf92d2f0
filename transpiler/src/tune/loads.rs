//! Reads memory once where a C compiler would read it again after each store, since it cannot know that the store is to
//! another place: before a loop that does not change it, or where a run of statements first needs it.

use super::analysis::{Access, Facts, all, certain_places, declared_in, has_node, is_loop, is_word, wrapping};
use crate::code::*;
use std::collections::BTreeSet;

/// The most values that are read before one loop. One that is left could keep a loop from being vectorised.
const MOST_HOISTED: usize = 6;
const MOST_FOR_VECTORS: usize = 32;
/// How many statements ahead a load is looked for.
const REACH: usize = 16;

pub fn keep(unit: &Unit, routine: &mut Routine, is_hot: bool) {
    let facts = Facts::of(unit, routine);
    let mut body = std::mem::take(&mut routine.body);
    share(&facts, &mut Builder::new(unit, routine), &mut body, is_hot);
    routine.body = body;
    let facts = Facts::of(unit, routine);
    Builder::new(unit, routine).expand(&mut |builder, kind| {
        let mut whole = [Stmt { kind, pos: builder.pos }];
        hoist(&facts, builder, &mut whole);
        builder.out.extend(whole);
    });
}

/// `expr`, with what `f` has in place of each value that it reads from memory. `is_read` is false for a place that is
/// only found.
fn with_loads(expr: &Expr, is_read: bool, f: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
    let is_scalar = is_word(&expr.ty) || matches!(expr.ty, Ty::Float(_));
    if let Some(value) = (is_read && is_scalar && is_in_sequence(expr)).then(|| f(expr)).flatten() {
        return value;
    }
    let found = match &expr.kind {
        ExprKind::Borrow(place) | ExprKind::Len(place) => Some(place),
        _ => expr.whole(),
    };
    let mut nth = 0;
    expr.map(&mut |operand| {
        nth += 1;
        let is_found = nth == 1 && found.is_some();
        // To find an element of a `Vec`, or its length, reads the head of the `Vec`.
        let reads_head = match expr.kind {
            ExprKind::Index(..) | ExprKind::Window { .. } => is_found,
            ExprKind::Len(_) => is_read,
            _ => false,
        };
        let head = (reads_head && matches!(operand.ty, Ty::Vec(_)) && is_in_sequence(operand)).then(|| f(operand));
        head.flatten().unwrap_or_else(|| with_loads(operand, !is_found, f))
    })
}

/// Likewise for a statement's own expressions. Only plain statements are looked into.
pub fn map_loads(kind: &mut StmtKind, f: &mut dyn FnMut(&Expr) -> Option<Expr>) {
    match kind {
        StmtKind::Assign(place, value) => (*place, *value) = (with_loads(place, false, f), with_loads(value, true, f)),
        StmtKind::Let(_, Some(value)) | StmtKind::If(value, ..) | StmtKind::Check(Check { condition: value, .. }) => {
            *value = with_loads(value, true, f)
        }
        StmtKind::Loop(repeat) => {
            if let LoopHead::While(_, test) = &mut repeat.head {
                *test = with_loads(test, true, f);
            }
        }
        _ => {}
    }
}

/// Whether a place is an element, or a field of one, of what is no constant.
fn is_in_sequence(place: &Expr) -> bool {
    let mut parts = std::iter::successors(Some(place), |part| part.whole());
    place.is_place()
        && parts.clone().any(|part| matches!(part.kind, ExprKind::Index(..)))
        && !parts.any(|part| matches!(part.kind, ExprKind::Const(_)))
}

/// What reads a scalar, or the head of a `Vec`.
fn reading(unit: &Unit, place: &Expr) -> Expr {
    if let Ty::Vec(_) = place.ty { crate::exprs::len(unit, place) } else { place.clone() }
}

fn stores(block: &[Stmt]) -> bool {
    contains(block, &|kind| {
        matches!(kind, StmtKind::Call { .. })
            || kind.targets().iter().any(|target| is_in_sequence(target) || target.root().is_none())
    })
}

/// Reads before an innermost loop what it does not change.
fn hoist(facts: &Facts, builder: &mut Builder, whole: &mut [Stmt; 1]) {
    let StmtKind::Loop(repeat) = &whole[0].kind else { return };
    let is_nest = whole[0].blocks().into_iter().any(|inner| contains(inner, &is_loop));
    if is_nest || repeat.pace == Pace::Remainder || !stores(whole) {
        return;
    }
    let most = if repeat.pace.is_vector() { MOST_FOR_VECTORS } else { MOST_HOISTED };
    let (writes, mut unknown) = (facts.aliases.writes(whole), declared_in(whole));
    unknown.extend(&facts.unset);
    let mut hoisted: Vec<(Expr, Expr)> = Vec::new();
    visit_mut(whole, &mut |kind| {
        map_loads(kind, &mut |place| {
            if let Some((_, copy)) = hoisted.iter().find(|(own, _)| own == place) {
                return Some(copy.clone());
            }
            (hoisted.len() < most && is_invariant(facts, place, &unknown, &writes)).then_some(())?;
            let copy = read_ahead(facts, builder, "fixed", place)?;
            hoisted.push((place.clone(), copy.clone()));
            Some(copy)
        })
    });
}

fn is_invariant(facts: &Facts, place: &Expr, unknown: &BTreeSet<VarId>, writes: &[Access]) -> bool {
    // A compiler keeps such an element of a variable in a register.
    let is_register = place.root().is_some()
        && !place.any(&mut |node| matches!(node.ty, Ty::Vec(_)) || node.as_var().is_some_and(|_| node.ty.is_integer()));
    // Nothing is moved or freed through a shallow copy.
    let has_owners = place.ty.element().is_some_and(|item| facts.unit.owns_heap(item));
    !is_register
        && !has_owners
        && !place.any(&mut |node| node.as_var().is_some_and(|var| unknown.contains(&var)))
        && facts.aliases.outlasts(&reading(facts.unit, place), writes)
}

/// A variable with the value of a place, if that exists. Where it does not, the loop does not read it.
pub fn read_ahead(facts: &Facts, builder: &mut Builder, name: &str, place: &Expr) -> Option<Expr> {
    // The premise of a division by a variable asks for more than the division does.
    let divides = |node: &Expr| {
        use BinaryOp::*;
        matches!(&node.kind, ExprKind::Binary(Div | Rem | DivEuclid | RemEuclid, _, _, by) if by.as_int().is_none())
    };
    let mut premises = Vec::new();
    let total = wrapping(facts, place, &|_| false, &mut premises).filter(|_| !place.any(&mut |node| divides(node)))?;
    let var = builder.routine.view(name, place.ty.clone());
    if premises.is_empty() {
        return Some(builder.declare(var, Some(total)));
    }
    let copy = builder.declare(var, Some(place.with(ExprKind::Blank)));
    builder.when(all(&premises), |builder| builder.assign(&copy, total));
    Some(copy)
}

/// Names each scalar that a statement is sure to read, and that is read again after a store to another place.
fn share(facts: &Facts, builder: &mut Builder, block: &mut Block, is_hot: bool) {
    let mut at = 0;
    while at < block.len() {
        let places = if is_hot { sure_loads(&mut block[at].kind) } else { Vec::new() };
        let reach = block.len().min(at + REACH);
        let shared = places.into_iter().rev().find_map(|place| Some((span(facts, &place, &block[at..reach])?, place)));
        if let Some((count, place)) = shared {
            let var = builder.routine.temporary("loaded", place.ty.clone());
            let copy = builder.routine.var(var);
            visit_mut(&mut block[at..at + count], &mut |kind| {
                map_loads(kind, &mut |own| (*own == place).then(|| copy.clone()))
            });
            block.insert(at, Stmt { kind: StmtKind::Let(var, Some(place)), pos: block[at].pos });
        } else {
            let is_hot = is_hot || is_loop(&block[at].kind);
            block[at].kind.blocks_mut().into_iter().for_each(|inner| share(facts, builder, inner, is_hot));
        }
        at += 1;
    }
}

/// Each comes before those in its index.
fn sure_loads(kind: &mut StmtKind) -> Vec<Expr> {
    let (mut certain, mut loads) = (Vec::new(), Vec::new());
    if !is_loop(kind) {
        kind.exprs().into_iter().for_each(|expr| certain_places(expr, &mut certain));
    }
    map_loads(kind, &mut |place| {
        loads.extend((certain.contains(place) && !matches!(place.ty, Ty::Vec(_))).then(|| place.clone()));
        None
    });
    loads
}

/// How many statements read the value that a place has before them, if one does so after a store.
fn span(facts: &Facts, place: &Expr, stmts: &[Stmt]) -> Option<usize> {
    let reads = |stmt: &[Stmt]| has_node(stmt, &|node| node == place);
    let last = stmts.chunks(1).rposition(reads)?;
    let (mut count, mut has_stored, mut gains) = (0, false, false);
    for stmt in stmts[..=last].chunks(1) {
        let (lasts, is_nest) =
            (facts.aliases.outlasts(place, &facts.aliases.writes(stmt)), !stmt[0].blocks().is_empty());
        // A statement that holds no others reads before it writes.
        if lasts || !is_nest {
            count += 1;
            gains |= (has_stored || (is_nest && stores(stmt))) && reads(stmt);
        }
        if !lasts {
            break;
        }
        has_stored |= stores(stmt);
    }
    gains.then_some(count)
}
