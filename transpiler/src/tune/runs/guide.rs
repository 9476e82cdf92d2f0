//! Guesses which way the tests of a round mostly go. A wrong guess costs time and nothing else.

use crate::code::*;
use crate::exprs::{mirrored, opposite};
use crate::linear::Linear;
use crate::tune::analysis::{ByteClass, Choice, declared_in, written};
use crate::tune::selects::is_record;
use num_traits::Signed;
use std::collections::BTreeSet;

/// A counter that is compared with a constant up to this is near its start.
const NEAR: i32 = 8;
/// A test on data with an outcome at least this likely is assumed to have it.
const LIKELY: f64 = 0.88;

/// How much is assumed, from the most on.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// What holds of counters away from their ends.
    Counters,
    /// Also what holds of most data.
    Data,
    Nothing,
}

pub struct Guide<'a> {
    unit: &'a Unit,
    changed: BTreeSet<VarId>,
    /// The variables that only ever go up.
    rising: BTreeSet<VarId>,
    /// What the bounds of the loop are made of.
    limits: Vec<Expr>,
    /// The variables that hold the best so far.
    bests: Vec<Expr>,
    has_loops: bool,
}

impl<'a> Guide<'a> {
    /// `limits` are the expressions that the loop's own test stands on.
    pub fn new(unit: &'a Unit, round: &[Stmt], limits: &[&Expr], has_loops: bool) -> Guide<'a> {
        let (mut rising, mut others) = (BTreeSet::new(), BTreeSet::new());
        let (declared, mut bests) = (declared_in(round), Vec::new());
        visit(round, &mut |stmt| {
            if let StmtKind::If(test, then, otherwise) = &stmt.kind {
                for stmt in then.iter().filter(|_| otherwise.is_empty()) {
                    let StmtKind::Assign(best, value) = &stmt.kind else { continue };
                    let is_carried = best.as_var().is_some_and(|var| !declared.contains(&var));
                    bests.extend((is_carried && is_record(test, best, value, best)).then(|| best.clone()));
                }
            }
            if let StmtKind::Assign(place, value) = &stmt.kind
                && let Some(var) = place.as_var()
            {
                let rises = Linear::between(place, value, 0).as_constant().is_some_and(Signed::is_positive);
                (if rises { &mut rising } else { &mut others }).insert(var);
            }
        });
        let limits = limits.iter().flat_map(|limit| Linear::of(limit).terms).map(|(term, _)| term).collect();
        Guide { unit, changed: written(round), rising: &rising - &others, limits, bests, has_loops }
    }

    pub fn side(&self, policy: Policy, test: &Expr, choice: Choice) -> Option<bool> {
        match &test.kind {
            _ if policy == Policy::Nothing => None,
            ExprKind::Not(inner) => self.side(policy, inner, choice).map(|holds| !holds),
            ExprKind::And(a, b) | ExprKind::Or(a, b) if let Some(sides) = self.both(a, b) => {
                Some(if matches!(test.kind, ExprKind::And(..)) { sides.0 && sides.1 } else { sides.0 || sides.1 })
            }
            ExprKind::Compare(op, a, b) if let Some(holds) = self.of_counter(*op, a, b, choice) => Some(holds),
            // An inner loop is seldom empty.
            ExprKind::Compare(op, a, b) if self.has_loops && self.is_fixed(test) && (a.is(0) || b.is(0)) => {
                let order = if a.is(0) { *op } else { mirrored(*op) };
                Some(matches!(order, CompareOp::Lt | CompareOp::Le | CompareOp::Ne))
            }
            _ if policy == Policy::Data && choice == Choice::Branches => self.of_data(test),
            _ => None,
        }
    }

    /// The guesses for two halves of a test on counters, one of which may be on something fixed, such as a row's number.
    fn both(&self, a: &Expr, b: &Expr) -> Option<(bool, bool)> {
        let guess = |half: &Expr| self.side(Policy::Counters, half, Choice::Branches);
        let fixed = |half: &Expr, other: bool| self.is_fixed(half).then_some(other);
        match (guess(a), guess(b)) {
            (Some(first), second) => Some((first, second.or_else(|| fixed(b, first))?)),
            (None, second) => Some((fixed(a, second?)?, second?)),
        }
    }

    fn is_fixed(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Len(sequence) => !sequence.any(&mut |node| {
                node.as_var().is_some_and(|var| self.changed.contains(&var)) && node.ty.pointee().is_some()
            }),
            ExprKind::Var(var) => !self.changed.contains(var) && !crate::tune::analysis::is_unknown(*var),
            ExprKind::Index(..) => false,
            _ => value.operands().into_iter().all(|operand| self.is_fixed(operand)),
        }
    }

    fn of_counter(&self, op: CompareOp, a: &Expr, b: &Expr, choice: Choice) -> Option<bool> {
        let gap = a.ty.is_integer().then(|| Linear::between(a, b, 0))?;
        let is_rising = |term: &Expr| term.as_var().is_some_and(|var| self.rising.contains(&var));
        let (counters, fixed): (Vec<_>, Vec<_>) = gap.terms.iter().partition(|(term, _)| is_rising(term));
        let [(_, factor)] = counters[..] else { return None };
        fixed.iter().all(|(term, _)| self.is_fixed(term)).then_some(())?;
        let is_end = |term: &Expr| {
            self.limits.contains(term) || (choice == Choice::Branches && matches!(term.kind, ExprKind::Len(_)))
        };
        let has_passed = if fixed.is_empty() && gap.constant.abs() <= NEAR.into() {
            true
        } else if choice == Choice::Limits
            || fixed.iter().any(|(term, _)| is_end(term))
            || (fixed.is_empty() && self.limits.iter().all(|limit| !self.is_fixed(limit)))
        {
            false
        } else {
            return None;
        };
        let is_below = factor.is_negative() != has_passed;
        Some(match op {
            CompareOp::Eq | CompareOp::Ne => op == CompareOp::Ne,
            CompareOp::Lt | CompareOp::Le => is_below,
            CompareOp::Gt | CompareOp::Ge => !is_below,
        })
    }

    fn of_data(&self, test: &Expr) -> Option<bool> {
        if let Some(class) = ByteClass::of(self.unit, test) {
            let likelihood = class.likelihood();
            return (likelihood.max(1.0 - likelihood) >= LIKELY).then_some(likelihood > 0.5);
        }
        match &test.kind {
            ExprKind::Compare(_, a, b) if self.bests.iter().any(|best| a.has_part(best) != b.has_part(best)) => {
                Some(false)
            }
            ExprKind::Compare(op @ (CompareOp::Eq | CompareOp::Ne), a, b) if a.ty != Ty::Bool => {
                let is_element = |side: &Expr| matches!(side.kind, ExprKind::Index(..));
                ((is_element(a) && self.is_fixed(b)) || (is_element(b) && self.is_fixed(a)))
                    .then_some(*op == CompareOp::Ne)
            }
            ExprKind::Or(a, b) => (self.of_data(a) == Some(false) && self.of_data(b) == Some(false)).then_some(false),
            ExprKind::And(a, b) => self.of_data(&opposite(a).or(&opposite(b))).map(|fails| !fails),
            _ => None,
        }
    }
}
