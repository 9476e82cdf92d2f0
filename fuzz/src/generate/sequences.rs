//! The methods of slices and of `Vec`.

use super::Generator;
use super::scope::Access;
use crate::types::{Mode, Ty, list};

impl Generator {
    /// A range within `base`, whose ends are new variables.
    pub(super) fn range_in(&mut self, base: &str) -> String {
        let first = self.position(base);
        match self.random.below(6) {
            0 => format!("..={first}"),
            1 => format!("..{first}"),
            2..=3 => format!("{first}.."),
            4 => format!("{first} / 2..{first}"),
            _ => format!("{first}..{}", self.position(base)),
        }
    }

    pub(super) fn slice_operation(&mut self) -> Option<()> {
        let (target, element) = self.sequence(Access::Write)?;
        let base = target.base();
        let text = match self.random.below(8) {
            0 => format!("{base}.reverse();"),
            1 => format!("{base}[{}].reverse();", self.range_in(base)),
            2 => {
                let value = self.borrowing(&[target.root], Mode::Mutable, |this| this.value(&element, 1));
                let range = if self.random.chance(50) { self.range_in(base) } else { "..".into() };
                format!("{base}[{range}].fill({value});")
            }
            3 => format!("{base}.copy_within({}, {} / 2);", self.range_in(base), self.position(base)),
            4..=5 => {
                let same = |ty: &Ty| ty.element() == Some(&element);
                let from =
                    self.borrowing(&[target.root], Mode::Mutable, |this| this.simple_place(Access::Read, same))?;
                let from = from.base();
                let count = self.position(from);
                let start = self.random.word("0 0 0 1");
                format!("{base}[..{count}].copy_from_slice(&{from}[{start}..{count}]);")
            }
            _ => {
                let [i, j] = [(); 2].map(|()| self.pure(|this| this.index(base, &target.ty)));
                format!("{{ let (i, j) = ({i}, {j}); {base}.swap(i, j); }}")
            }
        };
        self.line(text)
    }

    pub(super) fn vector(&mut self, element: &Ty) -> String {
        match self.random.below(7) {
            0 => format!("Vec::<{element}>::new()"),
            1 => format!("Vec::<{element}>::with_capacity({})", self.small_size()),
            2..=3 => format!("vec![{}; {}]", self.value(element, 1), self.small_size()),
            _ => format!("vec![{}]", list((0..self.random.between(1, 4)).map(|_| self.value(element, 0)))),
        }
    }

    pub(super) fn vec_operation(&mut self) -> Option<()> {
        let Some(vector) = self.simple_place(Access::Write, |ty| matches!(ty, Ty::Vec(_))) else {
            let ty = Ty::Vec(self.scalar_type().into());
            let value = self.value(&ty, 1);
            self.local(ty, &value);
            return Some(());
        };
        let (base, element) = (vector.base(), vector.ty.element()?);
        match self.random.below(8) {
            0..=1 => self.local(Ty::option(element.clone()), &format!("{base}.pop()")),
            2 => self.local(element.clone(), &format!("{base}.pop().unwrap()")),
            3 => return self.move_vector(&vector.text, &vector.ty),
            _ => {
                let value = self.borrowing(&[vector.root], Mode::Shared, |this| this.value(element, 1));
                return self.line(format!("{base}.push({value});"));
            }
        };
        Some(())
    }

    /// Moves a copy of a `Vec` through other owners on some paths, so that it must be freed once on each.
    fn move_vector(&mut self, from: &str, ty: &Ty) -> Option<()> {
        let (condition, jump, other) = (self.condition(1), self.jump(), self.value(ty, 0));
        let moves = match self.random.below(5) {
            0 => format!("if {condition} {{ owner }} else {{ {other} }}"),
            1 => format!("let pair = (owner, {other}); if {condition} {{ {jump}; }} pair.0"),
            2 => format!("let held = if {condition} {{ Some(owner) }} else {{ None }}; held.unwrap_or({other})"),
            3 => format!(
                "let mut rows = vec![owner, {other}]; if {condition} {{ rows.swap(0, 1); }} rows.pop().unwrap()"
            ),
            _ => format!("if {condition} {{ let taken = owner; owner = {other}; }} owner"),
        };
        self.local(ty.clone(), &format!("{{ let mut owner = {from}.clone(); {moves} }}"));
        Some(())
    }
}
