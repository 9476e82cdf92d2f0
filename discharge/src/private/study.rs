//! Which structs may have invariants at all, which functions are gates, and which gates can break an invariant.
//! This is trusted.

use crate::collections::Set;
use crate::survey::{MAX_SEEN_SIZE, Survey};
use stipula_ir::*;

pub struct Study {
    /// With `Kept::is_gate` set, no field sealed that the prover cannot follow, and a gate that makes each constant and
    /// each derived `Default`.
    pub unit: Unit,
    /// Those that reach a struct with a sealed field. The result rests on them, and on `Unit::privacy`.
    pub gates: Vec<FnId>,
    pub(super) survey: Survey,
    /// For each function, the structs that it or a callee has a value of.
    touched: Vec<std::collections::BTreeSet<usize>>,
    /// Those that it makes, or whose fields it changes or lends, without the help of a gate.
    written: Vec<std::collections::BTreeSet<usize>>,
    /// For each function, the one by way of which unread code may reach its Rust body.
    called_by: Vec<Option<FnId>>,
}

impl Study {
    pub fn of(source: &Unit) -> Option<Study> {
        source.privacy.structs.iter().any(|own| own.is_sealed.contains(&true)).then_some(())?;
        let mut unit = source.clone();
        unit.functions.extend(makers(source));
        let (survey, pointed_to) = (Survey::of(&unit, false), unit.pointer_targets());
        for id in unit.function_ids() {
            let function = &unit.functions[id.0];
            // What nothing calls can be proven only as a gate.
            let is_helper = function.access != Access::Entry
                && !survey.references.callers(id).is_empty()
                && !pointed_to.contains(&id)
                && !unit.privacy.called_unseen.contains(&id)
                && !unit.privacy.wrapped.contains(&id)
                && survey.is_transparent(&unit, id, MAX_SEEN_SIZE);
            let runs = !function.annotations.compile_time && !matches!(function.body, Body::Spec { .. });
            unit.functions[id.0].kept.is_gate = runs && !is_helper;
        }
        let pointers: Vec<Ty> = pointed_to.iter().map(|id| unit.functions[id.0].pointer_type()).collect();
        let variables = source.functions.iter().flat_map(|own| &own.vars).map(|var| &var.ty);
        let types: Set<&Ty> = variables.chain(source.consts.iter().map(|own| &own.ty)).chain(&pointers).collect();
        for index in 0..unit.privacy.structs.len() {
            unit.privacy.structs[index].is_sealed = followed_fields(&unit, &types, &unit.privacy.structs[index]);
        }
        let is_helper = |id: &FnId| !unit.functions[id.0].kept.is_gate;
        let helpers = |id: FnId| survey.summary(id).callees.iter().copied().filter(is_helper).collect();
        let touched = survey.references.gather(|id| touched_by(&unit, &unit.functions[id.0]));
        let written = Graph::new(unit.function_ids().map(helpers).collect()).gather(|id| match id.0 {
            made if made >= source.functions.len() => touched[made].iter().copied().collect(),
            own => unit.structs_written_by(&unit.functions[own]),
        });
        let is_studied = |id: &FnId| {
            let has_code = matches!(unit.functions[id.0].body, Body::Code(_));
            has_code && !is_helper(id) && !(touched[id.0].is_empty() && written[id.0].is_empty())
        };
        let gates: Vec<FnId> = unit.function_ids().filter(is_studied).collect();
        let is_internal = |id: &FnId| unit.functions[id.0].access == Access::Internal;
        let called_by = survey.references.reached_from(unit.privacy.called_unseen.iter().copied().filter(is_internal));
        (!gates.is_empty()).then_some(Study { unit, gates, survey, touched, written, called_by })
    }

    pub(super) fn touches(&self, gate: FnId, index: usize) -> bool {
        self.touched[gate.0].contains(&index) || self.writes(gate, index)
    }

    pub(super) fn writes(&self, gate: FnId, index: usize) -> bool {
        self.written[gate.0].contains(&index)
    }

    /// Whether it may run as it is written: with no clause checked, and with arithmetic that wraps.
    pub(super) fn may_run_unchecked(&self, gate: FnId) -> bool {
        self.called_by[gate.0].is_some() && self.unit.functions[gate.0].access == Access::Internal
    }

    /// The gates that must be tried again when a struct loses an invariant.
    pub(super) fn writers_that_touch(&self, index: usize) -> impl Iterator<Item = FnId> {
        self.gates.iter().copied().filter(move |gate| !self.written[gate.0].is_empty() && self.touches(*gate, index))
    }

    pub(super) fn size(&self, gate: FnId) -> usize {
        self.survey.summary(gate).size
    }
}

fn reaches(unit: &Unit, ty: &Ty, own: &PrivateStruct) -> bool {
    unit.reaches(ty, &|part| match part {
        Ty::FnPtr(params, result) => params.iter().chain([&**result]).any(|ty| reaches_directly(unit, ty, own)),
        _ => matches!(part, Ty::Adt(id) if own.instances.contains(id)),
    })
}

/// A pointer among the types of another's signature counts, whatever it takes.
fn reaches_directly(unit: &Unit, ty: &Ty, own: &PrivateStruct) -> bool {
    unit.reaches(ty, &|part| matches!(part, Ty::FnPtr(..)) || matches!(part, Ty::Adt(id) if own.instances.contains(id)))
}

fn touched_by(unit: &Unit, function: &Function) -> Vec<usize> {
    let types: Set<&Ty> = function.vars.iter().map(|var| &var.ty).collect();
    let sealed = unit.privacy.structs.iter().enumerate().filter(|(_, own)| own.is_sealed.contains(&true));
    sealed.filter(|(_, own)| types.iter().any(|ty| reaches(unit, ty, own))).map(|(index, _)| index).collect()
}

/// The sealed fields of a struct, less those that may change where no clause at a gate can speak of them.
fn followed_fields(unit: &Unit, types: &Set<&Ty>, own: &PrivateStruct) -> Vec<bool> {
    let has = |ty: &Ty| reaches(unit, ty, own);
    let lends = |ty: &Ty| unit.reaches(ty, &|part| matches!(part, Ty::Ref(Mutability::Mutable, _)) && has(part));
    let hides = |part: &Ty| match part {
        Ty::Cell(_) | Ty::FnPtr(..) => has(part),
        Ty::Adt(id) => {
            let mut fields = unit.adts[id.0].variants.iter().flat_map(|variant| &variant.fields);
            fields.any(|field| has(&field.ty) && unit.leads_back(part, &field.ty))
        }
        _ => false,
    };
    let stores_loan = |part: &Ty| match part {
        Ty::Ref(Mutability::Mutable, inner) => lends(inner),
        _ => part.element().is_some_and(lends),
    };
    let leaks = |function: &Function| {
        let mut signature = function.params.iter().chain([&function.result]).map(|var| &function.vars[var.0].ty);
        match function.body {
            Body::Missing | Body::Spec { .. } => false,
            Body::Foreign(_) | Body::Imported { .. } => signature.any(has),
            Body::Code(_) if function.annotations.unchecked_entry => signature.any(has),
            Body::Opaque(_) if lends(function.return_type()) => true,
            _ => function.kept.is_gate && signature.any(|ty| has(ty) && unit.reaches(ty, &stores_loan)),
        }
    };
    let dropping: Vec<Ty> = unit.privacy.dropping.iter().map(|id| Ty::Adt(*id)).collect();
    let is_followed = own.is_sealed.contains(&true)
        && !types.iter().any(|ty| has(ty) && unit.reaches(ty, &hides))
        && !unit.functions.iter().any(leaks)
        && !dropping.iter().any(has);
    // A `Drop` that a panic runs may write through any borrow that it holds.
    let is_lent_to_drop = |field: &Ty| {
        let is_part = |pointee: &Ty| {
            unit.holds(field, &|part| part == pointee || pointee.element().is_some_and(|it| part.element() == Some(it)))
        };
        let points_in = |part: &Ty| matches!(part, Ty::Ref(Mutability::Mutable, pointee) if is_part(pointee));
        dropping.iter().any(|ty| unit.reaches(ty, &points_in))
    };
    let is_kept =
        |nth: usize| !own.instances.iter().any(|id| is_lent_to_drop(&unit.adts[id.0].variants[0].fields[nth].ty));
    own.is_sealed.iter().enumerate().map(|(nth, is_sealed)| *is_sealed && is_followed && is_kept(nth)).collect()
}

/// A function for each way to get a struct that runs none of the unit's.
fn makers(unit: &Unit) -> Vec<Function> {
    let is_relevant = |ty: &Ty| unit.privacy.structs.iter().any(|own| reaches(unit, ty, own));
    let constants = unit.consts.iter().enumerate().filter(|(_, constant)| is_relevant(&constant.ty));
    let constants =
        constants.map(|(id, constant)| (Expr::new(ExprKind::Const(ConstId(id)), constant.ty.clone()), vec![]));
    let defaults = unit.privacy.defaults.keys().map(|id| Ty::Adt(*id)).filter(|ty| unit.private_struct(ty).is_some());
    let defaults = defaults.map(|ty| {
        let mut unknown = Vec::new();
        (unit.default_value(&ty, &mut unknown), unknown)
    });
    let function = |(value, mut types): (Expr, Vec<Ty>)| {
        let (params, result) = ((0..types.len()).map(VarId).collect(), VarId(types.len()));
        types.push(value.ty.clone());
        let var = |ty: Ty| Var { name: "value".to_owned(), ty, temporary: true, pos: Pos::default() };
        let body = Body::Code(vec![Stmt { kind: StmtKind::Return(value), pos: Pos::default() }]);
        let vars = types.into_iter().map(var).collect();
        Function { access: Access::Entry, vars, params, result, body, ..Function::default() }
    };
    constants.chain(defaults).map(function).collect()
}
