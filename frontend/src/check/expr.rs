//! Expressions: the dispatch, and those that name places.

use super::node::Node;
use super::types::{Head, Type};
use super::written::mutability;
use super::{Checked, Checker, REPORTED, fail};
use crate::syntax::{bare, member_name, spelling};
use crate::typed::{self, ExprKind};
use stipula_ir::Pos;
use syn::Expr;

/// What the context says of an expression's type.
#[derive(Clone, Copy)]
pub enum Expect<'t> {
    Nothing,
    /// The value will be coerced to this type.
    Type(&'t Type),
    /// Literals take this type if they can, as under a cast. It does not reach into branches.
    Hint(&'t Type),
}

impl<'t> Expect<'t> {
    pub fn ty(self) -> Option<&'t Type> {
        match self {
            Expect::Nothing => None,
            Expect::Type(ty) | Expect::Hint(ty) => Some(ty),
        }
    }

    pub fn hint(ty: Option<&'t Type>) -> Expect<'t> {
        ty.map_or(Expect::Nothing, Expect::Hint)
    }
}

pub struct RangeNode {
    pub low: Option<Node>,
    pub high: Option<Node>,
    inclusive: bool,
}

impl super::node::Build for RangeNode {
    type Built = typed::Range;

    fn build(self, checker: &mut Checker) -> Checked<typed::Range> {
        Ok(typed::Range { low: checker.build(self.low)?, high: checker.build(self.high)?, inclusive: self.inclusive })
    }
}

impl Checker<'_> {
    pub fn infer(&mut self, expr: &Expr) -> Node {
        self.expr(expr, Expect::Nothing)
    }

    pub fn expr_as(&mut self, expr: &Expr, ty: &Type) -> Node {
        let node = self.expr(expr, Expect::Type(ty));
        self.coerce(node, ty)
    }

    pub fn expr(&mut self, expr: &Expr, expect: Expect) -> Node {
        let pos = self.pos(expr);
        let diverged = std::mem::take(&mut self.body.diverges);
        let result = self.expr_kind(expr, expect, pos);
        self.body.diverges |= diverged;
        self.recover_node(result, pos)
    }

    /// What failed may have been meant never to finish, so its block need not end in a value.
    pub fn recover_node(&mut self, result: Checked<Node>, pos: Pos) -> Node {
        self.recover(result).unwrap_or_else(|| {
            self.body.diverges = true;
            Node::failed(self.table.any(), pos)
        })
    }

    fn expr_kind(&mut self, expr: &Expr, expect: Expect, pos: Pos) -> Checked<Node> {
        self.refuse_effect(expr, pos)?;
        match expr {
            Expr::Array(array) => self.array_literal(array, expect, pos),
            Expr::Assign(assign) => match spelling::implication(assign) {
                Some((premise, conclusion)) => self.implies(premise, conclusion, pos),
                None => self.assign(assign, pos),
            },
            Expr::Binary(binary) => self.binary(binary, pos),
            Expr::Block(block) => self.labelled_block(block, expect, pos),
            Expr::Break(leave) => self.break_expr(leave, pos),
            Expr::Call(call) => self.call(call, expect, pos),
            Expr::Cast(cast) => self.cast(cast, pos),
            Expr::Const(block) => self.inline_const(block, expect, pos),
            Expr::Continue(next) => self.continue_expr(next, pos),
            Expr::Field(field) => self.field(field, pos),
            Expr::ForLoop(for_loop) => self.for_loop(for_loop, pos),
            Expr::Group(group) => self.expr_kind(&group.expr, expect, pos),
            Expr::If(branch) => self.if_expr(branch, expect, pos),
            Expr::Index(index) => self.index(index, pos),
            Expr::Lit(literal) => self.literal(literal, false, expect, pos),
            Expr::Loop(forever) => self.forever(forever, expect, pos),
            Expr::Match(cases) => self.match_expr(cases, expect, pos),
            Expr::MethodCall(call) => self.method_call(call, expect, pos),
            // The parentheses count towards the position of what is around them, not of what is inside.
            Expr::Paren(paren) => self.expr_kind(&paren.expr, expect, self.pos(&*paren.expr)),
            Expr::Path(path) => self.path_expr(path, pos),
            Expr::Reference(reference) => self.reference(reference, expect, pos),
            Expr::Repeat(repeat) => self.repeat(repeat, expect, pos),
            Expr::Return(leave) => self.return_expr(leave, pos),
            Expr::Struct(literal) => self.struct_literal(literal, expect, pos),
            Expr::Try(attempt) => self.try_expr(attempt, pos),
            Expr::Tuple(tuple) => self.tuple(tuple, expect, pos),
            Expr::Unary(unary) => self.unary(unary, expect, pos),
            Expr::While(repeat) => self.while_loop(repeat, pos),
            _ => unsupported(expr, pos),
        }
    }

    fn reference(&mut self, reference: &syn::ExprReference, expect: Expect, pos: Pos) -> Checked<Node> {
        let pointee = expect.ty().and_then(|ty| self.table.pointee(ty)).map(|(_, pointee)| pointee);
        let operand = self.expr(&reference.expr, Expect::hint(pointee.as_ref()));
        let ty = operand.ty.clone().borrowed(mutability(reference.mutability));
        Ok(Node::new(ty, pos, |this, _| Ok(ExprKind::Borrow(this.boxed(operand)?))))
    }

    fn field(&mut self, field: &syn::ExprField, pos: Pos) -> Checked<Node> {
        let base = self.infer(&field.base);
        let base = self.deref_all(base)?;
        let name = member_name(&field.member);
        let found = match self.table.shape(&base.ty) {
            Some((Head::Tuple, fields)) => {
                name.parse().ok().and_then(|index: usize| Some((index, fields.get(index)?.clone())))
            }
            Some((Head::Adt(id), args)) if !self.items.adts[id.0].is_enum => {
                match self.items.adts[id.0].variants[0].field_names.iter().position(|own| *own == name) {
                    Some(index) => Some((index, self.field_type(id, &args, 0, index)?)),
                    None => None,
                }
            }
            _ => None,
        };
        let Some((index, ty)) = found else { return self.no_field(&base.ty, 0, &field.member) };
        Ok(Node::new(ty, pos, move |this, _| Ok(ExprKind::Field(this.boxed(base)?, index))))
    }

    pub fn no_field<T>(&mut self, ty: &Type, variant: usize, member: &syn::Member) -> Checked<T> {
        let help = match self.table.head(ty) {
            Some(Head::Adt(id))
                if let names @ [_, ..] = self.items.adts[id.0].variants[variant].field_names.as_slice() =>
            {
                format!("its fields are `{}`", names.join("`, `"))
            }
            _ => "to call a method, add `()`".to_owned(),
        };
        fail(
            "unknown-field",
            self.pos(member),
            format!("`{}` has no field `{}`", self.show(ty), member_name(member)),
            help,
        )
    }

    fn index(&mut self, index: &syn::ExprIndex, pos: Pos) -> Checked<Node> {
        let base = self.infer(&index.expr);
        let base = self.deref_all(base)?;
        let (element, is_str) = (self.table.element(&base.ty), self.table.head(&base.ty) == Some(Head::Str));
        match (bare(&index.index), element) {
            (Expr::Range(range), element) if is_str || element.is_some() => {
                let range = self.range(range, &self.usize());
                let ty = element.map_or(Type::plain(Head::Str), Type::slice);
                Ok(Node::new(ty, pos, |this, _| Ok(ExprKind::Slice(this.boxed(base)?, this.boxed(range)?))))
            }
            (_, Some(element)) => {
                let index = self.expr_as(&index.index, &self.usize());
                Ok(Node::new(element, pos, |this, _| Ok(ExprKind::Index(this.boxed(base)?, this.boxed(index)?))))
            }
            _ => {
                let help =
                    if is_str { "index its `as_bytes()`" } else { "only arrays, slices and `Vec`s can; call a method" };
                fail("type-mismatch", pos, format!("a `{}` cannot be indexed", self.show(&base.ty)), help)
            }
        }
    }

    pub fn range(&mut self, range: &syn::ExprRange, ty: &Type) -> RangeNode {
        let low = range.start.as_ref().map(|low| self.expr_as(low, ty));
        let high = range.end.as_ref().map(|high| self.expr_as(high, ty));
        RangeNode { low, high, inclusive: matches!(range.limits, syn::RangeLimits::Closed(_)) }
    }

    /// A `const { .. }` has the value that it would have at run time, or else rustc refuses it.
    fn inline_const(&mut self, block: &syn::ExprConst, expect: Expect, pos: Pos) -> Checked<Node> {
        Ok(self.block(&block.block, expect).at(pos))
    }
}

fn unsupported(expr: &Expr, pos: Pos) -> Checked<Node> {
    let (what, help) = match expr {
        // Its error is from when macros were opened.
        Expr::Macro(_) => return Err(REPORTED),
        Expr::Closure(_) => ("a closure", "write a named `fn`, a `for` loop or a `match`"),
        Expr::Unsafe(_) => ("`unsafe` code", "write the safe form: a check that is proven costs nothing"),
        Expr::Async(_) | Expr::Await(_) => ("`async` code", "call the unit from `async` code outside it"),
        Expr::RawAddr(_) => ("a raw pointer", "use a reference"),
        Expr::Range(_) => ("a range as a value", "write it in the `for` or the index itself, or keep its two ends"),
        Expr::Let(_) => ("`let` in this place", "put it in the condition of an `if` or a `while`"),
        _ => ("this kind of expression", "compute it outside the unit, and pass the result in"),
    };
    fail("unsupported-expression", pos, format!("{what} is not supported in a unit"), help)
}
