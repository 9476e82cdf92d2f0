//! The traits that the language implements, and those that a `derive` does.

use super::{Selection, Solver, Source, VarKind};
use crate::names::Def;
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{FloatTy, IntTy};

/// Each is implemented part by part, for tuples and by a `derive`.
const STRUCTURAL: [&str; 7] = ["Copy", "Clone", "PartialEq", "Eq", "PartialOrd", "Ord", "Default"];

fn found(holds: bool) -> Selection {
    if holds { Selection::Found(Source::Builtin) } else { Selection::None }
}

impl Solver<'_> {
    /// The library's own traits for kinds of numbers, which stand for the `impl`s that Rust has for each type.
    pub(super) fn select_by_rule(&mut self, def: &Def, goal: &TraitRef) -> Option<Selection> {
        let own = &goal.args[0];
        if !def.is_marked("rule") {
            return None;
        } else if !own.is_scalar() && self.table.kind(own).is_none() && def.name() != "Widens" {
            // A parameter or an associated type is what its bounds say.
            return (!matches!(own.head, Head::Param(..) | Head::Projection(_))).then_some(Selection::None);
        }
        let (is_integer, is_float) = (self.table.is_integer(own), self.table.is_float(own));
        Some(match (def.name(), own.head) {
            ("Scalar", _) => found(true),
            ("Number", _) => found(is_integer || is_float),
            ("Bits", _) => found(is_integer || own.head == Head::Bool),
            ("Integer", _) => found(is_integer),
            ("Float", _) => found(is_float),
            ("Signed" | "Unsigned" | "Negates", Head::Var(_)) if is_integer => Selection::Ambiguous,
            ("Signed", Head::Exact) | ("Unsigned", Head::Exact) => found(true),
            ("Signed", Head::Int(int)) => found(int.signed),
            ("Unsigned", Head::Int(int)) => found(!int.signed),
            ("Negates", head) => found(is_float || matches!(head, Head::Exact | Head::Int(IntTy { signed: true, .. }))),
            ("Widens" | "Narrows", _) => return self.conversion(def.name() == "Widens", goal),
            _ => Selection::None,
        })
    }

    /// Whether there is a `From`, or else only a `TryFrom`, between two different scalars.
    fn conversion(&mut self, lossless: bool, goal: &TraitRef) -> Option<Selection> {
        let [from, to] = &goal.args[..] else { return None };
        if [from, to].iter().any(|ty| self.table.is_unknown(ty)) {
            return Some(if [from, to].iter().all(|ty| self.table.is_unknown(ty) || self.table.is_scalar(ty)) {
                Selection::Ambiguous
            } else {
                Selection::None
            });
        }
        let fits = |from: &Ty, to: &Ty| match lossless {
            true => widens(from, to),
            false => from != to && !widens(from, to) && matches!((from.head, to.head), (Head::Int(_), Head::Int(_))),
        };
        let (sources, targets) = (self.choices(from), self.choices(to));
        let mut pairs = sources
            .iter()
            .flat_map(|from| targets.iter().map(move |to| (from, to)))
            .filter(|(from, to)| fits(from, to));
        Some(match (pairs.next(), pairs.next()) {
            (None, _) if from.has_params() || to.has_params() => return None,
            (None, _) => Selection::None,
            (Some((source, target)), None) => found(self.table.unify(from, source) && self.table.unify(to, target)),
            _ => Selection::Ambiguous,
        })
    }

    /// The types that a type may turn out to be.
    fn choices(&self, ty: &Ty) -> Vec<Ty> {
        let names = match self.table.kind(ty) {
            Some(VarKind::Int) => &crate::names::PRIMITIVES[5..],
            Some(VarKind::Float) => &["f32", "f64"],
            _ => return vec![ty.clone()],
        };
        names.iter().map(|name| self.world.primitive(name)).collect()
    }

    /// What a built-in `impl` for the goal needs, if there is one. An `Equals` of plain types unifies them.
    pub(super) fn builtin(&mut self, def: &Def, goal: &TraitRef) -> Option<Vec<Predicate>> {
        let (name, own) = (def.name(), &goal.args[0]);
        if !def.is_library() {
            return None;
        } else if matches!(name, "Fn" | "FnMut" | "FnOnce") {
            if let Head::Round(_) = own.head {
                return Some(Vec::new());
            }
            let (params, _) = self.call_signature(own)?;
            return Some(vec![Predicate::Equals(Ty::new(Head::Tuple, params), goal.args[1].clone())]);
        } else if !STRUCTURAL.contains(&name) {
            return None;
        }
        let (copies, is_total) = (matches!(name, "Copy" | "Clone"), matches!(name, "Eq" | "Ord"));
        let parts: Vec<Ty> = match own.head {
            _ if self.table.is_scalar(own) && !matches!(own.head, Head::Param(..)) => {
                (!(is_total && self.table.is_float(own))).then(Vec::new)?
            }
            Head::Never if name != "Default" => Vec::new(),
            Head::FnPtr | Head::Pointer(_) if copies || matches!(name, "PartialEq" | "Eq") => Vec::new(),
            Head::FnItem(_) | Head::Constructor(..) | Head::Ref(stipula_ir::Mutability::Shared) if copies => Vec::new(),
            Head::Closure(body, index) if copies && let Some(held) = self.captured.get(&(body, index)) => held.clone(),
            Head::Closure(body, index) if copies => self.world.captured_types(body, index, &own.args)?,
            Head::Array if name == "Copy" => vec![own.args[0].clone()],
            Head::Tuple => own.args.clone(),
            Head::Adt(id) if self.world.derives(&self.world.def(id), name) => {
                let is_unit_default = name == "Default" && self.world.def(id).is_enum();
                let params = self.world.params(id);
                let types = params.iter().zip(&own.args).filter(|(param, _)| !param.is_const && !is_unit_default);
                types.map(|(_, arg)| arg.clone()).collect()
            }
            _ => return None,
        };
        let of = |part: Ty| Predicate::Implements(TraitRef { def: goal.def, args: vec![part; goal.args.len()] });
        let same = goal.args.get(1).map(|other| Predicate::Equals(own.clone(), other.clone()));
        Some(same.into_iter().chain(parts.into_iter().map(of)).collect())
    }

    /// The parameters and result of a function, a constructor, a pointer or a closure.
    pub fn call_signature(&mut self, ty: &Ty) -> Option<(Vec<Ty>, Ty)> {
        let (params, result) = match ty.head {
            Head::FnPtr => return ty.args.split_last().map(|(result, params)| (params.to_vec(), result.clone())),
            Head::Closure(..) => return self.call_signature(&self.table.shallow(ty.args.last()?)),
            Head::FnItem(id) => {
                let signature = self.world.signature(id);
                (signature.params.clone(), signature.result.clone())
            }
            Head::Constructor(id, variant) => (self.world.fields(id, variant).to_vec(), self.world.type_of(id)),
            _ => return None,
        };
        Some((
            params.iter().map(|param| self.normalize(&param.subst(&ty.args))).collect(),
            self.normalize(&result.subst(&ty.args)),
        ))
    }

    /// An associated type of a built-in `impl`.
    pub(super) fn builtin_projection(&mut self, name: &str, own: &Ty) -> Option<Ty> {
        let bits = match own.head {
            Head::Round(_) => return Some(Ty::unit()),
            _ if name == "Output" => return self.call_signature(own).map(|(_, result)| result),
            Head::Int(int) => int,
            Head::Float(float) => IntTy::new(false, if float == FloatTy::F32 { 32 } else { 64 }),
            Head::Exact => return Some(own.clone()),
            _ => return None,
        };
        Some(match name {
            "Bytes" => Ty::int(IntTy::U8).array(Ty::plain(Head::Number((bits.bits / 8).into()))),
            _ => Ty::int(IntTy { signed: name == "Signed", ..bits }),
        })
    }
}

/// Whether Rust has a `From` between two different scalars. That never depends on the target.
fn widens(from: &Ty, to: &Ty) -> bool {
    match (from.head, to.head) {
        (Head::Bool, Head::Int(_) | Head::Float(_))
        | (Head::Int(IntTy::U8), Head::Char)
        | (Head::Int(_), Head::Exact) => true,
        (Head::Char, Head::Int(int)) => !int.signed && !int.pointer_sized && int.bits >= 32,
        (Head::Float(from), Head::Float(to)) => from == FloatTy::F32 && to == FloatTy::F64,
        (Head::Int(from), Head::Float(to)) => {
            !from.pointer_sized && from.bits <= if to == FloatTy::F32 { 16 } else { 32 }
        }
        (Head::Int(from), Head::Int(to)) if !from.pointer_sized && (to.signed || !from.signed) => {
            match to.pointer_sized {
                true => from.bits < 16 || from.bits == 16 && from.signed == to.signed,
                false => from.bits < to.bits,
            }
        }
        _ => false,
    }
}
