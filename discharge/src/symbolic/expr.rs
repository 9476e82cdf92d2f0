//! The value of an expression in the present state. No premise of an operation is assumed.

use super::Executor;
use super::borrows::Step;
use super::value::{Kind, Val};
use crate::logic::{Sort, Term};
use crate::theory::FloatOp;
use stipula_ir::{AdtId, BigInt, CompareOp, Expr, ExprKind, Mutability, Ty};

/// Sequences of at most this constant length are compared element by element, with no quantifier.
const MAX_UNROLLED: u32 = 16;

impl Executor<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Val {
        match &expr.kind {
            ExprKind::Var(var) => self.state.cells[self.cell(*var)].clone(),
            ExprKind::Old(var) => self.frame().entry[var].clone(),
            ExprKind::Const(id) => self.constant(*id),
            ExprKind::FnPtr(target) => self.pointer_to(*target),
            ExprKind::Bytes(bytes) => self.table(bytes.iter().map(|byte| BigInt::from(*byte)).collect()),
            ExprKind::Deref(borrow) => {
                let value = self.eval(borrow);
                self.pointee(value, &borrow.ty)
            }
            ExprKind::Borrow(place) if matches!(expr.ty, Ty::Ref(Mutability::Mutable, _)) => self.locate(place),
            ExprKind::Borrow(place) => self.eval(place),
            ExprKind::Field { base, variant, field } => {
                self.part(base, Step::Field { variant: *variant, field: *field }, &[])
            }
            ExprKind::Index(base, index) => self.part(base, Step::Index, &[index]),
            ExprKind::Window { base, start, len } => self.part(base, Step::Window, &[start, len]),
            ExprKind::Record(variant, fields) => {
                let fields = self.eval_all(fields);
                self.record(&expr.ty, *variant, fields)
            }
            ExprKind::Array(items) => {
                let items = self.eval_all(items);
                self.listed(&expr.ty, &items)
            }
            ExprKind::Repeat(value) => {
                let len = self.array_length(&expr.ty).expect("only an array repeats a value");
                self.repeated(value, len)
            }
            ExprKind::If(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            ExprKind::Guard(condition, value) => {
                let condition = self.term(condition);
                self.guards.push(condition);
                self.eval(value)
            }
            ExprKind::Let(var, value, body) => {
                let (cell, value) = (self.cell(*var), self.eval(value));
                self.state.cells.insert(cell, value);
                let result = self.eval(body);
                self.state.cells.remove(cell);
                result
            }
            ExprKind::SpecCall(callee, args) => self.spec_call(*callee, args),
            _ if expr.ty == Ty::Bool => Val::Bool(self.scalar(expr)),
            _ => Val::Int(self.scalar(expr)),
        }
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        self.eval(expr).term()
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Vec<Val> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn scalar(&mut self, expr: &Expr) -> Term {
        match &expr.kind {
            ExprKind::Bool(value) => self.terms.bool(*value),
            ExprKind::Int(value, _) => self.terms.int(value.clone()),
            ExprKind::Float(bits) => self.float(f64::from_bits(*bits), &expr.ty),
            ExprKind::Len(sequence) => {
                let value = self.eval(sequence);
                self.array_length(&sequence.ty).unwrap_or_else(|| value.length())
            }
            ExprKind::IsVariant(value, variant) => match self.eval(value) {
                value if value.is_enum() => self.is_variant(&value, *variant),
                _ => self.terms.bool(true),
            },
            ExprKind::Unary(op, a) => {
                let value = self.term(a);
                self.unary(*op, value, &a.ty, &expr.ty)
            }
            ExprKind::Binary(op, overflow, a, b) => {
                let operands = (self.term(a), self.term(b));
                self.binary(*op, *overflow, operands, &a.ty, &expr.ty)
            }
            ExprKind::Compare(op, a, b) => self.compare(*op, a, b),
            ExprKind::Fits(a, int) => {
                let value = self.term(a);
                self.within(value, (int.min_value(), int.max_value()))
            }
            ExprKind::Cast(overflow, a) => match (self.eval(a), &a.ty) {
                (value, Ty::Adt(id)) => {
                    let discriminant = self.discriminant(&value, *id);
                    self.cast(*overflow, discriminant, &Ty::Exact, &expr.ty)
                }
                (value, from) => self.cast(*overflow, value.term(), from, &expr.ty),
            },
            ExprKind::Not(a) => {
                let value = self.term(a);
                self.terms.not(value)
            }
            ExprKind::And(a, b) => self.conditional(a, b, &Expr::bool(false)).term(),
            ExprKind::Or(a, b) => self.conditional(a, &Expr::bool(true), b).term(),
            ExprKind::Defined(a) => self.defined(|this| this.eval(a)).1,
            ExprKind::Quantifier(quantifier) => self.quantifier(quantifier),
            ExprKind::Permutation(a, b) => match (self.referent(a), self.referent(b)) {
                ((a, ty), (b, other)) if ty.element() == other.element() => {
                    self.permutation(&a, &b, ty.element().expect("a sequence"))
                }
                _ => self.unknown_term("permutation", Sort::Bool, None),
            },
            _ => unreachable!("`eval` takes the expressions that may be compound"),
        }
    }

    fn part(&mut self, base: &Expr, step: Step, operands: &[&Expr]) -> Val {
        let base = self.eval(base);
        let terms: Vec<Term> = operands.iter().map(|operand| self.term(operand)).collect();
        self.project(&base, step, &terms)
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Val {
        let condition = self.term(condition);
        if let Some(holds) = self.terms.as_bool(condition) {
            return self.eval(if holds { then } else { otherwise });
        }
        let unmet = self.terms.not(condition);
        let (a, b) = (self.eval_where(condition, then), self.eval_where(unmet, otherwise));
        match (&a, &b) {
            (Val::Bool(a), Val::Bool(b)) if self.terms.as_bool(*a) == Some(true) => {
                Val::Bool(self.terms.or([condition, *b]))
            }
            _ => self.choose(condition, &a, &b),
        }
    }

    fn pointee(&mut self, value: Val, ty: &Ty) -> Val {
        match ty {
            Ty::Ref(Mutability::Mutable, pointee) => self.read(&value, pointee),
            _ => value,
        }
    }

    fn referent<'e>(&mut self, expr: &'e Expr) -> (Val, &'e Ty) {
        let value = self.eval(expr);
        self.behind_references(value, &expr.ty)
    }

    fn behind_references<'t>(&mut self, mut value: Val, mut ty: &'t Ty) -> (Val, &'t Ty) {
        while let Some(pointee) = ty.pointee() {
            (value, ty) = (self.pointee(value, ty), pointee);
        }
        (value, ty)
    }

    fn discriminant(&mut self, value: &Val, id: AdtId) -> Term {
        let (tag, variants) = (value.parts()[0].term(), &self.unit.adts[id.0].variants);
        if variants.iter().enumerate().all(|(index, variant)| variant.discriminant == index.into()) {
            return tag;
        }
        let table = self.table(variants.iter().map(|variant| variant.discriminant.clone()).collect());
        self.element(&table, tag).term()
    }

    fn compare(&mut self, op: CompareOp, a: &Expr, b: &Expr) -> Term {
        let (left, right) = (self.referent(a), self.referent(b));
        if !matches!(op, CompareOp::Eq | CompareOp::Ne) {
            return self.order(op, left.0.term(), right.0.term(), left.1);
        }
        let equal = self.equal(left, right);
        if op == CompareOp::Eq { equal } else { self.terms.not(equal) }
    }

    pub(super) fn equal(&mut self, left: (Val, &Ty), right: (Val, &Ty)) -> Term {
        if let Val::Parts(Kind::Folded(_), _) = left.0 {
            self.note_work(|_| super::Effort::Unknown("this compares values of a type that contains itself"));
            return self.unknown_term("equal", Sort::Bool, None);
        }
        let ((a, ty), (b, other)) = (self.behind_references(left.0, left.1), self.behind_references(right.0, right.1));
        match (&a, ty) {
            (_, Ty::Float(float)) => self.float_operation(FloatOp::Equal, *float, vec![a.term(), b.term()]),
            // One function may have two addresses, and two functions one.
            (_, Ty::FnPtr(..)) => self.unknown_term("same_address", Sort::Bool, None),
            (_, Ty::Opaque(_) | Ty::Cell(_)) => self.unknown_term("equal", Sort::Bool, None),
            (Val::Parts(Kind::Sequence, _), _) => self.equal_sequences((&a, ty), (&b, other)),
            (Val::Parts(Kind::Enum, parts), _) => {
                let mut conditions = vec![self.terms.eq(parts[0].term(), b.parts()[0].term())];
                for variant in 0..parts.len() - 1 {
                    let same = self.equal_fields(variant, (&parts[1 + variant], ty), (&b.parts()[1 + variant], other));
                    let is_this = self.is_variant(&a, variant);
                    conditions.push(self.terms.implies(is_this, same));
                }
                self.terms.and(conditions)
            }
            (Val::Parts(..), _) => self.equal_fields(0, (&a, ty), (&b, other)),
            _ => self.terms.eq(a.term(), b.term()),
        }
    }

    fn equal_fields(&mut self, variant: usize, (a, ty): (&Val, &Ty), (b, other): (&Val, &Ty)) -> Term {
        let left = a.parts().iter().cloned().zip(self.unit.fields(ty, variant));
        let right = b.parts().iter().cloned().zip(self.unit.fields(other, variant));
        let fields: Vec<Term> = left.zip(right).map(|(left, right)| self.equal(left, right)).collect();
        self.terms.and(fields)
    }

    fn equal_sequences(&mut self, (a, ty): (&Val, &Ty), (b, other): (&Val, &Ty)) -> Term {
        let (ty, other) = ty.element().zip(other.element()).expect("two sequences");
        self.note_comparison(ty, vec![a.length(), b.length()]);
        let equal_at = |this: &mut Self, index: Term| {
            let (left, right) = (this.element(a, index), this.element(b, index));
            this.equal((left, ty), (right, other))
        };
        let mut conditions = vec![self.terms.eq(a.length(), b.length())];
        let known = [a, b].into_iter().find_map(|sequence| self.terms.number(sequence.length())?.to_u32());
        match known.filter(|len| *len <= MAX_UNROLLED) {
            Some(len) => conditions.extend((0..len).map(|index| {
                let index = self.terms.int(index);
                equal_at(self, index)
            })),
            None => conditions.push(self.for_each_index(|this, index| {
                let (is_inside, same) = (this.terms.lt(index, a.length()), equal_at(this, index));
                this.terms.implies(is_inside, same)
            })),
        }
        self.terms.and(conditions)
    }
}
