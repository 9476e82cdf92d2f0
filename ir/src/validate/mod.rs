//! Rechecks what the front end made against what the other passes assume: types, scopes and the places of checks.

mod expr;
mod stmt;

use crate::*;

impl Unit {
    /// What is wrong with the unit, one line for each fault. Any fault is ours, not the user's.
    pub fn validate(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for constant in &self.consts {
            let is_parameter = constant.is_unknown && constant.value == Value::Missing;
            if !is_parameter && !self.has_type(&constant.value, &constant.ty) {
                faults.push(format!("the value of `{}` is not of its type", self.path_name(&constant.path)));
            }
            let lends_a_cell =
                |part: &Ty| part.pointee().is_some() && self.reaches(part, &|it| matches!(it, Ty::Cell(_)));
            // A value is promoted only if it has no cell, whatever its type may have.
            if !is_parameter && !constant.path.is_empty() && self.holds(&constant.ty, &lends_a_cell) {
                faults.push(format!("the constant `{}` points to a cell", self.path_name(&constant.path)));
            }
        }
        for id in (0..self.adts.len()).map(AdtId).filter(|id| self.is_endless(*id)) {
            faults.push(format!("`{}` contains itself, and not in a `Vec`", self.type_name(&Ty::Adt(id))));
        }
        for function in &self.functions {
            let mut validator = Validator {
                unit: self,
                function,
                context: Context::Code,
                pos: function.pos,
                state: vec![State::Undeclared; function.vars.len()],
                scope: Vec::new(),
                labels: Vec::new(),
                used_labels: Default::default(),
                placed_checks: vec![false; function.checks.len()],
                faults: &mut faults,
            };
            validator.function();
        }
        faults
    }

    /// Whether a type would have no finite size.
    fn is_endless(&self, id: AdtId) -> bool {
        let (start, mut seen) = (Ty::Adt(id), std::collections::BTreeSet::new());
        let mut pending = vec![&start];
        while let Some(ty) = pending.pop() {
            let parts = match ty {
                Ty::Array(element, _) | Ty::GenericArray(element, _) => vec![&**element],
                _ => (0..).map_while(|variant| self.variant_fields(ty, variant)).flatten().collect(),
            };
            pending.extend(parts.into_iter().filter(|part| seen.insert(*part)));
        }
        seen.contains(&start)
    }

    fn has_type(&self, value: &Value, ty: &Ty) -> bool {
        match (value, ty) {
            (Value::Bool(_), Ty::Bool) | (Value::Float(_), Ty::Float(_)) | (Value::Fn(_), Ty::FnPtr(..)) => true,
            (Value::Int(value), _) => holds_integer(ty, value),
            (Value::Ref(pointee), Ty::Ref(_, ty)) => self.has_type(pointee, ty),
            (Value::Seq(elements), Ty::Array(_, len)) if elements.len() as u64 != *len => false,
            (Value::Seq(elements), _) => ty.element().is_some_and(|ty| elements.iter().all(|e| self.has_type(e, ty))),
            (Value::Record(variant, fields), _) => self.variant_fields(ty, *variant).is_some_and(|types| {
                types.len() == fields.len() && fields.iter().zip(types).all(|(field, ty)| self.has_type(field, ty))
            }),
            _ => false,
        }
    }

    /// `None` if the type has no such variant.
    fn variant_fields<'a>(&'a self, ty: &'a Ty, variant: usize) -> Option<Vec<&'a Ty>> {
        let variants = match ty {
            Ty::Tuple(_) | Ty::Cell(_) => 1,
            Ty::Adt(id) => self.adts[id.0].variants.len(),
            _ => 0,
        };
        (variant < variants).then(|| self.fields(ty, variant))
    }
}

fn holds_integer(ty: &Ty, value: &BigInt) -> bool {
    ty.is_integer() && ty.range().is_none_or(|(least, greatest)| least <= *value && *value <= greatest)
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Code,
    /// The condition of a check, a measure, or a spec function.
    Clause,
    Termination,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undeclared,
    InScope,
    Ended,
}

struct Validator<'a> {
    unit: &'a Unit,
    function: &'a Function,
    context: Context,
    /// Of the statement or check at hand.
    pos: Pos,
    state: Vec<State>,
    /// The variables in scope, outermost first.
    scope: Vec<VarId>,
    /// The labels around, each with whether it is a loop's.
    labels: Vec<(Label, bool)>,
    used_labels: std::collections::BTreeSet<Label>,
    placed_checks: Vec<bool>,
    faults: &'a mut Vec<String>,
}

impl Validator<'_> {
    fn fault(&mut self, text: &str) {
        let name = self.unit.path_name(&self.function.path);
        self.faults.push(format!("in `{name}`, line {}: {text}", self.pos.line));
    }

    fn require(&mut self, holds: bool, fault: &str) {
        if !holds {
            self.fault(fault);
        }
    }

    fn declare(&mut self, var: VarId) {
        let Var { name, ty, .. } = &self.function.vars[var.0];
        if self.state[var.0] != State::Undeclared {
            self.fault(&format!("`{name}` is declared twice"));
        }
        if matches!(ty, Ty::Slice(_) | Ty::Str) {
            self.fault(&format!("`{name}` has no size"));
        }
        self.type_in_use(ty);
        self.state[var.0] = State::InScope;
        self.scope.push(var);
    }

    fn type_in_use(&mut self, ty: &Ty) {
        let (unit, is_emitted) = (self.unit, self.function.is_emitted());
        let is_faulty = |part: &Ty| match part {
            Ty::GenericArray(_, len) => {
                is_emitted || !unit.consts[len.0].is_unknown || unit.consts[len.0].ty != Ty::Int(unit.usize())
            }
            Ty::Cell(content) => unit.holds_mutable_borrow(content),
            _ => false,
        };
        if unit.reaches(ty, &is_faulty) {
            self.fault(&format!("the type `{}` cannot stand here", unit.type_name(ty)));
        }
    }

    /// Does `work`, and puts the variables that it declared into the state `after`.
    fn scoped(&mut self, after: State, work: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        work(self);
        self.scope.drain(outer..).for_each(|var| self.state[var.0] = after);
    }

    fn place_check(&mut self, id: CheckId, kind: Option<CheckKind>) {
        let Some(info) = self.function.checks.get(id.0) else { return self.fault("a check has no description") };
        if std::mem::replace(&mut self.placed_checks[id.0], true) {
            self.fault(&format!("the check of `{}` occurs twice", info.text));
        }
        if kind.map_or(matches!(info.kind, CheckKind::Requires | CheckKind::Ensures), |kind| kind != info.kind) {
            self.fault(&format!("the check of `{}` has the wrong kind for its place", info.text));
        }
        if let Some((callee, index)) = info.callee {
            self.require(index < self.unit.functions[callee.0].requires.len(), "a call site names no `requires`");
        }
    }

    fn check(&mut self, check: &Check, kind: Option<CheckKind>, context: Context) {
        self.pos = self.function.checks.get(check.id.0).map_or(self.pos, |info| info.pos);
        self.place_check(check.id, kind);
        self.context = context;
        self.typed(&check.condition, &Ty::Bool);
        self.context = Context::Code;
    }

    fn function(&mut self) {
        let function = self.function;
        function.params.iter().for_each(|param| self.declare(*param));
        function.requires.iter().for_each(|check| self.check(check, Some(CheckKind::Requires), Context::Clause));
        self.scoped(State::Ended, |this| {
            this.declare(function.result);
            function.ensures.iter().for_each(|check| this.check(check, Some(CheckKind::Ensures), Context::Clause));
        });
        match &function.body {
            Body::Missing => self.fault("it has no body"),
            Body::Code(block) => {
                self.block(block);
                self.require(!stmt::can_finish(block), "the body can run off its end");
            }
            Body::Spec { value, termination } => {
                termination.iter().for_each(|check| self.check(check, None, Context::Termination));
                self.context = Context::Clause;
                self.typed(value, function.return_type());
            }
            Body::Foreign(_) | Body::Imported { .. } | Body::Opaque(_) => {}
        }
        let has_no_code = |id: &FnId| {
            let annotations = &self.unit.functions[id.0].annotations;
            annotations.proof_only && !annotations.is_stranger
        };
        let is_linked = !function.is_emitted() || !function.references().iter().any(has_no_code);
        self.require(is_linked, "it is emitted, and refers to a function that is only proven");
        if let Some(missing) = self.placed_checks.iter().position(|placed| !placed) {
            self.fault(&format!("the check of `{}` occurs nowhere", function.checks[missing].text));
        }
    }
}
