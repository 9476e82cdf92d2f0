//! Shows that a loop ends, with no `decreases`. This is trusted.
//!
//! Variables are bounded by their types, so a loop ends if each round lowers a tuple of sums of them, in the order of a
//! dictionary.

use crate::logic::{Linear, Num, Term};
use crate::projection::helpful_forms;
use crate::session::Session;
use crate::symbolic::{Path, Variable, VariableKind};

const MAX_MEASURES: usize = 24;
/// Sums of two are tried among this many variables.
const MAX_PAIRED: usize = 4;
const MAX_TUPLE: usize = 4;

/// What a round adds to each likely measure of a loop.
pub fn changes(session: &mut Session, index: usize) -> Vec<Linear> {
    let (terms, run) = (&mut session.terms, &session.run);
    let repeat = &run.loops[index];
    let is_bounded = |it: &&Variable| it.kind == VariableKind::Number && terms.as_bool(it.guard) == Some(true);
    let variables: Vec<Variable> = repeat.variables[1..].iter().filter(is_bounded).copied().collect();
    let outcomes = repeat.back.map(|back| run.paths.decisions(repeat.head, back)).unwrap_or_default();
    let mut measures: Vec<Linear> =
        outcomes.iter().flat_map(|outcome| helpful_forms(terms, *outcome)).map(|form| form.negated()).collect();
    let heads: Vec<Linear> = variables.iter().map(|it| Linear::atom(it.head)).collect();
    let pairs = heads
        .iter()
        .take(MAX_PAIRED)
        .enumerate()
        .flat_map(|(at, x)| heads[..at].iter().flat_map(|y| [x.plus(y), x.minus(y)]));
    measures.extend(heads.iter().cloned().chain(pairs).flat_map(|sum| [sum.clone(), sum.negated()]));
    let mut changes = Vec::new();
    for measure in measures {
        let step = |it: &Variable| {
            Some(terms.linear(it.back).minus(terms.linear(it.head)).times(measure.coefficient(it.head)?))
        };
        let change = variables.iter().filter_map(step).fold(Linear::constant(Num::ZERO), |sum, step| sum.plus(&step));
        if change.as_constant().is_none_or(Num::is_negative) && !changes.contains(&change) {
            changes.push(change);
        }
    }
    changes.truncate(MAX_MEASURES);
    changes
}

/// Whether some tuple of the measures has fallen at the end of a round. Each part need not rise only where those before
/// it have stayed the same.
pub fn falls(session: &mut Session, path: Path, changes: &[Linear]) -> bool {
    let mut facts = session.facts(path);
    let mut claims = |change: &Linear| {
        [change.clone().shifted(&Num::ONE), change.clone(), change.negated()].map(|it| session.terms.at_most_zero(it))
    };
    let claims: Vec<[Term; 3]> = changes.iter().map(&mut claims).collect();
    for _ in 0..MAX_TUPLE {
        if claims.iter().any(|[falls, ..]| session.follows(&facts, *falls)) {
            return true;
        }
        let is_next = |[_, is_no_greater, is_no_less]: &&[Term; 3]| {
            session.follows(&facts, *is_no_greater) && !session.follows(&facts, *is_no_less)
        };
        let Some([_, _, is_no_less]) = claims.iter().find(is_next) else { break };
        facts.push(*is_no_less);
    }
    false
}
