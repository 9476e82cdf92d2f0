//! Generic items. A generic function runs as Rust, and first asks whether its arguments are those of a listed instance.

use crate::Context;
use crate::call::{self, Caller};
use crate::spelling::Namer;
use crate::text::{ident, list, quoted};
use stipula_frontend::instances::Entry;
use stipula_frontend::names::Def;
use stipula_frontend::types::{self, Head};
use stipula_ir::{Adt, FnId, GenericArg, IntTy, Mutability, Origin, Ty, Value};
use stipula_syntax::ast::GenericParam;
use stipula_syntax::{Kind, Span};

/// An item's generic parameters, in the forms that an `impl` for it needs.
pub struct Header {
    /// Each with its bounds and a comma, and without its default.
    pub declared: String,
    /// The item's name with them.
    pub named: String,
    /// What its `where` says.
    pub predicates: String,
}

impl Header {
    pub fn of(context: Context, def: &Def) -> Header {
        let Some(generics) = def.item.generics().filter(|generics| !generics.span.is_empty()) else {
            return Header { declared: String::new(), named: def.span().to_string(), predicates: String::new() };
        };
        let (mut rest, mut declared) = (generics.span.inside(), String::new());
        for default in generics.params.iter().filter(|param| param.default.is_some()).map(|param| param.default_span) {
            declared += &Span { hi: default.lo, ..rest }.to_string();
            rest.lo = default.hi;
        }
        let ends_with_comma = rest.is_empty() && declared.is_empty()
            || !rest.is_empty() && context.world.tokens.token(rest.last()).is_some_and(|last| last.is(","));
        let lifetimes = context.world.tokens.with(generics.span.inside(), |tokens| {
            let firsts = tokens
                .split(|token| token.is(","))
                .filter_map(|param| param.iter().find(|token| token.kind == Kind::Lifetime));
            list(firsts.take(generics.lifetimes).map(|token| token.text))
        });
        // Without braces, a type or a trait of the same name would come before a constant.
        let argument = |param: &GenericParam| match param.ty {
            Some(_) => format!("{{ {} }}", param.ident.span),
            None => param.ident.span.to_string(),
        };
        let predicates = Span { lo: generics.where_span.lo + 1, ..generics.where_span };
        Header {
            declared: format!("{declared}{rest}{}", if ends_with_comma { "" } else { "," }),
            named: format!("{}<{lifetimes}{}>", def.span(), list(generics.params.iter().map(argument))),
            predicates: if generics.where_span.is_empty() { String::new() } else { predicates.to_string() },
        }
    }
}

/// Statements that return by way of the C, if the generic arguments are those of an instance that runs as C.
pub fn dispatch(
    context: Context,
    entry: &Entry,
    namer: &Namer,
    arguments: &[String],
    symbol: fn(&str, FnId) -> String,
) -> String {
    let each = |id: &FnId| {
        let instance = &context.program.instances[id.0];
        let types: Vec<String> = instance.params.iter().map(|ty| namer.exactly(ty)).collect::<Option<_>>()?;
        let result = if instance.result.head == Head::Never { None } else { Some(namer.exactly(&instance.result)?) };
        let names: Vec<String> = (0..types.len()).map(|index| format!("__concrete{index}")).collect();
        let retyped = names.iter().zip(&types).zip(arguments).map(|((name, ty), argument)| {
            format!("let {name}: {ty} = unsafe {{ {}::retyped({argument}) }};", context.support())
        });
        Some(rust!(
            "if #test { #retyped let __result = #call; return unsafe { #support::retyped(__result) }; }",
            test = is_instance(context, *id, namer, arguments)?,
            retyped = retyped.collect::<String>(),
            call = call::call(
                context,
                &context.unit.functions[id.0],
                &symbol(context.hash(), *id),
                &Caller { arguments: names, result, generic: false }
            ),
            support = context.support(),
        ))
    };
    entry.closed.iter().filter(|id| context.plan.runs_as_c(**id)).filter_map(each).collect()
}

/// A test that the optimiser can answer. An `impl Trait` has no name, so its argument tells.
fn is_instance(context: Context, id: FnId, namer: &Namer, arguments: &[String]) -> Option<String> {
    let (instance, support) = (&context.program.instances[id.0], context.support());
    let (def, mut tests) = (instance.def()?, vec!["true".to_owned()]);
    for (param, arg) in
        context.world.params(def).iter().zip(instance.args.iter()).filter(|(param, _)| param.anonymous.is_none())
    {
        tests.push(match arg.head {
            Head::Number(value) => format!("{} as i128 == {value}", ident(param.name)),
            Head::Flag(value) => format!("{} == {value}", ident(param.name)),
            _ => format!("{support}::is::<{}, {}>()", namer.exactly(&param.ty)?, namer.exactly(arg)?),
        });
    }
    let is_anonymous = |part: &types::Ty| matches!(part.head, Head::Param(owner, index) if context.world.params(owner)[index].anonymous.is_some());
    for ((written, own), argument) in context.world.signature(def).params.iter().zip(&instance.params).zip(arguments) {
        if written.any(&mut |part| is_anonymous(part)) {
            tests.push(format!("{support}::is_value::<{}, _>(&{argument})", namer.exactly(own)?));
        }
    }
    Some(tests.join(" && "))
}

/// Refuses all arguments but those of the unit's own instances. A constant cannot compare types, so the build stops if
/// their sizes tell them apart, and otherwise the call does.
pub fn restrict(context: Context, def: &Def, namer: &Namer, arguments: &[String]) -> String {
    let is_closed =
        |id: &FnId| context.program.instances[id.0].def() == Some(def.id) && !context.program.instances[id.0].is_open();
    let (known, support): (Vec<FnId>, _) = (context.unit.function_ids().filter(is_closed).collect(), context.support());
    let listed = known.iter().filter(|id| context.unit.functions[id.0].access == stipula_ir::Access::Entry);
    let listed = listed
        .map(|id| format!("`{}`", context.unit.path_name(&context.unit.functions[id.0].path)))
        .collect::<Vec<_>>()
        .join(", ");
    let message = format!(
        "this instance of `{}` cannot be used outside its unit: add it to the item's `#[instances(..)]`, which now gives {}",
        def.name(),
        if listed.is_empty() { "none" } else { &listed }
    );
    let looks_like = |id: &FnId| {
        let params = context.world.params(def.id);
        let tests =
            params.iter().zip(context.program.instances[id.0].args.iter()).filter_map(|(param, arg)| match arg.head {
                Head::Number(value) => Some(format!(" && {} as i128 == {value}", ident(param.name))),
                Head::Flag(value) => Some(format!(" && {} == {value}", ident(param.name))),
                _ if context.world.environment(def.id).contains(&types::Predicate::Sized(param.ty.clone())) => Some(
                    format!(" && {support}::looks_like::<{}, {}>()", namer.exactly(&param.ty)?, namer.exactly(arg)?),
                ),
                _ => None,
            });
        format!(" || true{}", tests.collect::<String>())
    };
    let is_known =
        |id: &FnId| format!(" || {}", is_instance(context, *id, namer, arguments).unwrap_or_else(|| "true".to_owned()));
    let at_the_call = if def.function().is_some_and(|own| own.is_const) {
        " || true".to_owned()
    } else {
        known.iter().filter(|id| !context.plan.barred.contains(id)).map(is_known).collect()
    };
    rust!(
        r#"const { if !(false #by_size) { ::core::panic!("{}", #message) } } if !(false #at_the_call) { #support::trap(#message) }"#,
        by_size = known.iter().map(looks_like).collect::<String>(),
        message = quoted(&message),
        at_the_call,
        support,
    )
}

/// An expression for a `Name`. Only a `const` block can be borrowed for `'static` inside another.
pub fn name(context: Context, head: &str, args: impl IntoIterator<Item = String>) -> String {
    format!(
        "{}::Name::new({head:?}, &[{}])",
        context.support(),
        list(args.into_iter().map(|arg| format!("const {{ {arg} }}")))
    )
}

fn argument(context: Context, arg: &GenericArg) -> String {
    match arg {
        GenericArg::Type(ty) => type_name(context, ty),
        GenericArg::Unknown(_) => constant(context, 0),
        GenericArg::Const(Value::Int(value)) => {
            constant(context, IntTy::new(false, 128).wrap(value).try_into().unwrap_or_default())
        }
        GenericArg::Const(value) => constant(context, (*value == Value::Bool(true)).into()),
    }
}

fn constant(context: Context, value: u128) -> String {
    format!("{}::Name::constant({value})", context.support())
}

/// The name that the support code gives the Rust type which `ty` stands for.
pub fn type_name(context: Context, ty: &Ty) -> String {
    let of = |ty: &Ty| type_name(context, ty);
    match ty {
        Ty::Tuple(fields) => name(context, "()", fields.iter().map(of)),
        Ty::Array(element, len) => name(context, "[]", [of(element), constant(context, u128::from(*len))]),
        Ty::Slice(element) => name(context, "[]", [of(element)]),
        Ty::Vec(element) => name(context, "Vec", [of(element)]),
        Ty::Ref(Mutability::Shared, pointee) => name(context, "&", [of(pointee)]),
        Ty::Ref(Mutability::Mutable, pointee) => name(context, "&mut", [of(pointee)]),
        Ty::FnPtr(params, result) => name(context, "fn", params.iter().chain([&**result]).map(of)),
        Ty::Adt(id) => {
            let adt = &context.unit.adts[id.0];
            let args = adt.path.last().into_iter().flat_map(|segment| &segment.args);
            name(context, &head(context, adt), args.map(|arg| argument(context, arg)))
        }
        _ => name(context, &context.unit.type_name(ty), []),
    }
}

/// Tells a struct or enum from all others in the program.
pub fn head(context: Context, adt: &Adt) -> String {
    let names: Vec<&str> = adt.path.iter().map(|segment| segment.name.as_str()).collect();
    match adt.origin {
        Origin::Unit(0) => format!("{} {}", context.hash(), names.join("::")),
        Origin::Unit(source) => format!("{} {}", context.unit.sources[source as usize].hash, names.join("::")),
        Origin::Option | Origin::Result | Origin::Box | Origin::Ghost | Origin::Core => {
            names.last().copied().unwrap_or_default().to_owned()
        }
    }
}
