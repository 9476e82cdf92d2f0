//! A clause as an expression that cannot panic, calls the user's code only where the clause does, and is legal in a `const fn`.
//!
//! An `int` is computed in 128 bits. Where that may not do, a clause that fails is tried again with wide numbers.

use super::parts::{Parameter, Typed};
use super::shapes::{Scope, Shape};
use super::{SUPPORT, Written};
use crate::spelling::Namer;
use crate::text::{ident, list, primitive};
use stipula_frontend::instances::{Code, Entry, Program};
use stipula_frontend::lower::Alone;
use stipula_frontend::names::Def;
use stipula_ir::*;
use stipula_syntax::Span;

/// How many nodes one clause may come to, with its spec functions written out.
const MAX_STEPS: usize = 20_000;
/// So many sums of 64-bit numbers cannot overflow 128 bits.
const SAFE_SUMS: usize = 60;

/// What to do with a value that is no scalar, where it is at hand.
pub(super) type Then<'k, 'a, 'w> = &'k dyn Fn(&mut Printer<'a, 'w>, Shape) -> Written<String>;

pub(super) struct Printer<'a, 'w> {
    pub program: &'a Program<'w>,
    /// Those of the real program.
    entries: &'a [Entry],
    pub unit: &'a Unit,
    pub def: &'a Def,
    pub namer: Namer<'a>,
    top: Scope<'a>,
    /// The arguments, as they are called before the body.
    pub arguments: Vec<String>,
    /// What is copied before the body, each as `__old` with its index.
    olds: Vec<String>,
    /// Leaves the clause, which has no value.
    pub undefined: String,
    pub is_wide: bool,
    /// How near the narrow numbers may have come to their limit.
    pub growth: usize,
    /// The recursive spec functions that are being written, each with the name by which it calls itself.
    recursing: Vec<(FnId, String)>,
    steps: usize,
    names: usize,
    pub is_limited: bool,
    pub calls_entry: bool,
    pub has_counted: bool,
    /// The struct, none of whose fields can be named here, at which the last clause failed.
    pub closed_struct: Option<Span>,
}

impl<'a, 'w> Printer<'a, 'w> {
    pub fn new(program: &'a Program<'w>, entries: &'a [Entry], def: &'a Def, alone: &'a Alone) -> Printer<'a, 'w> {
        let (
            arguments,
            olds,
            undefined,
            is_wide,
            growth,
            recursing,
            steps,
            names,
            is_limited,
            calls_entry,
            has_counted,
            closed_struct,
        ) = Default::default();
        let (unit, namer, top) = (&program.unit, Namer::of(program.world, def.inner), Scope::of(&alone.function));
        Printer {
            program,
            entries,
            unit,
            def,
            namer,
            top,
            arguments,
            olds,
            undefined,
            is_wide,
            growth,
            recursing,
            steps,
            names,
            is_limited,
            calls_entry,
            has_counted,
            closed_struct,
        }
    }

    pub fn name_parameters(&mut self, names: &[String]) {
        self.arguments = names.to_vec();
        self.top.function.params.iter().zip(names).for_each(|(var, name)| self.name(*var, Shape::Place(name.clone())));
    }

    pub fn name(&mut self, var: VarId, shape: Shape) {
        let shape = self.followed(shape, &self.top.function.vars[var.0].ty);
        self.top = self.top.with(var, shape);
    }

    pub fn preamble(&self) -> String {
        self.namer.preamble()
    }

    pub fn snapshots(&self) -> String {
        self.olds.iter().enumerate().map(|(index, value)| format!("let __old{index} = {value};")).collect()
    }

    /// The name of a value that is computed before the body.
    pub fn snapshot(&mut self, value: String) -> String {
        let known = self.olds.iter().position(|own| *own == value);
        self.olds.extend(known.is_none().then_some(value));
        format!("__old{}", known.unwrap_or(self.olds.len() - 1))
    }

    pub fn fresh(&mut self) -> String {
        self.names += 1;
        format!("__v{}", self.names)
    }

    pub fn step(&mut self) -> Written<()> {
        self.steps += 1;
        (self.steps <= MAX_STEPS).then_some(()).ok_or("a clause of this size")
    }

    /// `None` for a clause that has an unbounded quantifier, which has no check in the C either.
    pub fn holds(&mut self, condition: &Expr) -> Written<Option<String>> {
        if !self.unit.is_checkable(condition) {
            return Ok(None);
        }
        let narrow = self.whole(false, "false", &|this, top| this.scalar(condition, top))?;
        let wide = (self.growth > SAFE_SUMS)
            .then(|| self.whole(true, "false", &|this, top| this.scalar(condition, top)))
            .transpose()?;
        Ok(Some(wide.map_or(narrow.clone(), |wide| format!("({narrow} || {wide})"))))
    }

    /// An `Option` of a wide number.
    pub fn measure(&mut self, value: &Expr) -> Written<String> {
        self.is_limited = true;
        self.whole(true, "::core::option::Option::None", &|this, top| {
            Ok(format!("::core::option::Option::Some({})", this.exact(value, top)?))
        })
    }

    fn whole(
        &mut self,
        is_wide: bool,
        otherwise: &str,
        write: &dyn Fn(&mut Self, &Scope<'a>) -> Written<String>,
    ) -> Written<String> {
        (self.is_wide, self.undefined, self.growth, self.steps) =
            (is_wide, format!("break '__clause {otherwise}"), 0, 0);
        self.recursing.clear();
        Ok(format!("('__clause: {{ {} }})", write(self, &self.top.clone())?))
    }

    /// The value in an `Option`.
    pub fn defined(&self, value: &str) -> String {
        format!("(match {value} {{ ::core::option::Option::Some(__value) => __value, _ => {} }})", self.undefined)
    }

    /// A `bool` or a number, in brackets if it needs any. A `char` is a `u32`.
    pub fn scalar(&mut self, expr: &Expr, scope: &Scope<'a>) -> Written<String> {
        self.step()?;
        Ok(match &expr.kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Int(value, _) => self.integer(value, &expr.ty)?,
            ExprKind::Float(bits) => self.float(f64::from_bits(*bits), &expr.ty),
            ExprKind::Not(value) => format!("(!{})", self.scalar(value, scope)?),
            ExprKind::And(left, right) => format!("({} && {})", self.scalar(left, scope)?, self.scalar(right, scope)?),
            ExprKind::Or(left, right) => format!("({} || {})", self.scalar(left, scope)?, self.scalar(right, scope)?),
            ExprKind::If(test, then, otherwise) => {
                format!(
                    "(if {} {{ {} }} else {{ {} }})",
                    self.scalar(test, scope)?,
                    self.typed(then, &expr.ty, scope)?,
                    self.typed(otherwise, &expr.ty, scope)?
                )
            }
            ExprKind::Len(sequence) => self.shape(sequence, scope, &|this, shape| this.len(&shape, &sequence.ty))?,
            ExprKind::IsVariant(value, variant) => {
                self.shape(value, scope, &|this, shape| this.is_variant(&shape, &value.ty, *variant))?
            }
            ExprKind::Compare(op, left, right)
                if let Some(ty) = [left, right]
                    .iter()
                    .map(|side| &side.ty)
                    .find(|ty| [left, right].iter().all(|side| is_of(side, ty))) =>
            {
                let (left, right) = (self.typed(left, ty, scope)?, self.typed(right, ty, scope)?);
                self.compare_scalars(*op, (&left, ty), (&right, ty))
            }
            ExprKind::Compare(op, left, right) => {
                self.both(left, right, scope, &|this, a, b| this.compare(*op, a, b))?
            }
            ExprKind::Permutation(left, right) => {
                self.both(left, right, scope, &|this, a, b| this.permutation(a, b))?
            }
            ExprKind::Quantifier(quantifier) => self.quantifier(quantifier, &quantifier.binders, scope)?,
            ExprKind::Unary(op, value) => self.unary(*op, value, &expr.ty, scope)?,
            ExprKind::Binary(op, overflow, left, right) => {
                self.binary(*op, *overflow, [left, right], &expr.ty, scope)?
            }
            ExprKind::Cast(overflow, value) => self.cast(*overflow, value, &expr.ty, scope)?,
            ExprKind::Fits(value, int) => {
                let (number, name) = (self.exact(value, scope)?, self.fresh());
                let [low, high] = [int.min_value(), int.max_value()].map(|limit| self.integer(&limit, &Ty::Exact));
                rust!(
                    "(match #number { #name => #int::cmp(#name, #low) >= 0 && #int::cmp(#name, #high) <= 0 })",
                    number,
                    name,
                    int = self.int(),
                    low = low?,
                    high = high?
                )
            }
            // It may have no way to a value, and so no type.
            _ => match self.shape(expr, scope, &|this, shape| this.read(&shape, &expr.ty))? {
                value if value.contains(&self.undefined) => {
                    format!("::core::convert::identity::<{}>({value})", self.type_name(&expr.ty))
                }
                value => value,
            },
        })
    }

    /// An integer as one of a type that holds it. Any other scalar is as it is.
    pub fn typed(&mut self, expr: &Expr, ty: &Ty, scope: &Scope<'a>) -> Written<String> {
        if let Some(value) = expr.as_int().filter(|_| is_of(expr, ty)) {
            return self.integer(value, ty);
        }
        let value = self.scalar(expr, scope)?;
        Ok(self.converted(&value, &expr.ty, ty))
    }

    pub fn exact(&mut self, expr: &Expr, scope: &Scope<'a>) -> Written<String> {
        self.typed(expr, &Ty::Exact, scope)
    }

    fn both(
        &mut self,
        left: &Expr,
        right: &Expr,
        scope: &Scope<'a>,
        then: &dyn Fn(&mut Self, Typed, Typed) -> Written<String>,
    ) -> Written<String> {
        self.shape(left, scope, &|this, a| {
            this.shape(right, scope, &|this, b| then(this, (&a, &left.ty), (&b, &right.ty)))
        })
    }

    /// Every value is tried, as the whole is undefined if the body is for any.
    fn quantifier(&mut self, whole: &Quantifier, binders: &[Binder], scope: &Scope<'a>) -> Written<String> {
        let Some((Binder { var, low: Some(low), high: Some(high) }, rest)) = binders.split_first() else {
            return self.scalar(&whole.body, scope);
        };
        let (ty, name, int) = (&scope.function.vars[var.0].ty, self.fresh(), self.int());
        let is_plain = *ty != Ty::Exact && [low, high].iter().all(|bound| is_of(bound, ty));
        let body = self.quantifier(whole, rest, &scope.with(*var, Shape::Scalar(name.clone())))?;
        if is_plain {
            let bounds = [self.typed(low, ty, scope)?, self.typed(high, ty, scope)?];
            return Ok(self.each(&name, [&bounds[0], &bounds[1]], whole.all, &body));
        }
        let (mut low, mut high) = (self.exact(low, scope)?, self.exact(high, scope)?);
        if let Some((least, most)) = ty.range() {
            low = format!("{int}::max({low}, {})", self.integer(&least, &Ty::Exact)?);
            high = format!("{int}::min({high}, {})", self.integer(&(most + 1), &Ty::Exact)?);
        }
        Ok(rust!(
            "({ let (mut __at, __end, mut __holds) = (#low, #high, #all);
            while #int::cmp(__at, __end) < 0 { let #name = #value; __at = #next; __holds #op #body; } __holds })",
            value = self.converted("__at", &Ty::Exact, ty),
            next = self.defined(&format!("{int}::add(__at, {int}::signed(1))")),
            op = if whole.all { "&=" } else { "|=" },
            all = whole.all,
            low,
            high,
            int,
            name,
            body,
        ))
    }

    /// Whether `body` holds for all, or for some, values of a machine integer from the first bound up to the second.
    pub fn each(&self, name: &str, [low, high]: [&str; 2], all: bool, body: &str) -> String {
        let op = if all { "&=" } else { "|=" };
        format!(
            "({{ let (mut {name}, __end, mut __holds) = ({low}, {high}, {all}); while {name} < __end {{ __holds {op} {body}; {name} += 1; }} __holds }})"
        )
    }

    fn permutation(&mut self, left: (&Shape, &Ty), right: (&Shape, &Ty)) -> Written<String> {
        let ([at, other], zero) = ([self.fresh(), self.fresh()], format!("(0 as {})", primitive("usize")));
        let (len, same_len) = (self.len(left.0, left.1)?, self.len(right.0, right.1)?);
        let mut matches = |side: (&Shape, &Ty)| {
            self.element(left, &at, &|this, a, first| {
                this.element(side, &other, &|this, b, second| this.compare(CompareOp::Eq, (&a, first), (&b, second)))
            })
        };
        let step = format!(
            "({{ __here += {} as {int}; __there += {} as {int}; true }})",
            matches(left)?,
            matches(right)?,
            int = primitive("usize")
        );
        // An element that is not equal to itself, such as NaN, has no match.
        let counts = format!(
            "({{ let (mut __here, mut __there) = (0, 0); {} && __here == __there && __here != 0 }})",
            self.each(&other, [&zero, &len], true, &step)
        );
        self.is_limited = true;
        Ok(format!("({len} == {same_len} && {})", self.each(&at, [&zero, &len], true, &counts)))
    }

    /// Gives `then` the value of a spec function, whose body is written out unless it calls itself.
    pub fn spec_call(&mut self, id: FnId, args: Vec<Shape>, then: Then<'_, 'a, 'w>) -> Written<String> {
        let function = &self.unit.functions[id.0];
        let Body::Spec { value, .. } = &function.body else { return Err("this call") };
        let scope_of = |shapes: Vec<Shape>| {
            function.params.iter().zip(shapes).fold(Scope::of(function), |scope, (var, shape)| scope.with(*var, shape))
        };
        if !self.unit.reference_graph().is_recursive(id) {
            return self
                .shape(value, &scope_of(args.clone()), then)
                .or_else(|why| self.real_call(id, &args, then).ok_or(why)?);
        } else if let Some(rounds) = self.unit.rounds(id) {
            return self.run_rounds(rounds, &scope_of(args), then);
        } else if !function.return_type().is_scalar() || self.def.function().is_some_and(|own| own.is_const) {
            return Err("this recursive spec function");
        }
        let passed = args.iter().zip(&function.params).map(|(arg, var)| self.passed(arg, &function.vars[var.0].ty));
        let (values, shapes): (Vec<String>, Vec<Parameter>) = passed.collect::<Written<Vec<_>>>()?.into_iter().unzip();
        let call = match self.recursing.iter().find(|(own, _)| *own == id) {
            Some((_, again)) => format!("{again}(({}))", list(values)),
            None => {
                let (again, names): (_, Vec<String>) = (self.fresh(), shapes.iter().map(|_| self.fresh()).collect());
                let outer = std::mem::replace(&mut self.undefined, "return ::core::option::Option::None".to_owned());
                self.recursing.push((id, again.clone()));
                let body = self.typed(
                    value,
                    function.return_type(),
                    &scope_of(shapes.iter().zip(&names).map(|(shape, name)| shape(name.clone())).collect()),
                )?;
                (self.undefined, _) = (outer, self.recursing.pop());
                let result = self.type_name(function.return_type());
                format!(
                    "{SUPPORT}::recurse::<_, {result}>(({}), &|{again}, ({})| ::core::option::Option::Some({body}))",
                    list(values),
                    list(names)
                )
            }
        };
        (self.is_limited, self.growth) = (true, usize::MAX / 2);
        self.bound(&self.defined(&call), then)
    }

    /// Calls the function that a meaning is of, which can read what is private here.
    fn real_call(&mut self, id: FnId, args: &[Shape], then: Then<'_, 'a, 'w>) -> Option<Written<String>> {
        let (world, function, instance) =
            (self.program.world, &self.unit.functions[id.0], &self.program.instances[id.0]);
        let Code::Meaning(def) = instance.code else { return None };
        let (def, is_old) = (world.def(def), args.iter().any(|arg| matches!(arg, Shape::Old(_))));
        let is_const = |def: &Def| def.function().is_some_and(|own| own.is_const);
        let is_callable = world.is_visible(def.visibility, self.def.inner) && (is_const(&def) || !is_const(self.def));
        let mut may_fail = false;
        function.visit_exprs(&mut |node| may_fail |= matches!(node.kind, ExprKind::Guard(..) | ExprKind::SpecCall(..)));
        // Only an entry is sure to fail where its meaning is undefined.
        (!may_fail || self.entries.iter().any(|entry| entry.def == def.id && !entry.is_twin)).then_some(())?;
        let is_alone = args.len() == 1 && !may_fail;
        (world.params(def.id).len() == world.first_own(&def)).then_some(())?;
        (is_callable
            && function.return_type().is_scalar()
            && *function.return_type() != Ty::Char
            && (is_alone || !is_old))
            .then_some(())?;
        let path = match def.parent.filter(|block| world.trait_of(*block).is_none()) {
            Some(block) => {
                format!("<{}>::{}", self.namer.ty(&world.type_of(block).subst(&instance.args)), ident(def.name()))
            }
            None => self.namer.path(def.id).filter(|_| def.parent.is_none())?,
        };
        let pass = |(shape, var): (&Shape, &VarId)| match (shape, &function.vars[var.0].ty) {
            (Shape::Place(place) | Shape::Old(place), Ty::Ref(_, pointee)) if matches!(**pointee, Ty::Adt(_)) => {
                Some(format!("&{place}"))
            }
            (_, ty) => self.read(shape, ty).ok().filter(|_| ty.is_scalar() && *ty != Ty::Char),
        };
        let call =
            format!("{path}({})", list(args.iter().zip(&function.params).map(pass).collect::<Option<Vec<_>>>()?));
        let value = if is_old { self.snapshot(call) } else { call };
        self.closed_struct = None;
        self.calls_entry |= may_fail;
        Some(self.bound(&value, then))
    }

    /// Computes a scalar once.
    pub fn bound(&mut self, value: &str, then: Then<'_, 'a, 'w>) -> Written<String> {
        let name = self.fresh();
        Ok(format!("({{ let {name} = {value}; {} }})", then(self, Shape::Scalar(name.clone()))?))
    }
}

/// Whether a scalar is a value of a type as it stands.
fn is_of(expr: &Expr, ty: &Ty) -> bool {
    ty.is_scalar() && expr.ty == *ty || expr.as_int().zip(ty.int()).is_some_and(|(value, int)| int.contains(value))
}
