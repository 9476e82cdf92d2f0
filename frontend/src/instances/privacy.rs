//! Which private fields only the code that we have read can change. The prover infers invariants of those alone.

use super::unread::{Writes, is_built_in_derive, is_inert_attribute};
use super::{Code, Context, Program};
use crate::names::{Def, DefId, LIBRARY, Namespace, OWN, Res, ScopeId, Visibility};
use crate::solve::Answer;
use crate::types::{Head, Predicate, TraitRef};
use std::collections::BTreeMap;
use std::rc::Rc;
use stipula_ir::{Access, AdtId, Body, FnId, Mutability, Privacy, PrivateStruct, Ty};
use stipula_syntax::ast::{Field, ItemKind};
use stipula_syntax::{Found, Kind, Name, Token};

impl Program<'_> {
    pub(super) fn privacy(&self) -> Privacy {
        let (mut privacy, mut instances) = (Privacy::default(), BTreeMap::<DefId, Vec<AdtId>>::new());
        for id in (0..self.unit.adts.len()).map(AdtId) {
            let Some(def) = self.def_of(&Ty::Adt(id)) else { continue };
            if self.world.derives(&def, "Default") {
                let mut variants = def.variants().iter();
                let chosen = variants.position(|variant| variant.attrs.iter().any(|own| own.name == "default"));
                privacy.defaults.insert(id, chosen.unwrap_or(0));
            }
            if !def.is_library() {
                privacy.dropping.extend(self.has_own_drop(&Ty::Adt(id)).then_some(id));
                if self.has_private_field(&def) {
                    instances.entry(def.id).or_default().push(id);
                }
            }
        }
        let is_closure = |id: &FnId| matches!(self.instances[id.0].code, Code::Call(_));
        privacy.closures = self.unit.function_ids().filter(is_closure).collect();
        if !instances.is_empty() {
            let unread = self.unread_code();
            privacy.dropped_unseen = self.types_made().filter(|ty| self.is_dropped_unseen(ty)).cloned().collect();
            privacy.dropped_unseen.sort();
            privacy.called_unseen = self.unit.function_ids().filter(|id| self.is_called_unseen(*id, &unread)).collect();
            let each = |(id, instances): (DefId, Vec<AdtId>)| {
                let def = self.world.def(id);
                let is_sealed = (0..fields(&def).len()).map(|nth| self.is_sealed(&def, nth, &instances, &unread));
                PrivateStruct { is_sealed: is_sealed.collect(), instances, invariants: Vec::new() }
            };
            privacy.structs = instances.into_iter().map(each).collect();
        }
        privacy
    }

    pub(super) fn has_private_field(&self, def: &Def) -> bool {
        fields(def).iter().any(|field| matches!(self.field_visibility(def, field), Visibility::Within(_)))
    }

    fn field_visibility(&self, def: &Def, field: &Field) -> Visibility {
        self.world.visibility(&field.visibility, def.scope)
    }

    fn is_sealed(&self, def: &Def, nth: usize, instances: &[AdtId], unread: &[(ScopeId, Writes)]) -> bool {
        let (world, field) = (self.world, &fields(def)[nth]);
        let visibility = self.field_visibility(def, field);
        let is_positional = field.name.starts_with(|first: char| first.is_ascii_digit());
        let ty = &world.fields(def.id, 0)[nth];
        let has_own_len =
            ty.adt().is_some_and(|id| ["Vec", "VecDeque", "String"].iter().any(|name| world.is_lang(id, name)))
                || ty.head == Head::Ref(Mutability::Shared) && matches!(ty.args[0].head, Head::Slice | Head::Str);
        let may_write = |(scope, writes): &(ScopeId, Writes)| {
            world.is_visible(visibility, *scope)
                && (writes.anything
                    || writes.fields.contains(field.name)
                    || writes.measured.contains(field.name) && !has_own_len
                    || is_positional && (writes.may_construct(def.name()) || self.is_renamed(def)))
        };
        // A derived `Clone` stores whatever a written one returns.
        let is_cloned_by_hand = |ty: &Ty| {
            matches!(ty, Ty::Adt(_))
                && self.def_of(ty).is_some_and(|own| !own.is_library() && !world.derives(&own, "Clone"))
        };
        let is_changed_by_clone =
            |id: &AdtId| self.unit.holds(&self.unit.adts[id.0].variants[0].fields[nth].ty, &is_cloned_by_hand);
        // Whoever gets hold of the constructor can make any value.
        let is_constructor = |ty: &Ty| self.source_of(ty).is_some_and(|own| own.head == Head::Constructor(def.id, 0));
        def.home == OWN
            && !self.types_made().any(is_constructor)
            && matches!(visibility, Visibility::Within(_))
            && instances.iter().all(|id| self.unit.adts[id.0].variants[0].fields.len() == fields(def).len())
            && !unread.iter().any(may_write)
            && !(world.derives(def, "Clone") && instances.iter().any(is_changed_by_clone))
    }

    /// Whether a `use` may give the constructor of a tuple struct another name.
    fn is_renamed(&self, def: &Def) -> bool {
        let renames = |pair: &[Token]| pair[0].text == def.name() && pair[1].is("as");
        self.world.tokens.runs().iter().any(|run| run.tokens.windows(2).any(renames))
    }

    fn is_dropped_unseen(&self, ty: &Ty) -> bool {
        let Some(source) = self.source_of(ty) else { return false };
        match source.head {
            Head::Param(owner, _) => {
                let copy = TraitRef { def: self.world.lang("marker::Copy"), args: vec![source.clone()] };
                let context = Context { owner: Some(owner), ..Context::default() };
                self.solver(context).evaluate(&Predicate::Implements(copy)) != Answer::Yes
            }
            _ => matches!(ty, Ty::Opaque(_)) || source.pointee().is_none() && self.object_behind(source).is_some(),
        }
    }

    fn is_called_unseen(&self, id: FnId, unread: &[(ScopeId, Writes)]) -> bool {
        let (world, instance) = (self.world, &self.instances[id.0]);
        let Code::Item(def) = instance.code else { return false };
        let def = world.def(def);
        let is_derivable = def
            .parent
            .and_then(|block| world.trait_of(block))
            .map(|of| world.def(of))
            .is_some_and(|of| of.is_library() && (is_built_in_derive(of.name()) || of.name() == "Drop"));
        let is_twin_entry =
            self.unit.functions[id.0].access == Access::Twin && self.entries.iter().any(|entry| entry.def == def.id);
        let may_call =
            |(scope, writes): &(ScopeId, Writes)| writes.anything && world.is_visible(def.visibility, *scope);
        def.home == OWN && (is_derivable || is_twin_entry || unread.iter().any(may_call))
    }

    /// Each piece of code that rustc compiles and the IR lacks, with where it stands.
    fn unread_code(&self) -> Vec<(ScopeId, Writes)> {
        let (world, mut instances) = (self.world, BTreeMap::<DefId, Vec<FnId>>::new());
        for id in self.unit.function_ids() {
            if let Code::Item(def) = self.instances[id.0].code {
                instances.entry(def).or_default().push(id);
            }
        }
        let of_item = |def: Rc<Def>| {
            let mut writes = self.unread_in(&def, instances.get(&def.id).map_or(&[], Vec::as_slice))?;
            writes.anything = writes.anything || self.may_use_other_macros(&def, &writes);
            Some((def.scope, writes))
        };
        let mut unread: Vec<(ScopeId, Writes)> = world.defs_of(OWN).into_iter().filter_map(of_item).collect();
        // An item or a module that could not be read at all may be anywhere.
        let errors = world.log.errors();
        let is_anywhere = |(item, error): &(Option<DefId>, stipula_ir::Diagnostic)| {
            let is_in_function = item.is_some_and(|id| world.def(id).function().is_some());
            (item.is_none() || error.code == "unsupported-macro" && !is_in_function)
                && error.is_error()
                && world.is_own_file(error.pos.file)
        };
        if self.may_leak_a_drain()
            || self.gaps.has_unknown_macros
            || errors.iter().any(is_anywhere)
            || self.gaps.instances.keys().any(|(code, _)| !matches!(code, Code::Item(_)))
        {
            unread.extend(world.scopes_of(OWN).iter().map(|scope| (scope.id, Writes::anything())));
        }
        // A `const fn` that only constants are seen to call may have no instance.
        if unread.iter().any(|(_, writes)| writes.anything) {
            let helpers = world.constants.helpers.borrow();
            let helpers = helpers.iter().map(|id| world.def(*id)).filter(|def| def.home == OWN);
            unread.extend(helpers.map(|def| (def.scope, world.tokens.with(def.item.bare, Writes::of))));
        }
        unread
    }

    /// Whether the unit has a macro of its own with a name of `std`'s that unread code uses. If not, rustc must confirm
    /// that none stands outside.
    fn may_use_other_macros(&self, def: &Def, writes: &Writes) -> bool {
        let world = self.world;
        let is_own = |name: &Name| {
            let defines = |own: &[Token]| own[0].is("macro_rules") && own[2].text == *name;
            !matches!(world.in_scope(def.scope, name, Namespace::Macro), None | Some(Res::Macro(Found::Builtin(_))))
                || world.tokens.runs().iter().any(|run| run.tokens.windows(3).any(defines))
        };
        let is_other_crate = |name: &Name| match world.in_scope(def.scope, name, Namespace::Type) {
            Some(Res::Module(module)) => world.scope(module).home != LIBRARY,
            found => found.is_some(),
        };
        let has_own = writes.macros.iter().any(is_own) || writes.crates.iter().any(is_other_crate);
        let assumed = writes.macros.iter().filter(|_| !has_own);
        world.unread_macros.borrow_mut().extend(assumed.map(|name| (def.scope, *name, def.span())));
        has_own
    }

    /// Our `Drain` has taken its elements at once, and the real one loses others too if it is never dropped.
    fn may_leak_a_drain(&self) -> bool {
        let (world, unit) = (self.world, &self.unit);
        let is_drain = |ty: &Ty| self.def_of(ty).is_some_and(|def| def.is_library() && def.name() == "Drain");
        let hands_over = |own: &stipula_ir::Function| {
            let mut signature = own.params.iter().chain([&own.result]).map(|var| &own.vars[var.0].ty);
            (own.access != Access::Internal || matches!(own.body, Body::Opaque(_)))
                && signature.any(|ty| unit.reaches(ty, &is_drain))
        };
        let leaks = |token: &Token| ["forget", "ManuallyDrop", "leak"].iter().any(|name| token.is(name));
        let is_own_leak = |token: &Token| leaks(token) && world.is_own_file(token.pos.file);
        self.types_made().any(is_drain)
            && (unit.functions.iter().filter(|own| !own.vars.is_empty()).any(hands_over)
                || world.tokens.runs().iter().any(|run| run.tokens.iter().any(is_own_leak)))
    }

    fn unread_in(&self, def: &Def, instances: &[FnId]) -> Option<Writes> {
        let (world, functions) = (self.world, || instances.iter().map(|id| &self.unit.functions[id.0]));
        let (is_generic, is_scan) = (!world.params(def.id).is_empty(), self.gaps.is_for_a_scan);
        let is_unread = match &def.item.kind {
            // No C rests on a scan, which takes a `derive` to write only what its item names.
            ItemKind::Adt(..) if is_scan && world.foreign_attribute(def).is_none() && self.has_foreign_macro(def) => {
                let own = def.variants().iter().flat_map(|variant| &variant.fields).map(|field| field.name);
                return Some(world.tokens.with(def.item.span, |tokens| Writes::of_all_named(tokens, own)));
            }
            _ if self.has_foreign_macro(def) || self.may_have_an_impl_in_a_type(def) => return Some(Writes::anything()),
            _ if def.is_aside.get() || def.item.is("plain") || self.gaps.items.contains_key(&def.id) => true,
            // Only the instances that the unit uses have been evaluated.
            ItemKind::Const(own) if own.value.is_some() && is_generic => {
                if !world.type_of(def.id).is_scalar() {
                    return Some(Writes::anything());
                }
                return Some(world.tokens.with(def.item.bare, Writes::of)).filter(|writes| writes.anything);
            }
            ItemKind::Const(own) => own.value.is_some() && world.log.first_of(Some(def.id), 0).is_some(),
            ItemKind::Fn(own) if own.body.is_some() && !def.item.is("spec") => {
                let is_lost = |own: &stipula_ir::Function| matches!(own.body, Body::Opaque(_) | Body::Missing);
                let is_withdrawn = functions().any(|own| is_lost(own) && own.annotations.is_optional);
                let is_derived_from = matches!(def.name(), "clone" | "default") && is_generic;
                if is_withdrawn || is_derived_from && !instances.iter().any(|id| self.instances[id.0].is_open()) {
                    return Some(Writes::anything());
                }
                instances.is_empty() && !world.constants.helpers.borrow().contains(&def.id) || functions().any(is_lost)
            }
            _ => false,
        };
        is_unread.then(|| world.tokens.with(def.item.bare, Writes::of))
    }

    /// A constant in a type is read only if something needs its value, and an `impl` in it counts all the same. A macro
    /// from outside the unit may write one too.
    fn may_have_an_impl_in_a_type(&self, def: &Def) -> bool {
        let has_a_body = match def.item.kind {
            ItemKind::Adt(..) | ItemKind::Type { .. } => false,
            ItemKind::Fn(_) | ItemKind::Trait { .. } | ItemKind::Impl(_) => true,
            _ => return false,
        };
        self.world.tokens.with(def.item.bare, |tokens| {
            let end = |at: usize| at + tokens[at].width as usize;
            let is_body = |at: &usize| {
                has_a_body && tokens[*at].opens("{") && tokens[end(*at)..].iter().all(|own| own.kind == Kind::Close)
            };
            (0..tokens.len()).take_while(|at| !is_body(at)).any(|at| match &tokens[at..] {
                [open, ..] if open.opens("{") => tokens[at..end(at)].iter().any(|own| own.is("impl")),
                [name, bang, input, ..] => {
                    name.is_name() && bang.is("!") && input.kind == Kind::Open && !self.gaps.is_for_a_scan
                }
                _ => false,
            })
        })
    }

    /// A procedural macro may write any code beside its item.
    fn has_foreign_macro(&self, def: &Def) -> bool {
        let is_built_in = |name: Name| {
            is_built_in_derive(name)
                && self.world.derives(def, name)
                && !matches!(self.world.in_scope(def.scope, name, Namespace::Macro), Some(Res::Outside(..)))
        };
        def.item.attrs.iter().any(|attribute| match attribute.name {
            "derive" => !attribute.entries(&self.world.tokens).into_iter().all(|(name, ..)| is_built_in(name)),
            name => !attribute.ours && !is_inert_attribute(name),
        })
    }
}

fn fields(def: &Def) -> &[Field] {
    def.variants().first().filter(|_| !def.is_enum()).map_or(&[], |variant| &variant.fields)
}
