//! Puts each item into its scope.

use super::{
    Def, DefId, Home, HomeId, HomeKind, Names, Namespace, OWN, Res, Scope, ScopeId, ScopeKind, Use, Visibility,
};
use crate::log::Checked;
use std::cell::Cell;
use std::rc::Rc;
use stipula_ir::Cfg;
use stipula_syntax::ast::{self, Block, Expr, ExprKind, Item, ItemKind, MacroCall, Shape, Stmt};
use stipula_syntax::parse::MAX_NESTING;
use stipula_syntax::{Found, MacroScope, Name, Span};

/// In a unit, the `impl`s of these traits stay plain Rust.
const FORMATTING: [&str; 12] = [
    "Display", "Debug", "Error", "LowerHex", "UpperHex", "Binary", "Octal", "LowerExp", "UpperExp", "Pointer", "Hash",
    "Format",
];

impl Names {
    pub(super) fn add_home(&self, kind: HomeKind, cfg: Cfg) -> Rc<Home> {
        let id = HomeId(self.homes.borrow().len() as u32);
        let root = match &kind {
            HomeKind::Unit(_) => self.add_scope(ScopeKind::Outer, None, id, None),
            HomeKind::Library => self.add_scope(ScopeKind::Module, None, id, Some("core")),
            HomeKind::Package(package, _) => {
                self.add_scope(ScopeKind::Module, None, id, Some(stipula_syntax::intern(&package.name)))
            }
        };
        let home = Rc::new(Home { id, kind, root: root.id, cfg, externs: Default::default() });
        self.homes.borrow_mut().push(home.clone());
        home
    }

    pub(super) fn add_scope(
        &self,
        kind: ScopeKind,
        parent: Option<ScopeId>,
        home: HomeId,
        name: Option<Name>,
    ) -> Rc<Scope> {
        let around = parent.map(|parent| self.scope(parent));
        let mut path = around.as_ref().map(|around| around.path.clone()).unwrap_or_default();
        path.extend(name);
        let folder = around.map(|around| around.folder.clone()).unwrap_or_default();
        let id = ScopeId(self.scopes.borrow().len() as u32);
        let (def, is_unit, contents, declared, imports, globs, for_tests, unread, macros, traits) = Default::default();
        let scope = Scope {
            id,
            kind,
            parent,
            home,
            path,
            def,
            is_unit,
            contents,
            declared,
            imports,
            globs,
            for_tests,
            unread,
            folder,
            macros,
            traits,
        };
        self.scopes.borrow_mut().push(Rc::new(scope));
        self.scope(id)
    }

    /// Parses the items of a module. A macro that is imported further on is expanded at the end.
    pub(super) fn collect(&self, scope: &Scope, contents: Span, macros: &MacroScope) {
        let mut waiting: Vec<MacroCall> = Vec::new();
        self.with_reader(scope.id, |reader| {
            reader.items(contents, macros, &mut |item| self.add_item(scope, item, &mut waiting));
            while let Some((at, found)) =
                waiting.iter().enumerate().find_map(|(at, call)| Some((at, reader.host.find_macro(&call.path)?)))
            {
                reader.expand_items(&waiting.remove(at), &found, &mut |item| self.add_item(scope, item, &mut waiting));
            }
        });
        waiting.iter().for_each(|call| self.refuse_item_macro(call));
    }

    fn refuse_item_macro(&self, call: &MacroCall) {
        let message = format!("the macro `{}!` is not known here", call.path.last_name());
        self.fail(
            "unsupported-macro",
            call.path.span,
            message,
            "define it in the unit, import it from another, or move this call out",
        );
    }

    /// Reads every module of a home, from the scope with this index on.
    pub(super) fn read_modules(&self, home: HomeId, mut next: usize) -> usize {
        while next < self.scopes.borrow().len() {
            let scope = self.scope(ScopeId(next as u32));
            next += 1;
            if scope.home == home && scope.def.get().is_none_or(|def| !self.def(*def).is_aside.get()) {
                self.read(&scope);
            }
        }
        next
    }

    /// Reads every module of a home, and the bodies that may hold items.
    pub fn read_all(&self, home: HomeId) {
        let (mut next_scope, mut next_def) = (0, 0);
        loop {
            next_scope = self.read_modules(home, next_scope);
            let Some(def) = self.defs.borrow().get(next_def).cloned() else { return };
            next_def += 1;
            if def.home == home {
                self.set_aside_formatting(&def);
                self.read_body(&def);
            }
        }
    }

    fn set_aside_formatting(&self, def: &Def) {
        let Some(path) = def.implementation().and_then(|block| block.of_trait.as_ref()) else { return };
        let is_own = || self.trait_of(def.id).is_some_and(|found| self.home(self.def(found).home).unit().is_some());
        let name = self.trait_of(def.id).map_or(path.last_name(), |found| self.def(found).name());
        if self.home(def.home).unit().is_some() && FORMATTING.contains(&name) && !is_own() {
            def.is_aside.set(true);
            def.members().iter().for_each(|member| self.def(*member).is_aside.set(true));
        }
    }

    /// An `impl` counts wherever it stands, so each body that may have one is parsed at once.
    fn read_body(&self, def: &Def) {
        let Some(body) = def.function().and_then(|function| function.body.as_ref()).filter(|_| !def.is_aside.get())
        else {
            return;
        };
        let may_implement = |tokens: &[stipula_syntax::Token]| tokens.iter().any(|token| token.is("impl"));
        if !def.item.is("plain") && (def.home == OWN || self.tokens.with(body.span, may_implement)) {
            _ = self.body(def);
        }
    }

    /// The parsed body of a function that has one.
    pub fn body(&self, def: &Def) -> Checked<Rc<Block>> {
        let parse = || {
            let (known, unparsed) = (self.log.count(), def.function().and_then(|function| function.body.as_ref()));
            let block = self.with_reader(def.inner, |reader| reader.body(unparsed?));
            block.iter().for_each(|block| self.collect_block(block, def.inner));
            match (self.log.first_of(Some(def.id), known), block) {
                (None, Some(block)) => Ok(Rc::new(block)),
                (error, _) => Err(error
                    .unwrap_or_else(|| self.fail("syntax", def.span(), "this function has no body", "give it one"))),
            }
        };
        if def.body.get().is_none() {
            _ = def.body.set(self.log.within(Some(def.id), parse));
        }
        def.body.get().cloned().expect("it has just been set")
    }

    /// The scope in a block: its own if it has items.
    pub fn block_scope(&self, block: &Block, around: ScopeId) -> ScopeId {
        if block.items.is_empty() {
            return around;
        } else if let Some(known) = self.blocks.borrow().get(&block.span) {
            return *known;
        }
        let scope = self.add_scope(ScopeKind::Block, Some(around), self.scope(around).home, None);
        self.blocks.borrow_mut().insert(block.span, scope.id);
        scope.contents.set(block.contents);
        let mut calls = Vec::new();
        block.items.iter().for_each(|item| _ = self.add_item(&scope, item.clone(), &mut calls));
        calls.iter().for_each(|call| self.refuse_item_macro(call));
        scope.id
    }

    fn collect_block(&self, block: &Block, around: ScopeId) {
        let scope = self.block_scope(block, around);
        for stmt in &block.stmts {
            match stmt {
                Stmt::Let(local) => {
                    local.value.iter().chain(&local.otherwise).for_each(|expr| self.collect_blocks(expr, scope))
                }
                Stmt::Expr(expr, _) => self.collect_blocks(expr, scope),
                Stmt::MacroRules(_) => {}
            }
        }
        block.tail.iter().for_each(|tail| self.collect_blocks(tail, scope));
    }

    fn collect_blocks(&self, expr: &Expr, scope: ScopeId) {
        match &expr.kind {
            ExprKind::Block(block, _) | ExprKind::Unsafe(block) | ExprKind::Const(block) => {
                self.collect_block(block, scope)
            }
            _ => expr.operands(&mut |operand| self.collect_blocks(operand, scope)),
        }
    }

    /// Gives the macros that are in scope after the item, if it brings in any that the parser has not seen.
    fn add_item(&self, scope: &Scope, item: Item, calls: &mut Vec<MacroCall>) -> Option<MacroScope> {
        match &item.kind {
            ItemKind::MacroCall(call) => calls.push(call.clone()),
            ItemKind::Block(contents, macros) => self.add_block_unit(scope, *contents, macros),
            ItemKind::MacroRules(rules) => {
                self.macro_items.borrow_mut().extend((scope.home == OWN).then_some(item.span));
                scope.macros.replace_with(|macros| macros.with(rules.clone()));
                if item.attribute("macro_export").is_some() {
                    let (root, found) = (self.scope(self.home(scope.home).root), Found::Rules(rules.clone()));
                    root.declared
                        .borrow_mut()
                        .insert((rules.name, Namespace::Macro), (Res::Macro(found), Visibility::Public));
                }
            }
            ItemKind::Use(imports) => imports.iter().for_each(|import| self.add_use(scope, &item, import.clone())),
            ItemKind::ExternCrate(own) => {
                let import =
                    ast::Import { path: ast::Path::of(*own), name: Some(item.ident), is_self: true, span: item.bare };
                self.add_use(scope, &item, import);
                let home = self.home(scope.home);
                let entry = (item.ident.name, own.name, item.attribute("macro_use").is_some());
                home.externs.borrow_mut().extend((scope.id == home.root).then_some(entry));
            }
            ItemKind::Mod(..) if scope.path.len() > MAX_NESTING => {
                self.fail(
                    "limit",
                    item.ident.span,
                    format!("modules nest more deeply here than the limit of {MAX_NESTING}"),
                    "nest them less",
                );
            }
            ItemKind::Mod(contents, macros) => {
                let module = self.scope(self.declare_module(&item, scope, *contents, macros));
                let def = self.add_def(scope, item, None);
                _ = module.def.set(def.id);
                self.declare(scope, &def, Namespace::Type, Res::Module(module.id));
                if def.item.attribute("macro_use").is_some() && !def.is_aside.get() {
                    self.read(&module);
                    return Some(module.macros.borrow().clone())
                        .inspect(|macros| _ = scope.macros.replace(macros.clone()));
                }
            }
            _ => self.add_definition(scope, item),
        }
        None
    }

    /// In a crate's files, a `block!` gives its items to the module around it.
    fn add_block_unit(&self, scope: &Scope, contents: Span, macros: &MacroScope) {
        let (first, was_unit) = (self.scopes.borrow().len(), scope.is_unit.replace(true));
        if let Some((_, items)) = self.with_reader(scope.id, |reader| reader.inner_attributes(contents, macros)) {
            self.collect(scope, items, macros);
        }
        scope.is_unit.set(was_unit);
        let added = self.scopes.borrow()[first..].to_vec();
        added
            .iter()
            .filter(|own| own.parent == Some(scope.id) && own.kind == ScopeKind::Module)
            .for_each(|own| own.is_unit.set(true));
    }

    fn add_use(&self, scope: &Scope, item: &Item, import: ast::Import) {
        let (name, visibility) = (import.name, self.visibility(&item.visibility, scope.id));
        let (is_used, targets, is_resolving) = Default::default();
        let (is_extern_crate, macros) = (matches!(item.kind, ItemKind::ExternCrate(_)), scope.macros.borrow().clone());
        let leaf = Use {
            import,
            scope: scope.id,
            visibility,
            item: item.span,
            is_used,
            is_extern_crate,
            macros,
            targets,
            is_resolving,
        };
        match name {
            _ if item.is_for_tests && self.home(scope.home).unit().is_some() => {
                scope.for_tests.borrow_mut().push(name.map(|name| name.name))
            }
            Some(name) => scope.imports.borrow_mut().entry(name.name).or_default().push(Rc::new(leaf)),
            None => scope.globs.borrow_mut().push(Rc::new(leaf)),
        }
    }

    fn add_def(&self, scope: &Scope, item: Item, parent: Option<&Def>) -> Rc<Def> {
        let id = DefId(self.defs.borrow().len() as u32);
        let around = parent.map_or(scope.id, |parent| parent.inner);
        let has_names = item.generics().is_some_and(|generics| !generics.params.is_empty())
            || matches!(item.kind, ItemKind::Adt(..) | ItemKind::Trait { .. } | ItemKind::Impl(_));
        let inner =
            if has_names { self.add_scope(ScopeKind::Generics(id), Some(around), scope.home, None).id } else { around };
        let visibility = match parent {
            Some(parent) if parent.is_trait() => parent.visibility,
            Some(parent) if parent.implementation().is_some_and(|block| block.of_trait.is_some()) => Visibility::Public,
            _ => self.visibility(&item.visibility, scope.id),
        };
        let is_aside = Cell::new(item.is_for_tests || parent.is_some_and(|parent| parent.is_aside.get()));
        let (parent, (members, body)) = (parent.map(|parent| parent.id), Default::default());
        let def = Rc::new(Def {
            id,
            item,
            parent,
            scope: scope.id,
            inner,
            home: scope.home,
            visibility,
            is_aside,
            members,
            body,
        });
        self.defs.borrow_mut().push(def.clone());
        def
    }

    fn add_definition(&self, scope: &Scope, mut item: Item) {
        let mut members = match &mut item.kind {
            ItemKind::Impl(block) => std::mem::take(&mut block.items),
            ItemKind::Trait { items, .. } | ItemKind::Foreign(_, items) => std::mem::take(items),
            _ => Vec::new(),
        };
        if let Some(plain) = item.attribute("plain").filter(|attribute| attribute.ours) {
            members.iter_mut().for_each(|member| member.attrs.push(plain.clone()));
        }
        let def = self.add_def(scope, item, None);
        let mut ids = Vec::new();
        for member in members {
            if let ItemKind::MacroCall(call) = &member.kind {
                self.refuse_item_macro(call);
                continue;
            }
            let member = self.add_def(scope, member, Some(&def));
            ids.push(member.id);
            if let ItemKind::Foreign(..) = def.item.kind {
                self.declare(scope, &member, Namespace::Value, Res::Def(member.id));
            }
        }
        _ = def.members.set(ids);
        match &def.item.kind {
            ItemKind::Impl(_) => self.add_impl(&def),
            ItemKind::Foreign(..) => {}
            ItemKind::Fn(_) => self.declare(scope, &def, Namespace::Value, Res::Def(def.id)),
            ItemKind::Const(constant) => {
                self.declare(scope, &def, Namespace::Value, Res::Def(def.id));
                constant.value.iter().for_each(|value| self.collect_blocks(value, def.inner));
            }
            kind => {
                self.declare(scope, &def, Namespace::Type, Res::Def(def.id));
                if matches!(kind, ItemKind::Adt(ast::AdtKind::Struct, _, only) if only[0].shape != Shape::Named) {
                    self.declare(scope, &def, Namespace::Value, Res::Def(def.id));
                }
            }
        }
    }

    fn declare(&self, scope: &Scope, def: &Def, namespace: Namespace, res: Res) {
        let name = def.name();
        if name != "_" && scope.declared.borrow_mut().insert((name, namespace), (res, def.visibility)).is_some() {
            self.fail("duplicate", def.span(), format!("`{name}` is defined twice"), "rename one of them");
        }
    }

    /// Whether we only take a member to be visible: it is for a module that we cannot place, as we do not know where in
    /// their crate units lie.
    pub fn may_be_private(&self, written: &ast::Visibility, scope: ScopeId, from: ScopeId) -> bool {
        let (ast::Visibility::Within(path), home) = (written, self.scope(scope).home) else { return false };
        let is_inside = self.ancestors(from).any(|around| around.id == self.module_of(scope));
        let is_from_the_root = path.segments.first().is_none_or(|first| first.ident.name == "crate");
        self.home(home).unit().is_some()
            && path.last_name() != "crate"
            && (home != self.scope(from).home || is_from_the_root && !is_inside)
    }

    pub fn visibility(&self, written: &ast::Visibility, scope: ScopeId) -> Visibility {
        let (module, home) = (self.module_of(scope), self.scope(scope).home);
        let within = match written {
            ast::Visibility::Public => return Visibility::Public,
            ast::Visibility::Private => Some(module),
            ast::Visibility::Within(path) => {
                path.segments.iter().try_fold(module, |module, segment| match segment.ident.name {
                    "self" => Some(module),
                    // We do not know where in its crate a unit lies.
                    "crate" => Some(self.home(home).root).filter(|_| self.home(home).unit().is_none()),
                    "super" => self.scope(module).parent.map(|parent| self.module_of(parent)),
                    // The path names a module around this one, which may not have been read to its end.
                    name => self
                        .ancestors(scope)
                        .find(|own| own.parent == Some(module) && own.path.last() == Some(&name))
                        .map(|own| own.id),
                })
            }
        };
        within
            .filter(|module| self.scope(*module).kind != ScopeKind::Outer)
            .map_or(Visibility::Crate(home), Visibility::Within)
    }
}
