//! The evaluator on whole functions and clauses, and how its values are shown. Operators have tests of their own.

use crate::support::*;
use stipula_driver::ir::eval::{self, Stop};
use stipula_driver::ir::{Body, Expr, ExprKind, Stmt, StmtKind, Unit, Value};

fn int(value: i64) -> Value {
    Value::Int(value.into())
}

fn slice(values: &[i64]) -> Value {
    Value::Ref(Box::new(Value::Seq(values.iter().copied().map(int).collect())))
}

/// The result as Rust would show it, or the kind and text of the check that failed.
fn run(unit: &Unit, name: &str, args: &[Value]) -> String {
    let id = function(unit, name);
    match eval::call(unit, id, args, 1_000_000) {
        Ok(value) => unit.show_value(&value, unit.functions[id.0].return_type()),
        Err(Stop::Trap(function, check)) => {
            let info = &unit.functions[function.0].checks[check.0];
            format!("{} fails: {}", info.kind.name(), info.text)
        }
        Err(stop) => format!("{stop:?}"),
    }
}

#[test]
fn copies_are_apart_and_borrows_are_not() {
    let unit = lower(
        "pub struct Grid { cells: [[u8; 2]; 2], hits: u8 }
        fn pick<'a>(first: bool, a: &'a mut u8, b: &'a mut u8) -> &'a mut u8 { if first { a } else { b } }
        pub fn grids() -> (Grid, [[u8; 2]; 2]) {
            let mut grid = Grid { cells: [[0; 2]; 2], hits: 0 };
            let before = grid.cells;
            *pick(true, &mut grid.cells[1][0], &mut grid.hits) = 7;
            *pick(false, &mut grid.cells[1][0], &mut grid.hits) += 1;
            (grid, before)
        }
        pub fn windows() -> [u8; 6] {
            let mut all = [1, 2, 3, 4, 5, 6];
            let (left, right) = all[1..].split_at_mut(2);
            right[1..].swap(0, 1);
            let pair: &mut [u8; 2] = left.try_into().unwrap();
            *pair = [pair[1], right[0]];
            all
        }
        pub fn vecs() -> Vec<Vec<u8>> {
            let mut rows = vec![vec![1]; 2];
            rows[0].push(2);
            let copy = rows[0].clone();
            rows[0].pop();
            rows.push(copy);
            rows
        }",
    );
    assert_eq!(run(&unit, "grids", &[]), "(Grid { cells: [[0, 0], [7, 0]], hits: 1 }, [[0, 0], [0, 0]])");
    assert_eq!(run(&unit, "windows", &[]), "[1, 3, 4, 4, 6, 5]");
    assert_eq!(run(&unit, "vecs", &[]), "[[1], [1], [1, 2]]");
}

#[test]
fn loops_count_to_the_ends_of_their_types() {
    let unit = lower(
        "pub fn counts() -> Vec<u8> {
            let mut seen = Vec::new();
            for i in 254..=255 { seen.push(i); }
            for i in (0..7).rev().step_by(3) { seen.push(i); }
            for i in 5..5 { seen.push(i); }
            'rows: for i in 1..9 { for j in 0..9 { if j == i { continue 'rows; } if i == 3 { break 'rows; } seen.push(j); } }
            let last = loop { break 9; };
            seen.push(last);
            seen
        }",
    );
    assert_eq!(run(&unit, "counts", &[]), "[254, 255, 6, 3, 0, 0, 0, 1, 9]");
}

#[test]
fn loop_clauses_are_due_where_the_language_says() {
    let unit = lower(
        "pub fn past_the_end(n: u8) { #[invariant(i <= 255)] for i in 250..=n {} }
        pub fn at_break(mut n: u8) { #[invariant(n > 0)] loop { n -= 1; if n == 0 { break; } } }
        pub fn at_continue(mut n: u8) { #[invariant(n > 0)] while n < 9 { n -= 1; continue; } }
        pub fn measure(mut n: i8, step: i8) { #[decreases(n)] while n > -2 { n -= step; } }
        #[decreases(n)] pub fn recursion(n: i8, step: i8) { if n > 0 { recursion(n - step, step) } }",
    );
    assert_eq!(run(&unit, "past_the_end", &[int(254)]), "()");
    assert_eq!(run(&unit, "past_the_end", &[int(255)]), "invariant fails: i <= 255");
    assert_eq!(run(&unit, "at_break", &[int(2)]), "()");
    assert_eq!(run(&unit, "at_continue", &[int(2)]), "invariant fails: n > 0");
    for (name, step, holds) in [
        ("measure", 2, true),
        ("measure", 0, false),
        ("measure", 1, false),
        ("recursion", 2, true),
        ("recursion", 0, false),
        ("recursion", 3, false),
    ] {
        let outcome = run(&unit, name, &[int(4), int(step)]);
        assert!(outcome.starts_with(if holds { "()" } else { "decreases fails" }), "{name} by {step}: {outcome}");
    }
}

#[test]
fn clauses_have_their_exact_meaning() {
    let holds = |clause: &str| {
        let unit = lower(&format!(
            "#[spec] #[decreases(n)] fn sum(a: &[i32], n: usize) -> int {{ if n == 0 {{ 0 }} else {{ sum(a, n - 1) + a[n - 1] }} }}
            const MIX: [i32; 4] = [0, -4, 3, 3];
            pub fn f(a: &[i32], big: u64, minus: i8) {{ claim!({clause}); }}"
        ));
        let outcome = run(&unit, "f", &[slice(&[3, 0, -4]), Value::Int(u64::MAX.into()), int(-7)]);
        assert!(outcome == "()" || outcome.starts_with("assert fails"), "{clause}: {outcome}");
        outcome == "()"
    };
    for clause in [
        "big * big * big / big == big * big && big + 1 > big && minus < big",
        "minus / 2 == -3 && minus % 2 == -1 && minus >> 1 == -4 && minus & 0xff == 249",
        "(big << 70) >> 70 == big && big.pow(3) > big * big && (big + 2) as u8 == 1 && (minus - 200).abs() == 207",
        "forall(|i: usize, j: usize| i < j && j < a.len() ==> a[i] > a[j])",
        "exists(|i: usize| i < a.len() && a[i] == 0) && !a.iter().any(|&x| x == 1)",
        "forall(|i: u8| i > minus && i < 1000 ==> i <= 255 && i >= 0)",
        "a.len() > 5 ==> a[5] == 0",
        "sum(a, 3) == -1 && permutation(a, &MIX[..3]) && !permutation(a, &MIX[1..]) && !permutation(a, &MIX[..2])",
    ] {
        assert!(holds(clause), "{clause}");
    }
    for clause in [
        "big + 1 == 0",
        "!(a[3] == 0)",
        "!(1 / a[1] == 0)",
        "sum(a, 4) == 0 || true",
        "exists(|i: usize| i <= a.len() && a[i] == 3)",
        "forall(|i: usize| i < a.len() ==> a[i] >= 0)",
    ] {
        assert!(!holds(clause), "{clause}");
    }
}

#[test]
fn old_keeps_what_a_parameter_pointed_to() {
    let unit = lower(
        "#[ensures(a[0] == old(a)[1] && result == n + 1)] #[ensures(permutation(a, old(a)))]
        pub fn turn(a: &mut [u8], mut n: u8) -> u8 { a.swap(0, 1); a[2] += n; n += 1; n }
        #[ensures(*pair.0 == old(*pair.0) + 1)] fn bump(pair: (&mut u8, u8)) { *pair.0 += pair.1; }
        pub fn nested(by: u8) -> u8 { let mut x = 1; bump((&mut x, by)); x }",
    );
    assert_eq!(run(&unit, "turn", &[slice(&[1, 2, 3]), int(0)]), "1");
    assert_eq!(run(&unit, "turn", &[slice(&[1, 2, 3]), int(1)]), "ensures fails: permutation(a, old(a))");
    assert_eq!(run(&unit, "nested", &[int(1)]), "2");
    assert!(run(&unit, "nested", &[int(2)]).starts_with("ensures fails"));
}

#[test]
fn each_way_into_a_function_checks_its_requires() {
    let unit = lower(
        "#[requires(x > 0)] pub fn less(x: u8) -> u8 { x - 1 }
        pub fn direct(x: u8) -> u8 { less(x) }
        pub fn pointer(x: u8) -> u8 { let f: fn(u8) -> u8 = less; f(x) }
        #[requires(forall(|k: int| k != x))] fn unbounded(x: u8) {}
        pub fn passed_over(x: u8) -> u8 { claim!(forall(|k: int| k != x)); x }",
    );
    assert_eq!(run(&unit, "less", &[int(0)]), "requires fails: x > 0");
    assert_eq!(run(&unit, "direct", &[int(0)]), "call_site fails: x > 0");
    assert_eq!(run(&unit, "pointer", &[int(0)]), "requires fails: x > 0");
    assert_eq!(run(&unit, "pointer", &[int(3)]), "2");
    assert_eq!(run(&unit, "unbounded", &[int(0)]), "Unsupported");
    assert_eq!(run(&unit, "passed_over", &[int(4)]), "4");
}

#[test]
fn a_run_is_bounded_in_steps_memory_and_depth() {
    let unit = lower(
        r#"unsafe extern "C" { safe fn outside(); }
        pub fn foreign() { outside() }
        pub fn endless() { loop {} }
        pub fn depth(n: u32) -> u32 { if n == 0 { 0 } else { depth(n - 1) + 1 } }
        pub fn array() -> u8 { let a = [0u8; 1 << 40]; a[5] }
        pub fn nested() -> [[[u8; 4096]; 4096]; 4096] { [[[0; 4096]; 4096]; 4096] }
        pub fn vector(n: usize) -> usize { vec![0u8; n].len() }
        pub fn number(n: u8) { claim!((n as int).pow(60000).pow(60000) > 0); }"#,
    );
    assert_eq!(run(&unit, "foreign", &[]), "Unsupported");
    assert_eq!(run(&unit, "depth", &[int(2000)]), "2000");
    let runs = [
        ("endless", vec![]),
        ("depth", vec![int(1 << 30)]),
        ("array", vec![]),
        ("nested", vec![]),
        ("vector", vec![int(1 << 50)]),
        ("number", vec![int(3)]),
    ];
    for (name, args) in runs {
        assert_eq!(run(&unit, name, &args), "OutOfFuel", "{name}");
    }
    for args in [vec![], vec![Value::Bool(true)], vec![slice(&[1])], vec![int(1), int(2)]] {
        assert_eq!(run(&unit, "depth", &args), "Unsupported");
    }
}

#[test]
fn values_are_shown_as_rust_shows_them() {
    let unit = lower(
        r#"pub enum Shape { Dot, Line(u8, i8), Box { wide: bool } }
        pub struct Unit;
        pub fn shapes() -> ([Shape; 3], Unit, (u8,)) { ([Shape::Dot, Shape::Line(1, -1), Shape::Box { wide: true }], Unit, (1,)) }
        pub fn plain() -> (char, &'static str, f32, Option<u8>, Result<(), u8>, [u8; 9]) { ('\n', "a\"é", 0.1, None, Err(2), [0; 9]) }
        pub fn long() -> [u8; 70] { let mut a = [0; 70]; a[0] = 1; a }
        pub fn pointer() -> fn() -> [u8; 70] { long }"#,
    );
    assert_eq!(run(&unit, "shapes", &[]), "([Shape::Dot, Shape::Line(1, -1), Shape::Box { wide: true }], Unit, (1,))");
    assert_eq!(run(&unit, "plain", &[]), r#"('\n', "a\"é", 0.1, None, Err(2), [0; 9])"#);
    assert!(run(&unit, "long", &[]).ends_with("0, 0, .. 6 more]"));
    assert_eq!(run(&unit, "pointer", &[]), "m::long");
}

#[test]
fn expressions_are_shown_as_they_were_written() {
    for clause in [
        "(x + 1) * (x - (x - 2)) < a.len()",
        "x & 0xf == a[x / 2] || !(x < 3 || on) && on",
        "(x as u16) < -x",
        "(0..a.len()).any(|i| a[i] == b'a')",
        "x.min(3) == a[0].wrapping_add(x)",
    ] {
        let unit = lower(&format!("#[requires({clause})] pub fn f(a: &[u8], x: u8, on: bool) {{}}"));
        let f = &unit.functions[function(&unit, "f").0];
        assert_eq!(unit.show_expr(f, &f.requires[0].condition), clause);
    }
}

#[test]
fn a_dump_shows_each_statement_and_check() {
    let unit = lower("pub fn sum(a: &[u8]) -> u8 { let mut s = 0; for i in 0..a.len() { if i > 1 { s ^= a[i]; } } s }");
    expect_test::expect![[r#"
        fn m::sum(a#0: &[u8]) -> result#1: u8 // Entry
            let s#2: u8 = 0
            loop '0
                for i#3: usize (next i#4) in 0..a#0.len() by +1
                    if i#3 > 1
                        check 0 bounds: i#3 < a#0.len()
                        s#2 = s#2 ^ a#0[i#3]
            return s#2
    "#]]
    .assert_eq(&unit.dump(function(&unit, "sum")));
}

#[test]
fn the_validator_finds_what_a_pass_could_break() {
    let unit = lower("pub fn f(a: &[u8], i: usize) -> u8 { let x = a[i]; x }");
    let broken = |change: &dyn Fn(&mut Vec<Stmt>)| {
        let mut unit = unit.clone();
        let Body::Code(block) = &mut unit.functions[0].body else { panic!() };
        change(block);
        unit.validate().join("\n")
    };
    assert!(broken(&|block| _ = block.remove(0)).contains("the check of `a[i]` occurs nowhere"));
    assert!(broken(&|block| block.insert(0, block[0].clone())).contains("occurs twice"));
    assert!(broken(&|block| _ = block.remove(1)).contains("`x`, a `u8`, is not in scope"));
    assert!(broken(&|block| block.insert(1, block[1].clone())).contains("`x` is declared twice"));
    assert!(broken(&|block| _ = block.pop()).contains("run off its end"));
    assert!(broken(&|block| block[2].kind = StmtKind::Break(Default::default())).contains("outside its label"));
    let (f, returned) = (&unit.functions[0], |value| {
        move |block: &mut Vec<Stmt>| block[2].kind = StmtKind::Return(Clone::clone(&value))
    });
    let index = f.var(f.params[1]);
    assert!(broken(&returned(index.clone())).contains("stands where a `u8` is due"));
    assert!(broken(&returned(index.negated())).contains("is ill typed over (usize)"));
    let old = Expr::new(ExprKind::Old(f.params[1]), index.ty.clone());
    assert!(broken(&returned(old)).contains("outside a clause"));
}
