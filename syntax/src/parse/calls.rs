//! Calls of macros: each is expanded where it stands, and its expansion parsed as what belongs there.

use super::{Parsed, Parser, Sink};
use crate::ast::*;
use crate::literal::Literal;
use crate::{Builtin, Found, Kind, Purpose, Span};
use stipula_ir::Diagnostic;

/// As rustc's default `recursion_limit`.
const MAX_EXPANSIONS: usize = 128;

impl Parser<'_> {
    /// Takes the `!` and the brackets after a path, if they are next.
    pub(super) fn macro_call(&mut self, path: &Path, start: usize) -> Option<MacroCall> {
        if !self.sees("!") || self.peek(1).kind != Kind::Open || self.peek(1).is_invisible() {
            return None;
        }
        self.at += 1;
        let input = self.skip();
        Some(MacroCall {
            path: path.clone(),
            input,
            scope: self.scope.clone(),
            depth: self.expansions,
            span: self.since(start),
        })
    }

    pub(super) fn find_macro(&self, path: &Path) -> Option<Found> {
        let reader = self.reader?;
        let in_scope = path.ident().and_then(|ident| self.scope.find(ident.name));
        in_scope.map(Found::Rules).or_else(|| reader.host.find_macro(path))
    }

    /// Expands a call, and parses the tokens that it gives. Returns those too.
    fn expanded<T>(
        &mut self,
        call: &MacroCall,
        known: &Found,
        parse: impl FnOnce(&mut Parser) -> Parsed<T>,
    ) -> Parsed<(T, Span)> {
        let Some(reader) = self.reader else { unreachable!("no macro is found without a reader") };
        let limit = |what: String| {
            let error = Diagnostic::error("limit", self.pos(call.span), format!("this macro {what}"));
            Box::new(error.help("look for a rule that calls the macro again without end"))
        };
        if call.depth >= MAX_EXPANSIONS {
            return Err(limit(format!("calls others more deeply than the limit of {MAX_EXPANSIONS}")));
        }
        let tokens = match known {
            Found::Rules(rules) => rules.expand(reader, call)?,
            Found::Builtin(builtin) => builtin.expand(reader, call)?,
        };
        if !reader.host.spend(tokens.len()) {
            return Err(limit("writes more tokens than the limit of one unit".to_owned()));
        }
        let span = reader.tokens.add(tokens, Some(call.span));
        let run = reader.tokens.run(span);
        let mut inner = Parser::new(Some(reader), &run.tokens, span, self.scope.clone());
        (inner.nesting, inner.expansions) = (self.nesting, call.depth + 1);
        let parsed = parse(&mut inner)?;
        inner.finish()?;
        (self.scope, self.height) = (inner.scope, self.height.max(inner.height));
        Ok((parsed, span))
    }

    pub(super) fn items_of(&mut self, call: &MacroCall, known: &Found, sink: Sink) -> Parsed<()> {
        if let Found::Builtin(Builtin::Block) = known {
            let ident = Ident { name: "block", mark: Default::default(), span: call.path.span };
            let (kind, span) = (ItemKind::Block(call.input.inside(), self.scope.clone()), call.span);
            let (attrs, visibility) = (Vec::new(), Visibility::Private);
            sink(Item { attrs, visibility, ident, kind, is_for_tests: false, span, bare: span });
            return Ok(());
        }
        let ((), expansion) = self.expanded(call, known, |inner| inner.items(sink))?;
        self.edit(call.span, Purpose::Reading, expansion.to_string());
        Ok(())
    }

    pub(super) fn statements_of(&mut self, call: &MacroCall, known: &Found, block: &mut Block) -> Parsed<()> {
        let ((), expansion) = self.expanded(call, known, |inner| inner.statements(block))?;
        let last = self.reader.and_then(|reader| reader.tokens.token(expansion.last()));
        let is_closed = last.is_none_or(|last| last.is(";"));
        let has_semicolon = self.eat(";");
        let is_tail = !has_semicolon && self.is_done();
        if let (Some(Stmt::Expr(_, ends)), false) = (block.stmts.last_mut(), is_tail) {
            *ends = true;
        }
        let semicolon =
            if is_closed || is_tail && matches!(block.stmts.last(), Some(Stmt::Expr(..))) { "" } else { ";" };
        self.edit(call.span, Purpose::Reading, format!("{expansion}{}", if has_semicolon { "" } else { semicolon }));
        if has_semicolon && is_closed {
            self.edit(self.since(self.at - 1), Purpose::Reading, String::new());
        }
        Ok(())
    }

    /// Expands a call that gives one thing, which rustc is to see in brackets if it has parts.
    fn one_of<T>(&mut self, call: &MacroCall, known: &Found, parse: fn(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let whole = |inner: &mut Parser| {
            let (start, parsed) = (inner.at, parse(inner)?);
            let span = inner.since(start);
            inner.eat(";");
            Ok((parsed, span))
        };
        let ((parsed, span), _) = self.expanded(call, known, whole)?;
        let is_simple = self.reader.is_some_and(|reader| reader.tokens.with(span, super::fragments::stands_alone));
        self.edit(call.span, Purpose::Reading, if is_simple { span.to_string() } else { format!("({span})") });
        Ok(parsed)
    }

    pub(super) fn type_of(&mut self, call: &MacroCall) -> Parsed<TypeKind> {
        let Some(known) = self.find_macro(&call.path) else { return Ok(TypeKind::Refused(unknown(call))) };
        self.one_of(call, &known, |inner| inner.ty()).map(|ty| ty.kind)
    }

    pub(super) fn pattern_of(&mut self, call: &MacroCall) -> Parsed<PatKind> {
        let Some(known) = self.find_macro(&call.path) else { return Ok(PatKind::Refused(unknown(call))) };
        self.one_of(call, &known, |inner| inner.pattern()).map(|pat| pat.kind)
    }

    pub(super) fn expr_of(&mut self, call: &MacroCall) -> Parsed<ExprKind> {
        match self.find_macro(&call.path) {
            None => Ok(ExprKind::Refused(unknown(call))),
            Some(Found::Builtin(Builtin::Cfg)) => self.cfg_call(call),
            Some(Found::Builtin(Builtin::Try)) => self
                .within(call.input, |this| this.enter(Parser::one_expression))
                .map(|value| ExprKind::Try(Box::new(value))),
            Some(Found::Builtin(which)) if !which.gives_tokens() => {
                let args = self.within(call.input, |this| this.enter(|this| this.builtin_args(which, call.input)))?;
                Ok(ExprKind::Builtin(Box::new(BuiltinCall { which, path: call.path.clone(), args, input: call.input })))
            }
            Some(known) => self.one_of(call, &known, |inner| inner.expr()).map(|expr| ExprKind::Paren(Box::new(expr))),
        }
    }

    fn cfg_call(&mut self, call: &MacroCall) -> Parsed<ExprKind> {
        let condition = call.input.inside();
        let (holds, _) = self.condition(condition)?;
        let is_profile = condition.hi == condition.lo + 1 && self.tokens[condition.lo as usize].is("debug_assertions");
        Ok(if is_profile { ExprKind::DebugAssertions } else { ExprKind::Literal(Literal::Bool(holds)) })
    }

    fn builtin_args(&mut self, which: Builtin, input: Span) -> Parsed<Vec<Expr>> {
        let only = match which {
            Builtin::Vec => self.array()?,
            Builtin::Claim | Builtin::Ghost => return self.one_expression().map(|clause| vec![clause]),
            Builtin::Matches => {
                let value = Box::new(self.expr()?);
                self.expect(",")?;
                let (pat, guard) = (self.pattern()?, if self.eat("if") { Some(self.expr()?) } else { None });
                self.eat(",");
                let span = input.first();
                let answer = |value: bool| Expr { kind: ExprKind::Literal(Literal::Bool(value)), span };
                let otherwise = Arm { pat: Pat { kind: PatKind::Wild, span }, guard: None, body: answer(false) };
                ExprKind::Match(value, vec![Arm { pat, guard, body: answer(true) }, otherwise])
            }
            _ => return Ok(self.elements(&mut |this, _| this.expr())?.0),
        };
        Ok(vec![Expr { kind: only, span: input }])
    }
}

fn unknown(call: &MacroCall) -> Refusal {
    Refusal::Macro(call.path.last_name())
}
