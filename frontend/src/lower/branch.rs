//! `if` and `match`. Both become a list of arms, each with the tests that lead into it.

use super::builder::{Prefix, Scope, guard_all};
use super::expr::Want;
use super::{Lowerer, cast};
use crate::typed::{self, ExprKind as Source};
use std::mem;
use stipula_ir::*;

/// Statements to run, then a test that must pass. Later steps see what the statements declare.
pub(super) type Steps = Vec<(Block, Expr)>;

struct Arm {
    steps: Steps,
    body: Scope,
}

impl Arm {
    /// The test, if that is all that comes before the body.
    fn only_test(&self) -> Option<&Expr> {
        match self.steps.as_slice() {
            [(before, test)] if before.is_empty() => Some(test),
            _ => None,
        }
    }
}

/// Whether evaluating a guard surely changes nothing.
fn only_reads(source: &typed::Expr) -> bool {
    use Source::*;
    match &source.kind {
        Literal(_) | Local(_) | Const(_) => true,
        Deref(a) | Field(a, _) | Neg(a) | Not(a) | Cast(a) | Unsize(a) | Borrow(a) => only_reads(a),
        Index(a, b) | Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => only_reads(a) && only_reads(b),
        Library(method, args) => !method.changes() && args.iter().all(only_reads),
        Call(_, args) => args.iter().all(|arg| only_reads(arg) && (arg.ty.is_integer() || arg.ty == Ty::Bool)),
        _ => false,
    }
}

fn has_let(condition: &typed::Expr) -> bool {
    match &condition.kind {
        Source::Let(..) => true,
        Source::And(left, right) => has_let(right) || has_let(left),
        _ => false,
    }
}

impl Lowerer<'_> {
    /// Lowers a condition, which may bind names. What must run once it holds is left in the current block.
    pub(super) fn condition(&mut self, source: &typed::Expr, steps: &mut Steps) {
        match &source.kind {
            Source::And(left, right) if has_let(source) => {
                self.condition(left, steps);
                self.condition(right, steps);
            }
            Source::Let(pattern, value) => {
                let scrutinee = self.scrutinee(value, &[pattern], false);
                self.step(self.test(pattern, &scrutinee), steps);
                self.bind(pattern, &scrutinee);
            }
            _ => {
                let test = self.value(source);
                self.step(test, steps);
            }
        }
    }

    /// Ends the current block, and in a clause the current guards, with a test.
    fn step(&mut self, test: Expr, steps: &mut Steps) {
        let test = match &mut self.guards {
            Some(prefixes) => {
                let test = guard_all(prefixes.clone(), test);
                // Later tests, and the arm, may name what is bound so far.
                prefixes.retain(|prefix| matches!(prefix, Prefix::Let(..)));
                test
            }
            None if self.live => test,
            None => Expr::bool(false),
        };
        // A clause has no statements: those in the block belong to the code around it.
        let before = if self.in_clause() { Vec::new() } else { mem::take(&mut self.block) };
        match steps.last_mut() {
            Some((_, earlier)) if before.is_empty() => *earlier = earlier.and(&test),
            _ => steps.push((before, test)),
        }
    }

    fn arm(
        &mut self,
        ty: &Ty,
        want: Want,
        enter: impl FnOnce(&mut Self, &mut Steps),
        body: Option<&typed::Expr>,
    ) -> Arm {
        let mut steps = Vec::new();
        let body = self.scope(|this| {
            enter(this, &mut steps);
            let value = body.map_or_else(Expr::unit, |body| this.flow(body, want));
            this.convert(value, ty)
        });
        Arm { steps, body }
    }

    pub(super) fn if_else(
        &mut self,
        condition: &typed::Expr,
        then: &typed::Expr,
        otherwise: Option<&typed::Expr>,
        ty: &Ty,
        want: Want,
    ) -> Expr {
        let mut first = self.arm(ty, want, |this, steps| this.condition(condition, steps), Some(then));
        if let Some((before, _)) = first.steps.first_mut() {
            self.block.append(before);
        }
        let second = self.arm(ty, want, |_, _| {}, otherwise);
        self.choose(vec![first, second], ty, want)
    }

    pub(super) fn match_arms(&mut self, scrutinee: &typed::Expr, arms: &[typed::Arm], ty: &Ty, want: Want) -> Expr {
        let patterns: Vec<&typed::Pattern> = arms.iter().map(|arm| &arm.pattern).collect();
        let disturbed = arms.iter().filter_map(|arm| arm.guard.as_ref()).any(|guard| !only_reads(guard));
        let value = self.scrutinee(scrutinee, &patterns, disturbed);
        let mut lowered = Vec::new();
        for (nth, arm) in arms.iter().enumerate() {
            // Rust tries a guard once for each alternative that matches.
            let alternatives = match &arm.guard {
                Some(guard) => self.alternatives(&arm.pattern, !only_reads(guard) && !self.in_clause()),
                None => vec![arm.pattern.clone()],
            };
            for pattern in &alternatives {
                let enter = |this: &mut Self, steps: &mut Steps| {
                    if nth + 1 < arms.len() || arm.guard.is_some() {
                        this.step(this.test(pattern, &value), steps);
                    }
                    if let Some(guard) = &arm.guard {
                        // A guard sees the names in place; only an arm that is taken moves them out.
                        this.frame.values.extend(this.bindings(pattern, &value));
                        this.condition(guard, steps);
                    }
                    this.bind(pattern, &value);
                };
                lowered.push(self.arm(ty, want, enter, Some(&arm.body)));
            }
        }
        self.choose(lowered, ty, want)
    }

    /// Runs the first arm whose tests pass. Some arm's do.
    fn choose(&mut self, mut arms: Vec<Arm>, ty: &Ty, want: Want) -> Expr {
        // A match is exhaustive without its guarded arms, so if the last has a guard, nothing gets past it.
        if arms.last().is_none_or(|last| !last.steps.is_empty()) {
            let block = vec![self.stmt(StmtKind::Unreachable)];
            let live = self.in_clause();
            let value = arms.last().filter(|_| live).map_or_else(|| self.nothing(ty), |last| last.body.value.clone());
            arms.push(Arm {
                steps: Vec::new(),
                body: Scope { block: if live { Vec::new() } else { block }, value, live },
            });
        }
        if !self.live && !self.in_clause() {
            return self.nothing(ty);
        }
        let is_pure = |arm: &Arm| -> bool {
            arm.body.live && arm.body.block.is_empty() && (arm.steps.is_empty() || arm.only_test().is_some())
        };
        if self.in_clause() || (want == Want::Value && arms.iter().all(is_pure) && !self.unit.owns_heap(ty)) {
            let values = arms.into_iter().rev().map(|arm| (arm.only_test().cloned(), arm.body.value));
            let chain = values.reduce(|(_, rest), (test, value)| {
                (None, test.map_or(value.clone(), |test| select(&test, &value, &rest)))
            });
            return chain.map_or_else(Expr::unit, |(_, value)| value);
        }
        if want == Want::Value
            && let [first, second] = arms.as_mut_slice()
            && let Some(test) = first.only_test().cloned()
            && first.body.live != second.body.live
        {
            let (leaves, stays, test) =
                if first.body.live { (second, first, test.negated()) } else { (first, second, test) };
            self.emit(StmtKind::If(test, mem::take(&mut leaves.body.block), Vec::new()));
            self.block.append(&mut stays.body.block);
            return stays.body.value.clone();
        }
        self.branch(arms, ty, want)
    }

    /// The arms as statements.
    fn branch(&mut self, mut arms: Vec<Arm>, ty: &Ty, want: Want) -> Expr {
        let live = arms.iter().any(|arm| arm.body.live);
        let result = (want == Want::Value && live && !ty.is_unit()).then(|| self.declare("chosen", ty.clone(), None));
        for arm in arms.iter_mut().filter(|arm| arm.body.live) {
            let assign = result.clone().map(|result| StmtKind::Assign(result, arm.body.value.clone()));
            arm.body.block.extend(assign.map(|assign| self.stmt(assign)));
        }
        let mut done = None;
        let mut rest: Block = Vec::new();
        for Arm { mut steps, mut body } in arms.into_iter().rev() {
            if steps.len() > 1 {
                // A later test that fails must reach the next arm too, so the taken arm jumps past it.
                if body.live && !rest.is_empty() {
                    let label = *done.get_or_insert_with(|| self.label());
                    body.block.push(self.stmt(StmtKind::Break(label)));
                }
                let mut nested = steps.into_iter().rfold(body.block, |inner, step| self.enter(step, inner, Vec::new()));
                nested.append(&mut rest);
                rest = nested;
            } else {
                rest = match steps.pop() {
                    Some(step) => self.enter(step, body.block, rest),
                    None => body.block,
                };
            }
        }
        match done {
            Some(label) => self.emit(StmtKind::Block(Some(label), rest)),
            None => self.block.append(&mut rest),
        }
        self.live = live;
        result.unwrap_or_else(|| self.nothing(ty))
    }

    fn enter(&self, (mut before, test): (Block, Expr), then: Block, otherwise: Block) -> Block {
        before.push(self.stmt(StmtKind::If(test, then, otherwise)));
        before
    }

    /// `if condition { then } else { otherwise }`, over values with no effects.
    pub fn select(&mut self, condition: &Expr, then: Expr, otherwise: Expr) -> Expr {
        if self.in_clause() || !self.unit.owns_heap(&then.ty) {
            return select(condition, &then, &otherwise);
        }
        let result = self.declare("chosen", then.ty.clone(), None);
        let [then, otherwise] = [then, otherwise].map(|value| vec![self.stmt(StmtKind::Assign(result.clone(), value))]);
        self.emit(StmtKind::If(condition.clone(), then, otherwise));
        result
    }
}

fn select(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match (then.as_bool(), otherwise.as_bool()) {
        (_, Some(false)) => condition.and(then),
        (_, Some(true)) => condition.negated().or(then),
        (Some(true), _) => condition.or(otherwise),
        (Some(false), _) => condition.negated().and(otherwise),
        _ if then.ty != otherwise.ty && then.ty.is_integer() => {
            let [then, otherwise] = [then, otherwise].map(|value| cast(Overflow::Never, value, &Ty::Exact));
            condition.select(&then, &otherwise)
        }
        _ => Expr::new(ExprKind::If(condition.clone(), then.clone(), otherwise.clone()), then.ty.clone()),
    }
}
