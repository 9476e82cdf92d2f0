//! Where Rust's library may do other than our text of it, as its documentation leaves that open. The C is made of our
//! text, so this matters only to a function that runs as Rust.

use super::Program;
use crate::names::Def;
use crate::types::{Head, Ty};
use stipula_ir::{self as ir, Mutability};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    #[default]
    None,
    /// It may panic where ours does not, or leave its operand in another state when something panics.
    Panics,
    /// It gives the same result only if a written `impl` obeys the laws of its trait. No private state rests on that.
    Laws,
    /// Even when it returns, it may have done something else.
    Results,
    /// It formats a value for a panic's message, so code that we do not read sees private state that may be broken.
    Shows,
}

impl Program<'_> {
    /// That of formatting a value. A derived `Debug` calls no code of the unit's.
    pub(crate) fn showing(&self, ty: &ir::Ty, is_debug: bool) -> Leeway {
        let own_def = |ty: &ir::Ty| self.def_of(ty).filter(|def| !def.is_library());
        let is_private = |ty: &ir::Ty| own_def(ty).is_some_and(|def| self.has_private_field(&def));
        let is_written = |ty: &ir::Ty| own_def(ty).is_some_and(|def| !is_debug || !self.world.derives(&def, "Debug"));
        let shows = self.unit.reaches(ty, &|part| is_written(part) && self.unit.reaches(part, &is_private));
        if shows { Leeway::Shows } else { Leeway::None }
    }

    /// Whether Rust's library may call a written `clone_from` for a part of this type, where ours calls `clone`.
    pub(crate) fn has_written_clone_from(&mut self, ty: &Ty) -> bool {
        let world = self.world;
        ty.any(&mut |part| {
            let Some(def) = part.adt().map(|id| world.def(id)).filter(|def| !def.is_library()) else { return false };
            self.impls_with(def.home, "clone_from").into_iter().any(|block| world.type_of(block).head == part.head)
        })
    }

    /// That of the library's call of a method that is written, or else unknown.
    pub(crate) fn leeway_of_callback(&self, method: &Def, is_written: bool) -> Leeway {
        let world = self.world;
        let of = method.parent.map(|parent| world.trait_of(parent).unwrap_or(parent));
        let is_of = |names: &[&str]| of.is_some_and(|of| names.iter().any(|name| world.is_lang(of, name)));
        match method.name() {
            "len" if is_of(&["ExactSizeIterator"]) => Leeway::Results,
            "size_hint" if is_written && is_of(&["Iterator"]) => Leeway::Results,
            _ if is_written && is_of(&["PartialEq", "PartialOrd", "Ord", "Clone"]) => Leeway::Laws,
            _ => Leeway::None,
        }
    }

    /// That of a call of the library with these generic arguments.
    pub(crate) fn leeway(&self, def: &Def, args: &[Ty]) -> Leeway {
        let world = self.world;
        let is_of =
            |name: &str| def.parent.and_then(|block| world.header(block)).is_some_and(|of| world.is_lang(of.def, name));
        let has = |test: &dyn Fn(&Ty) -> bool| args.iter().any(|arg| arg.any(&mut |part| test(part)));
        // Taking an item from it shows in something that outlives it.
        let is_watched = |part: &Ty| match part.head {
            Head::Closure(body, index) => {
                world.checked(body).is_ok_and(|body| body.closures[index].captures.iter().any(|own| own.is_changed))
            }
            head => head == Head::Ref(Mutability::Mutable),
        };
        match def.name() {
            "drain" | "fuse" | "clone_from" | "clone_into" | "nth_back" => Leeway::Results,
            "zip" | "skip" | "step_by" | "eq" | "ne" if is_of("Iterator") && has(&is_watched) => Leeway::Results,
            "extend" | "from_iter" | "repeat" | "repeat_with" => Leeway::Panics,
            name if sifts(def) || name.starts_with("sort") || name.starts_with("select_nth") => Leeway::Panics,
            _ => Leeway::None,
        }
    }
}

/// Whether a function of the library takes elements out of a sequence as it asks about them.
pub(crate) fn sifts(def: &Def) -> bool {
    is_sifting(def.name())
}

pub(super) fn is_sifting(name: &'static str) -> bool {
    name.starts_with("retain") || name.starts_with("dedup")
}
