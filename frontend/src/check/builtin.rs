//! What the traits of `core` mean where the unit has no `impl`: for scalars, and field by field where they are derived.

use super::node::{borrowed, peeled};
use super::operators::applies;
use super::traits::TraitRef;
use super::types::{Head, Type};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::standard::{OPERATORS, OPTION};
use crate::items::{AdtDeclId, Def, Owner};
use crate::library::{self, Method};
use crate::syntax::attributes;
use crate::typed::{Expr, ExprKind};
use stipula_ir::{CompareOp, FloatTy, IntTy, Mutability, Pos, Ty};

fn library(owner: library::Owner, name: &str, args: Vec<Expr>) -> Checked<ExprKind> {
    Ok(ExprKind::Library(library::lookup(owner, name).first().ok_or(REPORTED)?, args))
}

/// Whether `core` has a `From` between two different scalars.
fn is_lossless(from: Head, to: Head) -> bool {
    match (from, to) {
        (Head::Bool, Head::Int(_) | Head::Float(_)) | (Head::Int(IntTy::U8), Head::Char) => true,
        (Head::Float(FloatTy::F32), Head::Float(FloatTy::F64)) => true,
        (Head::Char, Head::Int(to)) => !to.signed && !to.pointer_sized && to.bits >= 32,
        (Head::Int(from), _) if from.pointer_sized => false,
        (Head::Int(from), Head::Float(to)) => from.bits <= if to == FloatTy::F32 { 16 } else { 32 },
        (Head::Int(from), Head::Int(to)) => {
            let bits = if to.pointer_sized { 16 } else { to.bits };
            if from.signed == to.signed { from.bits <= bits } else { to.signed && from.bits < bits }
        }
        _ => false,
    }
}

impl Checker<'_> {
    /// Whether `core` or a derive may implement the trait. It errs towards yes.
    pub fn may_be_builtin(&mut self, of: &TraitRef) -> bool {
        let Some(name) = self.items.core_name(of.id) else { return false };
        let (subject, head) = (&of.args[0], self.table.head(&of.args[0]));
        let is_own = matches!(head, Some(Head::Adt(id)) if id != OPTION);
        match name {
            "Clone" | "Default" | "PartialEq" if is_own => self.derives(subject, name),
            "Clone" => !self.table.is_unsized(subject) && head != Some(Head::Ref(Mutability::Mutable)),
            "Default" | "PartialEq" => true,
            "Ord" | "PartialOrd" => !matches!(head, Some(Head::Ref(_))) && (!is_own || self.derives(subject, name)),
            "From" => !is_own || self.table.can_unify(subject, &of.args[1]),
            "TryFrom" => !is_own,
            "AsRef" | "AsMut" => self.viewed_as(subject).is_some(),
            "Into" | "TryInto" => !self.table.is_unsized(subject),
            _ => of.args.iter().all(|arg| {
                let arg = self.table.peeled(arg);
                self.table.is_scalar(&arg) || self.table.is_unknown(&arg)
            }),
        }
    }

    /// Infers what a built-in implementation can. Gives its associated type, or `()`, once that is settled.
    pub fn advance_builtin(&mut self, of: &TraitRef) -> Option<Type> {
        let subject = &of.args[0];
        match self.items.core_name(of.id)? {
            "From" => {
                let source = match self.table.shape(subject)? {
                    (Head::Adt(OPTION), args) if self.table.head(&of.args[1]) != Some(Head::Adt(OPTION)) => {
                        args[0].clone()
                    }
                    (Head::Adt(_), _) => subject.clone(),
                    (Head::Char, _) => Type::int(IntTy::U8),
                    _ => return self.unify_elements(subject, &of.args[1]).or(Some(Type::unit())),
                };
                self.table.unify(&source, &of.args[1]);
                Some(Type::unit())
            }
            "AsRef" | "AsMut" => {
                let view = self.viewed_as(subject)?;
                self.table.unify(&view, &of.args[1]);
                Some(Type::unit())
            }
            "TryFrom" => {
                self.unify_elements(subject, &of.args[1]);
                let error = match (self.table.head(&of.args[1])?, self.table.head(subject)?) {
                    (from, to) if from == to && !matches!(to, Head::Ref(_)) || is_lossless(from, to) => "Infallible",
                    (_, Head::Int(_)) => "TryFromIntError",
                    (_, Head::Char) => "CharTryFromError",
                    _ => "TryFromSliceError",
                };
                Some(Type::plain(Head::Adt(self.items.core_adt(error))))
            }
            name if OPERATORS.iter().any(|(_, own)| name.starts_with(own)) || matches!(name, "Neg" | "Not") => {
                let left = self.table.peeled(subject);
                if let Some(right) = of.args.get(1).filter(|_| !name.starts_with("Sh")) {
                    let right = self.table.peeled(right);
                    self.table.unify(&left, &right);
                }
                Some(left)
            }
            _ => Some(Type::unit()),
        }
    }

    /// The slice that `as_ref` gives of a sequence. A `str` gives its bytes.
    fn viewed_as(&mut self, ty: &Type) -> Option<Type> {
        let sequence = self.table.peeled(ty);
        let is_str = self.table.head(&sequence) == Some(Head::Str);
        self.table.element(&sequence).or(is_str.then(|| Type::int(IntTy::U8))).map(Type::slice)
    }

    fn unify_elements(&mut self, left: &Type, right: &Type) -> Option<Type> {
        let (left, right) = (self.table.peeled(left), self.table.peeled(right));
        let (left, right) = (self.table.element(&left)?, self.table.element(&right)?);
        self.table.unify(&left, &right).then(Type::unit)
    }

    /// A call of a method of a trait of `core`, whose result has the type `ty`.
    pub fn call_trait(
        &mut self,
        of: &TraitRef,
        method: &str,
        args: Vec<Expr>,
        ty: &Ty,
        in_clause: bool,
        pos: Pos,
    ) -> Checked<ExprKind> {
        let converted = self.as_conversion_from(of);
        let method = if converted.id == of.id { method } else { &method.replace("into", "from") };
        let of = &converted;
        let has_impls = !self.items.traits[of.id.0].impls.is_empty();
        if has_impls && let Some((Def::Fn(id), generic)) = self.dispatch(Owner::Trait(of.id), method, &of.args, pos)? {
            return self.call_instance(id, &generic, args, in_clause, pos);
        }
        match self.builtin(of, method, args, ty, in_clause, pos)? {
            Some(kind) => Ok(kind),
            None => self.not_implemented(of, pos),
        }
    }

    fn builtin(
        &mut self,
        of: &TraitRef,
        method: &str,
        args: Vec<Expr>,
        ty: &Ty,
        in_clause: bool,
        pos: Pos,
    ) -> Checked<Option<ExprKind>> {
        let subject = &of.args[0];
        let first = args.first().map(|first| first.ty.pointee().unwrap_or(&first.ty).clone());
        let operator = OPERATORS.iter().find(|(_, name)| name.eq_ignore_ascii_case(method));
        let kind = match (method, first) {
            ("default", _) => self.default_value(subject, pos)?,
            ("clone", _) => self
                .need_structural(subject, "Clone", pos)
                .and_then(|()| library(library::Owner::Trait, method, args))?,
            ("eq" | "ne", _) => {
                let (op, operands) = (if method == "eq" { CompareOp::Eq } else { CompareOp::Ne }, args.try_into());
                self.compare(op, &of.args, operands.map_err(|_| REPORTED)?, in_clause, pos)?
            }
            ("cmp", Some(first)) if !matches!(first, Ty::Float(_)) && self.is_ordered(subject) => {
                library(library::Owner::Trait, method, args)?
            }
            ("min" | "max", _) if self.is_ordered(subject) => {
                library(library::Owner::Free, &format!("cmp::{method}"), args)?
            }
            ("clamp", Some(Ty::Int(_))) => library(library::Owner::Int, method, args)?,
            ("cmp" | "min" | "max" | "clamp" | "partial_cmp", _) => return self.unordered(subject, pos),
            ("as_ref" | "as_mut", _) => return as_slice(peeled(only(args)?), ty),
            ("from", _) => return self.conversion(of, args, pos),
            ("try_from", Some(from)) => {
                match (&from, self.program.unit.fields(ty, 0).first().map(|to| to.pointee().unwrap_or(to))) {
                    (Ty::Int(_), Some(Ty::Int(_) | Ty::Char)) | (Ty::Slice(_), Some(Ty::Array(..))) => {
                        library(library::Owner::Trait, method, args)?
                    }
                    _ => return Ok(None),
                }
            }
            ("not", Some(Ty::Bool | Ty::Int(_))) => ExprKind::Not(Box::new(peeled(only(args)?))),
            ("neg", Some(Ty::Float(_) | Ty::Int(IntTy { signed: true, .. }))) => {
                ExprKind::Neg(Box::new(peeled(only(args)?)))
            }
            _ => {
                let operands: Result<[Expr; 2], _> = args.into_iter().map(peeled).collect::<Vec<_>>().try_into();
                match (operator, operands) {
                    (Some((op, _)), Ok([left, right])) if applies(*op, &left.ty, &right.ty) => {
                        ExprKind::Binary(*op, Box::new(left), Box::new(right))
                    }
                    _ => return Ok(None),
                }
            }
        };
        Ok(Some(kind))
    }

    fn conversion(&mut self, of: &TraitRef, args: Vec<Expr>, pos: Pos) -> Checked<Option<ExprKind>> {
        let value = only(args)?;
        let (to, from) = (self.ground(&of.args[0], pos)?, self.ground(&of.args[1], pos)?);
        let (Type::Of(to_head, to_args), Type::Of(from_head, from_args)) = (&to, &from) else { return Ok(None) };
        Ok(Some(match (from_head, to_head) {
            _ if to == from => ExprKind::Block { label: None, stmts: Vec::new(), tail: Some(Box::new(value)) },
            (from, to) if is_lossless(*from, *to) => ExprKind::Cast(Box::new(value)),
            (Head::Int(_) | Head::Exact, Head::Exact) => ExprKind::Cast(Box::new(value)),
            (_, Head::Adt(OPTION)) if to_args[0] == from => {
                ExprKind::Record { variant: 1, fields: vec![(0, value)], base: None }
            }
            (Head::Ref(_), Head::Vec) if from_args[0] == to_args[0].clone().slice() => {
                self.need_structural(&to_args[0], "Clone", pos)?;
                library(library::Owner::Slice, "to_vec", vec![value])?
            }
            _ => return Ok(None),
        }))
    }

    /// Makes sure that a library method's use of `Clone`, `PartialEq`, `Default` or `Ord` is the built-in one.
    pub fn admit_library(&mut self, method: &Method, subject: &Type, pos: Pos) -> Checked<()> {
        let needs = match (method.owner, method.name) {
            (library::Owner::Slice, "contains" | "starts_with" | "ends_with" | "strip_prefix" | "strip_suffix") => {
                "PartialEq"
            }
            (_, "fill" | "to_vec" | "extend_from_slice" | "resize") => "Clone",
            (_, "cloned") => {
                let value = self.table.pointee(subject).ok_or(REPORTED)?.1;
                return self.need_plain_copy(&value, pos);
            }
            (_, "unwrap_or_default" | "mem::take") => "Default",
            (library::Owner::Range, _) | (_, "cmp::min" | "cmp::max") if !self.is_ordered(subject) => {
                return self.unordered(subject, pos);
            }
            _ => return Ok(()),
        };
        self.need_structural(subject, needs, pos)
    }

    /// Whether a struct or enum has the trait field by field. A clause's equality needs no derive.
    fn is_derived(&mut self, ty: &Type, name: &str) -> bool {
        let of = self.open_ref(self.items.core_trait(name), ty.clone());
        self.derives(ty, name)
            || name == "PartialEq" && self.body.clause.is_some() && self.matching_impls(&of).is_empty()
    }

    /// Fails unless the trait is built in or derived at every depth.
    pub fn need_structural(&mut self, ty: &Type, name: &str, pos: Pos) -> Checked<()> {
        self.concrete(ty, pos)?;
        let Some(culprit) = self.not_structural(ty, name, &mut Vec::new())? else { return Ok(()) };
        let mut of = self.open_ref(self.items.core_trait(name), culprit.clone());
        of.args.fill(culprit.clone());
        if self.matching_impls(&of).is_empty() {
            return self.not_implemented(&of, pos);
        }
        let message = format!(
            "this would call the `impl {name}` of `{}` from inside a built-in or derived one",
            self.show(&culprit)
        );
        fail("unsupported-impl", pos, message, format!("derive `{name}` for it, or go through the parts yourself"))
    }

    /// The first part of a type for which the trait is neither built in nor derived.
    fn not_structural(&mut self, ty: &Type, name: &str, seen: &mut Vec<Type>) -> Checked<Option<Type>> {
        let Some(ground @ Type::Of(..)) = self.table.ground(ty).filter(|ty| !seen.contains(ty)) else {
            return Ok(None);
        };
        let Type::Of(head, args) = &ground else { return Ok(None) };
        seen.push(ground.clone());
        let parts = match (*head, name) {
            (Head::FnPtr, "PartialEq" | "Default") => return Ok(Some(ground)),
            (Head::FnPtr, _) | (Head::Ref(_), "Clone" | "Default") | (Head::Vec | Head::Adt(OPTION), "Default") => {
                Vec::new()
            }
            (Head::Adt(_), _) if !self.is_derived(ty, name) => return Ok(Some(ground)),
            (Head::Adt(id), "Default") => {
                let variant = self.default_variant(id);
                let Ty::Adt(instance) = self.concrete(ty, Pos::default())? else { return Err(REPORTED) };
                self.program.defaults.insert(instance, variant);
                self.field_types(id, args, variant)?
            }
            (Head::Adt(id), _) => {
                let variants =
                    (0..self.items.adts[id.0].variants.len()).map(|variant| self.field_types(id, args, variant));
                variants.collect::<Checked<Vec<_>>>()?.concat()
            }
            _ => args.to_vec(),
        };
        parts.iter().find_map(|part| self.not_structural(part, name, seen).transpose()).transpose()
    }

    fn default_variant(&self, id: AdtDeclId) -> usize {
        self.items.adts[id.0].variants.iter().position(|variant| attributes::has(variant.attrs, "default")).unwrap_or(0)
    }

    /// A derived `Default` may lead to one that the unit wrote.
    fn default_value(&mut self, ty: &Type, pos: Pos) -> Checked<ExprKind> {
        let is_structural = self.not_structural(ty, "Default", &mut Vec::new())?.is_none();
        let parts = match self.need_shape(ty, pos)? {
            (Head::Tuple, fields) if !is_structural => fields.to_vec(),
            (Head::Adt(id), args) if !is_structural && self.derives(ty, "Default") => self.field_types(id, &args, 0)?,
            _ => {
                return self
                    .need_structural(ty, "Default", pos)
                    .and_then(|()| library(library::Owner::Trait, "default", Vec::new()));
            }
        };
        let field = |(index, part): (usize, Type)| {
            let ty = self.concrete(&part, pos)?;
            let kind = self.call_trait(&self.core_ref("Default", [part]), "default", Vec::new(), &ty, false, pos)?;
            Ok((index, Expr { kind, ty, pos }))
        };
        Ok(ExprKind::Record {
            variant: 0,
            fields: parts.into_iter().enumerate().map(field).collect::<Checked<_>>()?,
            base: None,
        })
    }
}

/// Borrows a sequence as the slice reference `ty`.
fn as_slice(place: Expr, ty: &Ty) -> Checked<Option<ExprKind>> {
    let Ty::Ref(kind, slice) = ty else { return Ok(None) };
    Ok(match place.ty {
        _ if place.ty == **slice => Some(borrowed(place, *kind).kind),
        _ if place.ty.element() != slice.element() || !matches!(**slice, Ty::Slice(_)) => None,
        Ty::Str => Some(library(library::Owner::Str, "as_bytes", vec![borrowed(place, *kind)])?),
        _ => Some(ExprKind::Unsize(Box::new(borrowed(place, *kind)))),
    })
}

fn only(args: Vec<Expr>) -> Checked<Expr> {
    args.into_iter().next().ok_or(REPORTED)
}
