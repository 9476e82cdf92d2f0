//! Takes terms apart at the choices that they add up or multiply.

use crate::logic::{Node, Term, Terms};

const MAX_CASES: usize = 12;

/// One way through a round.
pub struct Case {
    pub conditions: Vec<Term>,
    /// What the terms are under those.
    pub values: Vec<Term>,
}

/// Cases of which one holds, whatever the unknowns are.
pub fn cases(terms: &mut Terms, values: Vec<Term>, choice: &dyn Fn(&Terms, Term) -> Option<Term>) -> Vec<Case> {
    let (mut pending, mut cases) = (vec![Case { conditions: Vec::new(), values }], Vec::new());
    while let Some(case) = pending.pop() {
        let test = case.values.iter().filter_map(|value| choice(terms, *value)).min();
        let Some(test) = test.filter(|_| cases.len() + pending.len() + 2 <= MAX_CASES) else {
            cases.push(case);
            continue;
        };
        for outcome in [test, terms.not(test)] {
            let known = [(outcome, terms.bool(true)), (terms.not(outcome), terms.bool(false))];
            let values = case.values.iter().map(|value| terms.substitute(*value, &known)).collect();
            pending.push(Case { conditions: [&case.conditions[..], &[outcome]].concat(), values });
        }
    }
    cases
}

/// The earliest test among the choices that an integer adds up.
pub fn added_choice(terms: &Terms, sum: Term) -> Option<Term> {
    terms.linear(sum).parts.iter().filter_map(|part| test_of(terms, part.0)).min()
}

/// A formula that holds exactly if this comparison does, and multiplies no choice. Neither tier can multiply one out.
pub fn without_multiplied_choices(terms: &mut Terms, comparison: Term) -> Term {
    let choice = |terms: &Terms, formula: Term| {
        let sides =
            matches!(terms.node(formula), Node::Eq(..) | Node::Le(..)).then(|| terms.node(formula).operands())?;
        let products = sides.iter().flat_map(|side| &terms.linear(*side).parts).map(|part| terms.factors_of(part.0));
        products.filter(|factors| factors.len() > 1).flatten().filter_map(|factor| test_of(terms, factor)).min()
    };
    let mut parts = Vec::new();
    for Case { conditions, values } in cases(terms, vec![comparison], &choice) {
        let premise = terms.and(conditions);
        parts.push(terms.implies(premise, values[0]));
    }
    terms.and(parts)
}

fn test_of(terms: &Terms, atom: Term) -> Option<Term> {
    if let Node::Ite(test, ..) = terms.node(atom) { Some(*test) } else { None }
}
