//! The subjects that a loop's own writes, reads and tests give.

use super::subjects::Gatherer;
use crate::infer::check::Dependence;
use crate::logic::{Linear, Node, Num, Sort, Term, distinct};
use crate::projection::{helpful_forms, sides};
use crate::symbolic::{Variable, VariableKind};
use crate::theory::{FloatLaw, FloatOp, Law};
use stipula_ir::BinaryOp;

const MAX_WRITES: usize = 6;

impl Gatherer<'_, '_, '_> {
    /// Each element that is written keeps the value that its round gave it, and the others are as they were.
    pub fn writes(&mut self) {
        let (k, l) = (self.index(0), self.index(1));
        let arrays = self.frame.arrays(&self.session.terms);
        let as_on_entry: Vec<(Term, Term)> = arrays.iter().map(|it| (it.head, it.entry)).collect();
        let is_outer = self.session.run.loops[self.frame.index].end > self.frame.index + 1;
        for array in &arrays {
            let terms = &mut self.session.terms;
            let [mut now, mut before] = [array.head, array.entry].map(|it| terms.select(it, k));
            if terms.sort(now) != Sort::Int {
                (now, before) = (terms.select(now, l), terms.select(before, l));
            }
            let is_unchanged = terms.eq(now, before);
            self.body(is_unchanged);
            for (at, value) in self.stores(array) {
                self.bound(at);
                self.write(array, at, &as_on_entry);
                self.carried_back(array, at, value);
                self.scattered(array, (at, value), is_unchanged);
            }
            // An inner loop may treat all elements alike, so the first stands for them.
            if let (VariableKind::Elements { offset, .. }, true) = (array.kind, is_outer) {
                let first = self.session.terms.select(array.head, offset);
                self.quantity(first);
            }
        }
    }

    /// What a formula says of the element that a round reads may be true of others.
    pub fn of_any_element(&mut self, formula: Term) {
        let (k, terms) = (self.index(0), &mut self.session.terms);
        let Some(&(read, array, at)) = terms.reads(formula).last() else { return };
        let (element, moves) = (terms.select(array, k), self.frame.dependence(terms, at) != Dependence::Fixed);
        let general = self.frame.generalised(terms, formula, k).first().copied().filter(|_| moves);
        let general = general.unwrap_or_else(|| terms.substitute(formula, &[(read, element)]));
        self.body(general);
    }

    fn stores(&mut self, array: &Variable) -> Vec<(Term, Term)> {
        let terms = &self.session.terms;
        let states =
            terms.subterms_where(&[array.back], |part| part > array.head && terms.sort(part) == Sort::Array(1));
        let store = |state: Term| match *terms.node(state) {
            Node::Store(_, at, value) if state > array.head && terms.sort(value) == Sort::Int => Some((at, value)),
            _ => None,
        };
        let mut stores: Vec<(Term, Term)> = states.into_iter().filter_map(store).take(MAX_WRITES).collect();
        stores.retain(|(at, _)| self.is_in_scope(*at));
        stores
    }

    fn write(&mut self, array: &Variable, at: Term, as_on_entry: &[(Term, Term)]) {
        let (k, terms) = (self.index(0), &mut self.session.terms);
        let (element, written) = (terms.select(array.head, at), terms.select(array.back, at));
        let written = terms.read_through(written);
        // The element that was written last. Where only some rounds push, it is the one at the end.
        let next = self.frame.scope.after_round(terms, at);
        let step = terms.linear(next).minus(terms.linear(at));
        let is_push = matches!(array.kind, VariableKind::Elements { len, .. } if len == at);
        let is_chosen = is_push && step.parts.iter().any(|part| matches!(terms.node(part.0), Node::Ite(..)));
        let earlier = terms.sum(terms.linear(at).minus(&if is_chosen { Linear::constant(Num::ONE) } else { step }));
        let last = terms.select(array.head, if terms.number(at).is_some() { at } else { earlier });
        for value in [terms.substitute(written, as_on_entry), written] {
            let terms = &mut self.session.terms;
            let is_written = terms.eq(element, value);
            if let Some(general) = self.frame.at_index(terms, is_written, at, k) {
                self.body(general);
            }
        }
        self.quantity(last);
    }

    /// Where the data say which element is written, one that has changed was chosen by some round.
    fn scattered(&mut self, array: &Variable, (at, value): (Term, Term), is_unchanged: Term) {
        let (k, terms) = (self.index(0), &mut self.session.terms);
        let (Some((counter, _)), false) = (self.frame.counters.first(), terms.reads(at).is_empty()) else { return };
        let (element, is_chosen) = (terms.select(array.head, at), terms.eq(at, k));
        let is_written = terms.eq(element, value);
        let was_written = terms.substitute(is_written, &[(counter.head, k)]);
        self.body(was_written);
        if let Some(was_chosen) = self.in_some_round(is_chosen) {
            let either = self.session.terms.or([is_unchanged, was_chosen]);
            self.body(either);
        }
    }

    /// What a value must be for the bodies to hold once it is written, and what the branches say of it.
    fn carried_back(&mut self, array: &Variable, at: Term, value: Term) {
        let (k, l, terms) = (self.index(0), self.index(1), &mut self.session.terms);
        let arms = if let Node::Ite(_, a, b) = *terms.node(value) { vec![a, b] } else { vec![value] };
        for (body, index) in
            self.found.bodies[2].clone().into_iter().flat_map(|body| [(body.formula, l), (body.formula, k)])
        {
            for arm in &arms {
                let terms = &mut self.session.terms;
                let read = terms.select(array.head, index);
                if terms.mentions(body, read) {
                    let carried = terms.substitute(body, &[(read, *arm), (index, at)]);
                    let other = if index == k { l } else { k };
                    let later = self.frame.counters.first().map(|it| terms.substitute(carried, &[(it.0.head, index)]));
                    self.body(carried);
                    // What later rounds will write must meet it too.
                    if let Some(later) = later.filter(|it| self.session.terms.mentions(*it, other)) {
                        self.body(later);
                    }
                }
            }
        }
        let terms = &mut self.session.terms;
        if terms.linear(value).parts == [(value, Num::ONE)] {
            let element = terms.select(array.head, k);
            for outcome in self.frame.outcomes.clone() {
                if self.session.terms.mentions(outcome, value) {
                    let of_element = self.session.terms.substitute(outcome, &[(value, element)]);
                    self.body(of_element);
                }
            }
        }
    }

    /// What the branches of a round test, for the elements of any round.
    pub fn branches(&mut self) {
        let (k, terms) = (self.index(0), &self.session.terms);
        let run = &self.session.run;
        let backs: Vec<Term> = self.frame.variables.iter().map(|it| it.back).collect();
        let first = run.loops[self.frame.index].variables[0].head;
        let parts = terms.subterms_where(&[&self.frame.outcomes[..], &backs].concat(), |part| part > first);
        let is_test = |part: &Term| {
            *part > first
                && terms.sort(*part) == Sort::Bool
                && !matches!(terms.node(*part), Node::And(_) | Node::Or(_) | Node::Not(_))
        };
        let tests: Vec<Term> = parts.iter().copied().filter(is_test).collect();
        let around = run.loops.iter().enumerate().filter(|(at, it)| {
            (*at..it.end).contains(&self.frame.index)
                || (self.frame.index..run.loops[self.frame.index].end).contains(at)
        });
        let limits: Vec<Term> =
            around.filter_map(|(_, it)| run.paths.decisions(it.head, it.back?).first().copied()).collect();
        limits.into_iter().for_each(|test| self.loop_limit(test));
        let tests = distinct([self.frame.outcomes.clone(), tests].concat());
        self.assignments(&tests);
        for test in tests {
            if self.is_in_scope(test) {
                self.condition(test);
                self.orders(test);
                self.frame.generalised(&mut self.session.terms, test, k).into_iter().for_each(|it| self.either_way(it));
            }
        }
        for part in parts.into_iter().filter(|part| *part > first) {
            self.float_limit(part);
            if let Node::Select(array, at) = *self.session.terms.node(part)
                && self.is_in_scope(part)
            {
                self.bound(at);
                self.read(part, array, at);
            }
        }
    }

    /// A variable that is tested for a value may stay on one side of it.
    fn orders(&mut self, test: Term) {
        let terms = &mut self.session.terms;
        let forms = if matches!(terms.node(test), Node::Eq(..)) && terms.reads(test).is_empty() {
            sides(terms, test)
        } else {
            Vec::new()
        };
        let orders: Vec<Term> = forms.into_iter().map(|form| terms.at_most_zero(form)).collect();
        orders.into_iter().for_each(|order| self.either_way(order));
    }

    /// The value at which a loop's test, or that of one around it or inside it, stops its counter.
    fn loop_limit(&mut self, test: Term) {
        for form in helpful_forms(&mut self.session.terms, test) {
            let Some((counter, sign)) =
                form.parts.iter().rev().find(|part| self.session.run.variable(part.0).is_some())
            else {
                continue;
            };
            let limit = self.session.terms.sum(Linear::atom(*counter).minus(&form.times(sign)));
            let next = self.session.terms.sum(self.session.terms.linear(limit).clone().shifted(&Num::ONE));
            [limit, next, *counter].into_iter().filter(|_| sign.is_unit()).for_each(|it| self.bound(it));
        }
    }

    /// A float variable may keep within the constants that a round compares anything with.
    fn float_limit(&mut self, operation: Term) {
        let (terms, theory) = (&mut self.session.terms, &mut self.session.run.theory);
        let Some((&Law::Float(law), args)) = theory.law_of(terms, operation) else { return };
        if !matches!(law.op, FloatOp::Less | FloatOp::AtMost | FloatOp::Binary(BinaryOp::Min | BinaryOp::Max)) {
            return;
        }
        let Some(limit) = args.iter().copied().find(|arg| terms.number(*arg).is_some()) else { return };
        let mut bodies = Vec::new();
        for variable in self.frame.variables.iter().filter(|it| it.kind == VariableKind::Float(law.ty)) {
            for args in [vec![variable.head, limit], vec![limit, variable.head]] {
                let is_less = theory.float_operation(terms, FloatLaw { op: FloatOp::Less, ..law }, args.clone());
                bodies.extend([
                    terms.not(is_less),
                    theory.float_operation(terms, FloatLaw { op: FloatOp::AtMost, ..law }, args),
                ]);
            }
        }
        bodies.into_iter().for_each(|body| self.body(body));
    }

    /// An element that a round reads may be one of those that a variable sums, or is the greatest or the least of.
    fn read(&mut self, read: Term, array: Term, at: Term) {
        if self.session.terms.sort(read) != Sort::Int {
            return;
        }
        if self.frame.dependence(&self.session.terms, array) == Dependence::Variables {
            self.quantity(read);
        }
        for variable in self.frame.variables.clone().into_iter().filter(|it| it.kind == VariableKind::Number) {
            let (k, terms) = (self.index(0), &mut self.session.terms);
            let choices = terms.subterms_where(&[variable.back], |part| matches!(terms.node(part), Node::Ite(..)));
            if choices.contains(&read) {
                let element = terms.select(array, k);
                let bodies = [terms.le(element, variable.head), terms.le(variable.head, element)];
                bodies.into_iter().for_each(|body| self.body(body));
            } else if self.is_summed(&variable, read) {
                let whole = self.frame.variables.iter().find_map(|it| match it.kind {
                    VariableKind::Elements { len, .. } if it.head == array => Some(len),
                    _ => None,
                });
                let first = self.frame.scope.on_entry(&mut self.session.terms, at);
                for end in whole.map_or(vec![first, at], |len| vec![len]) {
                    let sum = self.session.run.theory.sum(&mut self.session.terms, array, end);
                    self.quantity(sum);
                }
            }
        }
    }

    /// Whether a variable is one that elements are taken from again, here or in a later loop, and this adds or takes one.
    fn is_summed(&self, variable: &Variable, read: Term) -> bool {
        let terms = &self.session.terms;
        let signs = |it: &Variable| {
            let sums = terms
                .subterms_where(&[it.back], |part| part > it.head && !matches!(terms.node(part), Node::Select(..)));
            let sums = sums.into_iter().filter(|sum| terms.sort(*sum) == Sort::Int);
            let parts = sums.flat_map(|sum| &terms.linear(sum).parts);
            parts.filter(|part| matches!(terms.node(part.0), Node::Select(..))).cloned().collect::<Vec<(Term, Num)>>()
        };
        let later = self.session.run.loops[self.frame.index..].iter().flat_map(|it| &it.variables);
        let mut heirs = later
            .filter(|it| it.kind == VariableKind::Number && (it.head == variable.head || it.entry == variable.head));
        signs(variable).iter().any(|part| part.0 == read)
            && heirs.any(|it| signs(it).iter().any(|part| part.1.is_negative()))
    }

    /// What a variable is given may be where a stretch begins, and it may keep what the branches say of that value.
    fn assignments(&mut self, tests: &[Term]) {
        for variable in self.frame.variables.clone().into_iter().filter(|it| it.kind == VariableKind::Number) {
            let terms = &self.session.terms;
            let is_choice = |part: Term| matches!(terms.node(part), Node::Ite(..)) && terms.sort(part) == Sort::Int;
            let mut arms = terms.subterms_where(&[variable.back], is_choice);
            arms.retain(|arm| terms.sort(*arm) == Sort::Int && !is_choice(*arm) && is_choice(variable.back));
            for arm in arms.into_iter().take(MAX_WRITES) {
                let terms = &mut self.session.terms;
                // A count that starts again is the length of the stretch that ends at the counter.
                if let (Some(_), Some((counter, step))) = (terms.number(arm), self.frame.counters.first()) {
                    let start = terms.sum(Linear::atom(counter.head).minus(&Linear::atom(variable.head).times(step)));
                    self.bound(start);
                    continue;
                }
                let Some((newest, sign)) = terms.linear(arm).parts.last().filter(|it| it.1.is_unit()).cloned() else {
                    continue;
                };
                let value = terms
                    .sum(Linear::atom(variable.head).minus(terms.linear(arm)).times(&sign).plus(&Linear::atom(newest)));
                if self.frame.variables.iter().any(|it| it.head == newest) {
                    self.bound(arm);
                    continue;
                }
                let about: Vec<Term> = tests.iter().copied().filter(|test| terms.mentions(*test, newest)).collect();
                for test in about {
                    let kept = self.session.terms.substitute(test, &[(newest, value)]);
                    self.either_way(kept);
                }
            }
        }
    }
}
