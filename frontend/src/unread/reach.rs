//! What code that we do not read may write and call, as far as its tokens tell. When in doubt, it may.

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use stipula_syntax::{Kind, Name, Token};

const INERT_ATTRIBUTES: &str = "allow automatically_derived cfg cfg_attr clippy cold coverage debugger_visualizer deny \
    deprecated diagnostic doc expect export_name forbid ignore inline instruction_set link link_name link_ordinal link_section \
    macro_export macro_use must_use no_implicit_prelude no_mangle non_exhaustive optimize path repr rust_analyzer rustfmt \
    should_panic stipula target_feature track_caller unsafe used warn";
const STANDARD_CRATES: &str = "alloc core std";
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

pub fn is_built_in_derive(name: &str) -> bool {
    is_among(BUILT_IN_DERIVES, name)
}

pub(super) fn is_inert_attribute(name: &str) -> bool {
    is_among(INERT_ATTRIBUTES, name)
}

/// Whether the tokens start with the end of a macro's path.
pub fn calls_a_macro(tokens: &[Token]) -> bool {
    matches!(tokens, [name, bang, input, ..]
        if bang.is("!") && input.kind == Kind::Open && (name.is_name() || name.kind == Kind::Close && name.is_invisible()))
}

#[derive(Default)]
pub struct Reach {
    /// It may write whatever it can see.
    pub anything: bool,
    /// It has code that is not among its tokens, and so may use any name.
    is_hidden: bool,
    pub fields: FxHashSet<Name>,
    /// The fields of which it only calls a `len` or an `is_empty`. Some types leave those names to any trait.
    pub measured: FxHashSet<Name>,
    /// The macros, attributes and derives that are taken to be those of `std`.
    pub(super) macros: BTreeSet<Name>,
    /// The crates and tools by way of which it names such macros.
    pub(super) crates: BTreeSet<Name>,
    /// The words of its `use` items, but for those that only bring in something of `std`'s.
    imports: FxHashSet<Name>,
    modules: FxHashSet<Name>,
    /// All its words, but for the names that it gives to functions.
    words: FxHashSet<Name>,
    /// Those that it may use as values.
    values: FxHashSet<Name>,
}

/// What stands around some tokens.
#[derive(Clone, Copy, Default)]
struct Around {
    /// The nearest function takes `&self`.
    shares_self: bool,
    is_in_braces: bool,
    /// They are in parentheses or square brackets, where an `impl` starts a type.
    is_in_list: bool,
    /// They are the arguments of one of the `READING_MACROS`.
    is_read: bool,
    /// They lie between an `impl` or a `fn` and its body, where no name is a value.
    is_in_header: bool,
}

impl Reach {
    pub fn everything() -> Reach {
        Reach { anything: true, is_hidden: true, ..Reach::default() }
    }

    pub(super) fn of(tokens: &[Token]) -> Reach {
        let mut reach = Reach::default();
        reach.scan(tokens, Around::default());
        let is_shadowed = reach.macros.iter().chain(&reach.crates).any(|name| reach.imports.contains(name))
            || reach.crates.iter().any(|name| reach.modules.contains(name));
        if reach.is_hidden || is_shadowed { Reach::everything() } else { reach }
    }

    /// Given what its brackets hold.
    pub(super) fn of_attribute(tokens: &[Token]) -> Reach {
        let mut reach = Reach::default();
        if reach.knows_attribute(tokens) { reach } else { Reach::everything() }
    }

    /// That of code which is made of an item with these fields. Names in strings count too.
    pub(super) fn of_all_named(tokens: &[Token], fields: impl Iterator<Item = Name>) -> Reach {
        let words = tokens.iter().flat_map(|token| token.text.split(|own: char| !own.is_alphanumeric() && own != '_'));
        let values: FxHashSet<Name> = words.collect();
        let named = values.iter().copied().filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()));
        Reach { fields: named.chain(fields).collect(), words: values.clone(), values, ..Reach::default() }
    }

    pub(super) fn is_idle(&self) -> bool {
        !self.anything && self.words.is_empty()
    }

    pub(super) fn assumes_names(&self) -> bool {
        !self.macros.is_empty() || !self.crates.is_empty()
    }

    /// Those of `macros` that are called with a `!`.
    pub(super) fn called_macros(&self) -> impl Iterator<Item = Name> {
        self.macros.iter().copied().filter(|name| is_std_macro(name))
    }

    pub fn may_name(&self, name: Name) -> bool {
        self.is_hidden || self.words.contains(name)
    }

    /// Whether it may hand the unit's hidden items to code outside.
    pub fn may_export(&self) -> bool {
        self.may_name("pub")
    }

    pub fn may_construct(&self, name: Name) -> bool {
        self.values.contains(name) || self.values.contains("Self")
    }

    /// Adds the names that its own may stand for.
    pub(super) fn follow(&mut self, aliases: &FxHashMap<Name, Vec<Name>>) {
        for names in [&mut self.words, &mut self.values] {
            let mut waiting: Vec<Name> = names.iter().copied().filter(|name| aliases.contains_key(name)).collect();
            while let Some(name) = waiting.pop() {
                waiting.extend(aliases.get(name).into_iter().flatten().filter(|meant| names.insert(meant)));
            }
        }
    }

    fn scan(&mut self, tokens: &[Token], mut around: Around) {
        // The tokens before this one at its depth, and the receiver of the function whose body comes next.
        let (mut before, mut at, mut receiver): (Vec<&Token>, _, Option<Option<bool>>) = (Vec::new(), 0, None);
        while let Some(token) = tokens.get(at) {
            let (inner, after) = match token.kind {
                Kind::Open => (inside(&tokens[at..]), &tokens[at + token.width as usize + 1..]),
                _ => (&[][..], &tokens[at + 1..]),
            };
            self.note_hidden_code(&before, &tokens[at..]);
            let starts_function = token.is("fn") && after.first().is_some_and(Token::is_word);
            let ends_header = token.opens("{") || token.is_invisible() || token.is(";") || token.is("=");
            let starts_impl = token.is("impl") && !around.is_in_list;
            around.is_in_header = starts_function || starts_impl || around.is_in_header && !ends_header;
            if starts_function {
                receiver = Some(None);
            } else if token.opens("(") && receiver == Some(None) {
                receiver = Some(Some(shares_self(inner)));
            }
            if token.kind == Kind::Open {
                let is_in_braces = token.opens("{") || token.is_invisible();
                let shares_self = receiver.filter(|_| is_in_braces).map_or(around.shares_self, |own| own == Some(true));
                let is_read =
                    matches!(before[..], [.., name, bang] if bang.is("!") && is_among(READING_MACROS, name.text));
                self.scan(
                    inner,
                    Around { shares_self, is_in_braces, is_in_list: !is_in_braces, is_read, is_in_header: false },
                );
            } else if token.is_word() || token.kind == Kind::Literal {
                self.note(&before, token, after, around);
            }
            before.push(token);
            at = tokens.len() - after.len();
        }
    }

    /// Looks at the first of the tokens for code that is not among them, or that needs no names.
    fn note_hidden_code(&mut self, before: &[&Token], tokens: &[Token]) {
        match (before, tokens) {
            ([.., hash], [open, ..]) if hash.is("#") && open.opens("[") => {
                self.is_hidden |= !self.knows_attribute(inside(tokens));
            }
            (_, [word, rest @ ..]) if word.is("use") => self.note_import(rest),
            (_, [word, rest @ ..]) if word.is("mod") => {
                let mut visible = rest.iter().filter(|own| !own.is_invisible());
                self.modules.extend(visible.next().map(|name| name.text));
                self.is_hidden |= !visible.next().is_some_and(|next| next.opens("{"));
            }
            (_, [word, block, ..]) if word.is("unsafe") && block.opens("{") => {
                self.anything |= !only_omits_checks(inside(&tokens[1..]));
            }
            (_, [word, ..]) if word.is("unsafe") => self.anything = true,
            (_, [word, next, ..]) if word.is("extern") && (next.is("crate") || next.is_invisible()) => {
                self.is_hidden = true
            }
            (_, [word, ..]) if word.is("macro_rules") => self.is_hidden = true,
            (_, [first, ..]) if calls_a_macro(&tokens[first.width as usize..]) => {
                self.is_hidden |= !self.knows_macro(before, first);
            }
            _ => {}
        }
    }

    fn note_import(&mut self, rest: &[Token]) {
        let words: Vec<&Token> = rest.iter().take_while(|own| !own.is(";")).filter(|own| own.is_word()).collect();
        let is_of_std = matches!(rest, [root, colon, ..] if is_among(STANDARD_CRATES, root.text) && colon.is(":"));
        if is_of_std && !words.iter().any(|word| word.is("as")) {
            self.crates.extend(words.iter().any(|word| is_std_macro(word.text)).then_some(words[0].text));
        } else {
            self.imports.extend(words.iter().map(|word| word.text));
        }
    }

    fn knows_macro(&mut self, before: &[&Token], name: &Token) -> bool {
        let is_known = name.is_word() && is_std_macro(name.text);
        let ends_a_path = |own: &Token| own.is_word() || own.is_invisible() || matches!(own.kind, Kind::Crate(_));
        match before {
            [.., outer, first, _, _, second, _] if second.is(":") && first.is(":") && ends_a_path(outer) => {
                return false;
            }
            [earlier @ .., root, first, second] if first.is(":") && second.is(":") => {
                let is_global = matches!(earlier, [.., first, second] if first.kind == Kind::Joint && first.is(":") && second.is(":"));
                self.crates.extend((!is_global).then_some(root.text));
                return is_known && is_among(STANDARD_CRATES, root.text);
            }
            _ => self.macros.insert(name.text),
        };
        is_known
    }

    fn knows_attribute(&mut self, tokens: &[Token]) -> bool {
        let visible: Vec<&Token> = tokens.iter().filter(|own| !own.is_invisible()).collect();
        match visible[..] {
            [name, open, ref list @ .., _] if name.is("derive") && open.opens("(") => {
                self.macros.insert(name.text);
                list.split(|own| own.is(",")).all(|path| self.knows_derive(path))
            }
            [name] if name.is("test") => {
                self.macros.insert(name.text);
                true
            }
            [name, ref rest @ ..] => {
                self.crates.extend(rest.first().filter(|next| next.is(":")).map(|_| name.text));
                !name.is("cfg_attr") && (is_inert_attribute(name.text) || name.is("default") && rest.is_empty())
            }
            [] => false,
        }
    }

    fn knows_derive(&mut self, path: &[&Token]) -> bool {
        let words: Vec<Name> = path.iter().filter(|own| !own.is(":")).map(|own| own.text).collect();
        match words[..] {
            [] => return true,
            [name] => self.macros.insert(name),
            [root, ..] if is_among(STANDARD_CRATES, root) => self.crates.insert(root),
            _ => return false,
        };
        words.last().is_some_and(|name| is_built_in_derive(name))
    }

    fn note(&mut self, before: &[&Token], token: &Token, after: &[Token], around: Around) {
        self.words.extend((token.is_word() && !before.last().is_some_and(|last| last.is("fn"))).then_some(token.text));
        let is_before = |text: &str| after.first().is_some_and(|next| next.is(text));
        let starts_path = matches!(after, [a, b, name, ..] if a.is(":") && b.is(":") && name.is_word());
        if !starts_path && !around.is_in_header {
            self.values.insert(token.text);
        }
        let is_field = match before {
            _ if starts_path || token.is_word() && is_before("(") => false,
            [.., base, dot] if dot.is(".") && !base.is(".") => {
                !(around.shares_self && base.is("self") || around.is_read && is_whole_operand(before, after))
            }
            // The `0.` of `pair.0. at` is one token.
            [.., index] if index.kind == Kind::Literal && index.text.ends_with('.') => true,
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

/// What the brackets hold with which the tokens start.
fn inside(tokens: &[Token]) -> &[Token] {
    &tokens[1..tokens[0].width as usize]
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
