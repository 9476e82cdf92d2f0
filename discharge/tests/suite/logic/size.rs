//! Long and deep inputs, on a thread's ordinary stack.

use super::notation::Question;
use stipula_discharge::logic::{Decider, Node, Sort};

#[test]
fn three_hundred_branches_in_a_row() {
    let solvers = super::no_solver();
    let (mut question, mut x) = Question::read("|x: u32, y: u32, a: [u8]| [x <= 100, y <= 50, x]");
    let (mut decider, y) = (Decider::new(&solvers), question.more("y"));
    for round in 1..=300 {
        let [condition, limit] = [format!("a[{round}] > 7"), format!("100 + {round}")].map(|text| question.more(&text));
        let terms = &mut question.terms;
        let one = terms.int(1);
        let next = terms.add(x, one);
        let (fits, fits_tightly) = (terms.le(next, limit), terms.lt(next, limit));
        assert!(decider.follows(terms, &question.facts, fits), "round {round}");
        assert!(round % 50 > 0 || !decider.follows(terms, &question.facts, fits_tightly));
        question.facts.push(terms.implies(condition, fits));
        x = terms.ite(condition, next, if round % 3 == 0 { y } else { x });
    }
}

#[test]
fn terms_ten_thousand_deep() {
    let solvers = super::no_solver();
    let (mut question, mut x) = Question::read("|x: u8, a: [u8], p: bool| [x]");
    let [start, mut array, mut condition, limit] = ["x", "a", "p", "3"].map(|text| question.more(text));
    let (terms, mut sum) = (&mut question.terms, start);
    for _ in 0..10_000 {
        let (byte, flag) =
            (terms.constant("b", Sort::Int, Some((0.into(), 255.into()))), terms.constant("q", Sort::Bool, None));
        (sum, x, array) = (terms.add(sum, byte), terms.bit_xor(x, byte), terms.store(array, byte, x));
        let either = terms.or([condition, flag]);
        condition = terms.eq(either, flag);
    }
    let read = terms.select(array, sum);
    let small = terms.le(read, limit);
    let goal = terms.and([small, condition]);
    let mut decider = Decider::new(&solvers);
    assert_eq!(terms.bounds(sum).1, Some((255 * 10_001).into()));
    assert!(!decider.follows(terms, &[], goal) && !decider.follows(terms, &[small], condition));
    assert!(terms.show(goal).len() < 10_000 && decider.script(terms, &[], goal).len() < 10_000_000);
    assert_ne!(terms.substitute(goal, &[(start, limit)]), goal);
}

#[test]
fn a_long_sum_is_bounded_at_every_step() {
    let solvers = super::no_solver();
    let (mut question, mut sum) = Question::read("|x: u32, a: [u8]| [x <= 100, x]");
    let mut decider = Decider::new(&solvers);
    for index in 1..=1500 {
        let [element, limit] = [format!("a[{index}]"), format!("100 + 255 * {index}")].map(|text| question.more(&text));
        sum = question.terms.add(sum, element);
        let goal = question.terms.le(sum, limit);
        assert!(decider.follows(&mut question.terms, &question.facts, goal), "at {index}");
        question.facts.push(goal);
    }
    assert!(decider.steps() < 50_000);
}

#[test]
fn repeated_squaring_stays_small() {
    let (mut question, mut x) = Question::read("|x: u8| [x + 2]");
    let mut constant = question.more("3");
    for _ in 0..100 {
        (x, constant) = (question.terms.mul(x, x), question.terms.mul(constant, constant));
    }
    assert_eq!([x, constant].map(|term| question.terms.bounds(term)), [(); 2].map(|()| (Some(0.into()), None)));
}

#[test]
fn a_table_of_65536_entries() {
    let solvers = super::no_solver();
    let (mut question, index) = Question::read("|i: u16| [i]");
    let terms = &mut question.terms;
    let table = terms.make(Node::Table((0..65_536).map(|at| (at * 7 % 1000).into()).collect()));
    let (read, limit) = (terms.select(table, index), terms.int(999));
    let goals = [terms.le(read, limit), terms.lt(read, limit)];
    assert_eq!(goals.map(|goal| Decider::new(&solvers).follows(terms, &[], goal)), [true, false]);
}
