//! A stack of linear inequalities over the integers, and values for their variables.
//!
//! Variables are ranked, and each row belongs to its highest one. A variable is repaired by moving it into the interval
//! that its rows leave it, given the values of lower ones. If the interval is empty, the two rows that clash are added
//! up so that the variable cancels, and the sum goes to a lower one. This is Fourier-Motzkin elimination of only the
//! pairs that matter. The values just steer: the only inference is that sum, rounded to integers.

use crate::logic::Term;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::range::Range;
use std::rc::Rc;

/// The open cases that something rests on, one bit for each.
pub type Reasons = u128;

/// How often one repair passes over a *gap*, where only a fraction would satisfy a variable, before it gives up.
const MAX_GAPS: usize = 12;
/// A search that derives a longer row is given up, since its steps would get ever slower.
const MAX_PARTS: usize = 96;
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

/// One end of a variable's interval.
struct End<'a> {
    value: Num,
    sum: &'a Linear,
    reasons: Reasons,
}

/// Two rows on which to split, to get away from a gap.
pub struct Gap {
    /// That the variable's bounds are far enough apart to hold an integer: the dark shadow of the Omega test.
    pub wide: Linear,
    /// That the variable is below the gap.
    pub below: Linear,
}

#[derive(Default)]
pub struct Rows {
    /// By term. They are boxed because few terms are atoms.
    variables: Vec<Option<Box<Variable>>>,
    rows: Vec<Row>,
    queue: Vec<Term>,
    /// The variables whose gaps the last repair passed over.
    gaps: Vec<Term>,
    demotions: u64,
    /// Ticks whenever a value changes.
    pub clock: u32,
}

impl Rows {
    #[inline(always)]
    fn variable(&self, atom: Term) -> &Variable {
        let Some(variable) = &self.variables.as_slice()[atom.0 as usize] else { panic!("an undeclared variable") };
        variable
    }

    #[inline(always)]
    fn variable_mut(&mut self, atom: Term) -> &mut Variable {
        let Some(variable) = &mut self.variables.as_mut_slice()[atom.0 as usize] else {
            panic!("an undeclared variable")
        };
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
        self.variables.resize_with(self.variables.len().max(atom.0 as usize + 1), || None);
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

    pub fn evaluate(&self, sum: &Linear) -> Num {
        self.evaluate_without(sum, usize::MAX)
    }

    fn evaluate_without(&self, sum: &Linear, skipped: usize) -> Num {
        let (mut total, mut place, mut parts) = (sum.constant.clone(), 0, sum.parts.as_slice());
        while let [(atom, coefficient), rest @ ..] = parts {
            if place != skipped {
                total.add_product(coefficient, self.value(*atom));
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
        let is_inexact = !is_derived && !parts[place].1.is_unit() && parts.iter().any(|part| part.1.is_unit());
        self.rows.push(Row { sum, reasons, owner, place, is_derived, wider });
        if is_inexact && self.rank(owner) > DEMOTED {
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

    /// Moves values until every row holds, but for gaps. Stops when the work is used up, or at a conflict, whose
    /// reasons it returns.
    pub fn repair(&mut self, work: &mut u32) -> Option<Reasons> {
        while let Some(atom) = self.gaps.pop() {
            self.enqueue(atom);
        }
        while self.gaps.len() < MAX_GAPS
            && let Some(position) = self.lowest_queued()
        {
            *work = work.checked_sub(1)?;
            let atom = self.queue.as_slice()[position];
            let target = match self.interval(atom) {
                (Some(lo), Some(hi)) if hi.value.lt(&lo.value) => {
                    let is_close = hi.value.plus(1) == lo.value;
                    let (lo, hi) = if is_close {
                        (self.before_rounding(atom, lo), self.before_rounding(atom, hi))
                    } else {
                        (lo, hi)
                    };
                    let (sum, reasons, below) = (eliminate(atom, lo.sum, hi.sum), lo.reasons | hi.reasons, hi.value);
                    match self.evaluate(&sum).is_positive() {
                        true if sum.parts.is_empty() => return Some(reasons),
                        true if sum.parts.len() > MAX_PARTS => *work = 0,
                        true => self.push(Rc::new(sum), reasons, true),
                        false if self.rank(atom) > DEMOTED => self.demote(atom),
                        false => self.pass_over(position, below),
                    }
                    continue;
                }
                (Some(lo), _) if self.value(atom).lt(&lo.value) => Some(lo.value),
                (_, Some(hi)) if hi.value.lt(self.value(atom)) => Some(hi.value),
                _ => None,
            };
            self.dequeue(position, target);
        }
        None
    }

    /// Of the rows that round to one end of a variable's interval, the tightest.
    fn before_rounding<'a>(&'a self, atom: Term, mut end: End<'a>) -> End<'a> {
        let mut best = end.sum.coefficient(atom).expect("a row mentions its owner");
        if best.is_unit() {
            return end;
        }
        for row in self.variable(atom).owned.iter().map(|index| &self.rows[*index]) {
            let coefficient = &row.sum.parts[row.place].1;
            if coefficient.is_negative() == best.is_negative()
                && &self.evaluate(&row.sum) * &best.abs() > &self.evaluate(end.sum) * &coefficient.abs()
            {
                (end.sum, end.reasons, best) = (&row.sum, row.reasons, coefficient);
            }
        }
        end
    }

    /// Puts a variable beside the gap between `below` and the next integer. Coming back to it, it tries the other side,
    /// so that the variables above show what they have against each.
    fn pass_over(&mut self, position: usize, below: Num) {
        let atom = self.queue[position];
        let is_above = below.lt(self.value(atom)) != self.gaps.contains(&atom);
        let target = if is_above { below.plus(1) } else { below };
        self.gaps.push(atom);
        self.dequeue(position, Some(target).filter(|target| target != self.value(atom)));
    }

    fn dequeue(&mut self, position: usize, target: Option<Num>) {
        let atom = self.queue.swap_remove(position);
        self.variable_mut(atom).is_queued = false;
        if let Some(target) = target {
            self.set(atom, target);
        }
    }

    /// The gap at which the last repair gave up, if it did.
    pub fn blocking_gap(&self) -> Option<Gap> {
        self.gaps.get(MAX_GAPS - 1).and_then(|atom| self.gap_in(*atom))
    }

    /// A gap that the last repair left, in a variable that passes a test.
    pub fn gap(&self, matters: impl Fn(Term) -> bool) -> Option<Gap> {
        self.gaps.iter().rev().filter(|atom| matters(**atom)).find_map(|atom| self.gap_in(*atom))
    }

    fn gap_in(&self, atom: Term) -> Option<Gap> {
        let (Some(lo), Some(hi)) = self.interval(atom) else { return None };
        let (a, b) = (magnitude(atom, lo.sum), magnitude(atom, hi.sum));
        let wide = lo.sum.combine(&b, hi.sum, &a).shifted(&(&a.plus(-1) * &b.plus(-1)));
        (hi.value < lo.value).then(|| Gap { wide, below: Linear::atom(atom).shifted(&-&hi.value) })
    }

    fn lowest_queued(&self) -> Option<usize> {
        let (queue, mut lowest, mut position) = (self.queue.as_slice(), (u64::MAX, None), 0);
        while position < queue.len() {
            let rank = self.variable(queue[position]).rank;
            if rank < lowest.0 {
                lowest = (rank, Some(position));
            }
            position += 1;
        }
        lowest.1
    }

    /// The tightest lower and upper bound on a variable, given the values of those below it. Of equal bounds the oldest
    /// is taken, which rests on the fewest cases.
    fn interval(&self, atom: Term) -> (Option<End<'_>>, Option<End<'_>>) {
        let variable = self.variable(atom);
        let (mut lo, mut hi) = (None::<End>, None::<End>);
        if let Some(sum) = &variable.limits[0] {
            lo = Some(End { value: sum.constant.clone(), sum, reasons: 0 });
        }
        if let Some(sum) = &variable.limits[1] {
            hi = Some(End { value: -&sum.constant, sum, reasons: 0 });
        }
        let mut owned = variable.owned.as_slice();
        while let [index, later @ ..] = owned {
            let row = &self.rows.as_slice()[*index];
            let sum: &Linear = &row.sum;
            let (coefficient, rest) = (&sum.parts.as_slice()[row.place].1, self.evaluate_without(sum, row.place));
            let value = bound(coefficient, rest);
            if coefficient.is_negative() {
                if !matches!(&lo, Some(lo) if !lo.value.lt(&value)) {
                    lo = Some(End { value, sum, reasons: row.reasons });
                }
            } else if !matches!(&hi, Some(hi) if !value.lt(&hi.value)) {
                hi = Some(End { value, sum, reasons: row.reasons });
            }
            owned = later;
        }
        (lo, hi)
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

/// Adds positive multiples of a lower and an upper bound on a variable, so that it cancels.
fn eliminate(atom: Term, lower: &Linear, upper: &Linear) -> Linear {
    lower.combine(&magnitude(atom, upper), upper, &magnitude(atom, lower)).tightened()
}

fn magnitude(atom: Term, sum: &Linear) -> Num {
    sum.coefficient(atom).expect("a row mentions its owner").abs()
}
