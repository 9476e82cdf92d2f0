//! From rustc's tokens to ours, and back. Neither way recurses, since nothing has checked the depth yet.

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use stipula_ir::{Edition, Pos};
use stipula_syntax::{Kind, Mark, Origin, Token, intern, lex, pair_brackets};

const BRACKETS: [(Delimiter, &str, &str); 4] = [
    (Delimiter::Parenthesis, "(", ")"),
    (Delimiter::Bracket, "[", "]"),
    (Delimiter::Brace, "{", "}"),
    (Delimiter::None, "", ""),
];

/// A macro's input. The origin of each token is its index.
#[derive(Default)]
pub struct Given {
    pub tokens: Vec<Token>,
    /// What each was made from, and its span.
    trees: Vec<(TokenTree, Span)>,
    edition: Edition,
    /// The span of each token that rustc did not give.
    pub stand_in: Option<Span>,
}

/// Stable Rust shows a span's hygiene only in this text, which is `#3 bytes(1..2)`.
fn mark(span: Span) -> Mark {
    Mark(format!("{span:?}").strip_prefix('#').and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap_or(0))
}

impl Given {
    pub fn new(input: TokenStream, edition: Edition) -> Given {
        let (mut given, mut open) = (Given { edition, ..Given::default() }, vec![(input.into_iter(), None::<Group>)]);
        while let Some((rest, _)) = open.last_mut() {
            match rest.next() {
                Some(TokenTree::Group(group)) => {
                    given.add_bracket(Kind::Open, &group);
                    open.push((group.stream().into_iter(), Some(group)));
                }
                Some(tree) => given.add_leaf(tree),
                None => open
                    .pop()
                    .and_then(|(_, group)| group)
                    .into_iter()
                    .for_each(|group| given.add_bracket(Kind::Close, &group)),
            }
        }
        pair_brackets(&mut given.tokens);
        given
    }

    fn add_bracket(&mut self, kind: Kind, group: &Group) {
        let (_, open, close) = BRACKETS.into_iter().find(|(own, ..)| *own == group.delimiter()).unwrap_or(BRACKETS[3]);
        let (text, span) = if kind == Kind::Open { (open, group.span_open()) } else { (close, group.span_close()) };
        // rustc wraps a lifetime that a macro matched.
        if let (Kind::Close, [.., open, only]) = (kind, &mut self.tokens[..])
            && open.opens("")
            && only.kind == Kind::Lifetime
        {
            *open = Token { origin: open.origin, ..*only };
            self.tokens.pop();
            self.trees.swap_remove(self.tokens.len() - 1);
            return;
        }
        self.add(kind, text, group.clone().into(), span);
    }

    fn add_leaf(&mut self, tree: TokenTree) {
        let (text, span) = (tree.to_string(), tree.span());
        match &tree {
            TokenTree::Punct(sign) => {
                self.add(if sign.spacing() == Spacing::Joint { Kind::Joint } else { Kind::Punct }, &text, tree, span)
            }
            // Only another procedural macro can make a negative literal.
            TokenTree::Literal(_) if let Some(rest) = text.strip_prefix('-') => {
                self.add(Kind::Punct, "-", tree.clone(), span);
                self.add(Kind::Literal, rest, tree, span);
            }
            TokenTree::Literal(_) => self.add(Kind::Literal, &text, tree, span),
            _ if let Some(last) = self.tokens.last_mut().filter(|last| last.is("'")) => {
                (last.kind, last.text, last.mark) = (Kind::Lifetime, intern(&format!("'{text}")), mark(span));
            }
            _ => match text.strip_prefix("r#") {
                Some(name) => self.add(Kind::Raw, name, tree, span),
                None => self.add(Kind::Ident, text.trim_start_matches('$'), tree, span),
            },
        }
    }

    fn add(&mut self, kind: Kind, text: &str, tree: TokenTree, span: Span) {
        let end = span.end();
        let pos = Pos {
            file: 0,
            line: span.line() as u32,
            column: span.column() as u32,
            end_line: end.line() as u32,
            end_column: end.column() as u32,
        };
        let spaced =
            self.tokens.iter().rfind(|last| !last.is_invisible()).is_none_or(|last| last.pos.end() != pos.start());
        let mark = if matches!(kind, Kind::Ident | Kind::Raw) { mark(span) } else { Mark(0) };
        self.tokens.push(Token {
            mark,
            spaced,
            origin: Origin::Written(self.tokens.len() as u32),
            ..Token::new(kind, intern(text), pos, self.edition)
        });
        self.trees.push((tree, span));
    }

    pub fn span(&self, token: &Token) -> Span {
        let given = |index: u32| self.trees.get(index as usize).map(|(_, span)| *span);
        let of = |index: u32| given(index).or(self.stand_in).unwrap_or_else(Span::call_site);
        match token.origin {
            Origin::Written(index) => of(index),
            Origin::Generated(index) => Span::mixed_site().located_at(of(index)),
            Origin::Rebound(shown, like) => of(shown).resolved_at(of(like)),
            Origin::None => Span::mixed_site(),
        }
    }

    /// What rustc gave, if the tokens start with just that.
    fn unchanged(&self, tokens: &[Token]) -> Option<&TokenTree> {
        let Origin::Written(index) = tokens[0].origin else { return None };
        let (own, (tree, _)) = (self.tokens.get(index as usize..)?, self.trees.get(index as usize)?);
        let is_same =
            |(a, b): (&Token, &Token)| (a.kind, a.text, a.origin, a.width) == (b.kind, b.text, b.origin, b.width);
        let is_whole = own[0].kind != Kind::Lifetime
            && !matches!(tree, TokenTree::Literal(_) if own[0].is("-") || self.tokens[index.saturating_sub(1) as usize].is("-"));
        (is_whole && tokens[..=tokens[0].width as usize].iter().zip(own).all(is_same)).then_some(tree)
    }

    pub fn stream(&self, tokens: &[Token]) -> TokenStream {
        let (mut open, mut trees, mut at): (Vec<(Vec<TokenTree>, &Token)>, Vec<TokenTree>, _) =
            (Vec::new(), Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            match token.kind {
                Kind::Close if let Some((outer, start)) = open.pop() => {
                    let delimiter =
                        BRACKETS.into_iter().find(|(_, own, _)| *own == start.text).unwrap_or(BRACKETS[3]).0;
                    let mut group = Group::new(delimiter, std::mem::replace(&mut trees, outer).into_iter().collect());
                    group.set_span(match start.origin {
                        Origin::Written(index) if let Some((own, _)) = self.trees.get(index as usize) => own.span(),
                        _ => self.span(start),
                    });
                    trees.push(group.into());
                }
                _ if let Some(tree) = self.unchanged(&tokens[at..]) => {
                    trees.push(tree.clone());
                    at += token.width as usize;
                }
                Kind::Open => open.push((std::mem::take(&mut trees), token)),
                _ => trees.extend(leaves(token, self.span(token))),
            }
            at += 1;
        }
        trees.into_iter().collect()
    }
}

fn leaves(token: &Token, span: Span) -> Vec<TokenTree> {
    let sign = |text: &str, spacing: Spacing| TokenTree::from(Punct::new(text.chars().next().unwrap_or(';'), spacing));
    let word = |text: &str| {
        TokenTree::from(
            text.strip_prefix("r#").map_or_else(|| Ident::new(text, span), |name| Ident::new_raw(name, span)),
        )
    };
    let mut trees = match token.kind {
        Kind::Punct => vec![sign(token.text, Spacing::Alone)],
        Kind::Joint => vec![sign(token.text, Spacing::Joint)],
        Kind::Lifetime => vec![sign("'", Spacing::Joint), word(&token.text[1..])],
        // What rustc parses goes into the crate's hash, and ours may be a path.
        Kind::Literal if let Some(text) = stipula_syntax::literal::string(token.text) => {
            vec![Literal::string(&text).into()]
        }
        Kind::Literal => token.text.parse::<Literal>().map(TokenTree::from).into_iter().collect(),
        Kind::Raw => vec![Ident::new_raw(token.text, span).into()],
        _ => vec![word(token.text)],
    };
    trees.iter_mut().for_each(|tree| tree.set_span(span));
    trees
}

/// The tokens of our own text, all of one origin.
pub fn code(text: &str, origin: Origin) -> Vec<Token> {
    let tokens = lex(text, 0, Edition::E2024).unwrap_or_else(|_| panic!("this is not Rust: {text}"));
    tokens.into_iter().map(|token| Token { origin, ..token }).collect()
}

/// The tokens of our own text, in which each `@` stands for the next of `parts`.
pub fn filled(text: &str, parts: &[&[Token]]) -> Vec<Token> {
    let mut parts = parts.iter();
    let each = |token: Token| {
        if token.is("@") { parts.next().map(|part| part.to_vec()).unwrap_or_default() } else { vec![token] }
    };
    let mut tokens: Vec<Token> = code(text, Origin::None).into_iter().flat_map(each).collect();
    pair_brackets(&mut tokens);
    tokens
}

/// Takes apart what our macros pass to each other.
pub struct Reader<'a>(pub &'a [Token]);

impl<'a> Reader<'a> {
    pub fn word(&mut self) -> Option<&'static str> {
        Some(self.0.split_off_first()?.text)
    }

    pub fn text(&mut self) -> Option<String> {
        stipula_syntax::literal::string(self.word()?)
    }

    pub fn group(&mut self) -> Option<&'a [Token]> {
        let width = self.0.first().filter(|open| open.kind == Kind::Open)?.width as usize;
        Some(&self.0.split_off(..=width)?[1..width])
    }
}
