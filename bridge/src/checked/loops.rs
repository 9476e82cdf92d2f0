//! The clauses inside a body. A loop that has an open one becomes a `loop`, so that there is a place before its test.

use super::shapes::Shape;
use super::{Checker, Obstacle, SUPPORT, Written};
use crate::spelling;
use crate::text::primitive;
use stipula_frontend::lower::{FALLS, NOT_NEGATIVE};
use stipula_frontend::tree::{Body, ExprId, ExprKind, Loop, LoopHead};
use stipula_frontend::types::Head;
use stipula_ir::{CheckKind, Ty};
use stipula_syntax::Span;

impl Checker<'_, '_> {
    pub(super) fn inner_clauses(&mut self, body: &Body) -> Result<(), Obstacle> {
        for (var, local) in &self.alone.locals {
            let shape = match self.alone.function.vars[var.0].ty {
                Ty::Exact => Shape::Counter,
                _ => Shape::Place(spelling::local_name(self.program.world, body, *local)),
            };
            self.printer.name(*var, shape);
        }
        for id in (0..body.exprs.len()).map(ExprId).filter(|id| !body[*id].in_clause) {
            match &body[id].kind {
                ExprKind::Claim(clause) => {
                    let tests = self.tests(&[*clause], CheckKind::Assert)?;
                    self.out.edits.extend(
                        (!tests.is_empty()).then(|| (body[id].span, format!("{{ {tests} {} }}", body[id].span))),
                    );
                }
                ExprKind::Loop(repeat) => self.repetition(body, id, repeat)?,
                _ if self.verdicts.inner.contains_key(&(body[id].span, CheckKind::Decreases))
                    && matches!(body[id].kind, ExprKind::Call(..)) =>
                {
                    self.out.is_incomplete = true
                }
                _ => {}
            }
        }
        let measures = self.def.item.attrs.iter().filter(|attribute| attribute.ours && attribute.name == "decreases");
        let is_open = |span: Span| {
            self.verdicts.inner.keys().any(|(site, kind)| *kind == CheckKind::Decreases && span.contains(*site))
        };
        self.out.is_incomplete |= measures.into_iter().any(|attribute| is_open(attribute.meta));
        Ok(())
    }

    fn tests(&mut self, clauses: &[ExprId], kind: CheckKind) -> Result<String, Obstacle> {
        let conjuncts = clauses.iter().filter_map(|clause| self.alone.inner.get(clause)).flatten();
        let open: Vec<_> = conjuncts.filter(|(site, _)| self.is_open(*site, kind)).collect();
        open.into_iter()
            .map(|(site, condition)| self.test(*site, condition.as_ref(), &self.failure(*site, kind, None)))
            .collect()
    }

    fn measure(&mut self, repeat: &Loop) -> Result<String, Obstacle> {
        let open = repeat
            .decreases
            .and_then(|id| self.alone.inner.get(&id)?.first())
            .filter(|(site, _)| self.is_open(*site, CheckKind::Decreases));
        let Some((site, value)) = open else { return Ok(String::new()) };
        Ok(rust!(
            "match (#value, __measure) {
                (::core::option::Option::Some(__now), _) if #support::Wide::cmp(__now, #support::Wide::signed(0)) < 0 => #negative,
                (::core::option::Option::Some(__now), ::core::option::Option::Some(__last)) if #support::Wide::cmp(__now, __last) >= 0 => #rises,
                (::core::option::Option::None, _) => #negative,
                (__now, _) => __measure = __now,
            }",
            value = value.as_ref().ok_or("it for all types").and_then(|value| self.printer.measure(value)).map_err(self.obstacle(*site))?,
            support = SUPPORT,
            negative = self.failure(*site, CheckKind::Decreases, Some(NOT_NEGATIVE)),
            rises = self.failure(*site, CheckKind::Decreases, Some(FALLS)),
        ))
    }

    fn repetition(&mut self, body: &Body, id: ExprId, repeat: &Loop) -> Result<(), Obstacle> {
        self.printer.has_counted = false;
        let (tests, measure) = (self.tests(&repeat.invariants, CheckKind::Invariant)?, self.measure(repeat)?);
        if tests.is_empty() && measure.is_empty() {
            return Ok(());
        }
        let (whole, round) = (body[id].span, body[repeat.body].span);
        let (reads, obstacle) = (spelling::Reads::new(self.program.world, self.def, body, false), self.obstacle(whole));
        let around = |keyword: &str| reads.around(keyword, id).ok_or_else(|| obstacle("a loop of this form"));
        let text = match repeat.head {
            LoopHead::Forever => format!("{} loop {{ {tests} {measure} {round} }}", around("loop")?.0),
            LoopHead::While(_) => {
                let (label, test) = around("while")?;
                format!("{label} loop {{ __reads!(); {tests} if {test} {{ {measure} {round} }} else {{ break }} }}")
            }
            LoopHead::For(..) if reads.reads_what_is_lent(id) => {
                return Err(self.obstacle(whole)("a place that the loop's iterator borrows"));
            }
            LoopHead::For(_, iterated) => {
                let ((label, _), (start, source)) = (around("for")?, around("in")?);
                let counting = if self.printer.has_counted {
                    self.counting(body, iterated).map_err(self.obstacle(body[iterated].span))?
                } else {
                    String::new()
                };
                rust!(
                    "let (mut __first, mut __last, mut __step, __count): (#int, #int, #int, #int) = (0, 0, 1, 0);
                    match ::core::iter::IntoIterator::into_iter(#iterated) {
                        mut __iterator => {
                            #counting
                            #label loop {
                                #tests
                                let ::core::option::Option::Some(__item) = ::core::iter::Iterator::next(&mut __iterator) else { break };
                                #measure #step
                                match __item { #pat => #round }
                            }
                        }
                    }",
                    int = primitive("i128"),
                    iterated = source,
                    pat = Span { lo: label.hi + 1, ..start },
                    label,
                    step = if counting.is_empty() { "" } else { "__count += __step;" },
                    counting, tests, measure, round,
                )
            }
        };
        let reads = reads.before(id);
        self.out.edits.push((whole, format!("{{ {reads} #[allow(unused)] let mut __measure = ::core::option::Option::None::<{SUPPORT}::Wide>; {text} }}")));
        Ok(())
    }

    /// Declares the number by which the clauses know the next round. The iterator's operands note what they are.
    fn counting(&mut self, body: &Body, mut iterated: ExprId) -> Written<String> {
        let (world, int, mut adapters) = (self.program.world, primitive("i128"), Vec::new());
        let mut note = |operand: ExprId, name: &str| {
            let is_small = matches!(body[operand].ty.head, Head::Int(int) if int.bits < 128);
            self.out.edits.push((
                body[operand].span,
                format!("(match {} {{ __value => {{ {name} = __value as {int}; __value }} }})", body[operand].span),
            ));
            is_small.then_some(()).ok_or("the counter of a loop over such integers")
        };
        while let ExprKind::Call(callee, args) = &body[iterated].kind
            && let Head::FnItem(def) = body[*callee].ty.head
            && world.def(def).is_library()
        {
            match world.def(def).name() {
                "enumerate" if adapters.is_empty() => return Ok("let mut __count = __count;".to_owned()),
                "step_by" if adapters.is_empty() => note(args[1], "__step")?,
                "rev" if !adapters.contains(&"rev") => {}
                _ => break,
            }
            adapters.push(world.def(def).name());
            iterated = args[0];
        }
        let is_inclusive = body[iterated].ty.adt().is_some_and(|id| world.is_lang(id, "RangeInclusive"));
        let ExprKind::Record { fields, .. } = &body[iterated].kind else { return Err("the counter of this iterator") };
        fields.iter().zip(["__first", "__last"]).try_for_each(|((_, bound), name)| note(*bound, name))?;
        Ok(match adapters.contains(&"rev") {
            true => format!("let (mut __count, __step) = (__last - {}, -__step);", u8::from(!is_inclusive)),
            false => "let mut __count = __first;".to_owned(),
        })
    }
}
