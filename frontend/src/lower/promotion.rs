//! Promotion: rustc lets a shared borrow of a constant expression outlive its function, so that needs a constant in C.
//!
//! rustc's rule is about temporaries that are set once, to a constant. Ours is the same over our own temporaries, so it
//! does not matter which of them lowering happens to make. To promote more than rustc does is harmless. To promote less
//! would leave a pointer to the stack, so the typed tree is asked too, and where the two disagree the borrow is refused.

use super::Lowerer;
use crate::tree::{ExprId, ExprKind as Source};
use crate::types::Head;
use rustc_hash::FxHashMap;
use stipula_ir::*;

/// The most nodes that a value may come to when its temporaries are written out.
const MAX_NODES: usize = 1 << 22;

/// Where the lowering of an expression began.
#[derive(Clone, Copy)]
pub(super) struct Start {
    stmt: usize,
    pub var: VarId,
}

/// For each variable that some statements set: its value, or `None` if it may have several.
type Settings = FxHashMap<VarId, Option<Expr>>;

/// Whether a value names no variable.
pub(super) fn is_closed(value: &Expr) -> bool {
    !value.any(&mut |node| matches!(node.kind, ExprKind::Var(_)))
}

/// The value with no variable left in it. What a variable comes to takes the place of its setting.
fn written_out(value: &Expr, settings: &mut Settings) -> Option<Expr> {
    match &value.kind {
        ExprKind::Var(var) => {
            let whole = written_out(&settings.remove(var)??, settings).filter(|whole| !whole.exceeds(MAX_NODES));
            settings.insert(*var, whole.clone());
            whole
        }
        // That temporary has been refused promotion already.
        ExprKind::Borrow(place) if place.root().is_some() => None,
        _ => {
            let parts: Option<Vec<Expr>> = value.operands().into_iter().map(|it| written_out(it, settings)).collect();
            let mut parts = parts?.into_iter();
            Some(value.map(&mut |part| parts.next().unwrap_or_else(|| part.clone())))
        }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn start(&self) -> Start {
        Start { stmt: self.block.len(), var: VarId(self.out.vars.len()) }
    }

    /// The constant that an expression comes to, whatever else has happened since `start`.
    pub(super) fn promoted(&mut self, id: ExprId, value: &Expr, start: Start) -> Option<Expr> {
        if self.is_pure() || !self.live || self.has_failed() {
            return None;
        } else if is_closed(value) || self.in_library() {
            return self.promote(value);
        }
        let mut settings = Settings::default();
        self.note_settings(self.block.get(start.stmt..).unwrap_or_default(), &mut settings);
        settings.retain(|var, _| *var >= start.var && self.out.vars[var.0].temporary);
        let whole = written_out(value, &mut settings);
        if whole.is_none() && !self.program.instances[self.id.0].is_open() && self.is_constant(id) {
            let message = "Rust makes a constant of this borrowed value, and a unit cannot";
            self.error("unsupported-expression", message, "name it as a `const`, or put it in a variable first");
        }
        self.promote(&whole?)
    }

    fn note_settings(&self, stmts: &[Stmt], settings: &mut Settings) {
        // Nothing reads what has been dropped.
        for stmt in stmts.iter().filter(|stmt| !self.is_a_drop(stmt)) {
            let mut set = |var: VarId, value: Option<&Expr>| {
                settings.entry(var).and_modify(|known| *known = None).or_insert_with(|| value.cloned());
            };
            match &stmt.kind {
                StmtKind::Let(var, Some(value)) => set(*var, Some(value)),
                StmtKind::Assign(place, value) if let ExprKind::Var(var) = place.kind => set(var, Some(value)),
                StmtKind::Call { result: Some(var), .. } | StmtKind::Memory(MemoryOp::Clone(var, _)) => set(*var, None),
                StmtKind::Cell(access) => access.result.into_iter().for_each(|var| set(var, None)),
                _ => {}
            }
            changed_in_place(stmt).into_iter().for_each(|var| set(var, None));
            stmt.blocks().into_iter().for_each(|inner| self.note_settings(inner, settings));
        }
    }

    /// Whether an expression has a form that rustc promotes, as it does unless the value has a `Drop` or a cell.
    fn is_constant(&mut self, id: ExprId) -> bool {
        let (body, mut operands) = (self.body(), self.body().operands(id));
        let has_the_form = match &body[id].kind {
            Source::InlineConst(_) => return true,
            Source::Closure(index) => return body.closures[*index].captures.is_empty(),
            Source::Const(def, ..) => self.world.def(*def).constant().is_some_and(|own| own.storage.is_none()),
            Source::Literal { .. } | Source::Param(_) | Source::Function(_) | Source::DebugAssertions => true,
            Source::Record { .. } | Source::Field(..) | Source::Cast(_) | Source::Pointer(_) => true,
            Source::Array(_) | Source::Repeat(..) => body[id].ty.head == Head::Array,
            Source::Unsize(pointer) | Source::Deref(pointer) => body[*pointer].ty.pointee().is_some(),
            Source::Index(base, at) => body[*base].ty.head == Head::Array && body[*at].ty.is_integer(),
            Source::Neg(_) | Source::Not(_) | Source::Binary(..) | Source::Compare(..) => {
                operands.iter().all(|operand| body[*operand].ty.is_scalar())
            }
            Source::Call(callee, _) => match body[*callee].ty.head {
                Head::FnItem(def) => self.world.def(def).is_marked("promotable"),
                head => matches!(head, Head::Constructor(..)),
            },
            Source::Borrow(place) => body[id].ty.head == Head::Ref(Mutability::Shared) && self.is_placeless(*place),
            Source::Block(block) => {
                operands = block.tail.into_iter().collect();
                block.label.is_none()
            }
            _ => false,
        };
        has_the_form && operands.into_iter().all(|operand| self.is_constant(operand))
    }

    /// Whether no value of the type of a place, or of what that is part of, has a `Drop` or a cell.
    fn is_placeless(&mut self, id: ExprId) -> bool {
        match self.body()[id].kind {
            Source::Deref(_) => true,
            Source::Field(base, _) | Source::Index(base, _) => self.is_placeless(base),
            _ => {
                let ty = self.type_of(id);
                !self.may_have_effects(&ty)
            }
        }
    }

    /// A nameless constant for a value that needs no variable: a borrow of it may outlive the function.
    pub(super) fn promote(&mut self, value: &Expr) -> Option<Expr> {
        if !is_closed(value) || self.program.is_scaffolding(&value.ty) && self.in_library() {
            return None;
        }
        let computed = eval::constant_as_built(self.unit(), value, eval::COMPILE_TIME_FUEL);
        if computed == Err(eval::Stop::OutOfFuel) {
            let help = "put it in a variable first, and borrow that";
            self.error("limit", "this value is past the limit on the size of a constant", help);
        }
        let computed = computed.ok().filter(|computed| !self.holds_effects(computed, &value.ty))?;
        let is_unknown =
            value.any(&mut |node| matches!(node.kind, ExprKind::Const(id) if self.unit().consts[id.0].is_unknown));
        let (ty, pos, value) = (value.ty.clone(), self.pos(), computed);
        // The same place in the source is lowered again for a recursive function, and may be for another instance.
        let same =
            |old: &Const| -> bool { old.pos == pos && old.path.is_empty() && old.ty == ty && old.value == value };
        let consts = &mut self.program.unit.consts;
        let id = consts.iter().rposition(same).unwrap_or_else(|| {
            consts.push(Const {
                path: Vec::new(),
                ty: ty.clone(),
                value: value.clone(),
                is_unknown,
                is_static: false,
                public: false,
                docs: Vec::new(),
                pos,
            });
            consts.len() - 1
        });
        Some(Expr::new(ExprKind::Const(ConstId(id)), ty))
    }
}

/// The variables that a statement changes in part, or borrows mutably.
fn changed_in_place(stmt: &Stmt) -> Vec<VarId> {
    let is_whole = matches!(&stmt.kind, StmtKind::Assign(place, _) if matches!(place.kind, ExprKind::Var(_)));
    let mut changed: Vec<VarId> = stmt.targets().into_iter().filter(|_| !is_whole).filter_map(Expr::root).collect();
    for expr in stmt.exprs() {
        expr.visit(&mut |node| {
            if let (ExprKind::Borrow(place), Ty::Ref(Mutability::Mutable, _)) = (&node.kind, &node.ty) {
                changed.extend(place.root());
            }
        });
    }
    changed
}
