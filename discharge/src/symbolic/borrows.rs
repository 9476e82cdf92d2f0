//! Places, and reading and writing through mutable borrows.
//!
//! A borrow is a cell and a route into it. Where its target cannot be followed, every cell that it may point into
//! becomes *loose*, and the borrow gets a *detached* cell of its own, or none. A write to a detached cell forgets what
//! it could have changed in each loose cell, and a write to a loose cell does the same to the detached ones.

use super::shape::{Role, Shape};
use super::value::{Kind, Val};
use super::{Cell, Executor};
use crate::logic::Term;
use std::cell::RefCell;
use std::rc::Rc;
use stipula_ir::{Expr, ExprKind, Mutability, Ty};

#[derive(Clone, PartialEq, Eq)]
pub struct Route {
    pub cell: Cell,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field {
        variant: usize,
        field: usize,
    },
    /// Takes one of the borrow's terms.
    Index,
    /// Takes two, the start and the length. It is always last, and every borrow of a slice ends with one.
    Window,
}

impl Executor<'_> {
    /// A mutable borrow of a place.
    pub(super) fn locate(&mut self, place: &Expr) -> Val {
        let (base, step, terms) = match &place.kind {
            ExprKind::Var(var) => return borrow_of(self.cell(*var)),
            ExprKind::Deref(borrow) if matches!(borrow.ty, Ty::Ref(Mutability::Mutable, _)) => {
                return self.eval(borrow);
            }
            ExprKind::Field { base, variant, field } => {
                (base, Step::Field { variant: *variant, field: *field }, vec![])
            }
            ExprKind::Index(base, index) => (base, Step::Index, vec![self.term(index)]),
            ExprKind::Window { base, start, len } => (base, Step::Window, vec![self.term(start), self.term(len)]),
            _ => return Val::of(Kind::Frozen, [self.eval(place)]),
        };
        let base = self.locate(base);
        self.extended(&base, step, &terms)
    }

    fn extended(&mut self, borrow: &Val, step: Step, terms: &[Term]) -> Val {
        match borrow {
            Val::Parts(Kind::Place(route), parts) => {
                let (mut route, mut parts, mut terms) = (Route::clone(route), parts.to_vec(), terms.to_vec());
                if route.steps.pop_if(|last| *last == Step::Window).is_some() {
                    let window = parts.split_off(parts.len() - 2);
                    terms[0] = self.terms.add(window[0].term(), terms[0]);
                }
                route.steps.push(step);
                Val::of(Kind::Place(Rc::new(route)), parts.into_iter().chain(terms.into_iter().map(Val::Int)))
            }
            Val::Parts(Kind::Frozen, _) => borrow.map_parts(|_, value| self.project(value, step, terms)),
            _ => borrow.map_parts(|_, part| self.extended(part, step, terms)),
        }
    }

    pub(super) fn project(&mut self, value: &Val, step: Step, terms: &[Term]) -> Val {
        match step {
            Step::Field { variant, field } => self.unfold(value.field(variant, field)),
            Step::Index => self.element(value, terms[0]),
            Step::Window => self.window(value, terms[0], terms[1]),
        }
    }

    /// What a borrow of a `ty` points to.
    pub(super) fn read(&mut self, borrow: &Val, ty: &Ty) -> Val {
        match borrow {
            Val::Parts(Kind::Place(route), _) if let Some(root) = self.state.cells.get(route.cell) => {
                let (mut value, terms) = (root.clone(), borrow.leaves());
                let mut terms = terms.as_slice();
                for step in &route.steps {
                    value = self.project(&value, *step, terms);
                    terms = &terms[usize::from(*step == Step::Index)..];
                }
                value
            }
            Val::Parts(Kind::Either, parts) => {
                let (a, b) = (self.read(&parts[1], ty), self.read(&parts[2], ty));
                self.choose(parts[0].term(), &a, &b)
            }
            Val::Parts(Kind::Frozen, parts) => parts[0].clone(),
            _ => {
                let shape = self.shape(ty);
                self.build(&shape, "pointee", 0, &mut Self::unknown_leaf)
            }
        }
    }

    pub(super) fn write(&mut self, borrow: &Val, ty: &Ty, value: &Val) {
        match borrow {
            Val::Parts(Kind::Place(route), _) => {
                let Some(root) = self.state.cells.get(route.cell).cloned() else { return };
                self.forget_aliases(Some(route.cell), ty, value);
                let root_ty = self.cell_type(route.cell);
                let updated = self.updated(&root, &root_ty, &route.steps, &borrow.leaves(), value);
                self.state.cells.insert(route.cell, updated);
            }
            Val::Parts(Kind::Either, parts) => {
                let first = parts[0].term();
                for (condition, target) in [(first, &parts[1]), (self.terms.not(first), &parts[2])] {
                    let before = self.state.cells.clone();
                    self.write(target, ty, value);
                    self.state.cells = self.choose_cells(condition, self.state.cells.clone(), before);
                }
            }
            Val::Parts(Kind::Somewhere, _) => self.forget_aliases(None, ty, value),
            Val::Parts(Kind::Nowhere, _) => {}
            _ => panic!("only a place is written to"),
        }
    }

    fn updated(&mut self, old: &Val, ty: &Ty, steps: &[Step], terms: &[Term], value: &Val) -> Val {
        match steps {
            [] => value.clone(),
            [Step::Field { variant, field }, rest @ ..] => {
                let inner = self.project(old, steps[0], terms);
                let inner = self.updated(&inner, self.unit.fields(ty, *variant)[*field], rest, terms, value);
                let inner = self.fold_like(old.field(*variant, *field), inner);
                if old.is_enum() {
                    old.with_part(1 + variant, old.parts()[1 + variant].with_part(*field, inner))
                } else {
                    old.with_part(*field, inner)
                }
            }
            [Step::Index, rest @ ..] => {
                let element = ty.element().expect("a sequence");
                let inner = if rest.is_empty() { value.clone() } else { self.element(old, terms[0]) };
                let inner = self.updated(&inner, element, rest, &terms[1..], value);
                self.with_element(old, element, terms[0], &inner)
            }
            [Step::Window, ..] => self.with_window(old, ty.element().expect("a sequence"), terms[0], terms[1], value),
        }
    }

    /// A borrow of a new cell that holds any value. It is detached, except in a parameter.
    pub(super) fn borrow_of_new_cell(&mut self, ty: &Ty, name: &str) -> Val {
        let name = if ty.is_integer() || *ty == Ty::Bool { format!("*{name}") } else { name.to_owned() };
        let (value, cell) = (self.unknown(ty, &name), self.new_cell(ty, name));
        self.state.cells.insert(cell, value.clone());
        if self.origin.is_some() {
            self.detached.insert(cell);
        }
        match ty {
            Ty::Slice(_) | Ty::Str => self.extended(&borrow_of(cell), Step::Window, &[value.offset(), value.length()]),
            _ => borrow_of(cell),
        }
    }

    /// Makes loose each cell that a value borrows from.
    pub(super) fn loosen(&mut self, value: &Val) {
        match value {
            Val::Parts(Kind::Place(route), _) => {
                if self.loose.insert(route.cell)
                    && let Some(content) = self.state.cells.get(route.cell).cloned()
                {
                    self.loosen(&content);
                }
            }
            _ => value.parts().iter().for_each(|part| self.loosen(part)),
        }
    }

    /// Stops following a borrow.
    pub(super) fn lose(&mut self, borrow: &Val) -> Val {
        self.loosen(borrow);
        Val::of(Kind::Somewhere, [])
    }

    /// Accounts for the other names of a place of type `ty`, in `target` or anywhere, to which `value` is written.
    fn forget_aliases(&mut self, target: Option<Cell>, ty: &Ty, value: &Val) {
        let reaches_loose = target.is_none_or(|cell| self.detached.contains(&cell));
        if !reaches_loose && !target.is_some_and(|cell| self.loose.contains(&cell)) {
            return;
        }
        self.loosen(value);
        let held = |cell: &Cell| self.state.cells.get(*cell).cloned();
        let contents: Vec<Val> = self.loose.iter().chain(&self.detached).filter_map(held).collect();
        contents.iter().for_each(|content| self.loosen(content));
        let loose = self.loose.iter().filter(|cell| reaches_loose && !self.detached.contains(cell));
        let aliases: Vec<Cell> = loose.chain(&self.detached).copied().filter(|cell| Some(*cell) != target).collect();
        let (unit, written) = (self.unit, ty.element().filter(|_| *ty == Ty::Str).unwrap_or(ty));
        // A place of any type may lie inside a folded field.
        let is_written = |leaf: &Shape| leaf.is_folded || unit.holds(written, &|part| *part == leaf.owner);
        for cell in aliases {
            let Some(old) = self.state.cells.get(cell).cloned() else { continue };
            let (shape, name) = (self.shape(&self.cell_type(cell)), self.cell_name(cell));
            let new = self.refreshed(&old, &shape, (&name, 0), &is_written);
            self.state.cells.insert(cell, new);
        }
    }

    /// The value with unknowns in place of the leaves that pass a test.
    fn refreshed(&mut self, old: &Val, shape: &Shape, (name, depth): (&str, u8), test: &dyn Fn(&Shape) -> bool) -> Val {
        match shape.role {
            Role::Parts(_) => old.map_parts(|index, part| {
                let (inner, depth) = (&shape.parts[index], depth + shape.added_depth(index));
                self.refreshed(part, inner, (&format!("{name}{}", inner.suffix), depth), test)
            }),
            _ if shape.is_extent_of_slice() || !test(shape) => old.clone(),
            Role::Borrow(_) if self.origin.is_none() => self.lose(old),
            _ => {
                self.loosen(old);
                self.unknown_part(shape, name, depth)
            }
        }
    }

    /// Forgets all that can be changed through a value. With `repoints`, that includes where inner borrows point.
    pub(super) fn forget_through(&mut self, value: &Val, shape: &Shape, name: &str, repoints: bool) {
        if let Role::Parts(Kind::Folded(folded)) = &shape.role {
            return self.forget_behind(&folded.ty);
        }
        let Role::Borrow(ty) = &shape.role else {
            for (part, shape) in value.parts().iter().zip(&shape.parts).filter(|(_, shape)| shape.holds_borrow()) {
                self.forget_through(part, shape, &format!("{name}{}", shape.suffix), repoints);
            }
            return;
        };
        let (inner, old) = (self.shape(ty), self.read(value, ty));
        self.forget_through(&old, &inner, name, repoints);
        let old = if inner.holds_borrow() { self.read(value, ty) } else { old };
        let new = self.refreshed(&old, &inner, (name, 0), &|leaf| repoints || !matches!(leaf.role, Role::Borrow(_)));
        self.write(value, ty, &new);
    }

    /// Forgets all that can be changed through the borrows that are stored in what a value borrows.
    pub(super) fn forget_behind_borrows(&mut self, value: &Val, shape: &Shape) {
        match &shape.role {
            Role::Parts(Kind::Folded(folded)) => self.forget_behind(&folded.ty),
            Role::Borrow(ty) if self.unit.holds_mutable_borrow(ty) => {
                let (inner, pointee) = (self.shape(ty), self.read(value, ty));
                self.forget_through(&pointee, &inner, "lent", true);
            }
            Role::Borrow(_) => {}
            _ => {
                value.parts().iter().zip(&shape.parts).for_each(|(part, shape)| self.forget_behind_borrows(part, shape))
            }
        }
    }

    /// Forgets what could be changed through the borrows in a value of a type, none of which is followed.
    fn forget_behind(&mut self, ty: &Ty) {
        let pointees = RefCell::new(Vec::new());
        self.unit.reaches(ty, &|part| {
            if let Ty::Ref(Mutability::Mutable, pointee) = part {
                pointees.borrow_mut().push(Ty::clone(pointee));
            }
            false
        });
        for pointee in pointees.into_inner() {
            self.forget_aliases(None, &pointee, &Val::of(Kind::Somewhere, []));
        }
    }

    /// The value with each borrow in it replaced by what that points to now.
    pub(super) fn frozen(&mut self, value: &Val, shape: &Shape) -> Val {
        match &shape.role {
            Role::Borrow(ty) => {
                let (inner, pointee) = (self.shape(ty), self.read(value, ty));
                Val::of(Kind::Frozen, [self.frozen(&pointee, &inner)])
            }
            Role::Parts(Kind::Record | Kind::Enum) if shape.holds_borrow() => {
                value.map_parts(|index, part| self.frozen(part, &shape.parts[index]))
            }
            _ => value.clone(),
        }
    }
}

fn borrow_of(cell: Cell) -> Val {
    Val::of(Kind::Place(Rc::new(Route { cell, steps: Vec::new() })), [])
}
