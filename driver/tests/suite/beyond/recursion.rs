//! Types that contain themselves.

use super::*;

#[test]
fn two_reads_of_one_node_agree_at_any_depth() {
    twins("pub fn f(n: &Node, i: usize) -> u8 { if i «< ~ <=» n.next.len() { node(&n.next[i]).value } else { 0 } }");
    twins(
        "pub fn f(n: &Node) -> u8 {
             if n.next.len() < 2 || node(&n.next[0]).next.is_empty() { return 0; }
             let far = node(&node(&n.next[«0 ~ 1»]).next[0]);
             if far.value > 0 { 9 / «far.value ~ n.value» } else { 0 }
         }",
    );
}

#[test]
fn what_a_function_builds_or_writes_is_known() {
    twins(
        "pub fn f(on: bool) -> u8 {
             let mut n = Node { value: 0, next: Vec::new() };
             n.next.push(link(Node { value: «1 ~ 0», next: Vec::new() }));
             if on { node_mut(&mut n.next[0]).value = «2 ~ 0»; }
             9 / node(&n.next[«0 ~ 1»]).value
         }",
    );
}

#[test]
fn a_shared_cursor_may_be_at_any_node() {
    twins(
        "#[requires(list.value > 0)]
         pub fn f(list: &Node) -> u8 {
             let mut at = list;
             while «!at.next.is_empty() ~ at.value > 0» { at = node(&at.next[0]); }
             9 / «list ~ at».value
         }",
    );
}

#[test]
fn a_mutable_cursor_may_have_written_to_any_node() {
    for (read, other) in [("list.value", "kept"), ("node(&list.next[0]).value", "kept")] {
        twins(&format!(
            "pub fn f(list: &mut Node) -> u8 {{
                 if list.next.is_empty() || {read} == 0 {{ return 0; }}
                 let kept = {read};
                 let mut at = &mut *list;
                 while !at.next.is_empty() {{ at = node_mut(&mut at.next[0]); }}
                 at.value = 0;
                 if list.next.is_empty() {{ 0 }} else {{ 9 / «{other} ~ {read}» }}
             }}"
        ));
    }
    twins(
        "pub fn f(list: &mut Node) -> u8 {
             if list.next.is_empty() { return 0; }
             let mut at = &mut *list;
             for _ in 0..3 { «let n = at.value; ~ at.next.clear();» if at.next.is_empty() { break; } at = node_mut(&mut at.next[0]); }
             node(&list.next[0]).value
         }",
    );
}

#[test]
fn a_call_may_change_all_that_a_node_reaches() {
    twins(
        "pub fn outside_read(n: &Node) {} pub fn outside_write(n: &mut Node) {}
         pub fn f(n: &mut Node) -> u8 { if n.next.is_empty() { return 0; } «outside_read ~ outside_write»(n); node(&n.next[0]).value }",
    );
}

#[test]
fn a_type_may_reach_itself_through_mutable_borrows() {
    twins(
        "pub fn outside_g(n: &mut Node) {}
         pub fn f(n: &mut Node) -> u8 { let x = n.value; outside_g(n); if x > 0 { 9 / «x ~ n.value» } else { 0 } }",
    );
    let items = "pub struct Chain<'a> { pub slot: &'a mut u8, pub up: Option<&'a mut Marker> } pub struct Marker(u8);
        pub fn outside_g(chain: &mut Chain) {}
        pub fn f(up: Option<&mut Marker>) -> u8 { let mut x = 1; outside_g(&mut Chain { slot: &mut x, up }); 9 / x }";
    let mut unit = patched(items);
    let index = |name: &str| unit.adts.iter().position(|adt| adt.path.last().unwrap().name == name).unwrap();
    let (chain, marker) = (index("Chain"), index("Marker"));
    unit.adts[marker].variants[0].fields[0].ty = stipula_driver::ir::Ty::Adt(stipula_driver::ir::AdtId(chain));
    assert_eq!(obligation(&finish(unit), "f", "division")["status"], "runtime");
}

#[test]
fn the_evaluator_builds_walks_and_frees_a_long_list() {
    let items = "pub fn f() -> u32 {
        let mut list = Node { value: 1, next: Vec::new() };
        for _ in 0..100_000 { let mut next = Vec::new(); next.push(link(list)); list = Node { value: 2, next }; }
        let mut sum = 0;
        while let Some(rest) = list.next.pop() { sum += list.value as u32; list = unlink(rest); if sum == 20 { break; } }
        sum
    }";
    assert_eq!(run(items, &[]), Ok("20".into()));
}

#[test]
fn a_counterexample_may_be_a_tree() {
    let found = open("pub fn f(n: &Node) -> u8 { if n.next.is_empty() { 0 } else { 9 / node(&n.next[0]).value } }");
    assert!(found[0].contains("next: [Node { value: 0, next: [] }]"), "{found:?}");
}

#[test]
fn a_type_that_holds_itself_directly_is_a_fault() {
    let mut unit = patched("");
    let id = unit.adts.iter().position(|adt| adt.path.last().unwrap().name == "Node").unwrap();
    unit.adts[id].variants[0].fields[1].ty = stipula_driver::ir::Ty::Adt(stipula_driver::ir::AdtId(id));
    assert_eq!(unit.validate(), ["`Node` contains itself, and not in a `Vec`"]);
}
