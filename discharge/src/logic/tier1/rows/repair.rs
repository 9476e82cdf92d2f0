//! Finds values that satisfy the rows, or a conflict among them.
//!
//! A variable is repaired by moving it into the interval that its rows leave it, given the values of lower ones. If the
//! interval is empty, the two rows that clash are added up so that the variable cancels, and the sum goes to a lower
//! one. This is Fourier-Motzkin elimination of only the pairs that matter. The values just steer: the only inference is
//! that sum, rounded to integers.

use super::{DEMOTED, Reasons, Rows, bound};
use crate::logic::Term;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use std::rc::Rc;

/// How often one repair passes over a *gap*, where only a fraction would satisfy a variable, before it gives up.
const MAX_GAPS: usize = 12;
/// A search that derives a longer row is given up, since its steps would get ever slower.
const MAX_PARTS: usize = 96;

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

impl Rows {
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
                        false if self.spare_demotions > 0 => {
                            self.spare_demotions -= 1;
                            self.demote(atom);
                        }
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
}

/// Adds positive multiples of a lower and an upper bound on a variable, so that it cancels.
fn eliminate(atom: Term, lower: &Linear, upper: &Linear) -> Linear {
    lower.combine(&magnitude(atom, upper), upper, &magnitude(atom, lower)).tightened()
}

fn magnitude(atom: Term, sum: &Linear) -> Num {
    sum.coefficient(atom).expect("a row mentions its owner").abs()
}
