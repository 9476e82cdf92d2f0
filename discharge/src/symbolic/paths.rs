//! What is known at each point of a function, as a tree: a point knows the facts on its way up to the root.
//!
//! Inferred invariants are found after the function has been run, so a path holds only a place for those of each loop.

use crate::logic::{Term, Terms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(usize);

/// More facts than this from one side of a join stay together, so that nested joins take linear time.
const MAX_SEPARATE: usize = 24;
/// Where this many paths have met, questions are put to each.
const WIDE: usize = 12;

#[derive(Clone, Copy)]
enum Fact {
    Holds(Term),
    /// The outcome of a branch. The decisions of two paths that part always exclude each other.
    Decided(Term),
    /// What remains of the decisions of two paths that have joined. The `When` facts beside it imply it.
    Rejoined(Term),
    Invariants(usize),
    /// Under the condition, the facts after the first point up to the second.
    When(Term, Path, Path),
    /// Says nothing. It follows the `When` facts of a join.
    Joined(Join),
}

/// Where two paths have met.
#[derive(Clone, Copy)]
pub struct Join {
    pub fork: Path,
    pub arms: [Path; 2],
    /// It holds exactly if the first arm was taken.
    pub took_first: Term,
    /// How many paths have met here, with those of the widest join in each arm.
    pub width: usize,
}

struct Step {
    parent: Path,
    depth: usize,
    fact: Fact,
    /// No loop with this index or a later one had begun.
    loops: usize,
    last_wide_join: Option<Path>,
    /// The facts of a `When`, and the `Paths::version` for which they were made if they hold invariants.
    expanded: Option<(Option<usize>, Vec<Term>)>,
}

#[derive(Default)]
pub struct Paths {
    /// `Path(n)` ends with `steps[n - 1]`.
    steps: Vec<Step>,
    invariants: Vec<Vec<Term>>,
    version: usize,
    /// The facts that were last asked for, and each point on the way with how many of them it has.
    latest: Vec<Term>,
    trail: Vec<(Path, usize)>,
}

impl Paths {
    pub fn assume(&mut self, path: Path, fact: Term) -> Path {
        self.push(path, Fact::Holds(fact))
    }

    pub fn decide(&mut self, path: Path, outcome: Term) -> Path {
        self.push(path, Fact::Decided(outcome))
    }

    pub fn enter_loop(&mut self, path: Path, index: usize) -> Path {
        if self.invariants.len() <= index {
            self.invariants.resize(index + 1, Vec::new());
        }
        self.push(path, Fact::Invariants(index))
    }

    /// Gives those that they replace.
    pub fn set_invariants(&mut self, index: usize, invariants: Vec<Term>) -> Vec<Term> {
        if self.invariants[index] != invariants {
            self.version += 1;
            self.trail.truncate(self.trail.partition_point(|(point, _)| self.step(*point).loops <= index));
        }
        std::mem::replace(&mut self.invariants[index], invariants)
    }

    /// The point where two paths meet, and a condition that holds there exactly if the first was taken.
    pub fn join(&mut self, terms: &mut Terms, first: Path, second: Path) -> (Path, Term) {
        let fork = self.fork(first, second);
        let (left, right) = (self.decisions(fork, first), self.decisions(fork, second));
        let parts_at_once = matches!((left.first(), right.first()), (Some(a), Some(b)) if terms.not(*a) == *b);
        let (by_left, by_right) = (terms.and(left.iter().copied()), terms.and(right));
        let took_first = if parts_at_once { left[0] } else { by_left };
        let (took_second, either) = (terms.not(took_first), terms.or([by_left, by_right]));
        let mut path = if terms.as_bool(either) == Some(true) { fork } else { self.push(fork, Fact::Rejoined(either)) };
        for (condition, end) in [(took_first, first), (took_second, second)] {
            if !parts_at_once || self.depth(end) > self.depth(fork) + 1 {
                path = self.push(path, Fact::When(condition, fork, end));
            }
        }
        if path != fork {
            let width =
                [first, second].iter().map(|arm| self.widest_join(fork, *arm).map_or(1, |(_, it)| it.width)).sum();
            path = self.push(path, Fact::Joined(Join { fork, arms: [first, second], took_first, width }));
        }
        (path, took_first)
    }

    /// The widest join after `from` on the way to `to`, and of those the latest, with the point where it is complete.
    pub fn widest_join(&self, from: Path, to: Path) -> Option<(Path, Join)> {
        let join =
            |point: Path| if let Fact::Joined(join) = self.step(point).fact { Some((point, join)) } else { None };
        self.between(from, to).into_iter().filter_map(join).max_by_key(|(_, join)| join.width)
    }

    /// The latest join on the way to a point at which many paths have met.
    pub fn last_wide_join(&self, path: Path) -> Option<(Path, Join)> {
        let point = if path.0 == 0 { None } else { self.step(path).last_wide_join }?;
        self.widest_join(self.step(point).parent, point)
    }

    /// What is known at `to` and not yet at `from`.
    pub fn facts_after(&mut self, terms: &mut Terms, from: Path, to: Path) -> Vec<Term> {
        self.facts_between(terms, from, to).0
    }

    /// All that is known at a point, oldest first.
    pub fn facts(&mut self, terms: &mut Terms, path: Path) -> Vec<Term> {
        let mut shared = path;
        while shared.0 != 0 && self.trail.get(self.depth(shared) - 1).is_none_or(|(point, _)| *point != shared) {
            shared = self.step(shared).parent;
        }
        self.trail.truncate(self.depth(shared));
        self.latest.truncate(self.trail.last().map_or(0, |(_, count)| *count));
        for point in self.between(shared, path) {
            let (facts, _) = self.facts_between(terms, self.step(point).parent, point);
            self.latest.extend(facts);
            self.trail.push((point, self.latest.len()));
        }
        self.latest.clone()
    }

    /// The facts after `from` on the way to `to`, outside the arms that have joined again, each with whether it is the
    /// outcome of a branch.
    pub fn conditions(&self, from: Path, to: Path) -> Vec<(Term, bool)> {
        let condition = |point: Path| match self.step(point).fact {
            Fact::Holds(fact) => Some((fact, false)),
            Fact::Decided(outcome) | Fact::Rejoined(outcome) => Some((outcome, true)),
            Fact::Invariants(_) | Fact::When(..) | Fact::Joined(_) => None,
        };
        self.between(self.fork(from, to), to).into_iter().filter_map(condition).collect()
    }

    /// The outcomes of all branches after `from` on the way to `to`, those in arms that have joined again too.
    pub fn branches(&self, from: Path, to: Path) -> Vec<Term> {
        let mut found = Vec::new();
        self.visit(from, to, &mut |fact| {
            if let Fact::Decided(outcome) | Fact::When(outcome, ..) = fact {
                found.push(outcome);
            }
        });
        found
    }

    /// The loops whose invariants are among the facts of a point.
    pub fn loops(&self, path: Path) -> Vec<usize> {
        let mut found = Vec::new();
        self.visit(Path::default(), path, &mut |fact| {
            if let Fact::Invariants(index) = fact {
                found.push(index);
            }
        });
        found
    }

    fn visit(&self, from: Path, to: Path, f: &mut dyn FnMut(Fact)) {
        for point in self.between(from, to) {
            let fact = self.step(point).fact;
            f(fact);
            if let Fact::When(_, from, to) = fact {
                self.visit(from, to, f);
            }
        }
    }

    /// Also says whether invariants are among them.
    fn facts_between(&mut self, terms: &mut Terms, from: Path, to: Path) -> (Vec<Term>, bool) {
        let (mut facts, mut has_invariants) = (Vec::new(), false);
        for point in self.between(from, to) {
            match self.step(point).fact {
                Fact::Holds(fact) | Fact::Decided(fact) => facts.push(fact),
                Fact::Rejoined(_) | Fact::Joined(_) => {}
                Fact::Invariants(index) => {
                    facts.extend_from_slice(&self.invariants[index]);
                    has_invariants = true;
                }
                Fact::When(condition, from, to) => {
                    let (version, expanded) = self.expand(terms, point, condition, (from, to));
                    facts.extend_from_slice(expanded);
                    has_invariants |= version.is_some();
                }
            }
        }
        (facts, has_invariants)
    }

    fn expand(&mut self, terms: &mut Terms, point: Path, when: Term, arm: (Path, Path)) -> &(Option<usize>, Vec<Term>) {
        let current = self.version;
        let kept = self.steps[point.0 - 1].expanded.take().filter(|(made, _)| made.is_none_or(|made| made == current));
        let expanded = kept.unwrap_or_else(|| {
            let (mut facts, has_invariants) = self.facts_between(terms, arm.0, arm.1);
            facts.retain(|fact| *fact != when);
            if facts.len() > MAX_SEPARATE {
                facts = vec![terms.and(facts)];
            }
            (has_invariants.then_some(current), facts.into_iter().map(|fact| terms.implies(when, fact)).collect())
        });
        self.steps[point.0 - 1].expanded.insert(expanded)
    }

    /// The outcomes of the last few branches before a point, the latest first.
    pub fn last_decisions(&self, path: Path, count: usize) -> Vec<Term> {
        self.decisions_back(Path::default(), path).take(count).collect()
    }

    pub fn decisions(&self, from: Path, to: Path) -> Vec<Term> {
        let mut decisions: Vec<Term> = self.decisions_back(from, to).collect();
        decisions.reverse();
        decisions
    }

    fn decisions_back(&self, from: Path, to: Path) -> impl Iterator<Item = Term> {
        let points = std::iter::successors(Some(to), move |point| (*point != from).then(|| self.step(*point).parent));
        points.filter(move |point| *point != from).filter_map(|point| match self.step(point).fact {
            Fact::Decided(outcome) | Fact::Rejoined(outcome) => Some(outcome),
            _ => None,
        })
    }

    /// The points after `from`, an ancestor, up to `to`.
    fn between(&self, from: Path, mut to: Path) -> Vec<Path> {
        let mut points = Vec::with_capacity(self.depth(to) - self.depth(from));
        while to.0 != from.0 {
            points.push(to);
            to = self.step(to).parent;
        }
        points.reverse();
        points
    }

    fn fork(&self, mut a: Path, mut b: Path) -> Path {
        while a != b {
            let deeper = if self.depth(a) > self.depth(b) { &mut a } else { &mut b };
            *deeper = self.step(*deeper).parent;
        }
        a
    }

    fn push(&mut self, parent: Path, fact: Fact) -> Path {
        let last_wide_join = match fact {
            Fact::Joined(join) if join.width >= WIDE => Some(Path(self.steps.len() + 1)),
            _ => parent.0.checked_sub(1).and_then(|at| self.steps[at].last_wide_join),
        };
        self.steps.push(Step {
            last_wide_join,
            parent,
            depth: self.depth(parent) + 1,
            fact,
            loops: self.invariants.len(),
            expanded: None,
        });
        Path(self.steps.len())
    }

    #[inline(always)]
    fn step(&self, path: Path) -> &Step {
        &self.steps.as_slice()[path.0 - 1]
    }

    fn depth(&self, path: Path) -> usize {
        if path.0 == 0 { 0 } else { self.step(path).depth }
    }
}
