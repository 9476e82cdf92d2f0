//! What running a function on unknown inputs leaves behind.

use super::paths::{Path, Paths};
use super::value::Val;
use crate::collections::{HashMap, HashSet};
use crate::logic::Term;
use crate::theory::Theory;
use stipula_ir::{CheckId, FloatTy, FnId, Label, Pos, Ty, VarId};

pub type Obligation = (FnId, CheckId);

/// Obligations that hold, if at all, only in the contexts of a function's calls.
pub type Debts = std::collections::BTreeSet<Obligation>;

#[derive(Default)]
pub struct Run {
    pub paths: Paths,
    /// An obligation holds if all its goals do, and it has a goal or is among the `unreached`.
    pub goals: Vec<Goal>,
    /// The obligations that stand, or also stand, in code that is never reached.
    pub unreached: Vec<Obligation>,
    /// Where invariants of private fields are owed, while they are being established.
    pub duties: Vec<Duty>,
    /// Likewise each return, with the result and the parameters, their borrows frozen.
    pub exits: Vec<(Path, Vec<(Ty, Val)>)>,
    /// Each stands before those inside it.
    pub loops: Vec<LoopRun>,
    /// The function's own calls, each with its arguments, their borrows frozen.
    pub calls: Vec<(FnId, Path, Vec<Val>)>,
    /// The debts of callees that were not seen through.
    pub unpaid: Debts,
    /// The arguments, with all that they point to.
    pub inputs: Vec<Val>,
    pub requires: Vec<(CheckId, Term)>,
    /// Where nothing is known but the definitions that the `requires` use.
    pub before_requires: Path,
    /// Where the body begins.
    pub start: Path,
    pub assignments: Vec<Assignment>,
    /// With `Context::counts_work`. What is inside a loop stands before it.
    pub work: Vec<super::Work>,
    /// Likewise: the products of each `#[complexity]`.
    pub complexity: Vec<Vec<Vec<stipula_ir::Factor<Term>>>>,
    /// Of a function that returns a `bool`, each place where it does, with the value. Of a spec function, whether it
    /// is defined.
    pub answers: Vec<(Path, Term)>,
    /// Two variables for quantifiers in inferred invariants, older than every loop.
    pub element_indices: Vec<Term>,
    /// The parts of clauses that only say that they are defined.
    pub definedness: HashSet<Term>,
    /// The facts that unfold a recursive function for all values of a clause's variable.
    pub quantified_unfoldings: HashSet<Term>,
    /// How many terms it has made.
    pub size: usize,
    pub theory: Theory,
    /// The `ensures` of callees that were not seen through.
    pub promises: HashSet<Term>,
    /// The arrays that a fact defines: each with a variable, and its element at that.
    pub defined_arrays: HashMap<Term, (Term, Term)>,
    pub origins: HashMap<Term, Origin>,
    /// The unknowns whose names the source could use.
    pub named: HashSet<Term>,
    /// It met a quantifier or a recursive spec function, so its author has thought about the proof.
    pub is_specified: bool,
    /// It multiplies two values that are not constants.
    pub multiplies: bool,
    /// The least that would have made a difference.
    pub wider_sight: Option<super::Sight>,
}

impl Run {
    /// The variable that an unknown stands for, with the index of its loop.
    pub fn variable(&self, head: Term) -> Option<(usize, &Variable)> {
        // A loop's unknowns are made after its counter, and before the next loop's.
        let index = self.loops.partition_point(|repeat| repeat.variables[0].head <= head).checked_sub(1)?;
        Some((index, self.loops[index].variables.iter().find(|variable| variable.head == head)?))
    }
}

#[derive(Clone)]
pub struct Goal {
    pub obligation: Obligation,
    pub path: Path,
    pub claim: Term,
    /// It is an invariant, before the first round.
    pub on_entry: bool,
    /// It is a call through a pointer of this name, and is met only if it is never reached.
    pub unknown_target: Option<String>,
}

pub struct Duty {
    pub path: Path,
    /// Where this holds, nothing is owed.
    pub excuse: Term,
    /// Each with the invariant that it stands for.
    pub claims: Vec<((usize, usize), Term)>,
}

pub struct LoopRun {
    pub pos: Pos,
    pub label: Label,
    /// It is in the function that is being proven, and not in a callee.
    pub is_own: bool,
    /// Its author has written an invariant for it.
    pub is_annotated: bool,
    /// It runs over a range.
    pub counts: bool,
    pub entry: Path,
    /// Before the test, where the inferred invariants hold.
    pub head: Path,
    /// The end of a round, if one can end.
    pub back: Option<Path>,
    /// All that changes, with the counter first. Any older unknown is the same in each round.
    pub variables: Vec<Variable>,
    /// The invariants of private fields before the test, as guesses.
    pub kept: Vec<Term>,
    /// How many rounds have run, in terms of the counter.
    pub rounds: Term,
    /// The index of the first later loop that is not inside it.
    pub end: usize,
}

/// One leaf that a loop changes.
#[derive(Clone, Copy)]
pub struct Variable {
    /// The unknown that stands for it before the test.
    pub head: Term,
    pub entry: Term,
    pub back: Term,
    /// Before the test, the condition for it to be part of the variant that its enum has. Otherwise its value need not
    /// even be in range, so nothing may be said of it.
    pub guard: Term,
    pub kind: VariableKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum VariableKind {
    Number,
    /// Where a slice starts.
    Offset,
    Flag,
    /// The variant of an enum that has this many.
    Tag(usize),
    /// The integers of a sequence, which has this extent before the test.
    Elements {
        offset: Term,
        len: Term,
    },
    /// Likewise its booleans, floats or other leaves.
    OtherElements {
        offset: Term,
        len: Term,
    },
    Float(FloatTy),
    /// The integers of a sequence of sequences.
    Grid,
    Opaque,
}

/// A value that a variable of the function is given.
pub struct Assignment {
    pub var: VarId,
    pub path: Path,
    pub value: Term,
}

/// Why a value is unknown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Loop(Pos),
    /// A load from a cell.
    Cell(Pos),
    /// With the callee, if that is known.
    Call(Pos, Option<FnId>),
}
