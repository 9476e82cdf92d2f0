//! Which loops and variables may bear on the open goals.

use super::{Effort, Need};
use crate::collections::{HashSet, Map, Set};
use crate::logic::{Node, Term, distinct};
use crate::projection::helpful_forms;
use crate::session::Session;

/// For one loop in one pass.
pub const MAX_NEEDS: usize = 12;
/// How many goals are each traced through all loops. The others would only go the same ways again.
const MAX_TRACED: usize = 24;
/// How many of the branches before a goal, and of the loops, are taken to matter to it though it does not name them.
const NEAREST: (usize, usize) = (6, 6);
/// How many terms are followed back from one goal.
const MAX_FOLLOWED: usize = 600;

#[derive(Default)]
pub struct Relevance {
    /// For each loop, the goals that it may help.
    pub needs: Map<usize, Vec<Need>>,
    /// The terms that the goals depend on, directly or through loops, with the variables that decide branches.
    pub cone: HashSet<Term>,
}

impl Relevance {
    pub fn of(session: &mut Session, goals: &[Need], effort: Effort) -> Relevance {
        let (mut relevance, mut deciders) = (Relevance::default(), Map::new());
        for (nth, goal) in goals.iter().enumerate() {
            let outcomes = session.run.paths.last_decisions(goal.path, NEAREST.0);
            let claim = wanted(session, goal.claim, &outcomes);
            let mut roots = deciding(session, &outcomes);
            roots.push(claim);
            let (cone, mut loops) = cone(session, roots, &mut deciders, (nth >= MAX_TRACED).then_some(&relevance.cone));
            if effort > Effort::Quick {
                loops.extend(session.run.paths.loops(goal.path).into_iter().rev().take(NEAREST.1));
            }
            relevance.cone.absorb(cone);
            for index in loops {
                let needs = relevance.needs.get_or_default(index);
                if needs.len() < MAX_NEEDS && needs.iter().all(|need| need.claim != claim) {
                    needs.push(Need { claim, ..*goal });
                }
            }
        }
        relevance
    }
}

/// A goal of `false` holds if the last branches before it are not both taken.
fn wanted(session: &mut Session, claim: Term, outcomes: &[Term]) -> Term {
    if session.terms.as_bool(claim) != Some(false) {
        return claim;
    }
    let avoided: Vec<Term> = outcomes.iter().take(2).map(|outcome| session.terms.not(*outcome)).collect();
    session.terms.or(avoided)
}

/// The unknowns that branches compare.
fn deciding(session: &mut Session, outcomes: &[Term]) -> Vec<Term> {
    let forms: Vec<_> = outcomes.iter().flat_map(|outcome| helpful_forms(&mut session.terms, *outcome)).collect();
    let atoms = forms.into_iter().flat_map(|form| form.parts).map(|part| part.0);
    atoms.filter(|atom| matches!(session.terms.node(*atom), Node::Apply(..))).collect()
}

/// The terms that some others depend on, and the loops whose variables are among them. `deciders` keeps, for
/// each loop, the unknowns that its branches compare. A variable that is `known` is not followed through its loop again.
fn cone(
    session: &mut Session,
    mut pending: Vec<Term>,
    deciders: &mut Map<usize, Vec<Term>>,
    known: Option<&HashSet<Term>>,
) -> (HashSet<Term>, Set<usize>) {
    let (mut cone, mut loops) = (HashSet::default(), Set::new());
    while let Some(term) = pending.pop().filter(|_| cone.len() < MAX_FOLLOWED) {
        if !cone.insert(term) {
            continue;
        }
        pending.extend(session.terms.node(term).operands());
        let Some((index, variable)) = session.run.variable(term) else { continue };
        if known.is_some_and(|known| known.contains(&term)) {
            loops.insert(index);
            continue;
        }
        pending.extend([variable.entry, variable.back]);
        let repeat = &session.run.loops[index];
        if let (true, Some(back)) = (loops.insert(index), repeat.back) {
            let head = repeat.head;
            let own = deciders.get_or_insert_with(index, |_| {
                let outcomes = session.run.paths.branches(head, back);
                distinct(deciding(session, &outcomes))
            });
            pending.splice(..0, own.iter().copied());
        }
    }
    (cone, loops)
}
