//! Types, and expressions of any type.

use super::Generator;
use super::scope::Access;
use crate::program::Code;
use crate::types::{Enum, Mode, Struct, Ty, U8, WORDS, list};
use std::rc::Rc;

const DERIVES: &str = "#[derive(Clone, Copy, PartialEq)]";

impl Generator {
    pub(super) fn scalar_type(&mut self) -> Ty {
        match self.random.below(25) {
            0..=1 => Ty::Bool,
            2 => Ty::Char,
            3..=4 => Ty::Float(self.random.word("f32 f64")),
            _ => Ty::Int(self.int_type()),
        }
    }

    /// A `Copy` type.
    pub(super) fn any_type(&mut self, depth: usize) -> Ty {
        if depth == 0 || self.random.chance(45) {
            return self.scalar_type();
        }
        let part = self.any_type(depth - 1);
        match self.random.below(12) {
            0..=3 => Ty::Array(part.into(), self.random.pick(&[0, 1, 2, 3, 3, 4, 4, 4, 5, 8, 8])),
            4 => Ty::Tuple(vec![part, self.scalar_type()]),
            5..=6 => Ty::option(part),
            7 => Ty::result(part),
            _ if !self.declared.is_empty() && self.random.chance(60) => self.random.pick(&self.declared),
            8..=10 => self.declare_struct(part),
            _ => self.declare_enum(part),
        }
    }

    pub(super) fn declare_struct(&mut self, part: Ty) -> Ty {
        let name = self.name("S");
        let fields = vec![Ty::Int(self.random.weighted(&WORDS)), part, self.scalar_type()];
        let bound = self.random.between(4, 100);
        let invariant = self.random.chance(40).then(|| format!("self.f0 < {bound}"));
        let text = list(fields.iter().enumerate().map(|(index, ty)| format!("f{index}: {ty}")));
        let plain = format!("{DERIVES} pub struct {name} {{ {text} }}");
        let clause = invariant.as_ref().map(|clause| format!("#[invariant({clause})] ")).unwrap_or_default();
        self.item(Code::new(clause + &plain, plain));
        self.declared.push_mut(Ty::Struct(Rc::new(Struct { name, fields, invariant }))).clone()
    }

    fn declare_enum(&mut self, part: Ty) -> Ty {
        let name = self.name("E");
        let payloads = match self.random.chance(30) {
            true => [vec![], vec![], vec![]],
            false => [vec![], vec![part], vec![self.scalar_type(), self.scalar_type()]],
        };
        let named = || ["A", "B", "C"].into_iter().zip(&payloads);
        let text = list(named().map(|(variant, fields)| with_fields(variant, fields)));
        self.item(Code::same(format!("{DERIVES} pub enum {name} {{ {text} }}")));
        let variants = named().map(|(variant, fields)| (format!("{name}::{variant}"), fields.clone())).collect();
        self.declared.push_mut(Ty::Enum(Rc::new(Enum { name, variants }))).clone()
    }

    /// An expression of a type that is not a slice.
    pub(super) fn value(&mut self, ty: &Ty, depth: usize) -> String {
        let found = match ty {
            Ty::Int(int) => return self.int(*int, depth),
            Ty::Bool => return self.condition(depth),
            _ if self.random.chance(15) => self.any_typed(ty, depth),
            _ if ty.is_copy() && self.random.chance(55) => {
                self.place(Access::Read, |other| other == ty).map(|place| place.text)
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.construct(ty, depth))
    }

    fn construct(&mut self, ty: &Ty, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match ty {
            Ty::Float(name) => self.float(name, depth),
            Ty::Char if self.random.chance(50) => format!("{:?}", self.random.character()),
            Ty::Char => format!("({} as char)", self.int(U8, inner)),
            Ty::Array(element, len) if *len == 0 || *len > 4 || self.random.chance(40) => {
                format!("[{}; {len}]", self.value(element, inner))
            }
            Ty::Array(element, len) => format!("[{}]", list((0..*len).map(|_| self.value(element, inner)))),
            Ty::Vec(element) => self.vector(element),
            Ty::Tuple(fields) => format!("({})", list(fields.iter().map(|field| self.value(field, inner)))),
            Ty::Struct(declared) => self.record(ty, declared, inner),
            Ty::Enum(declared) => self.library_option(ty, depth).unwrap_or_else(|| self.variant(declared, inner)),
            Ty::Int(_) | Ty::Bool | Ty::Slice(_) => unreachable!("no {ty} is constructed"),
        }
    }

    /// Fields are computed in the order written, which is not always the order declared.
    fn record(&mut self, ty: &Ty, declared: &Struct, depth: usize) -> String {
        let mut fields = ty.fields();
        let first = self.random.below(fields.len());
        fields.rotate_left(first);
        let base = self.simple_place(Access::Read, |other| other == ty).filter(|_| self.random.chance(40));
        fields.truncate(if base.is_some() { 1 } else { fields.len() });
        let written = fields.into_iter().map(|(name, ty)| format!("{name}: {}", self.value(ty, depth)));
        format!("({} {{ {} }})", declared.name, list(written.chain(base.map(|base| format!("..{}", base.text)))))
    }

    fn variant(&mut self, declared: &Enum, depth: usize) -> String {
        let index = if self.random.chance(40) { 1 } else { self.random.below(declared.variants.len()) };
        let (path, fields) = &declared.variants[index];
        let arguments = declared.name.find("::<").map_or("", |at| &declared.name[at..]);
        let values: Vec<String> = fields.iter().map(|field| self.value(field, depth)).collect();
        with_fields(&format!("{path}{arguments}"), &values)
    }

    fn library_option(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let ("Some", payload) = ty.success()? else { return None };
        if self.random.chance(55) {
            return Some(self.checked(payload.int()?, depth));
        }
        let from = self.simple_place(Access::Read, |other| other.element() == Some(payload))?;
        let access = match self.random.word("get get first last") {
            "get" => format!("get({})", self.plain_int(crate::types::USIZE)),
            end => format!("{end}()"),
        };
        Some(format!("{}.{access}.copied()", from.base()))
    }

    fn float(&mut self, name: &'static str, depth: usize) -> String {
        let ty = Ty::Float(name);
        let inner = depth.saturating_sub(1);
        match self.random.below(if depth == 0 { 2 } else { 7 }) {
            0 => match self.random.float(30) {
                value if value.is_nan() => format!("{name}::NAN"),
                value if value.is_infinite() => format!("{name}::INFINITY"),
                value => format!("({value:?}{name})"),
            },
            1 => {
                let int = self.int_type();
                format!("({} as {name})", self.int(int, inner))
            }
            2 => format!("({} as {name})", self.value(&Ty::Float(if name == "f32" { "f64" } else { "f32" }), inner)),
            3 if self.random.chance(50) => format!("(-{})", self.value(&ty, inner)),
            3 => format!("{}.abs()", self.value(&ty, inner)),
            _ => format!("({} {} {})", self.value(&ty, inner), self.random.word("+ - * * /"), self.value(&ty, inner)),
        }
    }

    /// The forms that an expression of any type can take.
    pub(super) fn any_typed(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let choices: super::ChoicesFor<&Ty> = &[
            (5, Self::conditional),
            (3, Self::match_expression),
            (5, Self::with_effect),
            (4, Self::call),
            (1, Self::generic_call),
            (3, Self::question_mark),
            (1, Self::table_read),
        ];
        Some(self.choose_for(choices, ty, depth.checked_sub(1)?))
    }

    fn conditional(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let condition = self.condition(depth);
        let then = self.value(ty, depth);
        let otherwise = if self.random.chance(12) { self.jump() } else { self.value(ty, depth) };
        Some(format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"))
    }

    /// A block that changes something, so that the order of evaluation shows.
    fn with_effect(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let target = self.simple_place(Access::Write, |other| other == ty && ty.is_copy());
        let effect = match target {
            Some(target) if self.random.chance(60) => format!("{} = {};", target.text, self.value(ty, depth)),
            _ => self.assignment(depth)?,
        };
        Some(format!("({{ {effect} {} }})", self.value(ty, depth)))
    }

    fn question_mark(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let wrap = if self.frame.result.as_ref()?.success()?.0 == "Some" { Ty::option } else { Ty::result };
        ty.is_copy().then(|| format!("({}?)", self.value(&wrap(ty.clone()), depth + 1)))
    }

    /// A read of a constant table or of a string.
    fn table_read(&mut self, ty: &Ty, _depth: usize) -> Option<String> {
        let int = ty.int()?;
        if int == U8 && self.random.chance(40) {
            let text = self.text(0);
            return Some(format!("{text}.as_bytes()[{}]", self.small_size()));
        }
        let (name, len) = (self.name("TABLE"), self.random.between(1, 8));
        let table = Ty::Array(ty.clone().into(), len);
        let values = list((0..len).map(|_| int.digits(self.random.integer(int, 20))));
        let keyword = self.random.word("const static");
        self.item(Code::same(format!("{keyword} {name}: {table} = [{values}];")));
        Some(format!("{name}[{}]", self.index(&name, &table)))
    }

    /// A `u64` that depends on much of the value at `place`, and cannot trap.
    pub(super) fn digest(&mut self, place: &str, ty: &Ty) -> String {
        let parts: Vec<String> = match ty {
            Ty::Int(int) if int.bits > 64 => vec![format!("({place} as u64)"), format!("(({place} >> 64) as u64)")],
            Ty::Int(_) | Ty::Bool | Ty::Char => return format!("({place} as u64)"),
            Ty::Float(_) => return format!("(({place} * 1024.0) as i64 as u64)"),
            Ty::Array(element, len) => {
                let ends = (0..*len).filter(|index| *index < 2 || index + 1 == *len);
                ends.map(|index| self.digest(&format!("{place}[{index}]"), element)).collect()
            }
            Ty::Slice(element) | Ty::Vec(element) => {
                let last = self.digest("last", element);
                let last = format!("(if let [.., last] = {place}[..] {{ {last} }} else {{ 0 }})");
                vec![format!("({place}.len() as u64)"), last]
            }
            Ty::Enum(declared) => return self.digest_variants(place, declared),
            _ => ty.fields().into_iter().map(|(name, ty)| self.digest(&format!("{place}.{name}"), ty)).collect(),
        };
        mix(parts)
    }

    fn digest_variants(&mut self, place: &str, declared: &Enum) -> String {
        let arms = declared.variants.iter().enumerate().map(|(index, (path, fields))| {
            let names: Vec<String> = fields.iter().map(|_| self.name("d")).collect();
            let parts = names.iter().zip(fields).map(|(name, ty)| self.digest(name, ty));
            format!("{} => {}", with_fields(path, &names), mix(parts.chain([format!("{index}u64")]).collect()))
        });
        format!("(match {place} {{ {} }})", list(arms))
    }

    /// Folds the variables from `first` on into `seen`, where the harness finds them.
    pub(super) fn observe(&mut self, first: usize) {
        let vars = self.frame.vars[first..].to_vec();
        let visible = vars.iter().filter(|var| var.access > Access::None && var.binding.mode != Mode::Mutable);
        let parts: Vec<String> = visible.map(|var| self.digest(&var.binding.place(), &var.binding.ty)).collect();
        if self.frame.nesting == 0 && !parts.is_empty() {
            self.line(format!("*seen = {};", mix([vec!["(*seen)".to_owned()], parts].concat())));
        }
    }
}

fn mix(parts: Vec<String>) -> String {
    parts.into_iter().reduce(|left, right| format!("({left}.rotate_left(7) ^ {right})")).unwrap_or("0u64".into())
}

/// A variant, as a declaration, a value or a pattern.
pub fn with_fields(path: &str, fields: &[impl std::fmt::Display]) -> String {
    if fields.is_empty() { path.to_owned() } else { format!("{path}({})", list(fields)) }
}
