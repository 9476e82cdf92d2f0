//! Checks one instance of a function: its signature, contract, annotations and body.

use super::body::{Names, Role};
use super::clauses::Clause;
use super::instances::State;
use super::node::{Later, Node, later};
use super::patterns::Refutable;
use super::types::Type;
use super::written::{Env, mutability};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{Def, FnDecl, FnDeclId, Namespace, Owner, member};
use crate::syntax::{attributes, hygiene, last_name, name};
use crate::typed::{self, ExprKind, LocalId, Stmt};
use std::rc::Rc;
use stipula_ir::{self as ir, Access, Annotations, FnId};
use syn::{FnArg, Pat};

pub struct Signature {
    pub params: Vec<Type>,
    pub result: Type,
}

/// Whether the function is declared `-> !`.
pub fn never_returns(sig: &syn::Signature) -> bool {
    matches!(&sig.output, syn::ReturnType::Type(_, ty) if matches!(**ty, syn::Type::Never(_)))
}

#[derive(Default)]
struct Contract {
    requires: Vec<Later<typed::Expr>>,
    ensures: Vec<Later<typed::Expr>>,
    decreases: Option<Later<typed::Expr>>,
}

impl<'a> Checker<'a> {
    pub fn signature(&mut self, env: &Env<'a>, sig: &syn::Signature) -> Checked<Signature> {
        let params = sig.inputs.iter().map(|input| self.param_type(env, input)).collect::<Checked<_>>()?;
        Ok(Signature { params, result: self.return_type(env, &sig.output)? })
    }

    fn param_type(&mut self, env: &Env<'a>, input: &FnArg) -> Checked<Type> {
        let receiver = match input {
            FnArg::Typed(typed) => return self.written(env, &typed.ty),
            FnArg::Receiver(receiver) => receiver,
        };
        match (&receiver.kind, env.named("Self")) {
            (syn::ReceiverKind::Typed(_, ty), _) => self.written(env, ty),
            (syn::ReceiverKind::Reference(_, _, token), Some(ty)) => Ok(ty.clone().borrowed(mutability(*token))),
            (_, Some(ty)) => Ok(ty.clone()),
            _ => fail(
                "unknown-name",
                env.pos(&receiver.self_token.span),
                "only a method has `self`",
                "move it into an `impl` block",
            ),
        }
    }

    pub fn check_instance(&mut self, id: FnId) {
        let instance = &mut self.instances[id.0];
        let (Some(decl), State::Waiting) = (instance.decl, instance.state) else { return };
        instance.state = State::Checking;
        let (args, generation) = (instance.args.clone(), instance.generation);
        let (function, calls) = self.in_body(Env::default(), |this| {
            let env = this.function_env(decl, &args)?;
            this.body.env = Rc::new(this.veiled(env));
            this.body.bounds = this.own_bounds();
            this.body.generation = generation;
            this.body.is_twin = this.program.unit.functions[id.0].access == Access::Twin;
            let annotations = this.annotations(decl);
            this.program.unit.functions[id.0].annotations = annotations;
            this.function(decl)
        });
        self.instances[id.0].state = if function.is_some() { State::Done } else { State::Failed };
        self.instances[id.0].calls = calls;
        self.program.functions[id.0] = function;
    }

    fn function(&mut self, id: FnDeclId) -> Checked<typed::Function> {
        let (decl, env) = (&self.items.functions[id.0], self.body.env.clone());
        let params: Vec<LocalId> = decl.sig.inputs.iter().map(|input| self.parameter(input)).collect();
        let result_ty = self.return_type(&env, &decl.sig.output);
        let result_ty = self.recover(result_ty).unwrap_or_else(|| self.table.any());
        let result = self.new_local("result", result_ty.clone(), false, self.pos(&decl.sig.ident));
        let contract = self.contract(decl, &params, result);
        let body = match decl.body.filter(|_| !self.is_imported(id)) {
            Some(block) if decl.spec => Some(self.defer_spec_body(block, result_ty)),
            Some(block) => {
                let node = self.function_body(block, result_ty);
                Some(later(|this| this.build(node)))
            }
            None => None,
        };
        self.settle()?;
        let body = self.build(body)?;
        let (requires, mut ensures) = (self.build(contract.requires)?, self.build(contract.ensures)?);
        if never_returns(decl.sig) {
            ensures.push(typed::Expr {
                kind: ExprKind::Literal(ir::Expr::bool(false)),
                ty: ir::Ty::Bool,
                pos: self.pos(&decl.sig.ident),
            });
        }
        let (decreases, locals) = (self.build(contract.decreases)?, self.typed_locals()?);
        params.iter().chain([&result]).for_each(|local| self.admit_type(&locals[local.0].ty, locals[local.0].pos));
        Ok(typed::Function {
            locals,
            params,
            result,
            public: decl.public,
            spec: decl.spec,
            requires,
            ensures,
            decreases,
            body,
        })
    }

    fn parameter(&mut self, input: &FnArg) -> LocalId {
        let ty = self.param_type(&self.body.env.clone(), input);
        let ty = self.recover(ty).unwrap_or_else(|| self.table.any());
        let (mutable, pos) = match input {
            FnArg::Receiver(receiver) => (receiver.mutability.is_some(), self.pos(&receiver.self_token.span)),
            FnArg::Typed(typed) => {
                (matches!(&*typed.pat, Pat::Ident(pat) if pat.mutability.is_some()), self.pos(&*typed.pat))
            }
        };
        self.new_local(&param_name(input).map_or_else(|| "argument".to_owned(), |ident| name(&ident)), ty, mutable, pos)
    }

    fn name_parameters(&mut self, sig: &syn::Signature, params: &[LocalId]) {
        (self.body.names, self.body.patterns) = (Names::default(), Vec::new());
        for (input, &local) in sig.inputs.iter().zip(params) {
            match (param_name(input), input) {
                (Some(ident), _) => self.bring_into_scope_as(name(&ident), hygiene(&ident), local, Role::Plain),
                (None, FnArg::Typed(typed)) => self.body.patterns.push(((*typed.pat).clone(), local)),
                (None, FnArg::Receiver(_)) => {}
            }
        }
        self.body.params = self.body.names.clone();
    }

    fn function_body(&mut self, block: &syn::Block, result: Type) -> Node {
        let patterns = std::mem::take(&mut self.body.patterns);
        self.body.result = Some(result.clone());
        self.unpacked(&patterns, |this| this.block_as(block, &result))
    }

    /// Takes apart the parameters that are patterns, for `check` to name their parts.
    pub fn unpacked(&mut self, patterns: &[(Pat, LocalId)], check: impl FnOnce(&mut Self) -> Node) -> Node {
        let mut unpacking = Vec::new();
        for (pat, local) in patterns {
            let value = self.local_node(*local, self.pos(pat));
            let pattern = self.bind(pat, &value.ty, Refutable::No);
            unpacking.push(later(|this| {
                Ok(Stmt::Let { pattern: this.build(pattern)?, value: Some(this.build(value)?), otherwise: None })
            }));
        }
        let node = check(self);
        if unpacking.is_empty() { node } else { super::control::sequence(unpacking, node) }
    }

    /// A method's contract is that of its trait's declaration, and then its own.
    fn contract(&mut self, decl: &'a FnDecl<'a>, params: &[LocalId], result: LocalId) -> Contract {
        let mut contract = Contract::default();
        let inherited = self.inherited(decl);
        if let Some((declared, env)) = self.recover(inherited).flatten() {
            self.scoped(|this| {
                this.body.env = Rc::new(env);
                this.add_clauses(declared, params, result, &mut contract);
            });
        }
        self.add_clauses(decl, params, result, &mut contract);
        let misuse = self.refuse_misuse(decl);
        self.recover(misuse);
        contract
    }

    fn inherited(&mut self, decl: &FnDecl) -> Checked<Option<(&'a FnDecl<'a>, Env<'a>)>> {
        let Owner::Impl(block) = decl.owner else { return Ok(None) };
        let declared =
            self.items.impls[block.0].of_trait.and_then(|id| member(&self.items.traits[id.0].members, &decl.name));
        let Some(&Def::Fn(id)) = declared else { return Ok(None) };
        let declared = &self.items.functions[id.0];
        if declared.attrs.is_empty() || declared.generics.params.len() != decl.generics.params.len() {
            return Ok(None);
        }
        let env = self.body.env.clone();
        let (impl_args, own_args) = env.args.split_at(self.items.param_count(decl.owner));
        let args = [self.impl_header(block, impl_args)?.as_slice(), own_args].concat();
        let env = self.function_env(id, &args)?;
        Ok(Some((declared, self.veiled(env))))
    }

    fn add_clauses(&mut self, decl: &FnDecl, params: &[LocalId], result: LocalId, contract: &mut Contract) {
        self.name_parameters(decl.sig, params);
        contract.requires.extend(self.defer_conditions(decl.attrs, "requires", Clause::OnEntry));
        contract.decreases = self.defer_measure(decl.attrs, Clause::OnEntry).or(contract.decreases.take());
        self.scoped(|this| {
            let ty = this.body.locals[result.0].ty.clone();
            if this.table.shallow(&ty) != Type::unit() {
                this.bring_into_scope(result, Role::Plain);
            }
            contract.ensures.extend(this.defer_conditions(decl.attrs, "ensures", Clause::Later));
        });
    }

    fn refuse_misuse(&mut self, decl: &FnDecl) -> Checked<()> {
        let first = |name| attributes::named(decl.attrs, name).next().map(|attribute| self.pos(attribute.path()));
        let has_contract = first("requires").or(first("ensures")).is_some();
        let named_result = self.body.params.all("result").next().filter(|_| has_contract);
        if let Some(binding) = named_result {
            let message = "in a contract `result` is the returned value, so it cannot name a parameter";
            return fail("result-misused", self.body.locals[binding.local.0].pos, message, "rename the parameter");
        }
        if let Some(pos) = first("requires").filter(|_| decl.exposed && decl.sig.constness.is_some()) {
            let message = "a `pub const fn` stays plain Rust, so nothing would check this `requires` on entry";
            return fail("const-requires", pos, message, "remove `const`, or `assert!` the condition in the body");
        }
        if let Some(pos) = first("requires").or(first("ensures")).filter(|_| decl.spec) {
            let message = "a spec function has no contract: its body is its meaning";
            return fail("misplaced-attribute", pos, message, "put the condition in the body, with `if` or `&&`");
        }
        Ok(())
    }

    fn annotations(&mut self, id: FnDeclId) -> Annotations {
        let decl = &self.items.functions[id.0];
        let mut annotations = Annotations::default();
        let inherited = self.inherited(decl).ok().flatten().filter(|(declared, _)| declared.scope == decl.scope);
        for attribute in inherited.iter().flat_map(|(declared, _)| declared.attrs).chain(decl.attrs) {
            let result = self.annotate(attribute, &mut annotations);
            self.recover(result);
        }
        if self.items.is_own(decl.scope) && !self.body.is_twin {
            let env = self.body.env.clone();
            for example in attributes::values(decl.attrs, "example") {
                if let (Some(function), calls) = self.closed_body(&env, example, &Type::bool()) {
                    annotations.examples.push(self.add_closed(function, calls, "example", &env, env.pos(example)));
                }
            }
        }
        annotations
    }

    fn annotate(&mut self, attribute: &syn::Attribute, annotations: &mut Annotations) -> Checked<()> {
        let name = last_name(attribute.path());
        if !attributes::ANNOTATIONS.contains(&name.as_str()) && name != "inline" || name == "instances" {
            return Ok(());
        }
        let pos = self.pos(&attribute.meta);
        let words = attributes::words(std::slice::from_ref(attribute), &name);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_bare = matches!(attribute.meta, syn::Meta::Path(_));
        match (name.as_str(), words.as_slice()) {
            ("inline", ["always" | "never"]) => annotations.inline = Some(words[0] == "always"),
            ("inline", _) => {}
            ("panics", ["never"]) => annotations.never_panics = Some(pos),
            ("mem", ["no_alloc"]) => annotations.no_alloc = Some(pos),
            ("terminates", _) if is_bare => annotations.terminates = Some(pos),
            ("unchecked_entry", _) if is_bare => annotations.unchecked_entry = true,
            ("spec", _) if is_bare => {}
            ("caps", _) if let Ok(paths) = attribute.parse_args_with(Paths::parse_terminated) => {
                let allowed = paths.iter().map(|path| self.capability(path)).collect::<Checked<_>>()?;
                annotations.caps = Some((pos, allowed));
            }
            _ => {
                let arguments = match name.as_str() {
                    "panics" => "(never)",
                    "mem" => "(no_alloc)",
                    "caps" => "(foreign_function, ..)",
                    _ => "",
                };
                return fail(
                    "bad-annotation",
                    pos,
                    format!("`#[{name}]` is not written this way"),
                    format!("write `#[{name}{arguments}]`"),
                );
            }
        }
        Ok(())
    }

    fn capability(&mut self, path: &syn::Path) -> Checked<FnId> {
        match self.items.resolve(self.body.env.scope, path, Namespace::Value).0 {
            Def::Fn(id) if self.items.functions[id.0].owner == Owner::Foreign => {
                self.instance(id, Vec::new(), false, self.pos(path))
            }
            Def::Refused => Err(REPORTED),
            _ => {
                let message = format!("`{}` is not a foreign function", last_name(path));
                fail("bad-annotation", self.pos(path), message, "name a `safe fn` of an `unsafe extern \"C\"` block")
            }
        }
    }

    pub fn check_invariants(&mut self) {
        while let Some((instance, id, args)) = self.waiting_invariants.pop() {
            let decl = &self.items.adts[id.0];
            let env = self.veiled(self.adt_env(id, &args));
            let (invariant, _) = self.in_body(env, |this| {
                let ty = Type::of(super::types::Head::Adt(id), this.body.env.args.clone());
                let local = this.new_local("self", ty, false, this.pos(decl.ident));
                this.bring_into_scope(local, Role::Plain);
                let clauses = this.defer_conditions(decl.attrs, "invariant", Clause::OnEntry);
                this.settle()?;
                let clauses = this.build(clauses)?;
                Ok(typed::StructInvariant { locals: this.typed_locals()?, clauses })
            });
            self.program.invariants.extend(invariant.map(|invariant| (instance, invariant)));
        }
    }
}

type Paths = syn::punctuated::Punctuated<syn::Path, syn::Token![,]>;

/// `None` for a parameter that is a pattern.
fn param_name(input: &FnArg) -> Option<syn::Ident> {
    match input {
        FnArg::Receiver(receiver) => Some(receiver.self_token.into()),
        FnArg::Typed(typed) => match &*typed.pat {
            Pat::Ident(pat) if pat.by_ref.is_none() && pat.subpat.is_none() => Some(pat.ident.clone()),
            _ => None,
        },
    }
}
