//! The values of constants, discriminants and array lengths.

use super::types::{Head, Type};
use super::written::Env;
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{ConstDeclId, Def, Owner};
use crate::syntax::{address, attributes, bare, lone_ident, name};
use crate::typed::{self, ExprKind};
use num_traits::ToPrimitive;
use stipula_ir::{self as ir, BigInt, ConstId, FnId, Pos, Segment, Ty, Value};
use syn::{Expr, Lit};

impl<'a> Checker<'a> {
    pub fn const_type(&mut self, id: ConstDeclId, args: &[Type]) -> Checked<Type> {
        let decl = &self.items.consts[id.0];
        let env = self.member_env(decl.scope, decl.owner, args)?;
        self.deeper(env.pos(decl.ident), |this| this.written(&env, decl.ty))
    }

    /// `args` are those of the constant's `impl` block or trait.
    pub fn const_instance(&mut self, id: ConstDeclId, args: &[Type], pos: Pos) -> Checked<ConstId> {
        let decl = &self.items.consts[id.0];
        let (id, args) = match self.dispatch(decl.owner, &name(decl.ident), args, pos)? {
            Some((Def::Const(id), args)) => (id, args),
            _ => (id, self.ground_all(args, pos)?),
        };
        let cycle = || {
            fail("const-cycle", pos, format!("the value of `{}` depends on itself", decl.ident), "write the value out")
        };
        self.once(
            |memo| &mut memo.consts,
            (id, args.clone()),
            cycle,
            |this| this.deeper(pos, |this| this.new_const(id, &args)),
        )
    }

    fn new_const(&mut self, id: ConstDeclId, args: &[Type]) -> Checked<ConstId> {
        let decl = &self.items.consts[id.0];
        let env = self.member_env(decl.scope, decl.owner, args)?;
        let (pos, name) = (env.pos(decl.ident), name(decl.ident));
        let ty = self.const_type(id, args)?;
        let concrete = self.sized(&ty, pos)?;
        let env = self.veiled(env);
        let value = self.evaluate(&env, decl.value.ok_or(REPORTED)?, &ty).inspect_err(|_| {
            self.notes.failed_integers.extend(concrete.int().map(|_| address(decl.ident)));
        })?;
        let mut path = self.owner_path(&env, &name, pos)?;
        path.push(Segment { name, args: Vec::new() });
        let public = decl.exposed && self.items.is_own(decl.scope) && args.is_empty() && !concrete.is_unit();
        self.admit_type(&concrete, pos);
        self.program.unit.consts.push(ir::Const {
            is_unknown: false,
            path,
            ty: concrete,
            value,
            public,
            docs: attributes::docs(decl.attrs),
            pos,
        });
        Ok(ConstId(self.program.unit.consts.len() - 1))
    }

    /// Every constant is evaluated, used or not, as rustc does it.
    pub fn check_consts(&mut self) {
        for (index, decl) in self.items.consts.iter().enumerate() {
            let is_trait = matches!(decl.owner, Owner::Trait(_));
            if self.items.is_own(decl.scope) && !is_trait && self.items.param_count(decl.owner) == 0 {
                let result = self.const_instance(ConstDeclId(index), &[], self.env(decl.scope).pos(decl.ident));
                self.recover(result);
            }
        }
    }

    /// An array's length, or the argument of a const parameter of type `ty`.
    pub fn const_arg(&mut self, env: &Env<'a>, expr: &Expr, ty: &Type) -> Checked<Type> {
        self.const_arg_at(env, address(expr), expr, ty)
    }

    /// `node` is the address of what was written, so that it is evaluated once.
    pub fn const_arg_at(&mut self, env: &Env<'a>, node: usize, expr: &Expr, ty: &Type) -> Checked<Type> {
        let inner = match bare(expr) {
            Expr::Block(block) if let [syn::Stmt::Expr(inner, None)] = block.block.stmts.as_slice() => inner,
            Expr::Infer(_) => return Ok(self.table.any()),
            inner => inner,
        };
        if let Some(arg) = lone_ident(inner).and_then(|ident| env.named(&name(ident))) {
            return Ok(arg.clone());
        }
        let pos = env.pos(expr);
        let compute = |this: &mut Self| match this.evaluate(env, expr, ty)? {
            Value::Bool(value) => Ok(Type::plain(Head::Flag(value))),
            Value::Int(value) if let Some(value) = value.to_i128() => Ok(Type::plain(Head::Number(value))),
            _ => fail("limit", pos, "this const argument is above the limit of `i128::MAX`", "use a smaller one"),
        };
        if env.is_copy || matches!(inner, Expr::Lit(_)) {
            return compute(self);
        }
        let cycle = || fail("const-cycle", pos, "this value depends on itself", "write the value out");
        // Rust lets no such expression name a generic parameter, but through `Self`, as in `[u8; Self::LEN]`.
        let self_ty = env.named("Self").and_then(|ty| self.table.ground(ty));
        self.once(|memo| &mut memo.const_args, (node, self_ty.into_iter().collect()), cycle, compute)
    }

    pub fn evaluate(&mut self, env: &Env<'a>, expr: &Expr, ty: &Type) -> Checked<Value> {
        let pos = env.pos(expr);
        let concrete = self.concrete(ty, pos)?;
        if let Some(value) = Folder::new(&concrete).fold(expr) {
            return Ok(value);
        }
        let (function, calls) = self.closed_body(env, expr, ty);
        let function = function.ok_or(REPORTED)?;
        if let Some(typed::Expr { kind: ExprKind::Const(id), .. }) = &function.body {
            return Ok(self.program.unit.consts[id.0].value.clone());
        }
        let id = self.add_closed(function, calls, "constant", env, pos);
        self.check_reachable(id, pos)?;
        crate::lower::evaluate(&mut self.program, id).map_err(|diagnostic| (*diagnostic).into())
    }

    /// Checks an expression as the body of a function with no parameters.
    pub fn closed_body(&mut self, env: &Env<'a>, expr: &Expr, ty: &Type) -> (Option<typed::Function>, Vec<FnId>) {
        self.in_body(Env { exact: false, ..env.clone() }, |this| {
            let result = this.new_local("result", ty.clone(), false, env.pos(expr));
            let node = this.expr_as(expr, ty);
            this.settle()?;
            let body = Some(this.build(node)?);
            let (params, requires, ensures) = Default::default();
            let locals = this.typed_locals()?;
            Ok(typed::Function {
                locals,
                params,
                result,
                public: false,
                spec: false,
                requires,
                ensures,
                decreases: None,
                body,
            })
        })
    }
}

/// Reads the value of a literal, or of a table of them, directly. Anything else, and any mistake, is for the checker.
enum Folder {
    Int(BigInt, BigInt, String),
    Array(Box<Folder>, Option<u64>),
    Ref(Box<Folder>),
    Other,
}

impl Folder {
    fn new(ty: &Ty) -> Folder {
        match ty {
            Ty::Int(int) => Folder::Int(int.min_value(), int.max_value(), int.to_string()),
            Ty::Array(element, len) => Folder::Array(Box::new(Folder::new(element)), Some(*len)),
            Ty::Slice(element) => Folder::Array(Box::new(Folder::new(element)), None),
            Ty::Ref(ir::Mutability::Shared, pointee) => Folder::Ref(Box::new(Folder::new(pointee))),
            _ => Folder::Other,
        }
    }

    fn fold(&self, expr: &Expr) -> Option<Value> {
        match (self, bare(expr)) {
            (Folder::Int(min, max, suffix), expr) => {
                let (negative, literal) = match expr {
                    Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => (true, &**expr),
                    _ => (false, expr),
                };
                let Expr::Lit(syn::ExprLit { lit: Lit::Int(literal), .. }) = literal else { return None };
                let magnitude = BigInt::from(literal.base10_digits().parse::<i128>().ok()?);
                let value = if negative { -magnitude } else { magnitude };
                let fits = *min <= value && value <= *max && ["", suffix].contains(&literal.suffix());
                fits.then_some(Value::Int(value))
            }
            (Folder::Array(element, len), Expr::Array(array))
                if len.is_none_or(|len| len == array.elems.len() as u64) =>
            {
                array.elems.iter().map(|expr| element.fold(expr)).collect::<Option<_>>().map(Value::Seq)
            }
            (Folder::Ref(pointee), Expr::Reference(reference)) if reference.mutability.is_none() => {
                Some(Value::Ref(Box::new(pointee.fold(&reference.expr)?)))
            }
            _ => None,
        }
    }
}
