//! For Microsoft's compiler, which has no attribute that frees a variable when a trap unwinds past it. What follows such a
//! variable in its block goes between two macros, which make a `__try` and its `__finally` of it.

use crate::c::{Block, Declaration, Expr, Stmt};

pub fn guard_owners(block: &mut Block) {
    let mut ends = Vec::new();
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().into_iter().for_each(guard_owners);
        let end = match &stmt {
            Stmt::Declare(Declaration { local, cleanup: Some(drop), .. }) => {
                Some(Expr::call("STP_END_GUARD", [Expr::call(drop, [Expr::Local(*local).prefix("&")])]))
            }
            _ => None,
        };
        block.push(stmt);
        block.extend(end.is_some().then(|| Stmt::Expr(Expr::call("STP_GUARD", []))));
        ends.extend(end.map(Stmt::Expr));
    }
    block.extend(ends.into_iter().rev());
}
