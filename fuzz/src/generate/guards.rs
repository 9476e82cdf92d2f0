//! Operations behind the guard that makes them safe, or behind one that is off by one.
//!
//! Other statements may come between the two, and spoil what the guard established.

use super::Generator;
use super::clauses::Fact;
use super::conditions::COMPARISONS;
use super::scope::{Access, Place};
use super::terms::exact;
use crate::types::{Int, Ty, USIZE};

/// A condition, and an expression that needs it.
struct Guarded {
    condition: String,
    operation: String,
    ty: Ty,
}

impl Generator {
    /// A condition to branch on, and if it is a plain comparison, the fact that it states.
    pub(super) fn guard(&mut self) -> (String, Option<Fact>) {
        match self.comparable_pair().filter(|_| self.random.chance(60)) {
            Some((left, right)) => {
                let operator = self.random.word(COMPARISONS);
                (format!("{left} {operator} {right}"), Some(Fact::new(exact(&left), operator, exact(&right))))
            }
            None => (self.condition(2), None),
        }
    }

    fn comparable_pair(&mut self) -> Option<(String, String)> {
        let left = self.simple_place(Access::Read, Ty::is_word)?;
        let int = left.ty.int()?;
        let right = match self.random.below(3) {
            0 if int == USIZE => format!("{}.len()", self.sequence(Access::Read)?.0.base()),
            1 => self.simple_place(Access::Read, |ty| *ty == left.ty)?.text,
            _ => int.digits(self.random.integer(int, 30)),
        };
        Some((left.text, right))
    }

    pub(super) fn guarded_operation(&mut self) -> Option<()> {
        let subject = self.simple_place(Access::Read, |ty| ty.int().is_some())?;
        let Guarded { condition, operation, ty } = match self.random.chance(40) {
            true => self.guarded_index()?,
            false => self.guarded_arithmetic(&subject, subject.ty.int()?)?,
        };
        let finish = |this: &mut Self| {
            if this.random.chance(50) {
                this.statement();
            }
            this.local(ty, &operation);
        };
        if self.random.chance(75) {
            return self.braced(format!("if {condition} {{"), finish);
        }
        let jump = self.jump();
        self.line(format!("if !({condition}) {{ {jump}; }}"));
        finish(self);
        Some(())
    }

    /// The right comparison, or at times the one that lets one more value through.
    fn less(&mut self) -> &'static str {
        self.random.word("< < < <=")
    }

    fn guarded_index(&mut self) -> Option<Guarded> {
        let (sequence, ty) = self.sequence(Access::Read).filter(|(place, _)| !matches!(place.ty, Ty::Array(_, 0)))?;
        let (base, less, gap) = (sequence.base(), self.less(), self.random.between(1, 3));
        let [i, j] = [(); 2].map(|()| self.plain_int(USIZE));
        let (condition, index) = match self.random.below(8) {
            0 => (format!("{i} + {gap} {less} {base}.len()"), format!("{i} + {gap}")),
            1 => (format!("{i} {less} {base}.len() / {gap}"), format!("{i} * {gap} + {}", gap - 1)),
            2 => (format!("{gap} {less} {i} && {i} <= {base}.len()"), format!("{i} - {}", gap + 1)),
            3 => (format!("{i} {less} {base}.len()"), format!("{base}.len() - 1 - {i}")),
            4 => (format!("{i} {less} {j} && {j} <= {base}.len()"), format!("{i} + ({j} - {i}) / 2")),
            5 => (format!("{i} {less} {j} && {j} * {gap} <= {base}.len()"), format!("{} * {j} + {i}", gap - 1)),
            _ => (format!("{i} {less} {base}.len()"), i),
        };
        Some(Guarded { condition, operation: format!("{base}[{index}]"), ty })
    }

    fn guarded_arithmetic(&mut self, subject: &Place, int: Int) -> Option<Guarded> {
        let (x, y, less, k) = (&subject.text, self.plain_int(int), self.less(), self.random.between(2, 9));
        let (condition, operation) = match self.random.below(11) {
            0 => (format!("{x} {less} {int}::MAX - {}", k - 1), format!("{x} + {k}")),
            1 => (format!("{int}::MIN + {} {less} {x}", k - 1), format!("{x} - {k}")),
            2 => (format!("{y} >= 0 && {x} <= {int}::MAX - {y}"), format!("{x} + {y}")),
            3 => (format!("{x} >= {y}"), format!("{x} - {y}")),
            4 => (format!("{x} {less} {int}::MAX / {k} + 1"), format!("{x} * {k}")),
            5 => (format!("{y} > 0 && {x} <= {int}::MAX / {y}"), format!("{x} * {y}")),
            6 => (format!("{x} {} 0", self.random.word("!= != > >=")), format!("{y} {} {x}", self.random.word("/ %"))),
            7 => (format!("{x} {less} {}", int.bits.min(127)), format!("{y} {} {x}", self.random.word("<< >>"))),
            8 if int.signed => (format!("{int}::MIN {less} {x}"), format!("{x}.abs()")),
            9 if int.bits > 8 => (format!("{x} {less} 256"), format!("u8::try_from({x}).unwrap() as {int}")),
            10 => (format!("{x} {less} {}", 1u64 << (int.bits / 2).min(63)), format!("{x} * {x}")),
            _ => return None,
        };
        Some(Guarded { condition, operation, ty: subject.ty.clone() })
    }
}
