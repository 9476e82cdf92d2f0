//! The state of lowering one function, and the ways to add variables, statements and checks to it.

use super::drops::Owners;
use super::frame::Frame;
use super::loops::Round;
use crate::instances::{Code, Context, Program};
use crate::log::Checked;
use crate::tree::{self, LocalId};
use crate::world::World;
use rustc_hash::FxHashMap;
use std::mem;
use stipula_ir::*;
use stipula_syntax::Span;

/// A loop, a labelled block or an inlined call that is open.
pub(super) struct Exit {
    pub ty: Ty,
    /// Receives the value that it is left with.
    pub result: Option<VarId>,
    pub taken: bool,
    /// How many scopes of [`Owners`] lie around it.
    pub owners: usize,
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

pub(crate) struct Lowerer<'a, 'w> {
    pub program: &'a mut Program<'w>,
    pub world: &'w World,
    pub(super) id: FnId,
    /// Its site is the source that statements and checks are now made for.
    pub context: Context,
    /// The functions that this one is recursive with.
    pub(super) cycle: &'a [FnId],
    pub(super) out: Function,
    /// The source of each check.
    pub(super) sites: Vec<Span>,
    pub(super) library_checks: FxHashMap<CheckId, stipula_syntax::Name>,
    /// The checks that a capacity is not too large.
    pub(super) capacities: Vec<CheckId>,
    /// The checks of `claim!`s, which have the kind of an `assert!`.
    pub(super) claims: Vec<CheckId>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) frames: Vec<Frame>,
    pub(super) current: usize,
    /// For each variable: whether it can change after it is first given a value.
    pub(super) mutable: Vec<bool>,
    /// For each variable: whether inlining made it.
    pub(super) inlined: Vec<bool>,
    /// The variables before this one, and all that they point to, stay as they are until the inlined call returns.
    pub(super) frozen: usize,
    /// How many derived methods are being written around this place.
    pub(super) deriving: usize,
    /// How many calls have been inlined.
    pub(super) inlinings: usize,
    pub(super) block: Block,
    /// Whether control can reach the end of `block`. Dead code is dropped, with its checks.
    pub(super) live: bool,
    pub(super) exits: FxHashMap<Label, Exit>,
    pub(super) rounds: Vec<Round>,
    pub(super) owners: Owners,
    next_label: usize,
    /// In a clause: what is evaluated before the operand being lowered.
    pub(super) guards: Option<Vec<Prefix>>,
    /// The statements are those of a call in a clause, and will be made an expression.
    pub(super) is_for_clause: bool,
    /// The author's innermost source is a body that has been inlined, and so may have effects even within a clause.
    pub is_in_code: bool,
    /// The value of a constant is being made. What that borrows lives for ever, and rustc lets it drop nothing else.
    pub(super) in_constant: bool,
    /// How many scopes are open inside the current source statement.
    pub(super) depth: usize,
    /// Borrowed temporaries of those scopes, to be declared before the statement.
    pub(super) hoisted: Vec<VarId>,
    /// Each recursive call in a spec function, with its source.
    pub(super) recursive_calls: Vec<(Expr, Span)>,
}

impl<'a, 'w> Lowerer<'a, 'w> {
    pub(super) fn new(program: &'a mut Program<'w>, id: FnId, cycle: &'a [FnId]) -> Self {
        let header = program.unit.functions[id.0].clone();
        let body =
            if matches!(header.body, Body::Code(_) | Body::Spec { .. }) { Body::Missing } else { header.body.clone() };
        Lowerer {
            world: program.world,
            context: program.instances[id.0].context,
            in_constant: matches!(program.instances[id.0].code, Code::Value(..)),
            program,
            id,
            cycle,
            out: Function { vars: Vec::new(), checks: Vec::new(), body, ..header },
            sites: Vec::new(),
            library_checks: FxHashMap::default(),
            capacities: Vec::new(),
            claims: Vec::new(),
            errors: Vec::new(),
            frames: Vec::new(),
            current: 0,
            mutable: Vec::new(),
            inlined: Vec::new(),
            frozen: 0,
            deriving: 0,
            inlinings: 0,
            block: Vec::new(),
            live: true,
            exits: FxHashMap::default(),
            rounds: Vec::new(),
            owners: Owners::default(),
            next_label: 0,
            guards: None,
            is_for_clause: false,
            is_in_code: false,
            depth: 0,
            hoisted: Vec::new(),
            recursive_calls: Vec::new(),
        }
    }

    pub fn unit(&self) -> &Unit {
        &self.program.unit
    }

    pub fn in_clause(&self) -> bool {
        self.guards.is_some()
    }

    /// Whether what is lowered now will be part of a clause.
    pub fn is_pure(&self) -> bool {
        self.in_clause() || self.is_for_clause
    }

    pub fn usize(&self) -> Ty {
        Ty::Int(self.unit().usize())
    }

    pub fn pos(&self) -> Pos {
        self.world.pos(self.context.site)
    }

    pub fn error(&mut self, code: &'static str, message: impl Into<String>, help: &str) {
        self.errors.push(Diagnostic::error(code, self.pos(), message).help(help));
    }

    /// After a failure nothing more is lowered, as the types may be wrong.
    pub fn has_failed(&self) -> bool {
        self.program.failure.is_some()
    }

    pub fn checked<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|reported| self.program.failure.get_or_insert(reported)).ok()
    }

    pub fn temporary(&mut self, name: &str, ty: Ty) -> VarId {
        self.out.vars.push(Var { name: name.into(), ty, temporary: true, pos: self.pos() });
        self.mutable.push(false);
        self.inlined.push(self.in_library());
        VarId(self.out.vars.len() - 1)
    }

    /// Makes `var` the variable that the source calls `local`.
    pub(super) fn name(&mut self, var: VarId, local: LocalId) {
        let tree::Local { name, is_mutable, is_temporary, span, .. } = self.frame().body[local];
        let (ty, in_library) = (self.out.vars[var.0].ty.clone(), self.in_library());
        let pos = if in_library { self.pos() } else { self.world.pos(span) };
        self.out.vars[var.0] = Var { name: name.to_owned(), ty, temporary: is_temporary || in_library, pos };
        self.mutable[var.0] |= is_mutable;
        self.inlined[var.0] = in_library;
        let value = self.var(var);
        self.frame_mut().values.insert(local, value);
    }

    pub(super) fn variable(&mut self, local: LocalId) -> VarId {
        let ty = self.local_type(local);
        let var = self.temporary("", ty);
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

    /// A temporary that will be changed.
    pub fn store_mutable(&mut self, name: &str, value: Expr) -> Expr {
        let stored = self.store(name, value);
        stored.root().into_iter().for_each(|var| self.mutable[var.0] = true);
        stored
    }

    /// In a clause: a variable that holds the value.
    pub(super) fn bound(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.temporary(name, value.ty.clone());
        self.guards.iter_mut().for_each(|prefixes| prefixes.push(Prefix::Let(var, value.clone())));
        self.var(var)
    }

    /// Stands for the value of code that never finishes or has an error, and for what no code reads. It is never
    /// declared, so a function that does read it fails validation.
    pub fn nothing(&mut self, ty: &Ty) -> Expr {
        if ty.is_unit() {
            return Expr::unit();
        }
        let var = self.temporary("never", ty.clone());
        self.var(var)
    }

    pub fn stmt(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, pos: self.pos() }
    }

    pub fn emit(&mut self, kind: StmtKind) {
        if self.in_clause() {
            return self.refuse_effect();
        } else if !self.live {
            return;
        }
        let mut stmt = self.stmt(kind);
        self.place_borrowed_values(&mut stmt);
        let moves = self.moves_of(&stmt);
        use StmtKind::{Break, Continue, Return, Unreachable};
        self.live = !matches!(stmt.kind, Break(_) | Continue(_) | Return(_) | Unreachable);
        self.block.push(stmt);
        self.block.extend(moves);
    }

    pub(super) fn refuse_effect(&mut self) {
        let help = "a clause may only read, and count in numbers; say this in a `#[spec]` function";
        self.error("impure-clause", "a clause cannot use this, as it changes or allocates something", help);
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
        // What chooses between values may not borrow one, as it could not be stored ahead of the choice.
        let value = self.with_places(&value);
        self.depth -= 1;
        Scope { block: mem::replace(&mut self.block, outer), value, live: mem::replace(&mut self.live, was_live) }
    }

    /// Emits `if condition { .. }`.
    pub fn when(&mut self, condition: Expr, lower: impl FnOnce(&mut Self) -> Expr) {
        if condition.as_bool() != Some(false) {
            let then = self.scope(lower);
            self.emit(StmtKind::If(condition, then.block, Vec::new()));
        }
    }

    /// Lowers an expression of the clause language, with its guards around it.
    pub(super) fn guarded(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (outer, was_in_code) = (self.guards.replace(Vec::new()), self.is_in_code);
        self.is_in_code &= self.is_for_clause;
        let value = lower(self);
        self.is_in_code = was_in_code;
        guard_all(mem::replace(&mut self.guards, outer).unwrap_or_default(), value)
    }

    pub(super) fn label(&mut self) -> Label {
        self.next_label += 1;
        Label(self.next_label - 1)
    }

    /// Registers an obligation about the current source.
    pub(super) fn obligation(&mut self, kind: CheckKind, message: Option<&str>) -> CheckId {
        let (text, message) = (self.world.tokens.text(self.context.site), message.map(str::to_owned));
        self.out.checks.push(CheckInfo::new(kind, self.pos(), text, message));
        self.sites.push(self.context.site);
        let id = CheckId(self.out.checks.len() - 1);
        match self.frames.get(self.current).filter(|frame| frame.is_library).map(|frame| frame.id) {
            Some(crate::tree::BodyId::Code(def)) => self.library_checks.insert(id, self.world.def(def).name()),
            _ => self.library_checks.remove(&id),
        };
        id
    }

    /// Marks the bounds checks that `lower` makes as those of the operator `[]`.
    pub(super) fn indexing<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (first, is_written) = (self.out.checks.len(), !self.in_library());
        let result = lower(self);
        self.out.checks[first..].iter_mut().for_each(|info| info.is_indexing = is_written);
        result
    }

    /// Whether the library is taken at its word here.
    pub(super) fn trusts_library(&self) -> bool {
        self.in_library() && !self.world.settings.audits_library
    }

    /// Runs `lower`. In the library, the checks that it makes are facts for the prover.
    pub(super) fn stating<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (first, is_given) = (self.out.checks.len(), self.trusts_library());
        let result = lower(self);
        self.out.checks[first..].iter_mut().for_each(|info| info.is_given |= is_given);
        self.claims.extend((first..self.out.checks.len()).map(CheckId));
        result
    }

    /// That a `Vec` can have so many elements.
    pub fn require_capacity(&mut self, count: &Expr, element: &Ty) {
        let (first, most) = (self.out.checks.len(), Expr::int(self.unit().max_len(element), self.usize()));
        self.require(CheckKind::Panic, count.compare(CompareOp::Le, &most), Some("capacity overflow"));
        self.capacities.extend((first..self.out.checks.len()).map(CheckId).filter(|_| !self.is_for_clause));
    }

    /// That one more round can be counted.
    pub fn require_next_count(&mut self, count: &Expr) {
        let (first, is_remote) = (self.out.checks.len(), self.unit().pointer_bits >= 64);
        let has_next = super::fits(&count.exact(BinaryOp::Add, &super::literal(1, count)), self.unit().usize());
        self.require(CheckKind::Overflow, has_next, Some("more items than a `usize` counts"));
        self.out.checks[first..].iter_mut().for_each(|info| info.is_remote = is_remote);
    }

    /// Some value of a type that owns nothing, where that is easy to make.
    pub fn any_value(&self, ty: &Ty) -> Option<Expr> {
        Some(match ty {
            _ if self.is_owning(ty) => return None,
            Ty::Bool => Expr::bool(false),
            Ty::Float(_) => Expr::new(ExprKind::Float(0), ty.clone()),
            Ty::Array(element, _) => Expr::new(ExprKind::Repeat(self.any_value(element)?), ty.clone()),
            Ty::Tuple(_) | Ty::Adt(_) => super::record(
                ty,
                0,
                self.unit().fields(ty, 0).into_iter().map(|field| self.any_value(field)).collect::<Option<Vec<_>>>()?,
            ),
            _ => ty.is_integer().then(|| Expr::int(0, ty.clone()))?,
        })
    }

    /// In an open instance: a variable with a value of which nothing is known.
    pub fn unknown_value(&mut self, ty: &Ty) -> Expr {
        let about: Vec<crate::types::Ty> =
            vec![crate::types::Ty::plain(crate::types::Head::Number(self.unit().consts.len() as i128))];
        let id = self.program.unknown("_".to_owned(), &about, ty.clone(), Value::Missing, self.context.site);
        self.store_mutable("value", Expr::new(ExprKind::Const(id), ty.clone()))
    }

    /// The one way to say that an operation fails unless `condition` holds.
    pub fn require(&mut self, kind: CheckKind, condition: Expr, message: Option<&str>) {
        let is_known = self.frames.get(self.current).is_some_and(|frame| frame.is_unchecked);
        if is_known || (self.in_library() || self.is_pure()) && is_plainly_true(&condition) {
        } else if let Some(guards) = &mut self.guards {
            if guards.last() != Some(&Prefix::Guard(condition.clone())) {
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
        Prefix::Let(var, bound) if value.mentions(var) || super::fold::is_partial(&bound) => value.binding(var, &bound),
        Prefix::Let(..) => value,
    })
}

/// Whether a condition only compares literals, and holds.
fn is_plainly_true(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::And(left, right) => is_plainly_true(left) && is_plainly_true(right),
        _ => super::fold::folded(condition).as_bool() == Some(true),
    }
}
