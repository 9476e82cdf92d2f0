//! `dyn Trait`. The unit makes every pointer to one that its C can meet, so such a pointer is an enum, with a variant for
//! each type that is ever put behind it. Variant 0 stands for the types of code outside.

use super::paths::plain;
use super::types::{field, variant};
use super::{Code, Context, Program};
use crate::solve::{Selection, Source};
use crate::types::{Head, Predicate, Ty};
use rustc_hash::FxHashSet;
use stipula_ir::{self as ir, AdtId, IntTy, Mutability, Origin};

#[derive(Default)]
pub(super) struct Objects {
    known: Vec<Object>,
    /// Grows whenever one of them does.
    changes: usize,
    /// The instances that are called for variant 0.
    pub strangers: FxHashSet<ir::FnId>,
    /// Variant 0 may stand for generic code of the unit's too.
    pub hides_own_code: bool,
    /// The unit has plain Rust, which can make or call any `dyn`.
    pub are_all_open: bool,
}

struct Object {
    ty: Ty,
    behind: Vec<Ty>,
    /// Its pointer types so far, each with its enum.
    pointers: Vec<(Ty, AdtId)>,
    /// Code outside the unit can make one, or be given one.
    is_open: bool,
}

impl Objects {
    pub fn count(&self) -> usize {
        self.changes
    }

    fn of(&mut self, ty: &Ty) -> &mut Object {
        let at = self.known.iter().position(|object| object.ty == *ty).unwrap_or_else(|| {
            let is_open = self.are_all_open;
            self.known.push(Object { ty: ty.clone(), behind: Vec::new(), pointers: Vec::new(), is_open });
            self.known.len() - 1
        });
        &mut self.known[at]
    }
}

impl Program<'_> {
    /// The `dyn` that a reference or a `Box` points to.
    pub fn object_behind(&self, pointer: &Ty) -> Option<Ty> {
        let pointee = pointer.args.first().filter(|pointee| matches!(pointee.head, Head::Dyn(..)))?;
        (pointer.pointee().is_some() || pointer.adt().is_some_and(|id| self.world.is_lang(id, "Box")))
            .then(|| pointee.clone())
    }

    pub(super) fn object_name(&self, object: &Ty) -> String {
        self.world.show(object).replace(" + ", "_").replace(' ', "_")
    }

    pub(super) fn pointer_to_object(&mut self, pointer: &Ty, object: &Ty, context: Context) -> ir::Ty {
        if let Some((_, known)) = self.objects.of(object).pointers.iter().find(|(own, _)| own == pointer) {
            return ir::Ty::Adt(*known);
        }
        // The first variant has what any other may, so that the answers about the type never change.
        let (kind, like) = match pointer.pointee() {
            Some((Mutability::Shared, _)) => ("ref", None),
            Some((access, _)) => ("mut", Some(ir::Ty::Int(IntTy::U8).borrowed(access))),
            None => ("box", Some(ir::Ty::Vec(ir::Ty::Int(IntTy::U8).into()))),
        };
        let name = self.object_name(object);
        let id = self.add_adt(pointer, vec![plain(&format!("{name}_{kind}"))], Origin::Core);
        self.unit.adts[id.0].tag = Some(IntTy::new(false, 16));
        self.unit.adts[id.0].variants =
            vec![variant("Unknown", 0, like.map(|ty| field("0", ty)).into_iter().collect())];
        if kind == "box"
            && self
                .world
                .homes()
                .iter()
                .any(|home| home.id != crate::names::LIBRARY && self.world.declares_drop(home.id))
        {
            self.mark_dropping(id);
        }
        self.objects.of(object).pointers.push((pointer.clone(), id));
        self.add_variants(object, context);
        ir::Ty::Adt(id)
    }

    fn add_variants(&mut self, object: &Ty, context: Context) {
        for (pointer, id) in self.objects.of(object).pointers.clone() {
            while let Some(ty) = self.objects.of(object).behind.get(self.unit.adts[id.0].variants.len() - 1).cloned() {
                let index = self.unit.adts[id.0].variants.len();
                let name = ty.adt().map_or("Value", |id| self.world.def(id).name());
                let is_taken = self.unit.adts[id.0].variants.iter().any(|other| other.name == name);
                let name = if is_taken { format!("{name}{index}") } else { name.to_owned() };
                self.unit.adts[id.0].variants.push(variant(&name, index, Vec::new()));
                let payload = self.ty(&Ty::new(pointer.head, vec![ty]), context);
                self.unit.adts[id.0].variants[index].fields.push(field("0", payload));
            }
        }
    }

    /// The variant of the pointers to a `dyn` that is for one type.
    pub fn variant_behind(&mut self, object: &Ty, ty: &Ty, context: Context) -> usize {
        if let Some(at) = self.objects.of(object).behind.iter().position(|own| own == ty) {
            return at + 1;
        }
        self.objects.changes += 1;
        self.objects.of(object).behind.push(ty.clone());
        let index = self.objects.of(object).behind.len();
        self.add_variants(object, context);
        if self.objects.of(object).is_open {
            self.escape(ty, context);
        }
        index
    }

    pub(super) fn pointer_variant(&mut self, pointer: &Ty, object: &Ty, variant: usize) -> Vec<Ty> {
        let behind = variant.checked_sub(1).map(|at| self.objects.of(object).behind[at].clone());
        behind.map(|ty| Ty::new(pointer.head, vec![ty])).into_iter().collect()
    }

    /// The types behind a `dyn` so far, and whether there may be others. The function that asks is lowered again if that
    /// changes.
    pub fn types_behind(&mut self, object: &Ty, asker: ir::FnId) -> (Vec<Ty>, bool) {
        self.instances[asker.0].objects_seen.get_or_insert(self.objects.changes);
        let object = self.objects.of(object);
        (object.behind.clone(), object.is_open || !self.gaps.is_empty())
    }

    /// Whether a type goes behind a `dyn` as variant 0. One with generic parameters can have no variant of its own, since
    /// code that knows nothing of them uses the same pointers.
    pub fn takes_for_a_stranger(&mut self, object: &Ty, ty: &Ty, context: Context) -> bool {
        if !ty.has_params() || object.has_params() {
            return false;
        }
        let is_callers = match self.world.declared_bounds(object).into_iter().next() {
            Some(Predicate::Implements(mut of)) => {
                of.args[0] = ty.clone();
                matches!(ty.head, Head::Param(..) | Head::Projection(_))
                    && matches!(self.solver(context).select(&of), Selection::Found(Source::Bound))
            }
            _ => true,
        };
        // A scan would take all of variant 0 for the caller's code.
        self.objects.hides_own_code |= !is_callers && !self.gaps.is_for_a_scan;
        is_callers || !self.gaps.is_for_a_scan
    }

    /// Notes that an instance stands for the code of a type outside.
    pub fn add_stranger(&mut self, code: Code, args: Vec<Ty>, context: Context) {
        let id = self.instance(code, args, context);
        self.objects.strangers.extend(id);
    }

    pub(super) fn open_object(&mut self, object: &Ty, context: Context) {
        if !std::mem::replace(&mut self.objects.of(object).is_open, true) {
            self.objects.changes += 1;
            self.objects.of(object).behind.clone().iter().for_each(|ty| self.escape(ty, context));
        }
    }
}
