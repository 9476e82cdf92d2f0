//! Changes to sequences, and what each does to the multiset of their elements.
//!
//! For `permutation`, each element has a *weight*: think of `M` to the power of a number that encodes it, with `M`
//! above any length. Two sequences are permutations of each other exactly if their weights add up to the same. Both the
//! weight and the `total` of the weights before an index are uninterpreted, and each write adds a lemma about them.

use super::Executor;
use super::unknown::Meaning;
use super::value::Val;
use crate::logic::{Node, Sort, Symbol, Term};
use crate::theory::Law;
use stipula_ir::{Expr, MemoryOp, Ty};

/// A window of at most this constant length is written element by element, with no quantifier.
const MAX_UNROLLED: u32 = 16;

impl Executor<'_> {
    pub(super) fn memory(&mut self, op: &MemoryOp) {
        self.note_elements(op);
        match op {
            MemoryOp::Swap(a, b) => {
                let (first, second) = (self.locate(a), self.locate(b));
                let (x, y) = (self.read(&first, &a.ty), self.read(&second, &a.ty));
                self.write(&first, &a.ty, &y);
                self.write(&second, &a.ty, &x);
            }
            MemoryOp::Clone(var, place) => {
                let value = self.eval(place);
                self.declare(*var, value);
            }
            MemoryOp::Reserve(..) => {}
            _ => {
                let place = op.operands()[0];
                let target = self.locate(place);
                let old = self.read(&target, &place.ty);
                let new = self.changed(op, &old, place.ty.element().expect("a sequence"));
                self.write(&target, &place.ty, &new);
            }
        }
    }

    fn changed(&mut self, op: &MemoryOp, old: &Val, ty: &Ty) -> Val {
        match op {
            MemoryOp::Fill(_, value) => self.repeated(value, old.length()),
            MemoryOp::Copy(_, source) => self.eval(source).with_part(1, Val::Int(old.length())),
            MemoryOp::Reverse(_) => self.reversed(old, ty),
            MemoryOp::Truncate(_, len) => old.with_part(1, self.eval(len)),
            MemoryOp::Push(_, value) => {
                let (value, one) = (self.eval(value), self.terms.int(1));
                let longer = self.lengthened(old, ty, one);
                let new = self.with_element(&longer, ty, old.length(), &value);
                self.relate_totals(ty, |this| {
                    let (before, after) = (this.total(&new, ty, old.length()), this.total(&new, ty, new.length()));
                    let (added, weight) = (this.terms.sub(after, before), this.weight(&value, ty));
                    this.terms.eq(added, weight)
                });
                new
            }
            MemoryOp::PushRepeated(_, value, count) => {
                let count = self.term(count);
                let added = self.repeated(value, count);
                self.appended(old, ty, &added)
            }
            MemoryOp::Extend(_, source) => {
                let added = self.eval(source);
                self.appended(old, ty, &added)
            }
            MemoryOp::Swap(..) | MemoryOp::Clone(..) | MemoryOp::Reserve(..) => old.clone(),
        }
    }

    pub(super) fn repeated(&mut self, value: &Expr, len: Term) -> Val {
        let value = self.eval(value);
        let elements = self.everywhere(&value);
        self.whole(len, elements)
    }

    fn reversed(&mut self, old: &Val, ty: &Ty) -> Val {
        let elements = self.defined_by(|this, at| {
            let one = this.terms.int(1);
            let last = this.terms.sub(old.length(), one);
            let mirrored = this.terms.sub(last, at);
            this.element(old, mirrored)
        });
        let new = self.whole(old.length(), elements);
        self.relate_totals(ty, |this| this.is_permutation(old, &new, ty));
        new
    }

    /// Growing too long traps, so what follows may assume that it did not.
    fn lengthened(&mut self, old: &Val, ty: &Ty, more: Term) -> Val {
        let (len, limit) = (self.terms.add(old.length(), more), self.terms.int(self.unit.max_len(ty)));
        let fits = self.terms.le(len, limit);
        self.assume(fits);
        old.with_part(1, Val::Int(len))
    }

    fn appended(&mut self, old: &Val, ty: &Ty, added: &Val) -> Val {
        let longer = self.lengthened(old, ty, added.length());
        self.with_window(&longer, ty, old.length(), added.length(), added)
    }

    pub(super) fn with_element(&mut self, old: &Val, ty: &Ty, index: Term, value: &Val) -> Val {
        let at = self.terms.add(old.offset(), index);
        let new = old.with_part(2, self.stored(old.elements(), at, value));
        self.relate_totals(ty, |this| {
            let replaced = this.element(old, index);
            let (gained, lost) = (this.weight(value, ty), this.weight(&replaced, ty));
            let (change, zero) = (this.terms.sub(gained, lost), this.terms.int(0));
            this.for_each_index(|this, end| {
                let is_past = this.terms.lt(at, end);
                let (expected, change) = (this.terms.ite(is_past, change, zero), this.change(old, &new, ty, end));
                this.terms.eq(change, expected)
            })
        });
        new
    }

    /// The sequence with `len` elements from `start` replaced by those of `source`.
    pub(super) fn with_window(&mut self, old: &Val, ty: &Ty, start: Term, len: Term, source: &Val) -> Val {
        if len == old.length() && self.terms.number(start).is_some_and(|start| start.is_zero()) {
            return source.with_part(1, Val::Int(len));
        }
        if let Some(count) = self.terms.number(len).and_then(|len| len.to_u32()).filter(|len| *len <= MAX_UNROLLED) {
            return (0..count).fold(old.clone(), |sequence, index| {
                let index = self.terms.int(index);
                let (at, value) = (self.terms.add(start, index), self.element(source, index));
                self.with_element(&sequence, ty, at, &value)
            });
        }
        let first = self.terms.add(old.offset(), start);
        let end = self.terms.add(first, len);
        let elements = self.defined_by(|this, at| {
            let bounds = [this.terms.le(first, at), this.terms.lt(at, end)];
            let (is_inside, index) = (this.terms.and(bounds), this.terms.sub(at, first));
            let (inside, outside) = (this.element(source, index), this.selected(old.elements(), at));
            this.choose(is_inside, &inside, &outside)
        });
        let new = old.with_part(2, elements);
        self.relate_totals(ty, |this| this.totals_outside(old, &new, ty, first, end));
        new
    }

    /// Lifted elements, of which each is given by its index.
    fn defined_by(&mut self, element: impl FnOnce(&mut Self, Term) -> Val) -> Val {
        let at = self.index_variable();
        let value = element(self, at);
        self.lift(&[&value], &mut |this, leaves| {
            if !this.terms.mentions(leaves[0], at) {
                return this.terms.make(Node::Everywhere(leaves[0]));
            }
            let depth = if let Sort::Array(depth) = this.terms.sort(leaves[0]) { depth + 1 } else { 1 };
            let (low, high) = this.terms.bounds(leaves[0]);
            let array = this.unknown_term("elements", Sort::Array(depth), low.zip(high));
            let selected = this.terms.select(array, at);
            let definition = this.terms.eq(selected, leaves[0]);
            let definition = this.terms.make(Node::Forall(vec![at], definition));
            this.assume(definition);
            this.run.defined_arrays.insert(array, (at, leaves[0]));
            array
        })
    }

    /// `permutation(a, b)` in a clause. A caller also learns that each element of one is somewhere in the other. The
    /// function itself sees the writes, and those lemmas would only slow its proof.
    pub(super) fn permutation(&mut self, a: &Val, b: &Val, ty: &Ty) -> Term {
        let holds = self.is_permutation(a, b, ty);
        if self.binders.is_empty() && self.is_given && self.has_weight(ty) {
            let [there, back] = ["there", "back"]
                .map(|name| self.terms.symbol(name, &[Sort::Int], Sort::Int, Ty::Int(self.unit.usize()).range()));
            for (from, to, maps) in [(a, b, [there, back]), (b, a, [back, there])] {
                let is_moved = self.for_each_index(|this, index| this.is_moved(from, to, ty, maps, index));
                let lemma = self.terms.implies(holds, is_moved);
                self.lemmas.push(lemma);
            }
        }
        holds
    }

    /// That the first map takes an index to that of an equal element, and the second takes it back.
    fn is_moved(&mut self, from: &Val, to: &Val, ty: &Ty, [there, back]: [Symbol; 2], index: Term) -> Term {
        let image = self.terms.make(Node::Apply(there, vec![index]));
        let origin = self.terms.make(Node::Apply(back, vec![image]));
        let (source, target) = (self.element(from, index), self.element(to, image));
        let found =
            [self.terms.lt(image, to.length()), self.equal((source, ty), (target, ty)), self.terms.eq(origin, index)];
        let (is_inside, found) = (self.terms.lt(index, from.length()), self.terms.and(found));
        self.terms.implies(is_inside, found)
    }

    /// Whether two sequences of `ty` hold the same elements, equally often.
    fn is_permutation(&mut self, a: &Val, b: &Val, ty: &Ty) -> Term {
        if !self.has_weight(ty) {
            return self.unknown_term("permutation", Sort::Bool, None);
        }
        let zero = self.terms.int(0);
        let [left, right] = [a, b].map(|sequence| {
            let (start, end) = (self.total(sequence, ty, zero), self.total(sequence, ty, sequence.length()));
            self.terms.sub(end, start)
        });
        let same = [self.terms.eq(a.length(), b.length()), self.terms.eq(left, right)];
        self.terms.and(same)
    }

    /// Whether equality of two values depends on their terms alone, and holds of each value and itself.
    fn has_weight(&self, ty: &Ty) -> bool {
        !self.unit.holds(ty, &|part| part.is_sealed() || matches!(part, Ty::Float(_) | Ty::FnPtr(..) | Ty::Ref(..)))
    }

    fn relate_totals(&mut self, ty: &Ty, lemma: impl FnOnce(&mut Self) -> Term) {
        if self.tracks_permutations && self.has_weight(ty) {
            let lemma = lemma(self);
            self.assume(lemma);
        }
    }

    /// The lemma for a change to the elements from `first` to `end` alone.
    fn totals_outside(&mut self, old: &Val, new: &Val, ty: &Ty, first: Term, end: Term) -> Term {
        let (zero, inside) = (self.terms.int(0), self.change(old, new, ty, end));
        self.for_each_index(|this, at| {
            let (before, after) = (this.terms.le(at, first), this.terms.le(end, at));
            let change = this.change(old, new, ty, at);
            let (same, shifted) = (this.terms.eq(change, zero), this.terms.eq(change, inside));
            let cases = [this.terms.implies(before, same), this.terms.implies(after, shifted)];
            this.terms.and(cases)
        })
    }

    fn change(&mut self, old: &Val, new: &Val, ty: &Ty, end: Term) -> Term {
        let (before, after) = (self.total_to(old, ty, end), self.total_to(new, ty, end));
        self.terms.sub(after, before)
    }

    fn total(&mut self, sequence: &Val, ty: &Ty, index: Term) -> Term {
        let end = self.terms.add(sequence.offset(), index);
        self.total_to(sequence, ty, end)
    }

    /// The weights of all the lifted elements before `end`, those outside the sequence too.
    fn total_to(&mut self, sequence: &Val, ty: &Ty, end: Term) -> Term {
        let args = [sequence.elements().leaves(), vec![end]].concat();
        let total =
            self.uninterpreted((Meaning::Operation("total".into(), ty.clone()), "total"), args, Sort::Int, None);
        // Inference asks about writes that the code does not make.
        if ty.is_integer() {
            let weight = self.weight(&Val::Int(end), ty);
            if let (Node::Apply(total, _), Node::Apply(weight, _)) = (self.terms.node(total), self.terms.node(weight)) {
                self.run.theory.laws.insert(*total, Law::Total(*weight));
            }
        }
        total
    }

    fn weight(&mut self, value: &Val, ty: &Ty) -> Term {
        self.uninterpreted((Meaning::Operation("weight".into(), ty.clone()), "weight"), value.leaves(), Sort::Int, None)
    }

    fn index_variable(&mut self) -> Term {
        self.bound_variable("k", &Ty::Int(self.unit.usize()))
    }

    pub(super) fn for_each_index(&mut self, body: impl FnOnce(&mut Self, Term) -> Term) -> Term {
        let index = self.index_variable();
        self.binders.push(index);
        let body = body(self, index);
        self.binders.pop();
        self.terms.make(Node::Forall(vec![index], body))
    }
}
