//! Proves, searches, and gives each function its verdict.
//!
//! A generic function is proven for all types first. Where that leaves it open, its obvious instances take its place, and
//! what those alone reach is judged a second time.

use crate::findings::*;
use crate::risks::{self, Risk, Risks};
use crate::roots::Roots;
use crate::search::{self, Catch, Hunt, Kitchen};
use crate::unseen::{self, Unseen};
use crate::{Progress, Subject, reading};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use stipula_discharge::solver::Solvers;
use stipula_discharge::{Outcomes, parallel};
use stipula_driver::Obligation;
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::names::{Def, DefId, HomeKind, OWN};
use stipula_ir::{self as ir, CheckId, Diagnostic, FnId, Graph};

/// The evaluator's steps for one public function at a first look, and at a second for each millisecond of the budget.
const STEPS: (u64, u64) = (30_000, 1_200);
const MAX_SEEDS: usize = 8;
const MAX_DOUBTS: usize = 5;

pub struct Aids<'a> {
    pub subject: &'a Subject<'a>,
    pub solvers: &'a Solvers,
    pub progress: Progress<'a>,
    /// What rustc has against the reading as a whole.
    pub objection: Option<String>,
}

struct Judge<'a> {
    program: &'a Program<'a>,
    roots: &'a Roots,
    aids: &'a Aids<'a>,
    outcomes: &'a Outcomes<'a>,
    graph: &'a Graph,
    unseen: &'a BTreeMap<FnId, Unseen>,
    instances: FxHashMap<DefId, Vec<FnId>>,
    panics: FxHashMap<DefId, Panic>,
}

/// The risks of each function that some roots reach.
type View = Vec<Option<Vec<Risk>>>;

pub fn judge(program: &Program, roots: &Roots, aids: Aids) -> Result<Scanned, String> {
    let (world, unseen) = (program.world, unseen::all(program));
    let graph = risks::call_graph(program, &unseen);
    let mut instances: FxHashMap<DefId, Vec<FnId>> = FxHashMap::default();
    for (id, instance) in program.unit.function_ids().zip(&program.instances) {
        if let Code::Item(def) = instance.code {
            instances.entry(def).or_default().push(id);
        }
    }
    let functions = stipula_driver::with_outcomes(&program.unit, aids.solvers, |outcomes| {
        Judge {
            program,
            roots,
            aids: &aids,
            outcomes,
            graph: &graph,
            unseen: &unseen,
            instances,
            panics: FxHashMap::default(),
        }
        .all()
    })?;
    let file = |file: &stipula_frontend::names::SourceFile| match &world.home(file.home).kind {
        HomeKind::Package(package, _) => File { name: file.name.clone(), folder: package.folder.clone() },
        _ => File { name: file.name.clone(), folder: Default::default() },
    };
    let outside =
        world.log.errors().into_iter().filter(|(item, error)| item.is_none() && world.is_own_file(error.pos.file));
    let mut remarks: Vec<Diagnostic> = outside
        .map(|(_, error)| {
            Diagnostic::warning(
                "unread",
                error.pos,
                format!("{}, so any functions here have no verdict", error.message),
            )
        })
        .collect();
    remarks.dedup();
    Ok(Scanned { files: world.files.borrow().iter().map(file).collect(), functions, remarks })
}

impl<'a> Judge<'a> {
    fn all(mut self) -> Result<Vec<Function>, String> {
        let general = self.view(&self.roots.all);
        self.search(&general, STEPS.0)?;
        let mut narrowed = self.roots.all.clone();
        for (open, obvious) in self.roots.obvious.iter().filter(|(_, own)| !own.ids.is_empty()) {
            if general[open.0].as_ref().is_some_and(|risks| !risks.is_empty()) {
                narrowed.extend(&obvious.ids);
                if !obvious.is_sample {
                    narrowed.remove(open);
                }
            }
        }
        let special = self.view(&narrowed);
        self.search(&special, STEPS.1 * u64::from(self.aids.solvers.options.budget_ms))?;
        let risks = self.risks();
        let function = |def: &std::rc::Rc<Def>| {
            let pos = self.program.world.pos(def.span());
            Function {
                name: self.roots.names[&def.id].clone(),
                pos,
                last_line: self.program.world.pos(def.item.span.last()).end_line.max(pos.line),
                is_public: self.roots.public.contains(&def.id),
                verdict: self.verdict(def, &risks, &general, &special),
            }
        };
        Ok(reading::subjects(self.program.world).iter().map(function).collect())
    }

    fn def(&self, id: FnId) -> Option<DefId> {
        if let Code::Item(def) = self.program.instances[id.0].code { Some(def) } else { None }
    }

    fn risks(&self) -> Risks<'a> {
        Risks::new(self.program, self.graph, self.unseen, self.outcomes)
    }

    /// Proves all that the roots reach.
    fn view(&self, roots: &BTreeSet<FnId>) -> View {
        let reached = self.graph.reached_from(roots.iter().copied());
        let wanted =
            self.program.unit.function_ids().filter(|id| reached[id.0].is_some() && self.outcomes.of(*id).is_none());
        let progress = self.aids.progress;
        self.outcomes.prove(wanted.collect(), &|done, all| progress("Proving", done, all));
        self.risks().below(roots)
    }

    /// Calls each public function that may show something in the view to panic.
    fn search(&mut self, view: &View, steps: u64) -> Result<(), String> {
        let (unit, catalog) = (&self.program.unit, &self.roots.catalog);
        let is_wanted = |id: &FnId| {
            let is_own = |def: DefId| self.program.world.def(def).home == OWN && !self.panics.contains_key(&def);
            let may_fail = |risks: &Vec<Risk>| risks.iter().any(|risk| !matches!(risk, Risk::Call(..)));
            let is_open = |own: &FnId| view[own.0].as_ref().is_some_and(may_fail);
            self.def(*id).is_some_and(|def| {
                is_own(def) && if view[id.0].is_some() { is_open(id) } else { self.instances[&def].iter().any(is_open) }
            })
        };
        // A public function has a hunt of its own.
        let is_private = |id: &FnId| self.def(*id).is_some_and(|def| !self.roots.public.contains(&def));
        let below = self.graph.gather(|id| Some(id).filter(|id| is_private(id) && is_wanted(id)).into_iter().collect());
        let hunt = |callable: usize| {
            let id = catalog.callables[callable].id;
            let wanted: BTreeSet<FnId> = below[id.0].iter().copied().chain(Some(id).filter(is_wanted)).collect();
            let is_safe = view[id.0].as_ref().is_some_and(Vec::is_empty);
            let steps = if wanted.contains(&id) { steps } else { steps / 4 };
            (!wanted.is_empty() && !is_safe && catalog.is_callable(callable)).then(|| Hunt {
                callable,
                seeds: self.seeds(id),
                wanted,
                steps,
            })
        };
        let hunts: Vec<Hunt> = (0..catalog.callables.len()).filter_map(hunt).collect();
        let answers = self
            .unseen
            .iter()
            .filter(|(_, own)| own.doubt.is_none())
            .filter_map(|(id, own)| Some((*id, own.answer.clone()?)))
            .collect();
        let (catches, done, progress) =
            (hunts.iter().map(|_| OnceLock::new()).collect::<Vec<_>>(), AtomicUsize::new(0), self.aids.progress);
        parallel::for_each(hunts.len(), &|at| {
            _ = catches[at].set(search::hunt(Kitchen { unit, catalog }, &answers, &hunts[at]));
            progress("Searching", done.fetch_add(1, Ordering::Relaxed) + 1, hunts.len());
        });
        self.record(catches.into_iter().filter_map(OnceLock::into_inner).flatten().collect())
    }

    /// The arguments with which the prover has seen a function fail.
    fn seeds(&self, id: FnId) -> Vec<Vec<ir::Value>> {
        let Some(outcome) = self.outcomes.of(id) else { return Vec::new() };
        let own = outcome.proof.verdicts.iter().filter_map(|verdict| {
            if let ir::Verdict::Open(open) = verdict { open.counterexample.as_ref() } else { None }
        });
        own.chain(outcome.refuted.values())
            .filter(|found| found.function == id)
            .take(MAX_SEEDS)
            .map(|found| found.args.clone())
            .collect()
    }

    /// Keeps the calls that rustc accepts from a user: for each function the most direct, and of those the shortest.
    fn record(&mut self, mut catches: Vec<Catch>) -> Result<(), String> {
        search::keep_valid(&mut catches, self.aids.subject.compiler)?;
        catches.sort_by_cached_key(|catch| (catch.stack.len(), catch.calls.lines().concat().len()));
        for catch in catches {
            let (world, (owner, check)) = (self.program.world, catch.check);
            let (obligation, defs) = (
                self.obligation(owner, check, &UNJUDGED),
                catch.stack.iter().filter_map(|id| self.def(*id)).collect::<Vec<_>>(),
            );
            for (at, def) in defs.iter().enumerate() {
                let is_documented = defs[at..].iter().any(|def| self.declares_a_panic(&world.def(*def)));
                let panic = Panic {
                    pos: obligation.info.pos,
                    kind: obligation.info.kind,
                    what: obligation.subject(),
                    within: self.program.unit.function_name(owner),
                    is_documented,
                    calls: catch.calls.clone(),
                };
                self.panics.entry(*def).or_insert(panic);
            }
        }
        Ok(())
    }

    /// Its own docs, or those of its declaration in a trait.
    fn declares_a_panic(&self, def: &Def) -> bool {
        let world = self.program.world;
        let declared = def.parent.and_then(|parent| world.member(world.trait_of(parent)?, def.name(), false));
        let docs = [def.id]
            .into_iter()
            .chain(declared)
            .map(|id| world.def(id))
            .flat_map(|def| world.docs(&def, &def.item.attrs));
        declares_a_panic(&docs.collect::<Vec<_>>())
    }

    fn obligation(&self, function: FnId, check: CheckId, verdict: &'a ir::Verdict) -> Obligation<'a> {
        let unit = &self.program.unit;
        Obligation {
            unit,
            function,
            check,
            info: &unit.functions[function.0].checks[check.0],
            verdict,
            checkable: true,
            has_entry: false,
        }
    }

    fn verdict(&self, def: &Def, risks: &Risks, general: &View, special: &View) -> Verdict {
        let (world, gaps) = (self.program.world, &self.program.gaps);
        let all = self.instances.get(&def.id).map_or(&[][..], Vec::as_slice);
        let gap = |id: &FnId| gaps.reason(Code::Item(def.id), &self.program.instances[id.0].args);
        if let Some(why) = gaps
            .items
            .get(&def.id)
            .or_else(|| all.first().filter(|_| all.iter().all(|id| gap(id).is_some())).and_then(gap))
        {
            return Verdict::Skipped(Diagnostic { message: reading::reworded(&why.message), ..why.clone() });
        } else if let Some(panic) = self.panics.get(&def.id) {
            return Verdict::Panics(panic.clone());
        }
        let pos = world.pos(def.span());
        let unsure = |what: String| Verdict::Open {
            doubts: vec![Doubt { pos, what, help: Obligation::REPORT_THE_BUG.to_owned() }],
            instances: Vec::new(),
        };
        if let Some(objection) = &self.aids.objection {
            return unsure(format!("rustc does not confirm our reading of the crate: {objection}"));
        } else if all.is_empty() {
            return unsure("it has no instance".to_owned());
        }
        // What other types make of a function that is proven for all of them is their callers' to answer for.
        let for_all = all
            .iter()
            .find(|id| self.roots.obvious.contains_key(id) && general[id.0].as_ref().is_some_and(Vec::is_empty));
        let judged = |view: &View| -> Vec<FnId> {
            let counts = |id: &FnId| view[id.0].is_some() && (for_all.is_none() || self.roots.all.contains(id));
            all.iter().copied().filter(counts).collect()
        };
        let is_safe = |view: &View, id: &FnId| view[id.0].as_ref().is_some_and(Vec::is_empty);
        let names = |ids: &[FnId]| {
            ids.iter().map(|id| self.program.unit.function_name(*id)).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let (first, second) = (judged(general), judged(special));
        if first.iter().all(|id| is_safe(general, id)) {
            return Verdict::NeverPanics { assumptions: self.assumptions(def, risks, &first), instances: Vec::new() };
        } else if !second.is_empty() && second.iter().all(|id| is_safe(special, id)) {
            let (mut assumptions, is_generic) =
                (self.assumptions(def, risks, &second), !world.params(def.id).is_empty());
            assumptions.push(
                if is_generic {
                    "it is one of these instances"
                } else {
                    "generic code calls it only from its obvious instances"
                }
                .to_owned(),
            );
            return Verdict::NeverPanics {
                assumptions,
                instances: if is_generic { names(&second) } else { Vec::new() },
            };
        }
        let safe: Vec<FnId> = second
            .iter()
            .copied()
            .filter(|id| is_safe(special, id) && !self.program.instances[id.0].args.is_empty())
            .collect();
        let mut seen = FxHashSet::default();
        let left = second
            .iter()
            .rev()
            .flat_map(|id| &special[id.0])
            .chain(first.iter().flat_map(|id| &general[id.0]))
            .flatten();
        let doubts = left.map(|risk| self.doubt(*risk)).filter(|doubt| seen.insert((doubt.pos, doubt.what.clone())));
        Verdict::Open { doubts: doubts.take(MAX_DOUBTS).collect(), instances: names(&safe) }
    }

    fn assumptions(&self, def: &Def, risks: &Risks, ids: &[FnId]) -> Vec<String> {
        let mut found: BTreeSet<String> = ids.iter().flat_map(|id| risks.assumptions(*id)).collect();
        if ids.is_empty() {
            found.insert("it runs only while the crate is compiled".to_owned());
        } else if !self.roots.public.contains(&def.id) && ids.iter().any(|id| !risks.of(*id).is_empty()) {
            found.insert("only the crate's own code calls it".to_owned());
        }
        found.into_iter().collect()
    }

    fn doubt(&self, risk: Risk) -> Doubt {
        let unit = &self.program.unit;
        match risk {
            Risk::Check(owner, check)
                if let Some(ir::Verdict::Open(open)) =
                    self.outcomes.of(owner).map(|own| &own.proof.verdicts[check.0]) =>
            {
                let obligation = self.obligation(owner, check, &UNJUDGED);
                let advice = match obligation.advice(&ir::Open { counterexample: None, ..(**open).clone() }) {
                    _ if open.counterexample.is_some() && open.suggestion.is_none() => {
                        "it fails for some values, but no public calls were found that lead to them; rule them out with a `requires`, or an `invariant` on their struct".to_owned()
                    }
                    advice => advice,
                };
                let help = [advice]
                    .into_iter()
                    .chain(open.hints.iter().map(|(_, hint)| hint.clone()))
                    .collect::<Vec<_>>()
                    .join("; ");
                Doubt { pos: obligation.info.pos, what: obligation.unproven(), help }
            }
            Risk::Call(pos, callee) => {
                let what = self.unseen[&callee].doubt.clone().unwrap_or_default();
                Doubt { pos, what, help: "review that code by hand, or do without it here".to_owned() }
            }
            Risk::Check(id, _) | Risk::Unproven(id) => Doubt {
                pos: unit.functions[id.0].pos,
                what: format!("`{}` has not been put to the prover", unit.function_name(id)),
                help: Obligation::REPORT_THE_BUG.to_owned(),
            },
        }
    }
}

/// Stands for the verdict where only the words for a check are wanted.
static UNJUDGED: ir::Verdict = ir::Verdict::Proven(ir::Tier::Syntactic);

/// Whether some sentence of the docs speaks of panicking, and not to deny it. Examples do not count.
fn declares_a_panic(docs: &[String]) -> bool {
    let prose = docs.join("\n").to_lowercase().split("```").step_by(2).collect::<Vec<_>>().join(".");
    let denials = [
        "not panic",
        "never panic",
        "n't panic",
        "no panic",
        "without panic",
        "panic-free",
        "instead of panic",
        "than panic",
    ];
    prose
        .split('.')
        .map(|own| own.split_whitespace().collect::<Vec<_>>().join(" "))
        .any(|sentence| sentence.contains("panic") && !denials.iter().any(|denial| sentence.contains(denial)))
}
