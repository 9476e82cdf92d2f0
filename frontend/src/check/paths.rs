//! Paths in expressions and patterns: locals, constants, functions and variants.

use super::body::Role;
use super::calls::{Callee, Target};
use super::literals::literal_node;
use super::members::Member;
use super::node::Node;
use super::records::record;
use super::types::{Head, Type};
use super::written::{Omitted, arguments};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{AdtDeclId, ConstDeclId, Def, Namespace, member, standard};
use crate::library;
use crate::syntax::name;
use crate::typed::ExprKind;
use stipula_ir::{self as ir, Pos, Ty};
use syn::{Path, PathSegment, QSelf};

pub enum Named {
    Value(Node),
    Function(Callee),
    Variant(VariantRef),
}

/// A struct, or a variant of an enum.
pub struct VariantRef {
    pub ty: Type,
    pub adt: AdtDeclId,
    pub index: usize,
    pub fields: Vec<Type>,
}

impl<'a> Checker<'a> {
    pub fn path_expr(&mut self, path: &syn::ExprPath, pos: Pos) -> Checked<Node> {
        match self.value_path(path.qself.as_ref(), &path.path, pos)? {
            Named::Value(node) => Ok(node),
            Named::Function(callee) => self.function_value(callee, pos),
            Named::Variant(variant) if variant.fields.is_empty() => {
                Ok(record(variant.ty, pos, variant.index, Vec::new()))
            }
            Named::Variant(_) => fail(
                "unsupported-expression",
                pos,
                "a constructor as a value is not supported in a unit",
                "give it its fields",
            ),
        }
    }

    pub fn value_path(&mut self, qself: Option<&QSelf>, path: &Path, pos: Pos) -> Checked<Named> {
        let env = self.body.env.clone();
        let (len, first) = (path.segments.len(), name(&path.segments[0].ident));
        let last = &path.segments[len - 1];
        if let Some(qself) = qself.filter(|qself| qself.position > 0 && qself.position + 1 == len) {
            let of = self.qualified_trait(&env, qself, path)?;
            return self.trait_member(of, last, pos);
        } else if qself.is_none()
            && len == 1
            && let Some(named) = self.lone_name(&last.ident, pos)?
        {
            return Ok(named);
        } else if qself.is_none() && env.named(&first).is_none() {
            match self.resolve(&env, path, Namespace::Value) {
                (def, taken) if taken == len => return self.item(&def, path, pos),
                (Def::Trait(id), taken) if taken + 1 == len => {
                    let subject = self.table.any();
                    let of = self.trait_ref(&env, id, subject, &path.segments[taken - 1], Omitted::Inferred)?;
                    return self.trait_member(of, last, pos);
                }
                _ => {}
            }
        }
        let ty = self.type_path(&env, qself, path, len - 1, Omitted::Inferred)?;
        self.associated(&ty, last, pos)
    }

    /// A local, a const parameter, or `Self` as a constructor.
    fn lone_name(&mut self, ident: &syn::Ident, pos: Pos) -> Checked<Option<Named>> {
        if let Some((local, role)) = self.visible_local(ident, pos)? {
            let mut node = self.local_node(local, pos);
            if role == Role::Counter {
                node.machine = Some(std::mem::replace(&mut node.ty, Type::plain(Head::Exact)));
            }
            return Ok(Some(Named::Value(node)));
        }
        let env = self.body.env.clone();
        let name = name(ident);
        match (env.param(&name), env.named(&name)) {
            (Some((param, value)), _) if let Some(ty) = param.constant => {
                let kind = match self.need_shape(value, pos)?.0 {
                    Head::Number(value) => ir::ExprKind::Int(value.into(), ir::Radix::Decimal),
                    head => ir::ExprKind::Bool(head == Head::Flag(true)),
                };
                Ok(Some(Named::Value(literal_node(self.written(&env, ty)?, pos, kind))))
            }
            (_, Some(ty)) => self.whole_struct(ty, pos).map(|variant| Some(Named::Variant(variant))),
            _ => Ok(None),
        }
    }

    fn item(&mut self, def: &Def, path: &Path, pos: Pos) -> Checked<Named> {
        let env = self.body.env.clone();
        let last = &path.segments[path.segments.len() - 1];
        match def {
            Def::Fn(id) => self.function_callee(*id, Vec::new(), &arguments(last), &last.ident).map(Named::Function),
            Def::Const(id) => self.const_node(*id, Vec::new(), pos).map(Named::Value),
            Def::Adt(_) | Def::Variant(..) => self.variant_of(def, path).map(Named::Variant),
            Def::Std(names) if let Some(named) = self.std_item(names, last, pos)? => Ok(named),
            Def::Outside(_) if path.is_ident("result") => {
                let help = "`result` stands in the `ensures` of a function that returns a value; \
                            for a `&mut` parameter, write `*name`";
                fail("result-misused", pos, "there is no `result` here", help)
            }
            _ => self.unresolved(&env, def, path, path.segments.len(), "a value"),
        }
    }

    fn std_item(&mut self, names: &[String], last: &PathSegment, pos: Pos) -> Checked<Option<Named>> {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        Ok(match (names.as_slice(), arguments(last).as_slice()) {
            (["mem", "size_of"], [syn::GenericArgument::Type(ty)]) => {
                Some(Named::Function(Callee::new(Target::SizeOf(self.annotation(ty)), Vec::new(), self.usize())))
            }
            ([module, name] | [module, "consts", name], _) if standard::PRIMITIVES.contains(module) => {
                let ty = self.primitive(module);
                self.primitive_const(&ty, name, pos).map(Named::Value).or_else(|| self.associated(&ty, last, pos).ok())
            }
            _ => match library::lookup(library::Owner::Free, &names.join("::")).first() {
                Some(method) => {
                    let subject = self.table.any();
                    Some(Named::Function(self.library_callee(method, &subject, &[], pos)?))
                }
                None => None,
            },
        })
    }

    /// The size of a type whose layout is the same in Rust and in every C.
    pub fn size_of(&mut self, ty: &Type, pos: Pos) -> Checked<ExprKind> {
        let whole = self.sized(ty, pos)?;
        let inner =
            std::iter::successors(
                Some(&whole),
                |ty| if let Ty::Array(element, _) = ty { Some(&**element) } else { None },
            );
        if !matches!(inner.last(), Some(Ty::Int(_) | Ty::Float(_) | Ty::Bool | Ty::Char)) {
            let message = format!("the size of `{}` is not known in a unit", self.show(ty));
            return fail("unsupported-library", pos, message, "add up the sizes of its fields");
        }
        Ok(ExprKind::Literal(ir::Expr::int(self.program.unit.min_size(&whole), Ty::Int(self.program.unit.usize()))))
    }

    pub fn const_node(&mut self, id: ConstDeclId, args: Vec<Type>, pos: Pos) -> Checked<Node> {
        let ty = self.const_type(id, &args)?;
        Ok(Node::new(ty, pos, move |this, _| this.const_instance(id, &args, pos).map(ExprKind::Const)))
    }

    fn trait_member(&mut self, of: super::traits::TraitRef, last: &PathSegment, pos: Pos) -> Checked<Named> {
        let decl = &self.items.traits[of.id.0];
        match member(&decl.members, &name(&last.ident)) {
            Some(&Def::Fn(id)) => self.function_callee(id, of.args, &arguments(last), &last.ident).map(Named::Function),
            Some(def) => self.named_member(Member::OfTrait(of, def.clone()), last, pos),
            None => fail(
                "unknown-name",
                self.pos(&last.ident),
                format!("`{}` has no `{}` in a unit", decl.name, last.ident),
                "check the spelling",
            ),
        }
    }

    /// `ty::last`
    fn associated(&mut self, ty: &Type, last: &PathSegment, pos: Pos) -> Checked<Named> {
        let wanted = name(&last.ident);
        if let Some(variant) = self.named_variant(ty, &wanted)? {
            return Ok(Named::Variant(variant));
        }
        let is_param = matches!(self.table.shallow(ty), Type::Param(..));
        if !is_param && let Some(node) = self.primitive_const(ty, &wanted, pos) {
            return Ok(Named::Value(node));
        }
        match self.members(ty, &wanted).into_iter().next() {
            Some(found) => self.named_member(found, last, pos),
            None => self.no_member(ty, &last.ident),
        }
    }

    fn named_member(&mut self, found: Member, last: &PathSegment, pos: Pos) -> Checked<Named> {
        match found.def() {
            Some(&Def::Const(id)) => {
                let args = self.adopt(found)?;
                self.const_node(id, args, pos).map(Named::Value)
            }
            _ => self.member_callee(found, &arguments(last), &last.ident).map(Named::Function),
        }
    }

    fn named_variant(&mut self, ty: &Type, wanted: &str) -> Checked<Option<VariantRef>> {
        let Some(Head::Adt(id)) = self.table.head(ty) else { return Ok(None) };
        let decl = &self.items.adts[id.0];
        let index = decl.variants.iter().position(|variant| decl.is_enum && variant.name == wanted);
        index.map(|index| self.variant(ty.clone(), index)).transpose()
    }

    pub fn variant(&mut self, ty: Type, index: usize) -> Checked<VariantRef> {
        let Some((Head::Adt(adt), args)) = self.table.shape(&ty) else { return Err(REPORTED) };
        Ok(VariantRef { fields: self.field_types(adt, &args, index)?, ty, adt, index })
    }

    fn whole_struct(&mut self, ty: &Type, pos: Pos) -> Checked<VariantRef> {
        match self.table.head(ty) {
            Some(Head::Adt(id)) if !self.items.adts[id.0].is_enum => self.variant(ty.clone(), 0),
            _ => fail(
                "unknown-name",
                pos,
                format!("`{}` is not a struct", self.show(ty)),
                "name a struct, or a variant of an enum",
            ),
        }
    }

    /// The generic arguments may stand on the enum or on the variant.
    fn variant_of(&mut self, def: &Def, path: &Path) -> Checked<VariantRef> {
        let (id, index) = match def {
            Def::Variant(id, index) => (*id, *index),
            Def::Adt(id) => (*id, 0),
            _ => return Err(REPORTED),
        };
        let with_args = path.segments.iter().rfind(|segment| !segment.arguments.is_none());
        let segment = with_args.or(path.segments.last()).ok_or(REPORTED)?;
        let ty = self.adt_type(&self.body.env.clone(), id, segment, Omitted::Inferred)?;
        self.variant(ty, index)
    }

    /// What stands before the braces of a literal or pattern.
    pub fn variant_path(&mut self, qself: Option<&QSelf>, path: &Path) -> Checked<VariantRef> {
        let (env, len) = (self.body.env.clone(), path.segments.len());
        let (def, taken) = self.items.resolve(env.scope, path, Namespace::Type);
        if let (Def::Variant(..), None) = (&def, qself) {
            return self.variant_of(&def, path);
        }
        let after_type =
            len > 1 && (qself.is_some() || taken < len || env.named(&name(&path.segments[0].ident)).is_some());
        if after_type && !matches!(def, Def::Module(_)) {
            let ty = self.type_path(&env, qself, path, len - 1, Omitted::Inferred)?;
            if let Some(variant) = self.named_variant(&ty, &name(&path.segments[len - 1].ident))? {
                return Ok(variant);
            }
        }
        let ty = self.type_path(&env, qself, path, len, Omitted::Inferred)?;
        self.whole_struct(&ty, env.pos(path))
    }
}
