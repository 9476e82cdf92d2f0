//! Expressions and statements: the dispatch, and the forms that need no module of their own.

use super::order::is_small;
use super::place::is_closed;
use super::{Lowerer, cast, record};
use crate::typed::{self, ExprKind as Source, Pattern};
use std::mem;
use stipula_ir::*;

/// What becomes of an expression's value. Branches do it in each arm, and so need no variable for the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Value,
    Discard,
    Return,
}

impl Lowerer<'_> {
    pub(super) fn value(&mut self, source: &typed::Expr) -> Expr {
        self.flow(source, Want::Value)
    }

    pub(super) fn operands(&mut self, sources: &[&typed::Expr]) -> Vec<Expr> {
        self.in_order(sources.len(), |this, nth| this.value(sources[nth]))
    }

    pub(super) fn flow(&mut self, source: &typed::Expr, want: Want) -> Expr {
        let value = self.at(source.pos, |this| match &source.kind {
            Source::Block { label: None, stmts, tail } => this.sequence(stmts, tail.as_deref(), want),
            Source::If(condition, then, otherwise) => {
                this.if_else(condition, then, otherwise.as_deref(), &source.ty, want)
            }
            Source::Match(scrutinee, arms) => this.match_arms(scrutinee, arms, &source.ty, want),
            _ => this.operation(source),
        });
        if want == Want::Return {
            self.at(source.pos, |this| this.emit(StmtKind::Return(value)));
            return Expr::unit();
        }
        // Code that never finishes may have any type.
        if !self.live && !self.in_clause() { self.nothing(&source.ty) } else { value }
    }

    fn operation(&mut self, source: &typed::Expr) -> Expr {
        let ty = &source.ty;
        match &source.kind {
            Source::Literal(literal) => literal.clone(),
            Source::Function(id) => Expr::new(ExprKind::FnPtr(*id), ty.clone()),
            Source::Local(_)
            | Source::Const(_)
            | Source::Deref(_)
            | Source::Field(..)
            | Source::Index(..)
            | Source::Slice(..) => self.place(source, None),
            Source::Borrow(place) => self.place(place, Some(access(ty))).borrow(access(ty)),
            Source::Unsize(reference) => {
                let whole = self.operands(&[reference])[0].pointee();
                self.window(&whole, &Expr::int(0, self.usize()), &self.len(&whole)).borrow(access(ty))
            }
            Source::Record { variant, fields, base } => self.record(ty, *variant, fields, base.as_deref()),
            Source::Array(elements) => self.array(ty, elements),
            Source::Repeat(value, len) => self.repeat(ty, value, len),
            Source::Neg(operand) => {
                let operand = self.operands(&[operand]).remove(0);
                self.negate(&operand, ty)
            }
            Source::Not(operand) => {
                let operand = self.value(operand);
                self.invert(&operand)
            }
            Source::Binary(op, left, right) => {
                let both = self.operands(&[left, right]);
                self.arith(*op, &both[0], &both[1], ty)
            }
            Source::Compare(op, left, right) => {
                let both = self.in_order(2, |this, nth| this.compared([left, right][nth]));
                self.compare(*op, &both[0], &both[1])
            }
            Source::And(left, right) => self.lazy(true, left, right),
            Source::Or(left, right) => self.lazy(false, left, right),
            Source::Cast(operand) => cast(Overflow::Wrap, &self.value(operand), ty),
            Source::Call(callee, args) => self.call(*callee, args, ty),
            Source::CallPointer(target, args) => self.call_pointer(target, args, ty),
            Source::Library(method, args) => self.library(method, args, ty),
            Source::Loop(repeat) => self.lower_loop(repeat, ty),
            Source::Block { label: Some(label), stmts, tail } => self.labelled(*label, stmts, tail.as_deref(), ty),
            Source::Old(_)
            | Source::Implies(..)
            | Source::Permutation(..)
            | Source::Quantifier { .. }
            | Source::Every { .. } => self.clause_form(source),
            _ => {
                self.effect(source);
                self.nothing(ty)
            }
        }
    }

    /// The forms that give no value.
    fn effect(&mut self, source: &typed::Expr) {
        match &source.kind {
            Source::Assign(place, value) => {
                let (value, place) = self.value_then_place(value, place);
                self.assign(&place, value);
            }
            Source::Update(op, place, value) => {
                let (value, place) = self.value_then_place(value, place);
                let value = self.repeatable(value);
                let updated = self.arith(*op, &place, &value, &place.ty);
                self.assign(&place, updated);
            }
            Source::Break(label, value) => self.break_with(*label, value.as_deref()),
            Source::Continue(label) => self.emit(StmtKind::Continue(*label)),
            Source::Return(Some(value)) => self.return_value(value),
            Source::Return(None) => self.emit(StmtKind::Return(Expr::unit())),
            Source::Assert(condition, message) => {
                let holds = self.value(condition);
                self.require(CheckKind::Assert, holds, message.as_deref());
            }
            Source::Panic(message) => {
                self.require(CheckKind::Panic, Expr::bool(false), Some(message));
                self.emit(StmtKind::Unreachable);
            }
            Source::Claim(clause) => {
                for (condition, pos) in self.conjuncts(std::slice::from_ref(clause)) {
                    self.at(pos, |this| this.require(CheckKind::Assert, condition, None));
                }
            }
            _ => self.error(
                "unsupported-expression",
                "this expression cannot stand here",
                "move it into an `if` or a `for`",
            ),
        }
    }

    pub(super) fn return_value(&mut self, value: &typed::Expr) {
        if self.out.return_type().is_unit() {
            self.flow(value, Want::Discard);
            self.emit(StmtKind::Return(Expr::unit()));
        } else {
            self.flow(value, Want::Return);
        }
    }

    /// Rust evaluates the right of an assignment first.
    fn value_then_place(&mut self, value: &typed::Expr, place: &typed::Expr) -> (Expr, Expr) {
        let value = self.value(value);
        self.value_before(value, |this| this.place(place, Some(Mutability::Mutable)))
    }

    /// An operand of a comparison, which borrows all but scalars.
    fn compared(&mut self, source: &typed::Expr) -> Expr {
        if source.ty.is_integer() || matches!(source.ty, Ty::Bool | Ty::Float(_) | Ty::Ref(..)) || !source.is_place() {
            return self.value(source);
        }
        self.place(source, Some(Mutability::Shared)).borrow(Mutability::Shared)
    }

    /// `left && right`, or else `left || right`.
    fn lazy(&mut self, is_and: bool, left: &typed::Expr, right: &typed::Expr) -> Expr {
        let left = self.value(left);
        let right = self.scope(|this| this.value(right));
        let only_checks = right.block.iter().all(|stmt| matches!(stmt.kind, StmtKind::Check(_)));
        if !only_checks {
            let result = self.store("holds", left);
            let mut block = right.block;
            block.extend(right.live.then(|| self.stmt(StmtKind::Assign(result.clone(), right.value))));
            self.emit(StmtKind::If(if is_and { result.clone() } else { result.negated() }, block, Vec::new()));
            return result;
        }
        // Checks alone move before the whole expression, each on the condition under which it was due.
        let left = if right.block.is_empty() || is_small(&left) { left } else { self.store("holds", left) };
        let skipped = if is_and { left.negated() } else { left.clone() };
        for mut stmt in right.block {
            if let StmtKind::Check(check) = &mut stmt.kind {
                check.condition = skipped.or(&check.condition);
            }
            self.block.push(stmt);
        }
        if is_and { left.and(&right.value) } else { left.or(&right.value) }
    }

    fn record(&mut self, ty: &Ty, variant: usize, fields: &[(usize, typed::Expr)], base: Option<&typed::Expr>) -> Expr {
        let types: Vec<Ty> = self.unit.fields(ty, variant).into_iter().cloned().collect();
        let mut values =
            self.in_order(fields.len() + usize::from(base.is_some()), |this, nth| match (fields.get(nth), base) {
                (Some((field, source)), _) => {
                    let value = this.value(source);
                    this.convert(value, &types[*field])
                }
                (None, Some(base)) if base.is_place() => this.place(base, None).borrow(Mutability::Shared),
                (None, base) => base.map_or_else(Expr::unit, |base| this.value(base)),
            });
        let rest = base.and_then(|_| values.pop()).map(|base| base.pointee());
        let mut slots: Vec<Option<Expr>> = vec![None; types.len()];
        for ((field, _), value) in fields.iter().zip(values) {
            slots[*field] = Some(value);
        }
        let filled = slots
            .into_iter()
            .enumerate()
            .filter_map(|(field, value)| value.or_else(|| Some(self.field(rest.as_ref()?, 0, field))));
        record(ty, variant, filled.collect::<Vec<_>>())
    }

    fn element(&mut self, sequence: &Ty, source: &typed::Expr) -> Expr {
        let value = self.value(source);
        self.convert(value, sequence.element().unwrap_or(&source.ty))
    }

    fn array(&mut self, ty: &Ty, elements: &[typed::Expr]) -> Expr {
        let values = self.in_order(elements.len(), |this, nth| this.element(ty, &elements[nth]));
        if !matches!(ty, Ty::Vec(_)) || values.is_empty() {
            return Expr::new(ExprKind::Array(values), ty.clone());
        }
        let items = self.new_vec(ty);
        self.memory(MemoryOp::Reserve(items.clone(), Expr::int(values.len(), self.usize())));
        for value in values {
            self.memory(MemoryOp::Push(items.clone(), value));
        }
        items
    }

    fn repeat(&mut self, ty: &Ty, value: &typed::Expr, len: &typed::Expr) -> Expr {
        if let Ty::Array(element, count) = ty {
            let value = self.element(ty, value);
            if !self.unit.owns_heap(element) {
                return Expr::new(ExprKind::Repeat(value), ty.clone());
            }
            if is_closed(&value) {
                return self.array_of(ty, *count, |_| value.clone());
            }
            let original = self.store("original", value);
            return self.array_of(ty, *count, |this| this.copy(&original));
        }
        let both = self.operands(&[value, len]);
        let (value, len) = if self.unit.owns_heap(&both[0].ty) {
            let len = self.hold("count", both[1].clone());
            (self.store("original", both[0].clone()), len)
        } else {
            (both[0].clone(), both[1].clone())
        };
        let items = self.new_vec(ty);
        self.memory(MemoryOp::PushRepeated(items.clone(), value, len));
        items
    }

    /// An array whose elements own heap, so that each must be made by itself.
    pub fn array_of(&mut self, ty: &Ty, count: u64, mut element: impl FnMut(&mut Self) -> Expr) -> Expr {
        const LIMIT: u64 = 1024;
        if count > LIMIT {
            let message = format!("an array of more than the limit of {LIMIT} repeated values that own a `Vec`");
            self.error("limit", message, "use `vec![value; len]`");
            return self.nothing(ty);
        }
        Expr::new(ExprKind::Array((0..count).map(|_| element(self)).collect()), ty.clone())
    }

    /// A variable that holds an empty `Vec`.
    pub fn new_vec(&mut self, ty: &Ty) -> Expr {
        self.store("items", Expr::new(ExprKind::Array(Vec::new()), ty.clone()))
    }

    /// A block. Its variables join the scope around it: nothing can tell that they live longer.
    pub(super) fn sequence(&mut self, stmts: &[typed::Stmt], tail: Option<&typed::Expr>, want: Want) -> Expr {
        for stmt in stmts {
            self.statement(|this| match stmt {
                typed::Stmt::Expr(source) => _ = this.flow(source, Want::Discard),
                typed::Stmt::Let { pattern, value, otherwise } => {
                    this.lower_let(pattern, value.as_ref(), otherwise.as_ref())
                }
            });
        }
        tail.map_or_else(Expr::unit, |tail| self.flow(tail, want))
    }

    /// Lowers one source statement, which its borrowed temporaries outlast.
    pub(super) fn statement(&mut self, lower: impl FnOnce(&mut Self)) {
        let start = self.block.len();
        let (depth, outer) = (mem::take(&mut self.depth), mem::take(&mut self.hoisted));
        lower(self);
        self.depth = depth;
        for var in mem::replace(&mut self.hoisted, outer) {
            if start < self.block.len() {
                self.block.insert(start, Stmt { kind: StmtKind::Let(var, None), pos: self.out.vars[var.0].pos });
            }
        }
    }

    fn lower_let(&mut self, pattern: &Pattern, value: Option<&typed::Expr>, otherwise: Option<&typed::Expr>) {
        let Some(source) = value else { return self.declare_bindings(pattern) };
        self.at(source.pos, |this| {
            if let Pattern::Bind { local, by_ref: None, inner: None } = pattern {
                let first_new = VarId(this.out.vars.len());
                let value = this.value(source);
                return match value.kind {
                    // The temporary that was made for this very value becomes the variable.
                    ExprKind::Var(var) if var >= first_new && this.out.vars[var.0].temporary && !this.in_clause() => {
                        this.name(var, *local)
                    }
                    _ => this.bind_local(*local, value),
                };
            }
            let scrutinee = this.scrutinee(source, &[pattern], false);
            if let Some(otherwise) = otherwise {
                this.when(this.test(pattern, &scrutinee).negated(), |this| this.flow(otherwise, Want::Discard));
            }
            this.bind(pattern, &scrutinee);
        });
    }
}

/// The mutability of a reference type.
pub(super) fn access(reference: &Ty) -> Mutability {
    if let Ty::Ref(mutability, _) = reference { *mutability } else { Mutability::Shared }
}
