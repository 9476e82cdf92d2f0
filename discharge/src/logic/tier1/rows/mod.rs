//! A stack of linear inequalities over the integers, and a value for each of their variables.
//!
//! Variables are ranked, and each row belongs to its highest one.

mod repair;

pub use repair::Gap;

use crate::logic::Term;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::range::Range;
use std::rc::Rc;

/// The open cases that something rests on, one bit for each.
pub type Reasons = u128;

/// The ranks below this are for variables whose elimination has been seen to round.
const DEMOTED: u64 = 1 << 31;
/// How many of a variable's newest rows are searched for bounds and lemmas.
const RECENT_ROWS: usize = 16;

/// States that `sum <= 0`.
struct Row {
    sum: Rc<Linear>,
    reasons: Reasons,
    owner: Term,
    /// The place of the owner in the sum.
    place: usize,
    is_derived: bool,
    /// The owner's range before this row narrowed it.
    wider: Option<Box<Range>>,
}

struct Variable {
    rank: u64,
    value: Num,
    changed_at: u32,
    is_queued: bool,
    /// What its rows of one variable say.
    range: Range,
    /// The rows that give its range by structure. They rest on nothing, and are never undone.
    limits: [Option<Rc<Linear>>; 2],
    owned: Vec<usize>,
    used_in: Vec<usize>,
}

#[derive(Default)]
pub struct Rows {
    /// By term. They are boxed because few terms are atoms. Unoptimised, each use of a `Vec` would be a call.
    variables: Box<[Option<Box<Variable>>]>,
    rows: Vec<Row>,
    queue: Vec<Term>,
    /// The variables whose gaps the last repair passed over.
    gaps: Vec<Term>,
    demotions: u64,
    /// How often a variable may yet be demoted that has been before. Two can take turns for ever.
    pub spare_demotions: u32,
    /// Ticks whenever a value changes.
    pub clock: u32,
}

impl Rows {
    #[inline(always)]
    fn variable(&self, atom: Term) -> &Variable {
        let Some(variable) = &self.variables[atom.0 as usize] else { panic!("an undeclared variable") };
        variable
    }

    #[inline(always)]
    fn variable_mut(&mut self, atom: Term) -> &mut Variable {
        let Some(variable) = &mut self.variables[atom.0 as usize] else { panic!("an undeclared variable") };
        variable
    }

    pub fn is_declared(&self, atom: Term) -> bool {
        matches!(self.variables.get(atom.0 as usize), Some(Some(_)))
    }

    pub fn declare(&mut self, atom: Term, rank: u64, range: &Range) {
        let least = range.lo.as_ref().map(|lo| Rc::new(Linear::atom(atom).negated().shifted(lo)));
        let most = range.hi.as_ref().map(|hi| Rc::new(Linear::atom(atom).shifted(&-hi)));
        let variable = Variable {
            rank,
            value: range.nearest(Num::ZERO),
            changed_at: 0,
            is_queued: false,
            range: range.clone(),
            limits: [least, most],
            owned: Vec::new(),
            used_in: Vec::new(),
        };
        if self.variables.len() <= atom.0 as usize {
            let mut variables = std::mem::take(&mut self.variables).into_vec();
            variables.resize_with(2 * (atom.0 as usize + 1), || None);
            self.variables = variables.into();
        }
        self.variables[atom.0 as usize] = Some(Box::new(variable));
    }

    #[inline(always)]
    pub fn value(&self, atom: Term) -> &Num {
        &self.variable(atom).value
    }

    #[inline(always)]
    pub fn changed_at(&self, atom: Term) -> u32 {
        self.variable(atom).changed_at
    }

    pub fn rank(&self, atom: Term) -> u64 {
        self.variable(atom).rank
    }

    pub fn range(&self, atom: Term) -> &Range {
        &self.variable(atom).range
    }

    #[inline(always)]
    pub fn evaluate(&self, sum: &Linear) -> Num {
        self.evaluate_without(sum, usize::MAX)
    }

    fn evaluate_without(&self, sum: &Linear, skipped: usize) -> Num {
        let (mut total, mut place, mut parts) = (sum.constant.clone(), 0, sum.parts.as_slice());
        while let [(atom, coefficient), rest @ ..] = parts {
            match &self.variables[atom.0 as usize] {
                Some(variable) if place != skipped => total.add_product(coefficient, &variable.value),
                Some(_) => {}
                None => panic!("an undeclared variable"),
            }
            (place, parts) = (place + 1, rest);
        }
        total
    }

    /// Suggests a value, which the next repair keeps if it can.
    pub fn suggest(&mut self, atom: Term, value: Num) {
        self.set(atom, self.range(atom).nearest(value));
        self.enqueue(atom);
    }

    fn set(&mut self, atom: Term, value: Num) {
        self.clock += 1;
        let now = self.clock;
        let variable = self.variable_mut(atom);
        (variable.value, variable.changed_at) = (value, now);
        let mut next = variable.used_in.len();
        while next > 0 {
            next -= 1;
            self.enqueue(self.rows.as_slice()[self.variable(atom).used_in.as_slice()[next]].owner);
        }
    }

    fn enqueue(&mut self, atom: Term) {
        let variable = self.variable_mut(atom);
        if !variable.is_queued {
            variable.is_queued = true;
            self.queue.push(atom);
        }
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Adds `sum <= 0`, for a sum with at least one variable.
    pub fn push(&mut self, sum: Rc<Linear>, reasons: Reasons, is_derived: bool) {
        let (index, parts, place) = (self.rows.len(), sum.parts.as_slice(), self.highest(&sum));
        let (owner, mut rest) = (parts[place].0, parts);
        while let [(atom, _), later @ ..] = rest {
            let variable = self.variable_mut(*atom);
            if atom.0 == owner.0 {
                variable.owned.push(index)
            } else {
                variable.used_in.push(index)
            };
            rest = later;
        }
        let mut wider = None;
        if let [(_, coefficient)] = parts {
            let range = &mut self.variable_mut(owner).range;
            wider = Some(Box::new(range.clone()));
            narrow(range, coefficient, sum.constant.clone());
        }
        self.enqueue(owner);
        let is_multiple = !is_derived && parts.len() == 2 && !parts[place].1.is_unit() && parts[1 - place].1.is_unit();
        self.rows.push(Row { sum, reasons, owner, place, is_derived, wider });
        if is_multiple && self.rank(owner) > DEMOTED {
            self.demote(owner);
        }
    }

    /// Whether the ranges of a sum's variables keep it above 0.
    pub fn rules_out(&self, sum: &Linear) -> bool {
        self.least_without(sum, Term(u32::MAX)).is_some_and(|(_, least)| least.is_positive())
    }

    /// Whether a row says no more than a range does, or than one of the oldest or newest rows on the same variables.
    pub fn is_redundant(&self, sum: &Linear) -> bool {
        let (parts, place) = (sum.parts.as_slice(), self.highest(sum));
        let (variable, coefficient) = (self.variable(parts[place].0), &parts[place].1);
        if parts.len() == 1 {
            let end = if coefficient.is_negative() { &variable.range.lo } else { &variable.range.hi };
            return matches!(end, Some(end) if !(&(coefficient * end) + &sum.constant).is_positive());
        }
        let (owned, mut next) = (variable.owned.as_slice(), 0);
        while next < owned.len() {
            let known: &Linear = &self.rows.as_slice()[owned[next]].sum;
            if !known.constant.lt(&sum.constant) && known.parts.len() == parts.len() && known.parts == parts {
                return true;
            }
            next = if next == RECENT_ROWS { (next + 1).max(owned.len().saturating_sub(RECENT_ROWS)) } else { next + 1 };
        }
        false
    }

    /// The place of a sum's highest variable.
    fn highest(&self, sum: &Linear) -> usize {
        let (parts, mut place, mut other) = (sum.parts.as_slice(), 0, 1);
        while other < parts.len() {
            if self.variable(parts[other].0).rank > self.variable(parts[place].0).rank {
                place = other;
            }
            other += 1;
        }
        place
    }

    /// Ranks a variable below all others. A counter `k` with `i == 3 * k` is only rounded well once `i` is gone.
    fn demote(&mut self, atom: Term) {
        self.demotions += 1;
        self.variable_mut(atom).rank = DEMOTED - self.demotions;
        for index in self.variable(atom).owned.clone() {
            let place = self.highest(&self.rows[index].sum);
            let owner = self.rows[index].sum.parts[place].0;
            if owner != atom {
                (self.rows[index].place, self.rows[index].owner) = (place, owner);
                let old = self.variable_mut(atom);
                transfer(index, &mut old.owned, &mut old.used_in);
                let new = self.variable_mut(owner);
                transfer(index, &mut new.used_in, &mut new.owned);
                self.enqueue(owner);
            }
        }
    }

    /// Takes back the newest rows. The values stay, since they satisfy fewer rows all the more.
    pub fn truncate(&mut self, count: usize) {
        while self.rows.len() > count
            && let Some(row) = self.rows.pop()
        {
            let mut parts = row.sum.parts.as_slice();
            while let [(atom, _), rest @ ..] = parts {
                let variable = self.variable_mut(*atom);
                if atom.0 == row.owner.0 {
                    variable.owned.pop()
                } else {
                    variable.used_in.pop()
                };
                parts = rest;
            }
            if let Some(wider) = row.wider {
                self.variable_mut(row.owner).range = *wider;
            }
        }
    }

    /// Moves a variable to a value, if all its rows allow that as the others stand.
    pub fn try_move(&mut self, atom: Term, value: Num) -> bool {
        let old = std::mem::replace(&mut self.variable_mut(atom).value, value);
        let variable = self.variable(atom);
        let holds = |index: &usize| !self.evaluate(&self.rows.as_slice()[*index].sum).is_positive();
        let is_allowed = variable.range.contains(&variable.value)
            && variable.owned.iter().rev().all(holds)
            && variable.used_in.iter().rev().all(holds);
        if is_allowed {
            self.clock += 1;
            self.variable_mut(atom).changed_at = self.clock;
        } else {
            self.variable_mut(atom).value = old;
        }
        is_allowed
    }

    /// Visits the newest rows that mention a variable among others, and were not derived here.
    pub fn for_relations<'a>(&'a self, atom: Term, mut visit: impl FnMut(&'a Linear, Reasons)) {
        let variable = self.variable(atom);
        for mut indices in [variable.owned.as_slice(), variable.used_in.as_slice()] {
            let mut left = RECENT_ROWS;
            while let ([older @ .., index], 1..) = (indices, left) {
                let row = &self.rows.as_slice()[*index];
                if let Row { is_derived: false, wider: None, .. } = row {
                    visit(&row.sum, row.reasons);
                    left -= 1;
                }
                indices = older;
            }
        }
    }

    /// A variable's range, narrowed by each row in which the ranges of the other variables bound it.
    pub fn implied_range(&self, atom: Term) -> Range {
        let mut range = self.range(atom).clone();
        self.for_relations(atom, |sum, _| {
            if let Some((own, rest)) = self.least_without(sum, atom) {
                narrow(&mut range, own, rest);
            }
        });
        range
    }

    /// A variable's coefficient in a sum, and the least that the rest can be. Bounds past 128 bits are of no use.
    fn least_without<'a>(&self, sum: &'a Linear, atom: Term) -> Option<(&'a Num, Num)> {
        let (mut least, mut own, mut parts) = (sum.constant.clone(), &Num::ONE, sum.parts.as_slice());
        while let [(other, coefficient), rest @ ..] = parts {
            let ends = &self.variable(*other).range;
            match if coefficient.is_negative() { &ends.hi } else { &ends.lo } {
                _ if other.0 == atom.0 => own = coefficient,
                Some(end @ Num::Small(_)) => least.add_product(coefficient, end),
                _ => return None,
            }
            parts = rest;
        }
        Some((own, least))
    }
}

/// Moves a row from one sorted list to another.
fn transfer(index: usize, from: &mut Vec<usize>, to: &mut Vec<usize>) {
    from.retain(|other| *other != index);
    to.insert(to.partition_point(|other| *other < index), index);
}

/// The bound that `coefficient * x + rest <= 0` puts on `x`: a lower one if the coefficient is negative.
#[inline(always)]
fn bound(coefficient: &Num, rest: Num) -> Num {
    match coefficient {
        Num::Small(-1) => rest,
        Num::Small(1) => -&rest,
        _ if coefficient.is_negative() => rest.quotient_up(&-coefficient),
        _ => (-&rest).quotient(coefficient),
    }
}

/// Narrows the range of `x` by `coefficient * x + rest <= 0`.
fn narrow(range: &mut Range, coefficient: &Num, rest: Num) {
    let value = bound(coefficient, rest);
    match (coefficient.is_negative(), &range.lo, &range.hi) {
        (true, Some(lo), _) if !lo.lt(&value) => {}
        (false, _, Some(hi)) if !value.lt(hi) => {}
        (true, ..) => range.lo = Some(value),
        (false, ..) => range.hi = Some(value),
    }
}
