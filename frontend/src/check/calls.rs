//! Calls of functions, library methods, constructors and pointers.

use super::control::{let_local, sequence};
use super::expr::Expect;
use super::function::never_returns;
use super::node::Node;
use super::paths::Named;
use super::records::record;
use super::traits::{Goal, TraitRef};
use super::types::{Head, Type};
use super::written::{Env, Omitted};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{Def, FnDeclId, Owner, standard};
use crate::library::{self, Method};
use crate::syntax::bare;
use crate::typed::{self, ExprKind, Stmt};
use std::rc::Rc;
use stipula_ir::{FloatTy, IntTy, Mutability, Pos, Ty};
use syn::Expr;

pub type Arguments = syn::punctuated::Punctuated<Expr, syn::Token![,]>;

pub struct Callee {
    target: Target,
    params: Vec<Type>,
    result: Type,
}

pub enum Target {
    /// With all its generic arguments.
    Function(FnDeclId, Vec<Type>),
    /// With what `T` stands for.
    Library(&'static Method, Type),
    Variant(usize),
    Pointer(Node),
    SizeOf(Type),
}

impl Callee {
    pub fn new(target: Target, params: Vec<Type>, result: Type) -> Callee {
        Callee { target, params, result }
    }
}

impl<'a> Checker<'a> {
    pub fn call(&mut self, call: &syn::ExprCall, expect: Expect, pos: Pos) -> Checked<Node> {
        let named = match bare(&call.func) {
            Expr::Macro(_) => return self.macro_call(call, expect, pos),
            Expr::Path(path) => match self.clause_form(path, &call.args, expect, pos)? {
                Some(node) => return Ok(node),
                None => self.value_path(path.qself.as_ref(), &path.path, self.pos(&*call.func))?,
            },
            pointer => Named::Value(self.infer(pointer)),
        };
        let callee = match named {
            Named::Function(callee) => callee,
            Named::Variant(variant) => Callee::new(Target::Variant(variant.index), variant.fields, variant.ty),
            Named::Value(pointer) => {
                let pointer = self.deref_all(pointer)?;
                let Some((Head::FnPtr, parts)) = self.table.shape(&pointer.ty) else {
                    return fail(
                        "type-mismatch",
                        pointer.pos,
                        format!("a `{}` cannot be called", self.show(&pointer.ty)),
                        "call a function",
                    );
                };
                Callee::new(Target::Pointer(pointer), parts[..parts.len() - 1].to_vec(), parts[parts.len() - 1].clone())
            }
        };
        self.apply(callee, None, &call.args, expect, pos)
    }

    /// `args` are those of the function's `impl` block or trait.
    pub fn function_callee(
        &mut self,
        id: FnDeclId,
        args: Vec<Type>,
        given: &[&syn::GenericArgument],
        at: &syn::Ident,
    ) -> Checked<Callee> {
        let (decl, pos) = (&self.items.functions[id.0], self.pos(at));
        let home = self.member_env(decl.scope, decl.owner, &args)?.with(&decl.generics, &[]);
        if let Owner::Trait(id) = decl.owner {
            self.body.goals.push((Goal::Holds(TraitRef { id, args }), pos));
        }
        let args = self.generic_args(&self.body.env.clone(), home, given, Omitted::Inferred, at)?;
        let env = self.function_env(id, &args)?;
        self.assume_bounds(&env, pos);
        let signature = self.signature(&env, decl.sig)?;
        Ok(Callee::new(Target::Function(id, args), signature.params, signature.result))
    }

    /// `subject` is the type that the method was found for.
    pub fn library_callee(
        &mut self,
        method: &'static Method,
        subject: &Type,
        given: &[&syn::GenericArgument],
        pos: Pos,
    ) -> Checked<Callee> {
        let parts = self.table.shape(subject).map(|(_, parts)| parts).unwrap_or_default();
        let own = parts.first().unwrap_or(subject).clone();
        let mut extra = vec![("T", own.clone()), ("U", self.table.any())];
        if method.signature.contains("; N]") {
            let given = given.first().map(|len| self.generic_arg(&self.body.env.clone(), len, Some(self.usize())));
            extra.push(("N", given.unwrap_or_else(|| Ok(self.table.any()))?));
        }
        extra.extend(parts.get(1).map(|error| ("E", error.clone())));
        let bits = match self.table.head(subject) {
            Some(Head::Int(int)) => Some(int),
            Some(Head::Float(float)) => Some(IntTy::new(false, if float == FloatTy::F32 { 32 } else { 64 })),
            _ => None,
        };
        if let Some(int) = bits {
            extra.extend(
                [("Unsigned", false), ("Signed", true)]
                    .map(|(name, signed)| (name, Type::int(IntTy { signed, ..int }))),
            );
            extra.push(("Bytes", Type::int(IntTy::U8).array(int.bits as usize / 8)));
        }
        let parse = || Rc::new(syn::parse_str(method.signature).expect("the library's signatures are types"));
        let signature = self.memo.signatures.entry(method.signature).or_insert_with(parse).clone();
        let Ok(Type::Of(_, types)) = self.written(&Env { extra, ..self.env(standard::CORE) }, &signature) else {
            let message = format!("`{}` needs to know which type of number it is for", method.name);
            return fail("needs-annotation", pos, message, "write the type, as in `let x: u32 = ..` or `x as u32`");
        };
        Ok(Callee::new(Target::Library(method, own), types[..types.len() - 1].to_vec(), types[types.len() - 1].clone()))
    }

    pub fn apply(
        &mut self,
        callee: Callee,
        receiver: Option<Node>,
        args: &Arguments,
        expect: Expect,
        pos: Pos,
    ) -> Checked<Node> {
        let Callee { target, params, mut result } = callee;
        let skipped = usize::from(receiver.is_some());
        self.need_arguments(args, params.len().saturating_sub(skipped), pos)?;
        let mut nodes = Vec::new();
        if let Some(receiver) = receiver {
            let is_range = self.table.head(&params[0]) == Some(Head::Adt(standard::RANGE));
            nodes.push(if is_range { receiver } else { self.coerce(receiver, &params[0]) });
        }
        // No coercion changes a struct or an enum, so what is wanted of the result is wanted of the arguments.
        if let (Expect::Type(expected), Some(Head::Adt(_) | Head::Vec)) = (expect, self.table.head(&result)) {
            self.table.unify(&result, expected);
        }
        for (arg, param) in args.iter().zip(&params[skipped..]) {
            nodes.push(self.argument(arg, param));
        }
        if !self.body.goals.is_empty() && !matches!(target, Target::Variant(_) | Target::Library(..)) {
            self.solve();
        }
        let in_clause = self.body.clause.is_some();
        self.refuse_impure(&target, pos)?;
        match target {
            Target::Variant(index) => return Ok(record(result, pos, index, nodes)),
            Target::Function(id, _) if never_returns(self.items.functions[id.0].sig) => result = self.never(),
            _ => {}
        }
        Ok(Node::new(result, pos, move |this, ty| this.build_call(target, nodes, ty, in_clause, pos)))
    }

    pub fn need_arguments(&mut self, args: &Arguments, count: usize, pos: Pos) -> Checked<()> {
        if args.len() == count {
            return Ok(());
        }
        let message = format!("this call takes {count} argument(s), but is given {}", args.len());
        fail("argument-count", pos, message, "give one for each parameter")
    }

    fn argument(&mut self, arg: &Expr, param: &Type) -> Node {
        match (bare(arg), self.table.shape(param)) {
            (Expr::Range(range), Some((Head::Adt(standard::RANGE), of))) => {
                self.range_argument(range, &of[0], self.pos(arg))
            }
            (_, None) if self.body.clause.is_some() && self.table.is_unknown(param) => {
                let node = self.infer(arg);
                let node = self.narrowed(node);
                self.coerce(node, param)
            }
            // A clause moves nothing, so it need not say `&`.
            (_, Some((Head::Ref(Mutability::Shared), pointee))) if self.body.clause.is_some() => {
                let node = self.expr(arg, Expect::Hint(param));
                let is_value = self.table.pointee(&node.ty).is_none() && !self.table.is_scalar(&pointee[0]);
                self.coerce(if is_value { node.borrow(Mutability::Shared) } else { node }, param)
            }
            _ => self.expr_as(arg, param),
        }
    }

    pub fn range_argument(&mut self, range: &syn::ExprRange, ty: &Type, pos: Pos) -> Node {
        let range = self.range(range, ty);
        Node::new(ty.clone(), pos, |this, _| Ok(ExprKind::Range(this.boxed(range)?)))
    }

    fn refuse_impure(&mut self, target: &Target, pos: Pos) -> Checked<()> {
        let what = match target {
            _ if self.body.clause.is_none() => return Ok(()),
            Target::Library(method, _) if method.changes() => "change anything",
            Target::Library(method, _) if method.signature.contains("-> Vec<") => "allocate",
            Target::Pointer(_) => "call through a pointer",
            _ => return Ok(()),
        };
        fail(
            "impure-clause",
            pos,
            format!("a clause cannot {what}"),
            "say it with operators, quantifiers and `#[spec]` functions",
        )
    }

    fn build_call(&mut self, target: Target, args: Vec<Node>, ty: &Ty, in_clause: bool, pos: Pos) -> Checked<ExprKind> {
        let args = self.build(args)?;
        match target {
            Target::Library(method, subject) => {
                self.admit_library(method, &subject, pos).map(|()| ExprKind::Library(method, args))
            }
            Target::Pointer(pointer) => Ok(ExprKind::CallPointer(self.boxed(pointer)?, args)),
            Target::SizeOf(ty) => self.size_of(&ty, pos),
            Target::Variant(_) => Err(REPORTED),
            Target::Function(id, generic) => {
                let decl = &self.items.functions[id.0];
                if let (Owner::Trait(id), standard::CORE) = (decl.owner, decl.scope) {
                    return self.call_trait(&TraitRef { id, args: generic }, &decl.name, args, ty, in_clause, pos);
                }
                let (id, generic) = self.implementation(id, generic, pos)?;
                let call = self.call_instance(id, &generic, args, in_clause, pos)?;
                Ok(if never_returns(decl.sig) { then_unreachable(call, ty, pos) } else { call })
            }
        }
    }

    /// The function that runs where a function, or a trait's method, is named.
    fn implementation(&mut self, id: FnDeclId, args: Vec<Type>, pos: Pos) -> Checked<(FnDeclId, Vec<Type>)> {
        let decl = &self.items.functions[id.0];
        match (self.dispatch(decl.owner, &decl.name, &args, pos)?, decl.owner) {
            (Some((Def::Fn(chosen), args)), _) if args.len() == self.generic_count(chosen) => Ok((chosen, args)),
            (None, Owner::Trait(_)) if decl.body.is_some() => Ok((id, args)),
            (_, Owner::Trait(id)) => self.not_implemented(&TraitRef { id, args }, pos),
            _ => Ok((id, args)),
        }
    }

    fn generic_count(&self, id: FnDeclId) -> usize {
        let decl = &self.items.functions[id.0];
        self.items.param_count(decl.owner) + decl.generics.params.len()
    }

    pub fn call_instance(
        &mut self,
        id: FnDeclId,
        generic: &[Type],
        args: Vec<typed::Expr>,
        in_clause: bool,
        pos: Pos,
    ) -> Checked<ExprKind> {
        self.admit_callee(id, in_clause, pos)?;
        // An `impl` that does not match its trait is for rustc to explain; nothing may be computed from it.
        let env = self.function_env(id, generic)?;
        let params = self.signature(&env, self.items.functions[id.0].sig)?.params;
        let matches =
            |(param, arg): (&Type, &typed::Expr)| in_clause || self.concrete(param, pos).is_ok_and(|ty| ty == arg.ty);
        if params.len() != args.len() || !params.iter().zip(&args).all(matches) {
            return fail(
                "type-mismatch",
                env.pos(&self.items.functions[id.0].sig.ident),
                "this does not match its trait's signature",
                "copy the signature from the trait",
            );
        }
        Ok(ExprKind::Call(self.callee_instance(id, generic, pos)?, args))
    }

    fn admit_callee(&self, id: FnDeclId, in_clause: bool, pos: Pos) -> Checked<()> {
        let decl = &self.items.functions[id.0];
        match (decl.spec, in_clause) {
            (true, false) => {
                let message = format!("`{}` is a spec function, which only a clause can call", decl.name);
                fail("clause-only", pos, message, "use `claim!`, or write an ordinary function")
            }
            (false, true) => {
                let message = format!("`{}` is not a spec function, so a clause cannot call it", decl.name);
                fail("impure-clause", pos, message, "write a `#[spec]` function that says the same")
            }
            _ => Ok(()),
        }
    }

    pub fn function_value(&mut self, callee: Callee, pos: Pos) -> Checked<Node> {
        let (Target::Function(id, generic), None) = (callee.target, self.body.clause) else {
            return not_a_pointer(pos);
        };
        if self.items.functions[id.0].scope == standard::CORE {
            return not_a_pointer(pos);
        }
        let ty = Type::of(Head::FnPtr, callee.params.into_iter().chain([callee.result]));
        Ok(Node::new(ty, pos, move |this, _| {
            let (id, generic) = this.implementation(id, generic, pos)?;
            this.admit_callee(id, false, pos)?;
            this.callee_instance(id, &generic, pos).map(ExprKind::Function)
        }))
    }

    /// In a clause, arithmetic methods are exact. Gives the receiver back if the call is none of them.
    pub fn exact_method(
        &mut self,
        receiver: Node,
        call: &syn::ExprMethodCall,
        pos: Pos,
    ) -> Checked<Result<Node, Node>> {
        let value = self.table.peeled(&receiver.ty);
        if self.body.clause.is_none() || !self.table.is_integer(&value) {
            return Ok(Err(receiver));
        }
        let machine = self.machine_type(&receiver);
        let owners = [library::Owner::Int, library::Owner::Signed, library::Owner::Unsigned];
        let methods = owners.into_iter().flat_map(|owner| library::lookup(owner, &crate::syntax::name(&call.method)));
        let Some(method) = methods.into_iter().find(|method| method.is_exact()) else {
            return Ok(Err(self.narrowed(receiver)));
        };
        self.need_arguments(&call.args, method.signature.matches(',').count(), pos)?;
        let exact = Type::plain(Head::Exact);
        let mut args = vec![self.deref_all(receiver)?];
        args.extend(call.args.iter().map(|arg| self.expr_as(arg, &exact)));
        let is_test = method.signature.ends_with("bool");
        let mut node = Node::new(if is_test { Type::bool() } else { exact }, pos, |this, _| {
            Ok(ExprKind::Library(method, this.build(args)?))
        });
        node.machine = machine.filter(|_| !is_test);
        Ok(Ok(node))
    }

    /// An exact value as one of the machine type that Rust would give it. The clause is undefined if it does not fit.
    fn narrowed(&mut self, value: Node) -> Node {
        let Some(machine) = value.machine.clone() else { return value };
        let local = self.new_local("value", machine, false, value.pos);
        let read = self.local_node(local, value.pos);
        sequence(vec![let_local(local, value)], read)
    }
}

fn not_a_pointer<T>(pos: Pos) -> Checked<T> {
    let message = "only a function of the unit can be a value, and only in a body";
    fail("unsupported-expression", pos, message, "call it, or wrap it in a `fn` of your own")
}

/// A function that never returns has `ensures(false)`, by which this panic is proven unreachable.
fn then_unreachable(call: ExprKind, ty: &Ty, pos: Pos) -> ExprKind {
    let panic = typed::Expr {
        kind: ExprKind::Panic("a function that never returns has returned".to_owned()),
        ty: ty.clone(),
        pos,
    };
    let stmts = vec![Stmt::Expr(typed::Expr { kind: call, ty: Ty::unit(), pos })];
    ExprKind::Block { label: None, stmts, tail: Some(Box::new(panic)) }
}
