//! Gives the unit's structs and enums the layout that the C has, and describes them to the support code. A description
//! stands beside its type, where private fields can be named, and is generic where the type is.

use crate::Context;
use crate::generics::{self, Header};
use crate::spelling::Namer;
use crate::text::{QUIET, list, primitive};
use std::rc::Rc;
use stipula_frontend::instances::{self, Program};
use stipula_frontend::names::{Def, OWN};
use stipula_frontend::types::Predicate;
use stipula_ir::{Adt, AdtId, IntTy, Mutability, Origin, Ty, Unit};
use stipula_transpiler::abi::parts;

/// Each type that can cross, with its open instance.
pub type Described = Vec<(Rc<Def>, AdtId)>;

pub fn described(program: &mut Program) -> Described {
    let world = program.world;
    let each = |def: Rc<Def>| {
        let (ty, context) =
            (world.type_of(def.id), instances::Context { owner: Some(def.id), site: def.span(), ..Default::default() });
        let Ty::Adt(id) = program.has_c_type(&ty, context).then(|| program.ty(&ty, context))? else { return None };
        Some((def, id))
    };
    world
        .defs_of(OWN)
        .into_iter()
        .filter(|def| def.adt_kind().is_some() && !def.is_aside.get())
        .filter_map(each)
        .collect()
}

/// Discriminants are written out, since a new tag type would change what their expressions mean.
fn lay_out(context: Context, def: &Def, adt: &Adt) {
    let written = context.world.repr_entries(def);
    let has = |word: &str| written.iter().any(|(own, _)| *own == word);
    let has_fields = def.variants().iter().any(|variant| !variant.fields.is_empty());
    let repr = match adt.tag {
        None if has("C") || has("transparent") => return,
        None => "C".to_owned(),
        Some(tag) if has(&tag.to_string()) => return,
        Some(tag) => format!("{}{tag}", if has_fields { "C, " } else { "" }),
    };
    for attribute in def.item.attrs.iter().filter(|attribute| attribute.name == "repr") {
        let aligns = attribute.entries(&context.world.tokens).into_iter().filter(|(word, ..)| *word == "align");
        context.edit(
            attribute.meta,
            format!("cfg_attr(all(), {})", list(aligns.map(|(.., span)| format!("repr({span})")))),
        );
    }
    for (variant, own) in def.variants().iter().zip(&adt.variants) {
        variant.discriminant.iter().for_each(|expr| context.edit(expr.span, own.discriminant.to_string()));
    }
    // The sizes of the variants are now our doing, and not the author's.
    let has_data = def.is_enum() && def.variants().iter().any(|variant| !variant.fields.is_empty());
    let lint = if has_data { "#[allow(variant_size_differences)]" } else { "" };
    context.edit(def.item.bare, format!("{lint} #[repr({repr})] {}", def.item.bare));
}

const DESCRIPTION: &str = "
    #[automatically_derived] #[doc(hidden)] #quiet
    unsafe impl<#declared __U> #support::Cross<__U> for #named where #bounds #predicates {
        const NAME: #support::Name = #name;
        const LAYOUT: #support::Layout = { #witnesses #layout };
        #methods
    }";

const WALK: &str = "
    #[inline]
    unsafe fn fields(__value: *const ::core::primitive::u8, __visit: &mut impl #support::Visit) {
        unsafe { #walk }
    }";

/// What the support code is told of a field: a type that has a `Cross`, and a value whose type says which.
pub struct Part {
    pub generics: String,
    pub witness: String,
}

impl Part {
    pub fn layout(&self, context: Context) -> String {
        format!("{}::layout::<{}>({})", context.support(), self.generics, self.witness)
    }
}

pub fn describe(context: Context, def: &Def, id: AdtId) {
    let (world, adt, support) = (context.world, &context.unit.adts[id.0], context.support());
    let (Header { declared, named, predicates }, marker) = (Header::of(context, def), context.marker());
    let (namer, mut bounds, mut names, mut witnesses) =
        (Namer::new(context, def.inner), Vec::new(), Vec::new(), String::new());
    // Another unit may give it arguments that only that unit's own `impl`s can convert.
    let is_open = def.item.generics().is_some_and(|generics| generics.lifetimes < 2)
        && !context.unit.reaches(&Ty::Adt(id), &|part| matches!(part, Ty::FnPtr(..)));
    let of_params = if is_open { "__U" } else { &marker };
    for param in world.params(def.id).iter() {
        let (name, is_sized) =
            (crate::text::ident(param.name), world.predicates(def.id).contains(&Predicate::Sized(param.ty.clone())));
        bounds.extend(
            (!param.is_const)
                .then(|| format!("{name}: {support}::{}<{of_params}>", if is_sized { "Cross" } else { "Pointee" })),
        );
        names.push(match param.is_const {
            true => format!("{support}::Name::constant({name} as ::core::primitive::u128)"),
            false => format!("<{name} as {support}::Pointee<{of_params}>>::POINTEE_NAME"),
        });
    }
    let mut variants: Vec<Vec<Part>> = Vec::new();
    for (index, (variant, own)) in def.variants().iter().zip(&adt.variants).enumerate() {
        let mut parts = Vec::new();
        for ((field, ty), own) in variant.fields.iter().zip(world.fields(def.id, index).iter()).zip(&own.fields) {
            let (written, marker) = (field.ty.span, if ty.has_params() { of_params } else { &marker });
            let is_bound = ty.has_aliases() || is_open && ty.has_params();
            bounds.extend(is_bound.then(|| format!("{written}: {support}::Cross<{marker}>")));
            witnesses += &namer.confirm(written, ty);
            parts.push(Part {
                generics: format!("{marker}, {}", shape(context.unit, &own.ty)),
                witness: format!("::core::marker::PhantomData::<{written}>"),
            });
        }
        variants.push(parts);
    }
    let (layout, methods) = if adt.is_converted {
        crate::matched::describe(context, id, &variants)
    } else {
        lay_out(context, def, adt);
        let (layout, walk) = adt
            .tag
            .map_or_else(|| structure(context, adt, &variants[0]), |tag| enumeration(context, adt, tag, &variants));
        (layout, rust!(WALK, support, walk))
    };
    let (name, witnesses) =
        (generics::name(context, &generics::head(context, adt), names), namer.preamble() + &witnesses);
    context.append(
        def.scope,
        rust!(
            DESCRIPTION,
            quiet = QUIET,
            bounds = list(bounds),
            declared,
            support,
            named,
            predicates,
            name,
            witnesses,
            layout,
            methods
        ),
    );
}

fn layouts(context: Context, fields: &[Part]) -> String {
    format!("&[{}]", list(fields.iter().map(|field| field.layout(context))))
}

fn steps(fields: &[Part]) -> String {
    fields.iter().map(|field| format!("__fields.next::<{}>({});", field.generics, field.witness)).collect()
}

fn structure(context: Context, adt: &Adt, fields: &[Part]) -> (String, String) {
    let (support, align) = (context.support(), adt.align.unwrap_or(1));
    (
        format!("{support}::Layout::structure::<Self>({}, {align})", layouts(context, fields)),
        format!("let mut __fields = {support}::Fields::of_struct(__visit); {}", steps(fields)),
    )
}

fn enumeration(context: Context, adt: &Adt, tag: IntTy, variants: &[Vec<Part>]) -> (String, String) {
    let (support, tag) = (context.support(), primitive(tag));
    let with_fields = || adt.variants.iter().zip(variants).filter(|(_, fields)| !fields.is_empty());
    let layout = format!(
        "{support}::Layout::enumeration::<Self, {tag}>(&[{}], {})",
        list(with_fields().map(|(_, fields)| layouts(context, fields))),
        adt.align.unwrap_or(1)
    );
    let arms = with_fields().map(|(variant, fields)| {
        format!("if __value.cast::<{tag}>().read() == {} {{ {} }}", variant.discriminant, steps(fields))
    });
    let start = format!(
        "let mut __fields = {support}::Fields::of_enum::<{}, {tag}>(__visit, <Self as {support}::Cross<__U>>::LAYOUT);",
        context.marker()
    );
    (layout, start + &arms.collect::<String>())
}

/// A type with holes, which makes rustc take each `for<'a> fn(&'a A)` in `ty` as a `fn(B)`. The unit's own types are
/// holes, as their descriptions see to their fields.
pub fn shape(unit: &Unit, ty: &Ty) -> String {
    let of = |ty: &Ty| shape(unit, ty);
    match ty {
        _ if !has_shape(unit, ty) => "_".to_owned(),
        Ty::FnPtr(params, _) => format!("fn({}) -> _", list(params.iter().map(|_| "_"))),
        Ty::Tuple(fields) => format!("({})", list(fields.iter().map(of))),
        Ty::Array(element, _) => format!("[{}; _]", of(element)),
        Ty::Slice(element) => format!("[{}]", of(element)),
        Ty::Vec(element) => format!("Vec<{}>", of(element)),
        Ty::Ref(access, pointee) => {
            format!("&{} {}", if *access == Mutability::Mutable { "mut" } else { "" }, of(pointee))
        }
        _ => {
            let parts = parts(unit, ty);
            format!(
                "::core::{}<{}>",
                if parts.len() == 1 { "option::Option" } else { "result::Result" },
                list(parts.into_iter().map(of))
            )
        }
    }
}

pub fn has_shape(unit: &Unit, ty: &Ty) -> bool {
    match ty {
        Ty::FnPtr(..) => true,
        Ty::Adt(id) if matches!(unit.adts[id.0].origin, Origin::Unit(_)) => false,
        _ => parts(unit, ty).into_iter().any(|part| has_shape(unit, part)),
    }
}
