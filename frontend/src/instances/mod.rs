//! Instances: the functions, types and constants of the IR, one for each set of generic arguments that is used.
//!
//! An *open* instance has generic parameters among its arguments. It stands for all types within their bounds, and is
//! proven but never emitted.
mod annotations;
mod constants;
mod dispatch;
mod dynamic;
mod entries;
mod exposure;
mod finish;
mod functions;
mod layout;
mod leeway;
mod meanings;
mod paths;
mod privacy;
mod sizes;
mod twins;
mod types;
mod within;

pub use constants::Constants;
pub use dispatch::Target;
pub use entries::Entry;
pub use layout::Repr;
pub use leeway::Leeway;
pub(crate) use leeway::{is_callers, sifts};
pub(crate) use sizes::Layout;

use crate::log::Reported;
use crate::lower::Level;
use crate::names::DefId;
use crate::tree::BodyId;
use crate::types::Ty;
use crate::unread::Piece;
use crate::world::World;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;
use stipula_ir::{Diagnostic, Expr, FnId, Unit};
use stipula_syntax::{Name, Span};

pub struct Program<'w> {
    pub world: &'w World,
    pub unit: Unit,
    /// One for each function of the unit.
    pub instances: Vec<Instance>,
    pub entries: Vec<Entry>,
    /// An error that was met in making an instance, until the function that asked for it takes it.
    pub failure: Option<Reported>,
    pub level: Option<Level>,
    /// By file and line, what needs a higher one.
    pub above_level: BTreeMap<(u32, u32), (Level, Diagnostic)>,
    pub gaps: Gaps,
    /// The code that rustc compiles and we do not read.
    unread: Vec<Piece>,
    functions: FxHashMap<Key, FnId>,
    /// The number of each [`Code::Loop`], by its value and its termination.
    loops: FxHashMap<(Expr, Expr), usize>,
    types: types::Types,
    consts: constants::Table,
    objects: dynamic::Objects,
    exposure: exposure::Exposure,
}

/// The code of a scanned crate that cannot be read, and what that code can get at. A unit has none.
#[derive(Clone, Default)]
pub struct Gaps {
    /// The functions that are opaque, each with the reason.
    pub items: FxHashMap<DefId, Diagnostic>,
    /// The same for single instances.
    pub instances: FxHashMap<(Code, Rc<[Ty]>), Diagnostic>,
    /// The items that are as good as public.
    pub exposed: FxHashSet<DefId>,
    /// A macro that we cannot expand may have written any code.
    pub has_unknown_macros: bool,
    /// The crate runs as the Rust that it is, with all its checks.
    pub is_for_a_scan: bool,
}

impl Gaps {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.instances.is_empty() && !self.has_unknown_macros
    }

    pub fn reason(&self, code: Code, args: &Rc<[Ty]>) -> Option<&Diagnostic> {
        let of_item = if let Code::Item(id) = code { self.items.get(&id) } else { None };
        of_item.or_else(|| self.instances.get(&(code, args.clone())))
    }
}

/// An instance's code and arguments, the item that bounds those, and whether it is a twin.
type Key = (Code, Rc<[Ty]>, Option<DefId>, bool);

/// What a function of the IR does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Item(DefId),
    /// A function's value as a spec function, for the clauses that call it.
    Meaning(DefId),
    /// A loop in a clause, as a recursive spec function.
    Loop(usize),
    /// A trait's method, for a type whose `impl` is out of sight.
    Unknown(DefId),
    /// A trait's method, which a `derive` writes or a `dyn` dispatches.
    Supplied(DefId),
    /// Calls a value of the first type, by the signature that is the second. With whether that starts with the value.
    Call(bool),
    /// Makes one pointer to a `dyn` of another.
    Convert,
    /// Runs the `Drop`s of what its one argument points to.
    Drop,
    /// A constant's value or an example; or a `const` block in that body.
    Value(BodyId, Option<crate::tree::ExprId>),
}

/// Where an instance is asked for.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The item whose bounds tell what is known of the generic parameters.
    pub owner: Option<DefId>,
    pub is_twin: bool,
    /// How many generic instances have led here, each needing the next.
    pub generation: usize,
    pub site: Span,
}

pub struct Instance {
    pub code: Code,
    pub args: Rc<[Ty]>,
    pub context: Context,
    pub params: Vec<Ty>,
    pub result: Ty,
    pub state: State,
    /// The source of each of its checks.
    pub sites: Vec<Span>,
    /// For those that the library makes, the function of it that does.
    pub in_library: FxHashMap<stipula_ir::CheckId, Name>,
    /// The checks that a capacity is not too large.
    pub capacities: Vec<stipula_ir::CheckId>,
    /// What could not be lowered. These count only if the instance is needed.
    pub errors: Vec<Diagnostic>,
    /// An error of the source itself, which has been logged.
    pub failure: Option<Reported>,
    /// If it depends on which types stand behind a `dyn`, how many were known.
    pub objects_seen: Option<usize>,
    /// The most that any of its calls of the library has.
    pub leeway: Leeway,
    /// The checks in closures that Rust's library may not call. If one is open, the leeway is `Results`.
    pub skippable: Vec<(Span, stipula_ir::CheckKind)>,
    /// It calls `retain` or the like. After a panic in that, a `Drop` in Rust's library closes the gap.
    pub sifts: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Waiting,
    Lowering,
    Done,
}

impl<'w> Program<'w> {
    pub fn new(world: &'w World) -> Program<'w> {
        let (instances, entries, failure, level, above_level, functions, types, consts, objects, exposure) =
            Default::default();
        let unit = Unit { pointer_bits: world.settings.pointer_bits, ..Unit::default() };
        Program {
            world,
            unit,
            instances,
            entries,
            failure,
            level,
            above_level,
            gaps: Gaps::default(),
            unread: Vec::new(),
            functions,
            loops: FxHashMap::default(),
            types,
            consts,
            objects,
            exposure,
        }
    }

    fn fail(&mut self, reported: Reported) {
        self.failure = self.failure.or(Some(reported));
    }

    /// Lowers every function that waits, and those that they bring in.
    pub fn lower_waiting(&mut self) {
        let mut next = 0;
        loop {
            while next < self.instances.len() {
                if self.instances[next].state == State::Waiting {
                    crate::lower::function(self, FnId(next), &[]);
                }
                next += 1;
            }
            let count = self.objects.count();
            let is_stale = |instance: &Instance| instance.objects_seen.is_some_and(|seen| seen < count);
            let Some(stale) = self.instances.iter().position(is_stale) else { return };
            crate::lower::function(self, FnId(stale), &[]);
        }
    }
}

impl Instance {
    pub fn def(&self) -> Option<DefId> {
        match self.code {
            Code::Item(id) | Code::Meaning(id) | Code::Unknown(id) | Code::Supplied(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_spec(&self, world: &World) -> bool {
        matches!(self.code, Code::Meaning(_) | Code::Loop(_))
            || self.def().is_some_and(|id| world.def(id).item.is("spec"))
    }

    pub fn is_open(&self) -> bool {
        self.args.iter().any(Ty::has_params)
    }
}
