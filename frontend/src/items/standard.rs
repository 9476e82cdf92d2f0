//! The types and traits of `core` that a unit may name, declared as a unit would declare them.

use super::{AdtDeclId, Def, Items, Namespace, ScopeId, TraitId};
use std::char::CharTryFromError;
use std::num::{NonZeroU8, TryFromIntError};
use stipula_ir::BinaryOp;

pub const CORE: ScopeId = ScopeId(0);

pub const OPTION: AdtDeclId = AdtDeclId(0);
pub const RESULT: AdtDeclId = AdtDeclId(1);
/// Stands for a range expression in the library's signatures. No value has this type.
pub const RANGE: AdtDeclId = AdtDeclId(2);

const DECLARATIONS: &str = "
    #[derive(Clone, PartialEq)] enum Option<T> { #[default] None, Some(T) }
    #[derive(Clone, PartialEq)] enum Result<T, E> { Ok(T), Err(E) }
    struct Range<T>;
    #[derive(Clone, PartialEq, PartialOrd, Ord)] enum Ordering { Less = -1, Equal = 0, Greater = 1 }
    #[derive(Clone, PartialEq)] struct Infallible;
    #[derive(Clone)] struct TryFromSliceError;
    #[derive(Clone, PartialEq, Default)] struct PhantomData<T>;
    trait Clone { fn clone(&self) -> Self; }
    trait Default { fn default() -> Self; }
    trait From<T> { fn from(value: T) -> Self; }
    trait Into<T> { fn into(self) -> T; }
    trait TryFrom<T> { type Error; fn try_from(value: T) -> Result<Self, Self::Error>; }
    trait TryInto<T> { type Error; fn try_into(self) -> Result<T, Self::Error>; }
    trait PartialEq<R = Self> { fn eq(&self, other: &R) -> bool; fn ne(&self, other: &R) -> bool; }
    trait PartialOrd<R = Self> { fn partial_cmp(&self, other: &R) -> Option<Ordering>; }
    trait Ord {
        fn cmp(&self, other: &Self) -> Ordering;
        fn min(self, other: Self) -> Self;
        fn max(self, other: Self) -> Self;
        fn clamp(self, min: Self, max: Self) -> Self;
    }
    trait AsRef<T> { fn as_ref(&self) -> &T; }
    trait AsMut<T> { fn as_mut(&mut self) -> &mut T; }
    trait Neg { type Output; fn neg(self) -> Self::Output; }
    trait Not { type Output; fn not(self) -> Self::Output; }
";

/// Each operator's trait. The method has the same name in lower case.
pub const OPERATORS: [(BinaryOp, &str); 10] = [
    (BinaryOp::Add, "Add"),
    (BinaryOp::Sub, "Sub"),
    (BinaryOp::Mul, "Mul"),
    (BinaryOp::Div, "Div"),
    (BinaryOp::Rem, "Rem"),
    (BinaryOp::BitAnd, "BitAnd"),
    (BinaryOp::BitOr, "BitOr"),
    (BinaryOp::BitXor, "BitXor"),
    (BinaryOp::Shl, "Shl"),
    (BinaryOp::Shr, "Shr"),
];

pub const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

pub fn declarations() -> Vec<syn::Item> {
    let mut text = DECLARATIONS.to_owned() + &conversion_errors();
    for (_, name) in OPERATORS {
        let method = name.to_lowercase();
        text += &format!("trait {name}<R = Self> {{ type Output; fn {method}(self, right: R) -> Self::Output; }}");
        text += &format!("trait {name}Assign<R = Self> {{ fn {method}_assign(&mut self, right: R); }}");
    }
    syn::parse_str::<syn::File>(&text).expect("the declarations of `core` are valid Rust").items
}

/// The fields of these errors are private, and differ between versions of Rust. A macro is built with its user's standard
/// library, so it can look: a type of size 0 has one value, and a byte can tell apart only the ways to fail. `==` is
/// left out for an error that may say more. `stipula::__boundary` converts to and from the same variants.
fn conversion_errors() -> String {
    let [large, small, zero] = [u8::try_from(256).err(), u8::try_from(-1).err(), NonZeroU8::try_from(0).err()];
    let derive = |is_known: bool| if is_known { "#[derive(Clone, PartialEq)]" } else { "#[derive(Clone)]" };
    let integer = match size_of::<TryFromIntError>() {
        0 => format!("{} struct TryFromIntError;", derive(true)),
        size => {
            let is_known = size == 1 && large != small && large != zero && small != zero;
            format!("{} enum TryFromIntError {{ TooLarge, TooSmall, Zero }}", derive(is_known))
        }
    };
    format!("{integer} {} struct CharTryFromError;", derive(size_of::<CharTryFromError>() == 0))
}

/// The module of `core` that declares a name.
pub fn module_of(name: &str) -> &'static str {
    match name {
        "Option" => "option",
        "Result" => "result",
        "Ordering" | "PartialEq" | "PartialOrd" | "Ord" => "cmp",
        "TryFromIntError" => "num",
        "CharTryFromError" => "char",
        "TryFromSliceError" => "array",
        "PhantomData" => "marker",
        "Clone" => "clone",
        "Default" => "default",
        "Infallible" | "AsRef" | "AsMut" | "From" | "Into" | "TryFrom" | "TryInto" => "convert",
        _ => "ops",
    }
}

/// The path below `core` of a name in Rust's prelude.
pub fn prelude_path(name: &str) -> Option<Vec<&str>> {
    Some(match name {
        "Option" | "Result" | "Clone" | "Default" | "From" | "Into" | "TryFrom" | "TryInto" | "PartialEq"
        | "PartialOrd" | "Ord" | "AsRef" | "AsMut" => vec![module_of(name), name],
        "Some" | "None" => vec!["option", "Option", name],
        "Ok" | "Err" => vec!["result", "Result", name],
        "Vec" => vec!["vec", name],
        "String" => vec!["string", name],
        "Box" => vec!["boxed", name],
        "Drop" => vec!["ops", name],
        "drop" | "size_of" => vec!["mem", name],
        _ if PRIMITIVES.contains(&name) => vec!["primitive", name],
        _ => return None,
    })
}

impl Items<'_> {
    /// What `name` is in a module of the standard library.
    pub(super) fn std_child(&self, module: &[String], name: &str, namespace: Namespace) -> Def {
        if let [module] = module {
            if module == "primitive"
                && let Some(primitive) = PRIMITIVES.iter().find(|own| **own == name)
            {
                return Def::Primitive(primitive);
            }
            let declared = self.scopes[CORE.0].names.get(&(name.to_owned(), namespace));
            if let Some((def, _)) = declared.filter(|(def, _)| module == module_of(name) && *def != Def::Adt(RANGE)) {
                return def.clone();
            }
        }
        Def::Std(module.iter().cloned().chain([name.to_owned()]).collect())
    }

    fn core(&self, name: &str) -> &Def {
        &self.scopes[CORE.0].names[&(name.to_owned(), Namespace::Type)].0
    }

    pub fn core_trait(&self, name: &str) -> TraitId {
        let Def::Trait(id) = self.core(name) else { unreachable!("`{name}` is declared as a trait") };
        *id
    }

    pub fn core_adt(&self, name: &str) -> AdtDeclId {
        let Def::Adt(id) = self.core(name) else { unreachable!("`{name}` is declared as a type") };
        *id
    }

    /// The name of a trait of `core`; `None` for a unit's trait.
    pub fn core_name(&self, id: TraitId) -> Option<&str> {
        let decl = &self.traits[id.0];
        (decl.scope == CORE).then_some(&decl.name)
    }
}
