//! One check with its verdict, and the words for it. Diagnostics and the report say the same things.

use stipula_ir::*;

pub struct Obligation<'a> {
    pub unit: &'a Unit,
    pub function: FnId,
    pub check: CheckId,
    pub info: &'a CheckInfo,
    pub verdict: &'a Verdict,
    /// It is proven, or has a run-time form.
    pub checkable: bool,
    /// Of its function.
    pub has_entry: bool,
}

impl Obligation<'_> {
    pub const GET_A_SOLVER: &'static str = "run `cargo stipula setup` to install Z3, or name one in STIPULA_Z3";
    pub const REPORT_THE_BUG: &'static str = "this is a bug in Stipula, not in your code; please report it";

    pub fn open(&self) -> Option<&Open> {
        if let Verdict::Open(open) = self.verdict { Some(open) } else { None }
    }

    fn body(&self) -> &Body {
        &self.unit.functions[self.function.0].body
    }

    /// A function's own `requires`, or the `ensures` of foreign code: no prover could do anything about it.
    pub fn is_boundary(&self) -> bool {
        self.info.kind == CheckKind::Requires
            || self.info.is_boundary
            || matches!(self.body(), Body::Foreign(_) | Body::Opaque(_))
    }

    /// It is what makes the definition of a recursive spec function mean something.
    pub fn is_spec_measure(&self) -> bool {
        matches!(self.body(), Body::Spec { .. }) && !self.is_boundary()
    }

    /// The user wrote it, as against its being implied by an operation.
    pub fn is_written(&self) -> bool {
        use CheckKind::*;
        matches!(self.info.kind, Requires | Ensures | CallSite | Invariant | Decreases | Assert)
    }

    /// It fails as a panic of plain Rust would, and is no clause of a contract.
    pub fn is_panic(&self) -> bool {
        !self.is_written() || self.info.kind == CheckKind::Assert
    }

    /// What is to be proven of a written obligation, and what is to be ruled out of any other.
    pub fn subject(&self) -> String {
        let text = &self.info.text;
        match (self.info.kind, self.info.callee) {
            (CheckKind::CallSite, Some((callee, _))) => {
                format!("the precondition `{text}` of `{}`", self.unit.function_name(callee))
            }
            (CheckKind::CallSite, None) => format!("the precondition of `{text}`"),
            (CheckKind::Requires, _) => format!("the precondition `{text}`"),
            (CheckKind::Ensures, _) => format!("the postcondition `{text}`"),
            (CheckKind::Invariant, _) => format!("the invariant `{text}`"),
            (CheckKind::Decreases, _) => format!("the measure `{text}`"),
            (CheckKind::Assert, _) => format!("the assertion `{text}`"),
            (CheckKind::Bounds, _) if let Some(why) = &self.info.message => format!("a panic in `{text}` ({why})"),
            (CheckKind::Bounds, _) => format!("an access out of bounds in `{text}`"),
            (CheckKind::Overflow, _) => format!("overflow in `{text}`"),
            (CheckKind::Division, _) => format!("division by zero in `{text}`"),
            (CheckKind::Shift, _) => format!("a shift out of range in `{text}`"),
            (CheckKind::Panic, _) => format!("a panic in `{text}`"),
        }
    }

    /// Says that it is not proven, whether or not it is known to fail.
    pub fn unproven(&self) -> String {
        let on_entry = self.open().is_some_and(|open| open.on_entry);
        let predicate = match self.info.kind {
            CheckKind::Invariant if on_entry => "is not proven on entry to the loop",
            CheckKind::Invariant => "is not proven to be kept by a round of the loop",
            _ if self.is_written() => "is not proven",
            _ => "is not ruled out",
        };
        format!("{} {predicate}", self.subject())
    }

    /// Says how it failed when the function was run, if it did.
    pub fn refuted(&self) -> Option<String> {
        let open = self.open()?;
        let Counterexample { function, args, calls } = open.counterexample.as_ref()?;
        let predicate = match self.info.kind {
            CheckKind::Invariant if open.on_entry => "fails on entry to the loop",
            CheckKind::Invariant => "is not kept by a round of the loop",
            _ if self.is_written() => "fails",
            _ => "occurs",
        };
        if !calls.is_empty() {
            return Some(format!("{} {predicate} when a caller runs `{}`", self.subject(), calls.join(" ")));
        }
        let (name, values) = (self.unit.function_name(*function), self.unit.show_arguments(*function, args));
        let with = if args.is_empty() { String::new() } else { format!(" with {values}") };
        Some(format!("{} {predicate} when `{name}` is called{with}", self.subject()))
    }

    /// What to do about it.
    pub fn advice(&self, open: &Open) -> String {
        let name = || self.unit.function_name(self.function);
        let suggestion =
            open.suggestion.as_ref().map(|it| format!("it is proven with `#[requires({it})]` on `{}`", name()));
        let general = match (self.obstacle(&open.cause).filter(|_| open.counterexample.is_none()), suggestion) {
            (Some(obstacle), Some(suggestion)) => return format!("{obstacle}; or {suggestion}"),
            (Some(only), None) | (None, Some(only)) => return only,
            _ if open.counterexample.is_none() => {
                "no failing input was found, but it does not follow from what is known there; state what is missing in a \
                 `requires`, a loop's `invariant` or a callee's `ensures`"
            }
            _ if open.counterexample.as_ref().is_some_and(|found| !found.calls.is_empty()) => {
                "test for this state first, or keep the calls before it from leading there"
            }
            _ if self.is_written() => "correct the code or the clause, or rule out these values with a `requires`",
            _ => "test for these values first, or rule them out with a `requires`",
        };
        general.into()
    }

    /// What kept the prover from giving an answer, and the way around it.
    fn obstacle(&self, cause: &Cause) -> Option<String> {
        Some(match cause {
            Cause::Boundary | Cause::NotImplied => return None,
            Cause::SolverOff => "the solver is off; turn it on with `--prove`, or unset STIPULA_PROVE".into(),
            Cause::SolverMissing => format!("it needs a solver; {}", Self::GET_A_SOLVER),
            Cause::SolverFailed(why) => format!("the solver failed ({why}); {}", Self::GET_A_SOLVER),
            Cause::Internal(why) => format!("the prover met an internal error ({why}); {}", Self::REPORT_THE_BUG),
            Cause::OutOfBudget => format!(
                "the solver timed out on `{}`; split it into smaller clauses or steps with `claim!`, or raise the budget \
                 with `--prove-budget` or STIPULA_PROVE_BUDGET",
                self.info.text
            ),
            Cause::Quantifiers => {
                "no failing input was found, and the solver gave up on the quantifiers in it or before it; \
                 state a missing `invariant`, or `claim!` the case that the proof needs"
                    .into()
            }
            Cause::UnknownTarget(pointer) => format!(
                "the target of `{pointer}` is not known, so the callee checks its own `requires` on entry; call the \
                 function by name to have them proven"
            ),
        })
    }

    /// The `reason` of the report.
    pub fn reason(&self, open: &Open) -> String {
        match self.info.kind {
            _ if self.info.is_boundary => {
                "checked when the shared value is taken, since code outside the call may have held it".into()
            }
            CheckKind::Requires if self.has_entry && self.checkable => "checked on entry".into(),
            CheckKind::Requires if !self.has_entry => "owed by each call, where it is a `call_site` obligation".into(),
            _ if !self.checkable => {
                format!("not verified: {} has a quantifier with no bounds; give it bounds", self.subject())
            }
            _ if matches!(self.body(), Body::Opaque(_)) => {
                "checked after each call, since its code is not in the unit".into()
            }
            _ if self.is_boundary() => "checked after each call, since the function is foreign".into(),
            _ => {
                let hints = open.hints.iter().map(|(_, hint)| format!("; {hint}")).collect::<String>();
                format!("{}: {}{hints}", self.refuted().unwrap_or_else(|| self.unproven()), self.advice(open))
            }
        }
    }

    /// For a call, the callee's clause.
    pub fn clause_at(&self) -> Option<Pos> {
        let (callee, index) = self.info.callee?;
        let callee = &self.unit.functions[callee.0];
        Some(callee.checks[callee.requires[index].id.0].pos)
    }
}
