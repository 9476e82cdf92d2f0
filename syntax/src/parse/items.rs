//! Items.

use super::attributes::{ANNOTATIONS, Attributes, CLAUSES};
use super::{Contracts, Parsed, Parser, Sink};
use crate::ast::*;
use crate::{Kind, Macro, Purpose};
use std::rc::Rc;
use stipula_ir::Mutability;

impl Parser<'_> {
    /// Parses items up to the end. After a mistake it goes on with the next.
    pub(super) fn items(&mut self, sink: Sink) -> Parsed<()> {
        while !self.is_done() {
            let start = self.at;
            match self.item(sink) {
                Err(error) if self.reader.is_some() && self.expansions == 0 => {
                    self.report(*error);
                    self.at = start;
                    self.skip_item();
                    self.edit(self.since(start), Purpose::Needed, String::new());
                }
                parsed => parsed?,
            }
        }
        Ok(())
    }

    fn skip_item(&mut self) {
        while !self.is_done() && !self.eat(";") {
            let ends = self.peek(0).opens("{") || self.peek(0).opens("item");
            self.skip();
            if ends && !self.sees(";") {
                return;
            }
        }
    }

    /// Whether an item is next, in a block. Its attributes have been taken.
    pub(super) fn sees_item(&self, ahead: usize) -> bool {
        let (next, after) = (self.peek(ahead), self.peek(ahead + 1));
        match (next.kind, next.text) {
            (Kind::Open, "item" | "vis") => true,
            (Kind::Open, "") => {
                next.width == 1 || after.is("#") && self.peek(ahead + 2).opens("[") || self.sees_item(ahead + 1)
            }
            (Kind::Ident, "fn" | "struct" | "enum" | "type" | "trait" | "impl" | "mod" | "use" | "extern" | "pub") => {
                true
            }
            (Kind::Ident, "const" | "static") => after.is_word() && !after.is("move"),
            (Kind::Ident, "unsafe") => after.is_word(),
            (Kind::Ident, "async") => after.is("fn") || after.is("unsafe"),
            (Kind::Ident, "union") => after.is_name(),
            (Kind::Ident, "macro_rules") => after.is("!") && self.peek(ahead + 2).is_word(),
            _ => false,
        }
    }

    pub(super) fn item(&mut self, sink: Sink) -> Parsed<()> {
        let (start, attributes) = (self.at, self.attributes(false)?);
        self.item_after(start, attributes, sink)
    }

    /// The item whose attributes, from `start`, have been taken.
    pub(super) fn item_after(&mut self, start: usize, mut found: Attributes, sink: Sink) -> Parsed<()> {
        let is_whole = self.peek(0).opens("item") || self.sees_fragment(&[]) && !self.sees_visibility();
        if found.is_on && is_whole {
            return self.enter(|this| {
                let more = this.attributes(false)?;
                found.list.extend(more.list);
                (found.is_on, found.is_for_tests) = (more.is_on, found.is_for_tests || more.is_for_tests);
                this.item_after(this.at, found, sink)
            });
        }
        // In a unit, what is for tests stays as it is.
        let is_plain = found.is_for_tests && self.reader.is_some_and(|reader| reader.contracts == Contracts::Bare);
        let bare = self.at;
        let parsed = match found.is_on {
            true if !is_plain => Some(self.declaration(&mut found)?),
            _ if is_whole => {
                self.skip();
                None
            }
            _ => Some(self.skim(|this| this.declaration(&mut found))?),
        };
        let Some((visibility, ident, kind)) = parsed.filter(|_| found.is_on) else {
            self.edit(self.since(start), Purpose::Reading, String::new());
            return Ok(());
        };
        found.list.iter().for_each(|attribute| self.refuse_misplaced(attribute, &allowed_on(&kind)));
        match &kind {
            ItemKind::MacroRules(rules) => {
                let mut exports = found.list.iter().filter(|attribute| attribute.name == "macro_export");
                rules.has_local_inner_macros.set(exports.any(|attribute| !attribute.input.is_empty()));
                self.scope = self.scope.with(rules.clone());
            }
            ItemKind::MacroCall(_) if is_plain => return Ok(()),
            ItemKind::MacroCall(call) if let Some(known) = self.find_macro(&call.path) => {
                return self.items_of(&MacroCall { span: self.since(start), ..call.clone() }, &known, sink);
            }
            _ => {}
        }
        let (attrs, is_for_tests) = (found.list, found.is_for_tests);
        let item =
            Item { attrs, visibility, ident, kind, is_for_tests, span: self.since(start), bare: self.since(bare) };
        if let Some(scope) = sink(item) {
            self.scope = scope;
        }
        Ok(())
    }

    fn sees_visibility(&self) -> bool {
        let next = self.peek(0);
        let is_alone = self.peek(1).is("pub") && (next.width == 2 || next.width == 3 + self.peek(2).width);
        next.opens("vis") || next.opens("") && (next.width == 1 || is_alone)
    }

    /// In a tuple struct, brackets after `pub` may be the field's type.
    pub(super) fn visibility(&mut self) -> Parsed<Visibility> {
        if self.sees_visibility() {
            return self.enter(Parser::visibility);
        } else if !self.eat("pub") {
            return Ok(Visibility::Private);
        }
        let is_keyword = self.peek(0).width == 2 && ["crate", "super", "self"].iter().any(|word| self.peek(1).is(word));
        if !self.sees("(") || !(is_keyword || self.peek(1).is("in")) {
            return Ok(Visibility::Public);
        }
        self.enter(|this| {
            this.eat("in");
            this.path(true).map(Visibility::Within)
        })
    }

    fn declaration(&mut self, found: &mut Attributes) -> Parsed<(Visibility, Ident, ItemKind)> {
        let visibility = self.visibility()?;
        if self.sees("default") && self.peek(1).is_word() {
            self.at += 1;
        }
        let (start, next, after) = (self.at, self.peek(0), self.peek(1));
        let keyword = if next.is("unsafe") || next.is("safe") && after.is_word() { after } else { next };
        let (ident, kind) = match keyword.text {
            _ if self.sees_function() => self.function(found)?,
            _ if keyword.kind != Kind::Ident => self.call_item()?,
            "struct" | "enum" => self.adt()?,
            "union" if after.is_name() => self.adt()?,
            "const" | "static" => self.constant()?,
            "type" => self.alias()?,
            "trait" => self.declared_trait(found)?,
            "impl" => self.implementation(found)?,
            "mod" => self.module(found)?,
            "use" => {
                let (ident, mut imports) = (self.word(), Vec::new());
                let root = Path { root: Root::Relative, segments: Vec::new(), span: self.since(self.at) };
                self.use_tree(root, &mut imports)?;
                self.expect(";")?;
                (ident, ItemKind::Use(imports))
            }
            "extern" if after.is("crate") => {
                self.at += 2;
                let own = self.word();
                let name = if self.eat("as") { self.word() } else { own };
                self.expect(";")?;
                (name, ItemKind::ExternCrate(own))
            }
            "extern" => {
                let ident = self.word();
                self.at = start + usize::from(next.is("unsafe"));
                let abi = self.abi().unwrap_or_default();
                (ident, ItemKind::Foreign(abi, self.members(found)?.0))
            }
            "macro_rules" if after.is("!") && self.peek(2).is_word() => self.macro_rules()?,
            _ => self.call_item()?,
        };
        Ok((visibility, ident, kind))
    }

    fn call_item(&mut self) -> Parsed<(Ident, ItemKind)> {
        let start = self.at;
        let path = if self.sees_path() { Some(self.path(true)?) } else { None };
        let Some(call) = path.and_then(|path| self.macro_call(&path, start)) else {
            self.at = start;
            return self.expected("an item");
        };
        if !self.tokens[call.input.lo as usize].opens("{") && !self.is_done() {
            self.expect(";")?;
        }
        let ident = Ident { name: call.path.last_name(), mark: Default::default(), span: call.path.span };
        Ok((ident, ItemKind::MacroCall(MacroCall { span: self.since(start), ..call })))
    }

    fn macro_rules(&mut self) -> Parsed<(Ident, ItemKind)> {
        self.at += 2;
        let (ident, next) = (self.word(), self.peek(0));
        if next.kind != Kind::Open {
            return self.expected("the macro's rules");
        }
        let rules = self.skip();
        if !next.opens("{") {
            self.expect(";")?;
        }
        let home = self.reader.map_or((0, "crate"), |reader| reader.home);
        Ok((ident, ItemKind::MacroRules(Rc::new(Macro::new(ident.name, rules, home)))))
    }

    fn constant(&mut self) -> Parsed<(Ident, ItemKind)> {
        _ = self.eat("unsafe") || self.eat("safe");
        let storage: Option<Mutability> = self.word().name.eq("static").then(|| self.mutability());
        let ident = if self.sees("_") { self.word() } else { self.name()? };
        self.expect(":")?;
        let ty = self.ty()?;
        let value = if self.eat_sign("=") { Some(self.expr()?) } else { None };
        self.expect(";")?;
        Ok((ident, ItemKind::Const(Box::new(Constant { ty, value, storage }))))
    }

    fn alias(&mut self) -> Parsed<(Ident, ItemKind)> {
        self.at += 1;
        let (ident, mut generics) = (self.name()?, self.generic_params()?);
        let bounds = if self.eat(":") { self.bounds(true)? } else { Vec::new() };
        self.where_clause(&mut generics)?;
        let ty = if self.eat_sign("=") { Some(self.ty()?) } else { None };
        self.where_clause(&mut generics)?;
        self.expect(";")?;
        Ok((ident, ItemKind::Type { generics, bounds, ty }))
    }

    fn module(&mut self, found: &mut Attributes) -> Parsed<(Ident, ItemKind)> {
        self.eat("unsafe");
        self.at += 1;
        let ident = self.name()?;
        if self.eat(";") {
            return Ok((ident, ItemKind::Mod(None, self.scope.clone())));
        }
        let contents = self.inside("{", |this| this.add_inner_attributes(found).map(|()| this.skip_rest()))?;
        Ok((ident, ItemKind::Mod(Some(contents), self.scope.clone())))
    }

    pub(super) fn add_inner_attributes(&mut self, found: &mut Attributes) -> Parsed<()> {
        let inner = self.attributes(true)?;
        found.list.extend(inner.list);
        (found.is_on, found.is_for_tests) = (found.is_on && inner.is_on, found.is_for_tests || inner.is_for_tests);
        Ok(())
    }

    fn use_tree(&mut self, mut path: Path, imports: &mut Vec<Import>) -> Parsed<()> {
        let start = self.at;
        if self.sees("::") && (self.peek(2).opens("{") || self.peek(2).is("*")) {
            (path.root, self.at) = (Root::Global, self.at + 2);
        } else if !self.sees("{") && !self.sees("*") {
            let more = self.path(true)?;
            path.root =
                if path.segments.is_empty() && !matches!(more.root, Root::Relative) { more.root } else { path.root };
            path.segments.extend(more.segments);
            path.span = more.span;
            if !self.eat("::") {
                let is_self =
                    path.last_name() == "self" && (path.segments.len() > 1 || !matches!(path.root, Root::Relative));
                path.segments.truncate(path.segments.len() - usize::from(is_self));
                let name = if self.eat("as") { Some(self.word()) } else { path.segments.last().map(|last| last.ident) };
                imports.extend(name.map(|name| Import { path, name: Some(name), is_self, span: self.since(start) }));
                return Ok(());
            }
        }
        if self.eat_sign("*") {
            imports.push(Import { path, name: None, is_self: false, span: self.since(start) });
            return Ok(());
        }
        self.list("{", |this| this.use_tree(path.clone(), imports)).map(drop)
    }
}

/// The attributes of ours that an item may have.
fn allowed_on(kind: &ItemKind) -> Vec<&'static str> {
    match kind {
        ItemKind::Fn(_) => {
            CLAUSES.into_iter().chain(ANNOTATIONS).filter(|name| !["invariant", "compact"].contains(name)).collect()
        }
        ItemKind::Adt(AdtKind::Struct, ..) => vec!["invariant", "instances", "compact"],
        ItemKind::Adt(..) => vec!["instances", "compact"],
        ItemKind::Impl(_) => vec!["instances", "plain"],
        _ => Vec::new(),
    }
}
