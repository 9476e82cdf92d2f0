//! From routines to the C syntax tree. A type, constant, helper or function is emitted when something first needs it.

mod agreement;
mod calls;
mod cells;
mod constants;
mod docs;
mod expr;
mod files;
mod function;
mod guards;
mod integer;
mod loops;
mod ownership;
mod parts;
mod place;
mod records;
mod stmt;
mod switch;
mod tuned;
mod types;
mod wide;
mod words;

pub use files::files;

use crate::code::*;
use crate::layout::Layouts;
use crate::names::Names;
use crate::tidy::Usage;
use crate::{Options, c};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The runtime headers beyond the core, in the order in which they must be included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runtime {
    Atomic,
    Float,
    Hardware,
    Heap,
    I128,
    Int,
    Tune,
}

/// What a file must declare before its functions.
#[derive(Default)]
struct Preamble {
    /// Each type's name and definition.
    types: Vec<(String, Vec<c::Item>)>,
    constants: Vec<c::Item>,
    helpers: Vec<c::Item>,
}

/// A function that code refers to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    Routine(FnId),
    /// The `call` of a pointer to a function of the unit.
    Indirect(FnId),
}

/// The state that the three files of a unit share.
struct Emitter<'a> {
    unit: &'a Unit,
    program: &'a Program<'a>,
    proof: &'a Proof,
    options: &'a Options,
    names: &'a Names,
    layouts: &'a Layouts<'a>,
    /// Big numbers may own heap, so they are copied and freed.
    frees_numbers: bool,
    runtime: BTreeSet<Runtime>,
    preamble: Preamble,
    /// The types, constants and helpers that are in a preamble.
    defined: HashSet<String>,
    /// What the code has referred to since this was last emptied.
    wanted: Vec<Wanted>,
    /// While types are being defined: those that they only point to, and that wait until they are complete.
    deferred: Option<Vec<Ty>>,
    traps: Vec<(String, Pos)>,
    sites: BTreeMap<String, usize>,
}

/// How C holds a variable.
#[derive(Clone, Copy)]
enum Slot {
    Plain(c::LocalId),
    /// A slice, as a pointer and a length.
    Pair(c::LocalId, c::LocalId),
}

/// The state of one C function.
struct Writer<'w, 'a> {
    unit: &'a Unit,
    file: &'w mut Emitter<'a>,
    routine: &'w Routine,
    usage: Usage,
    locals: Vec<c::Local>,
    /// For the routine's variables, and after them for the copies that the writer makes.
    slots: Vec<Option<Slot>>,
    /// Where the caller wants an array result.
    output: Option<c::LocalId>,
    out: c::Block,
    /// The variables to free, for each open scope.
    owned: Vec<Vec<Expr>>,
    targets: Vec<loops::Target>,
    /// How many of those lie outside the innermost `switch`, which C's `break` would leave instead.
    switched_at: usize,
    /// How many labels bear each name.
    labels: HashMap<String, usize>,
}

impl Emitter<'_> {
    /// Whether something is yet to be defined, which the caller then does.
    fn is_new(&mut self, name: &str) -> bool {
        !self.defined.contains(name) && self.defined.insert(name.to_owned())
    }
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(file: &'w mut Emitter<'a>, routine: &'w Routine) -> Writer<'w, 'a> {
        Writer {
            unit: file.unit,
            usage: Usage::of(file.unit, routine),
            file,
            routine,
            locals: Vec::new(),
            slots: vec![None; routine.vars.len()],
            output: None,
            out: Vec::new(),
            owned: vec![Vec::new()],
            targets: Vec::new(),
            switched_at: 0,
            labels: HashMap::new(),
        }
    }

    fn local(&mut self, name: &str, from_source: bool) -> c::LocalId {
        self.locals.push(c::Local { name: name.into(), from_source, optional: false });
        c::LocalId(self.locals.len() - 1)
    }

    fn run(&mut self, expr: c::Expr) {
        self.out.push(c::Stmt::Expr(expr));
    }

    /// The statements that `f` writes.
    fn capture(&mut self, f: impl FnOnce(&mut Self)) -> c::Block {
        let outer = std::mem::take(&mut self.out);
        f(self);
        std::mem::replace(&mut self.out, outer)
    }
}
