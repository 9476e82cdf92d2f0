//! Code that the library calls back. Unless each function on the way is exact, Rust's may call it more or less often than
//! ours, and so what that code does decides the leeway.

use super::Lowerer;
use super::call::is_outlined;
use crate::instances::Leeway;
use crate::names::Def;
use crate::tree::BodyId;
use crate::types::{self, Head};
use std::rc::Rc;
use stipula_ir::*;

impl Lowerer<'_, '_> {
    /// Lowers a call of a value of this type.
    pub(super) fn calling_back(&mut self, callee: &types::Ty, call: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if !self.in_library() || self.is_pure() || self.is_librarys(callee) || !self.is_loose() {
            return call(self);
        }
        let (first_stmt, first_var, first_check) = (self.block.len(), self.out.vars.len(), self.out.checks.len());
        let (value, mut found) = (call(self), Leeway::None);
        for stmt in self.block.iter().skip(first_stmt) {
            stmt.visit(&mut |own| found = found.max(self.leeway_of_statement(own, first_var)));
        }
        self.allow(found);
        let checks = self.sites.iter().zip(&self.out.checks).skip(first_check).filter(|(_, info)| !info.is_given);
        self.program.instances[self.id.0].skippable.extend(checks.map(|(site, info)| (*site, info.kind)));
        value
    }

    /// That of the library's call of a written method. Each value is dropped once, whatever else Rust does.
    pub(super) fn leeway_of_method(&self, method: &Def) -> Leeway {
        let of = method.parent.and_then(|block| self.world.trait_of(block));
        let is_drop = of.is_some_and(|of| self.world.is_lang(of, "Drop"));
        if !is_drop && self.is_loose() { Leeway::Laws } else { Leeway::None }
    }

    /// The body of a `for` is the caller's own code, and what a closure of the library calls is judged by itself.
    fn is_librarys(&self, callee: &types::Ty) -> bool {
        match callee.peeled().head {
            Head::Closure(BodyId::Code(id), _) => self.world.def(id).is_library(),
            head => matches!(head, Head::Round(_)),
        }
    }

    /// Whether a function that is not exact lies between the unit's code and here. An outlined one is known only by its
    /// contract, which says nothing of its calls.
    fn is_loose(&self) -> bool {
        self.library_callers().any(|def| !self.program.is_exact(&def))
            && !self.library_callers().any(|def| is_outlined(&def))
    }

    /// Whether Rust would run the present iterator by its `fold`, and not by `next`.
    pub fn is_folding(&self) -> bool {
        const PASSING: [&str; 7] = ["Chain", "Cloned", "Copied", "Filter", "FilterMap", "Inspect", "Map"];
        let passes_it_on = |def: &Def| def.name() == "__each" && PASSING.contains(&self.program.owner(def));
        let mut callers = self.library_callers();
        callers.next().is_some_and(|own| own.name() == "__each")
            && callers.find(|def| !passes_it_on(def)).is_some_and(|def| def.name() == "fold")
    }

    /// Whether Rust would run the present iterator by its `try_fold`. Most adapters pass that on, and a `fold` of what is
    /// only borrowed is one too.
    pub fn is_trying(&self) -> bool {
        const TRYING: [&str; 8] = ["all", "any", "find", "find_map", "fold", "position", "try_fold", "try_for_each"];
        let decides = |def: Rc<Def>| match (self.program.owner(&def), def.name().trim_start_matches("__")) {
            ("Box" | "Zip", _) => Some(false),
            ("Filter" | "FilterMap" | "SkipWhile", "next" | "each") | ("String" | "", "extend") => Some(true),
            ("Result", "from_iter") => Some(true),
            (owner, name) => (owner == "Iterator" && TRYING.contains(&name)).then_some(true),
        };
        self.library_callers().find_map(decides).unwrap_or(false)
    }

    /// The functions of the library from here up to the unit's code.
    fn library_callers(&self) -> impl Iterator<Item = Rc<Def>> {
        let callers = std::iter::successors(self.frames.get(self.current), |frame| Some(&self.frames[frame.caller?]));
        callers.take_while(|frame| frame.is_library).filter_map(|frame| match frame.id {
            BodyId::Code(id) => Some(self.world.def(id)),
            _ => None,
        })
    }

    /// How it shows whether a statement has run, to code that has only the variables before `first_var`.
    fn leeway_of_statement(&self, stmt: &Stmt, first_var: usize) -> Leeway {
        match &stmt.kind {
            _ if stmt.targets().iter().any(|place| !is_local(place, first_var)) => Leeway::Results,
            StmtKind::Call { callee: Callee::Direct(id), args, .. } if self.tells_nothing(*id, args) => Leeway::None,
            StmtKind::Call { .. } => Leeway::Results,
            StmtKind::Check(check) if !self.out.checks[check.id.0].is_given => Leeway::Laws,
            StmtKind::Loop(repeat) if !matches!(repeat.head, LoopHead::Range(_)) => Leeway::Laws,
            _ => Leeway::None,
        }
    }

    /// Whether the prover learns only the result of a call: it changes nothing that is known, and has no check.
    fn tells_nothing(&self, callee: FnId, args: &[Expr]) -> bool {
        let (unit, instance) = (self.unit(), &self.program.instances[callee.0]);
        let is_lent =
            |arg: &Expr| unit.holds_mutable_borrow(&arg.ty) && !matches!(arg.ty.pointee(), Some(Ty::Opaque(_)));
        let is_librarys = instance.args.is_empty() && instance.def().is_some_and(|id| self.world.def(id).is_library());
        (is_librarys || matches!(unit.functions[callee.0].body, Body::Opaque(Supplier::Caller)))
            && !args.iter().any(is_lent)
    }
}

fn is_local(place: &Expr, first_var: usize) -> bool {
    match &place.kind {
        ExprKind::Var(var) => var.0 >= first_var,
        ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => {
            is_local(base, first_var)
        }
        _ => false,
    }
}
