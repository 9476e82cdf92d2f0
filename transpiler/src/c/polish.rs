//! The idioms that only C has: no `else` after a jump, and `(void)` for what nothing reads.

use super::{Block, Declaration, Expr, Function, LocalId, Stmt, Type};

pub fn polish(function: &mut Function) {
    let Some(body) = &mut function.body else { return };
    shape(body);
    let count = function.locals.len();
    let mut reads = count_reads(body, count);
    // Leaving out a variable can leave the one that it was copied from unread.
    while remove_unread(body, &|local| function.locals[local.0].optional && reads[local.0] == 0) {
        reads = count_reads(body, count);
    }
    let is_unread = |local: LocalId| reads[local.0] == 0;
    mark_unread(body, &is_unread);
    let start = usize::from(matches!(body.first(), Some(Stmt::Line(..))));
    let params = function.params.iter().map(|(local, _)| *local);
    body.splice(start..start, params.filter(|local| is_unread(*local)).map(Expr::Local).map(discard));
}

fn shape(block: &mut Block) {
    let mut pending: Block = std::mem::take(block).into_iter().rev().collect();
    while let Some(mut stmt) = pending.pop() {
        // A jump may not enter the scope of a variable that has a cleanup.
        if let Stmt::If(_, then, otherwise) = &mut stmt
            && then.last().is_some_and(Stmt::is_jump)
            && !otherwise.iter().any(|stmt| matches!(stmt, Stmt::Declare(Declaration { cleanup: Some(_), .. })))
        {
            pending.extend(otherwise.drain(..).rev());
        }
        stmt.blocks_mut().into_iter().for_each(shape);
        block.push(stmt);
    }
}

/// The place that a statement stores to, with what it stores.
fn store(stmt: &Stmt) -> Option<(&Expr, Option<&Expr>)> {
    match stmt {
        Stmt::Expr(Expr::Binary(op, place, value)) if op.ends_with('=') => Some((place, Some(value))),
        Stmt::Expr(Expr::Postfix(_, place)) => Some((place, None)),
        _ => None,
    }
}

/// How often each variable is read, as compilers count for their warnings: to store in it, or in a part, is no read.
fn count_reads(body: &mut Block, locals: usize) -> Vec<usize> {
    fn read(expr: &Expr, reads: &mut [usize]) {
        if let Expr::Local(local) = expr {
            reads[local.0] += 1;
        }
        expr.operands().into_iter().for_each(|operand| read(operand, reads));
    }
    fn write(place: &Expr, reads: &mut [usize], arrays: &[bool]) {
        match place {
            Expr::Local(_) => {}
            Expr::Member(base, name) if name != "ptr" => write(base, reads, arrays),
            Expr::Index(base, index) if !matches!(**base, Expr::Local(local) if !arrays[local.0]) => {
                write(base, reads, arrays);
                read(index, reads);
            }
            _ => read(place, reads),
        }
    }
    fn walk(block: &mut Block, reads: &mut [usize], arrays: &mut [bool]) {
        for stmt in block {
            if let Stmt::Declare(declaration) = stmt {
                arrays[declaration.local.0] = matches!(declaration.ty, Type::Array(..));
            }
            match store(stmt) {
                Some((place, value)) => {
                    write(place, reads, arrays);
                    value.into_iter().for_each(|value| read(value, reads));
                }
                None => stmt.exprs().into_iter().for_each(|expr| read(expr, reads)),
            }
            stmt.blocks_mut().into_iter().for_each(|block| walk(block, reads, arrays));
        }
    }
    let mut reads = vec![0; locals];
    walk(body, &mut reads, &mut vec![false; locals]);
    reads
}

/// Returns whether there was anything to remove.
fn remove_unread(block: &mut Block, is_unread: &dyn Fn(LocalId) -> bool) -> bool {
    let before = block.len();
    block.retain(|stmt| match (stmt, store(stmt)) {
        (Stmt::Declare(Declaration { local, .. }), _) | (_, Some((Expr::Local(local), _))) => !is_unread(*local),
        _ => true,
    });
    let inner = block.iter_mut().flat_map(Stmt::blocks_mut);
    inner.fold(false, |removed, inner| remove_unread(inner, is_unread) | removed) || block.len() < before
}

fn mark_unread(block: &mut Block, is_unread: &dyn Fn(LocalId) -> bool) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().into_iter().for_each(|inner| mark_unread(inner, is_unread));
        let mark = match &stmt {
            // To read a variable that has no value yet is undefined, even if the value is discarded.
            Stmt::Declare(Declaration { local, value: None, .. }) if is_unread(*local) => {
                Some(Expr::Local(*local).prefix("&"))
            }
            Stmt::Declare(Declaration { local, .. }) if is_unread(*local) => Some(Expr::Local(*local)),
            _ => None,
        };
        block.push(stmt);
        block.extend(mark.map(discard));
    }
}

fn discard(value: Expr) -> Stmt {
    Stmt::Expr(value.cast(Type::void()))
}
