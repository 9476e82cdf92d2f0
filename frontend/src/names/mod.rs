//! Name resolution: the items of a program, the scopes that hold them, and what each path means.
//!
//! A program is made of *homes*: the library, each unit, and the crates that are read from their files. A module is
//! parsed when a name is first looked up in it, so what a unit does not use costs it nothing.

mod collect;
mod directory;
mod files;
mod library;
mod links;
mod lookup;
mod outside;
mod traits;

pub use files::{SourceFile, joined};
pub use library::{LIBRARY, is_library_file, library_file};
pub use lookup::{PRIMITIVES, Partial};

use crate::input::{Links, OuterPath, Package, Settings};
use crate::log::{Log, Reported};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use stipula_ir::{Cfg, Diagnostic, Pos};
use stipula_syntax::ast::{self, Item, ItemKind};
use stipula_syntax::{Found, MacroScope, Name, Span, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HomeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

/// What a name or a path means.
#[derive(Clone, Debug)]
pub enum Res {
    Module(ScopeId),
    Def(DefId),
    /// Of an enum, by its index.
    Variant(DefId, usize),
    /// One of an item's own generic parameters, by its index among those.
    Param(DefId, usize),
    /// `Self` in this `impl`, trait, struct or enum.
    SelfType(DefId),
    Primitive(Name),
    Macro(Found),
    /// A path that leaves what we have read, as it is written in the top module of this home.
    Outside(HomeId, Rc<[Name]>),
    Failed(Reported),
}

pub struct Def {
    pub id: DefId,
    pub item: Item,
    /// The `impl`, trait or `extern` block that it is a member of.
    pub parent: Option<DefId>,
    /// The module or block that declares it, or its parent.
    pub scope: ScopeId,
    /// Has its generic parameters.
    pub inner: ScopeId,
    pub home: HomeId,
    pub visibility: Visibility,
    /// It stays Rust, and its code is not read: a test, or an `impl` of a formatting trait.
    pub is_aside: Cell<bool>,
    pub members: OnceCell<Vec<DefId>>,
    body: OnceCell<Result<Rc<ast::Block>, Reported>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Public,
    Within(ScopeId),
    /// In some module around this unit.
    Crate(HomeId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScopeKind {
    Module,
    Block,
    Generics(DefId),
    /// The module or block in which a unit stands, of which we know the unit's own items alone.
    Outer,
}

pub struct Scope {
    pub id: ScopeId,
    pub kind: ScopeKind,
    /// For a module, where it is declared.
    pub parent: Option<ScopeId>,
    pub home: HomeId,
    /// The names of the modules around it, and its own.
    pub path: Vec<Name>,
    /// A module's item, unless it is the root of a crate.
    pub def: OnceCell<DefId>,
    /// It is in a crate's files, and is a unit of its own.
    pub is_unit: Cell<bool>,
    /// What its braces or its file hold.
    pub contents: Cell<Span>,
    declared: RefCell<FxHashMap<(Name, Namespace), (Res, Visibility)>>,
    imports: RefCell<FxHashMap<Name, Vec<Rc<Use>>>>,
    globs: RefCell<Vec<Rc<Use>>>,
    /// The names that imports for tests give, which we do not follow. `None` is for a glob.
    for_tests: RefCell<Vec<Option<Name>>>,
    unread: RefCell<Option<files::Unread>>,
    /// Where the files of its modules are.
    folder: RefCell<files::Folder>,
    /// The macros that its text has defined so far, or in all.
    macros: RefCell<MacroScope>,
    traits: OnceCell<Rc<traits::InScope>>,
}

/// One leaf of a `use`, or an `extern crate`.
pub struct Use {
    pub import: ast::Import,
    pub scope: ScopeId,
    pub visibility: Visibility,
    /// The whole item, with its attributes.
    pub item: Span,
    pub is_used: Cell<bool>,
    is_extern_crate: bool,
    macros: MacroScope,
    /// By namespace.
    targets: [RefCell<Option<Res>>; 3],
    is_resolving: [Cell<bool>; 3],
}

pub struct Home {
    pub id: HomeId,
    pub kind: HomeKind,
    /// The scope that `crate` names. For a unit, the `Outer` one.
    pub root: ScopeId,
    cfg: Cfg,
    /// The crates that `extern crate` adds to those that any path may start with, and whether their macros come too.
    externs: RefCell<Vec<(Name, Name, bool)>>,
}

pub enum HomeKind {
    Library,
    Unit(Box<UnitHome>),
    /// With whether its code is read, or only its declarations.
    Package(Package, bool),
}

pub struct UnitHome {
    pub hash: String,
    pub crate_hash: String,
    /// As in `Import`.
    pub library: String,
    /// Its number as a source.
    pub file: u32,
    /// Its options say so, and then it may have no C.
    pub runs_as_rust: bool,
    /// The home that each of `links.uses` leads to.
    pub used: RefCell<Vec<(OuterPath, HomeId)>>,
    pub links: RefCell<Links>,
    /// Its module, if that is all it is.
    pub module: Cell<Option<ScopeId>>,
    /// The same place in the crate's files.
    twin: OnceCell<Option<ScopeId>>,
}

pub struct Names {
    pub tokens: Tokens,
    pub log: Log,
    pub settings: Settings,
    pub files: RefCell<Vec<SourceFile>>,
    defs: RefCell<Vec<Rc<Def>>>,
    scopes: RefCell<Vec<Rc<Scope>>>,
    homes: RefCell<Vec<Rc<Home>>>,
    /// The scope of each block that has items.
    blocks: RefCell<FxHashMap<Span, ScopeId>>,
    impls: traits::Impls,
    /// Each `cfg` condition of the unit, with the value that we gave it.
    pub conditions: RefCell<Vec<(Span, bool)>>,
    /// Each name in the unit that we took from Rust's prelude: where, and the path that we took it to mean.
    pub assumed: RefCell<Vec<(ScopeId, ast::Ident, Res)>>,
    /// What the paths that leave the unit have led to, each as it is written at the unit's top.
    pub outside_items: RefCell<FxHashMap<(Vec<Name>, Namespace), Res>>,
    /// Each macro that we took to be `std`'s, in an item that we do not read. Only inferred invariants rest on that.
    pub unread_macros: RefCell<Vec<(ScopeId, Name, Span)>>,
    /// The own unit's calls of macros that a path has led to, each by the place before its `!`.
    pub known_calls: RefCell<FxHashSet<Span>>,
    /// The own unit's `macro_rules!` items.
    pub macro_items: RefCell<Vec<Span>>,
    /// The inner attributes of the own unit, which are its options.
    pub inner_attributes: RefCell<Vec<ast::Attribute>>,
    /// How many tokens macros have written.
    expanded: Cell<usize>,
    /// Globs may lead round in a circle, so each is followed once for a name.
    following: RefCell<Vec<(ScopeId, Name)>>,
    lang: RefCell<FxHashMap<Name, DefId>>,
}

/// The home of the unit or the crate that is being read.
pub const OWN: HomeId = HomeId(1);

impl Names {
    pub fn new(settings: Settings) -> Names {
        let (tokens, log, files, defs, scopes, homes, blocks, impls) = Default::default();
        let (conditions, assumed, unread_macros, known_calls, macro_items, inner_attributes, expanded, following, lang) =
            Default::default();
        let names = Names {
            tokens,
            log,
            settings,
            files,
            defs,
            scopes,
            homes,
            blocks,
            impls,
            conditions,
            assumed,
            outside_items: Default::default(),
            unread_macros,
            known_calls,
            macro_items,
            inner_attributes,
            expanded,
            following,
            lang,
        };
        names.add_library();
        names
    }

    pub fn def(&self, id: DefId) -> Rc<Def> {
        self.defs.borrow()[id.0 as usize].clone()
    }

    pub fn scope(&self, id: ScopeId) -> Rc<Scope> {
        self.scopes.borrow()[id.0 as usize].clone()
    }

    pub fn home(&self, id: HomeId) -> Rc<Home> {
        self.homes.borrow()[id.0 as usize].clone()
    }

    pub fn homes(&self) -> Vec<Rc<Home>> {
        self.homes.borrow().clone()
    }

    /// The items of a home that have been read, in the order of their text.
    pub fn defs_of(&self, home: HomeId) -> Vec<Rc<Def>> {
        let mut defs: Vec<Rc<Def>> = self.defs.borrow().iter().filter(|def| def.home == home).cloned().collect();
        defs.sort_by_cached_key(|def| self.pos(def.item.ident.span));
        defs
    }

    pub fn scopes_of(&self, home: HomeId) -> Vec<Rc<Scope>> {
        self.scopes.borrow().iter().filter(|scope| scope.home == home).cloned().collect()
    }

    pub fn is_own_file(&self, number: u32) -> bool {
        self.files.borrow().get(number as usize).is_some_and(|file| file.home == OWN)
    }

    pub fn pos(&self, span: Span) -> Pos {
        self.tokens.pos(span)
    }

    pub fn fail(
        &self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        self.log.report(Diagnostic::error(code, self.pos(span), message).help(help))
    }

    /// A scope and those around it, up to the first module.
    pub fn lexical(&self, from: ScopeId) -> impl Iterator<Item = Rc<Scope>> {
        let outer =
            |scope: &Rc<Scope>| scope.parent.filter(|_| scope.kind != ScopeKind::Module).map(|id| self.scope(id));
        std::iter::successors(Some(self.scope(from)), outer)
    }

    /// A scope and all those around it.
    pub fn ancestors(&self, from: ScopeId) -> impl Iterator<Item = Rc<Scope>> {
        std::iter::successors(Some(self.scope(from)), |scope| scope.parent.map(|id| self.scope(id)))
    }

    /// The module that a scope is in, or the one around its unit.
    pub fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.lexical(scope).last().map_or(scope, |module| module.id)
    }

    pub fn is_visible(&self, visibility: Visibility, from: ScopeId) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Within(module) => self.ancestors(from).any(|scope| scope.id == module),
            Visibility::Crate(home) => {
                let (own, other) = (self.home(home), self.home(self.scope(from).home));
                own.unit().zip(other.unit()).is_some_and(|(own, other)| own.crate_hash == other.crate_hash)
            }
        }
    }

    /// The member of an `impl` or trait that has this name, and is a type or else a value.
    pub fn member(&self, owner: DefId, name: Name, is_type: bool) -> Option<DefId> {
        let (owner, defs) = (self.def(owner), self.defs.borrow());
        let fits = |id: &&DefId| {
            let item = &defs[id.0 as usize].item;
            item.ident.name == name && matches!(item.kind, ItemKind::Type { .. }) == is_type
        };
        owner.members.get()?.iter().find(fits).copied()
    }

    fn has_stipula_attribute(&self, item: &Item) -> bool {
        let is_contracts = |attribute: &ast::Attribute| {
            let path = Span { hi: attribute.input.lo, ..attribute.meta };
            self.tokens.token(path.last()).is_some_and(|last| last.is("contracts"))
        };
        item.attrs.iter().any(is_contracts)
    }
}

impl Home {
    pub fn unit(&self) -> Option<&UnitHome> {
        if let HomeKind::Unit(unit) = &self.kind { Some(unit) } else { None }
    }

    /// Only its declarations are read: its code is Rust that we know nothing of.
    pub fn is_outside(&self) -> bool {
        matches!(self.kind, HomeKind::Package(_, false))
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.cfg.iter().any(|(own, _)| own == name)
    }
}

impl Def {
    pub fn name(&self) -> Name {
        self.item.ident.name
    }

    pub fn span(&self) -> Span {
        self.item.ident.span
    }

    pub fn function(&self) -> Option<&ast::Function> {
        if let ItemKind::Fn(function) = &self.item.kind { Some(function) } else { None }
    }

    pub fn implementation(&self) -> Option<&ast::Impl> {
        if let ItemKind::Impl(block) = &self.item.kind { Some(block) } else { None }
    }

    pub fn constant(&self) -> Option<&ast::Constant> {
        if let ItemKind::Const(constant) = &self.item.kind { Some(constant) } else { None }
    }

    /// None unless it is a struct, an enum or a union.
    pub fn variants(&self) -> &[ast::Variant] {
        if let ItemKind::Adt(_, _, variants) = &self.item.kind { variants } else { &[] }
    }

    pub fn adt_kind(&self) -> Option<ast::AdtKind> {
        if let ItemKind::Adt(kind, ..) = &self.item.kind { Some(*kind) } else { None }
    }

    pub fn is_enum(&self) -> bool {
        self.adt_kind() == Some(ast::AdtKind::Enum)
    }

    pub fn is_trait(&self) -> bool {
        matches!(self.item.kind, ItemKind::Trait { .. })
    }

    pub fn has_lifetimes(&self) -> bool {
        self.item.generics().is_some_and(|generics| generics.lifetimes > 0)
    }

    pub fn is_library(&self) -> bool {
        self.home == LIBRARY
    }

    /// Whether it is an item of the library with this attribute, which only the library has.
    pub fn is_marked(&self, name: &str) -> bool {
        self.is_library() && self.item.attribute(name).is_some()
    }

    pub fn members(&self) -> &[DefId] {
        self.members.get().map_or(&[], Vec::as_slice)
    }
}

impl Scope {
    pub fn uses(&self) -> Vec<Rc<Use>> {
        let mut uses: Vec<Rc<Use>> =
            self.imports.borrow().values().flatten().chain(&*self.globs.borrow()).cloned().collect();
        uses.sort_by_key(|leaf| leaf.import.span);
        uses
    }
}

impl Res {
    /// Whether both mean one thing.
    pub fn is(&self, other: &Res) -> bool {
        match (self, other) {
            (Res::Module(a), Res::Module(b)) => a == b,
            (Res::Def(a), Res::Def(b)) | (Res::SelfType(a), Res::SelfType(b)) => a == b,
            (Res::Variant(a, i), Res::Variant(b, j)) | (Res::Param(a, i), Res::Param(b, j)) => (a, i) == (b, j),
            (Res::Primitive(a), Res::Primitive(b)) => a == b,
            (Res::Macro(Found::Builtin(a)), Res::Macro(Found::Builtin(b))) => a == b,
            (Res::Macro(Found::Rules(a)), Res::Macro(Found::Rules(b))) => Rc::ptr_eq(a, b),
            (Res::Outside(a, first), Res::Outside(b, second)) => a == b && first == second,
            _ => false,
        }
    }
}
