//! Tells a compiler which innermost loops to unroll.

use super::analysis::{BYTE, Facts, constant_items, has_node, is_loop, size};
use crate::code::*;
use crate::exprs::opposite;
use crate::interval::Intervals;
use num_traits::ToPrimitive;

/// As [`size`] counts: the largest body that is unrolled a few times, and the most code that a whole loop may become.
const SMALL: usize = 160;
const WHOLE: usize = 8000;
const MOST_ROUNDS: u32 = 80;
const FEW_ROUNDS: u32 = 16;
/// A round that reads so many bytes compares words.
const TWO_WORDS: usize = 16;

/// The routine `is_hot` if a loop or a recursion calls it.
pub fn choose(unit: &Unit, routine: &mut Routine, is_hot: bool) {
    let known = &Facts::of(unit, routine).proven;
    Place { known, is_hot, is_in_vector: false }.block(&mut routine.body);
}

/// Where code stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    known: &'a Intervals<'a>,
    is_hot: bool,
    /// A loop around it is to be vectorised.
    is_in_vector: bool,
}

impl Place<'_> {
    fn block(self, block: &mut Block) {
        for stmt in block {
            let inner = match &stmt.kind {
                StmtKind::Loop(repeat) => Place { is_hot: true, is_in_vector: repeat.pace.is_vector(), ..self },
                _ => self,
            };
            stmt.kind.blocks_mut().into_iter().for_each(|block| inner.block(block));
            self.stmt(stmt);
        }
    }

    fn stmt(self, stmt: &mut Stmt) {
        let whole = std::slice::from_ref(&*stmt);
        let StmtKind::Loop(repeat) = &stmt.kind else { return };
        let unrolled = if stmt.blocks().into_iter().any(|inner| contains(inner, &is_loop)) {
            None
        } else {
            times(repeat, whole, self)
        };
        if let StmtKind::Loop(repeat) = &mut stmt.kind {
            repeat.unrolled = unrolled;
            // gcc unrolls a loop by its first test alone.
            if let LoopHead::While(_, test) = &mut repeat.head
                && let ExprKind::And(first, second) = test.kind.clone()
                && unrolled > Some(1)
            {
                let exit = vec![Stmt { kind: StmtKind::Break(repeat.label), pos: stmt.pos }];
                repeat
                    .body
                    .insert(0, Stmt { kind: StmtKind::If(opposite(&second), exit, Block::new()), pos: stmt.pos });
                *test = first;
            }
        }
    }
}

/// Whether each round only waits for the product of the last. To unroll it would cost a short loop, and save nothing.
fn is_hash(repeat: &Loop) -> bool {
    let multiplies = |kind: &StmtKind| {
        let StmtKind::Assign(state, next) = kind else { return false };
        next.any(&mut |node| matches!(node.kind, ExprKind::Binary(BinaryOp::Mul, ..)) && node.has_part(state))
    };
    !repeat.pace.is_vector() && matches!(repeat.body.last(), Some(last) if multiplies(&last.kind))
}

fn times(repeat: &Loop, whole: &[Stmt], Place { known, is_hot, is_in_vector }: Place) -> Option<u32> {
    let calls = |kind: &StmtKind| {
        matches!(kind, StmtKind::Call { .. })
            || matches!(kind, StmtKind::Memory(op) if !matches!(op, MemoryOp::StoreWord(..)))
    };
    let leaves_early = contains(&repeat.body, &|kind| matches!(kind, StmtKind::Break(_) | StmtKind::Return(_)));
    let (size, range) = (size(whole), if let LoopHead::Range(range) = &repeat.head { Some(range) } else { None });
    let rounds = range.and_then(Range::rounds);
    // A loop that stops at a byte reads a token, and most of those are short.
    let mut bytes = 0;
    visit(whole, &mut |stmt| {
        let mut count = |node: &Expr| bytes += usize::from(node.ty == BYTE && matches!(node.kind, ExprKind::Index(..)));
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut count));
    });
    let is_token = is_hot && (leaves_early || range.is_none()) && (1..TWO_WORDS).contains(&bytes);
    // So are most walks along a chain, whose every step waits for a load.
    let first_test = |test: &Expr| if let ExprKind::And(first, _) = &test.kind { first.clone() } else { test.clone() };
    let is_walk = is_hot
        && matches!(&repeat.head, LoopHead::While(_, test) if first_test(test).any(&mut |node| matches!(node.kind, ExprKind::Index(..))));
    // Laid end to end, the rounds over a short constant text are decided while compiling.
    let is_own_item = |node: &Expr| matches!(&node.kind, ExprKind::Index(text, at) if at.as_var() == range.map(|range| range.var) && constant_items(known.unit, text).is_some());
    let is_spelled_out = || range.is_some() && has_node(&repeat.body, &is_own_item);
    let most = range.and_then(|range| known.of(&range.high.exact(BinaryOp::Sub, &range.low))?.high.to_u32());
    match rounds {
        Some(rounds @ ..=FEW_ROUNDS) if rounds as usize * size <= WHOLE && (is_in_vector || is_spelled_out()) => {
            Some(rounds)
        }
        // Each round then has a branch of its own, which a processor learns better.
        Some(rounds @ ..=FEW_ROUNDS) if leaves_early && rounds as usize * size <= WHOLE / 2 => Some(rounds),
        None if most.is_some_and(|most| most <= FEW_ROUNDS) => None,
        _ if repeat.pace == Pace::Remainder || is_token || is_walk || contains(&repeat.body, &calls) => None,
        // gcc would lay these rounds end to end before it looks for vectors.
        Some(rounds) if repeat.pace.is_vector() => (8..=16).contains(&rounds).then_some(1),
        Some(rounds) if rounds <= MOST_ROUNDS && rounds as usize * size <= WHOLE && !leaves_early => Some(rounds),
        _ if is_hash(repeat) => None,
        _ if size <= SMALL / 3 => Some(8),
        _ if size <= SMALL || (repeat.pace.is_vector() && size <= 2 * SMALL) => Some(4),
        _ => None,
    }
}
