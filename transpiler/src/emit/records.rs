//! Tuples, structs and enums in C, as `layout` arranges them: their members, their values, and the tests of their tags.

use super::types::{int_type, member};
use super::{Emitter, Runtime, Writer, docs, integer, wide};
use crate::abi::is_absent;
use crate::c::{self, Member, Shape, Type};
use crate::code::*;
use crate::exprs::{is_plain_enum, tag_type};
use crate::layout::{Arrangement, Niche, Spare, Tag};

/// Whether a variant is held as its one field. That is laid out as a struct of it would be.
fn is_bare(variant: &Variant) -> bool {
    matches!(&variant.fields[..], [only] if only.name == "0")
}

/// Whether more than one variant has something to store.
fn has_union(arrangement: &Arrangement) -> bool {
    arrangement.order.iter().filter(|fields| !fields.is_empty()).nth(1).is_some()
}

fn nested(name: &str, shape: Shape) -> Member {
    Member { docs: Vec::new(), name: name.into(), shape }
}

fn spare_value(spare: Spare) -> c::Expr {
    match spare {
        Spare::Null => c::Expr::atom("NULL"),
        Spare::Len(0) => c::Expr::atom("STP_NO_LEN"),
        Spare::Len(more) => c::Expr::atom("STP_NO_LEN").binary("+", c::Expr::number(more)),
        Spare::Number(value) => c::Expr::number(value),
    }
}

impl Emitter<'_> {
    /// The members that lead from a record to one of its fields.
    pub(super) fn field_path(&self, ty: &Ty, variant: usize, field: usize) -> Vec<String> {
        let Ty::Adt(id) = ty else {
            return vec![if let Ty::Cell(_) = ty { "content".into() } else { format!("_{field}") }];
        };
        let (adt, names) = (&self.unit.adts[id.0], &self.names.members[id.0][variant]);
        let (payload, own) = (names.payload.clone(), names.fields[field].clone());
        let arrangement = self.layouts.arrangement(ty);
        match arrangement.tag {
            _ if adt.tag.is_none() => vec![own],
            Tag::Inside if has_union(&arrangement) => vec![payload, own],
            Tag::Inside => vec![if own == "tag" { "stp_tag".into() } else { own }],
            _ => {
                let (union, inner) = (has_union(&arrangement), !is_bare(&adt.variants[variant]));
                union.then(|| "as".into()).into_iter().chain([payload]).chain(inner.then_some(own)).collect()
            }
        }
    }

    /// Those that lead to the tag of a value that is being made. A union is initialized through one member.
    fn tag_path(&self, ty: &Ty, variant: usize) -> String {
        let arrangement = self.layouts.arrangement(ty);
        match arrangement.order[variant].first() {
            Some(&field) if arrangement.tag == Tag::Inside && has_union(&arrangement) => {
                format!("{}.stp_tag", self.field_path(ty, variant, field)[0])
            }
            _ => "tag".into(),
        }
    }

    fn niche_path(&self, niche: &Niche) -> Vec<String> {
        let last = match niche.spare {
            Spare::Len(_) => Some("len"),
            _ => (matches!(niche.holder, Ty::Adt(_)) && !is_plain_enum(self.unit, &niche.holder)).then_some("tag"),
        };
        let fields = niche.path.iter().flat_map(|(ty, variant, field)| self.field_path(ty, *variant, *field));
        fields.chain(last.map(String::from)).collect()
    }

    /// What a reader must know of a type's layout.
    pub(super) fn layout_note(&self, ty: &Ty) -> Option<String> {
        let (Ty::Adt(id), Tag::Niche(niche)) = (ty, &self.layouts.arrangement(ty).tag) else { return None };
        let empty = &self.unit.adts[id.0].variants[1 - niche.path[0].1].name;
        Some(format!(
            "It is {empty} where `{}` is {}.",
            self.niche_path(niche).join("."),
            c::expression(&spare_value(niche.spare))
        ))
    }

    pub(super) fn record_shape(&mut self, ty: &Ty) -> Shape {
        let arrangement = self.layouts.arrangement(ty);
        let Some(tag) = tag_type(self.unit, ty).map(int_type) else {
            let fields = self.fields(ty, 0);
            return Shape::Struct(self.aligned(ty, fields));
        };
        if is_plain_enum(self.unit, ty) {
            return Shape::Plain(tag);
        }
        let variants = (0..arrangement.order.len()).filter(|variant| !arrangement.order[*variant].is_empty());
        let mut members: Vec<Member> = variants.flat_map(|variant| self.payload(ty, variant, &tag)).collect();
        if has_union(&arrangement) && arrangement.tag == Tag::Before {
            members = vec![nested("as", Shape::Union(members))];
        }
        members.splice(..0, (!matches!(arrangement.tag, Tag::Niche(_))).then(|| member("tag", tag)));
        let members = self.aligned(ty, members);
        if self.is_union(ty) { Shape::Union(members) } else { Shape::Struct(members) }
    }

    pub(super) fn is_union(&self, ty: &Ty) -> bool {
        tag_type(self.unit, ty).is_some() && {
            let arrangement = self.layouts.arrangement(ty);
            has_union(&arrangement) && arrangement.tag == Tag::Inside
        }
    }

    /// The first member carries the alignment of the whole.
    fn aligned(&self, ty: &Ty, mut members: Vec<Member>) -> Vec<Member> {
        if let Ty::Adt(id) = ty
            && let Some(align) = self.unit.adts[id.0].align
        {
            members[0].shape = Shape::Aligned(align, Box::new(members[0].shape.clone()));
        }
        members
    }

    /// The members that hold a variant which has data.
    fn payload(&mut self, ty: &Ty, variant: usize, tag: &Type) -> Vec<Member> {
        let Ty::Adt(id) = ty else { unreachable!("only an enum has a tag") };
        let (arrangement, mut fields) = (self.layouts.arrangement(ty), self.fields(ty, variant));
        let name = &self.names.members[id.0][variant].payload;
        match arrangement.tag {
            Tag::Inside if !has_union(&arrangement) => return fields,
            Tag::Inside => fields.insert(0, member("stp_tag", tag.clone())),
            _ if is_bare(&self.unit.adts[id.0].variants[variant]) => return fields,
            _ => {}
        }
        vec![nested(name, Shape::Struct(fields))]
    }

    fn fields(&mut self, ty: &Ty, variant: usize) -> Vec<Member> {
        let (unit, arrangement) = (self.unit, self.layouts.arrangement(ty));
        let types = unit.fields(ty, variant);
        let field = |&index: &usize| {
            let docs =
                if let Ty::Adt(id) = ty { &unit.adts[id.0].variants[variant].fields[index].docs[..] } else { &[] };
            let name = self.field_path(ty, variant, index).pop().unwrap_or_default();
            Member { docs: docs::lines(docs), ..member(&name, self.ty(types[index])) }
        };
        arrangement.order[variant].iter().map(field).collect()
    }

    /// An initializer that makes all of a record zero. Compilers warn unless it has all its levels of braces.
    pub(super) fn zero_record(&mut self, ty: &Ty) -> c::Expr {
        let (unit, arrangement) = (self.unit, self.layouts.arrangement(ty));
        let filled = arrangement.order.iter().position(|fields| !fields.is_empty());
        let (name, value) = match (ty, tag_type(unit, ty), filled) {
            (Ty::Adt(id), Some(tag), _) if !matches!(arrangement.tag, Tag::Niche(_)) => {
                let zeroth = unit.adts[id.0].variants.iter().position(|variant| variant.discriminant == BigInt::ZERO);
                (self.tag_path(ty, zeroth.unwrap_or(0)), self.zero(&Ty::Int(tag)))
            }
            (.., Some(variant)) => {
                let field = arrangement.order[variant][0];
                (self.field_path(ty, variant, field).join("."), self.zero(unit.fields(ty, variant)[field]))
            }
            _ => return c::Expr::number(0),
        };
        c::Expr::Braces(vec![(Some(name), value)])
    }

    /// An enumeration constant must fit an `int`.
    pub(super) fn tags(&mut self, id: AdtId) -> Vec<c::Item> {
        let adt = &self.unit.adts[id.0];
        let tag = adt.tag.unwrap_or(IntTy::I32);
        let is_small = tag.bits <= 64 && adt.variants.iter().all(|variant| IntTy::I32.contains(&variant.discriminant));
        let constant = |(index, variant): (usize, &Variant)| {
            let value = match tag.bits {
                ..=64 => integer::literal(&variant.discriminant, Radix::Decimal, tag).c,
                _ => wide::members(&variant.discriminant, Radix::Decimal).cast(int_type(tag)),
            };
            (docs::lines(&variant.docs), self.names.tag(self.unit, id, index), value)
        };
        let constants = adt.variants.iter().enumerate().map(constant);
        if is_small {
            return vec![c::Item::Enum(constants.collect())];
        }
        constants.flat_map(|(docs, name, value)| [c::Item::Comment(docs), c::Item::Define(name, value)]).collect()
    }

    /// The constant for a variant's tag.
    pub(super) fn tag(&mut self, ty: &Ty, variant: usize) -> c::Expr {
        let Ty::Adt(id) = ty else { unreachable!("only an enum has a tag") };
        self.define(ty);
        let name = c::Expr::atom(self.names.tag(self.unit, *id, variant));
        integer::constant(name, &self.unit.adts[id.0].variants[variant].discriminant)
    }

    /// The tag of an enum's value, which is evaluated once.
    pub(super) fn tag_of(&mut self, ty: &Ty, value: c::Expr) -> c::Expr {
        match self.layouts.arrangement(ty).tag {
            _ if is_plain_enum(self.unit, ty) => value,
            Tag::Niche(_) => self.is_variant(ty, value, 0).select(self.tag(ty, 0), self.tag(ty, 1)),
            _ => value.member("tag"),
        }
    }

    pub(super) fn is_variant(&mut self, ty: &Ty, value: c::Expr, variant: usize) -> c::Expr {
        if let Tag::Niche(niche) = &self.layouts.arrangement(ty).tag {
            let scalar = self.niche_path(niche).into_iter().fold(value, c::Expr::member);
            return scalar.binary(if variant == niche.path[0].1 { "!=" } else { "==" }, spare_value(niche.spare));
        }
        let (own, wanted) = (self.tag_of(ty, value), self.tag(ty, variant));
        if tag_type(self.unit, ty).is_some_and(|tag| tag.bits > 64) {
            self.runtime.insert(Runtime::I128);
            return c::Expr::call("stp_u128_compare", [own, wanted]).binary("==", c::Expr::number(0));
        }
        own.binary("==", wanted)
    }
}

impl Writer<'_, '_> {
    pub(super) fn record(&mut self, ty: &Ty, variant: usize, fields: &[Expr]) -> c::Expr {
        if is_plain_enum(self.unit, ty) {
            return self.file.tag(ty, variant);
        }
        let arrangement = self.file.layouts.arrangement(ty);
        let mut members = Vec::from_iter(match (&arrangement.tag, ty, tag_type(self.unit, ty)) {
            (Tag::Niche(niche), ..) if variant == niche.path[0].1 => None,
            (Tag::Niche(niche), ..) => Some((Some(self.file.niche_path(niche).join(".")), spare_value(niche.spare))),
            (_, Ty::Adt(id), Some(tag)) => {
                let number = Expr::int(self.unit.adts[id.0].variants[variant].discriminant.clone(), Ty::Int(tag));
                let value = if tag.bits > 64 { self.initializer(&number) } else { self.file.tag(ty, variant) };
                Some((Some(self.file.tag_path(ty, variant)), value))
            }
            _ => None,
        });
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| !is_absent(self.unit, &field.ty)) {
            let is_named = matches!(ty, Ty::Adt(_)) || arrangement.is_compact;
            members
                .push((is_named.then(|| self.file.field_path(ty, variant, index).join(".")), self.initializer(field)));
        }
        c::Expr::Braces(members)
    }

    pub(super) fn tag_of(&mut self, value: &Expr) -> c::Expr {
        let own = self.expr(value);
        self.file.tag_of(&value.ty, own)
    }
}
