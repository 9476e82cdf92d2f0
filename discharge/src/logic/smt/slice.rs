//! Leaves out the facts that share no symbol with a goal, even through other facts.

use crate::collections::{HashMap, HashSet};
use crate::logic::{Node, Symbol, Term, Terms, distinct};

#[derive(Default)]
pub struct Slicer {
    symbols: HashMap<Term, Vec<Symbol>>,
}

impl Slicer {
    /// A goal with no symbol can only follow from a contradiction, so it keeps every fact.
    pub fn relevant(&mut self, terms: &Terms, facts: &[Term], goals: &[Term]) -> Vec<Term> {
        for &term in facts.iter().chain(goals) {
            self.symbols.get_or_insert_with(term, |_| symbols_of(terms, term));
        }
        let mut waiting: Vec<Symbol> = goals.iter().flat_map(|goal| &self.symbols[goal]).copied().collect();
        if waiting.is_empty() {
            return facts.to_vec();
        }
        let mut users: HashMap<Symbol, Vec<Term>> = HashMap::default();
        for fact in facts {
            self.symbols[fact].iter().for_each(|symbol| users.get_or_default(*symbol).push(*fact));
        }
        let mut kept = HashSet::default();
        while let Some(symbol) = waiting.pop() {
            for fact in std::mem::take(users.get_or_default(symbol)).into_iter().filter(|fact| kept.insert(*fact)) {
                waiting.extend(&self.symbols[&fact]);
            }
        }
        distinct(facts.iter().copied().filter(|fact| kept.contains(fact) || self.symbols[fact].is_empty()).collect())
    }
}

fn symbols_of(terms: &Terms, term: Term) -> Vec<Symbol> {
    let symbol = |term| if let Node::Apply(symbol, _) = terms.node(term) { Some(*symbol) } else { None };
    terms.subterms(&[term]).into_iter().filter_map(symbol).collect()
}
