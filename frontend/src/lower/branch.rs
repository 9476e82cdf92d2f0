//! `if` and `match`. Both become a list of arms, each with the tests that lead into it.

use super::Lowerer;
use super::builder::{Prefix, Scope, guard_all};
use super::drops::Holds;
use super::expr::Want;
use super::fold::select;
use crate::tree::{self, ExprId, ExprKind as Source, PatId};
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

fn has_let(body: &tree::Body, condition: ExprId) -> bool {
    match body[condition].kind {
        Source::Let(..) => true,
        Source::And(left, right) => has_let(body, right) || has_let(body, left),
        _ => false,
    }
}

impl Lowerer<'_, '_> {
    /// Lowers a condition, which may bind names. What must run once it holds is left in the current block.
    pub(super) fn condition(&mut self, id: ExprId, steps: &mut Steps) {
        let body = self.body();
        match body[id].kind {
            Source::And(left, right) if has_let(&body, id) => {
                self.condition(left, steps);
                self.condition(right, steps);
            }
            Source::Let(pat, value) => {
                let scrutinee = self.scrutinee(value, &[pat], false);
                let test = self.test(pat, &scrutinee);
                self.step(test, steps);
                self.bind(pat, &scrutinee);
            }
            _ => {
                let test = self.test_of(id);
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

    fn arm(&mut self, ty: &Ty, lower: impl FnOnce(&mut Self, &mut Steps) -> Expr) -> Arm {
        let mut steps = Vec::new();
        let body = self.scope(|this| {
            let value = lower(this, &mut steps);
            this.convert(value, ty)
        });
        Arm { steps, body }
    }

    /// The body of an arm, whose temporaries end with it.
    fn arm_body(&mut self, body: Option<ExprId>, want: Want) -> Expr {
        body.map_or_else(Expr::unit, |body| self.owning(Holds::Temporaries, |this| this.flow(body, want)))
    }

    pub(super) fn if_else(
        &mut self,
        id: ExprId,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        want: Want,
    ) -> Expr {
        // The library asks what its types are, and has code for each answer that would not do for the others.
        let known = (self.in_library() && !has_let(&self.body(), condition)).then(|| self.test_of(condition));
        if let Some(holds) = known.as_ref().and_then(Expr::as_bool) {
            return self.arm_body(if holds { Some(then) } else { otherwise }, want);
        }
        let ty = self.type_of(id);
        self.owning(if self.is_edition_2024(id) { Holds::Both } else { Holds::Locals }, |this| {
            let mut first = this.arm(&ty, |this, steps| {
                match known {
                    Some(test) => this.step(test, steps),
                    None => this.condition(condition, steps),
                }
                this.arm_body(Some(then), want)
            });
            if let Some((before, _)) = first.steps.first_mut() {
                this.block.append(before);
            }
            let second = this.arm(&ty, |this, _| {
                this.drop_innermost();
                this.arm_body(otherwise, want)
            });
            this.choose(vec![first, second], &ty, want)
        })
    }

    /// `if test { .. } else { .. }`
    pub fn either(&mut self, test: Expr, ty: &Ty, mut lower: impl FnMut(&mut Self, bool) -> Expr) -> Expr {
        if let Some(holds) = test.as_bool() {
            return lower(self, holds);
        }
        let first = Arm { steps: vec![(Vec::new(), test)], ..self.arm(ty, |this, _| lower(this, true)) };
        let second = self.arm(ty, |this, _| lower(this, false));
        self.choose(vec![first, second], ty, Want::Value)
    }

    /// One arm for each of the first `count` variants of a value.
    pub(super) fn by_variant(
        &mut self,
        value: &Expr,
        count: usize,
        ty: &Ty,
        mut lower: impl FnMut(&mut Self, usize) -> Expr,
    ) -> Expr {
        let arm = |variant: usize| {
            let steps =
                if variant + 1 < count { vec![(Vec::new(), super::is_variant(value, variant))] } else { Vec::new() };
            Arm { steps, ..self.arm(ty, |this, _| lower(this, variant)) }
        };
        let arms = (0..count).map(arm).collect();
        self.choose(arms, ty, Want::Value)
    }

    pub(super) fn match_arms(&mut self, id: ExprId, scrutinee: ExprId, arms: &[tree::Arm], want: Want) -> Expr {
        let ty = self.type_of(id);
        let has_effects: Vec<bool> = arms
            .iter()
            .map(|arm| arm.guard.is_some_and(|guard| !self.in_clause() && !self.only_reads(guard)))
            .collect();
        let (pats, disturbed): (Vec<PatId>, _) =
            (arms.iter().map(|arm| arm.pat).collect(), has_effects.contains(&true));
        let value = self.scrutinee(scrutinee, &pats, disturbed);
        self.need_exhaustive(
            &arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| arm.pat).collect::<Vec<_>>(),
            scrutinee,
        );
        // What a guard has bound is dropped before the next arm is tried.
        let (mut lowered, mut of_the_guard) = (Vec::new(), Vec::new());
        for (nth, arm) in arms.iter().enumerate() {
            // Rust tries a guard once for each alternative that matches.
            let alternatives = if arm.guard.is_some() {
                self.guarded_alternatives(arm.pat, has_effects[nth])
            } else {
                vec![Vec::new()]
            };
            for chosen in &alternatives {
                let test = if nth + 1 < arms.len() || arm.guard.is_some() {
                    Some(self.test_given(arm.pat, chosen, &value))
                } else {
                    None
                };
                let known = test.as_ref().and_then(Expr::as_bool).filter(|_| self.in_library());
                let is_sure = known == Some(true) && arm.guard.is_none();
                if known == Some(false) {
                    continue;
                }
                let lower = |this: &mut Self, steps: &mut Steps| {
                    this.drop_all(mem::take(&mut of_the_guard));
                    test.into_iter().filter(|_| !is_sure).for_each(|test| this.step(test, steps));
                    if let Some(guard) = arm.guard {
                        // A guard sees the names in place; only an arm that is taken moves them out.
                        let bindings = this.bindings(arm.pat, chosen, &value);
                        this.frame_mut().values.extend(bindings);
                        this.condition(guard, steps);
                        of_the_guard = this.owned_here();
                    }
                    this.bind_given(arm.pat, chosen, &value);
                    this.drop_sooner(of_the_guard.len());
                    this.arm_body(Some(arm.body), want)
                };
                lowered.push(self.arm(&ty, |this, steps| this.owning(Holds::Both, |this| lower(this, steps))));
                if is_sure {
                    return self.choose(lowered, &ty, want);
                }
            }
        }
        self.choose(lowered, &ty, want)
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
        if self.in_clause() || (want == Want::Value && arms.iter().all(is_pure) && !self.is_owning(ty)) {
            let values = arms.into_iter().rev().map(|arm| (arm.only_test().cloned(), arm.body.value));
            let chain = values.reduce(|(_, rest), (test, value)| {
                (None, test.map_or(value.clone(), |test| select(&test, &value, &rest)))
            });
            return chain.map_or_else(Expr::unit, |(_, value)| value);
        }
        if let [only] = arms.as_mut_slice() {
            self.block.append(&mut only.body.block);
            self.live = only.body.live;
            return only.body.value.clone();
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
            let assign = result.clone().map(|result| self.stmt(StmtKind::Assign(result, arm.body.value.clone())));
            let moves = assign.iter().flat_map(|assign| self.moves_of(assign)).collect::<Block>();
            arm.body.block.extend(assign.into_iter().chain(moves));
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
        let [then, otherwise] = [then, otherwise].map(|value| self.with_places(&value));
        if self.in_clause() || !self.is_owning(&then.ty) {
            return select(condition, &then, &otherwise);
        }
        self.either(condition.clone(), &then.ty, |_, holds| if holds { then.clone() } else { otherwise.clone() })
    }
}
