//! The tool with which passes write statements.

use super::*;

/// Appends statements to a block, all at one position.
pub struct Builder<'a> {
    pub unit: &'a Unit,
    pub routine: &'a mut Routine,
    pub pos: Pos,
    pub out: Block,
}

impl<'a> Builder<'a> {
    pub fn new(unit: &'a Unit, routine: &'a mut Routine) -> Builder<'a> {
        let pos = unit.functions.get(routine.source.0).map_or(unit.pos, |function| function.pos);
        Builder { unit, routine, pos, out: Vec::new() }
    }

    /// Replaces each statement of the routine, inner ones first, with what `f` builds.
    pub fn expand(&mut self, f: &mut dyn FnMut(&mut Builder<'a>, StmtKind)) {
        let body = std::mem::take(&mut self.routine.body);
        self.routine.body = self.expand_block(body, f);
    }

    /// Likewise for any block.
    pub fn expand_block(&mut self, block: Block, f: &mut dyn FnMut(&mut Builder<'a>, StmtKind)) -> Block {
        self.block(|builder| {
            for mut stmt in block {
                for inner in stmt.kind.blocks_mut() {
                    *inner = builder.expand_block(std::mem::take(inner), f);
                }
                builder.pos = stmt.pos;
                f(builder, stmt.kind);
            }
        })
    }

    pub fn push(&mut self, kind: StmtKind) {
        self.out.push(Stmt { kind, pos: self.pos });
    }

    /// What `f` returns, and the statements that it builds.
    pub fn capture<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> (T, Block) {
        let outer = std::mem::take(&mut self.out);
        let value = f(self);
        (value, std::mem::replace(&mut self.out, outer))
    }

    pub fn block(&mut self, f: impl FnOnce(&mut Self)) -> Block {
        self.capture(f).1
    }

    pub fn declare(&mut self, var: VarId, value: Option<Expr>) -> Expr {
        self.push(StmtKind::Let(var, value));
        self.routine.var(var)
    }

    /// A new temporary that holds `value`, and owns what that owned.
    pub fn bind(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.routine.temporary(name, value.ty.clone());
        self.declare(var, Some(value))
    }

    /// A new temporary that holds a shallow copy of `value`.
    pub fn bind_view(&mut self, name: &str, value: Expr) -> Expr {
        let var = self.routine.view(name, value.ty.clone());
        self.declare(var, Some(value))
    }

    /// A new table of literals, which lives as long as the program.
    pub fn constant(&mut self, name: &str, items: Vec<Expr>) -> Expr {
        let ty = Ty::Array(items[0].ty.clone().into(), items.len() as u64);
        let var = self.routine.temporary(name, ty.clone());
        self.routine.vars[var.0].is_static = true;
        self.declare(var, Some(Expr::new(ExprKind::Array(items), ty)))
    }

    pub fn assign(&mut self, place: &Expr, value: Expr) {
        self.push(StmtKind::Assign(place.clone(), value));
    }

    pub fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        let then = self.block(then);
        self.push(StmtKind::If(condition, then, Vec::new()));
    }

    pub fn size(&self, value: impl Into<BigInt>) -> Expr {
        Expr::int(value, Ty::Int(self.unit.usize()))
    }

    pub fn count_up(&mut self, counter: &Expr) {
        self.assign(counter, counter.apply(BinaryOp::Add, &counter.number(1)));
    }

    /// A loop that counts `var` up from `low`, and builds its body with its label.
    pub fn range(&mut self, var: VarId, low: Expr, high: Expr, body: impl FnOnce(&mut Self, Label)) {
        let label = self.routine.label();
        let body = self.block(|builder| body(builder, label));
        let inclusive = self.routine.inclusive.contains(&var);
        let range = Range { var, low, high, inclusive, reverse: false, step: self.size(1) };
        self.push(repeat(label, LoopHead::Range(range), body));
    }

    /// Says how the loop that was built last should be compiled.
    pub fn set_pace(&mut self, pace: Pace) {
        if let Some(Stmt { kind: StmtKind::Loop(repeat), .. }) = self.out.last_mut() {
            repeat.pace = pace;
        }
    }

    /// A loop over the indices below `len`.
    pub fn for_each(&mut self, len: Expr, body: impl FnOnce(&mut Self, Expr)) {
        let var = self.routine.temporary("i", len.ty.clone());
        let index = self.routine.var(var);
        self.range(var, self.size(0), len, |builder, _| body(builder, index));
    }
}
