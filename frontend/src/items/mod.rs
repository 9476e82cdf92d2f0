//! What a unit and its imports declare, and what each name stands for. Nothing here knows types.

mod collect;
mod generics;
pub mod imports;
mod resolve;
pub mod standard;

pub use generics::{Generics, Param, Subject, impl_trait_name};
pub use resolve::Namespace;

use rustc_hash::FxHashMap;
use syn::Attribute;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);
    )*};
}
ids!(ScopeId AdtDeclId AliasId ConstDeclId FnDeclId ImplId TraitId);

#[derive(Default)]
pub struct Items<'a> {
    /// The first holds the items of `core`.
    pub scopes: Vec<Scope>,
    pub adts: Vec<AdtDecl<'a>>,
    pub aliases: Vec<Alias<'a>>,
    pub consts: Vec<ConstDecl<'a>>,
    pub functions: Vec<FnDecl<'a>>,
    pub impls: Vec<Impl<'a>>,
    pub traits: Vec<Trait<'a>>,
    /// One for each source.
    pub units: Vec<UnitScopes>,
    /// The scope of each module, and of each block that declares items, by the address of its node.
    pub scope_at: FxHashMap<usize, ScopeId>,
    /// The functions and constants of all `impl` blocks and traits, by name.
    pub members: FxHashMap<String, Vec<(Owner, Def)>>,
}

#[derive(Default)]
pub struct UnitScopes {
    /// The module around the unit.
    pub outer: ScopeId,
    /// The unit's own module; `outer` for a function or a block.
    pub top: ScopeId,
    pub hash: String,
    /// The index of the source of each unit that it imports, by the path to it from `top`.
    pub imports: Vec<(Vec<String>, usize)>,
}

/// A module, or a block with items.
#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    pub file: u32,
    pub path: Vec<String>,
    /// Code outside the unit can name what this scope makes public.
    pub exposed: bool,
    names: FxHashMap<(String, Namespace), (Def, Visibility)>,
    uses: Vec<Use>,
    /// Indices into `uses`. A glob is under `*`.
    uses_by_name: FxHashMap<String, Vec<usize>>,
}

struct Use {
    path: Vec<syn::Ident>,
    global: bool,
    visibility: Visibility,
}

/// The module within which a name can be used; `None` where that reaches beyond the unit.
type Visibility = Option<ScopeId>;

#[derive(Clone, Debug, PartialEq)]
pub enum Def {
    Module(ScopeId),
    Adt(AdtDeclId),
    Variant(AdtDeclId, usize),
    Alias(AliasId),
    Trait(TraitId),
    Fn(FnDeclId),
    Const(ConstDeclId),
    Primitive(&'static str),
    /// A path into `core`, `alloc` or `std`, without the crate, that `standard` does not declare.
    Std(Vec<String>),
    /// A path out of the unit, as seen from its `top`.
    Outside(Vec<String>),
    /// An item for which there is an error already.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Free,
    Foreign,
    Impl(ImplId),
    Trait(TraitId),
}

pub struct AdtDecl<'a> {
    pub scope: ScopeId,
    pub ident: &'a syn::Ident,
    pub attrs: &'a [Attribute],
    pub generics: Generics<'a>,
    pub derives: Vec<String>,
    pub is_enum: bool,
    pub exposed: bool,
    /// A struct has one.
    pub variants: Vec<VariantDecl<'a>>,
}

pub struct VariantDecl<'a> {
    pub name: String,
    pub attrs: &'a [Attribute],
    pub fields: &'a syn::Fields,
    pub field_names: Vec<String>,
    pub discriminant: Option<&'a syn::Expr>,
}

impl AdtDecl<'_> {
    pub fn is_fieldless_enum(&self) -> bool {
        self.is_enum && self.variants.iter().all(|variant| variant.fields.is_empty())
    }

    pub fn derives(&self, name: &str) -> bool {
        self.derives.iter().any(|derived| derived == name)
    }
}

pub struct Alias<'a> {
    pub scope: ScopeId,
    pub generics: Generics<'a>,
    pub ty: &'a syn::Type,
}

/// A `const` or a `static`.
pub struct ConstDecl<'a> {
    pub scope: ScopeId,
    pub owner: Owner,
    pub ident: &'a syn::Ident,
    pub attrs: &'a [Attribute],
    pub ty: &'a syn::Type,
    pub value: Option<&'a syn::Expr>,
    pub exposed: bool,
}

pub struct FnDecl<'a> {
    pub scope: ScopeId,
    pub owner: Owner,
    pub name: String,
    pub attrs: &'a [Attribute],
    pub sig: &'a syn::Signature,
    pub generics: Generics<'a>,
    pub body: Option<&'a syn::Block>,
    /// It is `pub` in any degree, or belongs to a trait.
    pub public: bool,
    /// Code outside the unit can name it.
    pub exposed: bool,
    pub spec: bool,
}

pub struct Impl<'a> {
    pub scope: ScopeId,
    pub node: &'a syn::ItemImpl,
    pub generics: Generics<'a>,
    /// `None` also for a trait from outside the unit, whose methods count as the type's own.
    pub of_trait: Option<TraitId>,
    pub members: Vec<(String, Def)>,
    pub types: Vec<(String, &'a syn::Type)>,
}

pub struct Trait<'a> {
    pub scope: ScopeId,
    pub name: String,
    /// The first parameter is `Self`, and the supertraits are its bounds.
    pub generics: Generics<'a>,
    pub members: Vec<(String, Def)>,
    pub types: Vec<(String, &'a syn::TraitItemType)>,
    pub impls: Vec<ImplId>,
}

/// The entry of this name in a list of members.
pub fn member<'a, T>(members: &'a [(String, T)], name: &str) -> Option<&'a T> {
    members.iter().find(|(own, _)| own == name).map(|(_, member)| member)
}

impl<'a> Items<'a> {
    pub fn file(&self, scope: ScopeId) -> u32 {
        self.scopes[scope.0].file
    }

    /// Whether the scope is part of the unit that is being compiled.
    pub fn is_own(&self, scope: ScopeId) -> bool {
        scope != standard::CORE && self.file(scope) == 0
    }

    pub fn generics_of(&self, owner: Owner) -> Option<&Generics<'a>> {
        match owner {
            Owner::Impl(id) => Some(&self.impls[id.0].generics),
            Owner::Trait(id) => Some(&self.traits[id.0].generics),
            Owner::Free | Owner::Foreign => None,
        }
    }

    /// How many generic parameters the `impl` block or trait has.
    pub fn param_count(&self, owner: Owner) -> usize {
        self.generics_of(owner).map_or(0, |generics| generics.params.len())
    }

    pub fn is_generic(&self, function: FnDeclId) -> bool {
        let decl = &self.functions[function.0];
        self.param_count(decl.owner) + decl.generics.params.len() > 0
    }

    /// The scope and those around it whose names it sees.
    fn lexical(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let outer = |scope: &ScopeId| self.scopes[scope.0].parent.filter(|_| self.scopes[scope.0].is_block);
        std::iter::successors(Some(scope), outer)
    }

    fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.lexical(scope).last().unwrap_or(scope)
    }

    fn parent_module(&self, module: ScopeId) -> Option<ScopeId> {
        self.scopes[module.0].parent.map(|parent| self.module_of(parent))
    }
}
