//! Leaves out the facts that share no symbol with a goal, even through other facts.

use crate::logic::{Node, Symbol, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Slicer {
    symbols: FxHashMap<Term, Vec<Symbol>>,
}

impl Slicer {
    /// A goal with no symbol can only follow from a contradiction, so it keeps every fact.
    pub fn relevant(&mut self, terms: &Terms, facts: &[Term], goals: &[Term]) -> Vec<Term> {
        for &term in facts.iter().chain(goals) {
            self.symbols.entry(term).or_insert_with(|| symbols_of(terms, term));
        }
        let mut waiting: Vec<Symbol> = goals.iter().flat_map(|goal| &self.symbols[goal]).copied().collect();
        if waiting.is_empty() {
            return facts.to_vec();
        }
        let mut users: FxHashMap<Symbol, Vec<Term>> = FxHashMap::default();
        for fact in facts {
            self.symbols[fact].iter().for_each(|symbol| users.entry(*symbol).or_default().push(*fact));
        }
        let mut kept = FxHashSet::default();
        while let Some(symbol) = waiting.pop() {
            for fact in users.remove(&symbol).into_iter().flatten().filter(|fact| kept.insert(*fact)) {
                waiting.extend(&self.symbols[&fact]);
            }
        }
        facts.iter().copied().filter(|fact| kept.remove(fact) || self.symbols[fact].is_empty()).collect()
    }
}

fn symbols_of(terms: &Terms, term: Term) -> Vec<Symbol> {
    let symbol = |term| if let Node::Apply(symbol, _) = terms.node(term) { Some(*symbol) } else { None };
    terms.subterms(&[term]).into_iter().filter_map(symbol).collect()
}
