//! Where a value of one type is used as another: coercions, the meeting of branches, and casts.

use super::expr::Expect;
use super::node::Node;
use super::types::{Head, Type};
use super::{Checked, Checker, fail};
use crate::typed::ExprKind;
use stipula_ir::{IntTy, Mutability, Pos, Ty};

/// How a reference becomes another: follow it this many times, borrow, and perhaps unsize.
struct Reborrow {
    derefs: usize,
    mutability: Mutability,
    unsize: bool,
}

impl Checker<'_> {
    pub fn demand(&mut self, found: &Type, wanted: &Type, pos: Pos) -> Checked<()> {
        if self.table.unify(found, wanted) {
            return Ok(());
        }
        let (found_text, wanted_text) = (self.show(found), self.show(wanted));
        let peeled = self.table.peeled(found);
        let help = match (self.table.head(found), self.table.head(wanted)) {
            _ if self.table.is_integer(found) && self.table.head(wanted) == Some(Head::Bool) => {
                "compare it: `.. != 0`".to_owned()
            }
            _ if self.table.is_scalar(found) && self.table.is_scalar(wanted) => {
                format!("convert it: `.. as {wanted_text}`")
            }
            (Some(Head::Ref(_)), Some(Head::Vec)) if self.table.element(&peeled).is_some() => {
                "copy it with `.to_vec()`".to_owned()
            }
            (Some(Head::Ref(_)), _) if self.table.can_unify(&peeled, wanted) => "dereference it with `*`".to_owned(),
            (Some(Head::Ref(Mutability::Shared)), Some(Head::Ref(Mutability::Mutable))) => {
                "borrow it with `&mut`".to_owned()
            }
            (found, Some(Head::Ref(_))) if !matches!(found, Some(Head::Ref(_))) => {
                "borrow it with `&` or `&mut`".to_owned()
            }
            _ => format!("give a `{wanted_text}` here"),
        };
        fail("type-mismatch", pos, format!("mismatched types: expected `{wanted_text}`, found `{found_text}`"), help)
    }

    /// In a clause, an integer of any type serves for any other, and keeps its own type.
    pub fn coerce(&mut self, node: Node, wanted: &Type) -> Node {
        if let Some(reborrow) = self.reborrow(&node.ty, wanted) {
            return self.apply_reborrow(node, &reborrow, wanted);
        }
        if self.body.clause.is_some() && self.table.is_integer(&node.ty) && self.table.is_integer(wanted) {
            self.table.unify(&node.ty, wanted);
            return node;
        }
        let result = self.demand(&node.ty, wanted, node.pos);
        match self.recover(result) {
            Some(()) => node.typed(wanted.clone()),
            None => Node::failed(wanted.clone(), node.pos),
        }
    }

    /// Unifies as much as the coercion needs. `None` if the types are the same already, or no coercion helps.
    fn reborrow(&mut self, found: &Type, wanted: &Type) -> Option<Reborrow> {
        let (mutability, target) = self.table.pointee(wanted)?;
        let (mut current, mut derefs) = (found.clone(), 0);
        while let Some((own, pointee)) = self.table.pointee(&current).filter(|(own, _)| *own >= mutability) {
            derefs += 1;
            if self.table.unify(&pointee, &target) {
                return (derefs > 1 || own != mutability).then_some(Reborrow { derefs, mutability, unsize: false });
            } else if let Some(element) = self.table.element(&pointee)
                && self.table.unify(&element.slice(), &target)
            {
                return Some(Reborrow { derefs, mutability, unsize: true });
            }
            current = pointee;
        }
        None
    }

    fn apply_reborrow(&mut self, mut node: Node, reborrow: &Reborrow, wanted: &Type) -> Node {
        if reborrow.derefs > 1 || !reborrow.unsize {
            node = (0..reborrow.derefs).fold(node, |node, _| self.deref_once(node)).borrow(reborrow.mutability);
        }
        if reborrow.unsize { node.wrap(wanted.clone(), ExprKind::Unsize) } else { node }
    }

    fn can_coerce(&mut self, found: &Type, wanted: &Type) -> bool {
        self.table.can_unify(found, wanted) || self.tentatively(false, |this| this.reborrow(found, wanted)).is_some()
    }

    /// The type that branches are coerced to one by one, if the context gives one.
    pub fn branch_type<'t>(&mut self, expect: Expect<'t>) -> Option<&'t Type> {
        let Expect::Type(ty) = expect else { return None };
        let mixes = self.body.clause.is_some() && self.table.is_integer(ty);
        (!mixes && self.table.kind(ty).is_none()).then_some(ty)
    }

    /// Checks one of several branches or elements. `shared` is what they have in common so far.
    pub fn branch(&mut self, shared: &mut Meeting, check: impl FnOnce(&mut Self, Expect) -> Node) -> Node {
        if shared.is_given {
            let node = check(self, Expect::Type(&shared.ty));
            return self.coerce(node, &shared.ty);
        }
        let node = check(self, Expect::Nothing);
        if self.body.clause.is_some() && self.table.is_integer(&shared.ty) && self.table.is_integer(&node.ty) {
            let same =
                self.table.head(&shared.ty) == self.table.head(&node.ty) && self.table.unify(&shared.ty, &node.ty);
            shared.ty = if same { node.ty.clone() } else { Type::plain(Head::Exact) };
        } else if !self.table.unify(&node.ty, &shared.ty)
            && !self.can_coerce(&node.ty, &shared.ty)
            && self.can_coerce(&shared.ty, &node.ty)
        {
            shared.ty = node.ty.clone();
        }
        node
    }

    pub fn meeting(&mut self, given: Option<&Type>) -> Meeting {
        let ty = given.cloned().unwrap_or_else(|| self.table.any());
        Meeting { ty, is_given: given.is_some() }
    }

    /// Coerces a branch, once all have been checked.
    pub fn meet(&mut self, shared: &Meeting, node: Node) -> Node {
        if shared.is_given { node } else { self.coerce(node, &shared.ty) }
    }

    pub fn cast(&mut self, cast: &syn::ExprCast, pos: Pos) -> Checked<Node> {
        let ty = self.annotation(&cast.ty);
        let is_scalar = self.table.is_scalar(&ty) || self.table.is_unknown(&ty);
        if !is_scalar {
            return Ok(self.expr_as(&cast.expr, &ty));
        }
        let hint = Some(&ty).filter(|ty| self.body.clause.is_none() || !self.table.is_integer(ty));
        let operand = self.expr(&cast.expr, Expect::hint(hint));
        Ok(Node::new(ty, pos, move |this, to| {
            let operand = this.boxed(operand)?;
            if !this.can_cast(&operand.ty, to) {
                let (from, to) = (this.program.unit.type_name(&operand.ty), this.program.unit.type_name(to));
                let help = match to.as_str() {
                    _ if operand.ty.pointee().is_some() => "dereference it with `*`",
                    "bool" => "compare it: `.. != 0`",
                    "char" => "use `char::from_u32`",
                    _ => "cast numbers, `bool`, `char` and enums without fields, by way of an integer",
                };
                return fail("bad-cast", pos, format!("a `{from}` cannot be cast to `{to}`"), help);
            }
            Ok(ExprKind::Cast(operand))
        }))
    }

    fn can_cast(&self, from: &Ty, to: &Ty) -> bool {
        match (from, to) {
            (Ty::Adt(id), Ty::Int(_) | Ty::Exact) => {
                let adt = &self.program.unit.adts[id.0];
                adt.tag.is_some() && adt.variants.iter().all(|variant| variant.fields.is_empty())
            }
            (Ty::Int(_) | Ty::Exact | Ty::Bool | Ty::Char, Ty::Int(_) | Ty::Exact) => true,
            (Ty::Int(_) | Ty::Float(_), Ty::Int(_) | Ty::Float(_)) => true,
            (Ty::Int(IntTy::U8) | Ty::Char, Ty::Char) | (Ty::Bool, Ty::Bool) => true,
            _ => false,
        }
    }
}

/// The type of the branches of an `if` or a `match`, or of the elements of an array.
pub struct Meeting {
    pub ty: Type,
    is_given: bool,
}
