//! Both encodings, through the solver.

use super::*;
use crate::logic::range::Range;
use crate::logic::smt::{self, Encoding};
use crate::solver::{Outcome, Query, Reply, SolverOptions, Solvers};
use stipula_ir::BigInt;

fn z3() -> Solvers {
    let program = std::env::var_os("STIPULA_Z3").map(Into::into);
    Solvers::new(SolverOptions { enabled: true, program, budget_ms: 20_000, cache: None })
}

fn ask(solvers: &Solvers, encoding: &Encoding) -> Reply {
    let query = Query { problem: &encoding.text, wanted: &encoding.wanted, searches_instances: false, percent: 100 };
    solvers.ask(&query).unwrap_or_else(|cause| panic!("{cause:?} on\n{}", encoding.text))
}

/// The encodings must allow Rust's results, and where no operator is opaque to them, give no others.
fn check(solvers: &Solvers, operator: fn(Term, Term) -> Node, range: (i128, i128), pairs: &[(i128, i128)]) {
    let mut terms = Terms::default();
    let (mut facts, mut results, mut rights, mut agreements) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for &(a, b) in pairs {
        let Some(right) = expected(operator, a, b) else { continue };
        let (x, y, a, b) = (unknown(&mut terms, range), unknown(&mut terms, range), terms.int(a), terms.int(b));
        facts.extend([terms.eq(x, a), terms.eq(y, b)]);
        let result = terms.make(operator(x, y));
        let constant = if terms.sort(result) == Sort::Bool { terms.bool(right == 1) } else { terms.int(right) };
        agreements.push(terms.eq(result, constant));
        results.push(result);
        rights.push(BigInt::from(right));
    }
    let place = format!("{:?} on {pairs:?}", operator(Term(0), Term(1)));
    let mut bounds = |_: &mut Terms, _| Range::new(true.into(), (BigInt::from(1) << 127u32).into());
    let bitvectors = smt::in_bitvectors(&mut terms, &[], &facts, &results, &mut bounds).expect("all is bounded");
    assert_eq!(ask(solvers, &bitvectors).values.as_ref(), Some(&rights), "{place}");
    let mut integers = smt::in_integers(&mut terms, &facts, &results);
    if integers.has_opaque_bits {
        integers = smt::in_integers(&mut terms, &[facts, agreements].concat(), &results);
    }
    assert_eq!(ask(solvers, &integers), Reply { outcome: Outcome::Satisfiable, values: Some(rights) }, "{place}");
}

fn pairs(operator: fn(Term, Term) -> Node, values: &[i128]) -> Vec<(i128, i128)> {
    let seconds = &values[..if is_unary(operator) { 1 } else { values.len() }];
    values.iter().flat_map(|a| seconds.iter().map(move |b| (*a, *b))).collect()
}

#[test]
fn at_the_edges_of_types() {
    let solvers = z3();
    for range in BYTES.into_iter().chain([(0, u64::MAX.into()), (i64::MIN.into(), i64::MAX.into())]) {
        for operator in OPERATORS {
            pairs(operator, &edges(range)).chunks(48).for_each(|pairs| check(&solvers, operator, range, pairs));
        }
    }
}
