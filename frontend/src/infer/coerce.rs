//! Where a value of one type is used as another: coercions, and the meeting of branches.

use super::{Expect, Inference};
use crate::log::Reported;
use crate::solve::VarKind;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Predicate, Ty};
use stipula_ir::Mutability;
use stipula_syntax::Span;

/// One step of a coercion, with the type that it gives.
type Adjustment = (fn(ExprId) -> ExprKind, Ty);

/// The branches of an `if` or a `match`, or the elements of an array, and their one type.
pub(super) struct Meeting {
    pub ty: Ty,
    branches: Vec<ExprId>,
    /// What that type was after the first of them.
    first: Option<Ty>,
}

impl Meeting {
    /// Unlike the arms of a `match`, a later element or `break` is expected to have the type of the first.
    pub fn expectation(&self, passed: &Expect) -> Expect {
        self.first.clone().map_or_else(|| passed.clone(), Expect::Type)
    }
}

impl Inference<'_> {
    pub(super) fn demand(&mut self, found: &Ty, wanted: &Ty, span: Span) {
        if !self.solver.table.unify(found, wanted) {
            self.mismatch(found, wanted, span);
        }
    }

    pub(super) fn mismatch(&mut self, found: &Ty, wanted: &Ty, span: Span) -> Reported {
        if std::mem::take(&mut self.solver.table.has_overflowed) {
            let reported = self.body.failure.unwrap_or_else(|| self.world.too_large(span));
            return *self.body.failure.get_or_insert(reported);
        }
        let (found, wanted) = (self.solver.table.resolve(found), self.solver.table.resolve(wanted));
        if let Some(reported) = found.failure().or(wanted.failure()) {
            return *self.body.failure.get_or_insert(reported);
        }
        // Rust may well have a coercion to it.
        let is_unsized =
            |ty: &Ty| ty.is_unsized() || matches!(ty.head, Head::Outside(text) if text.starts_with("dyn "));
        let is_users = |ty: &Ty| self.world.is_users_type(ty);
        let is_beyond = |ty: &Ty| is_users(ty) && ty.args.iter().any(is_unsized) || is_unsized(ty) && !ty.is_unsized();
        if found.head == wanted.head && wanted.args.first().is_some_and(is_beyond) {
            let reported = self.world.unsupported(span, &format!("a coercion to `{}`", self.show(&wanted)));
            return *self.body.failure.get_or_insert(reported);
        }
        let (found_text, wanted_text, table) = (self.show(&found), self.show(&wanted), &mut self.solver.table);
        let help = match (found.head, wanted.head) {
            (_, Head::Bool) if table.is_integer(&found) => "compare it: `.. != 0`".to_owned(),
            _ if table.is_scalar(&found) && table.is_scalar(&wanted) => format!("convert it: `.. as {wanted_text}`"),
            (Head::Ref(_), _) if table.can_unify(found.peeled(), &wanted) => "dereference it with `*`".to_owned(),
            (Head::Ref(Mutability::Shared), Head::Ref(Mutability::Mutable)) => "borrow it with `&mut`".to_owned(),
            (Head::Ref(_), Head::Adt(_)) if self.is_lang(&wanted, "Vec") => "copy it with `.to_vec()`".to_owned(),
            (found, Head::Ref(_)) if !matches!(found, Head::Ref(_)) => "borrow it with `&` or `&mut`".to_owned(),
            _ => format!("give a `{wanted_text}` here"),
        };
        self.fail(
            "type-mismatch",
            span,
            format!("mismatched types: expected `{wanted_text}`, found `{found_text}`"),
            help,
        )
    }

    pub(super) fn coerce(&mut self, id: ExprId, wanted: &Ty) -> ExprId {
        if !self.try_coerce(id, wanted) {
            let found = self.ty(id);
            self.mismatch(&found, wanted, self.last_span(id));
        }
        id
    }

    /// Where the value of a block comes from.
    fn last_span(&self, id: ExprId) -> Span {
        match &self.body[id].kind {
            ExprKind::Block(block) if let Some(tail) = block.tail => self.last_span(tail),
            _ => self.body[id].span,
        }
    }

    pub(super) fn try_coerce(&mut self, id: ExprId, wanted: &Ty) -> bool {
        let found = self.body[id].ty.clone();
        let steps = self.coercion(&found, wanted);
        steps.map(|steps| steps.into_iter().for_each(|(kind, ty)| _ = self.adjust(id, kind, ty))).is_some()
    }

    /// How one type becomes another. It infers what that needs, or else nothing.
    fn coercion(&mut self, found: &Ty, wanted: &Ty) -> Option<Vec<Adjustment>> {
        let (found, wanted) = (self.known(found), self.solver.table.shallow(wanted));
        let table = &mut self.solver.table;
        match (found.head, wanted.head) {
            (Head::Never, Head::Never) => return Some(Vec::new()),
            (Head::Never, _) => {
                let any = table.fresh(VarKind::Diverging);
                table.unify(&any, &wanted);
                return Some(vec![(ExprKind::NeverToAny, wanted)]);
            }
            // In a clause, an integer of any type serves for any other, and keeps its own type.
            _ if self.clause.is_some()
                && found.pointee().is_some() == wanted.pointee().is_some()
                && [&found, &wanted].iter().all(|ty| table.is_integer(&table.peeled(ty))) =>
            {
                let steps = if found.pointee().is_some() { self.reborrow(&found, &wanted) } else { None };
                self.solver.table.unify(&found, &wanted);
                return Some(steps.unwrap_or_default());
            }
            (Head::Ref(_), Head::Ref(_)) => {
                return self.unsizing(&found, &wanted).or_else(|| self.reborrow(&found, &wanted));
            }
            (Head::Adt(from), Head::Adt(to))
                if from == to && self.world.is_lang(from, "Box") && self.unsizes(&found.args[0], &wanted.args[0]) =>
            {
                return Some(vec![(ExprKind::Unsize, wanted)]);
            }
            (Head::FnItem(_) | Head::Constructor(..) | Head::Closure(..), Head::FnPtr) => {
                let pointer = self.pointer_type(&found)?;
                return self.solver.table.unify(&pointer, &wanted).then(|| vec![(ExprKind::Pointer as _, pointer)]);
            }
            _ => {}
        }
        self.solver.table.unify(&found, &wanted).then(Vec::new)
    }

    fn pointer_type(&mut self, function: &Ty) -> Option<Ty> {
        let (mut parts, result) = self.solver.call_signature(function)?;
        parts.push(result);
        Some(Ty::new(Head::FnPtr, parts))
    }

    fn unsizing(&mut self, found: &Ty, wanted: &Ty) -> Option<Vec<Adjustment>> {
        let ((own, from), (access, to)) = (found.pointee()?, wanted.pointee()?);
        let fits = own >= access && self.unsizes(from, to);
        let reborrow = [(ExprKind::Deref as _, from.clone()), (ExprKind::Borrow as _, from.borrowed(access))];
        let needed = if own == Mutability::Mutable { &reborrow[..] } else { &[] };
        fits.then(|| [needed, &[(ExprKind::Unsize as _, wanted.clone())]].concat())
    }

    /// Whether a pointer to the one becomes a pointer to the other by gaining a length or a table of methods.
    fn unsizes(&mut self, from: &Ty, to: &Ty) -> bool {
        let (from, to) = (self.known(from), self.solver.table.shallow(to));
        match (from.head, to.head) {
            (Head::Array, Head::Slice) => self.solver.table.unify(&from.args[0], &to.args[0]),
            (own, Head::Dyn(..))
                if own != to.head && !self.solver.table.is_unknown(&from) && !matches!(own, Head::Error(_)) =>
            {
                let in_place = |ty: &Ty| if *ty == to { from.clone() } else { ty.clone() };
                let bounds: Vec<Predicate> =
                    self.world.declared_bounds(&to).iter().map(|bound| bound.map(&mut |ty| in_place(ty))).collect();
                // Even a `&Box<dyn Trait>` needs the trait for the box. Rust never dereferences it instead.
                self.solver.require_all(&bounds, &[]);
                true
            }
            _ => false,
        }
    }

    /// Follows a reference until it points to what is wanted, and borrows that.
    fn reborrow(&mut self, found: &Ty, wanted: &Ty) -> Option<Vec<Adjustment>> {
        let ((own, _), (access, target)) = (found.pointee()?, wanted.pointee()?);
        let (mut current, mut steps): (Ty, Vec<Adjustment>) = (found.clone(), Vec::new());
        while own >= access
            && let Some(next) = self.deref_step(&current, steps.len())
        {
            steps.push((ExprKind::Deref, next.clone()));
            if self.solver.table.unify(&next, target) {
                steps.push((ExprKind::Borrow, wanted.clone()));
                return Some(if steps.len() == 2 && own == Mutability::Shared { Vec::new() } else { steps });
            }
            current = next;
        }
        None
    }

    /// For branches, which take the expected type only if something is known of it.
    pub(super) fn meeting(&mut self, expect: &Expect) -> (Meeting, Expect) {
        let given = match expect {
            Expect::Type(ty) if self.clause.is_some() && self.solver.table.is_integer(ty) => None,
            Expect::Type(ty) => Some(self.known(ty)).filter(|ty| !self.solver.table.is_unknown(ty)),
            _ => None,
        };
        let passed = match (&given, expect) {
            (Some(ty), _) => Expect::Type(ty.clone()),
            (None, Expect::Hint(ty)) if self.solver.table.shallow(ty).is_unsized() => expect.clone(),
            _ => Expect::Nothing,
        };
        (Meeting { ty: given.unwrap_or_else(|| self.fresh()), branches: Vec::new(), first: None }, passed)
    }

    /// Coerces one more branch to the type of those before it, or those to its type.
    pub(super) fn meet(&mut self, meeting: &mut Meeting, id: ExprId) {
        let (found, shared) = (self.known(&self.body[id].ty.clone()), self.solver.table.shallow(&meeting.ty));
        let is_function = |ty: &Ty| matches!(ty.head, Head::FnItem(_) | Head::Constructor(..) | Head::Closure(..));
        let table = &mut self.solver.table;
        if self.clause.is_some()
            && !meeting.branches.is_empty()
            && table.is_integer(&found)
            && table.is_integer(&shared)
        {
            let is_same = (found.head == shared.head || table.kind(&found).and(table.kind(&shared)).is_some())
                && table.unify(&found, &shared);
            meeting.ty = if is_same { found } else { Ty::plain(Head::Exact) };
        } else if is_function(&found) && is_function(&shared) && !table.unify(&found, &shared) {
            meeting.ty = self.pointer_type(&shared).unwrap_or(shared);
            meeting.branches.iter().chain([&id]).for_each(|branch| _ = self.coerce(*branch, &meeting.ty));
        } else if !self.try_coerce(id, &shared) {
            match meeting.branches.is_empty() || self.coercion(&shared, &found).is_none() {
                true => drop(self.coerce(id, &shared)),
                false => {
                    meeting.branches.iter().for_each(|branch| _ = self.coerce(*branch, &found));
                    meeting.ty = found;
                }
            }
        }
        meeting.branches.push(id);
        if meeting.first.is_none() && self.clause.is_none() {
            meeting.first = Some(meeting.ty.clone());
        }
    }

    /// The type of the whole. If there are no branches, it is `!`.
    pub(super) fn met(&self, meeting: Meeting) -> Ty {
        if meeting.branches.is_empty() { Ty::plain(Head::Never) } else { meeting.ty }
    }
}
