//! The types of generated programs. All but `Vec` and slices are `Copy`, so that the generator need not track moves.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub name: &'static str,
    pub signed: bool,
    pub bits: u32,
}

const fn int(name: &'static str, bits: u32) -> Int {
    Int { name, signed: name.as_bytes()[0] == b'i', bits }
}

pub const U8: Int = int("u8", 8);
pub const U32: Int = int("u32", 32);
pub const U64: Int = int("u64", 64);
pub const USIZE: Int = int("usize", 64);

/// The integer types that fit a machine word, each with how often it is chosen.
pub const WORDS: [(usize, Int); 10] = [
    (5, U8),
    (3, int("i8", 8)),
    (2, int("u16", 16)),
    (2, int("i16", 16)),
    (3, U32),
    (4, int("i32", 32)),
    (2, U64),
    (2, int("i64", 64)),
    (4, USIZE),
    (1, int("isize", 64)),
];

pub const WIDE: [Int; 2] = [int("u128", 128), int("i128", 128)];

/// Values are held as `i128`; those of `u128` by their bits.
impl Int {
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.signed { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
    }

    pub fn min(self) -> i128 {
        if self.signed { -1 << (self.bits - 1) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.wrap(!self.min())
    }

    /// A value as Rust writes it, with no suffix.
    pub fn digits(self, value: i128) -> String {
        if self.signed { value.to_string() } else { (value as u128).to_string() }
    }

    /// The type of the same width and the other signedness.
    pub fn twin(self) -> Int {
        let mut all = WORDS.iter().map(|(_, int)| *int).chain(WIDE);
        all.find(|other| other.name[1..] == self.name[1..] && other.signed != self.signed).expect("types come in pairs")
    }

    /// Whether `Self::from` takes `other`.
    pub fn holds(self, other: Int) -> bool {
        let fixed = !self.name.ends_with("size") && !other.name.ends_with("size");
        other == U8 && self.bits > 8 || fixed && other.bits < self.bits && (self.signed || !other.signed)
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Int(Int),
    Bool,
    Char,
    /// `f32` or `f64`
    Float(&'static str),
    Array(Rc<Ty>, usize),
    Slice(Rc<Ty>),
    Vec(Rc<Ty>),
    Tuple(Vec<Ty>),
    Struct(Rc<Struct>),
    Enum(Rc<Enum>),
}

/// Its fields are `f0`, `f1` and so on.
#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Ty>,
    /// Its invariant in plain Rust, if it has one.
    pub invariant: Option<String>,
}

/// A declared enum, an `Option` or a `Result`.
#[derive(Debug, PartialEq)]
pub struct Enum {
    pub name: String,
    /// Each variant's path and fields.
    pub variants: Vec<(String, Vec<Ty>)>,
}

impl Ty {
    pub fn option(payload: Ty) -> Ty {
        let name = format!("Option::<{payload}>");
        Ty::Enum(Rc::new(Enum { name, variants: vec![("None".into(), vec![]), ("Some".into(), vec![payload])] }))
    }

    pub fn result(payload: Ty) -> Ty {
        let name = format!("Result::<{payload}, u8>");
        let variants = vec![("Err".into(), vec![Ty::Int(U8)]), ("Ok".into(), vec![payload])];
        Ty::Enum(Rc::new(Enum { name, variants }))
    }

    /// For an `Option` or a `Result`: the name of its variant of success, and what that holds.
    pub fn success(&self) -> Option<(&str, &Ty)> {
        let Ty::Enum(declared) = self else { return None };
        let (name, fields) = &declared.variants[1];
        matches!(name.as_str(), "Some" | "Ok").then(|| (name.as_str(), &fields[0]))
    }

    pub fn int(&self) -> Option<Int> {
        if let Ty::Int(int) = self { Some(*int) } else { None }
    }

    /// Whether it is an integer of at most 64 bits.
    pub fn is_word(&self) -> bool {
        self.int().is_some_and(|int| int.bits <= 64)
    }

    pub fn element(&self) -> Option<&Ty> {
        match self {
            Ty::Array(element, _) | Ty::Slice(element) | Ty::Vec(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_copy(&self) -> bool {
        !matches!(self, Ty::Slice(_) | Ty::Vec(_))
    }

    /// The names and types of the fields of a tuple or struct.
    pub fn fields(&self) -> Vec<(String, &Ty)> {
        let (prefix, fields) = match self {
            Ty::Tuple(fields) => ("", &fields[..]),
            Ty::Struct(declared) => ("f", &declared.fields[..]),
            _ => ("", &[][..]),
        };
        fields.iter().enumerate().map(|(index, ty)| (format!("{prefix}{index}"), ty)).collect()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Int(int) => int.fmt(f),
            Ty::Bool => f.write_str("bool"),
            Ty::Char => f.write_str("char"),
            Ty::Float(name) => f.write_str(name),
            Ty::Array(element, len) => write!(f, "[{element}; {len}]"),
            Ty::Slice(element) => write!(f, "[{element}]"),
            Ty::Vec(element) => write!(f, "Vec<{element}>"),
            Ty::Tuple(fields) => write!(f, "({})", list(fields)),
            Ty::Struct(declared) => f.write_str(&declared.name),
            Ty::Enum(declared) => f.write_str(&declared.name.replace("::<", "<")),
        }
    }
}

/// The items with commas between them.
pub fn list(items: impl IntoIterator<Item: fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A parameter, or any other variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub name: String,
    /// For a reference, what it points to.
    pub ty: Ty,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Value,
    Shared,
    Mutable,
}

impl Mode {
    pub fn prefix(self) -> &'static str {
        match self {
            Mode::Value => "",
            Mode::Shared => "&",
            Mode::Mutable => "&mut ",
        }
    }
}

impl Binding {
    pub fn new(name: impl Into<String>, ty: Ty, mode: Mode) -> Binding {
        Binding { name: name.into(), ty, mode }
    }

    /// The place that it names or points to.
    pub fn place(&self) -> String {
        if self.mode == Mode::Value { self.name.clone() } else { format!("(*{})", self.name) }
    }

    pub fn type_text(&self) -> String {
        format!("{}{}", self.mode.prefix(), self.ty)
    }
}
