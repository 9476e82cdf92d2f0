//! A `match` arrives as tests of one value against constants. Where there are enough of those, they become a `switch`.

use super::Writer;
use crate::c;
use crate::code::*;
use crate::exprs::{is_droppable, machine_type, mirrored, tag_type, variant_count};
use num_traits::ToPrimitive;

/// Fewer outcomes than this read better as `if`, and so do fewer than the second where one leaves a loop.
const FEWEST_CASES: usize = 3;
const FEWEST_WITH_GOTO: usize = 5;
/// An arm with more values than this is left to the default.
const MOST_LABELS: i128 = 16;

/// Integers, or the numbers of variants, as ascending ranges that do not touch.
#[derive(Clone, PartialEq)]
struct Values(Vec<(i128, i128)>);

impl Values {
    fn meet(&self, other: &Values) -> Values {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a.0.max(b.0), a.1.min(b.1))));
        Values(pairs.filter(|(low, high)| low <= high).collect())
    }

    fn without(&self, other: &Values) -> Values {
        let lows = [i128::MIN].into_iter().chain(other.0.iter().map(|(_, high)| high + 1));
        let highs = other.0.iter().map(|(low, _)| low - 1).chain([i128::MAX]);
        self.meet(&Values(lows.zip(highs).collect()))
    }

    fn count(&self) -> i128 {
        self.0.iter().map(|(low, high)| high - low + 1).sum()
    }
}

/// The tests of one subject, as the values that lead to each block.
struct Decision<'a> {
    unit: &'a Unit,
    subject: &'a Expr,
    /// How the source writes its constants.
    spellings: Vec<(i128, &'a Expr)>,
    arms: Vec<(Values, &'a [Stmt])>,
}

fn subject(test: &Expr) -> Option<&Expr> {
    match &test.kind {
        ExprKind::And(first, _) | ExprKind::Or(first, _) | ExprKind::Not(first) | ExprKind::IsVariant(first, _) => {
            if first.ty == Ty::Bool {
                subject(first)
            } else {
                Some(first)
            }
        }
        ExprKind::Compare(_, left, _) => Some(left),
        _ => None,
    }
}

impl<'a> Decision<'a> {
    fn domain(&self) -> Option<Values> {
        let (low, high) = match machine_type(&self.subject.ty) {
            Some(int) if int.bits <= 64 => (int.min_value().to_i128()?, int.max_value().to_i128()?),
            _ => tag_type(self.unit, &self.subject.ty)
                .filter(|tag| tag.bits <= 64)
                .map(|_| (0, variant_count(self.unit, &self.subject.ty) as i128 - 1))?,
        };
        Some(Values(vec![(low, high)]))
    }

    fn constant(&mut self, value: &'a Expr) -> Option<i128> {
        let number = match &value.kind {
            ExprKind::Record(variant, fields) if fields.is_empty() => return Some(*variant as i128),
            ExprKind::Const(id) if let Value::Int(number) = &self.unit.consts[id.0].value => number,
            _ => value.as_int()?,
        };
        self.spellings.push((number.to_i128()?, value));
        number.to_i128()
    }

    /// Those of `live` for which a test holds.
    fn passing(&mut self, test: &'a Expr, live: &Values) -> Option<Values> {
        let (op, at) = match &test.kind {
            ExprKind::Not(inner) => return Some(live.without(&self.passing(inner, live)?)),
            ExprKind::And(a, b) => return self.passing(a, live).and_then(|live| self.passing(b, &live)),
            ExprKind::Or(a, b) => {
                let rest = live.without(&self.passing(a, live)?);
                return Some(live.without(&rest.without(&self.passing(b, &rest)?)));
            }
            ExprKind::IsVariant(value, variant) if value == self.subject => (CompareOp::Eq, *variant as i128),
            ExprKind::Compare(op, a, b) if a == self.subject => (*op, self.constant(b)?),
            ExprKind::Compare(op, a, b) if b == self.subject => (mirrored(*op), self.constant(a)?),
            _ => return None,
        };
        Some(match op {
            CompareOp::Eq => live.meet(&Values(vec![(at, at)])),
            CompareOp::Ne => live.without(&Values(vec![(at, at)])),
            CompareOp::Lt | CompareOp::Le => {
                live.meet(&Values(vec![(i128::MIN, at - i128::from(op == CompareOp::Lt))]))
            }
            CompareOp::Gt | CompareOp::Ge => {
                live.meet(&Values(vec![(at + i128::from(op == CompareOp::Gt), i128::MAX)]))
            }
        })
    }

    /// The parts of a statement that tests the subject, with the values that pass.
    fn test(&mut self, stmt: &'a Stmt, live: &Values) -> Option<(Values, &'a Block, &'a Block)> {
        let StmtKind::If(test, then, otherwise) = &stmt.kind else { return None };
        Some((self.passing(test, live)?, then, otherwise))
    }

    fn add(&mut self, block: &'a [Stmt], live: Values) {
        match block.first().and_then(|first| self.test(first, &live)) {
            _ if live.0.is_empty() => {}
            Some((passing, then, otherwise)) if block.len() == 1 || (otherwise.is_empty() && leaves(then)) => {
                let failing = live.without(&passing);
                self.add(then, passing);
                self.add(if block.len() == 1 { otherwise } else { &block[1..] }, failing);
            }
            _ => self.arms.push((live, block)),
        }
    }

    /// The tests at the start of a block, and how many statements they are.
    fn of(unit: &'a Unit, block: &'a [Stmt]) -> Option<(Decision<'a>, usize)> {
        let StmtKind::If(first, ..) = &block.first()?.kind else { return None };
        let subject = subject(first).filter(|subject| is_droppable(subject))?;
        let mut decision = Decision { unit, subject, spellings: Vec::new(), arms: Vec::new() };
        let (domain, mut count) = (decision.domain()?, 0);
        while let Some((_, then, otherwise)) = block.get(count).and_then(|stmt| decision.test(stmt, &domain)) {
            count += 1;
            if !(otherwise.is_empty() && leaves(then)) {
                break;
            }
        }
        decision.add(&block[..count], domain);
        Some((decision, count))
    }

    fn literal(&self, value: i128) -> Expr {
        let radix = self
            .spellings
            .iter()
            .find_map(|(_, written)| if let ExprKind::Int(_, radix) = written.kind { Some(radix) } else { None });
        let written = self.spellings.iter().find(|(known, _)| *known == value).map(|(_, written)| (*written).clone());
        written.unwrap_or_else(|| self.subject.with(ExprKind::Int(value.into(), radix.unwrap_or(Radix::Decimal))))
    }

    fn condition(&self, values: &Values, domain: &Values) -> Expr {
        let (least, most) = domain.0[0];
        let bound = |op: CompareOp, at: i128, end: i128| {
            if at == end { Expr::bool(true) } else { self.subject.compare(op, &self.literal(at)) }
        };
        values.0.iter().fold(Expr::bool(false), |any, &(low, high)| {
            any.or(&if low == high {
                self.subject.compare(CompareOp::Eq, &self.literal(low))
            } else {
                bound(CompareOp::Ge, low, least).and(&bound(CompareOp::Le, high, most))
            })
        })
    }
}

impl Writer<'_, '_> {
    /// Writes the start of a block as a `switch`, if it should be one. Gives the number of statements that it stands for.
    pub(super) fn switch(&mut self, block: &[Stmt]) -> Option<usize> {
        let (decision, count) = Decision::of(self.unit, block)?;
        let (is_enum, mut arms) = (tag_type(self.unit, &decision.subject.ty).is_some(), decision.arms.clone());
        // With a case for each variant, a compiler need not test whether the tag is one of them.
        let is_complete = is_enum && self.is_tuned() && arms.len() >= FEWEST_WITH_GOTO;
        let largest = (0..arms.len()).max_by_key(|at| arms[*at].0.count()).filter(|_| !is_complete);
        let mut default = largest.map_or_else(
            || vec![Stmt { kind: StmtKind::Unreachable, pos: block[0].pos }],
            |at| arms.remove(at).1.to_vec(),
        );
        let (cases, wide): (Vec<_>, Vec<_>) =
            arms.into_iter().partition(|(values, _)| is_enum || values.count() <= MOST_LABELS);
        let innermost = self.targets.iter().rfind(|target| target.is_loop).map(|target| target.label);
        let breaks =
            contains(&block[..count], &|kind| matches!(kind, StmtKind::Break(label) if Some(*label) == innermost));
        let outcomes = cases.iter().map(|(values, _)| values.0.len()).sum::<usize>() + usize::from(!default.is_empty());
        let labels =
            cases.iter().map(|(values, _)| values.count()).sum::<i128>() as usize + usize::from(!default.is_empty());
        (cases.len() >= 2 && if breaks { outcomes >= FEWEST_WITH_GOTO } else { labels >= FEWEST_CASES })
            .then_some(())?;

        for (values, body) in wide.into_iter().rev() {
            let kind = StmtKind::If(decision.condition(&values, &decision.domain()?), body.to_vec(), default);
            default = vec![Stmt { kind, pos: block[0].pos }];
        }
        let value = if is_enum { self.tag_of(decision.subject) } else { self.expr(decision.subject) };
        let outer = std::mem::replace(&mut self.switched_at, self.targets.len());
        let mut written = Vec::new();
        for (values, body) in cases.into_iter().chain([(Values(Vec::new()), &default[..])]) {
            let label = |value: i128| {
                if is_enum {
                    self.file.tag(&decision.subject.ty, value as usize)
                } else {
                    self.expr(&decision.literal(value))
                }
            };
            let labels = values.0.iter().flat_map(|(low, high)| *low..=*high).map(label).collect();
            let mut body = self.scope(|writer| writer.stmts(body));
            body.extend((!body.last().is_some_and(c::Stmt::is_jump)).then_some(c::Stmt::Break));
            written.push((labels, body));
        }
        self.switched_at = outer;
        self.out.push(c::Stmt::Switch(value, written));
        Some(count)
    }
}
