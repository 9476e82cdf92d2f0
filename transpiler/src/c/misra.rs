//! Respells a function for those rules of MISRA C:2012 that need no types. Its meaning stays the same.

use super::layout::precedence;
use super::{Block, Declaration, Expr, Function, Local, LocalId, Stmt};

pub fn respell(function: &mut Function) {
    let Some(body) = &mut function.body else { return };
    // Rule 17.8: a parameter is not changed. A variable takes its place.
    let mut copies = Vec::new();
    for (param, ty) in function.params.iter_mut().filter(|(param, _)| is_changed(body, *param)) {
        let given = function.locals[param.0].clone();
        function.locals[param.0] = Local { name: format!("{}_now", given.name), from_source: false, optional: false };
        function.locals.push(given);
        let local = std::mem::replace(param, LocalId(function.locals.len() - 1));
        copies.push(Stmt::Declare(Declaration {
            local,
            ty: ty.clone(),
            value: Some(Expr::Local(*param)),
            cleanup: None,
        }));
    }
    let start = usize::from(matches!(body.first(), Some(Stmt::Line(..))));
    body.splice(start..start, copies);
    block(body);
}

fn assigns(op: &str) -> bool {
    op.ends_with('=') && !["==", "!=", "<=", ">="].contains(&op)
}

fn is_changed(block: &mut Block, local: LocalId) -> bool {
    let changes = |expr: &Expr| match expr {
        Expr::Binary(op, place, _) if assigns(op) => **place == Expr::Local(local),
        Expr::Postfix(_, place) | Expr::Prefix("--" | "++", place) => **place == Expr::Local(local),
        _ => false,
    };
    block.iter_mut().any(|stmt| {
        stmt.exprs().into_iter().any(|expr| expr.any(&changes))
            || stmt.blocks_mut().into_iter().any(|inner| is_changed(inner, local))
    })
}

fn block(stmts: &mut Block) {
    for stmt in stmts {
        let exprs = match stmt {
            Stmt::Declare(declaration) => declaration.value.iter_mut().collect(),
            Stmt::Expr(expr) | Stmt::If(expr, ..) | Stmt::Switch(expr, _) => vec![expr],
            Stmt::While(expr, _) | Stmt::Return(expr) => expr.iter_mut().collect(),
            Stmt::For(head, _) => {
                head.counter.value.iter_mut().chain(&mut head.condition).chain(&mut head.step).collect()
            }
            _ => Vec::new(),
        };
        exprs.into_iter().for_each(expr);
        // Rule 15.7: a chain of `else if` ends in `else`.
        if let Stmt::If(_, _, otherwise) = stmt
            && let [before @ .., Stmt::If(_, _, last)] = &mut otherwise[..]
            && before.iter().all(|stmt| matches!(stmt, Stmt::Line(..)))
            && last.is_empty()
        {
            last.push(Stmt::Comment("Nothing is to be done."));
        }
        stmt.blocks_mut().into_iter().for_each(block);
    }
}

fn expr(node: &mut Expr) {
    let own = precedence(node);
    // Rule 12.1: precedence is explicit.
    let operand = |inner: &mut Expr| {
        expr(inner);
        let written = if let Expr::Constant(written, _) = &*inner { written } else { &*inner };
        if matches!(written, Expr::Binary(..) | Expr::Conditional(..)) && precedence(written) != own {
            *inner = Expr::Grouped(Box::new(inner.clone()));
        }
    };
    match node {
        Expr::Atom(text) if text.starts_with('"') => *text = with_ended_escapes(text),
        Expr::Atom(_) | Expr::Local(_) | Expr::Type(_) => {}
        Expr::Binary(op, left, right) if assigns(op) => [left, right].into_iter().for_each(|side| expr(side)),
        Expr::Binary(_, left, right) => [left, right].into_iter().for_each(|side| operand(side)),
        Expr::Conditional(test, then, otherwise) => [test, then, otherwise].into_iter().for_each(|side| operand(side)),
        Expr::Index(base, index) => [base, index].into_iter().for_each(|side| expr(side)),
        Expr::Call(callee, args) => [&mut **callee].into_iter().chain(args).for_each(expr),
        Expr::Braces(items) => items.iter_mut().for_each(|(_, item)| expr(item)),
        Expr::Constant(inner, _) | Expr::Grouped(inner) | Expr::Member(inner, _) => expr(inner),
        Expr::Prefix(_, inner) | Expr::Postfix(_, inner) | Expr::Cast(_, inner) => expr(inner),
    }
}

/// Rule 4.1: an octal escape is followed by another escape, or by the end of its literal.
fn with_ended_escapes(literal: &str) -> String {
    let (mut text, mut rest) = (String::new(), literal);
    while let Some((before, escape)) = rest.split_once('\\') {
        let is_octal = escape.starts_with(|first: char| first.is_ascii_digit());
        let (escape, after) = escape.split_at(if is_octal { 3 } else { 1 });
        let gap = if is_octal && !after.starts_with(['\\', '"']) { "\" \"" } else { "" };
        text.extend([before, "\\", escape, gap]);
        rest = after;
    }
    text + rest
}
