//! What breaks `#[panics(never)]`, `#[mem(no_alloc)]` and `#[terminates]` within one function.
//!
//! Another unit's function keeps a promise only if it carries the annotation. Foreign code is taken to return and not to
//! use our allocator, which the report lists as an assumption. So it does that `panics(never)` holds unless the caller's own
//! code panics.

use super::{Analysis, Target};
use stipula_ir::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    NeverPanics,
    NoAlloc,
    Terminates,
}

impl Promise {
    pub const ALL: [Promise; 3] = [Promise::NeverPanics, Promise::NoAlloc, Promise::Terminates];

    pub fn spelling(self) -> &'static str {
        match self {
            Promise::NeverPanics => "panics(never)",
            Promise::NoAlloc => "mem(no_alloc)",
            Promise::Terminates => "terminates",
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Promise::NeverPanics => "may-panic",
            Promise::NoAlloc => "may-allocate",
            Promise::Terminates => "may-not-terminate",
        }
    }

    /// Where the function makes it.
    pub fn made_by(self, function: &Function) -> Option<Pos> {
        match self {
            Promise::NeverPanics => function.annotations.never_panics,
            Promise::NoAlloc => function.annotations.no_alloc,
            Promise::Terminates => function.annotations.terminates,
        }
    }
}

pub struct Breach {
    pub pos: Pos,
    pub what: String,
    pub help: String,
    /// The solver might have shown that it is none.
    pub for_want_of_proof: bool,
}

impl Breach {
    fn certain(pos: Pos, what: impl Into<String>, help: impl Into<String>) -> Breach {
        Breach { pos, what: what.into(), help: help.into(), for_want_of_proof: false }
    }

    fn unproven(pos: Pos, what: impl Into<String>, help: impl Into<String>) -> Breach {
        Breach { for_want_of_proof: true, ..Breach::certain(pos, what, help) }
    }
}

impl Analysis<'_> {
    /// The function's own unproven checks also break `NeverPanics`. They are obligations, and not listed here.
    pub fn breaches(&self, id: FnId, promise: Promise) -> Vec<Breach> {
        let calls = self.calls.sites[id.0].iter();
        let mut found: Vec<_> =
            calls.filter_map(|(pos, target)| self.call_breach(id, *pos, *target, promise)).collect();
        match promise {
            Promise::NeverPanics => found.extend(self.nested_takes(id).into_iter().map(|pos| {
                Breach::certain(
                    pos,
                    "this may take a shared value that is held already",
                    "take it once, and pass its `&mut` on",
                )
            })),
            Promise::NoAlloc => found.extend(self.allocations(id)),
            Promise::Terminates => {
                let help = "add `#[decreases(..)]` to the loop, with a number that falls in every round";
                let endless = self.loops(id).into_iter().filter(|(_, ends)| !ends);
                found.extend(endless.map(|(pos, _)| Breach::unproven(pos, "this loop is not proven to end", help)));
            }
        }
        found
    }

    /// Each loop, and whether it is proven to end.
    pub fn loops(&self, id: FnId) -> Vec<(Pos, bool)> {
        let proven = |check: CheckId| self.proof.verdict(id, check).is_proven();
        let mut loops = Vec::new();
        self.function(id).visit(&mut |stmt| {
            if let StmtKind::Loop(repeat) = &stmt.kind {
                let ends = matches!(repeat.head, LoopHead::Range(_))
                    || self.function(id).annotations.is_trusted
                    || self.proof.functions[id.0].ending_loops.contains(&repeat.label)
                    || repeat.measure.as_ref().is_some_and(|it| proven(it.non_negative) && proven(it.falls));
                loops.push((stmt.pos, ends));
            }
        });
        loops
    }

    fn call_breach(&self, caller: FnId, pos: Pos, target: Target, promise: Promise) -> Option<Breach> {
        let Some(id) = target.function() else {
            let help = "call a function of the unit by name, or make this function private and hand it one";
            // Such a call is also an unproven obligation, which already breaks `NeverPanics`.
            let breach = Breach::unproven(pos, "this call may run any function from outside the unit", help);
            return (promise != Promise::NeverPanics).then_some(breach);
        };
        let (callee, name) = (self.function(id), || self.unit.function_name(id));
        match (&callee.body, promise) {
            (Body::Imported { .. }, _) if promise.made_by(callee).is_none() => Some(Breach::certain(
                pos,
                format!("`{}` is in another unit, and makes no such promise", name()),
                format!("add `#[{}]` to `{}`", promise.spelling(), name()),
            )),
            // Each of two functions that call each other would take the other's word.
            (Body::Imported { .. }, Promise::Terminates) if self.unit.is_in_cycle => Some(Breach::certain(
                pos,
                format!("`{}` is in another unit, and units that use each other may recurse without end", name()),
                "move the functions that need each other into one unit",
            )),
            (Body::Opaque(Supplier::Caller), Promise::NeverPanics) => None,
            (Body::Opaque(_), _) => Some(Breach::certain(
                pos,
                format!("`{}` may do anything, since its code is not in the unit", name()),
                "call it from a function that makes no such promise",
            )),
            (Body::Foreign(_), Promise::NeverPanics) if !callee.ensures.is_empty() => Some(Breach::certain(
                pos,
                format!("the `ensures` of the foreign function `{}` is checked after this call, and may fail", name()),
                "remove that `ensures`, and test the result with an `if`",
            )),
            (_, Promise::Terminates) if self.calls.graph.leads_back(caller, id) => self.recursion(caller, pos, target),
            _ => None,
        }
    }

    fn recursion(&self, caller: FnId, pos: Pos, target: Target) -> Option<Breach> {
        let what = "this recursion is not proven to end";
        let Target::Direct(callee) = target else {
            return Some(Breach::certain(pos, what, "call the function by name: a pointer has no measure"));
        };
        if let Some(lacking) = [caller, callee].into_iter().find(|id| !self.function(*id).has_measure) {
            let help = format!("add `#[decreases(..)]` to `{}`", self.unit.function_name(lacking));
            return Some(Breach::certain(pos, what, help));
        }
        let mut checks = self.function(caller).checks.iter().zip(&self.proof.functions[caller.0].verdicts);
        let (open, _) = checks.find(|(info, verdict)| info.kind == CheckKind::Decreases && !verdict.is_proven())?;
        Some(Breach::unproven(
            pos,
            what,
            format!("the measure `{}` must be proven to fall, and to stay at 0 or above", open.text),
        ))
    }

    fn allocations(&self, id: FnId) -> Vec<Breach> {
        let function = self.function(id);
        let mut found = Vec::new();
        function.visit(&mut |stmt| {
            use MemoryOp::*;
            let allocates = match &stmt.kind {
                StmtKind::Memory(Clone(..) | Reserve(..) | Push(..) | PushRepeated(..) | Extend(..)) => true,
                StmtKind::Memory(Fill(_, value)) => self.unit.owns_heap(&value.ty),
                _ => false,
            };
            if allocates {
                let help = "use an array, or have the caller pass a `&mut` slice";
                found.push(Breach::certain(stmt.pos, "this may allocate", help));
            }
        });
        found.extend(function.annotations.allocates_in_rust.filter(|_| found.is_empty()).map(|pos| {
            Breach::certain(pos, "this may allocate", "use `sort_unstable` to sort, and leave a `Vec` its capacity")
        }));
        found.extend(self.heap_checks(id).iter().map(|check| {
            let info = &function.checks[check.0];
            let what = format!("the run-time check of `{}` needs the heap", info.text);
            let help = "prove the clause, or write it without `old` of a slice and without very wide numbers";
            Breach { for_want_of_proof: info.kind != CheckKind::Requires, ..Breach::certain(info.pos, what, help) }
        }));
        found
    }
}
