//! A unit's options, as in `#[stipula::contracts(strict, level = "array")]`.

use crate::log::Checked;
use crate::lower::Level;
use crate::world::World;
use stipula_syntax::{Kind, Span, Token, literal};

/// What a call from Rust runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Run {
    /// The C, but for optimised builds of the functions that are faster as Rust.
    #[default]
    Auto,
    C,
    Rust,
}

impl Run {
    pub fn named(name: &str) -> Option<Run> {
        [("auto", Run::Auto), ("c", Run::C), ("rust", Run::Rust)]
            .into_iter()
            .find(|(own, _)| *own == name)
            .map(|(_, run)| run)
    }
}

#[derive(Default)]
pub struct Options {
    pub strict: bool,
    pub defensive: bool,
    pub level: Option<Level>,
    pub run: Run,
}

const HELP: &str = "the options are `strict`, `defensive`, `level = \"..\"`, `run = \"..\"` and `crate = path`";

impl Options {
    /// Reads a list with commas.
    pub fn read(&mut self, world: &World, list: Span) {
        let (run, mut start) = (world.tokens.run(list), list.lo);
        for tokens in run.tokens[list.lo as usize..list.hi as usize].split(|token| token.is(",")) {
            let visible: Vec<&Token> = tokens.iter().filter(|token| !token.is_invisible()).collect();
            _ = self.option(world, &visible, Span { lo: start, hi: start + tokens.len() as u32, ..list });
            start += tokens.len() as u32 + 1;
        }
    }

    fn option(&mut self, world: &World, tokens: &[&Token], span: Span) -> Checked<()> {
        let text = match tokens {
            [_, sign, value] if sign.is("=") && value.kind == Kind::Literal => literal::string(value.text),
            _ => None,
        };
        match (tokens, text) {
            ([], _) => {}
            ([only], _) if only.is("strict") => self.strict = true,
            ([only], _) if only.is("defensive") => self.defensive = true,
            ([name, ..], Some(text)) if name.is("level") => self.level = Some(level_named(world, &text, span.last())?),
            ([name, ..], Some(text)) if name.is("run") => {
                let unknown = || {
                    world.fail(
                        "unknown-option",
                        span.last(),
                        format!("a unit cannot run as \"{text}\""),
                        "write \"auto\", \"c\" or \"rust\"",
                    )
                };
                self.run = Run::named(&text).ok_or_else(unknown)?;
            }
            // The attribute has used it to find the macro that called us.
            ([name, sign, _, ..], _) if name.is("crate") && sign.is("=") => {}
            ([name, ..], _) if ["strict", "defensive", "level", "run", "crate"].contains(&name.text) => {
                return Err(world.fail(
                    "unknown-option",
                    span,
                    format!("the option `{}` is not written this way", name.text),
                    HELP,
                ));
            }
            ([name, ..], _) => {
                return Err(world.fail(
                    "unknown-option",
                    span.first(),
                    format!("there is no option `{}`", name.text),
                    HELP,
                ));
            }
        }
        Ok(())
    }
}

pub fn level_named(world: &World, name: &str, span: Span) -> Checked<Level> {
    Level::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| {
        let names = Level::ALL.map(|level| format!("\"{}\"", level.name())).join(", ");
        world.fail("unknown-level", span, format!("there is no level \"{name}\""), format!("the levels are {names}"))
    })
}
