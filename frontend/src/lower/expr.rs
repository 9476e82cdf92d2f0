//! Expressions and statements: the dispatch, and the forms that need no module of their own.

use super::drops::Holds;
use super::order::is_small;
use super::promotion::is_closed;
use super::{Lowerer, cast, fold, is_variant, record};
use crate::tree::{self, ExprId, ExprKind as Source, PatId, PatKind};
use crate::types::{self, Head};
use std::mem;
use stipula_ir::*;
use stipula_syntax::literal::Literal;

/// What becomes of an expression's value. Branches do it in each arm, and so need no variable for the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Value,
    Discard,
    Return,
}

impl Lowerer<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId) -> Expr {
        self.flow(id, Want::Value)
    }

    pub(super) fn operands(&mut self, ids: &[ExprId]) -> Vec<Expr> {
        self.in_order(ids.len(), |this, nth| this.value(ids[nth]))
    }

    pub(super) fn flow(&mut self, id: ExprId, want: Want) -> Expr {
        let body = self.body();
        self.at(body[id].span, |this| {
            if this.has_failed() || !this.live && !this.in_clause() {
                return this.unreached(id);
            }
            this.admit(id);
            let is_dropped = want == Want::Discard && this.world.has_written_drops() && {
                let ty = this.type_of(id);
                // A `ManuallyDrop` must still take its content.
                this.unit().holds(&ty, &|part| this.program.needs_drop(part))
            };
            let want = if is_dropped { Want::Value } else { want };
            let value = match &body[id].kind {
                Source::Block(block) => this.block(id, block, want),
                Source::If(condition, then, otherwise) => this.if_else(id, *condition, *then, *otherwise, want),
                Source::Match(scrutinee, arms) => this.match_arms(id, *scrutinee, arms, want),
                Source::Call(callee, args) => this.call(id, *callee, args, want),
                _ => this.operation(id, &body[id]),
            };
            match want {
                Want::Return => this.leave_function(value),
                // Branches have then made no value, so nothing around may keep one.
                Want::Discard if !this.is_pure() => {}
                // Code that never finishes may have any type.
                _ if this.has_failed() || !this.live && !this.in_clause() => return this.unreached(id),
                _ => return this.owned(value),
            }
            Expr::unit()
        })
    }

    pub(super) fn unreached(&mut self, id: ExprId) -> Expr {
        let ty = self.type_of(id);
        self.nothing(&ty)
    }

    fn operation(&mut self, id: ExprId, source: &tree::Expr) -> Expr {
        match &source.kind {
            Source::Literal { value, is_negative, .. } => literal_value(value, *is_negative, self.type_of(id)),
            Source::Param(param) => self.const_argument(id, param),
            Source::Function(_) => record(&self.type_of(id), 0, []),
            Source::DebugAssertions => self.debug_assertions(),
            Source::Local(_)
            | Source::Const(..)
            | Source::InlineConst(_)
            | Source::Deref(_)
            | Source::Field(..)
            | Source::Index(..) => self.place(id, None),
            Source::Borrow(place) => self.borrow(id, *place),
            Source::Unsize(pointer) => self.unsize(id, *pointer),
            Source::Pointer(function) => self.function_pointer(id, *function),
            Source::Record { variant, fields, base } => self.record(id, *variant, fields, *base),
            Source::Array(elements) => self.array(id, elements),
            Source::Repeat(value, len) => self.repeat(id, *value, *len),
            Source::Closure(index) => self.closure(id, *index),
            Source::Neg(operand) | Source::Not(operand) => {
                self.unary(id, matches!(source.kind, Source::Not(_)), *operand)
            }
            Source::Binary(op, left, right) => self.binary(id, *op, *left, *right),
            Source::Compare(op, left, right) => self.comparison(*op, *left, *right),
            Source::And(left, right) | Source::Or(left, right) => {
                let left = self.test_of(*left);
                self.lazy(matches!(source.kind, Source::And(..)), left, |this| this.test_of(*right))
            }
            Source::Cast(operand) => self.conversion(id, *operand),
            Source::Try(value, returned) => self.question_mark(*value, returned),
            Source::Loop(repeat) => self.lower_loop(id, repeat),
            Source::Ghost(clause) => self.ghost(id, *clause),
            Source::Format(operands, counts) => self.formatting(id, operands, counts),
            Source::Old(_) | Source::Implies(..) | Source::Permutation(..) | Source::Quantifier { .. } => {
                self.clause_form(source)
            }
            _ => {
                self.effect(source);
                self.unreached(id)
            }
        }
    }

    /// The forms that give no value.
    fn effect(&mut self, source: &tree::Expr) {
        match &source.kind {
            Source::Assign(place, value) => {
                let (value, place) = self.value_then_place(*value, *place);
                self.overwrite(&place, value);
            }
            Source::Update(op, place, value) => self.update(*op, *place, *value),
            Source::NeverToAny(value) => {
                self.flow(*value, Want::Discard);
                self.never();
            }
            Source::Break(label, value) => self.break_with(self.frame().labels[label].leave, *value),
            Source::Continue(label) => self.next_round(self.frame().labels[label]),
            Source::Return(value) => self.return_value(*value),
            Source::Assert(assert) => self.assertion(assert),
            Source::Panic(message, operands) => {
                self.show_message(message, operands);
                self.operands(operands);
                self.require(CheckKind::Panic, Expr::bool(false), Some(message));
                self.never();
            }
            Source::Claim(_) if self.in_library() && self.is_pure() => {}
            Source::Claim(clause) => self.stating(|this| {
                for (condition, span) in this.conjuncts(&[*clause]) {
                    this.at(span, |this| this.require(CheckKind::Assert, condition, None));
                }
            }),
            _ => self.error("unsupported-expression", "this expression cannot stand here", "move it into an `if`"),
        }
    }

    /// Ends code that does not go on.
    pub fn never(&mut self) {
        if self.in_clause() {
            self.require(CheckKind::Panic, Expr::bool(false), None)
        } else {
            self.emit(StmtKind::Unreachable)
        }
    }

    /// A condition, whose temporaries end with it.
    pub(super) fn test_of(&mut self, id: ExprId) -> Expr {
        let test = self.owning(Holds::Temporaries, |this| this.value(id));
        if self.in_library() { fold::folded(&test) } else { test }
    }

    fn debug_assertions(&mut self) -> Expr {
        let home = self.frames.iter().rev().find(|frame| !frame.is_library).and_then(|frame| match frame.id {
            tree::BodyId::Code(id) | tree::BodyId::Contract(id) => Some(self.world.def(id).home),
            tree::BodyId::Anonymous(_) => None,
        });
        let is_on = self.world.home(home.unwrap_or(crate::names::OWN)).has_option("debug_assertions");
        let about = [types::Ty::plain(Head::Flag(is_on))];
        let id = self.program.unknown(
            "DEBUG_ASSERTIONS".to_owned(),
            &about,
            Ty::Bool,
            Value::Bool(is_on),
            self.context.site,
        );
        Expr::new(ExprKind::Const(id), Ty::Bool)
    }

    /// Nothing that follows a `debug_assert!` may lean on it, as other profiles leave it out.
    fn assertion(&mut self, assert: &tree::Assert) {
        let body = self.body();
        self.show_message(assert.message.as_deref().unwrap_or_default(), &assert.operands);
        let test = if let Source::Not(test) = body[assert.condition].kind { test } else { assert.condition };
        if let Source::Compare(_, left, right) = body[test].kind {
            [left, right].into_iter().for_each(|side| self.show_written(&body[side].ty, true));
        }
        let check = |this: &mut Self| {
            // `assert_eq!` is a `match`, whose temporaries last to the end of the statement.
            let is_a_match = !assert.is_debug && !this.in_library() && assert.is_of_two_values;
            let holds = if is_a_match { this.value(assert.condition) } else { this.test_of(assert.condition) };
            let failing = this.scope(|this| {
                this.owning(Holds::Temporaries, |this| {
                    this.operands(&assert.operands).pop().map_or_else(Expr::unit, |_| Expr::unit())
                })
            });
            let holds = if failing.block.is_empty() { holds } else { this.store("holds", holds) };
            if !failing.block.is_empty() {
                this.emit(StmtKind::If(holds.negated(), failing.block, Vec::new()));
            }
            this.require(CheckKind::Assert, holds, assert.message.as_deref());
            Expr::unit()
        };
        if assert.is_debug {
            let is_on = self.debug_assertions();
            self.when(is_on, check);
        } else {
            check(self);
        }
    }

    fn const_argument(&mut self, id: ExprId, param: &types::Ty) -> Expr {
        let (argument, ty) = (self.instantiated(param), self.type_of(id));
        match argument.head {
            Head::Number(value) => Expr::int(value, ty),
            Head::Flag(value) => Expr::bool(value),
            _ => Expr::new(ExprKind::Const(self.program.unknown_argument(&argument, self.context)), ty),
        }
    }

    fn conversion(&mut self, id: ExprId, operand: ExprId) -> Expr {
        let (body, to) = (self.body(), self.type_of(id));
        // A discriminant may say this of an earlier variant, before its enum is complete.
        if let (Source::Record { variant, .. }, Some(of)) = (&body[operand].kind, body[operand].ty.adt()) {
            let value = self.checked(self.world.discriminant(of, *variant)).unwrap_or_default();
            return Expr::int(to.int().map_or(value.clone(), |int| int.wrap(&value)), to);
        }
        let value = self.value(operand);
        let value = if value.ty == to { value } else { self.repeatable(value) };
        match self.frame().is_unchecked && value.ty.is_integer() {
            _ if self.program.is_empty(&value.ty) => Expr::int(0, to),
            is_known => cast(if is_known { Overflow::Never } else { Overflow::Wrap }, &value, &to),
        }
    }

    /// Rust evaluates the right of an assignment first.
    pub(super) fn value_then_place(&mut self, value: ExprId, place: ExprId) -> (Expr, Expr) {
        let value = self.value(value);
        self.value_before(value, |this| this.place(place, Some(Mutability::Mutable)))
    }

    /// `left && right`, or else `left || right`.
    pub(super) fn lazy(&mut self, is_and: bool, left: Expr, right: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.in_library()
            && let Some(holds) = left.as_bool()
        {
            return if holds == is_and { right(self) } else { left };
        }
        let right = self.scope(right);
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

    fn question_mark(&mut self, operand: ExprId, returned: &types::Ty) -> Expr {
        let (from, to) = (self.source_type(operand), self.instantiated(returned));
        let value = self.value(operand);
        let value = self.matchable(value, None, false);
        // `None`, `Err` and `Break`.
        let (failing, ty) = (usize::from(!self.is_lang(&from, "Option")), self.lowered(&to));
        self.when(self.has_variant(&value, failing), |this| {
            let mut fields: Vec<Expr> = (failing == 1).then(|| this.field(&value, 1, 0)).into_iter().collect();
            if this.is_lang(&from, "Result") && from.args[1] != to.args[1] {
                fields = vec![this.call_trait(
                    ("convert::From", "from"),
                    vec![to.args[1].clone(), from.args[1].clone()],
                    fields,
                )];
            }
            this.leave_frame(record(&ty, failing, fields));
            Expr::unit()
        });
        self.field(&value, 1 - failing, 0)
    }

    fn record(&mut self, id: ExprId, variant: usize, fields: &[(usize, ExprId)], base: Option<ExprId>) -> Expr {
        let (body, ty) = (self.body(), self.type_of(id));
        let types: Vec<Ty> = self.unit().fields(&ty, variant).into_iter().cloned().collect();
        if self.has_failed() {
            return self.nothing(&ty);
        }
        let mut rest = None;
        let values = self.in_order(fields.len() + 1, |this, nth| match (fields.get(nth), base) {
            (Some((field, source)), _) => {
                let value = this.value(*source);
                this.convert(value, &types[*field])
            }
            (None, base) => {
                let is_needed = |base: &ExprId| fields.len() < types.len() || this.named_local(*base).is_none();
                rest = base.filter(is_needed).map(|base| {
                    if body.is_place(base) { this.place(base, None) } else { this.operands(&[base]).remove(0) }
                });
                Expr::unit()
            }
        });
        let mut slots: Vec<Option<Expr>> = vec![None; types.len()];
        for ((field, _), value) in fields.iter().zip(values) {
            slots[*field] = Some(value);
        }
        let filled = slots
            .into_iter()
            .enumerate()
            .filter_map(|(field, value)| value.or_else(|| Some(self.field(rest.as_ref()?, 0, field))));
        record(&ty, variant, filled.collect::<Vec<_>>())
    }

    fn element(&mut self, sequence: &Ty, source: ExprId) -> Expr {
        let value = self.value(source);
        self.convert(value.clone(), sequence.element().unwrap_or(&value.ty))
    }

    fn array(&mut self, id: ExprId, elements: &[ExprId]) -> Expr {
        let ty = self.type_of(id);
        let values = self.in_order(elements.len(), |this, nth| this.element(&ty, elements[nth]));
        if !matches!(ty, Ty::Vec(_)) || values.is_empty() {
            return Expr::new(ExprKind::Array(values), ty);
        }
        if self.in_clause() {
            let listed = Ty::Array(ty.element().unwrap_or(&ty).clone().into(), values.len() as u64);
            return record(&ty, 0, [Expr::new(ExprKind::Array(values), listed)]);
        }
        let items = self.new_vec(&ty);
        self.memory(MemoryOp::Reserve(items.clone(), Expr::int(values.len(), self.usize())));
        values.into_iter().for_each(|value| _ = self.memory(MemoryOp::Push(items.clone(), value)));
        items
    }

    fn repeat(&mut self, id: ExprId, value: ExprId, len: Option<ExprId>) -> Expr {
        let ty = self.type_of(id);
        if let Some(len) = len {
            let (args, values) = (self.source_type(id).args.clone(), self.operands(&[value, len]));
            return self.invoke(self.world.lang("vec::from_elem"), args, values, Want::Value);
        }
        // A constant is made anew for each element, and so not at all for none.
        let is_constant = matches!(self.body()[value].kind, Source::Const(..) | Source::InlineConst(_));
        if is_constant && matches!(&ty, Ty::Array(element, 0) if self.is_owning(element)) {
            return Expr::new(ExprKind::Array(Vec::new()), ty);
        }
        let first = self.element(&ty, value);
        match &ty {
            Ty::Array(element, count) if self.is_owning(element) && (*count != 1 || is_closed(&first)) => {
                // Such a value is a constant, of which each element gets its own.
                let mut first = (*count > 0).then_some(first);
                self.array_of(&ty, *count, |this| first.take().unwrap_or_else(|| this.element(&ty, value)))
            }
            Ty::Array(element, _) if self.is_owning(element) => Expr::new(ExprKind::Array(vec![first]), ty),
            _ => Expr::new(ExprKind::Repeat(first), ty),
        }
    }

    /// An array whose elements own heap, so that each must be made by itself.
    pub fn array_of(&mut self, ty: &Ty, count: u64, mut element: impl FnMut(&mut Self) -> Expr) -> Expr {
        const LIMIT: u64 = 1024;
        if count > LIMIT {
            let message = format!("an array of more than the limit of {LIMIT} repeated values that own a `Vec`");
            self.error("limit", message, "use `vec![value; len]`");
            return self.nothing(ty);
        }
        Expr::new(ExprKind::Array(self.in_order(count as usize, |this, _| element(this))), ty.clone())
    }

    /// A variable that holds an empty `Vec`.
    pub fn new_vec(&mut self, ty: &Ty) -> Expr {
        self.store("items", Expr::new(ExprKind::Array(Vec::new()), ty.clone()))
    }

    fn block(&mut self, id: ExprId, block: &tree::Block, want: Want) -> Expr {
        let was_unchecked = self.frame().is_unchecked;
        self.frame_mut().is_unchecked |= block.is_unchecked && !self.world.settings.audits_library;
        let value = match block.label {
            Some(label) => self.labelled(id, label, block),
            None => self.sequence(block, want),
        };
        self.frame_mut().is_unchecked = was_unchecked;
        value
    }

    /// A block. Its variables join the scope around it: nothing can tell that they live longer.
    pub(super) fn sequence(&mut self, block: &tree::Block, want: Want) -> Expr {
        self.owning(Holds::Locals, |this| {
            for stmt in &block.stmts {
                this.statement(|this| match *stmt {
                    tree::Stmt::Expr(source) => _ = this.flow(source, Want::Discard),
                    tree::Stmt::Let { pat, value, otherwise } => this.lower_let(pat, value, otherwise),
                });
            }
            match block.tail {
                Some(tail) if this.is_edition_2024(tail) => {
                    this.owning(Holds::Temporaries, |this| this.flow(tail, want))
                }
                tail => tail.map_or_else(Expr::unit, |tail| this.flow(tail, want)),
            }
        })
    }

    /// Lowers one source statement, which its borrowed temporaries outlast.
    pub(super) fn statement(&mut self, lower: impl FnOnce(&mut Self)) {
        let start = self.block.len();
        let (depth, outer) = (mem::take(&mut self.depth), mem::take(&mut self.hoisted));
        self.owning(Holds::Temporaries, |this| {
            lower(this);
            Expr::unit()
        });
        self.depth = depth;
        for var in mem::replace(&mut self.hoisted, outer) {
            if start < self.block.len() {
                self.block.insert(start, Stmt { kind: StmtKind::Let(var, None), pos: self.out.vars[var.0].pos });
            }
        }
    }

    fn lower_let(&mut self, pat: PatId, value: Option<ExprId>, otherwise: Option<ExprId>) {
        let (body, Some(source)) = (self.body(), value) else { return self.declare_bindings(pat) };
        self.extend_temporaries(pat, source);
        self.at(body[source].span, |this| {
            if let PatKind::Bind { local, by_ref: None, inner: None, .. } = body[pat].kind {
                let first_new = VarId(this.out.vars.len());
                let value = this.value(source);
                return match value.kind {
                    // The temporary that was made for this very value becomes the variable.
                    ExprKind::Var(var) if var >= first_new && this.is_spare(var) && !this.is_pure() => {
                        this.name(var, local)
                    }
                    _ => this.bind_local(local, value),
                };
            }
            let earlier = this.owned_by_the_block().len();
            let scrutinee = this.scrutinee(source, &[pat], false);
            this.need_exhaustive(&[pat], source);
            if let Some(otherwise) = otherwise {
                let fails = this.test(pat, &scrutinee).negated();
                this.when(fails, |this| {
                    this.drop_innermost();
                    // Even the temporaries that would have lasted as long as the variables.
                    this.drop_all(this.owned_by_the_block()[earlier..].to_vec());
                    this.flow(otherwise, Want::Discard);
                    this.never();
                    Expr::unit()
                });
            }
            this.bind(pat, &scrutinee);
        });
    }

    /// Whether a temporary holds a value on its way, and no name of the library stands for it.
    fn is_spare(&self, var: VarId) -> bool {
        let is_named = || self.frames.iter().any(|frame| frame.values.values().any(|value| value.mentions(var)));
        self.out.vars[var.0].temporary
            && !self.program.needs_drop(&self.out.vars[var.0].ty)
            && !(self.in_library() && is_named())
    }

    pub(super) fn has_variant(&self, value: &Expr, variant: usize) -> Expr {
        let Ty::Adt(id) = &value.ty else { return Expr::bool(true) };
        let variants = &self.unit().adts[id.0].variants;
        let has_values = |own: &Variant| !own.fields.iter().any(|field| self.program.is_empty(&field.ty));
        match variants.iter().enumerate().any(|(other, own)| other != variant && has_values(own)) {
            false => Expr::bool(true),
            true if !has_values(&variants[variant]) => Expr::bool(false),
            true => is_variant(value, variant),
        }
    }
}

fn literal_value(value: &Literal, is_negative: bool, ty: Ty) -> Expr {
    let float = |digits: &str| {
        let size =
            if ty == Ty::Float(FloatTy::F32) { digits.parse::<f32>().map(f64::from) } else { digits.parse::<f64>() };
        ExprKind::Float(size.map_or(0.0, |size| if is_negative { -size } else { size }).to_bits())
    };
    let kind = match value {
        Literal::Bool(value) => ExprKind::Bool(*value),
        Literal::Int(magnitude, ..) if matches!(ty, Ty::Float(_)) => float(&magnitude.to_string()),
        Literal::Int(magnitude, radix, _) => {
            let value = if is_negative { -magnitude } else { magnitude.clone() };
            let is_small = !is_negative && value.bits() < 8;
            ExprKind::Int(
                ty.int().filter(|_| !is_small).map_or(value.clone(), |int| int.wrap(&value)),
                if is_negative { Radix::Decimal } else { *radix },
            )
        }
        Literal::Float(digits, _) => float(digits),
        Literal::Char(value) => ExprKind::Int(u32::from(*value).into(), Radix::Character),
        Literal::Byte(value) => ExprKind::Int((*value).into(), Radix::Character),
        Literal::Str(text) => ExprKind::Bytes(text.as_bytes().into()),
        Literal::Bytes(bytes) => ExprKind::Bytes(bytes.as_slice().into()),
        Literal::CStr => unreachable!("inference refuses it"),
    };
    Expr::new(kind, ty)
}

/// The mutability of a reference type.
pub(super) fn access(reference: &Ty) -> Mutability {
    if let Ty::Ref(mutability, _) = reference { *mutability } else { Mutability::Shared }
}
