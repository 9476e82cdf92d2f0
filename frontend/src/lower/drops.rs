//! Runs each written `Drop` where Rust does. Freeing memory is the IR's own business, and needs none of this.
//!
//! A value whose type reaches a `Drop` is always in a variable that some scope *owns*. Each part of it that can be moved
//! out by itself has a flag, which says whether it is still there.

use super::{Lowerer, index};
use crate::instances::Code;
use crate::tree::{self, ExprId, ExprKind as Source, PatId};
use crate::types::Head;
use crate::world::World;
use rustc_hash::{FxHashMap, FxHashSet};
use stipula_ir::*;

/// The longest array whose elements a pattern may move out one by one.
const LONGEST_SPLIT: u64 = 32;

/// What ends with a scope.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Locals,
    Temporaries,
    Both,
    /// Nothing, unless a later operand leaves early: then the finished ones go before any temporary.
    Operands,
}

#[derive(Default)]
pub(super) struct Owners {
    scopes: Vec<(Holds, Vec<VarId>)>,
    parts: FxHashMap<VarId, Vec<Part>>,
    flags: FxHashSet<VarId>,
    /// The elements of arrays that have been moved out, wholly or in part.
    opened: Vec<Expr>,
    /// Tests, each of whether these flags hold on every way to it.
    certainties: FxHashMap<VarId, Vec<VarId>>,
    /// What the function starts with: the owned variables, and their flags.
    pub declarations: Block,
}

#[derive(Clone)]
struct Part {
    place: Expr,
    /// The variants that it is a field of are there.
    exists: Expr,
    flag: Expr,
}

impl Owners {
    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() || self.scopes.iter().all(|(_, vars)| vars.is_empty())
    }

    fn innermost(&self, holds: Holds) -> Option<usize> {
        self.scopes.iter().rposition(|(own, _)| *own == holds || *own == Holds::Both)
    }
}

fn is_within(place: &Expr, outer: &Expr) -> bool {
    place == outer
        || match (&place.kind, &outer.kind) {
            (ExprKind::Index(base, at), ExprKind::Window { base: whole, start, len }) if base == whole => at
                .as_int()
                .zip(start.as_int())
                .zip(len.as_int())
                .is_some_and(|((at, start), len)| start <= at && *at < start + len),
            (ExprKind::Field { base, .. } | ExprKind::Index(base, _), _) => is_within(base, outer),
            _ => false,
        }
}

/// By a path that leads to it with no type on the way, which `Self::Some` and `Alias::Some` have.
fn names_a_constructor(callee: &tree::Expr) -> bool {
    matches!(callee.ty.head, Head::Constructor(..))
        && matches!(callee.kind, Source::Function(tree::Use { form: tree::UseForm::Implied, .. }))
}

/// What a field or an element is part of.
fn whole(place: &Expr) -> Option<&Expr> {
    if let ExprKind::Field { base, .. } | ExprKind::Index(base, _) = &place.kind { Some(base) } else { None }
}

impl Lowerer<'_, '_> {
    pub(super) fn is_edition_2024(&self, id: ExprId) -> bool {
        !self.world.has_written_drops() || self.world.tokens.edition(self.frame().body[id].span) >= Edition::E2024
    }

    /// Runs `lower` in a scope. Its value leaves the scope before anything is dropped.
    pub(super) fn owning(&mut self, holds: Holds, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.owning_value(holds, |this| {
            let value = lower(this);
            let has_drops = this.owners.scopes.last().is_some_and(|(_, vars)| !vars.is_empty());
            if has_drops && this.live && !value.ty.is_unit() { this.store("value", value) } else { value }
        })
    }

    pub(super) fn owning_value<T>(&mut self, holds: Holds, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.owners.scopes.push((holds, Vec::new()));
        let result = lower(self);
        self.drop_innermost();
        self.owners.scopes.pop();
        result
    }

    /// Lowers one operand of several, while those before it wait.
    pub(super) fn after_operands<T>(&mut self, finished: &[Expr], lower: impl FnOnce(&mut Self) -> T) -> T {
        let is_owned = |var: &VarId| self.out.vars[var.0].temporary && self.owners.parts.contains_key(var);
        let vars =
            finished.iter().filter_map(|value| if let ExprKind::Var(var) = value.kind { Some(var) } else { None });
        let waiting = if self.owners.parts.is_empty() { Vec::new() } else { vars.filter(is_owned).collect() };
        self.owners.scopes.push((Holds::Operands, waiting));
        let result = lower(self);
        self.owners.scopes.pop();
        result
    }

    /// What the innermost scope owns so far.
    pub(super) fn owned_here(&self) -> Vec<VarId> {
        self.owners.scopes.last().map(|(_, vars)| vars.clone()).unwrap_or_default()
    }

    /// Has the first variables of the innermost scope dropped before its others.
    pub(super) fn drop_sooner(&mut self, count: usize) {
        self.owners.scopes.last_mut().into_iter().for_each(|(_, vars)| vars.rotate_left(count));
    }

    /// What the innermost scope of variables owns so far.
    pub(super) fn owned_by_the_block(&self) -> &[VarId] {
        self.owners.innermost(Holds::Locals).map_or(&[], |scope| &self.owners.scopes[scope].1)
    }

    /// Drops the variables that are still there, the last first.
    pub(super) fn drop_all(&mut self, vars: Vec<VarId>) {
        if self.live && !self.is_pure() && !self.in_constant {
            vars.into_iter().rev().for_each(|var| self.drop_place(&self.var(var)));
        }
    }

    /// Drops what the innermost scope owns so far.
    pub(super) fn drop_innermost(&mut self) {
        self.drop_down_to(self.owners.depth().saturating_sub(1));
    }

    /// Drops what all but the outermost `depth` scopes own, the last first.
    pub(super) fn drop_down_to(&mut self, depth: usize) {
        if !self.owners.parts.is_empty() {
            self.drop_all(self.owners.scopes[depth..].iter().flat_map(|(_, vars)| vars.clone()).collect());
        }
    }

    /// Declares a variable that is dropped with the innermost scope of a kind.
    pub(super) fn own(&mut self, var: VarId, holds: Holds) {
        self.owners.declarations.push(self.stmt(StmtKind::Let(var, None)));
        self.track(var, self.owners.innermost(holds), false);
    }

    pub(super) fn own_param(&mut self, var: VarId) {
        self.track(var, self.owners.innermost(Holds::Locals), true);
    }

    fn track(&mut self, var: VarId, scope: Option<usize>, is_there: bool) {
        let mut places = Vec::new();
        self.split(&self.var(var), Expr::bool(true), false, &mut places);
        let part = |(place, exists): (Expr, Expr)| {
            let flag = self.temporary(&format!("has_{}", self.out.vars[var.0].name), Ty::Bool);
            self.owners.flags.insert(flag);
            (self.mutable[flag.0], self.inlined[flag.0]) = (true, true);
            self.owners.declarations.push(self.stmt(StmtKind::Let(flag, Some(Expr::bool(is_there)))));
            Part { place, exists, flag: self.var(flag) }
        };
        let parts = places.into_iter().map(part).collect();
        self.owners.parts.insert(var, parts);
        self.mutable[var.0] = true;
        scope.into_iter().for_each(|scope| self.owners.scopes[scope].1.push(var));
    }

    /// What a `Box` holds can be moved out too. That within another stays whole, as a type may contain itself.
    fn split(&self, place: &Expr, exists: Expr, is_boxed: bool, parts: &mut Vec<(Expr, Expr)>) {
        let variants = match &place.ty {
            ty if !self.program.needs_drop(ty) => return,
            Ty::Tuple(_) => 1,
            Ty::Adt(id) if self.unit().adts[id.0].origin == Origin::Box => {
                let content = self.unboxed(place);
                return if is_boxed {
                    parts.push((content, exists))
                } else {
                    self.split(&content, exists, true, parts)
                };
            }
            Ty::Adt(id) if !self.program.has_own_drop(&place.ty) => self.unit().adts[id.0].variants.len(),
            Ty::Array(_, len) if *len <= LONGEST_SPLIT => {
                return (0..*len).for_each(|at| {
                    self.split(&index(place, &Expr::int(at, self.usize())), exists.clone(), is_boxed, parts)
                });
            }
            _ => return parts.push((place.clone(), exists)),
        };
        for variant in 0..variants {
            let exists = exists.and(&self.has_variant(place, variant));
            (0..self.unit().fields(&place.ty, variant).len())
                .for_each(|field| self.split(&self.field(place, variant, field), exists.clone(), is_boxed, parts));
        }
    }

    /// The value, in a temporary if it has a `Drop`.
    pub(super) fn owned(&mut self, value: Expr) -> Expr {
        let is_owned = |var: VarId| {
            self.out.vars[var.0].temporary
                && !self.inlined[var.0]
                && self
                    .owners
                    .innermost(Holds::Temporaries)
                    .is_some_and(|scope| self.owners.scopes[scope].1.contains(&var))
        };
        match value.kind {
            _ if self.is_pure() || !self.live => {
                self.refuse_drop_in_clause(&value.ty);
                value
            }
            // A `ManuallyDrop` takes its content over at once.
            ExprKind::Record(_, ref parts) if !self.program.needs_drop(&value.ty) => {
                if parts.iter().any(|part| self.program.needs_drop(&part.ty)) {
                    self.store("kept", value)
                } else {
                    value
                }
            }
            _ if !self.program.needs_drop(&value.ty) => value,
            ExprKind::Var(var) if is_owned(var) => value,
            _ => self.owned_anew(value),
        }
    }

    /// A clause runs no `Drop`, so a function that it calls may own none, nor have the library own one of the author's.
    pub(super) fn refuse_drop_in_clause(&mut self, ty: &Ty) {
        let is_authors = |part: &Ty| {
            self.program.has_own_drop(part) && self.program.def_of(part).is_none_or(|def| !def.is_library())
        };
        let counts = || !self.in_library() || self.is_in_code && self.unit().holds(ty, &is_authors);
        if self.is_for_clause && !self.in_clause() && self.program.needs_drop(ty) && counts() {
            self.error(
                "impure-clause",
                "a clause calls this, and cannot run the `Drop` of a value",
                "take the value by `&`",
            );
        }
    }

    /// Runs `lower` on a value, which is dropped as soon as that ends.
    pub(super) fn consuming(&mut self, value: Expr, lower: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        if !self.program.needs_drop(&value.ty) || self.is_pure() {
            return lower(self, value);
        }
        self.owning(Holds::Both, |this| {
            let own = this.owned_anew(value);
            lower(this, own)
        })
    }

    pub(super) fn owned_anew(&mut self, value: Expr) -> Expr {
        self.owned_by(value, self.owners.innermost(Holds::Temporaries))
    }

    fn owned_by(&mut self, value: Expr, scope: Option<usize>) -> Expr {
        let var = self.temporary("value", value.ty.clone());
        self.inlined[var.0] = false;
        self.owners.declarations.push(self.stmt(StmtKind::Let(var, None)));
        self.track(var, scope, false);
        self.assign(&self.var(var), value);
        self.var(var)
    }

    /// The place of the value of an expression.
    pub(super) fn owned_temporary(&mut self, id: ExprId, value: Expr) -> Expr {
        match self.frame_mut().extended.remove(&id) {
            Some(scope) => self.owned_by(value, Some(scope)),
            None => self.owned(value),
        }
    }

    /// Finds the temporaries that Rust keeps for as long as the variables of a `let`.
    pub(super) fn extend_temporaries(&mut self, pat: PatId, value: ExprId) {
        /// What `extends` keeps whatever it borrows. What is only part of a kept place does not.
        fn search(tree: (&World, &tree::Body), id: ExprId, is_kept: bool, extends: bool, found: &mut Vec<ExprId>) {
            let (world, body) = tree;
            let is_made_by_a_call = || {
                ["Vec", "RangeInclusive"].iter().any(|name| body[id].ty.adt().is_some_and(|id| world.is_lang(id, name)))
            };
            found.extend(is_kept.then_some(id));
            let parts = match &body[id].kind {
                Source::Borrow(place) => return search(tree, *place, is_kept || extends, extends, found),
                Source::Field(base, _) | Source::Index(base, _) | Source::Deref(base) if is_kept => {
                    return search(tree, *base, true, extends && body[id].is_implicit, found);
                }
                Source::Record { .. } | Source::Array(_) if is_made_by_a_call() => return,
                Source::Record { fields, .. } => fields.iter().map(|(_, value)| *value).collect(),
                Source::Array(_) | Source::Cast(_) | Source::Unsize(_) => body.operands(id),
                Source::Call(callee, args) if names_a_constructor(&body[*callee]) => args.clone(),
                Source::Block(block) => block.tail.into_iter().collect(),
                Source::If(_, then, otherwise) => [*then].into_iter().chain(*otherwise).collect(),
                Source::Match(_, arms) => arms.iter().map(|arm| arm.body).collect(),
                _ => return,
            };
            parts.into_iter().filter(|_| extends).for_each(|part| search(tree, part, false, true, found));
        }
        if let Some(scope) = self.owners.innermost(Holds::Locals).filter(|_| self.world.has_written_drops()) {
            let (body, mut found) = (self.body(), Vec::new());
            search((self.world, &body), value, super::pattern::borrow(&body, pat).is_some(), true, &mut found);
            self.frame_mut().extended.extend(found.into_iter().map(|id| (id, scope)));
        }
    }

    pub(super) fn settle_flags(&self, body: &mut Block) {
        if !self.owners.flags.is_empty() {
            super::simplify::flags::settle(body, &self.owners.flags, &self.owners.certainties);
        }
    }

    /// Whether a statement drops a part of a variable, if that is still there.
    pub(super) fn is_a_drop(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::If(test, ..) if test.root().is_some_and(|var| self.owners.flags.contains(&var)))
    }

    fn parts_within(&self, place: &Expr) -> Vec<Part> {
        let all = place.root().and_then(|var| self.owners.parts.get(&var));
        all.into_iter().flatten().filter(|part| is_within(&part.place, place)).cloned().collect()
    }

    /// What must follow a statement to keep the flags true.
    pub(super) fn moves_of(&mut self, stmt: &Stmt) -> Block {
        let (mut moved, mut set): (Vec<&Expr>, Vec<(Part, bool)>) = (Vec::new(), Vec::new());
        match &stmt.kind {
            _ if self.owners.parts.is_empty() => return Vec::new(),
            StmtKind::Let(_, Some(value)) | StmtKind::Assign(_, value) | StmtKind::Memory(MemoryOp::Push(_, value)) => {
                moved.push(value)
            }
            StmtKind::Call { args, .. } => moved.extend(args),
            StmtKind::Cell(access) => {
                moved.extend(access.operands().into_iter().skip(usize::from(!matches!(access.op, CellOp::Load))))
            }
            _ => {}
        }
        while let Some(value) = moved.pop() {
            match &value.kind {
                ExprKind::Record(_, parts) | ExprKind::Array(parts) => moved.extend(parts),
                _ if !self.program.needs_drop(&value.ty) => {}
                _ => {
                    let (parts, is_owned) = (
                        self.parts_within(value),
                        value.root().is_some_and(|var| self.owners.parts.contains_key(&var)),
                    );
                    if parts.is_empty() && is_owned && !self.in_library() {
                        self.error(
                            "unsupported-expression",
                            "moving this part out of a value with a `Drop` is not supported in a unit",
                            "move the whole into a variable first",
                        );
                    }
                    for part in &parts {
                        let around = std::iter::successors(Some(&part.place), |place| whole(place));
                        let elements =
                            around.filter(|place| whole(place).is_some_and(|all| matches!(all.ty, Ty::Array(..))));
                        let is_opened = |element: &&Expr| whole(element).is_some_and(|all| !is_within(all, value));
                        self.owners.opened.extend(elements.filter(is_opened).cloned());
                    }
                    set.extend(parts.into_iter().map(|part| (part, false)));
                }
            }
        }
        if let StmtKind::Assign(place, _) = &stmt.kind {
            set.extend(self.parts_within(place).into_iter().map(|part| (part, true)));
        }
        set.into_iter().map(|(part, is_there)| self.stmt(StmtKind::Assign(part.flag, Expr::bool(is_there)))).collect()
    }

    /// A copy of a value, which leaves that where it is.
    pub(super) fn duplicate(&mut self, place: &Expr) -> Expr {
        let copy = self.temporary("copy", place.ty.clone());
        self.inlined[copy.0] = false;
        self.block.extend(self.live.then(|| self.stmt(StmtKind::Let(copy, Some(place.clone())))));
        self.var(copy)
    }

    /// `place = value`
    pub(super) fn overwrite(&mut self, place: &Expr, value: Expr) {
        let place = if self.program.needs_drop(&place.ty) { self.hold_place(place) } else { place.clone() };
        self.drop_place(&place);
        self.assign(&place, value);
    }

    fn drop_place(&mut self, place: &Expr) {
        let parts = self.parts_within(place);
        if parts.is_empty() {
            return self.drop_value(place);
        }
        let opened: Vec<Expr> = self.owners.opened.iter().filter_map(whole).cloned().collect();
        let array_of = |part: &Part| {
            let around = std::iter::successors(Some(&part.place), |own| whole(own));
            around.filter(|own| opened.contains(own) && is_within(own, place)).last().cloned()
        };
        for run in parts.chunk_by(|first, second| array_of(first) == array_of(second)) {
            match array_of(&run[0]) {
                Some(array) if let Ty::Array(_, len) = array.ty => self.drop_opened(&array, len, run),
                _ => run.iter().for_each(|part| self.drop_part(part)),
            }
        }
    }

    fn drop_part(&mut self, Part { place, exists, flag }: &Part) {
        self.when(flag.clone(), |this| {
            this.assign(flag, Expr::bool(false));
            this.either(exists.clone(), &Ty::unit(), |this, is_there| {
                if is_there {
                    this.drop_value(place);
                }
                Expr::unit()
            })
        });
    }

    /// Where an element may be gone, rustc cuts the array at each that is ever moved, and drops the last piece first.
    fn drop_opened(&mut self, array: &Expr, len: u64, parts: &[Part]) {
        let elements: Vec<Expr> = (0..len).map(|at| index(array, &Expr::int(at, self.usize()))).collect();
        let is_whole = |element: &Expr| !self.owners.opened.contains(element);
        let pieces: Vec<&[Expr]> = elements.chunk_by(|first, second| is_whole(first) && is_whole(second)).collect();
        let is_certain = self.temporary("is_whole", Ty::Bool);
        self.owners.certainties.insert(is_certain, parts.iter().filter_map(|part| part.flag.root()).collect());
        self.either(self.var(is_certain), &Ty::unit(), |this, is_certain| {
            match is_certain {
                true => parts.iter().for_each(|part| this.drop_part(part)),
                false => pieces.iter().rev().copied().flatten().for_each(|element| this.drop_place(element)),
            }
            Expr::unit()
        });
    }

    /// Runs the `Drop`s of a place that has all its parts.
    pub fn drop_value(&mut self, place: &Expr) {
        match &place.ty {
            ty if !self.program.needs_drop(ty) || self.is_pure() || !self.live => {}
            Ty::Adt(id) => {
                let Some(source) = self.program.source_of(&place.ty).cloned() else { return };
                let mut fields = self.unit().adts[id.0].variants.iter().flat_map(|variant| &variant.fields);
                match self.program.object_behind(&source).is_some()
                    || fields.any(|field| self.program.needs_drop(&field.ty))
                {
                    true => _ = self.call_instance(Code::Drop, vec![source], vec![place.borrow(Mutability::Mutable)]),
                    false => self.drop_whole(place, &source),
                }
            }
            Ty::Tuple(fields) => (0..fields.len()).for_each(|field| self.drop_value(&self.field(place, 0, field))),
            Ty::Cell(content) => {
                let lent = self.cell(place, CellOp::BorrowMut, Some((**content).clone().borrowed(Mutability::Mutable)));
                self.drop_value(&lent.pointee());
            }
            _ => self.count_up(self.len(place), |this, at| this.drop_value(&index(place, at))),
        }
    }

    /// The `drop` of a struct or an enum, and then those of its fields.
    pub(super) fn drop_whole(&mut self, place: &Expr, source: &crate::types::Ty) {
        let Ty::Adt(id) = place.ty else { return };
        if let Some(object) = self.program.object_behind(source) {
            self.by_object(place, &object, &Ty::unit(), |this, known| {
                known.map(|(own, _)| this.drop_value(&own)).map_or_else(Expr::unit, |()| Expr::unit())
            });
            return;
        } else if self.program.has_own_drop(&place.ty) {
            self.call_trait(("ops::Drop", "drop"), vec![source.clone()], vec![place.borrow(Mutability::Mutable)]);
        }
        self.by_variant(place, self.unit().adts[id.0].variants.len(), &Ty::unit(), |this, variant| {
            (0..this.unit().fields(&place.ty, variant).len())
                .for_each(|field| this.drop_value(&this.field(place, variant, field)));
            Expr::unit()
        });
    }

    /// An operation on a cell that no other thread can reach, with the type of what it gives.
    pub fn cell(&mut self, cell: &Expr, op: CellOp, gives: Option<Ty>) -> Expr {
        self.access(cell, op, AccessKind::Plain, gives)
    }

    pub fn access(&mut self, cell: &Expr, op: CellOp, kind: AccessKind, gives: Option<Ty>) -> Expr {
        let result = gives.map(|ty| self.temporary("content", ty));
        self.emit(StmtKind::Cell(Box::new(CellAccess { result, cell: cell.clone(), op, kind })));
        result.map_or_else(Expr::unit, |result| self.var(result))
    }
}
