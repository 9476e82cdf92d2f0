//! Closures and functions as values. A closure is a struct of what it captures, and each call of it is inlined.

use super::drops::Holds;
use super::expr::Want;
use super::{Lowerer, record};
use crate::instances::{Code, Context, Target};
use crate::tree::{BodyId, ExprId, ExprKind as Source, Step};
use crate::types::{self, Head};
use stipula_ir::*;

impl Lowerer<'_, '_> {
    pub(super) fn closure(&mut self, id: ExprId, index: usize) -> Expr {
        let (body, ty, mut fields) = (self.body(), self.type_of(id), Vec::new());
        for capture in &body.closures[index].captures {
            let (whole, stored) = (self.local(id, capture.place.local), self.instantiated(&capture.stored()));
            let step = |place: Expr, step: &Step| match step {
                Step::Field(field) => self.field(&place, 0, *field),
                Step::Deref(_) => place.pointee(),
                Step::Unbox => self.unboxed(&place),
            };
            let place = capture.place.steps.iter().fold(whole, step);
            fields.push(if capture.by_ref.is_some() { self.reference_to(place, &stored) } else { place });
        }
        record(&ty, 0, fields)
    }

    /// A call of anything but a function by its name.
    pub(super) fn call_expr(&mut self, id: ExprId, callee: ExprId, args: &[ExprId], want: Want) -> Expr {
        let (body, ty, result) = (self.body(), self.source_type(callee), self.source_type(id));
        if let (Source::Function(_), Head::Constructor(_, variant)) = (&body[callee].kind, ty.head) {
            let values = self.operands(args);
            return self.construct(&result, variant, values);
        }
        let (needed, is_place) = (self.access_to(callee, &ty), body.is_place(callee));
        let access = needed.filter(|_| is_place);
        let mut values = self.in_order(args.len() + 1, |this, nth| match (nth.checked_sub(1), access) {
            (Some(nth), _) => this.value(args[nth]),
            (None, Some(access)) => {
                let place = this.place(callee, Some(access));
                this.reference_to(place, &ty.borrowed(access))
            }
            (None, None) => this.value(callee),
        });
        let own = match (values.remove(0), access) {
            (borrowed, Some(_)) => borrowed.pointee(),
            (value, None) => self.taken(value, &ty, is_place),
        };
        let params = args.iter().map(|arg| self.source_type(*arg)).chain([result]).collect();
        let signature = types::Ty::new(Head::FnPtr, params);
        if needed.is_none() && self.program.needs_drop(&own.ty) {
            let call = |this: &mut Self, own| this.call_value(&ty, own, values, &signature, Want::Value);
            return self.calling_back(&ty, |this| this.consuming(own, call));
        }
        self.calling_back(&ty, |this| this.call_value(&ty, own, values, &signature, want))
    }

    /// How a call borrows what it calls. Generic code does what its bounds allow.
    fn access_to(&mut self, callee: ExprId, ty: &types::Ty) -> Option<Mutability> {
        let (body, frame) = (self.body(), self.frame().id);
        match ty.head {
            Head::FnPtr | Head::FnItem(_) | Head::Constructor(..) | Head::Round(_) => None,
            _ if let (BodyId::Code(owner), Head::Param(..) | Head::Projection(_)) = (frame, body[callee].ty.head) => {
                self.program.calling(&body[callee].ty, Context { owner: Some(owner), ..self.context })
            }
            _ if let Head::Opaque(..) = body[callee].ty.head => self.access_by_bounds(&body[callee].ty),
            Head::Closure(of, index)
                if self.world.checked(of).is_ok_and(|of| of.closures[index].is_taken_by_a_call) =>
            {
                None
            }
            _ => self.program.calling(ty, self.context),
        }
    }

    /// The same for an `impl Trait`, whatever is behind it.
    fn access_by_bounds(&self, opaque: &types::Ty) -> Option<Mutability> {
        let bounds = self.world.declared_bounds(opaque);
        let has = |name: &str| {
            let is_it = |of: &types::TraitRef| of.args[0] == *opaque && self.world.is_lang(of.def, name);
            bounds.iter().any(|bound| matches!(bound, types::Predicate::Implements(of) if is_it(of)))
        };
        if has("Fn") { Some(Mutability::Shared) } else { has("FnMut").then_some(Mutability::Mutable) }
    }

    /// A closure that a call takes is the call's to change, and to drop. One that is made for the call has what it captures
    /// before its body runs.
    fn taken(&mut self, value: Expr, ty: &types::Ty, is_place: bool) -> Expr {
        let Head::Closure(body, index) = ty.head else { return value };
        let changes = |body: std::rc::Rc<crate::tree::Body>| {
            body.closures[index].captures.iter().any(|own| own.is_changed && own.by_ref.is_none())
        };
        match self.world.checked(body).is_ok_and(changes) {
            _ if self.program.needs_drop(&value.ty) => value,
            true => self.store_mutable("closure", value),
            false if is_place && self.in_library() => value,
            false => self.hold("closure", value),
        }
    }

    fn construct(&mut self, ty: &types::Ty, variant: usize, values: Vec<Expr>) -> Expr {
        let ty = self.lowered(ty);
        let types: Vec<Ty> = if self.has_failed() {
            Vec::new()
        } else {
            self.unit().fields(&ty, variant).into_iter().cloned().collect()
        };
        record(
            &ty,
            variant,
            values.into_iter().zip(&types).map(|(value, ty)| self.convert(value, ty)).collect::<Vec<_>>(),
        )
    }

    /// Calls a place or a value of type `ty`. `signature` is the `fn` type with the call's parameters and result.
    pub fn call_value(
        &mut self,
        ty: &types::Ty,
        own: Expr,
        values: Vec<Expr>,
        signature: &types::Ty,
        want: Want,
    ) -> Expr {
        let result = &signature.args[signature.args.len() - 1];
        match ty.head {
            Head::Round(index) => self.run_round(index, values.into_iter().next().unwrap_or_else(Expr::unit)),
            Head::Closure(body, index) => self.call_closure((body, index), ty, own, values, result, want),
            Head::FnItem(def) => self.invoke(def, ty.args.clone(), values, want),
            Head::Constructor(_, variant) => self.construct(result, variant, values),
            Head::FnPtr => self.call_pointer(own, values, result),
            Head::Ref(_) => self.call_value(&ty.args[0], own.pointee(), values, signature, want),
            Head::Adt(_) if self.is_lang(ty, "Box") => {
                let content = self.lowered(&ty.args[0]);
                self.call_value(&ty.args[0], self.content(&own, ty, content), values, signature, want)
            }
            _ => {
                let access = self.program.calling(ty, self.context);
                let receiver = match (access, ty.head) {
                    (Some(access), _) => ty.borrowed(access),
                    (None, Head::Dyn(..)) => self.program.source_of(&own.ty).unwrap_or(ty).clone(),
                    (None, _) => ty.clone(),
                };
                let own = if matches!(ty.head, Head::Dyn(..)) {
                    self.repointed(own, &receiver)
                } else {
                    access.map_or(own.clone(), |access| own.borrow(access))
                };
                let signature = types::Ty::new(Head::FnPtr, [&[receiver], &signature.args[..]].concat());
                self.call_instance(Code::Call(true), vec![ty.clone(), signature], [vec![own], values].concat())
            }
        }
    }

    fn call_closure(
        &mut self,
        (id, index): (BodyId, usize),
        ty: &types::Ty,
        own: Expr,
        values: Vec<Expr>,
        result: &types::Ty,
        want: Want,
    ) -> Expr {
        let (args, result) = (&ty.args[..ty.args.len() - 1], self.lowered(result));
        let Some(mut frame) = self.new_frame(id, args.into()) else { return self.nothing(&result) };
        let body = frame.body.clone();
        let closure = &body.closures[index];
        // A closure of a clause sees the clause's own names, which `old` gives a second meaning.
        if let Some(home) = self
            .frames
            .iter()
            .rfind(|other| other.id == id && *other.args == *args)
            .filter(|_| body[closure.value].in_clause)
        {
            (frame.values, frame.on_entry, frame.in_old) = (home.values.clone(), home.on_entry.clone(), home.in_old);
            return self.run(frame, &closure.params, values, closure.value, &result, want);
        }
        self.owning(Holds::Both, |this| {
            let own = if closure.is_once && this.program.needs_drop(&own.ty) {
                this.owned_anew(own)
            } else if own.is_place() {
                this.hold_place(&own)
            } else {
                own
            };
            for (field, capture) in closure.captures.iter().enumerate() {
                let (stored, local) = (this.field(&own, 0, field), capture.place.local);
                let whole = this.program.instantiated(&body[local].ty, args, this.context);
                let whole = this.lowered(&whole);
                let known = frame.values.remove(&local).unwrap_or_else(|| this.nothing(&whole));
                let part = if capture.by_ref.is_some() { stored.pointee() } else { stored };
                frame.values.insert(local, this.with_part(&known, &capture.place.steps, part));
            }
            // A body may have a clause, whose `old` is that of the function around it.
            this.frames
                .iter()
                .rfind(|other| other.id == id && *other.args == *args)
                .into_iter()
                .for_each(|home| frame.on_entry = home.on_entry.clone());
            this.run(frame, &closure.params, values, closure.value, &result, want)
        })
    }

    /// What a closure's body sees of a variable: the captured parts, among others that it never names.
    fn with_part(&mut self, whole: &Expr, steps: &[Step], part: Expr) -> Expr {
        match steps.split_first() {
            None => part,
            Some((Step::Deref(_), _)) if whole.ty.pointee().is_none() => part,
            Some((Step::Deref(access), rest)) => Expr::new(
                ExprKind::Borrow(self.with_part(&whole.pointee(), rest, part)),
                whole.ty.pointee().map_or(whole.ty.clone(), |ty| ty.clone().borrowed(*access)),
            ),
            Some((Step::Unbox, rest)) => {
                let content = self.with_part(&self.unboxed(whole), rest, part);
                record(&whole.ty, 0, [Expr::new(ExprKind::Array(vec![content]), self.field(whole, 0, 0).ty.clone())])
            }
            Some((Step::Field(field), rest)) => {
                let mut fields: Vec<Expr> =
                    (0..self.unit().fields(&whole.ty, 0).len()).map(|own| self.field(whole, 0, own)).collect();
                fields[*field] = self.with_part(&fields[*field], rest, part);
                record(&whole.ty, 0, fields)
            }
        }
    }

    /// A pointer leads to a function of the IR, which is made for it if there is none.
    pub(super) fn function_pointer(&mut self, id: ExprId, function: ExprId) -> Expr {
        let (ty, signature) = (self.source_type(function), self.source_type(id));
        if !matches!(self.frame().body[function].kind, Source::Function(_) | Source::Closure(_)) {
            self.flow(function, Want::Discard);
        }
        let target = if let Head::FnItem(def) = ty.head {
            Some(self.program.resolve(def, ty.args.clone(), self.context))
        } else {
            None
        };
        let target = match target {
            Some(Ok(Target::Item(def, _))) if self.world.def(def).item.is("lemma") => {
                Err(self.world.fail("bad-annotation", self.context.site, "a lemma has no code to point to", "call it"))
            }
            Some(Ok(Target::Item(def, args))) if !self.world.def(def).is_library() => {
                self.program.callee(Code::Item(def), args, self.context)
            }
            _ => self.program.callee(Code::Call(false), vec![ty, signature.clone()], self.context),
        };
        let ty = self.lowered(&signature);
        self.checked(target).map_or_else(|| self.nothing(&ty), |target| Expr::new(ExprKind::FnPtr(target), ty.clone()))
    }
}
