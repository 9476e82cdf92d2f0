//! Turns into statements what C cannot write as an expression: guards, quantifiers, measures and calls that can be
//! undefined; and an array or a slice that is chosen, repeated, or copied into a record.

use super::equality::equal;
use super::specs::Specs;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::*;
use crate::tidy::{Usage, is_selectable, select};

pub fn unfold(unit: &Unit, routine: &mut Routine, specs: &Specs) {
    let output = (routine.role == Role::Spec && specs.is_partial(routine.source)).then(|| {
        let ty = std::mem::replace(&mut routine.result, Ty::Bool).borrowed(Mutability::Mutable);
        let output = routine.temporary("value", ty);
        routine.params.push(output);
        routine.var(output).pointee()
    });
    let unfolder = Unfolder { specs, check: None, moves: routine.role != Role::Spec };
    Builder::new(unit, routine).expand(&mut |builder, kind| match (kind, &output) {
        (StmtKind::Return(value), Some(output)) => {
            let value = unfolder.value(builder, &value);
            builder.assign(output, value);
            builder.push(StmtKind::Return(Expr::bool(true)));
        }
        (kind, _) => unfolder.stmt(builder, kind),
    });
}

#[derive(Clone, Copy)]
struct Unfolder<'a, 'u> {
    specs: &'a Specs<'u>,
    /// The check that fails where the expression is undefined. With none, the spec function returns `false`.
    check: Option<CheckId>,
    /// The value is stored, passed or returned, and so takes what its places own.
    moves: bool,
}

/// Builds the body of a quantifier's loops, given the label of the outermost.
type Round<'a> = &'a dyn Fn(&mut Builder, Option<Label>);

impl Unfolder<'_, '_> {
    fn reading(self) -> Self {
        Unfolder { moves: false, ..self }
    }

    fn checking(self, check: CheckId) -> Self {
        Unfolder { check: Some(check), moves: false, ..self }
    }

    fn stmt(self, builder: &mut Builder, mut kind: StmtKind) {
        match &mut kind {
            StmtKind::Check(check) => return self.checking(check.id).demand(builder, &check.condition),
            StmtKind::Loop(repeat) => self.repeat(builder, repeat),
            StmtKind::Let(var, Some(value)) if builder.routine.vars[var.0].is_view => {
                *value = self.reading().value(builder, value);
            }
            kind => kind.exprs_mut().into_iter().for_each(|expr| *expr = self.value(builder, expr)),
        }
        builder.push(kind);
    }

    fn repeat(self, builder: &mut Builder, repeat: &mut Loop) {
        match &mut repeat.head {
            LoopHead::While(before, condition) => {
                before.extend(builder.block(|builder| *condition = self.value(builder, condition)));
            }
            LoopHead::Range(range) => {
                for bound in [&mut range.low, &mut range.high, &mut range.step] {
                    *bound = self.value(builder, bound);
                }
            }
        }
        if let Some(measure) = repeat.measure.take() {
            let checks = self.checking(measure.non_negative).measure(builder, &measure);
            repeat.body.splice(..0, checks);
        }
    }

    /// Declares what a measure needs before its loop, and returns the statements that begin each round.
    fn measure(self, builder: &mut Builder, measure: &Measure) -> Block {
        let zero = Expr::int(0, measure.value.ty.clone());
        let previous = builder.bind("previous_measure", zero.clone());
        let is_first = builder.bind("first_round", Expr::bool(true));
        builder.block(|builder| {
            let value = self.value(builder, &measure.value);
            let value = builder.bind("measure", value);
            if value.ty.int().is_none_or(|ty| ty.signed) {
                self.require(builder, value.compare(CompareOp::Ge, &zero));
            }
            self.checking(measure.falls).require(builder, is_first.or(&value.compare(CompareOp::Lt, &previous)));
            builder.assign(&previous, value);
            builder.assign(&is_first, Expr::bool(false));
        })
    }

    /// Fails unless a condition, which is already unfolded, is true.
    fn require(self, builder: &mut Builder, condition: Expr) {
        match self.check {
            _ if condition.as_bool() == Some(true) => {}
            Some(id) => builder.push(StmtKind::Check(Check { function: builder.routine.source, id, condition })),
            None => builder.when(opposite(&condition), |builder| builder.push(StmtKind::Return(Expr::bool(false)))),
        }
    }

    /// Fails unless a condition is defined and true. As both failures are one, this needs no flags.
    fn demand(self, builder: &mut Builder, condition: &Expr) {
        match &condition.kind {
            ExprKind::And(first, second) | ExprKind::Guard(first, second) => {
                self.demand(builder, first);
                self.demand(builder, second);
            }
            ExprKind::Let(var, value, body) => {
                let body = self.bind(builder, *var, value, body);
                self.demand(builder, &body);
            }
            ExprKind::Or(first, second) => {
                let first = self.value(builder, first);
                builder.when(opposite(&first), |builder| self.demand(builder, second));
            }
            ExprKind::Quantifier(Quantifier { all: true, binders, body }) => {
                self.loops(builder, binders, None, &|builder, _| self.demand(builder, body));
            }
            _ => {
                let condition = self.value(builder, condition);
                self.require(builder, condition);
            }
        }
    }

    fn value(self, builder: &mut Builder, expr: &Expr) -> Expr {
        match &expr.kind {
            ExprKind::Guard(guard, value) => {
                self.demand(builder, guard);
                self.value(builder, value)
            }
            ExprKind::Let(var, value, body) => {
                let body = self.bind(builder, *var, value, body);
                self.value(builder, &body)
            }
            ExprKind::And(left, right) => self.select(builder, left, right, &Expr::bool(false)),
            ExprKind::Or(left, right) => self.select(builder, left, &Expr::bool(true), right),
            ExprKind::If(condition, then, otherwise) => self.select(builder, condition, then, otherwise),
            ExprKind::Quantifier(quantifier) => self.quantifier(builder, quantifier),
            ExprKind::Permutation(left, right) => {
                let (left, right) = (self.value(builder, &left.pointee()), self.value(builder, &right.pointee()));
                self.permutation(builder, &left, &right)
            }
            ExprKind::SpecCall(callee, args) => self.call(builder, *callee, args, &expr.ty),
            ExprKind::Call(callee, args) => {
                let args = args.iter().map(|arg| self.reading().value(builder, arg)).collect();
                let result = builder.routine.temporary("is_equal", expr.ty.clone());
                builder.push(StmtKind::Call { result: Some(result), callee: Callee::Direct(*callee), args });
                builder.routine.var(result)
            }
            ExprKind::Record(..) | ExprKind::Array(_) => self.aggregate(builder, expr),
            ExprKind::Index(list, index) if matches!(list.kind, ExprKind::Array(_)) => {
                // C can index a list, but a reader expects a table with a name.
                let (list, index) = (self.reading().value(builder, list), self.reading().value(builder, index));
                let table = builder.routine.view("items", list.ty.clone());
                builder.routine.vars[table.0].temporary = false;
                element(&builder.declare(table, Some(list)), &index)
            }
            ExprKind::Repeat(item) => self.repeated(builder, item, &expr.ty),
            ExprKind::Borrow(value) => {
                let value = self.reading().value(builder, value);
                expr.with(ExprKind::Borrow(with_address(builder, value)))
            }
            _ => expr.map(&mut |operand| self.reading().value(builder, operand)),
        }
    }

    /// Declares the variable of a `let`, and gives its body. A copy of the expression gets a variable of its own.
    fn bind(self, builder: &mut Builder, var: VarId, value: &Expr, body: &Expr) -> Expr {
        let value = self.reading().value(builder, value);
        if !std::mem::replace(&mut builder.routine.vars[var.0].is_view, true) {
            builder.declare(var, Some(value));
            return body.clone();
        }
        let name = builder.routine.vars[var.0].name.clone();
        body.substituted(var, &builder.bind_view(&name, value))
    }

    fn temporary(self, builder: &mut Builder, name: &str, ty: &Ty, value: Option<Expr>) -> Expr {
        let routine = &mut *builder.routine;
        let var = if self.moves { routine.temporary(name, ty.clone()) } else { routine.view(name, ty.clone()) };
        builder.declare(var, value)
    }

    fn select(self, builder: &mut Builder, condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        // A slice is no value, so it is its address that is chosen.
        if let Ty::Slice(_) | Ty::Str = then.ty {
            let [then, otherwise] = [then, otherwise].map(|slice| slice.borrow(Mutability::Shared));
            return self.select(builder, condition, &then, &otherwise).pointee();
        }
        let condition = self.reading().value(builder, condition);
        let (then, mut first) = builder.capture(|builder| self.value(builder, then));
        let (otherwise, mut second) = builder.capture(|builder| self.value(builder, otherwise));
        if first.is_empty() && second.is_empty() && is_selectable(builder.unit, &then.ty) {
            return select(&condition, &then, &otherwise);
        }
        let chosen = self.temporary(builder, if then.ty == Ty::Bool { "holds" } else { "chosen" }, &then.ty, None);
        first.extend(builder.block(|builder| builder.assign(&chosen, then)));
        second.extend(builder.block(|builder| builder.assign(&chosen, otherwise)));
        let lends = holds_reference(builder.unit, &chosen.ty);
        let [first, second] = [first, second].map(|block| if lends { outlasting(builder, block) } else { block });
        builder.push(StmtKind::If(condition, first, second));
        chosen
    }

    fn loops(self, builder: &mut Builder, binders: &[Binder], outermost: Option<Label>, body: Round) {
        let [Binder { var, low, high }, inner @ ..] = binders else {
            return body(builder, outermost);
        };
        let (low, high) = (self.value(builder, low), self.value(builder, high));
        let round = |builder: &mut Builder, label| self.loops(builder, inner, outermost.or(Some(label)), body);
        if low.ty != Ty::Exact {
            return builder.range(*var, low, high, round);
        }
        let (counter, label) = (builder.declare(*var, Some(low)), builder.routine.label());
        let rounds = builder.block(|builder| {
            round(builder, label);
            builder.count_up(&counter);
        });
        let op = if builder.routine.inclusive.contains(var) { CompareOp::Le } else { CompareOp::Lt };
        builder.push(repeat(label, LoopHead::While(Vec::new(), counter.compare(op, &high)), rounds));
    }

    /// It goes on past a witness only if a later value could make it undefined.
    fn quantifier(self, builder: &mut Builder, quantifier: &Quantifier) -> Expr {
        let Quantifier { all, binders, body } = quantifier;
        let bounds = binders.iter().skip(1).flat_map(|binder| [&binder.low, &binder.high]);
        let is_total = !bounds.chain([body]).any(|part| self.can_be_undefined(part));
        let verdict = builder.bind(if *all { "all" } else { "found" }, Expr::bool(*all));
        self.loops(builder, binders, None, &|builder, outermost| {
            let holds = self.reading().value(builder, body);
            builder.when(if *all { opposite(&holds) } else { holds }, |builder| {
                builder.assign(&verdict, Expr::bool(!all));
                outermost.filter(|_| is_total).into_iter().for_each(|label| builder.push(StmtKind::Break(label)));
            });
        });
        verdict
    }

    fn can_be_undefined(self, expr: &Expr) -> bool {
        expr.any(&mut |node| match node.kind {
            ExprKind::SpecCall(callee, _) => self.specs.is_partial(self.specs.source(callee)),
            _ => matches!(node.kind, ExprKind::Guard(..)),
        })
    }

    /// Where the check has an `old` copy on the heap anyway, the runtime sorts. Otherwise elements are counted.
    fn permutation(self, builder: &mut Builder, left: &Expr, right: &Expr) -> Expr {
        let unit = builder.unit;
        let same_len = len(unit, left).compare(CompareOp::Eq, &len(unit, right));
        let item = element_type(&left.ty);
        if is_absent(unit, item) {
            return same_len;
        }
        if is_bytewise(item) && self.check.is_some_and(|check| builder.routine.heap_checks.contains(&check)) {
            return same_len.and(&Expr::new(ExprKind::Permutation(left.clone(), right.clone()), Ty::Bool));
        }
        let verdict = builder.bind("is_permutation", same_len);
        builder.for_each(len(unit, left), |builder, index| {
            let wanted = element(left, &index);
            let [here, there] = [left, right].map(|sequence| self.count(builder, sequence, &wanted));
            let mut differs = here.compare(CompareOp::Ne, &there);
            if !is_bytewise(item) {
                // An element that is not equal to itself, such as NaN, has no match.
                differs = differs.or(&here.compare(CompareOp::Eq, &builder.size(0)));
            }
            builder.when(differs, |builder| builder.assign(&verdict, Expr::bool(false)));
        });
        verdict
    }

    fn count(self, builder: &mut Builder, sequence: &Expr, wanted: &Expr) -> Expr {
        let count = builder.bind("count", builder.size(0));
        builder.for_each(len(builder.unit, sequence), |builder, index| {
            let is_equal = equal(builder.unit, builder.routine, &element(sequence, &index), wanted);
            let is_equal = self.value(builder, &is_equal);
            builder.when(is_equal, |builder| builder.count_up(&count));
        });
        count
    }

    fn call(self, builder: &mut Builder, callee: FnId, args: &[Expr], ty: &Ty) -> Expr {
        let mut args: Vec<Expr> = args.iter().map(|arg| self.reading().value(builder, arg)).collect();
        let source = self.specs.source(callee);
        let name = builder.unit.functions[source.0].path.last().map_or("value", |last| &last.name);
        let result = builder.routine.view(name, ty.clone());
        if self.specs.is_partial(source) {
            args.push(builder.declare(result, None).borrow(Mutability::Mutable));
            let defined = builder.routine.temporary("is_defined", Ty::Bool);
            builder.push(StmtKind::Call { result: Some(defined), callee: Callee::Direct(callee), args });
            self.require(builder, builder.routine.var(defined));
        } else {
            builder.push(StmtKind::Call { result: Some(result), callee: Callee::Direct(callee), args });
        }
        builder.routine.var(result)
    }

    /// C initializes an array inside a record or an array only from a list. Any other is left as an empty list, which
    /// makes zeros, and is then assigned.
    fn aggregate(self, builder: &mut Builder, expr: &Expr) -> Expr {
        let whole = expr.map(&mut |part| self.value(builder, part));
        let unit = builder.unit;
        if !whole.operands().into_iter().any(|part| is_copied_array(unit, part)) {
            return if wraps_number(unit, &expr.ty) { builder.bind_view("value", whole) } else { whole };
        }
        let blank = |part: &Expr| Expr::new(ExprKind::Array(Vec::new()), part.ty.clone());
        let rest = whole.map(&mut |part| if is_copied_array(unit, part) { blank(part) } else { part.clone() });
        let mut parts = whole.operands().into_iter().cloned().enumerate().collect::<Vec<_>>();
        parts.retain(|(_, part)| is_copied_array(unit, part));
        // Moving the other parts must not come before reading an array.
        if self.moves && unit.owns_heap(&expr.ty) {
            parts.iter_mut().for_each(|(_, part)| *part = builder.bind("items", part.clone()));
        }
        let value = self.temporary(builder, "value", &expr.ty, Some(rest));
        for (index, part) in parts {
            let place = match whole.kind {
                ExprKind::Record(variant, _) => fields(unit, &value, variant).swap_remove(index),
                _ => element(&value, &builder.size(index)),
            };
            builder.assign(&place, part);
        }
        value
    }

    fn repeated(self, builder: &mut Builder, item: &Expr, ty: &Ty) -> Expr {
        let item = self.reading().value(builder, item);
        if is_zero(builder.unit, &item) || is_absent(builder.unit, ty) {
            return Expr::new(ExprKind::Repeat(item), ty.clone());
        }
        let item = builder.bind_view("item", item);
        let array = self.temporary(builder, "items", ty, None);
        builder.for_each(len(builder.unit, &array), |builder, index| builder.assign(&element(&array, &index), item));
        array
    }
}

/// A place for a value. A list gets a variable too, as it would end with whichever block a later pass moves it to.
fn with_address(builder: &mut Builder, value: Expr) -> Expr {
    match &value.kind {
        _ if value.is_place() => value,
        ExprKind::Window { base, start, len } => {
            let base = with_address(builder, base.clone());
            value.with(ExprKind::Window { base, start: start.clone(), len: len.clone() })
        }
        _ => builder.bind_view("value", value),
    }
}

/// Declares ahead of a block those of its variables that it borrows, as a reference to one may leave it.
fn outlasting(builder: &mut Builder, block: Block) -> Block {
    let usage = Usage::within(builder.unit, builder.routine, &block);
    let borrowed = |stmt: &Stmt| stmt.kind.declared().filter(|var| usage[*var].is_borrowed);
    block.iter().filter_map(borrowed).for_each(|var| _ = builder.declare(var, None));
    builder.block(|builder| {
        for stmt in block {
            match (borrowed(&stmt).map(|var| builder.routine.var(var)), stmt.kind) {
                (Some(place), StmtKind::Let(_, value)) => value.into_iter().for_each(|it| builder.assign(&place, it)),
                (Some(place), StmtKind::Call { callee, args, .. }) => {
                    let result = builder.routine.view("result", place.ty.clone());
                    builder.push(StmtKind::Call { result: Some(result), callee, args });
                    builder.assign(&place, builder.routine.var(result));
                }
                (_, kind) => builder.push(kind),
            }
        }
    })
}

fn is_copied_array(unit: &Unit, part: &Expr) -> bool {
    matches!(part.ty, Ty::Array(..))
        && !matches!(part.kind, ExprKind::Array(_) | ExprKind::Repeat(_))
        && !is_absent(unit, &part.ty)
}
