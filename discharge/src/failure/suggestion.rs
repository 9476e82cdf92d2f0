//! Finds a simple `requires` with which an obligation is proven.

use crate::attempt::Attempt;
use crate::infer::strongest;
use crate::logic::{Linear, Node, Sort, Term, Terms};
use crate::projection::{Inequalities, conjuncts, helpful_forms, is_modest};
use crate::session::Session;
use crate::symbolic::{Goal, Obligation, Val};
use rustc_hash::FxHashSet;

const MAX_TRIED: usize = 8;
const MAX_GOALS: usize = 8;
/// A clause with more terms than this is not simple.
const MAX_SIZE: usize = 12;

pub fn suggest(attempt: &mut Attempt, obligation: Obligation) -> Option<Term> {
    let open = attempt.open.iter().map(|open| &open.goal).filter(|goal| goal.obligation == obligation);
    let goals: Vec<Goal> = open.cloned().collect();
    let session = &mut attempt.session;
    if goals.len() > MAX_GOALS || goals.iter().any(|goal| goal.unknown_target.is_some()) {
        return None;
    }
    let inputs: FxHashSet<Term> = session.run.inputs.iter().flat_map(Val::leaves).collect();
    let mut clauses = Vec::new();
    for goal in &goals {
        let facts = session.facts(goal.path);
        for part in conjuncts(&session.terms, goal.claim) {
            if !session.follows(&[&facts[..], &clauses].concat(), part) {
                let mut candidates = candidates(session, &inputs, goal, &facts, part).into_iter().take(MAX_TRIED);
                let helps = |clause: &Term| {
                    would_prove(session, &facts, *clause, part, goal) && leaves_choice(session, *clause)
                };
                clauses.push(candidates.find(helps)?);
            }
        }
    }
    let clauses = strongest(&session.terms, &clauses);
    let (requires, never) = (session.terms.and(clauses), session.terms.bool(false));
    let on_entry = [session.facts(session.run.start), vec![requires]].concat();
    let is_simple = session.terms.as_bool(requires).is_none() && session.terms.subterms(&[requires]).len() <= MAX_SIZE;
    (is_simple && !session.follows(&on_entry, never)).then_some(requires)
}

/// A clause that proves an operation safe by making sure that it is never reached is no help.
fn would_prove(session: &mut Session, facts: &[Term], clause: Term, part: Term, goal: &Goal) -> bool {
    let (facts, never) = ([facts, &[clause]].concat(), session.terms.bool(false));
    session.follows(&facts, part) && (goal.claim == never || !session.follows(&facts, never))
}

/// Nor is a bound that leaves only one value, such as `a.len() <= 0`.
fn leaves_choice(session: &mut Session, clause: Term) -> bool {
    if !matches!(session.terms.node(clause), Node::Le(..)) {
        return true;
    }
    let is_tight = session.terms.at_most_zero(session.terms.difference(clause).negated());
    !session.follows_at(session.run.start, is_tight)
}

fn candidates(session: &mut Session, inputs: &FxHashSet<Term>, goal: &Goal, facts: &[Term], part: Term) -> Vec<Term> {
    let terms = &mut session.terms;
    let wanted = match session.run.paths.last_decisions(goal.path, 1).first() {
        Some(outcome) if terms.as_bool(part) == Some(false) => terms.not(*outcome),
        _ => part,
    };
    let mut candidates: Vec<Term> = is_expressible(terms, inputs, wanted).then_some(wanted).into_iter().collect();
    let known = Inequalities::among(terms, facts);
    for form in helpful_forms(terms, wanted) {
        let mut bounds: Vec<Linear> = known
            .project(terms, &form, &mut |terms, atom| is_expressible(terms, inputs, atom))
            .into_iter()
            .map(|it| it.form)
            .collect();
        bounds.retain(|bound| bound.as_constant().is_none() && is_modest(terms, bound));
        bounds.sort_by_key(|bound| bound.parts.len());
        candidates.extend(bounds.into_iter().map(|bound| terms.at_most_zero(bound)));
    }
    candidates
}

/// Whether a clause can say it as it is printed: it names only scalar inputs, and divides only what is not negative.
fn is_expressible(terms: &Terms, inputs: &FxHashSet<Term>, term: Term) -> bool {
    terms.subterms(&[term]).into_iter().all(|part| match terms.node(part) {
        Node::Apply(symbol, _) => {
            let name = terms.name(*symbol);
            let is_in_enum =
                name.ends_with(".variant") || name.split('.').skip(1).any(|it| it.starts_with(char::is_uppercase));
            inputs.contains(&part) && !is_in_enum && !matches!(terms.sort(part), Sort::Array(_))
        }
        Node::Div(a, b) | Node::Mod(a, b) => {
            terms.range(*a).is_natural() && terms.number(*b).is_some() && inputs.contains(a)
        }
        Node::Ite(..) | Node::Select(..) | Node::Forall(..) => false,
        _ => true,
    })
}
