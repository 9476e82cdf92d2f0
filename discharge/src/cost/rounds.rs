//! Bounds the rounds of a loop. A `while` loop's last test counts as one.
//!
//! A *measure* is at least 1 in each round that comes back. If each such round lowers it, they are no more than its first
//! value; if each halves it, no more than that value's digits.

use super::{Counter, Formula};
use crate::infer::Need;
use crate::logic::{Linear, Node, Num, Term};
use crate::projection::helpful_forms;
use crate::symbolic::{Path, Variable, VariableKind};

const MOST_MEASURES: usize = 24;

pub struct Counted {
    index: usize,
    /// How often the loop is begun, and its rounds, in the whole call.
    starts: Formula,
    pub rounds: Formula,
    /// The measures that each round lowers.
    falling: Vec<Measure>,
}

/// Its value before a test, before the first test, and at the end of a round.
#[derive(Clone, Copy)]
struct Measure {
    head: Term,
    entry: Term,
    back: Term,
}

impl Counter<'_> {
    pub(super) fn count_loop(
        &mut self,
        index: usize,
        count: Option<Term>,
        written: Option<Term>,
        outer: Option<&Counted>,
        starts: Formula,
    ) -> Option<Counted> {
        let (entry, back) = (self.session.run.loops[index].entry, self.session.run.loops[index].back);
        let Some(back) = back else {
            return Some(Counted { index, rounds: starts.clone(), starts, falling: Vec::new() });
        };
        let (one, mut falling) = (Formula::constant(1), Vec::new());
        let each = count.and_then(|count| self.upper(count, entry)).or_else(|| {
            let measures = self.measures(index, back, written);
            self.infer_for(&measures, back);
            let digits: Vec<_> = measures.iter().filter_map(|it| self.digits(*it, entry, back)).collect();
            let mut found: Vec<_> =
                digits.iter().filter_map(|(number, at)| Some(self.upper(*number, *at)?.log())).collect();
            if found.is_empty() {
                found.extend(digits.iter().filter_map(|(number, at)| self.upper_log(*number, *at)));
            }
            falling = measures.into_iter().filter(|it| self.falls(*it, back)).collect();
            found.extend(falling.iter().filter_map(|it| self.upper(it.entry, entry)));
            // What `decreases` says is checked if it is not proven.
            let first = written.filter(|_| found.is_empty()).and_then(|written| self.measure(index, written));
            found.extend(first.and_then(|it| Some(self.upper(it.entry, entry)?.plus(one.clone()))));
            Some(found.into_iter().min_by_key(Formula::growth)?.plus(one.clone()))
        });
        let shared = outer.and_then(|outer| self.shared_rounds(index, &falling, outer));
        let totals = each.map(|each| starts.times(&each)).into_iter().chain(shared);
        Some(Counted { index, rounds: totals.min_by_key(Formula::growth)?, starts, falling })
    }

    /// What the tests and checks of a round keep positive, and its variables.
    fn measures(&mut self, index: usize, back: Path, written: Option<Term>) -> Vec<Measure> {
        let (terms, run) = (&mut self.session.terms, &self.session.run);
        let conditions = run.paths.conditions(run.loops[index].head, back);
        let kept = conditions.into_iter().flat_map(|(condition, _)| helpful_forms(terms, condition));
        let mut forms: Vec<Linear> = kept.map(|form| form.opposite()).collect();
        let numbers = run.loops[index].variables[1..].iter().filter(|it| it.kind == VariableKind::Number);
        for value in written.into_iter().chain(numbers.map(|it| it.head)).rev() {
            forms.splice(..0, [terms.linear(value).clone(), terms.linear(value).clone().shifted(&Num::ONE)]);
        }
        let values = crate::logic::distinct(forms.into_iter().map(|form| terms.sum(form)).collect());
        let measures = values.into_iter().filter_map(|value| self.measure(index, value));
        measures.filter(|it| it.back != it.head).take(MOST_MEASURES).collect()
    }

    /// `None` unless the value depends only on the loop's variables, and on what is older than the loop.
    fn measure(&mut self, index: usize, head: Term) -> Option<Measure> {
        let (terms, variables) = (&mut self.session.terms, &self.session.run.loops[index].variables);
        let is_own = |part: Term| variables.iter().any(|it| it.head == part && terms.as_bool(it.guard) == Some(true));
        let is_known =
            |part: Term| !matches!(terms.node(part), Node::Apply(..)) || part < variables[0].head || is_own(part);
        terms.subterms(&[head]).into_iter().all(is_known).then_some(())?;
        let mut at = |value: fn(&Variable) -> Term| {
            terms.substitute(head, &variables.iter().map(|it| (it.head, value(it))).collect::<Vec<_>>())
        };
        Some(Measure { head, entry: at(|it| it.entry), back: at(|it| it.back) })
    }

    /// Infers what the measures lack.
    fn infer_for(&mut self, measures: &[Measure], path: Path) {
        let terms = &mut self.session.terms;
        let one = terms.int(1);
        let claims = measures.iter().flat_map(|it| [terms.le(one, it.head), terms.lt(it.back, it.head)]);
        let mut needs: Vec<Need> = claims.map(|claim| Need { path, claim }).collect();
        needs.retain(|need| !self.session.follows_at(path, need.claim));
        self.infer(&needs);
    }

    fn is_positive(&mut self, measure: Measure, back: Path) -> bool {
        let one = self.session.terms.int(1);
        self.holds(back, one, measure.head)
    }

    fn falls(&mut self, measure: Measure, back: Path) -> bool {
        let claim = self.session.terms.lt(measure.back, measure.head);
        self.session.follows_at(back, claim) && self.is_positive(measure, back)
    }

    /// If each round halves the measure, or doubles it: a number with as many digits as come back, and where it stands.
    fn digits(&mut self, measure: Measure, entry: Path, back: Path) -> Option<(Term, Path)> {
        self.is_positive(measure, back).then_some(())?;
        let [twice_head, twice_back] = [measure.head, measure.back].map(|it| self.session.terms.add(it, it));
        if self.holds(back, twice_back, measure.head) {
            return Some((measure.entry, entry));
        }
        self.holds(back, twice_head, measure.back).then_some((measure.head, back))
    }

    /// The rounds of a loop in the whole call, if it uses up a measure of the loop around it, as that of a scanner does.
    fn shared_rounds(&mut self, index: usize, falling: &[Measure], outer: &Counted) -> Option<Formula> {
        let (inner, around) = (&self.session.run.loops[index], &self.session.run.loops[outer.index]);
        let (entry, head, first, back) = (inner.entry, inner.head, around.entry, around.back?);
        let through = [self.session.facts(back), self.session.facts(head)].concat();
        let mut pairs = outer.falling.iter().flat_map(|whole| falling.iter().map(move |own| (whole, own)));
        let (whole, _) = pairs.find(|(whole, own)| {
            let keeps_progress = self.session.terms.le(whole.back, own.head);
            self.holds(entry, own.entry, whole.head) && self.session.follows(&through, keeps_progress)
        })?;
        Some(outer.starts.times(&self.upper(whole.entry, first)?).plus(outer.rounds.clone()))
    }
}
