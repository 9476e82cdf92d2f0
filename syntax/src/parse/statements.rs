//! Blocks, statements, and the expressions that end in a block.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::{Found, Kind, Purpose, Span, Token};

impl Parser<'_> {
    pub(super) fn sees_block(&self) -> bool {
        self.peek(0).opens("{") || self.sees_fragment(&["block"]) && self.peek(1).opens("{")
    }

    pub(super) fn block(&mut self) -> Parsed<Block> {
        if self.sees_fragment(&["block"]) {
            return self.enter(Parser::block);
        }
        let (start, scope) = (self.at, self.scope.clone());
        let span = self.since(start);
        let mut block = Block { stmts: Vec::new(), tail: None, items: Vec::new(), span, contents: span };
        let parsed = self.inside("{", |this| {
            this.expression_attributes(true)?;
            let first = this.at;
            this.statements(&mut block)?;
            block.contents = this.since(first);
            Ok(())
        });
        self.scope = scope;
        if let Some(Stmt::Expr(_, false)) = block.stmts.last()
            && let Some(Stmt::Expr(tail, _)) = block.stmts.pop()
        {
            block.tail = Some(Box::new(tail));
        }
        parsed.map(|()| Block { span: self.since(start), ..block })
    }

    pub(super) fn block_expr(&mut self) -> Parsed<Expr> {
        let (start, block) = (self.at, self.block()?);
        Ok(self.node(start, ExprKind::Block(Box::new(block), None)))
    }

    pub(super) fn statements(&mut self, block: &mut Block) -> Parsed<()> {
        while !self.is_done() {
            if self.eat(";") {
                if let Some(Stmt::Expr(_, has_semicolon)) = block.stmts.last_mut() {
                    *has_semicolon = true;
                }
            } else {
                self.beside(|this| this.statement(block, true))?;
            }
        }
        Ok(())
    }

    /// Without `is_whole`, it is a macro's fragment, which stops before its `;`.
    pub(super) fn statement(&mut self, block: &mut Block, is_whole: bool) -> Parsed<()> {
        let (start, found) = (self.at, self.attributes(false)?);
        if self.sees_item(0) {
            let reader = self.reader;
            return self.item_after(start, found, &mut |item| {
                if let ItemKind::MacroRules(rules) = &item.kind {
                    block.stmts.push(Stmt::MacroRules(rules.definition()));
                }
                // A block's modules are read later, but the statements after this one need its macros now.
                let macros = match (&item.kind, reader.filter(|_| item.attribute("macro_use").is_some())) {
                    (ItemKind::Mod(Some(inside), scope), Some(reader)) => {
                        Some(reader.items(*inside, scope, &mut |_| None))
                    }
                    _ => None,
                };
                block.items.push(item);
                macros
            });
        } else if !found.is_on {
            let mut unused = Block { stmts: Vec::new(), tail: None, items: Vec::new(), ..*block };
            self.skim(|this| this.statement(&mut unused, is_whole))?;
            self.eat(";");
            self.edit(self.since(start), Purpose::Reading, String::new());
            return Ok(());
        } else if self.peek(0).opens("stmt") || self.peek(0).opens("") && self.peek(1).is("let") {
            return self.wrapped_statement(block);
        } else if self.sees("let") {
            found.list.iter().for_each(|attribute| self.refuse_misplaced(attribute, &[]));
            block.stmts.push(Stmt::Let(Box::new(self.declared_local()?)));
            return if is_whole && !self.is_done() { self.expect(";").map(drop) } else { Ok(()) };
        } else if let Some((call, known)) = self.statement_call() {
            return self.statements_of(&call, &known, block);
        }
        let (mut expr, ends) = self.statement_expr()?;
        self.attach(found.list, &mut expr);
        block.stmts.push(Stmt::Expr(expr, false));
        if ends || !is_whole || self.is_done() || self.sees(";") { Ok(()) } else { self.expected("`;`") }
    }

    /// A statement that a macro matched. It needs no `;`, but its tokens alone do.
    fn wrapped_statement(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.at;
        self.enter(|this| this.statement(block, false))?;
        let is_tail = self.is_done() && matches!(block.stmts.last(), Some(Stmt::Expr(..)));
        if !is_tail && !self.sees(";") {
            self.edit(self.since(start), Purpose::Reading, format!("{};", self.since(start)));
        }
        Ok(())
    }

    /// If a macro's call is next, its opening bracket.
    fn call_input(&self) -> Option<&Token> {
        let is_part = |token: &Token| token.is_word() || token.is(":") || matches!(token.kind, Kind::Crate(_));
        let bang = self.tokens[self.at..self.end].iter().position(|token| !is_part(token))?;
        (self.sees_path() && self.peek(bang).is("!")).then(|| self.peek(bang + 1))
    }

    /// Takes a call of a `macro_rules!` that is a whole statement, and so may give several.
    fn statement_call(&mut self) -> Option<(MacroCall, Found)> {
        let start = self.at;
        let path = if self.call_input().is_some() { self.skim(|this| this.path(true)).ok() } else { None };
        let call = path.and_then(|path| self.macro_call(&path, start)).filter(|call| {
            let is_braced = self.tokens[call.input.lo as usize].opens("{") && !self.sees(".") && !self.sees("?");
            is_braced || self.is_done() || self.sees(";")
        });
        let found = call.and_then(|call| self.find_macro(&call.path).map(|known| (call, known)));
        let found = found.filter(|(_, known)| matches!(known, Found::Rules(_)));
        if found.is_none() {
            self.at = start;
        }
        found
    }

    fn declared_local(&mut self) -> Parsed<Let> {
        let start = self.at;
        self.at += 1;
        let pat = self.pattern()?;
        let ty = if self.eat(":") { Some(self.ty()?) } else { None };
        let value = if self.eat_sign("=") { Some(self.expr()?) } else { None };
        let otherwise = if value.is_some() && self.eat("else") { Some(self.block_expr()?) } else { None };
        Ok(Let { pat, ty, value, otherwise, span: self.since(start) })
    }

    pub(super) fn sees_block_like(&self, ahead: usize) -> bool {
        let (next, after) = (self.peek(ahead), self.peek(ahead + 1));
        match (next.kind, next.text) {
            (Kind::Open, "{" | "block") | (Kind::Ident, "if" | "match" | "loop" | "while") | (Kind::Lifetime, _) => {
                true
            }
            (Kind::Open, "" | "expr") => self.sees_block_like(ahead + 1),
            (Kind::Ident, "for") => !after.is("<") || self.peek(ahead + 2).kind != Kind::Lifetime,
            (Kind::Ident, "unsafe" | "const") => after.kind == Kind::Open,
            _ => false,
        }
    }

    /// The expression of a statement or an arm, and whether it ends in a block that ends that too.
    fn statement_expr(&mut self) -> Parsed<(Expr, bool)> {
        let start = self.at;
        let is_braced_call = self.call_input().is_some_and(|input| input.opens("{"));
        if !self.sees_block_like(0) && !is_braced_call {
            return Ok((self.expr()?, false));
        }
        let first = self.primary()?;
        if !self.sees(".") && !self.sees("?") {
            return Ok((first, true));
        }
        let first = self.postfix(start, first)?;
        Ok((self.operators(start, first, 0)?, false))
    }

    pub(super) fn block_like(&mut self) -> Parsed<Option<ExprKind>> {
        if !self.sees_block_like(0) {
            return Ok(None);
        }
        let label = (self.peek(0).kind == Kind::Lifetime).then(|| self.word());
        if label.is_some() {
            self.expect(":")?;
        }
        let head = match self.peek(0).text {
            _ if self.sees_block() => return Ok(Some(ExprKind::Block(Box::new(self.block()?), label))),
            _ if self.eat("unsafe") => return Ok(Some(ExprKind::Unsafe(Box::new(self.block()?)))),
            _ if self.eat("const") => return Ok(Some(ExprKind::Const(Box::new(self.block()?)))),
            "if" => return self.branches().map(Some),
            _ if self.eat("match") => {
                let scrutinee = Box::new(self.head()?);
                return Ok(Some(ExprKind::Match(scrutinee, self.inside("{", Parser::arms)?)));
            }
            _ if self.eat("loop") => LoopHead::Forever,
            _ if self.eat("while") => LoopHead::While(self.head()?),
            _ if self.eat("for") => {
                let pat = self.pattern()?;
                self.expect("in")?;
                LoopHead::For(pat, self.head()?)
            }
            _ => return self.expected("a loop or a block"),
        };
        Ok(Some(ExprKind::Loop(Box::new(Loop { attrs: Vec::new(), label, head, body: self.block_expr()? }))))
    }

    /// An `if` with all its `else`s.
    fn branches(&mut self) -> Parsed<ExprKind> {
        let (mut tests, mut rest): (Vec<(Span, Expr, Expr)>, Option<Expr>) = (Vec::new(), None);
        while rest.is_none() && (tests.is_empty() || self.eat("else")) {
            let start = self.since(self.at);
            match self.eat("if") {
                true => tests.push((start, self.head()?, self.block_expr()?)),
                false => rest = Some(self.block_expr()?),
            }
        }
        while let Some((start, condition, then)) = tests.pop() {
            self.grow()?;
            let kind = ExprKind::If(Box::new(condition), Box::new(then), rest.map(Box::new));
            rest = Some(self.node(start.lo as usize, kind));
        }
        Ok(rest.map_or(ExprKind::Tuple(Vec::new()), |whole| whole.kind))
    }

    fn arms(&mut self) -> Parsed<Vec<Arm>> {
        self.expression_attributes(true)?;
        let mut arms = Vec::new();
        while !self.is_done() {
            let start = self.at;
            if self.plain_attributes()?.is_on {
                arms.push(self.beside(Parser::arm)?);
            } else {
                self.skim(Parser::arm)?;
                self.edit(self.since(start), Purpose::Reading, String::new());
            }
        }
        Ok(arms)
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let pat = self.pattern()?;
        let guard = if self.eat("if") { Some(self.expr()?) } else { None };
        self.expect("=>")?;
        let found = self.expression_attributes(false)?;
        let (mut body, ends) = self.statement_expr()?;
        self.attach(found.list, &mut body);
        if self.eat(",") || ends || self.is_done() { Ok(Arm { pat, guard, body }) } else { self.expected("`,`") }
    }
}
