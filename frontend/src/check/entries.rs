//! The order of work on a unit, and the ways into it.
//!
//! The prover trusts that it sees every call of an internal function. So whatever Rust outside the unit can name is an
//! entry, and the plain Rust inside it calls twins. Rust that reaches an internal function in any other way runs its
//! Rust body, never its C.

use super::types::{Head, Type};
use super::written::{Env, Omitted, arguments};
use super::{Checked, Checker, fail};
use crate::items::{AdtDeclId, FnDeclId, ImplId, Owner, ScopeId};
use crate::syntax::{address, attributes, last_name};
use rustc_hash::FxHashSet;
use stipula_ir::{Access, FnId, Value};
use syn::punctuated::Punctuated;

impl Checker<'_> {
    pub fn check_unit(&mut self, plain_names: &FxHashSet<String>) {
        self.check_consts();
        let listed = self.check_types();
        let own = (0..self.items.functions.len()).map(FnDeclId);
        let own: Vec<FnDeclId> = own.filter(|id| self.items.is_own(self.items.functions[id.0].scope)).collect();
        for &id in &own {
            self.in_body(self.env(self.items.functions[id.0].scope), |this| this.declare(id, &listed));
        }
        self.check_waiting();
        let pointed_to: Vec<FnDeclId> = self.pointed_to().iter().filter_map(|id| self.instances[id.0].decl).collect();
        let is_called =
            |id: &&FnDeclId| plain_names.contains(&self.items.functions[id.0].name) || pointed_to.contains(id);
        for &id in own.iter().filter(|id| is_called(id) || is_foreign_with_contract(&self.items.functions[id.0])) {
            let result = self.declare_twin(id);
            self.recover(result);
        }
        self.check_waiting();
        self.retire_const_helpers();
    }

    /// Makes the unit's own types, and returns the instances that they list.
    fn check_types(&mut self) -> Vec<Type> {
        let mut listed = Vec::new();
        for (index, decl) in self.items.adts.iter().enumerate().filter(|(_, decl)| self.items.is_own(decl.scope)) {
            let (id, env) = (AdtDeclId(index), self.env(decl.scope));
            let pos = env.pos(decl.ident);
            let (types, _) = self.in_body(env, |this| {
                this.tag(id)?;
                let types = this.listed_types(decl.scope, decl.attrs)?;
                let plain = decl.generics.params.is_empty().then(|| Type::plain(Head::Adt(id)));
                for ty in plain.iter().chain(&types) {
                    let concrete = this.concrete(ty, pos)?;
                    this.admit_type(&concrete, pos);
                }
                Ok(types)
            });
            listed.extend(types.into_iter().flatten());
        }
        listed
    }

    fn listed_paths(&self, scope: ScopeId, attrs: &[syn::Attribute]) -> Checked<Vec<syn::Path>> {
        let mut paths = Vec::new();
        for attribute in attributes::named(attrs, "instances") {
            match attribute.parse_args_with(Punctuated::<syn::Path, syn::Token![,]>::parse_terminated) {
                Ok(list) => paths.extend(list),
                Err(_) => return bad_instance(self.env(scope).pos(&attribute.meta)),
            }
        }
        Ok(paths)
    }

    fn listed_types(&mut self, scope: ScopeId, attrs: &[syn::Attribute]) -> Checked<Vec<Type>> {
        let env = Env { is_copy: true, ..self.env(scope) };
        let paths = self.listed_paths(scope, attrs)?;
        let ty = |path: &syn::Path| {
            let ty = self.type_path(&env, None, path, path.segments.len(), Omitted::Defaulted)?;
            self.ground(&ty, env.pos(path))
        };
        paths.iter().map(ty).collect()
    }

    /// Makes the instances of a function that need no caller: its only one, or those that are listed.
    fn declare(&mut self, id: FnDeclId, listed: &[Type]) -> Checked<()> {
        let decl = &self.items.functions[id.0];
        if decl.body.is_none() && decl.owner != Owner::Foreign {
            return Ok(());
        }
        let pos = self.pos(&decl.sig.ident);
        let is_entry = decl.exposed && !decl.spec && decl.body.is_some();
        if !is_entry && self.items.is_generic(id) && !attributes::has(decl.attrs, "instances") {
            return Ok(());
        }
        let mut entries = Vec::new();
        for owner_args in self.owner_instances(decl.owner, &decl.name, listed)? {
            for args in self.own_instances(id, &owner_args)? {
                let env = self.function_env(id, &args)?;
                if !self.meets_bounds(&env) {
                    continue;
                }
                let function = self.instance(id, args.clone(), false, pos)?;
                if is_entry && entries.iter().all(|(known, _)| *known != function) {
                    self.program.unit.functions[function.0].access = Access::Entry;
                    entries.push((function, self.generic_values(&args, pos)?));
                }
            }
        }
        if is_entry && decl.sig.constness.is_none() {
            self.notes.marks.insert(address(decl.sig), self.notes.entries.len());
            self.notes.entries.push(entries);
        }
        Ok(())
    }

    /// The arguments with which outside code may use the member `name` of an `impl` block or trait.
    fn owner_instances(&mut self, owner: Owner, name: &str, listed: &[Type]) -> Checked<Vec<Vec<Type>>> {
        match owner {
            Owner::Impl(id) => self.impl_instances(id, listed),
            Owner::Trait(id) => {
                let mut instances = Vec::new();
                for &block in &self.items.traits[id.0].impls {
                    if crate::items::member(&self.items.impls[block.0].members, name).is_none() {
                        for args in self.impl_instances(block, listed)? {
                            let header = self.impl_header(block, &args)?;
                            instances.push(self.ground_all(&header, self.program.unit.pos)?);
                        }
                    }
                }
                Ok(instances)
            }
            Owner::Free | Owner::Foreign => Ok(vec![Vec::new()]),
        }
    }

    fn impl_instances(&mut self, id: ImplId, listed: &[Type]) -> Checked<Vec<Vec<Type>>> {
        let decl = &self.items.impls[id.0];
        if decl.generics.params.is_empty() {
            return Ok(vec![Vec::new()]);
        }
        let mut instances = Vec::new();
        for ty in listed.iter().chain(&self.listed_types(decl.scope, &decl.node.attrs)?) {
            let Some(args) = self.match_impl(id, std::slice::from_ref(ty)) else { continue };
            self.assume_bounds(&self.env(decl.scope).with(&decl.generics, &args), self.program.unit.pos);
            self.solve();
            instances.extend(args.iter().map(|arg| self.table.ground(arg)).collect::<Option<Vec<_>>>());
        }
        Ok(instances)
    }

    /// All the arguments of each instance that a function lists, given those of its owner.
    fn own_instances(&mut self, id: FnDeclId, owner_args: &[Type]) -> Checked<Vec<Vec<Type>>> {
        let decl = &self.items.functions[id.0];
        if decl.generics.params.is_empty() {
            return Ok(vec![owner_args.to_vec()]);
        }
        let env = Env { is_copy: true, ..self.member_env(decl.scope, decl.owner, owner_args)? };
        let mut instances = Vec::new();
        for path in self.listed_paths(decl.scope, decl.attrs)? {
            let Some(last) = path.segments.last().filter(|_| last_name(&path) == decl.name) else {
                return bad_instance(env.pos(&path));
            };
            let home = env.clone().with(&decl.generics, &[]);
            let args = self.generic_args(&env, home, &arguments(last), Omitted::Defaulted, &last.ident)?;
            instances.push(self.ground_all(&args, env.pos(&path))?);
        }
        Ok(instances)
    }

    fn declare_twin(&mut self, id: FnDeclId) -> Checked<()> {
        let decl = &self.items.functions[id.0];
        let has_code = decl.body.is_some() && !decl.spec && decl.sig.constness.is_none();
        if (has_code && !decl.exposed || is_foreign_with_contract(decl)) && !self.items.is_generic(id) {
            let twin = self.instance(id, Vec::new(), true, self.env(decl.scope).pos(&decl.sig.ident))?;
            self.notes.marks.insert(address(decl.sig), self.notes.entries.len());
            self.notes.entries.push(vec![(twin, Vec::new())]);
        }
        Ok(())
    }

    /// A `const fn` that only computes constants has no part in the running program.
    fn retire_const_helpers(&mut self) {
        let functions = &self.program.unit.functions;
        let is_const = |id: &FnId| {
            self.instances[id.0].decl.is_some_and(|decl| self.items.functions[decl.0].sig.constness.is_some())
        };
        let ids = || self.program.unit.function_ids();
        let for_consts = self.reached_from(ids().filter(|id| functions[id.0].annotations.compile_time));
        let is_helper =
            |id: &FnId| is_const(id) && for_consts.contains(id) && functions[id.0].access == Access::Internal;
        let roots = ids().filter(|id| !is_helper(id) && !functions[id.0].annotations.compile_time);
        let running = self.reached_from(roots.chain(self.pointed_to()));
        let helpers: Vec<FnId> = ids().filter(|id| is_helper(id) && !running.contains(id)).collect();
        for id in helpers {
            self.program.unit.functions[id.0].annotations.compile_time = true;
        }
    }

    /// The functions that constants point to. Rust has its own copy of each constant, which anyone may get hold of.
    fn pointed_to(&self) -> Vec<FnId> {
        let mut found = Vec::new();
        let mut waiting: Vec<&Value> = self.program.unit.consts.iter().map(|constant| &constant.value).collect();
        while let Some(value) = waiting.pop() {
            match value {
                Value::Fn(id) => found.push(*id),
                _ => waiting.extend(value.parts()),
            }
        }
        found
    }
}

/// It is safe only under its contract, so Rust must call it through a twin, which checks that.
fn is_foreign_with_contract(decl: &crate::items::FnDecl) -> bool {
    decl.owner == Owner::Foreign && ["requires", "ensures"].iter().any(|clause| attributes::has(decl.attrs, clause))
}

fn bad_instance<T>(pos: stipula_ir::Pos) -> Checked<T> {
    let help = "repeat the item's name with its arguments, as in `#[instances(Ring<4>, Ring<64>)]`";
    fail("bad-annotation", pos, "this does not list instances of the item", help)
}
