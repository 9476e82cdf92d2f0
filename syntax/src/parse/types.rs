//! Types, paths, bounds and generic parameters.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::{Edition, Kind, Purpose, Span, Token};
use stipula_ir::Mutability;

fn starts_segment(token: &Token) -> bool {
    token.is_name() || token.kind == Kind::Ident && matches!(token.text, "self" | "Self" | "super" | "crate")
}

impl Parser<'_> {
    pub(super) fn sees_path(&self) -> bool {
        let next = self.peek(0);
        starts_segment(next) || matches!(next.kind, Kind::Crate(_)) || next.is("<") || self.sees("::")
    }

    /// In an expression, generic arguments need a `::` before them.
    pub(super) fn path(&mut self, in_expr: bool) -> Parsed<Path> {
        let start = self.at;
        let mut path = Path { root: Root::Relative, segments: Vec::new(), span: self.since(start) };
        if self.sees_fragment(&["path", "ty"]) {
            path = self.enter(|this| this.path(false))?;
        } else if self.eat_sign("<") {
            path.root = self.nested(Parser::qualified)?;
        } else if let Kind::Crate(home) = self.peek(0).kind {
            (path.root, self.at) = (Root::Crate(home), self.at + 1);
        } else {
            path.root = if self.eat("::") { Root::Global } else { Root::Relative };
            path.segments.push(self.segment(in_expr)?);
        }
        while self.sees("::") && starts_segment(self.peek(2)) {
            self.at += 2;
            path.segments.push(self.segment(in_expr)?);
        }
        if path.segments.is_empty() && matches!(path.root, Root::Qualified(..)) {
            return self.expected("`::` and a name");
        }
        Ok(Path { span: self.since(start), ..path })
    }

    fn qualified(&mut self) -> Parsed<Root> {
        let ty = Box::new(self.ty()?);
        let of_trait = if self.eat("as") { Some(Box::new(self.path(false)?)) } else { None };
        if self.eat_sign(">") { Ok(Root::Qualified(ty, of_trait)) } else { self.expected("`>`") }
    }

    pub(super) fn segment(&mut self, in_expr: bool) -> Parsed<Segment> {
        if !starts_segment(self.peek(0)) {
            return self.expected("a name");
        }
        let (start, ident) = (self.at, self.word());
        let has_colons = self.sees("::") && (self.peek(2).is("<") || !in_expr && self.peek(2).opens("("));
        self.at += if has_colons { 2 } else { 0 };
        let args = match self.operator_at(0) {
            _ if in_expr && !has_colons => Vec::new(),
            "<" | "<<" => self.nested(Parser::generic_args)?,
            _ if self.sees("(") => self.call_args()?,
            _ => Vec::new(),
        };
        Ok(Segment { ident, args, span: self.since(start) })
    }

    /// The `(A, B) -> R` of `Fn(A, B) -> R`.
    fn call_args(&mut self) -> Parsed<Vec<GenericArg>> {
        let start = self.at;
        let params = Type { kind: TypeKind::Tuple(self.list("(", Parser::ty)?.0), span: self.since(start) };
        let unit = Type { kind: TypeKind::Tuple(Vec::new()), span: params.span };
        let result = self.result(false)?.unwrap_or(unit);
        let ident = Ident { name: "Output", mark: Default::default(), span: params.span };
        let output = Segment { ident, args: Vec::new(), span: ident.span };
        Ok(vec![GenericArg::Type(params), GenericArg::Equals(output, result)])
    }

    /// `-> Type`, if that is next.
    pub(super) fn result(&mut self, with_plus: bool) -> Parsed<Option<Type>> {
        if self.eat("->") { self.nested(|this| this.type_with(with_plus)).map(Some) } else { Ok(None) }
    }

    /// Parses from a `<` to its `>`.
    fn angled(&mut self, element: &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.at += 1;
        while !self.eat_sign(">") {
            element(self)?;
            if !self.eat(",") && !self.peek(0).is(">") {
                return self.expected("`,` or `>`");
            }
        }
        Ok(())
    }

    fn generic_args(&mut self) -> Parsed<Vec<GenericArg>> {
        let mut args = Vec::new();
        self.angled(&mut |this| this.generic_arg().map(|arg| args.extend(arg)))?;
        Ok(args)
    }

    /// `None` for a lifetime.
    fn generic_arg(&mut self) -> Parsed<Option<GenericArg>> {
        if self.eat_lifetime() {
            return Ok(None);
        }
        let next = self.peek(usize::from(self.sees_fragment(&[])));
        let is_value = next.kind == Kind::Literal || ["-", "{", "true", "false"].iter().any(|start| next.is(start));
        if is_value || ["expr", "literal", "block"].iter().any(|kind| next.opens(kind)) {
            return self.simple_value().map(|value| Some(GenericArg::Const(value)));
        }
        let mut ty = self.ty()?;
        let is_bounded = self.sees(":");
        if let TypeKind::Path(Path { root: Root::Relative, segments, .. }) = &mut ty.kind
            && segments.len() == 1
            && (self.eat(":") || self.sees("=") && self.eat_sign("="))
        {
            let name = segments.remove(0);
            return Ok(Some(match is_bounded {
                true => GenericArg::Bounded(name, self.bounds(true)?),
                false => GenericArg::Equals(name, self.ty()?),
            }));
        }
        Ok(Some(GenericArg::Type(ty)))
    }

    pub(super) fn eat_lifetime(&mut self) -> bool {
        let is_wrapped = self.sees_fragment(&[]) && self.peek(0).width == 2;
        let found = self.peek(usize::from(is_wrapped)).kind == Kind::Lifetime;
        if found {
            self.skip();
        }
        found
    }

    /// Takes a `for<'a>`.
    pub(super) fn eat_binder(&mut self) -> Parsed<bool> {
        let found = self.sees("for") && self.peek(1).is("<");
        if found {
            self.at += 1;
            self.generic_params()?;
        }
        Ok(found)
    }

    pub(super) fn bounds(&mut self, with_plus: bool) -> Parsed<Vec<Bound>> {
        let mut bounds = Vec::new();
        loop {
            if self.eat("use") {
                self.generic_args()?;
            } else if self.sees("(") {
                bounds.extend(self.enter(|this| this.bounds(false))?);
            } else if !self.eat_lifetime() {
                let is_relaxed = self.eat("?");
                if !(self.eat_binder()? || self.sees_path() || self.sees_fragment(&["path", "ty"])) {
                    return Ok(bounds);
                }
                bounds.push(Bound { is_relaxed, path: self.path(false)? });
            }
            if !(with_plus && self.eat("+")) {
                return Ok(bounds);
            }
        }
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.type_with(true)
    }

    /// Without `with_plus`, a `+` after it is not part of it.
    pub(super) fn type_with(&mut self, with_plus: bool) -> Parsed<Type> {
        let start = self.at;
        let kind = self.type_kind(with_plus)?;
        Ok(Type { kind, span: self.since(start) })
    }

    fn pointee(&mut self) -> Parsed<Box<Type>> {
        self.nested(|this| this.type_with(false)).map(Box::new)
    }

    pub(super) fn mutability(&mut self) -> Mutability {
        if self.eat("mut") { Mutability::Mutable } else { Mutability::Shared }
    }

    fn type_kind(&mut self, with_plus: bool) -> Parsed<TypeKind> {
        let (start, next) = (self.at, self.peek(0));
        let is_dyn =
            next.is("dyn") && (next.edition > Edition::E2015 || !self.peek(1).is(":") && !self.peek(1).is("<"));
        Ok(match next.text {
            _ if self.sees_fragment(&["ty"]) && self.operator_at(next.width as usize + 1) != "::" => {
                self.enter(Parser::ty)?.kind
            }
            "(" if next.kind == Kind::Open => match self.list("(", Parser::ty)? {
                (mut only, false) if only.len() == 1 => only.remove(0).kind,
                (fields, _) => TypeKind::Tuple(fields),
            },
            "[" if next.kind == Kind::Open => self.enter(|this| {
                let element = Box::new(this.ty()?);
                Ok(if this.eat(";") {
                    TypeKind::Array(element, Box::new(this.expr()?))
                } else {
                    TypeKind::Slice(element)
                })
            })?,
            _ if self.eat_sign("!") => TypeKind::Never,
            _ if self.eat("_") => TypeKind::Infer,
            _ if self.eat_sign("&") => {
                self.eat_lifetime();
                TypeKind::Ref(self.mutability(), self.pointee()?)
            }
            _ if self.eat_sign("*") => {
                self.eat("const");
                TypeKind::Pointer(self.mutability(), self.pointee()?)
            }
            _ if self.eat("impl") => TypeKind::Impl(self.nested(|this| this.bounds(with_plus))?),
            _ if is_dyn && self.eat("dyn") => TypeKind::Dyn(self.nested(|this| this.bounds(with_plus))?),
            _ if self.eat_binder()? => self.nested(|this| this.type_kind(with_plus))?,
            "fn" | "unsafe" | "extern" if next.kind == Kind::Ident => self.pointer_type()?,
            _ if self.sees_path() || self.sees_fragment(&["path", "ty"]) => {
                let path = self.path(false)?;
                if let Some(call) = self.macro_call(&path, start) {
                    return self.type_of(&call);
                } else if with_plus && self.eat("+") {
                    let first = Bound { is_relaxed: false, path };
                    return Ok(TypeKind::Dyn([first].into_iter().chain(self.bounds(true)?).collect()));
                }
                TypeKind::Path(path)
            }
            _ => return self.expected("a type"),
        })
    }

    fn pointer_type(&mut self) -> Parsed<TypeKind> {
        let mut is_plain = !self.eat("unsafe") & self.abi().is_none();
        self.expect("fn")?;
        let (params, _) = self.list("(", |this| {
            if this.peek(0).is_word() && this.operator_at(1) == ":" {
                this.at += 2;
            }
            is_plain &= !this.sees("...");
            if this.eat("...") { Ok(None) } else { this.ty().map(Some) }
        })?;
        let (params, result) = (params.into_iter().flatten().collect(), self.result(false)?.map(Box::new));
        Ok(TypeKind::Fn { params, result, is_plain })
    }

    /// Takes an `extern` with its string, and gives that.
    pub(super) fn abi(&mut self) -> Option<String> {
        self.eat("extern").then(|| {
            let name = self.peek(usize::from(self.sees_fragment(&["literal"])));
            let written = crate::literal::string(name.text).filter(|_| name.kind == Kind::Literal);
            written.inspect(|_| _ = self.skip()).unwrap_or_else(|| "C".to_owned())
        })
    }

    /// The parameters in `<..>`, if that is next.
    pub(super) fn generic_params(&mut self) -> Parsed<Generics> {
        let (start, mut generics) = (self.at, Generics::default());
        if self.peek(0).is("<") {
            self.nested(|this| this.angled(&mut |this| this.generic_param(&mut generics)))?;
        }
        Ok(Generics { span: self.since(start), where_span: self.since(self.at), ..generics })
    }

    fn generic_param(&mut self, generics: &mut Generics) -> Parsed<()> {
        let start = self.at;
        if !self.plain_attributes()?.is_on {
            self.skim(|this| this.generic_param(&mut Generics::default()))?;
            let comma = Span { hi: self.at as u32 + u32::from(self.sees(",")), ..self.since(start) };
            self.edit(comma, Purpose::Reading, String::new());
            return Ok(());
        } else if self.eat_lifetime() {
            generics.lifetimes += 1;
            return if self.eat(":") { self.bounds(true).map(drop) } else { Ok(()) };
        }
        let (is_const, ident, mut ty) = (self.eat("const"), self.name()?, None);
        if self.eat(":") {
            match is_const {
                true => ty = Some(self.ty()?),
                false => generics.predicates.push((Type::named(ident), self.bounds(true)?)),
            }
        }
        let default_start = self.at;
        let default = if self.eat_sign("=") { self.generic_arg()? } else { None };
        generics.params.push(GenericParam { ident, ty, default, default_span: self.since(default_start) });
        Ok(())
    }

    /// Adds the `where` clause that is next, if there is one.
    pub(super) fn where_clause(&mut self, generics: &mut Generics) -> Parsed<()> {
        let start = self.at;
        let mut goes_on = self.eat("where");
        while goes_on && !(self.is_done() || self.sees_block() || self.sees(";") || self.sees("=")) {
            self.eat_binder()?;
            let ty = if self.eat_lifetime() { None } else { Some(self.ty()?) };
            self.expect(":")?;
            let bounds = self.bounds(true)?;
            generics.predicates.extend(ty.map(|ty| (ty, bounds)));
            goes_on = self.eat(",");
        }
        if self.at > start || generics.where_span.is_empty() {
            generics.where_span = self.since(start);
        }
        Ok(())
    }
}
