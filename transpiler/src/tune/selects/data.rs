//! Follows the values that loops read from memory, and guesses which tests on them a processor cannot predict.

use crate::code::*;
use crate::tune::analysis::{BYTE, ByteClass, is_loop};
use std::collections::BTreeSet;

/// A test on a byte whose rarer outcome is guessed to be less likely than this is left to the processor.
const RARE: f64 = 0.1;

pub struct Data<'a> {
    unit: &'a Unit,
    /// The variables that change with the data.
    vars: BTreeSet<VarId>,
    /// Those that are declared with a value which does not.
    begin_clean: BTreeSet<VarId>,
}

impl<'a> Data<'a> {
    pub fn of(unit: &'a Unit, routine: &Routine, is_hot: bool) -> Data<'a> {
        let mut data = Data { unit, vars: BTreeSet::new(), begin_clean: BTreeSet::new() };
        // A second pass finds what one round hands to the next.
        (0..2).for_each(|_| data.spread(&routine.body, is_hot));
        routine.visit(&mut |stmt| {
            if let StmtKind::Let(var, Some(value)) = &stmt.kind
                && !data.reaches(value)
            {
                data.begin_clean.insert(*var);
            }
        });
        data
    }

    /// Whether it reaches the value with which a variable is declared.
    pub fn reaches_first(&self, var: VarId) -> bool {
        !self.begin_clean.contains(&var)
    }

    pub fn reaches(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Var(var) => self.vars.contains(var),
            ExprKind::Index(..) => true,
            ExprKind::Len(_) | ExprKind::Capacity(_) => false,
            _ => expr.operands().into_iter().any(|operand| self.reaches(operand)),
        }
    }

    fn spread(&mut self, block: &[Stmt], in_loop: bool) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Let(var, Some(value)) if in_loop && self.reaches(value) => _ = self.vars.insert(*var),
                StmtKind::Assign(place, value) if in_loop && self.reaches(value) => self.vars.extend(place.as_var()),
                _ => {}
            }
            stmt.blocks().into_iter().for_each(|inner| self.spread(inner, in_loop || is_loop(&stmt.kind)));
        }
    }

    /// Whether a condition looks like a toss of a coin. Equality with a fixed value seldom does.
    pub fn is_unpredictable(&self, test: &Expr) -> bool {
        let is_text = |node: &Expr| node.ty == BYTE && matches!(node.kind, ExprKind::Int(_, Radix::Character));
        if let Some(class) = test.any(&mut |node| is_text(node)).then(|| ByteClass::of(self.unit, test)).flatten() {
            return self.reaches(test) && (RARE..1.0 - RARE).contains(&class.likelihood());
        }
        match &test.kind {
            ExprKind::Not(inner) => self.is_unpredictable(inner),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                self.is_unpredictable(left) || self.is_unpredictable(right)
            }
            ExprKind::Compare(CompareOp::Eq | CompareOp::Ne, left, right) => {
                let is_bit_test = matches!(left.kind, ExprKind::Binary(BinaryOp::BitAnd | BinaryOp::Rem, ..));
                left.ty.is_integer() && self.reaches(left) && (is_bit_test || self.reaches(right))
            }
            ExprKind::Compare(_, left, _) => left.ty.is_integer() && self.reaches(test),
            ExprKind::IsVariant(..) | ExprKind::Fits(..) => false,
            _ => self.reaches(test),
        }
    }
}
