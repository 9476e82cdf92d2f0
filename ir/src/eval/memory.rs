//! Places: finding, reading and writing them, and moving values into and out of a run.

use super::datum::{Datum, Pointer, Root, narrow};
use super::{Halt, Machine, Run};
use crate::{Expr, ExprKind, MemoryOp, Ty, Value, VarId};
use std::rc::Rc;

impl<'u> Machine<'u> {
    pub(super) fn slot(&self, slot: usize) -> Run<Datum<'u>> {
        match self.slots.as_slice().get(slot) {
            None | Some(Datum::Unset) => Err(Halt::Stuck),
            Some(datum) => Ok(datum.clone()),
        }
    }

    pub(super) fn set(&mut self, var: VarId, datum: Datum<'u>) {
        if let Some(slot) = self.slots.as_mut_slice().get_mut(self.frame.base + var.0) {
            *slot = datum;
        }
    }

    pub(super) fn pointer(&mut self, reference: &'u Expr) -> Run<Rc<Pointer<'u>>> {
        if let Datum::Ref(pointer) = self.eval(reference)? { Ok(pointer) } else { Err(Halt::Stuck) }
    }

    /// Where a place is. Any other value is kept by the pointer itself.
    pub(super) fn locate(&mut self, place: &'u Expr) -> Run<Pointer<'u>> {
        self.descend()?;
        let outcome = self.project(place);
        self.depth_left += 1;
        outcome
    }

    fn project(&mut self, place: &'u Expr) -> Run<Pointer<'u>> {
        let (mut pointer, step) = match &place.kind {
            ExprKind::Var(var) => return Ok(Pointer::to(Root::Slot(self.frame.base + var.0))),
            ExprKind::Deref(reference) => return self.pointer(reference).map(Rc::unwrap_or_clone),
            ExprKind::Field { base, field, .. } => (self.locate(base)?, *field),
            ExprKind::Index(base, index) => (self.locate(base)?, self.size(index)?),
            ExprKind::Window { base, start, len } => {
                let mut pointer = self.locate(base)?;
                let outer = match pointer.window.take() {
                    Some(window) => window,
                    None => 0..self.load(&pointer)?.into_seq()?.len(),
                };
                pointer.window = Some(narrow(outer, self.size(start)?, self.size(len)?)?);
                return Ok(pointer);
            }
            _ => return Ok(Pointer::to(Root::Frozen(self.eval(place)?))),
        };
        let step = pointer.window.take().map_or(Ok(step), |window| narrow(window, step, 1).map(|one| one.start))?;
        pointer.path.push(step);
        Ok(pointer)
    }

    pub(super) fn load(&self, pointer: &Pointer<'u>) -> Run<Datum<'u>> {
        let mut datum = match &pointer.root {
            Root::Slot(slot) => self.slot(*slot)?,
            Root::Frozen(datum) => datum.clone(),
        };
        for step in &pointer.path {
            datum = datum.part(*step)?;
        }
        match &pointer.window {
            Some(window) => datum.into_seq()?.window(window.start, window.len()).map(Datum::Seq),
            None => Ok(datum),
        }
    }

    /// What is at the end of a pointer's path, whatever its window.
    fn reach(&mut self, pointer: &Pointer<'u>) -> Run<(&mut Datum<'u>, &mut super::Budget)> {
        let Root::Slot(slot) = pointer.root else { return Err(Halt::Stuck) };
        let mut datum = self.slots.get_mut(slot).ok_or(Halt::Stuck)?;
        for step in &pointer.path {
            datum = datum.parts_mut(&mut self.budget)?.get_mut(*step).ok_or(Halt::Stuck)?;
        }
        Ok((datum, &mut self.budget))
    }

    fn whole_sequence(&mut self, pointer: &Pointer<'u>) -> Run<&mut Vec<Datum<'u>>> {
        let (datum, budget) = self.reach(pointer)?;
        datum.parts_mut(budget)
    }

    /// Does `work`, which takes a step for each element, on the elements that a pointer covers.
    fn change_elements(&mut self, pointer: &Pointer<'u>, work: impl FnOnce(&mut [Datum<'u>])) -> Run<()> {
        // The empty literal may be borrowed mutably, though it is no variable.
        if self.load(pointer)?.into_seq()?.len() == 0 {
            return Ok(());
        }
        let all = self.whole_sequence(pointer)?;
        let window = pointer.window.clone().unwrap_or(0..all.len());
        let steps = window.len() as u64;
        work(all.get_mut(window).ok_or(Halt::Stuck)?);
        self.budget.spend(steps)
    }

    pub(super) fn assign(&mut self, place: &'u Expr, value: &'u Expr) -> Run<()> {
        let datum = self.eval(value)?;
        if let ExprKind::Var(var) = place.kind {
            self.set(var, datum);
            return Ok(());
        }
        self.locate(place).and_then(|pointer| self.store(&pointer, datum))
    }

    pub(super) fn store(&mut self, pointer: &Pointer<'u>, datum: Datum<'u>) -> Run<()> {
        if pointer.window.is_some() {
            return self.copy(pointer, datum);
        }
        *self.reach(pointer)?.0 = datum;
        Ok(())
    }

    fn copy(&mut self, target: &Pointer<'u>, source: Datum<'u>) -> Run<()> {
        let elements: Vec<_> = { source }.into_seq()?.elements().collect();
        if elements.len() != self.load(target)?.into_seq()?.len() {
            return Err(Halt::Stuck);
        }
        self.change_elements(target, |target| target.clone_from_slice(&elements))
    }

    pub(super) fn memory_op(&mut self, op: &'u MemoryOp) -> Run<()> {
        if let MemoryOp::Clone(var, place) = op {
            return self.eval(place).map(|datum| self.set(*var, datum));
        }
        let target = self.locate(op.operands()[0])?;
        match op {
            MemoryOp::Swap(_, other) => {
                let other = self.locate(other)?;
                let (first, second) = (self.load(&target)?, self.load(&other)?);
                self.store(&target, second).and_then(|()| self.store(&other, first))
            }
            MemoryOp::Fill(_, value) => {
                let value = self.eval(value)?;
                self.change_elements(&target, |elements| elements.fill(value))
            }
            MemoryOp::Copy(_, source) => self.eval(source).and_then(|source| self.copy(&target, source)),
            MemoryOp::Reverse(_) => self.change_elements(&target, <[_]>::reverse),
            MemoryOp::Reserve(_, more) => {
                // Room that is never used is not taken, but a real run might not get this much.
                if self.size(more)? > self.budget.elements { Err(Halt::Spent) } else { Ok(()) }
            }
            MemoryOp::Push(_, value) => self.eval(value).and_then(|value| self.append(&target, 1, [value])),
            MemoryOp::PushRepeated(_, value, count) => {
                let (value, count) = (self.eval(value)?, self.size(count)?);
                self.append(&target, count, std::iter::repeat_n(value, count))
            }
            MemoryOp::Extend(_, source) => {
                let source = self.eval(source)?.into_seq()?;
                self.append(&target, source.len(), source.elements())
            }
            MemoryOp::Truncate(_, len) => {
                let len = self.size(len)?;
                let elements = self.whole_sequence(&target)?;
                (len <= elements.len()).then(|| elements.truncate(len)).ok_or(Halt::Stuck)
            }
            MemoryOp::Clone(..) => Err(Halt::Stuck),
        }
    }

    fn append(&mut self, vec: &Pointer<'u>, count: usize, more: impl IntoIterator<Item = Datum<'u>>) -> Run<()> {
        self.budget.allocate(count)?;
        self.whole_sequence(vec)?.extend(more);
        Ok(())
    }

    /// The same value, with all that it points to kept as it is now.
    pub(super) fn freeze(&mut self, mut datum: Datum<'u>, ty: &'u Ty) -> Run<Datum<'u>> {
        if let (Datum::Ref(pointer), Some(pointee)) = (&datum, ty.pointee()) {
            return Ok(self.deeper(|this| this.freeze(this.load(pointer)?, pointee))?.frozen());
        }
        // No clause looks into a cell, and only a cell can close a cycle.
        if ty.is_sealed() || !self.unit.holds(ty, &|part| part.pointee().is_some()) {
            return Ok(datum);
        }
        let fields = if let Datum::Record(variant, _) = datum { self.unit.fields(ty, variant) } else { Vec::new() };
        for (at, part) in datum.parts_mut(&mut self.budget)?.iter_mut().enumerate() {
            let ty = ty.element().or(fields.get(at).copied()).ok_or(Halt::Stuck)?;
            *part = self.deeper(|this| this.freeze(part.clone(), ty))?;
        }
        Ok(datum)
    }

    /// An argument of the outermost call. What it points to gets a slot, where the function can change it.
    pub(super) fn argument(&mut self, value: &'u Value) -> Datum<'u> {
        let mut all = |parts: &'u [Value]| parts.iter().map(|part| self.argument(part)).collect();
        match value {
            Value::Record(variant, fields) => Datum::record(*variant, all(fields)),
            Value::Seq(elements) => Datum::list(all(elements)),
            Value::Ref(pointee) => {
                let pointee = self.argument(pointee);
                self.slots.push(pointee);
                Datum::Ref(Rc::new(Pointer::to(Root::Slot(self.slots.len() - 1))))
            }
            _ => Datum::constant(value),
        }
    }

    pub(super) fn export(&mut self, datum: &Datum<'u>) -> Run<Value> {
        self.deeper(|this| this.export_parts(datum))
    }

    fn export_parts(&mut self, datum: &Datum<'u>) -> Run<Value> {
        Ok(match datum {
            Datum::Unset => return Err(Halt::Stuck),
            Datum::Bool(value) => Value::Bool(*value),
            Datum::Int(value) => Value::Int(value.big()),
            Datum::Float(value) => Value::Float(*value),
            Datum::Fn(function) => Value::Fn(*function),
            Datum::Ref(pointer) => Value::Ref(Box::new(self.export(&self.load(pointer)?)?)),
            Datum::Record(variant, fields) => {
                self.budget.allocate(fields.len())?;
                Value::Record(*variant, fields.iter().map(|field| self.export(field)).collect::<Run<_>>()?)
            }
            Datum::Seq(seq) => {
                self.budget.allocate(seq.len())?;
                Value::Seq(seq.elements().map(|element| self.export(&element)).collect::<Run<_>>()?)
            }
        })
    }
}
