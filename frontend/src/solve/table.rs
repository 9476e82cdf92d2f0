//! The types that are being inferred.

use crate::types::{Head, MAX_TYPE_SIZE, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    Any,
    /// That of code which never finishes, until something says otherwise.
    Diverging,
    Int,
    Float,
}

#[derive(Default)]
pub struct Table {
    vars: Vec<(VarKind, Option<Ty>)>,
    /// The variables that have been bound, in order.
    bound: Vec<u32>,
    /// The library's parameters that stand for integers, for floats, and for any scalar. A literal may have the first two.
    pub numeric: [Vec<Ty>; 3],
    /// A type has grown past the limit.
    pub has_overflowed: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Snapshot(usize, usize);

impl Table {
    pub fn fresh(&mut self, kind: VarKind) -> Ty {
        self.vars.push((kind, None));
        Ty::plain(Head::Var(self.vars.len() as u32 - 1))
    }

    pub fn any(&mut self) -> Ty {
        self.fresh(VarKind::Any)
    }

    /// Grows whenever something is inferred.
    pub fn changes(&self) -> usize {
        self.bound.len()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.vars.len(), self.bound.len())
    }

    /// Takes back what was inferred. The variables stay, so that a type made since then can still be read.
    pub fn roll_back(&mut self, Snapshot(_, bound): Snapshot) {
        for var in self.bound.drain(bound..) {
            self.vars[var as usize].1 = None;
        }
    }

    /// The variables made since a snapshot that nothing has settled.
    pub fn unknowns(&self, Snapshot(first, _): Snapshot) -> Vec<(Ty, VarKind)> {
        let open = (first..self.vars.len()).filter(|var| self.vars[*var].1.is_none());
        open.map(|var| (Ty::plain(Head::Var(var as u32)), self.vars[var].0)).collect()
    }

    /// The type, unless it is a variable that has been bound.
    pub fn shallow(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        while let Head::Var(var) = ty.head
            && let Some(bound) = &self.vars[var as usize].1
        {
            ty = bound;
        }
        ty.clone()
    }

    /// Whether a type began as that of a literal with no suffix, whatever it has become.
    pub fn was_a_number(&self, ty: &Ty) -> bool {
        let Head::Var(var) = ty.head else { return false };
        let (kind, next) = &self.vars[var as usize];
        matches!(kind, VarKind::Int | VarKind::Float) || next.as_ref().is_some_and(|next| self.was_a_number(next))
    }

    /// With all that has been inferred written in.
    pub fn resolve(&self, ty: &Ty) -> Ty {
        if !ty.has_vars() {
            return ty.clone();
        }
        let ty = self.shallow(ty);
        if ty.args.is_empty() || !ty.has_vars() { ty } else { ty.map_args(&mut |arg| self.resolve(arg)) }
    }

    /// The kind of a type that is not inferred yet.
    pub fn kind(&self, ty: &Ty) -> Option<VarKind> {
        if let Head::Var(var) = self.shallow(ty).head { Some(self.vars[var as usize].0) } else { None }
    }

    /// Whether nothing at all is known of it.
    pub fn is_unknown(&self, ty: &Ty) -> bool {
        matches!(self.kind(ty), Some(VarKind::Any | VarKind::Diverging))
    }

    pub fn is_integer(&self, ty: &Ty) -> bool {
        let ty = self.shallow(ty);
        ty.is_integer() || self.kind(&ty) == Some(VarKind::Int) || self.numeric[0].contains(&ty)
    }

    pub fn is_float(&self, ty: &Ty) -> bool {
        let ty = self.shallow(ty);
        matches!(ty.head, Head::Float(_)) || self.kind(&ty) == Some(VarKind::Float) || self.numeric[1].contains(&ty)
    }

    pub fn is_scalar(&self, ty: &Ty) -> bool {
        self.shallow(ty).is_scalar()
            || self.is_integer(ty)
            || self.is_float(ty)
            || self.numeric[2].contains(&self.shallow(ty))
    }

    /// What all the references of a type lead to.
    pub fn peeled(&self, ty: &Ty) -> Ty {
        let ty = self.shallow(ty);
        ty.pointee().map_or_else(|| ty.clone(), |(_, pointee)| self.peeled(pointee))
    }

    /// Makes two types the same, or changes nothing.
    pub fn unify(&mut self, left: &Ty, right: &Ty) -> bool {
        self.unify_all(std::slice::from_ref(left), std::slice::from_ref(right))
    }

    pub fn unify_all(&mut self, left: &[Ty], right: &[Ty]) -> bool {
        let snapshot = self.snapshot();
        let same = self.equate_all(left, right);
        if !same {
            self.roll_back(snapshot);
        }
        same
    }

    pub fn can_unify(&mut self, left: &Ty, right: &Ty) -> bool {
        let (snapshot, same) = (self.snapshot(), self.equate(left, right));
        self.roll_back(snapshot);
        same
    }

    fn equate_all(&mut self, left: &[Ty], right: &[Ty]) -> bool {
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| self.equate(left, right))
    }

    fn equate(&mut self, left: &Ty, right: &Ty) -> bool {
        let (left, right) = (self.shallow(left), self.shallow(right));
        match (left.head, right.head) {
            (Head::Var(first), Head::Var(second)) if first == second => true,
            (Head::Var(first), Head::Var(second)) => {
                // The one that says more stays, and of two alike the older.
                let rank =
                    |var: u32| ((self.vars[var as usize].0 as u8).min(VarKind::Int as u8), std::cmp::Reverse(var));
                if rank(first) < rank(second) { self.bind(first, &right) } else { self.bind(second, &left) }
            }
            (Head::Var(var), _) => self.bind(var, &right),
            (_, Head::Var(var)) => self.bind(var, &left),
            // An error fits anything, and passes on to what is unknown in it.
            (Head::Error(_), _) => right.args.iter().all(|arg| self.equate(&left, arg)),
            (_, Head::Error(_)) => left.args.iter().all(|arg| self.equate(arg, &right)),
            (first, second) => first == second && self.equate_all(&left.args, &right.args),
        }
    }

    fn bind(&mut self, var: u32, ty: &Ty) -> bool {
        let fits = match self.vars[var as usize].0 {
            _ if matches!(ty.head, Head::Error(_)) => true,
            VarKind::Int => self.is_integer(ty),
            VarKind::Float => self.is_float(ty),
            VarKind::Any | VarKind::Diverging if ty.args.is_empty() => true,
            VarKind::Any | VarKind::Diverging => {
                let mut room = MAX_TYPE_SIZE;
                let occurs = self.occurs(var, ty, &mut room);
                self.has_overflowed |= room == 0;
                !occurs
            }
        };
        if fits {
            self.vars[var as usize].1 = Some(ty.clone());
            self.bound.push(var);
        }
        fits
    }

    /// Whether a variable is part of a type, or the type has more parts than there is `room` for.
    fn occurs(&self, var: u32, ty: &Ty, room: &mut u32) -> bool {
        let ty = self.shallow(ty);
        *room = room.saturating_sub(if ty.has_vars() { 1 } else { ty.size });
        *room == 0
            || ty.head == Head::Var(var)
            || ty.has_vars() && ty.args.iter().any(|arg| self.occurs(var, arg, room))
    }
}
