//! A short seeded campaign, and a check that the fuzzer notices and shrinks a disagreement.

use stipula_fuzz::batch::{Batch, Verdict};
use stipula_fuzz::outcome::{Counts, Fault, Kind};
use stipula_fuzz::program::{Code, Line, Program};
use stipula_fuzz::shrink::{Failure, shrink};

const BUDGET_MS: u32 = 20;

/// Eight seeds in a row have every way to build the C, and every way to prove it.
#[test]
fn random_programs_agree_with_rustc() {
    let mut total = Counts::default();
    for seed in 0..8 {
        let batch = Batch::new(seed, BUDGET_MS);
        let programs: Vec<Program> = (0..20).map(|index| batch.program(index)).collect();
        for (verdict, program) in batch.judge(&programs).into_iter().zip(programs) {
            match verdict {
                Verdict::Agrees(counts) => total.add(&counts),
                Verdict::Discarded(_) => total.discarded += 1,
                Verdict::Fails(fault, source) => panic!("{}", Failure { program, fault, source }.text(&batch)),
            }
        }
    }
    println!("{total}");
    assert!(total.programs >= 150 && total.proven >= 500 && total.failed >= 300, "too little was tested: {total}");
    assert!(total.returned * 4 >= total.runs, "too few runs reach the end: {total}");
}

/// A generated program with one more statement at the start of its entry.
fn with_statement(batch: &Batch, code: Code) -> Program {
    let mut program = batch.program(0);
    let entry = program.lines.iter().position(|line| line.code.source.contains("fn run(")).unwrap();
    program.lines.insert(entry + 1, Line { code, depth: 1, probe: None, bare: None });
    program
}

#[test]
fn a_disagreement_is_found_and_shrunk() {
    let batch = Batch::new(7, BUDGET_MS);
    let programs = [Code::new("*seen = 1;", "*seen = 2;"), Code::new("*seen = 1;", "*seen = 1; assert!(false);")]
        .map(|code| with_statement(&batch, code));
    let [Verdict::Fails(differs, _), Verdict::Fails(fault, source)] = &batch.judge(&programs)[..] else {
        panic!("a disagreement went unnoticed")
    };
    assert_eq!((differs.kind, fault.kind), (Kind::Differs, Kind::FalseProof));

    let small = shrink(&batch, Failure { program: programs[1].clone(), fault: fault.clone(), source: source.clone() });
    let entry = small.source.lines().skip_while(|line| !line.contains("fn run("));
    assert!(small.source.contains("*seen = 1;") && entry.count() <= 6, "{}", small.source);
}

/// Statements whose C only a sanitizer can judge.
#[test]
fn the_c_of_these_statements_is_defined() {
    let batch = Batch::new(1, BUDGET_MS);
    assert!(batch.config.compiler == "clang" && batch.config.sanitized);
    let rising = "forall(|i: usize| i < a.len() ==> forall(|j: usize| j < i ==> a[j] < a[i]))";
    let statements = [
        // The inner quantifier is run for its definedness alone, so the variable for its value is never read.
        Code::new(format!("claim!({rising} || n >= 0);"), ""),
        // The counter of an empty range that ends at `i64::MIN` must not take a step.
        Code::same("for i in (0..(n as i64) << 63).rev() { *seen ^= i as u64; }"),
    ];
    for verdict in batch.judge(&statements.map(|code| with_statement(&batch, code))) {
        match verdict {
            Verdict::Agrees(_) => {}
            Verdict::Discarded(detail) | Verdict::Fails(Fault { detail, .. }, _) => panic!("{detail}"),
        }
    }
}
