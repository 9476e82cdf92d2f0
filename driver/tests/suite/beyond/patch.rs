//! Replaces stand-ins that the front end accepts with what they stand for.

use stipula_driver::ir::*;

/// `N` and `M` become constants with no value, and `DEBUG` a setting. `T`, `Lender` and `Cell` become opaque types and
/// a cell, and `Again` becomes `Node`. A function named `outside_..` gets an opaque body.
pub const STAND_INS: &str = "
    const N: usize = 1001; const M: usize = 1002; const DEBUG: bool = true;
    pub struct T(u8); pub struct Lender(u8); pub struct Cell(u8);
    #[derive(Clone, PartialEq)] pub struct Again(u8);
    #[derive(Clone, PartialEq)] pub struct Node { pub value: u8, pub next: Vec<Again> }
    pub fn node(link: &Again) -> &Node { loop {} }
    pub fn node_mut(link: &mut Again) -> &mut Node { loop {} }
    pub fn link(node: Node) -> Again { loop {} }
    pub fn unlink(link: Again) -> Node { loop {} }
    pub fn load(cell: &Cell) -> u8 { 0 }
    pub fn store(cell: &Cell, value: u8) {}
    pub fn swap(cell: &Cell, value: u8) -> u8 { 0 }
    pub fn get_mut(cell: &mut Cell) -> &mut u8 { loop {} }
    pub fn atomic_load(cell: &Cell) -> u8 { 0 }
    pub fn atomic_add(cell: &Cell, value: u8) -> u8 { 0 }
    pub fn atomic_nand(cell: &Cell, value: u8) -> u8 { 0 }
    pub fn atomic_exchange(cell: &Cell, expected: u8, new: u8) -> (u8, bool) { (0, false) }
    pub fn volatile_load(cell: &Cell) -> u8 { 0 }
    pub fn volatile_store(cell: &Cell, value: u8) {}
";

/// Every function but those named `emitted_..` is only proven.
pub fn patch(unit: &mut Unit) {
    let patcher = Patcher(unit.clone());
    for constant in &mut unit.consts {
        match name(&constant.path) {
            "N" | "M" => (constant.is_unknown, constant.value) = (true, Value::Missing),
            "DEBUG" => constant.is_unknown = true,
            _ => {}
        }
    }
    for adt in &mut unit.adts {
        adt.public = false;
        adt.variants.iter_mut().flat_map(|it| &mut it.fields).for_each(|field| field.ty = patcher.ty(&field.ty));
    }
    unit.functions.iter_mut().for_each(|function| patcher.function(function));
}

fn name(path: &[Segment]) -> &str {
    path.last().map_or("", |last| &last.name)
}

/// It holds the unit as it was.
struct Patcher(Unit);

impl Patcher {
    fn parameter(&self, stand_in: &BigInt) -> Option<ConstId> {
        let is_it = |it: &Const| matches!(name(&it.path), "N" | "M") && it.value == Value::Int(stand_in.clone());
        self.0.consts.iter().position(is_it).map(ConstId)
    }

    fn ty(&self, ty: &Ty) -> Ty {
        let opaque = |name: &str, may_borrow| Ty::Opaque(Opaque { name: name.into(), number: 0, may_borrow }.into());
        match ty {
            Ty::Array(element, len) => match self.parameter(&(*len).into()) {
                Some(len) => Ty::GenericArray(self.ty(element).into(), len),
                None => Ty::Array(self.ty(element).into(), *len),
            },
            Ty::Slice(element) => Ty::Slice(self.ty(element).into()),
            Ty::Vec(element) => Ty::Vec(self.ty(element).into()),
            Ty::Ref(access, pointee) => self.ty(pointee).borrowed(*access),
            Ty::Tuple(fields) => Ty::Tuple(fields.iter().map(|field| self.ty(field)).collect()),
            Ty::Adt(id) => match name(&self.0.adts[id.0].path) {
                "T" => opaque("T", false),
                "Lender" => opaque("Lender", true),
                "Cell" => Ty::Cell(Ty::Int(IntTy::U8).into()),
                "Again" => Ty::Adt(AdtId(self.0.adts.iter().position(|adt| name(&adt.path) == "Node").unwrap())),
                _ => ty.clone(),
            },
            _ => ty.clone(),
        }
    }

    fn expr(&self, expr: &mut Expr) {
        let kind = match expr.as_int().and_then(|value| self.parameter(value)) {
            Some(id) => return *expr = Expr::new(ExprKind::Const(id), Ty::Int(self.0.usize())),
            None => expr.map(&mut |operand| self.patched(operand)).kind.clone(),
        };
        *expr = Expr::new(kind, self.ty(&expr.ty));
    }

    fn patched(&self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        self.expr(&mut copy);
        copy
    }

    fn function(&self, function: &mut Function) {
        let own = name(&function.path).to_owned();
        function.annotations.proof_only = !own.starts_with("emitted_");
        function.vars.iter_mut().for_each(|var| var.ty = self.ty(&var.ty));
        function.requires.iter_mut().chain(&mut function.ensures).for_each(|check| self.expr(&mut check.condition));
        match &mut function.body {
            _ if own.starts_with("outside_") => function.body = Body::Opaque(Supplier::Caller),
            _ if own.starts_with("plain_") => function.body = Body::Opaque(Supplier::Plain),
            Body::Code(block) => self.block(block),
            Body::Spec { value, .. } => self.expr(value),
            _ => {}
        }
    }

    fn block(&self, block: &mut Block) {
        block.iter_mut().for_each(|stmt| self.stmt(&mut stmt.kind));
    }

    fn stmt(&self, kind: &mut StmtKind) {
        use MemoryOp::*;
        match kind {
            StmtKind::Let(_, Some(a)) | StmtKind::Return(a) | StmtKind::Check(Check { condition: a, .. }) => {
                self.expr(a)
            }
            StmtKind::Assign(a, b)
            | StmtKind::Memory(Swap(a, b) | Fill(a, b) | Copy(a, b) | Push(a, b) | Truncate(a, b)) => {
                [a, b].into_iter().for_each(|expr| self.expr(expr));
            }
            StmtKind::Call { result, callee: Callee::Direct(callee), args } => {
                args.iter_mut().for_each(|arg| self.expr(arg));
                if let Some(replacement) = intrinsic(name(&self.0.functions[callee.0].path), *result, args) {
                    *kind = replacement;
                }
            }
            StmtKind::If(test, then, otherwise) => {
                self.expr(test);
                [then, otherwise].into_iter().for_each(|arm| self.block(arm));
            }
            StmtKind::Loop(repeat) => {
                repeat.invariants.iter_mut().for_each(|check| self.expr(&mut check.condition));
                self.block(&mut repeat.body);
                match &mut repeat.head {
                    LoopHead::While(before, test) => _ = (self.block(before), self.expr(test)),
                    LoopHead::Range(range) => {
                        [&mut range.low, &mut range.high].into_iter().for_each(|it| self.expr(it))
                    }
                }
            }
            StmtKind::Block(_, block) => self.block(block),
            _ => {}
        }
    }
}

fn intrinsic(name: &str, result: Option<VarId>, args: &[Expr]) -> Option<StmtKind> {
    let (kind, operation) = match name.split_once('_') {
        Some(("atomic", rest)) => (AccessKind::Atomic(std::sync::atomic::Ordering::SeqCst), rest),
        Some(("volatile", rest)) => (AccessKind::Volatile, rest),
        _ => (AccessKind::Plain, name),
    };
    let op = match (operation, args) {
        ("node" | "node_mut" | "link" | "unlink", [same]) => return Some(StmtKind::Let(result?, Some(same.clone()))),
        ("load", _) => CellOp::Load,
        ("get_mut", _) => CellOp::BorrowMut,
        ("store", [_, value]) => CellOp::Store(value.clone()),
        ("swap", [_, value]) => CellOp::Swap(value.clone()),
        ("add", [_, value]) => CellOp::Update(Update::Add, value.clone()),
        ("nand", [_, value]) => CellOp::Update(Update::Nand, value.clone()),
        ("exchange", [_, expected, new]) => {
            CellOp::CompareExchange { expected: expected.clone(), new: new.clone(), is_weak: false, on_failure: kind }
        }
        _ => return None,
    };
    Some(StmtKind::Cell(Box::new(CellAccess { result, cell: args[0].pointee(), op, kind })))
}
