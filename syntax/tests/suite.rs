//! Source text through the parser and back: what rustc would get once `cfg` is settled and macros are expanded.

use std::cell::{Cell, RefCell};
use stipula_ir::{Diagnostic, Edition};
use stipula_syntax::ast::{Item, ItemKind, Path};
use stipula_syntax::parse::{Contracts, Host, Reader};
use stipula_syntax::*;

#[derive(Default)]
struct Log {
    errors: RefCell<Vec<Diagnostic>>,
    edits: RefCell<Edits>,
    spent: Cell<usize>,
}

impl Host for Log {
    fn report(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }
    fn edit(&self, span: Span, purpose: Purpose, text: String) {
        self.edits.borrow_mut().rewrite(span, purpose, text);
    }
    fn assume(&self, _: Span, _: bool) {}
    fn find_macro(&self, path: &Path) -> Option<Found> {
        Builtin::named(path.last_name()).map(Found::Builtin)
    }
    fn include(&self, _: Span, path: &str) -> Result<(Vec<u8>, u32), String> {
        Ok((path.into(), 0))
    }
    fn variable(&self, name: &str) -> Option<String> {
        Some(name.to_owned())
    }
    fn file_name(&self, _: u32) -> String {
        "a.rs".to_owned()
    }
    fn spend(&self, tokens: usize) -> bool {
        self.spent.replace(self.spent.get() + tokens) < 10_000_000
    }
}

fn read_all(reader: Reader, item: &Item) {
    match &item.kind {
        ItemKind::Fn(function) => drop(function.body.as_ref().map(|body| reader.body(body))),
        ItemKind::Impl(block) => block.items.iter().for_each(|item| read_all(reader, item)),
        ItemKind::Trait { items, .. } => items.iter().for_each(|item| read_all(reader, item)),
        ItemKind::Mod(Some(span), scope) => read_items(reader, *span, scope),
        _ => {}
    }
}

fn read_items(reader: Reader, span: Span, scope: &MacroScope) {
    reader.items(span, scope, &mut |item| {
        read_all(reader, &item);
        None
    });
}

/// The text that rustc gets, without its spaces, or the errors.
fn read_as(text: &str, edition: Edition) -> Result<String, Vec<String>> {
    let describe = |error: &Diagnostic| format!("{}:{} {}", error.pos.line, error.pos.column, error.message);
    let (tokens, log) = (Tokens::default(), Log::default());
    let cfg = stipula_ir::parse_cfg("unix\nfeature=\"std\"");
    let reader = Reader { tokens: &tokens, cfg: &cfg, contracts: Contracts::Bare, home: (0, "crate"), host: &log };
    let whole = tokens.add(lex(text, 0, edition).map_err(|error| vec![describe(&error)])?, None);
    if let Some((_, rest)) = reader.inner_attributes(whole, &MacroScope::default()) {
        read_items(reader, rest, &MacroScope::default());
    }
    let errors: Vec<String> = log.errors.borrow().iter().map(describe).collect();
    let printed = log.edits.borrow().apply(&tokens.runs(), &whole.to_string(), false);
    if errors.is_empty() { Ok(printed.iter().map(Token::spelling).collect()) } else { Err(errors) }
}

#[track_caller]
fn gives(text: &str, end: &str) {
    let printed = read_as(text, Edition::E2024).unwrap();
    assert!(printed.ends_with(&end.replace(' ', "")), "{printed}");
}

#[track_caller]
fn fails(text: &str, error: &str) {
    let errors = stipula_ir::on_large_stack(|| read_as(text, Edition::E2024)).unwrap_err();
    assert!(errors.len() == 1 && errors[0].contains(error), "{errors:?}");
}

#[test]
fn a_fragment_stays_one_thing() {
    gives("macro_rules! m { ($e:expr) => { 8 * $e } } const A: u8 = m!(1 + 1);", "const A: u8 = (8 * (1 + 1));");
    gives("macro_rules! m { ($e:expr) => { $e() } } fn f() { m!(s.g); }", "fn f() { (s.g)(); }");
    gives("macro_rules! m { ($p:pat) => { x @ $p } } fn f(m!(A | B): E) {}", "fn f((x @ (A | B)): E) {}");
    gives("macro_rules! m { ($l:literal) => { $l..=5 } } fn f() { let m!(-1) = 0; }", "{ let (-1..=5) = 0; }");
}

#[test]
fn repetitions_nest_and_give_back_a_last_separator() {
    let sum = "macro_rules! m { ($([$($x:tt)*]),* $(,)?) => { [$(0 $(+ $x)*),*] } }";
    gives(&format!("{sum} const A: T = m!([1 2], [], [3],);"), "= [0 + 1 + 2, 0, 0 + 3];");
    gives("macro_rules! m { ($a:tt $b:tt) => { 1 $b 2 } } const A: T = m!(=> <=);", "= (1 <= 2);");
}

#[test]
fn a_macro_gives_statements_and_items() {
    gives(
        "macro_rules! m { ($s:stmt) => { $s g() } } fn f() { m!(let x = 1); m! { h() } }",
        "{ let x = 1; g(); h(); g() }",
    );
    gives(
        "macro_rules! m { ($v:vis $n:ident) => { $v fn $n() {} } } m!(pub(crate) f); m!(g);",
        "pub(crate) fn f() {} fn g() {}",
    );
    gives("macro_rules! a { () => { macro_rules! b { () => { 1 } } } } a!(); const A: u8 = b!();", "const A: u8 = 1;");
}

#[test]
fn cfg_is_settled_wherever_it_stands() {
    gives("struct S { #[cfg(windows)] a: u8, #[cfg(feature = \"std\")] b: u8 }", "struct S { b: u8 }");
    gives(
        "fn f() { #[cfg(not(unix))] g(); match [#[cfg(false)] 1, 2] { #[cfg(a)] _ => {} _ => {} } }",
        "fn f() { match [2] { _ => {} } }",
    );
    gives("#[cfg_attr(all(), inline, requires(true))] #[cfg_attr(any(), cold)] fn f() {}", "#[inline] fn f() {}");
    gives("@requires(a ==> b) @spec fn f() {}", "fn f() {}");
}

#[test]
fn the_standard_macros_give_literals() {
    gives("const A: T = concat!(1, '-', stringify!(a+b), true, -2.5);", "= \"1-a+btrue-2.5\";");
    gives("const A: T = (include_bytes!(\"é\"), line!());", "= (b\"\\xc3\\xa9\", 1u32);");
}

#[test]
fn older_editions_have_fewer_keywords() {
    let old = "trait T { fn f(u8, &str); } fn async(dyn: Box<T + Send>) { let await = try!(dyn); }";
    assert!(read_as(old, Edition::E2015).is_ok() && read_as(old, Edition::E2018).is_err());
}

#[test]
fn a_mistake_is_reported_where_it_is_and_costs_one_item() {
    fails("fn f() {\n let x = ; } fn g() {}", "2:10 expected an expression");
    fails("struct S(u8) fn g() {} fn h() {}", "1:14 expected `;`");
    fails("\u{feff}fn é() {\r\n \"a }", "2:2 this literal is not closed");
    fails("macro_rules! m { (a) => {} } m!(b);", "no rule of `m!`");
}

#[test]
fn what_has_no_end_meets_a_limit() {
    fails("macro_rules! m { () => { m!(); } } m!();", "limit of 128");
    fails("macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); } } m!(a);", "more tokens than the limit");
    fails(&format!("const A: T = {}1{};", "(".repeat(200), ")".repeat(200)), "limit of 96");
    fails(&format!("const A: T = 1{};", " + 1".repeat(600)), "limit of 512");
}

#[test]
fn tokens_come_back_from_their_encoding() {
    let tokens = lex("fn r#f<'a>(x: &'a str) { \"é:\n\" >>= 1.5e-3 }", 3, Edition::E2021).unwrap();
    assert_eq!(decode(&encode(&tokens), 3, Edition::E2021), Some(tokens));
}

/// `STIPULA_SOURCES` may name a file that lists more sources, one on each line.
#[test]
fn real_sources_parse() {
    let list = std::env::var("STIPULA_SOURCES").map(|list| std::fs::read_to_string(list).unwrap());
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/src/parse/expr.rs");
    let problem = |path: &str| {
        let text = std::fs::read_to_string(path).ok()?;
        let errors = [2024, 2021, 2015].into_iter().map(Edition).map(|edition| read_as(&text, edition).err());
        errors.collect::<Option<Vec<_>>>().map(|errors| format!("{path}:{}", errors[1][0]))
    };
    let paths = list.as_deref().unwrap_or(own).lines();
    let problems: Vec<String> = stipula_ir::on_large_stack(|| paths.filter_map(problem).collect());
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
