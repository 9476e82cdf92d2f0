//! The macros that have a meaning of their own.

use super::{Expect, Inference};
use crate::log::Checked;
use crate::solve::Answer;
use crate::tree::{Assert, ExprId, ExprKind};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{CompareOp, Edition, Mutability};
use stipula_syntax::ast::{self, BuiltinCall, ExprKind as Syntax, Operator};
use stipula_syntax::literal::Literal;
use stipula_syntax::{Builtin, Span};

impl Inference<'_> {
    pub(super) fn builtin(&mut self, call: &BuiltinCall, expect: &Expect, span: Span) -> Checked<ExprId> {
        if self.clause.is_some() && !matches!(call.which, Builtin::Matches | Builtin::Vec) {
            return Err(self.fail(
                "impure-clause",
                span,
                "the only standard macros in a clause are `matches!` and `vec!`",
                "write a condition, or an array",
            ));
        }
        Ok(match (call.which, call.args.as_slice()) {
            (Builtin::Assert(is_debug), [condition, message @ ..]) => {
                let condition = self.expr_as(condition, &Ty::bool());
                self.assertion(call, condition, message, is_debug, span)
            }
            (Builtin::AssertEqual(equal, is_debug), [left, right, message @ ..]) => {
                // Neither calls `ne`.
                let both = left.span.to(right.span);
                let are_equal = self.comparison(CompareOp::Eq, left, right, true, both);
                let condition = if equal { are_equal } else { self.add(ExprKind::Not(are_equal), Ty::bool(), both) };
                self.assertion(call, condition, message, is_debug, span)
            }
            (Builtin::Panic(prefix), message) => {
                let (text, operands) = self.panic_message(call, message);
                let text = match (prefix, text) {
                    ("", text) => text.unwrap_or_else(|| "explicit panic".to_owned()),
                    (prefix, Some(text)) => format!("{prefix}: {text}"),
                    (prefix, None) => prefix.to_owned(),
                };
                self.add(ExprKind::Panic(text, operands), Ty::plain(Head::Never), span)
            }
            (Builtin::Matches, [test]) => self.infer(test),
            (Builtin::Vec, [elements]) => self.array(elements, expect, true, span),
            (Builtin::Claim, [clause]) => {
                let clause = self.defer(clause, true, Ty::bool());
                self.add(ExprKind::Claim(clause), Ty::unit(), span)
            }
            (Builtin::Ghost, [clause]) => self.ghost(clause, expect, span),
            (Builtin::Write | Builtin::Format | Builtin::FormatArgs | Builtin::Print | Builtin::Block, _) => {
                self.formatting(call, span)?
            }
            _ => {
                return Err(self.fail(
                    "argument-count",
                    span,
                    "this macro needs more arguments",
                    "give it its condition, or both its sides",
                ));
            }
        })
    }

    /// A format string, and the borrows of what it is given.
    fn message(&mut self, args: &[ast::Expr]) -> (Option<String>, Vec<ExprId>) {
        let text = args.first().map(|format| match &format.bare().kind {
            Syntax::Literal(Literal::Str(text)) => text.clone(),
            _ => self.world.tokens.text(format.span),
        });
        // Before 2021, a lone argument could be any value.
        let is_format = args.first().is_some_and(|first| matches!(first.bare().kind, Syntax::Literal(_)));
        let operand = |arg: &ast::Expr| {
            let value =
                self.infer(if let Syntax::Binary(Operator::Assign, _, value) = &arg.kind { value } else { arg });
            self.adjust(value, ExprKind::Borrow, self.ty(value).borrowed(Mutability::Shared))
        };
        (text, args.iter().skip(usize::from(is_format)).map(operand).collect())
    }

    /// The same, with the variables that the string names: a closure captures those too.
    fn panic_message(&mut self, call: &BuiltinCall, args: &[ast::Expr]) -> (Option<String>, Vec<ExprId>) {
        let (text, mut operands) = self.message(args);
        let is_format = args.len() > 1
            || matches!(call.which, Builtin::AssertEqual(..))
            || self.world.tokens.edition(call.path.span) >= Edition::E2021;
        let mut named =
            if is_format { self.named_in(args).map(|(named, ..)| named).unwrap_or_default() } else { Vec::new() };
        named.retain(|name| self.find_local(*name, false).is_some());
        operands.extend(self.borrows_of(named));
        (text, operands)
    }

    fn borrows_of(&mut self, names: Vec<ast::Ident>) -> Vec<ExprId> {
        let variable =
            |name: ast::Ident| ast::Expr { kind: Syntax::Path(Box::new(ast::Path::of(name))), span: name.span };
        self.message(&names.into_iter().map(variable).collect::<Vec<_>>()).1
    }

    fn assertion(
        &mut self,
        call: &BuiltinCall,
        condition: ExprId,
        message: &[ast::Expr],
        is_debug: bool,
        span: Span,
    ) -> ExprId {
        let (diverges, (message, operands)) = (self.diverges && !is_debug, self.panic_message(call, message));
        self.diverges = diverges;
        let is_of_two_values = matches!(call.which, Builtin::AssertEqual(..));
        let assert = Assert {
            condition,
            message,
            operands,
            is_debug,
            is_of_two_values,
            path: call.path.span,
            input: call.input,
        };
        self.add(ExprKind::Assert(Box::new(assert)), Ty::unit(), span)
    }

    /// Borrows what a `write!` writes to, and gives the type of its result.
    fn writer(&mut self, target: ExprId, span: Span) -> Checked<Ty> {
        let as_writer = |this: &mut Self, ty: &Ty| {
            let mut is = |path: &'static str| {
                let of = TraitRef { def: this.world.lang(path), args: vec![ty.clone()] };
                !matches!(ty.head, Head::Ref(_)) && this.solver.evaluate(&Predicate::Implements(of)) == Answer::Yes
            };
            match (is("fmt::Write"), is("io::Write")) {
                (true, false) => Some((ty.clone(), "fmt::Result")),
                (false, true) => Some((ty.clone(), "io::Result")),
                _ => None,
            }
        };
        let (writer, result) = self.autoderef(target, as_writer)?.ok_or_else(|| self.lacks("writing to this", span))?;
        self.adjust(target, ExprKind::Borrow, writer.borrowed(Mutability::Mutable));
        Ok(self.world.type_of(self.world.lang(result)).subst(&[Ty::unit()]))
    }

    /// The variables that a format string names, as in `{name}`; and which operands are widths or precisions, if those
    /// variables follow the arguments.
    /// Last comes whether the string is surely understood. `None` if there is no literal.
    fn named_in(&self, args: &[ast::Expr]) -> Option<(Vec<ast::Ident>, Vec<usize>, bool)> {
        let ast::Expr { kind: Syntax::Literal(Literal::Str(text)), span } = args.first()?.bare() else { return None };
        let name_of = |arg: &ast::Expr| match &arg.kind {
            Syntax::Binary(Operator::Assign, own, _) => self.world.tokens.text(own.span),
            _ => String::new(),
        };
        let mut names: Vec<String> = args[1..].iter().map(name_of).collect();
        let (text, mut unnamed, mut counts, mut is_unsure) = (text.replace("{{", ""), 0.., Vec::new(), false);
        let mut index = |name: &str| match name.parse() {
            Ok(index) => index,
            _ if name.is_empty() => unnamed.next().unwrap_or_default(),
            _ => names.iter().position(|own| own == name).unwrap_or_else(|| {
                names.push(name.to_owned());
                names.len() - 1
            }),
        };
        for hole in text.split('{').skip(1).filter_map(|rest| rest.split('}').next()) {
            let (name, style) = hole.trim().split_once(':').unwrap_or((hole, ""));
            let own = computed_counts(style);
            // A precision that fits may yet be too great for an exponent.
            is_unsure |= !own.is_empty() && style.ends_with(['e', 'E']) || own.len() < style.matches('$').count();
            counts.extend(own.into_iter().map(&mut index));
            index(name.trim());
        }
        let is_sure = !is_unsure && counts.iter().all(|nth| *nth < names.len());
        let mark = self.world.tokens.token(*span).map(|own| own.mark).unwrap_or_default();
        let ident = |name: &String| ast::Ident { name: stipula_syntax::intern(name), mark, span: *span };
        Some((names[args.len() - 1..].iter().map(ident).collect(), counts, is_sure))
    }

    /// Formatting has no C. In a crate that is only scanned, it is a call of code that we do not see.
    fn formatting(&mut self, call: &BuiltinCall, span: Span) -> Checked<ExprId> {
        if self.world.home(self.world.scope(self.scope).home).unit().is_some() || call.which == Builtin::Block {
            let message = format!("the macro `{}!` is not supported in a unit", call.path.last_name());
            return Err(self.fail(
                "unsupported-macro",
                call.path.span,
                message,
                "format the values outside the unit, or in a function marked `#[plain]`",
            ));
        }
        let (target, message) = call.args.split_at(call.args.len().min(usize::from(call.which == Builtin::Write)));
        let mut operands: Vec<ExprId> = target.iter().map(|target| self.infer(target)).collect();
        let written = operands.first().map(|target| self.writer(*target, span)).transpose()?;
        operands.extend(self.message(message).1);
        let (named, counts) = match (self.named_in(message), message.first()) {
            (Some((named, counts, true)), _) => (named, counts),
            (_, Some(format)) => return Err(self.lacks("this format string", format.span)),
            (_, None) => Default::default(),
        };
        operands.extend(self.borrows_of(named));
        let counts: Vec<usize> = counts.iter().map(|nth| target.len() + nth).collect();
        let size = Ty::int(self.world.usize()).borrowed(Mutability::Shared);
        counts.iter().for_each(|nth| self.demand(&self.ty(operands[*nth]), &size, span));
        let ty = match call.which {
            _ if let Some(result) = written => result,
            Builtin::Format => self.lang_type("string::String", Vec::new()),
            Builtin::FormatArgs => self.lang_type("fmt::Arguments", Vec::new()),
            _ => Ty::unit(),
        };
        Ok(self.add(ExprKind::Format(operands, counts), ty, span))
    }
}

/// The names or numbers of the arguments that give a hole its width and its precision. That of `.*` is empty.
fn computed_counts(style: &str) -> Vec<&str> {
    let flagged = style.rsplit(['<', '^', '>']).next().unwrap_or_default().trim_start_matches(['+', '-', '#']);
    let (width, precision) = flagged.split_once('.').unwrap_or((flagged, ""));
    let width = width.strip_prefix('0').filter(|rest| !rest.starts_with('$')).unwrap_or(width);
    let named = [width, precision].into_iter().filter_map(|count| Some(count.split_once('$')?.0));
    named.chain(precision.starts_with('*').then_some("")).collect()
}
