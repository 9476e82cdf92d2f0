//! Guesses where the C would cost more than it could save. A wrong answer costs time and nothing else.

use stipula_ir::{AdtId, Ty, Unit, Value, eval};
use stipula_ir::{BinaryOp, Block, Body, Callee, CompareOp, Expr, ExprKind, Graph, LoopHead, Stmt, StmtKind};
use stipula_transpiler::abi;

/// The most expression nodes that a brief call evaluates.
const BRIEF: u64 = 1500;
/// A `while` or a `loop` that cannot have more than `MOST` rounds is expected to have `FEW`.
const MOST: u64 = 32;
const FEW: u64 = 4;
const WORD_BITS: u64 = 64;

/// For each function, whether its loops are over in a few nanoseconds. rustc inlines such a call, and cannot inline the C.
pub fn brief(unit: &Unit, graph: &Graph) -> Vec<bool> {
    let mut known = vec![None; unit.functions.len()];
    for &id in graph.components().iter().flatten() {
        let function = &unit.functions[id.0];
        known[id.0] = match &function.body {
            _ if function.annotations.is_runtime => Some(0),
            Body::Code(body) if unit.is_own(function.pos) && !graph.is_recursive(id) => {
                Effort { unit, known: &known, body }.block(body)
            }
            _ => None,
        };
    }
    known.iter().map(Option::is_some).collect()
}

/// The types that own values of their own type. In C a `Box` is three words, and each move leaves its source empty.
pub fn trees(unit: &Unit) -> Vec<Ty> {
    let owns_itself = |ty: &Ty| abi::parts(unit, ty).into_iter().any(|part| unit.holds(part, &|inner| inner == ty));
    (0..unit.adts.len()).map(|id| Ty::Adt(AdtId(id))).filter(owns_itself).collect()
}

/// An effort is a number of nodes up to [`BRIEF`], or `None` for more.
struct Effort<'a> {
    unit: &'a Unit,
    known: &'a [Option<u64>],
    body: &'a [Stmt],
}

impl Effort<'_> {
    fn block(&self, block: &Block) -> Option<u64> {
        block.iter().try_fold(0, |sum, stmt| Some(self.stmt(stmt)?.saturating_add(sum)).filter(|sum| *sum <= BRIEF))
    }

    fn stmt(&self, stmt: &Stmt) -> Option<u64> {
        let mut own = 1;
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut |_| own += 1));
        let inner = || stmt.blocks().into_iter().map(|block| self.block(block)).sum::<Option<u64>>();
        Some(match &stmt.kind {
            StmtKind::Check(_) => 1,
            StmtKind::Call { callee: Callee::Direct(callee), .. } => own + self.known[callee.0]?,
            StmtKind::Call { .. } => return None,
            StmtKind::If(_, then, otherwise) => own + self.block(then)?.max(self.block(otherwise)?),
            StmtKind::Loop(repeat) => {
                let rounds = match &repeat.head {
                    LoopHead::Range(range) => {
                        self.number(&range.high)?.saturating_sub(self.number(&range.low)?) / self.step(&range.step)?
                    }
                    LoopHead::While(..) => self.most_rounds(stmt).filter(|most| *most <= MOST)?.min(FEW),
                };
                rounds.saturating_mul(own + inner()?)
            }
            _ => own + inner()?,
        })
    }

    /// By the places that a loop assigns once, in each of its rounds.
    fn most_rounds(&self, repeat: &Stmt) -> Option<u64> {
        let mut assigned = Vec::new();
        repeat.visit(&mut |stmt| assigned.extend(assignment(stmt).map(|(place, _)| place)));
        let each_round = repeat.blocks().into_iter().flatten().filter_map(assignment);
        let once = each_round.filter(|(place, _)| assigned.iter().filter(|other| *other == place).count() == 1);
        once.filter_map(|(place, value)| self.rounds_by(repeat, place, value)).min()
    }

    /// A word is shifted away, its bits are counted, or a counter goes up to a constant.
    fn rounds_by(&self, repeat: &Stmt, place: &Expr, value: &Expr) -> Option<u64> {
        use {BinaryOp::*, CompareOp::*};
        let ExprKind::Binary(op, _, own, step) = &value.kind else { return None };
        let step = self.step(step).filter(|_| own == place)?;
        let shifts_by_it = |node: &Expr| match &node.kind {
            ExprKind::Binary(Shl | Shr, _, _, by) => has_term(by, place).then_some(WORD_BITS),
            _ => None,
        };
        let limits_it = |node: &Expr| match &node.kind {
            ExprKind::Compare(Lt | Le, counter, limit) if counter == place && *op == Add => self.number(limit),
            _ => None,
        };
        let head = [exprs(repeat.blocks()[0]), repeat.exprs()].concat();
        let span = match op {
            Shr => WORD_BITS,
            Add | Sub => greatest(head, &limits_it).or_else(|| greatest(exprs(self.body), &shifts_by_it))?,
            _ => return None,
        };
        Some(span / step)
    }

    fn step(&self, expr: &Expr) -> Option<u64> {
        self.number(expr).filter(|step| *step > 0)
    }

    /// The value of an expression that names no variable.
    fn number(&self, expr: &Expr) -> Option<u64> {
        let is_closed = !expr.any(&mut |node| matches!(node.kind, ExprKind::Var(_)));
        let Value::Int(number) = is_closed.then(|| eval::constant(self.unit, expr))?? else { return None };
        number.try_into().ok()
    }
}

fn assignment(stmt: &Stmt) -> Option<(&Expr, &Expr)> {
    if let StmtKind::Assign(place, value) = &stmt.kind { Some((place, value)) } else { None }
}

fn has_term(sum: &Expr, term: &Expr) -> bool {
    let is_sum = matches!(sum.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..) | ExprKind::Cast(..));
    sum == term || (is_sum && sum.operands().into_iter().any(|part| has_term(part, term)))
}

fn exprs(block: &[Stmt]) -> Vec<&Expr> {
    let mut all = Vec::new();
    block.iter().for_each(|stmt| stmt.visit(&mut |inner| all.extend(inner.exprs())));
    all
}

/// The most that `find` gives for any node.
fn greatest(exprs: Vec<&Expr>, find: &dyn Fn(&Expr) -> Option<u64>) -> Option<u64> {
    let mut most = None;
    exprs.into_iter().for_each(|expr| expr.visit(&mut |node| most = most.max(find(node))));
    most
}
