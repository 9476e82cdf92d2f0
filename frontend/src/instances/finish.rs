//! What can be said of the instances only when all are lowered: which have no C, and which errors count.

use super::types::CELL_OF_A_BORROW;
use super::{Code, Program};
use crate::names::OWN;
use crate::types::{self, Head};
use stipula_ir::{Access, AdtId, Body, Diagnostic, ExprKind, FnId, Graph, Supplier, Ty, Value};

impl Program<'_> {
    /// Gives the errors of the instances that are needed.
    pub fn finish(&mut self) -> Vec<Diagnostic> {
        crate::lower::recursive_functions(self);
        self.link_meanings();
        for id in self.objects.strangers.iter().filter(|_| self.objects.hides_own_code) {
            self.unit.functions[id.0].body = Body::Opaque(Supplier::Plain);
        }
        self.refuse_cells_of_borrows();
        let graph = self.unit.reference_graph();
        let warnings = self.withdraw_open_instances(&graph);
        let graph = self.unit.reference_graph();
        self.mark_proof_only(&graph);
        self.excuse_capacities(&graph);
        // A lemma is never run, so it may count as far as it likes.
        let lemmas =
            graph.reached_from(self.unit.function_ids().filter(|id| self.unit.functions[id.0].annotations.is_lemma));
        for (function, _) in self.unit.functions.iter_mut().zip(lemmas).filter(|(_, lemma)| lemma.is_some()) {
            function.checks.iter_mut().for_each(|check| check.is_remote = false);
        }
        self.unit.privacy = self.privacy();
        let errors = self.instances.iter().flat_map(|instance| instance.errors.iter().cloned());
        errors.chain(self.above_level.values().map(|(_, error)| error.clone())).chain(warnings).collect()
    }

    /// What a cell holds behind a `dyn`, or within its own type, is known only when all instances are lowered.
    pub fn refuse_cells_of_borrows(&mut self) {
        let unit = &self.unit;
        let is_faulty = |part: &Ty| matches!(part, Ty::Cell(content) if unit.holds_mutable_borrow(content));
        let has_one = |ty: &Ty| unit.reaches(ty, &is_faulty);
        if (0..unit.adts.len()).any(|id| has_one(&Ty::Adt(AdtId(id)))) {
            let mut reported = None;
            for (instance, function) in self.instances.iter_mut().zip(&unit.functions) {
                if instance.failure.is_none() && function.vars.iter().any(|var| has_one(&var.ty)) {
                    let (world, site) = (self.world, instance.context.site);
                    let refuse = || world.log.within(instance.def(), || world.unsupported(site, CELL_OF_A_BORROW));
                    instance.failure = Some(*reported.get_or_insert_with(refuse));
                }
            }
        }
    }

    /// Whether an open instance may be given up, as its item has others.
    fn is_optional(&self, id: FnId) -> bool {
        let own = &self.instances[id.0];
        own.is_open()
            && (own.context.is_twin || self.instances.iter().any(|other| other.code == own.code && !other.is_open()))
    }

    /// What cannot be said of all types, such as a clause that compares them, leaves an item with its other instances.
    /// Gives a warning for each private item that is then left with none.
    fn withdraw_open_instances(&mut self, graph: &Graph) -> Vec<Diagnostic> {
        let failing = graph
            .gather(|id| self.instances[id.0].errors.first().map(|error| error.message.clone()).into_iter().collect());
        let is_internal =
            |id: FnId| self.instances[id.0].is_open() && self.unit.functions[id.0].access != Access::Entry;
        let is_spare = |id: FnId| {
            self.is_optional(id)
                || self.unit.functions[id.0].annotations.is_derived
                || is_internal(id)
                    && (!failing[id.0].is_empty()
                        || graph.callers(id).iter().any(|caller| !graph.leads_back(id, *caller)))
        };
        let (needed, mut warnings) =
            (graph.reached_from(self.unit.function_ids().filter(|id| !is_spare(*id))), Vec::new());
        for id in self.unit.function_ids().filter(|id| needed[id.0].is_none()).collect::<Vec<_>>() {
            self.unit.functions[id.0].annotations.is_optional = true;
            let Some(why) = failing[id.0].first() else { continue };
            let is_written = !self.unit.functions[id.0].annotations.is_derived;
            if is_written
                && !self.is_optional(id)
                && graph.callers(id).iter().all(|caller| graph.leads_back(id, *caller))
            {
                let function = &self.unit.functions[id.0];
                let message =
                    format!("`{}` is not proven, since nothing instantiates it", self.unit.path_name(&function.path));
                warnings.push(
                    Diagnostic::warning("no-instance", function.pos, message)
                        .note(format!("for all types: {why}"))
                        .help("use it, or list types in `#[instances(..)]`"),
                );
            }
            self.withdraw(id);
            self.unit.functions[id.0].access = Access::Internal;
            self.entries.iter_mut().filter(|entry| entry.open == Some(id)).for_each(|entry| entry.open = None);
        }
        warnings
    }

    /// Leaves an instance with no code and no checks.
    pub(super) fn withdraw(&mut self, id: FnId) {
        let function = &mut self.unit.functions[id.0];
        (function.requires, function.ensures, function.checks, function.kept) = Default::default();
        (function.body, function.annotations.proof_only) = (Body::Opaque(Supplier::Caller), true);
        self.instances[id.0].errors.clear();
    }

    /// Whether a function is the unit's own plain Rust, with a signature by which the C can call it.
    fn can_be_supplied(&mut self, id: FnId) -> bool {
        let instance = &self.instances[id.0];
        let Code::Item(def) = instance.code else { return false };
        let (def, context) = (self.world.def(def), instance.context);
        let types = [&instance.params[..], std::slice::from_ref(&instance.result)].concat();
        let has_no_name = |ty: &types::Ty| ty.any(&mut |part| matches!(part.head, Head::FnPtr | Head::Never));
        def.home == OWN
            && def.item.is("plain")
            && def.function().is_some_and(|own| own.unusual.is_none())
            && instance.args.is_empty()
            && !self.unit.functions[id.0].annotations.is_drop
            && self.world.home(OWN).unit().is_some()
            && types.iter().all(|ty| !has_no_name(ty) && self.has_c_type(ty, context))
    }

    fn mark_proof_only(&mut self, graph: &Graph) {
        let supplied: Vec<bool> =
            self.unit.function_ids().map(|id| !graph.callers(id).is_empty() && self.can_be_supplied(id)).collect();
        let unit = &self.unit;
        let is_unknown = |ty: &Ty| unit.reaches(ty, &|part| matches!(part, Ty::Opaque(_) | Ty::GenericArray(..)));
        // Our C does not pack it, as foreign code would.
        let is_packed =
            |ty: &Ty| self.def_of(ty).is_some_and(|def| self.world.repr(&def).is_ok_and(|repr| repr.is_packed));
        let hidden: Vec<bool> =
            (0..unit.adts.len()).map(|id| unit.adts[id].public && is_unknown(&Ty::Adt(AdtId(id)))).collect();
        let lacks_c = |id: FnId| {
            let function = &unit.functions[id.0];
            let mut found =
                self.instances[id.0].is_open() || matches!(function.body, Body::Opaque(_)) && !supplied[id.0];
            found |= function.vars.iter().any(|var| is_unknown(&var.ty));
            found |= matches!(function.body, Body::Foreign(_))
                && function.vars.iter().any(|var| unit.reaches(&var.ty, &is_packed));
            function.visit_exprs(&mut |expr| match expr.kind {
                ExprKind::Const(id) => found |= unit.consts[id.0].value == Value::Missing,
                ExprKind::Record(..) | ExprKind::Array(_) => found = found || is_unknown(&expr.ty),
                _ => {}
            });
            if found && !self.objects.strangers.contains(&id) { vec![()] } else { Vec::new() }
        };
        for (function, found) in graph.gather(lacks_c).into_iter().enumerate() {
            let annotations = &mut self.unit.functions[function].annotations;
            annotations.is_stranger = self.objects.strangers.contains(&FnId(function));
            annotations.proof_only |= annotations.is_stranger || !found.is_empty();
        }
        for constant in &mut self.unit.consts {
            constant.public &= constant.pointer_targets().iter().all(|id| self.unit.functions[id.0].is_emitted());
        }
        self.unit.adts.iter_mut().zip(hidden).for_each(|(adt, is_hidden)| adt.public &= !is_hidden);
    }

    /// The operation on memory traps by itself, which counts as running out of memory unless a function says that it never
    /// panics.
    fn excuse_capacities(&mut self, graph: &Graph) {
        let is_unit = self.world.home(OWN).unit().is_some();
        let promised = graph.reached_from(
            self.unit
                .function_ids()
                .filter(|id| !is_unit || self.unit.functions[id.0].annotations.never_panics.is_some()),
        );
        for (id, function) in self
            .unit
            .functions
            .iter_mut()
            .enumerate()
            .filter(|(id, function)| promised[*id].is_none() && !function.checks.is_empty())
        {
            for check in &self.instances[id].capacities {
                let info = &mut function.checks[check.0];
                (info.is_given, info.is_implied) = (true, true);
            }
        }
    }
}
