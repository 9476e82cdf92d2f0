//! Keeps the guesses that are inductive together. This is the trusted part of inference.
//!
//! All guesses are assumed at their loops' heads. Any that then fails on entry, or after a round, is dropped, until
//! none does (Flanagan and Leino's Houdini).

use super::Need;
use super::cases::without_multiplied_choices;
use super::relevance::MAX_NEEDS;
use crate::collections::{HashMap, Map, Sorting};
use crate::logic::{Node, Num, Sort, Symbol, Term, Terms};
use crate::session::Session;
use crate::symbolic::{LoopRun, Path, Variable};
use std::collections::VecDeque;

/// For how many lists of facts the answers are kept.
const MAX_REMEMBERED: usize = 256;

/// A formula about the state before a loop's test. It holds there if `on_entry` does on entry, and `after_round`
/// does at the end of each round.
#[derive(Clone, Copy)]
pub struct Guess {
    pub fact: Term,
    pub on_entry: Term,
    pub after_round: Term,
}

impl Guess {
    /// The same guess, checked once for each of the values that an unknown is shown to have at the end of a round.
    pub fn by_cases(self, terms: &mut Terms, cases: &[(Term, Term)]) -> Guess {
        let (mut tests, mut goals) = (Vec::new(), Vec::new());
        for (unknown, value) in cases {
            let (test, goal) = (terms.eq(*unknown, *value), terms.substitute(self.after_round, &[(*unknown, *value)]));
            tests.push(test);
            goals.push(terms.implies(test, goal));
        }
        goals.push(terms.or(tests));
        Guess { after_round: terms.and(goals), ..self }
    }
}

/// Tells which terms mean something before a loop's test.
pub struct Scope {
    variables: Vec<Variable>,
    first_symbol: Symbol,
    kinds: HashMap<Term, Dependence>,
}

/// The most changeable thing that a term mentions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    /// It is the same in each round.
    Fixed,
    /// The loop's variables.
    Variables,
    /// Something that arises within a round, or later.
    Other,
}

impl Scope {
    pub fn of(terms: &Terms, repeat: &LoopRun) -> Scope {
        let Node::Apply(first_symbol, _) = *terms.node(repeat.variables[0].head) else { unreachable!("an unknown") };
        let kinds = repeat.variables.iter().map(|variable| (variable.head, Dependence::Variables)).collect();
        Scope { variables: repeat.variables.clone(), first_symbol, kinds }
    }

    pub fn dependence(&mut self, terms: &Terms, term: Term) -> Dependence {
        // Whatever was built before the counter mentions nothing newer.
        let counter = self.variables[0].head;
        if term < counter {
            return Dependence::Fixed;
        }
        if let Some(known) = self.kinds.get(&term) {
            return *known;
        }
        for part in terms.subterms_where(&[term], |part| part >= counter && !self.kinds.contains_key(&part)) {
            let own = match terms.node(part) {
                _ if part < counter || self.kinds.contains_key(&part) => continue,
                Node::Apply(symbol, _) if *symbol >= self.first_symbol && !terms.is_timeless(*symbol) => {
                    Dependence::Other
                }
                _ => Dependence::Fixed,
            };
            let operands = terms.node(part).operands();
            let kind = operands.iter().filter_map(|operand| self.kinds.get(operand)).fold(own, |a, b| a.max(*b));
            self.kinds.insert(part, kind);
        }
        self.kinds[&term]
    }

    /// The guess that a formula is an invariant, where the variables in it have a meaning.
    pub fn guess(&mut self, terms: &mut Terms, formula: Term) -> Option<Guess> {
        if self.dependence(terms, formula) != Dependence::Variables {
            return None;
        }
        let guarded = self.variables.iter().filter(|variable| terms.as_bool(variable.guard) != Some(true));
        let guards: Vec<Term> = guarded.filter(|it| terms.mentions(formula, it.head)).map(|it| it.guard).collect();
        let guard = terms.and(guards);
        let fact = terms.implies(guard, formula);
        let (on_entry, after_round) = (self.on_entry(terms, fact), self.after_round(terms, fact));
        let after_round = without_multiplied_choices(terms, after_round);
        (terms.as_bool(fact).is_none()).then_some(Guess { fact, on_entry, after_round })
    }

    pub fn on_entry(&self, terms: &mut Terms, term: Term) -> Term {
        terms.substitute(term, &self.variables.iter().map(|it| (it.head, it.entry)).collect::<Vec<_>>())
    }

    pub fn after_round(&self, terms: &mut Terms, term: Term) -> Term {
        terms.substitute(term, &self.variables.iter().map(|it| (it.head, it.back)).collect::<Vec<_>>())
    }
}

/// A variable with no guard, and a count that starts at 0 and rises by 1 in each round.
#[derive(Clone, Copy)]
pub struct Geometric {
    pub variable: Variable,
    pub rounds: Term,
}

impl Geometric {
    /// If `x` starts at most at `start`, and each round divides it by `ratio` or more, then `x * ratio^rounds` stays at
    /// most `start`. So a round that has `x >= least` at its start, or with `at_end` at its end, cannot come late.
    pub fn shrinking(self, terms: &mut Terms, start: &Num, ratio: &Num, least: &Num, at_end: bool) -> Guess {
        assert!(*ratio > Num::ONE && least.is_positive(), "it shrinks towards 0");
        let x = self.variable;
        let quotients = std::iter::successors(Some(start.quotient(ratio)), |value| Some(value.quotient(ratio)));
        let last = quotients.take_while(|value| value >= least).count() as u32;
        let [start, ratio, least] = [start, ratio, least].map(|number| terms.num(number.clone()));
        let (latest, limit) = (terms.int(last), terms.int(last + u32::from(!at_end)));
        let (is_large, is_early) = (terms.le(least, x.head), terms.le(self.rounds, latest));
        let fact = [terms.le(self.rounds, limit), terms.implies(is_large, is_early)];
        let scaled = terms.mul(ratio, x.back);
        let step = [terms.le(scaled, x.head), terms.le(least, if at_end { x.back } else { x.head })];
        Guess { fact: terms.and(fact), on_entry: terms.le(x.entry, start), after_round: terms.and(step) }
    }

    /// If `x` starts with at most this many bits, and each round clears its lowest, none is left after as many rounds.
    pub fn clearing(self, terms: &mut Terms, bits: u32) -> Guess {
        let (x, one, count) = (self.variable, terms.int(1), terms.int(bits));
        let (is_left, is_early) = (terms.le(one, x.head), terms.lt(self.rounds, count));
        let fact = [terms.le(self.rounds, count), terms.implies(is_left, is_early)];
        let (less, limit) = (terms.sub(x.head, one), terms.num(Num::pow2(bits)));
        let cleared = terms.bit_and(x.head, less);
        let step = [is_left, terms.eq(x.back, cleared)];
        Guess { fact: terms.and(fact), on_entry: terms.lt(x.entry, limit), after_round: terms.and(step) }
    }

    /// If `x` starts at most at `start`, and each of at most `count` rounds takes it to at most `ratio * x + added`,
    /// then it stays below what that formula gives from `start`.
    pub fn growing(self, terms: &mut Terms, start: &Num, (ratio, added): (&Num, &Num), count: u32) -> Guess {
        assert!(ratio.is_positive() && !added.is_negative() && !start.is_negative() && count > 0, "the bound rises");
        let (x, next) = (self.variable, |bound: Num| &(&bound * ratio) + added);
        let early = (1..count).fold(start.clone(), |bound, _| next(bound));
        let [start, late, early] = [start.clone(), next(early.clone()), early].map(|number| terms.num(number));
        let (ratio, added, count) = (terms.num(ratio.clone()), terms.num(added.clone()), terms.int(count));
        let (is_early, is_small) = (terms.lt(self.rounds, count), terms.le(x.head, early));
        let fact = [terms.le(x.head, late), terms.implies(is_early, is_small)];
        let scaled = terms.mul(ratio, x.head);
        let limit = terms.add(scaled, added);
        let step = [is_early, terms.le(x.back, limit)];
        Guess { fact: terms.and(fact), on_entry: terms.le(x.entry, start), after_round: terms.and(step) }
    }
}

/// By loop.
pub type Guesses = Map<usize, Vec<Guess>>;

/// What checks the guesses that tier 1 leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Means {
    Tier1,
    /// The solver, with all in one question. That suits many guesses with no quantifiers.
    Together,
    OneByOne,
}

/// A guess that was dropped.
pub struct Failure {
    pub index: usize,
    pub guess: Guess,
    pub on_entry: bool,
}

#[derive(Default)]
pub struct Checker {
    /// The invariants of each loop that have been checked.
    pub established: Map<usize, Vec<Term>>,
    /// An invariant rests on the solver.
    pub used_solver: bool,

    answers: HashMap<Vec<Term>, HashMap<Term, bool>>,
}

impl Checker {
    /// Adds the inductive ones among each loop's guesses to its invariants, and gives the others.
    pub fn establish(&mut self, session: &mut Session, mut guesses: Guesses, means: Means) -> Vec<Failure> {
        let (mut failures, mut solved) = (Vec::new(), false);
        guesses.iter().for_each(|(index, guesses)| self.assume(session, *index, guesses));
        let mut settled = None;
        while settled.replace(failures.len()) != Some(failures.len()) {
            solved = false;
            for on_entry in [true, false] {
                for (index, guesses) in guesses.iter_mut() {
                    let repeat = &session.run.loops[*index];
                    let Some(path) = (if on_entry { Some(repeat.entry) } else { repeat.back }) else { continue };
                    let goals: Vec<Term> =
                        guesses.iter().map(|it| if on_entry { it.on_entry } else { it.after_round }).collect();
                    let mut holds = self.which_hold(session, path, &goals, means, &mut solved).into_iter();
                    let failed = guesses.extract_if(.., |_| holds.next() == Some(false));
                    failures.extend(failed.map(|guess| Failure { index: *index, guess, on_entry }));
                    self.assume(session, *index, guesses);
                }
            }
        }
        self.used_solver |= solved;
        for (index, guesses) in guesses {
            self.keep(session, index, &guesses);
        }
        failures
    }

    /// A few guesses from which tier 1 would prove a goal, with those from which it would prove that they hold. Of each
    /// loop's, the earlier are preferred. Nothing is established.
    pub fn needed(&mut self, session: &mut Session, guesses: &Guesses, goals: &[Need]) -> Guesses {
        let (mut needed, mut pending) = (Guesses::new(), VecDeque::from(goals.to_vec()));
        for _ in 0..MAX_NEEDS {
            let Some(need) = pending.pop_front() else { break };
            for (index, guess) in self.support(session, guesses, &needed, need) {
                let repeat = &session.run.loops[index];
                pending.extend(repeat.back.map(|path| Need { path, claim: guess.after_round }));
                pending.push_back(Need { path: repeat.entry, claim: guess.on_entry });
                needed.get_or_default(index).push(guess);
            }
        }
        guesses.keys().for_each(|index| self.assume(session, *index, &[]));
        needed
    }

    /// Guesses from which, with those that are `given`, a claim follows, and of which none can be left out.
    fn support(
        &mut self,
        session: &mut Session,
        guesses: &Guesses,
        given: &Guesses,
        need: Need,
    ) -> Vec<(usize, Guess)> {
        let mut suffices = |chosen: &[(usize, Guess)]| {
            for index in guesses.keys() {
                let own = chosen.iter().filter(|it| it.0 == *index).map(|it| &it.1);
                self.assume(
                    session,
                    *index,
                    &given.get(index).into_iter().flatten().chain(own).copied().collect::<Vec<_>>(),
                );
            }
            session.follows_at(need.path, need.claim)
        };
        let is_new = |(index, guess): &(usize, Guess)| {
            given.get(index).is_none_or(|own| own.iter().all(|it| it.fact != guess.fact))
        };
        let ranked = guesses
            .iter()
            .flat_map(|(index, own)| own.iter().enumerate().map(|(rank, guess)| (rank, (*index, *guess))));
        let mut ranked: Vec<(usize, (usize, Guess))> = ranked.filter(|it| is_new(&it.1)).collect();
        ranked.order_by(|it| it.0);
        let all: Vec<(usize, Guess)> = ranked.into_iter().map(|it| it.1).collect();
        let Some(count) = [0, 2, 6, 16, 40].into_iter().find(|count| suffices(&all[..all.len().min(*count)])) else {
            return Vec::new();
        };
        let mut chosen = all[..all.len().min(count)].to_vec();
        for at in (0..chosen.len()).rev() {
            let fewer = [&chosen[..at], &chosen[at + 1..]].concat();
            if suffices(&fewer) {
                chosen = fewer;
            }
        }
        chosen
    }

    /// Whether a guess says nothing that is not known at the loop's head.
    pub fn is_redundant(&mut self, session: &mut Session, index: usize, guesses: &[Guess]) -> Vec<bool> {
        let facts: Vec<Term> = guesses.iter().map(|guess| guess.fact).collect();
        self.which_hold(session, session.run.loops[index].head, &facts, Means::Tier1, &mut false)
    }

    /// Keeps, simplest first, the invariants that add something. The rest would slow each later question.
    fn keep(&mut self, session: &mut Session, index: usize, guesses: &[Guess]) {
        let invariants = self.established.get_or_default(index);
        if !guesses.is_empty() {
            invariants.extend(guesses.iter().map(|guess| guess.fact));
            let mut candidates = strongest(&session.terms, invariants);
            candidates.order_by(|fact| complexity(&session.terms, *fact));
            session.run.paths.set_invariants(index, Vec::new());
            let mut facts = session.facts(session.run.loops[index].head);
            let known = facts.len();
            for candidate in candidates {
                if !session.follows(&facts, candidate) {
                    facts.push(candidate);
                }
            }
            *invariants = facts.split_off(known);
        }
        session.run.paths.set_invariants(index, invariants.clone());
    }

    fn assume(&self, session: &mut Session, index: usize, guesses: &[Guess]) {
        let established = self.established.get(&index).into_iter().flatten().copied();
        let all: Vec<Term> = established.chain(guesses.iter().map(|guess| guess.fact)).collect();
        session.run.paths.set_invariants(index, strongest(&session.terms, &all));
    }

    /// `solved` is set if the solver proves what tier 1 does not.
    fn which_hold(
        &mut self,
        session: &mut Session,
        path: Path,
        goals: &[Term],
        means: Means,
        solved: &mut bool,
    ) -> Vec<bool> {
        if goals.is_empty() {
            return Vec::new();
        }
        let facts = session.facts(path);
        if self.answers.len() > MAX_REMEMBERED {
            self.answers = HashMap::default();
        }
        let known = self.answers.get_or_default(facts.clone());
        let new: Vec<Term> = goals.iter().copied().filter(|goal| !known.contains_key(goal)).collect();
        known.extend(new.iter().copied().zip(session.which_follow(path, &new)));
        let mut holds: Vec<bool> = goals.iter().map(|goal| known[goal]).collect();
        let open: Vec<usize> = (0..goals.len()).filter(|index| !holds[*index]).collect();
        let asked: Vec<Term> = open.iter().map(|index| goals[*index]).collect();
        let answers = match means {
            Means::Tier1 => Vec::new(),
            Means::Together => session.decider.sift(&mut session.terms, &facts, &asked),
            Means::OneByOne => asked.iter().map(|goal| session.solves_quickly(&facts, *goal)).collect(),
        };
        for (index, follows) in open.into_iter().zip(answers) {
            holds[index] = follows;
            *solved |= follows;
        }
        holds
    }
}

/// Equations come first, since they imply the most, and wide constants last, since they say the least.
fn complexity(terms: &Terms, fact: Term) -> (u8, u32, usize) {
    match terms.node(fact) {
        Node::Eq(a, _) if terms.sort(*a) == Sort::Int => (0, 0, terms.difference(fact).parts.len()),
        Node::Le(..) => (1, terms.difference(fact).constant.bits() / 24, terms.difference(fact).parts.len()),
        _ => (2, 0, 0),
    }
}

/// The facts, less each inequality that is another with a looser constant.
pub fn strongest(terms: &Terms, facts: &[Term]) -> Vec<Term> {
    facts
        .iter()
        .copied()
        .filter(|fact| !facts.iter().any(|other| other != fact && tightens(terms, *other, *fact)))
        .collect()
}

/// Whether `strong` is `weak`, or is an inequality that differs from it by a tighter constant.
pub fn tightens(terms: &Terms, strong: Term, weak: Term) -> bool {
    match (terms.node(strong), terms.node(weak)) {
        (Node::Le(..), Node::Le(..)) => {
            let (strong, weak) = (terms.difference(strong), terms.difference(weak));
            strong.constant >= weak.constant && strong.parts == weak.parts
        }
        _ => strong == weak,
    }
}
