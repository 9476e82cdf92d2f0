//! A whole function, with its checks, as the passes after the front end see it.

use super::comma_separated;
use super::expr::{Printer, method_name};
use crate::*;

impl Unit {
    /// Each variable has its number after its name, since names repeat.
    pub fn dump(&self, id: FnId) -> String {
        let function = &self.functions[id.0];
        let name = |var: VarId| format!("{}#{}", function.vars[var.0].name, var.0);
        let mut dump = Dump { printer: Printer { unit: self, name: &name }, function, depth: 0, text: String::new() };
        dump.function();
        dump.text
    }
}

struct Dump<'a> {
    printer: Printer<'a>,
    function: &'a Function,
    depth: usize,
    text: String,
}

impl Dump<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{:indent$}{line}\n", "", indent = 4 * self.depth);
    }

    fn declaration(&self, var: VarId) -> String {
        format!("{}: {}", (self.printer.name)(var), self.printer.unit.type_name(&self.function.vars[var.0].ty))
    }

    fn check(&mut self, check: &Check) {
        let kind = self.function.checks[check.id.0].kind.name();
        self.line(&format!("check {} {kind}: {}", check.id.0, self.printer.show(&check.condition)));
    }

    fn function(&mut self) {
        let function = self.function;
        let params = comma_separated(function.params.iter().map(|param| self.declaration(*param)));
        let name = self.printer.unit.path_name(&function.path);
        self.line(&format!("fn {name}({params}) -> {} // {:?}", self.declaration(function.result), function.access));
        self.depth += 1;
        function.requires.iter().chain(&function.ensures).for_each(|check| self.check(check));
        match &function.body {
            Body::Code(block) => block.iter().for_each(|stmt| self.stmt(stmt)),
            Body::Spec { value, termination } => {
                termination.iter().for_each(|check| self.check(check));
                self.line(&format!("= {}", self.printer.show(value)));
            }
            other => self.line(&format!("{other:?}")),
        }
    }

    fn block(&mut self, head: &str, block: &Block) {
        self.line(head);
        self.depth += 1;
        block.iter().for_each(|stmt| self.stmt(stmt));
        self.depth -= 1;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let show = |expr: &Expr| self.printer.show(expr);
        let line = match &stmt.kind {
            StmtKind::Let(var, None) => format!("let {}", self.declaration(*var)),
            StmtKind::Let(var, Some(value)) => format!("let {} = {}", self.declaration(*var), show(value)),
            StmtKind::Assign(place, value) => format!("{} = {}", show(place), show(value)),
            StmtKind::Check(check) => return self.check(check),
            StmtKind::Call { result, callee, args } => {
                let target = match callee {
                    Callee::Direct(function) => self.printer.function(*function),
                    Callee::Pointer(pointer, check) => format!("(check {}: {})", check.0, show(pointer)),
                };
                let result = result.map(|var| format!("let {} = ", self.declaration(var))).unwrap_or_default();
                format!("{result}{target}({})", self.printer.list(args))
            }
            StmtKind::Memory(MemoryOp::Clone(var, place)) => {
                format!("let {} = clone({})", self.declaration(*var), show(place))
            }
            StmtKind::Memory(op) => format!("{}({})", method_name(op), self.printer.list(op.operands())),
            StmtKind::Cell(access) => {
                let result = access.result.map(|var| format!("let {} = ", self.declaration(var))).unwrap_or_default();
                let name =
                    if let CellOp::Update(op, _) = &access.op { method_name(op) } else { method_name(&access.op) };
                format!("{result}{name}({}) // {:?}", self.printer.list(access.operands()), access.kind)
            }
            StmtKind::If(test, then, otherwise) => {
                self.block(&format!("if {}", show(test)), then);
                if !otherwise.is_empty() {
                    self.block("else", otherwise);
                }
                return;
            }
            StmtKind::Loop(repeat) => return self.repeat(repeat),
            StmtKind::Block(None, block) => return self.block("block", block),
            StmtKind::Block(Some(label), block) => return self.block(&format!("block '{}", label.0), block),
            StmtKind::Break(label) => format!("break '{}", label.0),
            StmtKind::Continue(label) => format!("continue '{}", label.0),
            StmtKind::Return(value) => format!("return {}", show(value)),
            StmtKind::Unreachable => "unreachable".into(),
        };
        self.line(&line);
    }

    fn repeat(&mut self, repeat: &Loop) {
        self.line(&format!("loop '{}", repeat.label.0));
        self.depth += 1;
        repeat.invariants.iter().for_each(|check| self.check(check));
        if let Some(Measure { value, non_negative, falls }) = &repeat.measure {
            self.line(&format!("checks {}, {} decreases: {}", non_negative.0, falls.0, self.printer.show(value)));
        }
        let head = match &repeat.head {
            LoopHead::While(before, test) => {
                before.iter().for_each(|stmt| self.stmt(stmt));
                format!("while {}", self.printer.show(test))
            }
            LoopHead::Range(range) => {
                let [low, high, step] = [&range.low, &range.high, &range.step].map(|part| self.printer.show(part));
                let (dots, way) = (if range.inclusive { "..=" } else { ".." }, if range.reverse { '-' } else { '+' });
                let (var, next) = (self.declaration(range.var), (self.printer.name)(range.next));
                format!("for {var} (next {next}) in {low}{dots}{high} by {way}{step}")
            }
        };
        self.block(&head, &repeat.body);
        self.depth -= 1;
    }
}
