//! Traversals, and the questions that they answer.

use crate::*;
use std::collections::BTreeSet;

impl Expr {
    /// The same node over other operands, which `f` makes from the present ones, left to right.
    pub fn map(&self, f: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        use ExprKind::*;
        let kind = match &self.kind {
            Bool(_) | Int(..) | Float(_) | Bytes(_) | Var(_) | Const(_) | FnPtr(_) | Old(_) => return self.clone(),
            Deref(a) => Deref(f(a)),
            Borrow(a) => Borrow(f(a)),
            Field { base, variant, field } => Field { base: f(base), variant: *variant, field: *field },
            Index(a, b) => Index(f(a), f(b)),
            Window { base, start, len } => Window { base: f(base), start: f(start), len: f(len) },
            Len(a) => Len(f(a)),
            IsVariant(a, variant) => IsVariant(f(a), *variant),
            Record(variant, fields) => Record(*variant, fields.iter().map(f).collect()),
            Array(elements) => Array(elements.iter().map(f).collect()),
            Repeat(a) => Repeat(f(a)),
            Unary(op, a) => Unary(*op, f(a)),
            Binary(op, overflow, a, b) => Binary(*op, *overflow, f(a), f(b)),
            Compare(op, a, b) => Compare(*op, f(a), f(b)),
            Fits(a, int) => Fits(f(a), *int),
            Cast(overflow, a) => Cast(*overflow, f(a)),
            Not(a) => Not(f(a)),
            And(a, b) => And(f(a), f(b)),
            Or(a, b) => Or(f(a), f(b)),
            If(a, b, c) => If(f(a), f(b), f(c)),
            Guard(a, b) => Guard(f(a), f(b)),
            Let(var, a, b) => Let(*var, f(a), f(b)),
            Defined(a) => Defined(f(a)),
            SpecCall(callee, args) => SpecCall(*callee, args.iter().map(f).collect()),
            Permutation(a, b) => Permutation(f(a), f(b)),
            Quantifier(old) => {
                let mut binder = |old: &Binder| -> Binder {
                    Binder { var: old.var, low: old.low.as_ref().map(&mut *f), high: old.high.as_ref().map(&mut *f) }
                };
                let binders = old.binders.iter().map(&mut binder).collect();
                Quantifier(crate::Quantifier { all: old.all, binders, body: f(&old.body) })
            }
        };
        Expr::new(kind, self.ty.clone())
    }

    /// The operands, left to right.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Bool(_) | Int(..) | Float(_) | Bytes(_) | Var(_) | Const(_) | FnPtr(_) | Old(_) => Vec::new(),
            Deref(a) | Borrow(a) | Field { base: a, .. } | Len(a) | IsVariant(a, _) | Repeat(a) => vec![a],
            Unary(_, a) | Fits(a, _) | Cast(_, a) | Not(a) | Defined(a) => vec![a],
            Index(a, b) | Binary(_, _, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => vec![a, b],
            Guard(a, b) | Let(_, a, b) | Permutation(a, b) => vec![a, b],
            Window { base: a, start: b, len: c } | If(a, b, c) => vec![a, b, c],
            Record(_, all) | Array(all) | SpecCall(_, all) => all.iter().collect(),
            Quantifier(quantifier) => {
                let bounds = quantifier.binders.iter().flat_map(|binder| binder.low.iter().chain(&binder.high));
                bounds.chain([&quantifier.body]).collect()
            }
        }
    }

    /// Whether `test` holds of this node or one below it.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    /// Calls `f` on this node, then on those below it.
    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Expr)) {
        f(self);
        for operand in self.operands() {
            operand.visit(f);
        }
    }

    /// Whether it has more than `limit` nodes. No more than that many are visited.
    pub fn exceeds(&self, limit: usize) -> bool {
        let mut seen = 0;
        self.any(&mut |_| {
            seen += 1;
            seen > limit
        })
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.any(&mut |node| matches!(node.kind, ExprKind::Var(named) if named == var))
    }

    /// The same expression with `value` in place of a variable.
    pub fn substituted(&self, var: VarId, value: &Expr) -> Expr {
        match self.kind {
            ExprKind::Var(found) if found == var => value.clone(),
            _ => self.map(&mut |operand| operand.substituted(var, value)),
        }
    }

    /// The variable that a place is a part of, unless a reference lies between them.
    pub fn root(&self) -> Option<VarId> {
        match &self.kind {
            ExprKind::Var(var) => Some(*var),
            ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => base.root(),
            _ => None,
        }
    }
}

impl MemoryOp {
    pub fn operands(&self) -> Vec<&Expr> {
        use MemoryOp::*;
        match self {
            Reverse(a) | Clone(_, a) => vec![a],
            Swap(a, b) | Fill(a, b) | Copy(a, b) | Reserve(a, b) | Push(a, b) | Extend(a, b) | Truncate(a, b) => {
                vec![a, b]
            }
            PushRepeated(a, b, c) => vec![a, b, c],
        }
    }

    /// The places that it changes.
    pub fn targets(&self) -> Vec<&Expr> {
        match self {
            MemoryOp::Swap(a, b) => vec![a, b],
            MemoryOp::Clone(..) => Vec::new(),
            _ => vec![self.operands()[0]],
        }
    }
}

impl CellAccess {
    /// The cell, then the values.
    pub fn operands(&self) -> Vec<&Expr> {
        match &self.op {
            CellOp::Load | CellOp::BorrowMut => vec![&self.cell],
            CellOp::Store(value) | CellOp::Swap(value) | CellOp::Update(_, value) => vec![&self.cell, value],
            CellOp::CompareExchange { expected, new, .. } => vec![&self.cell, expected, new],
        }
    }
}

impl Stmt {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StmtKind::If(_, then, otherwise) => vec![then, otherwise],
            StmtKind::Block(_, block) => vec![block],
            StmtKind::Loop(repeat) => match &repeat.head {
                LoopHead::While(before, _) => vec![before, &repeat.body],
                LoopHead::Range(_) => vec![&repeat.body],
            },
            _ => Vec::new(),
        }
    }

    /// Its own expressions, a loop's clauses too, but not those of the blocks inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Let(_, value) => value.iter().collect(),
            StmtKind::Assign(place, value) => vec![place, value],
            StmtKind::Check(check) => vec![&check.condition],
            StmtKind::Call { callee: Callee::Pointer(target, _), args, .. } => {
                [target].into_iter().chain(args).collect()
            }
            StmtKind::Call { args, .. } => args.iter().collect(),
            StmtKind::Memory(op) => op.operands(),
            StmtKind::Cell(access) => access.operands(),
            StmtKind::If(value, ..) | StmtKind::Return(value) => vec![value],
            StmtKind::Loop(repeat) => {
                let head = match &repeat.head {
                    LoopHead::While(_, condition) => vec![condition],
                    LoopHead::Range(range) => vec![&range.low, &range.high, &range.step],
                };
                let invariants = repeat.invariants.iter().map(|check| &check.condition);
                invariants.chain(repeat.measure.iter().map(|measure| &measure.value)).chain(head).collect()
            }
            StmtKind::Block(..) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Unreachable => Vec::new(),
        }
    }

    /// The places that it writes by itself, and not through a call.
    pub fn targets(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Assign(place, _) => vec![place],
            StmtKind::Memory(op) => op.targets(),
            StmtKind::Cell(access) if !matches!(access.op, CellOp::Load) => vec![&access.cell],
            _ => Vec::new(),
        }
    }

    /// The function that it calls by name.
    pub fn callee(&self) -> Option<FnId> {
        if let StmtKind::Call { callee: Callee::Direct(callee), .. } = self.kind { Some(callee) } else { None }
    }

    /// Its own obligations, but not those of the blocks inside it.
    pub fn checks(&self) -> Vec<CheckId> {
        match &self.kind {
            StmtKind::Check(Check { id, .. }) | StmtKind::Call { callee: Callee::Pointer(_, id), .. } => vec![*id],
            StmtKind::Loop(repeat) => {
                let measure = repeat.measure.iter().flat_map(|measure| [measure.non_negative, measure.falls]);
                repeat.invariants.iter().map(|check| check.id).chain(measure).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Calls `f` on this statement, then on those inside it.
    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Stmt)) {
        f(self);
        for stmt in self.blocks().into_iter().flatten() {
            stmt.visit(f);
        }
    }
}

impl Function {
    /// Calls `f` on every statement, in order.
    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Stmt)) {
        if let Body::Code(block) = &self.body {
            block.iter().for_each(|stmt| stmt.visit(f));
        }
    }

    /// Calls `f` on every expression node of the contract and the body.
    pub fn visit_exprs<'a>(&'a self, f: &mut dyn FnMut(&'a Expr)) {
        self.requires.iter().chain(&self.ensures).for_each(|check| check.condition.visit(f));
        if let Body::Spec { value, .. } = &self.body {
            value.visit(f);
        }
        self.visit(&mut |stmt| stmt.exprs().into_iter().for_each(|expr| expr.visit(f)));
    }

    /// The variables that are assigned after they are declared, in whole or in part, or that are borrowed mutably.
    /// What is written through a reference is no change to the variable that holds it.
    pub fn changed_variables(&self) -> BTreeSet<VarId> {
        let mut changed = self.mutably_borrowed();
        self.visit(&mut |stmt| changed.extend(stmt.targets().into_iter().filter_map(Expr::root)));
        changed
    }

    /// The variables of which all or a part is borrowed mutably.
    pub fn mutably_borrowed(&self) -> BTreeSet<VarId> {
        let mut borrowed = BTreeSet::new();
        self.visit_exprs(&mut |expr| {
            if let (ExprKind::Borrow(place), Ty::Ref(Mutability::Mutable, _)) = (&expr.kind, &expr.ty) {
                borrowed.extend(place.root());
            }
        });
        borrowed
    }

    /// The functions that its statements call by name.
    pub fn callees(&self) -> BTreeSet<FnId> {
        let mut found = BTreeSet::new();
        self.visit(&mut |stmt| found.extend(stmt.callee()));
        found
    }

    /// The functions that it calls, takes a pointer to, or names in a clause.
    pub fn references(&self) -> BTreeSet<FnId> {
        let mut found = self.callees();
        self.visit_exprs(&mut |expr| {
            if let ExprKind::FnPtr(callee) | ExprKind::SpecCall(callee, _) = expr.kind {
                found.insert(callee);
            }
        });
        found
    }
}

impl Const {
    pub fn pointer_targets(&self) -> Vec<FnId> {
        let (mut found, mut waiting) = (Vec::new(), vec![&self.value]);
        while let Some(value) = waiting.pop() {
            match value {
                Value::Fn(target) => found.push(*target),
                _ => waiting.extend(value.parts().iter().filter(|part| !matches!(part, Value::Int(_)))),
            }
        }
        found
    }
}

impl Unit {
    /// Whether a node reads what the references in its operands point to, with no `Deref` to show it.
    pub fn follows_references(&self, node: &Expr) -> bool {
        let holds_one = |operand: &Expr| self.holds(&operand.ty, &|part| part.pointee().is_some());
        matches!(node.kind, ExprKind::Compare(..) | ExprKind::Permutation(..) | ExprKind::SpecCall(..))
            && node.operands().into_iter().any(holds_one)
    }

    /// Whether a clause can be evaluated at run time: every quantifier in it, and in the spec functions that it
    /// reaches, has its bounds. One that cannot has no code, so it is true only if it is proven.
    pub fn is_checkable(&self, clause: &Expr) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![clause];
        let mut bounded = true;
        while let Some(expr) = pending.pop() {
            expr.visit(&mut |node| match &node.kind {
                ExprKind::Quantifier(quantifier) => {
                    bounded &= quantifier.binders.iter().all(|binder| binder.low.is_some() && binder.high.is_some());
                }
                ExprKind::Defined(_) => bounded = false,
                ExprKind::Field { base, .. } => bounded &= !self.is_ghost(&base.ty),
                ExprKind::Compare(_, value, _) | ExprKind::Permutation(value, _) if !value.ty.is_scalar() => {
                    bounded &= !self.reaches(&value.ty, &|part| self.is_ghost(part));
                }
                ExprKind::SpecCall(callee, _) if seen.insert(*callee) => {
                    if let Body::Spec { value, .. } = &self.functions[callee.0].body {
                        pending.push(value);
                    }
                }
                _ => {}
            });
        }
        bounded
    }

    /// Whether running a function may read an unknown constant. A constant that it computes is then unknown too.
    pub fn depends_on_unknowns(&self, function: FnId) -> bool {
        let (mut seen, mut pending, mut found) = (BTreeSet::from([function]), vec![function], false);
        while let Some(function) = pending.pop().map(|id| &self.functions[id.0]) {
            function.visit_exprs(&mut |expr| {
                found |= matches!(expr.kind, ExprKind::Const(id) if self.consts[id.0].is_unknown);
            });
            pending.extend(function.references().into_iter().filter(|next| seen.insert(*next)));
        }
        found
    }

    /// The functions to which the unit makes a pointer, in code or in a constant.
    pub fn pointer_targets(&self) -> BTreeSet<FnId> {
        let mut found: BTreeSet<FnId> = self.consts.iter().flat_map(Const::pointer_targets).collect();
        for function in &self.functions {
            function.visit_exprs(&mut |expr| {
                if let ExprKind::FnPtr(target) = expr.kind {
                    found.insert(target);
                }
            });
        }
        found
    }

    /// The graph of [`Function::references`], and of the pointers in the constants that each function names.
    pub fn reference_graph(&self) -> Graph {
        let in_constants: Vec<Vec<FnId>> = self.consts.iter().map(Const::pointer_targets).collect();
        let has_any = in_constants.iter().any(|targets| !targets.is_empty());
        let references = |function: &Function| {
            let mut found = function.references();
            if has_any {
                function.visit_exprs(&mut |expr| {
                    if let ExprKind::Const(id) = expr.kind {
                        found.extend(&in_constants[id.0]);
                    }
                });
            }
            found
        };
        Graph::new(self.functions.iter().map(references).collect())
    }

    /// For each function all of whose calls are in view, its callers; for any other, none. Such a function is
    /// *enclosed*: a check in it need hold only where it is called. `references` is [`Unit::reference_graph`].
    pub fn enclosing_callers(&self, references: &Graph, with_entries: bool) -> Vec<Vec<FnId>> {
        let pointer_targets = self.pointer_targets();
        let callers = |id: FnId| -> Vec<FnId> {
            let function = &self.functions[id.0];
            let is_private = (with_entries || function.access == Access::Internal) && !pointer_targets.contains(&id);
            let is_enclosed = is_private
                && !function.annotations.is_opaque
                && !function.annotations.is_drop
                && matches!(function.body, Body::Code(_))
                && !references.is_recursive(id);
            let callers = references.callers(id).iter().copied();
            callers.filter(|caller| is_enclosed && !self.functions[caller.0].annotations.compile_time).collect()
        };
        self.function_ids().map(callers).collect()
    }
}
