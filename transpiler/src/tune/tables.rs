//! A loop that mixes one byte a round into a word, by shifts and exclusive ors alone, as every CRC does. Eight rounds
//! of it are one linear map of the word and the bytes, so they are a table lookup for each byte, all independent.

use super::bits::{Machine, inputs};
use super::blocks::{Plain, Shortcut};
use super::{cast, occurs};
use crate::exprs::element;
use crate::routine::Builder;
use std::sync::Arc;
use stipula_ir::*;

const BYTE: Ty = Ty::Int(IntTy::U8);
/// The inputs below this one are the word's bits; those of the bytes follow.
const FIRST_BYTE: u32 = 64;
const ROUNDS: u32 = 8;

/// The word after some rounds: the exclusive or of `constant`, and of `columns[n]` for each input `n` that is set.
struct Map {
    rounds: u32,
    columns: [u64; 128],
    constant: u64,
}

pub fn plan(unit: &Unit, plain: &Plain) -> Option<(&'static str, Shortcut<'static>)> {
    let [word] = plain.state.as_slice() else { return None };
    let byte = byte_of_round(plain)?;
    let mut machine = Machine::new(unit, plain.routines);
    machine.places.insert(word.clone(), inputs(0, word.ty.int()?.bits));
    let mut maps = Vec::new();
    for round in 0..ROUNDS {
        machine.places.insert(byte.clone(), inputs(FIRST_BYTE + 8 * round, 8));
        machine.run(&plain.body)?;
        let gather = |test: &dyn Fn(&super::bits::Bit) -> bool| -> u64 {
            machine.places[word].iter().rfold(0, |bits, bit| bits << 1 | u64::from(test(bit)))
        };
        let columns = std::array::from_fn(|input| gather(&|bit| bit.inputs >> input & 1 == 1));
        maps.push(Map { rounds: round + 1, columns, constant: gather(&|bit| bit.one) });
    }
    // Without feedback a compiler does as well by itself.
    maps[0].columns.iter().any(|column| column.count_ones() > 1).then_some(())?;
    maps.drain(1..maps.len() - 1);
    let shortcut = move |builder: &mut Builder, plain: &Plain| {
        let steps: Vec<Expr> = maps.iter().map(|map| apply(builder, plain, map, &byte)).collect();
        for (map, step) in maps.iter().zip(steps).rev() {
            plain.by_blocks(builder, map.rounds, |builder| builder.assign(&plain.state[0], step));
        }
    };
    Some(("The loop below, by tables that are computed from it: eight rounds at once, then one.", Box::new(shortcut)))
}

/// The element that each round reads, which depends on the counter and on nothing that the loop sets.
fn byte_of_round(plain: &Plain) -> Option<Expr> {
    let mut set = plain.state.clone();
    let mut loads = Vec::new();
    for stmt in &plain.body {
        stmt.visit(&mut |stmt| {
            let declared = match &stmt.kind {
                StmtKind::Let(var, _) | StmtKind::Call { result: Some(var), .. } => Some(*var),
                StmtKind::Loop(inner) if let LoopHead::Range(range) = &inner.head => Some(range.var),
                _ => None,
            };
            set.extend(declared.map(|var| Expr::new(ExprKind::Var(var), Ty::unit())));
        });
    }
    // A shortcut reads it in every round, so the loop must too: in a statement of its own, under no condition.
    for stmt in plain.body.iter().filter(|stmt| !matches!(stmt.kind, StmtKind::Loop(_))) {
        stmt.exprs().into_iter().for_each(|expr| super::selects::certain_loads(expr, &mut loads));
    }
    let is_set = |node: &Expr| -> bool { set.iter().any(|place| place.kind == node.kind) };
    loads.into_iter().find(|load| {
        load.ty == BYTE && !super::calls(load) && occurs(&plain.counter, load) && !load.any(&mut |node| is_set(node))
    })
}

/// The expression for a map. It declares the tables that it needs.
fn apply(builder: &mut Builder, plain: &Plain, map: &Map, byte: &Expr) -> Expr {
    let word = &plain.state[0];
    let shifted = |value: &Expr, op: BinaryOp, by: u32| -> Expr {
        let overflow = if op == BinaryOp::Shl { Overflow::Wrap } else { Overflow::Never };
        if by == 0 { value.clone() } else { value.binary(op, overflow, &Expr::int(by, Ty::Int(IntTy::U32))) }
    };
    let xor = |left: Expr, right: Expr| -> Expr { left.binary(BinaryOp::BitXor, Overflow::Never, &right) };
    // Bytes with the same effect share a lookup.
    let mut groups: Vec<([u64; 8], Expr)> = Vec::new();
    for (nth, columns) in (0..).zip(map.columns.as_chunks::<8>().0).filter(|(_, columns)| **columns != [0; 8]) {
        let source = match (8 * nth as u32).checked_sub(FIRST_BYTE) {
            Some(bits) => plain.in_round(byte, &builder.size(bits / 8)),
            None => cast(&shifted(word, BinaryOp::Shr, 8 * nth as u32), &BYTE),
        };
        match groups.iter_mut().find(|(known, _)| known == columns) {
            Some((_, earlier)) => *earlier = xor(earlier.clone(), source),
            None => groups.push((*columns, source)),
        }
    }
    let terms = groups.into_iter().rev().map(|(columns, source)| {
        let by = columns[0].trailing_zeros();
        if (0..8).all(|bit| Some(columns[bit as usize]) == 1u64.checked_shl(by + bit)) {
            return shifted(&cast(&source, &word.ty), BinaryOp::Shl, by);
        }
        let at = cast(&source, &plain.counter.ty);
        element(&table(builder, columns, &word.ty), &at)
    });
    let constant = Expr::new(ExprKind::Int(map.constant.into(), Radix::Hex), word.ty.clone());
    terms.chain((map.constant != 0).then(|| constant.clone())).reduce(xor).unwrap_or(constant)
}

/// The table with these columns, declared here unless this shortcut has it already.
fn table(builder: &mut Builder, columns: [u64; 8], entry: &Ty) -> Expr {
    let tables = &builder.routine.tuning.tables;
    let declared = builder.out.iter().find_map(|stmt| match stmt.kind {
        StmtKind::Let(var, _) if tables.get(&var) == Some(&columns) => Some(var),
        _ => None,
    });
    if let Some(var) = declared {
        return builder.routine.var(var);
    }
    let name = format!("table_{}", char::from(b'a' + builder.out.len() as u8));
    let var = builder.routine.temporary(&name, Ty::Array(Arc::new(entry.clone()), 256));
    builder.routine.tuning.tables.insert(var, columns);
    builder.declare(var, None)
}
