//! The standard library's macros. Some have a meaning of their own; the others give a literal, or a file's tokens.

use crate::ast::{Expr, ExprKind, MacroCall};
use crate::cfg::Options;
use crate::literal::Literal;
use crate::parse::Reader;
use crate::{Failure, Kind, Span, Token, Tokens, intern, lex_file};
use stipula_ir::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Whether it is `debug_assert!`.
    Assert(bool),
    /// Whether it is `assert_eq!` and not `assert_ne!`, and whether it is the `debug_` form.
    AssertEqual(bool, bool),
    /// With what Rust's message starts with.
    Panic(&'static str),
    Matches,
    Vec,
    Claim,
    Ghost,
    /// `write!` and `writeln!`.
    Write,
    Format,
    FormatArgs,
    /// `println!` and its kin.
    Print,
    Try,
    Cfg,
    CfgSelect,
    /// `stipula::block!`
    Block,
    Concat,
    Stringify,
    Include,
    IncludeStr,
    IncludeBytes,
    Env,
    Line,
    Column,
    File,
    CompileError,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        use Builtin::*;
        Some(match name {
            "assert" | "debug_assert" => Assert(name != "assert"),
            "assert_eq" | "debug_assert_eq" => AssertEqual(true, name != "assert_eq"),
            "assert_ne" | "debug_assert_ne" => AssertEqual(false, name != "assert_ne"),
            "panic" => Panic(""),
            "unreachable" => Panic("internal error: entered unreachable code"),
            "todo" => Panic("not yet implemented"),
            "unimplemented" => Panic("not implemented"),
            "matches" => Matches,
            "vec" => Vec,
            "write" | "writeln" => Write,
            "format" => Format,
            "format_args" => FormatArgs,
            "print" | "println" | "eprint" | "eprintln" => Print,
            "try" => Try,
            "cfg" => Cfg,
            "cfg_select" => CfgSelect,
            "concat" => Concat,
            "stringify" => Stringify,
            "include" => Include,
            "include_str" => IncludeStr,
            "include_bytes" => IncludeBytes,
            "env" => Env,
            "line" => Line,
            "column" => Column,
            "file" => File,
            "compile_error" => CompileError,
            _ => return None,
        })
    }

    pub(crate) fn gives_tokens(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            CfgSelect
                | Concat
                | Stringify
                | Include
                | IncludeStr
                | IncludeBytes
                | Env
                | Line
                | Column
                | File
                | CompileError
        )
    }

    pub(crate) fn expand(self, reader: Reader, call: &MacroCall) -> Result<Vec<Token>, Failure> {
        let (pos, name) = (reader.tokens.pos(call.span), call.path.last_name());
        let fail = |message: String| Box::new(Diagnostic::error("bad-macro", pos, message).help("correct the call"));
        let texts = || arguments(reader, call).ok_or_else(|| fail(format!("`{name}!` takes only literals")));
        let first = || texts().map(|texts| texts.into_iter().next().unwrap_or_default());
        let file = || first().and_then(|path| reader.host.include(call.span, &path).map_err(fail));
        let text_of = |bytes: Vec<u8>| String::from_utf8(bytes).map_err(|_| fail("the file is not UTF-8".to_owned()));
        let like = reader.tokens.token(call.span).ok_or_else(|| fail(String::new()))?;
        let literal = match self {
            Builtin::CfgSelect => return selected(reader, call).ok_or_else(|| fail("no arm applies".to_owned())),
            Builtin::Concat => format!("{:?}", texts()?.concat()),
            Builtin::Stringify => {
                format!("{:?}", reader.tokens.with(call.input.inside(), |own| stringified(own, reader.tokens)))
            }
            Builtin::IncludeStr => format!("{:?}", text_of(file()?.0)?),
            Builtin::IncludeBytes => format!("b\"{}\"", file()?.0.escape_ascii()),
            Builtin::Include => {
                return file().and_then(|(bytes, number)| lex_file(&text_of(bytes)?, number, like.edition));
            }
            Builtin::Env => {
                let name = first()?;
                let unset = || fail(format!("the environment variable `{name}` is not set"));
                format!("{:?}", reader.host.variable(&name).ok_or_else(unset)?)
            }
            Builtin::Line | Builtin::Column | Builtin::File if reader.tokens.is_from_an_outer_macro(call.span) => {
                let message = format!("`{name}!` is not supported in a unit that a macro writes");
                let error = Diagnostic::error("unsupported-macro", pos, message);
                return Err(Box::new(error.help("call it in a function marked `#[plain]`, which stays Rust")));
            }
            Builtin::Line => format!("{}u32", pos.line),
            Builtin::Column => format!("{}u32", pos.column),
            Builtin::File => format!("{:?}", reader.host.file_name(pos.file)),
            Builtin::CompileError => return Err(fail(first()?)),
            _ => return Err(fail(format!("`{name}!` cannot stand here"))),
        };
        Ok(vec![like.with(Kind::Literal, intern(&literal))])
    }
}

/// As rustc prints tokens: with a space where the source has any and after each that a macro's rule wrote, but not in the
/// places where none is usual.
fn stringified(tokens: &[Token], all: &Tokens) -> String {
    let is_of_a_rule = |token: &Token| token.kind != Kind::Open && all.unmarked(token.mark).is_some();
    const BEFORE_BRACKETS: &str = "as break else for if in let match move mut ref return where while";
    let is_sign = |token: &Token| matches!(token.kind, Kind::Punct | Kind::Joint);
    let is_tight = |left: &Token, right: &Token| {
        matches!((left.text, right.text), ("(" | "[", _) | (_, ")" | "]") | ("#", "[") | ("{", "}"))
            || left.is(".") && !is_sign(right)
            || left.is("$") && right.is_word()
            || !is_sign(left) && matches!(right.text, "," | ";" | ".")
            || left.is_word() && right.opens("(") && !BEFORE_BRACKETS.split(' ').any(|word| left.is(word))
    };
    let (mut text, mut previous) = (String::new(), None::<&Token>);
    for token in tokens.iter().filter(|token| !token.is_invisible()) {
        let is_apart =
            |left: &Token| left.kind != Kind::Joint && (is_of_a_rule(left) || left.pos.end() != token.pos.start());
        text.extend(previous.is_some_and(|left| is_apart(left) && !is_tight(left, token)).then_some(' '));
        text.push_str(&token.spelling());
        previous = Some(token);
    }
    text
}

/// The tokens of the first `condition => ..` whose condition holds.
fn selected(reader: Reader, call: &MacroCall) -> Option<Vec<Token>> {
    let (run, mut rest) = (reader.tokens.run(call.input), call.input.inside());
    let until = |from: Span, is_end: &dyn Fn(&Token) -> bool| {
        let mut hi = from.lo;
        while hi < from.hi && !is_end(&run.tokens[hi as usize]) {
            hi += 1 + run.tokens[hi as usize].width;
        }
        Span { hi, ..from }
    };
    while !rest.is_empty() {
        let condition = until(rest, &|token| token.is("=") && token.kind == Kind::Joint);
        rest.lo = condition.hi + 2;
        let first = run.tokens.get(rest.lo as usize).filter(|_| !rest.is_empty())?;
        let arm = match first.opens("{") {
            true => Span { hi: rest.lo + first.width + 1, ..rest },
            false => until(rest, &|token| token.is(",")),
        };
        let holds = reader.tokens.with(condition, |tokens| match tokens {
            [only] if only.is("_") => Some(true),
            _ => (Options { cfg: reader.cfg, without: None })
                .holds(tokens)
                .inspect(|holds| reader.host.assume(condition, *holds)),
        });
        if holds? {
            return Some(reader.tokens.with(if first.opens("{") { arm.inside() } else { arm }, <[Token]>::to_vec));
        }
        rest.lo = arm.hi + u32::from(run.tokens[arm.hi as usize].is(","));
    }
    None
}

/// The text of each argument, as `concat!` would join them.
fn arguments(reader: Reader, call: &MacroCall) -> Option<Vec<String>> {
    reader.arguments(call)?.iter().map(text).collect()
}

fn text(expr: &Expr) -> Option<String> {
    match &expr.bare().kind {
        ExprKind::Neg(number) => text(number).map(|digits| format!("-{digits}")),
        ExprKind::Literal(Literal::Bool(value)) => Some(value.to_string()),
        ExprKind::Literal(Literal::Int(value, ..)) => Some(value.to_string()),
        ExprKind::Literal(Literal::Char(value)) => Some(value.to_string()),
        ExprKind::Literal(Literal::Str(value) | Literal::Float(value, _)) => Some(value.clone()),
        _ => None,
    }
}
