//! The names of instances. An item's name depends on its own unit alone, as other units link to it by that name.

use super::{Context, Program};
use crate::names::{Def, DefId, LIBRARY, OWN, ScopeId};
use crate::tree::BodyId;
use crate::types::{Head, Ty};
use stipula_ir::{GenericArg, Mutability, Origin, Path, Segment, Value};

pub(super) fn plain(name: &str) -> Segment {
    Segment { name: name.to_owned(), args: Vec::new() }
}

impl Program<'_> {
    pub(super) fn module_path(&self, scope: ScopeId) -> Path {
        let own = self.world.scope(scope);
        let names =
            if own.home == LIBRARY { [vec!["core"], self.world.public_path(scope)].concat() } else { own.path.clone() };
        names.into_iter().map(plain).collect()
    }

    pub fn generic_args(&mut self, args: &[Ty], context: Context) -> Vec<GenericArg> {
        let each = |arg: &Ty| match arg.head {
            Head::Number(value) => GenericArg::Const(Value::Int(value.into())),
            Head::Flag(value) => GenericArg::Const(Value::Bool(value)),
            Head::Param(owner, index) if self.world.params(owner)[index].is_const => {
                GenericArg::Unknown(self.unknown_argument(arg, context))
            }
            _ => GenericArg::Type(self.ty(arg, context)),
        };
        args.iter().map(each).collect()
    }

    pub(super) fn segment(&mut self, name: &str, args: &[Ty], context: Context) -> Segment {
        Segment { name: name.to_owned(), args: self.generic_args(args, context) }
    }

    fn origin(&self, def: &Def, ty: &Ty) -> Origin {
        match (self.world.home(def.home).unit(), def.name()) {
            (Some(unit), _) => Origin::Unit(unit.file),
            _ if def.home == OWN => Origin::Unit(0),
            _ if def.home != LIBRARY => Origin::Unit(self.world.pos(def.span()).file),
            (_, "Option") => Origin::Option,
            (_, "Result") => Origin::Result,
            (_, "Ghost") => Origin::Ghost,
            (_, "Box") if !ty.args[0].is_unsized() => Origin::Box,
            _ => Origin::Core,
        }
    }

    /// The name of a struct, an enum, a closure, or the type of one function.
    pub(super) fn type_path(&mut self, ty: &Ty, context: Context) -> (Path, Origin) {
        let (id, suffix, args) = match ty.head {
            Head::Adt(id) => (id, "", &ty.args[..]),
            Head::FnItem(id) | Head::Constructor(id, _) => (id, "_fn", &ty.args[..]),
            Head::Closure(BodyId::Code(id) | BodyId::Contract(id), _) => {
                (id, "_closure", &ty.args[..ty.args.len() - 1])
            }
            _ => return (vec![plain("closure")], Origin::Core),
        };
        let (def, mut path) = (self.world.def(id), self.module_path(self.world.def(id).scope));
        path.push(self.segment(&format!("{}{suffix}", def.name()), args, context));
        (path, if suffix.is_empty() { self.origin(&def, ty) } else { Origin::Core })
    }

    /// The name of a function or a constant: its module, its type, its trait if that is needed to tell it apart, and its
    /// own name.
    pub fn item_path(&mut self, def: &Def, args: &[Ty], context: Context) -> Path {
        let (world, mut path) = (self.world, self.module_path(def.scope));
        let (of_parent, own) = args.split_at(world.first_own(def));
        let parent =
            def.parent.map(|id| world.def(id)).filter(|parent| parent.is_trait() || parent.implementation().is_some());
        if let Some(parent) = parent {
            let ty = self.instantiated(&world.type_of(parent.id), of_parent, context);
            path.push(self.type_segment(&ty, context));
            let (namesakes, place) = self.namesakes(def, &parent, &ty);
            if let Some(of) = world.header(parent.id).filter(|_| namesakes > 1) {
                let args = self.all_instantiated(&of.args[1..], of_parent, context);
                path.push(self.segment(world.def(of.def).name(), &args, context));
            }
            path.extend((place > 0).then(|| plain(&format!("impl{}", place + 1))));
        }
        path.push(self.segment(def.name(), own, context));
        path
    }

    /// How many `impl`s of an item's home give a type a member of its name, and how many of those before its own would
    /// give it the very same path.
    fn namesakes(&mut self, def: &Def, parent: &Def, ty: &Ty) -> (usize, usize) {
        let world = self.world;
        let own_name = |id: DefId| {
            (
                world.scope(world.def(id).scope).path.clone(),
                world.show(&world.type_of(id)),
                world.header(id).map(|of| world.show_trait(&of)),
            )
        };
        let (mut count, mut place, solver) = (0, 0, self.solver(Context::default()));
        for block in self.impls_with(def.home, def.name()).into_iter().filter(|_| !def.is_library()) {
            let has_its_name = world.show(&world.type_of(block)) == world.show(&world.type_of(parent.id));
            count += usize::from(has_its_name || solver.may_unify(&world.type_of(block), ty));
            let is_earlier = world.def(block).item.span < parent.item.span && !parent.is_trait();
            place += usize::from(has_its_name && is_earlier && own_name(block) == own_name(parent.id));
        }
        (count, place)
    }

    fn type_segment(&mut self, ty: &Ty, context: Context) -> Segment {
        let name = match ty.head {
            Head::Adt(id) => self.world.def(id).name(),
            Head::Tuple => "tuple",
            Head::Array => "array",
            Head::Slice => "slice",
            Head::Ref(Mutability::Shared) => "ref",
            Head::Ref(Mutability::Mutable) => "ref_mut",
            Head::FnPtr => "fn",
            Head::Dyn(..) => return plain(&self.object_name(ty)),
            _ => return plain(&self.world.show(ty)),
        };
        self.segment(name, &ty.args, context)
    }
}
