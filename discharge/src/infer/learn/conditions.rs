//! Learns under which conditions each body holds, from its truth at the points of the samples.
//!
//! A point is a visit with values for the indices. A condition is a conjunction of a few literals that is false at each
//! point where the body is. The shortest come first, and of those the one that is true at the most points.

use super::Pass;
use super::restate::{Columns, Frame, TOTAL_FUEL};
use super::subjects::{Body, Subjects};
use crate::collections::{HashSet, Sorting};
use crate::logic::{Num, Term, distinct};
use crate::sample::{Datum, Evaluator};
use crate::session::Session;

const MAX_BOUNDS: usize = 24;
/// By the number of indices: the most literals of a condition in other passes and in a wide one, the most values of
/// an index, and the most points.
const MAX_LITERALS: [[usize; 3]; 2] = [[1, 2, 2], [2, 3, 4]];
const MAX_VALUES: [usize; 3] = [0, 16, 8];
const MAX_POINTS: [usize; 3] = [400, 1600, 3000];
/// The most conditions of one length for one body, and the most conjunctions that the search for one looks at.
const MAX_FOUND: usize = 4;
const MAX_TRIED: usize = 1500;

/// A set of points.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits(Vec<u64>);

impl Bits {
    fn of(count: usize, has: impl Fn(usize) -> bool) -> Bits {
        let mut words = vec![0; count.div_ceil(64)];
        (0..count).filter(|at| has(*at)).for_each(|at| words[at / 64] |= 1 << (at % 64));
        Bits(words)
    }

    fn has(&self, at: usize) -> bool {
        self.0.as_slice()[at / 64] >> (at % 64) & 1 == 1
    }

    /// The points of both, or with `flip` all ones, those of this one alone.
    fn combine(&self, other: &Bits, flip: u64) -> Bits {
        let (mut words, other, mut at) = (self.0.clone(), other.0.as_slice(), 0);
        let own = words.as_mut_slice();
        while at < own.len() {
            (own[at], at) = (own[at] & (other[at] ^ flip), at + 1);
        }
        Bits(words)
    }

    fn shared(&self, other: &Bits) -> u32 {
        let (own, other, mut at, mut count) = (self.0.as_slice(), other.0.as_slice(), 0, 0);
        while at < own.len() {
            (count, at) = (count + (own[at] & other[at]).count_ones(), at + 1);
        }
        count
    }

    fn first(&self) -> Option<usize> {
        self.0.iter().position(|word| *word != 0).map(|at| 64 * at + self.0[at].trailing_zeros() as usize)
    }
}

struct Point {
    visit: usize,
    indices: [u32; 2],
}

pub fn learn(
    session: &mut Session,
    frame: &mut Frame,
    subjects: &Subjects,
    conditions: &Columns,
    failed: &HashSet<Term>,
) -> Vec<Term> {
    if !frame.has_run.contains(&true) {
        return blind_guesses(session, frame, subjects);
    }
    let mut bounds = frame.columns(session, &subjects.bounds);
    bounds.truncate(MAX_BOUNDS);
    let mut found = Vec::new();
    for indices in [2, 1, 0].into_iter().filter(|indices| !subjects.bodies[*indices].is_empty()) {
        let points = points(frame, &bounds, indices);
        let literals = literals(session, &points, &bounds, conditions, indices);
        let tables = tabulate(session, frame, &points, &subjects.bodies[indices], indices);
        for (body, table) in subjects.bodies[indices].iter().zip(tables) {
            let most_literals = MAX_LITERALS[usize::from(frame.pass == Pass::Wide)][indices];
            let mut learner =
                Cover { session, frame, points: &points, literals: &literals, body: *body, indices, failed };
            found.extend(learner.guesses(&table, most_literals));
        }
    }
    found.order_by(|(excess, _)| *excess);
    distinct(found.into_iter().map(|(_, guess)| guess).collect())
}

/// Where no sample has got through a round, each body may hold always, or on one side of a counter.
fn blind_guesses(session: &mut Session, frame: &Frame, subjects: &Subjects) -> Vec<Term> {
    let (terms, variables, mut guesses) = (&mut session.terms, &session.run.element_indices, Vec::new());
    for (indices, body) in
        [1, 2, 0].into_iter().flat_map(|indices| subjects.bodies[indices].iter().map(move |body| (indices, body)))
    {
        let mut conditions = vec![terms.bool(true)];
        for (index, (counter, _)) in
            variables[..indices].iter().flat_map(|index| frame.counters.iter().map(move |it| (*index, it)))
        {
            conditions.extend([terms.lt(index, counter.head), terms.le(counter.head, index)]);
        }
        guesses.extend(conditions.into_iter().map(|condition| body.under(terms, &[condition], &variables[..indices])));
    }
    guesses
}

/// In each visit, the indices up to just past its small bounds, and those around its large ones.
fn points(frame: &Frame, bounds: &Columns, indices: usize) -> Vec<Point> {
    let mut points = Vec::new();
    for visit in frame.order() {
        let near: Vec<u32> = bounds
            .iter()
            .filter_map(|(_, values)| values[visit].as_ref()?.to_u32())
            .filter(|it| *it < 1 << 20)
            .collect();
        let small = near.iter().copied().max().unwrap_or(0).min(if indices == 1 { 9 } else { 7 });
        let large = near.iter().filter(|it| **it > small).flat_map(|it| [it - 1, *it]);
        let mut values: Vec<u32> = Vec::new();
        for value in (0..=small).chain(large) {
            values.extend((!values.contains(&value) && values.len() < MAX_VALUES[indices]).then_some(value));
        }
        let [firsts, seconds] = [1, 2].map(|nth| if indices >= nth { values.clone() } else { vec![0] });
        if points.len() + firsts.len() * seconds.len() <= MAX_POINTS[indices] / frame.pass.thrift() {
            points.extend(firsts.iter().flat_map(|k| seconds.iter().map(|l| Point { visit, indices: [*k, *l] })));
        }
    }
    points
}

/// Each literal with the points where it holds. Of those that hold at the same points, the first stands for all.
fn literals(
    session: &mut Session,
    points: &[Point],
    bounds: &Columns,
    conditions: &Columns,
    indices: usize,
) -> Vec<(Term, Bits)> {
    let (terms, variables, mut all) = (&mut session.terms, &session.run.element_indices, Vec::new());
    let table = |has: &dyn Fn(&Point) -> bool| Bits::of(points.len(), |at| has(&points[at]));
    if let [k, l] = variables[..indices] {
        let [below, above] = [table(&|it| it.indices[0] < it.indices[1]), table(&|it| it.indices[0] > it.indices[1])];
        let everywhere = table(&|_| true);
        all.extend([
            (terms.le(k, l), everywhere.combine(&above, u64::MAX)),
            (terms.le(l, k), everywhere.combine(&below, u64::MAX)),
        ]);
        all.extend([
            (terms.lt(k, l), below),
            (terms.lt(l, k), above),
            (terms.ne(k, l), table(&|it| it.indices[0] != it.indices[1])),
        ]);
    }
    let limits: Vec<Vec<Option<i128>>> = bounds
        .iter()
        .map(|(_, values)| values.iter().map(|it| i128::try_from(it.as_ref()?.to_big()).ok()).collect())
        .collect();
    let tests: [fn(&i128, &i128) -> bool; 4] = [i128::lt, i128::ge, i128::ne, i128::eq];
    for (kind, test) in tests.into_iter().enumerate() {
        for (nth, index) in variables[..indices].iter().enumerate() {
            for ((bound, _), limits) in bounds.iter().zip(&limits) {
                let literal = [
                    terms.lt(*index, *bound),
                    terms.le(*bound, *index),
                    terms.ne(*index, *bound),
                    terms.eq(*index, *bound),
                ][kind];
                all.push((
                    literal,
                    table(&|it| limits[it.visit].is_none_or(|limit| test(&it.indices[nth].into(), &limit))),
                ));
            }
        }
    }
    all.extend(
        conditions
            .iter()
            .map(|(condition, values)| (*condition, table(&|it| values[it.visit].as_ref().is_none_or(Num::is_one)))),
    );
    let mut seen = HashSet::default();
    all.retain(|(literal, points)| {
        terms.as_bool(*literal).is_none() && points.first().is_some() && seen.insert(points.clone())
    });
    all
}

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    /// The guard does not hold, or the point was not looked at.
    Excepted,
    Holds,
    Fails,
    Unknown,
}

/// For each body, its truth at each point.
fn tabulate(session: &Session, frame: &Frame, points: &[Point], bodies: &[Body], indices: usize) -> Vec<Vec<Truth>> {
    let mut tables = vec![vec![Truth::Excepted; points.len()]; bodies.len()];
    let mut fuels = vec![TOTAL_FUEL * indices.max(1) as u64; bodies.len()];
    let mut evaluator = Evaluator::new(&session.terms, &session.run, 0);
    for (at, point) in points.iter().enumerate() {
        if at == 0 || points[at - 1].visit != point.visit {
            evaluator.enter(&frame.visits[point.visit].state);
        }
        let values = point.indices.map(|index| Datum::Number(index.into()));
        let values: Vec<(Term, Datum)> = session.run.element_indices[..indices].iter().copied().zip(values).collect();
        evaluator.with(&values, |evaluator| {
            for ((table, body), fuel) in tables.iter_mut().zip(bodies).zip(&mut fuels) {
                evaluator.fuel = *fuel;
                if *fuel > 0 && evaluator.truth(body.guard) != Some(false) {
                    let truth =
                        evaluator.truth(body.formula).map(|holds| if holds { Truth::Holds } else { Truth::Fails });
                    table[at] = truth.unwrap_or(if evaluator.fuel > 0 { Truth::Unknown } else { Truth::Excepted });
                }
                *fuel = evaluator.fuel;
            }
        });
    }
    tables
}

/// Covers the points where one body holds with conditions.
struct Cover<'c, 'a, 'f> {
    session: &'c mut Session<'a>,
    frame: &'c Frame<'f>,
    points: &'c [Point],
    literals: &'c [(Term, Bits)],
    body: Body,
    indices: usize,
    failed: &'c HashSet<Term>,
}

struct Search {
    chosen: Vec<usize>,
    /// The best so far, and how many new points it must beat.
    best: Option<Vec<usize>>,
    gain: u32,
    tries_left: usize,
    /// Conditions that say all that any with further literals would.
    barred: Vec<Vec<usize>>,
    /// Conditions that are too weak.
    rejected: Vec<Vec<usize>>,
}

impl Cover<'_, '_, '_> {
    /// Each guess comes with a rank, which is lower for a likelier one.
    fn guesses(&mut self, table: &[Truth], most_literals: usize) -> Vec<(usize, Term)> {
        // Samples know nothing of it, as of a permutation.
        if table.iter().all(|truth| *truth == Truth::Unknown) {
            return Vec::from_iter((self.indices == 0).then(|| (0, self.guess(&[]))));
        }
        let failing = Bits::of(table.len(), |at| matches!(table[at], Truth::Fails | Truth::Unknown));
        let (mut left, mut guesses) = (self.evidence(table), Vec::new());
        let (all, total) = (left.clone(), left.shared(&left));
        let mut search =
            Search { chosen: Vec::new(), best: None, gain: 0, tries_left: 0, barred: Vec::new(), rejected: Vec::new() };
        for length in 0..=most_literals {
            for _ in 0..MAX_FOUND {
                // A longer condition fits the samples by chance more easily, so it must explain more.
                (search.gain, search.tries_left) = ((total * length as u32 / 80).max(length as u32), MAX_TRIED);
                // Questions with no quantifier are cheap, so each plain condition gets its turn.
                self.extend(&mut search, if self.indices == 0 && length == 1 { &all } else { &left }, &failing, length);
                let Some(best) = search.best.take() else { break };
                let covered = best.iter().fold(all.clone(), |covered, at| covered.combine(&self.literals[*at].1, 0));
                let guess = self.guess(&best);
                if self.session.follows(&[], guess) {
                    search.barred.push(best);
                } else if self.failed.contains(&guess)
                    || !self.is_seen_often(&covered)
                    || !self.frame.allows(self.session, guess)
                {
                    search.rejected.push(best);
                } else {
                    left = left.combine(&covered, u64::MAX);
                    guesses.push((guesses.len() + length.saturating_sub(self.indices.max(1)), guess));
                    search.barred.push(best);
                }
            }
        }
        guesses
    }

    /// The points where the body holds, and not for a trivial reason.
    fn evidence(&mut self, table: &[Truth]) -> Bits {
        let (is_trivial, has_run) = (self.is_trivial_on_diagonal(), &self.frame.has_run);
        Bits::of(table.len(), |at| {
            let Point { visit, indices: [k, l] } = self.points[at];
            table[at] == Truth::Holds && !(is_trivial && k == l) && has_run[visit]
        })
    }

    fn is_trivial_on_diagonal(&mut self) -> bool {
        let (terms, variables) = (&mut self.session.terms, &self.session.run.element_indices);
        let on_diagonal = terms.substitute(self.body.formula, &[(variables[1], variables[0])]);
        self.indices == 2 && terms.as_bool(on_diagonal) == Some(true)
    }

    /// Whether points come from more than a few runs, if there are that many.
    fn is_seen_often(&self, points: &Bits) -> bool {
        let run = |at: usize| self.frame.visits[self.points[at].visit].state.seed;
        let runs = |has: &dyn Fn(usize) -> bool| {
            (0..self.points.len()).filter(|at| has(*at)).map(run).collect::<HashSet<u64>>().len()
        };
        runs(&|at| points.has(at)) >= runs(&|_| true).div_ceil(4).min(3)
    }

    /// Adds up to `room` literals, so that none of the `failing` points is left and many of the `new` ones are.
    fn extend(&self, search: &mut Search, new: &Bits, failing: &Bits, room: usize) {
        let is_chosen = |literals: &Vec<usize>| literals.iter().all(|literal| search.chosen.contains(literal));
        if search.barred.iter().any(is_chosen) {
            return;
        }
        let Some(point) = failing.first() else {
            let gain = new.shared(new);
            if gain > search.gain && !search.rejected.iter().any(is_chosen) {
                (search.gain, search.best) = (gain, Some(search.chosen.clone()));
            }
            return;
        };
        if room == 0 {
            return;
        }
        let excluding = self.literals.iter().enumerate().filter(|(_, (_, points))| !points.has(point));
        let fitting = excluding.filter(|(_, (_, points))| room > 1 || points.shared(failing) == 0);
        let mut options: Vec<(u32, usize)> = fitting.map(|(at, (_, points))| (points.shared(new), at)).collect();
        options.order_by(|(gain, at)| (std::cmp::Reverse(*gain), *at));
        for (gain, at) in options {
            if gain <= search.gain || search.tries_left == 0 {
                return;
            }
            search.tries_left -= 1;
            search.chosen.push(at);
            let points = &self.literals[at].1;
            self.extend(search, &new.combine(points, 0), &failing.combine(points, 0), room - 1);
            search.chosen.pop();
        }
    }

    fn guess(&mut self, chosen: &[usize]) -> Term {
        let conditions: Vec<Term> = chosen.iter().map(|at| self.literals[*at].0).collect();
        self.body.under(&mut self.session.terms, &conditions, &self.session.run.element_indices[..self.indices])
    }
}
