//! Whole functions: routines, and the adapters that lead to them from the glue and from `fn` pointers.

use super::types::size_type;
use super::{Emitter, Runtime, Slot, Wanted, Writer};
use crate::abi::{self, Passing, is_absent, is_slice_reference};
use crate::c::{self, LocalId, Type};
use crate::code::*;

impl Emitter<'_> {
    /// A routine's prototype, and its body if `is_defined`.
    pub(super) fn routine(&mut self, id: FnId, is_defined: bool) -> c::Function {
        let routine = &self.program.routines[id.0];
        let source = &self.unit.functions[routine.source.0];
        let name = self.names.routines[id.0].clone();
        let specifiers = match (self.program.is_external(routine), source.annotations.inline) {
            _ if matches!(routine.role, Role::Tuned(_) | Role::Helper(..)) => "static ",
            (true, Some(false)) if is_defined => "STP_NEVER_INLINE ",
            (true, _) => "",
            (false, Some(true)) => "static STP_ALWAYS_INLINE ",
            (false, Some(false)) => "static STP_NEVER_INLINE ",
            (false, None) => "static ",
        };
        let symbol = match &source.body {
            Body::Foreign(symbol) if routine.role == Role::Foreign && *symbol != name => Some(symbol.clone()),
            _ => None,
        };
        self.runtime.extend((is_defined && routine.has_heap_numbers).then_some(Runtime::Heap));
        let mut writer = Writer::new(self, routine);
        let (result, mut params) = writer.signature();
        if is_defined {
            writer.restrict(&mut params);
        }
        let body = is_defined.then(|| writer.body(source.pos));
        let hand_over = routine.tuned.filter(|_| is_defined).map(|copy| writer.hand_over(copy, &params));
        let locals = writer.locals;
        let mut function = c::Function { specifiers: specifiers.into(), result, name, params, locals, body, symbol };
        c::polish(&mut function);
        function.body.iter_mut().filter(|_| self.options.guards).for_each(super::guards::guard_owners);
        // It comes last, as it reads the parameters only where tuning is on.
        if let Some((body, hand_over)) = function.body.as_mut().zip(hand_over) {
            body.insert(usize::from(matches!(body.first(), Some(c::Stmt::Line(..)))), hand_over);
        }
        function
    }

    /// A function that takes its arguments as the glue does, after a context if `has_context`, and calls a routine.
    pub(super) fn adapter(&mut self, name: String, id: FnId, has_context: bool) -> c::Function {
        let routine = &self.program.routines[id.0];
        let mut adapter = Adapter::default();
        if has_context {
            adapter.param("context", Type::void().pointer());
        }
        let mut args = Vec::new();
        for Var { name, ty, .. } in routine.params.iter().map(|param| &routine.vars[param.0]) {
            let is_pointed_to =
                abi::parameter_passing(self.unit, ty) == Passing::Pointer && !matches!(ty, Ty::Array(..));
            for (c_type, suffix) in self.passed(ty).into_iter().zip(["", "_len"]) {
                let param = adapter.param(&format!("{name}{suffix}"), c_type);
                args.push(if is_pointed_to { param.prefix("*") } else { param });
            }
        }
        self.wanted.push(Wanted::Routine(id));
        let call = |args| c::Expr::call(&self.names.routines[id.0], args);
        let (result, output) = self.returned(&routine.result);
        let stmt = match output.map(|output| adapter.param("result", output)) {
            Some(output) if matches!(routine.result, Ty::Array(..)) => {
                c::Stmt::Expr(call([args, vec![output]].concat()))
            }
            Some(output) => output.prefix("*").assign(call(args)),
            None if result == Type::void() => c::Stmt::Expr(call(args)),
            None => c::Stmt::Return(Some(call(args))),
        };
        let specifiers = if has_context { "STP_INDIRECT " } else { "" }.into();
        let Adapter { params, locals } = adapter;
        let mut function =
            c::Function { specifiers, result, name, params, locals, body: Some(vec![stmt]), symbol: None };
        c::polish(&mut function);
        function
    }

    /// The prototype of Rust's thunk for a plain function, and a definition of that function which calls it.
    pub(super) fn supplied(&mut self, id: FnId) -> [c::Function; 2] {
        let routine = &self.program.routines[id.0];
        let symbol = abi::thunk_symbol(&self.options.hash, routine.source);
        let (thunk, mut function) = (self.adapter(symbol.clone(), id, false).prototype(), self.routine(id, false));
        let mut params = function.params.iter().map(|(local, _)| c::Expr::Local(*local));
        let mut args = Vec::new();
        for ty in routine.params.iter().map(|param| &routine.vars[param.0].ty) {
            let is_pointed_to =
                abi::parameter_passing(self.unit, ty) == Passing::Pointer && !matches!(ty, Ty::Array(..));
            let own = params.by_ref().take(self.passed(ty).len());
            args.extend(own.map(|param| if is_pointed_to { param.prefix("&") } else { param }));
        }
        args.extend(params);
        function.body = Some(match abi::result_passing(self.unit, &routine.result) {
            _ if function.result == Type::void() => vec![c::Stmt::Expr(c::Expr::call(&symbol, args))],
            Passing::Value => vec![c::Stmt::Return(Some(c::Expr::call(&symbol, args)))],
            _ => {
                let local = LocalId(function.locals.len());
                function.locals.push(c::Local { name: "result".into(), from_source: false, optional: false });
                args.push(c::Expr::Local(local).prefix("&"));
                vec![
                    c::Stmt::Declare(c::Declaration { local, ty: function.result.clone(), value: None, cleanup: None }),
                    c::Stmt::Expr(c::Expr::call(&symbol, args)),
                    c::Stmt::Return(Some(c::Expr::Local(local))),
                ]
            }
        });
        c::polish(&mut function);
        [thunk, function]
    }
}

#[derive(Default)]
struct Adapter {
    params: Vec<(LocalId, Type)>,
    locals: Vec<c::Local>,
}

impl Adapter {
    fn param(&mut self, name: &str, ty: Type) -> c::Expr {
        let local = LocalId(self.locals.len());
        self.locals.push(c::Local { name: name.into(), from_source: true, optional: false });
        self.params.push((local, ty));
        c::Expr::Local(local)
    }
}

impl Writer<'_, '_> {
    /// C neither passes nor returns an array by value, so it goes by address, and comes back through a last parameter.
    fn signature(&mut self) -> (Type, Vec<(LocalId, Type)>) {
        let Routine { vars, result, .. } = self.routine;
        let mut params = Vec::new();
        for &param in self.routine.params.iter().filter(|param| !is_absent(self.unit, &vars[param.0].ty)) {
            let Var { name, ty, .. } = &vars[param.0];
            match self.allot(param, name, is_slice_reference(ty)) {
                Slot::Pair(pointer, len) => params.extend([(pointer, self.file.slice_pointer(ty)), (len, size_type())]),
                Slot::Plain(local) => params.push((local, self.parameter_type(ty))),
            }
        }
        match self.file.ty(result) {
            array @ Type::Array(..) => {
                let output = self.local("result", false);
                self.output = Some(output);
                params.push((output, array));
                (Type::void(), params)
            }
            result => (result, params),
        }
    }

    /// A parameter that points to an array is written as the array, which tells the reader its length.
    fn parameter_type(&mut self, ty: &Ty) -> Type {
        match ty {
            Ty::Ref(mutability, array) if matches!(**array, Ty::Array(..)) && !is_absent(self.unit, array) => {
                match mutability {
                    Mutability::Shared => self.file.read_only(array),
                    Mutability::Mutable => self.file.ty(array),
                }
            }
            Ty::Array(..) => self.file.read_only(ty),
            _ => self.file.ty(ty),
        }
    }

    fn body(&mut self, pos: Pos) -> c::Block {
        let params = self.routine.params.iter().map(|param| self.routine.var(*param));
        self.owned[0] = params.filter(|param| param.ty == Ty::Exact && self.is_owner(param)).collect();
        self.out.extend(self.line_directive(pos));
        self.stmts(&self.routine.body);
        let mut body = std::mem::take(&mut self.out);
        drop_final_return(&mut body);
        body
    }
}

fn drop_final_return(block: &mut c::Block) {
    match block.last_mut() {
        Some(c::Stmt::Return(None)) => {
            block.pop();
            block.pop_if(|last| matches!(last, c::Stmt::Line(..)));
        }
        Some(c::Stmt::If(_, then, otherwise)) => [then, otherwise].into_iter().for_each(drop_final_return),
        _ => {}
    }
}
