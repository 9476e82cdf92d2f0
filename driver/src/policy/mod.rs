//! Turns verdicts into errors and warnings. An obligation that is merely unproven gets neither: its check stays.

mod annotations;
mod complexity;
mod examples;
mod obligations;

use crate::analysis::{Analysis, Obligation, Promise};
use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, FnId, Pos, Severity};

/// All that is to be said of a unit, in the order of the source; and the optional instances that are given up.
pub fn judge(analysis: &Analysis, solvers: &Solvers) -> (Vec<Diagnostic>, Vec<FnId>) {
    let mut policy = Policy { analysis, solvers, subjects: analysis.subjects(), found: Vec::new(), failed: Vec::new() };
    policy.obligations();
    policy.contradictions();
    Promise::ALL.into_iter().for_each(|promise| policy.promise(promise));
    policy.capabilities();
    policy.complexity();
    policy.examples();
    let mut found = policy.found;
    // The instances of a generic function share their source, and often their mistakes.
    found.sort_by(|a, b| (a.pos, a.code, &a.message).cmp(&(b.pos, b.code, &b.message)));
    found.dedup_by(|a, b| (a.pos, a.code, &a.message) == (b.pos, b.code, &b.message));
    let failing = analysis.calls.graph.gather(|id| if policy.failed.contains(&id) { vec![()] } else { Vec::new() });
    (found, analysis.unit.function_ids().filter(|id| !failing[id.0].is_empty()).collect())
}

/// An error that a proof would remove. With the solver off it is a warning, so that one source builds both ways.
pub fn wanting_proof(error: Diagnostic, solvers: &Solvers) -> Diagnostic {
    match solvers.options.enabled {
        true => error,
        false => {
            Diagnostic { severity: Severity::Warning, message: format!("not verified: {}", error.message), ..error }
        }
    }
}

struct Policy<'a> {
    analysis: &'a Analysis<'a>,
    solvers: &'a Solvers,
    subjects: Vec<FnId>,
    found: Vec<Diagnostic>,
    /// The optional instances that have an error.
    failed: Vec<FnId>,
}

impl Policy<'_> {
    /// Nothing is said of an optional instance, since its item has others or no callers outside.
    fn report(&mut self, of: FnId, diagnostic: Diagnostic) {
        match self.analysis.function(of).annotations.is_optional {
            true => self.failed.extend(diagnostic.is_error().then_some(of)),
            false => self.found.push(diagnostic),
        }
    }

    fn wants_proof(&self, code: &'static str, pos: Pos, message: String) -> Diagnostic {
        wanting_proof(Diagnostic::error(code, pos, message), self.solvers)
    }

    /// Adds how to get the solver, to an error that may be due to there being none.
    fn mind_missing_solver(&self, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.severity == Severity::Error && self.solvers.availability().is_err() {
            return diagnostic.note(format!("there is no solver; {}", Obligation::GET_A_SOLVER));
        }
        diagnostic
    }

    /// Only the unit's own source can be pointed at, so a place in another unit is told in words.
    fn point_at(&self, diagnostic: Diagnostic, pos: Pos, text: &str) -> Diagnostic {
        match self.analysis.unit.sources.get(pos.file as usize).filter(|_| !self.analysis.unit.is_own(pos)) {
            Some(source) => diagnostic.note(format!("{}:{}: {text}", source.file, pos.line)),
            None => diagnostic.label(pos, text),
        }
    }

    /// For each function, the one whose annotation binds it.
    fn bound_by(&self, promise: Promise) -> Vec<Option<FnId>> {
        let makers = self.subjects.iter().filter(|id| promise.made_by(self.analysis.function(**id)).is_some());
        self.analysis.calls.graph.reached_from(makers.copied())
    }

    /// Points at the annotation of `maker`, which binds the function `bound`.
    fn cite(&self, diagnostic: Diagnostic, annotation: Option<Pos>, maker: FnId, bound: FnId) -> Diagnostic {
        let name = |id: FnId| self.analysis.unit.function_name(id);
        let reach = if maker == bound { String::new() } else { format!(", and reaches `{}`", name(bound)) };
        let text = format!("`{}` promises this here{reach}", name(maker));
        annotation.into_iter().fold(diagnostic, |diagnostic, pos| self.point_at(diagnostic, pos, &text))
    }
}
