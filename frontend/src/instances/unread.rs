//! What code that we do not read may write, as far as its tokens tell. When in doubt, it may.

use super::entries::INERT_ATTRIBUTES;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use stipula_syntax::{Kind, Name, Token};

const BUILT_IN_DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";
/// The macros of `std` that take each of their arguments by shared reference, or as a condition.
const READING_MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne eprint eprintln \
    format format_args panic print println todo unimplemented unreachable";
/// Others that name nothing but what they are given.
const PLAIN_MACROS: &str = "cfg column concat dbg env file include_bytes include_str line matches module_path option_env \
    stringify vec write writeln";
/// The unsafe functions of `std` that only leave out a check of a safe one.
const UNCHECKED: &str = "from_u32_unchecked from_utf8_unchecked get_unchecked get_unchecked_mut new_unchecked \
    unreachable_unchecked unwrap_unchecked";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn is_std_macro(name: &str) -> bool {
    is_among(READING_MACROS, name) || is_among(PLAIN_MACROS, name)
}

pub(super) fn is_built_in_derive(name: &str) -> bool {
    is_among(BUILT_IN_DERIVES, name)
}

pub(super) fn is_inert_attribute(name: &str) -> bool {
    name == "test" || is_among(INERT_ATTRIBUTES, name)
}

#[derive(Default)]
pub(super) struct Writes {
    /// Its tokens do not tell. It may also call whatever it can see.
    pub anything: bool,
    pub fields: FxHashSet<Name>,
    /// The macros that are taken to be those of `std`.
    pub macros: BTreeSet<Name>,
    /// The crates by way of which it names such macros.
    pub crates: BTreeSet<Name>,
    /// The fields of which it only calls a `len` or an `is_empty`. Some types leave those names to any trait.
    pub measured: FxHashSet<Name>,
    /// The words of its `use` items, and the names of its modules.
    imports: FxHashSet<Name>,
    /// The names that it may use as values.
    values: FxHashSet<Name>,
}

/// What stands around some tokens.
#[derive(Clone, Copy, Default)]
struct Around {
    /// The nearest function takes `&self`.
    shares_self: bool,
    is_in_braces: bool,
    /// They are the arguments of one of the `READING_MACROS`.
    is_read: bool,
}

impl Writes {
    pub fn anything() -> Writes {
        Writes { anything: true, ..Writes::default() }
    }

    pub fn of(tokens: &[Token]) -> Writes {
        let mut writes = Writes::default();
        writes.scan(tokens, Around::default());
        writes.anything |= writes.macros.iter().chain(&writes.crates).any(|name| writes.imports.contains(name));
        writes
    }

    /// Those of code that is made of an item with these fields. Names in strings count too.
    pub fn of_all_named(tokens: &[Token], fields: impl Iterator<Item = Name>) -> Writes {
        let words = tokens.iter().flat_map(|token| token.text.split(|own: char| !own.is_alphanumeric() && own != '_'));
        let values: FxHashSet<Name> = words.collect();
        let named = values.iter().copied().filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()));
        Writes { fields: named.chain(fields).collect(), values, ..Writes::default() }
    }

    pub fn may_construct(&self, name: Name) -> bool {
        self.values.contains(name) || self.values.contains("Self")
    }

    fn scan(&mut self, tokens: &[Token], around: Around) {
        // The tokens before this one at its depth, and the receiver of the function whose body comes next.
        let (mut before, mut at, mut receiver): (Vec<&Token>, _, Option<Option<bool>>) = (Vec::new(), 0, None);
        while let Some(token) = tokens.get(at) {
            let (inner, after) = match token.kind {
                Kind::Open => (&tokens[at + 1..at + token.width as usize], &tokens[at + token.width as usize + 1..]),
                _ => (&[][..], &tokens[at + 1..]),
            };
            self.anything |= hides_code(&before, token, inner, after);
            if token.is("use") {
                self.imports.extend(after.iter().take_while(|next| !next.is(";")).map(|next| next.text));
            } else if token.is("mod") {
                self.imports.extend(after.first().map(|name| name.text));
            } else if matches!(after, [bang, input, ..] if bang.is("!") && input.kind == Kind::Open)
                && is_std_macro(token.text)
            {
                match before[..] {
                    [.., path, first, second] if first.is(":") && second.is(":") => self.crates.insert(path.text),
                    _ => self.macros.insert(token.text),
                };
            }
            if token.is("fn") && after.first().is_some_and(Token::is_word) {
                receiver = Some(None);
            } else if token.opens("(") && receiver == Some(None) {
                receiver = Some(Some(shares_self(inner)));
            }
            if token.kind == Kind::Open {
                let is_in_braces = token.opens("{") || token.is_invisible();
                let shares_self = receiver.filter(|_| is_in_braces).map_or(around.shares_self, |own| own == Some(true));
                let is_read =
                    matches!(before[..], [.., name, bang] if bang.is("!") && is_among(READING_MACROS, name.text));
                self.scan(inner, Around { shares_self, is_in_braces, is_read });
            } else if token.is_word() || token.kind == Kind::Literal {
                self.note(&before, token, after, around);
            }
            before.push(token);
            at = tokens.len() - after.len();
        }
    }

    fn note(&mut self, before: &[&Token], token: &Token, after: &[Token], around: Around) {
        let is_before = |text: &str| after.first().is_some_and(|next| next.is(text));
        let starts_path = matches!(after, [a, b, name, ..] if a.is(":") && b.is(":") && name.is_word());
        if !starts_path && !is_before("{") && !before.last().is_some_and(|last| last.is("for")) {
            self.values.insert(token.text);
        }
        let is_field = match before {
            _ if starts_path || token.is_word() && is_before("(") => false,
            [.., base, dot] if dot.is(".") && !base.is(".") => {
                !(around.shares_self && base.is("self") || around.is_read && is_whole_operand(before, after))
            }
            // In a struct's pattern or expression.
            _ if token.kind == Kind::Literal => around.is_in_braces && (is_before(":") || before.is_empty()),
            [.., last] if !["ref", "mut", ",", "["].iter().any(|text| last.is(text)) => false,
            _ => around.is_in_braces && (after.is_empty() || is_before(",") || is_before(":")),
        };
        self.measured.extend((around.is_read && is_before(".")).then(|| token.text.split('.')).into_iter().flatten());
        // `x.0.1` has one token for both fields.
        self.fields.extend(token.text.split('.').filter(|_| is_field));
    }
}

/// Whether a token brings in code that is not among the tokens, or that needs no names.
fn hides_code(before: &[&Token], token: &Token, inner: &[Token], after: &[Token]) -> bool {
    let is_harmless = |attribute: &[Token]| match attribute {
        [name, list @ ..] if name.is("derive") => {
            list.iter().filter(|it| it.is_word()).all(|it| is_built_in_derive(it.text))
        }
        [name, ..] => !name.is("cfg_attr") && is_inert_attribute(name.text),
        [] => false,
    };
    match (before, after) {
        ([.., hash], _) if hash.is("#") && token.opens("[") => !is_harmless(inner),
        (_, [_, end, ..]) if token.is("mod") => end.is(";"),
        ([.., path, _, _], [bang, input, ..])
            if before[before.len() - 1].is(":") && bang.is("!") && input.kind == Kind::Open =>
        {
            let is_inner = matches!(before, [.., outer, first, _, _, _, _] if outer.is_word() && first.is(":"));
            !is_std_macro(token.text) || !["std", "core", "alloc"].contains(&path.text) || is_inner
        }
        (_, [bang, input, ..]) if token.is_name() && bang.is("!") && input.kind == Kind::Open => {
            !is_std_macro(token.text)
        }
        (_, [block, rest @ ..]) if token.is("unsafe") && block.opens("{") => {
            !only_omits_checks(&rest[..block.width as usize - 1])
        }
        _ => token.is("unsafe") || token.is("macro_rules"),
    }
}

/// Whether the inside of an `unsafe` block is so only for `UNCHECKED`, and so reaches no more than safe code would.
fn only_omits_checks(tokens: &[Token]) -> bool {
    let is_unchecked = |token: &Token| is_among(UNCHECKED, token.text);
    let is_fine = |at: usize| {
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let follows_a_value = before.is_some_and(|own| own.is_name() || own.kind == Kind::Literal || own.text == ")");
        match &tokens[at] {
            own if own.is("*") && !follows_a_value => {
                let chain = tokens[at + 1..].iter().take_while(|link| link.is_word() || link.is("."));
                chain.last().is_some_and(|last| last.text.starts_with("get_unchecked"))
            }
            own if own.opens("(") => before.is_none_or(|name| {
                is_unchecked(name)
                    || name.is("len")
                    || matches!(name.kind, Kind::Open | Kind::Punct | Kind::Joint) && !name.is(">")
            }),
            own => !own.is("!") && !own.is("?") && !own.is_invisible(),
        }
    };
    tokens.iter().any(is_unchecked) && (0..tokens.len()).all(is_fine)
}

fn shares_self(params: &[Token]) -> bool {
    let mut tokens = params.iter().filter(|token| token.kind != Kind::Lifetime);
    ["&", "self"].iter().all(|text| tokens.next().is_some_and(|token| token.is(text)))
        && tokens.next().is_none_or(|token| token.is(","))
}

/// Whether a chain of fields starts an argument, and is all of it or is only compared or measured.
fn is_whole_operand(before: &[&Token], after: &[Token]) -> bool {
    let is_link = |token: &&&Token| token.is(".") || token.is_name() || token.is("self") || token.kind == Kind::Literal;
    let after = match after {
        [dot, name, open, _, rest @ ..]
            if dot.is(".") && (name.is("len") || name.is("is_empty")) && open.width == 1 =>
        {
            rest
        }
        _ => after,
    };
    before.iter().rev().find(|token| !is_link(token)).is_none_or(|token| token.is(","))
        && match after {
            [first, second, ..] if first.is("=") || first.is("!") => second.is("="),
            [first, second, ..] if first.is("<") || first.is(">") => !second.is(first.text),
            [first, ..] => first.is(","),
            [] => true,
        }
}
