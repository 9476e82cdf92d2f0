//! Refuses, from the tokens alone, what would overflow the stack of a recursive parser or pass.

use super::position::Ends;
use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use stipula_ir::Diagnostic;

/// The most brackets, prefix operators, assignments and type arguments that may be open at once.
pub const MAX_NESTING: usize = 96;
/// The most operators, calls and `else`s on the way from a whole expression to one of its operands.
const MAX_CHAIN: usize = 512;

const OPERATORS: [&str; 24] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "..", "..=", "==>", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "<<=", ">>=",
];

pub fn check(tokens: &TokenStream, file: u32) -> Result<(), Box<Diagnostic>> {
    let (span, message, help) = match height(tokens.clone(), 0) {
        Ok(_) => return Ok(()),
        Err(Excess::Nesting(span)) => (
            span,
            format!("this is nested more deeply than the limit of {MAX_NESTING} levels"),
            "move the inner part into a function or a `let`",
        ),
        Err(Excess::Chain(span)) => (
            span,
            format!("this expression is longer than the limit of {MAX_CHAIN} operators, calls and `else`s in a row"),
            "split it with `let`, or use a `match`",
        ),
    };
    Err(Box::new(Diagnostic::error("limit", span.pos(file), message).help(help)))
}

enum Excess {
    Nesting(Span),
    Chain(Span),
}

/// What is open in one statement, argument or arm.
#[derive(Default)]
struct Run {
    /// Prefix operators before the current operand.
    prefixes: usize,
    /// Keywords and operators that take all that follows.
    greedy: usize,
    /// Type arguments and closure parameters, which a comma does not end.
    lists: usize,
    operators: usize,
    elses: usize,
    tallest_operand: usize,
    previous: Previous,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Operator,
    Name,
    Operand,
    Braces,
}

/// A bound on the height of the trees that `tokens` parse to.
fn height(tokens: TokenStream, nesting: usize) -> Result<usize, Excess> {
    let mut tokens = tokens.into_iter().peekable();
    let mut run = Run::default();
    let mut tallest = 0;
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Literal(_) => run.previous = Previous::Operand,
            TokenTree::Ident(ident) => run.word(&ident.to_string()),
            TokenTree::Punct(punct) if punct.as_char() == '#' => {
                tokens.next_if(|next| matches!(next, TokenTree::Punct(bang) if bang.as_char() == '!'));
                if let Some(TokenTree::Group(group)) = tokens.next_if(|next| matches!(next, TokenTree::Group(_))) {
                    inner_height(&group, nesting + run.nesting())?;
                }
            }
            TokenTree::Punct(punct) => {
                let (mut operator, mut spacing) = (punct.as_char().to_string(), punct.spacing());
                while let (Spacing::Joint, Some(TokenTree::Punct(next))) = (spacing, tokens.peek())
                    && OPERATORS.contains(&format!("{operator}{}", next.as_char()).as_str())
                {
                    operator.push(next.as_char());
                    spacing = next.spacing();
                    tokens.next();
                }
                run.operator(&operator);
            }
            TokenTree::Group(group) => run.group(group.delimiter(), inner_height(group, nesting + run.nesting())?),
        }
        tallest = tallest.max(run.height());
        if nesting + run.nesting() > MAX_NESTING {
            return Err(Excess::Nesting(token.span()));
        } else if tallest > MAX_CHAIN {
            return Err(Excess::Chain(token.span()));
        }
    }
    Ok(tallest)
}

fn inner_height(group: &proc_macro2::Group, nesting: usize) -> Result<usize, Excess> {
    if nesting >= MAX_NESTING { Err(Excess::Nesting(group.span_open())) } else { height(group.stream(), nesting + 1) }
}

impl Run {
    fn nesting(&self) -> usize {
        self.prefixes + self.greedy + self.lists
    }

    fn height(&self) -> usize {
        self.elses + self.operators + self.tallest_operand
    }

    fn word(&mut self, word: &str) {
        if self.previous == Previous::Braces && !matches!(word, "else" | "as") {
            *self = Run::default();
        }
        self.previous = Previous::Operator;
        match word {
            "else" => *self = Run { elses: self.elses + 1, tallest_operand: self.tallest_operand, ..Run::default() },
            "as" => self.operators += 1,
            "return" | "break" | "yield" | "become" | "box" | "if" | "match" | "while" | "for" | "fn" | "impl"
            | "dyn" | "let" => self.greedy += 1,
            "mut" | "const" | "move" | "in" => {}
            _ => self.previous = Previous::Name,
        }
    }

    fn operator(&mut self, operator: &str) {
        let previous = std::mem::take(&mut self.previous);
        match operator {
            ";" | "=>" => *self = Run::default(),
            "," => *self = Run { lists: self.lists, ..Run::default() },
            ":" | "'" => {}
            "::" => self.operators += 1,
            ">" | ">>" if self.lists > 0 => {
                self.lists = self.lists.saturating_sub(operator.len());
                self.operators += 1;
            }
            "<" | "|" | "||" if previous == Previous::Operator => self.lists += 1,
            "<" if previous == Previous::Name => self.lists += 1,
            "==>" | "@" | ".." | "..=" => self.greedy += 1,
            _ if previous == Previous::Operator => self.prefixes += 1,
            _ if operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=") => self.greedy += 1,
            _ => {
                self.prefixes = 0;
                self.operators += 1;
                if matches!(operator, "&&" | "||") {
                    self.lists = 0;
                } else if operator == "?" {
                    self.previous = Previous::Operand;
                }
            }
        }
    }

    fn group(&mut self, delimiter: Delimiter, height: usize) {
        let braces = delimiter == Delimiter::Brace;
        self.operators += usize::from(!braces && self.previous != Previous::Operator);
        self.tallest_operand = self.tallest_operand.max(height);
        self.previous = if braces { Previous::Braces } else { Previous::Operand };
    }
}
