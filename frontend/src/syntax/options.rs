//! A unit's options, as in `#[stipula::contracts(strict, level = "array")]`.

use super::position::Ends;
use proc_macro2::TokenStream;
use stipula_ir::{Diagnostic, Pos};
use syn::parse::Parser;

#[derive(Default)]
pub struct Options {
    pub strict: bool,
    pub defensive: bool,
    pub level: Option<Level>,
}

/// How much of the language a unit may use. Each level adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Scalar,
    Contracts,
    Loop,
    Array,
    Builtin,
}

impl Level {
    const ALL: [Level; 5] = [Level::Scalar, Level::Contracts, Level::Loop, Level::Array, Level::Builtin];

    pub fn name(self) -> &'static str {
        ["scalar", "contracts", "loop", "array", "builtin"][self as usize]
    }

    pub fn named(name: &str, pos: Pos) -> Result<Level, Box<Diagnostic>> {
        Level::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| {
            let names = Level::ALL.map(|level| format!("\"{}\"", level.name())).join(", ");
            let error = Diagnostic::error("unknown-level", pos, format!("there is no level \"{name}\""));
            Box::new(error.help(format!("the levels are {names}")))
        })
    }
}

impl Options {
    pub fn read(&mut self, tokens: TokenStream, file: u32, diagnostics: &mut Vec<Diagnostic>) {
        if let Err(diagnostic) = super::limits::check(&tokens, file) {
            return diagnostics.push(*diagnostic);
        }
        let parser = syn::meta::parser(|option| {
            match super::last_name(&option.path).as_str() {
                "strict" => self.strict = true,
                "defensive" => self.defensive = true,
                "level" => {
                    let name: syn::LitStr = option.value()?.parse()?;
                    match Level::named(&name.value(), name.span().pos(file)) {
                        Ok(level) => self.level = Some(level),
                        Err(diagnostic) => diagnostics.push(*diagnostic),
                    }
                }
                // The attribute has used it to find the macro that called us.
                "crate" => drop(option.value()?.call(syn::Path::parse_mod_style)?),
                other => return Err(option.error(format!("there is no option `{other}`"))),
            }
            Ok(())
        });
        if let Err(error) = parser.parse2(tokens.clone()) {
            let diagnostic = Diagnostic { code: "unknown-option", ..super::syntax_error(&error, &tokens, file) };
            diagnostics
                .push(diagnostic.help("the options are `strict`, `defensive`, `level = \"..\"` and `crate = path`"));
        }
    }
}
