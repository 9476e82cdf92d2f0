//! What each closure captures, and how: the places that it uses, each as weakly as will do.

use crate::names::Def;
use crate::solve::Solver;
use crate::tree::{Body, BodyId, Capture, Closure, ExprId, ExprKind, LocalId, PatId, PatKind, Place, Step, Stmt};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{Edition, Mutability};

/// How a place is used, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Read,
    Write,
    Move,
}

/// An inner closure comes before the one around it.
pub(super) fn find(body: &mut Body, solver: &mut Solver, id: BodyId) {
    find_in_order(body, solver, id);
    // A variable may be given a closure that is written after one that captures it.
    let is_later = |ty: &Ty, index: usize| matches!(ty.head, Head::Closure(own, other) if own == id && other > index);
    let looks_ahead = |(index, closure): (usize, &Closure)| {
        closure.captures.iter().any(|capture| capture.ty.any(&mut |part| is_later(part, index)))
    };
    let rounds = body.closures.iter().enumerate().filter(|own| looks_ahead(*own)).count();
    (0..rounds).for_each(|_| find_in_order(body, solver, id));
}

fn find_in_order(body: &mut Body, solver: &mut Solver, id: BodyId) {
    for index in 0..body.closures.len() {
        let closure = &body.closures[index];
        let mut uses =
            Uses { body, solver, id, first_local: closure.first_local, found: Vec::new(), named: Vec::new() };
        uses.value(closure.value);
        std::mem::take(&mut uses.named).into_iter().for_each(|place| uses.note(place, Access::Read));
        let is_once = uses.found.iter().any(|(_, access)| *access == Access::Move);
        let is_precise = uses.solver.world.tokens.edition(closure.span) >= Edition::E2021;
        let captures = uses.captures(closure.is_move, is_precise);
        solver.captured.insert((id, index), captures.iter().map(Capture::stored).collect());
        (body.closures[index].captures, body.closures[index].is_once) = (captures, is_once);
    }
}

struct Uses<'a, 'w> {
    body: &'a Body,
    solver: &'a mut Solver<'w>,
    id: BodyId,
    first_local: LocalId,
    found: Vec<(Place, Access)>,
    /// Before 2021, what is only named is captured too, after all that is used.
    named: Vec<Place>,
}

fn of(mutability: Mutability) -> Access {
    if mutability == Mutability::Mutable { Access::Write } else { Access::Read }
}

impl Uses<'_, '_> {
    fn is_copy(&mut self, ty: &Ty) -> bool {
        ty.is_scalar() || self.solver.is_confirmed_copy(ty)
    }

    fn consuming(&mut self, ty: &Ty) -> Access {
        if self.is_copy(ty) { Access::Read } else { Access::Move }
    }

    fn note(&mut self, place: Place, access: Access) {
        self.found.extend((place.local < self.first_local).then_some((place, access)));
    }

    /// Notes that the value of a place is used. Rust mostly borrows anew what a shared reference points to, and then lets
    /// the reference itself change or end. Where it does not, to do so makes no difference.
    fn take(&mut self, place: Place, ty: &Ty, access: Access) {
        let is_shared = ty.head == Head::Ref(Mutability::Shared);
        self.note(if is_shared { place.then(Step::Deref(Mutability::Shared)) } else { place }, access);
    }

    /// Like [`Body::place`], and through a `Box` too.
    fn path(&self, id: ExprId) -> Option<Place> {
        let is_box = |ty: &Ty| ty.adt().is_some_and(|id| self.solver.world.is_lang(id, "Box"));
        let (base, step) = match self.body[id].kind {
            ExprKind::Field(base, field) => (base, Step::Field(field)),
            ExprKind::Deref(base) if is_box(&self.body[base].ty) => (base, Step::Unbox),
            ExprKind::Deref(base) => (base, Step::Deref(self.body[base].ty.pointee()?.0)),
            _ => return self.body.place(id),
        };
        Some(self.path(base)?.then(step))
    }

    /// The `..base` of a struct, of which only the other fields are used.
    fn rest(&mut self, base: ExprId, given: &[(usize, ExprId)]) {
        let (whole, ty, mut strongest) = (self.path(base), &self.body[base].ty, Access::Read);
        let count = ty.adt().map_or(0, |id| self.solver.world.fields(id, 0).len());
        for index in (0..count).filter(|index| given.iter().all(|(own, _)| own != index)) {
            let field = self.type_after(ty.clone(), Step::Field(index));
            let access = self.consuming(&field);
            strongest = strongest.max(access);
            whole.iter().for_each(|whole| self.note(whole.then(Step::Field(index)), access));
        }
        if whole.is_none() {
            self.place(base, strongest);
        }
    }

    fn place(&mut self, id: ExprId, access: Access) {
        if let Some(place) = self.path(id) {
            return self.note(place, access);
        }
        match self.body[id].kind {
            ExprKind::Field(base, _) => self.place(base, access),
            ExprKind::Deref(base) if self.body[base].ty.pointee().is_some() => {
                self.place(base, access.min(Access::Write))
            }
            ExprKind::Deref(base) => self.place(base, access),
            ExprKind::Index(base, index) => {
                // Only the library moves an element out, and it leaves the rest where it is.
                self.place(base, if access == Access::Move { Access::Read } else { access });
                self.value(index);
            }
            _ => self.value(id),
        }
    }

    /// An expression whose value is used, and not its address.
    fn used(&mut self, id: ExprId, access: Access) {
        match self.path(id) {
            Some(place) => self.take(place, &self.body[id].ty, access),
            None => self.place(id, access),
        }
    }

    fn value(&mut self, id: ExprId) {
        let (body, expr) = (self.body, &self.body[id]);
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Deref(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                let access = if expr.in_clause { Access::Read } else { self.consuming(&expr.ty) };
                self.used(id, access)
            }
            ExprKind::Borrow(place) => {
                self.place(*place, expr.ty.pointee().map_or(Access::Read, |(access, _)| of(access)))
            }
            ExprKind::Assign(place, value) | ExprKind::Update(_, place, value) => {
                // rustc captures in the order of the text, and not in that of evaluation.
                self.place(*place, Access::Write);
                self.value(*value);
            }
            ExprKind::Compare(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.used(*side, Access::Read))
            }
            ExprKind::Call(callee, args) => {
                let access = self.calling(&body[*callee].ty);
                self.used(*callee, access);
                args.iter().for_each(|arg| self.value(*arg));
            }
            ExprKind::Closure(index) => {
                for capture in &body.closures[*index].captures {
                    let access = capture.by_ref.map_or_else(|| self.consuming(&capture.ty), of);
                    self.note(capture.place.clone(), access);
                }
            }
            ExprKind::Record { fields, base: Some(base), .. } => {
                fields.iter().for_each(|(_, value)| self.value(*value));
                self.rest(*base, fields);
            }
            // Unlike a `match`, it borrows all of a place.
            ExprKind::Let(pat, value) => {
                self.path(*value).into_iter().for_each(|whole| self.note(whole, Access::Read));
                self.matched(*value, &[*pat]);
            }
            // A place is captured where a pattern first needs it, which may be after an earlier arm.
            ExprKind::Match(value, arms) if self.path(*value).is_some() => {
                for arm in arms {
                    self.matched(*value, &[arm.pat]);
                    arm.guard.into_iter().chain([arm.body]).for_each(|part| self.value(part));
                }
            }
            ExprKind::Match(value, arms) => {
                self.matched(*value, &arms.iter().map(|arm| arm.pat).collect::<Vec<_>>());
                body.operands(id).into_iter().skip(1).for_each(|operand| self.value(operand));
            }
            ExprKind::Block(block) => {
                for stmt in &block.stmts {
                    match *stmt {
                        Stmt::Let { pat, value, otherwise } => {
                            value.into_iter().for_each(|value| self.matched(value, &[pat]));
                            otherwise.into_iter().for_each(|otherwise| self.value(otherwise));
                        }
                        Stmt::Expr(expr) => self.value(expr),
                    }
                }
                block.tail.into_iter().for_each(|tail| self.value(tail));
            }
            _ => body.operands(id).into_iter().for_each(|operand| self.value(operand)),
        }
    }

    /// What calling a value of this type does to it.
    fn calling(&mut self, ty: &Ty) -> Access {
        match ty.head {
            Head::Closure(id, index) if id == self.id => match &self.body.closures[index] {
                closure if closure.is_once => Access::Move,
                closure if closure.is_taken_by_a_call => self.consuming(ty),
                closure => {
                    if closure.captures.iter().any(|capture| capture.is_changed) {
                        Access::Write
                    } else {
                        Access::Read
                    }
                }
            },
            Head::FnItem(_) | Head::Constructor(..) | Head::FnPtr => Access::Read,
            _ => {
                let mut has = |path: &'static str| {
                    let of =
                        TraitRef { def: self.solver.world.lang(path), args: vec![ty.clone(), self.solver.table.any()] };
                    self.solver.evaluate(&Predicate::Implements(of)) > crate::solve::Answer::No
                };
                if has("ops::Fn") {
                    Access::Read
                } else if has("ops::FnMut") {
                    Access::Write
                } else {
                    self.consuming(ty)
                }
            }
        }
    }

    fn matched(&mut self, value: ExprId, pats: &[PatId]) {
        let (whole, known) = (self.path(value), self.found.len());
        let stand_in = whole.clone().unwrap_or(Place { local: LocalId(0), steps: Vec::new() });
        let first_local = self.first_local;
        self.first_local = if whole.is_some() { first_local } else { LocalId(1) };
        pats.iter().for_each(|pat| self.pattern(*pat, &stand_in));
        self.first_local = first_local;
        if whole.is_none() {
            let strongest = self.found.drain(known..).map(|(_, access)| access).max();
            self.place(value, strongest.unwrap_or(Access::Read));
        } else if self.solver.world.tokens.edition(self.body[value].span) < Edition::E2021 {
            self.named.push(stand_in);
        }
    }

    fn pattern(&mut self, id: PatId, place: &Place) {
        let (body, pat) = (self.body, &self.body[id]);
        let step = |step: Step| place.then(step);
        let has_others = |def: &Def| def.variants().len() > 1 || def.item.attribute("non_exhaustive").is_some();
        let is_enum =
            pat.ty.adt().map(|id| self.solver.world.def(id)).is_some_and(|def| def.is_enum() && has_others(&def));
        match &pat.kind {
            PatKind::Wild => {}
            PatKind::Equal(_) | PatKind::Range { .. } => self.note(place.clone(), Access::Read),
            PatKind::Bind { by_ref, inner, .. } => {
                let access = by_ref.map_or_else(|| self.consuming(&pat.ty), of);
                if by_ref.is_some() {
                    self.note(place.clone(), access)
                } else {
                    self.take(place.clone(), &pat.ty, access)
                }
                inner.iter().for_each(|inner| self.pattern(*inner, place));
            }
            PatKind::Deref(inner) => {
                self.pattern(*inner, &step(Step::Deref(pat.ty.pointee().map_or(Mutability::Shared, |(own, _)| own))))
            }
            PatKind::Record(_, fields) if !is_enum => {
                fields.iter().for_each(|(index, field)| self.pattern(*field, &step(Step::Field(*index))))
            }
            PatKind::Or(alternatives) => alternatives.iter().for_each(|alternative| self.pattern(*alternative, place)),
            // A variant's fields and a sequence's elements are captured with the whole.
            PatKind::Record(..) | PatKind::Slice { .. } => {
                let known = self.found.len();
                body.parts(id).into_iter().for_each(|part| self.pattern(part, place));
                self.found[known..].iter_mut().for_each(|(inner, _)| inner.steps.truncate(place.steps.len()));
                let takes_any = matches!(&pat.kind, PatKind::Slice { front, rest: Some(_), back } if front.is_empty() && back.is_empty());
                if pat.ty.head != Head::Array && !takes_any {
                    self.note(place.clone(), Access::Read);
                }
            }
        }
    }

    fn type_after(&mut self, ty: Ty, step: Step) -> Ty {
        match (step, ty.adt()) {
            (Step::Field(index), Some(id)) => {
                self.solver.normalize_now(&self.solver.world.fields(id, 0)[index].subst(&ty.args))
            }
            (Step::Field(index), None) => ty.args[index].clone(),
            (Step::Deref(_) | Step::Unbox, _) => ty.args[0].clone(),
        }
    }

    fn type_of(&mut self, place: &Place) -> Ty {
        place.steps.iter().fold(self.body[place.local].ty.clone(), |ty, step| self.type_after(ty, *step))
    }

    /// Of each use, the part of its place that Rust captures; and of those that overlap, the outermost.
    fn captures(mut self, is_move: bool, is_precise: bool) -> Vec<Capture> {
        let mut merged: Vec<(Place, Access, bool)> = Vec::new();
        for (mut place, mut access) in std::mem::take(&mut self.found) {
            let is_changed = access == Access::Write;
            if access != Access::Move {
                place.steps.truncate(self.aligned_len(&place));
            }
            let by_value = is_move || access == Access::Move;
            let first_deref = place.steps.iter().position(|step| !matches!(step, Step::Field(_)));
            let last_deref = place.steps.iter().rposition(|step| matches!(step, Step::Deref(_)));
            let len = match last_deref {
                _ if !is_precise => 0,
                _ if by_value => self.movable_len(&place, first_deref.unwrap_or(place.steps.len())),
                Some(at) if place.steps[at] == Step::Deref(Mutability::Shared) => at + 1,
                // A borrow of what a `Box` owns keeps the `Box` where it is, so one of that does as well.
                _ => (last_deref.unwrap_or(0)..place.steps.len())
                    .find(|at| place.steps[*at] == Step::Unbox)
                    .unwrap_or(place.steps.len()),
            };
            place.steps.truncate(len);
            access = if by_value { Access::Move } else { access };
            let overlaps = |other: &Place| other.is_within(&place) || place.is_within(other);
            let (same, rest): (Vec<_>, Vec<_>) =
                merged.iter().cloned().enumerate().partition(|(_, (other, ..))| overlaps(other));
            let at = same.first().map_or(rest.len(), |(index, _)| *index);
            let join = |(place, access, changed): (Place, Access, bool),
                        (_, (other, own, also)): (usize, (Place, Access, bool))| {
                (if other.steps.len() < place.steps.len() { other } else { place }, access.max(own), changed || also)
            };
            let joined = same.into_iter().fold((place.clone(), access, is_changed), join);
            merged = rest.into_iter().map(|(_, capture)| capture).collect();
            merged.insert(at, joined);
        }
        // Rust keeps, and so drops, the parts of one variable together and in the order of its fields.
        let named: Vec<LocalId> = merged.iter().map(|(place, ..)| place.local).collect();
        merged.sort_by_cached_key(|(place, ..)| {
            let fields = place.steps.iter().map(|step| if let Step::Field(index) = step { *index } else { 0 });
            (named.iter().position(|local| *local == place.local), fields.collect::<Vec<_>>())
        });
        let capture = |(place, access, is_changed): (Place, Access, bool)| {
            let by_ref = [Some(Mutability::Shared), Some(Mutability::Mutable), None][access as usize];
            Capture { ty: self.type_of(&place), place, by_ref, is_changed }
        };
        merged.into_iter().map(capture).collect()
    }

    /// A field of a packed struct cannot be borrowed, so the struct is.
    fn aligned_len(&mut self, place: &Place) -> usize {
        let (world, mut ty) = (self.solver.world, self.body[place.local].ty.clone());
        for (len, step) in place.steps.iter().enumerate() {
            if ty.adt().is_some_and(|id| world.repr(&world.def(id)).is_ok_and(|repr| repr.is_packed)) {
                return len;
            }
            ty = self.type_after(ty, *step);
        }
        place.steps.len()
    }

    /// Nothing is moved out of a type that has a `Drop`, so that is captured whole.
    fn movable_len(&mut self, place: &Place, len: usize) -> usize {
        let prefix = |len: usize| Place { local: place.local, steps: place.steps[..len].to_vec() };
        let ty = self.type_of(&prefix(len));
        if self.is_copy(&ty) {
            return len;
        }
        (0..len)
            .find(|len| {
                let outer = self.type_of(&prefix(*len));
                self.solver.world.drop_impl(&outer).is_some()
            })
            .unwrap_or(len)
    }
}
