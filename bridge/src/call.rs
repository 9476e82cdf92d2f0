//! The code of one call of a C entry. It names none of the user's types: rustc infers them from the arguments.

use crate::sizes::{Scratch, extent};
use crate::text::{list, primitive};
use crate::{Context, types};
use stipula_ir::{FloatTy, Function, Mutability, Ty};
use stipula_transpiler::abi::{self, Passing, parameter_types};
use stipula_transpiler::layout::Extent;

pub const POINTER: &str = "*mut ::core::primitive::u8";

/// A Rust function that passes its arguments on.
pub struct Caller {
    pub arguments: Vec<String>,
    /// Its return type. `None` stands for `!`.
    pub result: Option<String>,
    /// Its types are generic, so only the support code can take them apart.
    pub generic: bool,
}

/// What the parameters and the result of a call come to.
#[derive(Default)]
struct Plan {
    conversions: String,
    /// The C parameters' types, with what is passed for each.
    passed: Vec<(String, String)>,
}

pub fn call(context: Context, function: &Function, entry: &str, caller: &Caller) -> String {
    let mut plan = Plan::default();
    for (index, (ty, argument)) in parameter_types(function).zip(&caller.arguments).enumerate() {
        match as_it_is(ty, argument).filter(|_| !caller.generic) {
            Some(passed) => plan.passed.extend(passed),
            None => plan.convert(context, index, ty, argument, caller),
        }
    }
    let ty = function.return_type();
    let passing = abi::result_passing(context.unit, ty);
    plan.passed.extend((passing == Passing::Pointer).then(|| (POINTER.to_owned(), "__out.start()".to_owned())));
    let run = format!("{entry}({})", list(plan.passed.iter().map(|(_, value)| value)));
    let plain_result = !caller.generic && (scalar(ty).is_some() || ty.is_unit());
    let converts = !plan.conversions.is_empty() || !plain_result;
    let run = if converts { format!("__call.run(|| {run})") } else { run };
    let finish = match &caller.result {
        None => format!("{run}; ::core::unreachable!()"),
        Some(_) if !converts => run,
        Some(_) if plain_result => format!("let __out = {run}; __call.end(); __out"),
        Some(result) => convert_result(context, ty, run, result, caller),
    };
    rust!(
        "{ unsafe #abi { fn #entry(#params) #returns; } unsafe { #begin #conversions #finish } }",
        abi = context.abi(),
        entry,
        params = list(plan.passed.iter().map(|(ty, _)| format!("_: {ty}"))),
        returns = if passing == Passing::Value { format!("-> {}", in_register(ty)) } else { String::new() },
        begin = if converts { begin(context, parameter_types(function), false) } else { String::new() },
        conversions = plan.conversions,
        finish,
    )
}

impl Plan {
    fn convert(&mut self, context: Context, index: usize, ty: &Ty, argument: &str, caller: &Caller) {
        let room = format!("__argument{index}");
        let is_owned = caller.generic || context.unit.owns_heap(ty) || context.program.needs_drop(ty);
        let given = if is_owned { format!("{}::given({argument});", context.support()) } else { String::new() };
        let argument = match ty {
            Ty::Ref(Mutability::Mutable, _) if !caller.generic && types::has_shape(context.unit, ty) => {
                format!("{}::widened((&raw mut *{argument}).cast_const())", context.support())
            }
            _ => argument.to_owned(),
        };
        self.conversions += &rust!(
            "let mut #room = #empty; __call.argument::<#marker, #shape, _, _>(&#argument, &mut #room); #given",
            given,
            room,
            empty = empty_room(context, ty),
            marker = context.marker(),
            shape = shape(context, ty, caller),
            argument,
        );
        let passing = abi::parameter_passing(context.unit, ty);
        for (position, c_type) in c_parameters(passing, ty).into_iter().enumerate() {
            self.passed.push((
                c_type,
                if passing == Passing::Pointer { format!("{room}.start()") } else { format!("{room}.get({position})") },
            ));
        }
    }
}

fn convert_result(context: Context, ty: &Ty, run: String, result: &str, caller: &Caller) -> String {
    rust!(
        "let mut __out = #empty; #run; __call.result::<#marker, #shape, #result, _, _>(&mut __out, ::core::marker::PhantomData::<#result>)",
        empty = empty_room(context, ty),
        run = if abi::result_passing(context.unit, ty) == Passing::Value { format!("__out.put({run})") } else { run },
        marker = context.marker(),
        shape = shape(context, ty, caller),
        result,
    )
}

fn shape(context: Context, ty: &Ty, caller: &Caller) -> String {
    if caller.generic { "_".to_owned() } else { types::shape(context.unit, ty) }
}

/// Declares the `Call` that converts arguments of these types.
pub fn begin<'a>(context: Context, types: impl IntoIterator<Item = &'a Ty>, from_c: bool) -> String {
    rust!(
        "let mut __room = #support::Room::<#bytes, 1>::EMPTY; let __call = #support::Call::new(&mut __room, ::core::option::Option::#heap, #from_c);",
        bytes = Scratch::for_arguments(context.unit, types).stack,
        support = context.support(),
        heap = if context.uses_heap() { format!("Some({}::HEAP)", context.own_type()) } else { "None".to_owned() },
        from_c,
    )
}

/// For the C form of a value.
pub fn empty_room(context: Context, ty: &Ty) -> String {
    let Extent { size, align } = extent(context.unit, ty);
    let padding = if align > 16 { align } else { 0 };
    format!("{}::Room::<{}, {align}>::EMPTY", context.support(), size.saturating_add(padding))
}

/// The types of the C parameters that stand for one of Rust's.
pub fn c_parameters(passing: Passing, ty: &Ty) -> Vec<String> {
    match passing {
        Passing::Absent => Vec::new(),
        Passing::Value => vec![in_register(ty)],
        Passing::Pair => vec![POINTER.to_owned(), primitive("usize")],
        Passing::Pointer => vec![POINTER.to_owned()],
    }
}

/// The type in which C takes what is passed by value.
pub fn in_register(ty: &Ty) -> String {
    scalar(ty).unwrap_or_else(|| if *ty == Ty::Char { primitive("u32") } else { POINTER.to_owned() })
}

/// The usual arguments, scalars and slices of them, need no support code. That keeps compile times and debug builds fast.
fn as_it_is(ty: &Ty, argument: &str) -> Option<Vec<(String, String)>> {
    let Ty::Ref(mutability, pointee) = ty else { return Some(vec![(scalar(ty)?, argument.to_owned())]) };
    let Ty::Slice(element) = &**pointee else { return None };
    let (element, kind) = (scalar(element)?, if *mutability == Mutability::Shared { "const" } else { "mut" });
    // Raw pointers alone: a new reference, made to read the length, would end the first one's right to write.
    let start = (format!("*{kind} {element}"), format!("(&raw {kind} *{argument}).cast()"));
    Some(vec![start, (primitive("usize"), format!("<*const [{element}]>::len(&raw const *{argument})"))])
}

pub fn scalar(ty: &Ty) -> Option<String> {
    match ty {
        Ty::Bool => Some(primitive("bool")),
        Ty::Int(int) if int.bits <= 64 => Some(primitive(int)),
        Ty::Float(FloatTy::F32) => Some(primitive("f32")),
        Ty::Float(FloatTy::F64) => Some(primitive("f64")),
        _ => None,
    }
}
