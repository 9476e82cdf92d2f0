//! Loops, labelled blocks, and the jumps out of them.
//!
//! A `for` over anything but a range is a call of the iterator's `__each`, with the loop's body in place of a closure.
//! The library's loops that come to hold that body take over its clauses.

use super::builder::Exit;
use super::drops::Holds;
use super::expr::Want;
use super::frame::Jumps;
use super::{Lowerer, fold};
use crate::tree::{self, ExprId, LabelId, LoopHead as Source, PatId};
use crate::types::{self, Head};
use stipula_ir::*;
use stipula_syntax::Span;

/// The body of a `for`, which the library is about to run.
pub(super) struct Round {
    frame: usize,
    /// The loop.
    source: ExprId,
    site: Span,
    /// How often the body has been lowered.
    entered: usize,
    is_running: bool,
    has_measure: bool,
    /// The number that the loop's clauses know the round by.
    counter: Option<Expr>,
}

fn repetition(body: &tree::Body, id: ExprId) -> &tree::Loop {
    let tree::ExprKind::Loop(repeat) = &body[id].kind else { unreachable!("a round is a loop's") };
    repeat
}

impl Lowerer<'_, '_> {
    /// Lowers code that `break label` may leave. Gives the variable with the value of the whole if there is any, and
    /// whether any `break` does.
    fn exitable<T>(&mut self, label: Label, ty: &Ty, lower: impl FnOnce(&mut Self) -> T) -> (T, Option<VarId>, bool) {
        self.exits.insert(label, Exit { ty: ty.clone(), result: None, taken: false, owners: self.owners.depth() });
        let lowered = lower(self);
        let exit = self.exits.remove(&label);
        (lowered, exit.as_ref().and_then(|exit| exit.result), exit.is_some_and(|exit| exit.taken))
    }

    /// The same, where the code is a block only if it is left early.
    pub(super) fn leavable(&mut self, ty: &Ty, lower: impl FnOnce(&mut Self, Label) -> Expr) -> Expr {
        let (label, start) = (self.label(), self.block.len());
        let lower = |this: &mut Self| {
            let value = lower(this, label);
            if this.exits[&label].taken {
                this.set_outcome(label, value.clone());
            }
            value
        };
        let (value, result, taken) = self.exitable(label, ty, lower);
        if !taken {
            return value;
        }
        let inner = self.block.split_off(start);
        self.block.extend(result.map(|var| self.stmt(StmtKind::Let(var, None))));
        self.block.push(self.stmt(StmtKind::Block(Some(label), inner)));
        self.live = true;
        result.map_or_else(Expr::unit, |var| self.var(var))
    }

    fn set_outcome(&mut self, label: Label, value: Expr) {
        let Some(Exit { ty, result, .. }) = self.exits.get(&label).filter(|exit| !exit.ty.is_unit() && self.live)
        else {
            return;
        };
        let (ty, result) = (ty.clone(), *result);
        let result = result.unwrap_or_else(|| self.temporary("outcome", ty));
        self.exits.entry(label).and_modify(|exit| exit.result = Some(result));
        self.assign(&self.var(result), value);
    }

    pub(super) fn break_with(&mut self, label: Label, value: Option<ExprId>) {
        let value = value.map_or_else(Expr::unit, |value| self.value(value));
        self.leave(label, value);
    }

    pub(super) fn leave(&mut self, label: Label, value: Expr) {
        self.set_outcome(label, value);
        self.drop_down_to(self.exits[&label].owners);
        self.exits.entry(label).and_modify(|exit| exit.taken |= self.live);
        self.emit(StmtKind::Break(label));
    }

    pub(super) fn next_round(&mut self, jumps: Jumps) {
        if let Some(round) = jumps.round {
            return self.leave(round, Expr::unit());
        }
        self.drop_down_to(self.exits[&jumps.leave].owners);
        self.emit(StmtKind::Continue(jumps.leave));
    }

    pub(super) fn labelled(&mut self, id: ExprId, name: LabelId, block: &tree::Block) -> Expr {
        let ty = self.type_of(id);
        // What it borrows may outlive it.
        self.depth += 1;
        let value = self.leavable(&ty, |this, leave| {
            this.frame_mut().labels.insert(name, Jumps { leave, round: None });
            this.sequence(block, Want::Value)
        });
        self.depth -= 1;
        value
    }

    pub(super) fn lower_loop(&mut self, id: ExprId, source: &tree::Loop) -> Expr {
        let ty = self.type_of(id);
        let Source::For(pat, iterated) = source.head else {
            let condition = if let Source::While(condition) = source.head { Some(condition) } else { None };
            return self.emit_loop(source, &ty, |this, label| {
                this.owning_value(Holds::Both, |this| this.while_loop(source, label, condition))
            });
        };
        // The temporaries of its head end with it.
        self.owning(Holds::Temporaries, |this| this.for_loop(id, source, pat, iterated))
    }

    fn for_loop(&mut self, id: ExprId, source: &tree::Loop, pat: tree::PatId, iterated: ExprId) -> Expr {
        let ty = self.type_of(id);
        let (mut iterator, mut value) = (self.source_type(iterated), self.value(iterated));
        if !self.is_counted_directly(&iterator, &value) {
            let of = self.world.lang("iter::IntoIterator");
            value = self.call_trait(("iter::IntoIterator", "into_iter"), vec![iterator.clone()], vec![value]);
            let projection = self
                .world
                .member(of, "IntoIter", true)
                .map(|id| types::Ty::new(Head::Projection(id), vec![iterator.clone()]));
            iterator =
                projection.map_or(iterator, |projection| self.program.instantiated(&projection, &[], self.context));
        }
        if !self.live || self.has_failed() {
            Expr::unit()
        } else if self.is_counted_directly(&iterator, &value) {
            let counting = self.at(self.frame().body[iterated].span, |this| this.counting(&iterator, &value));
            self.emit_loop(source, &ty, |this, label| this.range_loop(source, label, pat, counting))
        } else {
            self.each(id, source, iterator, value)
        }
    }

    fn emit_loop(&mut self, source: &tree::Loop, ty: &Ty, lower: impl FnOnce(&mut Self, Label) -> Loop) -> Expr {
        let (label, entered): (_, Vec<usize>) = (self.label(), self.rounds.iter().map(|round| round.entered).collect());
        self.frame_mut().labels.insert(source.label, Jumps { leave: label, round: None });
        // What is dropped when the test fails is dropped after the loop.
        let start = self.block.len();
        let (mut lowered, result, taken) = self.exitable(label, ty, |this| lower(this, label));
        let after = self.block.split_off(start);
        for (round, before) in entered.into_iter().enumerate() {
            if self.rounds[round].entered > before {
                self.take_over_clauses(round, &mut lowered);
            }
        }
        result.into_iter().for_each(|var| self.emit(StmtKind::Let(var, None)));
        self.emit(StmtKind::Loop(Box::new(lowered)));
        self.block.extend(after);
        if matches!(source.head, Source::Forever) && !taken {
            self.emit(StmtKind::Unreachable);
        }
        result.map(|var| self.var(var)).unwrap_or_else(|| self.nothing(ty))
    }

    /// The loop with its clauses, and as yet no code.
    pub(super) fn loop_clauses(&mut self, source: &tree::Loop, label: Label, with_measure: bool) -> Loop {
        self.stating(|this| this.written_clauses(source, label, with_measure))
    }

    fn written_clauses(&mut self, source: &tree::Loop, label: Label, with_measure: bool) -> Loop {
        let clauses = self.conjuncts(&source.invariants);
        let invariants = self.checks(CheckKind::Invariant, clauses);
        let measure = source.decreases.filter(|_| with_measure).map(|measure| {
            self.at(self.frame().body[measure].span, |this| Measure {
                value: this.whole_clause(measure),
                non_negative: this.obligation(CheckKind::Decreases, Some(super::termination::NOT_NEGATIVE)),
                falls: this.obligation(CheckKind::Decreases, Some(super::termination::FALLS)),
            })
        });
        let head = LoopHead::While(Vec::new(), Expr::bool(true));
        Loop { label, name: source.name.map(str::to_owned), invariants, measure, head, body: Vec::new() }
    }

    fn while_loop(&mut self, source: &tree::Loop, label: Label, condition: Option<ExprId>) -> Loop {
        let (clauses, mut steps) = (self.loop_clauses(source, label, true), Vec::new());
        let round = self.scope(|this| {
            condition.into_iter().for_each(|test| this.condition(test, &mut steps));
            this.statement(|this| _ = this.flow(source.body, Want::Discard));
            this.drop_innermost();
            Expr::unit()
        });
        let (mut last, test) = steps.pop().unwrap_or((Vec::new(), Expr::bool(true)));
        let mut before = Vec::new();
        for (block, test) in steps {
            before.extend(block);
            before.push(self.stmt(StmtKind::If(test.negated(), vec![self.stmt(StmtKind::Break(label))], Vec::new())));
        }
        before.append(&mut last);
        Loop { head: LoopHead::While(before, test), body: round.block, ..clauses }
    }

    /// One round of a `for`.
    pub(super) fn round(&mut self, pat: PatId, item: Expr, body: ExprId) {
        self.owning(Holds::Both, |this| {
            let item = this.owned(item);
            this.bind_value(pat, item);
            this.statement(|this| _ = this.flow(body, Want::Discard));
            Expr::unit()
        });
    }

    fn each(&mut self, id: ExprId, source: &tree::Loop, iterator: types::Ty, value: Expr) -> Expr {
        let (frame, site, body) = (self.current, self.context.site, types::Ty::plain(Head::Round(self.rounds.len())));
        self.rounds.push(Round {
            frame,
            source: id,
            site,
            entered: 0,
            is_running: false,
            has_measure: false,
            counter: None,
        });
        let Source::For(_, iterated) = source.head else { unreachable!("it is a `for`") };
        self.leavable(&Ty::unit(), |this, leave| {
            this.frame_mut().labels.insert(source.label, Jumps { leave, round: None });
            this.at(this.frame().body[iterated].span, |this| {
                this.call_trait(("iter::Iterator", "__each"), vec![iterator, body], vec![value, Expr::unit()])
            })
        });
        self.rounds.pop();
        Expr::unit()
    }

    /// What a call of the body of a `for` does.
    pub(super) fn run_round(&mut self, index: usize, item: Expr) -> Expr {
        let round = &mut self.rounds[index];
        (round.entered, round.is_running) = (round.entered + 1, true);
        let (frame, id, site) = (round.frame, round.source, round.site);
        let outer = std::mem::replace(&mut self.context.site, site);
        self.resume(frame, |this| {
            let body = this.body();
            let source = repetition(&body, id);
            let Source::For(pat, _) = source.head else { unreachable!("it is a `for`") };
            this.leavable(&Ty::unit(), |this, round| {
                this.frame_mut().labels.entry(source.label).and_modify(|jumps| jumps.round = Some(round));
                this.round(pat, item, source.body);
                Expr::unit()
            })
        });
        (self.rounds[index].is_running, self.context.site) = (false, outer);
        Expr::unit()
    }

    /// Tells the number of the round to the `for` that is being started, if its clauses may name it and nothing has yet.
    pub fn announce_counter(&mut self, number: impl FnOnce(&mut Self) -> Expr) {
        let Some(index) = self.rounds.iter().rposition(|round| !self.frames[round.frame].is_library) else { return };
        let round = &self.rounds[index];
        let source = repetition(&self.frames[round.frame].body, round.source);
        let is_named = source.counter.is_some() && (!source.invariants.is_empty() || source.decreases.is_some());
        if is_named && !round.is_running && round.counter.is_none() {
            self.rounds[index].counter = Some(self.guarded(number));
        }
    }

    fn take_over_clauses(&mut self, index: usize, lowered: &mut Loop) {
        let Round { frame, source, site, has_measure, .. } = self.rounds[index];
        if self.frames[frame].is_library {
            return;
        }
        let mut counter = self.rounds[index].counter.clone();
        if let LoopHead::Range(range) = &lowered.head {
            let (var, next) = (self.var(range.var), self.var(range.next));
            let exact = super::cast(Overflow::Never, &var, &Ty::Exact);
            counter = Some(counter.map_or(next.clone(), |number| replaced(&number, &[&exact, &var], &next)));
        }
        let outer = std::mem::replace(&mut self.context.site, site);
        let clauses = self.resume(frame, |this| {
            let body = this.body();
            let source = repetition(&body, source);
            this.with_counter(source, counter, |this| this.loop_clauses(source, lowered.label, !has_measure))
        });
        (self.context.site, self.rounds[index].has_measure) = (outer, true);
        lowered.invariants.extend(clauses.invariants);
        (lowered.measure, lowered.name) = (clauses.measure.or(lowered.measure.take()), clauses.name);
    }

    /// Runs `lower` while the counter of a `for` stands for this number.
    pub(super) fn with_counter<T>(
        &mut self,
        source: &tree::Loop,
        number: Option<Expr>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(local) = source.counter else { return lower(self) };
        let in_round = self.frame_mut().values.remove(&local);
        match number {
            Some(number)
                if let ExprKind::Var(next) = number.kind
                    && number.ty == Ty::Exact =>
            {
                self.name(next, local)
            }
            number => self.frame_mut().values.extend(number.map(|number| (local, number))),
        }
        let result = lower(self);
        self.frame_mut().values.extend(in_round.map(|value| (local, value)));
        result
    }

    /// A loop over the positions below `count`.
    pub fn count_up(&mut self, count: Expr, round: impl FnOnce(&mut Self, &Expr)) {
        let (var, next, label) = (self.temporary("i", self.usize()), self.temporary("i", Ty::Exact), self.label());
        let (high, low, step) = (self.hold("count", count), Expr::int(0, self.usize()), Expr::int(1, self.usize()));
        let body = self.scope(|this| {
            round(this, &this.var(var));
            Expr::unit()
        });
        let head = LoopHead::Range(Range { var, next, low, high, inclusive: false, reverse: false, step });
        self.emit(StmtKind::Loop(Box::new(Loop {
            label,
            name: None,
            invariants: Vec::new(),
            measure: None,
            head,
            body: body.block,
        })));
    }
}

pub(super) fn replaced(expr: &Expr, old: &[&Expr], new: &Expr) -> Expr {
    if old.contains(&expr) { new.clone() } else { fold::folded(&expr.map(&mut |operand| replaced(operand, old, new))) }
}
