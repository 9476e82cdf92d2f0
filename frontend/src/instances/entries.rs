//! The order of work on a unit, and the ways into it.
//!
//! Whatever Rust outside the unit can call is an entry, and the plain Rust inside it calls twins. Rust that reaches an
//! internal function in any other way runs its Rust body with every check, never its C.

use super::{Code, Context, Program};
use crate::log::Checked;
use crate::names::{Def, DefId, OWN};
use crate::solve::Answer;
use crate::types::{Omitted, Predicate, Ty, Written, subst_all};
use crate::unread::Unread;
use std::collections::BTreeSet;
use std::rc::Rc;
use stipula_ir::{Access, FnId};
use stipula_syntax::ast::{self, ItemKind};

/// A function of the source that Rust can call.
pub struct Entry {
    pub def: DefId,
    /// The instance for all types, if it is generic.
    pub open: Option<FnId>,
    /// Its one instance, or those that are listed.
    pub closed: Vec<FnId>,
    /// Only plain Rust inside the unit can call it.
    pub is_twin: bool,
    /// It is a twin that no Rust calls, as far as we can tell.
    pub is_spare: bool,
}

impl Entry {
    pub fn functions(&self) -> impl Iterator<Item = FnId> {
        self.closed.iter().copied().chain(self.open)
    }
}

impl Program<'_> {
    /// Makes and lowers all of the own unit.
    pub fn build(&mut self) {
        let defs: Vec<Rc<Def>> = self.world.defs_of(OWN).into_iter().filter(|def| !def.is_aside.get()).collect();
        let mut listed = Vec::new();
        self.world.refuse_idle_contracts();
        self.unread = Unread::of(self.world).all(|def| self.is_left_to_rust(def), self.gaps.is_for_a_scan);
        self.objects.are_all_open = self.world.home(OWN).unit().is_some() && !self.unread.is_empty();
        for def in &defs {
            self.for_item(def, |this, context| this.declare_data(def, context).map(|types| listed.extend(types)));
        }
        let functions: Vec<Rc<Def>> = defs.iter().filter(|def| def.function().is_some()).cloned().collect();
        functions.iter().for_each(|def| self.for_item(def, |this, context| this.declare(def, &listed, context)));
        let mut escaped = 0;
        loop {
            self.lower_waiting();
            if std::mem::replace(&mut escaped, self.exposure.count()) == escaped {
                break;
            }
            defs.iter().for_each(|def| {
                self.for_item(def, |this, context| {
                    this.escape_types_of(def, context);
                    Ok(())
                })
            });
            functions.iter().for_each(|def| self.for_item(def, |this, context| this.declare(def, &listed, context)));
        }
        if self.world.home(OWN).unit().is_some() {
            self.declare_twins(&functions);
        }
        for def in &functions {
            self.for_item(def, |this, context| this.declare_unused(def, context));
            self.lower_waiting();
        }
    }

    pub(super) fn is_left_to_rust(&self, def: &Def) -> bool {
        def.is_aside.get() || def.item.is("plain") || self.gaps.items.contains_key(&def.id)
    }

    pub(super) fn for_item(&mut self, def: &Def, work: impl FnOnce(&mut Self, Context) -> Checked<()>) {
        let context = Context { owner: Some(def.id), site: def.span(), ..Context::default() };
        _ = self.world.log.within(Some(def.id), || work(self, context));
        self.failure = None;
    }

    /// Every constant is evaluated and every type made, used or not. Gives the instances that a type lists.
    fn declare_data(&mut self, def: &Def, context: Context) -> Checked<Vec<Ty>> {
        self.world.refuse_item(def)?;
        self.refuse_unfit_lemma(def)?;
        self.refuse_unfit_spec(def)?;
        let is_generic = !self.world.params(def.id).is_empty();
        self.escape_types_of(def, context);
        match &def.item.kind {
            ItemKind::Const(constant) if constant.value.is_some() && !is_generic && !def.item.is("plain") => {
                let id = self.constant(def.id, Vec::new(), context)?;
                self.admit_type(&self.unit.consts[id.0].ty.clone(), self.world.pos(def.span()));
            }
            ItemKind::Adt(..) => {
                let listed = self.listed_types(def)?;
                let own = (!is_generic).then(|| self.world.type_of(def.id));
                for ty in own.iter().chain(&listed) {
                    let ty = self.ty(ty, context);
                    self.admit_type(&ty, self.world.pos(def.span()));
                }
                (0..def.variants().len()).for_each(|variant| _ = self.world.fields(def.id, variant));
                if def.item.is("invariant") {
                    self.world.checked(crate::tree::BodyId::Contract(def.id))?;
                }
                return Ok(listed);
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn listed_paths(&self, def: &Def) -> Checked<Vec<ast::Path>> {
        let lists = def.item.attrs.iter().filter(|attribute| attribute.ours && attribute.name == "instances");
        let read = |list: &ast::Attribute| {
            self.world
                .with_reader(def.scope, |reader| reader.paths(list.input))
                .ok_or_else(|| self.bad_instance(list.meta))
        };
        Ok(lists.map(read).collect::<Checked<Vec<_>>>()?.concat())
    }

    fn bad_instance(&self, span: stipula_syntax::Span) -> crate::log::Reported {
        let help = "repeat the item's name with its arguments, as in `#[instances(Ring<4>, Ring<64>)]`";
        self.world.fail("bad-annotation", span, "this does not list instances of the item", help)
    }

    fn listed_types(&mut self, def: &Def) -> Checked<Vec<Ty>> {
        let mut written = Written::new(self.world, def.scope, None);
        let read = |path: &ast::Path| {
            written.path(path, path.segments.len(), Omitted::Defaulted).and_then(|ty| ty.failure().map_or(Ok(ty), Err))
        };
        let types: Vec<Ty> = self.listed_paths(def)?.iter().map(read).collect::<Checked<_>>()?;
        Ok(self.all_instantiated(&types, &[], Context::default()))
    }

    /// Makes the instances of a function that need no caller.
    fn declare(&mut self, def: &Def, listed: &[Ty], context: Context) -> Checked<()> {
        let world = self.world;
        let (function, is_generic) = (def.function().expect("it is a function"), !world.params(def.id).is_empty());
        let is_entry = function.body.is_some() && !def.item.is_for_proofs() && self.is_exposed(def);
        let is_helper = function.is_const && world.constants.helpers.borrow().contains(&def.id);
        let needs_none = !is_entry && (is_helper || is_generic && !def.item.is("instances"));
        if function.body.is_none() && !self.is_foreign(def.id)
            || needs_none
            || self.entries.iter().any(|entry| entry.def == def.id)
        {
            return Ok(());
        }
        world.refuse_item(def)?;
        let mut closed = Vec::new();
        for of_parent in self.parent_instances(def, listed)? {
            for args in self
                .own_instances(def, of_parent)?
                .into_iter()
                .filter(|args| self.meets_bounds(def.id, args))
                .collect::<Vec<_>>()
            {
                let id = self.instance(Code::Item(def.id), args, Context { owner: None, ..context })?;
                closed.extend((!closed.contains(&id)).then_some(id));
            }
        }
        if is_entry {
            let open =
                is_generic.then(|| self.instance(Code::Item(def.id), world.identity(def.id), context)).transpose()?;
            let entry = Entry { def: def.id, open, closed, is_twin: false, is_spare: false };
            for id in entry.functions() {
                self.unit.functions[id.0].access = Access::Entry;
                let instance = &self.instances[id.0];
                let (types, context) =
                    ([&instance.params[..], std::slice::from_ref(&instance.result)].concat(), instance.context);
                types.iter().for_each(|ty| self.escape(ty, context));
            }
            self.entries.push(entry);
        }
        Ok(())
    }

    fn meets_bounds(&self, id: DefId, args: &[Ty]) -> bool {
        let predicates: Vec<Predicate> = self.world.all_predicates(id);
        self.solver(Context::default()).probe(|solver| {
            solver.require_all(&predicates, args);
            solver.evaluate_pending() >= Answer::Assumed
        })
    }

    /// The arguments of a function's `impl` or trait that are known without a caller.
    fn parent_instances(&mut self, def: &Def, listed: &[Ty]) -> Checked<Vec<Vec<Ty>>> {
        let world = self.world;
        match def.parent.map(|id| world.def(id)) {
            Some(block) if block.implementation().is_some() => self.impl_instances(&block, listed),
            Some(of) if of.is_trait() => {
                let mut instances = Vec::new();
                for block in world.impls_of(of.id).into_iter().map(|id| world.def(id)) {
                    if block.home == OWN
                        && world.member(block.id, def.name(), false).is_none()
                        && self.is_exposed(&block)
                    {
                        let header = world.header(block.id).map(|header| header.args).unwrap_or_default();
                        instances.extend(
                            self.impl_instances(&block, listed)?
                                .iter()
                                .map(|args| self.all_instantiated(&header, args, Context::default())),
                        );
                    }
                }
                Ok(instances)
            }
            _ => Ok(vec![Vec::new()]),
        }
    }

    fn impl_instances(&mut self, block: &Def, listed: &[Ty]) -> Checked<Vec<Vec<Ty>>> {
        let world = self.world;
        if world.params(block.id).is_empty() {
            return Ok(vec![Vec::new()]);
        }
        let own = self.listed_types(block)?;
        let matching = |ty: &Ty| {
            let mut solver = self.solver(Context::default());
            let args = solver.fresh_args(block.id);
            let written = solver.normalize_all(&subst_all(&[world.type_of(block.id)], &args));
            solver.table.unify(&written[0], ty).then_some(())?;
            solver.require_all(&world.predicates(block.id), &args);
            solver.solve();
            let args: Vec<Ty> = args.iter().map(|arg| solver.table.resolve(arg)).collect();
            (solver.failed.is_empty() && !args.iter().any(Ty::has_vars)).then_some(args)
        };
        Ok(listed.iter().chain(&own).filter_map(matching).collect())
    }

    /// All the arguments of each instance that a function lists, given those of its parent.
    fn own_instances(&mut self, def: &Def, of_parent: Vec<Ty>) -> Checked<Vec<Vec<Ty>>> {
        if self.world.params(def.id).len() == of_parent.len() {
            return Ok(vec![of_parent]);
        }
        let mut instances = Vec::new();
        for path in self.listed_paths(def)? {
            let last = path
                .segments
                .last()
                .filter(|last| last.ident.name == def.name())
                .ok_or_else(|| self.bad_instance(path.span))?;
            let args = Written::of(self.world, def).listed_args(def.id, of_parent.clone(), last);
            instances.push(self.all_instantiated(&args, &of_parent, Context::default()));
        }
        Ok(instances)
    }

    /// A generic function that nothing uses is proven for all types.
    fn declare_unused(&mut self, def: &Def, context: Context) -> Checked<()> {
        let is_used =
            self.instances.iter().any(|instance| instance.code == Code::Item(def.id) && !instance.context.is_twin);
        let is_helper = self.world.constants.helpers.borrow().contains(&def.id);
        match def.function().and_then(|own| own.body.as_ref()) {
            Some(_) if !is_used && !is_helper => self
                .world
                .refuse_item(def)
                .and_then(|()| self.instance(Code::Item(def.id), self.world.identity(def.id), context).map(drop)),
            _ if def.item.attrs.iter().any(|attribute| attribute.clause.is_some()) => {
                self.world.checked(crate::tree::BodyId::Contract(def.id)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// The functions that constants point to. Rust has its own copy of each constant, which anyone may get hold of.
    pub fn in_constants(&self) -> BTreeSet<FnId> {
        self.unit.consts.iter().flat_map(stipula_ir::Const::pointer_targets).collect()
    }
}

impl crate::world::World {
    /// Nothing would check the contract of what stays plain Rust without a mark.
    fn refuse_idle_contracts(&self) {
        for def in self.defs_of(OWN).iter().filter(|def| def.is_aside.get() && self.home(OWN).unit().is_some()) {
            for clause in def.item.attrs.iter().filter(|attribute| attribute.clause.is_some()) {
                let (message, help) = (
                    "this item stays plain Rust, and has no contract",
                    "use `assert!`, or call a function that has one",
                );
                self.log.within(Some(def.id), || self.fail("misplaced-attribute", clause.meta, message, help));
            }
        }
    }

    /// Refuses an item of a kind that a unit cannot have, once.
    pub(super) fn refuse_item(&self, def: &Def) -> Checked<()> {
        let (parent, plain) = (def.parent.map(|id| self.def(id)), "mark it `#[plain]`, so that it stays Rust");
        let is_foreign = parent.is_some_and(|parent| matches!(parent.item.kind, ItemKind::Foreign(..)));
        let (span, what, help) = match &def.item.kind {
            _ if def.item.is("plain") || self.home(def.home).unit().is_none() => return Ok(()),
            _ if let Some(attribute) = self.foreign_attribute(def) => {
                let (message, help) = (
                    format!("the attribute `{}` may be a macro that changes this item", attribute.name),
                    format!("check its spelling, or {plain}"),
                );
                let refuse = || self.fail("unknown-attribute", attribute.meta, message, help);
                return Err(self
                    .log
                    .first_of(Some(def.id), 0)
                    .filter(|known| self.log.error(*known).code == "unknown-attribute")
                    .unwrap_or_else(refuse));
            }
            ItemKind::Fn(own) if is_foreign && !own.is_safe => (
                def.span(),
                "a foreign function that is not `safe`",
                "write `safe fn`, and say what it needs in `#[requires]`",
            ),
            ItemKind::Fn(own) if let Some(word) = own.unusual => match word.name {
                "async" => (word.span, "`async`", plain),
                "unsafe" => (
                    word.span,
                    "an `unsafe fn`",
                    "remove `unsafe`, and say what it needs in `#[requires]`; or mark it `#[plain]`",
                ),
                "extern" => {
                    (word.span, "an `extern fn`", "remove `extern`: C callers find every `pub fn` in the unit's header")
                }
                _ => (word.span, "a variadic function", "call it through a C function with fixed parameters"),
            },
            ItemKind::Foreign(abi, _) if !matches!(abi.as_str(), "C" | "C-unwind") => {
                (def.span(), "this calling convention", "write `unsafe extern \"C\"`")
            }
            ItemKind::Const(_) if is_foreign => (def.span(), "a foreign `static`", "read it through a `safe fn`"),
            ItemKind::Const(own) if own.storage == Some(stipula_ir::Mutability::Mutable) => {
                (def.span(), "a `static mut`", "keep the state in a struct, and pass it by `&mut`")
            }
            _ => return Ok(()),
        };
        let refuse = || self.fail("unsupported-item", span, format!("{what} is not supported in a unit"), help);
        Err(self
            .log
            .first_of(Some(def.id), 0)
            .filter(|known| self.log.error(*known).code == "unsupported-item")
            .unwrap_or_else(refuse))
    }
}
