//! Writes a function as bytes from which its meaning could be read back, and hashes them.
//!
//! Ids that count a unit's items never appear: a type or constant stands as its own hash, and a function as the next
//! entry in a list of references. Structs are taken apart in full, so that a new field must be considered here.

use crate::digest::sha256;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::mem::{discriminant, take};
use stipula_discharge::PROVER_VERSION;
use stipula_ir::*;

/// What `Hash` writes, the same on every host.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn finish(&self) -> u64 {
        self.0.len() as u64
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Seven bits at a time: most numbers are small, and SHA-256 is slow in an unoptimised macro.
    fn write_u64(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_u64(number as u64);
    }
}

/// A hash, and the functions that are named in what was hashed, in order.
type Digest = (String, Vec<FnId>);

pub struct Encoder<'a> {
    unit: &'a Unit,
    pointer_targets: BTreeSet<FnId>,
    adts: Vec<Option<String>>,
    consts: Vec<Option<Digest>>,
    bytes: Bytes,
    references: Vec<FnId>,
    /// The types (`false`) and constants (`true`) whose hashes are in `bytes`. One that recurs stands as its index.
    written: Vec<(bool, usize)>,
}

impl<'a> Encoder<'a> {
    pub fn new(unit: &'a Unit) -> Encoder<'a> {
        let (adts, consts) = (vec![None; unit.adts.len()], vec![None; unit.consts.len()]);
        let (bytes, references, written) = Default::default();
        Encoder { unit, pointer_targets: unit.pointer_targets(), adts, consts, bytes, references, written }
    }

    pub fn function(&mut self, id: FnId) -> Digest {
        let unit = self.unit;
        let Function { path, access, vars, params, result, checks, requires, ensures, has_measure, body, .. } =
            &unit.functions[id.0];
        self.digest(|this| {
            this.put((PROVER_VERSION, unit.pointer_bits, unit.defensive, unit.path_name(path)));
            this.put((discriminant(access), this.pointer_targets.contains(&id), params, result, has_measure));
            this.annotations(&unit.functions[id.0].annotations);
            this.each(vars, |this, Var { name, ty, temporary, pos: _ }| {
                this.put((name, temporary));
                this.ty(ty);
            });
            this.each(checks, |this, info| this.put((info.kind, info.callee.map(|(_, clause)| clause))));
            this.each(requires, Self::check);
            this.each(ensures, Self::check);
            this.body(body);
        })
    }

    fn digest(&mut self, write: impl FnOnce(&mut Self)) -> Digest {
        let outer = (take(&mut self.bytes), take(&mut self.references), take(&mut self.written));
        write(self);
        let digest = (sha256(&self.bytes.0), take(&mut self.references));
        (self.bytes, self.references, self.written) = outer;
        digest
    }

    fn put(&mut self, plain: impl Hash) {
        plain.hash(&mut self.bytes);
    }

    fn each<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.put(items.len());
        for item in items {
            write(self, item);
        }
    }

    fn int(&mut self, value: &BigInt) {
        self.put(value.to_signed_bytes_le());
    }

    fn is_first_mention(&mut self, item: (bool, usize)) -> bool {
        let earlier = self.written.iter().position(|written| *written == item);
        self.put(earlier);
        self.written.extend(earlier.is_none().then_some(item));
        earlier.is_none()
    }

    /// The prover may try harder under an annotation, or skip a function.
    fn annotations(&mut self, annotations: &Annotations) {
        let Annotations { never_panics, terminates, compile_time, unchecked_entry, .. } = annotations;
        self.put((never_panics.is_some(), terminates.is_some(), compile_time, unchecked_entry));
    }

    fn ty(&mut self, ty: &Ty) {
        self.put(discriminant(ty));
        match ty {
            Ty::Bool | Ty::Exact | Ty::Char | Ty::Str => {}
            Ty::Int(int) => self.put(int),
            Ty::Float(width) => self.put(width),
            Ty::Tuple(fields) => self.each(fields, Self::ty),
            Ty::Array(element, len) => {
                self.put(len);
                self.ty(element);
            }
            Ty::Slice(element) | Ty::Vec(element) => self.ty(element),
            Ty::Ref(mutability, pointee) => {
                self.put(mutability);
                self.ty(pointee);
            }
            Ty::Adt(id) => self.adt(*id),
            Ty::FnPtr(params, result) => {
                self.each(params, Self::ty);
                self.ty(result);
            }
        }
    }

    fn adt(&mut self, id: AdtId) {
        if !self.is_first_mention((false, id.0)) {
            return;
        }
        let Adt { path, origin, tag, variants, docs: _, pos: _ } = &self.unit.adts[id.0];
        let write = |this: &mut Self| {
            this.put((this.unit.path_name(path), discriminant(origin), tag));
            this.each(variants, |this, Variant { name, discriminant, fields, docs: _ }| {
                this.put(name);
                this.int(discriminant);
                this.each(fields, |this, Field { name, ty, docs: _ }| {
                    this.put(name);
                    this.ty(ty);
                });
            });
        };
        let hash = self.adts[id.0].take().unwrap_or_else(|| self.digest(write).0);
        self.put(&hash);
        self.adts[id.0] = Some(hash);
    }

    fn constant(&mut self, id: ConstId) {
        if !self.is_first_mention((true, id.0)) {
            return;
        }
        let Const { path, value, .. } = &self.unit.consts[id.0];
        let digest = self.consts[id.0].take().unwrap_or_else(|| {
            self.digest(|this| {
                this.put(this.unit.path_name(path));
                this.value(value);
            })
        });
        self.put(&digest.0);
        self.references.extend(&digest.1);
        self.consts[id.0] = Some(digest);
    }

    fn value(&mut self, value: &Value) {
        self.put(discriminant(value));
        match value {
            Value::Bool(value) => self.put(value),
            Value::Int(value) => self.int(value),
            Value::Float(value) => self.put(value.to_bits()),
            Value::Record(variant, fields) => {
                self.put(variant);
                self.each(fields, Self::value);
            }
            Value::Seq(elements) => self.each(elements, Self::value),
            Value::Ref(pointee) => self.value(pointee),
            Value::Fn(function) => self.references.push(*function),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        use ExprKind::*;
        self.put(discriminant(&expr.kind));
        self.ty(&expr.ty);
        match &expr.kind {
            Bool(value) => self.put(value),
            Int(value, _) => self.int(value),
            Float(bits) => self.put(bits),
            Bytes(bytes) => self.put(bytes),
            Var(var) | Old(var) => self.put(var),
            Const(id) => self.constant(*id),
            FnPtr(function) => self.references.push(*function),
            SpecCall(function, args) => {
                self.references.push(*function);
                self.put(args.len());
            }
            Field { base: _, variant, field } => self.put((variant, field)),
            IsVariant(_, variant) => self.put(variant),
            Record(variant, fields) => self.put((variant, fields.len())),
            Array(elements) => self.put(elements.len()),
            Unary(op, _) => self.put(op),
            Binary(op, overflow, ..) => self.put((op, overflow)),
            Compare(op, ..) => self.put(op),
            Fits(_, ty) => self.put(ty),
            Cast(overflow, _) => self.put(overflow),
            Quantifier(stipula_ir::Quantifier { all, binders, body: _ }) => {
                self.put(all);
                self.each(binders, |this, Binder { var, low, high }| this.put((var, low.is_some(), high.is_some())));
            }
            Deref(_) | Borrow(_) | Index(..) | Window { .. } | Len(_) | Repeat(_) | Not(_) | And(..) | Or(..) => {}
            If(..) | Guard(..) | Defined(_) | Permutation(..) => {}
        }
        for operand in expr.operands() {
            self.expr(operand);
        }
    }

    fn check(&mut self, Check { id, condition }: &Check) {
        self.put(id);
        self.expr(condition);
    }

    fn body(&mut self, body: &Body) {
        self.put(discriminant(body));
        match body {
            Body::Code(block) => self.each(block, Self::stmt),
            Body::Spec { value, termination } => {
                self.expr(value);
                self.each(termination, Self::check);
            }
            Body::Foreign(symbol) => self.put(symbol),
            Body::Missing | Body::Imported { hash: _ } => {}
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.put(discriminant(&stmt.kind));
        match &stmt.kind {
            StmtKind::Let(var, _) => self.put(var),
            StmtKind::Check(Check { id, condition: _ }) => self.put(id),
            StmtKind::Call { result, callee, args: _ } => self.call(*result, callee),
            StmtKind::Memory(op @ MemoryOp::Clone(var, _)) => self.put((discriminant(op), var)),
            StmtKind::Memory(op) => self.put(discriminant(op)),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Block(label, _) => self.put(label),
            StmtKind::Break(label) | StmtKind::Continue(label) => self.put(label),
            StmtKind::Assign(..) | StmtKind::If(..) | StmtKind::Return(_) | StmtKind::Unreachable => {}
        }
        self.each(&stmt.exprs(), |this, expr| this.expr(expr));
        for block in stmt.blocks() {
            self.each(block, Self::stmt);
        }
    }

    fn call(&mut self, result: Option<VarId>, callee: &Callee) {
        self.put((result, discriminant(callee)));
        match callee {
            Callee::Direct(function) => self.references.push(*function),
            Callee::Pointer(_, check) => {
                let mut targets: Vec<_> = self.pointer_targets.iter().copied().collect();
                targets.sort_by_cached_key(|target| self.unit.function_name(*target));
                self.put((check, targets.len()));
                self.references.extend(targets);
            }
        }
    }

    fn repeat(&mut self, Loop { label, name: _, invariants, measure, head, body: _ }: &Loop) {
        self.put((label, discriminant(head)));
        self.each(invariants, |this, check| this.put(check.id));
        self.put(measure.as_ref().map(|Measure { value: _, non_negative, falls }| (non_negative, falls)));
        if let LoopHead::Range(Range { var, next, inclusive, reverse, low: _, high: _, step: _ }) = head {
            self.put((var, next, inclusive, reverse));
        }
    }
}
