//! Memory that can change behind `&`.

use super::*;

#[test]
fn a_plain_cell_keeps_its_content_until_something_could_change_it() {
    let outside = "pub fn outside_g() {} fn peek(c: &Cell) -> u8 { load(c) }";
    for body in [
        "if load(a) < 255 { store(a, «load(a) ~ load(b)» + 1); }",
        "store(a, 1); «load(b) ~ store(b, 0)»; let q = 9 / load(a);",
        "store(a, 1); «peek(b) ~ outside_g()»; let q = 9 / peek(a);",
        "store(a, 1); «load(b) ~ atomic_load(b)»; let q = 9 / load(a);",
        "if on { store(a, 1); } else { store(a, «2 ~ 0»); } let q = 9 / load(a);",
        "if on { store(a, 1); } else { store(«a ~ b», 1); } let q = 9 / load(a);",
        "store(a, 1); let q = 9 / swap(a, «2 ~ 0»); let r = 9 / load(a);",
        "store(a, 1); for _ in 0..9 { «store(a, 1); ~ » let q = 9 / load(a); store(a, 0); }",
        "store(a, 1); let q = 9 / «load ~ atomic_load»(a);",
        "«store(a, 1); let q = 9 / load(a) ~ volatile_store(a, 1); let q = 9 / volatile_load(a)»;",
        "store(&all[0], 1); let q = 9 / load(&all[«0 ~ 1»]);",
    ] {
        twins(&format!("{outside} pub fn f(a: &Cell, b: &Cell, all: &[Cell; 2], on: bool) {{ {body} }}"));
    }
}

#[test]
fn nothing_is_kept_where_a_cell_is_replaced_or_a_drop_could_run() {
    twins("pub fn f(c: &mut Cell) -> u8 { store(c, 1); «load(c); ~ *get_mut(c) = 0;» 9 / load(c) }");
    twins("pub fn f(c: &mut Cell) -> u8 { store(c, 1); «load(c); ~ *c = Cell(0);» 9 / load(c) }");
    twins("pub fn f(c: &Cell, t: «&T ~ T») -> u8 { store(c, 1); { let dropped = t; } 9 / load(c) }");
}

#[test]
fn what_lies_beside_a_cell_stays_known() {
    twins(
        "pub struct Port { pub data: Cell, pub scale: u8 } pub fn outside_g(port: &Port) {}
         #[requires(port.scale > 0)] pub fn f(port: &Port) -> u8 { outside_g(port); 9 / «port.scale ~ load(&port.data)» }",
    );
}

#[test]
fn the_evaluator_runs_plain_cells_and_atomics() {
    let value = |body: &str| run(&format!("pub fn f() -> (u8, u8, bool) {{ let mut c = Cell(250); {body} }}"), &[]);
    assert_eq!(value("let (a, b) = (&c, &c); store(a, 1); (swap(b, 2), load(a), true)").unwrap(), "(1, 2, true)");
    assert_eq!(value("(atomic_add(&c, 10), atomic_load(&c), true)").unwrap(), "(250, 4, true)");
    assert_eq!(value("(atomic_nand(&c, 15), load(&c), true)").unwrap(), "(250, 245, true)");
    assert_eq!(value("let (old, did) = atomic_exchange(&c, 250, 1); (old, load(&c), did)").unwrap(), "(250, 1, true)");
    assert_eq!(value("let (old, did) = atomic_exchange(&c, 3, 1); (old, load(&c), did)").unwrap(), "(250, 250, false)");
    assert_eq!(value("*get_mut(&mut c) = 7; (load(&c), 0, true)").unwrap(), "(7, 0, true)");
    assert_eq!(value("(volatile_load(&c), 0, true)"), Err(Stop::Unsupported));
}

#[test]
fn a_counterexample_may_hold_a_cell() {
    assert!(open("pub fn f(c: &Cell) -> u8 { 9 / load(c) }")[0].contains("c = Cell::new(0)"));
}
