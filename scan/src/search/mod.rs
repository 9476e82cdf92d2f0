//! Looks for public calls that panic, by running the evaluator. The solver's counterexamples come first, and then inputs that
//! reach new tests are kept and varied. All the work is counted, so the same crate gives the same findings.

pub mod catalog;
mod examples;
mod invent;
pub mod native;
mod print;
mod recipe;
mod shrink;
mod spelling;

pub use recipe::Kitchen;

use crate::risks::is_panic;
use crate::{Calls, Compiler};
use invent::Inventor;
use recipe::Recipe;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::eval::{Sandbox, Stop, Test};
use stipula_ir::{CheckId, FnId, Value};

/// What a run costs besides its steps.
const OVERHEAD: u64 = 150;
/// One run may take this part of a hunt's steps, and most may take only the second.
const SHARES: (u64, u64) = (4, 60);
/// The steps that shrinking may take, beyond twenty runs like the first.
const SHRINKING: u64 = 60_000;
const MAX_COMPARED: usize = 400;
/// The target may have no `std`.
const USER_CRATE: &str =
    "#![no_std] #[macro_use] extern crate alloc; use alloc::{boxed::Box, string::String, vec::Vec};\n";

/// One function to call.
pub struct Hunt {
    pub callable: usize,
    pub seeds: Vec<Vec<Value>>,
    /// Constants of the code, each paired with itself.
    pub numbers: Vec<(i128, i128)>,
    /// The functions that it may show to panic, if none has been yet.
    pub wanted: BTreeSet<FnId>,
    /// The evaluator's, or else the cases for the compiled crate.
    pub steps: u64,
}

pub struct Catch {
    pub failure: Failure,
    /// The calls that were under way, innermost first.
    pub stack: Vec<FnId>,
    pub calls: Calls,
}

pub enum Failure {
    Check(FnId, CheckId),
    /// Of the compiled crate.
    Panic(Location),
}

#[derive(PartialEq)]
pub struct Location {
    pub file: std::path::PathBuf,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Location {
    fn is_at(&self, other: &Location) -> bool {
        (&self.file, self.line, self.column) == (&other.file, other.line, other.column)
    }
}

/// What a hunt has learnt: arguments that reach different tests, and the numbers that those compare.
#[derive(Default)]
pub struct Trail {
    corpus: Vec<Vec<Recipe>>,
    compared: Vec<(i128, i128)>,
}

/// A check that failed, and the stack.
type Trap = ((FnId, CheckId), Vec<FnId>);

struct Hunter<'u> {
    kitchen: Kitchen<'u>,
    answers: &'u BTreeMap<FnId, Value>,
    callable: usize,
    spent: u64,
}

pub fn hunt(kitchen: Kitchen, answers: &BTreeMap<FnId, Value>, hunt: &Hunt) -> (Vec<Catch>, Trail) {
    let (callable, types) = (hunt.callable, kitchen.params(hunt.callable));
    let (mut hunter, mut inventor) =
        (Hunter { kitchen, answers, callable, spent: 0 }, Inventor::new(kitchen, hunt.steps));
    let (mut wanted, mut catches, mut corpus) = (hunt.wanted.clone(), Vec::new(), Vec::<Vec<Recipe>>::new());
    inventor.compared = hunt.numbers.clone();
    // A seed is tried more than once, as there may be several ways to make a value like it.
    let mut seeds = hunt.seeds.iter().cycle().take(3 * hunt.seeds.len());
    let (mut coverage, mut limit, mut has_filled) = (Coverage::default(), hunt.steps, false);
    while !wanted.is_empty() && hunter.spent < limit {
        // Long runs wait until the short ones have had their turn.
        let is_late = hunter.spent > hunt.steps / 3;
        let longest = (is_late && inventor.below(2) == 0).then_some((hunt.steps / 64).max(256).ilog2());
        let mut args: Vec<Recipe> = match seeds.next() {
            Some(seed) => seed.iter().zip(&types).map(|(value, ty)| inventor.like(value, ty)).collect(),
            None => inventor.arguments(&types, &corpus, longest),
        };
        if let Some(bits) = longest.filter(|_| !std::mem::replace(&mut has_filled, true)) {
            inventor.fill(args.iter_mut().zip(types.iter().copied()).collect(), 1 << bits, true);
        }
        let fuel = hunt.steps / if is_late { SHARES.0 } else { SHARES.1 };
        let (before, (trap, sandbox)) = (hunter.spent, hunter.run(&args, fuel));
        if coverage.add(sandbox.tests(), &mut inventor) && sandbox.fuel() > 0 {
            corpus.push(args.clone());
        }
        if let Some((check, stack)) = trap.filter(|(_, stack)| stack.iter().any(|id| wanted.contains(id))) {
            wanted.retain(|id| !stack.contains(id));
            catches.push(hunter.catch(args, (check, stack), hunter.spent - before));
            // What is left is private, and other hunts may come upon it.
            limit = limit.min(hunter.spent + hunt.steps / 4);
        }
        limit = if types.is_empty() { 0 } else { limit };
    }
    (catches, Trail { corpus, compared: inventor.compared })
}

impl<'u> Hunter<'u> {
    /// Only a panic in the last call counts.
    fn run(&mut self, args: &[Recipe], fuel: u64) -> (Option<Trap>, Sandbox<'u>) {
        let (unit, mut sandbox) = (self.kitchen.unit, Sandbox::new(self.kitchen.unit, fuel, self.answers));
        let (id, values) = (
            self.kitchen.catalog.callables[self.callable].id,
            self.kitchen.arguments(&mut sandbox, self.callable, args),
        );
        let trap = match values.map(|values| sandbox.call(id, values)) {
            Ok(Err(Stop::Trap(function, check))) if is_panic(unit, function, check) => {
                Some(((function, check), sandbox.unwound().to_vec()))
            }
            _ => None,
        };
        self.spent += OVERHEAD + fuel - sandbox.fuel();
        (trap, sandbox)
    }

    fn catch(&self, args: Vec<Recipe>, trap: Trap, cost: u64) -> Catch {
        let mut shrinker = Hunter { spent: 0, ..*self };
        let mut fails = |args: &[Recipe]| {
            (shrinker.spent < SHRINKING + 20 * cost).then(|| shrinker.run(args, 2 * cost).0.as_ref() == Some(&trap))
        };
        let args = shrink::shrink(self.kitchen, &self.kitchen.params(self.callable), args, &mut fails);
        Catch {
            failure: Failure::Check(trap.0.0, trap.0.1),
            stack: trap.1,
            calls: print::calls(self.kitchen, self.callable, &args),
        }
    }
}

/// Each outcome of each test, with about how often one run has met it.
#[derive(Default)]
struct Coverage(FxHashSet<(usize, bool, u32)>);

impl Coverage {
    /// Whether a run has anything new.
    fn add(&mut self, tests: &[Test], inventor: &mut Inventor) -> bool {
        let (mut counts, known) = (FxHashMap::<(usize, bool), u32>::default(), self.0.len());
        for test in tests {
            let count = counts.entry((test.site, test.holds)).or_default();
            *count += 1;
            let is_new = count.is_power_of_two() && self.0.insert((test.site, test.holds, *count));
            if let Some(pair) = test.operands.filter(|_| *count == 1 && (is_new || inventor.below(64) == 0)) {
                match inventor.compared.len() {
                    ..MAX_COMPARED => inventor.compared.push(pair),
                    len => {
                        let at = inventor.below(len);
                        inventor.compared[at] = pair;
                    }
                }
            }
        }
        self.0.len() > known
    }
}

/// Drops the catches whose calls rustc refuses from a user, such as those that borrow for too short a time.
pub fn keep_valid(catches: &mut Vec<Catch>, compiler: &dyn Compiler) -> Result<(), String> {
    while !catches.is_empty() {
        let (mut text, mut ends) = (USER_CRATE.to_owned(), Vec::new());
        for (number, catch) in catches.iter().enumerate() {
            text += &format!("fn calls_{number}() {{ {} }}\n", catch.calls.lines().join(" "));
            ends.push(text.len());
        }
        text += if text.contains("std::") { "extern crate std;" } else { "" };
        let refused: BTreeSet<usize> =
            compiler.check_user(&text)?.iter().map(|own| ends.partition_point(|end| *end <= own.offset)).collect();
        match refused.first() {
            None => break,
            Some(first) if *first == catches.len() => catches.clear(),
            Some(_) => refused.iter().rev().filter(|at| **at < ends.len()).for_each(|at| drop(catches.remove(*at))),
        }
    }
    Ok(())
}
