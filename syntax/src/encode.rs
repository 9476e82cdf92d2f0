//! Tokens as one text, which can pass through a macro or a pipe and keep their positions and hygiene.

use crate::{Edition, Kind, Mark, Token, intern, pair_brackets};
use std::fmt::Write;
use stipula_ir::Pos;

const KINDS: [Kind; 9] = [
    Kind::Ident,
    Kind::Raw,
    Kind::Lifetime,
    Kind::Literal,
    Kind::Punct,
    Kind::Joint,
    Kind::Open,
    Kind::Close,
    Kind::Crate(0),
];

/// Each token is `kind,line,column,end line,end column,mark,length:text`.
pub fn encode(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        let kind = KINDS.iter().position(|kind| *kind == token.kind).unwrap_or(KINDS.len() - 1);
        let Pos { line, column, end_line, end_column, .. } = token.pos;
        let (kind, mark, len) = (2 * kind + usize::from(token.spaced), token.mark.0, token.text.len());
        _ = write!(text, "{kind},{line},{column},{end_line},{end_column},{mark},{len}:{}", token.text);
    }
    text
}

pub fn decode(mut text: &str, file: u32, edition: Edition) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some((head, rest)) = text.split_once(':') {
        let numbers: Vec<u32> = head.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [kind, line, column, end_line, end_column, mark, len] = numbers[..] else { return None };
        let (own, after) = rest.split_at_checked(len as usize)?;
        let pos = Pos { file, line, column, end_line, end_column };
        let token = Token::new(*KINDS.get(kind as usize / 2)?, intern(own), pos, edition);
        tokens.push(Token { mark: Mark(mark), spaced: kind % 2 == 1, ..token });
        text = after;
    }
    pair_brackets(&mut tokens);
    Some(tokens)
}
