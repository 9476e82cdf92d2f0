//! Macros: those that `macro_rules!` defines, and the standard ones.

mod builtin;
mod matcher;
mod rules;

pub use builtin::Builtin;

use crate::ast::MacroCall;
use crate::parse::Reader;
use crate::{Failure, Name, Span, Token};
use rules::Rule;
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::Rc;
use stipula_ir::Diagnostic;

#[derive(Clone, Debug)]
pub enum Found {
    Rules(Rc<Macro>),
    Builtin(Builtin),
}

pub struct Macro {
    pub name: Name,
    /// The brackets that hold its rules.
    definition: Span,
    /// As in `Reader::home`.
    home: (u32, Name),
    /// Under `#[macro_export(local_inner_macros)]`, each macro that it calls by a lone name is its own crate's.
    pub(crate) has_local_inner_macros: Cell<bool>,
    /// `None` if they are not well formed.
    rules: OnceCell<Option<Vec<Rule>>>,
}

impl fmt::Debug for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}!", self.name)
    }
}

impl Macro {
    pub(crate) fn new(name: Name, definition: Span, home: (u32, Name)) -> Macro {
        Macro { name, definition, home, has_local_inner_macros: Cell::new(false), rules: OnceCell::new() }
    }

    pub fn definition(&self) -> Span {
        self.definition
    }

    /// The tokens of the first rule that matches.
    pub(crate) fn expand(&self, reader: Reader, call: &MacroCall) -> Result<Vec<Token>, Failure> {
        let tokens = reader.tokens;
        let fail = |message: String, help: &str| {
            Box::new(Diagnostic::error("bad-macro", tokens.pos(call.span), message).help(help))
        };
        let Some(rules) = self.rules.get_or_init(|| tokens.with(self.definition.inside(), rules::parse)) else {
            return Err(fail(format!("the rules of `{}!` are not well formed", self.name), "correct its definition"));
        };
        let (run, input, edition) = (tokens.run(call.input), call.input.inside(), tokens.edition(self.definition));
        let input = &run.tokens[input.lo as usize..input.hi as usize];
        let matched = rules.iter().find_map(|rule| Some((rule, matcher::matches(&rule.pattern, input, edition)?)));
        let Some((rule, bindings)) = matched else {
            return Err(fail(
                format!("no rule of `{}!` matches this call", self.name),
                "compare it with the macro's definition",
            ));
        };
        let mut writer = rules::Writer::new(tokens, self.definition, self.home, &bindings);
        writer.write(&rule.template).ok_or_else(|| {
            fail(format!("a repetition of `{}!` does not fit what it matched", self.name), "correct its definition")
        })?;
        if self.has_local_inner_macros.get() {
            writer.anchor_calls();
        }
        Ok(writer.finish())
    }
}

/// The macros that the text before a place has defined, the latest first.
#[derive(Clone, Debug, Default)]
pub struct MacroScope(Option<Rc<(Rc<Macro>, MacroScope)>>);

impl MacroScope {
    pub fn with(&self, defined: Rc<Macro>) -> MacroScope {
        MacroScope(Some(Rc::new((defined, self.clone()))))
    }

    pub fn find(&self, name: &str) -> Option<Rc<Macro>> {
        let mut links = std::iter::successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref());
        links.find(|(defined, _)| defined.name == name).map(|(defined, _)| defined.clone())
    }
}
