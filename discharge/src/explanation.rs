//! One goal in words, with what the prover knew there.

use crate::collections::HashSet;
use crate::logic::Term;
use crate::projection::conjuncts;
use crate::session::Session;
use crate::symbolic::Goal;
use stipula_ir::CheckId;

pub struct Explanation {
    pub check: CheckId,
    /// In the user's names, like the next two.
    pub goal: String,
    /// What the goal's clause needs to be defined, as far as that is not plain.
    pub needs: Vec<String>,
    pub known: Vec<String>,
    /// The query in SMT-LIB.
    pub smt: String,
}

impl Explanation {
    pub(crate) fn of(session: &mut Session, goal: &Goal) -> Explanation {
        let facts = session.facts(goal.path);
        let (asked, claim) = session.question(&facts, goal.claim);
        let smt = session.decider.script(&mut session.terms, &asked, claim);
        let (stated, needs) = parted(session, &[goal.claim], &facts);
        let (mut known, defined) = parted(session, &facts, &[]);
        known.extend(defined);
        let (claim, terms) = (session.terms.and(stated), &session.terms);
        let names = terms.distinct_names(&[&[claim][..], &needs, &known].concat());
        let show = |formulas: &[Term]| formulas.iter().map(|it| terms.show_with(*it, &names)).collect();
        Explanation {
            check: goal.obligation.1,
            goal: terms.show_with(claim, &names),
            needs: show(&needs),
            known: show(&known),
            smt,
        }
    }
}

/// What formulas state, and what they say of definedness that does not follow from that and `facts`.
fn parted(session: &mut Session, formulas: &[Term], facts: &[Term]) -> (Vec<Term>, Vec<Term>) {
    let mut seen = HashSet::default();
    let parts = formulas.iter().flat_map(|it| conjuncts(&session.terms, *it)).filter(|part| seen.insert(*part));
    let (mut defined, stated): (Vec<Term>, Vec<Term>) = parts.partition(|part| session.run.definedness.contains(part));
    defined.retain(|part| !session.follows(&[facts, &stated].concat(), *part));
    (stated, defined)
}
