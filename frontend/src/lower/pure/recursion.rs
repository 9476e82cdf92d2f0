//! The recursive spec functions that loops in clauses become, in the forms of [`Rounds`].
//!
//! What a loop reads from around it becomes parameters. Two loops that then have the same text are one function, which is
//! how the prover knows `a[..i].iter().sum()` and `a.iter().sum()` for the same sum.

use super::lending::with_whole;
use crate::lower::bounds::needs_a_premise;
use crate::lower::termination::{FALLS, given, wherever};
use crate::lower::{Lowerer, fits, fold, literal};
use rustc_hash::FxHashMap;
use stipula_ir::*;

/// Stands for the function itself until it has a number.
const OWN: FnId = FnId(usize::MAX);

/// A function that is being made of expressions of another.
struct Abstraction<'l, 'a, 'w> {
    lowerer: &'l Lowerer<'a, 'w>,
    function: Function,
    /// What the call passes for each parameter so far.
    args: Vec<Expr>,
    /// The new variable for each that is bound inside.
    bound: FxHashMap<VarId, VarId>,
    /// The state holds a reference, which must stay good after the call.
    lends: bool,
}

impl Lowerer<'_, '_> {
    /// The state after a `step` for each position `at` between two ends.
    pub(super) fn fold_call(
        &mut self,
        state: VarId,
        at: VarId,
        start: Expr,
        step: Expr,
        ends: [Expr; 2],
    ) -> Option<Expr> {
        let (step, [low, high]) = shifted(&step, &self.var(at), state)
            .map_or((step, ends.clone()), |(step, by)| (step, ends.map(|end| fold::offset(&by, &end))));
        let mut new = Abstraction::new(self, &start.ty);
        let (so_far, position) = (new.bind(state, "so_far"), new.bind(at, "n"));
        let step = new.inside(&with_premises(&step));
        let start = if start.any(&mut is_the_callers) { new.parameter(start, "start") } else { start };
        let (first, count) = (new.separate(low, "from"), new.function.var(position));
        let before = count.binary(BinaryOp::Sub, Overflow::Never, &literal(1, &count));
        let rest = step.substituted(position, &before).binding(so_far, &new.call_again(before, &start.ty));
        let value = count.compare(CompareOp::Le, &first).select(&start, &rest);
        let (function, args) = new.finish("fold", value, position, high, None);
        self.derived_call(function, args)
    }

    /// The first state in which the loop `leaves`. With no measure it is known to come.
    pub(super) fn repeat_call(
        &mut self,
        state: VarId,
        start: Expr,
        [leaves, step]: [Expr; 2],
        measure: Option<Expr>,
    ) -> Option<Expr> {
        let mut new = Abstraction::new(self, &start.ty);
        let (now, next) = (new.bind(state, "state"), new.variable("next", &start.ty));
        let (leaves, step) = (new.inside(&leaves), new.inside(&with_premises(&step)));
        let (measure, later) = (measure.map(|measure| new.inside(&measure)), new.function.var(next));
        let call = new.call_again(later.clone(), &start.ty);
        let value = leaves.select(&new.function.var(now), &call.binding(next, &step));
        // Nothing is asked of the measure in the round that leaves.
        let falls = measure.map(|measure| {
            let after = measure.substituted(now, &later);
            let falls =
                Expr::int(0, Ty::Exact).compare(CompareOp::Le, &after).and(&after.compare(CompareOp::Lt, &measure));
            wherever(&value, &call, &given(&leaves.substituted(now, &later).negated(), falls))
        });
        let (function, args) = new.finish("repeat", value, now, start, falls);
        self.derived_call(function, args)
    }

    fn derived_call(&mut self, mut function: Function, args: Vec<Expr>) -> Option<Expr> {
        if let Body::Spec { value, termination } = &mut function.body {
            for part in termination.iter_mut().map(|check| &mut check.condition).chain([&mut *value]) {
                *part = self.without_built(part.clone());
            }
            // In code, what one round makes is borrowed for that round alone.
            let (fixed, is_in_code) = (&function.params[..function.params.len() - 1], self.is_in_code);
            let varies = |node: &Expr| matches!(node.kind, ExprKind::Var(var) if !fixed.contains(&var));
            *value = self.outliving(value, &|borrowed| is_in_code && borrowed.any(&mut |node| varies(node)));
        }
        let ty = function.return_type().clone();
        let id = self.program.loop_function(function, self.context, numbered);
        self.checked(id).map(|id| Expr::new(ExprKind::SpecCall(id, args), ty))
    }
}

impl<'l, 'a, 'w> Abstraction<'l, 'a, 'w> {
    fn new(lowerer: &'l Lowerer<'a, 'w>, state: &Ty) -> Self {
        let function = Function { pos: lowerer.pos(), ..Function::default() };
        Abstraction {
            lowerer,
            function,
            args: Vec::new(),
            bound: FxHashMap::default(),
            lends: lowerer.holds_reference(state),
        }
    }

    fn variable(&mut self, name: &str, ty: &Ty) -> VarId {
        self.function.vars.push(Var { name: name.to_owned(), ty: ty.clone(), temporary: true, pos: self.function.pos });
        VarId(self.function.vars.len() - 1)
    }

    fn bind(&mut self, old: VarId, name: &str) -> VarId {
        let new = self.variable(name, &self.lowerer.out.vars[old.0].ty);
        self.bound.insert(old, new);
        new
    }

    /// A parameter for this argument alone.
    fn separate(&mut self, arg: Expr, name: &str) -> Expr {
        let var = self.variable(name, &arg.ty);
        self.function.params.push(var);
        self.args.push(arg);
        self.function.var(var)
    }

    fn parameter(&mut self, arg: Expr, name: &str) -> Expr {
        let known = self.args.iter().position(|own| *own == arg);
        known.map(|nth| self.function.var(self.function.params[nth])).unwrap_or_else(|| self.separate(arg, name))
    }

    /// Whether a value is read from around the loop, with no premise.
    fn is_outer(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Var(var) => !self.bound.contains_key(var),
            ExprKind::Deref(base) => self.is_outer(base),
            ExprKind::Field { base, .. } => self.lowerer.struct_fields(&base.ty).is_some() && self.is_outer(base),
            kind => matches!(kind, ExprKind::Old(_)),
        }
    }

    /// The expression in the new function's variables.
    fn inside(&mut self, expr: &Expr) -> Expr {
        let name = |var: VarId| self.lowerer.out.vars[var.0].name.as_str();
        match &expr.kind {
            _ if self.is_outer(expr) && (expr.ty.is_scalar() || matches!(expr.ty, Ty::Ref(Mutability::Shared, _))) => {
                self.parameter(expr.clone(), "value")
            }
            _ if self.is_outer(expr) => self.parameter(expr.borrow(Mutability::Shared), "value").pointee(),
            ExprKind::Var(var) => self.function.var(self.bound[var]),
            ExprKind::Borrow(place) if self.lends && expr.ty == place.ty.clone().borrowed(Mutability::Shared) => {
                self.lent(place).borrow(Mutability::Shared)
            }
            ExprKind::Index(base, _) | ExprKind::Len(base) | ExprKind::Window { base, .. } if self.is_outer(base) => {
                let whole = self.lowerer.window(base, &Expr::int(0, self.lowerer.usize()), &self.lowerer.len(base));
                let mut items = Some(self.parameter(whole.borrow(Mutability::Shared), "items").pointee());
                expr.map(&mut |operand| items.take().unwrap_or_else(|| self.inside(operand)))
            }
            ExprKind::Let(var, value, rest) => {
                let (value, new) = (self.inside(value), self.bind(*var, name(*var)));
                self.inside(rest).binding(new, &value)
            }
            ExprKind::Quantifier(Quantifier { all, binders, body }) => {
                let mut binder = |old: &Binder| {
                    let [low, high] = [&old.low, &old.high].map(|end| end.as_ref().map(|end| self.inside(end)));
                    Binder { var: self.bind(old.var, name(old.var)), low, high }
                };
                let binders = binders.iter().map(&mut binder).collect();
                crate::lower::clause::quantifier(*all, binders, self.inside(body))
            }
            _ => expr.map(&mut |operand| self.inside(operand)),
        }
    }

    /// The same for a place that the state may come to borrow. What is the same in each round stays with the caller.
    fn lent(&mut self, place: &Expr) -> Expr {
        let varies = place.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if self.bound.contains_key(&var)));
        match &place.kind {
            _ if !varies && !needs_a_premise(self.lowerer.unit(), place) => {
                self.parameter(place.borrow(Mutability::Shared), "value").pointee()
            }
            ExprKind::Index(base, _) | ExprKind::Window { base, .. } if self.is_outer(base) => self.inside(place),
            ExprKind::Field { .. } | ExprKind::Index(..) | ExprKind::Window { .. } => {
                with_whole(self, place, Self::lent, Self::inside)
            }
            _ => self.inside(place),
        }
    }

    fn call_again(&self, last: Expr, ty: &Ty) -> Expr {
        let fixed = self.function.params.iter().map(|param| self.function.var(*param));
        Expr::new(ExprKind::SpecCall(OWN, fixed.chain([last]).collect()), ty.clone())
    }

    fn finish(mut self, name: &str, value: Expr, last: VarId, arg: Expr, falls: Option<Expr>) -> (Function, Vec<Expr>) {
        let text = self.lowerer.world.tokens.text(self.lowerer.context.site);
        let info = CheckInfo::new(CheckKind::Decreases, self.function.pos, text, Some(FALLS.to_owned()));
        self.function.result = self.variable("result", &value.ty);
        self.function.params.push(last);
        self.args.push(arg);
        self.function.path = vec![Segment { name: name.to_owned(), args: Vec::new() }];
        self.function.checks = vec![CheckInfo { is_given: falls.is_none(), ..info }];
        let termination = vec![Check { id: CheckId(0), condition: falls.unwrap_or(Expr::bool(true)) }];
        (Function { body: Body::Spec { value, termination }, has_measure: true, ..self.function }, self.args)
    }
}

fn is_the_callers(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Var(_) | ExprKind::Old(_) | ExprKind::Borrow(_))
}

fn numbered(expr: &Expr, id: FnId) -> Expr {
    let node = expr.map(&mut |operand| numbered(operand, id));
    let ExprKind::SpecCall(OWN, args) = &node.kind else { return node };
    Expr::new(ExprKind::SpecCall(id, args.clone()), node.ty.clone())
}

/// Where a position is only ever added to one number, as in a sub-slice: the step for their sum, and that number.
fn shifted(step: &Expr, at: &Expr, state: VarId) -> Option<(Expr, Expr)> {
    let (mut sums, mut uses, mut inner) = (Vec::new(), 0, vec![state]);
    step.visit(&mut |node| match &node.kind {
        ExprKind::Binary(BinaryOp::Add, Overflow::Never, by, own) if own == at && node.ty == at.ty => {
            sums.push((node, by))
        }
        ExprKind::Let(var, ..) => inner.push(*var),
        ExprKind::Quantifier(quantifier) => inner.extend(quantifier.binders.iter().map(|binder| binder.var)),
        _ => uses += usize::from(node == at),
    });
    let (sum, by) = *sums.first()?;
    let is_total =
        !by.any(&mut |part| !part.is_place() && part.as_int().is_none() || matches!(part.kind, ExprKind::Index(..)));
    let is_fixed = is_total && !by.any(&mut |part| part == at) && inner.iter().all(|var| !by.mentions(*var));
    (is_fixed && uses == sums.len() && sums.iter().all(|(own, _)| *own == sum))
        .then(|| (crate::lower::loops::replaced(step, &[sum], at), by.clone()))
}

/// The library leaves out the checks that hold where a loop stands. A function must keep to its type for any arguments.
fn with_premises(step: &Expr) -> Expr {
    let mut known: Vec<&Expr> = Vec::new();
    step.visit(&mut |node| known.extend(if let ExprKind::Guard(guard, _) = &node.kind { Some(guard) } else { None }));
    guarding(step, &known)
}

fn guarding(expr: &Expr, known: &[&Expr]) -> Expr {
    let exact = match &expr.kind {
        ExprKind::Index(..) | ExprKind::Compare(..) | ExprKind::Fits(..) => return expr.clone(),
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), Overflow::Never, left, right) => {
            Some(left.exact(*op, right))
        }
        ExprKind::Cast(Overflow::Never, value) if value.ty == Ty::Exact => Some(value.clone()),
        _ => None,
    };
    let premise = exact.zip(expr.ty.int()).map(|(exact, int)| fits(&exact, int)).filter(|own| !known.contains(&own));
    super::guarded(&premise.unwrap_or(Expr::bool(true)), expr.map(&mut |operand| guarding(operand, known)))
}
