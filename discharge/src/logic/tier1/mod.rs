//! Tier 1: proof by contradiction with no solver, in bounded work. It is trusted, and `docs/tier1.md` lists its rules.
//!
//! It keeps the facts on a stack, with values that satisfy as many of them as it has looked at. A question adds the
//! opposite of the goal and repairs the values, so its cost depends on what the goal disturbs and not on how much is
//! known. Only a conflict among rows proves anything; the values decide no more than which rule to use next.

mod formula;
mod instances;
mod products;
mod refine;
mod rows;
mod search;

use super::linear::Linear;
use super::number::Num;
use super::range::Range;
use super::{Node, Sort, Term, Terms};
use crate::collections::Sorting;
use formula::{Cases, Formula, Statement, Translator};
use instances::Instances;
use rows::{Reasons, Rows};
use search::{Clause, Stop};

/// The steps of one question: repairs of a variable, cases and lemmas. Each atom in play adds to it.
const WORK: u32 = 3000;
/// How many atoms one statement may bring in with their definitions, the nearest first.
const MAX_ENTERED: usize = 160;
/// How often a bound is raised to a value that the facts seem to allow.
const BOUND_ATTEMPTS: usize = 4;
/// Extreme values of what wraps around run into gap after gap, and teach nothing.
const BOUND_GAP_SPLITS: u32 = 2;

#[derive(Default)]
pub struct Tier1 {
    /// Questions get less work.
    pub has_short_limit: bool,
    /// The last goal fails at values which give each operator near it its meaning.
    pub has_seen_failure: bool,
    translator: Translator,
    rows: Rows,
    clauses: Vec<Clause>,
    /// The atoms whose definitions are assumed, in order, and by term whether it is one.
    entered: Vec<Term>,
    is_entered: Vec<bool>,
    /// Those of them that their definitions leave more than one value.
    loose: Vec<Term>,
    /// A function has been applied in some question.
    has_calls: bool,
    instances: Instances,
    products: products::Products,
    /// Each fact on the stack, with the state before it.
    facts: Vec<(Term, Mark)>,
    /// The cases that are open now.
    open: Reasons,
    question: search::Question,
    /// How many formulas have been assumed, and how many clauses looked at, in all.
    assumed: u64,
    scanned: u64,
    /// The variable with which bounds are sought. It has the lowest rank, so it is the last to give way.
    probe: Option<Term>,
}

#[derive(Clone, Copy)]
struct Mark {
    rows: usize,
    clauses: usize,
    entered: usize,
    loose: usize,
    instances: instances::Mark,
}

impl Tier1 {
    pub fn follows(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> bool {
        if terms.as_bool(goal) == Some(true) || facts.iter().any(|fact| fact.0 == goal.0) {
            return true;
        }
        self.load(terms, facts);
        match terms.node(goal).clone() {
            Node::And(parts) => parts.into_iter().all(|part| self.refutes_opposite(terms, part)),
            _ => self.refutes_opposite(terms, goal),
        }
    }

    pub fn steps(&self) -> u64 {
        self.question.spent()
    }

    /// All the work so far, with that of loading facts, in units of about the same time.
    pub fn work(&self) -> u64 {
        self.steps() + self.assumed / 2 + self.scanned / 32
    }

    fn refutes_opposite(&mut self, terms: &mut Terms, goal: Term) -> bool {
        let mark = self.mark();
        let opposite = self.translator.statement(terms, goal, false);
        self.enter(terms, &opposite.atoms);
        let is_refuted = opposite.formula.is_ruled_out(&self.rows) || {
            self.state(terms, &opposite);
            self.begin(&opposite.atoms, mark.clauses);
            self.instantiate_for_goal(terms);
            let outcome = self.refute(terms);
            self.has_seen_failure = matches!(outcome, Err(Stop::Consistent { is_exact: true }));
            outcome.is_ok()
        };
        self.undo(mark);
        is_refuted
    }

    pub fn bounds(&mut self, terms: &mut Terms, facts: &[Term], term: Term) -> Range {
        let sum = terms.linear(term).clone();
        if sum.parts.is_empty() {
            return terms.range(term).clone();
        }
        self.load(terms, facts);
        let mark = self.mark();
        let atoms: Vec<_> = sum.parts.iter().map(|part| part.0).collect();
        self.enter(terms, &atoms);
        self.instantiate(terms);
        let known = Terms::known_sum(&sum, &|atom| self.rows.implied_range(atom));
        let lo = self.greatest(terms, &sum.negated(), &atoms, known.lo.map(|lo| -&lo)).map(|most| -&most);
        let hi = self.greatest(terms, &sum, &atoms, known.hi);
        self.undo(mark);
        // Facts that contradict each other imply any bounds, of which an empty range is the least useful.
        if matches!((&lo, &hi), (Some(lo), Some(hi)) if hi < lo) { terms.range(term).clone() } else { Range { lo, hi } }
    }

    /// Improves an upper bound: finds how high the sum can be, then refutes that it is higher.
    fn greatest(&mut self, terms: &mut Terms, sum: &Linear, atoms: &[Term], mut bound: Option<Num>) -> Option<Num> {
        let probe = *self.probe.get_or_insert_with(|| {
            let probe = terms.constant("bound", Sort::Int, None);
            self.rows.declare(probe, 0, &Range::default());
            probe
        });
        let mark = self.mark();
        self.assume(&Formula::row(Linear::atom(probe).minus(sum)), 0, None);
        self.begin(atoms, mark.clauses);
        self.question.gap_splits = BOUND_GAP_SPLITS;
        let mut reached = None;
        for _ in 0..BOUND_ATTEMPTS {
            let start = bound.clone().unwrap_or_else(|| Num::pow2(256));
            self.rows.suggest(probe, start.clone());
            let outcome = self.refute(terms);
            if reached.is_none() {
                bound = self.rows.range(probe).meet(&Range { lo: None, hi: bound }).hi;
            }
            let value = self.rows.value(probe).clone();
            match outcome {
                Ok(_) => bound = reached.or(bound),
                Err(Stop::Consistent { .. }) if value < *bound.as_ref().unwrap_or(&start) => {
                    self.assume(&Formula::row(Linear::atom(probe).shifted(&-&value).opposite()), 0, None);
                    reached = Some(value);
                    continue;
                }
                Err(_) => {}
            }
            break;
        }
        self.undo(mark);
        bound
    }

    /// Makes the stack hold these facts, and keeps what it shares with them.
    fn load(&mut self, terms: &mut Terms, facts: &[Term]) {
        let (loaded, mut shared) = (self.facts.as_slice(), 0);
        while shared < facts.len() && shared < loaded.len() && facts[shared].0 == loaded[shared].0.0 {
            shared += 1;
        }
        if let Some((_, mark)) = self.facts.get(shared) {
            self.undo(*mark);
            self.facts.truncate(shared);
        }
        for fact in &facts[shared..] {
            self.facts.push((*fact, self.mark()));
            let statement = self.translator.statement(terms, *fact, true);
            self.state(terms, &statement);
        }
        self.instantiate(terms);
    }

    fn mark(&self) -> Mark {
        Mark {
            rows: self.rows.count(),
            clauses: self.clauses.len(),
            entered: self.entered.len(),
            loose: self.loose.len(),
            instances: self.instances.mark(),
        }
    }

    fn undo(&mut self, mark: Mark) {
        self.rows.truncate(mark.rows);
        self.clauses.truncate(mark.clauses);
        while self.entered.len() > mark.entered
            && let Some(atom) = self.entered.pop()
        {
            self.is_entered[atom.0 as usize] = false;
        }
        self.loose.truncate(mark.loose);
        self.instances.undo(mark.instances);
    }

    /// Assumes what rests on no case: a fact, the opposite of the goal, or a lemma.
    fn state(&mut self, terms: &mut Terms, statement: &Statement) {
        self.enter(terms, &statement.atoms);
        self.instances.add_quantifiers(&statement.quantifiers);
        self.assume(&statement.formula, 0, None);
    }

    /// `defined` is the atom whose definition the formula is.
    fn assume(&mut self, formula: &Formula, reasons: Reasons, defined: Option<Term>) {
        self.assumed += 1;
        match formula {
            Formula::Row(sum) if self.rows.is_redundant(sum) => {}
            Formula::Row(sum) => self.rows.push(sum.clone(), reasons, false),
            Formula::All(parts) => parts.iter().for_each(|part| self.assume(part, reasons, defined)),
            // So the tests of a `match` on 0, 1, 2 and so on become one bound.
            Formula::Any(cases) if let Some(only) = self.only_case(cases) => self.assume(only, reasons, defined),
            Formula::Any(cases) => self.clauses.push(Clause::new(cases.clone(), reasons, defined)),
        }
    }

    /// The one of two rows that is left, where what rests on no case rules the other out.
    fn only_case<'c>(&self, cases: &'c Cases) -> Option<&'c Formula> {
        let [first @ Formula::Row(_), second @ Formula::Row(_)] = cases.options.as_slice() else { return None };
        match self.open {
            0 if first.is_ruled_out(&self.rows) => Some(second),
            0 if second.is_ruled_out(&self.rows) => Some(first),
            _ => None,
        }
    }

    #[inline(always)]
    fn has_entered(&self, atom: Term) -> bool {
        let (flags, index) = (self.is_entered.as_slice(), atom.0 as usize);
        index < flags.len() && flags[index]
    }

    /// Makes variables of atoms, and assumes their definitions and those of the atoms that they bring in.
    fn enter(&mut self, terms: &mut Terms, atoms: &[Term]) {
        if atoms.iter().all(|atom| self.has_entered(*atom)) {
            return;
        }
        let (mut waiting, mut next, mut definitions) = (atoms.to_vec(), 0, Vec::new());
        while let Some(&atom) = waiting.get(next) {
            next += 1;
            if !self.rows.is_declared(atom) {
                self.rows.declare(atom, rank(terms, atom), terms.range(atom));
            }
            if !self.has_entered(atom) && definitions.len() < MAX_ENTERED {
                self.is_entered.resize(terms.count(), false);
                self.is_entered[atom.0 as usize] = true;
                self.entered.push(atom);
                let definition = self.translator.definition(terms, atom);
                waiting.extend(&definition.atoms);
                definitions.push((atom, definition));
            }
        }
        definitions.order_by(|pair| pair.0);
        for (atom, definition) in &definitions {
            self.settle(terms, *atom);
            self.loose.extend(refine::is_loosely_defined(terms, *atom).then_some(atom));
            self.has_calls |= matches!(terms.node(*atom), Node::Apply(_, args) if !args.is_empty());
            self.instances.add_read(terms, *atom);
            self.instances.add_quantifiers(&definition.quantifiers);
            self.assume(&definition.formula, 0, Some(*atom));
        }
    }
}

/// Quotients by constants come lowest, outer ones first. What is eliminated last is rounded best, and every other
/// variable has the coefficient 1 in their definitions.
fn rank(terms: &Terms, atom: Term) -> u64 {
    match terms.node(atom) {
        Node::Div(_, divisor) if terms.number(*divisor).is_some() => u64::from(u32::MAX - atom.0),
        _ => (1 << 32) + u64::from(atom.0),
    }
}
