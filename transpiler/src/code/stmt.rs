//! Statements. Control flow is structured, and ownership is implicit, both as in `stipula_ir`.

use super::Expr;
use stipula_ir::{AccessKind, CheckId, FnId, Label, Pos, Update, VarId};

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub pos: Pos,
}

/// Traps unless the condition holds. One obligation may have several.
#[derive(Clone, Debug)]
pub struct Check {
    /// The function whose `checks` describe it.
    pub function: FnId,
    pub id: CheckId,
    pub condition: Expr,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Let(VarId, Option<Expr>),
    Assign(Expr, Expr),
    Check(Check),
    Call { result: Option<VarId>, callee: Callee, args: Vec<Expr> },
    Memory(MemoryOp),
    Cell(Box<CellAccess>),
    Find(Find),
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    Block(Option<Label>, Block),
    Break(Label),
    Continue(Label),
    Return(Expr),
    Unreachable,
    Comment(&'static str),
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// An index into `Program::routines`.
    Direct(FnId),
    Pointer(Expr),
}

#[derive(Clone, Debug)]
pub enum MemoryOp {
    Swap(Expr, Expr),
    Fill(Expr, Expr),
    Copy(Expr, Expr),
    /// Copies one element at a time, from the first on. So where the target begins inside the source, a pattern repeats.
    CopyAscending(Expr, Expr),
    /// Stores an unsigned integer in a window of as many bytes, the least significant first.
    StoreWord(Expr, Expr),
    Reverse(Expr),
    Clone(VarId, Expr),
    Reserve(Expr, Expr),
    Push(Expr, Expr),
    PushRepeated(Expr, Expr, Expr),
    Extend(Expr, Expr),
    Truncate(Expr, Expr),
}

/// Never repeated, moved or dropped.
#[derive(Clone, Debug)]
pub struct CellAccess {
    pub result: Option<VarId>,
    pub cell: Expr,
    pub op: CellOp,
    /// The value, or for an exchange the expected one and the new one.
    pub operands: Vec<Expr>,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug)]
pub enum CellOp {
    Load,
    Store,
    Swap,
    Update(Update),
    CompareExchange { is_weak: bool, on_failure: AccessKind },
}

impl MemoryOp {
    /// Whether it may need more memory, and so may trap.
    pub fn allocates(&self) -> bool {
        use MemoryOp::*;
        matches!(self, Clone(..) | Reserve(..) | Push(..) | PushRepeated(..) | Extend(..))
    }
}

/// Declares `count`, and counts it up from 0 while `passes`, a vector at a time, but not past `limit`.
/// Each element in `passes` is at an offset plus `count`, and exists for every `count` below `limit`.
#[derive(Clone, Debug)]
pub struct Find {
    pub count: VarId,
    pub limit: Expr,
    pub passes: Expr,
    /// Small counts are likely to follow a pattern that a processor can learn.
    pub is_patterned: bool,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub label: Label,
    /// The label as the source wrote it.
    pub name: Option<String>,
    /// It is proven to end.
    pub ends: bool,
    pub measure: Option<Measure>,
    pub pace: Pace,
    /// How many rounds a compiler should lay end to end.
    pub unrolled: Option<u32>,
    pub head: LoopHead,
    pub body: Block,
}

/// What a C compiler is told of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    #[default]
    Free,
    /// It can be vectorised.
    Vector,
    /// Likewise, and no round touches memory that another writes.
    Independent,
    /// It should not be vectorised.
    OneByOne,
    /// Likewise, as it has only the rounds that a faster loop leaves.
    Remainder,
}

impl Pace {
    pub fn is_vector(self) -> bool {
        matches!(self, Pace::Vector | Pace::Independent)
    }
}

#[derive(Clone, Debug)]
pub enum LoopHead {
    While(Block, Expr),
    Range(Range),
}

/// Nothing in the loop changes `var`, or the values of `low`, `high` and `step`.
#[derive(Clone, Debug)]
pub struct Range {
    pub var: VarId,
    pub low: Expr,
    pub high: Expr,
    pub inclusive: bool,
    pub reverse: bool,
    pub step: Expr,
}

impl Range {
    /// How many values lie in it, if its bounds are literals. With a larger step, it has fewer rounds.
    pub fn rounds(&self) -> Option<u32> {
        (self.high.as_int()? - self.low.as_int()? + u8::from(self.inclusive)).try_into().ok()
    }
}

/// A `decreases` that is not proven. Like the nodes of clauses, it is gone once a routine is prepared.
#[derive(Clone, Debug)]
pub struct Measure {
    pub value: Expr,
    pub non_negative: CheckId,
    pub falls: CheckId,
}

/// The blocks directly inside a `StmtKind`, by the kind of reference that leads to it.
macro_rules! blocks {
    ($kind:expr, $($borrow:tt)*) => {
        match $kind {
            StmtKind::If(_, then, otherwise) => vec![then, otherwise],
            StmtKind::Block(_, block) => vec![block],
            StmtKind::Loop(repeat) => match $($borrow)* **repeat {
                Loop { head: LoopHead::While(before, _), body, .. } => vec![before, body],
                Loop { body, .. } => vec![body],
            },
            _ => Vec::new(),
        }
    };
}

/// Likewise its own expressions. A memory operation's target comes first.
macro_rules! exprs {
    ($kind:expr, $($borrow:tt)*) => {{
        use {MemoryOp::*, StmtKind::*};
        match $kind {
            Let(_, value) => Vec::from_iter(value),
            Check(self::Check { condition: a, .. }) | If(a, ..) | Return(a) | Memory(Reverse(a) | Clone(_, a)) => vec![a],
            Assign(a, b) | Find(self::Find { limit: a, passes: b, .. }) => vec![a, b],
            Memory(Swap(a, b) | Fill(a, b) | Copy(a, b) | CopyAscending(a, b) | StoreWord(a, b)) => vec![a, b],
            Memory(Reserve(a, b) | Push(a, b) | Extend(a, b) | Truncate(a, b)) => vec![a, b],
            Memory(PushRepeated(a, b, c)) => vec![a, b, c],
            Call { callee: Callee::Pointer(target), args, .. } => [target].into_iter().chain(args).collect(),
            Call { args, .. } => Vec::from_iter(args),
            Cell(access) => {
                let CellAccess { cell, operands, .. } = $($borrow)* **access;
                [cell].into_iter().chain(operands).collect()
            }
            Loop(repeat) => {
                let self::Loop { measure, head, .. } = $($borrow)* **repeat;
                let head = match head {
                    LoopHead::While(_, condition) => vec![condition],
                    LoopHead::Range(Range { low, high, step, .. }) => vec![low, high, step],
                };
                measure.into_iter().map(|Measure { value, .. }| value).chain(head).collect()
            }
            Block(..) | Break(_) | Continue(_) | Unreachable | Comment(_) => Vec::new(),
        }
    }};
}

impl StmtKind {
    pub fn blocks(&self) -> Vec<&Block> {
        blocks!(self, &)
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        blocks!(self, &mut)
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        exprs!(self, &)
    }

    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        exprs!(self, &mut)
    }

    /// The places that it stores to by itself, and not through a call.
    pub fn targets(&self) -> Vec<&Expr> {
        match self {
            StmtKind::Memory(MemoryOp::Swap(a, b)) => vec![a, b],
            StmtKind::Memory(MemoryOp::Clone(..)) => Vec::new(),
            StmtKind::Assign(..) | StmtKind::Memory(_) | StmtKind::Cell(_) => vec![self.exprs()[0]],
            _ => Vec::new(),
        }
    }

    /// The variable that it declares.
    pub fn declared(&self) -> Option<VarId> {
        match self {
            StmtKind::Let(var, _) | StmtKind::Memory(MemoryOp::Clone(var, _)) => Some(*var),
            StmtKind::Find(find) => Some(find.count),
            StmtKind::Call { result, .. } => *result,
            StmtKind::Cell(access) => access.result,
            StmtKind::Loop(repeat) if let LoopHead::Range(range) = &repeat.head => Some(range.var),
            _ => None,
        }
    }

    /// The routine that it calls by name.
    pub fn callee(&self) -> Option<FnId> {
        if let StmtKind::Call { callee: Callee::Direct(callee), .. } = self { Some(*callee) } else { None }
    }
}

impl Stmt {
    pub fn blocks(&self) -> Vec<&Block> {
        self.kind.blocks()
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        self.kind.exprs()
    }

    /// Calls `f` on this statement, then on those inside it.
    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Stmt)) {
        f(self);
        self.blocks().into_iter().for_each(|inner| visit(inner, f));
    }
}

pub fn repeat(label: Label, head: LoopHead, body: Block) -> StmtKind {
    StmtKind::Loop(Box::new(Loop {
        label,
        name: None,
        ends: false,
        measure: None,
        pace: Pace::Free,
        unrolled: None,
        head,
        body,
    }))
}

pub fn visit<'a>(block: &'a [Stmt], f: &mut dyn FnMut(&'a Stmt)) {
    block.iter().for_each(|stmt| stmt.visit(f));
}

/// Calls `f` on each statement, then on those inside it.
pub fn visit_mut(block: &mut [Stmt], f: &mut dyn FnMut(&mut StmtKind)) {
    for stmt in block {
        f(&mut stmt.kind);
        stmt.kind.blocks_mut().into_iter().for_each(|inner| visit_mut(inner, f));
    }
}

/// Replaces each expression of each statement, at any depth.
pub fn map_exprs(block: &mut [Stmt], f: &mut dyn FnMut(&Expr) -> Expr) {
    visit_mut(block, &mut |kind| kind.exprs_mut().into_iter().for_each(|expr| *expr = f(expr)));
}

/// Calls `f` on each clause in the block, with the check that it belongs to.
pub fn map_clauses(block: &mut [Stmt], f: &mut dyn FnMut(CheckId, &Expr) -> Expr) {
    visit_mut(block, &mut |kind| match kind {
        StmtKind::Check(check) => check.condition = f(check.id, &check.condition),
        StmtKind::Loop(repeat) => {
            if let Some(measure) = &mut repeat.measure {
                measure.value = f(measure.non_negative, &measure.value);
            }
        }
        _ => {}
    });
}

/// Whether `test` holds of a statement of the block, at any depth.
pub fn contains(block: &[Stmt], test: &dyn Fn(&StmtKind) -> bool) -> bool {
    block.iter().any(|stmt| test(&stmt.kind) || stmt.blocks().into_iter().any(|inner| contains(inner, test)))
}

/// Whether control plainly never reaches the end of a block.
pub fn leaves(block: &[Stmt]) -> bool {
    block.last().is_some_and(|last| match &last.kind {
        StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Unreachable => true,
        StmtKind::Check(check) => check.condition.as_bool() == Some(false),
        StmtKind::If(_, then, otherwise) => leaves(then) && leaves(otherwise),
        StmtKind::Block(None, inner) => leaves(inner),
        StmtKind::Loop(repeat) => {
            let is_exit = |kind: &StmtKind| matches!(kind, StmtKind::Break(label) if *label == repeat.label);
            matches!(&repeat.head, LoopHead::While(_, condition) if condition.as_bool() == Some(true))
                && !contains(std::slice::from_ref(last), &is_exit)
        }
        _ => false,
    })
}
