//! The functions of the program, each made when it is first asked for.

use super::paths::plain;
use super::{Code, Context, Instance, Program, State};
use crate::log::Checked;
use crate::names::{Def, DefId, OWN};
use crate::tree::BodyId;
use crate::types::{Head, Ty};
use crate::world::MAX_DEPTH;
use std::rc::Rc;
use stipula_ir::{self as ir, Access, FnId, Supplier};
use stipula_syntax::ast::ItemKind;

/// The most functions that a unit may have, with each generic instance counted.
const MAX_FUNCTIONS: usize = 20_000;

impl Program<'_> {
    /// The function that code in some context means. A twin calls twins, unless the callee is an entry.
    pub fn callee(&mut self, code: Code, args: Vec<Ty>, context: Context) -> Checked<FnId> {
        let is_shared = match code {
            Code::Item(id) => {
                let def = self.world.def(id);
                def.item.is("spec")
                    || def.item.is("lemma")
                    || !matches!(self.body_of(&def, &args, context), ir::Body::Missing)
                    || self.is_entry(&def, &args)
            }
            Code::Unknown(_) | Code::Meaning(_) => true,
            _ => false,
        };
        self.instance(code, args, Context { is_twin: context.is_twin && !is_shared, ..context })
    }

    pub(super) fn instance(&mut self, code: Code, args: Vec<Ty>, asking: Context) -> Checked<FnId> {
        args.iter().find_map(Ty::failure).map_or(Ok(()), Err)?;
        let owner = match code {
            _ if !args.iter().any(Ty::has_params) => None,
            Code::Item(id) | Code::Meaning(id)
                if args == self.world.identity(id)
                    && !asking.owner.is_some_and(|owner| self.narrows_its_parent(owner)) =>
            {
                Some(id)
            }
            _ => asking.owner,
        };
        let key = (code, Rc::<[Ty]>::from(args), owner, asking.is_twin);
        if let Some(known) = self.functions.get(&key) {
            return Ok(*known);
        }
        if let Code::Unknown(member) = code {
            self.escape_trait_of(member);
        }
        let generation = if key.1.is_empty() { 0 } else { asking.generation + 1 };
        if generation > MAX_DEPTH {
            return Err(self.world.too_deep(asking.site));
        } else if key.1.iter().any(|arg| arg.size > crate::types::MAX_TYPE_SIZE) {
            return Err(self.world.too_large(asking.site));
        } else if self.instances.len() >= MAX_FUNCTIONS {
            let message = format!("the unit has more functions and instances than the limit of {MAX_FUNCTIONS}");
            return Err(self.world.fail("limit", asking.site, message, "split it into several units"));
        }
        let (args, context) = (key.1.clone(), Context { owner, generation, ..asking });
        let (mut header, context) = self.header(code, &args, context);
        if self.gaps.reason(code, &args).is_some() {
            header.body = ir::Body::Opaque(Supplier::Plain);
        }
        let (params, result) = self.signature(code, &args, context);
        let (sites, in_library, capacities, errors, failure, objects_seen, leeway, sifts) = Default::default();
        self.instances.push(Instance {
            code,
            args,
            context,
            params,
            result,
            state: State::Waiting,
            sites,
            in_library,
            capacities,
            errors,
            failure,
            objects_seen,
            leeway,
            skippable: Vec::new(),
            sifts,
        });
        self.unit
            .functions
            .push(ir::Function { access: if context.is_twin { Access::Twin } else { Access::Internal }, ..header });
        self.functions.insert(key, FnId(self.instances.len() - 1));
        Ok(FnId(self.instances.len() - 1))
    }

    fn signature(&mut self, code: Code, args: &[Ty], context: Context) -> (Vec<Ty>, Ty) {
        match code {
            Code::Loop(_) => (Vec::new(), Ty::unit()),
            Code::Item(id) | Code::Meaning(id) | Code::Unknown(id) | Code::Supplied(id) => {
                let signature = self.world.signature(id);
                (
                    self.all_instantiated(&signature.params, args, context),
                    self.instantiated(&signature.result, args, context),
                )
            }
            Code::Call(_) => args[1]
                .args
                .split_last()
                .map(|(result, params)| (params.to_vec(), result.clone()))
                .unwrap_or_else(|| unreachable!("it is a `fn` type")),
            Code::Convert => (vec![args[0].clone()], args[1].clone()),
            Code::Drop => (vec![args[0].borrowed(ir::Mutability::Mutable)], Ty::unit()),
            Code::Value(BodyId::Code(id), None) => {
                (Vec::new(), self.instantiated(&self.world.type_of(id), args, context))
            }
            Code::Value(body, part) => {
                let ty = self.world.checked(body).map_or_else(Ty::error, |body| {
                    part.or(body.value).map_or_else(Ty::unit, |value| body[value].ty.clone())
                });
                (Vec::new(), self.instantiated(&ty, args, context))
            }
        }
    }

    /// A function with its name and nothing in it. What has no source of its own stands where it was first asked for.
    fn header(&mut self, code: Code, args: &[Ty], context: Context) -> (ir::Function, Context) {
        let mut function = ir::Function::default();
        let site = match code {
            Code::Item(id) | Code::Unknown(id) | Code::Supplied(id) => {
                let def = self.world.def(id);
                (function.path, function.docs) =
                    (self.item_path(&def, args, context), self.world.docs(&def, &def.item.attrs));
                function.body = match code {
                    Code::Item(_) => self.body_of(&def, args, context),
                    Code::Unknown(_) => args.first().map_or(ir::Body::Opaque(Supplier::Plain), unknown_body),
                    _ => ir::Body::Missing,
                };
                if def.is_library() || self.world.home(def.home).is_outside() { context.site } else { def.span() }
            }
            Code::Meaning(id) => {
                let def = self.world.def(id);
                function.path = self.item_path(&def, args, context);
                function.path.insert(function.path.len() - 1, plain("spec"));
                (function.annotations.is_derived, function.annotations.is_opaque) = (true, def.item.is("opaque"));
                if def.is_library() { context.site } else { def.span() }
            }
            Code::Loop(_) => context.site,
            Code::Value(..) => {
                (function.path, function.annotations.compile_time) = (vec![plain("constant")], true);
                context.site
            }
            Code::Call(_) | Code::Convert | Code::Drop => {
                let name = if code == Code::Drop {
                    "drop"
                } else if code == Code::Convert {
                    "convert"
                } else {
                    "call"
                };
                function.path = vec![self.segment(name, &args[..1 + usize::from(code == Code::Convert)], context)];
                match args[0].head {
                    Head::Closure(body, index)
                        if let Ok(body) = self.world.checked(body)
                            && name == "call"
                            && !self.is_of_library(&args[0]) =>
                    {
                        body.closures[index].span
                    }
                    Head::Param(..) | Head::Projection(_) | Head::Opaque(..) | Head::Outside(_) if name == "call" => {
                        function.body = unknown_body(&args[0]);
                        context.site
                    }
                    _ => context.site,
                }
            }
        };
        function.pos = self.world.pos(site);
        (function, Context { site, ..context })
    }

    fn is_of_library(&self, closure: &Ty) -> bool {
        matches!(closure.head, Head::Closure(BodyId::Code(id), _) if self.world.def(id).is_library())
    }

    /// `Missing` if its code is ours to lower.
    fn body_of(&mut self, def: &Def, args: &[Ty], context: Context) -> ir::Body {
        let home = self.world.home(def.home);
        match home.unit() {
            _ if self.is_foreign(def.id) => {
                let symbol = def.item.attribute("link_name").and_then(|attribute| attribute.text(&self.world.tokens));
                ir::Body::Foreign(symbol.unwrap_or_else(|| def.name().to_owned()))
            }
            // A `const fn` is compiled here too, since constants may need it.
            Some(unit) if def.home != OWN && args.is_empty() && self.is_exported(def, context) => {
                ir::Body::Imported { hash: unit.hash.clone() }
            }
            _ if def.item.is("plain") || home.is_outside() && !def.function().is_some_and(|own| own.is_const) => {
                ir::Body::Opaque(Supplier::Plain)
            }
            _ => ir::Body::Missing,
        }
    }

    /// Whether the code of a function can be read, so that a clause may call it.
    pub fn has_meaning(&mut self, id: DefId, args: &[Ty], context: Context) -> bool {
        matches!(self.body_of(&self.world.def(id), args, context), ir::Body::Missing | ir::Body::Imported { .. })
    }

    pub fn is_foreign(&self, id: DefId) -> bool {
        self.world
            .def(id)
            .parent
            .is_some_and(|parent| matches!(self.world.def(parent).item.kind, ItemKind::Foreign(..)))
    }

    /// The contracts of an instance, each with its generic arguments: that of its trait's declaration, and then its own.
    pub fn contracts(&mut self, id: FnId) -> Vec<(DefId, Rc<[Ty]>)> {
        let instance = &self.instances[id.0];
        let (Some(own), args, context) = (instance.def(), instance.args.clone(), instance.context) else {
            return Vec::new();
        };
        let mut found: Vec<(DefId, Rc<[Ty]>)> = self.declaration(own, &args, context).into_iter().collect();
        found.push((own, args));
        let is_clause =
            |attribute: &stipula_syntax::ast::Attribute| attribute.clause.is_some() && attribute.name != "example";
        found.retain(|(id, _)| self.world.def(*id).item.attrs.iter().any(is_clause));
        found
    }

    /// The method of a trait that a method of an `impl` is, with its generic arguments.
    pub(crate) fn declaration(&mut self, id: DefId, args: &[Ty], context: Context) -> Option<(DefId, Rc<[Ty]>)> {
        let (world, def) = (self.world, self.world.def(id));
        let of = world.header(def.parent.filter(|parent| !world.def(*parent).is_trait())?)?;
        let declared = world
            .member(of.def, def.name(), false)
            .filter(|id| world.def(*id).item.attrs.iter().any(|attribute| attribute.ours))?;
        let (of_impl, own) = args.split_at(world.first_own(&def));
        let args = [self.all_instantiated(&of.args, of_impl, context), own.to_vec()].concat();
        (args.len() == world.params(declared).len()).then(|| (declared, args.into()))
    }
}

fn unknown_body(owner: &Ty) -> ir::Body {
    ir::Body::Opaque(if owner.has_params() || matches!(owner.head, Head::Dyn(..)) {
        Supplier::Caller
    } else {
        Supplier::Plain
    })
}
