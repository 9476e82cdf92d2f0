//! Large input is ordinary; input past a limit gets one error that names the limit. Neither overflows the stack that
//! rustc gives a macro.

use crate::{accepted, read};

const RUSTC_STACK: usize = 8 << 20;

fn on_rustc_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(RUSTC_STACK).spawn(test).unwrap().join().unwrap();
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn nested(open: &str, inner: &str, close: &str, count: usize) -> String {
    format!("{}{inner}{}", open.repeat(count), close.repeat(count))
}

fn body(value: String) -> String {
    format!("pub fn f(x: i32) -> i32 {{ {value} }}")
}

type Shape = fn(usize) -> String;

/// Each shape, with a size that is within the limits.
const SHAPES: [(Shape, usize); 14] = [
    (|n| body(nested("(", "x", ")", n)), 90),
    (|n| body(nested("{", "x", "}", n)), 90),
    (|n| body(nested("f(", "x", ")", n)), 90),
    (|n| body(nested("-", "x", "", n)), 90),
    (|n| body(nested("return ", "x", "", n)), 90),
    (|n| body(nested("if x > 0 { ", "x", " } else { 0 }", n)), 45),
    (|n| body(nested("", "x", " ^ x", n)), 500),
    (|n| body(nested("", "x", ".max(1)", n)), 250),
    (|n| body(nested("", "x", " as i32", n)), 500),
    (|n| body(nested("if x == 1 && x < 2 { 1 } else ", "{ 0 }", "", n)), 500),
    (|n| format!("#[requires({})] fn f(x: bool) {{}}", nested("x ==> ", "x", "", n)), 90),
    (|n| format!("#[requires({})] fn f(x: u8) {{}}", nested("x > 0 && ", "true", "", n)), 240),
    (|n| format!("fn f(_: {}) {{}}", nested("Result<u8, ", "u8", ">", n)), 40),
    (|n| nested("mod a {", "", "}", n), 90),
];

#[test]
fn within_the_limits_all_is_accepted() {
    on_rustc_stack(|| SHAPES.iter().for_each(|(shape, size)| drop(accepted(read(&shape(*size))))));
}

#[track_caller]
fn past_a_limit(items: &str) {
    let errors = read(items).diagnostics;
    let names_it = errors.iter().all(|error| error.code == "limit" && error.message.contains("the limit of"));
    assert!(!errors.is_empty() && names_it, "{:?}: {}", errors.first(), &items[..items.len().min(80)]);
}

#[test]
fn long_and_deep_syntax_is_refused() {
    on_rustc_stack(|| {
        SHAPES.iter().for_each(|(shape, _)| past_a_limit(&shape(3000)));
        past_a_limit(&body(nested("|a, b| ", "x", "", 3000)));
        past_a_limit(&body(nested("x = ", "x", "", 3000)));
        past_a_limit(&format!("#[requires(x < {})] fn f(x: u8) {{}}", "9".repeat(400)));
    });
}

#[test]
fn what_grows_without_end_is_refused() {
    on_rustc_stack(|| {
        past_a_limit("fn grow<T>(x: T) { grow([x]) } fn f() { grow(0) }");
        past_a_limit("fn grow<T: Copy>(x: T) { grow((x, x)) } fn f() { grow(0) }");
        past_a_limit("struct Grow<T>(Vec<Grow<[T; 1]>>); fn f(_: Grow<u8>) {}");
        past_a_limit(&format!("fn f(x: u8) {{ {} }}", "let x = (x, x);".repeat(60)));
        past_a_limit(&(each(40, |i| format!("struct S{i}(S{0}, S{0});", i + 1)) + "struct S40(u8);"));
        past_a_limit(&(each(40, |i| format!("type T{i} = (T{0}, T{0});", i + 1)) + "type T40 = u8; fn f(_: T0) {}"));
        past_a_limit("fn f(_: &[u64; 1 << 62]) {}");
    });
}

#[test]
fn large_units_are_ordinary() {
    on_rustc_stack(|| {
        accepted(read(&each(2000, |i| format!("#[requires(x < 9)] pub fn f{i}(x: u8) -> u8 {{ x + 1 }}\n"))));
        accepted(read(&format!("pub static T: [u16; 65536] = [{}];", each(65536, |i| format!("{i},")))));
        accepted(read(&body(format!("match x {{ {} _ => 0 }}", each(1000, |i| format!("{i} => x + {i},"))))));
        accepted(read(&body(each(1000, |i| format!("let x = if x > {i} {{ x - 1 }} else {{ x }};")) + "x")));
        accepted(read(&(each(300, |i| format!("const C{}: u32 = C{i} + 1;", i + 1)) + "const C0: u32 = 0;")));
    });
}
