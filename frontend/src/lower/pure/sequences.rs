//! A `Vec` that a clause builds is never made. It is known by its pieces, and each use of it becomes one of theirs.

use crate::lower::fold::{self, select};
use crate::lower::{Lowerer, cast, record};
use stipula_ir::*;

/// The pieces of a `Vec` that is being built, which a record of them stands for.
fn pieces(value: &Expr) -> Option<&[Expr]> {
    match (&value.kind, &value.ty) {
        (ExprKind::Record(_, pieces), Ty::Vec(_)) => Some(pieces),
        (ExprKind::Deref(inner) | ExprKind::Borrow(inner), _) => pieces(inner),
        (ExprKind::Window { base, start, len }, _) if is_whole(base, start, len) => pieces(base),
        _ => None,
    }
}

fn is_whole(base: &Expr, start: &Expr, len: &Expr) -> bool {
    start.as_int() == Some(&BigInt::ZERO) && matches!(&len.kind, ExprKind::Len(own) if own == base)
}

fn is_built(value: &Expr) -> bool {
    matches!((&value.kind, &value.ty), (ExprKind::Record(..), Ty::Vec(_)))
}

/// A `Vec` with a sequence after it.
pub fn joined(items: &Expr, more: &Expr) -> Expr {
    let of = |value: &Expr| match &value.kind {
        ExprKind::Array(elements) if elements.is_empty() => Vec::new(),
        _ => pieces(value).map_or_else(|| vec![value.clone()], <[Expr]>::to_vec),
    };
    record(&items.ty, 0, [of(items), of(more)].concat())
}

impl Lowerer<'_, '_> {
    /// A whole clause, with no `Vec` that it builds.
    pub(in crate::lower) fn without_built(&mut self, clause: Expr) -> Expr {
        if !clause.any(&mut is_built) {
            return clause;
        }
        let flat = self.flattened(&clause);
        if flat.any(&mut is_built) {
            let help = "compare it, index it, slice it, or take its length; a spec function takes the pieces apart";
            self.error("impure-clause", "a clause cannot use a `Vec` that it has built in this way", help);
        }
        flat
    }

    fn flattened(&self, expr: &Expr) -> Expr {
        match &expr.kind {
            _ if !expr.any(&mut is_built) => expr.clone(),
            ExprKind::Let(var, value, rest) if pieces(value).is_some() => {
                self.flattened(&fold::substituted(rest, &mut |own| (own == *var).then(|| value.clone())))
            }
            ExprKind::Len(whole) if let Some(all) = pieces(whole) => {
                cast(Overflow::Saturate, &self.ends(all)[all.len()], &expr.ty)
            }
            ExprKind::Index(whole, at) if let Some(all @ [_, ..]) = pieces(whole) => {
                let (ends, at) = (self.ends(all), self.flattened(at));
                let element = |nth: usize| {
                    fold::index(&self.flattened(&all[nth]), &self.position(&at.exact(BinaryOp::Sub, &ends[nth])))
                };
                (0..all.len() - 1).rfold(element(all.len() - 1), |later, nth| {
                    select(&at.compare(CompareOp::Lt, &ends[nth + 1]), &element(nth), &later)
                })
            }
            ExprKind::Compare(op @ (CompareOp::Eq | CompareOp::Ne), left, right)
                if let Some((all, other)) =
                    self.sliced(left).map(|all| (all, right)).or_else(|| Some((self.sliced(right)?, left))) =>
            {
                let same = self.flattened(&self.equals(&all, other));
                if *op == CompareOp::Eq { same } else { same.negated() }
            }
            _ => expr.map(&mut |operand| self.flattened(operand)),
        }
    }

    /// The pieces of a built `Vec`, or of a sub-slice of one.
    fn sliced(&self, value: &Expr) -> Option<Vec<Expr>> {
        let (None, ExprKind::Window { base, start, len }) = (pieces(value), &value.kind) else {
            return pieces(value).map(<[Expr]>::to_vec);
        };
        let (all, end) = (pieces(base)?, start.exact(BinaryOp::Add, len));
        let part = |(piece, before): (&Expr, Expr)| {
            let [from, to] = [start, &end].map(|at| {
                let own = at.exact(BinaryOp::Sub, &before).exact(BinaryOp::Max, &Expr::int(0, Ty::Exact));
                self.position(&own.exact(BinaryOp::Min, &self.len(piece)))
            });
            self.between(piece, &from, &to)
        };
        Some(all.iter().zip(self.ends(all)).map(part).collect())
    }

    fn equals(&self, all: &[Expr], other: &Expr) -> Expr {
        let ends = self.ends(all);
        let same = |(piece, start): (&Expr, &Expr)| match &piece.kind {
            ExprKind::Array(only) if only.len() == 1 => {
                fold::index(other, &self.position(start)).compare(CompareOp::Eq, &only[0])
            }
            _ => self.window(other, &self.position(start), &self.len(piece)).compare(CompareOp::Eq, piece),
        };
        all.iter().zip(&ends).map(same).fold(self.len(other).compare(CompareOp::Eq, &ends[all.len()]), |a, b| a.and(&b))
    }

    /// Where each piece starts, and where the last ends.
    fn ends(&self, all: &[Expr]) -> Vec<Expr> {
        let mut ends = vec![Expr::int(0, Ty::Exact)];
        for piece in all {
            ends.push(fold::folded(&ends[ends.len() - 1].exact(BinaryOp::Add, &self.flattened(&self.len(piece)))));
        }
        ends
    }

    fn position(&self, exact: &Expr) -> Expr {
        cast(Overflow::Never, &fold::folded(exact), &self.usize())
    }
}
