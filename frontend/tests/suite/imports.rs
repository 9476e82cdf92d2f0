//! Units that use other units.

use crate::{Output, accepted, module, settings};
use stipula_frontend::{Import, Settings};
use stipula_ir::{Body, Origin};

fn wanted(items: &str) -> Vec<String> {
    let outline = stipula_frontend::outline(&module(items), settings());
    outline.links.uses.iter().map(|(path, ..)| path.join("::")).collect()
}

fn import(name: &str, items: &str, imports: Vec<Import>) -> Import {
    Import {
        path: vec!["crate".to_owned(), name.to_owned()],
        input: module(items),
        hash: name.to_owned(),
        imports,
        ..Import::default()
    }
}

fn read_with(items: &str, imports: Vec<Import>) -> Output {
    accepted(crate::read_with(&module(items), Settings { imports, hash: "own".to_owned(), ..settings() }))
}

#[test]
fn the_modules_that_are_used_are_wanted() {
    assert_eq!(wanted("use crate::{Output, crc, unused}; fn f() { let crc = crc::sum(); crc; }"), ["crate::crc"]);
    assert_eq!(
        wanted("use super::a::{self, g, Kind::*}; use other::b::T; fn f(_: T) { g() }"),
        ["super::a", "other::b"]
    );
    assert_eq!(wanted("mod inner { use super::super::a; #[requires(a::ok())] fn f() {} }"), ["super::a"]);
    assert_eq!(wanted("use crate::a; fn f() { a::inner::g(); crate::b::h() }"), ["crate::a", "crate::b"]);
}

#[test]
fn nothing_else_is_wanted() {
    let items = "use super::*; use core::fmt; use crate::logging::note; use hal::Pin; struct S;
                 impl fmt::Debug for S { fn fmt(&self) { note() } } impl Pin for S {}
                 fn f<T: Copy + fmt::Debug>(_: T) -> u8 { T::MAX; u8::MAX } #[cfg(test)] fn t() { crate::other::g() }";
    assert_eq!(wanted(items), [""; 0]);
}

const BASE: &str = "pub const LEN: usize = 2 + 2; pub struct Frame(pub [u8; LEN]);
                    #[spec] pub fn small(x: u8) -> bool { x < LEN }
                    #[requires(small(x))] pub fn make(x: u8) -> Frame { Frame([helper(x); LEN]) }
                    fn helper(x: u8) -> u8 { x }
                    pub fn generic<T>(x: T) -> T { helper(1); x }";

#[test]
fn an_entry_is_imported_and_generic_code_is_compiled_here() {
    let items = "use crate::base::{self, LEN}; pub fn f() -> [u8; LEN] { base::generic(base::make(1)).0 }";
    let unit = read_with(items, vec![import("base", BASE, Vec::new())]).unit;
    let named = |name| unit.functions.iter().find(|function| function.path.last().unwrap().name == name).unwrap();
    assert!(matches!(&named("make").body, Body::Imported { hash } if hash == "base"));
    assert_eq!(unit.text(named("make").checks[0].pos), "small(x)");
    assert!(["generic", "helper"].into_iter().all(|name| matches!(named(name).body, Body::Code(_))));
}

#[test]
fn a_unit_reached_twice_has_one_set_of_types() {
    let base = || import("base", BASE, Vec::new());
    let middle = import("middle", "use crate::base; pub fn pass(frame: base::Frame) {}", vec![base()]);
    let unit =
        read_with("use crate::{Output, base, middle}; fn f() { middle::pass(base::make(0)) }", vec![middle, base()])
            .unit;
    assert_eq!((unit.sources.len(), unit.adts.len()), (3, 1));
}

#[test]
fn units_may_use_each_other() {
    let own = "use crate::other; pub struct S; pub fn f() { other::g(S) }";
    let other = import("other", "use crate::own; pub fn g(_: own::S) {}", vec![import("own", own, Vec::new())]);
    let unit = read_with(own, vec![other]).unit;
    assert!(matches!(unit.adts.as_slice(), [only] if only.origin == Origin::Unit(0)));
}
