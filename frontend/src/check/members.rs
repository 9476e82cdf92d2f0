//! Finds methods and other members of a type, in the order in which rustc looks for them.

use super::calls::Callee;
use super::expr::Expect;
use super::node::Node;
use super::traits::TraitRef;
use super::types::{Head, Kind, Type};
use super::written::{mutability, positional};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{Def, ImplId, Owner, standard};
use crate::library::{self, Method};
use crate::syntax::{bare, name};
use crate::typed::ExprKind;
use stipula_ir::{IntTy, Mutability, Pos};
use syn::{Expr, GenericArgument};

pub enum Member {
    /// With the type that it was found for, as has `Library`.
    Inherent(ImplId, Type, Def),
    Library(&'static Method, Type),
    OfTrait(TraitRef, Def),
}

impl Member {
    fn takes_range(&self) -> bool {
        matches!(self, Member::Library(method, _) if method.signature.contains("Range<"))
    }

    pub fn def(&self) -> Option<&Def> {
        match self {
            Member::Inherent(.., def) | Member::OfTrait(_, def) => Some(def),
            Member::Library(..) => None,
        }
    }
}

/// How the receiver as written becomes a method's first argument.
#[derive(Clone, Copy, Default)]
struct Adjustment {
    derefs: usize,
    borrow: Option<Mutability>,
    unsize: bool,
}

impl<'a> Checker<'a> {
    /// The members of this name, the one that a path would mean first.
    pub fn members(&mut self, ty: &Type, wanted: &str) -> Vec<Member> {
        let mut found = self.inherent_members(ty, wanted);
        let of_traits = self.trait_members(ty, wanted);
        let at = if matches!(self.table.shallow(ty), Type::Param(..)) { 0 } else { found.len() };
        found.splice(at..at, of_traits);
        found
    }

    fn inherent_members(&mut self, ty: &Type, wanted: &str) -> Vec<Member> {
        let methods = self.library_owners(ty).into_iter().flat_map(|owner| library::lookup(owner, wanted));
        let mut found: Vec<Member> = methods.map(|method| Member::Library(method, ty.clone())).collect();
        for (owner, def) in self.items.members.get(wanted).into_iter().flatten() {
            if let Owner::Impl(id) = *owner
                && self.items.impls[id.0].of_trait.is_none()
                && self.impl_applies(id, std::slice::from_ref(ty))
            {
                found.push(Member::Inherent(id, ty.clone(), def.clone()));
            }
        }
        // A trait from outside the unit comes after the type's own methods.
        found.sort_by_key(
            |member| matches!(member, Member::Inherent(id, ..) if self.items.impls[id.0].node.trait_.is_some()),
        );
        found
    }

    /// For a type parameter, its bounds come first, then the traits of `core`.
    fn trait_members(&mut self, ty: &Type, wanted: &str) -> Vec<Member> {
        let bounds = if let Type::Param(_, bounds) = self.table.shallow(ty) { bounds.to_vec() } else { Vec::new() };
        let mut found = Vec::new();
        for (owner, def) in self.items.members.get(wanted).into_iter().flatten() {
            let Owner::Trait(id) = *owner else { continue };
            let of = self.open_ref(id, ty.clone());
            let implemented_here =
                self.items.traits[id.0].impls.iter().any(|block| self.body.env.owner == Some(Owner::Impl(*block)));
            if bounds.contains(&id) {
                found.insert(0, Member::OfTrait(of, def.clone()));
            } else if (implemented_here || self.items.is_in_scope(self.body.env.scope, id)) && self.may_hold(&of) {
                found.push(Member::OfTrait(of, def.clone()));
            }
        }
        found
    }

    fn library_owners(&mut self, ty: &Type) -> Vec<library::Owner> {
        use library::Owner::*;
        match (self.table.head(ty), self.table.kind(ty)) {
            (Some(Head::Int(IntTy::U8)), _) => vec![Int, Unsigned, U8],
            (Some(Head::Int(int)), _) => vec![Int, if int.signed { Signed } else { Unsigned }],
            (Some(Head::Exact), _) | (_, Some(Kind::Int)) => vec![Int, Signed, Unsigned],
            (Some(Head::Float(_)), _) | (_, Some(Kind::Float)) => vec![Float],
            (Some(Head::Bool), _) => vec![Bool],
            (Some(Head::Char), _) => vec![Char],
            (Some(Head::Slice), _) => vec![Slice],
            (Some(Head::Str), _) => vec![Str],
            (Some(Head::Vec), _) => vec![Vec],
            (Some(Head::Adt(standard::OPTION)), _) => vec![Option],
            (Some(Head::Adt(standard::RESULT)), _) => vec![Result],
            _ => vec![],
        }
    }

    /// Commits to a member, and gives the arguments of its `impl` block or trait.
    pub fn adopt(&mut self, member: Member) -> Checked<Vec<Type>> {
        match member {
            Member::Inherent(id, ty, _) => self.match_impl(id, &[ty]).ok_or(REPORTED),
            Member::OfTrait(of, _) => Ok(of.args),
            Member::Library(..) => Ok(Vec::new()),
        }
    }

    pub fn member_callee(&mut self, member: Member, given: &[&GenericArgument], at: &syn::Ident) -> Checked<Callee> {
        self.note_extension(&member, at);
        match (&member, member.def()) {
            (Member::Library(method, ty), _) => self.library_callee(method, ty, given, self.pos(at)),
            (_, Some(&Def::Fn(id))) => {
                let args = self.adopt(member)?;
                self.function_callee(id, args, given, at)
            }
            _ => Err(REPORTED),
        }
    }

    /// A standard type may have a method of the same name that our library lacks, and rustc would choose that one.
    fn note_extension(&mut self, member: &Member, at: &syn::Ident) {
        let Member::OfTrait(of, _) = member else { return };
        let Type::Of(head, _) = self.table.shallow(&of.args[0]) else { return };
        let sample = match head {
            _ if self.items.core_name(of.id).is_some() || self.body.env.file != 0 => return,
            Head::Bool | Head::Int(_) | Head::Float(_) | Head::Char | Head::Str => self.show(&of.args[0]),
            Head::Array => "[u8; 1]".to_owned(),
            Head::Slice => "[u8]".to_owned(),
            Head::Adt(standard::OPTION) => "Option<u8>".to_owned(),
            Head::Adt(standard::RESULT) => "Result<u8, u8>".to_owned(),
            _ => return,
        };
        if self.inherent_members(&of.args[0], &name(at)).is_empty() {
            self.notes.extensions.entry((sample, name(at))).or_insert_with(|| at.clone());
        }
    }

    /// How a method takes `self`: `Some(None)` is by value.
    fn receiver_kind(&self, member: &Member) -> Option<Option<Mutability>> {
        match (member, member.def()) {
            (Member::Library(method, _), _) if method.receiver => Some(match method.signature.strip_prefix("fn(&") {
                Some(rest) if rest.starts_with("mut ") => Some(Mutability::Mutable),
                rest => rest.map(|_| Mutability::Shared),
            }),
            (_, Some(Def::Fn(id))) => Some(match &self.items.functions[id.0].sig.receiver()?.kind {
                syn::ReceiverKind::Reference(_, _, token) => Some(mutability(*token)),
                syn::ReceiverKind::Typed(_, ty) if let syn::Type::Reference(ty) = &**ty => {
                    Some(mutability(ty.mutability))
                }
                _ => None,
            }),
            _ => None,
        }
    }

    /// The method whose first parameter has exactly the type `receiver`.
    fn method_taking(
        &mut self,
        receiver: &Type,
        call: &syn::ExprMethodCall,
        inherent_of_params: bool,
    ) -> Option<Member> {
        let wanted = name(&call.method);
        let is_param = |this: &mut Self, ty: &Type| matches!(this.table.shallow(ty), Type::Param(..));
        let behind = self.table.pointee(receiver).filter(|_| inherent_of_params || !is_param(self, receiver));
        let by_value = Some((None, receiver.clone())).filter(|_| !self.table.is_unsized(receiver));
        let selves: Vec<_> = behind.map(|(kind, ty)| (Some(kind), ty)).into_iter().chain(by_value).collect();
        let takes_range = call.args.iter().any(|arg| matches!(bare(arg), Expr::Range(_)));
        for of_traits in [false, true] {
            for (kind, ty) in &selves {
                let found = match of_traits {
                    true => self.trait_members(ty, &wanted),
                    false if inherent_of_params || !is_param(self, ty) => self.inherent_members(ty, &wanted),
                    false => continue,
                };
                let mut found: Vec<Member> =
                    found.into_iter().filter(|member| self.receiver_kind(member) == Some(*kind)).collect();
                found.sort_by_key(|member| member.takes_range() != takes_range);
                if let Some(member) = found.into_iter().next() {
                    return Some(member);
                }
            }
        }
        None
    }

    /// At each dereference of the receiver, and last as a slice, tries it as it is, then borrowed.
    fn probe(
        &mut self,
        receiver: &Node,
        call: &syn::ExprMethodCall,
        inherent_of_params: bool,
    ) -> Checked<Option<(Member, Adjustment)>> {
        let (mut ty, mut step) = (receiver.ty.clone(), Adjustment::default());
        loop {
            self.need_type(&ty, receiver.pos)?;
            for borrow in [None, Some(Mutability::Shared), Some(Mutability::Mutable)] {
                let adjusted = borrow.map_or_else(|| ty.clone(), |kind| ty.clone().borrowed(kind));
                if let Some(member) = self.method_taking(&adjusted, call, inherent_of_params) {
                    return Ok(Some((member, Adjustment { borrow, ..step })));
                }
            }
            (ty, step) = match (self.table.pointee(&ty), self.table.element(&ty)) {
                (Some((_, pointee)), _) => (pointee, Adjustment { derefs: step.derefs + 1, ..step }),
                (_, Some(element)) if !self.table.is_unsized(&ty) => {
                    (element.slice(), Adjustment { unsize: true, ..step })
                }
                _ => return Ok(None),
            };
        }
    }

    pub fn method_call(&mut self, call: &syn::ExprMethodCall, expect: Expect, pos: Pos) -> Checked<Node> {
        if let Some(node) = self.every(call, pos)?.or_else(|| self.remainder(call, pos)) {
            return Ok(node);
        }
        if let (Expr::Range(range), Some(method)) =
            (bare(&call.receiver), library::lookup(library::Owner::Range, &name(&call.method)).first())
        {
            let subject = self.table.any();
            let callee = self.library_callee(method, &subject, &[], pos)?;
            let receiver = self.range_argument(range, &subject, self.pos(&*call.receiver));
            return self.apply(callee, Some(receiver), &call.args, expect, pos);
        }
        let receiver = self.infer(&call.receiver);
        self.method_on(receiver, call, expect, pos)
    }

    pub fn method_on(&mut self, receiver: Node, call: &syn::ExprMethodCall, expect: Expect, pos: Pos) -> Checked<Node> {
        if let Some(closure) = call.args.iter().find(|arg| matches!(bare(arg), Expr::Closure(_))) {
            return Ok(self.infer(closure));
        }
        let receiver = match self.exact_method(receiver, call, pos)? {
            Ok(node) => return Ok(node),
            Err(receiver) => receiver,
        };
        let found = match self.probe(&receiver, call, false)? {
            None => self.probe(&receiver, call, true)?,
            found => found,
        };
        let Some((member, adjustment)) = found else { return self.no_member(&receiver.ty, &call.method) };
        let given = call.turbofish.as_ref().map(positional).unwrap_or_default();
        let callee = self.member_callee(member, &given, &call.method)?;
        let receiver = self.adjust(receiver, adjustment);
        self.apply(callee, Some(receiver), &call.args, expect, pos)
    }

    fn adjust(&mut self, receiver: Node, adjustment: Adjustment) -> Node {
        let place = (0..adjustment.derefs).fold(receiver, |node, _| self.deref_once(node));
        match adjustment.borrow {
            Some(kind) if adjustment.unsize => self.as_slice(place, kind),
            Some(kind) => place.borrow(kind),
            None => place,
        }
    }

    /// Borrows an array, slice or `Vec` as a slice.
    pub fn as_slice(&mut self, place: Node, kind: Mutability) -> Node {
        match self.table.element(&place.ty).filter(|_| !self.table.is_unsized(&place.ty)) {
            Some(element) => place.borrow(kind).wrap(element.slice().borrowed(kind), ExprKind::Unsize),
            None => place.borrow(kind),
        }
    }

    pub fn no_member<T>(&mut self, ty: &Type, ident: &syn::Ident) -> Checked<T> {
        let (ty, wanted) = (self.table.peeled(ty), name(ident));
        let mut owners = self.library_owners(&ty);
        owners.extend(self.table.element(&ty).map(|_| library::Owner::Slice));
        let stem = wanted.split('_').max_by_key(|word| word.len()).unwrap_or_default();
        let mut similar: Vec<&str> =
            owners.into_iter().flat_map(library::names).filter(|own| own.contains(stem)).take(4).collect();
        similar.dedup();
        let help = if super::iterators::is_iterator_method(&wanted) {
            "an iterator can stand only after `for .. in`; write a loop".to_owned()
        } else if !similar.is_empty() {
            format!("there is `{}`", similar.join("`, `"))
        } else if matches!(wanted.as_str(), "clone" | "default") {
            "add the `#[derive]` to the type".to_owned()
        } else {
            "write it as a function in the unit".to_owned()
        };
        fail(
            "unknown-method",
            self.pos(ident),
            format!("`{}` has no `{wanted}` that a unit can use", self.show(&ty)),
            help,
        )
    }
}
