//! Blocks in which a borrow lives. The prover must follow it to every place that it may stand for.

use super::Generator;
use super::scope::{Access, Place};
use crate::program::Code;
use crate::types::{Mode, Ty};

/// A reference, as an expression.
struct Borrow {
    text: String,
    ty: Ty,
    roots: Vec<usize>,
}

impl Generator {
    pub(super) fn borrow_mode(&mut self) -> (Mode, Access) {
        if self.random.chance(65) { (Mode::Mutable, Access::Write) } else { (Mode::Shared, Access::Read) }
    }

    /// A scope in which `roots` are borrowed.
    pub(super) fn while_borrowed<T>(&mut self, roots: &[usize], mode: Mode, write: impl FnOnce(&mut Self) -> T) -> T {
        self.borrowing(roots, mode, |this| this.scoped(write))
    }

    /// Writes through the newest mutable borrow, if there is one.
    pub(super) fn write_to_newest(&mut self) -> Option<()> {
        let usable = |var: &super::scope::Var| var.binding.mode == Mode::Mutable && var.access == Access::Write;
        let newest = self.frame.vars.iter().rposition(usable).filter(|root| *root >= self.frame.params)?;
        let others: Vec<usize> = (0..self.frame.vars.len()).filter(|root| *root != newest).collect();
        let text = self.borrowing(&others, Mode::Shared, |this| this.assignment(1))?;
        self.line(text)
    }

    pub(super) fn use_borrows(&mut self) {
        self.statements(2);
        self.write_to_newest();
    }

    pub(super) fn borrow_block(&mut self) -> Option<()> {
        let (mode, access) = self.borrow_mode();
        let first = self.place(access, |_| true)?;
        self.braced("{", |this| {
            let written = match this.random.below(8) {
                0 => this.split(mode, access),
                1 => this.repointed(&first, mode, access),
                2 => this.walked(mode, access),
                3 if mode == Mode::Mutable => this.stored(&first),
                _ => None,
            };
            written.unwrap_or_else(|| this.named_borrow(&first, mode, access));
        });
        if self.random.chance(60) {
            self.probe();
        }
        Some(())
    }

    fn named_borrow(&mut self, first: &Place, mode: Mode, access: Access) {
        let plain =
            Borrow { text: format!("{}{}", mode.prefix(), first.text), ty: first.ty.clone(), roots: vec![first.root] };
        let borrow = match self.random.below(5) {
            0..=1 => self.chosen(first, mode, access),
            2..=3 => self.part(mode, access),
            _ => None,
        };
        let Borrow { text, ty, roots } = borrow.unwrap_or(plain);
        let name = self.name("r");
        self.line(format!("let {name}: {}{ty} = {text};", mode.prefix()));
        self.with_borrows(&roots, mode, &[(&name, &ty)], Self::use_borrows);
    }

    fn with_borrows(&mut self, roots: &[usize], mode: Mode, names: &[(&str, &Ty)], write: impl FnOnce(&mut Self)) {
        self.while_borrowed(roots, mode, |this| {
            let first = this.frame.vars.len();
            for (name, ty) in names {
                this.declare(name, (*ty).clone(), mode);
            }
            write(this);
            this.observe(first);
        })
    }

    /// A place of the same type as `first`, in another variable.
    fn rival(&mut self, first: &Place, access: Access) -> Option<Place> {
        self.borrowing(&[first.root], Mode::Mutable, |this| this.simple_place(access, |ty| *ty == first.ty))
    }

    /// One of two places, chosen by an `if` or by a function.
    fn chosen(&mut self, first: &Place, mode: Mode, access: Access) -> Option<Borrow> {
        let (second, condition, prefix) = (self.rival(first, access)?, self.condition(1), mode.prefix());
        let (left, right) = (&first.text, &second.text);
        let text = if mode == Mode::Mutable && !matches!(first.ty, Ty::Slice(_)) && self.random.chance(50) {
            self.stock("either");
            format!("either({condition}, &mut {left}, &mut {right})")
        } else {
            format!("if {condition} {{ {prefix}{left} }} else {{ {prefix}{right} }}")
        };
        Some(Borrow { text, ty: first.ty.clone(), roots: vec![first.root, second.root] })
    }

    /// Some elements of a sequence, or one.
    fn part(&mut self, mode: Mode, access: Access) -> Option<Borrow> {
        let (sequence, element) = self.sequence(access)?;
        let (base, prefix, slice) = (sequence.base(), mode.prefix(), Ty::Slice(element.clone().into()));
        let (text, ty) = match self.random.below(6) {
            0 if mode == Mode::Mutable => {
                self.stock("after");
                (format!("after(&mut {base}[..], {})", self.position(base)), slice)
            }
            1 if mode == Mode::Mutable => {
                self.stock("slot");
                (format!("slot(&mut {base}[..], {}).unwrap()", self.position(base)), element)
            }
            2 if mode == Mode::Shared => (format!("{base}.get({}).unwrap_or(&[])", self.range_in(base)), slice),
            3 => {
                let (at, len) = (self.position(base), self.random.word("2 2 2 2 1"));
                (
                    format!("({prefix}{base}[{at} / 2..{at} / 2 + {len}]).try_into().unwrap()"),
                    Ty::Array(element.into(), 2),
                )
            }
            _ => (format!("{prefix}{base}[{}]", self.range_in(base)), slice),
        };
        Some(Borrow { text, ty, roots: vec![sequence.root] })
    }

    fn split(&mut self, mode: Mode, access: Access) -> Option<()> {
        let (sequence, element) = self.sequence(access)?;
        let (at, left, right) = (self.position(sequence.base()), self.name("r"), self.name("r"));
        let suffix = if mode == Mode::Mutable { "_mut" } else { "" };
        self.line(format!("let ({left}, {right}) = {}.split_at{suffix}({at});", sequence.base()));
        let ty = Ty::Slice(element.into());
        self.with_borrows(&[sequence.root], mode, &[(&left, &ty), (&right, &ty)], Self::use_borrows);
        Some(())
    }

    /// A borrow that moves to another place in some round of a loop.
    fn repointed(&mut self, first: &Place, mode: Mode, access: Access) -> Option<()> {
        let (second, name, round, prefix) = (self.rival(first, access)?, self.name("r"), self.name("i"), mode.prefix());
        self.line(format!("let mut {name} = {prefix}{};", first.text));
        let (rounds, when) = (self.random.between(1, 4), self.random.below(3));
        self.with_borrows(&[first.root, second.root], mode, &[(&name, &first.ty)], |this| {
            this.braced(format!("for {round} in 0..{rounds} {{"), |this| {
                this.use_borrows();
                this.line(format!("if {round} == {when} {{ {name} = {prefix}{}; }}", second.text));
            });
            this.write_to_newest();
        });
        Some(())
    }

    /// A slice that a loop shortens from the front, as a parser does.
    fn walked(&mut self, mode: Mode, access: Access) -> Option<()> {
        let (sequence, element) = self.sequence(access)?;
        let (name, prefix, step) = (self.name("r"), mode.prefix(), self.random.between(1, 3));
        self.line(format!("let mut {name} = {prefix}{}[..];", sequence.base()));
        let head = format!("while {name}.len() >= {} {{", step - usize::from(self.random.chance(15)));
        self.with_borrows(&[sequence.root], mode, &[(&name, &Ty::Slice(element.into()))], |this| {
            this.emit(Code::new(&head, format!("{head} crate::tick();")));
            this.block(|this| {
                this.use_borrows();
                this.line(format!("{name} = {prefix}{name}[{step}..];"));
            });
            this.end_loop();
        });
        Some(())
    }

    /// A borrow inside a struct, a tuple or an `Option`, written through there.
    fn stored(&mut self, first: &Place) -> Option<()> {
        let ty = Some(&first.ty).filter(|ty| ty.is_copy())?;
        let (name, place) = (self.name("held"), &first.text);
        let value = self.borrowing(&[first.root], Mode::Mutable, |this| this.value(ty, 1));
        let (holder, write) = match self.random.below(4) {
            0 => (format!("(1u8, &mut {place})"), format!("*{name}.1 = {value};")),
            1 => (format!("Some(&mut {place})"), format!("if let Some(inner) = {name} {{ *inner = {value}; }}")),
            2 => (format!("&mut &mut {place}"), format!("**{name} = {value};")),
            _ => {
                self.stock("Holder");
                (format!("Holder {{ target: &mut {place} }}"), format!("{name}.set({value});"))
            }
        };
        self.line(format!("let mut {name} = {holder};"));
        self.while_borrowed(&[first.root], Mode::Mutable, |this| {
            this.statement();
            this.line(write)
        })
    }
}
