//! The state of lowering one function, and the ways to add variables, statements and checks to it.

use crate::typed::{self, LocalId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::mem;
use stipula_ir::*;

/// What lowering reads of the rest of the program.
#[derive(Clone, Copy)]
pub(crate) struct Typed<'a> {
    pub functions: &'a [Option<typed::Function>],
    pub invariants: &'a BTreeMap<AdtId, typed::StructInvariant>,
    pub defaults: &'a BTreeMap<AdtId, usize>,
    /// The functions that this one is recursive with.
    pub cycle: &'a [FnId],
}

/// The meaning of the locals of the code being lowered: the function's own, or a callee's contract's.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub locals: &'a [typed::Local],
    pub values: FxHashMap<LocalId, Expr>,
    /// Each parameter as `old` sees it.
    pub on_entry: FxHashMap<LocalId, Expr>,
    pub in_old: bool,
}

impl<'a> Frame<'a> {
    pub fn new(locals: &'a [typed::Local], values: impl IntoIterator<Item = (LocalId, Expr)>) -> Frame<'a> {
        Frame { locals, values: values.into_iter().collect(), on_entry: FxHashMap::default(), in_old: false }
    }
}

/// A loop or labelled block that is open.
pub(super) struct Exit {
    /// Receives the value of a `break`.
    pub result: Option<Expr>,
    pub taken: bool,
}

/// Statements lowered apart from the current block, with their value.
pub(crate) struct Scope {
    pub block: Block,
    pub value: Expr,
    /// Whether control can reach its end. If not, `value` means nothing.
    pub live: bool,
}

/// In a clause, what stands for a statement.
#[derive(Clone, PartialEq)]
pub(super) enum Prefix {
    /// It must hold for what follows to be defined.
    Guard(Expr),
    Let(VarId, Expr),
}

pub(crate) struct Lowerer<'a> {
    pub unit: &'a mut Unit,
    pub typed: Typed<'a>,
    /// The source that statements and checks are now made for.
    pub pos: Pos,
    pub(super) out: Function,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) source: &'a typed::Function,
    pub(super) frame: Frame<'a>,
    /// For each variable: whether it can change after it is first given a value.
    pub(super) mutable: Vec<bool>,
    pub(super) block: Block,
    /// Whether control can reach the end of `block`. Dead code is dropped, with its checks.
    pub(super) live: bool,
    pub(super) exits: FxHashMap<Label, Exit>,
    /// Labels made here count down from the top, clear of the checker's.
    pub(super) next_label: usize,
    /// In a clause: what is evaluated before the operand being lowered.
    pub(super) guards: Option<Vec<Prefix>>,
    /// How many scopes are open inside the current source statement.
    pub(super) depth: usize,
    /// Borrowed temporaries of those scopes, to be declared before the statement.
    pub(super) hoisted: Vec<VarId>,
    /// Each recursive call in a spec function, with its position and the claim that its measure falls.
    pub(super) recursive_calls: Vec<(Expr, Pos, Expr)>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(unit: &'a mut Unit, typed: Typed<'a>, header: Function, source: &'a typed::Function) -> Self {
        Lowerer {
            unit,
            typed,
            pos: header.pos,
            out: Function { vars: Vec::new(), checks: Vec::new(), ..header },
            errors: Vec::new(),
            source,
            frame: Frame::new(&source.locals, []),
            mutable: Vec::new(),
            block: Vec::new(),
            live: true,
            exits: FxHashMap::default(),
            next_label: u32::MAX as usize,
            guards: None,
            depth: 0,
            hoisted: Vec::new(),
            recursive_calls: Vec::new(),
        }
    }

    pub fn in_clause(&self) -> bool {
        self.guards.is_some()
    }

    pub fn usize(&self) -> Ty {
        Ty::Int(self.unit.usize())
    }

    pub fn error(&mut self, code: &'static str, message: impl Into<String>, help: &str) {
        self.errors.push(Diagnostic::error(code, self.pos, message).help(help));
    }

    /// Runs `lower` for the source at `pos`.
    pub(super) fn at<T>(&mut self, pos: Pos, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.pos, pos);
        let result = lower(self);
        self.pos = outer;
        result
    }

    /// Runs `lower` with other locals in view.
    pub(super) fn within<T>(&mut self, frame: Frame<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.frame, frame);
        let result = lower(self);
        self.frame = outer;
        result
    }

    pub fn temporary(&mut self, name: &str, ty: Ty) -> VarId {
        self.out.vars.push(Var { name: name.into(), ty, temporary: true, pos: self.pos });
        self.mutable.push(false);
        VarId(self.out.vars.len() - 1)
    }

    /// Makes `var` the variable that the source calls `local`.
    pub(super) fn name(&mut self, var: VarId, local: LocalId) {
        let typed::Local { name, mutable, temporary, pos, .. } = &self.frame.locals[local.0];
        let ty = self.out.vars[var.0].ty.clone();
        self.out.vars[var.0] = Var { name: name.clone(), ty, temporary: *temporary, pos: *pos };
        self.mutable[var.0] |= *mutable;
        self.frame.values.insert(local, self.var(var));
    }

    pub(super) fn variable(&mut self, local: LocalId) -> VarId {
        let var = self.temporary("", self.frame.locals[local.0].ty.clone());
        self.name(var, local);
        var
    }

    pub fn var(&self, id: VarId) -> Expr {
        self.out.var(id)
    }

    /// Declares a temporary.
    pub fn declare(&mut self, name: &str, ty: Ty, value: Option<Expr>) -> Expr {
        let var = self.temporary(name, ty);
        self.emit(StmtKind::Let(var, value));
        self.var(var)
    }

    pub fn store(&mut self, name: &str, value: Expr) -> Expr {
        self.declare(name, value.ty.clone(), Some(value))
    }

    /// In a clause: a variable that holds the value.
    pub(super) fn bound(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.temporary(name, value.ty.clone());
        self.guards.iter_mut().for_each(|prefixes| prefixes.push(Prefix::Let(var, value.clone())));
        self.var(var)
    }

    /// Stands for the value of code that never finishes or has an error. It reaches no output.
    pub fn nothing(&mut self, ty: &Ty) -> Expr {
        if ty.is_unit() {
            return Expr::unit();
        }
        let var = self.temporary("never", ty.clone());
        self.var(var)
    }

    pub fn stmt(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, pos: self.pos }
    }

    pub fn emit(&mut self, kind: StmtKind) {
        if self.in_clause() {
            let help = "a clause may only read; compute this in the body";
            return self.error("impure-clause", "this operation changes or allocates something", help);
        }
        if self.live {
            use StmtKind::{Break, Continue, Return, Unreachable};
            self.live = !matches!(kind, Break(_) | Continue(_) | Return(_) | Unreachable);
            self.block.push(self.stmt(kind));
        }
    }

    pub fn assign(&mut self, place: &Expr, value: Expr) {
        self.emit(StmtKind::Assign(place.clone(), value));
    }

    /// Emits an operation on memory, and gives `()`.
    pub fn memory(&mut self, op: MemoryOp) -> Expr {
        self.emit(StmtKind::Memory(op));
        Expr::unit()
    }

    /// Lowers code that runs only sometimes.
    pub fn scope(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Scope {
        if self.in_clause() {
            return Scope { block: Vec::new(), value: self.guarded(lower), live: true };
        }
        let (outer, was_live) = (mem::take(&mut self.block), self.live);
        self.depth += 1;
        let value = lower(self);
        self.depth -= 1;
        Scope { block: mem::replace(&mut self.block, outer), value, live: mem::replace(&mut self.live, was_live) }
    }

    /// Emits `if condition { .. }`.
    pub fn when(&mut self, condition: Expr, lower: impl FnOnce(&mut Self) -> Expr) {
        let then = self.scope(lower);
        self.emit(StmtKind::If(condition, then.block, Vec::new()));
    }

    /// Lowers an expression of the clause language, with its guards around it.
    pub(super) fn guarded(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = self.guards.replace(Vec::new());
        let value = lower(self);
        guard_all(mem::replace(&mut self.guards, outer).unwrap_or_default(), value)
    }

    pub(super) fn label(&mut self) -> Label {
        self.next_label -= 1;
        Label(self.next_label)
    }

    /// Registers an obligation about the source at `self.pos`.
    pub(super) fn obligation(&mut self, kind: CheckKind, message: Option<&str>) -> CheckId {
        let (pos, message) = (self.pos, message.map(str::to_owned));
        self.out.checks.push(CheckInfo {
            kind,
            pos,
            text: self.unit.text(pos),
            callee: None,
            is_indexing: false,
            message,
        });
        CheckId(self.out.checks.len() - 1)
    }

    /// Marks the bounds checks that `lower` makes as those of the operator `[]`.
    pub(super) fn indexing<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.out.checks.len();
        let result = lower(self);
        self.out.checks[first..].iter_mut().for_each(|info| info.is_indexing = true);
        result
    }

    /// The one way to say that an operation fails unless `condition` holds.
    pub fn require(&mut self, kind: CheckKind, condition: Expr, message: Option<&str>) {
        if let Some(guards) = &mut self.guards {
            if !is_plainly_true(&condition) && guards.last() != Some(&Prefix::Guard(condition.clone())) {
                guards.push(Prefix::Guard(condition));
            }
        } else if self.live {
            let id = self.obligation(kind, message);
            self.emit(StmtKind::Check(Check { id, condition }));
        }
    }
}

/// `value`, defined only where all the guards hold. They are tried in order, with the bindings that are named later.
pub(super) fn guard_all(prefixes: Vec<Prefix>, value: Expr) -> Expr {
    prefixes.into_iter().rfold(value, |value, prefix| match prefix {
        Prefix::Guard(guard) => Expr::new(ExprKind::Guard(guard, value.clone()), value.ty.clone()),
        Prefix::Let(var, bound) if value.mentions(var) => value.binding(var, &bound),
        Prefix::Let(..) => value,
    })
}

/// Whether a condition only compares literals, and holds.
fn is_plainly_true(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Bool(value) => *value,
        ExprKind::And(left, right) => is_plainly_true(left) && is_plainly_true(right),
        ExprKind::Compare(op, left, right) => left.as_int().zip(right.as_int()).is_some_and(|(left, right)| match op {
            CompareOp::Ne => left != right,
            CompareOp::Lt => left < right,
            CompareOp::Le => left <= right,
            _ => false,
        }),
        _ => false,
    }
}
