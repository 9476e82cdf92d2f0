//! Twins: second instances, with all their checks, of the private functions that Rust may call.
//!
//! A trait's method, or a `pub` function that is no entry, is hidden from code outside only by our account of what can
//! escape. No private state may rest on that account, so each has a *spare* twin, which stays if it writes such state.

use super::{Code, Context, Entry, Instance, Program};
use crate::log::Checked;
use crate::names::{Def, DefId, OWN, Visibility};
use crate::unread::Piece;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use stipula_ir::{Access, FnId, Function, Ty};

impl Program<'_> {
    pub(super) fn declare_twins(&mut self, functions: &[Rc<Def>]) {
        let (world, in_constants) = (self.world, self.in_constants());
        let pointed_to: FxHashSet<DefId> = in_constants.iter().filter_map(|id| self.instances[id.0].def()).collect();
        // An operator, a `for` or the end of a scope calls a trait's method without naming it.
        let is_unnamed = |def: &Def| def.parent.is_some_and(|parent| world.trait_of(parent).is_some());
        let is_private = |def: &Def| {
            let block = def.parent.filter(|parent| world.def(*parent).implementation().is_some());
            let mut named = block.and_then(|block| world.type_of(block).adt()).into_iter().chain([def.id]);
            named.any(|id| matches!(world.def(id).visibility, Visibility::Within(_)))
        };
        let may_call = |piece: &Piece, def: &Def| {
            is_unnamed(def) || piece.may_name(world, def) || piece.reach.may_export() && !is_private(def)
        };
        let stateless = self.stateless();
        for def in functions {
            let is_needed = self.unread.iter().any(|piece| may_call(piece, def))
                || pointed_to.contains(&def.id)
                || self.is_foreign(def.id);
            if is_needed || !stateless.contains(&def.id) && (is_unnamed(def) || !is_private(def)) {
                self.for_item(def, |this, context| this.declare_twin(def, !is_needed, context));
            }
        }
        self.lower_waiting();
    }

    /// By code outside the unit, or by plain Rust in it.
    pub fn may_be_named_unseen(&self, id: DefId) -> bool {
        let def = self.world.def(id);
        !matches!(def.visibility, Visibility::Within(_))
            || self.unread.iter().any(|piece| piece.may_name(self.world, &def))
    }

    /// The functions that are seen to have no value of a struct with a private field, and to call none that has.
    fn stateless(&self) -> FxHashSet<DefId> {
        let unit = &self.unit;
        let has_state = |ty: &Ty| self.def_of(ty).is_some_and(|def| def.home == OWN && self.has_private_field(&def));
        let holds_some = |id: FnId| unit.functions[id.0].vars.iter().any(|var| unit.reaches(&var.ty, &has_state));
        let held = unit.reference_graph().gather(|id| Vec::from_iter(holds_some(id).then_some(())));
        let those = |are_empty: bool| -> FxHashSet<DefId> {
            let instances = self.instances.iter().zip(&held).filter(|(_, held)| held.is_empty() == are_empty);
            instances.filter_map(|(instance, _)| instance.def()).collect()
        };
        &those(true) - &those(false)
    }

    /// A foreign or a plain function may be safe only under its contract, so Rust must call it through a twin, which checks that.
    fn declare_twin(&mut self, def: &Def, is_spare: bool, context: Context) -> Checked<()> {
        let is_plain = def.item.is("plain");
        let has_code = def.function().is_some_and(|own| own.body.is_some()) && !def.item.is_for_proofs() && !is_plain;
        let has_contract = |(instance, function): (&Instance, &Function)| {
            instance.code == Code::Item(def.id) && function.has_contract()
        };
        let is_guarded = (self.is_foreign(def.id) || is_plain && !is_spare)
            && self.instances.iter().zip(&self.unit.functions).any(has_contract);
        if (has_code || is_guarded) && self.entries.iter().all(|entry| entry.def != def.id) {
            self.world.refuse_item(def)?;
            let args = self.world.identity(def.id);
            let (is_generic, id) =
                (!args.is_empty(), self.instance(Code::Item(def.id), args, Context { is_twin: true, ..context })?);
            if !is_spare {
                let (result, context) = (self.instances[id.0].result.clone(), self.instances[id.0].context);
                self.escape_callables_in(&result, context);
            }
            self.entries.push(Entry {
                def: def.id,
                open: is_generic.then_some(id),
                closed: if is_generic { Vec::new() } else { vec![id] },
                is_twin: true,
                is_spare,
            });
        }
        Ok(())
    }

    /// Once invariants have been inferred. A twin would slow the Rust of its function down.
    pub fn drop_idle_twins(&mut self) {
        if !self.entries.iter().any(|entry| entry.is_spare) {
            return;
        }
        let (unit, graph) = (&self.unit, self.unit.reference_graph());
        let is_twin = |id: &FnId| unit.functions[id.0].access == Access::Twin;
        let writes_state = |function: &Function| {
            unit.structs_written_by(function)
                .into_iter()
                .any(|index| !unit.privacy.structs[index].invariants.is_empty())
        };
        let written =
            graph.gather(|id| Vec::from_iter((is_twin(&id) && writes_state(&unit.functions[id.0])).then_some(())));
        self.entries.retain(|entry| !entry.is_spare || entry.functions().any(|id| !written[id.0].is_empty()));
        let roots = unit.function_ids().filter(|id| !is_twin(id)).chain(self.entries.iter().flat_map(Entry::functions));
        let needed = graph.reached_from(roots);
        for id in self.unit.function_ids().filter(|id| needed[id.0].is_none()) {
            self.withdraw(id);
        }
    }
}
