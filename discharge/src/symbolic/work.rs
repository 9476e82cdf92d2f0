//! Notes all in a run that takes more than a fixed time. This is trusted: what is not noted is not counted.

use super::{Executor, Path, Val};
use crate::logic::Term;
use stipula_ir::{Check, CheckKind, Expr, ExprKind, Factor, FnId, Function, MemoryOp, Pos, Ty};

pub struct Work {
    pub pos: Pos,
    pub path: Path,
    /// The index of the innermost loop around it.
    pub within: Option<usize>,
    pub effort: Effort,
}

pub enum Effort {
    Loop {
        index: usize,
        /// For a range, the most rounds.
        count: Option<Term>,
        /// Its `decreases`, as a round begins.
        measure: Option<Term>,
    },
    /// It goes through no more elements than any one of these.
    Elements(Vec<Term>),
    /// A call that was not seen through, with its arguments and all that they point to.
    Call(FnId, Vec<Val>),
    Unknown(&'static str),
}

impl Executor<'_> {
    pub(super) fn note_work(&mut self, effort: impl FnOnce(&mut Self) -> Effort) {
        let is_lemma = |frame: &super::Frame| self.unit.functions[frame.function.0].annotations.is_lemma;
        if self.context.counts_work && !self.state.is_dead && !self.frames.iter().any(is_lemma) {
            let effort = effort(self);
            self.run.work.push(Work { pos: self.pos, path: self.state.path, within: None, effort });
        }
    }

    /// For clauses, which are not counted.
    pub(super) fn without_work<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> T {
        let counts = std::mem::replace(&mut self.context.counts_work, false);
        let result = f(self);
        self.context.counts_work = counts;
        result
    }

    /// An `assert!` is part of the body, though it is read as a clause is.
    pub(super) fn note_assertion(&mut self, check: &Check) {
        if self.context.counts_work
            && matches!(self.function().checks[check.id.0].kind, CheckKind::Assert | CheckKind::Panic)
        {
            self.defined(|this| this.term(&check.condition));
        }
    }

    pub(super) fn note_complexity(&mut self, function: &Function) {
        for claim in if self.context.counts_work { &function.annotations.complexity[..] } else { &[] } {
            let mut factor = |it: &Factor<Expr>| Factor { is_log: it.is_log, size: self.clause(&it.size).value };
            let products = claim.products.iter().map(|product| product.iter().map(&mut factor).collect()).collect();
            self.run.complexity.push(products);
        }
    }

    /// In the callee's frame.
    pub(super) fn note_call(&mut self) {
        self.note_work(|this| {
            let args = this.function().params.iter().map(|param| this.frame().entry[param].clone());
            Effort::Call(this.frame().function, args.collect())
        });
    }

    pub(super) fn note_comparison(&mut self, element: &Ty, lengths: Vec<Term>) {
        if self.binders.is_empty() {
            self.note_work(|this| {
                match this.unit.reaches(element, &|part| matches!(part, Ty::Slice(_) | Ty::Str | Ty::Vec(_))) {
                    true => Effort::Unknown("this compares sequences of sequences"),
                    false => Effort::Elements(lengths),
                }
            });
        }
    }

    pub(super) fn note_elements(&mut self, op: &MemoryOp) {
        use MemoryOp::*;
        let (sequence, count) = match op {
            Swap(..) | Reserve(..) | Push(..) | Truncate(..) => return,
            Fill(sequence, _) | Copy(sequence, _) | Reverse(sequence) | Clone(_, sequence) | Extend(_, sequence) => {
                (sequence, None)
            }
            PushRepeated(sequence, _, count) => (sequence, Some(count)),
        };
        self.note_work(|this| {
            if sequence.ty.element().is_none_or(|element| this.unit.owns_heap(element) && !matches!(op, Reverse(_))) {
                return Effort::Unknown("this copies a value that holds a `Vec`");
            }
            let len = Expr::new(ExprKind::Len(sequence.clone()), Ty::Int(this.unit.usize()));
            Effort::Elements(vec![this.term(count.unwrap_or(&len))])
        });
    }

    /// After its round, in which the work from `first` on was noted. A range has its first value, its last and its
    /// step, and whether it is reversed.
    pub(super) fn note_loop(
        &mut self,
        index: usize,
        first: usize,
        range: Option<([Term; 3], bool)>,
        measure: Option<Term>,
    ) {
        if !self.context.counts_work {
            return;
        }
        self.run.work[first..].iter_mut().for_each(|work| work.within = work.within.or(Some(index)));
        let count = range.map(|([first, last, step], is_reversed)| {
            let terms = &mut self.terms;
            let (low, high) = if is_reversed { (last, first) } else { (first, last) };
            let stride = terms.number(step).map_or(crate::logic::Num::ONE, |step| step.abs());
            let (gap, stride) = (terms.sub(high, low), terms.num(stride));
            let beyond = terms.add(gap, stride);
            terms.div(beyond, stride)
        });
        let repeat = &self.run.loops[index];
        let effort = Effort::Loop { index, count, measure };
        self.run.work.push(Work { pos: repeat.pos, path: repeat.entry, within: None, effort });
    }
}
