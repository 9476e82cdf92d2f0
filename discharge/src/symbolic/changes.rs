//! The leaves that a loop changes: finding them, and making them unknown.

use super::borrows::Step;
use super::shape::{Role, Shape};
use super::value::{Kind, Val};
use super::{Cell, Cells, Executor, State, Variable, VariableKind};
use crate::collections::Set;
use crate::logic::{Node, Num, Sort, Term};
use stipula_ir::{BigInt, Ty};

/// A cell, and the indices of the parts that lead to a leaf or a borrow in it.
type Address = (Cell, Vec<usize>);

pub type Changes = Set<Address>;

/// A leaf that has been made unknown for a loop.
pub struct Forgotten {
    address: Address,
    /// It is the length of a slice of this type, and the address is that of a borrow of the slice.
    length_of: Option<Ty>,
    variable: Variable,
}

/// Where a walk over a value stands.
struct Cursor<'c> {
    changes: &'c Changes,
    address: Address,
    name: String,
    depth: u8,
    /// That the enums around it have the variants which hold it. `None` if one of them is lifted.
    guard: Option<Term>,
    /// The offset and length of the sequence around it.
    extent: Option<(Term, Term)>,
}

impl Executor<'_> {
    pub(super) fn forget_changes(&mut self, changes: &Changes) -> Vec<Forgotten> {
        let mut forgotten = Vec::new();
        for cell in changes.iter().map(|address| address.0).collect::<Set<_>>() {
            let Some(old) = self.state.cells.get(cell).cloned() else { continue };
            let (shape, name, guard) = (self.shape(&self.cell_type(cell)), self.cell_name(cell), self.terms.bool(true));
            let at = Cursor { changes, address: (cell, Vec::new()), name, depth: 0, guard: Some(guard), extent: None };
            let new = self.forget_in(&old, &shape, &at, &mut forgotten);
            self.state.cells.insert(cell, new);
        }
        forgotten
    }

    fn forget_in(&mut self, old: &Val, shape: &Shape, at: &Cursor, forgotten: &mut Vec<Forgotten>) -> Val {
        let is_changed = at.changes.contains(&at.address);
        match &shape.role {
            Role::Parts(kind) => {
                let mut parts: Vec<Val> = Vec::new();
                for (index, inner) in shape.parts.iter().enumerate() {
                    let mut at = Cursor { depth: at.depth + shape.added_depth(index), ..at.part(index, &inner.suffix) };
                    match (kind, index) {
                        (Kind::Sequence, 2) => at.extent = Some((parts[0].term(), parts[1].term())),
                        (Kind::Enum, 1..) => at.guard = self.guard_of_variant(&at, parts[0].term(), index - 1),
                        _ => {}
                    }
                    parts.push(self.forget_in(&old.parts()[index], inner, &at, forgotten));
                }
                Val::of(kind.clone(), parts)
            }
            Role::Borrow(_) if is_changed => {
                self.loosen(old);
                let new = self.unknown_part(shape, &at.name, at.depth);
                if let (Role::Borrow(ty @ (Ty::Slice(_) | Ty::Str)), 0) = (&shape.role, at.depth) {
                    let (entry, head) = (self.read(old, ty).length(), self.read(&new, ty).length());
                    forgotten.push(Forgotten {
                        length_of: Some(ty.clone()),
                        ..self.forgotten(at, &Role::Number(None), entry, head)
                    });
                }
                new
            }
            Role::Borrow(pointee) => self.forget_in_route(old, pointee, at, forgotten),
            Role::Fixed(_) => old.clone(),
            _ if is_changed => {
                let new = self.unknown_leaf(shape, &at.name, at.depth);
                forgotten.push(self.forgotten(at, &shape.role, old.term(), new.term()));
                new
            }
            _ => old.clone(),
        }
    }

    /// A borrow that only moves along one sequence keeps its route.
    fn forget_in_route(&mut self, old: &Val, pointee: &Ty, at: &Cursor, forgotten: &mut Vec<Forgotten>) -> Val {
        let Val::Parts(Kind::Place(route), parts) = old else { return old.clone() };
        old.map_parts(|index, part| {
            let is_len = route.steps.last() == Some(&Step::Window) && index + 1 == parts.len();
            let at = at.part(index, if is_len { ".len()" } else { ".start" });
            if !at.changes.contains(&at.address) {
                return part.clone();
            }
            let (role, greatest) = match pointee.element().filter(|_| is_len) {
                Some(element) => (Role::Number(None), self.unit.max_len(element)),
                None => (Role::Offset, self.unit.usize().max_value()),
            };
            let new = self.unknown_term(&at.name, Sort::Int, Some((BigInt::ZERO, greatest)));
            forgotten.push(self.forgotten(&at, &role, part.term(), new));
            Val::Int(new)
        })
    }

    fn guard_of_variant(&mut self, at: &Cursor, tag: Term, variant: usize) -> Option<Term> {
        let (outer, variant) = (at.guard.filter(|_| at.depth == 0)?, self.terms.int(variant));
        let is_this = self.terms.eq(tag, variant);
        Some(self.terms.and([outer, is_this]))
    }

    fn forgotten(&mut self, at: &Cursor, role: &Role, entry: Term, head: Term) -> Forgotten {
        let kind = match (role, at.depth, at.extent) {
            _ if at.guard.is_none() => VariableKind::Opaque,
            (Role::Number(_), 0, _) => VariableKind::Number,
            (Role::Offset, 0, _) => VariableKind::Offset,
            (Role::Bool, 0, _) => VariableKind::Flag,
            (Role::Tag(count), 0, _) => VariableKind::Tag(*count),
            (Role::Number(_), 1, Some((offset, len))) => VariableKind::Elements { offset, len },
            (Role::Number(_), 2, _) => VariableKind::Grid,
            (Role::Float(ty), 0, _) => VariableKind::Float(*ty),
            (_, 1, Some((offset, len))) => VariableKind::OtherElements { offset, len },
            _ => VariableKind::Opaque,
        };
        if self.is_named(at.address.0) && !matches!(role, Role::Offset) {
            self.run.named.insert(head);
        }
        let guard = at.guard.unwrap_or_else(|| self.terms.bool(false));
        Forgotten {
            address: at.address.clone(),
            length_of: None,
            variable: Variable { head, entry, back: head, guard, kind },
        }
    }

    /// The variable, with its value now that the round has ended.
    /// `decided` has the truth of some conditions in every round that ends.
    pub(super) fn variable(&mut self, forgotten: &Forgotten, decided: &[(Term, Term)]) -> Variable {
        if self.state.is_dead {
            return forgotten.variable;
        }
        let (cell, parts) = &forgotten.address;
        let leaf = parts.iter().fold(&self.state.cells[*cell], |value, index| &value.parts()[*index]).clone();
        let back = forgotten.length_of.as_ref().map_or_else(|| leaf.term(), |ty| self.read(&leaf, ty).length());
        let is_decided = |(atom, _): &(Term, Num)| matches!(self.terms.node(*atom), Node::Ite(test, ..) if decided.iter().any(|it| it.0 == *test));
        let back = if self.terms.linear(back).parts.iter().any(is_decided) {
            self.terms.substitute(back, decided)
        } else {
            back
        };
        Variable { back, ..forgotten.variable }
    }

    /// Adds what differs between the start of a round and the present, and says whether any of it is new.
    pub(super) fn find_changes(&mut self, entry: &State, start: &Cells, changes: &mut Changes) -> bool {
        let known = changes.len();
        for cell in start.differences(&self.state.cells).into_iter().filter(|cell| entry.cells.get(*cell).is_some()) {
            if let Some(now) = self.state.cells.get(cell).cloned() {
                self.compare_leaves(&start[cell], &now, &mut (cell, Vec::new()), changes);
            }
        }
        changes.len() > known
    }

    fn compare_leaves(&mut self, before: &Val, now: &Val, address: &mut Address, changes: &mut Changes) {
        match (before, now) {
            _ if before == now => {}
            (Val::Parts(kind, parts), Val::Parts(other, _))
                if kind == other && !matches!(kind, Kind::Either | Kind::Frozen) && !changes.contains(address) =>
            {
                for (index, part) in parts.iter().enumerate() {
                    address.1.push(index);
                    self.compare_leaves(part, &now.parts()[index], address, changes);
                    address.1.pop();
                }
            }
            _ => {
                self.loosen(now);
                changes.insert(address.clone());
            }
        }
    }
}

impl<'c> Cursor<'c> {
    fn part(&self, index: usize, suffix: &str) -> Cursor<'c> {
        let address = (self.address.0, [&self.address.1[..], &[index]].concat());
        Cursor { address, name: format!("{}{suffix}", self.name), ..*self }
    }
}
