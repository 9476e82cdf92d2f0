//! Enforces annotations on the functions that carry them, and on all that those reach.

use super::Policy;
use crate::analysis::{Promise, Target};
use stipula_ir::*;

impl Policy<'_> {
    pub(super) fn promise(&mut self, promise: Promise) {
        for (id, maker) in reached(self.bound_by(promise)).filter(|(id, _)| self.is_own(*id)).collect::<Vec<_>>() {
            for breach in self.analysis.breaches(id, promise) {
                let message = format!("{}, which `{}` forbids", breach.what, promise.spelling());
                let diagnostic = match breach.for_want_of_proof {
                    true => self.mind_missing_solver(self.wants_proof(promise.code(), breach.pos, message)),
                    false => Diagnostic::error(promise.code(), breach.pos, message),
                };
                let annotation = promise.made_by(self.analysis.function(maker));
                self.report(id, self.cite(diagnostic.help(breach.help), annotation, maker, id));
            }
        }
    }

    fn is_own(&self, id: FnId) -> bool {
        !matches!(self.analysis.function(id).body, Body::Imported { .. })
    }

    /// Functions that allow the same foreign functions are searched from together.
    pub(super) fn capabilities(&mut self) {
        let mut makers = std::collections::BTreeMap::<&[FnId], Vec<FnId>>::new();
        for id in &self.subjects {
            if let Some((_, allowed)) = &self.analysis.function(*id).annotations.caps {
                makers.entry(allowed).or_default().push(*id);
            }
        }
        for (allowed, makers) in makers {
            for (id, maker) in reached(self.analysis.calls.graph.reached_from(makers)) {
                let annotation = self.analysis.function(maker).annotations.caps.as_ref().map(|(pos, _)| *pos);
                for (pos, target) in &self.analysis.calls.sites[id.0] {
                    let error = self.exceeds(*pos, *target, allowed);
                    error
                        .map(|error| self.cite(error, annotation, maker, id))
                        .into_iter()
                        .for_each(|error| self.report(id, error));
                }
            }
        }
    }

    fn exceeds(&self, pos: Pos, target: Target, allowed: &[FnId]) -> Option<Diagnostic> {
        const CODE: &str = "missing-capability";
        let unit = self.analysis.unit;
        let Some(id) = target.function() else {
            let message = "this call may run any function from outside the unit, which `caps` forbids";
            return Some(self.wants_proof(CODE, pos, message.into()).help("call the function by name"));
        };
        let (callee, name) = (self.analysis.function(id), unit.function_name(id));
        let needed = match (&callee.body, &callee.annotations.caps) {
            _ if callee.annotations.is_trusted => return None,
            (Body::Foreign(_), _) => std::slice::from_ref(&id),
            (Body::Imported { .. }, Some((_, needed))) => needed,
            (Body::Imported { .. }, None) => {
                let message =
                    format!("`{name}` is in another unit, and does not say which foreign functions it reaches");
                return Some(Diagnostic::error(CODE, pos, message).help(format!("add `#[caps(..)]` to `{name}`")));
            }
            (Body::Opaque(_), _) => {
                let message = format!("`{name}` may reach any foreign function, since its code is not in the unit");
                return Some(Diagnostic::error(CODE, pos, message).help("do without the call, or without `caps`"));
            }
            _ => return None,
        };
        // Two units may each declare one C function.
        let symbol =
            |id: &FnId| if let Body::Foreign(symbol) = &unit.functions[id.0].body { Some(symbol) } else { None };
        let permits = |needed: &FnId| {
            allowed.iter().any(|id| id == needed || symbol(id).is_some_and(|it| symbol(needed) == Some(it)))
        };
        let lacking = unit.function_name(*needed.iter().find(|needed| !permits(needed))?);
        let message = format!("this call reaches the foreign function `{lacking}`, which `caps` does not list");
        Some(Diagnostic::error(CODE, pos, message).help("add it to `#[caps(..)]`, or do without the call"))
    }
}

/// Each function that is reached, with the one that it is reached from.
fn reached(makers: Vec<Option<FnId>>) -> impl Iterator<Item = (FnId, FnId)> {
    makers.into_iter().enumerate().filter_map(|(at, maker)| Some((FnId(at), maker?)))
}
