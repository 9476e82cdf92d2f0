//! Writes a function as bytes from which its meaning could be read back, and hashes them.
//!
//! Locks are keyed by these bytes, so they must not move when Stipula's own code does. Each kind of node has a letter
//! that is spelled out here. Variables, labels, checks and types are numbered in the order of their first mention, and a
//! function stands as the next entry in a list of references. What cannot affect whether a check holds is left out:
//! names, positions, scopes, and which of two equivalent spellings was used.

use super::aliases::aliases;
use crate::digest::sha256;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::mem::take;
use stipula_discharge::PROVER_VERSION;
use stipula_ir::*;

/// One function, without those that it refers to.
#[derive(Default)]
pub struct Encoded {
    pub meaning: String,
    /// A hash of the rest of what the prover's findings show: the names, and the numbers and order that the IR has.
    pub spelling: String,
    /// A hash of what a caller that does not run its body can know of it, with the names.
    pub contract: String,
    /// The functions that it names, in order, and how many of them its contract does.
    pub references: Vec<FnId>,
    pub contract_references: usize,
    pub vars: Numbering<VarId>,
    pub labels: Numbering<Label>,
    pub checks: Numbering<CheckId>,
}

/// Numbers from 0, in the order of first mention.
#[derive(Default)]
pub struct Numbering<T> {
    numbers: BTreeMap<T, usize>,
    pub in_order: Vec<T>,
}

impl<T: Ord + Copy> Numbering<T> {
    pub fn number(&self, item: T) -> Option<usize> {
        self.numbers.get(&item).copied()
    }

    /// Its number, and whether that is new.
    fn mention(&mut self, item: T) -> (usize, bool) {
        let number = *self.numbers.entry(item).or_insert(self.in_order.len());
        let is_new = number == self.in_order.len();
        self.in_order.extend(is_new.then_some(item));
        (number, is_new)
    }
}

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    /// Seven bits at a time: most numbers are small, and SHA-256 is slow in an unoptimised macro.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// A letter, and numbers of which it tells how many there are.
    fn put(&mut self, letter: u8, numbers: &[usize]) {
        self.0.push(letter);
        numbers.iter().for_each(|number| self.number(*number as u64));
    }

    fn text(&mut self, text: impl AsRef<[u8]>) {
        self.number(text.as_ref().len() as u64);
        self.0.extend_from_slice(text.as_ref());
    }

    /// An operator, by its name.
    fn named(&mut self, letter: u8, operator: &dyn Debug) {
        self.0.push(letter);
        self.text(format!("{operator:?}"));
    }

    fn value(&mut self, value: &Value, references: &mut Vec<FnId>) {
        match value {
            Value::Bool(value) => self.put(b'b', &[usize::from(*value)]),
            Value::Int(value) => self.int(value),
            Value::Float(value) => self.float(value.to_bits()),
            Value::Record(variant, fields) => self.put(b'r', &[*variant, fields.len()]),
            Value::Seq(elements) => self.put(b'a', &[elements.len()]),
            Value::Ref(_) => self.put(b'&', &[]),
            Value::Missing => self.put(b'_', &[]),
            Value::Fn(function) => {
                self.put(b'p', &[]);
                references.push(*function);
            }
        }
        value.parts().iter().for_each(|part| self.value(part, references));
    }

    fn int(&mut self, value: &BigInt) {
        self.0.push(b'i');
        self.text(value.to_signed_bytes_le());
    }

    fn float(&mut self, bits: u64) {
        self.0.push(b'f');
        self.number(bits);
    }
}

/// One for each function.
pub fn encode(unit: &Unit) -> Vec<Encoded> {
    let mut tables = BTreeMap::new();
    unit.functions.iter().map(|function| Encoder::new(unit, function, &mut tables).finish()).collect()
}

/// The hash of each compound constant, and the functions in it.
type Tables = BTreeMap<ConstId, (String, Vec<FnId>)>;

struct Encoder<'a> {
    unit: &'a Unit,
    function: &'a Function,
    tables: &'a mut Tables,
    aliases: BTreeMap<VarId, Expr>,
    /// The labels that a `Break` names.
    left: BTreeSet<Label>,
    adts: Numbering<AdtId>,
    consts: Numbering<ConstId>,
    bytes: Bytes,
    spelling: Bytes,
    encoded: Encoded,
}

impl<'a> Encoder<'a> {
    fn new(unit: &'a Unit, function: &'a Function, tables: &'a mut Tables) -> Encoder<'a> {
        let (mut left, adts, consts, bytes, spelling, encoded): (BTreeSet<Label>, _, _, _, _, _) = Default::default();
        function.visit(&mut |stmt| {
            if let StmtKind::Break(label) = stmt.kind {
                left.insert(label);
            }
        });
        Encoder {
            unit,
            function,
            tables,
            aliases: aliases(unit, function),
            left,
            adts,
            consts,
            bytes,
            spelling,
            encoded,
        }
    }

    fn finish(mut self) -> Encoded {
        let Function { params, result, requires, ensures, body, .. } = self.function;
        self.bytes.put(b'F', &[PROVER_VERSION as usize, self.unit.pointer_bits as usize, params.len()]);
        params.iter().chain([result]).for_each(|var| self.var(*var));
        self.checks(requires);
        self.checks(ensures);
        self.kept();
        if self.function.annotations.is_trusted {
            self.bytes.put(b'$', &[]);
        }
        if self.unit.has_real_lengths {
            self.bytes.put(b'R', &[]);
        }
        self.spell_the_signature();
        self.encoded.contract = sha256(format!("{}{}", sha256(&self.bytes.0), sha256(&self.spelling.0)).as_bytes());
        self.encoded.contract_references = self.encoded.references.len();
        self.body(body);
        self.spell_the_rest();
        Encoded { meaning: sha256(&self.bytes.0), spelling: sha256(&self.spelling.0), ..take(&mut self.encoded) }
    }

    /// The invariants of private fields that it, or a caller of it, may assume.
    fn kept(&mut self) {
        let Kept { given, lent, result, is_gate: _, shown: _ } = &self.function.kept;
        for (letter, clauses) in [(b'G', given), (b'H', lent), (b'J', result)].into_iter().filter(|it| !it.1.is_empty())
        {
            self.operation(letter, &clauses.iter().map(|clause| &clause.condition).collect::<Vec<_>>());
        }
    }

    fn spell_the_signature(&mut self) {
        let function = self.function;
        self.spelling.text(self.unit.path_name(&function.path));
        self.spelling.named(b'a', &(function.access, function.annotations.compile_time));
        self.encoded.vars.in_order.iter().for_each(|var| self.spelling.text(&function.vars[var.0].name));
    }

    fn spell_the_rest(&mut self) {
        let (function, Encoded { vars, labels, checks, .. }) = (self.function, &self.encoded);
        function.visit(&mut |stmt| {
            self.spelling.put(b's', &stmt.blocks().iter().map(|block| block.len()).collect::<Vec<_>>())
        });
        for var in &function.vars {
            self.spelling.put(b'v', &[usize::from(var.temporary)]);
            self.spelling.text(&var.name);
        }
        vars.in_order.iter().for_each(|var| self.spelling.put(b'n', &[var.0]));
        labels.in_order.iter().for_each(|label| self.spelling.put(b'l', &[label.0]));
        checks
            .in_order
            .iter()
            .for_each(|check| self.spelling.put(b'c', &[check.0, function.checks[check.0].kind as usize]));
    }

    fn var(&mut self, var: VarId) {
        let (number, is_new) = self.encoded.vars.mention(var);
        self.bytes.put(b'v', &[number]);
        if is_new {
            self.ty(&self.function.vars[var.0].ty);
        }
    }

    fn label(&mut self, letter: u8, label: Label) {
        let (number, _) = self.encoded.labels.mention(label);
        self.bytes.put(letter, &[number]);
    }

    fn types<'t>(&mut self, letter: u8, types: impl ExactSizeIterator<Item = &'t Ty>) {
        self.bytes.put(letter, &[types.len()]);
        types.for_each(|ty| self.ty(ty));
    }

    fn ty(&mut self, ty: &Ty) {
        match ty {
            Ty::Bool => self.bytes.put(b'b', &[]),
            Ty::Int(int) => self.bytes.put(if int.signed { b'i' } else { b'u' }, &[int.bits as usize]),
            Ty::Exact => self.bytes.put(b'z', &[]),
            Ty::Float(width) => self.bytes.put(b'f', &[if *width == FloatTy::F32 { 32 } else { 64 }]),
            Ty::Char => self.bytes.put(b'c', &[]),
            Ty::Str => self.bytes.put(b's', &[]),
            Ty::Tuple(fields) => self.types(b't', fields.iter()),
            Ty::Array(element, len) => {
                self.types(b'a', [&**element].into_iter());
                self.bytes.number(*len);
            }
            Ty::GenericArray(element, len) => {
                self.types(b'g', [&**element].into_iter());
                self.constant(*len);
            }
            Ty::Opaque(opaque) => self.bytes.put(b'o', &[usize::from(opaque.may_borrow)]),
            Ty::Cell(content) => self.types(b'l', [&**content].into_iter()),
            Ty::Slice(element) => self.types(b'[', [&**element].into_iter()),
            Ty::Vec(element) => self.types(b'v', [&**element].into_iter()),
            Ty::Ref(Mutability::Shared, pointee) => self.types(b'&', [&**pointee].into_iter()),
            Ty::Ref(Mutability::Mutable, pointee) => self.types(b'm', [&**pointee].into_iter()),
            Ty::Adt(id) => self.adt(*id),
            Ty::FnPtr(params, result) => {
                self.types(b'p', params.iter());
                self.ty(result);
            }
        }
    }

    fn adt(&mut self, id: AdtId) {
        let (number, is_new) = self.adts.mention(id);
        self.bytes.put(b'd', &[number]);
        if !is_new {
            return;
        }
        let Adt {
            tag,
            variants,
            has_no_values,
            align: _,
            is_compact: _,
            is_converted: _,
            path: _,
            origin: _,
            public: _,
            docs: _,
            pos: _,
        } = &self.unit.adts[id.0];
        self.bytes.put(if tag.is_some() { b'e' } else { b's' }, &[variants.len() - usize::from(*has_no_values)]);
        for Variant { name, discriminant, fields, docs: _ } in variants {
            fields.iter().map(|field| &field.name).chain([name]).for_each(|name| self.spelling.text(name));
            self.bytes.int(discriminant);
            self.types(b't', fields.iter().map(|field| &field.ty));
        }
    }

    fn constant(&mut self, id: ConstId) {
        let Const { value, is_unknown, path, .. } = &self.unit.consts[id.0];
        if *is_unknown {
            // It is one value in all functions, so it is told by its name, and by its place among any namesakes.
            let name = self.unit.path_name(path);
            let namesakes = self.unit.consts[..id.0]
                .iter()
                .filter(|other| other.is_unknown && self.unit.path_name(&other.path) == name);
            self.bytes.put(b'u', &[namesakes.count()]);
            self.bytes.text(name);
            return self.spelling.value(value, &mut Vec::new());
        }
        if !matches!(value, Value::Record(..) | Value::Seq(_) | Value::Ref(_)) {
            return self.bytes.value(value, &mut self.encoded.references);
        }
        let (number, is_new) = self.consts.mention(id);
        self.bytes.put(b'k', &[number]);
        if is_new {
            let (hash, references) = self.tables.entry(id).or_insert_with(|| {
                let (mut bytes, mut references) = (Bytes::default(), Vec::new());
                bytes.value(value, &mut references);
                (sha256(&bytes.0), references)
            });
            self.bytes.text(hash);
            self.encoded.references.extend(&*references);
        }
    }

    /// The plainest spelling of a node, and whether it is that one's negation.
    fn plain(&self, expr: &Expr) -> (Expr, bool) {
        use CompareOp::*;
        let negated = |(plain, is_negated): (Expr, bool)| (plain, !is_negated);
        match &expr.kind {
            ExprKind::Var(var) if let Some(value) = self.aliases.get(var) => self.plain(value),
            ExprKind::Deref(reference) if let ExprKind::Borrow(place) = &self.plain(reference).0.kind => {
                self.plain(place)
            }
            ExprKind::Borrow(place) if matches!(&place.kind, ExprKind::Deref(inner) if inner.ty == expr.ty) => {
                self.plain(place.operands()[0])
            }
            ExprKind::Not(inner) => negated(self.plain(inner)),
            ExprKind::Compare(Ne, a, b) => (a.compare(Eq, b), true),
            ExprKind::Compare(Gt, a, b) => (b.compare(Lt, a), false),
            ExprKind::Compare(Ge, a, b) => self.plain(&b.compare(Le, a)),
            ExprKind::Compare(Le, a, b) if a.ty.is_integer() => (b.compare(Lt, a), true),
            _ => (expr.clone(), false),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let (expr, is_negated) = self.plain(expr);
        if is_negated {
            self.bytes.put(b'!', &[]);
        }
        self.node(&expr);
        self.ty(&expr.ty);
        expr.operands().into_iter().for_each(|operand| self.expr(operand));
    }

    fn node(&mut self, expr: &Expr) {
        use ExprKind::*;
        let bytes = &mut self.bytes;
        match &expr.kind {
            Bool(value) => bytes.put(b'b', &[usize::from(*value)]),
            Int(value, _) => bytes.int(value),
            Float(bits) => bytes.float(*bits),
            Bytes(text) => {
                bytes.put(b'"', &[]);
                bytes.text(text);
            }
            Var(var) => self.var(*var),
            Old(var) | Let(var, ..) => {
                bytes.put(if matches!(expr.kind, Old(_)) { b'o' } else { b'=' }, &[]);
                self.var(*var);
            }
            Const(id) => self.constant(*id),
            FnPtr(function) => bytes.value(&Value::Fn(*function), &mut self.encoded.references),
            SpecCall(function, args) => {
                bytes.put(b's', &[args.len()]);
                self.encoded.references.push(*function);
            }
            Deref(_) => bytes.put(b'*', &[]),
            Borrow(_) => bytes.put(b'&', &[]),
            Field { base: _, variant, field } => bytes.put(b'.', &[*variant, *field]),
            Index(..) => bytes.put(b'[', &[]),
            Window { .. } => bytes.put(b'w', &[]),
            Len(_) => bytes.put(b'#', &[]),
            IsVariant(_, variant) => bytes.put(b'm', &[*variant]),
            Record(variant, fields) => bytes.put(b'r', &[*variant, fields.len()]),
            Array(elements) => bytes.put(b'a', &[elements.len()]),
            Repeat(_) => bytes.put(b';', &[]),
            Unary(op, _) => bytes.named(b'1', op),
            Binary(op, overflow, ..) => bytes.named(b'2', &format_args!("{op:?}{overflow:?}")),
            Compare(op, ..) => bytes.named(b'<', op),
            Fits(_, int) => bytes.put(b'z', &[usize::from(int.signed), int.bits as usize]),
            Cast(overflow, _) => bytes.named(b'c', overflow),
            Not(_) => bytes.put(b'!', &[]),
            And(..) => bytes.put(b'^', &[]),
            Or(..) => bytes.put(b'|', &[]),
            If(..) => bytes.put(b'?', &[]),
            Guard(..) => bytes.put(b'g', &[]),
            Defined(_) => bytes.put(b'd', &[]),
            Permutation(..) => bytes.put(b'~', &[]),
            Quantifier(quantifier) => self.binders(quantifier),
        }
    }

    fn binders(&mut self, Quantifier { all, binders, body: _ }: &Quantifier) {
        self.bytes.put(if *all { b'A' } else { b'E' }, &[binders.len()]);
        for Binder { var, low, high } in binders {
            self.bytes.put(b'q', &[usize::from(low.is_some()), usize::from(high.is_some())]);
            self.var(*var);
        }
    }

    fn checks(&mut self, checks: &[Check]) {
        self.bytes.put(b'C', &[checks.len()]);
        for Check { id, condition } in checks {
            self.encoded.checks.mention(*id);
            if self.function.checks[id.0].is_given {
                self.bytes.put(b'g', &[]);
            }
            self.expr(condition);
        }
    }

    fn body(&mut self, body: &Body) {
        match body {
            Body::Code(block) => self.block(block),
            Body::Spec { value, termination } => {
                self.checks(termination);
                self.expr(value);
            }
            Body::Foreign(_) => self.bytes.put(b'X', &[]),
            Body::Imported { hash: _ } => self.bytes.put(b'I', &[]),
            Body::Opaque(_) => self.bytes.put(b'O', &[]),
            Body::Missing => self.bytes.put(b'M', &[]),
        }
    }

    fn block(&mut self, block: &Block) {
        self.bytes.put(b'{', &[]);
        block.iter().for_each(|stmt| self.stmt(stmt));
        self.bytes.put(b'}', &[]);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(_, None) => {}
            StmtKind::Let(var, _) if self.aliases.contains_key(var) => {}
            StmtKind::Let(var, Some(value)) => self.operation(b'=', &[&self.function.var(*var), value]),
            StmtKind::Assign(place, value) => self.operation(b'=', &[place, value]),
            StmtKind::Check(check) => self.checks(std::slice::from_ref(check)),
            StmtKind::Call { result, callee, args: _ } => {
                match callee {
                    Callee::Direct(function) => self.encoded.references.push(*function),
                    Callee::Pointer(_, check) => _ = self.encoded.checks.mention(*check),
                }
                self.operation(if stmt.callee().is_some() { b'c' } else { b'p' }, &stmt.exprs());
                self.results(*result);
            }
            StmtKind::Memory(op) => self.memory(op),
            StmtKind::Cell(access) => self.cell_access(access),
            StmtKind::If(test, then, otherwise) => {
                let (test, is_negated) = self.plain(test);
                self.operation(b'?', &[&test]);
                (if is_negated { [otherwise, then] } else { [then, otherwise] })
                    .into_iter()
                    .for_each(|arm| self.block(arm));
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Block(Some(label), block) if self.left.contains(label) => {
                self.label(b'B', *label);
                self.block(block);
            }
            StmtKind::Block(_, block) => block.iter().for_each(|stmt| self.stmt(stmt)),
            StmtKind::Break(label) => self.label(b'b', *label),
            StmtKind::Continue(label) => self.label(b'n', *label),
            StmtKind::Return(value) => self.operation(b'r', &[value]),
            StmtKind::Unreachable => self.bytes.put(b'u', &[]),
        }
    }

    fn operation(&mut self, letter: u8, operands: &[&Expr]) {
        self.bytes.put(letter, &[operands.len()]);
        operands.iter().for_each(|operand| self.expr(operand));
    }

    fn results(&mut self, result: Option<VarId>) {
        self.bytes.put(b'>', &[usize::from(result.is_some())]);
        result.into_iter().for_each(|var| self.var(var));
    }

    fn memory(&mut self, op: &MemoryOp) {
        let (letter, result) = match op {
            MemoryOp::Swap(..) => (b'S', None),
            MemoryOp::Fill(..) => (b'F', None),
            MemoryOp::Copy(..) => (b'Y', None),
            MemoryOp::Reverse(_) => (b'V', None),
            MemoryOp::Clone(var, _) => (b'K', Some(*var)),
            MemoryOp::Reserve(..) => (b'R', None),
            MemoryOp::Push(..) => (b'P', None),
            MemoryOp::PushRepeated(..) => (b'Q', None),
            MemoryOp::Extend(..) => (b'E', None),
            MemoryOp::Truncate(..) => (b'T', None),
        };
        self.operation(letter, &op.operands());
        self.results(result);
    }

    fn cell_access(&mut self, access: &CellAccess) {
        self.operation(b'@', &access.operands());
        self.bytes.named(b'k', &access.kind);
        match &access.op {
            CellOp::Load => self.bytes.put(b'l', &[]),
            CellOp::Store(_) => self.bytes.put(b's', &[]),
            CellOp::Swap(_) => self.bytes.put(b'w', &[]),
            CellOp::Update(update, _) => self.bytes.named(b'u', update),
            CellOp::CompareExchange { is_weak, .. } => self.bytes.put(b'x', &[usize::from(*is_weak)]),
            CellOp::BorrowMut => self.bytes.put(b'm', &[]),
        }
        self.results(access.result);
    }

    fn repeat(&mut self, Loop { label, name: _, invariants, measure, head, body }: &Loop) {
        self.label(b'L', *label);
        match head {
            LoopHead::While(before, test) => {
                self.block(before);
                self.expr(test);
            }
            LoopHead::Range(Range { var, next, inclusive, reverse, low, high, step }) => {
                self.bytes.put(b'.', &[usize::from(*inclusive), usize::from(*reverse)]);
                [var, next].into_iter().for_each(|var| self.var(*var));
                [low, high, step].into_iter().for_each(|bound| self.expr(bound));
            }
        }
        self.checks(invariants);
        self.operation(b'm', &measure.iter().map(|measure| &measure.value).collect::<Vec<_>>());
        for Measure { value: _, non_negative, falls } in measure.iter() {
            [non_negative, falls].into_iter().for_each(|check| _ = self.encoded.checks.mention(*check));
        }
        self.block(body);
    }
}
