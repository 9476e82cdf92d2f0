//! Gives each function its final body: a call of the C with the original where it never runs, or the original with its
//! checks.

use crate::call::{self, Caller};
use crate::checked::{Checked, SUPPORT};
use crate::spelling::Namer;
use crate::text::{QUIET, ident, list, quoted};
use crate::{Context, generics};
use stipula_frontend::World;
use stipula_frontend::instances::{Entry, Program};
use stipula_frontend::names::{Def, OWN};
use stipula_frontend::types::Head;
use stipula_ir::FnId;
use stipula_syntax::ast::{Function, Param, PatKind};
use stipula_syntax::{Purpose, Span};
use stipula_transpiler::abi;

pub fn wrap_all(context: Context) {
    for def in context.world.defs_of(OWN).iter().filter(|def| !def.is_aside.get() && !def.item.is_for_proofs()) {
        if let Some(function) = def.function() {
            let entry = context.program.entries.iter().find(|entry| entry.def == def.id);
            wrap(context.within(def.inner), def, function, entry);
            crate::guards::declare(context.within(def.inner), def);
        } else if let Some(checked) = context.plan.checked.get(&def.id) {
            add_checks(context, checked);
        }
    }
}

fn add_checks(context: Context, checked: &Checked) {
    checked.edits.iter().for_each(|(span, text)| context.edit(*span, text.replace(SUPPORT, &context.support())));
}

/// The name of a parameter that is no pattern.
pub fn own_name(param: &Param) -> Option<Span> {
    if let PatKind::Name { ident, by_ref: None, inner: None, .. } = param.pat.kind { Some(ident.span) } else { None }
}

/// What the final body calls each parameter.
pub fn arguments(function: &Function) -> Vec<String> {
    function
        .params
        .iter()
        .enumerate()
        .map(|(index, param)| own_name(param).map_or_else(|| format!("__parameter{index}"), |name| name.to_string()))
        .collect()
}

/// Gives each parameter that is a pattern a name, and the statements that take them apart again. With `all`, those
/// bind every one but `self`, as a closure would drop what it captures in another order.
fn name_parameters(context: Context, function: &Function, all: bool) -> String {
    let stays =
        |(index, param): &(usize, &Param)| own_name(param).is_some() && (!all || *index == 0 && function.has_receiver);
    let patterns = function.params.iter().enumerate().skip_while(stays);
    let each = |(index, param): (usize, &Param)| {
        let (whole, pat) = (param.pat.span.to(param.ty.span), param.pat.span);
        // A later one is bound again, so that it is still dropped first.
        if let Some(name) = own_name(param) {
            context.edit(whole, format!("#[allow(unused_mut)] {whole}"));
            return format!("#[allow(unused, clippy::redundant_locals)] let {pat} = {name};");
        }
        context.edit(whole, format!("#[allow(unused_mut)] mut __parameter{index}: {}", param.ty.span));
        format!("#[allow(unused_mut)] let mut __whole = __parameter{index}; let {pat} = __whole;")
    };
    patterns.map(each).collect()
}

/// `None` stands for `!`.
fn result_type(world: &World, def: &Def, function: &Function) -> Option<String> {
    (world.signature(def.id).result.head != Head::Never)
        .then(|| function.result.as_ref().map_or("()".to_owned(), |result| result.span.to_string()))
}

fn c_call(context: Context, def: &Def, function: &Function, id: FnId, symbol: fn(&str, FnId) -> String) -> String {
    let caller =
        Caller { arguments: arguments(function), result: result_type(context.world, def, function), generic: false };
    call::call(context, &context.unit.functions[id.0], &symbol(context.hash(), id), &caller)
}

fn wrap(context: Context, def: &Def, function: &Function, entry: Option<&Entry>) {
    let (is_generic, checked) = (!context.world.params(def.id).is_empty(), context.plan.checked.get(&def.id));
    let in_c = entry
        .filter(|_| !is_generic)
        .and_then(|entry| entry.closed.first().copied())
        .filter(|id| context.plan.runs_as_c(*id));
    let Some(body) = function.body.as_ref().map(|body| body.span) else {
        return in_c.into_iter().for_each(|id| wrap_foreign(context, def, function, id));
    };
    let (namer, arguments) = (Namer::new(context, def.inner), arguments(function));
    let mut before = entry
        .filter(|_| is_generic)
        .map(|entry| generics::dispatch(context, entry, &namer, &arguments, abi::entry_symbol))
        .unwrap_or_default();
    if context.plan.is_restricted(def.id) {
        before = generics::restrict(context, def, &namer, &arguments) + &before;
    }
    let checked = checked.filter(|_| in_c.is_none());
    checked.into_iter().for_each(|own| add_checks(context, own));
    if in_c.is_some()
        || !before.is_empty()
        || checked.is_some_and(|own| !own.before.is_empty() || !own.after.is_empty())
    {
        let is_enclosed = checked.is_some_and(|own| !own.after.is_empty());
        let (patterns, result) =
            (name_parameters(context, function, is_enclosed), result_type(context.world, def, function));
        let text = match in_c {
            Some(id) => retaining(
                context,
                function,
                body,
                &patterns,
                result,
                &c_call(context, def, function, id, abi::entry_symbol),
            ),
            None => format!(
                "{} {} {before} {{ {} }} }}",
                opening(body),
                namer.preamble(),
                checking(context, def, function, checked, &patterns, body)
            ),
        };
        context.edit(body, text.replace(SUPPORT, &context.support()));
    }
    // An exported symbol is never inlined, and rustc says so.
    let is_decided =
        ["inline", "unsafe", "no_mangle", "export_name", "cold"].iter().any(|name| def.item.attribute(name).is_some());
    let inline = if !is_decided && (in_c.is_some() || context.plan.is_small(def.id)) { "#[inline]" } else { "" };
    let tracks = if checked.is_some_and(|own| own.tracks_caller) && def.item.attribute("track_caller").is_none() {
        "#[track_caller]"
    } else {
        ""
    };
    let twin = entry
        .filter(|_| def.item.is("unchecked_entry"))
        .and_then(|entry| unchecked(context.world, def, &unchecked_body(context, def, function, entry)));
    context.edit(def.item.bare, format!("{inline} {tracks} {} {}", def.item.bare, twin.unwrap_or_default()));
}

/// A closure captures the fields of a variable one by one, and rustc would warn of each that is only written.
fn retaining(
    context: Context,
    function: &Function,
    body: Span,
    patterns: &str,
    result: Option<String>,
    call: &str,
) -> String {
    let is_mutable = |param: &&Param| matches!(param.pat.kind, PatKind::Name { is_mutable: true, .. });
    let whole: String = function
        .params
        .iter()
        .filter(is_mutable)
        .filter_map(own_name)
        .map(|name| format!("let _ = &{name};"))
        .collect();
    rust!(
        // rustc leaves the names of variables out of its messages about a closure that a macro wrote.
        "{ if false { #support::retained(#written move || -> #result { #own #whole #patterns #body } ) } else #call }",
        support = context.support(),
        written = body.as_if_written_here(),
        own = body.here(),
        result = result.unwrap_or_else(|| "!".to_owned()),
        body = braced(body),
        whole,
        patterns,
        call,
    )
}

/// A `{` that passes for the body's own. Coverage counts only what lies in the braces of a function or a closure.
fn opening(body: Span) -> String {
    format!("{} {{ {}", body.as_if_written_here(), body.here())
}

/// A body in its own braces, whose edition says when the temporaries of its tail end. Ours around them end those before
/// the parameters.
fn braced(body: Span) -> String {
    format!("{{ #[allow(unused_braces)] {} {} }} }}", opening(body), body.inside())
}

fn checking(
    context: Context,
    def: &Def,
    function: &Function,
    checked: Option<&Checked>,
    patterns: &str,
    body: Span,
) -> String {
    let is_named = !context.world.signature(def.id).result.any(&mut |part| matches!(part.head, Head::Opaque(..)));
    let result = result_type(context.world, def, function).filter(|_| is_named).unwrap_or_else(|| "_".to_owned());
    let (opening, body) = (opening(body), braced(body));
    checked.map_or_else(|| format!("{patterns} {body}"), |checked| checked.around(&result, &opening, patterns, &body))
}

/// The tokens of a function before its qualifiers, and those after its name up to its body.
fn around_name(def: &Def, function: &Function) -> (Span, Span) {
    let qualifiers = 1 + u32::from(function.is_const) + u32::from(function.is_safe);
    let end = function.body.as_ref().map_or(def.item.bare.hi - 1, |body| body.span.lo);
    (Span { hi: def.span().lo - qualifiers, ..def.item.bare }, Span { lo: def.span().hi, hi: end, ..def.item.bare })
}

/// A foreign function that has an entry becomes an ordinary function beside its block.
fn wrap_foreign(context: Context, def: &Def, function: &Function, id: FnId) {
    let (visibility, signature) = around_name(def, function);
    let kept = def.item.attrs.iter().filter(|attribute| !attribute.ours && attribute.name != "link_name");
    let attributes: String = kept.map(|attribute| format!("#[{}]", attribute.meta)).collect();
    name_parameters(context, function, false);
    context.edit(def.item.span, String::new());
    let call = c_call(context, def, function, id, abi::entry_symbol);
    context.append(
        def.scope,
        format!("{attributes} #[inline] #[allow(dead_code)] {visibility} fn {} {signature} {call}", def.span()),
    );
}

fn unchecked_body(context: Context, def: &Def, function: &Function, entry: &Entry) -> String {
    let (namer, arguments, params) =
        (Namer::new(context, def.inner), arguments(function), context.world.params(def.id));
    match entry.closed.first() {
        Some(id) if params.is_empty() && context.plan.runs_as_c(*id) => {
            c_call(context, def, function, *id, abi::unchecked_symbol)
        }
        _ => {
            let dispatch = if params.is_empty() {
                String::new()
            } else {
                generics::dispatch(context, entry, &namer, &arguments, abi::unchecked_symbol)
            };
            let own = params[context.world.first_own(def)..]
                .iter()
                .filter(|param| param.anonymous.is_none())
                .map(|param| ident(param.name));
            name_parameters(context, function, false);
            format!(
                "{{ {} {dispatch} {}{}::<{}>({}) }}",
                namer.preamble(),
                if def.parent.is_some() { "Self::" } else { "" },
                def.span(),
                list(own),
                list(&arguments)
            )
        }
    }
}

/// The second entry of a function that asks for one.
fn unchecked(world: &World, def: &Def, body: &str) -> Option<String> {
    let (name, (visibility, signature)) = (def.name(), around_name(def, def.function()?));
    let docs = format!(
        " `{name}`, without the check of its `requires` on entry.\n\n # Safety\n\n \
         Every `requires` of `{name}` must hold, and the invariant of every struct that it is given."
    );
    let is_of_a_trait = def.parent.is_some_and(|parent| world.header(parent).is_some());
    (!is_of_a_trait).then(|| {
        format!(
            "#[doc = {}] #[inline] {QUIET} {visibility} unsafe fn {name}_unchecked {signature} {body}",
            quoted(&docs)
        )
    })
}

/// Where nothing will run, the second entries are there for their callers.
pub fn declare_unchecked(program: &Program) {
    for def in program.world.defs_of(OWN).iter().filter(|def| def.item.is("unchecked_entry")) {
        let twin = unchecked(program.world, def, "{ ::core::unreachable!() }").unwrap_or_default();
        program.world.log.edit(def.item.bare, Purpose::Needed, format!("{} {twin}", def.item.bare));
    }
}
