//! A check is open until something proves it, or records that it is never reached.

use super::{Proven, no_solver, unit};
use stipula_ir::{Body, Cause, CheckKind, StmtKind, Tier, Verdict};

fn cause(verdict: &Verdict) -> Option<&Cause> {
    if let Verdict::Open(open) = verdict { Some(&open.cause) } else { None }
}

#[test]
fn every_kind_of_check_is_proven_where_it_is_never_reached() {
    let items = "
        fn helper(x: u8) -> u8 { x + 1 }
        #[ensures(result == 1)] pub fn endless() -> u8 { loop {} }
        #[ensures(result == 0)]
        pub fn f(x: u8, g: fn()) -> u8 {
            if x > 255 - 0 * x {
                g();
                let mut n = helper(x);
                #[invariant(n == 3)] #[decreases(n)] while n != 9 { n += 1; }
                return 1;
            }
            #[invariant(x <= 255)] #[decreases(0)] while x > 255 - 0 * x { helper(255); }
            0
        }";
    Proven::with(unit(items), &no_solver()).assert_complete(items);
}

#[test]
fn a_check_that_the_run_never_meets_stays_open() {
    let mut unit = unit("pub fn f(x: u8) -> u8 { x / 2 + 1 }");
    let Body::Code(body) = &mut unit.functions[0].body else { panic!() };
    body.retain(|stmt| !matches!(stmt.kind, StmtKind::Check(_)));
    let proven = Proven::with(unit, &no_solver());
    assert!(!proven.verdicts().is_empty());
    assert!(proven.verdicts().iter().all(|(_, verdict)| matches!(cause(verdict), Some(Cause::Internal(_)))));
}

#[test]
fn a_caller_that_the_prover_fails_on_pays_no_debt() {
    let items =
        "fn helper(x: u8) -> u8 { x + 1 } pub fn good() -> u8 { helper(1) } pub fn f() -> u8 { let y = 2; helper(y) }";
    Proven::with(unit(items), &no_solver()).assert_complete(items);
    let mut broken = unit(items);
    let f = broken.functions.iter_mut().find(|it| it.path.last().unwrap().name == "f").unwrap();
    let Body::Code(body) = &mut f.body else { panic!() };
    body.retain(|stmt| !matches!(stmt.kind, StmtKind::Let(..)));
    assert_eq!(Proven::with(broken, &no_solver()).open().iter().map(|it| it.0).collect::<Vec<_>>(), ["x + 1"]);
}

#[test]
fn a_requires_is_proven_only_if_every_input_meets_it() {
    for (clause, holds) in [
        ("2 * 3 == 6", true),
        ("n >= 0", true),
        ("k > 0 || k == 0 || k < 0", true),
        ("forall(|i: usize| i < a.len() ==> a[i] <= 255)", true),
        ("k > 0 || k < 0", false),
        ("a[0] <= 255", false),
        ("n / n == 1", false),
        ("n < 9", false),
    ] {
        let signature = "fn f(n: u32, k: i32, a: &[u8])";
        for items in [
            format!("#[requires(n < 5)] #[requires({clause})] pub {signature} {{}}"),
            format!("unsafe extern \"C\" {{ #[requires(n < 5)] #[requires({clause})] pub safe {signature}; }}"),
        ] {
            let proven = Proven::with(unit(&items), &no_solver());
            assert!(proven.unit.functions[proven.id("f").0].checks.iter().all(|it| it.kind == CheckKind::Requires));
            let expected = if holds { Verdict::Proven(Tier::Syntactic) } else { Verdict::open(Cause::Boundary) };
            assert_eq!(proven.of("f").verdicts, [Verdict::open(Cause::Boundary), expected], "{items}");
        }
    }
}
