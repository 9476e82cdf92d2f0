//! Evaluates expressions on symbolic bits, each an exclusive or of input bits. One that is not linear in this sense, as a CRC is,
//! gives `None`.

use super::constant_items;
use crate::code::*;
use std::collections::{BTreeMap, HashMap};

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
        (known.inputs == 0 || known == free).then_some(if known == Bit::default() { known } else { free })
    }

    fn or(self, other: Bit) -> Option<Bit> {
        self.not().and(other.not()).map(Bit::not)
    }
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

pub struct BitValues<'a> {
    unit: &'a Unit,
    /// What some variables stand for.
    definitions: &'a BTreeMap<VarId, Expr>,
    known: HashMap<Expr, Word>,
    inputs: usize,
}

impl<'a> BitValues<'a> {
    pub fn new(unit: &'a Unit, definitions: &'a BTreeMap<VarId, Expr>) -> BitValues<'a> {
        BitValues { unit, definitions, known: HashMap::new(), inputs: 0 }
    }

    /// Makes the bits of a value the next inputs, of which there are at most 128.
    pub fn input(&mut self, value: &Expr) -> Option<()> {
        let first = self.inputs;
        self.inputs = Some(first + width(&value.ty)?).filter(|end| *end <= 128)?;
        self.known
            .insert(value.clone(), (first..self.inputs).map(|nth| Bit { inputs: 1 << nth, one: false }).collect());
        Some(())
    }

    pub fn of(&mut self, expr: &Expr) -> Option<Word> {
        if let Some(word) = self.known.get(expr) {
            return Some(word.clone());
        }
        let word = self.computed(expr)?;
        self.known.insert(expr.clone(), word.clone());
        Some(word)
    }

    fn computed(&mut self, expr: &Expr) -> Option<Word> {
        match &expr.kind {
            ExprKind::Bool(value) => known(&Value::Bool(*value), &expr.ty),
            ExprKind::Int(value, _) => known(&Value::Int(value.clone()), &expr.ty),
            ExprKind::Var(var) => self.of(self.definitions.get(var)?),
            ExprKind::Not(operand) | ExprKind::Unary(UnaryOp::BitNot, operand) => {
                Some(self.of(operand)?.into_iter().map(Bit::not).collect())
            }
            ExprKind::Unary(UnaryOp::SwapBytes, operand) => {
                Some(self.of(operand)?.rchunks(8).flatten().copied().collect())
            }
            ExprKind::Cast(Overflow::Never | Overflow::Wrap, operand) => {
                Some(extended(&self.of(operand)?, &operand.ty, 0, width(&expr.ty)?))
            }
            ExprKind::Binary(op, Overflow::Never | Overflow::Wrap, left, right) if width(&expr.ty).is_some() => {
                binary(*op, &expr.ty, &self.of(left)?, &self.of(right)?)
            }
            ExprKind::Compare(op, left, right) if left.ty == right.ty => {
                let differences = binary(BinaryOp::BitXor, &left.ty, &self.of(left)?, &self.of(right)?)?;
                let differs = differences.into_iter().try_fold(Bit::default(), Bit::or)?;
                match op {
                    CompareOp::Eq => Some(vec![differs.not()]),
                    CompareOp::Ne => Some(vec![differs]),
                    CompareOp::Gt if right.is(0) && !left.ty.int()?.signed => Some(vec![differs]),
                    _ => None,
                }
            }
            ExprKind::If(test, then, otherwise) => select(self.of(test)?[0], &self.of(then)?, &self.of(otherwise)?),
            ExprKind::Index(table, at) => {
                let at = self.of(at)?;
                look_up(&constant_items(self.unit, table)?, &at, &expr.ty)
            }
            _ => None,
        }
    }
}

/// An entry of a constant table that is itself linear.
fn look_up(entries: &[Value], at: &[Bit], ty: &Ty) -> Option<Word> {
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
