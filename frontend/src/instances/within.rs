//! What escapes from the private fields of a type that has escaped. Rust reaches those through the type's `derive`s and
//! its drop, with any generic arguments.

use super::{Context, Program};
use crate::names::{Def, OWN};
use crate::types::{Head, MAX_TYPE_SIZE, Ty};
use rustc_hash::FxHashSet;
use std::rc::Rc;
use stipula_syntax::Name;

const CALLING_DERIVES: [Name; 7] = ["Clone", "Debug", "Default", "Hash", "Ord", "PartialEq", "PartialOrd"];
/// The unit's own `impl`s of these are plain Rust, which calls twins.
const UNREAD_TRAITS: [Name; 2] = ["Debug", "Hash"];

/// How a part of a value is reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    /// Only by code that we see use it as this very type.
    Own,
    /// Also by other code: another unit's, generic code, or an `impl` outside that a `derive` calls.
    Shared,
    Derive(Name),
}

#[derive(Default)]
pub(super) struct Searched {
    parts: FxHashSet<(Ty, Way)>,
    /// A type has grown without end, and has been refused.
    has_failed: bool,
}

impl Program<'_> {
    pub(super) fn escape_within(&mut self, ty: &Ty, def: &Def, context: Context) {
        self.search(ty, Way::Own, context);
        for name in CALLING_DERIVES.into_iter().filter(|name| self.world.derives(def, name)).collect::<Vec<_>>() {
            self.search(ty, Way::Derive(name), context);
        }
    }

    /// A closure derives `Clone`.
    pub(super) fn escape_from_captures(&mut self, closure: &Ty, context: Context) {
        for captured in self.field_types(closure, 0, context) {
            self.search(&captured, Way::Derive("Clone"), context);
        }
    }

    fn search(&mut self, ty: &Ty, way: Way, context: Context) {
        let searched = &mut self.exposure.searched;
        if ty.is_scalar() || searched.has_failed || !searched.parts.insert((ty.clone(), way)) {
            return;
        } else if ty.size > MAX_TYPE_SIZE {
            searched.has_failed = true;
            return self.fail(self.world.too_large(context.site));
        }
        let def = ty.adt().map(|id| self.world.def(id));
        if self.is_used_unseen(ty, def.as_deref().filter(|def| !def.is_library()), way) {
            self.escape(ty, context);
        }
        ty.args.iter().for_each(|arg| self.search(arg, way, context));
        let goes_on = |def: &Rc<Def>| {
            !self.world.is_opaque(def)
                && (def.is_library() || !matches!(way, Way::Derive(name) if !self.world.derives(def, name)))
        };
        let Some(def) = def.filter(goes_on) else { return };
        let is_shared = def.home != OWN || def.item.attribute("derive").is_some();
        for variant in 0..def.variants().len() {
            let declared = self.world.fields(def.id, variant);
            for (declared, own) in declared.iter().zip(self.field_types(ty, variant, context)) {
                let way = if way == Way::Own && !def.is_library() && (is_shared || declared.has_params()) {
                    Way::Shared
                } else {
                    way
                };
                self.search(&own, way, context);
            }
        }
    }

    /// Whether Rust may run code for a part of which we have no instance, or put its own type behind it.
    fn is_used_unseen(&self, ty: &Ty, def: Option<&Def>, way: Way) -> bool {
        match (def, way) {
            (Some(def), _) if self.world.is_opaque(def) => true,
            (Some(def), Way::Derive(name)) => {
                !(self.world.derives(def, name) || def.home == OWN && UNREAD_TRAITS.contains(&name))
            }
            (Some(def), _) => self.world.has_drop(def) && (ty.has_params() || def.home != OWN),
            (None, _) => matches!(ty.head, Head::Outside(_)) || matches!(ty.head, Head::Dyn(..)) && way != Way::Own,
        }
    }
}
