//! The subjects that goals give, and the facts that a loop starts from.

use super::restate::{has_quantifier, is_call};
use super::subjects::{Gatherer, literals};
use crate::infer::check::Dependence;
use crate::logic::{Linear, Node, Num, Sort, Term, Terms, distinct};
use crate::projection::{conjuncts, sides};
use crate::symbolic::VariableKind;
use crate::theory::Law;

/// The cases of which one holds for each value of some variables.
#[derive(Clone, Default)]
struct Cases {
    /// Those that only say that a variable is out of its bounds.
    bounds: Vec<Term>,
    rest: Vec<Term>,
}

impl Gatherer<'_, '_, '_> {
    /// Each atom of a goal may hold, in some form. One that is only a case of the goal may be a condition for the others.
    pub fn goal(&mut self, formula: Term) {
        for part in conjuncts(&self.session.terms, formula) {
            let literals = literals(&self.session.terms, part);
            literals.iter().for_each(|(atom, holds)| self.literal(*atom, *holds, literals.len() > 1));
            self.flag_with_the_rest(part);
        }
    }

    /// The outcome of a branch that leads to a goal.
    pub fn decision(&mut self, outcome: Term) {
        for (atom, _) in literals(&self.session.terms, outcome) {
            [true, false].into_iter().for_each(|holds| self.literal(atom, holds, true));
        }
    }

    fn literal(&mut self, atom: Term, holds: bool, is_condition: bool) {
        let is_quantified = matches!(self.session.terms.node(atom), Node::Forall(..));
        self.under_quantifier(atom);
        if self.is_in_scope(atom) {
            let (variants, so_far) = (self.recursion_variants(atom), self.frame.so_far(&mut self.session.terms, atom));
            let plain = [vec![atom], so_far].concat();
            for form in [&plain[..], if is_quantified { &[] } else { &variants }].concat() {
                let literal = if holds { form } else { self.session.terms.not(form) };
                self.body(literal);
            }
            for form in if is_quantified { Vec::new() } else { self.with_the_rest(atom) } {
                self.body(form);
            }
            plain.iter().filter(|_| is_condition).for_each(|form| self.condition(*form));
            [plain, variants].concat().into_iter().for_each(|form| self.compared(form));
        }
    }

    /// A comparison of an accumulator with a call, as it would be if the call on the rest were one more element. That
    /// holds of a maximum or a product. Equations find it of a sum.
    fn with_the_rest(&mut self, comparison: Term) -> Vec<Term> {
        let mut forms = Vec::new();
        for variable in self.frame.irregular() {
            let terms = &self.session.terms;
            let is_summed = terms.linear(variable.back).coefficient(variable.head).is_some();
            let (&[(read, ..)], false) = (&terms.reads(variable.back)[..], is_summed) else { continue };
            let is_number = |part: &Term| is_call(terms, *part) && terms.sort(*part) == Sort::Int;
            let call = terms.subterms(&[comparison]).into_iter().find(is_number);
            let Some(call) = call.filter(|_| terms.mentions(comparison, variable.head)) else { continue };
            for rest in self.recursion_variants(call).into_iter().take(4) {
                let whole = self.session.terms.substitute(variable.back, &[(read, rest)]);
                forms.push(self.session.terms.substitute(comparison, &[(variable.head, whole)]));
            }
        }
        forms
    }

    /// The same for a flag that gathers whether all elements pass a test, or some do.
    fn flag_with_the_rest(&mut self, formula: Term) {
        let terms = &self.session.terms;
        let Node::Eq(a, b) = *terms.node(formula) else { return };
        let is_flag =
            |it: Term| self.frame.variables.iter().any(|own| own.head == it && own.kind == VariableKind::Flag);
        let Some((flag, call)) = [(a, b), (b, a)].into_iter().find(|it| is_flag(it.0) && is_call(terms, it.1)) else {
            return;
        };
        for rest in self.recursion_variants(call).into_iter().take(4) {
            for whole in [Node::And, Node::Or].map(|junction| self.session.terms.make(junction(vec![flag, rest]))) {
                let form = self.session.terms.eq(whole, call);
                self.body(form);
            }
        }
    }

    fn under_quantifier(&mut self, atom: Term) {
        if let Node::Forall(..) = self.session.terms.node(atom) {
            self.quantified(atom, Cases::default());
        }
    }

    /// The sides of a comparison, and the calls in them.
    fn compared(&mut self, comparison: Term) {
        let terms = &self.session.terms;
        let calls: Vec<Term> = terms.subterms(&[comparison]).into_iter().filter(|part| is_call(terms, *part)).collect();
        let atoms = sides(terms, comparison).into_iter().take(1).flat_map(|form| form.parts);
        let factors: Vec<Term> = atoms.flat_map(|part| terms.factors_of(part.0)).collect();
        factors.into_iter().chain(calls).for_each(|it| self.quantity(it));
    }

    /// A term with each call of a recursive function in it taken to where the loop stands.
    fn recursion_variants(&mut self, term: Term) -> Vec<Term> {
        let mut variants = Vec::new();
        for call in self.session.terms.subterms(&[term]) {
            let (terms, theory) = (&mut self.session.terms, &self.session.run.theory);
            let Some((Law::Value(of) | Law::Defined(of), args)) = theory.law_of(terms, call) else { continue };
            let (args, Node::Apply(symbol, _)) = (args.to_vec(), terms.node(call).clone()) else { continue };
            let head_of = |arg: &Term| {
                self.frame
                    .variables
                    .iter()
                    .find(|it| it.entry == *arg && terms.number(*arg).is_none())
                    .map_or(*arg, |it| it.head)
            };
            let mut lists: Vec<Vec<Term>> = vec![args.iter().map(head_of).collect()];
            let numbers =
                self.frame.variables.iter().filter(|it| it.kind == VariableKind::Number).take(4).map(|it| it.head);
            let direction = of.direction(terms);
            if let Some(direction) = &direction {
                let (first, pace) = &direction[0];
                let counts = self.frame.counters.iter().map(|it| it.0.head).chain([self.frame.rounds]);
                let stands: Vec<Linear> = counts
                    .flat_map(|it| [0, -1, 1].map(|by| terms.linear(it).clone().shifted(&Num::ZERO.plus(by))))
                    .collect();
                let plain = numbers.clone().map(|it| terms.linear(it).clone());
                let distances =
                    stands.into_iter().chain(plain).map(|stand| stand.minus(terms.linear(args[*first])).times(pace));
                for distance in distances.chain([terms.linear(self.frame.rounds).clone()]).collect::<Vec<_>>() {
                    let mut moved = args.clone();
                    direction.iter().for_each(|(at, step)| {
                        moved[*at] = terms.sum(distance.times(step).plus(terms.linear(args[*at])))
                    });
                    lists.push(moved);
                }
            }
            if direction.is_none() || of.calls.len() > 1 && of.moving().len() > 1 {
                let replaced = |(at, value): (usize, Term)| [&args[..at], &[value], &args[at + 1..]].concat();
                let numbers: Vec<Term> = numbers.collect();
                let places = of.moving().into_iter().filter(|at| terms.sort(args[*at]) == Sort::Int);
                lists.extend(places.flat_map(|at| numbers.iter().map(move |value| (at, *value))).map(replaced));
            }
            for list in lists {
                let moved = terms.make(Node::Apply(symbol, list));
                variants.push(terms.substitute(term, &[(call, moved)]));
            }
        }
        distinct(variants)
    }

    /// Parts a `Forall` into the bounds of its variables and the rest. `cases` are those of the formulas around it.
    fn quantified(&mut self, formula: Term, mut cases: Cases) {
        let terms = &mut self.session.terms;
        let body = if let Node::Forall(_, body) = *terms.node(formula) { body } else { formula };
        let mut rest = Vec::new();
        for (case, holds) in terms.disjuncts(body) {
            let case = if holds { case } else { self.session.terms.not(case) };
            if self.bounds_index(case) { &mut cases.bounds } else { &mut rest }.push(case);
        }
        // A variable that matters at one value alone may be replaced by it.
        if let Some(only) = rest.iter().find_map(|case| only_value(&self.session.terms, *case)) {
            let terms = &mut self.session.terms;
            let whole = terms.or([&cases.bounds[..], &cases.rest, &rest].concat());
            let narrowed = terms.substitute(whole, &[only]);
            self.quantified(narrowed, Cases::default());
        }
        let terms = &self.session.terms;
        let is_open = |case: &Term| match terms.node(*case) {
            Node::Forall(_, inner) => terms.free_variables(*inner).len() <= 2,
            node => matches!(node, Node::And(_)),
        };
        let nested = rest.iter().position(is_open).map(|at| rest.remove(at));
        cases.rest.extend(rest);
        match nested {
            Some(nested) => conjuncts(terms, nested).into_iter().for_each(|part| self.quantified(part, cases.clone())),
            None => self.cases(cases),
        }
    }

    /// The body within the goal's own bounds, which samples might not show the need of, and with no bounds.
    fn cases(&mut self, Cases { bounds, rest }: Cases) {
        let (closed, open): (Vec<Term>, Vec<Term>) = rest.iter().partition(|case| self.is_closed(**case));
        closed.iter().for_each(|case| self.condition(*case));
        let bounds: Vec<Term> = bounds.into_iter().filter(|bound| self.is_in_scope(*bound)).collect();
        for cases in [open, rest] {
            let body = self.session.terms.or(cases);
            self.guarded_body(&bounds, body);
            self.body(body);
            let mut variants = self.frame.so_far(&mut self.session.terms, body);
            variants.extend(self.feeders(body));
            if !has_quantifier(&self.session.terms, body) {
                variants.extend(self.recursion_variants(body).into_iter().take(2));
            }
            variants.into_iter().for_each(|variant| self.guarded_body(&bounds, variant));
        }
    }

    /// A formula with one of the loop's numbers replaced by another that it is computed from.
    fn feeders(&mut self, formula: Term) -> Vec<Term> {
        let (terms, mut forms) = (&mut self.session.terms, Vec::new());
        let numbers = self.frame.irregular();
        for (fed, feeder) in numbers.iter().flat_map(|fed| numbers.iter().map(move |feeder| (fed, feeder))) {
            if terms.mentions(formula, fed.head)
                && !terms.mentions(formula, feeder.head)
                && terms.mentions(fed.back, feeder.head)
            {
                forms.push(terms.substitute(formula, &[(fed.head, feeder.head)]));
            }
        }
        forms
    }

    /// Whether a case only compares bound variables with each other or with a term, which is then a bound.
    fn bounds_index(&mut self, case: Term) -> bool {
        let terms = &mut self.session.terms;
        let Some(form) = sides(terms, case).into_iter().next() else { return false };
        let (variables, rest) = form.partition(|atom, _| is_variable(terms, atom));
        let rest = terms.sum(rest);
        let is_plain = variables.parts.iter().all(|part| part.1.is_unit()) && terms.free_variables(rest).is_empty();
        match &variables.parts[..] {
            [(_, sign)] if is_plain => {
                let bound = terms.sum(terms.linear(rest).times(&-sign));
                self.bound(bound);
                true
            }
            [(_, a), (_, b)] => is_plain && a != b && terms.number(rest).is_some_and(|gap| gap.bits() <= 1),
            _ => false,
        }
    }

    /// What holds on entry of all elements may go on holding.
    pub fn given(&mut self) {
        let facts = self.session.facts(self.session.run.loops[self.frame.index].entry);
        for fact in facts
            .into_iter()
            .rev()
            .filter(|fact| has_quantifier(&self.session.terms, *fact))
            .take(12)
            .collect::<Vec<_>>()
        {
            for form in self.frame.restated(self.session, fact) {
                if self.frame.dependence(&self.session.terms, form) == Dependence::Variables {
                    literals(&self.session.terms, form).into_iter().for_each(|(atom, _)| self.under_quantifier(atom));
                } else {
                    self.witness_stays(form);
                }
            }
        }
    }

    /// Where some element is known to have a property, the loop may keep it within its bounds.
    fn witness_stays(&mut self, fact: Term) {
        let terms = &self.session.terms;
        let exists = |part: &Term| matches!(terms.node(*part), Node::Not(inner) if matches!(terms.node(*inner), Node::Forall(..)));
        let all: Vec<Term> =
            conjuncts(terms, fact).iter().copied().filter(exists).map(|it| terms.node(it).operands()[0]).collect();
        all.into_iter().for_each(|it| self.quantified(it, Cases::default()));
    }
}

fn is_variable(terms: &Terms, atom: Term) -> bool {
    matches!(terms.node(atom), Node::Apply(symbol, args) if args.is_empty() && terms.is_timeless(*symbol))
}

/// The variable and the element of a case `x != a[k]`.
fn only_value(terms: &Terms, case: Term) -> Option<(Term, Term)> {
    let Node::Not(equation) = *terms.node(case) else { return None };
    let Node::Eq(a, b) = *terms.node(equation) else { return None };
    [(a, b), (b, a)].into_iter().find(|(x, read)| {
        is_variable(terms, *x) && matches!(terms.node(*read), Node::Select(..)) && !terms.mentions(*read, *x)
    })
}
