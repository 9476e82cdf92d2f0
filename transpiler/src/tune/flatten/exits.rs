//! Lays a test that leaves on one side flat: the exit stands in an `if` of its own, and the other side follows it.

use crate::code::*;
use crate::exprs::opposite;

pub fn flatten_exits(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, kind| match kind {
        StmtKind::If(test, then, otherwise) if leaves(&then) != leaves(&otherwise) => {
            let (test, exit, rest) =
                if leaves(&then) { (test, then, otherwise) } else { (opposite(&test), otherwise, then) };
            builder.push(StmtKind::If(test, exit, Block::new()));
            builder.out.extend(rest);
        }
        StmtKind::Loop(mut repeat) if matches!(&repeat.head, LoopHead::While(before, _) if !before.is_empty()) => {
            let endless = LoopHead::While(Block::new(), Expr::bool(true));
            repeat.body = round(&repeat, builder.pos);
            builder.push(StmtKind::Loop(Box::new(Loop { head: endless, ..*repeat })));
        }
        _ => builder.push(kind),
    });
}

/// The statements of one round of a `while` loop, its test among them.
pub fn round(repeat: &Loop, pos: Pos) -> Block {
    let LoopHead::While(before, test) = &repeat.head else { return repeat.body.clone() };
    let exit = StmtKind::If(opposite(test), vec![Stmt { kind: StmtKind::Break(repeat.label), pos }], Block::new());
    [before.clone(), vec![Stmt { kind: exit, pos }], repeat.body.clone()].concat()
}

/// Makes the exit that begins an endless loop its test again.
pub fn restore_heads(routine: &mut Routine) {
    visit_mut(&mut routine.body, &mut |kind| {
        if let StmtKind::Loop(repeat) = kind
            && let LoopHead::While(before, head) = &mut repeat.head
            && before.is_empty()
            && head.as_bool() == Some(true)
            && let Some(StmtKind::If(test, exit, rest)) = repeat.body.first().map(|first| &first.kind)
            && rest.is_empty()
            && matches!(exit[..], [Stmt { kind: StmtKind::Break(label), .. }] if label == repeat.label)
        {
            *head = opposite(test);
            repeat.body.remove(0);
        }
    });
}
