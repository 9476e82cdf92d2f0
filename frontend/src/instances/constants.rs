//! The values of constants, discriminants and array lengths.
//!
//! Types need some of them before there is any program, so each is computed in a program of its own.

use super::paths::plain;
use super::{Code, Context, Program, Repr, State};
use crate::log::Checked;
use crate::names::{Def, DefId, OWN, ScopeId};
use crate::tree::BodyId;
use crate::types::{Head, Ty};
use crate::world::{Memo, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use stipula_ir::eval::{self, COMPILE_TIME_FUEL, Stop};
use stipula_ir::{self as ir, ConstId, Diagnostic, FnId, Mutability, Value};
use stipula_syntax::Span;
use stipula_syntax::ast::{self, ExprKind};
use stipula_syntax::literal::Literal;

#[derive(Default)]
pub struct Constants {
    values: Memo<(Source, Vec<Ty>), Checked<Computed>>,
    pub(super) reprs: Memo<DefId, Checked<Rc<Repr>>>,
    /// The functions that have been run for some constant.
    pub helpers: RefCell<FxHashSet<DefId>>,
}

/// A body, or a `const` block in it.
type Source = (BodyId, Option<crate::tree::ExprId>);

/// A value, and whether it depends on the profile.
type Computed = (Rc<Value>, bool);

fn has_payload(value: &Value) -> bool {
    matches!(value, Value::Float(own) if own.is_nan() && own.abs().to_bits() != f64::INFINITY.to_bits() | 1 << 51)
        || value.parts().iter().any(has_payload)
}

#[derive(Default)]
pub(super) struct Table {
    named: FxHashMap<(DefId, Vec<Ty>), Option<Checked<ConstId>>>,
    statics: Vec<(ConstId, DefId)>,
    /// By a name, and the types that it is about.
    unknown: FxHashMap<(String, Vec<Ty>), ConstId>,
}

impl World {
    /// An array's length, or the argument of a const parameter of type `ty`.
    pub fn const_argument(&self, scope: ScopeId, owner: Option<DefId>, expr: &ast::Expr, ty: &Ty) -> Checked<Ty> {
        match self.anonymous_value(scope, owner, expr, ty)? {
            Value::Bool(value) => Ok(Ty::plain(Head::Flag(value))),
            Value::Int(value) if let Ok(value) = i128::try_from(&value) => Ok(Ty::plain(Head::Number(value))),
            _ => Err(self.fail(
                "limit",
                expr.span,
                "this const argument is above the limit of `i128::MAX`",
                "use a smaller one",
            )),
        }
    }

    pub(super) fn anonymous_value(
        &self,
        scope: ScopeId,
        owner: Option<DefId>,
        expr: &ast::Expr,
        ty: &Ty,
    ) -> Checked<Value> {
        if let Some(value) = table_of_literals(expr, ty) {
            return Ok(value);
        }
        self.checked_expr(scope, owner, expr, ty)?;
        let args = owner.map(|owner| self.identity(owner)).unwrap_or_default();
        match self.computed(
            (BodyId::Anonymous(expr.span), None),
            args,
            Context { owner, site: expr.span, ..Context::default() },
        )? {
            (value, false) => Ok(Value::clone(&value)),
            _ => Err(self.fail(
                "unsupported-cfg",
                expr.span,
                "no type may depend on `cfg!(debug_assertions)`",
                "use `#[cfg]` on the item",
            )),
        }
    }

    fn computed(&self, body: Source, args: Vec<Ty>, context: Context) -> Checked<Computed> {
        let compute = || self.deeper(context.site, || Program::new(self).evaluate(body, args.clone(), context));
        self.constants
            .values
            .get(&(body, args.clone()), compute)
            .unwrap_or_else(|| Err(self.circular(body, context.site)))
    }

    fn circular(&self, body: Source, site: Span) -> crate::log::Reported {
        let what = if let (BodyId::Code(id), None) = body {
            format!("the value of `{}`", self.def(id).name())
        } else {
            "this value".to_owned()
        };
        self.fail("const-cycle", site, format!("{what} depends on itself"), "write the value out")
    }

    /// The value of a constant that has no generic arguments, if it has been asked for and has one.
    pub fn known_value(&self, id: DefId) -> Option<Rc<Value>> {
        self.constants.values.known(&((BodyId::Code(id), None), Vec::new()))?.ok().map(|(value, _)| value)
    }
}

impl Program<'_> {
    /// Lowers a value with all that it can call, and runs it.
    fn evaluate(&mut self, body: Source, args: Vec<Ty>, context: Context) -> Checked<Computed> {
        let root = self.instance(Code::Value(body.0, body.1), args, Context { is_twin: false, ..context })?;
        let (mut seen, mut waiting) = (FxHashSet::from_iter([root]), vec![root]);
        while let Some(id) = waiting.pop() {
            if self.instances[id.0].state == State::Waiting {
                crate::lower::function(self, id, &[]);
            }
            let instance = &self.instances[id.0];
            instance
                .failure
                .or_else(|| instance.errors.first().map(|error| self.world.log.report(error.clone())))
                .map_or(Ok(()), Err)?;
            self.world.constants.helpers.borrow_mut().extend(instance.def());
            waiting.extend(self.unit.functions[id.0].callees().into_iter().filter(|next| seen.insert(*next)));
        }
        let value = eval::call(&self.unit, root, &[], COMPILE_TIME_FUEL)
            .map_err(|stop| self.world.log.report(self.stopped(root, stop)))?;
        if has_payload(&value) {
            let message = "this constant holds a NaN with a payload, which C has no literal for";
            let error = Diagnostic::error("unsupported-expression", self.unit.functions[root.0].pos, message);
            return Err(self
                .world
                .log
                .report(error.help("keep its bits in the constant, and call `from_bits` at run time")));
        }
        Ok((value.into(), self.unit.depends_on_unknowns(root)))
    }

    fn stopped(&self, root: FnId, stop: Stop) -> Diagnostic {
        let error = |message: String| Diagnostic::error("constant-fails", self.unit.functions[root.0].pos, message);
        match stop {
            Stop::Trap(inside, check) => {
                let check = &self.unit.functions[inside.0].checks[check.0];
                error(format!("this constant fails the {} check of `{}`", check.kind.name(), check.text))
                    .label(check.pos, "it fails here")
            }
            Stop::OutOfFuel => error(format!("this constant takes more than the limit of {COMPILE_TIME_FUEL} steps"))
                .help("compute it in a build script, or at run time"),
            Stop::Unsupported => error("this constant needs code from outside the unit".into())
                .help("move the `const fn` that it calls into this unit"),
        }
    }

    /// A constant or a `static`, for arguments with no generic parameters in them.
    pub fn constant(&mut self, id: DefId, args: Vec<Ty>, context: Context) -> Checked<ConstId> {
        let key = (id, args);
        match self.consts.named.get(&key) {
            Some(known) => known.unwrap_or_else(|| Err(self.world.circular((BodyId::Code(id), None), context.site))),
            None => {
                self.consts.named.insert(key.clone(), None);
                let made = self.world.log.within(Some(id), || self.new_constant(&self.world.def(id), &key.1, context));
                self.consts.named.insert(key, Some(made));
                made
            }
        }
    }

    fn value_of(&mut self, body: Source, args: &[Ty], ty: &ir::Ty, context: Context) -> Checked<Computed> {
        // Such a value names functions or variants of this very program.
        let is_bound = |part: &ir::Ty| {
            matches!(part, ir::Ty::FnPtr(..))
                || self.source_of(part).is_some_and(|own| self.object_behind(own).is_some())
        };
        match self.unit.reaches(ty, &is_bound) {
            true => self.world.deeper(context.site, || self.evaluate(body, args.to_vec(), context)),
            false => self.world.computed(body, args.to_vec(), context),
        }
    }

    /// A `const` block, for these generic arguments of its body.
    pub fn inline_constant(&mut self, block: Source, args: &[Ty], ty: ir::Ty, context: Context) -> Checked<ConstId> {
        let ((value, is_unknown), pos) =
            (self.value_of(block, args, &ty, Context { owner: None, ..context })?, self.world.pos(context.site));
        self.unit.consts.push(ir::Const {
            path: Vec::new(),
            ty,
            value: Value::clone(&value),
            is_unknown,
            is_static: false,
            public: false,
            docs: Vec::new(),
            pos,
        });
        Ok(ConstId(self.unit.consts.len() - 1))
    }

    fn new_constant(&mut self, def: &Def, args: &[Ty], context: Context) -> Checked<ConstId> {
        let world = self.world;
        let (written, is_outside) =
            (def.constant().and_then(|constant| constant.value.as_ref()), world.home(def.home).is_outside());
        let context = Context {
            owner: None,
            site: if is_outside || def.is_library() { context.site } else { def.span() },
            ..context
        };
        let (source, earlier) = (self.instantiated(&world.type_of(def.id), args, context), self.failure.take());
        let ty = self.sized(&source, context);
        std::mem::replace(&mut self.failure, earlier).map_or(Ok(()), Err)?;
        let is_static = def.constant().is_some_and(|own| own.storage.is_some())
            && self.unit.holds(&ty, &|part| matches!(part, ir::Ty::Cell(_)));
        // Only Rust can reach such an object of other code, or one whose layout is Rust's own.
        if is_static && (def.home != OWN || !self.is_laid_out_as_in_c(&source)) {
            let about = [Ty::plain(Head::FnItem(def.id))];
            return Ok(self.unknown(def.name().to_owned(), &about, ty, Value::Missing, context.site));
        }
        let (body, at_value) = (
            (BodyId::Code(def.id), None),
            Context {
                site: written.filter(|_| context.site == def.span()).map_or(context.site, |value| value.span),
                ..context
            },
        );
        let (value, is_unknown) = match written.and_then(|value| table_of_literals(value, &source)) {
            Some(value) => world
                .constants
                .values
                .get(&(body, args.to_vec()), || Ok((value.into(), false)))
                .unwrap_or_else(|| Err(world.circular(body, context.site)))?,
            None => self.value_of(body, args, &ty, at_value)?,
        };
        let public = def.home == OWN
            && args.is_empty()
            && !ty.is_unit()
            && self.is_nameable(def)
            && self.has_c_type(&source, context);
        let (path, docs, pos) =
            (self.item_path(def, args, context), world.docs(def, &def.item.attrs), world.pos(context.site));
        self.unit.consts.push(ir::Const {
            path,
            ty,
            value: Value::clone(&value),
            is_unknown: is_unknown || is_static,
            is_static,
            public,
            docs,
            pos,
        });
        let id = ConstId(self.unit.consts.len() - 1);
        self.consts.statics.extend(is_static.then_some((id, def.id)));
        Ok(id)
    }

    /// Whether it is an atomic, a `Shared`, or an array of such.
    fn is_laid_out_as_in_c(&self, ty: &Ty) -> bool {
        ty.head == Head::Array && self.is_laid_out_as_in_c(&ty.args[0])
            || ty.adt().map(|id| self.world.def(id)).is_some_and(|def| def.is_library() && def.is_marked("shared"))
    }

    /// Each constant that `is_static`, with its item.
    pub fn statics(&self) -> &[(ConstId, DefId)] {
        &self.consts.statics
    }

    /// A constant of which an open instance knows only the type.
    pub fn unknown(&mut self, name: String, about: &[Ty], ty: ir::Ty, value: Value, site: Span) -> ConstId {
        let (next, path) = (ConstId(self.unit.consts.len()), vec![plain(&name)]);
        let id = *self.consts.unknown.entry((name, about.to_vec())).or_insert(next);
        if id == next {
            self.unit.consts.push(ir::Const {
                path,
                ty,
                value,
                is_unknown: true,
                is_static: false,
                public: false,
                docs: Vec::new(),
                pos: self.world.pos(site),
            });
        }
        id
    }

    /// The argument of a const parameter that is not known.
    pub fn unknown_argument(&mut self, param: &Ty, context: Context) -> ConstId {
        param.failure().into_iter().for_each(|reported| self.fail(reported));
        let ty = if let Head::Param(owner, index) = param.head {
            self.world.const_param_type(owner, index)
        } else {
            Ty::int(self.world.usize())
        };
        let ty = self.ty(&ty, context);
        self.unknown(self.world.show(param), std::slice::from_ref(param), ty, Value::Missing, context.site)
    }
}

/// The value of a literal, or of a table of them, which is thus spared inference. Any mistake is left to that.
fn table_of_literals(expr: &ast::Expr, ty: &Ty) -> Option<Value> {
    match (&expr.bare().kind, ty.head) {
        (ExprKind::Literal(Literal::Int(value, _, suffix)), Head::Int(int)) => {
            let is_small = value.bits() < u64::from(int.bits) || int.contains(value);
            (is_small && (suffix.is_empty() || *suffix == int.to_string())).then(|| Value::Int(value.clone()))
        }
        (ExprKind::Neg(inner), Head::Int(int)) if int.signed && matches!(inner.kind, ExprKind::Literal(_)) => {
            match table_of_literals(inner, ty)? {
                Value::Int(value) => Some(Value::Int(-value)),
                _ => None,
            }
        }
        (ExprKind::Array(elements), Head::Array | Head::Slice)
            if ty.args.get(1).is_none_or(|len| len.head == Head::Number(elements.len() as i128)) =>
        {
            elements
                .iter()
                .map(|element| table_of_literals(element, &ty.args[0]))
                .collect::<Option<_>>()
                .map(Value::Seq)
        }
        (ExprKind::Borrow(Mutability::Shared, inner), Head::Ref(Mutability::Shared)) => {
            Some(Value::Ref(table_of_literals(inner, &ty.args[0])?.into()))
        }
        _ => None,
    }
}
