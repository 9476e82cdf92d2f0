//! A routine is one C function to be.

use super::*;
use crate::interval::Interval;
use std::collections::{BTreeMap, BTreeSet};

/// The routines of a unit. A `Callee::Direct` or a `Call` holds an index into `routines`; a `FnPtr` still names a
/// function of the unit.
pub struct Program<'a> {
    pub unit: &'a Unit,
    /// Routine `n` is the body of function `n`; the others follow.
    pub routines: Vec<Routine>,
    /// For each function, the routine that checks its `requires` first. It may be the body.
    pub entries: Vec<FnId>,
}

impl Program<'_> {
    pub fn call_graph(&self) -> Graph {
        Graph::new(self.routines.iter().map(Routine::callees).collect())
    }

    /// Whether the unit's header declares a routine.
    pub fn is_exported(&self, routine: &Routine) -> bool {
        let Some(function) = self.unit.functions.get(routine.source.0) else { return false };
        if function.is_supplied() {
            return routine.role == Role::Foreign;
        }
        let is_offered =
            routine.role == Role::Main || (routine.role == Role::Unchecked && function.annotations.unchecked_entry);
        is_offered && function.access == Access::Entry
    }

    /// Whether a routine has a symbol that other files link to, or define.
    pub fn is_external(&self, routine: &Routine) -> bool {
        self.is_exported(routine) || matches!(routine.role, Role::Foreign | Role::Imported)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no code: the function runs only while compiling, or is a spec function and has instances.
    Absent,
    /// It bears the function's name.
    Main,
    /// The body, where the routine of the function's name checks the `requires` and then calls this.
    Unchecked,
    /// What Rust calls, where the routine of the function's name checks the invariants of private fields and then calls this.
    Trusting,
    /// A spec function. It reads its arguments and moves nothing.
    Spec,
    /// It copies or compares values of a type that contains itself. It comes from no function.
    Helper(Job, AdtId),
    /// A faster copy of another routine, for the compilers and machines that `stipula_tune.h` serves.
    Tuned(Tuning),
    /// Existing C.
    Foreign,
    /// An entry of another unit.
    Imported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Clone,
    Equal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tuning {
    /// The newest instructions for which it is worth compiling a version.
    pub instructions: Instructions,
    /// Its reference parameters are `restrict`.
    pub is_restricted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instructions {
    #[default]
    Baseline,
    /// Those that shift, rotate and count bits.
    Bits,
    Vectors,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub ty: Ty,
    /// The source does not know its name.
    pub temporary: bool,
    pub pos: Pos,
    /// It holds a shallow copy. It owns nothing, and storing in it moves nothing.
    pub is_view: bool,
    /// It is a constant that lives as long as the program.
    pub is_static: bool,
    /// What is proven of each value that it takes. A pass that gives it others must clear this.
    pub range: Option<Interval>,
}

impl Var {
    fn new(name: &str, ty: &Ty) -> Var {
        Var {
            name: name.into(),
            ty: ty.clone(),
            temporary: true,
            pos: Pos::default(),
            is_view: false,
            is_static: false,
            range: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// The function that it comes from.
    pub source: FnId,
    pub role: Role,
    pub vars: Vec<Var>,
    pub params: Vec<VarId>,
    pub result: Ty,
    pub body: Block,
    /// The quantified variables whose `high` bound is among their values.
    pub inclusive: BTreeSet<VarId>,
    /// The checks that need the heap by themselves. In a spec function, any id stands for its body.
    pub heap_checks: BTreeSet<CheckId>,
    /// The spec routines that each check calls.
    pub spec_calls: BTreeMap<CheckId, BTreeSet<FnId>>,
    /// It computes numbers too wide for the stack.
    pub has_heap_numbers: bool,
    /// The routine that runs in its place, where tuning is on.
    pub tuned: Option<FnId>,
    labels: usize,
}

impl Routine {
    /// With the function's variables and signature, and no body.
    pub fn new(source: FnId, function: &Function, role: Role) -> Routine {
        let var =
            |var: &stipula_ir::Var| Var { temporary: var.temporary, pos: var.pos, ..Var::new(&var.name, &var.ty) };
        Routine {
            source,
            role,
            vars: function.vars.iter().map(var).collect(),
            params: function.params.clone(),
            result: function.vars.get(function.result.0).map_or_else(Ty::unit, |result| result.ty.clone()),
            body: Vec::new(),
            inclusive: BTreeSet::new(),
            heap_checks: BTreeSet::new(),
            spec_calls: BTreeMap::new(),
            has_heap_numbers: false,
            tuned: None,
            labels: 0,
        }
    }

    pub fn var(&self, id: VarId) -> Expr {
        Expr::new(ExprKind::Var(id), self.vars[id.0].ty.clone())
    }

    pub fn temporary(&mut self, name: &str, ty: Ty) -> VarId {
        self.vars.push(Var::new(name, &ty));
        VarId(self.vars.len() - 1)
    }

    pub fn view(&mut self, name: &str, ty: Ty) -> VarId {
        let var = self.temporary(name, ty);
        self.vars[var.0].is_view = true;
        var
    }

    /// A label far from those that the front end gives out, which are small or near `u32::MAX`.
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label((1 << 30) + self.labels)
    }

    /// The symbol of a function that the runtime defines.
    pub fn runtime_symbol<'a>(&self, unit: &'a Unit) -> Option<&'a str> {
        unit.functions.get(self.source.0).filter(|_| self.role == Role::Foreign)?.runtime_symbol()
    }

    pub fn is_requires(&self, unit: &Unit, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Check(check)
            if check.function == self.source && unit.functions[self.source.0].checks[check.id.0].kind == CheckKind::Requires)
    }

    /// The routines that its statements call by name.
    pub fn callees(&self) -> BTreeSet<FnId> {
        let mut found = BTreeSet::new();
        self.visit(&mut |stmt| found.extend(stmt.kind.callee()));
        found
    }

    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Stmt)) {
        visit(&self.body, f);
    }
}
