//! Paths and types, as Rust can name them at one place in the unit.

use crate::Context;
use crate::text::{ident, list, primitive};
use std::cell::Cell;
use stipula_frontend::World;
use stipula_frontend::names::{Def, DefId, Namespace, OWN, Res, ScopeId, ScopeKind, Visibility};
use stipula_frontend::types::{Head, Ty};
use stipula_syntax::Span;

/// The modules of the library that `core` lacks.
const ALLOC_MODULES: [&str; 5] = ["vec", "boxed", "string", "collections", "rc"];

/// One more bound of a `dyn`.
fn auto_trait(name: &str) -> String {
    format!(" + ::core::{}::{name}", if name.ends_with("UnwindSafe") { "panic" } else { "marker" })
}

pub struct Namer<'a> {
    world: &'a World,
    pub scope: ScopeId,
    /// Something has been named by way of `__alloc`.
    pub needs_alloc: Cell<bool>,
    /// A type had a part that has no name here.
    has_holes: Cell<bool>,
    names_objects: Cell<bool>,
}

impl<'a> Namer<'a> {
    pub const ALLOC: &'static str = "#[allow(unused_extern_crates)] extern crate alloc as __alloc;";

    pub fn new(context: Context<'a>, scope: ScopeId) -> Namer<'a> {
        Namer::of(context.world, scope)
    }

    pub fn of(world: &'a World, scope: ScopeId) -> Namer<'a> {
        Namer {
            world,
            scope,
            needs_alloc: Cell::new(false),
            has_holes: Cell::new(false),
            names_objects: Cell::new(false),
        }
    }

    /// What the block around the names so far must declare.
    pub fn preamble(&self) -> String {
        if self.needs_alloc.get() { Namer::ALLOC.to_owned() } else { String::new() }
    }

    /// The path of an item that is no member of another.
    pub fn path(&self, id: DefId) -> Option<String> {
        let (world, def) = (self.world, self.world.def(id));
        let namespace =
            if def.function().is_some() || def.constant().is_some() { Namespace::Value } else { Namespace::Type };
        let names = match def.home {
            _ if def.is_library() => self.in_library(&def)?,
            OWN if let Some(names) = self.in_own_unit(&def) => names,
            _ if world.in_scope(self.scope, def.name(), namespace).is_some_and(|found| found.is(&Res::Def(id))) => {
                vec![def.name().to_owned()]
            }
            _ => self.in_other_unit(&def)?,
        };
        Some(names.iter().map(|name| ident(name)).collect::<Vec<_>>().join("::"))
    }

    fn in_library(&self, def: &Def) -> Option<Vec<String>> {
        let modules = Some(self.world.public_path(def.scope))
            .filter(|modules| def.visibility == Visibility::Public && !modules.is_empty())?;
        let is_of_alloc = ALLOC_MODULES.contains(&modules[0]) || matches!(def.name(), "ToOwned" | "Cow");
        self.needs_alloc.set(self.needs_alloc.get() || is_of_alloc);
        let start: &[&str] = match modules[0] {
            _ if is_of_alloc => &["__alloc"],
            "stipula" => &[""],
            module if module == "io" || def.is_marked("of_std") => &["", "std"],
            _ => &["", "core"],
        };
        Some(start.iter().chain(&modules).chain([&def.name()]).map(|name| (*name).to_owned()).collect())
    }

    /// `self`, or as many `super`s as lead up to a module.
    fn up_to(&self, module: ScopeId) -> Vec<String> {
        let between = self
            .world
            .ancestors(self.scope)
            .take_while(|scope| scope.id != module)
            .filter(|scope| scope.kind == ScopeKind::Module);
        Some(between.map(|_| "super".to_owned()).collect::<Vec<_>>())
            .filter(|ups| !ups.is_empty())
            .unwrap_or_else(|| vec!["self".to_owned()])
    }

    /// By way of the modules, which no name can hide.
    fn in_own_unit(&self, def: &Def) -> Option<Vec<String>> {
        let (world, mut down) = (self.world, vec![def.name().to_owned()]);
        world.is_visible(def.visibility, self.scope).then_some(())?;
        for scope in world.ancestors(def.scope) {
            let module = scope.def.get().filter(|_| scope.kind == ScopeKind::Module).map(|id| world.def(*id))?;
            if world.ancestors(self.scope).any(|around| around.id == scope.id) {
                return Some(self.up_to(scope.id).into_iter().chain(down.into_iter().rev()).collect());
            }
            down.push(world.is_visible(module.visibility, self.scope).then(|| module.name().to_owned())?);
        }
        None
    }

    fn in_other_unit(&self, def: &Def) -> Option<Vec<String>> {
        let (world, own) = (self.world, self.world.home(OWN));
        let used = own.unit()?.used.borrow();
        let (link, _) = used.iter().find(|(_, home)| *home == def.home && def.home != OWN)?;
        let inside = world
            .reachable(def.home)
            .remove(&def.id)
            .filter(|path| !path.is_empty() && world.is_visible(def.visibility, self.scope))?;
        let top = world.unit_module(OWN).unwrap_or(own.root);
        let start = match link[0].as_str() {
            "super" => [self.up_to(top), link.clone()].concat(),
            "self" => [&self.up_to(top), &link[1..]].concat(),
            "" | "crate" => link.clone(),
            _ => Some(link.clone()).filter(|_| {
                world.in_scope(self.scope, stipula_syntax::intern(&link[0]), Namespace::Type).is_none()
                    && world.module_of(self.scope) == top
            })?,
        };
        Some(start.into_iter().chain(inside[1..].iter().map(|name| (*name).to_owned())).collect())
    }

    /// With `_` for each part that has no name here, or whose lifetimes we do not know.
    pub fn ty(&self, ty: &Ty) -> String {
        let hole = || {
            self.has_holes.set(true);
            "_".to_owned()
        };
        self.world.spell(ty, &mut |part| match part.head {
            _ if part.is_scalar() || part.head == Head::Str => Some(primitive(self.world.show(part))),
            Head::Tuple | Head::Array | Head::Slice | Head::Ref(_) | Head::Number(_) | Head::Flag(_) => None,
            Head::Adt(id) if self.world.is_lang(id, "Ghost") => Some(stipula_frontend::types::GHOST_IN_RUST.to_owned()),
            Head::Adt(id) => Some(self.path(id).map_or_else(hole, |path| path + &self.args(id, &part.args, 0, ""))),
            Head::Dyn(Some(id), autos)
                if self.names_objects.get() && part.args.is_empty() && !self.world.def(id).has_lifetimes() =>
            {
                let autos: String = autos.split_whitespace().map(auto_trait).collect();
                Some(self.path(id).map_or_else(hole, |path| format!("(dyn {path}{autos} + '_)")))
            }
            Head::Param(owner, index) => {
                let param = &self.world.params(owner)[index];
                let found = self.world.in_scope(
                    self.scope,
                    param.name,
                    if param.is_const { Namespace::Value } else { Namespace::Type },
                );
                let is_it = matches!(found, Some(Res::Param(other, _) | Res::SelfType(other)) if other == owner);
                Some(if is_it { ident(param.name) } else { hole() })
            }
            _ => Some(hole()),
        })
    }

    /// The generic arguments of an item from the one at `first` on, in `<..>` after `start`, if there are any.
    pub fn args(&self, id: DefId, args: &[Ty], first: usize, start: &str) -> String {
        let each = |(index, arg): (usize, &Ty)| match arg.head {
            Head::Number(code) if self.world.const_param_type(id, index).head == Head::Char => {
                format!("'\\u{{{code:x}}}'")
            }
            // What is expected of `Box::new([..])` reaches the elements only while the array could still be a slice.
            Head::Array if Namer::of(self.world, self.scope).exactly(arg).is_none() => {
                self.has_holes.set(true);
                "_".to_owned()
            }
            _ => self.ty(arg),
        };
        if args.len() > first {
            format!("{start}<{}>", list(args.iter().enumerate().skip(first).map(each)))
        } else {
            String::new()
        }
    }

    /// A type, if all of it has a name.
    pub fn exactly(&self, ty: &Ty) -> Option<String> {
        self.has_holes.set(false);
        Some(self.ty(ty)).filter(|_| !self.has_holes.get())
    }

    /// Whether all parts of the types so far have had names.
    pub fn is_exact(&self) -> bool {
        !self.has_holes.get()
    }

    /// Like `exactly`, and it names a `dyn` too.
    pub fn with_objects(&self, ty: &Ty) -> Option<String> {
        self.names_objects.set(true);
        let named = self.exactly(ty);
        self.names_objects.set(false);
        named
    }

    /// A statement that rustc refuses unless a written type is the one that we took it for.
    pub fn confirm(&self, written: Span, ty: &Ty) -> String {
        let has_no_name = ty.any(&mut |part| {
            matches!(part.head, Head::Opaque(..) | Head::Never)
                || matches!(part.head, Head::Param(owner, index) if self.world.params(owner)[index].anonymous.is_some())
        });
        // A scalar is known by its name, which `witnesses::names` confirms.
        let is_plain = ty.is_unit()
            || written.hi == written.lo + 1 && ty.is_scalar() && self.world.tokens.text(written) == self.world.show(ty);
        if has_no_name || is_plain {
            String::new()
        } else {
            format!("let _: ::core::marker::PhantomData<{}> = ::core::marker::PhantomData::<{written}>;", self.ty(ty))
        }
    }
}
