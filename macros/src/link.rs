//! How a unit learns the source of the units that it uses, in this crate or another.
//!
//! A macro sees only its own tokens. So each unit that is a module holds a hidden module with a macro, which adds the
//! unit's parcel to a list and passes the list on. A unit with imports sends its own tokens through those macros, and is
//! expanded when they come back. The hidden module also re-exports those of the unit's own imports, as the paths that it
//! wrote for them may mean nothing elsewhere. It exists before any import is asked for, so units can use each other.

use crate::tokens::{code, filled};
use stipula_driver::bridge::ident;
use stipula_driver::frontend::Import;
use stipula_driver::parcel::{self, Uses};
use stipula_syntax::{Origin, Token};

/// rustc names this in its error when a module is no unit. It has the module's name, so that globs neither clash nor pass
/// one module off as another.
fn hidden(module: &str) -> String {
    format!("__{module}_must_be_a_stipula_contracts_module")
}

/// A unit as a string literal.
pub fn packed(unit: &Import) -> Vec<Token> {
    code(&format!("{:?}", parcel::write(unit).to_string()), Origin::None)
}

pub fn unpacked(text: &str) -> Option<Import> {
    parcel::read(serde_json::from_str(text).ok()?)
}

/// The items that let other units use this one.
pub fn export(unit: &Import, module: &str, packed: &[Token]) -> Vec<Token> {
    let (name, uses) = (format!("__stipula_unit_{}", unit.hash), 0..unit.input.links.uses.len());
    let imports = uses.clone().flat_map(|index| {
        filled(
            "#[doc(hidden)] #[allow(unused_imports)] pub use @;",
            &[&hidden_module(unit, index, &format!("as {}", own_alias(unit, index)))],
        )
    });
    let again: String =
        uses.map(|index| format!("pub use super::{} as {};", own_alias(unit, index), alias(index))).collect();
    let text = format!(
        "@ #[doc(hidden)] #[allow(unused_imports, non_local_definitions, clippy::all, clippy::pedantic)]
        pub mod {} {{
            #[doc(hidden)] #[macro_export]
            macro_rules! {name} {{ ([$($next:tt)*] $($list:tt)*) => {{ $($next)*! {{ $($list)* @ }} }}; }}
            pub use {name} as unit;
            {again}
        }}",
        hidden(module),
    );
    filled(&text, &[&imports.collect::<Vec<_>>(), packed])
}

fn alias(index: usize) -> String {
    format!("__stipula_import_{index}")
}

fn own_alias(unit: &Import, index: usize) -> String {
    format!("{}_of_{}", alias(index), unit.hash)
}

/// The path of the hidden module of one of a unit's imports, and more. rustc shows a failure where the unit names it.
fn hidden_module(unit: &Import, index: usize, more: &str) -> Vec<Token> {
    let (path, at, module) = &unit.input.links.uses[index];
    let Origin::Written(at) = unit.input.tokens[*at as usize].origin else { return Vec::new() };
    let names: Vec<String> = path.iter().map(|name| ident(name)).collect();
    [code(&names.join("::"), Origin::Written(at)), code(&format!("::{} {more}", hidden(module)), Origin::Generated(at))]
        .concat()
}

pub enum Progress {
    Done(Vec<Import>),
    /// For each unit to ask next, the imports that lead to it.
    Missing(Vec<Vec<usize>>),
}

/// `answers` has one parcel for each import of each unit met so far, breadth first.
pub fn progress(root: &Import, answers: &[Import]) -> Progress {
    let (mut uses, mut met) = (Uses::from([(root.hash.as_str(), Vec::new())]), vec![(root, Vec::new())]);
    let (mut answers, mut missing, mut next) = (answers.iter(), Vec::new(), 0);
    while let Some((unit, way)) = met.get(next).cloned() {
        for index in 0..unit.input.links.uses.len() {
            let way = [way.as_slice(), &[index]].concat();
            let Some(answer) = answers.next() else {
                missing.push(way);
                continue;
            };
            uses.entry(&unit.hash).or_default().push(answer);
            if !uses.contains_key(answer.hash.as_str()) {
                uses.insert(&answer.hash, Vec::new());
                met.push((answer, way));
            }
        }
        next += 1;
    }
    if missing.is_empty() { Progress::Done(parcel::imports(root, &uses)) } else { Progress::Missing(missing) }
}

/// Sends `input` through the macros of the missing units, and on to the macro `resume`. A module has exported its imports.
pub fn ask(root: &Import, is_module: bool, missing: &[Vec<usize>], resume: &[Token], input: &[Token]) -> Vec<Token> {
    let path = |way: &Vec<usize>| {
        let steps: String = way[1..].iter().map(|index| format!("::{}", alias(*index))).collect();
        if is_module {
            code(&format!("self::{} {steps}::unit", own_alias(root, way[0])), Origin::None)
        } else {
            hidden_module(root, way[0], &format!("{steps}::unit"))
        }
    };
    let later: Vec<Token> = missing[1..].iter().flat_map(|way| filled("[@]", &[&path(way)])).collect();
    filled("@! { @ [@] @ }", &[&path(&missing[0]), &later, resume, input])
}
