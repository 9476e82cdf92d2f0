//! What makes registers, critical sections and statics with cells the same things to the C and to Rust.

use crate::Context;
use crate::checked::{Obstacle, Verdicts};
use crate::sizes::is_direct;
use crate::text::quoted;
use stipula_frontend::instances::Program;
use stipula_ir::runtime::{CRITICAL_ENTER, is_register_access};
use stipula_ir::{Diagnostic, FnId, Function, Ty};
use stipula_transpiler::abi::{HARDWARE_HOOKS, hook_symbol, reachable, static_symbol};

/// An error for each static whose value the C would see with another layout.
pub fn refusals(program: &mut Program) -> Vec<Diagnostic> {
    let types = program.statics().iter().map(|(id, _)| &program.unit.consts[id.0].ty);
    let mut as_rust_likes: Vec<Ty> = reachable(&program.unit, types).into_iter().cloned().collect();
    as_rust_likes.retain(|ty| {
        let source = program.source_of(ty).filter(|own| program.world.is_users_type(own)).cloned();
        source.is_some_and(|own| !program.has_c_type(&own, Default::default()))
    });
    let unit = &program.unit;
    let is_doubtful = |part: &Ty| {
        part.pointee().is_some()
            || matches!(part, Ty::Tuple(fields) if fields.len() > 1)
            || as_rust_likes.contains(part)
    };
    let differs =
        |part: &Ty| matches!(part, Ty::Cell(content) if !is_direct(unit, content) || unit.holds(content, &is_doubtful));
    let statics = program.statics().iter().map(|(id, _)| &unit.consts[id.0]).filter(|it| unit.holds(&it.ty, &differs));
    let refusal = |constant: &stipula_ir::Const| {
        let message = format!("a `{}` has another layout in C than in Rust", unit.type_name(&constant.ty));
        Diagnostic::error("unsupported-item", constant.pos, message)
            .help("share only scalars, arrays, and structs and enums of the unit that are made of those")
    };
    statics.map(refusal).collect()
}

/// The first check of a function that only its C makes, and that Rust could not do without.
pub fn obstacle(program: &Program, verdicts: &Verdicts, id: FnId) -> Option<Obstacle> {
    let mut checks = program.unit.functions[id.0].checks.iter().zip(&program.instances[id.0].sites);
    let (info, _) =
        checks.find(|(info, site)| info.is_only_in_c && (info.is_given || verdicts.is_open_at(**site, info.kind)))?;
    Some(Obstacle { pos: info.pos, what: "the invariant of a register or of a shared value" })
}

/// Gives the C the unit's statics, and returns the hooks that it calls.
pub fn items(context: Context) -> String {
    for (id, def) in context.program.statics() {
        let (item, symbol) = (context.world.def(*def).item.bare, quoted(&static_symbol(context.hash(), *id)));
        context.edit(item, format!("#[unsafe(export_name = {symbol})] {item}"));
    }
    let symbols = || context.unit.functions.iter().filter_map(Function::runtime_symbol);
    let has_sections = symbols().any(|symbol| symbol == CRITICAL_ENTER);
    let (word, size) = ("::core::primitive::u64", "::core::primitive::usize");
    let hooks = [
        (
            symbols().any(is_register_access),
            format!("(__a: {size}, __b: {size}, __c: *const {word}) -> {word}"),
            "__a, __b, __c",
        ),
        (has_sections, format!("(__a: *mut {word})"), "__a"),
        (has_sections, format!("(__a: *const {word})"), "__a"),
    ];
    let hook = |(name, (is_called, signature, args)): (&str, (bool, String, &str))| {
        let (symbol, abi, stipula) = (quoted(&hook_symbol(context.hash(), name)), context.abi(), context.stipula);
        let body = format!("unsafe {{ {stipula}::hardware::hooks::{name}({args}) }}");
        is_called.then(|| format!("#[unsafe(export_name = {symbol})] unsafe {abi} fn __{name}{signature} {{ {body} }}"))
    };
    HARDWARE_HOOKS.into_iter().zip(hooks).filter_map(hook).collect()
}
