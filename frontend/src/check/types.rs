//! Types while they are being inferred, and their unification.

use crate::items::{AdtDeclId, Items, TraitId};
use ena::unify::{InPlace, InPlaceUnificationTable, NoError, Snapshot, UnifyKey, UnifyValue};
use std::rc::Rc;
use stipula_ir::{FloatTy, IntTy, Mutability};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Var(Var),
    Of(Head, Rc<[Type]>),
    /// A type parameter. It unifies as the type that it has in this instance, but its methods are those of its bounds.
    Param(Rc<Type>, Rc<[TraitId]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Bool,
    Int(IntTy),
    Exact,
    Float(FloatTy),
    Char,
    Str,
    Tuple,
    /// Of an element and a length.
    Array,
    Slice,
    Vec,
    Ref(Mutability),
    Adt(AdtDeclId),
    /// Of the parameters, then the result.
    FnPtr,
    /// The value of a const parameter, as is `Flag`.
    Number(i128),
    Flag(bool),
}

impl Type {
    pub fn of(head: Head, args: impl IntoIterator<Item = Type>) -> Type {
        Type::Of(head, args.into_iter().collect())
    }

    pub fn plain(head: Head) -> Type {
        Type::Of(head, Rc::default())
    }

    pub fn unit() -> Type {
        Type::plain(Head::Tuple)
    }

    pub fn bool() -> Type {
        Type::plain(Head::Bool)
    }

    pub fn int(int: IntTy) -> Type {
        Type::plain(Head::Int(int))
    }

    pub fn array(self, len: usize) -> Type {
        Type::of(Head::Array, [self, Type::plain(Head::Number(len as i128))])
    }

    pub fn slice(self) -> Type {
        Type::of(Head::Slice, [self])
    }

    pub fn borrowed(self, mutability: Mutability) -> Type {
        Type::of(Head::Ref(mutability), [self])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(u32);

/// What is known of a variable that has no type yet. Later kinds say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Any,
    /// The type of an expression that never finishes.
    Diverging,
    Int,
    Float,
}

#[derive(Clone, Debug)]
pub enum Slot {
    Open(Kind),
    Known(Type),
}

impl UnifyKey for Var {
    type Value = Slot;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Var {
        Var(index)
    }

    fn tag() -> &'static str {
        "type"
    }
}

impl UnifyValue for Slot {
    type Error = NoError;

    fn unify_values(left: &Slot, right: &Slot) -> Result<Slot, NoError> {
        Ok(match (left, right) {
            (Slot::Open(left), Slot::Open(right)) => Slot::Open(*left.max(right)),
            (known @ Slot::Known(_), _) | (_, known) => known.clone(),
        })
    }
}

/// The most parts that a type may have.
pub const MAX_TYPE_SIZE: usize = 256;

#[derive(Default)]
pub struct Table(InPlaceUnificationTable<Var>);

impl Table {
    pub fn fresh(&mut self, kind: Kind) -> Type {
        Type::Var(self.0.new_key(Slot::Open(kind)))
    }

    pub fn any(&mut self) -> Type {
        self.fresh(Kind::Any)
    }

    pub fn var_count(&self) -> usize {
        self.0.len()
    }

    /// What a variable is known to be.
    pub fn shallow(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Var(var) if let Slot::Known(known) = self.0.probe_value(*var) => known,
            _ => ty.clone(),
        }
    }

    /// The outermost constructor, with its arguments, if it is known.
    pub fn shape(&mut self, ty: &Type) -> Option<(Head, Rc<[Type]>)> {
        match self.shallow(ty) {
            Type::Var(_) => None,
            Type::Of(head, args) => Some((head, args)),
            Type::Param(actual, _) => self.shape(&actual),
        }
    }

    pub fn head(&mut self, ty: &Type) -> Option<Head> {
        Some(self.shape(ty)?.0)
    }

    /// `None` if the type is no open variable.
    pub fn kind(&mut self, ty: &Type) -> Option<Kind> {
        match ty {
            Type::Var(var) if let Slot::Open(kind) = self.0.probe_value(*var) => Some(kind),
            _ => None,
        }
    }

    /// Nothing at all is known of the type.
    pub fn is_unknown(&mut self, ty: &Type) -> bool {
        matches!(self.kind(ty), Some(Kind::Any | Kind::Diverging))
    }

    pub fn is_integer(&mut self, ty: &Type) -> bool {
        self.kind(ty) == Some(Kind::Int) || matches!(self.head(ty), Some(Head::Int(_) | Head::Exact))
    }

    pub fn is_float(&mut self, ty: &Type) -> bool {
        self.kind(ty) == Some(Kind::Float) || matches!(self.head(ty), Some(Head::Float(_)))
    }

    pub fn is_scalar(&mut self, ty: &Type) -> bool {
        self.is_integer(ty) || self.is_float(ty) || matches!(self.head(ty), Some(Head::Bool | Head::Char))
    }

    pub fn is_unsized(&mut self, ty: &Type) -> bool {
        matches!(self.head(ty), Some(Head::Slice | Head::Str))
    }

    pub fn pointee(&mut self, ty: &Type) -> Option<(Mutability, Type)> {
        let (Head::Ref(mutability), args) = self.shape(ty)? else { return None };
        Some((mutability, args[0].clone()))
    }

    /// The type behind all references.
    pub fn peeled(&mut self, ty: &Type) -> Type {
        self.pointee(ty).map_or_else(|| ty.clone(), |(_, pointee)| self.peeled(&pointee))
    }

    /// The element type of an array, slice or `Vec`.
    pub fn element(&mut self, ty: &Type) -> Option<Type> {
        let (Head::Array | Head::Slice | Head::Vec, args) = self.shape(ty)? else { return None };
        Some(args[0].clone())
    }

    pub fn snapshot(&mut self) -> Snapshot<InPlace<Var>> {
        self.0.snapshot()
    }

    pub fn close(&mut self, snapshot: Snapshot<InPlace<Var>>, keep: bool) {
        if keep { self.0.commit(snapshot) } else { self.0.rollback_to(snapshot) }
    }

    /// Makes two types the same, or changes nothing.
    pub fn unify(&mut self, left: &Type, right: &Type) -> bool {
        let snapshot = self.snapshot();
        let unified = self.equate(left, right);
        self.close(snapshot, unified);
        unified
    }

    pub fn can_unify(&mut self, left: &Type, right: &Type) -> bool {
        let snapshot = self.snapshot();
        let unified = self.equate(left, right);
        self.close(snapshot, false);
        unified
    }

    fn equate(&mut self, left: &Type, right: &Type) -> bool {
        match (self.shallow(left), self.shallow(right)) {
            (Type::Var(a), Type::Var(b)) => {
                let kinds = [self.kind(left), self.kind(right)];
                self.0.union(a, b);
                !(kinds.contains(&Some(Kind::Int)) && kinds.contains(&Some(Kind::Float)))
            }
            (Type::Var(var), known) | (known, Type::Var(var)) => self.bind(var, known),
            (Type::Param(actual, _), other) | (other, Type::Param(actual, _)) => self.equate(&actual, &other),
            (Type::Of(a, left), Type::Of(b, right)) => {
                a == b && left.len() == right.len() && left.iter().zip(right.iter()).all(|(a, b)| self.equate(a, b))
            }
        }
    }

    fn bind(&mut self, var: Var, ty: Type) -> bool {
        let fits = match self.kind(&Type::Var(var)) {
            Some(Kind::Int) => self.is_integer(&ty),
            Some(Kind::Float) => self.is_float(&ty),
            _ => !self.occurs(var, &ty),
        };
        if fits {
            self.0.union_value(var, Slot::Known(ty));
        }
        fits
    }

    fn occurs(&mut self, var: Var, ty: &Type) -> bool {
        match self.shallow(ty) {
            Type::Var(other) => self.0.unioned(var, other),
            Type::Of(_, args) => args.iter().any(|arg| self.occurs(var, arg)),
            Type::Param(..) => false,
        }
    }

    /// Gives the variables from the `first` on that nothing has settled the types that Rust gives them.
    pub fn fall_back(&mut self, first: usize, int: &Type) {
        for index in first..self.var_count() {
            let var = Type::Var(Var(index as u32));
            match self.kind(&var) {
                Some(Kind::Int) => self.equate(&var, int),
                Some(Kind::Float) => self.equate(&var, &Type::plain(Head::Float(FloatTy::F64))),
                Some(Kind::Diverging) => self.equate(&var, &Type::unit()),
                _ => continue,
            };
        }
    }

    /// The type with no variable or parameter in it, if all of it is known.
    pub fn ground(&mut self, ty: &Type) -> Option<Type> {
        let (head, args) = self.shape(ty)?;
        if args.is_empty() {
            return Some(Type::Of(head, args));
        }
        Some(Type::Of(head, args.iter().map(|arg| self.ground(arg)).collect::<Option<_>>()?))
    }

    pub fn is_too_large(&mut self, ty: &Type) -> bool {
        let mut waiting = vec![ty.clone()];
        for _ in 0..MAX_TYPE_SIZE {
            let Some(part) = waiting.pop() else { break };
            waiting.extend(self.shape(&part).iter().flat_map(|(_, args)| args.iter().cloned()));
        }
        !waiting.is_empty()
    }

    /// The type as Rust spells it.
    pub fn show(&mut self, items: &Items, ty: &Type) -> String {
        let Some((head, args)) = self.shape(ty) else {
            return match self.kind(ty) {
                Some(Kind::Int) => "{integer}".into(),
                Some(Kind::Float) => "{float}".into(),
                _ => "_".into(),
            };
        };
        let args: Vec<String> = args.iter().map(|arg| self.show(items, arg)).collect();
        let list = args.join(", ");
        match head {
            Head::Bool => "bool".into(),
            Head::Int(int) => int.to_string(),
            Head::Exact => "int".into(),
            Head::Float(FloatTy::F32) => "f32".into(),
            Head::Float(FloatTy::F64) => "f64".into(),
            Head::Char => "char".into(),
            Head::Str => "str".into(),
            Head::Tuple if args.len() == 1 => format!("({list},)"),
            Head::Tuple => format!("({list})"),
            Head::Array | Head::Slice => format!("[{}]", args.join("; ")),
            Head::Vec => format!("Vec<{list}>"),
            Head::Ref(Mutability::Shared) => format!("&{list}"),
            Head::Ref(Mutability::Mutable) => format!("&mut {list}"),
            Head::Adt(id) if args.is_empty() => items.adts[id.0].ident.to_string(),
            Head::Adt(id) => format!("{}<{list}>", items.adts[id.0].ident),
            Head::FnPtr => format!("fn({}) -> {}", args[..args.len() - 1].join(", "), args[args.len() - 1]),
            Head::Number(value) => value.to_string(),
            Head::Flag(value) => value.to_string(),
        }
    }
}
