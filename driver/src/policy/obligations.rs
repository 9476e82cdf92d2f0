//! What becomes of each obligation that is not proven. Each gets at most one diagnostic.

use super::Policy;
use crate::analysis::{Obligation, Promise};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

impl Policy<'_> {
    pub(super) fn obligations(&mut self) {
        let never_panics = self.bound_by(Promise::NeverPanics);
        let (mut missing, mut failed, mut broken, mut refuted) = (0, None, BTreeMap::new(), Vec::new());
        for obligation in self.subjects.iter().flat_map(|id| self.analysis.obligations(*id)).collect::<Vec<_>>() {
            let diagnostic = self
                .false_by_constants(&obligation)
                .or_else(|| self.unproven(&obligation, obligation.open()?, never_panics[obligation.function.0]));
            match obligation.open().filter(|open| open.counterexample.is_none()).map(|open| &open.cause) {
                _ if let Some(diagnostic) = diagnostic => self.report(obligation.function, diagnostic),
                Some(Cause::SolverMissing) => missing += 1,
                Some(Cause::SolverFailed(why)) => failed = failed.or_else(|| Some(why.clone())),
                Some(Cause::Internal(why)) => _ = broken.insert(obligation.function, why.clone()),
                None if obligation.is_panic() => refuted.push(obligation),
                _ => {}
            }
        }
        self.panics(refuted);
        self.solver_trouble(missing, failed);
        broken.into_iter().for_each(|(function, why)| self.internal_error(function, &why));
    }

    fn internal_error(&mut self, id: FnId, why: &str) {
        let (name, pos) = (self.analysis.unit.function_name(id), self.analysis.function(id).pos);
        let message = format!("the prover met an internal error in `{name}` ({why}), so checks stay at run time");
        self.found.push(Diagnostic::warning("internal", pos, message).help(Obligation::REPORT_THE_BUG));
    }

    fn solver_trouble(&mut self, unproven: usize, failure: Option<String>) {
        let pos = self.analysis.unit.pos;
        if unproven > 0 {
            let stay = if unproven == 1 { "1 check stays".into() } else { format!("{unproven} checks stay") };
            let message = format!("Z3 was not found, so {stay} at run time that it might have proven");
            let help =
                format!("{}; STIPULA_PROVE=0 builds without it, and without this warning", Obligation::GET_A_SOLVER);
            self.found.push(Diagnostic::warning("solver-missing", pos, message).help(help));
        }
        if let Some(why) = failure {
            let message = format!("the solver failed ({why}), so some checks stay at run time");
            self.found.push(Diagnostic::warning("solver-failed", pos, message).help(Obligation::GET_A_SOLVER));
        }
    }

    fn false_by_constants(&self, obligation: &Obligation) -> Option<Diagnostic> {
        if !self.analysis.constants[obligation.function.0].false_checks.contains(&obligation.check) {
            return None;
        }
        let (predicate, help) = match obligation.info.kind {
            CheckKind::CallSite => ("is false for these arguments", "pass arguments that meet it"),
            CheckKind::Division => ("is certain", "use a divisor that is not zero"),
            _ => ("is certain", "use an index below the length"),
        };
        let message = format!("{} {predicate}", obligation.subject());
        let mut error = Diagnostic::error("always-fails", obligation.info.pos, message).help(help);
        if self.analysis.function(obligation.function).path.iter().any(|segment| !segment.args.is_empty()) {
            error = error.note(format!("in `{}`", obligation.unit.function_name(obligation.function)));
        }
        Some(self.with_clause(error, obligation))
    }

    fn unproven(&self, obligation: &Obligation, open: &Open, never_panics: Option<FnId>) -> Option<Diagnostic> {
        let pos = obligation.info.pos;
        if obligation.is_boundary() {
            let is_checked = obligation.has_entry || obligation.info.kind != CheckKind::Requires;
            return (is_checked && !obligation.checkable).then(|| self.uncheckable(obligation).help(GIVE_BOUNDS));
        }
        let diagnostic = if !obligation.checkable {
            self.uncheckable(obligation).note(GIVE_BOUNDS)
        } else if obligation.is_spec_measure() {
            let message = format!("{}, so this spec function may never end", obligation.unproven());
            self.wants_proof("spec-may-not-end", pos, message)
        } else if obligation.unit.is_of_a_lemma(obligation.function, obligation.info) {
            self.wants_proof(
                "not-proven",
                pos,
                format!("{}, and a lemma has no code to check it", obligation.unproven()),
            )
        } else if let Some(maker) = never_panics {
            let promise = Promise::NeverPanics;
            let error =
                self.wants_proof(promise.code(), pos, format!("{} under `panics(never)`", obligation.unproven()));
            self.cite(error, promise.made_by(self.analysis.function(maker)), maker, obligation.function)
        } else if obligation.unit.strict {
            self.wants_proof("not-proven", pos, format!("{} in a `strict` unit", obligation.unproven()))
        } else {
            return self.confirmed(obligation, open).filter(|_| !obligation.is_panic());
        };
        Some(self.explain(diagnostic, obligation, open))
    }

    fn confirmed(&self, obligation: &Obligation, open: &Open) -> Option<Diagnostic> {
        let warning = Diagnostic::warning("counterexample", obligation.info.pos, obligation.refuted()?);
        let warning = warning.note("confirmed by running the function; the check stays at run time");
        Some(self.with_clause(warning, obligation).help(obligation.advice(open)))
    }

    /// One warning for each function that has been seen to panic, unless its docs say that it may.
    fn panics(&mut self, refuted: Vec<Obligation>) {
        let mut by_function: BTreeMap<Pos, Vec<(&Obligation, &Open, FnId)>> = BTreeMap::new();
        for obligation in &refuted {
            let Some((open, found)) = obligation.open().and_then(|it| Some((it, it.counterexample.as_ref()?))) else {
                continue;
            };
            let called = self.analysis.function(found.function);
            if !called.documents_panics() {
                by_function.entry(called.pos).or_default().push((obligation, open, found.function));
            }
        }
        for all in by_function.into_values() {
            let (first, open, called) = all[0];
            let others = all.iter().map(|own| (own.0.info.pos, own.0.info.kind)).collect::<BTreeSet<_>>().len() - 1;
            let Some(mut warning) = self.confirmed(first, open) else { continue };
            if others > 0 {
                let more = if others == 1 { "1 more check fails".into() } else { format!("{others} more checks fail") };
                warning = warning.note(format!("{more} in this function; `cargo stipula report` shows all"));
            }
            let name = self.analysis.unit.function_name(called);
            self.report(
                first.function,
                warning.note(format!("if it is meant to, give the docs of `{name}` a `# Panics` section")),
            );
        }
    }

    fn uncheckable(&self, obligation: &Obligation) -> Diagnostic {
        let message = format!("{} is neither proven nor checkable at run time", obligation.subject());
        self.wants_proof("uncheckable", obligation.info.pos, message)
    }

    fn explain(&self, diagnostic: Diagnostic, obligation: &Obligation, open: &Open) -> Diagnostic {
        let diagnostic = self.with_clause(diagnostic, obligation).help(obligation.advice(open));
        match obligation.refuted() {
            Some(failure) => diagnostic.note(format!("confirmed counterexample: {failure}")),
            None => open.hints.iter().fold(diagnostic, |diagnostic, (pos, hint)| self.point_at(diagnostic, *pos, hint)),
        }
    }

    fn with_clause(&self, diagnostic: Diagnostic, obligation: &Obligation) -> Diagnostic {
        let clause = obligation.clause_at().into_iter();
        clause.fold(diagnostic, |diagnostic, pos| self.point_at(diagnostic, pos, "required by this clause"))
    }

    pub(super) fn contradictions(&mut self) {
        for id in &self.subjects {
            let checks = self.analysis.proof.functions[id.0].contradiction.iter();
            let clauses: Vec<_> = checks.map(|check| &self.analysis.function(*id).checks[check.0]).collect();
            let Some((last, earlier)) = clauses.split_last() else { continue };
            let texts: Vec<_> = clauses.iter().map(|clause| format!("`{}`", clause.text)).collect();
            let name = self.analysis.unit.function_name(*id);
            let message = format!("no input meets the `requires` of `{name}`: {}", texts.join(" and "));
            let warning = Diagnostic::warning("contradictory-requires", last.pos, message)
                .note("every call fails, and all that is proven of the body is proven for no input")
                .help("weaken or remove a clause");
            let cite = |warning, clause: &&CheckInfo| self.point_at(warning, clause.pos, "together with this clause");
            self.found.push(earlier.iter().fold(warning, cite));
        }
    }
}

const GIVE_BOUNDS: &str = "a quantifier is checked by a loop, so give each variable bounds, as in `forall(|i: usize| i < a.len() ==> ..)`; \
    what reads a ghost has no check at all";
