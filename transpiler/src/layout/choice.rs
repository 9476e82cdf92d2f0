//! Chooses the order of each record's fields, and where an enum has its tag.
//!
//! A type that code outside the unit can see has the documented layout, unless it `is_compact`. Any other gets the
//! smallest that is known here, if it is kept in memory. The choice is the same on all targets of one pointer width.

use super::DataModel;
use crate::abi::{self, is_absent, is_slice_reference};
use crate::exprs::{tag_type, variant_count};
use num_traits::ToPrimitive;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use stipula_ir::{AdtId, Origin, Ty, Unit};

#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    /// For each variant, its fields in the order in which they lie. Those of size 0 are left out.
    pub order: Vec<Vec<usize>>,
    pub tag: Tag,
    /// It is not the documented one.
    pub is_compact: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tag {
    /// Before a union of the variants, as under `repr(C, u8)`. A struct has this too.
    Before,
    /// At the start of each variant, as under `repr(u8)`.
    Inside,
    /// Of two variants, one has no data. It is a value that the other's data cannot have. No code outside sees this.
    Niche(Niche),
}

/// A scalar in a value, and the first value that it does not use.
#[derive(Clone, Debug, PartialEq)]
pub struct Niche {
    /// The fields that lead to it, each as a record's type, a variant and a field.
    pub path: Vec<(Ty, usize, usize)>,
    pub holder: Ty,
    pub spare: Spare,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spare {
    Null,
    /// So much more than the first length that no sequence has.
    Len(u8),
    /// Of a `char` or a tag.
    Number(i64),
}

pub struct Layouts<'a> {
    pub(super) unit: &'a Unit,
    /// The types that may be compact, and whether they may have a niche.
    free: BTreeMap<Ty, bool>,
    known: RefCell<BTreeMap<Ty, Rc<Arrangement>>>,
}

/// Whether an enum might get a niche, wherever it is used.
pub fn may_have_niche(unit: &Unit, ty: &Ty) -> bool {
    let has_spare = |part: &Ty| matches!(part, Ty::Ref(..) | Ty::Vec(_) | Ty::Char) || tag_type(unit, part).is_some();
    only_filled(unit, ty).is_some_and(|at| unit.fields(ty, at).into_iter().any(|field| unit.holds(field, &has_spare)))
}

/// Of two variants, the only one that has data.
fn only_filled(unit: &Unit, ty: &Ty) -> Option<usize> {
    (variant_count(unit, ty) == 2).then_some(())?;
    let [first, second] = [0, 1].map(|variant| !present(unit, ty, variant).is_empty());
    (first != second).then_some(usize::from(second))
}

fn present(unit: &Unit, ty: &Ty, variant: usize) -> Vec<usize> {
    let fields = unit.fields(ty, variant).into_iter().enumerate();
    fields.filter(|(_, field)| !is_absent(unit, field)).map(|(at, _)| at).collect()
}

impl<'a> Layouts<'a> {
    pub fn of(unit: &'a Unit) -> Layouts<'a> {
        let adts: Vec<Ty> = (0..unit.adts.len()).map(|id| Ty::Adt(AdtId(id))).collect();
        let those = |test: fn(&stipula_ir::Adt) -> bool| {
            adts.iter().zip(&unit.adts).filter(move |(_, adt)| test(adt)).map(|(ty, _)| ty)
        };
        let is_shared = |ty: &Ty| unit.holds(ty, &Ty::is_sealed);
        let constants = unit.consts.iter().filter(|it| it.public || is_shared(&it.ty)).map(|constant| &constant.ty);
        // A compact type has one arrangement in every unit, whether it crosses there or not.
        let seen = abi::reachable(
            unit,
            those(|adt| adt.public || adt.is_compact).chain(constants).chain(abi::crossing_types(unit)),
        );

        // A compiler takes apart what only variables hold, and the documented form reads better.
        let vars = unit.functions.iter().flat_map(|function| &function.vars).map(|var| &var.ty);
        let used = abi::reachable(unit, vars.chain(unit.consts.iter().map(|constant| &constant.ty)));
        let declared = those(|adt| matches!(adt.origin, Origin::Unit(_)));
        let stored: BTreeSet<&Ty> = abi::reachable(unit, used.iter().filter_map(|ty| ty.element()).chain(declared));
        let hidden = stored.difference(&seen).map(|ty| ((*ty).clone(), true));
        let free = those(|adt| adt.is_compact).map(|ty| (ty.clone(), false)).chain(hidden).collect();
        Layouts { free, ..Layouts::documented(unit) }
    }

    pub fn documented(unit: &'a Unit) -> Layouts<'a> {
        Layouts { unit, free: BTreeMap::new(), known: RefCell::default() }
    }

    pub fn compact_types(&self) -> impl Iterator<Item = &Ty> {
        self.free.keys().filter(|ty| matches!(ty, Ty::Adt(_) | Ty::Tuple(_)) && self.arrangement(ty).is_compact)
    }

    /// That of a tuple, struct or enum.
    pub fn arrangement(&self, ty: &Ty) -> Rc<Arrangement> {
        if let Some(known) = self.known.borrow().get(ty) {
            return known.clone();
        }
        let order = (0..variant_count(self.unit, ty)).map(|variant| present(self.unit, ty, variant)).collect();
        let documented = Arrangement { order, tag: Tag::Before, is_compact: false };
        let chosen = Rc::new(match self.free.get(ty) {
            Some(&is_hidden) if !matches!(ty, Ty::Cell(_)) => self.smallest(ty, documented, is_hidden),
            _ => documented,
        });
        self.known.borrow_mut().insert(ty.clone(), chosen.clone());
        chosen
    }

    /// Of equals, the one that is nearest to the documented one.
    fn smallest(&self, ty: &Ty, documented: Arrangement, is_hidden: bool) -> Arrangement {
        let model = DataModel::LARGEST;
        let mut rising = documented.order.clone();
        for (variant, order) in rising.iter_mut().enumerate() {
            let fields = self.unit.fields(ty, variant);
            order.sort_by_cached_key(|field| model.extent_in(self, fields[*field]).align);
        }
        let mut tags = vec![Tag::Before];
        tags.extend(tag_type(self.unit, ty).map(|_| Tag::Inside));
        let filled = only_filled(self.unit, ty).filter(|_| is_hidden);
        tags.extend(filled.and_then(|variant| self.niche_in_fields(ty, variant)).map(Tag::Niche));
        let orders = [documented.order.clone(), rising];
        let others = tags
            .into_iter()
            .flat_map(|tag| orders.clone().map(|order| Arrangement { order, tag: tag.clone(), is_compact: true }));
        let all = [documented].into_iter().chain(others);
        all.min_by_key(|arrangement| model.record(self, ty, arrangement).0.size).expect("one is documented")
    }

    fn niche_in_fields(&self, ty: &Ty, variant: usize) -> Option<Niche> {
        self.unit.fields(ty, variant).into_iter().enumerate().find_map(|(at, field)| {
            let mut niche = self.niche(field)?;
            niche.path.insert(0, (ty.clone(), variant, at));
            Some(niche)
        })
    }

    fn niche(&self, ty: &Ty) -> Option<Niche> {
        let own = |spare: Spare| Some(Niche { path: Vec::new(), holder: ty.clone(), spare });
        // Any number of elements of size 0 can exist.
        let len = |sequence: &Ty| {
            own(Spare::Len(0)).filter(|_| sequence.element().is_some_and(|item| !is_absent(self.unit, item)))
        };
        match ty {
            Ty::Char => own(Spare::Number(i64::from(u32::from(char::MAX)) + 1)),
            Ty::Ref(_, sequence) if is_slice_reference(ty) => len(sequence),
            Ty::Ref(..) => own(Spare::Null),
            Ty::Vec(_) => len(ty),
            Ty::Adt(id) if let Some(tag) = self.unit.adts[id.0].tag => {
                if let Tag::Niche(used) = &self.arrangement(ty).tag {
                    return Some(Niche { spare: self.after(&used.holder, used.spare)?, ..used.clone() });
                }
                let last = self.unit.adts[id.0].variants.iter().map(|variant| &variant.discriminant).max()?;
                own(self.after(ty, Spare::Number(last.to_i64().filter(|_| tag.bits <= 64)?))?)
            }
            Ty::Adt(_) | Ty::Tuple(_) => self.niche_in_fields(ty, 0),
            _ => None,
        }
    }

    fn after(&self, holder: &Ty, used: Spare) -> Option<Spare> {
        match used {
            Spare::Null => None,
            Spare::Len(last) => last.checked_add(1).map(Spare::Len),
            Spare::Number(last) => {
                let fits = |next: &i64| tag_type(self.unit, holder).is_none_or(|tag| tag.contains(&(*next).into()));
                last.checked_add(1).filter(|next| fits(next) && i32::try_from(*next).is_ok()).map(Spare::Number)
            }
        }
    }
}
