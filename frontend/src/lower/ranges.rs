//! A `for` over a range of integers, with any `rev`s and one `step_by`, is counted directly.

use super::{Lowerer, cast, fold, literal};
use crate::tree::{self, PatId, PatKind};
use crate::types;
use stipula_ir::Overflow::Never;
use stipula_ir::*;

/// The counter of a loop, as in [`Range`].
pub(super) struct Counting {
    low: Expr,
    high: Expr,
    inclusive: bool,
    reverse: bool,
    step: Option<Expr>,
    /// The range was written without an end; `high` is its type's greatest value.
    endless: Option<stipula_syntax::Span>,
}

impl Lowerer<'_, '_> {
    pub(super) fn is_counted_directly(&self, ty: &types::Ty, value: &Expr) -> bool {
        self.steps_of(ty, value).is_some()
    }

    /// Whether such a range has a step. An iterator that may have been started is none.
    fn steps_of(&self, ty: &types::Ty, value: &Expr) -> Option<bool> {
        let (def, flag) = (self.world.def(ty.adt()?), || self.field(value, 0, 2).as_bool());
        let inner = || self.steps_of(&ty.args[0], &self.field(value, 0, 0));
        match def.name() {
            _ if !def.is_library() => None,
            "Range" | "RangeFrom" => ty.args[0].is_integer().then_some(false),
            "RangeInclusive" => (ty.args[0].is_integer() && flag() == Some(false)).then_some(false),
            "Rev" => inner().filter(|has_step| {
                !has_step || !ty.any(&mut |part| matches!(part.head, types::Head::Int(IntTy { bits: 128, .. })))
            }),
            "StepBy" => (inner() == Some(false) && flag() == Some(true) && !self.is_lang(&ty.args[0], "RangeFrom"))
                .then_some(true),
            _ => None,
        }
    }

    pub(super) fn counting(&mut self, ty: &types::Ty, value: &Expr) -> Counting {
        let Some(bounds) = self.bounds(value) else {
            let counting = self.counting(&ty.args[0], &self.field(value, 0, 0));
            return match self.is_lang(ty, "Rev") {
                true => self.reversed(counting),
                false => Counting { step: Some(self.hold("size", self.field(value, 0, 1))), ..counting },
            };
        };
        let (own, endless) = (self.lowered(&ty.args[0]), bounds.high.is_none().then_some(self.context.site));
        let low = self.hold("start", cast(Never, &bounds.low.unwrap_or_else(|| Expr::int(0, own.clone())), &own));
        let high =
            bounds.high.or_else(|| own.range().map(|(_, most)| literal(most, &low))).unwrap_or_else(|| low.clone());
        let high = self.hold("end", cast(Never, &high, &own));
        Counting { low, high, inclusive: bounds.inclusive || endless.is_some(), reverse: false, step: None, endless }
    }

    /// The same values in the other order. With a step, the far end moves in to the last value that is reached.
    fn reversed(&mut self, mut counting: Counting) -> Counting {
        if let Some(step) = &counting.step {
            let (low, high, ty) = (&counting.low, &counting.high, counting.low.ty.clone());
            let wide = if ty == step.ty || ty == Ty::Exact { ty.clone() } else { Ty::Int(IntTy::new(true, 128)) };
            let [low_wide, high_wide, step] = [low, high, step].map(|bound| cast(Never, bound, &wide));
            let known = |left: &Expr, op: BinaryOp, right: &Expr| fold::folded(&left.binary(op, Never, right));
            let width = known(
                &known(&high_wide, BinaryOp::Sub, &low_wide),
                BinaryOp::Sub,
                &literal(u8::from(!counting.inclusive), &step),
            );
            let unreached = known(&width, BinaryOp::Rem, &step);
            let (far, moved) = match counting.reverse {
                true => (low, known(&low_wide, BinaryOp::Add, &unreached)),
                false => (high, known(&high_wide, BinaryOp::Sub, &unreached)),
            };
            let far = self.hold("end", low.compare(CompareOp::Lt, high).select(&cast(Never, &moved, &ty), far));
            *(if counting.reverse { &mut counting.low } else { &mut counting.high }) = far;
        }
        Counting { reverse: !counting.reverse, ..counting }
    }

    pub(super) fn range_loop(&mut self, source: &tree::Loop, label: Label, pat: PatId, counting: Counting) -> Loop {
        let Counting { low, high, inclusive, reverse, step, endless } = counting;
        let (var, next) = (self.temporary("i", low.ty.clone()), self.temporary("i", Ty::Exact));
        let clauses = self.with_counter(source, Some(self.var(next)), |this| this.loop_clauses(source, label, true));
        let round = self.scope(|this| {
            if let Some(range) = endless {
                // `a..` computes the value after the one that it yields.
                let has_next = this.var(var).compare(CompareOp::Lt, &high);
                this.at(range, |this| this.require(CheckKind::Overflow, has_next, None));
            }
            match this.frame().body[pat].kind {
                // A name that stands for the counter, and cannot change it, becomes its name.
                PatKind::Bind { local, by_ref: None, inner: None, .. } if !this.frame().body[local].is_mutable => {
                    this.name(var, local);
                    this.statement(|this| _ = this.flow(source.body, super::expr::Want::Discard));
                }
                _ => this.round(pat, this.var(var), source.body),
            }
            Expr::unit()
        });
        let step = step.unwrap_or_else(|| Expr::int(1, self.usize()));
        Loop {
            head: LoopHead::Range(Range { var, next, low, high, inclusive, reverse, step }),
            body: round.block,
            ..clauses
        }
    }
}
