//! Calls. A callee's `requires` become checks of the caller, about the arguments.

use super::expr::Want;
use super::order::Operand;
use super::{Lowerer, record};
use crate::instances::{Code, Leeway, Target, sifts};
use crate::names::{Def, DefId};
use crate::tree::{BodyId, ExprId, ExprKind as Source};
use crate::types::{self, Head};
use stipula_ir::*;

/// Whether a function of the library is one of the C.
pub(super) fn is_outlined(def: &Def) -> bool {
    def.is_marked("outlined") || def.is_marked("callback")
}

impl Lowerer<'_, '_> {
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, args: &[ExprId], want: Want) -> Expr {
        let (body, ty) = (self.body(), self.source_type(callee));
        let (Source::Function(_), Head::FnItem(def)) = (&body[callee].kind, ty.head) else {
            return self.call_expr(id, callee, args, want);
        };
        let target = self.program.resolve(def, ty.args.clone(), self.context);
        let Some(mut target) = self.checked(target) else { return self.unreached(id) };
        let (mut args, mut is_inlined) = (args.to_vec(), false);
        if let Target::Item(def, generics) | Target::Builtin(def, generics) = &target
            && self.world.def(*def).is_library()
        {
            is_inlined = !is_outlined(&self.world.def(*def));
            // What only borrows an iterator to go through it may as well take one that nothing else will see.
            if let (Some(twin), Some(Source::Borrow(receiver))) =
                (self.by_value(*def), args.first().map(|first| &body[*first].kind))
                && !body.is_place(*receiver)
                && let own = self.type_of(*receiver)
                && !self.program.needs_drop(&own)
            {
                (args[0], target) = (*receiver, Target::Item(twin, generics.clone()));
            }
        }
        let values = match is_inlined && self.keeps_and_changes_nothing(id, &args) {
            true => self.in_order_borrowing(&args, Self::read_argument),
            false => self.operands(&args),
        };
        // `unsafe` reaches into the functions that it names, and never into those that a type chooses.
        let is_unchecked = self.frame().is_unchecked
            && !self.world.def(def).parent.is_some_and(|parent| self.world.def(parent).is_trait());
        self.call_target(target, values, is_unchecked, want)
    }

    fn by_value(&self, id: DefId) -> Option<DefId> {
        let def = self.world.def(id);
        self.world.member(
            def.parent?,
            stipula_syntax::intern(&def.item.attribute("by_value")?.text(&self.world.tokens)?),
            false,
        )
    }

    /// Whether a call has nowhere to leave a reference, and no way to change what its arguments were made of.
    fn keeps_and_changes_nothing(&mut self, call: ExprId, args: &[ExprId]) -> bool {
        let result = self.type_of(call);
        !self.unit().holds(&result, &|part| part.pointee().is_some())
            && !self.lends_access(&result)
            && args.iter().all(|arg| {
                let ty = self.type_of(*arg);
                self.in_clause() || !self.may_disturb(&ty)
            })
    }

    /// A value that is borrowed only to be read needs no place.
    fn read_argument(&mut self, id: ExprId) -> Operand {
        let body = self.body();
        match body[id].kind {
            Source::Borrow(inner) if !body.is_place(inner) && body[id].ty.head == Head::Ref(Mutability::Shared) => {
                self.lent_value(inner)
            }
            _ => Operand::Ready(self.value(id)),
        }
    }

    /// Calls a method of one of the library's traits.
    pub fn call_trait(
        &mut self,
        (path, name): (&'static str, &'static str),
        args: Vec<types::Ty>,
        values: Vec<Expr>,
    ) -> Expr {
        let method = self.world.member(self.world.lang(path), name, false).expect("the library's trait has it");
        self.invoke(method, args, values, Want::Value)
    }

    pub fn invoke(&mut self, def: DefId, args: Vec<types::Ty>, values: Vec<Expr>, want: Want) -> Expr {
        let target = self.program.resolve(def, args, self.context);
        self.checked(target).map_or_else(Expr::unit, |target| self.call_target(target, values, false, want))
    }

    pub(super) fn result_type(&mut self, def: DefId, args: &[types::Ty]) -> Ty {
        let result = self.program.instantiated(&self.world.signature(def).result, args, self.context);
        self.lowered(&result)
    }

    pub fn allow(&mut self, leeway: Leeway) {
        let own = &mut self.program.instances[self.id.0].leeway;
        *own = leeway.max(*own);
    }

    /// Rust formats a value of this type when a check fails.
    fn show(&mut self, ty: &types::Ty, is_debug: bool) {
        if !ty.peeled().is_scalar() {
            let ty = self.lowered(ty);
            self.allow(self.program.showing(&ty, is_debug));
        }
    }

    pub(super) fn show_written(&mut self, ty: &types::Ty, is_debug: bool) {
        let ty = self.instantiated(ty);
        self.show(&ty, is_debug);
    }

    /// The same for what a message is given, and for the variables that it names.
    pub(super) fn show_message(&mut self, message: &str, operands: &[ExprId]) {
        let body = self.body();
        let named = body.locals.iter().filter(|local| message.contains(&format!("{{{}", local.name)));
        for ty in named.map(|local| &local.ty).chain(operands.iter().map(|id| &body[*id].ty)) {
            self.show_written(ty, false);
        }
    }

    fn call_target(&mut self, target: Target, values: Vec<Expr>, is_unchecked: bool, want: Want) -> Expr {
        if let Target::Item(def, args) | Target::Builtin(def, args) = &target
            && self.world.def(*def).is_library()
            && !self.is_pure()
        {
            let def = self.world.def(*def);
            let leeway = self.program.leeway(&def, args, self.context);
            self.allow(leeway);
            if def.is_marked("allocates_in_rust") {
                self.out.annotations.allocates_in_rust = Some(self.pos());
            }
            self.program.instances[self.id.0].sifts |= sifts(def.name());
            match (def.name(), &args[..]) {
                ("unwrap" | "expect", [_, shown]) | ("unwrap_err" | "expect_err", [shown, _]) => self.show(shown, true),
                (name @ ("clone_from" | "clone_into"), [own, ..])
                    if (name == "clone_into" || own.adt().is_none_or(|id| self.world.def(id).is_library()))
                        && self.program.has_written_clone_from(own) =>
                {
                    let message = format!("Rust does not say whether this `{name}` calls the `clone_from` of a part");
                    self.error(
                        "unsupported-library",
                        message,
                        "assign a `clone()`, or call that `clone_from` yourself",
                    );
                }
                _ => {}
            }
        }
        if let Target::Item(def, _) | Target::Dynamic(def, _) | Target::Unknown(def, _) = &target
            && self.in_library()
            && !self.is_pure()
        {
            let (method, is_unknown) = (self.world.def(*def), matches!(target, Target::Unknown(..)));
            if !method.is_library() || !matches!(target, Target::Item(..)) {
                self.allow(self.program.leeway_of_callback(&method, !is_unknown));
                self.allow(if is_unknown { Leeway::None } else { self.leeway_of_method(&method) });
            }
        }
        match target {
            Target::Item(def, args)
            | Target::Builtin(def, args)
            | Target::Dynamic(def, args)
            | Target::Unknown(def, args)
                if self.has_failed() || !self.live && !self.in_clause() =>
            {
                let ty = self.result_type(def, &args);
                self.nothing(&ty)
            }
            Target::Item(def, args) if self.world.def(def).is_library() && !is_outlined(&self.world.def(def)) => {
                self.call_library(&self.world.def(def), args, values, is_unchecked, want)
            }
            Target::Item(def, args) => {
                self.refuse_unspecified_use(def);
                self.call_instance(Code::Item(def), args, values)
            }
            Target::Builtin(def, args) => self.derived(def, args, values, false),
            Target::Dynamic(def, args) => self.call_instance(Code::Supplied(def), args, values),
            Target::Unknown(def, args) => self.call_unknown(def, args, values),
        }
    }

    /// Rust does not say whether its library calls `eq` or `ne`, `next` or `fold`. That matters where an `impl` has both.
    fn refuse_unspecified_use(&mut self, method: DefId) {
        let (world, called) = (self.world, self.world.def(method));
        let Some((block, of)) = called.parent.and_then(|block| Some((world.def(block), world.trait_of(block)?))) else {
            return;
        };
        if !["PartialEq", "PartialOrd", "Iterator", "DoubleEndedIterator"].iter().any(|name| world.is_lang(of, name)) {
            return;
        }
        let is_extra = |member: &&DefId| {
            let member = world.def(**member);
            member.function().is_some()
                && !["eq", "partial_cmp", "next", "next_back", "size_hint"].contains(&member.name())
        };
        // A `for` calls `next`, a `<` calls `partial_cmp`, and a reference passes a call on.
        let is_plain = |frame: &super::frame::Frame| {
            let BodyId::Code(id) = frame.id else { return true };
            let passes_on = world.def(id).parent.is_some_and(|parent| {
                world.def(parent).implementation().is_some() && world.type_of(parent).pointee().is_some()
            });
            let is_documented = world.def(id).name().starts_with("__") || world.is_lang(of, "PartialOrd");
            passes_on || is_documented && world.def(id).parent == Some(of)
        };
        let mut between = self.frames[..=self.current].iter().rev().take_while(|frame| frame.is_library);
        let is_direct = self.deriving == 0 && between.all(is_plain);
        if let Some(extra) = block.members().iter().find(is_extra).filter(|_| !is_direct) {
            let (name, ty) = (world.def(*extra).name(), world.show(&world.type_of(block.id)));
            let message = format!("`{ty}` has a `{name}` of its own, and Rust does not say whether this would call it");
            self.error(
                "unsupported-library",
                message,
                "remove that method, call it yourself, or mark this function `#[plain]`",
            );
        }
    }

    /// A unit is refused what only Rust's own library has, unless the caller chooses the type. A scan reads on.
    fn call_unknown(&mut self, id: DefId, args: Vec<types::Ty>, values: Vec<Expr>) -> Expr {
        let (def, is_unit) = (self.world.def(id), self.world.home(crate::names::OWN).unit().is_some());
        if is_unit && def.is_marked("rust_only") && !args.iter().any(types::Ty::has_params) && def.parent.is_some() {
            let message = format!("`{}` is not supported in a unit for this type", def.name());
            self.error("unsupported-library", message, "use it in a function marked `#[plain]`");
        }
        self.call_instance(Code::Unknown(id), args, values)
    }

    pub(super) fn call_library(
        &mut self,
        def: &Def,
        args: Vec<types::Ty>,
        mut values: Vec<Expr>,
        is_unchecked: bool,
        want: Want,
    ) -> Expr {
        let (ty, signature) = (self.result_type(def.id, &args), self.world.signature(def.id));
        if self.is_pure() {
            let params = self.program.all_instantiated(&signature.params, &args, self.context);
            // An exact power takes any integer for its exponent.
            let is_exact = params.first().is_some_and(|first| first.head == Head::Exact);
            for (value, param) in
                values.iter_mut().zip(&params).filter(|(_, param)| !is_exact || param.head == Head::Exact)
            {
                let param = self.lowered(param);
                *value = self.convert(value.clone(), &param);
            }
        }
        match def.function().and_then(|own| own.body.as_ref()) {
            _ if self.has_failed() => self.nothing(&ty),
            Some(_) => self.inline(BodyId::Code(def.id), args, values, is_unchecked, &ty, want),
            None if def.is_marked("rust_only") => self.call_unknown(def.id, args, values),
            None => crate::library::intrinsic(self, def, args, values, ty),
        }
    }

    pub(super) fn call_instance(&mut self, mut code: Code, args: Vec<types::Ty>, values: Vec<Expr>) -> Expr {
        if let (Code::Item(def), true) = (code, self.is_pure())
            && !self.world.def(def).item.is("spec")
            && self.program.has_meaning(def, &args, self.context)
        {
            let (ty, signature) = (self.result_type(def, &args), self.world.signature(def));
            let changes = self.program.all_instantiated(&signature.params, &args, self.context).iter().any(|param| {
                let param = self.lowered(param);
                self.unit().holds_mutable_borrow(&param)
            });
            if self.world.def(def).item.is("lemma") {
                return Expr::unit();
            } else if (changes || self.unit().owns_heap(&ty))
                && self.frames.iter().any(|own| own.id == BodyId::Code(def))
            {
                self.refuse_effect();
                return self.nothing(&ty);
            } else if changes || self.unit().owns_heap(&ty) {
                // It may change a variable of the function that a clause has called, or build a `Vec`.
                let declared = self.program.declaration(def, &args, self.context);
                for (def, args) in declared.into_iter().chain([(def, args.clone().into())]) {
                    self.require_in_clause(def, &args, &values);
                }
                return self.inline(BodyId::Code(def), args, values, false, &ty, Want::Value);
            }
            code = Code::Meaning(def);
        }
        let id = self.program.callee(code, args, self.context);
        let Some(id) = self.checked(id) else { return Expr::unit() };
        let (params, result) =
            (self.program.instances[id.0].params.clone(), self.program.instances[id.0].result.clone());
        let mut args = Vec::new();
        for (value, param) in values.into_iter().zip(&params) {
            let param = self.lowered(param);
            args.push(self.convert(value, &param));
        }
        let (returns, is_spec) = (self.lowered(&result), self.program.instances[id.0].is_spec(self.world));
        if is_spec && matches!(code, Code::Supplied(_) | Code::Unknown(_)) {
            let message = "a spec function of a trait can be called only where its type is known";
            self.error("impure-clause", message, "state the clause in each `impl`, or use an associated constant");
            return self.nothing(&returns);
        } else if is_spec {
            let call = Expr::new(ExprKind::SpecCall(id, args), returns);
            self.recursive_calls.extend(self.cycle.contains(&id).then(|| (call.clone(), self.context.site)));
            // In a function that a clause calls, it must be defined even if nothing reads its value.
            return if self.in_clause() { call } else { self.store("result", call) };
        } else if self.is_pure() {
            let name = self.unit().functions[id.0].path.last().map(|last| last.name.clone()).unwrap_or_default();
            self.error(
                "impure-clause",
                format!("a clause cannot call `{name}`, whose code is not in a unit"),
                "say what it gives in a `#[spec]` function, and call that",
            );
            return self.nothing(&returns);
        } else if !self.live || self.has_failed() {
            return self.nothing(&returns);
        } else if matches!(self.unit().functions[id.0].body, Body::Opaque(_)) {
            let generics = self.program.instances[id.0].args.clone();
            params.iter().chain([&result]).chain(&*generics).for_each(|ty| self.program.escape(ty, self.context));
        }
        self.require_at_call(id, &args);
        let name = self.unit().functions[id.0]
            .path
            .last()
            .map_or(String::new(), |last| format!("{}_result", last.name.trim_start_matches("stp_")));
        self.emit_call(&name, Callee::Direct(id), args, &result)
    }

    /// The `requires` of a function that is inlined in a clause, which is undefined where they fail.
    fn require_in_clause(&mut self, def: DefId, args: &[types::Ty], values: &[Expr]) {
        let id = BodyId::Contract(def);
        // An `ensures` may call its own function. Past that, it is the `requires` that do.
        if self.frames.iter().filter(|own| own.id == id).count() > 1 {
            return self.refuse_effect();
        }
        let has_requires = self.world.def(def).item.is("requires");
        let Some(frame) = has_requires.then(|| self.new_frame(id, args.into())).flatten() else { return };
        let requires = self.within(frame, |this| {
            this.name_params(values, false);
            this.conjuncts(&this.body().requires)
        });
        requires.into_iter().for_each(|(condition, _)| self.require(CheckKind::Requires, condition, None));
    }

    fn require_at_call(&mut self, id: FnId, args: &[Expr]) {
        for (nth, (condition, clause)) in self.preconditions(id, args).into_iter().enumerate() {
            let check = self.obligation(CheckKind::CallSite, None);
            let info = &mut self.out.checks[check.0];
            (info.text, info.callee) = (self.world.tokens.text(clause), Some((id, nth)));
            self.emit(StmtKind::Check(Check { id: check, condition }));
        }
        if let Some(falls) = self.measure_falls(id, false, args) {
            let check = self.obligation(CheckKind::Decreases, Some(super::termination::FALLS));
            self.emit(StmtKind::Check(Check { id: check, condition: falls }));
        }
    }

    pub(super) fn call_pointer(&mut self, target: Expr, args: Vec<Expr>, result: &types::Ty) -> Expr {
        if self.is_pure() || !self.live {
            self.errors.extend(self.is_pure().then(|| {
                Diagnostic::error("impure-clause", self.pos(), "a clause cannot call through a pointer")
                    .help("call a `#[spec]` function")
            }));
            let ty = self.lowered(result);
            return self.nothing(&ty);
        }
        let check = self.obligation(CheckKind::CallSite, None);
        self.emit_call("result", Callee::Pointer(target, check), args, result)
    }

    fn emit_call(&mut self, name: &str, callee: Callee, args: Vec<Expr>, returns: &types::Ty) -> Expr {
        let ty = self.lowered(returns);
        let result = (!ty.is_unit()).then(|| self.temporary(name, ty));
        self.emit(StmtKind::Call { result, callee, args });
        if returns.head == Head::Never {
            // Foreign code could return all the same.
            let id = self.obligation(CheckKind::Panic, Some("a function of type `!` returned"));
            self.emit(StmtKind::Check(Check { id, condition: Expr::bool(false) }));
            self.emit(StmtKind::Unreachable);
        }
        result.map_or_else(Expr::unit, |result| self.var(result))
    }

    /// Formatting runs the `Display` of each operand, which we do not read.
    pub(super) fn formatting(&mut self, id: ExprId, operands: &[ExprId], counts: &[usize]) -> Expr {
        let all = types::Ty::new(Head::Tuple, operands.iter().map(|operand| self.source_type(*operand)).collect());
        let values = self.operands(operands);
        for count in counts.iter().map(|nth| values[*nth].pointee()) {
            let fits = count.compare(CompareOp::Le, &super::literal(u16::MAX, &count));
            self.require(CheckKind::Panic, fits, Some("a width or a precision is above `u16::MAX`"));
        }
        let value = record(&self.lowered(&all), 0, values);
        let args = vec![self.source_type(id), all];
        self.call_instance(Code::Unknown(self.world.lang("fmt::formatted")), args, vec![value])
    }
}
