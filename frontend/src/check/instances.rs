//! The functions of the program: one for each instance of a declaration, made when it is first used.

use super::types::{Head, Type};
use super::written::Env;
use super::{Checked, Checker, MAX_DEPTH, REPORTED, fail, too_deep};
use crate::items::{Def, FnDeclId, Owner};
use crate::syntax::{attributes, last_name};
use crate::typed;
use rustc_hash::FxHashSet;
use stipula_ir::{self as ir, Access, FnId, Pos, Segment};

/// The most functions that a unit may have, with each generic instance counted.
const MAX_FUNCTIONS: usize = 20_000;

pub struct Instance {
    /// `None` for a constant's initialiser and for an example.
    pub decl: Option<FnDeclId>,
    pub args: Vec<Type>,
    pub state: State,
    pub calls: Vec<FnId>,
    pub generation: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Waiting,
    Checking,
    Done,
    Failed,
}

impl<'a> Checker<'a> {
    /// The function that the current body means by a declaration and its generic arguments.
    pub fn callee_instance(&mut self, decl: FnDeclId, args: &[Type], pos: Pos) -> Checked<FnId> {
        let args = self.ground_all(args, pos)?;
        let mut id = self.instance(decl, args.clone(), false, pos)?;
        let declared = &self.items.functions[decl.0];
        let has_code = !declared.spec && declared.owner != Owner::Foreign && !self.is_imported(decl);
        if self.body.is_twin && has_code && self.program.unit.functions[id.0].access == Access::Internal {
            id = self.instance(decl, args, true, pos)?;
        }
        self.body.calls.push(id);
        Ok(id)
    }

    /// Whether another unit has the function's code. A `const fn` is compiled here too, since constants may need it.
    pub fn is_imported(&self, id: FnDeclId) -> bool {
        let decl = &self.items.functions[id.0];
        let is_entry = decl.exposed && !decl.spec && decl.body.is_some() && decl.sig.constness.is_none();
        is_entry && !self.items.is_own(decl.scope) && !self.items.is_generic(id)
    }

    pub fn instance(&mut self, id: FnDeclId, args: Vec<Type>, twin: bool, pos: Pos) -> Checked<FnId> {
        if let Some(function) = self.memo.functions.get(&(id, args.clone(), twin)) {
            return Ok(*function);
        }
        let generation = if args.is_empty() { 0 } else { self.body.generation + 1 };
        if generation > MAX_DEPTH {
            return too_deep(pos);
        } else if self.instances.len() >= MAX_FUNCTIONS {
            let message = format!("the unit has more functions and instances than the limit of {MAX_FUNCTIONS}");
            return fail("limit", pos, message, "split it into several units");
        }
        let decl = &self.items.functions[id.0];
        let env = self.function_env(id, &args)?;
        let mut path = self.owner_path(&env, &decl.name, pos)?;
        path.push(self.segment(&decl.name, &args[self.items.param_count(decl.owner)..], pos)?);
        let body = match decl.owner {
            Owner::Foreign => ir::Body::Foreign(
                attributes::texts(decl.attrs, "link_name").last().unwrap_or_else(|| decl.name.clone()),
            ),
            _ if self.is_imported(id) => ir::Body::Imported { hash: self.items.units[env.file as usize].hash.clone() },
            _ => ir::Body::Missing,
        };
        let access = if twin { Access::Twin } else { Access::Internal };
        let (docs, pos) = (attributes::docs(decl.attrs), env.pos(&decl.sig.ident));
        let function = ir::Function { path, docs, pos, access, body, ..ir::Function::default() };
        let instance =
            Instance { decl: Some(id), args: args.clone(), state: State::Waiting, calls: Vec::new(), generation };
        let function = self.add_function(function, None, instance);
        self.memo.functions.insert((id, args, twin), function);
        Ok(function)
    }

    fn add_function(&mut self, function: ir::Function, typed: Option<typed::Function>, instance: Instance) -> FnId {
        self.program.unit.functions.push(function);
        self.program.functions.push(typed);
        self.instances.push(instance);
        FnId(self.instances.len() - 1)
    }

    /// Adds a function that runs while compiling.
    pub fn add_closed(&mut self, typed: typed::Function, calls: Vec<FnId>, name: &str, env: &Env, pos: Pos) -> FnId {
        let mut path = self.module_path(env.scope);
        path.push(Segment { name: name.to_owned(), args: Vec::new() });
        let annotations = ir::Annotations { compile_time: true, ..ir::Annotations::default() };
        let instance = Instance { decl: None, args: Vec::new(), state: State::Done, calls, generation: 0 };
        self.add_function(ir::Function { path, pos, annotations, ..ir::Function::default() }, Some(typed), instance)
    }

    pub fn function_env(&mut self, id: FnDeclId, args: &[Type]) -> Checked<Env<'a>> {
        let decl = &self.items.functions[id.0];
        let env = Env { exact: decl.spec, ..self.member_env(decl.scope, decl.owner, args)? };
        Ok(env.with(&decl.generics, &args[self.items.param_count(decl.owner)..]))
    }

    /// The path of a member up to its own name: its module, its type, and its trait if that is needed to tell it apart.
    pub fn owner_path(&mut self, env: &Env<'a>, name: &str, pos: Pos) -> Checked<ir::Path> {
        let mut path = self.module_path(env.scope);
        let (header, of_trait) = match env.owner {
            Some(owner @ Owner::Impl(id)) => {
                let of_trait = self.items.impls[id.0].node.trait_.as_ref().map(|(path, _)| last_name(path));
                (self.impl_header(id, &env.args[..self.items.param_count(owner)])?, of_trait)
            }
            Some(owner @ Owner::Trait(id)) => {
                (env.args[..self.items.param_count(owner)].to_vec(), Some(self.items.traits[id.0].name.clone()))
            }
            _ => return Ok(path),
        };
        path.push(self.type_segment(&header[0], pos)?);
        if let Some(of_trait) = of_trait.filter(|_| self.has_namesakes(&header[0], name)) {
            path.push(self.segment(&of_trait, &header[1..], pos)?);
        }
        Ok(path)
    }

    fn has_namesakes(&mut self, self_ty: &Type, name: &str) -> bool {
        let namesakes = self.items.members.get(name).into_iter().flatten();
        let applies = |(owner, _): &&(Owner, Def)| match owner {
            Owner::Impl(id) => self.impl_applies(*id, std::slice::from_ref(self_ty)),
            _ => false,
        };
        namesakes.filter(applies).nth(1).is_some()
    }

    fn type_segment(&mut self, ty: &Type, pos: Pos) -> Checked<Segment> {
        let (head, args) = self.need_shape(ty, pos)?;
        let name = match head {
            Head::Adt(id) => crate::syntax::name(self.items.adts[id.0].ident),
            Head::Tuple => "tuple".to_owned(),
            Head::Array => "array".to_owned(),
            Head::Slice => "slice".to_owned(),
            Head::Vec => "Vec".to_owned(),
            Head::Ref(ir::Mutability::Shared) => "ref".to_owned(),
            Head::Ref(ir::Mutability::Mutable) => "ref_mut".to_owned(),
            Head::FnPtr => "fn".to_owned(),
            _ => self.show(ty),
        };
        self.segment(&name, &args, pos)
    }

    /// Checks every function and struct invariant that waits, and those that they bring in.
    pub fn check_waiting(&mut self) {
        let mut next = 0;
        while next < self.instances.len() || !self.waiting_invariants.is_empty() {
            self.check_invariants();
            if next < self.instances.len() {
                self.check_instance(FnId(next));
                next += 1;
            }
        }
    }

    /// Checks all that a constant's initialiser can call.
    pub fn check_reachable(&mut self, root: FnId, pos: Pos) -> Checked<()> {
        let (mut waiting, mut seen) = (vec![root], FxHashSet::default());
        while let Some(id) = waiting.pop() {
            self.deeper(pos, |this| {
                this.check_instance(id);
                Ok(())
            })?;
            match self.instances[id.0].state {
                State::Done => waiting.extend(self.instances[id.0].calls.iter().filter(|callee| seen.insert(**callee))),
                State::Checking => {
                    let message = "this value needs a function that needs the value";
                    return fail("const-cycle", pos, message, "write the value out");
                }
                State::Waiting | State::Failed => return Err(REPORTED),
            }
        }
        Ok(())
    }

    /// The functions that `roots` can call, and themselves.
    pub fn reached_from(&self, roots: impl Iterator<Item = FnId>) -> FxHashSet<FnId> {
        let mut waiting: Vec<FnId> = roots.collect();
        let mut seen: FxHashSet<FnId> = waiting.iter().copied().collect();
        while let Some(id) = waiting.pop() {
            waiting.extend(self.instances[id.0].calls.iter().filter(|callee| seen.insert(**callee)));
        }
        seen
    }
}
