//! Symbolic values: trees with a term at each leaf.
//!
//! The elements of a sequence are one *lifted* value: a tree like an element's, with an array at each leaf. So a
//! sequence of records is a record of arrays. A lifted boolean is an array of 0 and 1.
//!
//! On a path that can be taken, each leaf is within the range of its type, except in a variant that is not the value's.

use super::Executor;
use super::borrows::Route;
use crate::logic::{Node, Sort, Term};
use std::rc::Rc;
use stipula_ir::Ty;

/// A choice among more borrows than this is no longer told apart.
const MAX_TARGETS: usize = 8;

#[derive(Clone, PartialEq, Eq)]
pub enum Val {
    Bool(Term),
    Int(Term),
    Parts(Kind, Rc<[Val]>),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Record,
    /// The index of the variant, then a record for each variant.
    Enum,
    /// The offset, the length and the lifted elements.
    Sequence,
    /// A field of a recursive type, as one term that stands for all of it.
    Folded(Rc<Folded>),
    /// This and the rest are mutable borrows. The parts are the indices and windows on the route.
    Place(Rc<Route>),
    /// A condition, the borrow where it holds, and the borrow otherwise.
    Either,
    /// In a clause: a borrow with the value that it pointed to.
    Frozen,
    /// A borrow into one of the loose cells.
    Somewhere,
    /// A borrow that has not been given a value.
    Nowhere,
}

#[derive(PartialEq, Eq)]
pub struct Folded {
    pub ty: Ty,
    pub holds_borrow: bool,
}

impl Val {
    pub fn of(kind: Kind, parts: impl IntoIterator<Item = Val>) -> Val {
        Val::Parts(kind, parts.into_iter().collect())
    }

    pub fn sequence(offset: Term, len: Term, elements: Val) -> Val {
        Val::of(Kind::Sequence, [Val::Int(offset), Val::Int(len), elements])
    }

    pub fn term(&self) -> Term {
        match self {
            Val::Bool(term) | Val::Int(term) => *term,
            Val::Parts(..) => panic!("a compound value has no single term"),
        }
    }

    pub fn parts(&self) -> &[Val] {
        if let Val::Parts(_, parts) = self { parts } else { &[] }
    }

    pub fn offset(&self) -> Term {
        self.parts()[0].term()
    }

    pub fn length(&self) -> Term {
        self.parts()[1].term()
    }

    pub fn elements(&self) -> &Val {
        &self.parts()[2]
    }

    /// A field of a record or of an enum's variant, which may be folded.
    pub fn field(&self, variant: usize, field: usize) -> &Val {
        let record = if self.is_enum() { &self.parts()[1 + variant] } else { self };
        &record.parts()[field]
    }

    pub fn is_enum(&self) -> bool {
        matches!(self, Val::Parts(Kind::Enum, _))
    }

    pub fn is_borrow(&self) -> bool {
        matches!(self, Val::Parts(kind, _) if !matches!(kind, Kind::Record | Kind::Enum | Kind::Sequence | Kind::Folded(_)))
    }

    pub fn with_part(&self, index: usize, part: Val) -> Val {
        self.map_parts(|at, old| if at == index { part.clone() } else { old.clone() })
    }

    pub fn map_parts(&self, mut f: impl FnMut(usize, &Val) -> Val) -> Val {
        let Val::Parts(kind, parts) = self else { return self.clone() };
        Val::of(kind.clone(), parts.iter().enumerate().map(|(index, part)| f(index, part)))
    }

    /// A leaf of the same kind.
    pub fn with_term(&self, term: Term) -> Val {
        if matches!(self, Val::Bool(_)) { Val::Bool(term) } else { Val::Int(term) }
    }

    pub fn leaves(&self) -> Vec<Term> {
        match self {
            Val::Parts(_, parts) => parts.iter().flat_map(Val::leaves).collect(),
            leaf => vec![leaf.term()],
        }
    }

    fn count_targets(&self) -> usize {
        match self {
            Val::Parts(Kind::Either, parts) => parts[1].count_targets() + parts[2].count_targets(),
            _ => 1,
        }
    }
}

impl Executor<'_> {
    /// A boolean as 0 or 1; any other term as it is.
    pub(super) fn numeric(&mut self, term: Term) -> Term {
        if self.terms.sort(term) != Sort::Bool {
            return term;
        }
        let (one, zero) = (self.terms.int(1), self.terms.int(0));
        self.terms.ite(term, one, zero)
    }

    pub(super) fn is_variant(&mut self, value: &Val, variant: usize) -> Term {
        let variant = self.terms.int(variant);
        self.terms.eq(value.parts()[0].term(), variant)
    }

    /// `a` where the condition holds, and `b` otherwise.
    pub(super) fn choose(&mut self, condition: Term, a: &Val, b: &Val) -> Val {
        match (a, b) {
            _ if a == b => a.clone(),
            (Val::Parts(Kind::Enum, _), _) if self.terms.sort(a.parts()[0].term()) == Sort::Int => {
                a.map_parts(|index, part| match index.checked_sub(1) {
                    _ if *part == b.parts()[index] => part.clone(),
                    Some(variant) if self.cannot_be(b, variant) => part.clone(),
                    Some(variant) if self.cannot_be(a, variant) => b.parts()[index].clone(),
                    _ => self.choose(condition, part, &b.parts()[index]),
                })
            }
            (Val::Parts(kind, _), Val::Parts(other, parts)) if kind == other && *kind != Kind::Either => {
                a.map_parts(|index, part| self.choose(condition, part, &parts[index]))
            }
            (Val::Parts(..), _) => {
                let either = Val::of(Kind::Either, [Val::Bool(condition), a.clone(), b.clone()]);
                if either.count_targets() > MAX_TARGETS { self.lose(&either) } else { either }
            }
            _ => a.with_term(self.terms.ite(condition, a.term(), b.term())),
        }
    }

    fn cannot_be(&mut self, value: &Val, variant: usize) -> bool {
        let test = self.is_variant(value, variant);
        self.terms.as_bool(test) == Some(false)
    }

    /// Makes one lifted value from values of one type, leaf by leaf. Borrows in sequences are not tracked.
    pub(super) fn lift(&mut self, values: &[&Val], f: &mut dyn FnMut(&mut Self, Vec<Term>) -> Term) -> Val {
        match values[0] {
            first if first.is_borrow() => {
                values.iter().for_each(|value| self.loosen(value));
                Val::of(Kind::Somewhere, [])
            }
            first @ Val::Parts(..) => first.map_parts(|index, _| {
                let parts: Vec<&Val> = values.iter().map(|value| &value.parts()[index]).collect();
                self.lift(&parts, f)
            }),
            first => {
                let leaves = values.iter().map(|value| self.numeric(value.term())).collect();
                first.with_term(f(self, leaves))
            }
        }
    }

    pub(super) fn everywhere(&mut self, value: &Val) -> Val {
        self.lift(&[value], &mut |this, leaves| this.terms.make(Node::Everywhere(leaves[0])))
    }

    pub(super) fn stored(&mut self, elements: &Val, at: Term, value: &Val) -> Val {
        self.lift(&[elements, value], &mut |this, leaves| match this.terms.node(leaves[0]) {
            Node::Everywhere(same) if *same == leaves[1] => leaves[0],
            _ => this.terms.store(leaves[0], at, leaves[1]),
        })
    }

    pub(super) fn selected(&mut self, elements: &Val, at: Term) -> Val {
        if let Val::Parts(..) = elements {
            return elements.map_parts(|_, part| self.selected(part, at));
        }
        let element = self.terms.select(elements.term(), at);
        if matches!(elements, Val::Bool(_)) && self.terms.sort(element) == Sort::Int {
            let one = self.terms.int(1);
            return Val::Bool(self.terms.eq(element, one));
        }
        elements.with_term(element)
    }

    pub(super) fn element(&mut self, sequence: &Val, index: Term) -> Val {
        let at = self.terms.add(sequence.offset(), index);
        self.selected(sequence.elements(), at)
    }

    pub(super) fn window(&mut self, sequence: &Val, start: Term, len: Term) -> Val {
        Val::sequence(self.terms.add(sequence.offset(), start), len, sequence.elements().clone())
    }

    /// A sequence that starts at offset 0.
    pub(super) fn whole(&mut self, len: Term, elements: Val) -> Val {
        Val::sequence(self.terms.int(0), len, elements)
    }
}
