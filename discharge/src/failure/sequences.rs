//! Keeps a check refuted only if a caller can make it fail. No caller can write down a struct with private fields, so
//! there the counterexample is a sequence of public calls, which is found by trying.

use super::inputs::{Builder, Edges, Source};
use super::script::{Action, Argument, Script, Step, struct_in};
use super::shrink::shrink;
use crate::logic::Term;
use crate::memory::Memory;
use crate::symbolic::Obligation;
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

/// The evaluator's steps for one script, for all of them, and what each entry that may fail adds to those.
const FUEL: (u64, u64, u64) = (40_000, 100_000, 40_000);
/// How many scripts are tried for each such entry.
const ATTEMPTS: usize = 60;
/// How often a call that changes a struct is repeated.
const REPEATS: [usize; 8] = [1, 1, 1, 2, 3, 20, 70, 300];
/// How many structs deep one may be made from another.
const MAX_DEPTH: usize = 3;
const MAX_WORDS: usize = 64;

pub type Found = BTreeMap<Obligation, Counterexample>;

pub fn confirm(unit: &Unit, graph: &Graph, proof: &mut Proof, searches: bool, memory: Option<&dyn Memory>) {
    let (mut wanted, mut words) = (BTreeSet::new(), BTreeSet::new());
    for (id, own) in unit.function_ids().zip(&mut proof.functions) {
        for (check, verdict) in own.verdicts.iter_mut().enumerate() {
            let Verdict::Open(open) = verdict else { continue };
            let forged = open.counterexample.take_if(|found| !is_possible(unit, graph, found.function));
            forged.iter().flat_map(|found| &found.args).for_each(|arg| add_words(arg, &mut words));
            if open.counterexample.is_none() && open.cause != Cause::Boundary {
                wanted.insert((id, CheckId(check)));
            }
        }
    }
    // An entry that takes only plain values has been tried for its own checks and its helpers', but not past a recursion.
    let owners: BTreeSet<FnId> = wanted.iter().map(|obligation| obligation.0).collect();
    let may_fail = graph.gather(|id| Vec::from_iter(owners.contains(&id).then_some(())));
    let recurs = graph.gather(|id| Vec::from_iter(may_fail[id.0].first().filter(|_| graph.is_recursive(id)).copied()));
    let entries: Vec<FnId> = unit.function_ids().filter(|id| is_callable(unit, *id)).collect();
    let is_target = |id: &FnId| !recurs[id.0].is_empty() || !may_fail[id.0].is_empty() && takes_private(unit, *id);
    let targets: Vec<FnId> = entries.iter().copied().filter(is_target).collect();
    if !searches || targets.is_empty() {
        return;
    }
    let found = memory.and_then(|memory| memory.recall_failures(&entries, &wanted)).unwrap_or_else(|| {
        let fuel = FUEL.1 + FUEL.2 * targets.len() as u64;
        let (edges, found, wanted) = (Edges { attempt: 0, drawn: 0 }, Found::new(), &wanted);
        let mut search = Search { unit, entries: &entries, wanted, source: Guided { edges, words }, found, fuel };
        on_large_stack(|| search.run(&targets));
        memory.iter().for_each(|memory| memory.keep_failures(&entries, wanted, &search.found));
        search.found
    });
    for ((function, check), counterexample) in found {
        if let Verdict::Open(open) = &mut proof.functions[function.0].verdicts[check.0] {
            open.counterexample = Some(counterexample);
        }
    }
}

fn is_callable(unit: &Unit, id: FnId) -> bool {
    let function = &unit.functions[id.0];
    function.access == Access::Entry && matches!(function.body, Body::Code(_)) && !unit.privacy.closures.contains(&id)
}

fn is_private(unit: &Unit, ty: &Ty) -> bool {
    unit.reaches(ty, &|part| unit.private_struct(part).is_some())
}

fn takes_private(unit: &Unit, id: FnId) -> bool {
    let function = &unit.functions[id.0];
    function.params.iter().any(|param| is_private(unit, &function.vars[param.0].ty))
}

/// Whether a function can be given any arguments. One that nothing calls by name is judged by itself.
pub fn is_possible(unit: &Unit, graph: &Graph, id: FnId) -> bool {
    let is_unused = || graph.callers(id).iter().all(|caller| graph.leads_back(id, *caller));
    let is_handed_out = || {
        let (pointer, entries) = (unit.functions[id.0].pointer_type(), unit.functions.iter());
        let results = entries.filter(|own| own.access == Access::Entry).map(Function::return_type);
        let mut public = results.chain(unit.consts.iter().filter(|own| own.public).map(|own| &own.ty));
        public.any(|ty| unit.reaches(ty, &|part| *part == pointer)) && unit.pointer_targets().contains(&id)
    };
    let is_internal = unit.functions[id.0].access == Access::Internal;
    !takes_private(unit, id) && (is_callable(unit, id) || is_internal && (is_unused() || is_handed_out()))
}

fn add_words(value: &Value, words: &mut BTreeSet<BigInt>) {
    match value {
        _ if words.len() >= MAX_WORDS => {}
        Value::Int(number) => _ = words.insert(number.clone()),
        _ => value.parts().iter().for_each(|part| add_words(part, words)),
    }
}

/// The edges of each type, and the numbers that the code has compared.
struct Guided {
    edges: Edges,
    words: BTreeSet<BigInt>,
}

impl Source for Guided {
    fn integer(&mut self, leaf: Option<Term>, indices: &[usize], range: (BigInt, BigInt), is_length: bool) -> BigInt {
        let limit = if is_length { BigInt::from(600) } else { range.1.clone() };
        let words: Vec<&BigInt> = self.words.iter().filter(|word| range.0 <= **word && **word <= limit).collect();
        match self.edges.choose(2) {
            1 if !words.is_empty() => words[self.edges.choose(words.len())] + [0, 0, 1, -1][self.edges.choose(4)],
            _ => self.edges.integer(leaf, indices, range, is_length),
        }
    }

    fn float(&mut self, leaf: Option<Term>, indices: &[usize], ty: FloatTy) -> f64 {
        self.edges.float(leaf, indices, ty)
    }
}

struct Search<'a> {
    unit: &'a Unit,
    entries: &'a [FnId],
    wanted: &'a BTreeSet<Obligation>,
    source: Guided,
    found: Found,
    fuel: u64,
}

impl Search<'_> {
    fn run(&mut self, targets: &[FnId]) {
        for (attempt, target) in (0..ATTEMPTS).flat_map(|attempt| targets.iter().map(move |target| (attempt, *target)))
        {
            if self.fuel == 0 || self.found.len() == self.wanted.len() {
                return;
            }
            self.source.edges.attempt = attempt;
            let mut script = Script::default();
            if self.call(&mut script, target, None, 0).is_some() {
                self.try_script(script);
            }
        }
    }

    fn try_script(&mut self, mut script: Script) {
        let ending = script.run(self.unit, FUEL.0);
        self.fuel = self.fuel.saturating_sub(ending.spent);
        let room = MAX_WORDS.saturating_sub(self.source.words.len());
        self.source.words.extend(ending.compared.into_iter().take(room.min(4)));
        let Some((obligation, length)) = ending.failure else { return };
        if self.wanted.contains(&obligation) && !self.found.contains_key(&obligation) {
            script.cut(length);
            self.found
                .extend(self.simplest(script, obligation).counterexample(self.unit, FUEL.0).map(|it| (obligation, it)));
        }
    }

    /// Adds a call, after those that make its arguments. `own` is a struct that it is to change.
    fn call(&mut self, script: &mut Script, id: FnId, mut own: Option<(usize, AdtId)>, depth: usize) -> Option<usize> {
        let (unit, function, mut args) = (self.unit, &self.unit.functions[id.0], Vec::new());
        let types = || function.params.iter().map(|param| &function.vars[param.0].ty);
        for ty in types() {
            args.push(match struct_in(unit, ty.pointee().unwrap_or(ty)).filter(|(_, variant)| variant.is_none()) {
                Some((adt, _)) if let Some((step, _)) = own.take_if(|own| own.1 == adt && changes(ty, adt)) => {
                    Argument::Made(step)
                }
                Some((adt, _)) => Argument::Made(self.make(script, adt, depth)?),
                None if is_private(unit, ty) => return None,
                None => Argument::Plain(Builder::new(unit, &mut self.source).value(ty, None)?),
            });
        }
        let is_made = |arg: &Argument| matches!(arg, Argument::Made(_));
        let made: Vec<&Ty> = types().zip(&args).filter(|(_, arg)| is_made(arg)).map(|(ty, _)| ty).collect();
        let repeats =
            made.iter().all(|ty| ty.pointee().is_some()) && made.iter().any(|ty| unit.holds_mutable_borrow(ty));
        let repeats = repeats && struct_in(unit, function.return_type()).is_none();
        let times = if repeats { REPEATS[self.source.edges.choose(REPEATS.len())] } else { 1 };
        script.steps.push(Step { action: Action::Call(id, args), may_repeat: repeats, times });
        Some(script.steps.len() - 1)
    }

    /// Adds the calls that make a struct and change it, and gives the first.
    fn make(&mut self, script: &mut Script, adt: AdtId, depth: usize) -> Option<usize> {
        let (unit, ty) = (self.unit, Ty::Adt(adt));
        let function = |id: &FnId| &unit.functions[id.0];
        let makes = |id: &FnId| struct_in(unit, function(id).return_type()).is_some_and(|(own, _)| own == adt);
        let makers =
            self.entries.iter().copied().filter(|id| makes(id) && (depth < MAX_DEPTH || !takes_private(unit, *id)));
        let (makers, ready): (Vec<FnId>, _) = (makers.collect(), Action::ready_made(unit, &ty));
        let choice =
            Some(makers.len() + ready.len()).filter(|count| *count > 0).map(|it| self.source.edges.choose(it))?;
        let made = match makers.get(choice) {
            Some(maker) => self.call(script, *maker, None, depth + 1)?,
            None => {
                script.steps.push(Step { action: ready[choice - makers.len()].clone(), may_repeat: false, times: 1 });
                script.steps.len() - 1
            }
        };
        let is_changer = |id: &FnId| function(id).params.iter().any(|it| changes(&function(id).vars[it.0].ty, adt));
        let changers: Vec<FnId> = self.entries.iter().copied().filter(is_changer).collect();
        for _ in 0..if changers.is_empty() || depth >= MAX_DEPTH { 0 } else { self.source.edges.choose(4) } {
            let (changer, before) = (changers[self.source.edges.choose(changers.len())], script.steps.len());
            if self.call(script, changer, Some((made, adt)), MAX_DEPTH).is_none() {
                script.steps.truncate(before);
            }
        }
        Some(made)
    }

    /// A script that fails the same check with fewer calls and simpler values.
    fn simplest(&self, mut script: Script, obligation: Obligation) -> Script {
        let unit = self.unit;
        let adopt = |script: &mut Script, mut other: Script| match other.run(unit, FUEL.0).failure {
            Some((failed, length)) if failed == obligation => {
                other.cut(length);
                *script = other;
                true
            }
            _ => false,
        };
        for at in (0..script.steps.len()).rev() {
            let is_gone = script.without(at).is_some_and(|fewer| adopt(&mut script, fewer));
            for times in [1, 2, 3, 5, 9, 17, 33, 65].into_iter().filter(|_| !is_gone) {
                let mut fewer = script.clone();
                let Some(step) = fewer.steps.get_mut(at).filter(|step| step.times > times) else { break };
                step.times = times;
                adopt(&mut script, fewer);
            }
        }
        for at in 0..script.steps.len() {
            let Some((types, values)) = script.plain_arguments(unit, at) else { continue };
            let mut fails = |values: &[Value]| adopt(&mut script.clone(), script.with_plain_arguments(at, values));
            let simpler = script.with_plain_arguments(at, &shrink(unit, types, values, &mut fails));
            adopt(&mut script, simpler);
        }
        script
    }
}

fn changes(param: &Ty, adt: AdtId) -> bool {
    matches!(param, Ty::Ref(Mutability::Mutable, pointee) if **pointee == Ty::Adt(adt))
}
