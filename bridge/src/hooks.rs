//! What a unit has once: its library, the hooks that its C calls, and the `impl`s that `stipula` cannot give.

use crate::call::POINTER;
use crate::text::{primitive, quoted};
use crate::{Context, pointers};
use std::collections::BTreeMap;
use stipula_syntax::Span;
use stipula_transpiler::{Output, abi};

pub fn items(context: Context, c: Option<&Output>) -> String {
    let has_type = context.uses_heap() || context.crossing.has_own_impls();
    let own_type = has_type.then(|| {
        format!("#[doc(hidden)] #[allow(dead_code, non_camel_case_types)] pub enum {} {{}}", context.own_type_name())
    });
    let trap = c.filter(|_| context.plan.uses_c()).map(|c| trap(context, c));
    let hardware = trap.is_some().then(|| crate::hardware::items(context));
    let hooks = [trap, hardware, context.uses_heap().then(|| heap(context)), Some(pointers::impls(context))];
    own_type.unwrap_or_default() + &scope("HOOKS", context.hash(), &hooks.into_iter().flatten().collect::<String>())
}

/// Links a static library. Units call each other in cycles, so the linker must not pick from it only what is missing.
pub fn library(name: &str) -> String {
    rust!(
        r#"#[link(name = #name, kind = "static", modifiers = "+whole-archive")] unsafe extern "C" {}"#,
        name = quoted(name)
    )
}

/// It has an arm for each check, whose call stands at the user's token, so that this is the panic's location. That is
/// chosen by `trap_key` of the message, as a second copy of the messages would take room.
fn trap(context: Context, c: &Output) -> String {
    let key = |text: &str| text.bytes().fold(0_u32, |key, byte| (key ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let instances = context.program.instances.iter().zip(&context.unit.functions);
    let sites: BTreeMap<_, Span> = instances
        .flat_map(|(own, function)| function.checks.iter().map(|check| check.pos).zip(own.sites.clone()))
        .collect();
    let placed = c
        .traps
        .iter()
        .rev()
        .filter(|(_, pos)| context.unit.is_own(*pos))
        .filter_map(|(text, pos)| Some((key(text), *sites.get(pos)?)));
    let arm = |(key, site): (u32, Span)| {
        format!("{key} => {} __raise({} __text) {},", site.as_if_written_here(), site.here(), site.here())
    };
    rust!(
        "#[unsafe(export_name = #symbol)]
        unsafe #abi fn __trap(__message: *const ::core::primitive::u8, __len: ::core::primitive::usize) -> ! {
            use #support::trap as __raise;
            let __text = unsafe { #support::trap_text(__message, __len) };
            match #support::trap_key(__text) { #arms _ => __raise(__text) }
        }",
        symbol = quoted(&abi::trap_symbol(context.hash())),
        abi = context.abi(),
        support = context.support(),
        arms = placed.collect::<BTreeMap<_, _>>().into_iter().map(arm).collect::<String>(),
    )
}

/// Keeps items and statements out of the user's namespace. The constant has a name, as a unit that is one function may
/// stand in an `impl`.
pub fn scope(purpose: &str, hash: &str, contents: &str) -> String {
    format!(
        "#[doc(hidden)] #[allow(dead_code, non_local_definitions)] const __STIPULA_{purpose}_{}: () = {{ {contents} }};",
        hash.to_uppercase()
    )
}

fn heap(context: Context) -> String {
    let name = context.own_type_name();
    rust!(
        "extern crate alloc as __alloc;
        #vec
        impl #name {
            #[doc(hidden)]
            pub const HEAP: &'static #support::Heap = &#support::Heap {
                alloc: __alloc::alloc::alloc,
                alloc_zeroed: __alloc::alloc::alloc_zeroed,
                realloc: __alloc::alloc::realloc,
                dealloc: __alloc::alloc::dealloc,
                handle_alloc_error: __alloc::alloc::handle_alloc_error,
            };
        }
        #[unsafe(export_name = #symbol)]
        unsafe #abi fn __realloc(__old: #bytes, __from: #size, __to: #size, __align: #size) -> #bytes {
            unsafe { #name::HEAP.resize(__old, __from, __to, __align) }
        }
        #[unsafe(export_name = #zeroed)]
        unsafe #abi fn __zeroed(__bytes: #size, __align: #size) -> #bytes {
            unsafe { #name::HEAP.zeroed(__bytes, __align) }
        }",
        zeroed = quoted(&abi::zeroed_symbol(context.hash())),
        vec = if context.crossing.has_vec {
            format!("{}::__cross_vec!(__alloc, {name});", context.stipula)
        } else {
            String::new()
        },
        support = context.support(),
        symbol = quoted(&abi::realloc_symbol(context.hash())),
        abi = context.abi(),
        bytes = POINTER,
        size = primitive("usize"),
        name,
    )
}
