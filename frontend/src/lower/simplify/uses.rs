//! Where each variable of a body is read and changed. Statements are numbered in the order of the text.

use super::super::Lowerer;
use super::super::order::address_inputs;
use stipula_ir::*;

#[derive(Clone, Default)]
pub(super) struct Use {
    /// Where it gets a new value, is moved from or is borrowed mutably, after its declaration.
    pub writes: Vec<usize>,
    pub reads: usize,
    /// The last place at which it is named. A loop that does not declare it names it up to its end.
    pub last: usize,
    pub is_in_a_loop: bool,
    pub is_borrowed: bool,
    /// It is assigned, or borrowed mutably.
    pub is_changed: bool,
    /// Where a `Let` declares it.
    pub declared: Option<usize>,
    scope: usize,
}

pub(super) struct Uses {
    pub of: Vec<Use>,
    /// Where something is changed that a reference may lead to.
    pub memory: Vec<usize>,
    /// The open loops: where each starts, and the variables from before that it names.
    loops: Vec<(usize, Vec<VarId>)>,
    at: usize,
}

impl Uses {
    pub fn find(lowerer: &Lowerer, block: &Block) -> Uses {
        let mut uses =
            Uses { of: vec![Use::default(); lowerer.out.vars.len()], memory: Vec::new(), loops: Vec::new(), at: 0 };
        uses.block(lowerer, block);
        uses.memory.extend(uses.of.iter().filter(|own| own.is_borrowed).flat_map(|own| own.writes.clone()));
        uses.memory.sort_unstable();
        uses
    }

    /// Each statement takes two numbers, and so does the end of a loop.
    fn block(&mut self, lowerer: &Lowerer, block: &Block) {
        for stmt in block {
            self.at += 2;
            if let StmtKind::Loop(_) = stmt.kind {
                self.loops.push((self.at, Vec::new()));
            }
            self.statement(lowerer, stmt);
            stmt.blocks().into_iter().for_each(|inner| self.block(lowerer, inner));
            if let StmtKind::Loop(_) = stmt.kind {
                // The test of a `while` may name what the statements before it declare.
                self.at += 2;
                stmt.exprs().into_iter().for_each(|expr| self.read(expr, self.at));
                let named = self.loops.pop().map(|(_, named)| named).unwrap_or_default();
                named.into_iter().for_each(|var| (self.of[var.0].last, self.of[var.0].is_in_a_loop) = (self.at, true));
            }
        }
    }

    fn statement(&mut self, lowerer: &Lowerer, stmt: &Stmt) {
        // An operation on memory reads its operands while it writes.
        let read_at = self.at + usize::from(matches!(stmt.kind, StmtKind::Memory(_) | StmtKind::Cell(_)));
        let declared = match &stmt.kind {
            StmtKind::Let(var, _) | StmtKind::Memory(MemoryOp::Clone(var, _)) => Some(*var),
            StmtKind::Call { result, .. } => *result,
            StmtKind::Cell(access) => access.result,
            StmtKind::Loop(repeat) => {
                if let LoopHead::Range(range) = &repeat.head {
                    Some(range.var)
                } else {
                    None
                }
            }
            _ => None,
        };
        if let Some(var) = declared {
            (self.of[var.0].scope, self.of[var.0].declared) =
                (self.at, matches!(stmt.kind, StmtKind::Let(..)).then_some(self.at));
        }
        match &stmt.kind {
            StmtKind::Loop(_) => return,
            StmtKind::Assign(place, value) => {
                let own_reads = place.root().map(|var| (var, self.of[var.0].reads));
                [place, value].into_iter().for_each(|expr| self.read(expr, read_at));
                // What a variable adds to itself is of no use unless something else reads it.
                own_reads.into_iter().for_each(|(var, reads)| self.of[var.0].reads = reads);
            }
            _ => stmt.exprs().into_iter().for_each(|expr| self.read(expr, read_at)),
        }
        for target in stmt.targets() {
            target.root().into_iter().for_each(|var| self.of[var.0].is_changed = true);
            self.write(target);
        }
        if let StmtKind::Call { args, .. } = &stmt.kind
            && args.iter().any(|arg| lowerer.lends_access(&arg.ty))
        {
            self.memory.push(self.at);
        }
        if !matches!(stmt.kind, StmtKind::Check(_) | StmtKind::If(..)) {
            let skipped = usize::from(matches!(stmt.kind, StmtKind::Assign(..)));
            stmt.exprs().into_iter().skip(skipped).for_each(|value| self.moved(lowerer, value));
        }
    }

    fn write(&mut self, place: &Expr) {
        match place.root() {
            Some(var) => self.of[var.0].writes.push(self.at),
            None => self.memory.push(self.at),
        }
    }

    fn moved(&mut self, lowerer: &Lowerer, value: &Expr) {
        match value.is_place() {
            _ if !lowerer.is_owning(&value.ty) => {}
            true => self.write(value),
            false => value.operands().into_iter().for_each(|part| self.moved(lowerer, part)),
        }
    }

    fn read(&mut self, expr: &Expr, at: usize) {
        expr.visit(&mut |node| match &node.kind {
            ExprKind::Var(var) => {
                let own = &mut self.of[var.0];
                (own.reads, own.last) = (own.reads + 1, own.last.max(at));
                self.loops
                    .iter_mut()
                    .find(|(start, _)| *start > own.scope)
                    .into_iter()
                    .for_each(|(_, named)| named.push(*var));
            }
            ExprKind::Borrow(place) if let Some(var) = place.root() => {
                let (own, is_mutable) = (&mut self.of[var.0], matches!(node.ty, Ty::Ref(Mutability::Mutable, _)));
                (own.is_borrowed, own.is_changed) = (true, own.is_changed || is_mutable);
                own.writes.extend(is_mutable.then_some(self.at));
            }
            _ => {}
        });
    }

    /// Whether a value is the same at each statement after `from`, up to `to`.
    pub fn is_steady(&self, lowerer: &Lowerer, value: &Expr, from: usize, to: usize) -> bool {
        let is_quiet =
            |writes: &[usize]| writes.get(writes.partition_point(|at| *at <= from)).is_none_or(|next| *next >= to);
        let all = |values: Vec<&Expr>| values.into_iter().all(|part| self.is_steady(lowerer, part, from, to));
        let params = &lowerer.out.params;
        match &value.kind {
            ExprKind::Var(var) => {
                let own = &self.of[var.0];
                is_quiet(&own.writes) && (!own.is_borrowed || !own.is_changed || is_quiet(&self.memory))
            }
            ExprKind::Len(sequence) if matches!(sequence.ty, Ty::Vec(_)) => all(vec![sequence]),
            ExprKind::Len(place) | ExprKind::Borrow(place) => all(address_inputs(place)),
            ExprKind::Deref(reference) => {
                let is_frozen = matches!((&reference.kind, &reference.ty), (ExprKind::Var(var), Ty::Ref(Mutability::Shared, _)) if params.contains(var) && !self.of[var.0].is_changed);
                is_frozen && !matches!(value.ty, Ty::Cell(_)) || is_quiet(&self.memory) && all(vec![reference])
            }
            _ => (is_quiet(&self.memory) || !lowerer.unit().follows_references(value)) && all(value.operands()),
        }
    }
}
