//! Types as Rust has them, with generic parameters, and the signatures of items.

mod bounds;
mod show;
mod signatures;
mod written;

pub use show::angled;
pub use signatures::Signatures;
pub use written::{GHOST_IN_RUST, Omitted, Written};

use crate::log::Reported;
use crate::names::DefId;
use crate::tree::BodyId;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;
use stipula_ir::{FloatTy, IntTy, Mutability};
use stipula_syntax::{Name, Span};

/// The most parts that one type may have.
pub const MAX_TYPE_SIZE: u32 = 1024;

/// A type, or the argument of a const parameter.
#[derive(Clone, Debug)]
pub struct Ty(Rc<Node>);

#[derive(Debug)]
pub struct Node {
    pub head: Head,
    pub args: Vec<Ty>,
    /// How many parts it has.
    pub size: u32,
    flags: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Bool,
    Char,
    Str,
    Never,
    Int(IntTy),
    /// The unbounded `int` of clauses.
    Exact,
    Float(FloatTy),
    Tuple,
    /// Its element and its length.
    Array,
    Slice,
    Ref(Mutability),
    Pointer(Mutability),
    /// Its parameters, then its result.
    FnPtr,
    Adt(DefId),
    /// The type of one function, with its generic arguments.
    FnItem(DefId),
    /// The type of the function that makes a tuple struct, or a variant.
    Constructor(DefId, usize),
    /// The generic arguments of the body that has it, then its signature as a `fn` pointer.
    Closure(BodyId, usize),
    /// By the item that declares it, and its index among all that are in scope there.
    Param(DefId, usize),
    /// An associated type, with the arguments of its trait and then its own.
    Projection(DefId),
    /// An `impl Trait` in the result of this function.
    Opaque(DefId, Span),
    /// Its trait, and the names of its auto traits, sorted and with spaces between. It has the trait's arguments after
    /// `Self`, then its associated types.
    Dyn(Option<DefId>, Name),
    /// A type of which we know nothing but this path.
    Outside(Name),
    /// In an instance of the library's code: the body of a `for`, which it calls as it would a closure.
    Round(usize),
    /// Not inferred yet.
    Var(u32),
    Number(i128),
    Flag(bool),
    Error(Reported),
}

const HAS_VAR: u8 = 1;
const HAS_PARAM: u8 = 2;
const HAS_ALIAS: u8 = 4;
const HAS_ERROR: u8 = 8;

impl Deref for Ty {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Ty) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.head == other.0.head && self.0.args == other.0.args
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.head.hash(state);
        self.0.args.iter().for_each(|arg| arg.hash(state));
    }
}

impl Ty {
    pub fn new(head: Head, args: Vec<Ty>) -> Ty {
        let mut flags = match head {
            Head::Var(_) => HAS_VAR,
            Head::Param(..) => HAS_PARAM,
            Head::Projection(_) | Head::Opaque(..) => HAS_ALIAS,
            Head::Error(_) => HAS_ERROR,
            _ => 0,
        };
        let mut size = 1u32;
        for arg in &args {
            (flags, size) = (flags | arg.0.flags, size.saturating_add(arg.0.size));
        }
        Ty(Rc::new(Node { head, args, size, flags }))
    }

    pub fn plain(head: Head) -> Ty {
        Ty::new(head, Vec::new())
    }

    pub fn unit() -> Ty {
        Ty::plain(Head::Tuple)
    }

    pub fn bool() -> Ty {
        Ty::plain(Head::Bool)
    }

    pub fn int(int: IntTy) -> Ty {
        Ty::plain(Head::Int(int))
    }

    pub fn error(reported: Reported) -> Ty {
        Ty::plain(Head::Error(reported))
    }

    pub fn borrowed(&self, mutability: Mutability) -> Ty {
        Ty::new(Head::Ref(mutability), vec![self.clone()])
    }

    pub fn slice(&self) -> Ty {
        Ty::new(Head::Slice, vec![self.clone()])
    }

    pub fn array(&self, len: Ty) -> Ty {
        Ty::new(Head::Array, vec![self.clone(), len])
    }

    pub fn is_unit(&self) -> bool {
        self.head == Head::Tuple && self.args.is_empty()
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.head, Head::Int(_) | Head::Exact)
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.head, Head::Int(_) | Head::Exact | Head::Float(_) | Head::Bool | Head::Char)
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self.head, Head::Str | Head::Slice | Head::Dyn(..))
    }

    pub fn pointee(&self) -> Option<(Mutability, &Ty)> {
        if let Head::Ref(mutability) = self.head { Some((mutability, &self.args[0])) } else { None }
    }

    /// What all its references lead to.
    pub fn peeled(&self) -> &Ty {
        self.pointee().map_or(self, |(_, pointee)| pointee.peeled())
    }

    pub fn adt(&self) -> Option<DefId> {
        if let Head::Adt(id) = self.head { Some(id) } else { None }
    }

    pub fn has_vars(&self) -> bool {
        self.flags & HAS_VAR != 0
    }

    pub fn has_params(&self) -> bool {
        self.flags & HAS_PARAM != 0
    }

    /// Whether an associated or opaque type is in it.
    pub fn has_aliases(&self) -> bool {
        self.flags & HAS_ALIAS != 0
    }

    /// The error that it comes of, if it does.
    pub fn failure(&self) -> Option<Reported> {
        match self.head {
            _ if self.flags & HAS_ERROR == 0 => None,
            Head::Error(reported) => Some(reported),
            _ => self.args.iter().find_map(Ty::failure),
        }
    }

    pub fn any(&self, test: &mut dyn FnMut(&Ty) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    pub fn map_args(&self, change: &mut dyn FnMut(&Ty) -> Ty) -> Ty {
        Ty::new(self.head, self.args.iter().map(change).collect())
    }

    /// With `args` in place of the generic parameters.
    pub fn subst(&self, args: &[Ty]) -> Ty {
        match self.head {
            _ if !self.has_params() => self.clone(),
            Head::Param(_, index) => args.get(index).unwrap_or(self).clone(),
            _ => self.map_args(&mut |arg| arg.subst(args)),
        }
    }

    /// A number that differs between types, as a rule.
    pub fn digest(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self)
    }
}

pub fn subst_all(types: &[Ty], args: &[Ty]) -> Vec<Ty> {
    types.iter().map(|ty| ty.subst(args)).collect()
}

/// A trait with its arguments, of which `Self` is the first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub def: DefId,
    pub args: Vec<Ty>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Implements(TraitRef),
    /// An associated type is the second type.
    Equals(Ty, Ty),
    Sized(Ty),
}

impl TraitRef {
    pub fn subst(&self, args: &[Ty]) -> TraitRef {
        TraitRef { def: self.def, args: subst_all(&self.args, args) }
    }
}

impl Predicate {
    pub fn map(&self, change: &mut dyn FnMut(&Ty) -> Ty) -> Predicate {
        match self {
            Predicate::Implements(of) => {
                Predicate::Implements(TraitRef { def: of.def, args: of.args.iter().map(change).collect() })
            }
            Predicate::Equals(projection, ty) => Predicate::Equals(projection.map_args(change), change(ty)),
            Predicate::Sized(ty) => Predicate::Sized(change(ty)),
        }
    }

    pub fn subst(&self, args: &[Ty]) -> Predicate {
        self.map(&mut |ty| ty.subst(args))
    }

    pub fn types(&self) -> Vec<&Ty> {
        match self {
            Predicate::Implements(of) => of.args.iter().collect(),
            Predicate::Equals(projection, ty) => vec![projection, ty],
            Predicate::Sized(ty) => vec![ty],
        }
    }
}
