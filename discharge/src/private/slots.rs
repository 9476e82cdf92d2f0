//! Finds, among the terms of a value, those that an invariant can name.

use crate::logic::{Node, Term, Terms};
use crate::symbolic::{Kind, Val};
use stipula_ir::{Descent, Mutability, Part, Quantity, Ty, Unit};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// With its type, unless it is a length.
    Number(Quantity, Option<Ty>),
    Variant(Part),
}

/// Each with its term, and the index of its struct. The term of an element is the array of all of them.
#[derive(Default)]
pub struct Slots(pub Vec<(Term, usize, Slot)>);

impl Slots {
    /// The borrows in the value are frozen.
    pub fn add(&mut self, unit: &Unit, ty: &Ty, value: &Val) {
        self.walk(unit, ty, value, Vec::new());
    }

    /// `ways` lead here from the structs around it.
    fn walk(&mut self, unit: &Unit, ty: &Ty, value: &Val, mut ways: Vec<(usize, Part)>) {
        let mut note = |term: Term, slot: &dyn Fn(Part) -> Slot| {
            self.0.extend(ways.iter().map(|(index, part)| (term, *index, slot(part.clone()))));
        };
        match (ty, value) {
            (Ty::Int(_), _) => note(value.term(), &|part| Slot::Number(Quantity::Integer(part), Some(ty.clone()))),
            (Ty::Bool, _) => note(value.term(), &Slot::Variant),
            (Ty::Ref(mutability, pointee), _) => {
                let value = match value {
                    Val::Parts(Kind::Frozen, parts) if *mutability == Mutability::Mutable => &parts[0],
                    _ if value.is_borrow() => return,
                    _ => value,
                };
                if matches!(**pointee, Ty::Slice(_) | Ty::Str) {
                    note(value.length(), &|part| Slot::Number(Quantity::Len(part), None));
                }
                self.walk(unit, pointee, value, Vec::new());
            }
            (_, Val::Parts(Kind::Sequence, _)) => {
                if !matches!(ty, Ty::Array(..)) {
                    note(value.length(), &|part| Slot::Number(Quantity::Len(part), None));
                }
                ways.retain(|(_, part)| !part.contains(&Descent::Each));
                ways.iter_mut().for_each(|(_, part)| part.push(Descent::Each));
                ty.element().into_iter().for_each(|element| self.walk(unit, element, value.elements(), ways.clone()));
            }
            _ => {
                if value.is_enum() {
                    note(value.parts()[0].term(), &Slot::Variant);
                }
                for descent in unit.descents(ty) {
                    let Descent::Field(variant, field) = descent else { continue };
                    let own = unit.private_struct(ty).filter(|(_, own)| own.is_sealed[field]);
                    let ways = ways.iter().cloned().chain(own.map(|(index, _)| (index, Vec::new())));
                    let ways = ways.map(|(index, part)| (index, [part, vec![descent]].concat())).collect();
                    self.walk(unit, unit.fields(ty, variant)[field], value.field(variant, field), ways);
                }
            }
        }
    }

    /// What a term, or the array that it is an element of, is in one struct.
    pub fn find(&self, terms: &Terms, term: Term, index: usize) -> Option<&Slot> {
        match terms.node(term) {
            Node::Select(array, _) => self.find(terms, *array, index),
            _ => self.0.iter().find(|(own, owner, _)| *own == term && *owner == index).map(|(.., slot)| slot),
        }
    }
}
