//! Describes a struct or enum that Rust lays out otherwise than the C: one that is `#[compact]`, or an enum with a `repr`
//! of its own. The Rust type stays as it is written, and is taken apart and built as any value is.

use crate::Context;
use crate::call::POINTER;
use crate::text::{ident, list, primitive};
use crate::types::Part;
use stipula_ir::{AdtId, Ty};
use stipula_transpiler::abi::{Layouts, Tag};

const METHODS: &str = "
    #[inline]
    unsafe fn lower(__rust: #bytes, __c: #bytes, __pass: #support::Pass<'_>) {
        #start
        unsafe { match &*__rust.cast::<Self>() { #lowered } }
    }

    #[inline]
    unsafe fn raise(__c: #bytes, __rust: #bytes, __pass: #support::Pass<'_>) {
        #start
        unsafe { __rust.cast::<Self>().write(match __c.cast::<#tag>().read() { #raised }) }
    }";

/// Its layout, and the methods of its `Cross`.
pub fn describe(context: Context, id: AdtId, variants: &[Vec<Part>]) -> (String, String) {
    let (adt, support) = (&context.unit.adts[id.0], context.support());
    let layouts = if adt.is_compact { Layouts::of(context.unit) } else { Layouts::documented(context.unit) };
    let (arrangement, tag) = (layouts.arrangement(&Ty::Adt(id)), adt.tag.map_or("()".to_owned(), primitive));
    let (before, inside) = if arrangement.tag == Tag::Inside { ("()", &*tag) } else { (&*tag, "()") };
    let (mut sequences, mut lowered, mut raised) = (Vec::new(), String::new(), String::new());
    for (index, ((variant, parts), present)) in adt.variants.iter().zip(variants).zip(&arrangement.order).enumerate() {
        let absent = (0..parts.len()).filter(|at| !present.contains(at));
        let order: Vec<usize> =
            if adt.is_compact { absent.chain(present.clone()).collect() } else { (0..parts.len()).collect() };
        let each =
            |text: &dyn Fn(usize, &Part) -> String| order.iter().map(|at| text(*at, &parts[*at])).collect::<String>();
        let (name, value) = match adt.tag {
            Some(_) => (format!("Self::{}", ident(&variant.name)), variant.discriminant.to_string()),
            None => ("Self".to_owned(), "()".to_owned()),
        };
        let whole =
            format!("{name} {{ {} }}", each(&|at, _| format!("{}: __field{at},", ident(&variant.fields[at].name))));
        sequences.push(format!(
            "&[<{inside} as {}>::LAYOUT, {}]",
            context.cross(),
            each(&|_, part| part.layout(context) + ",")
        ));
        lowered += &format!(
            "{whole} => {{ __c.cast::<{tag}>().write({value}); {} }}",
            each(&|at, part| format!("__parts.lower::<{}, _>({}, __field{at});", part.generics, part.witness))
        );
        raised += &format!(
            "{} => {{ {} {whole} }}",
            if index + 1 == variants.len() { "_" } else { &value },
            each(&|at, part| format!("let __field{at} = __parts.raise::<{}, _>({});", part.generics, part.witness))
        );
    }
    let align = adt.align.unwrap_or(1);
    let layout = format!("{support}::Layout::enumeration::<Self, {before}>(&[{}], {align}).matched()", list(sequences));
    let start = format!(
        "let mut __parts = {support}::Parts::new::<{tag}>(__c, <Self as {support}::Cross<__U>>::LAYOUT, __pass);"
    );
    (layout, rust!(METHODS, bytes = POINTER, support, start, tag, lowered, raised))
}
