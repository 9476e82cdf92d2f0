//! Calls of any entry in `signatures.txt`, written from its signature, so that a new entry
//! is tested with no change here.

use super::Generator;
use super::scope::Access;
use crate::signatures::{self, Method, Owner};
use crate::types::{Binding, Int, Mode, Ty, U8, U32, U64, USIZE, list};

/// Rust leaves open which zero these give, or they show the sign and payload of a NaN, which it leaves open too.
const UNSPECIFIED_FOR_FLOATS: [&str; 7] =
    ["min", "max", "is_sign_negative", "is_sign_positive", "to_bits", "to_le_bytes", "to_be_bytes"];

/// The parts of a list, which has no commas but between them and in brackets.
fn split(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
        c == ',' && depth == 0
    };
    text.split(separates).map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn between<'a>(text: &'a str, open: &str, close: char) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// A type of a signature, given its `T`. Every further type to infer is `u8`.
fn read_type(text: &str, t: &Ty) -> Option<Ty> {
    let int = || t.int().or(matches!(t, Ty::Float(_)).then(|| if *t == Ty::Float("f32") { U32 } else { U64 }));
    let signed = |signed: bool| int().map(|int: Int| Ty::Int(if int.signed == signed { int } else { int.twin() }));
    match text {
        "T" => Some(t.clone()),
        "U" | "E" => Some(Ty::Int(U8)),
        "bool" => Some(Ty::Bool),
        "u32" => Some(Ty::Int(U32)),
        "usize" => Some(Ty::Int(USIZE)),
        "Signed" | "Unsigned" => signed(text == "Signed"),
        "Bytes" => Some(Ty::Array(Ty::Int(U8).into(), int()?.bits as usize / 8)),
        "[T]" => Some(Ty::Slice(t.clone().into())),
        "Vec<T>" => Some(Ty::Vec(t.clone().into())),
        "Result<T, E>" | "Result<T, U>" => Some(Ty::result(t.clone())),
        "(T, bool)" => Some(Ty::Tuple(vec![t.clone(), Ty::Bool])),
        _ => read_type(between(text, "Option<", '>')?, t).map(Ty::option),
    }
}

fn read_binding(name: String, text: &str, t: &Ty) -> Option<Binding> {
    let mut modes = [Mode::Mutable, Mode::Shared, Mode::Value].into_iter();
    modes.find_map(|mode| Some(Binding::new(&name, read_type(text.strip_prefix(mode.prefix())?, t)?, mode)))
}

/// The arguments of a call, and the variables that they borrow.
#[derive(Default)]
struct Arguments {
    texts: Vec<String>,
    roots: Vec<usize>,
}

impl Generator {
    pub(super) fn library_call(&mut self) -> Option<()> {
        let method = self.random.pick(&signatures::all().collect::<Vec<_>>());
        let t = self.subject_of(method)?;
        // Arrays and `Vec`s have these; a slice has them only on nightly Rust.
        (!matches!(method.name, "as_slice" | "as_mut_slice")).then_some(())?;
        let (params, result) = method.signature.split_once(" -> ").unwrap_or((method.signature, "()"));
        let mut names = Vec::new();
        let pattern = self.result_pattern(result, &t, &mut names)?;
        let mut arguments = Arguments::default();
        for param in split(between(params, "fn(", ')')?) {
            let roots = arguments.roots.clone();
            self.borrowing(&roots, Mode::Mutable, |this| this.argument(param, &t, &mut arguments))?;
        }
        let call = call_text(method, &t, &arguments.texts);
        match &names[..] {
            [] => self.line(format!("{call};"))?,
            [only] if only.mode == Mode::Value => drop(self.local(only.ty.clone(), &call)),
            _ => self.while_borrowed(&arguments.roots, Mode::Mutable, |this| {
                this.braced(format!("if let {pattern} = {call} {{"), |this| {
                    names.into_iter().for_each(|Binding { name, ty, mode }| this.declare(&name, ty, mode));
                    this.use_borrows();
                })
            })?,
        }
        self.probe();
        Some(())
    }

    /// What `T` stands for. Strings, ranges and traits are written elsewhere.
    fn subject_of(&mut self, method: &Method) -> Option<Ty> {
        let int = self.int_type();
        match method.owner {
            Owner::Signed | Owner::Unsigned if int.signed != (method.owner == Owner::Signed) => {
                Some(Ty::Int(int.twin()))
            }
            Owner::U8 => Some(Ty::Int(U8)),
            Owner::Char => Some(Ty::Char),
            Owner::Bool => Some(Ty::Bool),
            Owner::Float if UNSPECIFIED_FOR_FLOATS.contains(&method.name) => None,
            Owner::Float => Some(Ty::Float(self.random.word("f32 f64"))),
            Owner::Slice | Owner::Vec => Some(self.sequence(Access::Write)?.1).filter(|ty| ty.int().is_some()),
            Owner::Str | Owner::Range | Owner::Trait => None,
            _ => Some(Ty::Int(int)),
        }
    }

    /// A pattern that names each borrow in a result, or else the whole of it.
    fn result_pattern(&mut self, text: &str, t: &Ty, names: &mut Vec<Binding>) -> Option<String> {
        if let Some(binding) = read_binding(self.name("r"), text, t) {
            return Some(names.push_mut(binding).name.clone());
        }
        let (open, parts) = between(text, "Option<", '>')
            .map(|inner| ("Some", inner))
            .or(between(text, "(", ')').map(|inner| ("", inner)))?;
        let parts: Option<Vec<String>> =
            split(parts).into_iter().map(|part| self.result_pattern(part, t, names)).collect();
        Some(format!("{open}({})", list(parts?)))
    }

    fn argument(&mut self, param: &str, t: &Ty, arguments: &mut Arguments) -> Option<()> {
        let text = match param {
            "&str" => "\"a message\"".into(),
            // Some of these are sizes to allocate.
            "usize" => self.small_size(),
            "Range<usize>" => format!("{}{}{}", self.small_size(), self.random.word(".. ..="), self.small_size()),
            _ => match read_binding(String::new(), param, t)? {
                Binding { ty, mode: Mode::Value, .. } => self.pure(|this| this.value(&ty, 1)),
                Binding { ty, mode, .. } => self.lend(&ty, mode, &mut arguments.roots)?,
            },
        };
        arguments.texts.push(text);
        Some(())
    }

    /// A borrow of a place of the type, which is declared first if there is none.
    fn lend(&mut self, ty: &Ty, mode: Mode, roots: &mut Vec<usize>) -> Option<String> {
        let is_slice = matches!(ty, Ty::Slice(_));
        let suits = |other: &Ty| other == ty || is_slice && other.element() == ty.element();
        let access = if mode == Mode::Mutable { Access::Write } else { Access::Read };
        if self.simple_place(access, suits).is_none() {
            let ty = if is_slice { Ty::Vec(ty.element()?.clone().into()) } else { ty.clone() };
            let value = self.pure(|this| this.value(&ty, 1));
            self.local(ty, &value);
        }
        let place = self.simple_place(access, suits)?;
        roots.push(place.root);
        Some(format!("({}{}{})", mode.prefix(), place.text, if is_slice && place.ty != *ty { "[..]" } else { "" }))
    }
}

fn call_text(method: &Method, t: &Ty, arguments: &[String]) -> String {
    let name = method.name;
    match (method.owner, arguments) {
        (_, [receiver, rest @ ..]) if method.receiver => format!("{receiver}.{name}({})", list(rest)),
        (Owner::Free, _) => format!("core::{name}({})", list(arguments)),
        (Owner::Vec, _) => format!("Vec::{name}({})", list(arguments)),
        _ => format!("{t}::{name}({})", list(arguments)),
    }
}
