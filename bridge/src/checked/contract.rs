//! The checks on the way into a function, and out of it.

use super::shapes::Shape;
use super::{Checker, Obstacle, SUPPORT, Verdicts, raise};
use crate::text::quoted;
use crate::wrapper::{arguments, own_name};
use std::collections::BTreeMap;
use stipula_frontend::instances::Program;
use stipula_frontend::names::DefId;
use stipula_frontend::tree::{Body, ExprId, ExprKind};
use stipula_frontend::unread::calls_a_macro;
use stipula_ir::{CheckKind, Expr, Mutability, Ty, VarId};
use stipula_syntax::ast::{Function, PatKind};
use stipula_syntax::{Builtin, Kind, Span, Token};

/// Spares most functions the lowering of their clauses.
pub fn may_have_open_clauses(program: &Program, verdicts: &Verdicts, def: DefId, body: Option<&Body>) -> bool {
    let has_inner = |kind: &ExprKind| match kind {
        ExprKind::Loop(repeat) => !repeat.invariants.is_empty() || repeat.decreases.is_some(),
        _ => matches!(kind, ExprKind::Claim(_)),
    };
    let has_contract = |(instance, function): (&stipula_frontend::instances::Instance, &stipula_ir::Function)| {
        instance.def() == Some(def) && function.has_contract()
    };
    verdicts.is_unverified(def)
        || program.instances.iter().zip(&program.unit.functions).any(has_contract)
        || body.is_some_and(|body| body.exprs.iter().any(|expr| has_inner(&expr.kind)))
}

impl<'a> Checker<'a, '_> {
    fn written(&self) -> Option<&'a Function> {
        self.def.function()
    }

    /// A statement that does `otherwise` unless a conjunct holds.
    pub(super) fn test(&mut self, site: Span, condition: Option<&Expr>, otherwise: &str) -> Result<String, Obstacle> {
        let condition = condition.ok_or("it for all types").map_err(self.obstacle(site))?;
        match self.printer.holds(condition) {
            Ok(holds) => Ok(holds.map(|holds| format!("if !{holds} {otherwise}")).unwrap_or_default()),
            // The author has written no such clause here, and could not put it in another way.
            Err(_) if self.printer.closed_struct.take().is_some_and(|item| item.contains(site)) => {
                self.out.is_incomplete = true;
                Ok(String::new())
            }
            Err(what) => Err(self.obstacle(site)(what)),
        }
    }

    pub(super) fn requires(&mut self) -> Result<(), Obstacle> {
        let names = self.written().map(arguments).unwrap_or_default();
        self.printer.name_parameters(&names);
        for (site, condition) in &self.alone.requires {
            let at_call = |(id, check): &(stipula_ir::FnId, stipula_ir::CheckId)| {
                (
                    self.program.unit.functions[id.0].checks[check.0].pos.line,
                    quoted(&self.program.unit.failure_message(*id, *check)),
                )
            };
            let mut calls: BTreeMap<u32, String> =
                self.verdicts.open_calls(self.def.id, *site).iter().rev().map(at_call).collect();
            let own = self.is_open(*site, CheckKind::Requires).then(|| self.message(*site, CheckKind::Requires, None));
            let Some(mut message) = own.or_else(|| Some(calls.pop_last()?.1)) else { continue };
            if !calls.is_empty() {
                let arms: String = calls.iter().map(|(line, message)| format!("{line} => {message},")).collect();
                message = format!("match ::core::panic::Location::caller().line() {{ {arms} _ => {message} }}");
                self.out.tracks_caller = true;
            }
            let test = self.test(*site, condition.as_ref(), &raise(*site, &message))?;
            self.out.before += &test;
        }
        Ok(())
    }

    pub(super) fn ensures(&mut self, body: Option<&Body>) -> Result<(), Obstacle> {
        let (function, Some(written)) = (&self.alone.function, self.written()) else { return Ok(()) };
        let open: Vec<_> =
            self.alone.ensures.iter().filter(|(site, _)| self.is_open(*site, CheckKind::Ensures)).collect();
        let (Some((first, _)), mut lent, names) = (open.first(), Vec::new(), arguments(written)) else { return Ok(()) };
        for (index, var) in function.params.iter().enumerate() {
            let reader = open.iter().find(|(_, condition)| condition.as_ref().is_some_and(|own| own.mentions(*var)));
            match reader.filter(|_| self.printer.unit.holds_mutable_borrow(&function.vars[var.0].ty)) {
                Some((site, _)) if self.is_gone(written, body, index, *var) => {
                    return Err(self.obstacle(*site)("a parameter that is moved, or that the result borrows from"));
                }
                Some(_) => lent.push(index),
                None => self.printer.name(*var, Shape::Old(names[index].clone())),
            }
        }
        self.printer.name(function.result, Shape::Place("__result".to_owned()));
        let tests = open.iter().map(|(site, condition)| {
            self.test(*site, condition.as_ref(), &self.failure(*site, CheckKind::Ensures, None))
        });
        let after: String = tests.collect::<Result<_, _>>()?;
        if !after.is_empty() {
            self.enclose(written, body, &lent).map_err(self.obstacle(*first))?;
        }
        self.out.after = after;
        Ok(())
    }

    /// Whether what a parameter borrows cannot be read once the body has its value.
    fn is_gone(&self, written: &Function, body: Option<&Body>, index: usize, var: VarId) -> bool {
        let (tokens, function, param) = (&self.program.world.tokens, &self.alone.function, &written.params[index]);
        let has_lifetime =
            |span: Span| tokens.with(span, |tokens| tokens.iter().any(|token| token.kind == Kind::Lifetime));
        let elides = |span: Span| {
            let is_elided = |pair: &[Token]| pair[0].is("&") && pair[1].kind != Kind::Lifetime || pair[1].text == "'_";
            !has_lifetime(span) || tokens.with(span, |tokens| tokens.windows(2).any(is_elided))
        };
        let is_borrow = |ty: &Ty| {
            matches!(ty, Ty::Ref(..))
                || matches!(ty, Ty::Opaque(own) if own.may_borrow && own.name.contains(['<', '\'']))
        };
        let may_borrow = self.printer.unit.reaches(function.return_type(), &is_borrow)
            && written
                .result
                .as_ref()
                .is_some_and(|result| elides(result.span) || has_lifetime(param.pat.span.to(param.ty.span)));
        let is_rebound = matches!(param.pat.kind, PatKind::Name { is_mutable: true, .. });
        let is_moved = |body: &Body| {
            let is_it = |id: ExprId| {
                matches!(body[id].kind, ExprKind::Local(local) if local == body.params[index].local)
                    && !body[id].in_clause
            };
            let followed =
                body.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::Deref(inner) if is_it(inner))).count();
            (0..body.exprs.len()).filter(|id| is_it(ExprId(*id))).count() > followed
        };
        !matches!(function.vars[var.0].ty, Ty::Ref(Mutability::Mutable, _))
            || may_borrow
            || index == 0 && written.has_receiver && body.map_or(is_rebound, is_moved)
    }

    /// A `return` or a `?` must leave the body alone. The body gets its own borrow of each parameter that is read later.
    fn enclose(&mut self, written: &Function, body: Option<&Body>, lent: &[usize]) -> Result<(), &'static str> {
        let (tokens, names) = (&self.program.world.tokens, arguments(written));
        let borrow = |index: &usize| {
            let is_mutable = own_name(&written.params[*index]).is_none()
                || matches!(written.params[*index].pat.kind, PatKind::Name { is_mutable: true, .. });
            rust!(
                "#[allow(unused)] let #changes #name = &mut *#name;",
                changes = if is_mutable { "mut" } else { "" },
                name = &names[*index]
            )
        };
        let borrows: String = lent.iter().filter(|index| **index > 0 || !written.has_receiver).map(borrow).collect();
        self.out.enclosure = match body {
            _ if written.unusual.is_some() => return Err("the `ensures` of such a function"),
            _ if !written.is_const => {
                (format!("{SUPPORT}::once({} || ->", if lent.is_empty() { "move" } else { "" }), borrows)
            }
            None if written.body.as_ref().is_some_and(|own| tokens.with(own.span, may_return)) => {
                return Err("the `ensures` of a plain `const fn` that has a `return` or a macro");
            }
            _ => (String::new(), borrows),
        };
        let mut waiting: Vec<(&Body, ExprId)> =
            body.filter(|_| written.is_const).and_then(|body| Some((body, body.value?))).into_iter().collect();
        while let Some((body, id)) = waiting.pop() {
            if let ExprKind::Return(_) = body[id].kind {
                self.out.edits.push((Span { hi: body[id].span.lo + 1, ..body[id].span }, "break '__body".to_owned()));
            }
            let inner = if matches!(body[id].kind, ExprKind::Closure(_)) { Vec::new() } else { body.operands(id) };
            waiting.extend(inner.into_iter().map(|inner| (body, inner)));
        }
        Ok(())
    }
}

fn may_return(tokens: &[Token]) -> bool {
    let is_hidden = |at: usize| calls_a_macro(&tokens[at..]) && Builtin::named(tokens[at].text).is_none();
    (0..tokens.len()).any(|at| tokens[at].is("return") || is_hidden(at))
}

impl super::Checked {
    /// The function's new body. `start` are the statements that take its parameters apart.
    pub fn around(&self, result: &str, opening: &str, start: &str, body: &str) -> String {
        let (Self { before, after, .. }, (call, borrows)) = (self, &self.enclosure);
        let value = match call.is_empty() {
            _ if after.is_empty() => return format!("{before} {start} {body}"),
            true => format!("'__body: {{ {borrows} {start} {body} }}"),
            false => format!("{call} {result} {opening} {borrows} {start} {body} }})"),
        };
        format!(
            "{before} #[allow(unused_labels, unreachable_code)] let __result: {result} = {value}; #[allow(unreachable_code)] {{ {after} __result }}"
        )
    }
}
