//! The operations that overflow silently in an optimised build, as calls of their checked forms.

use super::{Checker, Covered, SUPPORT};
use crate::text::primitive;
use stipula_frontend::tree::{Body, ExprId, ExprKind, Use, UseForm};
use stipula_frontend::types::{Head, Ty};
use stipula_ir::{BinaryOp, CheckKind, IntTy};
use stipula_syntax::Span;

/// The methods of integers that have a `checked_` twin with the same arguments.
const METHODS: [&str; 4] = ["pow", "abs", "next_power_of_two", "next_multiple_of"];
const TOTALS: [&str; 2] = ["sum", "product"];

/// An integer operand, or a reference to one: its type, and the stars that give its value.
fn operand(body: &Body, id: ExprId) -> Option<(IntTy, &'static str)> {
    let ty = &body[id].ty;
    let Head::Int(int) = ty.pointee().map_or(ty, |(_, pointee)| pointee).head else { return None };
    Some((int, if ty.pointee().is_some() { "*" } else { "" }))
}

impl Checker<'_, '_> {
    pub(super) fn operators(&mut self, body: &Body) {
        for id in (0..body.exprs.len()).map(ExprId).filter(|id| !body[*id].in_clause) {
            let site = body[id].span;
            // A doubt does not touch constants, which rustc promotes only as they are written.
            let is_constant =
                || !body.any(id, &mut |part| matches!(body[part].kind, ExprKind::Local(_) | ExprKind::Call(..)));
            let is_open =
                |kind: &CheckKind| self.verdicts.is_open_at(site, *kind) || self.is_open(site, *kind) && !is_constant();
            let is_open = [CheckKind::Overflow, CheckKind::Shift, CheckKind::Division].iter().any(is_open);
            if let Some(text) =
                is_open.then(|| self.operation(body, id).or_else(|| self.generic_operation(body, id))).flatten()
            {
                self.out.edits.push((site, text));
                self.out.operations.extend(self.covered(body, id).map(|only| (site, only)));
            }
        }
    }

    /// The checks of a whole chain of adapters stand at its `sum`, and our fold makes only that of the `sum` itself.
    /// Where the unit has such a function as a value, the chain may call that too.
    fn covered(&self, body: &Body, id: ExprId) -> Option<Covered> {
        let ExprKind::Call(callee, _) = &body[id].kind else { return Some(Covered::All) };
        let program = self.program;
        let total = |ty: &Ty| match ty.head {
            Head::FnItem(def) if program.world.def(def).is_library() => {
                Some(program.world.def(def).name()).filter(|name| TOTALS.contains(name))
            }
            _ => None,
        };
        let Some(name) = total(&body[*callee].ty) else { return Some(Covered::All) };
        program.types_of_values().all(|ty| total(ty).is_none()).then_some(Covered::Only(name))
    }

    /// The text on each side of the operator that stands between two operands.
    fn sides(&self, whole: Span, left: Span, width: u32) -> Option<(Span, Span)> {
        let is_closing = |token: &stipula_syntax::Token| token.kind == stipula_syntax::Kind::Close;
        let mut calls = std::iter::successors(Some(left), |span| self.program.world.tokens.run(*span).call);
        let left = calls.find(|span| span.run == whole.run)?;
        let rest = Some(Span { lo: left.hi, ..whole }).filter(|_| whole.contains(left))?;
        let at = left.hi
            + self.program.world.tokens.with(rest, |tokens| tokens.iter().position(|token| !is_closing(token)))? as u32;
        Some((Span { hi: at, ..whole }, Span { lo: at + width, ..whole }))
    }

    fn operation(&self, body: &Body, id: ExprId) -> Option<String> {
        let (site, width) =
            (body[id].span, |op: BinaryOp| if matches!(op, BinaryOp::Shl | BinaryOp::Shr) { 2 } else { 1 });
        let or_fail = |value: String| self.or_fail(&value, site, CheckKind::Overflow);
        Some(match &body[id].kind {
            ExprKind::Binary(op, left, right) => {
                let ((int, first), (_, second), (left, right)) =
                    (operand(body, *left)?, operand(body, *right)?, self.sides(site, body[*left].span, width(*op))?);
                format!(
                    "(match ({first}({left}), {second}({right})) {{ (__left, __right) => {} }})",
                    self.binary(*op, int, "__left", site)?
                )
            }
            // With a reference on the right it is a method, whose receiver comes first.
            ExprKind::Update(op, left, right) => {
                let is_variable = body.place(*left).is_some();
                let ((int, _), (_, star), (left, right)) = (
                    operand(body, *left)?,
                    operand(body, *right)?,
                    self.sides(site, body[*left].span, width(*op) + 1)?,
                );
                let (parts, names) = match star {
                    // A field of a packed struct cannot be borrowed.
                    "" if is_variable => {
                        let value = self.binary(*op, int, "__left", site)?;
                        return Some(format!(
                            "({left} = match (({right}), {left}) {{ (__right, __left) => {value} }})"
                        ));
                    }
                    "" => (format!("{right}, &mut {left}"), "__right, __left"),
                    _ => (format!("&mut {left}, *({right})"), "__left, __right"),
                };
                format!("(match ({parts}) {{ ({names}) => *__left = {} }})", self.binary(*op, int, "*__left", site)?)
            }
            ExprKind::Neg(value) => {
                let (int, star) = operand(body, *value)?;
                or_fail(format!("<{}>::checked_neg({star}({}))", primitive(int), Span { lo: site.lo + 1, ..site }))
            }
            ExprKind::Call(callee, args)
                if let (
                    ExprKind::Function(Use { form: UseForm::Method(method), .. }),
                    Head::FnItem(def),
                    Head::Int(int),
                ) = (&body[*callee].kind, body[*callee].ty.head, body[id].ty.head) =>
            {
                let (def, receiver, int) = (
                    Some(self.program.world.def(def)).filter(|def| def.is_library())?,
                    Span { hi: method.name.lo - 1, ..site },
                    primitive(int),
                );
                match def.name() {
                    name if METHODS.contains(&name) && !self.is_open(site, CheckKind::Division) => or_fail(format!(
                        "<{int}>::checked_{name}({}, {})",
                        crate::spelling::adjusted(body, args[0], receiver),
                        method.parentheses.inside()
                    )),
                    // Another `impl` could make an integer of any items.
                    name @ ("sum" | "product")
                        if self.has_no_impl(if name == "sum" { "iter::Sum" } else { "iter::Product" }) =>
                    {
                        let (start, step) = if name == "sum" { (0, "add") } else { (1, "mul") };
                        let step =
                            or_fail(format!("<{int}>::checked_{step}(__left, {SUPPORT}::item::<{int}>(__right))"));
                        format!(
                            "::core::iter::Iterator::fold({}, {start}, |__left, __right| {step})",
                            crate::spelling::adjusted(body, args[0], receiver)
                        )
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// An operator on a type parameter, which is an integer in some instance.
    fn generic_operation(&self, body: &Body, id: ExprId) -> Option<String> {
        let (site, text) = (body[id].span, |span: Span| self.program.world.tokens.text(span));
        let guard = |op: &str, left: &str| {
            let (op, kind) = if op.starts_with("Sh") { ("Shift", CheckKind::Shift) } else { (op, CheckKind::Overflow) };
            let fail = self.failure(site, kind, None);
            format!("if {SUPPORT}::overflows({SUPPORT}::Operator::{op}, &{left}, &__right) {fail}")
        };
        use BinaryOp::{Add, Mul, Shl, Shr, Sub};
        Some(match &body[id].kind {
            ExprKind::Neg(value) if body[*value].ty.has_params() => {
                format!(
                    "(match ({}) {{ __right => {{ {} -__right }} }})",
                    Span { lo: site.lo + 1, ..site },
                    guard("Neg", "__right")
                )
            }
            kind @ (ExprKind::Binary(op @ (Add | Sub | Mul | Shl | Shr), left, right)
            | ExprKind::Update(op @ (Add | Sub | Mul | Shl | Shr), left, right))
                if body[*left].ty.has_params() || body[*right].ty.has_params() =>
            {
                let updates = matches!(kind, ExprKind::Update(..));
                // The right side may read a variable that is updated.
                let is_variable = updates && body.place(*left).is_some();
                let (left, right) =
                    self.sides(site, body[*left].span, 1 + u32::from(matches!(op, Shl | Shr)) + u32::from(updates))?;
                let (sign, (borrow, name)) = (
                    text(Span { lo: left.hi, hi: right.lo, ..site }),
                    if updates { ("&mut", "*__left") } else { ("", "__left") },
                );
                let guard = guard(&format!("{op:?}"), name);
                let (parts, names) = match is_variable {
                    true => (format!("{right}, &mut {left}"), "__right, __left"),
                    false => (format!("{borrow} ({left}), {right}"), "__left, __right"),
                };
                format!("(match ({parts}) {{ ({names}) => {{ {guard} {name} {sign} __right }} }})")
            }
            _ => return None,
        })
    }

    fn has_no_impl(&self, of: &'static str) -> bool {
        let world = self.program.world;
        world.impls_of(world.lang(of)).iter().all(|block| world.def(*block).is_library())
    }

    fn or_fail(&self, value: &str, site: Span, kind: CheckKind) -> String {
        format!(
            "(match {value} {{ ::core::option::Option::Some(__value) => __value, _ => {} }})",
            self.failure(site, kind, None)
        )
    }

    fn binary(&self, op: BinaryOp, int: IntTy, left: &str, site: Span) -> Option<String> {
        let call = |name: &str, right: &str| format!("<{}>::{name}({left}, {right})", primitive(int));
        let name = format!("{op:?}").to_lowercase();
        let checked = || self.or_fail(&call(&format!("checked_{name}"), "__right"), site, CheckKind::Overflow);
        Some(match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => checked(),
            BinaryOp::Div | BinaryOp::Rem => {
                format!("if __right == 0 {} else {{ {} }}", self.failure(site, CheckKind::Division, None), checked())
            }
            BinaryOp::Shl | BinaryOp::Shr => {
                let shifted = call(&format!("wrapping_{name}"), &format!("__right as {}", primitive("u32")));
                format!(
                    "if (__right as {}) < {} {{ {shifted} }} else {}",
                    primitive("u128"),
                    int.bits,
                    self.failure(site, CheckKind::Shift, None)
                )
            }
            _ => return None,
        })
    }
}
