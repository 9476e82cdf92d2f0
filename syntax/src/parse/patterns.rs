//! Patterns.

use super::{Parsed, Parser};
use crate::Kind;
use crate::ast::*;

impl Parser<'_> {
    /// A pattern with its alternatives.
    pub(super) fn pattern(&mut self) -> Parsed<Pat> {
        let start = self.at;
        self.eat("|");
        let mut alternatives = vec![self.single_pattern()?];
        while self.eat("|") {
            alternatives.push(self.single_pattern()?);
        }
        Ok(if alternatives.len() == 1 {
            alternatives.remove(0)
        } else {
            Pat { kind: PatKind::Or(alternatives), span: self.since(start) }
        })
    }

    pub(super) fn single_pattern(&mut self) -> Parsed<Pat> {
        let start = self.at;
        let kind = self.pattern_kind()?;
        Ok(Pat { kind, span: self.since(start) })
    }

    fn inner_pattern(&mut self) -> Parsed<Box<Pat>> {
        self.nested(Parser::single_pattern).map(Box::new)
    }

    fn pattern_kind(&mut self) -> Parsed<PatKind> {
        let (start, next) = (self.at, self.peek(0));
        let after = 1 + next.width as usize;
        let goes_on = self.peek(after).kind == Kind::Open && !self.peek(after).is_invisible()
            || matches!(self.operator_at(after), "::" | "!" | ".." | "..=" | "...");
        Ok(match next.kind {
            _ if self.sees_fragment(&["pat", "pat_param"]) && !goes_on => self.enter(Parser::pattern)?.kind,
            _ if self.eat("_") => PatKind::Wild,
            _ if self.eat_sign("&") => PatKind::Ref(self.mutability(), self.inner_pattern()?),
            Kind::Open if next.text == "(" => match self.list("(", Parser::pattern)? {
                (mut only, false) if only.len() == 1 && !matches!(only[0].kind, PatKind::Rest) => only.remove(0).kind,
                (fields, _) => PatKind::Tuple(fields),
            },
            Kind::Open if next.text == "[" => PatKind::Slice(self.list("[", Parser::pattern)?.0),
            _ if matches!(self.operator_at(0), ".." | "..=") => self.range_pattern(None)?,
            _ if next.is("ref") || next.is("mut") || (next.is_name() && !goes_on) => self.binding()?,
            _ if self.sees_path() || self.sees_fragment(&["path", "ty"]) && self.peek(1).is_word() => {
                let path = self.path(true)?;
                if let Some(call) = self.macro_call(&path, start) {
                    return self.pattern_of(&call);
                } else if self.sees("(") {
                    return Ok(PatKind::TupleStruct(path, self.list("(", Parser::pattern)?.0));
                } else if self.sees("{") {
                    return self.enter(|this| this.field_patterns(path));
                }
                self.range_pattern(Some(Expr { span: path.span, kind: ExprKind::Path(Box::new(path)) }))?
            }
            _ if self.sees_value() => {
                let value = self.simple_value()?;
                self.range_pattern(Some(value))?
            }
            _ => return self.expected("a pattern"),
        })
    }

    fn sees_value(&self) -> bool {
        let next = self.peek(0);
        let is_word = next.is("true") || next.is("false");
        next.kind == Kind::Literal || next.is("-") || is_word || self.sees_fragment(&["literal", "expr", "path"])
    }

    fn binding(&mut self) -> Parsed<PatKind> {
        let is_mutable = self.eat("mut");
        let by_ref = self.eat("ref").then(|| self.mutability());
        let ident = self.name()?;
        let inner = if self.eat("@") { Some(self.inner_pattern()?) } else { None };
        Ok(PatKind::Name { ident, by_ref, is_mutable, inner })
    }

    /// What may follow a value: the rest of a range. With no value, the range's operator is next.
    fn range_pattern(&mut self, low: Option<Expr>) -> Parsed<PatKind> {
        let (low, inclusive) = (low.map(Box::new), self.eat("..=") || self.eat("..."));
        if !inclusive && !self.eat("..") {
            return Ok(low.map_or(PatKind::Wild, PatKind::Value));
        }
        let high = if self.sees_value() || self.sees_path() { Some(Box::new(self.simple_value()?)) } else { None };
        Ok(if low.is_none() && high.is_none() { PatKind::Rest } else { PatKind::Range(low, high, inclusive) })
    }

    fn field_patterns(&mut self, path: Path) -> Parsed<PatKind> {
        let mut has_rest = false;
        let (fields, _) = self.elements(&mut |this, _| {
            let start = this.at;
            if this.eat("..") {
                has_rest = true;
                return Ok(None);
            } else if this.operator_at(1) == ":" {
                let ident = this.word();
                this.at += 1;
                return Ok(Some((ident, this.pattern()?, false)));
            }
            let kind = this.binding()?;
            let PatKind::Name { ident, .. } = kind else { unreachable!("a binding is a name") };
            Ok(Some((ident, Pat { kind, span: this.since(start) }, true)))
        })?;
        Ok(PatKind::Struct(path, fields.into_iter().flatten().collect(), has_rest))
    }
}
