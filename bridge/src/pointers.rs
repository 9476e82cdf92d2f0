//! `fn` pointers. C calls a Rust function through a thunk, and Rust calls a function of the unit through a wrapper.
//! Plain functions have thunks too.

use crate::call::{self, Caller, POINTER, begin, c_parameters, empty_room, in_register};
use crate::spelling::{self, Namer};
use crate::text::{QUIET, list, quoted};
use crate::{Context, generics, hooks};
use std::collections::BTreeMap;
use stipula_ir::{FnId, Ty};
use stipula_transpiler::abi::{self, Passing, parameter_types};

/// One `impl` of `Cross` for each number of parameters that the unit's pointers have.
pub fn impls(context: Context) -> String {
    let mut by_arity: BTreeMap<usize, Vec<Signature>> = BTreeMap::new();
    for ty in &context.crossing.pointers {
        if let Ty::FnPtr(params, result) = ty {
            by_arity.entry(params.len()).or_default().push(Signature { ty, params, result });
        }
    }
    by_arity.iter().map(|(arity, signatures)| Generic::new(context, *arity).cross(signatures)).collect()
}

struct Signature<'a> {
    ty: &'a Ty,
    params: &'a [Ty],
    result: &'a Ty,
}

/// The code for `fn(A0, A1, ..) -> R`.
struct Generic<'a> {
    context: Context<'a>,
    params: Vec<String>,
    /// The generic parameters, as declared and as passed on.
    declared: String,
    passed: String,
    pointer: String,
}

const CROSS: &str = "
    unsafe impl #declared #cross for #ty {
        const NAME: #support::Name = #name;
        const LAYOUT: #support::Layout = #support::FunctionPointer::LAYOUT;

        #[inline]
        unsafe fn lower(__rust: #bytes, __c: #bytes, _: #support::Pass<'_>) {
            let __call = match #which { #thunks _ => #support::unknown_function() };
            let __context = unsafe { __rust.cast::<Self>().read() } as *const ();
            let __pointer = #support::FunctionPointer { call: __call, context: __context };
            unsafe { __c.cast::<#support::FunctionPointer>().write(__pointer) }
        }

        #[inline]
        unsafe fn raise(__c: #bytes, __rust: #bytes, _: #support::Pass<'_>) {
            let __pointer = unsafe { __c.cast::<#support::FunctionPointer>().read() };
            let __function: Self = match #which {
                _ if !__pointer.context.is_null() => unsafe { ::core::mem::transmute(__pointer.context) },
                #wrappers
                _ => #support::unknown_function(),
            };
            unsafe { __rust.cast::<Self>().write(__function) }
        }
    }";

impl<'a> Generic<'a> {
    fn new(context: Context<'a>, arity: usize) -> Generic<'a> {
        let (params, cross): (Vec<String>, _) =
            ((0..arity).map(|index| format!("__A{index}")).collect(), context.cross());
        let declared = format!("<{}__R: {cross}>", list(params.iter().map(|param| format!("{param}: {cross}"))));
        let (passed, pointer) = (format!("::<{}__R>", list(&params)), format!("fn({}) -> __R", list(&params)));
        Generic { context, params, declared, passed, pointer }
    }

    fn cross(&self, signatures: &[Signature]) -> String {
        let (context, cross) = (self.context, self.context.cross());
        let names = list(signatures.iter().map(|signature| generics::type_name(context, signature.ty)));
        let arms = |arm: &dyn Fn(&Signature) -> String| {
            list(signatures.iter().enumerate().map(|(index, signature)| format!("{index} => {}", arm(signature))))
        };
        rust!(
            CROSS,
            declared = self.declared,
            ty = self.pointer,
            support = context.support(),
            name = generics::name(
                context,
                "fn",
                self.params.iter().map(String::as_str).chain(["__R"]).map(|ty| format!("{ty}::NAME"))
            ),
            bytes = POINTER,
            which = format!("const {{ <Self as {cross}>::NAME.position(&[{names}]) }}"),
            thunks = arms(&|signature| self.thunk(signature)),
            wrappers = arms(&|signature| self.wrappers(signature)),
            cross,
        )
    }

    /// The address of a C function that calls the Rust function which is its context.
    fn thunk(&self, signature: &Signature) -> String {
        let callee = format!("::core::mem::transmute::<*const (), {}>(__function)", self.pointer);
        let thunk = receiver(
            self.context,
            &format!("__thunk {}", self.declared),
            "__function: *const (),",
            signature.params,
            signature.result,
            &callee,
        );
        format!("{{ {thunk} __thunk {} as *const () }}", self.passed)
    }

    /// The Rust function that stands for the unit's function to which `__pointer` points.
    fn wrappers(&self, signature: &Signature) -> String {
        let context = self.context;
        let fits = |id: &&FnId| {
            let function = &context.unit.functions[id.0];
            parameter_types(function).eq(signature.params) && function.return_type() == signature.result
        };
        let arm = |id: &FnId| {
            rust!(
                "if { unsafe #abi { fn #symbol(); } __pointer.call == #symbol as *const () } { #wrapper __wrapper #passed } else ",
                abi = context.abi(),
                symbol = abi::pointer_symbol(context.hash(), *id),
                wrapper = self.wrapper(*id),
                passed = self.passed,
            )
        };
        format!(
            "{}{{ {}::unknown_function() }}",
            context.crossing.targets.iter().filter(fits).map(arm).collect::<String>(),
            context.support()
        )
    }

    fn wrapper(&self, id: FnId) -> String {
        let names: Vec<String> = (0..self.params.len()).map(|index| format!("__parameter{index}")).collect();
        let params = list(names.iter().zip(&self.params).map(|(name, ty)| format!("{name}: {ty}")));
        let caller = Caller { arguments: names, result: Some("__R".to_owned()), generic: true };
        let body = call::call(
            self.context,
            &self.context.unit.functions[id.0],
            &abi::entry_symbol(self.context.hash(), id),
            &caller,
        );
        format!("fn __wrapper {}({params}) -> __R {body}", self.declared)
    }
}

/// Lets the C call a plain function. The thunk stands beside it, where a private one can be named.
pub fn supply(context: Context, id: FnId) {
    let (function, Some(def)) = (&context.unit.functions[id.0], context.program.instances[id.0].def()) else { return };
    let def = context.world.def(def);
    let (context, symbol) = (context.within(def.scope), abi::thunk_symbol(context.hash(), id));
    let namer = Namer::new(context, def.scope);
    // A method of a trait is named by that, as the type may have others of its name.
    let of_trait = def.parent.and_then(|block| context.world.header(block));
    let declared =
        of_trait.and_then(|of| Some((context.world.def(context.world.member(of.def, def.name(), false)?), of.args)));
    let (named, generics) = declared.unwrap_or_else(|| (def.clone(), Vec::new()));
    let callee = spelling::owner(&namer, context, &named, &generics).unwrap_or_else(|| def.span().to_string());
    let params: Vec<Ty> = parameter_types(function).cloned().collect();
    let thunk = receiver(context, "__thunk", "", &params, function.return_type(), &callee);
    let items = format!("{} {QUIET} #[unsafe(export_name = {})] {thunk}", namer.preamble(), quoted(&symbol));
    context.append(def.scope, hooks::scope(&format!("THUNK_{}", id.0), context.hash(), &items));
}

/// A function that C can call, with `first` before its own parameters. It converts those, and calls `callee`.
fn receiver(context: Context, name: &str, first: &str, params: &[Ty], result: &Ty, callee: &str) -> String {
    let mut c_params = Vec::new();
    let arguments = list(params.iter().map(|ty| received(context, ty, &mut c_params)).collect::<Vec<_>>());
    let (returns, finish, place) = match abi::result_passing(context.unit, result) {
        Passing::Value => (format!("-> {}", in_register(result)), "__result_room.get(0)", "__result_room.start()"),
        Passing::Pointer => {
            c_params.push(format!("__out: {POINTER}"));
            (String::new(), "", "__out")
        }
        Passing::Absent | Passing::Pair => (String::new(), "", "__result_room.start()"),
    };
    rust!(
        "unsafe #abi fn #name(#first #c_params) #returns {
            unsafe {
                #begin
                let mut __result_room = #room;
                let (#names) = (#arguments);
                let __result = __call.run(|| #callee(#names));
                __call.give::<#marker, _>(&__result, #place);
                #support::given(__result);
                __call.end();
                #finish
            }
        }",
        abi = context.abi(),
        c_params = list(c_params),
        begin = begin(context, params, true),
        room = empty_room(context, &Ty::Int(stipula_ir::IntTy::new(false, 64))),
        support = context.support(),
        names = list((0..params.len()).map(|index| format!("__parameter{index}"))),
        marker = context.marker(),
        name,
        first,
        returns,
        arguments,
        callee,
        place,
        finish,
    )
}

/// The Rust value of an argument from C, whose C parameters it adds.
fn received(context: Context, ty: &Ty, c_params: &mut Vec<String>) -> String {
    let (passing, mut names) = (abi::parameter_passing(context.unit, ty), Vec::new());
    for c_type in c_parameters(passing, ty) {
        names.push(format!("__c{}", c_params.len()));
        c_params.push(format!("__c{}: {c_type}", c_params.len()));
    }
    let room = empty_room(context, ty);
    let form = match passing {
        Passing::Pointer => names.concat(),
        Passing::Pair => {
            format!("{{ {room} }}.put([{}])", list(names.iter().map(|name| format!("{name} as *const ()"))))
        }
        Passing::Value | Passing::Absent => format!("{{ {room} }}.put(({}))", names.concat()),
    };
    format!("__call.take::<{}, _>({form})", context.marker())
}
