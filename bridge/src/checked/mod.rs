//! Checked Rust: a function's own body, with the checks that its C has and that Rust lacks. Those are its open clauses,
//! and its open overflow checks in every profile. Rust's own checks all stay, so this code is safe whatever was proven.

mod contract;
mod loops;
mod numbers;
mod operators;
mod parts;
mod printer;
mod rounds;
mod shapes;
mod unchecked;
mod verdicts;

pub use unchecked::has_unchecked_clause;
pub use verdicts::Verdicts;

use crate::text::quoted;
use printer::Printer;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::lower::Alone;
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_frontend::tree::{Body, BodyId};
use stipula_frontend::types::Head;
use stipula_ir::{CheckId, CheckInfo, CheckKind, Diagnostic, FnId, Function, Pos};
use stipula_syntax::{Name, Span};

/// Stands for the path of the support code.
pub const SUPPORT: &str = "__stipula_support";

#[derive(Default)]
pub struct Checked {
    pub edits: Vec<(Span, String)>,
    /// The statements before the body.
    pub before: String,
    /// Those after it, where its value is `__result`.
    pub after: String,
    /// With any of those, how the body is kept from leaving early.
    pub enclosure: (String, String),
    pub tracks_caller: bool,
    /// The C checks it better: with numbers of any size, with no recursion, or with fewer copies.
    pub is_limited: bool,
    /// It has an open check that only the C makes: a function's `decreases`, or the invariant of a struct that is closed to it.
    pub is_incomplete: bool,
    /// The first of its checks that could not be written.
    pub obstacle: Option<Obstacle>,
    /// A clause calls an entry that has checks, with a value whose inferred invariants need not hold there.
    pub calls_entry: bool,
    /// The operations whose overflow it checks.
    operations: Vec<(Span, Covered)>,
}

/// Which of the overflow checks that stand at an operation.
enum Covered {
    All,
    /// Those of this function of the library.
    Only(Name),
}

/// A program for clauses alone, with those that it has lowered.
pub struct Scratch<'w> {
    program: Program<'w>,
    known: FxHashMap<DefId, Option<Rc<Alone>>>,
}

impl<'w> Scratch<'w> {
    pub fn new(world: &'w World) -> Scratch<'w> {
        Scratch { program: Program::new(world), known: FxHashMap::default() }
    }

    fn clauses(&mut self, def: DefId) -> Option<Rc<Alone>> {
        self.known.entry(def).or_insert_with(|| self.program.clauses_alone(def).map(Rc::new)).clone()
    }
}

/// What keeps a function from running as Rust.
#[derive(Clone)]
pub struct Obstacle {
    pub pos: Pos,
    pub what: &'static str,
}

/// With what cannot be written.
type Written<T> = Result<T, &'static str>;

impl Obstacle {
    pub fn diagnostic(&self, root: &Function, reason: &str) -> Diagnostic {
        let name = root.path.last().map_or("", |last| &last.name);
        Diagnostic::error("cannot-check", self.pos, format!("this is not proven, and Rust cannot check {}", self.what))
            .label(root.pos, format!("`{name}` runs as Rust, since {reason}"))
            .help("prove it, or say it in a simpler way")
    }
}

struct Checker<'a, 'w> {
    program: &'a Program<'w>,
    verdicts: &'a Verdicts,
    /// The function's name in a message.
    name: String,
    def: &'a Def,
    printer: Printer<'a, 'w>,
    alone: &'a Alone,
    out: Checked,
}

/// The item of the own unit in whose source an instance has its code.
pub fn source_of(program: &Program, id: FnId) -> Option<DefId> {
    let instance = &program.instances[id.0];
    let def = match instance.code {
        Code::Item(def) => def,
        Code::Call(_) if let Head::Closure(BodyId::Code(def), _) = instance.args[0].head => def,
        _ => return None,
    };
    Some(def).filter(|def| program.world.def(*def).home == OWN && !program.world.def(*def).item.is_for_proofs())
}

pub fn is_of_another_unit(program: &Program, id: FnId) -> bool {
    let Code::Item(def) = program.instances[id.0].code else { return false };
    program.world.def(def).home != OWN && !program.world.def(def).is_library()
}

impl Checked {
    pub fn new<'w>(
        program: &Program<'w>,
        scratch: &mut Scratch<'w>,
        verdicts: &Verdicts,
        id: FnId,
        def: DefId,
    ) -> Checked {
        let (world, def) = (program.world, program.world.def(def));
        let body = (!def.item.is("plain") && !program.is_foreign(def.id))
            .then(|| world.checked(BodyId::Code(def.id)).ok())
            .flatten();
        let has_clauses = (def.function().is_some_and(|own| own.body.is_some()) || def.constant().is_some())
            && contract::may_have_open_clauses(program, verdicts, def.id, body.as_deref());
        let alone = if has_clauses { scratch.clauses(def.id) } else { Some(Rc::default()) };
        Checked::of(program, scratch, verdicts, (&def, program.unit.function_name(id)), body, alone)
    }

    /// All of the contract that a trait gives a method, whatever its body.
    pub fn of_declaration<'w>(program: &Program<'w>, scratch: &mut Scratch<'w>, def: DefId) -> Checked {
        let (alone, mut verdicts) = (scratch.clauses(def), Verdicts::default());
        let name = alone.as_ref().map(|alone| scratch.program.unit.path_name(&alone.function.path)).unwrap_or_default();
        verdicts.doubt(vec![def]);
        Checked::of(program, scratch, &verdicts, (&program.world.def(def), name), None, alone)
    }

    fn of<'w>(
        program: &Program<'w>,
        scratch: &Scratch<'w>,
        verdicts: &Verdicts,
        (def, name): (&Def, String),
        body: Option<Rc<Body>>,
        alone: Option<Rc<Alone>>,
    ) -> Checked {
        let lacking =
            alone.is_none().then(|| Obstacle { pos: program.world.pos(def.span()), what: "its clauses for all types" });
        let alone = alone.unwrap_or_default();
        let printer = Printer::new(&scratch.program, &program.entries, def, &alone);
        let mut checker = Checker { program, verdicts, name, def, printer, alone: &alone, out: Checked::default() };
        body.iter().for_each(|body| checker.operators(body));
        let outcomes = [
            checker.requires(),
            checker.ensures(body.as_deref()),
            body.map_or(Ok(()), |body| checker.inner_clauses(&body)),
        ];
        let Checker { printer, mut out, .. } = checker;
        out.obstacle = lacking.or(outcomes.into_iter().find_map(Result::err));
        out.before = printer.preamble() + &out.before + &printer.snapshots();
        (out.is_limited, out.calls_entry) = (printer.is_limited, printer.calls_entry);
        out
    }

    pub fn covers(&self, open: &Overflow) -> bool {
        self.operations.iter().filter(|(site, _)| *site == open.site).any(|(_, covered)| match covered {
            Covered::All => true,
            Covered::Only(name) => open.in_library == Some(name),
        })
    }
}

/// An open check that Rust makes only where a profile asks for it.
pub struct Overflow {
    pub site: Span,
    /// The function of the library that has it.
    pub in_library: Option<Name>,
}

pub fn open_overflows<'a>(
    program: &'a Program,
    verdicts: &'a Verdicts,
    id: FnId,
) -> impl Iterator<Item = Overflow> + 'a {
    let instance = &program.instances[id.0];
    let checks = program.unit.functions[id.0].checks.iter().zip(&instance.sites).enumerate();
    let is_open = |(_, (info, site)): &(usize, (&CheckInfo, &Span))| {
        matches!(info.kind, CheckKind::Overflow | CheckKind::Shift) && verdicts.inner.contains_key(&(**site, info.kind))
    };
    let in_library = |nth: usize| instance.in_library.get(&CheckId(nth)).copied();
    checks.filter(is_open).map(move |(nth, (_, site))| Overflow { site: *site, in_library: in_library(nth) })
}

impl Checker<'_, '_> {
    fn is_open(&self, site: Span, kind: CheckKind) -> bool {
        self.verdicts.is_open(self.def.id, site, kind)
    }

    fn obstacle(&self, site: Span) -> impl Fn(&'static str) -> Obstacle + use<> {
        let pos = self.program.world.pos(site);
        move |what| Obstacle { pos, what }
    }

    fn message(&self, site: Span, kind: CheckKind, more: Option<&str>) -> String {
        let (world, unit) = (self.program.world, &self.program.unit);
        let name = self.verdicts.inner.get(&(site, kind)).map_or(self.name.clone(), |(id, _)| unit.function_name(*id));
        let info = CheckInfo::new(kind, world.pos(site), world.tokens.text(site), more.map(str::to_owned));
        quoted(&unit.failure_in(&name, &info))
    }

    /// A block that fails a check.
    fn failure(&self, site: Span, kind: CheckKind, more: Option<&str>) -> String {
        raise(site, &self.message(site, kind, more))
    }
}

/// The panic has its location at the site.
fn raise(site: Span, message: &str) -> String {
    format!("{{ use {SUPPORT}::trap as __raise; {} __raise({} {message}) }}", site.as_if_written_here(), site.here())
}
