//! Finds a simple `requires` with which an obligation is proven, and which a caller could be asked to meet.

use crate::attempt::Attempt;
use crate::collections::{HashMap, HashSet, Sorting};
use crate::infer::{Need, strongest, with_inference};
use crate::logic::{Linear, Node, Num, Range, Sort, Term, Terms};
use crate::projection::{Inequalities, conjuncts, helpful_forms, is_modest};
use crate::session::Session;
use crate::symbolic::{Context, Debts, Goal, Kind, Obligation, Path, Plan, Sight, Val};
use stipula_ir::{FnId, Mutability, Open, Ty, Unit};

const MAX_TRIED: usize = 8;
const MAX_GOALS: usize = 8;
/// A clause with more terms than this is not simple.
const MAX_SIZE: usize = 12;
/// The length, and the size of a number, up to which the search for a counterexample has tried inputs.
const SMALL: u32 = 9;

pub struct Advisor<'c, 's> {
    context: Context<'c>,
    function: FnId,
    /// The runs of its callers, once they are needed.
    callers: Option<Vec<Session<'s>>>,
}

impl<'c, 's> Advisor<'c, 's> {
    pub fn new(context: Context<'c>, function: FnId) -> Advisor<'c, 's> {
        Advisor { context, function, callers: None }
    }

    pub fn suggest(&mut self, attempt: &mut Attempt<'s>, obligation: Obligation, open: &Open) -> Option<String> {
        let (unit, function) = (self.context.unit, &self.context.unit.functions[self.function.0]);
        let mut inputs = HashSet::default();
        for (param, input) in function.params.iter().zip(&attempt.session.run.inputs) {
            add_public_leaves(unit, &function.vars[param.0].ty, input, &mut inputs);
        }
        let clause = sufficient(attempt, obligation, &inputs)?;
        attempt.has_asked_callers = true;
        let session = &mut attempt.session;
        let hides_a_gap =
            open.counterexample.is_none() && !open.hints.is_empty() && excludes_small_inputs(session, clause);
        (!hides_a_gap && self.is_met_by_callers(session, clause)).then(|| session.terms.show(clause))
    }

    fn is_met_by_callers(&mut self, own: &Session<'s>, clause: Term) -> bool {
        let (function, context) = (self.function, Context { debts: &|_| Debts::new(), ..self.context });
        let plan = Plan { trusts_unchecked: true, sight: Sight::Near };
        let run = |caller: &FnId| Session::new(context, plan, *caller, own.decider.solvers);
        let callers = self
            .callers
            .get_or_insert_with(|| context.survey.callers(context.unit, function).iter().map(run).collect());
        callers.iter_mut().all(|caller| {
            let calls: Vec<_> = caller.run.calls.iter().filter(|call| call.0 == function).cloned().collect();
            let need = |(_, path, args): (FnId, Path, Vec<Val>)| {
                let mut leaves = HashMap::default();
                own.run.inputs.iter().zip(&args).for_each(|(input, arg)| pair_leaves(input, arg, &mut leaves));
                Some(Need { path, claim: caller.terms.import(&own.terms, clause, &leaves)? })
            };
            let Some(mut needs) = calls.into_iter().map(need).collect::<Option<Vec<Need>>>() else { return false };
            with_inference(caller, |caller| {
                needs.retain(|need| !caller.follows_at(need.path, need.claim));
                needs.clone()
            });
            needs.is_empty()
        })
    }
}

/// A caller can speak of nothing inside a struct that has private fields.
fn add_public_leaves(unit: &Unit, ty: &Ty, value: &Val, leaves: &mut HashSet<Term>) {
    match (ty, value) {
        _ if !unit.reaches(ty, &|part| unit.private_struct(part).is_some()) => leaves.extend(value.leaves()),
        (Ty::Ref(Mutability::Shared, pointee), _) => add_public_leaves(unit, pointee, value, leaves),
        (Ty::Ref(_, pointee), Val::Parts(Kind::Frozen, parts)) => add_public_leaves(unit, pointee, &parts[0], leaves),
        (_, Val::Parts(Kind::Sequence, _)) => _ = leaves.insert(value.length()),
        (_, Val::Parts(Kind::Record, parts)) if unit.private_struct(ty).is_none() => unit
            .fields(ty, 0)
            .into_iter()
            .zip(&**parts)
            .for_each(|(ty, part)| add_public_leaves(unit, ty, part, leaves)),
        _ => {}
    }
}

fn pair_leaves(own: &Val, other: &Val, pairs: &mut HashMap<Term, Term>) {
    match (own, other) {
        (Val::Parts(kind, parts), Val::Parts(same, others)) if kind == same => {
            parts.iter().zip(&**others).for_each(|(own, other)| pair_leaves(own, other, pairs))
        }
        (Val::Parts(..), _) | (_, Val::Parts(..)) => {}
        _ => _ = pairs.insert(own.term(), other.term()),
    }
}

/// If a clause rules out inputs on which nothing failed, what the proof lacks is an invariant or an `ensures`.
fn excludes_small_inputs(session: &mut Session, clause: Term) -> bool {
    let (mut facts, terms) = (session.facts(session.run.start), &mut session.terms);
    let small = Range::new(-&Num::from(SMALL), Num::from(SMALL));
    for part in terms.subterms(&[clause]) {
        if matches!(terms.node(part), Node::Apply(..)) && terms.sort(part) == Sort::Int {
            facts.push(terms.confined(part, &small));
        }
    }
    !session.follows(&facts, clause)
}

fn sufficient(attempt: &mut Attempt, obligation: Obligation, inputs: &HashSet<Term>) -> Option<Term> {
    let open = attempt.open.iter().map(|open| &open.goal).filter(|goal| goal.obligation == obligation);
    let goals: Vec<Goal> = open.cloned().collect();
    let session = &mut attempt.session;
    if goals.len() > MAX_GOALS || goals.iter().any(|goal| goal.unknown_target.is_some()) {
        return None;
    }
    let mut clauses = Vec::new();
    for goal in &goals {
        let facts = session.facts(goal.path);
        for part in conjuncts(&session.terms, goal.claim) {
            if !session.follows(&[&facts[..], &clauses].concat(), part) {
                let mut candidates = candidates(session, inputs, goal, &facts, part).into_iter().take(MAX_TRIED);
                let helps = |clause: &Term| {
                    would_prove(session, &facts, *clause, part, goal) && leaves_choice(session, *clause)
                };
                clauses.push(candidates.find(helps)?);
            }
        }
    }
    let clauses = strongest(&session.terms, &clauses);
    let (requires, never) = (session.terms.and(clauses), session.terms.bool(false));
    let on_entry = [session.facts(session.run.start), vec![requires]].concat();
    let is_simple = session.terms.as_bool(requires).is_none() && session.terms.subterms(&[requires]).len() <= MAX_SIZE;
    (is_simple && !session.follows(&on_entry, never)).then_some(requires)
}

/// A clause that proves an operation safe by making sure that it is never reached is no help.
fn would_prove(session: &mut Session, facts: &[Term], clause: Term, part: Term, goal: &Goal) -> bool {
    let (facts, never) = ([facts, &[clause]].concat(), session.terms.bool(false));
    session.follows(&facts, part) && (goal.claim == never || !session.follows(&facts, never))
}

/// Nor is a bound that leaves only one value, such as `a.len() <= 0`.
fn leaves_choice(session: &mut Session, clause: Term) -> bool {
    if !matches!(session.terms.node(clause), Node::Le(..)) {
        return true;
    }
    let is_tight = session.terms.at_most_zero(session.terms.difference(clause).negated());
    !session.follows_at(session.run.start, is_tight)
}

fn candidates(session: &mut Session, inputs: &HashSet<Term>, goal: &Goal, facts: &[Term], part: Term) -> Vec<Term> {
    let terms = &mut session.terms;
    let wanted = match session.run.paths.last_decisions(goal.path, 1).first() {
        Some(outcome) if terms.as_bool(part) == Some(false) => terms.not(*outcome),
        _ => part,
    };
    let mut candidates: Vec<Term> = is_expressible(terms, inputs, wanted).then_some(wanted).into_iter().collect();
    let known = Inequalities::among(terms, facts);
    for form in helpful_forms(terms, wanted) {
        let mut bounds: Vec<Linear> = known
            .project(terms, &form, &mut |terms, atom| is_expressible(terms, inputs, atom))
            .into_iter()
            .map(|it| it.form)
            .collect();
        bounds.retain(|bound| bound.as_constant().is_none() && is_modest(terms, bound));
        bounds.order_by(|bound| bound.parts.len());
        candidates.extend(bounds.into_iter().map(|bound| terms.at_most_zero(bound)));
    }
    candidates
}

/// Whether a clause can say it as it is printed: it names only scalar inputs, and divides only what is not negative.
fn is_expressible(terms: &Terms, inputs: &HashSet<Term>, term: Term) -> bool {
    terms.subterms(&[term]).into_iter().all(|part| match terms.node(part) {
        Node::Apply(symbol, _) => {
            let name = terms.name(*symbol);
            let is_in_enum =
                name.ends_with(".variant") || name.split('.').skip(1).any(|it| it.starts_with(char::is_uppercase));
            inputs.contains(&part) && !is_in_enum && !matches!(terms.sort(part), Sort::Array(_))
        }
        Node::Div(a, b) | Node::Mod(a, b) => {
            terms.range(*a).is_natural() && terms.number(*b).is_some() && inputs.contains(a)
        }
        Node::Ite(..) | Node::Select(..) | Node::Forall(..) => false,
        _ => true,
    })
}
