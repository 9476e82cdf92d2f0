//! Restates a formula from elsewhere in a run in terms of one loop's variables.

use super::Pass;
use crate::collections::{HashSet, Sorting};
use crate::infer::check::{Dependence, Guess, Scope};
use crate::logic::{Linear, Node, Num, Sort, Term, Terms, distinct};
use crate::sample::{Evaluator, Visit};
use crate::session::Session;
use crate::symbolic::{Variable, VariableKind};

/// The terms that may be computed for one formula in one state, and in all.
const FUEL: u64 = 1500;
pub const TOTAL_FUEL: u64 = 25_000;
/// How many loops back a variable is followed.
const MAX_REWINDS: usize = 8;
/// With how many earlier guesses a new one is compared.
const MAX_COMPARED: usize = 4;

pub type Columns = Vec<(Term, Vec<Option<Num>>)>;

/// One loop, as the learner sees it.
pub struct Frame<'f> {
    pub index: usize,
    pub pass: Pass,
    pub scope: Scope,
    pub variables: Vec<Variable>,
    pub visits: &'f [Visit],
    /// How many rounds have run, in terms of a variable of the program if one counts them.
    pub rounds: Term,
    /// For each visit, whether a round has run. The others show little, since all is then as it was on entry.
    pub has_run: Vec<bool>,
    /// The integer variables that move by a constant in each round, with that constant.
    pub counters: Vec<(Variable, Num)>,
    /// The outcomes of the branches in a round.
    pub outcomes: Vec<Term>,
    /// Unknowns, each with a term in the loop's variables that comes to equal it as the loop ends.
    pub limits: Vec<(Term, Term)>,
}

impl<'f> Frame<'f> {
    pub fn new(session: &mut Session, index: usize, pass: Pass, visits: &'f [Visit]) -> Frame<'f> {
        let (terms, repeat) = (&mut session.terms, &session.run.loops[index]);
        let variables = repeat.variables[usize::from(!repeat.counts)..].to_vec();
        let step = |it: &Variable| {
            let is_number =
                matches!(it.kind, VariableKind::Number | VariableKind::Offset) && terms.as_bool(it.guard) == Some(true);
            let step = is_number.then(|| terms.linear(it.back).minus(terms.linear(it.head)))?;
            Some((*it, step.as_constant().filter(|step| !step.is_zero())?.clone()))
        };
        let counters: Vec<(Variable, Num)> = variables.iter().filter_map(step).collect();
        let count = counters.iter().find(|(_, step)| step.is_unit());
        let rounds = count.map_or(repeat.rounds, |(it, step)| {
            terms.sum(terms.linear(it.head).minus(terms.linear(it.entry)).times(step))
        });
        let outcomes = repeat.back.map(|back| session.run.paths.branches(repeat.head, back)).unwrap_or_default();
        let has_run = visits.iter().map(|visit| visit.round > 0).collect();
        Frame {
            index,
            pass,
            scope: Scope::of(terms, repeat),
            variables,
            visits,
            rounds,
            has_run,
            counters,
            outcomes,
            limits: Vec::new(),
        }
    }

    /// The first of these formulas that are no guesses yet, and say something new.
    pub fn new_guesses(
        &mut self,
        session: &mut Session,
        formulas: &[Term],
        known: &[Guess],
        count: usize,
    ) -> Vec<Guess> {
        let (facts, mut new) = (session.facts(session.run.loops[self.index].head), Vec::<Guess>::new());
        for formula in distinct(formulas.to_vec()) {
            if new.len() < count
                && let Some(guess) = self.scope.guess(&mut session.terms, formula)
                && known.iter().all(|it| it.fact != guess.fact)
                && !session.follows(&facts, guess.fact)
                && !is_reworded(session, &facts, guess.fact, &new)
            {
                new.push(guess);
            }
        }
        new
    }

    pub fn is_first(&self, terms: &mut Terms) -> Term {
        terms.at_most_zero(terms.linear(self.rounds).clone())
    }

    /// That each scalar is as it was on entry until a round has run.
    pub fn unchanged_at_first(&self, terms: &mut Terms) -> Vec<Term> {
        let is_first = self.is_first(terms);
        let is_scalar =
            |it: &&Variable| matches!(terms.sort(it.head), Sort::Int | Sort::Bool) && it.kind != VariableKind::Opaque;
        let irregular = self
            .variables
            .iter()
            .filter(is_scalar)
            .filter(|it| self.counters.iter().all(|counter| counter.0.head != it.head));
        let pairs: Vec<(Term, Term)> = irregular.map(|it| (it.head, it.entry)).collect();
        let same: Vec<Term> = pairs.into_iter().map(|(head, entry)| terms.eq(head, entry)).collect();
        same.into_iter().map(|same| terms.implies(is_first, same)).collect()
    }

    pub fn dependence(&mut self, terms: &Terms, term: Term) -> Dependence {
        self.scope.dependence(terms, term)
    }

    pub fn is_in_scope(&mut self, terms: &Terms, term: Term) -> bool {
        self.dependence(terms, term) != Dependence::Other
    }

    /// For each term, its value in each visit.
    pub fn values(&self, session: &Session, wanted: &[Term]) -> Vec<Vec<Option<Num>>> {
        let mut values = vec![Vec::with_capacity(self.visits.len()); wanted.len()];
        let mut evaluator = Evaluator::new(&session.terms, &session.run, 0);
        for visit in self.visits {
            evaluator.enter(&visit.state);
            for (column, term) in values.iter_mut().zip(wanted) {
                evaluator.fuel = FUEL;
                column.push(evaluator.number(*term));
            }
        }
        values
    }

    /// Each term with its values. Of terms that are equal in all visits, the first stands for the rest.
    pub fn columns(&self, session: &Session, terms: &[Term]) -> Columns {
        let (terms, mut seen) = (distinct(terms.to_vec()), HashSet::default());
        let values = self.values(session, &terms);
        terms.into_iter().zip(values).filter(|(_, values)| seen.insert(values.clone())).collect()
    }

    /// The visits in an order whose every start has some of each run.
    pub fn order(&self) -> impl Iterator<Item = usize> + use<> {
        const STRIDE: usize = 7;
        let count = self.visits.len();
        (0..STRIDE).flat_map(move |first| (first..count).step_by(STRIDE))
    }

    /// Whether no visit shows a formula to be false. It starts with those that conditions are not learnt from.
    pub fn allows(&self, session: &Session, formula: Term) -> bool {
        let mut evaluator = Evaluator::new(&session.terms, &session.run, TOTAL_FUEL);
        self.order().collect::<Vec<_>>().into_iter().rev().all(|visit| {
            evaluator.fuel == 0 || {
                evaluator.enter(&self.visits[visit].state);
                evaluator.truth(formula) != Some(false)
            }
        })
    }

    /// Finds what the unknowns in some formulas come to equal as the loop ends.
    pub fn find_limits(&mut self, session: &mut Session, formulas: &[Term]) {
        let terms = &mut session.terms;
        let mut named = terms.subterms(formulas);
        named.retain(|it| is_unknown(terms, *it) && terms.sort(*it) == Sort::Int && self.is_in_scope(terms, *it));
        let numbers = self.variables.iter().filter(|it| matches!(it.kind, VariableKind::Number | VariableKind::Offset));
        let near = numbers.map(|it| it.head).chain([self.rounds]).flat_map(|it| [0, -1, 1].map(|by| (it, by)));
        let near =
            distinct(near.map(|(it, by)| terms.sum(terms.linear(it).clone().shifted(&Num::ZERO.plus(by)))).collect());
        let values = self.values(session, &[&named[..], &near].concat());
        let exits: Vec<usize> =
            (0..self.visits.len()).filter(|at| self.visits[*at].is_exit && self.has_run[*at]).collect();
        for (limit, limit_values) in named.iter().zip(&values).filter(|_| !exits.is_empty()) {
            let meets = |(_, own): &(&Term, &Vec<Option<Num>>)| {
                *own != limit_values && exits.iter().all(|at| own[*at] == limit_values[*at])
            };
            self.limits.extend(near.iter().zip(&values[named.len()..]).filter(meets).map(|(term, _)| (*limit, *term)));
        }
    }

    /// The forms that a formula takes in the loop's scope.
    pub fn restated(&mut self, session: &mut Session, formula: Term) -> Vec<Term> {
        let rewound = self.rewound(session, formula);
        let terms = &mut session.terms;
        let stripped = without_writes(terms, rewound);
        let mut forms = Vec::new();
        for form in [rewound, stripped] {
            forms.extend([self.advanced(terms, form), form]);
        }
        distinct(forms)
    }

    /// With the loop's progress in place of its limits, in each way. Calls have their own ways to be restated.
    pub fn so_far(&self, terms: &mut Terms, formula: Term) -> Vec<Term> {
        let pairs: Vec<(Term, Term)> =
            self.limits.iter().copied().filter(|pair| terms.mentions(formula, pair.0)).collect();
        let together =
            |(_, progress): &(Term, Term)| pairs.iter().copied().filter(|pair| pair.1 == *progress).collect();
        let ways = pairs.iter().map(|pair| vec![*pair]).chain(pairs.iter().map(together));
        let is_call = |node: &Node| matches!(node, Node::Apply(_, args) if !args.is_empty());
        distinct(
            ways.map(|way| terms.substitute_outside(formula, &way, &is_call)).filter(|form| *form != formula).collect(),
        )
    }

    /// With the variables of later and inner loops as they were on entry to those.
    fn rewound(&mut self, session: &mut Session, mut formula: Term) -> Term {
        for _ in 0..MAX_REWINDS {
            let variables =
                session.terms.subterms(&[formula]).into_iter().filter_map(|part| session.run.variable(part));
            let later: Vec<(Term, Term)> =
                variables.filter(|(index, _)| *index > self.index).map(|(_, it)| (it.head, it.entry)).collect();
            if later.is_empty() {
                break;
            }
            formula = session.terms.substitute(formula, &later);
        }
        formula
    }

    /// With each of the loop's variables in place of the latest of its earlier states that the formula names.
    fn advanced(&self, terms: &mut Terms, formula: Term) -> Term {
        let parts = terms.subterms(&[formula]);
        let earlier = |it: &Variable| {
            let states = if terms.sort(it.head) == Sort::Int {
                vec![it.entry]
            } else {
                [terms.origins(it.entry), vec![it.entry]].concat()
            };
            let latest =
                states.into_iter().filter(|state| parts.contains(state) && terms.number(*state).is_none()).max();
            latest
                .filter(|state| {
                    !parts.contains(&it.head) && (is_unknown(terms, *state) || terms.sort(*state) != Sort::Int)
                })
                .map(|state| (state, it.head))
        };
        let replacements: Vec<(Term, Term)> = self.variables.iter().filter_map(earlier).collect();
        terms.substitute(formula, &replacements)
    }

    pub fn generalised_all(&mut self, session: &mut Session, formulas: &[Term]) -> Vec<Term> {
        let (index, terms) = (session.run.element_indices[0], &mut session.terms);
        let plain: Vec<Term> = formulas.iter().copied().filter(|it| !has_quantifier(terms, *it)).collect();
        let forms: Vec<Term> = plain.into_iter().flat_map(|it| self.generalised(terms, it, index)).collect();
        forms.into_iter().map(|form| terms.make(Node::Forall(vec![index], form))).collect()
    }

    /// What a formula about the elements that one round reads says of those at any `index`.
    pub fn generalised(&mut self, terms: &mut Terms, formula: Term, index: Term) -> Vec<Term> {
        let mut forms = Vec::new();
        for (read, array, at) in terms.reads(formula) {
            if self.dependence(terms, at) == Dependence::Variables {
                forms.extend(self.at_index(terms, formula, at, index));
                let element = terms.select(array, index);
                forms.push(terms.substitute(formula, &[(read, element)]));
            }
        }
        for (counter, _) in &self.counters {
            let is_inside = |atom: Term| {
                !is_unknown(terms, atom)
                    && !matches!(terms.node(atom), Node::Select(..))
                    && terms.sort(atom) == Sort::Int
                    && terms.linear(atom).parts == [(atom, Num::ONE)]
                    && terms.node(atom).operands().contains(&counter.head)
            };
            if terms.subterms(&[formula]).into_iter().any(is_inside) {
                forms.push(terms.substitute(formula, &[(counter.head, index)]));
            }
        }
        distinct(forms)
    }

    /// The formula in the round in which `at`, which moves by one, equals `index`; or else in round `index`.
    pub fn at_index(&self, terms: &mut Terms, formula: Term, at: Term, index: Term) -> Option<Term> {
        let at = terms.linear(at).clone();
        let paces = self.counters.iter().filter_map(|(it, step)| Some(at.coefficient(it.head)? * step));
        let pace = paces.reduce(|sum, pace| &sum + &pace).filter(|pace| !pace.is_zero())?;
        let whole = terms.sum(at);
        let first = self.scope.on_entry(terms, whole);
        let round = if pace.is_unit() {
            Linear::atom(index).minus(terms.linear(first)).times(&pace)
        } else {
            Linear::atom(index)
        };
        let then = |(it, step): &(Variable, Num)| (it.head, terms.sum(round.times(step).plus(terms.linear(it.entry))));
        let replacements: Vec<(Term, Term)> = self.counters.iter().map(then).collect();
        Some(terms.substitute(formula, &replacements))
    }

    /// The numbers that do not move at a constant pace.
    pub fn irregular(&self) -> Vec<Variable> {
        let is_counter = |it: &Variable| self.counters.iter().any(|counter| counter.0.head == it.head);
        self.variables.iter().copied().filter(|it| it.kind == VariableKind::Number && !is_counter(it)).collect()
    }

    /// The arrays among the variables.
    pub fn arrays(&self, terms: &Terms) -> Vec<Variable> {
        self.variables.iter().copied().filter(|it| matches!(terms.sort(it.head), Sort::Array(1 | 2))).collect()
    }
}

/// Whether a formula says of all elements what one of the latest guesses about the same arrays does. Each copy would
/// slow every question.
fn is_reworded(session: &mut Session, facts: &[Term], formula: Term, guesses: &[Guess]) -> bool {
    let arrays = |terms: &Terms, formula: Term| {
        let mut parts =
            if matches!(terms.node(formula), Node::Forall(..)) { terms.subterms(&[formula]) } else { Vec::new() };
        parts.retain(|part| {
            matches!(terms.sort(*part), Sort::Array(_)) || matches!(terms.node(*part), Node::Forall(..))
        });
        let count = parts.len();
        parts.retain(|part| terms.sort(*part) != Sort::Bool);
        parts.order();
        (count, parts)
    };
    let own = arrays(&session.terms, formula);
    let mut alike: Vec<Term> = guesses.iter().rev().map(|it| it.fact).collect();
    alike.retain(|it| own.0 > 0 && arrays(&session.terms, *it) == own);
    alike.truncate(MAX_COMPARED);
    alike.into_iter().any(|other| {
        session.follows(&[facts, &[other]].concat(), formula) && session.follows(&[facts, &[formula]].concat(), other)
    })
}

pub fn is_unknown(terms: &Terms, term: Term) -> bool {
    matches!(terms.node(term), Node::Apply(symbol, args) if args.is_empty() && !terms.is_timeless(*symbol))
}

pub fn is_call(terms: &Terms, term: Term) -> bool {
    matches!(terms.node(term), Node::Apply(_, args) if !args.is_empty())
}

pub fn has_quantifier(terms: &Terms, formula: Term) -> bool {
    terms.subterms(&[formula]).into_iter().any(|part| matches!(terms.node(part), Node::Forall(..)))
}

/// With each array as it was before the writes and choices that the formula shows.
fn without_writes(terms: &mut Terms, formula: Term) -> Term {
    let is_change =
        |part: &Term| terms.sort(*part) != Sort::Int && matches!(terms.node(*part), Node::Store(..) | Node::Ite(..));
    let changes = terms.subterms(&[formula]).into_iter().filter(is_change);
    let replacements: Vec<(Term, Term)> =
        changes.filter_map(|it| Some((it, terms.origins(it).into_iter().max()?))).collect();
    terms.substitute(formula, &replacements)
}
