//! Expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::literal::{self, Literal, MAX_DIGITS, Mistake};
use crate::{Edition, Kind, intern};
use stipula_ir::BinaryOp::*;
use stipula_ir::CompareOp::*;

const ASSIGNMENT: u8 = 1;
const RANGE: u8 = 2;
const COMPARISON: u8 = 5;
const CAST: u8 = 12;

/// An infix operator with how tightly it binds.
fn infix(sign: &str) -> Option<(Operator, u8)> {
    use Operator::{Arithmetic, Compare, Update};
    Some(match sign {
        "" | "," | ";" => return None,
        "=" => (Operator::Assign, ASSIGNMENT),
        "==>" => (Operator::Implies, ASSIGNMENT),
        "||" => (Operator::Or, 3),
        "&&" => (Operator::And, 4),
        "==" => (Compare(Eq), COMPARISON),
        "!=" => (Compare(Ne), COMPARISON),
        "<" => (Compare(Lt), COMPARISON),
        "<=" => (Compare(Le), COMPARISON),
        ">" => (Compare(Gt), COMPARISON),
        ">=" => (Compare(Ge), COMPARISON),
        "|" => (Arithmetic(BitOr), 6),
        "^" => (Arithmetic(BitXor), 7),
        "&" => (Arithmetic(BitAnd), 8),
        "<<" => (Arithmetic(Shl), 9),
        ">>" => (Arithmetic(Shr), 9),
        "+" => (Arithmetic(Add), 10),
        "-" => (Arithmetic(Sub), 10),
        "*" => (Arithmetic(Mul), 11),
        "/" => (Arithmetic(Div), 11),
        "%" => (Arithmetic(Rem), 11),
        _ => match infix(sign.strip_suffix('=')?)? {
            (Arithmetic(op), _) => (Update(op), ASSIGNMENT),
            _ => return None,
        },
    })
}

impl Parser<'_> {
    pub(super) fn node(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.binding_above(0)
    }

    /// The condition of an `if`, or anything else that a block follows.
    pub(super) fn head(&mut self) -> Parsed<Expr> {
        let outer = std::mem::replace(&mut self.before_block, true);
        let parsed = self.nested(Parser::expr);
        self.before_block = outer;
        parsed
    }

    /// Parses an expression beside others, whose heights do not add up.
    pub(super) fn beside<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::take(&mut self.height);
        let parsed = parse(self);
        self.height = self.height.max(outer);
        parsed
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn binding_above(&mut self, floor: u8) -> Parsed<Expr> {
        self.beside(|this| {
            let start = this.at;
            let first =
                if matches!(this.operator_at(0), ".." | "..=") { this.range(start, None)? } else { this.unary()? };
            this.operators(start, first, floor)
        })
    }

    pub(super) fn operators(&mut self, start: usize, mut left: Expr, floor: u8) -> Parsed<Expr> {
        loop {
            let sign = self.operator_at(0);
            let kind = match infix(sign) {
                Some((op, level)) if level > floor => {
                    if level == COMPARISON && matches!(left.kind, ExprKind::Binary(Operator::Compare(_), ..)) {
                        return Err(Box::new(self.error("syntax", "comparison operators cannot be chained")));
                    }
                    self.at += sign.len();
                    let right =
                        if level == ASSIGNMENT { self.nested(Parser::expr)? } else { self.binding_above(level)? };
                    ExprKind::Binary(op, Box::new(left), Box::new(right))
                }
                None if matches!(sign, ".." | "..=") && RANGE > floor => self.range(start, Some(Box::new(left)))?.kind,
                None if CAST > floor && self.eat("as") => {
                    ExprKind::Cast(Box::new(left), Box::new(self.type_with(false)?))
                }
                _ => return Ok(left),
            };
            self.grow()?;
            left = self.node(start, kind);
        }
    }

    fn range(&mut self, start: usize, low: Option<Box<Expr>>) -> Parsed<Expr> {
        let inclusive = self.eat("..=") || !self.eat("..");
        let high = if self.sees_expr() { Some(Box::new(self.nested(|this| this.binding_above(RANGE))?)) } else { None };
        Ok(self.node(start, ExprKind::Range(low, high, inclusive)))
    }

    /// Whether what is next can start an expression.
    pub(super) fn sees_expr(&self) -> bool {
        let next = self.peek(0);
        match next.kind {
            Kind::Close => false,
            Kind::Open => !(self.before_block && self.sees_block()),
            Kind::Ident => !matches!(next.text, "as" | "else" | "in" | "where"),
            Kind::Punct | Kind::Joint => {
                matches!(
                    self.operator_at(0),
                    "-" | "!" | "*" | "&" | "&&" | "|" | "||" | "<" | "<<" | "::" | ".." | "..=" | "#"
                )
            }
            _ => true,
        }
    }

    fn operand(&mut self) -> Parsed<Box<Expr>> {
        self.nested(Parser::unary).map(Box::new)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.operator_at(0) {
            "" => return self.primary().and_then(|first| self.postfix(start, first)),
            "#" | "@" => return self.attributed(Parser::unary),
            _ if self.eat_sign("-") => ExprKind::Neg(self.operand()?),
            _ if self.eat_sign("!") => ExprKind::Not(self.operand()?),
            _ if self.eat_sign("*") => ExprKind::Deref(self.operand()?),
            _ if self.peek(0).is("&")
                && self.peek(1).is("raw")
                && (self.peek(2).is("const") || self.peek(2).is("mut")) =>
            {
                self.at += 3;
                self.operand()?;
                ExprKind::Refused(Refusal::Construct("a raw pointer"))
            }
            _ if self.eat_sign("&") => ExprKind::Borrow(self.mutability(), self.operand()?),
            _ => return self.primary().and_then(|first| self.postfix(start, first)),
        };
        self.grow()?;
        Ok(self.node(start, kind))
    }

    fn attributed(&mut self, parse: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let (start, found) = (self.at, self.expression_attributes(false)?);
        if self.at == start {
            return self.expected("an expression");
        }
        let mut expr = self.nested(parse)?;
        self.attach(found.list, &mut expr);
        Ok(expr)
    }

    /// Gives a loop its clauses. No other expression can have any.
    pub(super) fn attach(&self, attrs: Vec<Attribute>, expr: &mut Expr) {
        let allowed: &[&str] = if matches!(expr.kind, ExprKind::Loop(_)) { &["invariant", "decreases"] } else { &[] };
        attrs.iter().for_each(|attribute| self.refuse_misplaced(attribute, allowed));
        if let ExprKind::Loop(repeat) = &mut expr.kind {
            repeat.attrs.extend(attrs);
        }
    }

    pub(super) fn postfix(&mut self, start: usize, mut base: Expr) -> Parsed<Expr> {
        loop {
            let kind = match self.peek(0).text {
                "(" if self.sees("(") => ExprKind::Call(Box::new(base), self.list("(", Parser::expr)?.0),
                "[" if self.sees("[") => ExprKind::Index(Box::new(base), Box::new(self.enter(Parser::expr)?)),
                "?" if self.eat_sign("?") => ExprKind::Try(Box::new(base)),
                "." if self.eat(".") => self.member(start, base)?,
                _ => return Ok(base),
            };
            self.grow()?;
            base = self.node(start, kind);
        }
    }

    /// What follows a `.`.
    fn member(&mut self, start: usize, mut base: Expr) -> Parsed<ExprKind> {
        let next = self.peek(0);
        if next.kind == Kind::Literal {
            let mut ident = self.word();
            // `x.0.1` has the one token `0.1`.
            if let Some((first, second)) = next.text.split_once('.') {
                base = self.node(start, ExprKind::Field(Box::new(base), Ident { name: intern(first), ..ident }));
                if second.is_empty() {
                    return self.member(start, base);
                }
                ident.name = intern(second);
            }
            return Ok(ExprKind::Field(Box::new(base), ident));
        } else if next.edition > Edition::E2015 && self.eat("await") {
            return Ok(ExprKind::Refused(Refusal::Construct("`await`")));
        }
        let (method, arguments) = (self.segment(true)?, self.at);
        if !self.sees("(") {
            return Ok(ExprKind::Field(Box::new(base), method.ident));
        }
        let args = self.list("(", Parser::expr)?.0;
        Ok(ExprKind::Method(Box::new(MethodCall { receiver: base, method, args, parentheses: self.since(arguments) })))
    }

    /// A literal with any `-` before it, a path or a block: what a pattern or a generic argument can hold.
    pub(super) fn simple_value(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.peek(0) {
            _ if self.eat_sign("-") => ExprKind::Neg(Box::new(self.nested(Parser::simple_value)?)),
            _ if self.sees_path() => ExprKind::Path(Box::new(self.path(true)?)),
            next if next.is_invisible() && next.kind == Kind::Open => {
                ExprKind::Paren(Box::new(self.enter(Parser::expr)?))
            }
            _ => return self.primary(),
        };
        Ok(self.node(start, kind))
    }

    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let (start, next) = (self.at, self.peek(0));
        let kind = match next.kind {
            Kind::Literal => ExprKind::Literal(self.literal()?),
            Kind::Open => self.bracketed()?,
            _ if let Some(kind) = self.keyword()? => kind,
            _ if self.sees_path() => self.path_expr()?,
            _ => return self.expected("an expression"),
        };
        Ok(self.node(start, kind))
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let error = match literal::parse(self.peek(0).text) {
            Ok(value) => {
                self.at += 1;
                return Ok(value);
            }
            // rustc minds it only in code that is compiled.
            Err(Mistake::Invalid) if self.reader.is_none() => {
                self.at += 1;
                return Ok(Literal::Bool(false));
            }
            Err(Mistake::Invalid) => self.error("syntax", "this is not a valid literal"),
            Err(Mistake::TooLong) => {
                let message = format!("this number has more digits than the limit of {MAX_DIGITS}");
                self.error("limit", message).help("in a clause, use `pow` or `<<`")
            }
        };
        Err(Box::new(error))
    }

    fn bracketed(&mut self) -> Parsed<ExprKind> {
        let next = self.peek(0);
        let after = 1 + next.width as usize;
        let starts_path = self.operator_at(after) == "::" || self.peek(after).opens("{") && !self.before_block;
        Ok(match next.text {
            "(" => match self.list("(", Parser::expr)? {
                (mut only, false) if only.len() == 1 => ExprKind::Paren(Box::new(only.remove(0))),
                (fields, _) => ExprKind::Tuple(fields),
            },
            "[" => self.enter(Parser::array)?,
            "{" => ExprKind::Block(Box::new(self.block()?), None),
            "path" | "ty" => self.path_expr()?,
            "" if starts_path && self.peek(1).is_word() && !self.sees_block_like(1) => self.path_expr()?,
            "" | "expr" | "literal" | "block" => ExprKind::Paren(Box::new(self.enter(Parser::expr)?)),
            _ => return self.expected("an expression"),
        })
    }

    /// What the brackets of an array or of `vec!` hold.
    pub(super) fn array(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        while !self.is_done() && !self.peek(0).is(";") {
            self.skip();
        }
        let repeats = !self.is_done();
        self.at = start;
        if !repeats {
            return Ok(ExprKind::Array(self.elements(&mut |this, _| this.expr())?.0));
        }
        let value = Box::new(self.expr()?);
        self.expect(";")?;
        Ok(ExprKind::Repeat(value, Box::new(self.expr()?)))
    }

    fn path_expr(&mut self) -> Parsed<ExprKind> {
        let (start, path) = (self.at, self.path(true)?);
        if let Some(call) = self.macro_call(&path, start) {
            return self.expr_of(&call);
        } else if self.before_block || !self.sees("{") {
            return Ok(ExprKind::Path(Box::new(path)));
        }
        let mut base = None;
        let mut field = |this: &mut Self, _: Vec<Attribute>| {
            let start = this.at;
            if this.eat("..") {
                base = Some(if this.is_done() { this.node(start, ExprKind::Infer) } else { this.expr()? });
                return Ok(None);
            }
            let ident = if this.peek(0).kind == Kind::Literal { this.word() } else { this.name()? };
            let is_short = !this.eat(":");
            let value =
                if is_short { this.node(start, ExprKind::Path(Box::new(Path::of(ident)))) } else { this.expr()? };
            Ok(Some(FieldValue { ident, value, is_short }))
        };
        let fields = self.enter(|this| this.elements(&mut field))?.0.into_iter().flatten().collect();
        Ok(ExprKind::Struct(Box::new(StructExpr { path, fields, base })))
    }

    /// The expressions that start with a keyword, a label or a `|`.
    fn keyword(&mut self) -> Parsed<Option<ExprKind>> {
        let next = self.peek(0);
        if next.is_name() {
            return Ok(None);
        } else if let Some(kind) = self.block_like()? {
            return Ok(Some(kind));
        }
        Ok(Some(match next.text {
            "true" | "false" => ExprKind::Literal(Literal::Bool(self.word().name == "true")),
            _ if self.eat("_") => ExprKind::Infer,
            _ if self.eat("let") => {
                let pat = Box::new(self.pattern()?);
                self.expect("=")?;
                ExprKind::Let(pat, Box::new(self.nested(|this| this.binding_above(COMPARISON - 1))?))
            }
            _ if self.eat("return") => ExprKind::Return(self.optional_value()?),
            _ if self.eat("break") => ExprKind::Break(self.target(), self.optional_value()?),
            _ if self.eat("continue") => ExprKind::Continue(self.target()),
            _ if self.eat("async") => {
                self.at += usize::from(self.sees("move") && self.peek(1).opens("{"));
                self.nested(Parser::primary)?;
                ExprKind::Refused(Refusal::Construct("`async` code"))
            }
            "|" | "move" | "for" => self.nested(Parser::closure)?,
            _ => return Ok(None),
        }))
    }

    fn target(&mut self) -> Option<Ident> {
        (self.peek(0).kind == Kind::Lifetime && self.operator_at(1) != ":").then(|| self.word())
    }

    fn optional_value(&mut self) -> Parsed<Option<Box<Expr>>> {
        if self.sees_expr() { self.nested(Parser::expr).map(|value| Some(Box::new(value))) } else { Ok(None) }
    }

    fn closure(&mut self) -> Parsed<ExprKind> {
        self.eat_binder()?;
        let (is_move, mut params) = (self.eat("move"), Vec::new());
        if !self.eat_sign("|") {
            return self.expected("`|`");
        }
        while !self.eat_sign("|") {
            let (start, is_on) = (self.at, self.plain_attributes()?.is_on);
            let param = (self.single_pattern()?, if self.eat(":") { Some(self.ty()?) } else { None });
            params.extend(is_on.then_some(param));
            if !self.eat(",") && !self.peek(0).is("|") {
                return self.expected("`,` or `|`");
            } else if !is_on {
                self.edit(self.since(start), crate::Purpose::Reading, String::new());
            }
        }
        let result = self.result(false)?;
        let body = if result.is_some() { self.block_expr()? } else { self.expr()? };
        Ok(ExprKind::Closure(Box::new(Closure { is_move, params, result, body })))
    }
}
