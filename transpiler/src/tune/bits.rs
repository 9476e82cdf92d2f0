//! Runs code on symbolic bits, each an exclusive or of input bits. Code that is not linear in this sense, as a CRC is,
//! gives `None`.

use crate::routine::Routine;
use std::collections::HashMap;
use stipula_ir::*;

/// The most statements that one analysis runs.
const FUEL: usize = 4096;

/// The exclusive or of the `inputs` whose positions are set, and of `one`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bit {
    pub inputs: u128,
    pub one: bool,
}

/// The lowest bit first. A `bool` has one.
pub type Word = Vec<Bit>;

impl Bit {
    fn xor(self, other: Bit) -> Bit {
        Bit { inputs: self.inputs ^ other.inputs, one: self.one != other.one }
    }

    fn not(self) -> Bit {
        Bit { one: !self.one, ..self }
    }

    fn and(self, other: Bit) -> Option<Bit> {
        let (known, free) = if self.inputs == 0 { (self, other) } else { (other, self) };
        (known.inputs == 0).then_some(if known.one { free } else { Bit::default() })
    }

    fn or(self, other: Bit) -> Option<Bit> {
        self.not().and(other.not()).map(Bit::not)
    }
}

/// The word made of `width` inputs, from `first` on.
pub fn inputs(first: u32, width: u32) -> Word {
    (first..first + width).map(|nth| Bit { inputs: 1 << nth, one: false }).collect()
}

fn width(ty: &Ty) -> Option<usize> {
    if *ty == Ty::Bool { Some(1) } else { ty.int().map(|int| int.bits as usize) }
}

fn known(value: &Value, ty: &Ty) -> Option<Word> {
    let bit = |nth: usize| -> Bit {
        Bit {
            inputs: 0,
            one: *value == Value::Bool(true) || matches!(value, Value::Int(number) if number.bit(nth as u64)),
        }
    };
    Some((0..width(ty)?).map(bit).collect())
}

fn number(word: &[Bit]) -> Option<u128> {
    word.iter().try_rfold(0, |number, bit| (bit.inputs == 0).then_some(number << 1 | u128::from(bit.one)))
}

fn zip(left: &[Bit], right: &[Bit], op: impl Fn(Bit, Bit) -> Option<Bit>) -> Option<Word> {
    (left.len() == right.len()).then(|| left.iter().zip(right).map(|(left, right)| op(*left, *right)).collect())?
}

fn select(test: Bit, then: &[Bit], otherwise: &[Bit]) -> Option<Word> {
    zip(then, otherwise, |then, otherwise| Some(otherwise.xor(test.and(then.xor(otherwise))?)))
}

/// The lowest bit, if the others are 0.
fn single(word: &[Bit]) -> Option<Bit> {
    (number(&word[1..]) == Some(0)).then_some(word[0])
}

/// The bits from `first` on, extended as the type is.
fn extended(word: &[Bit], ty: &Ty, first: usize, len: usize) -> Word {
    let beyond = word.last().filter(|_| ty.int().is_some_and(|int| int.signed)).copied().unwrap_or_default();
    (first..first + len).map(|nth| word.get(nth).copied().unwrap_or(beyond)).collect()
}

fn binary(op: BinaryOp, ty: &Ty, left: &[Bit], right: &[Bit]) -> Option<Word> {
    let len = left.len();
    let amount = || -> Option<usize> { usize::try_from(number(right)?).ok().filter(|&amount| amount < len) };
    match op {
        BinaryOp::BitXor => zip(left, right, |left, right| Some(left.xor(right))),
        BinaryOp::BitAnd => zip(left, right, Bit::and),
        BinaryOp::BitOr => zip(left, right, Bit::or),
        BinaryOp::Shl => amount().map(|by| [&vec![Bit::default(); by], &left[..len - by]].concat()),
        BinaryOp::Shr => amount().map(|by| extended(left, ty, by, len)),
        // A bit made into a mask, as `0 - bit` and `bit * constant` do.
        BinaryOp::Sub if number(left) == Some(0) => single(right).map(|bit| vec![bit; len]),
        BinaryOp::Mul => {
            let (bit, factor) = if number(left).is_some() { (right, left) } else { (left, right) };
            select(single(bit)?, factor, &vec![Bit::default(); len])
        }
        _ => None,
    }
}

#[derive(Clone)]
pub struct Machine<'a> {
    unit: &'a Unit,
    routines: &'a [Routine],
    /// The places that have a value.
    pub places: HashMap<Expr, Word>,
    fuel: usize,
}

impl<'a> Machine<'a> {
    pub fn new(unit: &'a Unit, routines: &'a [Routine]) -> Machine<'a> {
        Machine { unit, routines, places: HashMap::new(), fuel: FUEL }
    }

    /// Runs statements that end in the ordinary way.
    pub fn run(&mut self, block: &[Stmt]) -> Option<()> {
        block.iter().try_for_each(|stmt| self.step(stmt))
    }

    fn step(&mut self, stmt: &Stmt) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        match &stmt.kind {
            StmtKind::Let(_, None) => Some(()),
            StmtKind::Let(var, Some(value)) => self.assign(&Expr::new(ExprKind::Var(*var), value.ty.clone()), value),
            StmtKind::Assign(place, value) => self.assign(place, value),
            StmtKind::If(test, then, otherwise) => {
                let (test, mut taken) = (self.eval(test)?[0], self.clone());
                taken.run(then)?;
                self.fuel = taken.fuel;
                self.run(otherwise)?;
                // What only one side has set is declared there, or has no value yet.
                self.places.retain(|place, _| taken.places.contains_key(place));
                for (place, word) in &mut self.places {
                    *word = select(test, &taken.places[place], word)?;
                }
                Some(())
            }
            StmtKind::Loop(inner) => self.repeat(inner),
            StmtKind::Call { result: Some(result), callee: Callee::Direct(callee), args } => {
                let callee = &self.routines[callee.0];
                let word = self.call(callee, args)?;
                self.places.insert(Expr::new(ExprKind::Var(*result), callee.result.clone()), word);
                Some(())
            }
            _ => None,
        }
    }

    fn assign(&mut self, place: &Expr, value: &Expr) -> Option<()> {
        let word = self.eval(value)?;
        self.places.insert(place.clone(), word);
        Some(())
    }

    fn repeat(&mut self, inner: &Loop) -> Option<()> {
        let LoopHead::Range(range) = &inner.head else { return None };
        let bound =
            |bound: &Expr| -> Option<u8> { u8::try_from(number(&self.eval(bound)?)?).ok().filter(|&n| n < 128) };
        let (low, high) = (bound(&range.low)?, bound(&range.high)? + u8::from(range.inclusive));
        bound(&range.step).filter(|&step| step == 1)?;
        (low..high).try_for_each(|nth| {
            let counter = if range.reverse { high - 1 - (nth - low) } else { nth };
            let ty = &range.low.ty;
            self.assign(&Expr::new(ExprKind::Var(range.var), ty.clone()), &Expr::int(counter, ty.clone()))?;
            self.run(&inner.body)
        })
    }

    fn call(&self, callee: &Routine, args: &[Expr]) -> Option<Word> {
        let (Stmt { kind: StmtKind::Return(value), .. }, before) = callee.body.split_last()? else { return None };
        let places = callee.params.iter().zip(args).map(|(&param, arg)| Some((callee.var(param), self.eval(arg)?)));
        // This bounds the depth of calls.
        let mut inner =
            Machine { places: places.collect::<Option<_>>()?, fuel: self.fuel.checked_sub(FUEL / 4)?, ..*self };
        inner.run(before)?;
        inner.eval(value)
    }

    fn eval(&self, expr: &Expr) -> Option<Word> {
        if let Some(word) = self.places.get(expr) {
            return Some(word.clone());
        }
        match &expr.kind {
            ExprKind::Bool(value) => known(&Value::Bool(*value), &expr.ty),
            ExprKind::Int(value, _) => known(&Value::Int(value.clone()), &expr.ty),
            ExprKind::Const(id) => known(&self.unit.consts[id.0].value, &expr.ty),
            ExprKind::Not(operand) | ExprKind::Unary(UnaryOp::BitNot, operand) => {
                Some(self.eval(operand)?.into_iter().map(Bit::not).collect())
            }
            ExprKind::Cast(Overflow::Never | Overflow::Wrap, operand) => {
                Some(extended(&self.eval(operand)?, &operand.ty, 0, width(&expr.ty)?))
            }
            ExprKind::Binary(op, Overflow::Never | Overflow::Wrap, left, right) if width(&expr.ty).is_some() => {
                binary(*op, &expr.ty, &self.eval(left)?, &self.eval(right)?).or_else(|| self.fold(expr))
            }
            ExprKind::Compare(op @ (CompareOp::Eq | CompareOp::Ne), left, right) if left.ty == right.ty => {
                let differences = binary(BinaryOp::BitXor, &left.ty, &self.eval(left)?, &self.eval(right)?)?;
                let differs = differences.into_iter().try_fold(Bit::default(), Bit::or)?;
                Some(vec![if *op == CompareOp::Ne { differs } else { differs.not() }])
            }
            ExprKind::If(test, then, otherwise) => {
                select(self.eval(test)?[0], &self.eval(then)?, &self.eval(otherwise)?)
            }
            ExprKind::SpecCall(callee, args) => self.call(&self.routines[callee.0], args),
            ExprKind::Index(table, at) => self.look_up(table, &self.eval(at)?, &expr.ty),
            _ => None,
        }
    }

    /// An operation on known operands.
    fn fold(&self, expr: &Expr) -> Option<Word> {
        let mut all_known = true;
        let closed = expr.map(&mut |operand| {
            let value = self.eval(operand).and_then(|word| number(&word)).zip(operand.ty.int());
            all_known &= value.is_some();
            value.map_or(operand.clone(), |(value, int)| Expr::int(int.wrap(&value.into()), operand.ty.clone()))
        });
        known(&eval::constant(self.unit, &Some(closed).filter(|_| all_known)?)?, &expr.ty)
    }

    /// An entry of a constant table that is itself linear.
    fn look_up(&self, table: &Expr, at: &[Bit], ty: &Ty) -> Option<Word> {
        let ExprKind::Const(id) = table.kind else { return None };
        let Value::Seq(entries) = &self.unit.consts[id.0].value else { return None };
        let used = at.iter().rposition(|bit| *bit != Bit::default()).map_or(0, |top| top + 1);
        let entries = entries.get(..1usize.checked_shl(used as u32).filter(|&len| len <= 256)?)?;
        let entries: Vec<&BigInt> = entries
            .iter()
            .map(|entry| if let Value::Int(entry) = entry { Some(entry) } else { None })
            .collect::<Option<_>>()?;
        let is_sum = |nth: usize| -> bool {
            *entries[nth] == entries[nth & (nth - 1)] ^ entries[1 << nth.trailing_zeros()] ^ entries[0]
        };
        let first = known(&Value::Int(entries[0].clone()), ty).filter(|_| (1..entries.len()).all(is_sum))?;
        (0..used).try_fold(first, |word, nth| {
            let column = known(&Value::Int(entries[1 << nth] ^ entries[0]), ty)?;
            zip(&word, &column, |bit, set| Some(bit.xor(at[nth].and(set)?)))
        })
    }
}
