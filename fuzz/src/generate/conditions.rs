//! Boolean expressions.

use super::Generator;
use super::scope::Access;
use crate::types::{Mode, Ty, U8};

pub const COMPARISONS: &str = "< < <= > >= == !=";

impl Generator {
    pub(super) fn condition(&mut self, depth: usize) -> String {
        let choices: super::ChoicesFor<()> = &[
            (20, |this, (), depth| Some(this.comparison(depth))),
            (3, |this, (), _| this.place(Access::Read, |ty| *ty == Ty::Bool).map(|place| place.text)),
            (7, Self::connective),
            (3, Self::equality),
            (2, Self::sequence_test),
            (3, Self::scalar_test),
            (3, Self::pattern_test),
            (2, |this, (), depth| this.any_typed(&Ty::Bool, depth)),
        ];
        self.choose_for(choices, (), depth)
    }

    fn comparison(&mut self, depth: usize) -> String {
        let operator = self.random.word(COMPARISONS);
        let depth = depth.saturating_sub(1);
        match self.scalar_type() {
            Ty::Int(int) => format!("({} {operator} {})", self.int(int, depth), self.operand(int, depth)),
            Ty::Bool if depth == 0 => self.comparison(0),
            other => format!("({} {operator} {})", self.value(&other, depth), self.value(&other, depth)),
        }
    }

    fn connective(&mut self, (): (), depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        Some(match self.random.word("&& && && || || || & | ^ ! !") {
            "!" => format!("(!{})", self.condition(depth)),
            operator => format!("({} {operator} {})", self.condition(depth), self.condition(depth)),
        })
    }

    /// Structural equality, which borrows both sides.
    fn equality(&mut self, (): (), depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let left = self.place(Access::Read, |ty| ty.int().is_none())?;
        let right = match left.ty.element() {
            Some(element) if !left.ty.is_copy() => {
                format!("{}[..]", self.simple_place(Access::Read, |ty| ty.element() == Some(element))?.base())
            }
            _ => self.borrowing(&[left.root], Mode::Shared, |this| this.value(&left.ty, depth)),
        };
        let whole = if left.ty.is_copy() { "" } else { "[..]" };
        Some(format!("({}{whole} {} {right})", left.text, self.random.word("== !=")))
    }

    fn sequence_test(&mut self, (): (), _depth: usize) -> Option<String> {
        Some(format!("{}.is_empty()", self.sequence(Access::Read)?.0.base()))
    }

    fn scalar_test(&mut self, (): (), depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let int = self.int_type();
        let class = self
            .random
            .word("digit hexdigit alphabetic alphanumeric uppercase lowercase whitespace punctuation graphic control");
        Some(match self.random.below(9) {
            0 if !int.signed => format!("{}.is_power_of_two()", self.int(int, depth)),
            1 => format!("{}.1", self.overflowing(int, depth)),
            2 => format!("{}.is_ascii_{class}()", self.int(U8, depth)),
            3 => format!("{}.is_ascii_{class}()", self.value(&Ty::Char, depth)),
            4 => format!("({} == {})", self.text(depth), self.text(depth)),
            5 => format!("{}.{}_with({})", self.text(depth), self.random.word("starts ends"), self.text(depth)),
            6 => format!("{}.get({}..).is_some()", self.text(depth), self.small_size()),
            7 => self.pure(|this| {
                let [low, high, value] = [(); 3].map(|()| this.int(int, 0));
                format!("({low}{}{high}).contains(&{value})", this.random.word(".. ..="))
            }),
            _ => format!("{}.is_{}()", self.value(&Ty::option(Ty::Int(int)), depth + 1), self.random.word("some none")),
        })
    }

    /// A `&str`.
    pub(super) fn text(&mut self, depth: usize) -> String {
        let [first, second] = [(); 2].map(|()| self.random.word(r#""" "a" "ab" "a\0b" "é??/" "\\\"*/""#));
        format!("(if {} {{ {first} }} else {{ {second} }})", self.condition(depth))
    }

    fn pattern_test(&mut self, (): (), depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let (scrutinee, ty) = self.scrutinee(depth);
        Some(self.scoped(|this| format!("matches!({scrutinee}, {})", this.guarded_pattern(&ty))))
    }
}
