//! Accesses to cells. A cell is a struct of its content, which no pointer or variable ever makes `const`.

use super::{Runtime, Writer};
use crate::abi::is_absent;
use crate::c;
use crate::code::*;
use crate::exprs::fields;
use std::sync::atomic::Ordering;

/// What an update stores.
fn updated(update: Update, old: &Expr, operand: &Expr) -> Expr {
    let op = match update {
        Update::Add | Update::Sub => {
            return old.binary(
                if update == Update::Add { BinaryOp::Add } else { BinaryOp::Sub },
                Overflow::Wrap,
                operand,
            );
        }
        Update::And | Update::Nand => BinaryOp::BitAnd,
        Update::Or => BinaryOp::BitOr,
        Update::Xor => BinaryOp::BitXor,
        Update::Min => BinaryOp::Min,
        Update::Max => BinaryOp::Max,
    };
    let value = old.apply(op, operand);
    match update {
        Update::Nand if value.ty == Ty::Bool => value.negated(),
        Update::Nand => value.with(ExprKind::Unary(UnaryOp::BitNot, value.clone())),
        _ => value,
    }
}

fn order(kind: AccessKind) -> c::Expr {
    c::Expr::atom(match kind {
        AccessKind::Atomic(Ordering::Relaxed) => "STP_RELAXED",
        AccessKind::Atomic(Ordering::Acquire) => "STP_ACQUIRE",
        AccessKind::Atomic(Ordering::Release) => "STP_RELEASE",
        AccessKind::Atomic(Ordering::AcqRel) => "STP_ACQ_REL",
        _ => "STP_SEQ_CST",
    })
}

/// The order of an exchange that succeeds, which in C may be no weaker than that of one that fails.
fn covering(success: AccessKind, failure: AccessKind) -> AccessKind {
    use {AccessKind::Atomic, Ordering::*};
    match (success, failure) {
        (_, Atomic(SeqCst)) | (Atomic(Relaxed), _) => failure,
        (Atomic(Release), Atomic(Acquire)) => Atomic(AcqRel),
        _ => success,
    }
}

impl Writer<'_, '_> {
    pub(super) fn cell(&mut self, access: &CellAccess) {
        let content = fields(self.unit, &access.cell, 0).remove(0);
        if is_absent(self.unit, &content.ty) {
            return;
        }
        let content = self.pinned(&content);
        let given = match access.kind {
            AccessKind::Atomic(_) => self.atomic(access, &content),
            _ => self.in_steps(access, &content),
        };
        if let Some((result, given)) = access.result.zip(given) {
            self.bind(result, Some(&given));
        }
    }

    /// An access that no other thread can see, as a load and then a store. Gives its result.
    fn in_steps(&mut self, access: &CellAccess, content: &Expr) -> Option<Expr> {
        let (is_volatile, operands) = (access.kind == AccessKind::Volatile, &access.operands);
        let store = |writer: &mut Self, value: &Expr| {
            if is_volatile { writer.volatile_store(content, value) } else { writer.assign(content, value) }
        };
        let old = match access.op {
            CellOp::Store => {
                store(self, &operands[0]);
                return None;
            }
            _ if is_volatile => self.volatile_load(content),
            CellOp::Load => return Some(content.clone()),
            _ => self.moved(content, "old"),
        };
        match access.op {
            CellOp::Load | CellOp::Store => {}
            CellOp::Swap => store(self, &operands[0]),
            CellOp::Update(update) => store(self, &updated(update, &old, &operands[0])),
            CellOp::CompareExchange { .. } => {
                let is_stored = self.spill("is_stored", &old.compare(CompareOp::Eq, &operands[0]));
                let (test, then) = (self.expr(&is_stored), self.scope(|writer| store(writer, &operands[1])));
                self.out.push(c::Stmt::If(test, then, Vec::new()));
                return Some(pair(old, is_stored));
            }
        }
        Some(old)
    }

    /// A scalar is one access of its own type. Anything else is copied as the cell's struct, which may hold an array.
    fn volatile(&mut self, content: &Expr) -> (Expr, c::Expr) {
        let is_scalar = matches!(content.ty, Ty::Bool | Ty::Char | Ty::Float(_) | Ty::Int(IntTy { bits: ..=64, .. }));
        let whole = content.whole().filter(|_| !is_scalar).unwrap_or(content).clone();
        let ty = c::Type::Volatile(Box::new(self.file.ty(&whole.ty)));
        (whole.clone(), self.place(&whole).prefix("&").cast(ty.pointer()).prefix("*"))
    }

    fn volatile_load(&mut self, content: &Expr) -> Expr {
        let (whole, access) = self.volatile(content);
        let loaded = self.hold("loaded", &whole.ty, Some(access), true);
        if whole == *content { loaded } else { fields(self.unit, &loaded, 0).remove(0) }
    }

    fn volatile_store(&mut self, content: &Expr, value: &Expr) {
        let (whole, access) = self.volatile(content);
        let stored = if whole == *content { value.clone() } else { self.hold("stored", &whole.ty, None, false) };
        if stored != *value {
            self.store(&fields(self.unit, &stored, 0)[0], value);
        }
        let stored = self.expr(&stored);
        self.out.push(access.assign(stored));
    }

    fn atomic(&mut self, access: &CellAccess, content: &Expr) -> Option<Expr> {
        self.file.runtime.insert(Runtime::Atomic);
        let address = self.place(content).prefix("&");
        let call = |writer: &mut Self, name: &str| {
            let operands: Vec<c::Expr> = access.operands.iter().map(|operand| writer.expr(operand)).collect();
            c::Expr::call(
                format!("STP_ATOMIC_{name}"),
                [vec![address.clone()], operands, vec![order(access.kind)]].concat(),
            )
        };
        let exchange = |writer: &mut Self, old: &Expr, new: &Expr, is_weak: bool, on_failure: AccessKind| {
            let (old, new, is_weak) =
                (writer.place(old).prefix("&"), writer.expr(new), c::Expr::atom(is_weak.to_string()));
            c::Expr::call(
                "STP_ATOMIC_EXCHANGE_IF",
                [address.clone(), old, new, is_weak, order(covering(access.kind, on_failure)), order(on_failure)],
            )
        };
        let relaxed = AccessKind::Atomic(Ordering::Relaxed);
        let given = match access.op {
            CellOp::Store => {
                let store = call(self, "STORE");
                self.run(store);
                return None;
            }
            CellOp::Load => call(self, "LOAD"),
            CellOp::Swap => call(self, "SWAP"),
            CellOp::CompareExchange { is_weak, on_failure } => {
                let expected = self.expr(&access.operands[0]);
                let old = self.hold("old", &content.ty, Some(expected), false);
                let is_stored = exchange(self, &old, &access.operands[1], is_weak, on_failure);
                return Some(pair(old, self.hold("is_stored", &Ty::Bool, Some(is_stored), true)));
            }
            // C has no such updates.
            CellOp::Update(update) if content.ty == Ty::Bool || matches!(update, Update::Min | Update::Max) => {
                let old = self.hold(
                    "old",
                    &content.ty,
                    Some(c::Expr::call("STP_ATOMIC_LOAD", [address.clone(), order(relaxed)])),
                    false,
                );
                let is_stored = exchange(self, &old, &updated(update, &old, &access.operands[0]), true, relaxed);
                self.out.push(c::Stmt::While(Some(is_stored.prefix("!")), Vec::new()));
                return Some(old);
            }
            CellOp::Update(update) => call(self, &format!("{update:?}").to_uppercase()),
        };
        Some(self.hold("old", &content.ty, Some(given), true))
    }
}

fn pair(old: Expr, is_stored: Expr) -> Expr {
    let ty = Ty::Tuple([old.ty.clone(), Ty::Bool].into());
    Expr::new(ExprKind::Record(0, vec![old, is_stored]), ty)
}
