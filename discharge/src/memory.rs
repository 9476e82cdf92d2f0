//! What a caller of the prover needs to keep each function's outcome from one run to the next.

pub use crate::failure::Found;

use crate::attempt::Attempt;
use crate::survey::{Feature, MAX_SEEN_SIZE};
use crate::symbolic::{Context, Debts, Obligation, Sight};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::{FnId, FunctionProof, Tier};

/// What the proof of one function has found. It rests on no caller.
#[derive(Default)]
pub struct Outcome {
    pub proof: FunctionProof,
    /// What it leaves to its callers.
    pub debts: Debts,
    /// Its callees' debts that it has proven.
    pub paid: BTreeMap<Obligation, Tier>,
    /// Those that it has been seen to fail.
    pub refuted: Found,
}

/// A function, and the callees that its first attempt looks at. The function itself comes first.
/// Then its callers, which no verdict rests on.
pub struct View(pub Vec<Glimpse>, pub Vec<FnId>);

pub struct Glimpse {
    pub function: FnId,
    /// Its body may be run. Otherwise only its signature and its contract are read.
    pub is_seen_through: bool,
    /// The rest of what is known of it, in no form but that equal text means the same.
    pub traits: String,
    pub debts: Debts,
}

/// What an outcome rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Its view, and the spec functions that are named in that.
    View,
    /// Its view, and all that the function refers to, however indirectly.
    All,
    /// And all that its callers do, since a suggestion must suit them.
    Callers,
}

pub trait Memory: Sync {
    fn recall(&self, view: &View) -> Option<Outcome>;
    fn keep(&self, view: &View, reach: Reach, outcome: &Outcome);
    /// Which of some open obligations a search by calls of these entries has seen to fail.
    fn recall_failures(&self, entries: &[FnId], open: &BTreeSet<Obligation>) -> Option<Found>;
    fn keep_failures(&self, entries: &[FnId], open: &BTreeSet<Obligation>, found: &Found);
}

impl View {
    pub(crate) fn of(context: Context, root: FnId) -> View {
        let glimpse = |function: FnId| {
            let summary = context.survey.summary(function);
            let debts = if function == root { Debts::new() } else { (context.debts)(function) };
            let is_near =
                context.survey.sight_for(context.unit, function, !debts.is_empty(), MAX_SEEN_SIZE) == Some(Sight::Near);
            let traits = format!("{:?} {} {}", summary.features, summary.is_enclosed(), summary.is_recursive);
            Glimpse { function, is_seen_through: function == root || is_near, traits, debts }
        };
        let (mut glimpses, mut known, mut next) = (vec![glimpse(root)], BTreeSet::from([root]), 0);
        while let Some(Glimpse { function, is_seen_through, .. }) = glimpses.get(next) {
            let callees = context.survey.summary(*function).callees.iter().filter(|_| *is_seen_through);
            let new: Vec<FnId> = callees.copied().filter(|callee| known.insert(*callee)).collect();
            glimpses.extend(new.into_iter().map(glimpse));
            next += 1;
        }
        View(glimpses, context.survey.callers(context.unit, root))
    }

    /// A failure is put to the evaluator, which runs every callee, and a pointer may lead outside the view.
    pub(crate) fn reach(&self, context: Context, attempt: &Attempt) -> Reach {
        let calls_pointer = context.survey.summary(self.0[0].function).has(Feature::PointerCall);
        match attempt.sight {
            _ if attempt.has_asked_callers => Reach::Callers,
            Sight::Near if attempt.open.is_empty() && !calls_pointer => Reach::View,
            _ => Reach::All,
        }
    }
}
