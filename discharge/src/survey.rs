//! What is known of a unit's functions before any is proven: who calls whom, and which can be seen through.

use crate::collections::Set;
use crate::symbolic::Sight;
use std::collections::BTreeSet;
use stipula_ir::{Access, Body, Callee, Expr, ExprKind, FnId, Function, Graph, StmtKind, Ty, UnaryOp, Unit};

/// A callee with no loop and at most this many statements is always seen through.
pub const SMALL: usize = 24;
/// The most statements, its own seen-through callees' included, of a function that is seen through.
pub const MAX_SEEN_SIZE: usize = 1500;

pub struct Survey {
    /// Calls, pointers and the uses of spec functions.
    pub references: Graph,
    functions: Vec<Summary>,
}

#[derive(Clone, Default)]
pub struct Summary {
    pub callees: BTreeSet<FnId>,
    /// Its callers, if all its calls are in view.
    pub enclosing_callers: Vec<FnId>,
    /// Its direct call statements.
    pub calls: usize,
    /// Its statements, with those of the callees that can be seen through.
    pub size: usize,
    pub is_recursive: bool,
    /// It owns or overwrites one of `Privacy::dropped_unseen`.
    pub drops_unseen: bool,
    pub features: BTreeSet<Feature>,
}

/// Something that holds of a function, or of one that it refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Loop,
    PointerCall,
    Permutation,
    /// It reads the bits of a float. Those of a NaN may differ from one evaluation to the next.
    FloatBits,
    /// It has an `ensures` with a quantifier or a spec function.
    Specification,
    /// It may make a mutable borrow that is stored behind one of its arguments point elsewhere.
    Repointing,
    /// It runs code whose body is not in the unit.
    UnseenCode,
    /// It owns or overwrites a cell, which it may copy, or something whose making or dropping runs code.
    HiddenEffects,
}

impl Summary {
    /// All its calls are in view, so a check in it need hold only where it is called.
    pub fn is_enclosed(&self) -> bool {
        !self.enclosing_callers.is_empty()
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

impl Survey {
    /// With `encloses_entries`, an entry is taken to have no callers but those in the unit.
    pub fn of(unit: &Unit, encloses_entries: bool) -> Survey {
        let references = unit.reference_graph();
        let features = references.gather(|id| own_features(unit, &unit.functions[id.0]));
        let inherited = unit.enclosing_callers(&references, encloses_entries).into_iter().zip(features);
        let summary = |(id, (enclosing_callers, features)): (FnId, (Vec<FnId>, BTreeSet<Feature>))| Summary {
            callees: unit.functions[id.0].callees(),
            enclosing_callers,
            is_recursive: references.is_recursive(id),
            drops_unseen: !unit.privacy.dropped_unseen.is_empty()
                && owned_types(unit, &unit.functions[id.0])
                    .into_iter()
                    .any(|ty| unit.holds(ty, &|part| unit.privacy.dropped_unseen.contains(part))),
            features,
            ..Summary::default()
        };
        let mut survey = Survey { functions: unit.function_ids().zip(inherited).map(summary).collect(), references };
        for id in survey.references.components().concat() {
            survey.measure(unit, id);
        }
        survey
    }

    pub fn summary(&self, function: FnId) -> &Summary {
        &self.functions[function.0]
    }

    /// Those that run when the program does.
    pub fn callers(&self, unit: &Unit, function: FnId) -> Vec<FnId> {
        let runs =
            |id: &FnId| unit.functions[id.0].access != Access::Twin && !unit.functions[id.0].annotations.compile_time;
        self.references.callers(function).iter().copied().filter(runs).collect()
    }

    /// The least sight with which a caller runs the function's body, if it has at most this many statements.
    pub fn sight_for(&self, unit: &Unit, function: FnId, has_debts: bool, max_size: usize) -> Option<Sight> {
        let summary = self.summary(function);
        self.is_transparent(unit, function, max_size).then(|| match () {
            () if has_debts || summary.size <= SMALL && !summary.has(Feature::Loop) => Sight::Near,
            () if unit.functions[function.0].ensures.is_empty() && summary.has(Feature::Specification) => {
                Sight::Wrappers
            }
            () => Sight::All,
        })
    }

    /// Whether a caller may run the function's body in place of reading its contract.
    pub fn is_transparent(&self, unit: &Unit, function: FnId, max_size: usize) -> bool {
        let summary = self.summary(function);
        let own = &unit.functions[function.0];
        matches!(own.body, Body::Code(_))
            && !own.annotations.is_opaque
            && !own.annotations.is_trusted
            && !summary.is_recursive
            && summary.size <= max_size
    }

    fn measure(&mut self, unit: &Unit, id: FnId) {
        let (mut size, mut calls) = (0, 0);
        unit.functions[id.0].visit(&mut |stmt| {
            let seen = stmt.callee().filter(|callee| self.is_transparent(unit, *callee, MAX_SEEN_SIZE));
            size += 1 + seen.map_or(0, |callee| self.summary(callee).size);
            calls += usize::from(stmt.callee().is_some());
        });
        (self.functions[id.0].size, self.functions[id.0].calls) = (size, calls);
    }
}

/// Those of its variables, and of the places that it writes.
fn owned_types<'a>(unit: &'a Unit, function: &'a Function) -> Set<&'a Ty> {
    let mut owned: Set<&Ty> = function.vars.iter().map(|var| &var.ty).collect();
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Cell(access) => owned.extend(unit.fields(&access.cell.ty, 0)),
        _ => owned.extend(stmt.targets().into_iter().map(|place| &place.ty)),
    });
    owned
}

fn own_features(unit: &Unit, function: &Function) -> Vec<Feature> {
    let is_hidden = !matches!(function.body, Body::Code(_) | Body::Spec { .. });
    let mut features = if is_hidden { vec![Feature::Repointing, Feature::UnseenCode] } else { Vec::new() };
    let has_effects = |ty: &Ty| unit.holds(ty, &|part| part.is_sealed() || matches!(part, Ty::Vec(_)));
    features.extend(owned_types(unit, function).into_iter().any(has_effects).then_some(Feature::HiddenEffects));
    let stores_borrow = |place: &Expr| {
        unit.reaches_mutable_borrow(&place.ty) && place.any(&mut |part| matches!(part.kind, ExprKind::Deref(_)))
    };
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Call { callee: Callee::Pointer(..), .. } => {
            features.extend([Feature::PointerCall, Feature::Repointing, Feature::UnseenCode]);
        }
        StmtKind::Loop(_) => features.push(Feature::Loop),
        _ => features.extend(stmt.targets().into_iter().any(stores_borrow).then_some(Feature::Repointing)),
    });
    function.visit_exprs(&mut |expr| {
        features.extend(matches!(expr.kind, ExprKind::Permutation(..)).then_some(Feature::Permutation));
        features.extend(matches!(expr.kind, ExprKind::Unary(UnaryOp::ToBits, _)).then_some(Feature::FloatBits));
    });
    let specifies = |expr: &Expr| matches!(expr.kind, ExprKind::Quantifier(_) | ExprKind::SpecCall(..));
    let is_specified = function.ensures.iter().any(|check| check.condition.any(&mut { specifies }));
    features.extend(is_specified.then_some(Feature::Specification));
    features
}
