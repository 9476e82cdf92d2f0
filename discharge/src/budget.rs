//! What one function may spend on attempts that lead nowhere. All of it is counted, not timed.
//!
//! Most of what is open in code that states nothing is false, and no work would prove it. Where the author has written a
//! specification, it is most likely true.

use crate::session::Session;

/// For plain code and for specified code: how many of the solver's budgets may be wasted.
const PATIENCE: [u64; 2] = [1, 16];
/// The work of tier 1 for inference, and what each goal adds to it.
const WORK: [(u64, u64); 2] = [(600_000, 1500), (3_000_000, 1500)];
/// The most that a helper gets which is sure to leave a debt.
const DEBTOR_WORK: u64 = 120_000;
/// That work grows with a budget above this.
const USUAL_BUDGET_MS: u64 = 500;
/// A function with an assertion or a clause to prove counts as specified if its run has at most this many terms.
pub const MAX_SMALL: usize = 1500;
/// With at most this many, it stays so once those are proven, since each question is cheap.
const MAX_TINY: usize = 200;

pub struct Budget {
    pub is_generous: bool,
    patience: u64,
    work: u64,
}

impl Budget {
    /// `has_claims`: its author has stated one of its goals.
    pub fn new(session: &Session, has_claims: bool) -> Budget {
        let is_generous = session.run.is_specified || has_claims && session.run.size <= MAX_SMALL;
        Budget::of(session, is_generous)
    }

    fn of(session: &Session, is_generous: bool) -> Budget {
        let ((base, rate), budget) =
            (WORK[usize::from(is_generous)], u64::from(session.decider.solvers.options.budget_ms));
        let work = (base + rate * session.run.goals.len() as u64) * budget.max(USUAL_BUDGET_MS) / USUAL_BUDGET_MS;
        Budget { is_generous, patience: PATIENCE[usize::from(is_generous)] * budget, work }
    }

    /// For a function with no specification, whose assertions are proven. Those may all have been the library's.
    pub fn become_plain(&mut self, session: &Session) {
        if self.is_generous && session.run.size > MAX_TINY {
            let plain = Budget::of(session, false);
            *self = Budget { work: self.work.min(plain.work), ..plain };
        }
    }

    /// For when all that the author has stated is proven.
    pub fn lose_patience(&mut self, session: &Session) {
        let little = PATIENCE[0] * u64::from(session.decider.solvers.options.budget_ms);
        self.patience = self.patience.min(session.decider.wasted + 4 * little);
    }

    /// For a helper that must leave a debt: its callers will run it, and infer again with all that they know.
    pub fn leave_to_callers(&mut self) {
        (self.work, self.patience) = (self.work.min(DEBTOR_WORK), self.patience / 2);
    }

    pub fn end_inference(&mut self) {
        self.work = 0;
    }

    /// A stage of the proof may waste half of the solver's time that is left, so that each later one has some.
    pub fn begin_stage(&self, session: &mut Session) {
        let wasted = session.decider.wasted;
        session.decider.patience = wasted + self.patience.saturating_sub(wasted) / 2;
    }

    /// Does a stage of inference, unless tier 1 has done all its work.
    pub fn inference<'a, T: Default>(
        &mut self,
        session: &mut Session<'a>,
        job: impl FnOnce(&mut Session<'a>) -> T,
    ) -> T {
        if self.work == 0 {
            return T::default();
        }
        let (start, work) = (session.decider.work(), self.work);
        self.begin_stage(session);
        let result = session.within(work, job);
        self.work = work.saturating_sub(session.decider.work() - start);
        result
    }
}
