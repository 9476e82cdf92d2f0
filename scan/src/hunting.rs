//! Chooses which public functions to call in search of panics, and tells from what is caught which functions panic.

use crate::findings::Panic;
use crate::reading::subjects;
use crate::risks::{Risk, View};
use crate::search::catalog::Way;
use crate::search::{self, Catch, Failure, Hunt, Kitchen, Location, Trail, native};
use crate::verdicts::Case;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use stipula_discharge::parallel;
use stipula_frontend::World;
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_ir::{self as ir, CheckKind, ExprKind, FnId, Pos, Ty};

const MAX_SEEDS: usize = 8;
const MAX_NUMBERS: usize = 200;
/// The cases for the compiled crate: for all its functions, and the least and the most for one.
const CASES: (u64, u64, u64) = (120_000, 1_000, 20_000);

pub struct Hunting<'a> {
    case: &'a Case<'a>,
    pub panics: FxHashMap<DefId, Panic>,
    /// By callable, what the evaluator has learnt.
    trails: FxHashMap<usize, Trail>,
}

impl<'a> Hunting<'a> {
    pub fn new(case: &'a Case<'a>) -> Hunting<'a> {
        Hunting { case, panics: FxHashMap::default(), trails: FxHashMap::default() }
    }

    fn kitchen(&self) -> Kitchen<'a> {
        Kitchen { unit: &self.case.program.unit, catalog: &self.case.roots.catalog }
    }

    /// Gives the evaluator this many steps for each function.
    pub fn evaluate(&mut self, view: &View, steps: u64) -> Result<(), String> {
        let (kitchen, hunts) =
            (self.kitchen(), self.hunts(view, steps, |risk| !matches!(risk, Risk::Call(..) | Risk::Drop(_))));
        let known = self.case.unseen.iter().filter(|(_, own)| own.doubt.is_none());
        let answers = known.filter_map(|(id, own)| Some((*id, own.answer.clone()?))).collect();
        let (catches, trails): (Vec<_>, Vec<_>) =
            self.each("Searching", &hunts, &|hunt| search::hunt(kitchen, &answers, hunt)).into_iter().unzip();
        self.trails.extend(hunts.iter().map(|hunt| hunt.callable).zip(trails));
        self.record(catches.into_iter().flatten().collect())
    }

    /// Calls the compiled crate where the evaluator has found nothing. The inner error says why it cannot be.
    pub fn run(&mut self, view: &View) -> Result<Result<usize, String>, String> {
        let count = self.hunts(view, 0, |_| true).len() as u64;
        self.run_all(&self.hunts(view, (CASES.0 / count.max(1)).clamp(CASES.1, CASES.2), |_| true), false)
    }

    /// Calls every public function of the compiled crate, proven or not, in so many cases. Gives how many calls were made.
    pub fn fuzz(&mut self, cases: u64) -> Result<Result<usize, String>, String> {
        let catalog = &self.case.roots.catalog;
        let is_own = |at: &usize| {
            self.case.def(catalog.callables[*at].id).is_some_and(|def| self.case.roots.public.contains(&def))
        };
        let callables = (0..catalog.callables.len()).filter(|at| is_own(at) && catalog.is_callable(*at));
        self.run_all(&callables.map(|at| self.hunt(at, BTreeSet::new(), cases)).collect::<Vec<_>>(), true)
    }

    fn run_all(&mut self, hunts: &[Hunt], is_thorough: bool) -> Result<Result<usize, String>, String> {
        let (kitchen, trails, nothing) = (self.kitchen(), &self.trails, Trail::default());
        if hunts.is_empty() {
            return Ok(Ok(0));
        } else if kitchen.catalog.callables.iter().any(|own| !kitchen.unit.functions[own.id.0].requires.is_empty()) {
            return Ok(Err("nothing checks its `requires` as it runs".to_owned()));
        }
        (self.case.aids.progress)("Compiling", 0, 1);
        let (aids, callables) = (self.case.aids, hunts.iter().map(|hunt| hunt.callable));
        let program = match native::Program::build(kitchen, callables, aids.subject.compiler, aids.running.is_confined)
        {
            Ok(program) => program,
            Err(why) => return Ok(Err(why)),
        };
        let work = |hunt: &Hunt| {
            native::hunt(kitchen, &program, hunt, trails.get(&hunt.callable).unwrap_or(&nothing), is_thorough)
        };
        let (catches, calls): (Vec<_>, Vec<usize>) = self.each("Running", hunts, &work).into_iter().unzip();
        self.record(catches.into_iter().flatten().collect()).map(|()| Ok(calls.iter().sum()))
    }

    fn each<T: Send + Sync>(&self, stage: &str, hunts: &[Hunt], work: &(dyn Fn(&Hunt) -> T + Sync)) -> Vec<T> {
        let results: Vec<OnceLock<T>> = hunts.iter().map(|_| OnceLock::new()).collect();
        let (done, progress) = (AtomicUsize::new(0), self.case.aids.progress);
        parallel::for_each(hunts.len(), &|at| {
            _ = results[at].set(work(&hunts[at]));
            progress(stage, done.fetch_add(1, Ordering::Relaxed) + 1, hunts.len());
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// One for each public function that may show something to panic which has a risk that counts.
    fn hunts(&self, view: &View, steps: u64, counts: impl Fn(&Risk) -> bool) -> Vec<Hunt> {
        let (case, catalog) = (self.case, &self.case.roots.catalog);
        let is_open = |id: &FnId| view[id.0].as_ref().is_some_and(|risks| risks.iter().any(&counts));
        let is_wanted = |id: &FnId| {
            let is_undecided = |def: &DefId| {
                case.program.world.def(*def).home == OWN
                    && !self.panics.contains_key(def)
                    && !case.program.gaps.items.contains_key(def)
            };
            // An instance that has not been proven is as open as the others.
            case.def(*id)
                .filter(is_undecided)
                .is_some_and(|def| is_open(id) || view[id.0].is_none() && case.instances[&def].iter().any(is_open))
        };
        // A public function has a hunt of its own.
        let is_private = |id: &FnId| case.def(*id).is_some_and(|def| !case.roots.public.contains(&def));
        let below = case.graph.gather(|id| Some(id).filter(|id| is_private(id) && is_wanted(id)).into_iter().collect());
        let hunt = |callable: usize| {
            let id = catalog.callables[callable].id;
            let wanted: BTreeSet<FnId> = below[id.0].iter().copied().chain(Some(id).filter(is_wanted)).collect();
            let steps = if wanted.contains(&id) { steps } else { steps / 4 };
            let is_useful = !wanted.is_empty() && !view[id.0].as_ref().is_some_and(Vec::is_empty);
            (is_useful && catalog.is_callable(callable)).then(|| self.hunt(callable, wanted, steps))
        };
        (0..catalog.callables.len()).filter_map(hunt).collect()
    }

    fn hunt(&self, callable: usize, wanted: BTreeSet<FnId>, steps: u64) -> Hunt {
        let id = self.case.roots.catalog.callables[callable].id;
        Hunt { callable, seeds: self.seeds(id), numbers: self.numbers(callable), wanted, steps }
    }

    /// The arguments with which the prover has seen a function fail.
    fn seeds(&self, id: FnId) -> Vec<Vec<ir::Value>> {
        let Some(outcome) = self.case.outcomes.of(id) else { return Vec::new() };
        let own = outcome.proof.verdicts.iter().filter_map(|verdict| {
            if let ir::Verdict::Open(open) = verdict { open.counterexample.as_ref() } else { None }
        });
        own.chain(outcome.refuted.values())
            .filter(|found| found.function == id)
            .take(MAX_SEEDS)
            .map(|found| found.args.clone())
            .collect()
    }

    /// The constants that are compared in a callable, in the makers of its arguments, and in all that those call.
    fn numbers(&self, callable: usize) -> Vec<(i128, i128)> {
        let (kitchen, mut found) = (self.kitchen(), BTreeSet::new());
        let kinds =
            kitchen.params(callable).into_iter().filter_map(|ty: &Ty| kitchen.catalog.kind(ty.pointee().unwrap_or(ty)));
        let makers = kinds
            .flat_map(|kind| &kind.ways)
            .filter_map(|way| if let Way::Made(own, _) = way { Some(*own) } else { None });
        let reached =
            self.case.graph.reached_from(makers.chain([callable]).map(|own| kitchen.catalog.callables[own].id));
        let number = |expr: &ir::Expr| match &expr.kind {
            ExprKind::Int(value, _) => i128::try_from(value).ok(),
            ExprKind::Const(id) if let ir::Value::Int(value) = &kitchen.unit.consts[id.0].value => {
                i128::try_from(value).ok()
            }
            _ => None,
        };
        for id in kitchen.unit.function_ids().filter(|id| reached[id.0].is_some()) {
            kitchen.unit.functions[id.0].visit_exprs(&mut |expr| {
                if let ExprKind::Compare(_, a, b) = &expr.kind {
                    found.extend([a, b].into_iter().filter_map(number));
                }
            });
        }
        found.into_iter().take(MAX_NUMBERS).map(|number| (number, number)).collect()
    }

    /// Keeps the calls that rustc accepts from a user: for each function the most direct, and of those the shortest.
    fn record(&mut self, mut catches: Vec<Catch>) -> Result<(), String> {
        let (case, world) = (self.case, self.case.program.world);
        search::keep_valid(&mut catches, case.aids.subject.compiler)?;
        catches.sort_by_cached_key(|catch| (catch.stack.len(), catch.calls.lines().concat().len()));
        for Catch { failure, stack, calls } in catches {
            let mut defs: Vec<DefId> = stack.iter().filter_map(|id| case.def(*id)).collect();
            let (pos, kind, what, within) = match failure {
                Failure::Check(owner, check) => {
                    let obligation = case.obligation(owner, check);
                    (obligation.info.pos, obligation.info.kind, obligation.subject(), owner)
                }
                Failure::Panic(place) => {
                    let pos = case.position(&place);
                    let within = pos.and_then(|pos| self.path_to(stack[0], pos));
                    defs.splice(0..0, within.iter().flatten().filter_map(|id| case.def(*id)));
                    let pos = pos.unwrap_or(case.program.unit.functions[stack[0].0].pos);
                    (
                        pos,
                        CheckKind::Panic,
                        describe(&place),
                        within.and_then(|path| path.first().copied()).unwrap_or(stack[0]),
                    )
                }
            };
            for (at, def) in defs.iter().enumerate() {
                let is_documented = defs[at..].iter().any(|def| declares_a_panic(world, &world.def(*def)));
                let (what, within, calls) = (what.clone(), case.program.unit.function_name(within), calls.clone());
                self.panics.entry(*def).or_insert(Panic { pos, kind, what, within, is_documented, calls });
            }
        }
        Ok(())
    }

    /// The function at a place, if a call reaches just one there, and then each caller that is the only way to it.
    fn path_to(&self, called: FnId, pos: Pos) -> Option<Vec<FnId>> {
        let (case, world) = (self.case, self.case.program.world);
        let reached = case.graph.reached_from([called]);
        let holds = |def: &Def| {
            let whole = world.pos(def.item.span);
            whole.file == pos.file && whole.start() <= pos.start() && pos.start() < whole.end()
        };
        let around: Vec<_> = subjects(world).into_iter().filter(|def| holds(def)).collect();
        let innermost = |def: &&std::rc::Rc<Def>| {
            around.iter().all(|other| other.id == def.id || !def.item.span.contains(other.item.span))
        };
        let instances = around.iter().filter(innermost).filter_map(|def| case.instances.get(&def.id)).flatten();
        let only = |ids: Vec<FnId>| {
            ids.first().copied().filter(|first| ids.iter().all(|id| case.def(*id) == case.def(*first)))
        };
        let mut path = vec![only(instances.copied().filter(|id| reached[id.0].is_some()).collect())?];
        // Code that is not read is another way to what it can name.
        let is_enclosed =
            |id: &&FnId| **id != called && case.def(**id).is_some_and(|def| !case.program.gaps.exposed.contains(&def));
        let mut seen = FxHashSet::default();
        while let Some(last) = path.last().filter(is_enclosed).filter(|last| seen.insert(**last))
            && let Some(caller) =
                only(case.graph.callers(*last).iter().copied().filter(|id| reached[id.0].is_some()).collect())
        {
            path.push(caller);
        }
        Some(path)
    }
}

fn describe(place: &Location) -> String {
    format!("a panic with the message {:?}", place.message)
}

/// Whether some sentence speaks of panicking, and not to deny it, in its docs or those of its declaration in a trait.
/// Examples do not count.
fn declares_a_panic(world: &World, def: &Def) -> bool {
    const DENIALS: [&str; 8] = [
        "not panic",
        "never panic",
        "n't panic",
        "no panic",
        "without panic",
        "panic-free",
        "instead of panic",
        "than panic",
    ];
    let declared = def.parent.and_then(|parent| world.member(world.trait_of(parent)?, def.name(), false));
    let docs =
        [def.id].into_iter().chain(declared).map(|id| world.def(id)).flat_map(|def| world.docs(&def, &def.item.attrs));
    let prose =
        docs.collect::<Vec<_>>().join("\n").to_lowercase().split("```").step_by(2).collect::<Vec<_>>().join(".");
    let mut sentences = prose.split('.').map(|own| own.split_whitespace().collect::<Vec<_>>().join(" "));
    sentences.any(|sentence| sentence.contains("panic") && !DENIALS.iter().any(|denial| sentence.contains(denial)))
}
