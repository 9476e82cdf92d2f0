//! Puts a question about a point where many paths have met to each of those paths. This is trusted.
//!
//! One question about all the arms of a large `match` would cost far more than a small one about each.

use crate::logic::{Node, Range, Term};
use crate::session::Session;
use crate::symbolic::{Join, Path};

/// The arms of a narrower join stay together.
const MIN_WIDTH: usize = 3;

/// Some of the ways to a point.
struct Arm {
    /// It is where the arm began.
    from: Path,
    to: Path,
    /// What has been learnt on the rest of the way.
    later: Vec<Term>,
    /// The terms that are asked about, each with its number, as they are in this arm.
    subjects: Vec<(usize, Term)>,
}

impl Session<'_> {
    /// Tier 1: which of the goals follow at a point.
    pub fn which_follow(&mut self, path: Path, goals: &[Term]) -> Vec<bool> {
        let Some((point, join)) = self.run.paths.last_wide_join(path) else {
            let facts = self.facts(path);
            return goals.iter().map(|goal| self.follows(&facts, *goal)).collect();
        };
        // What has nothing to do with the arms mostly follows from what is known before them and after.
        let common = [self.facts(join.fork), self.run.paths.facts_after(&mut self.terms, point, path)].concat();
        let mut open: Vec<(usize, Term)> = goals.iter().copied().enumerate().collect();
        open.retain(|(_, goal)| self.is_chosen_at(*goal, join) || !self.follows(&common, *goal));
        self.in_each_arm(path, open, goals.len(), &mut |session, facts, goal| session.follows(facts, goal))
    }

    pub fn follows_at(&mut self, path: Path, goal: Term) -> bool {
        self.terms.as_bool(goal) == Some(true) || self.which_follow(path, &[goal])[0]
    }

    /// The bounds that tier 1 finds for an integer at a point.
    pub fn bounds_at(&mut self, path: Path, term: Term) -> Range {
        let own = self.terms.range(term).clone();
        match self.run.paths.last_wide_join(path) {
            _ if self.terms.number(term).is_some() => own,
            Some(_) => {
                let mut hull = None::<Range>;
                self.in_each_arm(path, vec![(0, term)], 1, &mut |session, facts, value| {
                    let is_news = hull.as_ref().is_none_or(|hull| !session.terms.range(value).is_within(hull));
                    if is_news {
                        let range = session.bounds(facts, value);
                        hull = Some(hull.as_ref().map_or(range.clone(), |hull| hull.hull(&range)));
                    }
                    hull.as_ref().is_none_or(|hull| !own.is_within(hull))
                });
                hull.map_or(own.clone(), |hull| hull.meet(&own))
            }
            None => {
                let facts = self.facts(path);
                self.bounds(&facts, term)
            }
        }
    }

    fn is_chosen_at(&self, goal: Term, join: Join) -> bool {
        let parts = self
            .terms
            .subterms_where(&[goal], |part| part > join.took_first && !matches!(self.terms.node(part), Node::Ite(..)));
        parts.into_iter().any(|part| part > join.took_first && matches!(self.terms.node(part), Node::Ite(..)))
    }

    /// Asks about each subject in each arm of the last wide join, until the answer is no. It says for which of `count`
    /// numbers that never was.
    fn in_each_arm(
        &mut self,
        path: Path,
        subjects: Vec<(usize, Term)>,
        count: usize,
        ask: &mut dyn FnMut(&mut Session, &[Term], Term) -> bool,
    ) -> Vec<bool> {
        let (mut holds, mut wide) = (vec![true; count], self.run.paths.last_wide_join(path));
        let mut pending = vec![Arm { from: Path::default(), to: path, later: Vec::new(), subjects }];
        while let Some(mut arm) = pending.pop() {
            arm.subjects.retain(|(number, subject)| holds[*number] && self.terms.as_bool(*subject) != Some(true));
            if arm.subjects.is_empty() {
                continue;
            }
            match wide.take().or_else(|| self.run.paths.widest_join(arm.from, arm.to)) {
                Some((point, join)) if join.width >= MIN_WIDTH => pending.extend(self.parted(&arm, point, join)),
                _ => {
                    let facts = [self.facts(arm.to), arm.later].concat();
                    arm.subjects.into_iter().for_each(|(number, subject)| holds[number] = ask(self, &facts, subject));
                }
            }
        }
        holds
    }

    /// The second arm comes first, so that the first is taken first.
    fn parted(&mut self, whole: &Arm, point: Path, join: Join) -> [Arm; 2] {
        let later = [&self.run.paths.facts_after(&mut self.terms, point, whole.to)[..], &whole.later].concat();
        [1, 0].map(|side| {
            let mut given = |term: Term| self.terms.given(term, join.took_first, side == 0);
            let subjects = whole.subjects.iter().map(|(number, subject)| (*number, given(*subject))).collect();
            Arm { from: join.fork, to: join.arms[side], later: later.iter().copied().map(given).collect(), subjects }
        })
    }
}
