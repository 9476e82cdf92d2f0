//! A routine is one C function to be, with its body still in the IR. Passes rewrite it with the tools here.

use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

/// The routines of a unit. A `Callee::Direct` or a `SpecCall` holds an index into `routines`; a `FnPtr` still names a
/// function of the unit.
pub struct Program<'a> {
    pub unit: &'a Unit,
    /// Routine `n` is the body of function `n`; the others follow.
    pub routines: Vec<Routine>,
    /// For each function, the routine that checks its `requires` first. It may be the body.
    pub entries: Vec<FnId>,
}

impl Program<'_> {
    /// Whether the unit's header declares a routine.
    pub fn is_exported(&self, routine: &Routine) -> bool {
        let function = &self.unit.functions[routine.source.0];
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
    /// A spec function. It reads its arguments and moves nothing.
    Spec,
    /// Existing C.
    Foreign,
    /// An entry of another unit.
    Imported,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// The function that it comes from, whose `checks` describe those in `body`. An id may occur more than once.
    pub source: FnId,
    pub role: Role,
    pub vars: Vec<Var>,
    pub params: Vec<VarId>,
    pub result: Ty,
    pub body: Block,
    /// Variables that hold a shallow copy. They own nothing, and storing in them moves nothing.
    pub views: BTreeSet<VarId>,
    /// Variables that took over a temporary, and so also hold values that the source never gives them.
    pub heirs: BTreeSet<VarId>,
    /// The quantified variables whose `high` bound is among their values.
    pub inclusive: BTreeSet<VarId>,
    /// The checks that need the heap by themselves. In a spec function, any id stands for its body.
    pub heap_checks: BTreeSet<CheckId>,
    /// The spec routines that each check calls.
    pub spec_calls: BTreeMap<CheckId, BTreeSet<FnId>>,
    /// It computes numbers too wide for the stack.
    pub has_heap_numbers: bool,
    pub tuning: crate::tune::Tuning,
    labels: usize,
}

impl Routine {
    /// With the function's variables and signature, and no body.
    pub fn new(source: FnId, function: &Function, role: Role) -> Routine {
        Routine {
            source,
            role,
            vars: function.vars.clone(),
            params: function.params.clone(),
            result: function.vars.get(function.result.0).map_or_else(Ty::unit, |result| result.ty.clone()),
            body: Vec::new(),
            views: BTreeSet::new(),
            heirs: BTreeSet::new(),
            inclusive: BTreeSet::new(),
            heap_checks: BTreeSet::new(),
            spec_calls: BTreeMap::new(),
            has_heap_numbers: false,
            tuning: Default::default(),
            labels: 0,
        }
    }

    pub fn var(&self, id: VarId) -> Expr {
        Expr::new(ExprKind::Var(id), self.vars[id.0].ty.clone())
    }

    pub fn temporary(&mut self, name: &str, ty: Ty) -> VarId {
        self.vars.push(Var { name: name.into(), ty, temporary: true, pos: Pos::default() });
        VarId(self.vars.len() - 1)
    }

    pub fn view(&mut self, name: &str, ty: Ty) -> VarId {
        let var = self.temporary(name, ty);
        self.views.insert(var);
        var
    }

    /// A label far from those that the front end gives out, which are small or near `u32::MAX`.
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label((1 << 30) + self.labels)
    }

    pub fn is_requires(&self, unit: &Unit, stmt: &Stmt) -> bool {
        let checks = &unit.functions[self.source.0].checks;
        matches!(&stmt.kind, StmtKind::Check(check) if checks[check.id.0].kind == CheckKind::Requires)
    }

    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Stmt)) {
        self.body.iter().for_each(|stmt| stmt.visit(f));
    }
}

/// Appends statements to a block, all at one position.
pub struct Builder<'a> {
    pub unit: &'a Unit,
    pub routine: &'a mut Routine,
    pub pos: Pos,
    pub out: Block,
}

impl<'a> Builder<'a> {
    pub fn new(unit: &'a Unit, routine: &'a mut Routine) -> Builder<'a> {
        let pos = unit.functions[routine.source.0].pos;
        Builder { unit, routine, pos, out: Vec::new() }
    }

    /// Replaces each statement of the routine, inner ones first, with what `f` builds.
    pub fn expand(&mut self, f: &mut dyn FnMut(&mut Builder<'a>, StmtKind)) {
        let body = std::mem::take(&mut self.routine.body);
        self.routine.body = self.expand_block(body, f);
    }

    fn expand_block(&mut self, block: Block, f: &mut dyn FnMut(&mut Builder<'a>, StmtKind)) -> Block {
        self.block(|builder| {
            for mut stmt in block {
                for inner in blocks_mut(&mut stmt.kind) {
                    *inner = builder.expand_block(std::mem::take(inner), f);
                }
                builder.pos = stmt.pos;
                f(builder, stmt.kind);
            }
        })
    }

    pub fn push(&mut self, kind: StmtKind) {
        self.out.push(Stmt { kind, pos: self.pos });
    }

    /// What `f` returns, and the statements that it builds.
    pub fn capture<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> (T, Block) {
        let outer = std::mem::take(&mut self.out);
        let value = f(self);
        (value, std::mem::replace(&mut self.out, outer))
    }

    pub fn block(&mut self, f: impl FnOnce(&mut Self)) -> Block {
        self.capture(f).1
    }

    pub fn declare(&mut self, var: VarId, value: Option<Expr>) -> Expr {
        self.push(StmtKind::Let(var, value));
        self.routine.var(var)
    }

    /// A new temporary that holds `value`, and owns what that owned.
    pub fn bind(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.routine.temporary(name, value.ty.clone());
        self.declare(var, Some(value))
    }

    /// A new temporary that holds a shallow copy of `value`.
    pub fn bind_view(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.routine.view(name, value.ty.clone());
        self.declare(var, Some(value))
    }

    pub fn assign(&mut self, place: &Expr, value: Expr) {
        self.push(StmtKind::Assign(place.clone(), value));
    }

    pub fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        let then = self.block(then);
        self.push(StmtKind::If(condition, then, Vec::new()));
    }

    pub fn size(&self, value: impl Into<BigInt>) -> Expr {
        Expr::int(value, Ty::Int(self.unit.usize()))
    }

    pub fn count_up(&mut self, counter: &Expr) {
        self.assign(counter, counter.binary(BinaryOp::Add, Overflow::Never, &Expr::int(1, counter.ty.clone())));
    }

    /// A loop that counts `var` up from `low`, and builds its body with its label.
    pub fn range(&mut self, var: VarId, low: Expr, high: Expr, body: impl FnOnce(&mut Self, Label)) {
        let label = self.routine.label();
        let body = self.block(|builder| body(builder, label));
        let inclusive = self.routine.inclusive.contains(&var);
        let range = Range { var, next: var, low, high, inclusive, reverse: false, step: self.size(1) };
        self.push(repeat(label, LoopHead::Range(range), body));
    }

    /// A loop over the indices below `len`.
    pub fn for_each(&mut self, len: Expr, body: impl FnOnce(&mut Self, Expr)) {
        let var = self.routine.temporary("i", len.ty.clone());
        let index = self.routine.var(var);
        self.range(var, self.size(0), len, |builder, _| body(builder, index));
    }
}

pub fn repeat(label: Label, head: LoopHead, body: Block) -> StmtKind {
    StmtKind::Loop(Box::new(Loop { label, name: None, invariants: Vec::new(), measure: None, head, body }))
}

pub fn blocks_mut(kind: &mut StmtKind) -> Vec<&mut Block> {
    match kind {
        StmtKind::If(_, then, otherwise) => vec![then, otherwise],
        StmtKind::Block(_, block) => vec![block],
        StmtKind::Loop(repeat) => match &mut repeat.head {
            LoopHead::While(before, _) => vec![before, &mut repeat.body],
            LoopHead::Range(_) => vec![&mut repeat.body],
        },
        _ => Vec::new(),
    }
}

/// As `Stmt::exprs`.
pub fn exprs_mut(kind: &mut StmtKind) -> Vec<&mut Expr> {
    use MemoryOp::*;
    match kind {
        StmtKind::Let(_, value) => value.iter_mut().collect(),
        StmtKind::Assign(place, value) => vec![place, value],
        StmtKind::Check(check) => vec![&mut check.condition],
        StmtKind::Call { callee: Callee::Pointer(target, _), args, .. } => [target].into_iter().chain(args).collect(),
        StmtKind::Call { args, .. } => args.iter_mut().collect(),
        StmtKind::Memory(Reverse(a) | Clone(_, a)) | StmtKind::If(a, ..) | StmtKind::Return(a) => vec![a],
        StmtKind::Memory(PushRepeated(a, b, c)) => vec![a, b, c],
        StmtKind::Memory(
            Swap(a, b) | Fill(a, b) | Copy(a, b) | Reserve(a, b) | Push(a, b) | Extend(a, b) | Truncate(a, b),
        ) => vec![a, b],
        StmtKind::Cell(access) => match &mut access.op {
            CellOp::Load | CellOp::BorrowMut => vec![&mut access.cell],
            CellOp::Store(value) | CellOp::Swap(value) | CellOp::Update(_, value) => vec![&mut access.cell, value],
            CellOp::CompareExchange { expected, new, .. } => vec![&mut access.cell, expected, new],
        },
        StmtKind::Loop(repeat) => {
            let head = match &mut repeat.head {
                LoopHead::While(_, condition) => vec![condition],
                LoopHead::Range(range) => vec![&mut range.low, &mut range.high, &mut range.step],
            };
            let invariants = repeat.invariants.iter_mut().map(|check| &mut check.condition);
            invariants.chain(repeat.measure.iter_mut().map(|measure| &mut measure.value)).chain(head).collect()
        }
        StmtKind::Block(..) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Unreachable => Vec::new(),
    }
}

/// Calls `f` on each statement, then on those inside it.
pub fn visit_mut(block: &mut [Stmt], f: &mut dyn FnMut(&mut StmtKind)) {
    for stmt in block {
        f(&mut stmt.kind);
        blocks_mut(&mut stmt.kind).into_iter().for_each(|inner| visit_mut(inner, f));
    }
}

/// Replaces each expression of each statement, at any depth.
pub fn map_exprs(block: &mut [Stmt], f: &mut dyn FnMut(&Expr) -> Expr) {
    visit_mut(block, &mut |kind| exprs_mut(kind).into_iter().for_each(|expr| *expr = f(expr)));
}

/// Calls `f` on each clause in the block, with the check that it belongs to.
pub fn map_clauses(block: &mut [Stmt], f: &mut dyn FnMut(CheckId, &Expr) -> Expr) {
    visit_mut(block, &mut |kind| match kind {
        StmtKind::Check(check) => check.condition = f(check.id, &check.condition),
        StmtKind::Loop(repeat) => {
            if let Some(measure) = &mut repeat.measure {
                measure.value = f(measure.non_negative, &measure.value);
            }
        }
        _ => {}
    });
}

/// Whether `test` holds of a statement of the block, at any depth.
pub fn contains(block: &[Stmt], test: &dyn Fn(&StmtKind) -> bool) -> bool {
    block.iter().any(|stmt| test(&stmt.kind) || stmt.blocks().into_iter().any(|inner| contains(inner, test)))
}
