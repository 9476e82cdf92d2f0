//! Patterns, and the constructs that use them.

use super::Generator;
use super::scope::Access;
use super::values::with_fields;
use crate::types::{Int, Mode, Ty, list};

impl Generator {
    /// A value to match on. It is a copy, so that arms and guards may change anything.
    pub(super) fn scrutinee(&mut self, depth: usize) -> (String, Ty) {
        let compound = self.place(Access::Read, |ty| ty.is_copy() && ty.int().is_none());
        if let Some(place) = compound.filter(|_| self.random.chance(60)) {
            return (format!("({{ {} }})", place.text), place.ty);
        }
        let ty = match self.random.below(4) {
            0 => Ty::Tuple(vec![self.scalar_type(), self.scalar_type()]),
            1 => Ty::option(Ty::Int(self.int_type())),
            _ => Ty::Int(self.int_type()),
        };
        (format!("({{ {} }})", self.value(&ty, depth.max(usize::from(ty.success().is_some())))), ty)
    }

    /// Declares the pattern's names, which hold copies or references as `mode` says.
    fn pattern(&mut self, ty: &Ty, mode: Mode) -> String {
        match ty {
            Ty::Int(int) => self.int_pattern(*int, mode),
            Ty::Bool => self.random.word("true false").into(),
            Ty::Char => self.random.word("'a'..='z' '0'|'9' 'é'.. '\\0'").into(),
            Ty::Tuple(fields) => format!("({})", list(fields.iter().map(|field| self.subpattern(field, mode)))),
            Ty::Struct(declared) => {
                let (name, field) = self.random.pick(&ty.fields());
                format!("{} {{ {name}: {}, .. }}", declared.name, self.subpattern(field, mode))
            }
            Ty::Enum(declared) => {
                let index = if self.random.chance(50) { 1 } else { self.random.below(declared.variants.len()) };
                let (path, fields) = &declared.variants[index];
                with_fields(path, &fields.iter().map(|field| self.subpattern(field, mode)).collect::<Vec<_>>())
            }
            Ty::Array(element, len) => self.slice_pattern(element, Some(*len), mode),
            Ty::Slice(element) => self.slice_pattern(element, None, mode),
            Ty::Float(_) | Ty::Vec(_) => self.bind(ty, mode),
        }
    }

    fn subpattern(&mut self, ty: &Ty, mode: Mode) -> String {
        match self.random.below(10) {
            0 => "_".into(),
            1..=3 => self.pattern(ty, mode),
            _ => self.bind(ty, mode),
        }
    }

    fn bind(&mut self, ty: &Ty, mode: Mode) -> String {
        let name = self.name("p");
        if mode == Mode::Value {
            self.declare_fixed(&name, ty.clone())
        } else {
            self.declare(&name, ty.clone(), mode)
        }
        name
    }

    fn int_pattern(&mut self, int: Int, mode: Mode) -> String {
        let mut ends = [(); 2].map(|()| self.random.integer(int, 15));
        ends.sort_by_key(|end| if int.signed { *end } else { end ^ i128::MIN });
        let [low, high] = ends.map(|end| int.digits(end));
        let test = match self.random.below(7) {
            0 => low,
            1 => format!("{low} | {high}"),
            2 => format!("{high}.."),
            3 => format!("..={low}"),
            4 if low != high => format!("{low}..{high}"),
            _ => format!("{low}..={high}"),
        };
        let named = mode == Mode::Value && self.random.chance(40);
        if named { format!("{} @ ({test})", self.bind(&Ty::Int(int), mode)) } else { format!("({test})") }
    }

    fn slice_pattern(&mut self, element: &Ty, len: Option<usize>, mode: Mode) -> String {
        let count = self.random.below(len.unwrap_or(3).min(3) + 1);
        let mut parts: Vec<String> = (0..count).map(|_| self.subpattern(element, mode)).collect();
        if len.map_or(self.random.chance(75), |len| len > count) {
            let element = element.clone().into();
            let rest = if let Some(len) = len { Ty::Array(element, len - count) } else { Ty::Slice(element) };
            let rest = if self.random.chance(60) { format!("{} @ ..", self.bind(&rest, mode)) } else { "..".into() };
            parts.insert(self.random.below(count + 1), rest);
        }
        format!("[{}]", list(parts))
    }

    pub(super) fn guarded_pattern(&mut self, ty: &Ty) -> String {
        let pattern = self.pattern(ty, Mode::Value);
        if self.random.chance(25) { format!("{pattern} if {}", self.condition(1)) } else { pattern }
    }

    pub(super) fn match_expression(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let (scrutinee, matched) = self.scrutinee(depth);
        let count = self.random.between(1, 2);
        let arm = |this: &mut Self| format!("{} => {}", this.guarded_pattern(&matched), this.value(ty, depth));
        let arms = list((0..count).map(|_| self.scoped(arm)));
        Some(format!("(match {scrutinee} {{ {arms}, _ => {} }})", self.value(ty, 0)))
    }

    pub(super) fn match_statement(&mut self) -> Option<()> {
        let (scrutinee, ty) = self.scrutinee(1);
        self.line(format!("match {scrutinee} {{"));
        self.nested(|this| {
            for _ in 0..this.random.between(1, 3) {
                this.scoped(|this| {
                    let head = format!("{} => {{", this.guarded_pattern(&ty));
                    this.braced(head, |this| this.statements(1));
                });
            }
            let last = if this.random.chance(10) { "unreachable!()" } else { "{}" };
            this.line(format!("_ => {last}"));
        });
        self.line("}")
    }

    pub(super) fn if_let(&mut self) -> Option<()> {
        let (scrutinee, ty) = self.scrutinee(1);
        self.scoped(|this| {
            let pattern = this.pattern(&ty, Mode::Value);
            let chained = if this.random.chance(20) { format!(" && {}", this.condition(1)) } else { String::new() };
            this.braced(format!("if let {pattern} = {scrutinee}{chained} {{"), |this| this.statements(2))
        })
    }

    pub(super) fn let_else(&mut self) -> Option<()> {
        let (scrutinee, ty) = self.scrutinee(1);
        ty.success()?;
        let jump = self.jump();
        let pattern = self.pattern(&ty, Mode::Value);
        self.line(format!("let {pattern} = {scrutinee} else {{ {jump} }};"))
    }

    /// Matches on a reference, so that the names borrow parts of the place.
    pub(super) fn match_in_place(&mut self) -> Option<()> {
        let (mode, access) = self.borrow_mode();
        let compound = |ty: &Ty| matches!(ty, Ty::Enum(_)) || ty.element().is_some() || !ty.fields().is_empty();
        let place = self.place(access, compound)?;
        let (ty, whole) = match &place.ty {
            Ty::Vec(element) => (Ty::Slice(element.clone()), "[..]"),
            other => (other.clone(), ""),
        };
        self.while_borrowed(&[place.root], mode, |this| {
            let head = format!("if let {} = {}{}{whole} {{", this.pattern(&ty, mode), mode.prefix(), place.text);
            this.braced(head, |this| this.use_borrows())
        })
    }
}
