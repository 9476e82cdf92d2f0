//! The spec functions that nobody wrote: what a function means when a clause calls it, and the loops in such meanings.

use super::{Code, Context, Program, State};
use crate::log::Checked;
use stipula_ir::*;

impl Program<'_> {
    /// The function that has this definition. `numbered` puts its number into an expression.
    pub(crate) fn loop_function(
        &mut self,
        function: Function,
        context: Context,
        numbered: impl Fn(&Expr, FnId) -> Expr,
    ) -> Checked<FnId> {
        let Body::Spec { value, termination } = &function.body else { unreachable!("it is a spec function") };
        let (count, key) = (self.loops.len(), (value.clone(), termination[0].condition.clone()));
        let nth = *self.loops.entry(key).or_insert(count);
        let id = self.instance(Code::Loop(nth), Vec::new(), Context { is_twin: false, ..context })?;
        if nth == count {
            let termination = vec![Check { condition: numbered(&termination[0].condition, id), ..termination[0] }];
            let body = Body::Spec { value: numbered(value, id), termination };
            let annotations = Annotations { is_derived: true, ..Annotations::default() };
            self.unit.functions[id.0] = Function { body, annotations, ..function };
            (self.instances[id.0].state, self.instances[id.0].sites) = (State::Done, vec![context.site]);
        }
        Ok(id)
    }

    /// After each call of a function that clauses call too, says that it has given what they take it to mean.
    pub(super) fn link_meanings(&mut self) {
        let meaning = |id: FnId| {
            let (own, function) = (&self.instances[id.0], &self.unit.functions[id.0]);
            let Code::Item(def) = own.code else { return None };
            let meaning = *self.functions.get(&(Code::Meaning(def), own.args.clone(), own.context.owner, false))?;
            let is_unequal = |part: &Ty| part.is_sealed() || matches!(part, Ty::Float(_) | Ty::FnPtr(..));
            let is_kept = |var: &VarId| !self.unit.owns_heap(&function.vars[var.0].ty);
            let mut is_seen = matches!(function.body, Body::Code(_)) && !function.annotations.is_opaque;
            function.visit(&mut |stmt| is_seen &= !matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Call { .. }));
            let is_fit = !self.unit.reaches(function.return_type(), &is_unequal) && function.params.iter().all(is_kept);
            (is_fit && !is_seen && self.instances[meaning.0].errors.is_empty())
                .then(|| (meaning, self.is_stricter(meaning)))
        };
        let meanings: Vec<Option<(FnId, bool)>> = self.unit.function_ids().map(meaning).collect();
        for (function, instance) in self.unit.functions.iter_mut().zip(&mut self.instances) {
            let (Body::Code(body), false) = (&mut function.body, instance.context.is_twin) else { continue };
            crate::lower::after_each(body, &mut |stmt| {
                let StmtKind::Call { result: Some(result), callee: Callee::Direct(callee), args } = &stmt.kind else {
                    return None;
                };
                let ((meaning, is_stricter), ty) = (meanings[callee.0]?, &function.vars[result.0].ty);
                let meant = Expr::new(ExprKind::SpecCall(meaning, args.clone()), ty.clone());
                let same = Expr::new(ExprKind::Var(*result), ty.clone()).compare(CompareOp::Eq, &meant);
                let undefined = Expr::new(ExprKind::Defined(meant), Ty::Bool).negated();
                let info = CheckInfo::new(CheckKind::Assert, stmt.pos, "the call gives what it means".to_owned(), None);
                function.checks.push(CheckInfo { is_given: true, ..info });
                instance.sites.push(instance.context.site);
                let condition = if is_stricter { undefined.or(&same) } else { same };
                Some(StmtKind::Check(Check { id: CheckId(function.checks.len() - 1), condition }))
            });
        }
    }

    /// Whether a meaning may be undefined where its function returns: a quantifier looks at every value, and a loop stops.
    fn is_stricter(&self, meaning: FnId) -> bool {
        let (reached, mut found) = (self.unit.reference_graph().reached_from([meaning]), false);
        for (function, _) in self.unit.functions.iter().zip(reached).filter(|(_, from)| from.is_some()) {
            function.visit_exprs(&mut |node| found |= matches!(node.kind, ExprKind::Quantifier(_)));
        }
        found
    }
}
