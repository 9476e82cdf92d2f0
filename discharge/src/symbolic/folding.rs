//! Fields of recursive types. Such a field is one term, and is unfolded a level each time that it is read.
//!
//! The leaves of the unfolded value are functions of that term, so two reads of one field agree. Nothing else is known
//! of them, unless the run itself made the value. Borrows inside a folded field are not followed.

use super::Executor;
use super::shape::{Role, Shape};
use super::unknown::Meaning;
use super::value::{Kind, Val};
use crate::logic::{Node, Sort, Term};
use stipula_ir::Ty;

/// How many choices between folded values are looked into.
const MAX_CHOICES: usize = 4;

impl Executor<'_> {
    /// A value in the form of `like`, which is what its field holds.
    pub(super) fn fold_like(&mut self, like: &Val, value: Val) -> Val {
        if let Val::Parts(kind, _) = like { self.fold(kind, value) } else { value }
    }

    /// The fields of a record, each in the form that its shape gives it.
    pub(super) fn fold_fields(&mut self, shape: &Shape, fields: Vec<Val>) -> Val {
        let fold = |(field, shape): (Val, &Shape)| match &shape.role {
            Role::Parts(kind) => self.fold(kind, field),
            _ => field,
        };
        Val::of(Kind::Record, fields.into_iter().zip(&shape.parts).map(fold))
    }

    fn fold(&mut self, kind: &Kind, value: Val) -> Val {
        let Kind::Folded(folded) = kind else { return value };
        let term = self.unknown_term("folded", Sort::Int, None);
        if folded.holds_borrow {
            self.loosen(&value);
        } else {
            self.folded.insert(term, value);
        }
        Val::of(kind.clone(), [Val::Int(term)])
    }

    /// What a field holds, as a value of its type.
    pub(super) fn unfold(&mut self, field: &Val) -> Val {
        match field {
            Val::Parts(Kind::Folded(folded), parts) => self.unfold_term(parts[0].term(), &folded.ty, MAX_CHOICES),
            _ => field.clone(),
        }
    }

    fn unfold_term(&mut self, term: Term, ty: &Ty, choices: usize) -> Val {
        if let Some(known) = self.folded.get(&term) {
            return known.clone();
        }
        if let (&Node::Ite(condition, a, b), Some(left)) = (self.terms.node(term), choices.checked_sub(1)) {
            let (a, b) = (self.unfold_term(a, ty, left), self.unfold_term(b, ty, left));
            return self.choose(condition, &a, &b);
        }
        let (shape, mut count) = (self.shape(ty), 0);
        self.build(&shape, "part", 0, &mut |this, leaf, name, depth| {
            count += 1;
            let meaning = (Meaning::Part(ty.clone(), count), name);
            match leaf.role {
                Role::Offset => Val::Int(this.lifted_int(0, depth)),
                _ => this.leaf(leaf, depth, |this, sort, range| this.uninterpreted(meaning, vec![term], sort, range)),
            }
        })
    }
}
