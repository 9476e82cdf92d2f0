//! Statements: the choice among them, and the plain ones.

use super::Generator;
use super::scope::{Access, Target};
use crate::types::{Int, Mode, Ty};

/// Blocks nest no deeper than this.
const DEEPEST: usize = 4;

impl Generator {
    /// At least one statement, and up to `most` while the program has room.
    pub(super) fn statements(&mut self, most: usize) {
        self.statement();
        for _ in 0..self.random.below(most) {
            if self.room > 0 {
                self.statement();
            }
        }
    }

    pub(super) fn statement(&mut self) {
        self.room = self.room.saturating_sub(1);
        if self.room > 0 && self.frame.depth < DEEPEST && self.random.chance(50) {
            self.compound_statement();
        } else {
            self.simple_statement();
        }
        if self.random.chance(18) {
            self.probe();
        }
    }

    fn simple_statement(&mut self) {
        self.choose(&[
            (22, Self::let_statement),
            (20, |this| this.assignment(2).and_then(|text| this.line(text))),
            (10, Self::count),
            (5, Self::conditional_jump),
            (14, Self::library_call),
            (6, Self::claim),
            (1, Self::assertion),
            (2, Self::exchange),
            (2, Self::let_else),
            (5, Self::slice_operation),
            (7, Self::vec_operation),
            (6, Self::call_statement),
            (2, Self::pointer_call),
            (2, Self::method_call),
            (1, Self::shadow),
        ])
    }

    fn compound_statement(&mut self) {
        self.choose(&[
            (10, Self::if_statement),
            (16, Self::guarded_operation),
            (50, Self::loop_statement),
            (2, Self::labelled_block),
            (4, Self::match_statement),
            (3, Self::if_let),
            (4, Self::match_in_place),
            (14, Self::borrow_block),
            (6, Self::plain_task),
        ])
    }

    fn loop_statement(&mut self) -> Option<()> {
        self.loops = self.loops.checked_sub(1)?;
        self.choose(&[
            (14, Self::range_loop),
            (9, Self::while_loop),
            (3, Self::endless_loop),
            (3, Self::filling_loop),
            (12, Self::iterator_loop),
            (2, Self::draining_loop),
            (10, Self::kernel),
            (8, Self::loop_task),
        ]);
        Some(())
    }

    /// Writes `head`, which ends in a brace, then a block and its closing brace.
    pub(super) fn braced(&mut self, head: impl Into<String>, write: impl FnOnce(&mut Self)) -> Option<()> {
        self.line(head);
        self.block(write);
        self.line("}")
    }

    /// The inside of a block, whose variables are observed at its end.
    pub(super) fn block(&mut self, write: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            let first = this.frame.vars.len();
            write(this);
            this.observe(first);
        })
    }

    fn let_statement(&mut self) -> Option<()> {
        let ty = if self.random.chance(50) { Ty::Int(self.int_type()) } else { self.any_type(2) };
        let value = self.value(&ty, 2);
        if self.random.chance(8) {
            let (name, condition, other) = (self.name("v"), self.condition(1), self.value(&ty, 1));
            self.line(format!("let mut {name}; if {condition} {{ {name} = {value}; }} else {{ {name} = {other}; }}"));
            self.declare(&name, ty, Mode::Value);
        } else {
            self.local(ty, &value);
        }
        Some(())
    }

    /// The new variable takes the place of the old one, in the generator's scope too.
    fn shadow(&mut self) -> Option<()> {
        let locals = self.frame.vars[self.frame.params..].iter();
        let candidates = locals.filter(|var| var.access == Access::Write && var.binding.mode == Mode::Value);
        let old = self.random.recent(candidates.map(|var| var.binding.clone()).collect())?;
        let value = self.value(&old.ty, 2);
        self.line(format!("let mut {}: {} = {value};", old.name, old.ty))
    }

    pub(super) fn assignment(&mut self, depth: usize) -> Option<String> {
        let target = self.place(Access::Write, |ty| !matches!(ty, Ty::Slice(_)))?;
        let (operator, value) = match target.ty {
            Ty::Int(int) if self.random.chance(50) => self.update(int, depth.saturating_sub(1)),
            _ => ("", self.value(&target.ty, depth)),
        };
        Some(format!("{} {operator}= {value};", target.text))
    }

    fn update(&mut self, int: Int, depth: usize) -> (&'static str, String) {
        let operator = self.random.word("+ + + - * / % & | ^ << >>");
        let operand = match operator {
            "/" | "%" => self.divisor(int, depth),
            "<<" | ">>" => self.distance(int, depth),
            _ => self.operand(int, depth),
        };
        (operator, operand)
    }

    /// A small step of a counter, which gives inference something to find.
    pub(super) fn count(&mut self) -> Option<()> {
        let counter = self.simple_place(Access::Write, |ty| ty.int().is_some())?;
        let step = format!("{} {}= {};", counter.text, self.random.word("+ + + + -"), self.random.word("1 1 1 2 3 4"));
        let text = if self.random.chance(35) { format!("if {} {{ {step} }}", self.condition(1)) } else { step };
        self.line(text)
    }

    fn exchange(&mut self) -> Option<()> {
        let left = self.place(Access::Write, |ty| !matches!(ty, Ty::Slice(_)))?;
        if left.ty.is_copy() && self.random.chance(50) {
            let right = self.place(Access::Write, |ty| *ty == left.ty)?;
            let value = self.value(&left.ty, 1);
            return self.line(format!("({}, {}) = ({value}, {});", left.text, right.text, left.text));
        }
        let right =
            self.borrowing(&[left.root], Mode::Mutable, |this| this.place(Access::Write, |ty| *ty == left.ty))?;
        self.line(format!("core::mem::swap(&mut {}, &mut {});", left.text, right.text))
    }

    fn assertion(&mut self) -> Option<()> {
        let int = self.int_type();
        let text = match self.random.word("assert debug_assert assert_ne") {
            "assert_ne" => self.pure(|this| format!("assert_ne!({}, {});", this.int(int, 1), this.operand(int, 0))),
            name => format!("{name}!({} || {});", self.condition(1), self.condition(1)),
        };
        self.line(text)
    }

    /// A `break`, `continue` or `return`.
    pub(super) fn jump(&mut self) -> String {
        let target = self.random.recent(self.frame.targets.clone()).filter(|_| self.random.chance(85));
        let (keyword, ty) = match target {
            Some(target) if target.is_loop && self.random.chance(45) => (format!("continue {}", target.label), None),
            Some(target) => (format!("break {}", target.label), target.value),
            None => ("return".into(), self.frame.result.clone()),
        };
        ty.map_or(keyword.clone(), |ty| format!("{keyword} {}", self.value(&ty, 0)))
    }

    fn conditional_jump(&mut self) -> Option<()> {
        let (condition, fact) = self.guard();
        let jump = self.jump();
        self.frame.facts.extend(fact.map(|fact| fact.negated()));
        self.line(format!("if {condition} {{ {jump}; }}"))
    }

    fn if_statement(&mut self) -> Option<()> {
        let (condition, fact) = self.guard();
        self.line(format!("if {condition} {{"));
        self.block(|this| {
            this.frame.facts.extend(fact.clone());
            this.statements(2);
        });
        if self.random.chance(50) {
            self.line("} else {");
            self.block(|this| {
                this.frame.facts.extend(fact.map(|fact| fact.negated()));
                this.statements(2);
            });
        }
        self.line("}")
    }

    fn labelled_block(&mut self) -> Option<()> {
        let (name, label, ty) = (self.name("v"), self.name("'b"), self.any_type(1));
        self.line(format!("let mut {name}: {ty} = {label}: {{"));
        self.frame.targets.push(Target { label, is_loop: false, value: Some(ty.clone()) });
        self.nested(|this| {
            this.statement();
            this.conditional_jump();
            let value = this.value(&ty, 1);
            this.line(value)
        });
        self.frame.targets.pop();
        self.declare(&name, ty, Mode::Value);
        self.line("};")
    }
}
