//! The Rust in a unit that rustc compiles and we do not read, and what it may do there.
//!
//! What is proven of a private field or function rests on seeing every use of it. So this account is taken from the
//! tokens that rustc gets: whatever may hold code, and is not known to have been read, may do anything.

mod census;
mod reach;

pub use reach::{Reach, calls_a_macro, is_built_in_derive};

use crate::names::{Def, DefId, LIBRARY, Namespace, OWN, Res, ScopeId};
use crate::types::{Head, Ty};
use crate::world::World;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::rc::Rc;
use stipula_syntax::ast::Attribute;
use stipula_syntax::{Found, Name, Span, Token};

/// Some tokens that are not read.
pub struct Piece {
    pub scope: ScopeId,
    pub reach: Reach,
}

impl Piece {
    pub fn may_name(&self, world: &World, def: &Def) -> bool {
        self.reach.may_name(def.name()) && world.is_visible(def.visibility, self.scope)
    }
}

/// Makes the pieces of one unit or crate.
pub struct Unread<'w> {
    world: &'w World,
    /// Most units have no piece that needs them.
    given: OnceCell<GivenNames>,
}

#[derive(Default)]
struct GivenNames {
    /// Those that any `macro_rules!` defines.
    macros: FxHashSet<Name>,
    /// What each that a `use .. as` gives may stand for.
    aliases: FxHashMap<Name, Vec<Name>>,
}

impl GivenNames {
    fn of(world: &World) -> GivenNames {
        let mut given = GivenNames::default();
        let is_the_librarys = |first: &Token| crate::names::is_library_file(first.pos.file);
        for run in world.tokens.runs().iter().filter(|run| !run.tokens.first().is_some_and(is_the_librarys)) {
            let (mut is_import, mut last_name) = (false, "");
            for (at, token) in run.tokens.iter().enumerate() {
                let name_after = |skip: usize| run.tokens[at..].iter().skip(skip).find(|own| own.is_word());
                is_import = token.is("use") || is_import && !token.is(";");
                if token.is("macro_rules") {
                    given.macros.extend(name_after(2).map(|name| name.text));
                } else if let Some(alias) = (is_import && token.is("as")).then(|| name_after(1)).flatten() {
                    given.aliases.entry(alias.text).or_default().push(last_name);
                } else if token.is_name() {
                    last_name = token.text;
                }
            }
        }
        given
    }
}

impl<'w> Unread<'w> {
    pub fn of(world: &'w World) -> Unread<'w> {
        Unread { world, given: OnceCell::new() }
    }

    fn given(&self) -> &GivenNames {
        self.given.get_or_init(|| GivenNames::of(self.world))
    }

    /// The items that are left to Rust, and whatever else the census finds. It must be taken before any constant is
    /// evaluated, as that declares the items in it.
    pub fn all(&self, is_left: impl Fn(&Def) -> bool, is_for_a_scan: bool) -> Vec<Piece> {
        let (world, mut pieces, mut counted) = (self.world, Vec::new(), Vec::new());
        let defs = world.defs_of(OWN);
        for def in &defs {
            if is_left(def) {
                pieces.push(self.item(def));
                counted.push(def.item.bare);
            } else if is_for_a_scan && world.has_foreign_derive(def) && world.foreign_attribute(def).is_none() {
                // No C rests on a scan, which takes a `derive` to write only what its item names.
                let fields = def.variants().iter().flat_map(|variant| &variant.fields).map(|field| field.name);
                let reach = world.tokens.with(def.item.span, |tokens| Reach::of_all_named(tokens, fields));
                pieces.push(self.piece(def.scope, def.span(), reach));
                counted.push(def.item.span);
            } else if world.has_foreign_derive(def) {
                // It may be one of `std`'s under the name of another.
                pieces.push(Piece { scope: def.scope, reach: Reach::everything() });
            }
        }
        let strays = census::strays(world, &counted).into_iter();
        pieces.extend(strays.map(|(scope, at, reach)| self.piece(scope, at, reach)));
        // Of a generic constant, only the instances that the unit uses are evaluated.
        let is_generic = |def: &&Rc<Def>| {
            def.constant().is_some_and(|own| own.value.is_some()) && !is_left(def) && !world.params(def.id).is_empty()
        };
        for def in defs.iter().filter(is_generic) {
            let has_code = may_hold_code(world, &world.type_of(def.id), &mut FxHashSet::default());
            pieces.extend(has_code.then(|| Piece { scope: def.scope, reach: Reach::everything() }));
        }
        pieces.retain(|piece| !piece.reach.is_idle());
        pieces
    }

    pub fn item(&self, def: &Def) -> Piece {
        self.piece(def.scope, def.span(), self.world.tokens.with(def.item.bare, Reach::of))
    }

    fn piece(&self, scope: ScopeId, at: Span, mut reach: Reach) -> Piece {
        if self.may_use_other_macros(scope, &reach) {
            reach = Reach::everything();
        }
        if !reach.is_idle() {
            reach.follow(&self.given().aliases);
        }
        self.world.unread_macros.borrow_mut().extend(reach.called_macros().map(|name| (scope, name, at)));
        Piece { scope, reach }
    }

    /// Whether the unit gives another meaning to a name of `std`'s that the piece uses. If not, rustc must confirm that
    /// nothing outside does.
    fn may_use_other_macros(&self, scope: ScopeId, reach: &Reach) -> bool {
        let world = self.world;
        let is_other = |name: &Name| match world.in_scope(scope, name, Namespace::Macro) {
            None | Some(Res::Macro(Found::Builtin(_))) => false,
            Some(Res::Outside(home, path)) => home != LIBRARY || path.last() != Some(name),
            Some(_) => true,
        };
        let is_other_crate = |name: &Name| match world.in_scope(scope, name, Namespace::Type) {
            Some(Res::Module(module)) => world.scope(module).home != LIBRARY,
            // A glob may bring in a module that has the name of a crate which this one does not link.
            found => found.is_some() || ["alloc", "std"].contains(name) && world.may_be_shadowed(scope),
        };
        reach.macros.iter().any(is_other)
            || reach.called_macros().any(|name| self.given().macros.contains(name))
            || reach.crates.iter().any(is_other_crate)
    }
}

/// Whether a value may lead to a function. That of a generic parameter is the caller's to make.
fn may_hold_code(world: &World, ty: &Ty, seen: &mut FxHashSet<DefId>) -> bool {
    ty.any(&mut |part| match part.head {
        Head::FnPtr | Head::Dyn(..) | Head::Outside(_) | Head::Projection(_) => true,
        Head::Adt(id) if !world.def(id).is_library() && seen.insert(id) => {
            let mut fields = (0..world.def(id).variants().len()).flat_map(|variant| world.fields(id, variant).to_vec());
            fields.any(|field| may_hold_code(world, &field, seen))
        }
        _ => false,
    })
}

impl World {
    /// An attribute that is neither Rust's, a tool's nor ours. After a `derive` it may be that macro's, and inert.
    pub fn foreign_attribute<'a>(&self, def: &'a Def) -> Option<&'a Attribute> {
        let is_foreign = |attribute: &&Attribute| !attribute.ours && !reach::is_inert_attribute(attribute.name);
        def.item.attrs.iter().take_while(|attribute| attribute.name != "derive").find(is_foreign)
    }

    pub fn has_foreign_derive(&self, def: &Def) -> bool {
        let lists = def.item.attrs.iter().filter(|attribute| attribute.name == "derive");
        let mut entries = lists.flat_map(|list| list.entries(&self.tokens));
        entries.any(|(name, ..)| !is_built_in_derive(name) || !self.derives(def, name))
    }
}
