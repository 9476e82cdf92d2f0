//! Turns the jumps out of inlined code into `else`, `break` and `continue`, and takes away the blocks that none leaves.

use stipula_ir::*;

pub(super) fn straighten(block: &mut Block) {
    straighten_before(block, &[]);
}

fn count(block: &[Stmt], test: &dyn Fn(&Stmt) -> bool) -> usize {
    let mut found = 0;
    block.iter().for_each(|stmt| stmt.visit(&mut |stmt| found += usize::from(test(stmt))));
    found
}

pub(super) fn has_checks(block: &[Stmt]) -> bool {
    count(block, &|stmt| !stmt.checks().is_empty()) > 0
}

fn leaves(stmt: &Stmt, labels: &[Label]) -> bool {
    matches!(stmt.kind, StmtKind::Break(label) if labels.contains(&label))
}

/// Whether control can reach the end of a block.
fn finishes(block: &[Stmt]) -> bool {
    block.last().is_none_or(|last| match &last.kind {
        StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Unreachable => false,
        StmtKind::If(_, then, otherwise) => finishes(then) || finishes(otherwise),
        _ => true,
    })
}

fn redirect(block: &mut Block, from: Label, to: &StmtKind) {
    for stmt in block {
        if leaves(stmt, &[from]) {
            stmt.kind = to.clone();
        }
        blocks_mut(stmt).into_iter().for_each(|inner| redirect(inner, from, to));
    }
}

/// `ends` are the labels of the blocks that end where this one does.
fn straighten_before(block: &mut Block, ends: &[Label]) {
    let mut rest: Block = std::mem::take(block).into_iter().rev().collect();
    while let Some(mut stmt) = rest.pop() {
        let here = if rest.is_empty() { ends } else { &[] };
        match &mut stmt.kind {
            StmtKind::Break(label) if here.contains(label) => continue,
            // Each check must stay, so that the prover gives it a verdict.
            StmtKind::If(test, then, otherwise) if let Some(holds) = test.as_bool() => {
                let (taken, skipped) = if holds { (then, otherwise) } else { (otherwise, then) };
                if !has_checks(skipped) && (finishes(taken) || !has_checks(&rest)) {
                    rest.truncate(if finishes(taken) { rest.len() } else { 0 });
                    rest.extend(taken.drain(..).rev());
                    continue;
                }
            }
            StmtKind::If(_, then, otherwise) => {
                if !rest.is_empty() && then.last().is_some_and(|last| leaves(last, ends)) && finishes(otherwise) {
                    otherwise.extend(rest.drain(..).rev());
                }
                let here = if rest.is_empty() { ends } else { &[] };
                [&mut *then, &mut *otherwise].into_iter().for_each(|side| straighten_before(side, here));
                if then.is_empty() && otherwise.is_empty() {
                    continue;
                }
            }
            StmtKind::Block(Some(label), inner) => {
                straighten_before(inner, &[here, &[*label]].concat());
                if count(inner, &|stmt| leaves(stmt, &[*label])) == 0 {
                    block.append(inner);
                    continue;
                }
            }
            StmtKind::Loop(repeat) => straighten_loop(repeat, here),
            _ => blocks_mut(&mut stmt).into_iter().for_each(|inner| straighten_before(inner, here)),
        }
        block.push(stmt);
    }
}

fn straighten_loop(repeat: &mut Loop, ends: &[Label]) {
    fn continue_from(block: &mut Block, label: Label) {
        let Some(last) = block.last_mut() else { return };
        if let StmtKind::Block(Some(own), inner) = &mut last.kind {
            redirect(inner, *own, &StmtKind::Continue(label));
        }
        if !matches!(last.kind, StmtKind::Loop(_)) {
            blocks_mut(last).into_iter().for_each(|inner| continue_from(inner, label));
        }
    }
    ends.iter().for_each(|end| redirect(&mut repeat.body, *end, &StmtKind::Break(repeat.label)));
    continue_from(&mut repeat.body, repeat.label);
    straighten(&mut repeat.body);
    if let LoopHead::While(before, _) = &mut repeat.head {
        // The test and the body may name what is declared after an exit that is always taken.
        let mut straight = before.clone();
        straighten(&mut straight);
        if finishes(&straight) {
            *before = straight;
        }
    }
}
