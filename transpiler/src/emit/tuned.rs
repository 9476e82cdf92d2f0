//! What tuning leaves for the macros and functions of `stipula_tune.h`.

use super::types::{int_type, size_type};
use super::{Runtime, Slot, Wanted, Writer};
use crate::abi::is_absent;
use crate::c::{self, Declaration, LocalId, Type};
use crate::code::*;
use crate::exprs::{element, element_type, machine_type, tag_type};

impl Writer<'_, '_> {
    pub(super) fn is_tuned(&self) -> bool {
        matches!(self.routine.role, Role::Tuned(_))
    }

    /// Where tuning is on, a routine passes its parameters to its tuned copy.
    pub(super) fn hand_over(&mut self, copy: FnId, params: &[(LocalId, Type)]) -> c::Stmt {
        self.file.runtime.insert(Runtime::Tune);
        self.file.wanted.push(Wanted::Routine(copy));
        let args: Vec<c::Expr> = params.iter().map(|(local, _)| c::Expr::Local(*local)).collect();
        let call = c::Expr::call(&self.file.names.routines[copy.0], args);
        let is_void = self.output.is_some() || is_absent(self.unit, &self.routine.result);
        c::Stmt::Expr(c::Expr::call(if is_void { "STP_IF_TUNED_RUN" } else { "STP_IF_TUNED_RETURN" }, [call]))
    }

    pub(super) fn select(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> c::Expr {
        let int =
            machine_type(&then.ty).or(tag_type(self.unit, &then.ty)).or((then.ty == Ty::Bool).then_some(IntTy::U8));
        let ty = int.map_or_else(|| self.file.ty(&then.ty), int_type);
        let values = [then, otherwise].map(|value| self.expr(value));
        let is_vector =
            self.targets.iter().rfind(|target| target.is_loop).is_some_and(|target| target.pace.is_vector());
        if is_vector && then.ty.pointee().is_none() {
            return c::Expr::call(
                "STP_SELECT_LANES",
                [vec![c::Expr::Type(ty), self.expr(test)], values.into()].concat(),
            );
        }
        let (order, left, right) = match &test.kind {
            ExprKind::Compare(op, left, right)
                if let Some(int) = machine_type(&left.ty).filter(|int| int.bits <= 64) =>
            {
                let order = format!("{}_{op:?}", IntTy::new(int.signed, int.bits.max(32))).to_lowercase();
                (order, self.expr(left), self.expr(right))
            }
            _ => ("u32_ne".into(), self.expr(test), c::Expr::number(0)),
        };
        let (name, bits) = match int {
            Some(IntTy { bits: ..=32, .. }) => ("STP_SELECT", "uint32_t"),
            Some(_) => ("STP_SELECT", "uint64_t"),
            None => ("STP_SELECT_ADDRESS", "uintptr_t"),
        };
        let order = if bits == "uint32_t" { format!("{order}_32") } else { order };
        let values =
            values.map(|value| if int.is_some_and(|int| !int.signed) { value } else { value.cast(Type::named(bits)) });
        c::Expr::call(name, [vec![c::Expr::Type(ty), c::Expr::atom(order), left, right], values.into()].concat())
    }

    pub(super) fn helper(&mut self, helper: Helper, args: &[Expr]) -> c::Expr {
        let typed = |job: &str| format!("stp_{}_{job}", self.unit.type_name(&args[0].ty));
        let name = match helper {
            Helper::Reciprocal => typed("reciprocal"),
            Helper::Quotient => typed("quotient"),
            Helper::Remainder => typed("remainder"),
            Helper::Wrapped => typed("wrapped"),
            Helper::FloatQuotient => "stp_float_quotient".into(),
            Helper::DoubleQuotient => "stp_double_quotient".into(),
            Helper::Usually => "STP_USUALLY".into(),
            Helper::HasCrc => "stp_has_crc".into(),
            Helper::Crc => "stp_crc".into(),
        };
        c::Expr::call(name, args.iter().flat_map(|arg| self.argument(arg)).collect::<Vec<_>>())
    }

    pub(super) fn store_word(&mut self, bytes: &Expr, word: &Expr) {
        let args = [self.data(bytes), self.expr(word)];
        self.run(c::Expr::call(format!("stp_{}_store_le", self.unit.type_name(&word.ty)), args));
    }

    pub(super) fn table(&mut self, var: VarId, items: &Expr) {
        let (Slot::Plain(local) | Slot::Pair(local, _)) = self.allot(var, &self.routine.vars[var.0].name, false);
        let (ty, value) = (Type::Static(Box::new(self.file.ty(&items.ty).constant())), self.initializer(items));
        self.out.push(c::Stmt::Declare(Declaration { local, ty, value: Some(value), cleanup: None }));
    }

    pub(super) fn find(&mut self, Find { count, limit, passes, is_patterned }: &Find) {
        let counter = self.routine.var(*count);
        self.declare(*count, &self.routine.vars[count.0].name, &counter.ty, Some(c::Expr::number(0)), false);
        let mut lane = size_type();
        passes.visit(&mut |node| {
            if matches!(node.kind, ExprKind::Index(..)) && node.mentions(*count) {
                lane = self.file.ty(&node.ty);
            }
        });
        let small = c::Expr::number(if *is_patterned { 8 } else { 0 });
        let args = [
            c::Expr::Type(lane.clone()),
            self.place(&counter),
            self.expr(limit),
            small,
            self.lanes(passes, *count, &lane),
        ];
        self.run(c::Expr::call("STP_FIND", args));
    }

    /// A value for each of a vector of counts. A condition is all ones in the lanes where it holds.
    fn lanes(&mut self, expr: &Expr, count: VarId, lane: &Type) -> c::Expr {
        let with_type = |name: &str, operand: c::Expr| c::Expr::call(name, [c::Expr::Type(lane.clone()), operand]);
        if !expr.mentions(count) {
            return with_type("STP_EACH_LANE", self.expr(expr));
        }
        let operator = match &expr.kind {
            ExprKind::Index(sequence, at) => {
                return with_type("STP_LANES", self.place(&element(sequence, at)).prefix("&"));
            }
            ExprKind::Not(inner) => return self.lanes(inner, count, lane).prefix("~"),
            ExprKind::And(..) => "&",
            ExprKind::Or(..) => "|",
            ExprKind::Compare(op, ..) => op.symbol(),
            ExprKind::Binary(op, ..) if let Some(operator) = super::integer::operator(*op) => operator,
            other => unreachable!("no vector has {other:?}"),
        };
        let [left, right] = [0, 1].map(|nth| self.lanes(expr.operands()[nth], count, lane));
        left.binary(operator, right)
    }

    /// What comes before a loop that has a condition in C.
    pub(super) fn announce(&mut self, repeat: &Loop) {
        let pace = match repeat.pace {
            Pace::Independent => Some("STP_INDEPENDENT"),
            Pace::OneByOne | Pace::Remainder => Some("STP_SCALAR"),
            Pace::Free | Pace::Vector => None,
        };
        let unrolled = repeat.unrolled.map(|times| match &repeat.head {
            LoopHead::Range(range) if range.rounds() == Some(times) => format!("STP_UNROLL_ALL({times})"),
            _ => format!("STP_UNROLL({times})"),
        });
        self.out.extend(pace.map(String::from).into_iter().chain(unrolled).map(c::Stmt::Pragma));
    }

    /// What begins each of its rounds.
    pub(super) fn mark_round(&mut self, pace: Pace) {
        if let Pace::OneByOne | Pace::Remainder = pace {
            self.run(c::Expr::call("STP_ONE_BY_ONE", []));
        }
    }

    /// The condition of a branch, which is rare if it makes a `Vec` grow, or in a copy if it gives up.
    pub(super) fn weighed(&mut self, condition: &Expr, then: &Block) -> c::Expr {
        let grows = then.iter().any(|stmt| matches!(stmt.kind, StmtKind::Memory(MemoryOp::Reserve(..))));
        let is_full = condition.any(&mut |node| matches!(node.kind, ExprKind::Capacity(_)));
        let condition = self.expr(condition);
        let is_rare = (grows && is_full) || (self.is_tuned() && self.gives_up(then));
        if is_rare { c::Expr::call("STP_RARELY", [condition]) } else { condition }
    }

    /// Whether a block returns an `Err`, or from inside a loop a `None`, and does little else.
    fn gives_up(&self, block: &Block) -> bool {
        let Some(StmtKind::Return(value)) = block.last().map(|last| &last.kind) else { return false };
        let (ExprKind::Record(variant, _), Ty::Adt(id)) = (&value.kind, &value.ty) else { return false };
        let is_failure = match self.unit.adts[id.0].origin {
            Origin::Result => *variant == 1,
            Origin::Option => *variant == 0 && self.targets.iter().any(|target| target.is_loop),
            _ => false,
        };
        is_failure && block.iter().all(|stmt| stmt.blocks().is_empty())
    }

    /// The function that copies a number of elements.
    pub(super) fn copier(&self, target: &Expr) -> &'static str {
        let count = crate::tidy::simplify(self.unit, &crate::exprs::len(self.unit, target));
        let size = self.unit.min_size(element_type(&target.ty));
        // gcc calls `memmove` even for a few bytes, unless one move takes them.
        let is_odd = |bytes: BigInt| bytes <= 32.into() && (bytes > 16.into() || bytes.magnitude().count_ones() > 1);
        let is_short = count.as_int().map_or(size <= 8, |count| is_odd(count * size));
        if self.is_tuned() && is_short { "stp_copy_short" } else { "stp_copy" }
    }

    /// Tells a loop what the borrow rules promise: what a parameter writes, no other reaches.
    pub(super) fn restrict(&self, params: &mut [(LocalId, Type)]) {
        let Routine { params: own, vars, role: Role::Tuned(Tuning { is_restricted: true, .. }), .. } = self.routine
        else {
            return;
        };
        for param in own.iter().filter(|param| vars[param.0].ty.pointee().is_some()) {
            let Some(Slot::Plain(local) | Slot::Pair(local, _)) = self.slots[param.0] else { continue };
            if let Some((_, ty @ Type::Pointer(_))) = params.iter_mut().find(|(other, _)| *other == local) {
                *ty = Type::Restrict(Box::new(ty.clone()));
            }
        }
    }
}
