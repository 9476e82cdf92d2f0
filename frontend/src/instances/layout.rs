//! What a struct or enum says of itself: its `repr`, its discriminants and its documentation.

use crate::log::Checked;
use crate::names::{Def, DefId, PRIMITIVES};
use crate::types::{Head, Ty};
use crate::world::World;
use std::rc::Rc;
use stipula_ir::{BigInt, IntTy, Value};
use stipula_syntax::ast::Attribute;

#[derive(Default)]
pub struct Repr {
    /// The type of an enum's tag.
    pub tag: Option<IntTy>,
    pub discriminants: Vec<BigInt>,
    pub align: Option<u64>,
    /// `#[compact]`
    pub is_compact: bool,
    /// Rust lays it out otherwise than the C does.
    pub is_converted: bool,
    pub is_packed: bool,
}

impl World {
    /// The integer type in a `#[repr]`.
    pub(super) fn written_tag(&self, def: &Def) -> Option<IntTy> {
        let mut words = self.repr_entries(def).into_iter().map(|(word, _)| word);
        let Head::Int(int) = self.primitive(words.find(|word| PRIMITIVES[5..].contains(word))?).head else {
            return None;
        };
        Some(int)
    }

    pub fn repr_entries(&self, def: &Def) -> Vec<(&'static str, String)> {
        let lists = def.item.attrs.iter().filter(|attribute| attribute.name == "repr");
        lists.flat_map(|list| list.entries(&self.tokens)).map(|(word, inside, _)| (word, inside)).collect()
    }

    pub fn repr(&self, def: &Def) -> Checked<Rc<Repr>> {
        let compute = || {
            let (entries, written) = (self.repr_entries(def), self.written_tag(def));
            let has = |word: &str| entries.iter().any(|(own, _)| *own == word);
            let discriminants: Vec<BigInt> =
                (0..def.variants().len()).map(|variant| self.discriminant(def.id, variant)).collect::<Checked<_>>()?;
            let widths = [8, 16, 32, 64].into_iter().flat_map(|bits| [IntTy::new(false, bits), IntTy::new(true, bits)]);
            let mut choices =
                written.into_iter().chain(has("C").then_some(IntTy::I32)).chain(widths.filter(|_| written.is_none()));
            let Some(tag) = choices.find(|tag| discriminants.iter().all(|value| tag.contains(value))) else {
                return Err(self.fail(
                    "literal-range",
                    def.span(),
                    "a discriminant does not fit the enum's tag",
                    "give it a wider `#[repr]`",
                ));
            };
            let has_fields = def.variants().iter().any(|variant| !variant.fields.is_empty());
            let is_compact = def.item.is("compact");
            if is_compact && !self.params(def.id).is_empty() {
                let help = "remove it, or make a type with no generic parameters";
                return Err(self.fail("bad-annotation", def.span(), "a generic type cannot be `#[compact]`", help));
            }
            let is_converted =
                is_compact || def.is_enum() && (has("transparent") || written.is_some() && has_fields && !has("C"));
            let aligns = entries.iter().filter(|(word, _)| *word == "align").filter_map(|(_, inside)| {
                match stipula_syntax::literal::parse(stipula_syntax::intern(inside)) {
                    Ok(stipula_syntax::literal::Literal::Int(value, ..)) => u64::try_from(value).ok(),
                    _ => None,
                }
            });
            let (align, is_packed) = (aligns.max(), has("packed"));
            Ok(Rc::new(Repr { tag: Some(tag), discriminants, align, is_compact, is_converted, is_packed }))
        };
        self.constants.reprs.get(&def.id, compute).unwrap_or_else(|| Err(self.circular_discriminant(def)))
    }

    fn circular_discriminant(&self, def: &Def) -> crate::log::Reported {
        self.fail(
            "const-cycle",
            def.span(),
            "a discriminant of this enum depends on the enum",
            "write the number, or use a `const`",
        )
    }

    /// One may be written in terms of another, so each is worked out by itself.
    pub fn discriminant(&self, id: DefId, variant: usize) -> Checked<BigInt> {
        let def = self.def(id);
        let written = def.variants()[..=variant]
            .iter()
            .enumerate()
            .rev()
            .find_map(|(at, own)| Some((at, own.discriminant.as_ref()?)));
        let Some((at, expr)) = written else { return Ok(variant.into()) };
        let ty = self.written_tag(&def).map_or_else(|| self.primitive("isize"), Ty::int);
        match self.anonymous_value(def.inner, Some(id), expr, &ty)? {
            Value::Int(value) => Ok(value + (variant - at)),
            _ => Err(self.circular_discriminant(&def)),
        }
    }

    /// The lines of the doc comments among some attributes of an item.
    pub fn docs(&self, def: &Def, attrs: &[Attribute]) -> Vec<String> {
        let line = |line: &str| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned();
        let texts = attrs
            .iter()
            .filter(|attribute| attribute.name == "doc" && !def.is_library())
            .filter_map(|attribute| attribute.text(&self.tokens));
        texts.flat_map(|text| text.split('\n').map(line).collect::<Vec<_>>()).collect()
    }

    /// Whether a `Drop` is written for a struct or enum. Most programs have none, and need not read the trait.
    pub fn has_drop(&self, def: &Def) -> bool {
        self.declares_drop(def.home) && self.drop_impl(&self.type_of(def.id)).is_some()
    }
}
