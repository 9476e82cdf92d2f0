//! Whole programs, from source text to verdicts.
//!
//! A source may hold choices, written `«right ~ wrong»`. With the right text at each, everything must be proven. With
//! the wrong text at any one, something must not be.

mod borrows;
mod calls;
mod clauses;
mod corpus;
mod failures;
mod findings;
mod goals;
mod inference;
mod meanings;
mod operations;
mod private;
mod stability;
mod temptations;
mod theories;
mod verdicts;

use crate::logic::{no_solver, z3};
use stipula_discharge::solver::Solvers;
use stipula_frontend::Settings;
use stipula_ir::{Access, Cause, CheckInfo, FnId, FunctionProof, Open, Proof, Unit, Verdict, on_large_stack};

thread_local! {
    static SOLVERS: Solvers = z3();
}

pub struct Proven {
    pub unit: Unit,
    pub proof: Proof,
}

pub fn units_in(file: &str) -> Vec<Unit> {
    on_large_stack(|| {
        let settings = Settings { pointer_bits: 64, ..Settings::default() };
        let read = |input| {
            let output = stipula_frontend::read(input, &settings);
            assert!(!output.diagnostics.iter().any(|it| it.is_error()), "{file}\n{:#?}", output.diagnostics);
            output.unit
        };
        stipula_frontend::units_in(file, "test.rs", Default::default()).unwrap().iter().map(read).collect()
    })
}

pub fn unit(items: &str) -> Unit {
    units_in(&format!("#[stipula::contracts] mod m {{ {items} }}")).remove(0)
}

impl Proven {
    pub fn with(mut unit: Unit, solvers: &Solvers) -> Proven {
        stipula_discharge::private::add_invariants(&mut unit, |study| study.infer());
        Proven { proof: stipula_discharge::prove(&unit, solvers, Vec::new()), unit }
    }

    pub fn new(items: &str) -> Proven {
        SOLVERS.with(|solvers| Proven::with(unit(items), solvers))
    }

    /// The functions whose checks are reported.
    pub fn functions(&self) -> impl Iterator<Item = FnId> {
        let is_reported = |id: &FnId| {
            let function = &self.unit.functions[id.0];
            function.access != Access::Twin && !function.annotations.compile_time
        };
        self.unit.function_ids().filter(is_reported)
    }

    pub fn id(&self, name: &str) -> FnId {
        self.functions().find(|id| self.unit.functions[id.0].path.last().unwrap().name == name).unwrap()
    }

    pub fn of(&self, name: &str) -> &FunctionProof {
        &self.proof.functions[self.id(name).0]
    }

    /// The verdicts, but for the checks at the unit's boundary.
    pub fn verdicts(&self) -> Vec<(&CheckInfo, &Verdict)> {
        let own = |id: FnId| self.unit.functions[id.0].checks.iter().zip(&self.proof.functions[id.0].verdicts);
        let is_boundary = |verdict: &Verdict| matches!(verdict, Verdict::Open(open) if open.cause == Cause::Boundary);
        self.functions().flat_map(own).filter(|(_, verdict)| !is_boundary(verdict)).collect()
    }

    pub fn open(&self) -> Vec<(&str, &Open)> {
        let verdicts = self.verdicts().into_iter();
        verdicts
            .filter_map(|(check, it)| if let Verdict::Open(open) = it { Some((&*check.text, &**open)) } else { None })
            .collect()
    }

    #[track_caller]
    pub fn assert_complete(&self, source: &str) {
        assert!(self.open().is_empty(), "{source}\n{:#?}", self.open());
    }
}

/// The source with the wrong text at one of its choices, or at none.
fn variant(source: &str, wrong: Option<usize>) -> String {
    let pick = |(index, part): (usize, &str)| match (index % 2, part.split_once(" ~ ")) {
        (1, Some((right, other))) => (if wrong == Some(index / 2) { other } else { right }).to_owned(),
        _ => part.to_owned(),
    };
    source.split(['«', '»']).enumerate().map(pick).collect()
}

#[track_caller]
fn check_twins(source: &str, right_solvers: &Solvers, is_refused: fn(&Open) -> bool) {
    let right = variant(source, None);
    Proven::with(unit(&right), right_solvers).assert_complete(&right);
    assert!(source.contains('«'), "a proven case needs a twin");
    for wrong in (0..source.matches('«').count()).map(|index| variant(source, Some(index))) {
        let proven = Proven::new(&wrong);
        assert!(proven.open().iter().any(|(_, open)| is_refused(open)), "{wrong}\n{:#?}", proven.open());
    }
}

/// Each wrong variant has been run, and has failed a check that is not proven.
#[track_caller]
pub fn refutes(source: &str) {
    SOLVERS.with(|solvers| check_twins(source, solvers, |open| open.counterexample.is_some()));
}

/// For wrong variants whose failing inputs are too large or too rare to be found.
#[track_caller]
pub fn refuses(source: &str) {
    SOLVERS.with(|solvers| check_twins(source, solvers, |_| true));
}

/// Like [`refuses`], and the right variant needs no solver.
#[track_caller]
pub fn infers(source: &str) {
    check_twins(source, &no_solver(), |_| true);
}

/// Makes a test of each source.
macro_rules! cases {
    ($($name:ident: $check:ident $source:literal)*) => {$(
        #[test]
        fn $name() {
            #[allow(unused_imports)]
            use super::{infers, refuses, refutes};
            $check($source);
        }
    )*};
}
use cases;
