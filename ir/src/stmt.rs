//! Statements, with structured control flow.
//!
//! Ownership is implicit. Where a statement stores, passes or returns a value that owns heap (`Unit::owns_heap`), the
//! places that it reads for it are moved from, and are not read again before they are assigned. What a variable still
//! owns at the end of its block, and what an assignment overwrites, is freed. Conditions and lengths move nothing.
//! A constant's `Vec`s are empty, so a move leaves it as it was.

use crate::{CheckId, Expr, FnId, Label, Pos, VarId};

/// A scope: the variables declared in it end with it.
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub pos: Pos,
}

/// An obligation: execution goes on only if `condition` is defined and true. Each id occurs once in its function.
#[derive(Clone, Debug)]
pub struct Check {
    pub id: CheckId,
    pub condition: Expr,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Declares a variable, once. Without a value it is assigned before it is read.
    Let(VarId, Option<Expr>),
    /// Stores a value in a place. All of the value is computed before any of it is stored.
    Assign(Expr, Expr),
    Check(Check),
    /// Calls a function, and declares `result` to hold what it returns (`None` where that is `()`).
    Call {
        result: Option<VarId>,
        callee: Callee,
        args: Vec<Expr>,
    },
    Memory(MemoryOp),
    Cell(Box<CellAccess>),
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    /// A scope that `Break` may leave, if it has a label.
    Block(Option<Label>, Block),
    Break(Label),
    Continue(Label),
    /// Sets `Function::result`, checks the `ensures`, and leaves. No body runs off its end.
    Return(Expr),
    /// Never reached: it follows a check of `false`, or other code that cannot finish.
    Unreachable,
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// The callee's `requires` stand before the call as checks of kind `CallSite`, so it need not check them again.
    Direct(FnId),
    /// Every pointer leads to an entry that checks its own `requires`, or to code outside the unit. The id is the
    /// `CallSite` obligation that the target's `requires` hold; it has no code of its own.
    Pointer(Expr, CheckId),
}

/// Operations on whole places, which come first. Elements that own heap are cloned. Running out of memory, or growing
/// past `Unit::max_len`, traps and is no obligation.
#[derive(Clone, Debug)]
pub enum MemoryOp {
    /// Exchanges two places of one type. They are the same, or do not overlap.
    Swap(Expr, Expr),
    /// Stores a value in each element of a sequence.
    Fill(Expr, Expr),
    /// Copies the second sequence over the first. They have one length, own no heap, and may overlap.
    Copy(Expr, Expr),
    Reverse(Expr),
    /// Declares a variable that holds a deep copy of a place which owns heap.
    Clone(VarId, Expr),
    /// Makes room in a `Vec` for this many more elements.
    Reserve(Expr, Expr),
    /// Moves a value to the end of a `Vec`.
    Push(Expr, Expr),
    /// Appends copies of a value (second) to a `Vec`, a number of times (third).
    PushRepeated(Expr, Expr, Expr),
    /// Appends copies of the elements of a sequence, which is not part of the `Vec`.
    Extend(Expr, Expr),
    /// Shortens a `Vec`, and frees what the dropped elements own. Premise: the new length is not greater.
    Truncate(Expr, Expr),
}

/// Reads or changes a cell. Unlike an expression, it is never repeated, moved or dropped.
#[derive(Clone, Debug)]
pub struct CellAccess {
    /// Declared to hold what the operation gives. `None` for a `Store` alone.
    pub result: Option<VarId>,
    /// A place of a cell type, which may be behind `&`.
    pub cell: Expr,
    pub op: CellOp,
    pub kind: AccessKind,
}

#[derive(Clone, Debug)]
pub enum CellOp {
    /// Gives the content. If that owns heap it is moved, and the cell is not used again.
    Load,
    Store(Expr),
    /// Stores a value, and gives the content as it was.
    Swap(Expr),
    /// Combines the content, an integer or a `bool`, with an operand, and gives the content as it was.
    Update(Update, Expr),
    /// Stores `new` if the content equals `expected`, and gives a pair: the content as it was, and whether it stored.
    CompareExchange {
        expected: Expr,
        new: Expr,
        /// It may fail for no reason.
        is_weak: bool,
        on_failure: AccessKind,
    },
    /// Gives a `&mut` to the content. The cell is a place that can be written.
    BorrowMut,
}

/// `Add` and `Sub` wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// No other thread and no device can reach the cell.
    Plain,
    Volatile,
    Atomic(std::sync::atomic::Ordering),
}

/// Before each test of the loop's condition, the first too, the `invariants` are checked in order. If the test passes,
/// a round begins: the measure is checked, and `body` runs. `Continue` ends the round.
#[derive(Clone, Debug)]
pub struct Loop {
    pub label: Label,
    /// The label as the source wrote it, without its `'`.
    pub name: Option<String>,
    pub invariants: Vec<Check>,
    pub measure: Option<Measure>,
    pub head: LoopHead,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum LoopHead {
    /// Runs the statements, then tests the condition; `loop` tests `true`. The body sees what the statements declare.
    While(Block, Expr),
    Range(Range),
}

/// Counts an exact integer `next`. It starts at `low`, or if `reverse` at the greatest value in the range (`high` or
/// `high - 1`), and moves by `step` after each round. The test is that it has not passed the range's other end.
#[derive(Clone, Debug)]
pub struct Range {
    /// Holds `next` during a round, in the type of the bounds. The body does not change it.
    pub var: VarId,
    /// Of type `int`; only the invariants and the measure name it.
    pub next: VarId,
    /// Nothing in the loop changes the values of `low`, `high` and `step`.
    pub low: Expr,
    pub high: Expr,
    pub inclusive: bool,
    pub reverse: bool,
    /// A `usize` of at least 1.
    pub step: Expr,
}

/// A loop's `decreases`: a clause-language integer.
#[derive(Clone, Debug)]
pub struct Measure {
    pub value: Expr,
    /// When a round begins, the value is defined and not negative.
    pub non_negative: CheckId,
    /// When a later round begins, it is less than when the round before began.
    pub falls: CheckId,
}
