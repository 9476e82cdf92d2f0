//! Functions, structs and enums, and the blocks that hold members.

use super::attributes::Attributes;
use super::{Parsed, Parser};
use crate::ast::*;
use crate::{Edition, Kind, Span, intern};
use stipula_ir::Mutability;

impl Parser<'_> {
    pub(super) fn sees_function(&self) -> bool {
        let mut ahead = 0;
        loop {
            let next = self.peek(ahead);
            match next.text {
                "fn" if next.kind == Kind::Ident => return true,
                "const" | "async" | "unsafe" | "safe" | "extern" if next.kind == Kind::Ident => ahead += 1,
                _ if ahead > 0 && self.peek(ahead - 1).is("extern") && !next.is_word() && !next.opens("{") => {
                    ahead += 1 + next.width as usize;
                }
                _ => return false,
            }
        }
    }

    pub(super) fn function(&mut self, found: &mut Attributes) -> Parsed<(Ident, ItemKind)> {
        let (is_const, mut is_safe, mut unusual) = (self.eat("const"), false, None);
        while !self.eat("fn") {
            let (start, word) = (self.at, self.word());
            if word.name == "extern" {
                self.at = start;
                self.abi();
            }
            is_safe |= word.name == "safe";
            unusual = unusual.or(Some(word).filter(|word| word.name != "safe"));
        }
        let (ident, mut generics) = (self.name()?, self.generic_params()?);
        let (start, mut has_receiver) = (self.at, false);
        let (params, _) = self.list("(", |this| {
            let receiver = this.receiver()?;
            has_receiver |= receiver.is_some();
            receiver.map_or_else(|| this.param(&mut unusual), |receiver| Ok(Some(receiver)))
        })?;
        let (params, parentheses) = (params.into_iter().flatten().collect(), self.since(start));
        let result = self.result(true)?;
        self.where_clause(&mut generics)?;
        let body = if self.eat(";") { None } else { Some(self.unparsed(found)?) };
        let function =
            Function { is_const, unusual, is_safe, generics, params, has_receiver, parentheses, result, body };
        Ok((ident, ItemKind::Fn(Box::new(function))))
    }

    /// A `#![cfg]` at the start of a body is the function's.
    fn unparsed(&mut self, found: &mut Attributes) -> Parsed<Unparsed> {
        if self.sees_fragment(&["block"]) {
            return self.enter(|this| this.unparsed(found));
        } else if !self.sees("{") {
            return self.expected("`{` or `;`");
        }
        let start = self.at;
        let inner = self.enter(|this| this.attributes(true).inspect(|_| _ = this.skip_rest()))?;
        (found.is_on, found.is_for_tests) = (found.is_on && inner.is_on, found.is_for_tests || inner.is_for_tests);
        Ok(Unparsed { span: self.since(start), scope: self.scope.clone() })
    }

    fn receiver(&mut self) -> Parsed<Option<Param>> {
        let start = self.at;
        let is_borrowed = self.eat_sign("&");
        if is_borrowed {
            self.eat_lifetime();
        }
        let mutability = self.mutability();
        if !self.sees("self") || self.operator_at(1) == "::" {
            self.at = start;
            return Ok(None);
        }
        let ident = self.word();
        let (own, span) = (Type::named(Ident { name: "Self", ..ident }), self.since(start));
        let ty = match is_borrowed {
            true => Type { kind: TypeKind::Ref(mutability, Box::new(own)), span },
            false if self.eat(":") => self.ty()?,
            false => own,
        };
        let is_mutable = !is_borrowed && mutability == Mutability::Mutable;
        let pat = Pat { kind: PatKind::Name { ident, by_ref: None, is_mutable, inner: None }, span };
        Ok(Some(Param { pat, ty }))
    }

    /// `None` for `...`, which is noted in `unusual`.
    fn param(&mut self, unusual: &mut Option<Ident>) -> Parsed<Option<Param>> {
        let start = self.at;
        // In 2015 a trait's method may give a parameter's type alone.
        let may_be_nameless = self.peek(0).edition == Edition::E2015 || self.sees("...");
        let is_named = !may_be_nameless || self.skim(|this| this.single_pattern().is_ok() && this.sees(":"));
        self.at = start;
        let pat = if is_named { self.single_pattern()? } else { Pat { kind: PatKind::Wild, span: self.since(start) } };
        if is_named {
            self.expect(":")?;
        }
        if self.eat("...") {
            *unusual = Some(Ident { name: "...", mark: Default::default(), span: self.since(start) });
            return Ok(None);
        }
        Ok(Some(Param { pat, ty: self.ty()? }))
    }

    pub(super) fn adt(&mut self) -> Parsed<(Ident, ItemKind)> {
        let (keyword, ident, mut generics) = (self.word(), self.name()?, self.generic_params()?);
        self.where_clause(&mut generics)?;
        if keyword.name == "enum" {
            let variants = self.inside("{", |this| this.elements(&mut Parser::variant))?.0;
            return Ok((ident, ItemKind::Adt(AdtKind::Enum, generics, variants)));
        }
        let (shape, fields) = self.fields()?;
        if shape != Shape::Named {
            self.where_clause(&mut generics)?;
            self.expect(";")?;
        }
        let kind = if keyword.name == "union" { AdtKind::Union } else { AdtKind::Struct };
        let only = Variant { attrs: Vec::new(), ident, shape, fields, discriminant: None };
        Ok((ident, ItemKind::Adt(kind, generics, vec![only])))
    }

    fn variant(&mut self, attrs: Vec<Attribute>) -> Parsed<Variant> {
        self.visibility()?;
        let (ident, (shape, fields)) = (self.name()?, self.fields()?);
        let discriminant = if self.eat_sign("=") { Some(self.expr()?) } else { None };
        Ok(Variant { attrs, ident, shape, fields, discriminant })
    }

    fn fields(&mut self) -> Parsed<(Shape, Vec<Field>)> {
        let shape = match self.peek(0) {
            next if next.opens("{") => Shape::Named,
            next if next.opens("(") => Shape::Tuple,
            _ => return Ok((Shape::Unit, Vec::new())),
        };
        let mut field = |this: &mut Self, attrs: Vec<Attribute>| {
            let (start, visibility) = (this.at, this.visibility()?);
            let name = if shape == Shape::Named {
                this.name().and_then(|name| this.expect(":").map(|_| name.name))?
            } else {
                ""
            };
            Ok(Field { attrs, visibility, name, ty: this.ty()?, span: this.since(start) })
        };
        let (mut fields, _) = self.enter(|this| this.elements(&mut field))?;
        for (index, field) in fields.iter_mut().enumerate().filter(|_| shape == Shape::Tuple) {
            field.name = intern(&index.to_string());
        }
        Ok((shape, fields))
    }

    /// The items in the braces of a trait, an `impl` or an `extern` block, and those braces.
    pub(super) fn members(&mut self, found: &mut Attributes) -> Parsed<(Vec<Item>, Span)> {
        let (start, mut items) = (self.at, Vec::new());
        self.inside("{", |this| {
            this.add_inner_attributes(found)?;
            this.items(&mut |item| {
                items.push(item);
                None
            })
        })?;
        Ok((items, self.since(start)))
    }

    pub(super) fn declared_trait(&mut self, found: &mut Attributes) -> Parsed<(Ident, ItemKind)> {
        let is_unsafe = self.eat("unsafe");
        self.at += 1;
        let (ident, mut generics) = (self.name()?, self.generic_params()?);
        let supertraits = if self.eat(":") { self.bounds(true)? } else { Vec::new() };
        self.where_clause(&mut generics)?;
        let (items, braces) = self.members(found)?;
        Ok((ident, ItemKind::Trait { generics, supertraits, items, is_unsafe, braces }))
    }

    pub(super) fn implementation(&mut self, found: &mut Attributes) -> Parsed<(Ident, ItemKind)> {
        let (is_unsafe, ident) = (self.eat("unsafe"), self.word());
        // `impl <T as Trait>::Name` has no parameters.
        let is_qualified = self.peek(1).is_word() && (self.peek(2).is("as") || self.operator_at(2) == "::");
        let mut generics = if is_qualified { Generics::default() } else { self.generic_params()? };
        let is_negative = self.sees("!") && !self.peek(1).opens("{") && self.eat("!");
        let (mut of_trait, mut self_ty) = (None, self.ty()?);
        if self.sees("for") {
            let TypeKind::Path(path) = self_ty.kind else { return self.expected("a trait before this") };
            self.at += 1;
            (of_trait, self_ty) = (Some(path), self.ty()?);
        }
        self.where_clause(&mut generics)?;
        let (items, braces) = self.members(found)?;
        let block = Impl { generics, of_trait, is_negative, is_unsafe, self_ty, items, braces };
        Ok((ident, ItemKind::Impl(Box::new(block))))
    }
}
