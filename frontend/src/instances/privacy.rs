//! Which private fields only the code that we have read can change. The prover infers invariants of those alone.

use super::{Code, Context, Program};
use crate::names::{Def, DefId, OWN, Visibility};
use crate::solve::Answer;
use crate::types::{self, Head, Predicate, TraitRef};
use crate::unread::{Piece, Reach, Unread, is_built_in_derive};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;
use stipula_ir::{Access, AdtId, Body, FnId, Mutability, Privacy, PrivateStruct, Ty};
use stipula_syntax::Token;
use stipula_syntax::ast::{Field, ItemKind};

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
            let unlowered = self.unlowered_code();
            let unread: Vec<&Piece> = self.unread.iter().chain(&unlowered).collect();
            privacy.dropped_unseen = self.types_made().filter(|ty| self.is_dropped_unseen(ty)).cloned().collect();
            privacy.dropped_unseen.sort();
            privacy.called_unseen = self.unit.function_ids().filter(|id| self.is_called_unseen(*id, &unread)).collect();
            let entries: FxHashSet<DefId> = self.entries.iter().map(|entry| entry.def).collect();
            let is_wrapped = |id: &FnId| self.instances[id.0].def().is_some_and(|def| entries.contains(&def));
            privacy.wrapped = self.unit.function_ids().filter(is_wrapped).collect();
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

    fn is_sealed(&self, def: &Def, nth: usize, instances: &[AdtId], unread: &[&Piece]) -> bool {
        let (world, field) = (self.world, &fields(def)[nth]);
        let visibility = self.field_visibility(def, field);
        let is_positional = field.name.starts_with(|first: char| first.is_ascii_digit());
        let ty = &world.fields(def.id, 0)[nth];
        let has_own_len =
            ty.adt().is_some_and(|id| ["Vec", "VecDeque", "String"].iter().any(|name| world.is_lang(id, name)))
                || ty.head == Head::Ref(Mutability::Shared) && matches!(ty.args[0].head, Head::Slice | Head::Str);
        let may_write = |Piece { scope, reach }: &&Piece| {
            world.is_visible(visibility, *scope)
                && (reach.anything
                    || reach.fields.contains(field.name)
                    || reach.measured.contains(field.name) && !has_own_len
                    || is_positional && reach.may_construct(def.name()))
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

    fn is_called_unseen(&self, id: FnId, unread: &[&Piece]) -> bool {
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
        let may_call = |piece: &&Piece| piece.reach.anything && world.is_visible(def.visibility, piece.scope);
        def.home == OWN && (is_derivable || is_twin_entry || unread.iter().any(may_call))
    }

    /// The code that has been read, and that the IR lacks all the same.
    fn unlowered_code(&self) -> Vec<Piece> {
        let (world, mut instances) = (self.world, BTreeMap::<DefId, Vec<FnId>>::new());
        for id in self.unit.function_ids() {
            if let Code::Item(def) = self.instances[id.0].code {
                instances.entry(def).or_default().push(id);
            }
        }
        let maker = Unread::of(world);
        let of_item = |def: Rc<Def>| self.unlowered(&maker, &def, instances.get(&def.id).map_or(&[], Vec::as_slice));
        let mut unread: Vec<Piece> = world.defs_of(OWN).into_iter().filter_map(of_item).collect();
        // An item or a module that could not be read at all may be anywhere.
        let errors = world.log.errors();
        let is_anywhere = |(item, error): &(Option<DefId>, stipula_ir::Diagnostic)| {
            let is_in_function = item.is_some_and(|id| world.def(id).function().is_some());
            (item.is_none() || error.code == "unsupported-macro" && !is_in_function)
                && error.is_error()
                && world.is_own_file(error.pos.file)
        };
        if self.may_leak_a_drain()
            || world.defs_of(OWN).iter().any(|def| self.may_make_any_struct(def))
            || self.gaps.has_unknown_macros
            || errors.iter().any(is_anywhere)
            || self.gaps.instances.keys().any(|(code, _)| !matches!(code, Code::Item(_)))
        {
            unread
                .extend(world.scopes_of(OWN).iter().map(|scope| Piece { scope: scope.id, reach: Reach::everything() }));
        }
        // A `const fn` that only constants are seen to call may have no instance.
        if unread.iter().chain(&self.unread).any(|piece| piece.reach.anything) {
            let helpers = world.constants.helpers.borrow();
            let helpers = helpers.iter().map(|id| world.def(*id)).filter(|def| def.home == OWN);
            unread.extend(helpers.map(|def| maker.item(&def)));
        }
        unread
    }

    /// Of a generic constant only the instances that the unit uses are evaluated, and so of the functions that it calls.
    fn may_make_any_struct(&self, def: &Def) -> bool {
        let world = self.world;
        let may_be_one = |part: &types::Ty| world.is_users_type(part) || matches!(part.head, Head::Projection(_));
        def.constant().is_some_and(|own| own.value.is_some())
            && !self.is_left_to_rust(def)
            && !world.params(def.id).is_empty()
            && world.type_of(def.id).any(&mut |part| may_be_one(part))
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

    fn unlowered(&self, maker: &Unread, def: &Def, instances: &[FnId]) -> Option<Piece> {
        let (world, functions) = (self.world, || instances.iter().map(|id| &self.unit.functions[id.0]));
        let is_generic = !world.params(def.id).is_empty();
        let everything = || Some(Piece { scope: def.scope, reach: Reach::everything() });
        let is_missing = match &def.item.kind {
            _ if self.is_left_to_rust(def) => false,
            ItemKind::Const(own) if own.value.is_some() && is_generic => return None,
            ItemKind::Const(own) => own.value.is_some() && world.log.first_of(Some(def.id), 0).is_some(),
            ItemKind::Fn(own) if own.body.is_some() && !def.item.is("spec") => {
                let is_lost = |own: &stipula_ir::Function| matches!(own.body, Body::Opaque(_) | Body::Missing);
                let is_withdrawn = functions().any(|own| is_lost(own) && own.annotations.is_optional);
                let is_derived_from = matches!(def.name(), "clone" | "default") && is_generic;
                if is_withdrawn || is_derived_from && !instances.iter().any(|id| self.instances[id.0].is_open()) {
                    return everything();
                }
                instances.is_empty() && !world.constants.helpers.borrow().contains(&def.id) || functions().any(is_lost)
            }
            _ => false,
        };
        is_missing.then(|| maker.item(def))
    }
}

fn fields(def: &Def) -> &[Field] {
    def.variants().first().filter(|_| !def.is_enum()).map_or(&[], |variant| &variant.fields)
}
