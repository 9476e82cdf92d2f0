//! Runs a function on unknown inputs, which turns each of its checks into goals in the logic.
//!
//! Nothing is decided here. What can no longer occur in a [`Run`]: variables, borrows, calls and control flow.

mod arithmetic;
mod borrows;
mod calls;
mod cells;
mod changes;
mod clauses;
mod definitions;
mod expr;
mod folding;
mod gates;
mod interior;
mod loops;
mod paths;
mod run;
mod sequences;
mod shape;
mod stmt;
mod unknown;
mod unreached;
mod value;
mod work;

pub use paths::{Join, Path};
pub use run::*;
pub use value::{Kind, Val};
pub use work::{Effort, Work};

use crate::collections::{HashMap, HashSet, Set};
use crate::logic::{Sort, Symbol, Term, Terms};
use crate::survey::{Feature, Survey};
use cells::{Cell, Cells};
use std::rc::Rc;
use stipula_ir::{Access, Body, ConstId, Expr, ExprKind, FnId, Function, Label, Ty, Unit, VarId};

/// What a run needs to know of the rest of the unit.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub unit: &'a Unit,
    pub survey: &'a Survey,
    /// The recursive spec functions that are proven to end.
    pub ending_specs: &'a Set<FnId>,
    /// Those of them that are defined for all arguments.
    pub total_specs: &'a Set<FnId>,
    /// The spec functions that reach no recursive one but those that end.
    pub meaningful_specs: &'a Set<FnId>,
    /// The obligations that a function leaves for its callers to prove.
    pub debts: &'a (dyn Fn(FnId) -> Debts + Sync),
    /// The run notes all that takes time, in `Run::work`.
    pub counts_work: bool,
    /// The invariants of private fields that are being established, if any are. Each check that is met is then a goal.
    pub candidates: Option<&'a Set<(usize, usize)>>,
}

impl Context<'_> {
    /// Whether only the unit calls it, and all those calls are in view.
    pub fn is_helper(&self, function: FnId) -> bool {
        self.survey.summary(function).is_enclosed() && self.unit.functions[function.0].access != Access::Entry
    }
}

#[derive(Clone, Copy)]
pub struct Plan {
    /// Clauses that cannot be checked at run time may be assumed.
    pub trusts_unchecked: bool,
    pub sight: Sight,
}

/// Which callees are seen through, if they can be. Each has all that the one before it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Contracts,
    /// The small ones, and those that leave obligations to their callers.
    Near,
    /// Those that promise nothing themselves, and lead to one with a specification.
    Wrappers,
    All,
}

/// Runs a function with a body or a spec function's termination checks.
pub fn run(context: Context, plan: Plan, function: FnId) -> (Terms, Run) {
    let mut executor = Executor::new(context, plan, function);
    executor.root(function);
    executor.run.size = executor.terms.count();
    (executor.terms, executor.run)
}

#[derive(Clone, Default)]
struct State {
    cells: Cells,
    path: Path,
    /// What plain cells are known to hold.
    contents: interior::Contents,
    /// No execution gets here.
    is_dead: bool,
}

impl State {
    fn dead() -> State {
        State { is_dead: true, ..State::default() }
    }
}

struct Frame {
    function: FnId,
    number: usize,
    /// The parameters as they were on entry.
    entry: HashMap<VarId, Val>,
    /// The obligations that are goals in this frame and those above it. `None` for the function that is being proven.
    debts: Option<Debts>,
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Continue(Label),
    Return,
}

struct Executor<'a> {
    unit: &'a Unit,
    context: Context<'a>,
    plan: Plan,
    terms: Terms,
    run: Run,

    state: State,
    frames: Vec<Frame>,
    /// The variables in scope, innermost last.
    declared: Vec<Cell>,
    /// The states that are on their way to a later point.
    jumps: Vec<(Jump, State)>,
    loose: Set<Cell>,
    detached: Set<Cell>,
    /// What is making values unknown at present.
    origin: Option<Origin>,
    /// The statement that was last begun.
    pos: stipula_ir::Pos,
    /// The invariants of private fields that held on entry.
    given: HashSet<Term>,

    /// Of the clause that is being read: its bound variables, what makes it defined, and the definitions that it uses.
    binders: Vec<Term>,
    guards: Vec<Term>,
    lemmas: Vec<Term>,
    unfoldings: usize,
    recursion: usize,
    /// How many tests around this point of such an unfolding compare unknown numbers, and no elements.
    open_tests: usize,
    /// It is a callee's `ensures`, or the function's own `requires`.
    is_given: bool,
    tracks_permutations: bool,
    /// How many unknowns have been made.
    unknowns: usize,
    /// The spec functions whose calls have become applications in the logic.
    applied_specs: Vec<FnId>,
    defining: Option<definitions::Defining>,
    power: Option<Symbol>,

    /// Keyed by the caller's frame, the address of the call statement, and the callee.
    frame_numbers: HashMap<(Option<usize>, Option<usize>, FnId), usize>,
    frame_functions: Vec<FnId>,
    nameless: Vec<(Ty, String)>,
    /// What each loop of each frame is so far known to change.
    changes: HashMap<(usize, Label), changes::Changes>,
    shapes: HashMap<Ty, Rc<shape::Shape>>,
    constants: HashMap<ConstId, Val>,
    /// The values that folded terms were made from.
    folded: HashMap<Term, Val>,
    meanings: HashMap<(unknown::Meaning, Vec<Sort>), Symbol>,
    bound_variables: HashMap<(usize, Ty), Term>,
    pointer_targets: Vec<FnId>,
}

impl<'a> Executor<'a> {
    fn new(context: Context<'a>, plan: Plan, function: FnId) -> Executor<'a> {
        Executor {
            unit: context.unit,
            context,
            plan,
            terms: Terms::default(),
            run: Run::default(),
            state: State::default(),
            frames: Vec::new(),
            declared: Vec::new(),
            jumps: Vec::new(),
            loose: Set::new(),
            detached: Set::new(),
            origin: None,
            pos: Default::default(),
            given: HashSet::default(),
            binders: Vec::new(),
            guards: Vec::new(),
            lemmas: Vec::new(),
            unfoldings: 0,
            recursion: 0,
            open_tests: 0,
            is_given: true,
            tracks_permutations: context.survey.summary(function).has(Feature::Permutation),
            unknowns: 0,
            applied_specs: Vec::new(),
            defining: None,
            power: None,
            frame_numbers: HashMap::default(),
            frame_functions: Vec::new(),
            nameless: Vec::new(),
            changes: HashMap::default(),
            shapes: HashMap::default(),
            constants: HashMap::default(),
            folded: HashMap::default(),
            meanings: HashMap::default(),
            bound_variables: HashMap::default(),
            pointer_targets: Vec::new(),
        }
    }

    fn root(&mut self, id: FnId) {
        let function = &self.unit.functions[id.0];
        let indices = Ty::Int(self.unit.usize()).range();
        self.run.element_indices = ["k", "l"].map(|name| self.terms.variable(name, indices.clone())).into();
        self.choose_unknown_constants();
        let params = function.params.iter().map(|param| &function.vars[param.0]);
        params.clone().for_each(|var| self.assume_size_if_generic(&var.ty));
        let args = params.map(|var| self.unknown(&var.ty, &var.name)).collect();
        self.in_frame(id, None, args, |this| {
            this.run.inputs = function.params.iter().map(|param| this.frame().entry[param].clone()).collect();
            this.run.named.extend(this.run.inputs.iter().flat_map(Val::leaves));
            this.enter_gate();
            let clauses: Vec<_> = function.requires.iter().map(|check| this.clause(&check.condition)).collect();
            this.run.before_requires = this.state.path;
            for (check, clause) in function.requires.iter().zip(clauses) {
                let claim = this.holds(clause);
                this.run.requires.push((check.id, claim));
                this.rely_on(clause);
            }
            (this.run.start, this.is_given) = (this.state.path, false);
            this.note_complexity(function);
            this.body(function);
            this.state = State::default();
            this.without_work(Self::define_specs);
        });
    }

    fn body(&mut self, function: &'a Function) {
        match &function.body {
            Body::Code(body) => self.code(body),
            Body::Spec { value, termination } => {
                for check in termination {
                    let clause = self.clause(&check.condition);
                    let claim = self.holds(clause);
                    self.owe(check.id, claim, false);
                }
                let is_defined = self.clause(&Expr::new(ExprKind::Defined(value.clone()), Ty::Bool)).value;
                self.run.answers.push((self.state.path, is_defined));
            }
            Body::Missing | Body::Foreign(_) | Body::Imported { .. } | Body::Opaque(_) => {}
        }
        for (_, state) in std::mem::take(&mut self.jumps) {
            if let Some(Val::Bool(result)) = state.cells.get(self.cell(function.result)) {
                self.run.answers.push((state.path, *result));
            }
        }
    }

    fn frame(&self) -> &Frame {
        self.frames.last().expect("a function is running")
    }

    fn function(&self) -> &'a Function {
        &self.unit.functions[self.frame().function.0]
    }

    fn owes(&self, obligation: Obligation) -> bool {
        self.is_establishing() || self.frame().debts.as_ref().is_none_or(|debts| debts.contains(&obligation))
    }

    fn cell(&self, var: VarId) -> Cell {
        Cell((self.frame().number as u64) << 32 | var.0 as u64)
    }

    fn new_cell(&mut self, ty: &Ty, name: String) -> Cell {
        self.nameless.push((ty.clone(), name));
        Cell(Cell::FIRST_NAMELESS.0 + self.nameless.len() as u64 - 1)
    }

    fn describe(&self, cell: Cell) -> (&Ty, &str, bool) {
        if let Some(index) = cell.0.checked_sub(Cell::FIRST_NAMELESS.0) {
            let (ty, name) = &self.nameless[index as usize];
            return (ty, name, !self.detached.contains(&cell));
        }
        let (frame, var) = ((cell.0 >> 32) as usize, cell.0 as u32 as usize);
        let var = &self.unit.functions[self.frame_functions[frame].0].vars[var];
        (&var.ty, &var.name, frame == 0 && !var.temporary)
    }

    fn cell_type(&self, cell: Cell) -> Ty {
        self.describe(cell).0.clone()
    }

    fn cell_name(&self, cell: Cell) -> String {
        self.describe(cell).1.to_owned()
    }

    /// Whether the source of the function that is being proven can name it.
    fn is_named(&self, cell: Cell) -> bool {
        self.describe(cell).2
    }
}
