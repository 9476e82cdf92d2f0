//! Where Rust's library may do other than our text of it, as its documentation leaves that open. The C is made of our
//! text, so this matters only to a function that runs as Rust.

use super::{Context, Program};
use crate::names::Def;
use crate::types::{Head, Ty};
use stipula_ir::{self as ir, Mutability};
use stipula_syntax::ast::Visibility;

// What calls a closure, or takes an item, exactly when our text does. All that is not listed may do otherwise.
#[rustfmt::skip]
const EXACT_MODULES: &[&str] = &[
    "array", "bools", "borrow", "cell", "cmp", "convert", "intrinsics", "leeway", "mem", "ops", "option", "result",
    "stipula", "sync",
];
const EXACT_TRAITS: &[&str] =
    &["Deref", "DerefMut", "Drop", "Extend", "FromIterator", "IntoIterator", "Product", "Sum"];
#[rustfmt::skip]
const EXACT_ADAPTERS: &[&str] = &[
    "&", "Box", "Chain", "Copied", "Enumerate", "Filter", "FilterMap", "FlatMap", "Flatten", "FromFn", "Fuse", "Inspect",
    "Map", "MapWhile", "Peekable", "RepeatWith", "Rev", "Scan", "SkipWhile", "Successors", "Take", "TakeWhile",
];
#[rustfmt::skip]
const EXACT_CONSUMERS: &[&str] = &[
    "all", "any", "by_ref", "chain", "cloned", "collect", "copied", "count", "enumerate", "filter", "filter_map", "find",
    "find_map", "flat_map", "flatten", "fold", "for_each", "fuse", "inspect", "last", "map", "map_while", "max",
    "max_by", "max_by_key", "min", "min_by", "min_by_key", "peekable", "position", "product", "reduce", "rev", "rfind",
    "rfold", "rposition", "scan", "size_hint", "skip_while", "sum", "take", "take_while", "try_fold", "try_for_each",
    "try_rfold",
];
const EXACT_FUNCTIONS: &[&str] = &["fill_with", "pop_if", "resize_with", "retain", "retain_mut"];
/// The iterators that may have an item after a `None`.
const UNFUSED: &[&str] = &["FromFn", "MapWhile", "Scan"];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    #[default]
    None,
    /// It may panic where ours does not, or leave its operand in another state when something panics.
    Panics,
    /// It gives the same result only if written code obeys the laws of its trait, or ends. No private state rests on that.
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
        let source = |ty: &ir::Ty| self.source_of(ty);
        // A closure or a function may make private state of its own.
        let is_private = |ty: &ir::Ty| {
            own_def(ty).is_some_and(|def| self.has_private_field(&def))
                || source(ty).is_some_and(|own| matches!(own.head, Head::Closure(..) | Head::FnItem(_)))
        };
        let is_written = |ty: &ir::Ty| {
            own_def(ty).is_some_and(|def| !is_debug || !self.world.derives(&def, "Debug"))
                || source(ty).is_some_and(|own| self.object_behind(own).is_some())
        };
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

    /// That of a call of the library with these generic arguments, apart from the code that it calls back.
    pub(crate) fn leeway(&mut self, def: &Def, args: &[Ty], context: Context) -> Leeway {
        let named = match def.name() {
            "drain" | "clone_from" | "clone_into" | "nth_back" => return Leeway::Results,
            "extend" | "from_iter" | "repeat" | "repeat_with" => Leeway::Panics,
            name if sifts(name) || name.starts_with("sort") || name.starts_with("select_nth") => Leeway::Panics,
            _ => Leeway::None,
        };
        named.max(self.leeway_of_parts(def, args, context))
    }

    /// A closure's arguments are those of the function around it. It is judged by what it does when it is called.
    fn leeway_of_parts(&mut self, def: &Def, parts: &[Ty], context: Context) -> Leeway {
        let parts = parts.iter().filter(|part| !part.is_scalar() && !matches!(part.head, Head::Closure(..)));
        let of =
            |part: &Ty| self.leeway_of_part(def, part, context).max(self.leeway_of_parts(def, &part.args, context));
        parts.map(of).max().unwrap_or_default()
    }

    /// What one part of its generic arguments adds to a call.
    fn leeway_of_part(&mut self, def: &Def, part: &Ty, context: Context) -> Leeway {
        let (world, is_loose) = (self.world, !self.is_exact(def));
        let is_written = world.is_users_type(part);
        let is_unfused = part.adt().is_some_and(|id| UNFUSED.contains(&world.def(id).name()));
        // Rust does not say what is left in a borrowed iterator, nor how often it asks for an item. That shows in
        // written code, and after a first `None`.
        let stepped = match part.head {
            Head::Ref(Mutability::Mutable) => Some(&part.args[0]),
            _ => (is_written || is_unfused).then_some(part),
        };
        if is_loose && stepped.is_some_and(|ty| self.iterates(ty, context)) {
            return Leeway::Results;
        }
        // Rust does not say when it copies and when it clones.
        let may_copy = is_written
            && part.adt().is_some_and(|id| !world.derives(&world.def(id), "Clone"))
            && (is_loose || matches!(def.name(), "clone" | "extend"))
            && self.solver(context).implements(part, "marker::Copy");
        let of_steps =
            if is_written || is_callers(part) { self.leeway_of_iterator(def, part, context) } else { Leeway::None };
        of_steps.max(if may_copy { Leeway::Laws } else { Leeway::None })
    }

    /// Rust believes an iterator that says it is fused. The caller's may also count and skip any number in one step.
    fn leeway_of_iterator(&mut self, def: &Def, part: &Ty, context: Context) -> Leeway {
        let found = match (self.owner(def), def.name()) {
            ("Fuse", _) => Leeway::Results,
            ("Iterator", "count") if is_callers(part) => Leeway::Results,
            ("Enumerate", "next" | "nth") if is_callers(part) => Leeway::Laws,
            _ => return Leeway::None,
        };
        if self.iterates(part, context) { found } else { Leeway::None }
    }

    /// The structs, enums, closures and functions of which the unit has a value.
    pub fn types_of_values(&self) -> impl Iterator<Item = &Ty> {
        self.types_made().filter_map(|ty| self.source_of(ty))
    }

    fn iterates(&mut self, ty: &Ty, context: Context) -> bool {
        self.solver(context).implements(ty, "iter::Iterator")
    }

    /// The name of the trait or the type that a function is a member of.
    pub(crate) fn owner(&self, def: &Def) -> &'static str {
        let world = self.world;
        match def.parent.map(|parent| world.def(parent)) {
            Some(parent) if parent.is_trait() => parent.name(),
            Some(parent) if parent.implementation().is_some() => {
                let ty = world.type_of(parent.id);
                ty.adt().map_or(if ty.pointee().is_some() { "&" } else { "" }, |id| world.def(id).name())
            }
            _ => "",
        }
    }

    /// Whether Rust's version of a function of the library is known to call what it is given just as ours does.
    /// A helper is judged with the function that it helps.
    pub(crate) fn is_exact(&self, def: &Def) -> bool {
        let (world, name) = (self.world, def.name());
        let of_trait = def.parent.and_then(|parent| world.trait_of(parent)).map(|id| world.def(id).name());
        match (of_trait, self.owner(def)) {
            _ if world.scope(def.scope).path.get(1).is_some_and(|module| EXACT_MODULES.contains(module)) => true,
            (Some("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator"), owner) => {
                EXACT_ADAPTERS.contains(&owner) && !name.starts_with("nth")
            }
            (Some(of), _) => EXACT_TRAITS.contains(&of),
            (None, "Iterator" | "DoubleEndedIterator") => name.starts_with("__") || EXACT_CONSUMERS.contains(&name),
            (None, owner) => {
                let is_helper = !matches!(def.item.visibility, Visibility::Public);
                is_helper || EXACT_ADAPTERS.contains(&owner) || EXACT_FUNCTIONS.contains(&name)
            }
        }
    }
}

/// Whether code that we cannot see may choose the type.
pub(crate) fn is_callers(ty: &Ty) -> bool {
    matches!(ty.head, Head::Param(..) | Head::Projection(_) | Head::Dyn(..) | Head::Outside(_))
}

/// Whether a function of the library takes elements out of a sequence as it asks about them.
pub(crate) fn sifts(name: &'static str) -> bool {
    name.starts_with("retain") || name.starts_with("dedup")
}
