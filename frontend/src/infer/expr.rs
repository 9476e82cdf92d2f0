//! Expressions: the dispatch, and the forms that need no module of their own.

use super::{Expect, Inference};
use crate::log::Checked;
use crate::solve::VarKind;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Ty};
use stipula_ir::{IntTy, Mutability};
use stipula_syntax::Span;
use stipula_syntax::ast::{self, ExprKind as Syntax};
use stipula_syntax::literal::Literal;

impl Inference<'_> {
    pub(super) fn infer(&mut self, expr: &ast::Expr) -> ExprId {
        self.expr(expr, &Expect::Nothing)
    }

    /// Checks an expression, and coerces it to a type.
    pub(super) fn expr_as(&mut self, expr: &ast::Expr, ty: &Ty) -> ExprId {
        let id = self.expr(expr, &Expect::Type(ty.clone()));
        self.coerce(id, ty)
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr, expect: &Expect) -> ExprId {
        let (diverged, outer) =
            (std::mem::take(&mut self.diverges), std::mem::replace(&mut self.solver.span, expr.span));
        let id = self.refuse_effect(expr).and_then(|()| self.form(expr, expect));
        let id = id.unwrap_or_else(|reported| self.failed(reported, expr.span));
        self.reveal(id);
        self.diverges |= diverged || self.ty(id).head == Head::Never;
        self.solver.span = outer;
        id
    }

    fn form(&mut self, expr: &ast::Expr, expect: &Expect) -> Checked<ExprId> {
        let span = expr.span;
        Ok(match &expr.kind {
            Syntax::Literal(value) => self.literal(value, false, expect, span, span)?,
            Syntax::Path(path) => self.path(path)?,
            Syntax::Paren(inner) => self.expr(inner, expect),
            Syntax::Tuple(fields) => self.tuple(fields, expect, span),
            Syntax::Array(_) | Syntax::Repeat(..) => self.array(expr, expect, false, span),
            Syntax::Struct(record) => self.record(record, expect, span)?,
            Syntax::Neg(operand) => self.unary(false, operand, expect, span)?,
            Syntax::Not(operand) => self.unary(true, operand, expect, span)?,
            Syntax::Deref(operand) => self.dereference(operand, span)?,
            Syntax::Borrow(access, operand) => self.borrow(*access, operand, expect, span),
            Syntax::Binary(op, left, right) => self.binary(*op, left, right, span)?,
            Syntax::Cast(operand, ty) => self.cast(operand, ty, span),
            Syntax::Range(low, high, inclusive) => {
                self.range([low.as_deref(), high.as_deref()], *inclusive, expect, span)
            }
            Syntax::Call(callee, args) => self.call(callee, args, expect, span)?,
            Syntax::Method(call) => self.method_call(call, expect, span)?,
            Syntax::Field(base, name) => self.field(base, *name, span)?,
            Syntax::Index(base, index) => self.index(base, index, span)?,
            Syntax::Try(value) => self.question_mark(value, span)?,
            Syntax::Closure(closure) => self.closure(closure, expect, span),
            Syntax::Block(block, label) => self.block(block, *label, expect),
            Syntax::Unsafe(block) => self.unchecked(block, expect, span)?,
            Syntax::Const(block) => {
                let value = self.block(block, None, expect);
                self.add(ExprKind::InlineConst(value), self.ty(value), span)
            }
            Syntax::If(condition, then, otherwise) => self.if_else(condition, then, otherwise.as_deref(), expect, span),
            Syntax::Let(pat, value) => {
                let value = self.infer(value);
                let value = self.finishing(value);
                let pat = self.pattern(pat, &self.ty(value));
                self.add(ExprKind::Let(pat, value), Ty::bool(), span)
            }
            Syntax::Match(value, arms) => self.match_arms(value, arms, expect, span),
            Syntax::Loop(repeat) => self.repeat(repeat, expect, span),
            Syntax::Break(..) | Syntax::Continue(_) | Syntax::Return(_) => self.jump(expr)?,
            Syntax::Builtin(call) => self.builtin(call, expect, span)?,
            Syntax::DebugAssertions => self.add(ExprKind::DebugAssertions, Ty::bool(), span),
            Syntax::Infer => return Err(self.fail("syntax", span, "`_` is no value", "write one")),
            Syntax::Refused(refusal) => return Err(self.world.refuse(refusal, span)),
        })
    }

    pub(super) fn literal(
        &mut self,
        value: &Literal,
        is_negative: bool,
        expect: &Expect,
        span: Span,
        token: Span,
    ) -> Checked<ExprId> {
        let expected = expect.ty().map(|ty| self.solver.table.shallow(ty));
        let byte = Ty::int(IntTy::U8);
        let ty = match (value, expected) {
            (Literal::Int(.., ""), Some(ty)) if matches!(ty.head, Head::Int(_)) && self.clause.is_none() => ty,
            (Literal::Int(.., ""), Some(ty)) if ty.head == Head::Char && matches!(expect, Expect::Hint(_)) => byte,
            (Literal::Int(.., ""), _) => self.solver.table.fresh(VarKind::Int),
            (Literal::Float(_, ""), Some(ty)) if matches!(ty.head, Head::Float(_)) => ty,
            (Literal::Float(_, ""), _) => self.solver.table.fresh(VarKind::Float),
            (Literal::Int(.., suffix) | Literal::Float(_, suffix), _)
                if crate::names::PRIMITIVES[3..].contains(suffix) =>
            {
                self.world.primitive(suffix)
            }
            (Literal::Int(..) | Literal::Float(..), _) => {
                return Err(self.fail("syntax", span, "this number has an unknown suffix", "remove it"));
            }
            (Literal::Bool(_), _) => Ty::bool(),
            (Literal::Char(_), _) => Ty::plain(Head::Char),
            (Literal::Byte(_), _) => byte,
            (Literal::Str(_), _) => Ty::plain(Head::Str).borrowed(Mutability::Shared),
            (Literal::Bytes(bytes), _) => {
                byte.array(Ty::plain(Head::Number(bytes.len() as i128))).borrowed(Mutability::Shared)
            }
            (Literal::CStr, _) => return Err(self.world.unsupported(span, "a C string")),
        };
        Ok(self.add(ExprKind::Literal { value: value.clone(), is_negative, token }, ty, span))
    }

    fn tuple(&mut self, fields: &[ast::Expr], expect: &Expect, span: Span) -> ExprId {
        let expected = if let Expect::Type(ty) = expect { Some(self.known(ty)) } else { None };
        let expected = expected.filter(|ty| ty.head == Head::Tuple && ty.args.len() == fields.len());
        let field = |(index, field): (usize, &ast::Expr)| match &expected {
            Some(ty) => (index, self.expr_as(field, &ty.args[index])),
            None => (index, self.infer(field)),
        };
        let fields: Vec<(usize, ExprId)> = fields.iter().enumerate().map(field).collect();
        let ty = expected.unwrap_or_else(|| Ty::new(Head::Tuple, fields.iter().map(|(_, id)| self.ty(*id)).collect()));
        self.add(ExprKind::Record { variant: 0, fields, base: None }, ty, span)
    }

    /// An array, or the same in `vec!`.
    pub(super) fn array(&mut self, expr: &ast::Expr, expect: &Expect, is_vec: bool, span: Span) -> ExprId {
        let expected = expect.ty().map(|ty| self.known(ty)).and_then(|ty| self.element(&ty));
        let (mut meeting, passed) = self.meeting(&expected.clone().map_or(Expect::Nothing, Expect::Type));
        if let (Some(element), Some(_)) = (expected, self.clause) {
            meeting.ty = element;
        }
        let mut element = |this: &mut Self, value: &ast::Expr| {
            let id = this.expr(value, &meeting.expectation(&passed));
            if this.clause.is_some()
                && this.solver.table.is_integer(&this.ty(id))
                && this.solver.table.is_integer(&meeting.ty)
            {
                this.coerce(id, &meeting.ty);
            } else {
                this.meet(&mut meeting, id)
            };
            id
        };
        let (kind, len) = match &expr.kind {
            Syntax::Repeat(value, len) if is_vec => {
                (ExprKind::Repeat(element(self, value), Some(self.expr_as(len, &self.usize()))), None)
            }
            Syntax::Repeat(value, len) => {
                let usize = self.usize();
                (
                    ExprKind::Repeat(element(self, value), None),
                    Some(self.written(|written| written.constant(len, &usize))),
                )
            }
            Syntax::Array(values) => {
                let values: Vec<ExprId> = values.iter().map(|value| element(self, value)).collect();
                let len = Ty::plain(Head::Number(values.len() as i128));
                (ExprKind::Array(values), Some(len).filter(|_| !is_vec))
            }
            _ => unreachable!("the parser gives an array"),
        };
        let ty = len.map_or_else(|| self.lang_type("vec::Vec", vec![meeting.ty.clone()]), |len| meeting.ty.array(len));
        self.add(kind, ty, span)
    }

    fn borrow(&mut self, access: Mutability, operand: &ast::Expr, expect: &Expect, span: Span) -> ExprId {
        let pointee = if let Expect::Type(ty) = expect {
            self.known(ty).pointee().map(|(_, pointee)| pointee.clone())
        } else {
            None
        };
        let operand = self.expr(operand, &pointee.map_or(Expect::Nothing, |pointee| self.expecting(&pointee)));
        self.add(ExprKind::Borrow(operand), self.ty(operand).borrowed(access), span)
    }

    /// No value has a type without a size, so that is a hint alone.
    pub(super) fn expecting(&self, ty: &Ty) -> Expect {
        if self.solver.table.shallow(ty).is_unsized() { Expect::Hint(ty.clone()) } else { Expect::Type(ty.clone()) }
    }

    fn cast(&mut self, operand: &ast::Expr, ty: &ast::Type, span: Span) -> ExprId {
        let ty = self.annotation(ty);
        let is_scalar = self.solver.table.is_scalar(&ty)
            || ty.has_params() && ty.args.len() < 2 && ty.pointee().is_none() && ty.adt().is_none();
        let expect = if self.clause.is_some() && ty.is_integer() { Expect::Nothing } else { Expect::Hint(ty.clone()) };
        let operand = self.expr(operand, &expect);
        let found = self.ty(operand);
        let is_open = self.solver.table.is_unknown(&ty);
        if found.head != Head::Never && (is_scalar || is_open || matches!(ty.head, Head::Pointer(_))) {
            let id = self.add(ExprKind::Cast(operand), ty, span);
            self.open_casts.extend(is_open.then_some((id, operand)));
            return id;
        }
        let kind = self.coercion_cast(operand, &ty);
        self.add(kind, ty, span)
    }

    fn coercion_cast(&mut self, operand: ExprId, ty: &Ty) -> ExprKind {
        let tail = Some(self.coerce(operand, ty));
        ExprKind::Block(Box::new(crate::tree::Block { label: None, stmts: Vec::new(), tail, is_unchecked: false }))
    }

    /// Each `as _` that has not turned out to give a scalar or a pointer is a coercion.
    pub(super) fn settle_casts(&mut self) {
        for (id, operand) in std::mem::take(&mut self.open_casts) {
            // A coercion of the cast has put a node of its own in its place.
            let is_it = |expr: &crate::tree::Expr| matches!(expr.kind, ExprKind::Cast(own) if own == operand);
            let Some(at) = self.body.exprs[id.0..].iter().position(is_it).map(|offset| id.0 + offset) else { continue };
            let ty = self.known(&self.ty(ExprId(at)));
            if !self.solver.table.is_scalar(&ty) && !matches!(ty.head, Head::Pointer(_)) {
                self.body.exprs[at].kind = self.coercion_cast(operand, &ty);
                self.solver.solve();
            }
        }
    }

    fn range(&mut self, bounds: [Option<&ast::Expr>; 2], inclusive: bool, expect: &Expect, span: Span) -> ExprId {
        let path = match (bounds.map(|bound| bound.is_some()), inclusive) {
            ([true, true], false) => "ops::Range",
            ([true, true], true) => "ops::RangeInclusive",
            ([true, false], _) => "ops::RangeFrom",
            ([false, true], false) => "ops::RangeTo",
            ([false, true], true) => "ops::RangeToInclusive",
            ([false, false], _) => "ops::RangeFull",
        };
        let (id, mut element) = (self.world.lang(path), self.fresh());
        if let Some(expected) = expect.ty().map(|ty| self.solver.table.shallow(ty)).filter(|ty| ty.adt() == Some(id)) {
            element = expected.args.first().cloned().unwrap_or(element);
        }
        let mut values: Vec<ExprId> = match self.clause {
            Some(_) => self.exact_range(bounds, &element, expect),
            None => bounds.into_iter().flatten().map(|bound| self.expr_as(bound, &element)).collect(),
        };
        let args = if values.is_empty() { Vec::new() } else { vec![element] };
        if path == "ops::RangeInclusive" {
            let is_exhausted = ExprKind::Literal { value: Literal::Bool(false), is_negative: false, token: span };
            values.push(self.add(is_exhausted, Ty::bool(), span));
        }
        let fields = values.into_iter().enumerate().collect();
        self.add(ExprKind::Record { variant: 0, fields, base: None }, Ty::new(Head::Adt(id), args), span)
    }

    fn unchecked(&mut self, block: &ast::Block, expect: &Expect, span: Span) -> Checked<ExprId> {
        let id = self.block(block, None, expect);
        let is_declaration = self.declares_a_register(id);
        match &mut self.body.exprs[id.0].kind {
            _ if is_declaration => {}
            ExprKind::Block(own) if self.owner.is_some_and(|owner| self.world.def(owner).is_library()) => {
                own.is_unchecked = true
            }
            _ => return Err(self.world.unsupported(span.first(), "`unsafe` code")),
        }
        Ok(id)
    }

    /// Whether a block is one call of a register's `at`.
    fn declares_a_register(&self, id: ExprId) -> bool {
        let ExprKind::Block(block) = &self.body[id].kind else { return false };
        let Some(ExprKind::Call(callee, _)) =
            block.tail.filter(|_| block.stmts.is_empty()).map(|tail| &self.body[tail].kind)
        else {
            return false;
        };
        matches!(self.body[*callee].ty.head, Head::FnItem(def) if self.world.def(def).is_library() && self.world.def(def).is_marked("declares"))
    }
}
