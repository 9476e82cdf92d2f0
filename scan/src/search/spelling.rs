//! The crate's items and types, as a user outside it writes them.

use super::catalog::Form;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use stipula_bridge::ident;
use stipula_frontend::World;
use stipula_frontend::instances::{Context, Program};
use stipula_frontend::names::{Def, DefId, OWN, Visibility};
use stipula_frontend::types::{Head, Ty};
use stipula_syntax::Name;
use stipula_syntax::ast::Variant;

/// What every module knows of the library.
const PRELUDE: [&str; 12] =
    ["Option", "Result", "Vec", "String", "Box", "Default", "Iterator", "From", "AsRef", "AsMut", "Clone", "PartialEq"];
const NOT_IN_CORE: [&str; 4] = ["collections", "io", "string", "vec"];

pub struct Speller<'w> {
    world: &'w World,
    reachable: Rc<FxHashMap<DefId, Vec<Name>>>,
}

impl<'w> Speller<'w> {
    pub fn new(program: &mut Program<'w>) -> Speller<'w> {
        Speller { world: program.world, reachable: program.reachable(OWN) }
    }

    /// Of an item that is no member of another.
    pub fn path(&self, id: DefId) -> Option<String> {
        let (def, own) = (self.world.def(id), self.world.package_name(OWN)?);
        let names = match def.is_library() {
            true if PRELUDE.contains(&def.name()) => vec![def.name()],
            true if def.visibility == Visibility::Public => {
                let modules = self.world.public_path(def.scope);
                let is_of_std = modules.first().is_some_and(|own| NOT_IN_CORE.contains(own))
                    || def.name() == "Cow"
                    || def.is_marked("of_std");
                [vec![if is_of_std { "std" } else { "core" }], modules, vec![def.name()]].concat()
            }
            _ => [&[own.as_str()], &self.reachable.get(&id)?[..]].concat(),
        };
        Some(names.into_iter().map(ident).collect::<Vec<_>>().join("::"))
    }

    pub fn variant(&self, adt: &Def, path: &str, variant: &Variant) -> String {
        match adt.is_enum() {
            true if adt.is_library() && PRELUDE.contains(&adt.name()) => variant.ident.name.to_owned(),
            true => format!("{path}::{}", ident(variant.ident.name)),
            false => path.to_owned(),
        }
    }

    pub fn ty(&self, ty: &Ty) -> Option<String> {
        let mut is_whole = true;
        let text = self.world.spell(ty, &mut |part| {
            let named = match part.head {
                Head::Adt(id) => self.path(id).and_then(|path| Some(path + &self.args(&part.args, "")?)),
                Head::Tuple
                | Head::Array
                | Head::Slice
                | Head::Ref(_)
                | Head::Str
                | Head::FnPtr
                | Head::Number(_)
                | Head::Flag(_) => return None,
                _ if part.is_scalar() => return None,
                _ => None,
            };
            is_whole &= named.is_some();
            Some(named.unwrap_or_default())
        });
        is_whole.then_some(text)
    }

    fn args(&self, args: &[Ty], start: &str) -> Option<String> {
        let each: Vec<String> = args.iter().map(|arg| self.ty(arg)).collect::<Option<_>>()?;
        Some(if each.is_empty() { String::new() } else { format!("{start}<{}>", each.join(", ")) })
    }

    /// How an instance of a function is called.
    pub fn form(&self, program: &mut Program, def: &Def, args: &[Ty]) -> Option<Form> {
        let (world, function) = (self.world, def.function().filter(|own| own.unusual.is_none())?);
        let declared = args.iter().zip(world.params(def.id).to_vec()).skip(world.first_own(def));
        let own: Vec<Ty> =
            declared.filter(|(_, param)| param.anonymous.is_none()).map(|(arg, _)| arg.clone()).collect();
        let is_inherent =
            def.parent.is_some_and(|id| world.def(id).implementation().is_some_and(|block| block.of_trait.is_none()));
        match function.has_receiver && is_inherent {
            true if def.visibility == Visibility::Public => {
                Some(Form::Method(ident(def.name()) + &self.args(&own, "::")?))
            }
            _ => Some(Form::Path(self.item(program, def, args)? + &self.args(&own, "::")?)),
        }
    }

    /// The path of a function or a constant, without its own generic arguments.
    pub fn item(&self, program: &mut Program, def: &Def, args: &[Ty]) -> Option<String> {
        let (world, name) = (self.world, ident(def.name()));
        let Some(parent) = def.parent else { return self.path(def.id) };
        (def.visibility == Visibility::Public).then_some(())?;
        let ty = program.instantiated(&world.type_of(parent), args, Context::default());
        match (world.header(parent), ty.adt()) {
            (Some(of), _) => {
                let rest = program.all_instantiated(&of.args[1..], args, Context::default());
                let ty = self.ty(&ty).unwrap_or_else(|| "_".to_owned());
                Some(format!("<{ty} as {}{}>::{name}", self.path(of.def)?, self.args(&rest, "")?))
            }
            (None, Some(id)) if world.def(parent).implementation()?.of_trait.is_none() => {
                Some(format!("{}{}::{name}", self.path(id)?, self.args(&ty.args, "::")?))
            }
            _ => None,
        }
    }
}
