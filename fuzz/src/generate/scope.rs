//! What can be named at a point of a function, and what the borrow rules allow to be done with it.

use super::Generator;
use super::clauses::Fact;
use crate::program::Line;
use crate::types::{Binding, Mode, Ty, USIZE};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Access {
    None,
    Read,
    Write,
}

#[derive(Clone)]
pub struct Var {
    pub binding: Binding,
    pub access: Access,
}

/// A loop or labelled block that the code is in.
#[derive(Clone)]
pub struct Target {
    pub label: String,
    pub is_loop: bool,
    /// The type of the value that `break` gives it.
    pub value: Option<Ty>,
}

#[derive(Default)]
pub struct Frame {
    pub lines: Vec<Line>,
    pub depth: usize,
    /// The parameters come first.
    pub vars: Vec<Var>,
    pub params: usize,
    /// What has held at some earlier point. Later writes do not remove it: that makes it nearly true.
    pub facts: Vec<Fact>,
    pub targets: Vec<Target>,
    pub result: Option<Ty>,
    /// How many functions are being written around this one. The entry has none, and alone has `seen`.
    pub nesting: usize,
}

#[derive(Clone)]
pub enum Step {
    Field(String),
    /// Into a sequence of this type.
    Index(Ty),
}

/// The way from a variable to a part of it, with the indices still to be chosen.
#[derive(Clone)]
pub struct Path {
    pub root: usize,
    pub steps: Vec<Step>,
    pub ty: Ty,
}

impl Path {
    pub fn is_indexed(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(_)))
    }

    fn collect(self, into: &mut Vec<Path>) {
        let fields = self.ty.fields().into_iter().map(|(name, ty)| (Step::Field(name), ty));
        let has_elements = !matches!(self.ty, Ty::Array(_, 0));
        let elements = self.ty.element().filter(|_| has_elements).map(|ty| (Step::Index(self.ty.clone()), ty));
        for (step, ty) in fields.chain(elements) {
            Path { root: self.root, steps: [&self.steps[..], &[step]].concat(), ty: ty.clone() }.collect(into);
        }
        into.push(self);
    }
}

#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub root: usize,
    pub ty: Ty,
}

impl Place {
    /// The text to put before `.` or `[`, where Rust dereferences by itself.
    pub fn base(&self) -> &str {
        self.text.strip_prefix("(*").and_then(|rest| rest.strip_suffix(')')).unwrap_or(&self.text)
    }
}

impl Generator {
    pub(super) fn declare(&mut self, name: &str, ty: Ty, mode: Mode) {
        let access = if mode == Mode::Shared { Access::Read } else { Access::Write };
        self.frame.vars.push(Var { binding: Binding::new(name, ty, mode), access });
    }

    /// Declares a variable that is not `mut`.
    pub(super) fn declare_fixed(&mut self, name: &str, ty: Ty) {
        self.frame.vars.push(Var { binding: Binding::new(name, ty, Mode::Value), access: Access::Read });
    }

    /// Writes a `let`, and returns its name.
    pub(super) fn local(&mut self, ty: Ty, value: &str) -> String {
        let name = self.name("v");
        self.line(format!("let mut {name}: {ty} = {value};"));
        self.declare(&name, ty, Mode::Value);
        name
    }

    /// Forgets the variables and facts that `write` adds.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (vars, facts) = (self.frame.vars.len(), self.frame.facts.len());
        let written = write(self);
        self.frame.vars.truncate(vars);
        self.frame.facts.truncate(facts);
        written
    }

    /// The lines between a pair of braces.
    pub(super) fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.depth += 1;
        let written = self.scoped(write);
        self.frame.depth -= 1;
        written
    }

    /// Runs `write` with the variables `roots` borrowed in the given mode.
    pub(super) fn borrowing<T>(&mut self, roots: &[usize], mode: Mode, write: impl FnOnce(&mut Self) -> T) -> T {
        let before: Vec<Access> = roots.iter().map(|root| self.frame.vars[*root].access).collect();
        let limit = if mode == Mode::Mutable { Access::None } else { Access::Read };
        for (root, _) in roots.iter().zip(&before).filter(|(_, access)| **access > limit) {
            self.frame.vars[*root].access = limit;
        }
        let written = write(self);
        for (root, access) in roots.iter().zip(before) {
            self.frame.vars[*root].access = access;
        }
        written
    }

    /// Runs `write` with no variable writable.
    pub(super) fn pure<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.borrowing(&(0..self.frame.vars.len()).collect::<Vec<_>>(), Mode::Shared, write)
    }

    pub(super) fn path(&mut self, access: Access, suits: impl Fn(&Path) -> bool) -> Option<Path> {
        let mut paths = Vec::new();
        for (root, var) in self.frame.vars.iter().enumerate().filter(|(_, var)| var.access >= access) {
            Path { root, steps: Vec::new(), ty: var.binding.ty.clone() }.collect(&mut paths);
        }
        paths.retain(suits);
        self.random.recent(paths)
    }

    /// A place of a type that suits, with any indices that it takes to get there.
    pub(super) fn place(&mut self, access: Access, suits: impl Fn(&Ty) -> bool) -> Option<Place> {
        let path = self.path(access, |path| suits(&path.ty))?;
        Some(self.follow(path))
    }

    /// A place that takes no index, so that naming it twice is naming the same.
    pub(super) fn simple_place(&mut self, access: Access, suits: impl Fn(&Ty) -> bool) -> Option<Place> {
        let path = self.path(access, |path| !path.is_indexed() && suits(&path.ty))?;
        Some(self.follow(path))
    }

    pub(super) fn sequence(&mut self, access: Access) -> Option<(Place, Ty)> {
        let place = self.simple_place(access, |ty| ty.element().is_some())?;
        let element = place.ty.element()?.clone();
        Some((place, element))
    }

    fn follow(&mut self, path: Path) -> Place {
        let mut place = Place { text: self.frame.vars[path.root].binding.place(), root: path.root, ty: path.ty };
        for step in path.steps {
            let base = place.base().to_owned();
            place.text = match step {
                Step::Field(name) => format!("{base}.{name}"),
                Step::Index(ty) => {
                    let mode = if matches!(ty, Ty::Vec(_)) { Mode::Mutable } else { Mode::Shared };
                    let index = self.borrowing(&[path.root], mode, |this| this.index(&base, &ty));
                    format!("{base}[{index}]")
                }
            };
        }
        place
    }

    /// An index into `base`: mostly in range, provably or not.
    pub(super) fn index(&mut self, base: &str, ty: &Ty) -> String {
        let len = if let Ty::Array(_, len) = ty { Some(*len).filter(|len| *len > 0) } else { None };
        if self.random.chance(30) {
            return self.random.below(len.unwrap_or(2)).to_string();
        }
        let raw = match self.simple_place(Access::Read, |ty| ty.int() == Some(USIZE)) {
            Some(place) if self.random.chance(70) => place.text,
            _ => self.plain_int(USIZE),
        };
        match (self.random.below(10), len) {
            // A `Vec` that is indexed for writing cannot be asked its length meanwhile.
            _ if matches!(ty, Ty::Vec(_)) => format!("{raw} % {}", self.random.between(1, 3)),
            (0..=1, _) => raw,
            (2..=4, Some(len)) => format!("{raw} % {}", len + usize::from(self.random.chance(8))),
            (5..=6, Some(len)) => format!("{raw} & {}", len - usize::from(self.random.chance(92))),
            (2..=6, None) => format!("{raw} % {base}.len()"),
            (7, _) => format!("{base}.len() - 1"),
            (8, _) => format!("{base}.len() / 2"),
            _ => format!("{raw}.min({base}.len() - 1)"),
        }
    }
}
