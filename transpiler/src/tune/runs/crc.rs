//! A loop that mixes one byte a round into a word as a CRC does is a remainder of polynomials, which carry-less
//! multiplication computes 16 bytes at a time, with no table and no branch on the data.
//!
//! Whether a round is such a step is decided from its effect on each bit, whatever shifts, masks or tables it uses.

use super::room::Room;
use super::round::{Round, Stream};
use super::search::computable;
use crate::code::*;
use crate::exprs::window;
use crate::tune::analysis::{BYTE, Bit, BitValues};
use num_traits::One;

const U32: Ty = Ty::Int(IntTy::U32);
const U64: Ty = Ty::Int(IntTy::new(false, 64));

pub struct Crc {
    state: Expr,
    bytes: Stream,
    model: Model,
}

#[derive(Clone, Copy)]
struct Model {
    width: u32,
    /// Without its highest term, and with the bits in the order of the state.
    polynomial: u64,
    /// The lowest bit comes first.
    is_reflected: bool,
    /// A byte enters at the end that has just been emptied, and is divided only when it reaches the other.
    is_late: bool,
}

impl Model {
    fn step(self, state: u64, byte: u8) -> u64 {
        let (top, mask) = (self.width - 1, u64::MAX >> (64 - self.width));
        let shift = |state: u64, _| match self.is_reflected {
            true => state >> 1 ^ ((state & 1) * self.polynomial),
            false => (state << 1 & mask) ^ ((state >> top) * self.polynomial),
        };
        let byte = u64::from(byte) << if self.is_reflected == self.is_late { self.width - 8 } else { 0 };
        if self.is_late { (0..8).fold(state, shift) ^ byte } else { (0..8).fold(state ^ byte, shift) }
    }

    /// What `stp_crc` takes. It works on the polynomial of degree 64 that is this one times a power of `x`.
    fn constants(self) -> [u64; 6] {
        let low = if self.is_reflected { self.polynomial.reverse_bits() } else { self.polynomial << (64 - self.width) };
        // The quotient's last 64 bits, and the remainder, of a power of `x`.
        let divide = |exponent: u32| {
            let times_x =
                |(quotient, rest): (u64, u64), _| (quotient << 1 | rest >> 63, rest << 1 ^ ((rest >> 63) * low));
            (0..exponent).fold((0, 1), times_x)
        };
        [low, divide(128).0, divide(128).1, divide(192).1, divide(512).1, divide(576).1]
    }
}

impl Crc {
    pub fn of(round: &Round, room: &mut Room) -> Option<Crc> {
        let [(state, value)] = round.carried()[..] else { return None };
        let bits = state.ty.int().filter(|int| !int.signed && int.bits <= 64)?.bits;
        let mut loads = round.trace.loads.iter().map(|(place, _)| place).filter(|place| place.ty == BYTE);
        let (byte, bytes) =
            loads.find_map(|place| Some((place, round.stream(place).filter(|it| it.index.slope.is_one())?)))?;
        let mut values = BitValues::new(round.facts.unit, &round.trace.definitions);
        values.input(byte).and(values.input(state))?;
        let next = values.of(value).filter(|next| next.iter().all(|bit| !bit.one))?;
        let column =
            |input: u32| next.iter().rfold(0, |all, bit: &Bit| all << 1 | u64::from(bit.inputs >> input & 1 == 1));
        let agrees = |model: &Model| {
            (0..8).all(|bit| column(bit) == model.step(0, 1 << bit))
                && (0..model.width).all(|bit| column(8 + bit) == model.step(1 << bit, 0))
        };
        let reflected = Model { width: bits, polynomial: column(15), is_reflected: true, is_late: false };
        let plain =
            (8..=bits).rev().map(|width| Model { width, polynomial: column(width), is_reflected: false, ..reflected });
        let models = [reflected].into_iter().chain(plain);
        let late = models.clone().filter(|model| model.width % 8 == 0).map(|model| Model { is_late: true, ..model });
        let is_proper = |model: &Model| model.polynomial != 0 && u128::from(model.polynomial) >> model.width == 0;
        let model = models.chain(late).filter(is_proper).find(agrees)?;
        room.tests.push(Expr::new(ExprKind::Helper(Helper::HasCrc, Vec::new()), Ty::Bool));
        room.tests
            .extend((model.width < bits).then(|| state.compare(CompareOp::Lt, &state.number(1u64 << model.width))));
        Some(Crc { state: state.clone(), bytes: computable(room, bytes)?, model })
    }

    /// The fewest rounds that it can do, and gains by.
    pub fn shortest(&self) -> u32 {
        if self.model.is_late { 24 } else { 1 }
    }

    pub fn build(&self, builder: &mut Builder, rounds: &Expr) {
        let Model { width, is_reflected, is_late, .. } = self.model;
        let (unit, state) = (builder.unit, &self.state);
        let constants = self.model.constants().map(|value| Expr::new(ExprKind::Int(value.into(), Radix::Hex), U64));
        let constants = builder.constant("constants", constants.into()).borrow(Mutability::Shared);
        let absorb = |builder: &mut Builder, sequence: &Expr, start: &Expr, count: &Expr| {
            let (bytes, width) = (window(sequence, start, count).borrow(Mutability::Shared), Expr::int(width, U32));
            let args = vec![state.cast(&U64), bytes, width, Expr::bool(is_reflected), constants.clone()];
            builder.assign(state, Expr::new(ExprKind::Helper(Helper::Crc, args), U64).cast(&state.ty));
        };
        let (first, held) = (self.bytes.index.at(unit, &builder.size(0)), width / 8);
        if !is_late {
            return absorb(builder, &self.bytes.sequence, &first, rounds);
        }
        // The state comes before the data, and the last bytes are in it but not yet divided.
        let zeros = builder.constant("zeros", vec![Expr::int(0, BYTE); held as usize]);
        absorb(builder, &zeros, &rounds.number(0), &rounds.number(held));
        absorb(builder, &self.bytes.sequence, &first, &rounds.apply(BinaryOp::Sub, &rounds.number(held)));
        for back in 1..=held {
            let byte = self.bytes.at(unit, &rounds.apply(BinaryOp::Sub, &rounds.number(back))).cast(&state.ty);
            let by = Expr::int(8 * if is_reflected { held - back } else { back - 1 }, U32);
            builder.assign(state, state.apply(BinaryOp::BitXor, &byte.binary(BinaryOp::Shl, Overflow::Wrap, &by)));
        }
    }
}
