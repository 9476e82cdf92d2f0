//! The texts and bytes that a crate's own source shows, in its code, tests and documentation. A parser's authors have
//! written what it accepts, which chance would never spell.

use std::collections::BTreeSet;
use stipula_frontend::World;
use stipula_syntax::literal::{self, Literal};
use stipula_syntax::{Kind, Token, intern};

const MAX_LENGTH: usize = 600;

#[derive(Default)]
pub struct Examples {
    pub texts: Vec<String>,
    /// The texts are among them.
    pub bytes: Vec<Vec<u8>>,
}

impl Examples {
    pub fn of(world: &World) -> Examples {
        let mut found = BTreeSet::new();
        for run in world.tokens.runs().iter().filter(|run| run.call.is_none()) {
            let tokens = &run.tokens[..];
            for (at, token) in tokens.iter().enumerate().filter(|(_, token)| world.is_own_file(token.pos.file)) {
                match token.kind {
                    Kind::Literal if at > 1 && tokens[at - 2].is("doc") => found.extend(quoted_in_prose(token)),
                    Kind::Literal => found.extend(quoted(token.text)),
                    _ if token.opens("[") => found.extend(listed(&tokens[at + 1..at + token.width as usize])),
                    _ => {}
                }
            }
        }
        let bytes: Vec<Vec<u8>> = found.into_iter().filter(|own| (1..=MAX_LENGTH).contains(&own.len())).collect();
        Examples { texts: bytes.iter().filter_map(|own| String::from_utf8(own.clone()).ok()).collect(), bytes }
    }
}

fn quoted(text: &'static str) -> Option<Vec<u8>> {
    match literal::parse(text).ok()? {
        Literal::Str(text) => Some(text.into_bytes()),
        Literal::Bytes(bytes) => Some(bytes),
        _ => None,
    }
}

fn quoted_in_prose(line: &Token) -> Vec<Vec<u8>> {
    let line = literal::string(line.text).unwrap_or_default();
    let unescaped = |piece: &str| ["", "b"].iter().find_map(|prefix| quoted(intern(&format!("{prefix}\"{piece}\""))));
    line.split('"').skip(1).step_by(2).filter_map(unescaped).collect()
}

/// The elements of an array, if each is a literal that fits in a byte.
fn listed(inside: &[Token]) -> Option<Vec<u8>> {
    let byte = |element: &[Token]| match element {
        [only, rest @ ..] if only.kind == Kind::Literal && rest.iter().all(|own| own.is(",")) => {
            match literal::parse(only.text).ok()? {
                Literal::Int(value, ..) => u8::try_from(value).ok(),
                Literal::Byte(byte) => Some(byte),
                _ => None,
            }
        }
        _ => None,
    };
    inside.chunks(2).map(byte).collect::<Option<Vec<u8>>>().filter(|bytes| bytes.len() > 1)
}
