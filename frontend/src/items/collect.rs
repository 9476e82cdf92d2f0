//! Gathers the declarations of a unit into scopes, and refuses the kinds of item that the language lacks.

use super::standard::CORE;
use super::*;
use crate::syntax::position::Ends;
use crate::syntax::{self, Parsed, address, attributes, name};
use stipula_ir::Diagnostic;
use syn::visit::{self, Visit};

impl<'a> Items<'a> {
    pub fn new(core: &'a [syn::Item]) -> Items<'a> {
        let mut items = Items { scopes: vec![Scope::default()], ..Items::default() };
        let mut collector = Collector { items: &mut items, scope: CORE, diagnostics: &mut Vec::new() };
        core.iter().for_each(|item| collector.visit_item(item));
        items
    }

    /// Adds the unit of the next source. `imports` is as in [`UnitScopes`].
    pub fn add_unit(
        &mut self,
        unit: &'a Parsed,
        hash: &str,
        imports: &[(Vec<String>, usize)],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let outer = ScopeId(self.scopes.len());
        self.scopes.push(Scope { file: self.units.len() as u32, exposed: true, ..Scope::default() });
        let mut collector = Collector { items: self, scope: outer, diagnostics };
        unit.items.iter().for_each(|item| collector.visit_item(item));
        let has_module = unit.is_module && self.scopes.len() > outer.0 + 1;
        let top = ScopeId(outer.0 + usize::from(has_module));
        self.units.push(UnitScopes { outer, top, hash: hash.to_owned(), imports: imports.to_vec() });
    }

    /// Settles what needs every name to be known.
    pub fn link(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for index in 0..self.impls.len() {
            let (scope, node) = (self.impls[index].scope, self.impls[index].node);
            let Some((path, _)) = &node.trait_ else { continue };
            match &self.resolve(scope, path, Namespace::Type).0 {
                &Def::Trait(id) => {
                    self.impls[index].of_trait = Some(id);
                    self.traits[id.0].impls.push(ImplId(index));
                }
                Def::Std(names) | Def::Outside(names)
                    if let Some(name @ ("Drop" | "Deref" | "DerefMut")) = names.last().map(String::as_str) =>
                {
                    let message = format!("`impl {name}` is not supported: it would run code that no body shows");
                    let error = Diagnostic::error("unsupported-impl", path.pos(self.file(scope)), message);
                    diagnostics.push(error.help("write an ordinary method, and call it"));
                }
                _ => {}
            }
        }
        self.expose();
    }

    /// An item of a private module can be named outside only if something re-exports it.
    fn expose(&mut self) {
        let re_exports = |scope: &Scope| scope.uses.iter().any(|import| import.visibility.is_none());
        let re_exporting: Vec<u32> =
            self.scopes.iter().filter(|scope| re_exports(scope)).map(|scope| scope.file).collect();
        let reachable = |scope: &Scope| scope.exposed || !scope.is_block && re_exporting.contains(&scope.file);
        for decl in self.functions.iter_mut().filter(|decl| decl.owner == Owner::Free) {
            decl.exposed &= reachable(&self.scopes[decl.scope.0]);
        }
        for decl in &mut self.adts {
            decl.exposed &= reachable(&self.scopes[decl.scope.0]);
        }
        for decl in self.consts.iter_mut().filter(|decl| decl.owner == Owner::Free) {
            decl.exposed &= reachable(&self.scopes[decl.scope.0]);
        }
    }
}

struct Collector<'c, 'a> {
    items: &'c mut Items<'a>,
    scope: ScopeId,
    diagnostics: &'c mut Vec<Diagnostic>,
}

impl<'a> Collector<'_, 'a> {
    fn refuse(&mut self, at: &dyn Ends, what: &str, help: &str) {
        let pos = at.pos(self.items.file(self.scope));
        let message = format!("{what} is not supported in a unit");
        self.diagnostics.push(Diagnostic::error("unsupported-item", pos, message).help(help));
    }

    fn refuse_named(&mut self, ident: &syn::Ident, what: &str, help: &str) {
        self.refuse(ident, what, help);
        for namespace in [Namespace::Type, Namespace::Value] {
            self.define(ident, namespace, Def::Refused, &syn::Visibility::Public(Default::default()));
        }
    }

    fn visibility(&self, written: &syn::Visibility) -> Visibility {
        let own = self.items.module_of(self.scope);
        let within = match written {
            syn::Visibility::Inherited => own,
            syn::Visibility::Public(_) => return None,
            syn::Visibility::Restricted(restricted) => {
                restricted.path.segments.iter().try_fold(own, |module, segment| {
                    match name(&segment.ident).as_str() {
                        "self" => Some(module),
                        "super" => self.items.parent_module(module),
                        _ => None,
                    }
                })?
            }
        };
        self.items.scopes[within.0].parent.and(Some(within))
    }

    fn define(&mut self, ident: &syn::Ident, namespace: Namespace, def: Def, written: &syn::Visibility) {
        let visibility = self.visibility(written);
        let scope = &mut self.items.scopes[self.scope.0];
        if ident != "_" && scope.names.insert((name(ident), namespace), (def, visibility)).is_some() {
            let message = format!("the name `{ident}` is defined twice");
            self.diagnostics
                .push(Diagnostic::error("duplicate", ident.pos(scope.file), message).help("rename one of them"));
        }
    }

    fn inside(&mut self, node: usize, scope: Scope, visit: impl FnOnce(&mut Self)) {
        let id = ScopeId(self.items.scopes.len());
        let file = self.items.file(self.scope);
        self.items.scopes.push(Scope { parent: Some(self.scope), file, ..scope });
        self.items.scope_at.insert(node, id);
        let outer = std::mem::replace(&mut self.scope, id);
        visit(self);
        self.scope = outer;
    }

    fn module(&mut self, node: &'a syn::ItemMod) {
        let Some((_, items)) = &node.content else {
            return self.refuse_named(
                &node.ident,
                "a module in another file",
                "write it inline, or make it a unit of its own",
            );
        };
        self.define(&node.ident, Namespace::Type, Def::Module(ScopeId(self.items.scopes.len())), &node.vis);
        let outer = &self.items.scopes[self.scope.0];
        let path = outer.path.iter().cloned().chain([name(&node.ident)]).collect();
        let scope = Scope { path, exposed: outer.exposed && self.visibility(&node.vis).is_none(), ..Scope::default() };
        self.inside(address(node), scope, |this| items.iter().for_each(|item| this.visit_item(item)));
    }

    fn import(&mut self, node: &syn::ItemUse, tree: &syn::UseTree, mut path: Vec<syn::Ident>) {
        let (last, bound) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.clone());
                return self.import(node, &step.tree, path);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(node, tree, path.clone()));
            }
            syn::UseTree::Name(leaf) => (Some(&leaf.ident), None),
            syn::UseTree::Rename(leaf) => (Some(&leaf.ident), Some(name(&leaf.rename))),
            syn::UseTree::Glob(_) => (None, Some("*".to_owned())),
        };
        path.extend(last.filter(|last| *last != "self").cloned());
        let Some(bound) = bound.or_else(|| path.last().map(name)) else { return };
        let visibility = self.visibility(&node.vis);
        let scope = &mut self.items.scopes[self.scope.0];
        scope.uses_by_name.entry(bound).or_default().push(scope.uses.len());
        scope.uses.push(Use { path, global: node.leading_colon.is_some(), visibility });
    }

    /// `written` is `None` for a member of a trait, or of its implementation.
    fn function(
        &mut self,
        owner: Owner,
        attrs: &'a [Attribute],
        written: Option<&syn::Visibility>,
        sig: &'a syn::Signature,
        body: Option<&'a syn::Block>,
    ) -> Def {
        self.signature(owner, sig);
        let id = FnDeclId(self.items.functions.len());
        let spec = attributes::has(attrs, "spec");
        let public = !matches!(written, Some(syn::Visibility::Inherited));
        let exposed = written.is_none_or(|written| self.visibility(written).is_none());
        let (scope, name, generics) = (self.scope, name(&sig.ident), Generics::of_function(sig));
        self.items.functions.push(FnDecl { scope, owner, name, attrs, sig, generics, body, public, exposed, spec });
        body.into_iter().for_each(|body| self.visit_block(body));
        Def::Fn(id)
    }

    fn signature(&mut self, owner: Owner, sig: &syn::Signature) {
        if let Some(token) = sig.asyncness {
            self.refuse(
                &token.span,
                "`async`",
                "write an ordinary function, and call it from `async` code outside the unit",
            );
        }
        match (&sig.safety, owner) {
            (syn::Safety::Safe(_), Owner::Foreign) => {}
            (_, Owner::Foreign) => {
                self.refuse(
                    &sig.ident,
                    "a foreign function that is not `safe`",
                    "write `safe fn`, and say what it needs in `#[requires]`",
                );
            }
            (syn::Safety::Unsafe(token), _) => {
                self.refuse(&token.span, "an `unsafe fn`", "remove `unsafe`, and say what it needs in `#[requires]`");
            }
            _ => {}
        }
        if let Some(abi) = &sig.abi {
            self.refuse(
                &abi.extern_token.span,
                "an `extern fn`",
                "remove `extern`: C callers find every `pub fn` in the unit's header",
            );
        }
        if let Some(variadic) = &sig.variadic {
            self.refuse(
                &variadic.dots.spans[0],
                "a variadic function",
                "call it through a C function with fixed parameters",
            );
        }
    }

    fn constant(
        &mut self,
        owner: Owner,
        attrs: &'a [Attribute],
        written: &syn::Visibility,
        (ident, ty, value): (&'a syn::Ident, &'a syn::Type, Option<&'a syn::Expr>),
    ) -> Def {
        let def = Def::Const(ConstDeclId(self.items.consts.len()));
        let exposed = !matches!(written, syn::Visibility::Inherited) && self.visibility(written).is_none();
        self.items.consts.push(ConstDecl { scope: self.scope, owner, ident, attrs, ty, value, exposed });
        if owner == Owner::Free {
            self.define(ident, Namespace::Value, def.clone(), written);
        }
        value.into_iter().for_each(|value| self.visit_expr(value));
        def
    }

    fn adt(
        &mut self,
        (ident, written): (&'a syn::Ident, &syn::Visibility),
        attrs: &'a [Attribute],
        generics: &'a syn::Generics,
        variants: Vec<VariantDecl<'a>>,
        is_enum: bool,
    ) -> Def {
        for (token, _) in variants.iter().flat_map(|variant| variant.fields).filter_map(|field| field.default.as_ref())
        {
            self.refuse(&token.span, "a field's default value", "write a function that makes the value");
        }
        let (generics, derives) = (Generics::new(generics), attributes::words(attrs, "derive"));
        let exposed = self.visibility(written).is_none();
        self.items.adts.push(AdtDecl {
            scope: self.scope,
            ident,
            attrs,
            generics,
            derives,
            is_enum,
            exposed,
            variants,
        });
        Def::Adt(AdtDeclId(self.items.adts.len() - 1))
    }

    fn structure(&mut self, node: &'a syn::ItemStruct) {
        let variants = vec![variant(&node.ident, &[], &node.fields, None)];
        let def = self.adt((&node.ident, &node.vis), &node.attrs, &node.generics, variants, false);
        if !matches!(node.fields, syn::Fields::Named(_)) {
            self.define(&node.ident, Namespace::Value, def.clone(), &node.vis);
        }
        self.define(&node.ident, Namespace::Type, def, &node.vis);
    }

    fn enumeration(&mut self, node: &'a syn::ItemEnum) {
        if node.variants.is_empty() {
            return self.refuse_named(&node.ident, "an enum with no variants", "use a struct with no fields");
        }
        let declare = |node: &'a syn::Variant| {
            variant(&node.ident, &node.attrs, &node.fields, node.discriminant.as_ref().map(|(_, value)| value))
        };
        let def = self.adt(
            (&node.ident, &node.vis),
            &node.attrs,
            &node.generics,
            node.variants.iter().map(declare).collect(),
            true,
        );
        self.define(&node.ident, Namespace::Type, def, &node.vis);
    }

    fn member(&mut self, owner: Owner, ident: &syn::Ident, def: Def) {
        self.items.members.entry(name(ident)).or_default().push((owner, def.clone()));
        match owner {
            Owner::Impl(id) => self.items.impls[id.0].members.push((name(ident), def)),
            Owner::Trait(id) => self.items.traits[id.0].members.push((name(ident), def)),
            Owner::Free | Owner::Foreign => {}
        }
    }

    fn implementation(&mut self, node: &'a syn::ItemImpl) {
        if let Some(span) = node.unsafety.map(|token| token.span).or(node.modifiers.polarity.map(|token| token.span)) {
            self.refuse(&span, "this kind of `impl`", "move it out of the unit");
        }
        let (id, scope, generics) = (ImplId(self.items.impls.len()), self.scope, Generics::new(&node.generics));
        let owner = Owner::Impl(id);
        self.items.impls.push(Impl { scope, node, generics, of_trait: None, members: Vec::new(), types: Vec::new() });
        for item in &node.items {
            match item {
                syn::ImplItem::Fn(item) => {
                    let written = node.trait_.is_none().then_some(&item.vis);
                    let def = self.function(owner, &item.attrs, written, &item.sig, Some(&item.block));
                    self.member(owner, &item.sig.ident, def);
                }
                syn::ImplItem::Const(item) => {
                    let def = self.constant(owner, &item.attrs, &item.vis, (&item.ident, &item.ty, Some(&item.expr)));
                    self.member(owner, &item.ident, def);
                }
                syn::ImplItem::Type(item) => self.items.impls[id.0].types.push((name(&item.ident), &item.ty)),
                syn::ImplItem::Macro(item) => self.item_macro(&item.mac),
                _ => {}
            }
        }
    }

    fn interface(&mut self, node: &'a syn::ItemTrait) {
        let (id, scope, generics) = (TraitId(self.items.traits.len()), self.scope, Generics::of_trait(node));
        let (owner, members, types, impls) = (Owner::Trait(id), Vec::new(), Vec::new(), Vec::new());
        self.items.traits.push(Trait { scope, name: name(&node.ident), generics, members, types, impls });
        self.define(&node.ident, Namespace::Type, Def::Trait(id), &node.vis);
        for item in &node.items {
            match item {
                syn::TraitItem::Fn(item) => {
                    let def = self.function(owner, &item.attrs, None, &item.sig, item.default.as_ref());
                    self.member(owner, &item.sig.ident, def);
                }
                syn::TraitItem::Const(item) => {
                    let parts = (&item.ident, &item.ty, item.default.as_ref().map(|(_, value)| value));
                    let def = self.constant(owner, &item.attrs, &syn::Visibility::Inherited, parts);
                    self.member(owner, &item.ident, def);
                }
                syn::TraitItem::Type(item) => self.items.traits[id.0].types.push((name(&item.ident), item)),
                other => self.refuse(
                    &quote::quote!(#other),
                    "this member of a trait",
                    "write a function, a constant or a type",
                ),
            }
        }
    }

    fn foreign(&mut self, node: &'a syn::ItemForeignMod) {
        if let Some(abi) = node.abi.name.as_ref().filter(|abi| !matches!(abi.value().as_str(), "C" | "C-unwind")) {
            self.refuse(&abi.span(), "this calling convention", "write `unsafe extern \"C\"`");
        }
        for item in &node.items {
            match item {
                syn::ForeignItem::Fn(item) => {
                    let def = self.function(Owner::Foreign, &item.attrs, Some(&item.vis), &item.sig, None);
                    self.define(&item.sig.ident, Namespace::Value, def, &item.vis);
                }
                syn::ForeignItem::Static(item) => {
                    self.refuse_named(&item.ident, "a foreign `static`", "read it through a `safe fn`")
                }
                other => self.refuse(&quote::quote!(#other), "this foreign item", "declare a `safe fn`"),
            }
        }
    }

    fn item_macro(&mut self, mac: &syn::Macro) {
        let message = format!("the macro `{}!` is not supported in a unit", syntax::last_name(&mac.path));
        let error = Diagnostic::error("unsupported-macro", mac.path.pos(self.items.file(self.scope)), message);
        self.diagnostics.push(error.help("write the items out, or use a generic function"));
    }
}

fn variant<'a>(
    ident: &syn::Ident,
    attrs: &'a [Attribute],
    fields: &'a syn::Fields,
    discriminant: Option<&'a syn::Expr>,
) -> VariantDecl<'a> {
    let field_names = fields.members().map(|member| syntax::member_name(&member)).collect();
    VariantDecl { name: name(ident), attrs, fields, field_names, discriminant }
}

impl<'a> Visit<'a> for Collector<'_, 'a> {
    fn visit_item(&mut self, item: &'a syn::Item) {
        use syn::Item;
        match item {
            Item::Const(node) => {
                drop(self.constant(Owner::Free, &node.attrs, &node.vis, (&node.ident, &node.ty, Some(&node.expr))))
            }
            Item::Static(node) if matches!(node.mutability, syn::StaticMutability::None) => {
                self.constant(Owner::Free, &node.attrs, &node.vis, (&node.ident, &node.ty, Some(&node.expr)));
            }
            Item::Static(node) => {
                self.refuse_named(&node.ident, "a `static mut`", "keep the state in a struct, and pass it by `&mut`")
            }
            Item::Enum(node) => self.enumeration(node),
            Item::Fn(node) => {
                let def = self.function(Owner::Free, &node.attrs, Some(&node.vis), &node.sig, Some(&node.block));
                self.define(&node.sig.ident, Namespace::Value, def, &node.vis);
            }
            Item::ForeignMod(node) => self.foreign(node),
            Item::Impl(node) => self.implementation(node),
            Item::Macro(node) => self.item_macro(&node.mac),
            Item::Mod(node) => self.module(node),
            Item::Struct(node) => self.structure(node),
            Item::Trait(node) => self.interface(node),
            Item::Type(node) => {
                self.define(&node.ident, Namespace::Type, Def::Alias(AliasId(self.items.aliases.len())), &node.vis);
                self.items.aliases.push(Alias {
                    scope: self.scope,
                    generics: Generics::new(&node.generics),
                    ty: &node.ty,
                });
            }
            Item::Union(node) => self.refuse_named(&node.ident, "a `union`", "use an enum"),
            Item::Use(node) => self.import(node, &node.tree, Vec::new()),
            Item::ExternCrate(_) | Item::Verbatim(_) => {}
            other => self.refuse(&quote::quote!(#other), "this kind of item", "move it out of the unit"),
        }
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        if !block.stmts.iter().any(|stmt| matches!(stmt, syn::Stmt::Item(_))) {
            return visit::visit_block(self, block);
        }
        let scope = Scope { is_block: true, path: self.items.scopes[self.scope.0].path.clone(), ..Scope::default() };
        self.inside(address(block), scope, |this| visit::visit_block(this, block));
    }
}
