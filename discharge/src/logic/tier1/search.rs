//! Case splits. A clause is split only when the values falsify it, and a case that a conflict does not rest on ends
//! its whole split.

use super::formula::{Cases, Formula};
use super::rows::{Gap, Reasons};
use super::{Tier1, WORK};
use crate::collections::Sorting;
use crate::logic::{Node, Term, Terms};
use std::rc::Rc;

/// The steps of a question about a guess, and what setting up any question counts for.
const SHORT_WORK: u32 = 500;
const QUESTION_COST: u32 = 10;
/// How many splits on a fraction one question may make. They need not end by themselves.
const MAX_GAP_SPLITS: u32 = 6;
const SPARE_DEMOTIONS: u32 = 4;
/// How many rounds of lemmas one case gets. Bounds on products can creep up for ever.
const MAX_REFINEMENTS: u32 = 8;
/// How many atoms count as near the goal.
const MAX_NEAR: usize = 48;

pub struct Clause {
    cases: Rc<Cases>,
    reasons: Reasons,
    defined: Option<Term>,
    /// Whether it held, and when that was.
    held: Option<(bool, u32)>,
    is_being_split: bool,
}

impl Clause {
    pub fn new(cases: Rc<Cases>, reasons: Reasons, defined: Option<Term>) -> Clause {
        Clause { cases, reasons, defined, held: None, is_being_split: false }
    }
}

/// Why a search ended with no conflict.
pub enum Stop {
    /// No rule has anything against the values. Unless they are exact, one near the goal may be wrong.
    Consistent {
        is_exact: bool,
    },
    OutOfWork,
}

/// What steers and limits the search for one goal.
#[derive(Default)]
pub struct Question {
    pub work: u32,
    /// The work that this question began with, and that all earlier ones used.
    granted: u32,
    spent: u64,
    pub gap_splits: u32,
    /// The goal's atoms, and once a clause has to be chosen, those that they are defined by.
    near: Vec<Term>,
    /// By term, the last question in which it was near.
    near_in: Vec<u32>,
    number: u32,
    /// The clauses that came with the goal.
    own_clauses: std::ops::Range<usize>,
}

impl Question {
    #[inline(always)]
    pub fn is_near(&self, atom: Term) -> bool {
        let (marks, index) = (self.near_in.as_slice(), atom.0 as usize);
        index < marks.len() && marks[index] == self.number
    }

    pub fn spent(&self) -> u64 {
        self.spent + u64::from(self.granted - self.work)
    }

    pub fn spend(&mut self, steps: u32) {
        self.work = self.work.saturating_sub(steps);
    }
}

impl Tier1 {
    pub(super) fn begin(&mut self, atoms: &[Term], first_clause: usize) {
        self.rows.spare_demotions = SPARE_DEMOTIONS;
        let question = &mut self.question;
        question.spent = question.spent() + u64::from(QUESTION_COST);
        question.work = if self.has_short_limit { SHORT_WORK } else { WORK } + 2 * self.entered.len() as u32;
        question.granted = question.work;
        question.gap_splits = MAX_GAP_SPLITS;
        question.near.clear();
        question.near.extend_from_slice(atoms);
        question.number += 1;
        question.own_clauses = first_clause..self.clauses.len();
    }

    /// Derives a conflict from what is assumed, and tells the cases that it rests on.
    pub(super) fn refute(&mut self, terms: &mut Terms) -> Result<Reasons, Stop> {
        let is_call = |terms: &Terms, atom: Term| matches!(terms.node(atom), Node::Apply(..));
        let mut has_equated = !self.has_calls;
        for _ in 0..MAX_REFINEMENTS {
            match self.rows.repair(&mut self.question.work) {
                Some(reasons) => return Ok(reasons),
                None if self.question.work == 0 => return Err(Stop::OutOfWork),
                None if let Some(gap) = self.rows.blocking_gap() => return self.split_gap(terms, gap),
                None => self.question.spend(1),
            }
            if let Some(index) = self.falsified_clause(terms) {
                // Unfolded definitions bring many clauses, in each of whose cases the same lemma would be found again.
                if !std::mem::replace(&mut has_equated, true) && self.equate_results(terms, &is_call) {
                    continue;
                }
                return self.split(terms, index);
            }
            if !self.refine(terms) {
                if let Some(index) = self.choice_in_product(terms) {
                    return self.split(terms, index);
                }
                self.mark_near(terms);
                return match self.rows.gap(|atom| self.question.is_near(atom)) {
                    Some(gap) => self.split_gap(terms, gap),
                    None => Err(Stop::Consistent { is_exact: self.is_exact(terms) }),
                };
            }
        }
        Err(Stop::OutOfWork)
    }

    /// Widening escapes a gap at once, but leaves a narrow case, which only splits on the variable itself can refute.
    fn split_gap(&mut self, terms: &mut Terms, gap: Gap) -> Result<Reasons, Stop> {
        self.question.gap_splits = self.question.gap_splits.checked_sub(1).ok_or(Stop::OutOfWork)?;
        let row = if self.question.gap_splits % 2 == 1 { gap.wide } else { gap.below };
        let opposite = Formula::row(row.opposite());
        self.split_in_order(terms, &[&Formula::row(row), &opposite], 0)
    }

    /// The definition of a factor that is a choice. The values may satisfy it, but only its cases can be multiplied.
    fn choice_in_product(&self, terms: &Terms) -> Option<usize> {
        let mut factors = self.unexplained_factors(terms);
        factors.retain(|factor| matches!(terms.node(*factor), Node::Ite(..)));
        let defines = |clause: &Clause, factor| !clause.is_being_split && clause.defined == Some(factor);
        factors.into_iter().find_map(|factor| self.clauses.iter().position(|clause| defines(clause, factor)))
    }

    fn split(&mut self, terms: &mut Terms, clause: usize) -> Result<Reasons, Stop> {
        let Clause { cases, reasons, .. } = &self.clauses[clause];
        let (cases, reasons) = (cases.clone(), *reasons);
        let mut order: Vec<_> = cases.options.iter().collect();
        order.order_by(|option| std::cmp::Reverse(self.ease(option)));
        self.clauses[clause].is_being_split = true;
        let outcome = self.split_in_order(terms, &order, reasons);
        self.clauses[clause].is_being_split = false;
        outcome
    }

    /// Refutes each option of a disjunction that rests on `reasons`.
    fn split_in_order(
        &mut self,
        terms: &mut Terms,
        options: &[&Formula],
        mut reasons: Reasons,
    ) -> Result<Reasons, Stop> {
        let outer = self.open;
        let case = outer.checked_add(1).ok_or(Stop::OutOfWork)?;
        for &option in options {
            let mark = self.mark();
            self.open = outer | case;
            self.assume(option, case, None);
            let outcome = self.refute(terms);
            self.open = outer;
            self.undo(mark);
            let conflict = outcome?;
            if conflict & case == 0 {
                return Ok(conflict);
            }
            reasons |= conflict & outer;
            if let Formula::Row(sum) = option {
                self.rows.push(Rc::new(sum.opposite()), conflict & outer, false);
            }
        }
        Ok(reasons)
    }

    /// The lowest rank of a variable that must move for a formula to hold. Few others depend on a high one.
    fn ease(&self, formula: &Formula) -> u64 {
        match formula {
            Formula::Row(_) if formula.holds(&self.rows) => u64::MAX,
            Formula::Row(sum) => sum.parts.iter().map(|part| self.rows.rank(part.0)).max().unwrap_or(0),
            Formula::All(parts) => parts.iter().map(|part| self.ease(part)).min().unwrap_or(u64::MAX),
            Formula::Any(cases) => cases.options.iter().map(|option| self.ease(option)).max().unwrap_or(0),
        }
    }

    /// Of the clauses that the values falsify, the nearest to the goal, and then the one that was disturbed last.
    fn falsified_clause(&mut self, terms: &mut Terms) -> Option<usize> {
        let mut best = None;
        self.scanned += self.clauses.len() as u64;
        for index in 0..self.clauses.len() {
            let clause = &mut self.clauses.as_mut_slice()[index];
            let (mut changed_at, mut atoms) = (0, clause.cases.atoms.as_slice());
            while let [atom, rest @ ..] = atoms {
                let time = self.rows.changed_at(*atom);
                (changed_at, atoms) = (if time > changed_at { time } else { changed_at }, rest);
            }
            if !matches!(clause.held, Some((_, when)) if when >= changed_at) {
                clause.held = Some((clause.cases.hold(&self.rows), self.rows.clock));
            }
            // What is still false of a case that is being tried stands in later clauses.
            if let (Some((false, _)), false) = (clause.held, clause.is_being_split) {
                self.mark_near(terms);
                best = best.max(Some((self.nearness(index), changed_at, index)));
            }
        }
        best.map(|(.., index)| index)
    }

    fn nearness(&self, index: usize) -> u8 {
        let (clause, question) = (&self.clauses[index], &self.question);
        match clause.defined {
            _ if clause.reasons != 0 || clause.cases.options.is_empty() => 3,
            Some(atom) => 2 * u8::from(question.is_near(atom)),
            None if question.own_clauses.contains(&index) => 3,
            None => u8::from(clause.cases.atoms.iter().any(|atom| question.is_near(*atom))),
        }
    }

    pub(super) fn mark_near(&mut self, terms: &mut Terms) {
        if self.question.near.is_empty() {
            return;
        }
        let (mut waiting, mut next, mut marked) = (std::mem::take(&mut self.question.near), 0, 0);
        self.question.near_in.resize(terms.count(), 0);
        while let Some(&atom) = waiting.get(next).filter(|_| marked < MAX_NEAR) {
            next += 1;
            if self.has_entered(atom) && !self.question.is_near(atom) {
                self.question.near_in[atom.0 as usize] = self.question.number;
                waiting.extend(&self.translator.definition(terms, atom).atoms);
                marked += 1;
            }
        }
    }
}
