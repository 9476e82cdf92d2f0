//! Type checking, from declarations to the typed tree.
//!
//! Each instance of a generic item is checked by itself, once something uses it. The checker has to find the types
//! that rustc finds, but need not find every mistake: rustc reads the bodies too. It does not read clauses.

mod body;
mod builtin;
mod calls;
mod chunks;
mod clauses;
mod coerce;
mod comparisons;
mod concrete;
mod consts;
mod control;
mod entries;
mod exhaustive;
mod expr;
mod function;
mod instances;
mod iterators;
mod levels;
mod literals;
mod loops;
mod macros;
mod members;
mod node;
mod operators;
mod paths;
mod patterns;
mod records;
mod traits;
mod types;
mod written;

use crate::items::{AdtDeclId, AliasId, ConstDeclId, FnDeclId, ImplId, Items};
use crate::syntax::Parsed;
use crate::syntax::options::Level;
use crate::typed::Program;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;
use stipula_ir::{AdtId, BigInt, ConstId, Diagnostic, FnId, GenericArg, IntTy, Pos, Unit};
use types::Type;

/// Our reading of the syntax, for the copy that rustc gets. Nodes are known by their addresses.
#[derive(Default)]
pub struct Notes {
    /// The type inferred for each literal outside generic code.
    pub suffixes: FxHashMap<usize, String>,
    /// The names in refutable patterns that bind, where a constant from outside the unit might be in scope.
    pub bindings: FxHashSet<usize>,
    /// The paths that start with a name of Rust's prelude, where something outside the unit might shadow it.
    pub prelude_paths: FxHashSet<usize>,
    /// The tag and discriminants of each enum, by its name's node.
    pub enums: FxHashMap<usize, (IntTy, Vec<BigInt>)>,
    /// Members of the unit's traits that were found for a type of the standard library, by that type and their name.
    pub extensions: BTreeMap<(String, String), syn::Ident>,
    /// The names of the integer constants that have no value.
    pub failed_integers: FxHashSet<usize>,
    /// The index in `entries` of each signature that has one.
    pub marks: FxHashMap<usize, usize>,
    pub entries: Vec<Vec<(FnId, Vec<GenericArg>)>>,
}

pub fn check(items: &Items, parsed: &Parsed, unit: Unit, level: Option<Level>) -> (Program, Notes, Vec<Diagnostic>) {
    let mut checker = Checker {
        items,
        level,
        above_level: BTreeMap::new(),
        program: Program { unit, ..Program::default() },
        notes: Notes::default(),
        diagnostics: Vec::new(),
        table: types::Table::default(),
        body: body::Body::default(),
        instances: Vec::new(),
        waiting_invariants: Vec::new(),
        memo: Memo::default(),
        depth: 0,
    };
    if !parsed.is_outline {
        checker.check_unit(&parsed.plain_names);
    }
    checker.diagnostics.extend(checker.above_level.into_values().map(|(_, error)| error));
    (checker.program, checker.notes, checker.diagnostics)
}

struct Checker<'a> {
    items: &'a Items<'a>,
    level: Option<Level>,
    /// By line.
    above_level: BTreeMap<u32, (Level, Diagnostic)>,
    program: Program,
    notes: Notes,
    diagnostics: Vec<Diagnostic>,
    table: types::Table,
    /// The innermost body being checked: an array's length can interrupt a function.
    body: body::Body<'a>,
    /// One for each function of the program.
    instances: Vec<instances::Instance>,
    waiting_invariants: Vec<(AdtId, AdtDeclId, Rc<[Type]>)>,
    memo: Memo,
    /// How many definitions are being expanded, each for the sake of the one before.
    depth: usize,
}

/// What has been worked out once. Every type here is free of inference variables.
#[derive(Default)]
struct Memo {
    functions: FxHashMap<(FnDeclId, Vec<Type>, bool), FnId>,
    adts: FxHashMap<(AdtDeclId, Rc<[Type]>), Progress<AdtId>>,
    /// How many parts each of the program's ADTs has, at all depths.
    adt_sizes: Vec<usize>,
    tags: FxHashMap<AdtDeclId, Progress<(IntTy, Vec<BigInt>)>>,
    consts: FxHashMap<(ConstDeclId, Vec<Type>), Progress<ConstId>>,
    const_args: FxHashMap<(usize, Vec<Type>), Progress<Type>>,
    aliases: FxHashMap<AliasId, Type>,
    fields: FxHashMap<(AdtDeclId, usize, usize), Type>,
    headers: FxHashMap<ImplId, Vec<Type>>,
    signatures: FxHashMap<&'static str, Rc<syn::Type>>,
}

#[derive(Clone)]
enum Progress<T> {
    Started,
    Done(T),
    Failed,
}

/// An error on its way to where checking can go on; nothing, if it is reported or follows from one that is.
struct Failure(Option<Box<Diagnostic>>);

type Checked<T> = Result<T, Failure>;

const REPORTED: Failure = Failure(None);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure(Some(Box::new(diagnostic)))
    }
}

fn fail<T>(code: &'static str, pos: Pos, message: impl Into<String>, help: impl Into<String>) -> Checked<T> {
    Err(Diagnostic::error(code, pos, message).help(help).into())
}

/// The most definitions that may wait for each other: constants, aliases, types and generic instances.
const MAX_DEPTH: usize = 48;

fn too_deep<T>(pos: Pos) -> Checked<T> {
    let message = format!("definitions and generic instances nest more deeply here than the limit of {MAX_DEPTH}");
    fail("limit", pos, message, "look for a definition that needs itself, perhaps with ever larger arguments")
}

impl Checker<'_> {
    /// Reports a failure, after which the current body is not built.
    fn recover<T>(&mut self, result: Checked<T>) -> Option<T> {
        let failure = match result {
            Ok(value) => return Some(value),
            Err(failure) => failure,
        };
        self.diagnostics.extend(failure.0.map(|diagnostic| *diagnostic));
        self.body.failed = true;
        None
    }

    fn deeper<T>(&mut self, pos: Pos, expand: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth >= MAX_DEPTH {
            return too_deep(pos);
        }
        self.depth += 1;
        let result = expand(self);
        self.depth -= 1;
        result
    }

    /// Computes an entry of the memo, unless it is there. `cycle` is the error if it needs itself.
    fn once<K: Clone + Eq + std::hash::Hash, T: Clone>(
        &mut self,
        table: fn(&mut Memo) -> &mut FxHashMap<K, Progress<T>>,
        key: K,
        cycle: impl FnOnce() -> Checked<T>,
        compute: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        match table(&mut self.memo).get(&key) {
            Some(Progress::Done(value)) => return Ok(value.clone()),
            Some(Progress::Failed) => return Err(REPORTED),
            Some(Progress::Started) => return cycle(),
            None => table(&mut self.memo).insert(key.clone(), Progress::Started),
        };
        let result = compute(self);
        let value = self.recover(result);
        table(&mut self.memo).insert(key, value.clone().map_or(Progress::Failed, Progress::Done));
        value.ok_or(REPORTED)
    }
}
