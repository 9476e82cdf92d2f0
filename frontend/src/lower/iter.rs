//! Iterators. A plain range is counted directly; any other is a count of items, with a formula for the item at each
//! position. So every `for` is an index loop, and proves and runs like one.

use super::expr::access;
use super::place::offset;
use super::{Lowerer, Span, cast, fits, index, literal, record};
use crate::typed::{Iter, IterKind};
use stipula_ir::BinaryOp::{Add, Div, Min, Mul, Sub};
use stipula_ir::Overflow::{Never, Saturate};
use stipula_ir::*;

/// Holds any count of items, and any value of a range that is not itself of 128 bits.
const WIDE: Ty = Ty::Int(IntTy::new(true, 128));

/// The counter of a loop, as in [`Range`].
pub(super) struct Counting {
    pub low: Expr,
    pub high: Expr,
    pub inclusive: bool,
    pub reverse: bool,
    pub step: Option<Expr>,
    /// The range was written without an end; `high` is its type's greatest value.
    pub endless: bool,
    /// What the counter stands for, unless that is itself.
    pub items: Option<Items>,
}

pub(super) struct Items {
    /// A `usize`, or `WIDE` if it might not fit; any integer in a clause.
    count: Expr,
    formula: Formula,
}

enum Formula {
    /// The values from this one on, in the type of the second.
    Numbers(Expr, Ty),
    /// The elements of a place, borrowed so or else by value.
    Elements(Expr, Option<Mutability>),
    /// Parts of a slice, of a size, that start a stride apart. `ragged`: the last may be shorter.
    Parts {
        slice: Expr,
        size: Expr,
        stride: Expr,
        ragged: bool,
    },
    Copied(Box<Items>),
    Enumerate(Box<Items>),
    Rev(Box<Items>),
    Zip(Box<Items>, Box<Items>),
    /// The items of another at `start + position * stride`.
    Picked {
        inner: Box<Items>,
        start: Expr,
        stride: Expr,
    },
}

/// An operation whose result is known to fit, in the wider of its operands' types.
fn known(op: BinaryOp, overflow: Overflow, left: &Expr, right: &Expr) -> Expr {
    let ty = [Ty::Exact, WIDE].into_iter().find(|ty| left.ty == *ty || right.ty == *ty).unwrap_or(left.ty.clone());
    let (left, right) = (cast(Never, left, &ty), cast(Never, right, &ty));
    let is_one = right.as_int() == Some(&BigInt::from(1));
    match op {
        Add => offset(&left, &right),
        Mul | Div if is_one => left,
        Sub if overflow == Saturate && ty.int().is_none_or(|int| int.signed) => {
            left.binary(Sub, Never, &right).binary(BinaryOp::Max, Never, &literal(0, &left))
        }
        _ => left.binary(op, overflow, &right),
    }
}

/// How many strides it takes to cover `count` positions.
fn strides(count: &Expr, stride: &Expr) -> Expr {
    let one = literal(1, count);
    let whole = known(Div, Never, &known(Sub, Never, count, &one), stride);
    let covering = known(Add, Never, &whole, &one);
    count.compare(CompareOp::Eq, &literal(0, count)).select(&literal(0, &covering), &covering)
}

fn pair(first: Expr, second: Expr) -> Expr {
    record(&Ty::Tuple([first.ty.clone(), second.ty.clone()].into()), 0, [first, second])
}

impl Lowerer<'_> {
    pub(super) fn counting(&mut self, iter: &Iter) -> Counting {
        if let Some(counting) = self.counting_range(iter) {
            return counting;
        }
        let (inner, reverse) = if let IterKind::Rev(inner) = &iter.kind { (&**inner, true) } else { (iter, false) };
        let items = self.items(inner);
        let mut count = items.count.clone();
        if count.ty == WIDE {
            // No machine finishes 2^64 rounds, but one with narrow pointers may pass what its counter holds.
            if self.unit.pointer_bits < 64 {
                let message = Some("more rounds than a `usize` counts");
                self.at(iter.pos, |this| this.require(CheckKind::Overflow, fits(&count, this.unit.usize()), message));
            }
            count = cast(Saturate, &count, &self.usize());
        }
        let high = self.hold("count", count);
        let (low, items) = (literal(0, &high), Some(items));
        Counting { low, high, inclusive: false, reverse, step: None, endless: false, items }
    }

    /// A range, with at most one `step_by` and any `rev`s.
    fn counting_range(&mut self, iter: &Iter) -> Option<Counting> {
        fn steps(iter: &Iter) -> Option<usize> {
            match &iter.kind {
                IterKind::Range(_) => Some(0),
                IterKind::Rev(inner) => steps(inner),
                IterKind::StepBy(inner, _) => steps(inner).map(|count| count + 1),
                _ => None,
            }
        }
        steps(iter).filter(|&count| count <= 1)?;
        self.at(iter.pos, |this| match &iter.kind {
            IterKind::Range(range) => {
                let Span { low, high, inclusive } = this.span(range);
                let (low, endless) = (this.hold("start", low?), high.is_none());
                let high = high.or_else(|| low.ty.range().map(|(_, most)| literal(most, &low)))?;
                let (high, inclusive) = (this.hold("end", high), inclusive || endless);
                Some(Counting { low, high, inclusive, reverse: false, step: None, endless, items: None })
            }
            IterKind::Rev(inner) => this.counting_range(inner).map(|counting| this.reversed(counting)),
            IterKind::StepBy(inner, step) => {
                let counting = this.counting_range(inner)?;
                if counting.endless {
                    this.refuse_endless();
                }
                Some(Counting { step: Some(this.stride(step)), ..counting })
            }
            _ => None,
        })
    }

    fn refuse_endless(&mut self) {
        self.error(
            "unsupported-iterator",
            "a range with no end cannot be adapted",
            "give the range an end, or use `enumerate`",
        );
    }

    /// The same values in the other order. With a step, the far end moves in to the last value that is reached.
    fn reversed(&mut self, mut counting: Counting) -> Counting {
        if let Some(step) = &counting.step {
            let (low, high, ty) = (&counting.low, &counting.high, counting.low.ty.clone());
            let wide = if ty == step.ty || self.in_clause() { ty.clone() } else { self.wide_for(&ty) };
            let [low_wide, high_wide] = [low, high].map(|bound| cast(Never, bound, &wide));
            let width = known(Sub, Never, &high_wide, &low_wide);
            let width = if counting.inclusive { width } else { known(Sub, Never, &width, &literal(1, &width)) };
            let unreached = known(BinaryOp::Rem, Never, &width, step);
            let (far, moved) = if counting.reverse {
                (low, known(Add, Never, &low_wide, &unreached))
            } else {
                (high, known(Sub, Never, &high_wide, &unreached))
            };
            let far = low.compare(CompareOp::Lt, high).select(&cast(Never, &moved, &ty), far);
            let far = self.hold("end", far);
            *(if counting.reverse { &mut counting.low } else { &mut counting.high }) = far;
        }
        Counting { reverse: !counting.reverse, ..counting }
    }

    fn wide_for(&mut self, ty: &Ty) -> Ty {
        if ty.int().is_some_and(|int| int.bits == 128) {
            self.error(
                "unsupported-iterator",
                "a range of 128-bit integers cannot be adapted so",
                "use a `while` loop",
            );
        }
        WIDE
    }

    /// A count given to an adapter.
    fn amount(&mut self, source: &crate::typed::Expr) -> Expr {
        let amount = self.value(source);
        let amount = self.convert(amount, &self.usize());
        self.hold("size", amount)
    }

    /// A step or size, which Rust refuses to be 0.
    fn stride(&mut self, source: &crate::typed::Expr) -> Expr {
        let stride = self.amount(source);
        self.require(
            CheckKind::Assert,
            stride.compare(CompareOp::Ne, &literal(0, &stride)),
            Some("the size or step is 0"),
        );
        stride
    }

    fn held(&mut self, name: &str, source: &crate::typed::Expr) -> Expr {
        let value = self.value(source);
        self.hold(name, value)
    }

    fn items(&mut self, iter: &Iter) -> Items {
        let (count, formula) = self.at(iter.pos, |this| match &iter.kind {
            IterKind::Range(range) => this.numbers(range),
            IterKind::Elements(source) | IterKind::Owned(source) => {
                let held = this.held("elements", source);
                let by_ref = matches!(iter.kind, IterKind::Elements(_)).then(|| access(&source.ty));
                (this.len(&held.pointee()), Formula::Elements(held.pointee(), by_ref))
            }
            IterKind::Chunks { slice, size, exact } => {
                let (slice, size) = (this.held("elements", slice), this.stride(size));
                let len = this.len(&slice.pointee());
                let count = if *exact { known(Div, Never, &len, &size) } else { strides(&len, &size) };
                (count, Formula::Parts { slice, stride: size.clone(), size, ragged: !exact })
            }
            IterKind::Windows { slice, size } => {
                let (slice, size) = (this.held("elements", slice), this.stride(size));
                let (len, stride) = (this.len(&slice.pointee()), literal(1, &size));
                let overhang = size
                    .as_int()
                    .map_or(size.binary(Sub, Never, &stride), |n| literal((n - 1u8).max(BigInt::ZERO), &size));
                (known(Sub, Saturate, &len, &overhang), Formula::Parts { slice, size, stride, ragged: false })
            }
            _ => this.adapted(&iter.kind),
        });
        Items { count, formula }
    }

    fn adapted(&mut self, kind: &IterKind) -> (Expr, Formula) {
        use IterKind::*;
        let (Copied(inner)
        | Enumerate(inner)
        | Rev(inner)
        | Zip(inner, _)
        | Take(inner, _)
        | Skip(inner, _)
        | StepBy(inner, _)) = kind
        else {
            unreachable!("`items` lowers the sources");
        };
        let inner = Box::new(self.items(inner));
        let count = inner.count.clone();
        let (zero, one) = (Expr::int(0, self.usize()), Expr::int(1, self.usize()));
        let (count, formula) = match kind {
            Copied(_) => (count, Formula::Copied(inner)),
            Enumerate(_) => (count, Formula::Enumerate(inner)),
            Zip(_, other) => {
                let other = self.items(other);
                (self.lesser(&count, &other.count), Formula::Zip(inner, Box::new(other)))
            }
            Take(_, most) => {
                let most = self.amount(most);
                (self.lesser(&count, &most), Formula::Picked { inner, start: zero, stride: one })
            }
            Skip(_, start) => {
                let start = self.amount(start);
                (known(Sub, Saturate, &count, &start), Formula::Picked { inner, start, stride: one })
            }
            StepBy(_, stride) => {
                let stride = self.stride(stride);
                (strides(&count, &stride), Formula::Picked { inner, start: zero, stride })
            }
            _ => {
                let count = self.hold("count", count);
                (count.clone(), Formula::Rev(Box::new(Items { count, ..*inner })))
            }
        };
        (self.repeatable(count), formula)
    }

    /// The lesser of two counts, which is a `usize` if either is.
    fn lesser(&self, left: &Expr, right: &Expr) -> Expr {
        let least = known(Min, Never, left, right);
        if left.ty == self.usize() || right.ty == self.usize() { cast(Never, &least, &self.usize()) } else { least }
    }

    fn numbers(&mut self, range: &crate::typed::Range) -> (Expr, Formula) {
        let Span { low, high, inclusive } = self.span(range);
        let low = self.hold("start", low.unwrap_or_else(|| Expr::int(0, self.usize())));
        if high.is_none() {
            self.refuse_endless();
        }
        let high = self.hold("end", high.unwrap_or(low.clone()));
        let (ty, usize) = (low.ty.clone(), self.unit.usize());
        let narrow = ty.int().is_some_and(|int| int.bits < usize.bits);
        let work = match ty.int() {
            _ if self.in_clause() => Ty::Exact,
            Some(int) if !int.signed && (narrow || int.bits == usize.bits && !inclusive) => Ty::Int(usize),
            _ if narrow => Ty::Int(IntTy { signed: true, ..usize }),
            _ => self.wide_for(&ty),
        };
        let first = cast(Never, &low, &work);
        let end = offset(&cast(Never, &high, &work), &literal(u8::from(inclusive), &first));
        let count = known(Sub, Saturate, &end, &first);
        let count = if narrow && work != Ty::Exact { cast(Never, &count, &Ty::Int(usize)) } else { count };
        (count, Formula::Numbers(first, ty))
    }

    /// The item at a position below the count. At a position of type `int`, the numbers in it are exact, and have a
    /// meaning one step past the end as well.
    pub(super) fn item(&self, items: &Items, at: &Expr) -> Expr {
        let exact = at.ty == Ty::Exact;
        let machine = |position: &Expr| -> Expr { cast(Never, position, &self.usize()) };
        match &items.formula {
            Formula::Numbers(first, _) if exact => known(Add, Never, first, at),
            Formula::Numbers(first, ty) => cast(Never, &offset(first, &cast(Never, at, &first.ty)), ty),
            Formula::Elements(place, by_ref) => {
                let element = index(place, &machine(at));
                by_ref.map_or(element.clone(), |access| element.borrow(access))
            }
            Formula::Parts { slice, size, stride, ragged } => {
                let (whole, start) = (slice.pointee(), known(Mul, Never, &machine(at), stride));
                let left = self.len(&whole).binary(Sub, Never, &start);
                let len = if *ragged { size.binary(Min, Never, &left) } else { size.clone() };
                self.window(&whole, &start, &len).borrow(access(&slice.ty))
            }
            Formula::Copied(inner) => self.item(inner, at).pointee(),
            Formula::Enumerate(inner) => pair(if exact { at.clone() } else { machine(at) }, self.item(inner, at)),
            Formula::Zip(first, second) => pair(self.item(first, at), self.item(second, at)),
            Formula::Rev(inner) => {
                let count = if exact { cast(Never, &inner.count, &Ty::Exact) } else { inner.count.clone() };
                self.item(inner, &known(Sub, Never, &known(Sub, Never, &count, &literal(1, &count)), at))
            }
            Formula::Picked { inner, start, stride } => {
                let at = if inner.count.ty == WIDE && !exact { cast(Never, at, &WIDE) } else { at.clone() };
                self.item(inner, &known(Add, Never, start, &known(Mul, Never, &at, stride)))
            }
        }
    }

    /// For a quantifier over an iterator: its variable's bounds, and what a value of it stands for.
    pub(super) fn domain(&mut self, iter: &Iter) -> (Expr, Expr, Option<Items>) {
        if let IterKind::Range(range @ crate::typed::Range { low: Some(_), high: Some(_), .. }) = &iter.kind
            && let Span { low: Some(low), high: Some(high), inclusive } = self.span(range)
        {
            return (low, if inclusive { high.exact(Add, &literal(1, &high)) } else { high }, None);
        }
        let items = self.items(iter);
        (Expr::int(0, self.usize()), items.count.clone(), Some(items))
    }
}
