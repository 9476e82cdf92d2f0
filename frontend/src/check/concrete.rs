//! From inferred types to those of the IR, which makes the instances of structs and enums.

use super::types::{Head, Type};
use super::written::Env;
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{AdtDecl, AdtDeclId, ScopeId, standard};
use crate::syntax::{address, attributes, last_name, name};
use std::rc::Rc;
use std::sync::Arc;
use stipula_ir::{self as ir, AdtId, BigInt, GenericArg, IntTy, Origin, Pos, Segment, Ty, Value};
use syn::visit_mut::{self, VisitMut};

/// The most fields that a struct or enum may have, counting those of its fields at all depths.
const MAX_FIELDS: usize = 20_000;

impl Checker<'_> {
    pub fn ground(&mut self, ty: &Type, pos: Pos) -> Checked<Type> {
        self.table.ground(ty).map_or_else(|| self.unknown_type(pos), Ok)
    }

    pub fn ground_all(&mut self, types: &[Type], pos: Pos) -> Checked<Vec<Type>> {
        types.iter().map(|ty| self.limit_size(ty, pos).and_then(|()| self.ground(ty, pos))).collect()
    }

    pub fn concrete(&mut self, ty: &Type, pos: Pos) -> Checked<Ty> {
        let Some((head, args)) = self.table.shape(ty) else { return self.unknown_type(pos) };
        Ok(match head {
            Head::Bool => Ty::Bool,
            Head::Int(int) => Ty::Int(int),
            Head::Exact => Ty::Exact,
            Head::Float(float) => Ty::Float(float),
            Head::Char => Ty::Char,
            Head::Str => Ty::Str,
            Head::Tuple => Ty::Tuple(self.sized_all(&args, pos)?),
            Head::Array => self.array(&args[0], &args[1], pos)?,
            Head::Slice => Ty::Slice(Arc::new(self.sized(&args[0], pos)?)),
            Head::Vec => Ty::Vec(Arc::new(self.sized(&args[0], pos)?)),
            Head::Ref(mutability) => self.concrete(&args[0], pos)?.borrowed(mutability),
            Head::Adt(id) => {
                let args = self.ground_all(&args, pos)?;
                Ty::Adt(self.adt_instance(id, args.into(), pos)?)
            }
            Head::FnPtr => {
                let result = self.sized(&args[args.len() - 1], pos)?;
                Ty::FnPtr(self.sized_all(&args[..args.len() - 1], pos)?, Arc::new(result))
            }
            Head::Number(_) | Head::Flag(_) => {
                return fail("type-mismatch", pos, "this is a value, not a type", "name a type");
            }
        })
    }

    /// The type of something that is stored.
    pub fn sized(&mut self, ty: &Type, pos: Pos) -> Checked<Ty> {
        if self.table.is_unsized(ty) {
            let shown = self.show(ty);
            return fail(
                "type-mismatch",
                pos,
                format!("a `{shown}` has no fixed size"),
                format!("borrow it: `&{shown}`"),
            );
        }
        self.concrete(ty, pos)
    }

    fn sized_all(&mut self, types: &[Type], pos: Pos) -> Checked<Arc<[Ty]>> {
        types.iter().map(|ty| self.sized(ty, pos)).collect()
    }

    fn array(&mut self, element: &Type, len: &Type, pos: Pos) -> Checked<Ty> {
        let element = self.sized(element, pos)?;
        let Some(Head::Number(len)) = self.table.head(len) else { return self.unknown_type(pos) };
        match u64::try_from(len).ok().filter(|len| BigInt::from(*len) <= self.program.unit.max_len(&element)) {
            Some(len) => Ok(Ty::Array(Arc::new(element), len)),
            None => fail("limit", pos, "this array is larger than the limit of `isize::MAX` bytes", "make it shorter"),
        }
    }

    pub fn generic_values(&mut self, args: &[Type], pos: Pos) -> Checked<Vec<GenericArg>> {
        let value = |arg| match self.table.head(arg) {
            Some(Head::Number(value)) => Ok(GenericArg::Const(Value::Int(value.into()))),
            Some(Head::Flag(value)) => Ok(GenericArg::Const(Value::Bool(value))),
            _ => self.concrete(arg, pos).map(GenericArg::Type),
        };
        args.iter().map(value).collect()
    }

    pub fn segment(&mut self, name: &str, args: &[Type], pos: Pos) -> Checked<Segment> {
        Ok(Segment { name: name.to_owned(), args: self.generic_values(args, pos)? })
    }

    pub fn module_path(&self, scope: ScopeId) -> ir::Path {
        self.items.scopes[scope.0].path.iter().map(|name| Segment { name: name.clone(), args: Vec::new() }).collect()
    }

    fn adt_instance(&mut self, id: AdtDeclId, args: Rc<[Type]>, pos: Pos) -> Checked<AdtId> {
        let decl = &self.items.adts[id.0];
        let cycle = || {
            let message = format!("`{}` contains itself, which a type in a unit cannot", decl.ident);
            fail("recursive-type", pos, message, "keep the nodes in an array, and link them by index")
        };
        self.once(
            |memo| &mut memo.adts,
            (id, args.clone()),
            cycle,
            |this| this.deeper(pos, |this| this.new_adt(id, args, pos)),
        )
    }

    fn new_adt(&mut self, id: AdtDeclId, args: Rc<[Type]>, used_at: Pos) -> Checked<AdtId> {
        let decl = &self.items.adts[id.0];
        let (name, file) = (name(decl.ident), self.items.file(decl.scope));
        let origin = match id {
            standard::OPTION => Origin::Option,
            standard::RESULT => Origin::Result,
            _ if decl.scope == standard::CORE => Origin::Core,
            _ => Origin::Unit(file),
        };
        let own_pos = (decl.scope != standard::CORE).then(|| self.env(decl.scope).pos(decl.ident));
        let mut path = self.module_path(decl.scope);
        if own_pos.is_none() {
            path.extend(
                ["core", standard::module_of(&name)].map(|name| Segment { name: name.into(), args: Vec::new() }),
            );
        }
        path.push(self.segment(&name, &args, used_at)?);
        let (tag, discriminants) = self.tag(id)?;
        let mut variants = Vec::new();
        for (index, (variant, discriminant)) in decl.variants.iter().zip(discriminants).enumerate() {
            let fields = self.fields(id, &args, index, own_pos.is_none().then_some(used_at))?;
            variants.push(ir::Variant {
                name: variant.name.clone(),
                discriminant,
                fields,
                docs: attributes::docs(variant.attrs),
            });
        }
        let size = variants.iter().flat_map(|variant| &variant.fields).map(|field| self.field_count(&field.ty)).sum();
        if size > MAX_FIELDS {
            let message = format!("`{name}` has more fields, at all depths, than the limit of {MAX_FIELDS}");
            return fail("limit", own_pos.unwrap_or(used_at), message, "keep repeated fields in an array");
        }
        let (tag, docs, pos) = (decl.is_enum.then_some(tag), attributes::docs(decl.attrs), own_pos.unwrap_or_default());
        let instance = AdtId(self.program.unit.adts.len());
        let public = decl.exposed && self.items.is_own(decl.scope);
        self.program.unit.adts.push(ir::Adt {
            path,
            origin,
            tag,
            align: None,
            is_compact: false,
            variants,
            public,
            docs,
            pos,
        });
        self.memo.adt_sizes.push(size);
        if attributes::has(decl.attrs, "invariant") {
            self.waiting_invariants.push((instance, id, args));
        }
        Ok(instance)
    }

    /// `used_at` stands in for the positions that a type of `core` lacks.
    fn fields(&mut self, id: AdtDeclId, args: &[Type], index: usize, used_at: Option<Pos>) -> Checked<Vec<ir::Field>> {
        let decl = &self.items.adts[id.0];
        let variant = &decl.variants[index];
        let mut fields = Vec::new();
        for (number, (field, name)) in variant.fields.iter().zip(&variant.field_names).enumerate() {
            let pos = used_at.unwrap_or_else(|| self.env(decl.scope).pos(&field.ty));
            let ty = self.field_type(id, args, index, number).and_then(|ty| self.sized(&ty, pos));
            fields.push(self.recover(ty).map(|ty| ir::Field {
                name: name.clone(),
                ty,
                docs: attributes::docs(&field.attrs),
            }));
        }
        fields.into_iter().collect::<Option<_>>().ok_or(REPORTED)
    }

    fn field_count(&self, ty: &Ty) -> usize {
        1 + match ty {
            Ty::Adt(id) => self.memo.adt_sizes[id.0],
            Ty::Tuple(fields) | Ty::FnPtr(fields, _) => fields.iter().map(|field| self.field_count(field)).sum(),
            _ => ty.element().or(ty.pointee()).map_or(0, |inner| self.field_count(inner)),
        }
    }

    /// The type of an enum's tag, and its discriminants. A struct has the one discriminant 0.
    pub fn tag(&mut self, id: AdtDeclId) -> Checked<(IntTy, Vec<BigInt>)> {
        let decl = &self.items.adts[id.0];
        let pos = self.env(decl.scope).pos(decl.ident);
        let cycle = || {
            fail(
                "const-cycle",
                pos,
                "a discriminant of this enum depends on the enum",
                "write the number, or use a `const`",
            )
        };
        self.once(
            |memo| &mut memo.tags,
            id,
            cycle,
            |this| {
                let written = this.written_repr(decl)?;
                let discriminants = this.discriminants(decl, written)?;
                let widths =
                    [8, 16, 32, 64].into_iter().flat_map(|bits| [IntTy::new(false, bits), IntTy::new(true, bits)]);
                let is_c = decl.is_enum && attributes::words(decl.attrs, "repr").contains(&"C".to_owned());
                let mut choices =
                    written.into_iter().chain(is_c.then_some(IntTy::I32)).chain(widths.filter(|_| written.is_none()));
                let Some(tag) = choices.find(|tag| discriminants.iter().all(|value| tag.contains(value))) else {
                    return fail(
                        "literal-range",
                        pos,
                        "a discriminant does not fit the enum's tag",
                        "give it a wider `#[repr]`",
                    );
                };
                this.notes.enums.insert(address(decl.ident), (tag, discriminants.clone()));
                Ok((tag, discriminants))
            },
        )
    }

    /// The integer type in a `#[repr]`, which must agree with the C layout that we give the type.
    fn written_repr(&mut self, decl: &AdtDecl) -> Checked<Option<IntTy>> {
        let reprs = attributes::listed(decl.attrs, "repr");
        let is_c = reprs.iter().any(|repr| repr.path().is_ident("C"));
        let mut tag = None;
        for repr in &reprs {
            let word = last_name(repr.path());
            let is_int = standard::PRIMITIVES.contains(&word.as_str()) && word.starts_with(['i', 'u']);
            let help = match word.as_str() {
                "C" => continue,
                "transparent" if !decl.is_enum => continue,
                _ if is_int && (is_c || decl.is_fieldless_enum()) => {
                    tag = self.concrete(&self.primitive(&word), Pos::default())?.int();
                    continue;
                }
                _ if is_int => format!("write `#[repr(C, {word})]`"),
                _ => "remove it; to match a wire format, convert with `from_le_bytes` and `to_le_bytes`".to_owned(),
            };
            let message = format!("`repr({word})` conflicts with the C layout that a unit's types have");
            return fail("unsupported-repr", self.env(decl.scope).pos(repr), message, help);
        }
        Ok(tag)
    }

    fn discriminants(&mut self, decl: &AdtDecl, written: Option<IntTy>) -> Checked<Vec<BigInt>> {
        let ty = written.map_or_else(|| self.primitive("isize"), Type::int);
        let mut values: Vec<BigInt> = Vec::new();
        for variant in &decl.variants {
            values.push(match variant.discriminant {
                Some(expr) => {
                    let expr = &mut expr.clone();
                    EarlierVariants { decl, values: &values }.visit_expr_mut(expr);
                    let Value::Int(value) = self.evaluate(&Env { is_copy: true, ..self.env(decl.scope) }, expr, &ty)?
                    else {
                        return Err(REPORTED);
                    };
                    value
                }
                None => values.last().map_or(BigInt::ZERO, |last| last + 1),
            });
        }
        Ok(values)
    }
}

/// Puts numbers in place of `Self::Earlier as u8`, which a discriminant may say before its enum is complete.
struct EarlierVariants<'e> {
    decl: &'e AdtDecl<'e>,
    values: &'e [BigInt],
}

impl VisitMut for EarlierVariants<'_> {
    fn visit_expr_cast_mut(&mut self, cast: &mut syn::ExprCast) {
        if let syn::Expr::Path(path) = &*cast.expr
            && let [owner, variant] = Vec::from_iter(path.path.segments.iter().map(|segment| &segment.ident))[..]
            && (owner == "Self" || owner == self.decl.ident)
            && let Some((_, value)) =
                self.decl.variants.iter().zip(self.values).find(|(own, _)| own.name == name(variant))
        {
            let value = syn::LitInt::new(&format!("{value}i128"), variant.span());
            *cast.expr = syn::parse_quote!(#value);
        }
        visit_mut::visit_expr_cast_mut(self, cast);
    }
}
