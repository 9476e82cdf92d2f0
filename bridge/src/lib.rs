//! What a unit expands to: the author's tokens, with edits.
//!
//! - `spelling` writes our reading in, so that rustc either confirms it or refuses the unit.
//! - `runs` decides which functions Rust reaches through the C, and which run as Rust.
//! - `running` follows the latter, and `checked` gives them the checks that the C would have.
//! - `wrapper` makes the former call their C. Values are converted by `stipula::__boundary`, which compares the two
//!   layouts as rustc computes them; what this crate works out from the IR only decides how much memory to set aside.

#[macro_use]
mod text;

mod call;
mod checked;
mod crossing;
pub mod diagnostics;
mod effort;
mod files;
mod generics;
mod guards;
mod hardware;
mod hooks;
mod lending;
mod matched;
mod pointers;
mod running;
mod runs;
mod sizes;
mod spelling;
mod types;
mod wrapper;

pub use files::FILE_MARKER;
pub use hooks::{library, scope};
pub use runs::{Link, Plan, Reason, Runs};
pub use text::ident;

use crossing::Crossing;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use stipula_frontend::instances::Program;
use stipula_frontend::names::{OWN, ScopeId, ScopeKind};
use stipula_frontend::{Run, World};
use stipula_ir::{Pos, Unit};
use stipula_syntax::{Edits, Purpose, Span, Token};

/// How the crate around a unit is compiled.
#[derive(Clone, Default)]
pub struct Settings {
    /// The path of the `stipula` crate.
    pub stipula: Vec<Token>,
    pub unwinds: bool,
    pub optimises: bool,
    pub checks_overflow: bool,
    /// Overrides the unit's own `run`.
    pub run: Option<Run>,
    /// Miri cannot run C, and coverage does not count it.
    pub needs_rust: bool,
    /// The code is only read, by clippy, rustdoc or an editor, so it stays as the author wrote it.
    pub is_only_read: bool,
    /// The items of each file come with a [`FILE_MARKER`].
    pub marks_files: bool,
}

/// A unit's items, which can go to another thread.
#[derive(Default)]
pub struct Expansion {
    runs: Vec<Arc<stipula_syntax::Run>>,
    edits: Edits,
    /// All the items; for a module, those inside it.
    items: Span,
    as_written: bool,
}

impl Expansion {
    /// The items, and then more.
    pub fn tokens(&self, more: &str) -> Vec<Token> {
        self.edits.apply(&self.runs, &format!("{} {more}", self.items), self.as_written)
    }

    /// The whole unit, with its module if it is one.
    pub fn whole(&self) -> Vec<Token> {
        let whole = Span { run: 0, lo: 0, hi: self.runs.first().map_or(0, |run| run.tokens.len() as u32) };
        self.edits.apply(&self.runs, &whole.to_string(), self.as_written)
    }

    /// The first and last of rustc's own tokens at a position.
    fn find(&self, pos: Pos) -> Option<(Span, Span)> {
        let is_given = |token: &Token| {
            matches!(token.origin, stipula_syntax::Origin::Written(_))
                && token.origin != stipula_syntax::Origin::IN_FILE
                && token.pos.file == pos.file
                && !token.is_invisible()
        };
        self.runs
            .iter()
            .enumerate()
            .filter(|(_, run)| run.call.is_none() && run.tokens.first().is_some_and(|first| first.pos.file == pos.file))
            .find_map(|(run, own)| {
                let span = |at: usize| Span { run: run as u32, lo: at as u32, hi: at as u32 + 1 };
                let first = own.tokens.iter().position(|token| is_given(token) && token.pos.start() == pos.start())?;
                let last =
                    own.tokens[first..].iter().rposition(|token| is_given(token) && token.pos.end() == pos.end());
                Some((span(first), span(first + last.unwrap_or(0))))
            })
    }
}

/// What has become of a unit.
pub enum Outcome<'a> {
    /// The front end has found an error. The bodies become stubs, so that rustc adds none for the same mistake.
    Refused,
    /// It has a later error, or was not proven. Its functions still exist for their callers.
    Read,
    Built(&'a Plan, Option<&'a stipula_transpiler::Output>),
}

pub fn expand(program: &mut Program, settings: &Settings, outcome: Outcome) -> Expansion {
    let world = program.world;
    let top = world.unit_module(OWN).unwrap_or(world.home(OWN).root);
    let is_refused = matches!(outcome, Outcome::Refused);
    let (as_written, nothing) = (is_refused || settings.is_only_read, Plan::default());
    spelling::remove_contracts(program, top, is_refused, as_written);
    let built = if let (Outcome::Built(plan, c), false) = (outcome, as_written) { Some((plan, c)) } else { None };
    if !as_written {
        let (plan, c) = built.unwrap_or((&nothing, None));
        let described = if built.is_some() { types::described(program) } else { Vec::new() };
        let crossing = Crossing::of(&program.unit, plan, &described);
        let stipula = world.tokens.add(settings.stipula.clone(), None);
        let (appended, starts) = Default::default();
        let context = Context {
            appended: &appended,
            starts: &starts,
            world,
            program,
            unit: &program.unit,
            settings,
            plan,
            crossing: &crossing,
            allocates: c.is_some_and(|c| c.allocates),
            stipula,
            top,
            scope: top,
        };
        spelling::spell(context);
        if built.is_some() {
            described.iter().for_each(|(def, adt)| types::describe(context.within(def.scope), def, *adt));
            wrapper::wrap_all(context);
            crossing.supplied.iter().for_each(|id| pointers::supply(context, *id));
            context.append(top, hooks::items(context, c));
        }
        context.add_appended();
    }
    if built.is_none() {
        wrapper::declare_unchecked(program);
    }
    files::inline(world, top, settings.marks_files);
    Expansion {
        runs: world.tokens.runs(),
        edits: world.log.edits.take(),
        items: world.scope(top).contents.get(),
        as_written,
    }
}

/// Writes our reading into the tokens of a crate that is only scanned. `support` stands for the `stipula` crate.
pub fn spell_only(program: &Program, support: Span) {
    let (world, plan, settings) = (program.world, &Plan::default(), &Settings::default());
    let (unit, top) = (&program.unit, world.home(OWN).root);
    let crossing = &Crossing::of(unit, plan, &Vec::new());
    spelling::remove_contracts(program, top, false, false);
    let (appended, starts) = Default::default();
    let context = Context {
        appended: &appended,
        starts: &starts,
        world,
        program,
        unit,
        settings,
        plan,
        crossing,
        allocates: false,
        stipula: support,
        top,
        scope: top,
    };
    spelling::spell(context);
    context.add_appended();
    files::inline(world, top, false);
}

/// All that generated code depends on, at one place in the unit.
#[derive(Clone, Copy)]
struct Context<'a> {
    world: &'a World,
    program: &'a Program<'a>,
    unit: &'a Unit,
    settings: &'a Settings,
    plan: &'a Plan,
    crossing: &'a Crossing,
    /// The items that each scope is to get.
    appended: &'a RefCell<BTreeMap<ScopeId, String>>,
    /// The statements that each function's body is to start with.
    starts: &'a RefCell<Vec<(Span, String)>>,
    /// The C calls the allocator hook.
    allocates: bool,
    stipula: Span,
    /// The unit's module, or the place where its items stand.
    top: ScopeId,
    scope: ScopeId,
}

impl Context<'_> {
    fn within(self, scope: ScopeId) -> Self {
        Context { scope, ..self }
    }

    fn edit(&self, span: Span, text: String) {
        self.world.log.edit(span, Purpose::Reading, text);
    }

    /// Adds items to a module or a block.
    fn append(&self, scope: ScopeId, items: String) {
        *self.appended.borrow_mut().entry(scope).or_default() += &format!("{items} ");
    }

    /// These edits come last, as a scope's only item or expression has the same tokens as the scope.
    fn add_appended(&self) {
        self.starts.take().into_iter().for_each(|(contents, start)| self.edit(contents, format!("{start} {contents}")));
        for (scope, items) in self.appended.take() {
            let (own, contents) = (self.world.scope(scope), self.world.scope(scope).contents.get());
            let is_block = own.kind == ScopeKind::Block;
            self.edit(contents, if is_block { format!("{items} {contents}") } else { format!("{contents} {items}") });
        }
    }

    fn hash(&self) -> &str {
        &self.world.settings.hash
    }

    /// The path of the support code.
    fn support(&self) -> String {
        format!("{}::__boundary", self.stipula)
    }

    fn uses_heap(&self) -> bool {
        self.crossing.needs_heap || self.allocates
    }

    fn own_type_name(&self) -> String {
        format!("__Stipula{}", self.hash())
    }

    /// A type of the unit's own, which carries its allocator.
    fn own_type(&self) -> String {
        let modules = self
            .world
            .ancestors(self.scope)
            .take_while(|scope| scope.id != self.top)
            .filter(|scope| scope.kind == ScopeKind::Module);
        "super::".repeat(modules.count()) + &self.own_type_name()
    }

    /// The `U` of `Cross<U>`.
    fn marker(&self) -> String {
        if self.crossing.has_own_impls() { self.own_type() } else { format!("{}::Plain", self.support()) }
    }

    fn cross(&self) -> String {
        format!("{}::Cross<{}>", self.support(), self.marker())
    }

    /// `"C-unwind"` does not link where there is no unwinder.
    fn abi(&self) -> &'static str {
        if self.settings.unwinds { "extern \"C-unwind\"" } else { "extern \"C\"" }
    }
}
