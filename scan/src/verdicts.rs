//! Proves, searches, and gives each function its verdict.
//!
//! A generic function is proven for all types first. Where that leaves it open, its obvious instances take its place, and
//! what those alone reach is judged a second time.

use crate::findings::*;
use crate::hunting::Hunting;
use crate::risks::{Risk, Risks, View};
use crate::roots::Roots;
use crate::search::Location;
use crate::unseen::Unseen;
use crate::{Progress, Running, Subject, counts, destructors, reading};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use stipula_discharge::Outcomes;
use stipula_discharge::solver::Solvers;
use stipula_driver::Obligation;
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::names::{Def, DefId, HomeKind, SourceFile};
use stipula_ir::{self as ir, CheckId, Diagnostic, FnId, Graph, Pos};

/// The evaluator's steps for one public function at a first look, and at a second for each millisecond of the budget.
const STEPS: (u64, u64) = (30_000, 1_200);
const MAX_DOUBTS: usize = 5;
const OWN_CALLERS: &str = "only the crate's own code calls it";
const BY_HAND: &str = "review that code by hand, or do without it here";

pub struct Aids<'a> {
    pub subject: &'a Subject<'a>,
    pub solvers: &'a Solvers,
    pub running: Running,
    pub progress: Progress<'a>,
    /// What rustc has against the reading as a whole.
    pub objection: Option<String>,
}

/// All that is known of a crate before any search.
pub struct Case<'a> {
    pub program: &'a Program<'a>,
    pub roots: &'a Roots,
    pub aids: &'a Aids<'a>,
    pub outcomes: &'a Outcomes<'a>,
    pub graph: &'a Graph,
    pub unseen: &'a BTreeMap<FnId, Unseen>,
    pub instances: FxHashMap<DefId, Vec<FnId>>,
    files: Vec<File>,
}

pub fn judge(
    program: &Program,
    roots: &Roots,
    (unseen, graph): (&BTreeMap<FnId, Unseen>, &Graph),
    aids: Aids,
) -> Result<Scanned, String> {
    let files = files(program.world);
    let mut instances: FxHashMap<DefId, Vec<FnId>> = FxHashMap::default();
    for (id, instance) in program.unit.function_ids().zip(&program.instances) {
        if let Code::Item(def) = instance.code {
            instances.entry(def).or_default().push(id);
        }
    }
    stipula_driver::with_outcomes(&program.unit, aids.solvers, |outcomes| {
        Case { program, roots, aids: &aids, outcomes, graph, unseen, instances, files }.all()
    })
}

pub fn files(world: &World) -> Vec<File> {
    let file = |file: &SourceFile| match &world.home(file.home).kind {
        HomeKind::Package(package, _) => File { name: file.name.clone(), folder: package.folder.clone() },
        _ => File { name: file.name.clone(), folder: Default::default() },
    };
    world.files.borrow().iter().map(file).collect()
}

impl<'a> Case<'a> {
    fn all(self) -> Result<Scanned, String> {
        let (world, mut hunting) = (self.program.world, Hunting::new(&self));
        let general = self.view(&self.roots.all);
        hunting.evaluate(&general, STEPS.0)?;
        let special = self.view(&self.narrowed(&general));
        hunting.evaluate(&special, STEPS.1 * u64::from(self.aids.solvers.options.budget_ms))?;
        let not_run = if self.aids.running.where_open { hunting.run(&special)?.err() } else { None };
        let calls = self.aids.running.everywhere.map(|cases| hunting.fuzz(cases)).transpose()?;
        let calls = calls.transpose().map_err(|why| format!("it is not to be run, as {why}"))?;
        let (risks, mut remarks, mut functions) = (self.risks(), reading::remarks(world), Vec::new());
        for def in reading::subjects(world) {
            let (name, pos) = (self.roots.names[&def.id].clone(), world.pos(def.span()));
            let verdict = match (self.verdict(&def, &risks, &general, &special), hunting.panics.remove(&def.id)) {
                (verdict @ Verdict::Skipped(_), _) | (verdict, None) => verdict,
                (verdict, Some(panic)) => {
                    remarks.extend(false_proof(&name, &verdict, &panic));
                    Verdict::Panics(panic)
                }
            };
            let last_line = world.pos(def.item.span.last()).end_line.max(pos.line);
            functions.push(Function { name, pos, last_line, is_public: self.roots.public.contains(&def.id), verdict });
        }
        Ok(Scanned { files: self.files, functions, remarks, calls, not_run })
    }

    /// The roots, with its obvious instances for each generic function that is open.
    fn narrowed(&self, general: &View) -> BTreeSet<FnId> {
        let mut narrowed = self.roots.all.clone();
        for (open, obvious) in self.roots.obvious.iter().filter(|(_, own)| !own.ids.is_empty()) {
            if general[open.0].as_ref().is_some_and(|risks| !risks.is_empty()) {
                narrowed.extend(&obvious.ids);
                if !obvious.is_sample {
                    narrowed.remove(open);
                }
            }
        }
        narrowed
    }

    pub fn def(&self, id: FnId) -> Option<DefId> {
        if let Code::Item(def) = self.program.instances[id.0].code { Some(def) } else { None }
    }

    /// Where the compiled crate has panicked, unless that is in the standard library.
    pub fn position(&self, place: &Location) -> Option<Pos> {
        let fits = self.files.iter().position(|file| file.folder.join(&file.name).ends_with(&place.file));
        let Location { line, column, .. } = *place;
        fits.map(|file| Pos { file: file as u32, line, column, end_line: line, end_column: column + 1 })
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

    /// For the words that describe a check.
    pub fn obligation(&self, function: FnId, check: CheckId) -> Obligation<'a> {
        static ANY: ir::Verdict = ir::Verdict::Proven(ir::Tier::Syntactic);
        let (unit, verdict) = (&self.program.unit, &ANY);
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
            found.insert(OWN_CALLERS.to_owned());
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
                let obligation = self.obligation(owner, check);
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
                Doubt { pos, what, help: BY_HAND.to_owned() }
            }
            Risk::Drop(id) => {
                let ty = destructors::hidden_in(self.program, &unit.functions[id.0]).unwrap_or_default();
                let what = format!("dropping a `{ty}` may run written code by a way that is not in view");
                Doubt { pos: unit.functions[id.0].pos, what, help: BY_HAND.to_owned() }
            }
            Risk::Check(id, _) | Risk::Unproven(id) => Doubt {
                pos: unit.functions[id.0].pos,
                what: format!("`{}` has not been put to the prover", unit.function_name(id)),
                help: Obligation::REPORT_THE_BUG.to_owned(),
            },
        }
    }
}

/// An error for a panic in a function that was proven, unless that broke what the proof assumed of a caller's code.
fn false_proof(name: &str, verdict: &Verdict, panic: &Panic) -> Option<Diagnostic> {
    let Verdict::NeverPanics { assumptions, .. } = verdict else { return None };
    let message = format!("`{name}` was proven never to panic, but it does: {}", panic.what);
    let error = Diagnostic::error("false-proof", panic.pos, message).note(panic.calls.lines().join("\n"));
    assumptions
        .iter()
        .all(|own| own == OWN_CALLERS || own == counts::ASSUMPTION || own.contains("writer"))
        .then(|| error.help(Obligation::REPORT_THE_BUG))
}
