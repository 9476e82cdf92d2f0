//! From types as they are written to types.

use super::traits::TraitRef;
use super::types::{Head, Type};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{self, AdtDeclId, Def, Generics, Namespace, Owner, Param, ScopeId, standard};
use crate::syntax::position::Ends;
use crate::syntax::{address, name};
use stipula_ir::{FloatTy, IntTy, Mutability, Pos};
use syn::{GenericArgument, PathSegment};

/// Where something is written, and what the generic parameters stand for there.
#[derive(Clone, Default)]
pub struct Env<'a> {
    pub scope: ScopeId,
    pub file: u32,
    /// The `impl` block or trait.
    pub owner: Option<Owner>,
    pub generics: Vec<&'a Generics<'a>>,
    /// One for each parameter of `generics`.
    pub args: Vec<Type>,
    /// What `Self` is outside a trait, and the names of a library signature.
    pub extra: Vec<(&'static str, Type)>,
    /// `int` is a type here.
    pub exact: bool,
    /// The syntax is no part of the unit's tree, so its addresses do not tell it from other syntax.
    pub is_copy: bool,
}

impl<'a> Env<'a> {
    pub fn pos(&self, node: &dyn Ends) -> Pos {
        node.pos(self.file)
    }

    pub fn with(mut self, generics: &'a Generics<'a>, args: &[Type]) -> Env<'a> {
        self.generics.push(generics);
        self.args.extend_from_slice(args);
        self
    }

    pub fn param(&self, name: &str) -> Option<(&'a Param<'a>, &Type)> {
        self.generics.iter().flat_map(|generics| &generics.params).zip(&self.args).find(|(param, _)| param.name == name)
    }

    pub fn named(&self, name: &str) -> Option<&Type> {
        let extra = || self.extra.iter().find(|(own, _)| *own == name).map(|(_, ty)| ty);
        self.param(name).map(|(_, ty)| ty).or_else(extra)
    }
}

pub fn mutability<T>(token: Option<T>) -> Mutability {
    if token.is_some() { Mutability::Mutable } else { Mutability::Shared }
}

/// The generic arguments of a segment, lifetimes and associated types aside.
pub fn arguments(segment: &PathSegment) -> Vec<&GenericArgument> {
    match &segment.arguments {
        syn::PathArguments::AngleBracketed(list) => positional(list),
        _ => Vec::new(),
    }
}

pub fn positional(list: &syn::AngleBracketedGenericArguments) -> Vec<&GenericArgument> {
    list.args.iter().filter(|arg| matches!(arg, GenericArgument::Type(_) | GenericArgument::Const(_))).collect()
}

/// What becomes of generic arguments that are left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Omitted {
    /// As in a type.
    Defaulted,
    /// As in an expression or a pattern.
    Inferred,
}

impl<'a> Checker<'a> {
    pub fn env(&self, scope: ScopeId) -> Env<'a> {
        Env { scope, file: self.items.file(scope), ..Env::default() }
    }

    /// The surroundings of a member of `owner`, whose generic arguments come first in `args`.
    pub fn member_env(&mut self, scope: ScopeId, owner: Owner, args: &[Type]) -> Checked<Env<'a>> {
        let mut env = Env { owner: Some(owner), ..self.env(scope) };
        if let Some(generics) = self.items.generics_of(owner) {
            env = env.with(generics, &args[..generics.params.len()]);
        }
        if let Owner::Impl(id) = owner {
            let self_ty = self.impl_header(id, &env.args)?.swap_remove(0);
            env.extra.push(("Self", self_ty));
        }
        Ok(env)
    }

    pub fn adt_env(&self, id: AdtDeclId, args: &[Type]) -> Env<'a> {
        let decl = &self.items.adts[id.0];
        let extra = vec![("Self", Type::of(Head::Adt(id), args.to_vec()))];
        Env { extra, ..self.env(decl.scope) }.with(&decl.generics, args)
    }

    /// A type in the current body.
    pub fn annotation(&mut self, ty: &syn::Type) -> Type {
        let result = self.written(&self.body.env.clone(), ty);
        self.recover(result).unwrap_or_else(|| self.table.any())
    }

    pub fn written(&mut self, env: &Env<'a>, ty: &syn::Type) -> Checked<Type> {
        let refuse = |what: &str, help| {
            fail("unsupported-type", env.pos(ty), format!("{what} is not supported in a unit"), help)
        };
        Ok(match ty {
            syn::Type::Array(array) => Type::of(
                Head::Array,
                [self.written(env, &array.elem)?, self.const_arg(env, &array.len, &self.usize())?],
            ),
            syn::Type::FnPtr(pointer) if pointer.unsafety.is_none() && pointer.abi.is_none() => {
                let mut parts = self.all_written(env, pointer.inputs.iter().map(|input| &input.ty))?;
                parts.push(self.return_type(env, &pointer.output)?);
                Type::of(Head::FnPtr, parts)
            }
            syn::Type::Group(syn::TypeGroup { elem, .. }) | syn::Type::Paren(syn::TypeParen { elem, .. }) => {
                self.written(env, elem)?
            }
            syn::Type::ImplTrait(node) => match env.named(&items::impl_trait_name(node)) {
                Some(ty) => ty.clone(),
                None => return refuse("`impl Trait` outside a parameter", "name the type"),
            },
            syn::Type::Infer(_) => self.table.any(),
            syn::Type::Path(path) => {
                self.type_path(env, path.qself.as_ref(), &path.path, path.path.segments.len(), Omitted::Defaulted)?
            }
            syn::Type::Reference(reference) => {
                self.written(env, &reference.elem)?.borrowed(mutability(reference.mutability))
            }
            syn::Type::Slice(slice) => self.written(env, &slice.elem)?.slice(),
            syn::Type::Tuple(tuple) => Type::of(Head::Tuple, self.all_written(env, tuple.elems.iter())?),
            syn::Type::FnPtr(_) => return refuse("an `unsafe` or `extern` function pointer", "write a plain `fn(..)`"),
            syn::Type::Ptr(_) => return refuse("a raw pointer", "use a reference or a slice"),
            syn::Type::TraitObject(_) => return refuse("`dyn`", "use a generic parameter or an enum"),
            _ => return refuse("this type", "use an integer, a struct, an enum, an array or a reference"),
        })
    }

    fn all_written<'t>(&mut self, env: &Env<'a>, types: impl Iterator<Item = &'t syn::Type>) -> Checked<Vec<Type>> {
        types.map(|ty| self.written(env, ty)).collect()
    }

    /// `!` is `()` here.
    pub fn return_type(&mut self, env: &Env<'a>, output: &syn::ReturnType) -> Checked<Type> {
        match output {
            syn::ReturnType::Type(_, ty) if !matches!(**ty, syn::Type::Never(_)) => self.written(env, ty),
            _ => Ok(Type::unit()),
        }
    }

    /// The type that the first `len` segments of a path name.
    pub fn type_path(
        &mut self,
        env: &Env<'a>,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        len: usize,
        omitted: Omitted,
    ) -> Checked<Type> {
        let (mut ty, taken) = match qself {
            Some(qself) if qself.position > 0 && len > qself.position => {
                let of = self.qualified_trait(env, qself, path)?;
                let segment = &path.segments[qself.position];
                (self.project(of, &name(&segment.ident), env.pos(&segment.ident))?, qself.position + 1)
            }
            Some(qself) => (self.written(env, &qself.ty)?, 0),
            None => self.type_head(env, path, omitted)?,
        };
        for index in taken..len {
            let subject = (qself.is_none() && index == 1).then(|| name(&path.segments[0].ident));
            ty = self.associated_type(env, ty, subject.as_deref(), &path.segments[index].ident)?;
        }
        Ok(ty)
    }

    /// The trait in `<Type as Trait>::..`.
    pub fn qualified_trait(&mut self, env: &Env<'a>, qself: &syn::QSelf, path: &syn::Path) -> Checked<TraitRef> {
        let subject = self.written(env, &qself.ty)?;
        match self.items.resolve(env.scope, path, Namespace::Type) {
            (Def::Trait(id), taken) => self.trait_ref(env, id, subject, &path.segments[taken - 1], Omitted::Defaulted),
            (def, taken) => self.unresolved(env, &def, path, taken, "a trait"),
        }
    }

    /// The type that a path starts with, and how many segments name it.
    fn type_head(&mut self, env: &Env<'a>, path: &syn::Path, omitted: Omitted) -> Checked<(Type, usize)> {
        if let Some(ty) = env.named(&name(&path.segments[0].ident)).filter(|_| path.leading_colon.is_none()) {
            return Ok((ty.clone(), 1));
        }
        let (def, taken) = self.resolve(env, path, Namespace::Type);
        let segment = &path.segments[taken - 1];
        let ty = match &def {
            Def::Adt(id) => self.adt_type(env, *id, segment, omitted)?,
            Def::Alias(id) => self.alias(env, *id, segment, omitted)?,
            Def::Primitive(name) => self.primitive(name),
            Def::Std(names) if *names == ["vec", "Vec"] => match arguments(segment).as_slice() {
                [GenericArgument::Type(element)] => Type::of(Head::Vec, [self.written(env, element)?]),
                _ => Type::of(Head::Vec, [self.table.any()]),
            },
            Def::Std(names)
                if let [ffi, name] = names.as_slice()
                    && ffi == "ffi"
                    && let Some(name) = c_type(name) =>
            {
                self.primitive(name)
            }
            Def::Outside(_) if path.segments[0].ident == "int" && env.exact => {
                return Ok((Type::plain(Head::Exact), 1));
            }
            Def::Outside(_) if path.segments[0].ident == "int" => {
                let message = "`int` is a type of clauses and spec functions alone";
                return fail("clause-only", env.pos(path), message, "use a machine type, such as `i64`");
            }
            _ => return self.unresolved(env, &def, path, taken, "a type"),
        };
        Ok((ty, taken))
    }

    /// Resolves a path, and notes if it leans on Rust's prelude.
    pub fn resolve(&mut self, env: &Env<'a>, path: &syn::Path, namespace: Namespace) -> (Def, usize) {
        if self.items.is_open(env.scope) && path.leading_colon.is_none() {
            let first = name(&path.segments[0].ident);
            let namespace = if path.segments.len() == 1 { namespace } else { Namespace::Type };
            if self.items.declared(env.scope, &first, namespace).is_none() && standard::prelude_path(&first).is_some() {
                self.notes.prelude_paths.insert(address(path));
            }
        }
        self.items.resolve(env.scope, path, namespace)
    }

    /// The error for a path that led to `def` after `taken` segments, and not to what was `wanted`.
    pub fn unresolved<T>(&self, env: &Env, def: &Def, path: &syn::Path, taken: usize, wanted: &str) -> Checked<T> {
        let names: Vec<String> = path.segments.iter().map(|segment| name(&segment.ident)).collect();
        let (text, pos) = (names.join("::"), env.pos(path));
        match def {
            Def::Refused => Err(REPORTED),
            Def::Std(names) => {
                let help = match names.get(1).map(String::as_str) {
                    Some("String") => "use `&str`, or `Vec<u8>`",
                    Some("Box" | "Rc" | "Arc") => "hold the value itself, or a reference to it",
                    Some("Range" | "RangeInclusive") => "keep the two ends as integers",
                    _ => "write what it does in the unit, or use it outside and pass the result in",
                };
                fail("unsupported-library", pos, format!("`{text}` is not supported in a unit"), help)
            }
            Def::Outside(_) => {
                let help = "declare it in the unit; for an item of another unit, `use` that unit's module";
                fail("unknown-name", pos, format!("cannot find `{text}` in this unit"), help)
            }
            _ if taken < names.len() => {
                let message = format!("`{}` has no `{}`", names[..taken].join("::"), names[taken]);
                fail("unknown-name", env.pos(&path.segments[taken].ident), message, "check the spelling")
            }
            _ => fail("unknown-name", pos, format!("`{text}` is not {wanted}"), format!("name {wanted} here")),
        }
    }

    pub fn primitive(&self, name: &str) -> Type {
        Type::plain(match name {
            "bool" => Head::Bool,
            "char" => Head::Char,
            "str" => Head::Str,
            "f32" => Head::Float(FloatTy::F32),
            "f64" => Head::Float(FloatTy::F64),
            _ => {
                let signed = name.starts_with('i');
                Head::Int(
                    name[1..]
                        .parse()
                        .map_or(IntTy { signed, ..self.program.unit.usize() }, |bits| IntTy::new(signed, bits)),
                )
            }
        })
    }

    pub fn adt_type(&mut self, env: &Env<'a>, id: AdtDeclId, segment: &PathSegment, omitted: Omitted) -> Checked<Type> {
        let decl = &self.items.adts[id.0];
        let home = self.env(decl.scope).with(&decl.generics, &[]);
        Ok(Type::of(Head::Adt(id), self.generic_args(env, home, &arguments(segment), omitted, &segment.ident)?))
    }

    fn alias(&mut self, env: &Env<'a>, id: items::AliasId, segment: &PathSegment, omitted: Omitted) -> Checked<Type> {
        if let Some(ty) = self.memo.aliases.get(&id) {
            return Ok(ty.clone());
        }
        let (alias, pos) = (&self.items.aliases[id.0], env.pos(&segment.ident));
        let mut home = self.env(alias.scope).with(&alias.generics, &[]);
        home.args = self.generic_args(env, home.clone(), &arguments(segment), omitted, &segment.ident)?;
        let ty = self.deeper(pos, |this| this.written(&home, alias.ty))?;
        self.limit_size(&ty, pos)?;
        if let Some(ground) = self.table.ground(&ty).filter(|_| home.args.is_empty()) {
            self.memo.aliases.insert(id, ground);
        }
        Ok(ty)
    }

    /// Completes the arguments of `home`, the surroundings of a generic item, from those `given` in `env`.
    pub fn generic_args(
        &mut self,
        env: &Env<'a>,
        mut home: Env<'a>,
        given: &[&GenericArgument],
        omitted: Omitted,
        at: &syn::Ident,
    ) -> Checked<Vec<Type>> {
        let params: Vec<&Param> =
            home.generics.iter().flat_map(|generics| &generics.params).skip(home.args.len()).collect();
        let wrong_count = || {
            let message = format!("`{at}` takes {} generic argument(s), but is given {}", params.len(), given.len());
            fail("argument-count", env.pos(at), message, "give one for each parameter; `_` asks for inference")
        };
        if given.len() > params.len() {
            return wrong_count();
        }
        for (index, param) in params.iter().enumerate() {
            let constant = param.constant.map(|ty| self.written(&home, ty)).transpose()?;
            let arg = match (given.get(index), constant, param.default_type, param.default_value) {
                (Some(given), constant, ..) => self.generic_arg(env, given, constant)?,
                _ if omitted == Omitted::Inferred && (given.is_empty() || param.name.starts_with("impl ")) => {
                    self.table.any()
                }
                (_, _, Some(default), _) => self.deeper(env.pos(at), |this| this.written(&home, default))?,
                (_, Some(ty), _, Some(default)) => self.const_arg(&home, default, &ty)?,
                _ => return wrong_count(),
            };
            home.args.push(arg);
        }
        Ok(home.args)
    }

    /// `constant` is the type of a const parameter.
    pub fn generic_arg(&mut self, env: &Env<'a>, given: &GenericArgument, constant: Option<Type>) -> Checked<Type> {
        match (given, constant) {
            (GenericArgument::Type(ty), None) | (GenericArgument::Type(ty @ syn::Type::Infer(_)), _) => {
                self.written(env, ty)
            }
            (GenericArgument::Const(value), Some(ty)) => self.const_arg(env, value, &ty),
            // The parser takes a lone name for a type.
            (GenericArgument::Type(syn::Type::Path(named)), Some(ty)) => {
                let value = syn::ExprPath { attrs: Vec::new(), qself: named.qself.clone(), path: named.path.clone() };
                self.const_arg_at(env, address(named), &syn::Expr::Path(value), &ty)
            }
            _ => fail(
                "type-mismatch",
                env.pos(given),
                "this argument is of the wrong kind",
                "give a type for a type parameter, and a value for a const parameter",
            ),
        }
    }

    pub fn field_type(&mut self, id: AdtDeclId, args: &[Type], variant: usize, field: usize) -> Checked<Type> {
        if let Some(ty) = self.memo.fields.get(&(id, variant, field)) {
            return Ok(ty.clone());
        }
        let written = self.items.adts[id.0].variants[variant].fields.iter().nth(field).ok_or(REPORTED)?;
        let ty = self.written(&self.adt_env(id, args), &written.ty)?;
        if let Some(ground) = self.table.ground(&ty).filter(|_| args.is_empty()) {
            self.memo.fields.insert((id, variant, field), ground);
        }
        Ok(ty)
    }

    pub fn field_types(&mut self, id: AdtDeclId, args: &[Type], variant: usize) -> Checked<Vec<Type>> {
        let count = self.items.adts[id.0].variants[variant].field_names.len();
        (0..count).map(|field| self.field_type(id, args, variant, field)).collect()
    }
}

/// The types of `core::ffi` that are the same on every target of 32 bits or more. rustc confirms it.
fn c_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "c_schar" => "i8",
        "c_uchar" => "u8",
        "c_short" => "i16",
        "c_ushort" => "u16",
        "c_int" => "i32",
        "c_uint" => "u32",
        "c_longlong" => "i64",
        "c_ulonglong" => "u64",
        "c_float" => "f32",
        "c_double" => "f64",
        _ => return None,
    })
}
