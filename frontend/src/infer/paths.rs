//! Paths that name values: variables, functions, constants, constructors, and the members of types and traits.

use super::Inference;
use super::probe::{Pick, Probe, Subject};
use crate::log::{Checked, Reported};
use crate::names::{Def, DefId, LIBRARY, Namespace, Partial, Res};
use crate::tree::{ExprId, ExprKind, Use, UseForm};
use crate::types::{Head, Omitted, Ty};
use stipula_syntax::Span;
use stipula_syntax::ast::{Ident, ItemKind, Path, Root, Segment, Shape};

/// What a path names, other than a variable.
pub(super) enum Value {
    /// A struct or a variant, with the type that it makes.
    Constructor(Ty, usize),
    /// A function or a constant, with its generic arguments.
    Item(DefId, Vec<Ty>, UseForm),
    Param(Ty),
}

impl Inference<'_> {
    pub(super) fn path(&mut self, path: &Path) -> Checked<ExprId> {
        if let Some(ident) = path.ident() {
            let is_item = || self.world.resolve(self.scope, path, Namespace::Value).is_some();
            if let Some(binding) =
                self.find_local(ident, false).or_else(|| self.find_local(ident, true).filter(|_| !is_item()))
            {
                return self.variable(ident, binding);
            } else if ident.name == "result" && self.clause.is_some() && !is_item() {
                let help = "`result` stands in the `ensures` of a function that returns a value; for a `&mut` parameter, write `*name`";
                return Err(self.fail("result-misused", path.span, "there is no `result` here", help));
            }
        }
        let value = self.value(path)?;
        let is_by_a_type = matches!(value, Value::Constructor(..))
            && (matches!(path.root, Root::Qualified(..))
                || self.world.resolve(self.scope, path, Namespace::Value).is_some_and(|found| found.rest > 0));
        let id = self.value_expr(value, path.span)?;
        if let (ExprKind::Function(used), true) = (&mut self.body.exprs[id.0].kind, is_by_a_type) {
            used.form = UseForm::Path(None);
        }
        Ok(id)
    }

    pub(super) fn value_expr(&mut self, value: Value, span: Span) -> Checked<ExprId> {
        Ok(match value {
            Value::Param(param) => {
                let Head::Param(owner, index) = param.head else { unreachable!("it is a parameter") };
                self.add(ExprKind::Param(param), self.world.const_param_type(owner, index), span)
            }
            Value::Constructor(ty, variant) => match (ty.adt(), self.shape(&ty, variant)) {
                (Some(id), Shape::Tuple) => {
                    let used = Use { scope: self.scope, form: UseForm::Implied };
                    self.add(ExprKind::Function(used), Ty::new(Head::Constructor(id, variant), ty.args.clone()), span)
                }
                (_, Shape::Unit) => self.add(ExprKind::Record { variant, fields: Vec::new(), base: None }, ty, span),
                _ => {
                    return Err(self.fail(
                        "missing-field",
                        span,
                        "this has named fields",
                        "give every field a value, in braces",
                    ));
                }
            },
            Value::Item(id, args, form) => self.item(id, args, form, span)?,
        })
    }

    pub(super) fn shape(&self, ty: &Ty, variant: usize) -> Shape {
        ty.adt().map_or(Shape::Tuple, |id| self.world.def(id).variants()[variant].shape)
    }

    /// A function or a constant with all its generic arguments, of which its bounds are then required.
    pub(super) fn item(&mut self, id: DefId, args: Vec<Ty>, form: UseForm, span: Span) -> Checked<ExprId> {
        let def = self.world.def(id);
        self.admit(&def, span)?;
        self.solver.require_all(&self.world.all_predicates(id), &args);
        let used = Use { scope: self.scope, form };
        if def.function().is_some() {
            return Ok(self.add(ExprKind::Function(used), Ty::new(Head::FnItem(id), args), span));
        }
        let ty = self.solver.normalize(&self.world.type_of(id).subst(&args));
        Ok(self.add(ExprKind::Const(id, args, used), ty, span))
    }

    /// Refuses an item that this code cannot use.
    fn admit(&mut self, def: &Def, span: Span) -> Checked<()> {
        let (name, parent) = (def.name(), def.parent.map(|id| self.world.def(id)));
        let is_outside =
            self.world.home(def.home).is_outside() && !parent.as_ref().is_some_and(|parent| parent.is_trait());
        let is_foreign = parent.is_some_and(|parent| matches!(parent.item.kind, ItemKind::Foreign(..)));
        let plain = "do this in a function marked `#[plain]`, which stays Rust";
        let (code, message, help) = match &def.item.kind {
            _ if def.is_aside.get() => {
                ("unknown-name", format!("`{name}` is plain Rust, which the unit cannot use"), plain)
            }
            ItemKind::Const(constant) if is_foreign || constant.storage == Some(stipula_ir::Mutability::Mutable) => (
                "unsupported-item",
                "a mutable or foreign `static` is not supported in a unit".to_owned(),
                "keep the state in a struct, and pass it by `&mut`",
            ),
            ItemKind::Const(constant)
                if is_outside && constant.storage.is_none() && self.world.type_of(def.id).is_scalar() =>
            {
                return Ok(());
            }
            _ if is_outside => (
                "unknown-name",
                format!("`{name}` is outside the unit"),
                "move it into a unit, or use it in a function marked `#[plain]`",
            ),
            ItemKind::Fn(_) if def.item.is("spec") && self.clause.is_none() && !def.is_library() => (
                "clause-only",
                format!("`{name}` is a spec function, which only a clause can call"),
                "use `claim!`, or write an ordinary function",
            ),
            // Whether the library has the code of `to_string` depends on the type.
            _ if def.is_marked("rust_only")
                && name != "to_string"
                && self.world.home(self.world.scope(self.scope).home).unit().is_some() =>
            {
                ("unsupported-library", format!("`{name}` is not supported in a unit"), plain)
            }
            _ => return Ok(()),
        };
        Err(self.fail(code, span, message, help))
    }

    pub(super) fn value(&mut self, path: &Path) -> Checked<Value> {
        let (count, last) = (path.segments.len(), path.segments.last().ok_or_else(|| self.world.not_found(path))?);
        if let (Root::Qualified(own, Some(of)), 1) = (&path.root, count) {
            let own = self.annotation(own);
            let found = self.written(|written| written.named_trait(of, own, Omitted::Inferred))?;
            let of = found.ok_or_else(|| self.outside(of.span, of.last_name()))?;
            return self.trait_member(of.def, of.args, last);
        } else if let Root::Qualified(..) = path.root {
            return self.type_member(path, last);
        }
        let Partial { res, rest } = self.written(|written| written.resolve(path, Namespace::Value))?;
        match (res, rest) {
            (Res::Def(id), 1) if self.world.def(id).is_trait() => {
                let own = self.fresh();
                let of = self
                    .written(|written| written.trait_ref(id, own, Some(&path.segments[count - 2]), Omitted::Inferred));
                self.trait_member(id, of.args, last)
            }
            (Res::Outside(home, outside), _) => Err(match home {
                LIBRARY => self.lacks(&format!("`{}`", outside.join("::")), path.span),
                _ => self.outside(path.span, outside.last().copied().unwrap_or_default()),
            }),
            (_, 1..) => self.type_member(path, last),
            (Res::Param(owner, index), _) => Ok(Value::Param(self.world.param(owner, index))),
            (Res::Def(id), _) if self.world.def(id).adt_kind().is_none() => {
                let known = self.world.def(id).parent.map(|parent| self.world.identity(parent)).unwrap_or_default();
                Ok(Value::Item(id, self.own_args(id, known, last), UseForm::Path(None)))
            }
            (res, _) => self.constructor(&res, path).map(|(ty, variant)| Value::Constructor(ty, variant)),
        }
    }

    fn outside(&mut self, span: Span, name: &str) -> Reported {
        let help = "move it into a unit and `use` that unit's module, or use it in a function marked `#[plain]`";
        self.fail("unknown-name", span, format!("`{name}` is outside the unit"), help)
    }

    pub(super) fn lacks(&mut self, what: &str, span: Span) -> Reported {
        let help = "write it another way, or use it in a function marked `#[plain]`, which stays Rust";
        self.fail("unsupported-library", span, format!("{what} is not supported in a unit"), help)
    }

    /// The type and the variant that a resolved path makes.
    pub(super) fn constructor(&mut self, res: &Res, path: &Path) -> Checked<(Ty, usize)> {
        let mut segments = path.segments.iter().rev();
        let (ty, variant) = match res {
            Res::Variant(id, variant) => {
                let with_args = segments.take(2).find(|segment| !segment.args.is_empty());
                (
                    Ty::new(
                        Head::Adt(*id),
                        self.written(|written| written.args(*id, Vec::new(), with_args, Omitted::Inferred)),
                    ),
                    *variant,
                )
            }
            _ => match segments.next() {
                Some(last) => (self.written(|written| written.named(res, path, last, Omitted::Inferred))?, 0),
                None => return Err(self.world.not_found(path)),
            },
        };
        let ty = self.solver.normalize(&ty);
        self.constructible(ty, variant, matches!(res, Res::Variant(..)), path.span)
    }

    pub(super) fn constructible(
        &mut self,
        ty: Ty,
        variant: usize,
        is_variant: bool,
        span: Span,
    ) -> Checked<(Ty, usize)> {
        let ty = self.need_type(&ty, span)?;
        match ty.adt().map(|id| self.world.def(id)) {
            Some(def) if def.is_enum() == is_variant && !self.world.is_opaque(&def) => {
                self.solver.require_all(&self.world.predicates(def.id), &ty.args);
                Ok((ty, variant))
            }
            _ => Err(self.refuse_opaque(&ty, span).unwrap_or_else(|| {
                self.fail(
                    "type-mismatch",
                    span,
                    format!("`{}` is not a struct or a variant", self.show(&ty)),
                    "name one",
                )
            })),
        }
    }

    /// The arguments of a member: those of its `impl` or trait, and its own.
    pub(super) fn own_args(&mut self, id: DefId, known: Vec<Ty>, segment: &Segment) -> Vec<Ty> {
        let args = self.written(|written| written.args(id, known, Some(segment), Omitted::Inferred));
        self.solver.normalize_all(&args)
    }

    fn trait_member(&mut self, id: DefId, args: Vec<Ty>, segment: &Segment) -> Checked<Value> {
        let name = segment.ident.name;
        match self.world.member(id, name, false) {
            Some(member) => Ok(Value::Item(member, self.own_args(member, args, segment), UseForm::Path(None))),
            None if self.world.def(id).is_library() => {
                Err(self.lacks(&format!("`{}::{name}`", self.world.def(id).name()), segment.span))
            }
            None => Err(self.fail(
                "unknown-method",
                segment.span,
                format!("the trait `{}` has no `{name}`", self.world.def(id).name()),
                "name a member that it has",
            )),
        }
    }

    /// The type before the last name of a path.
    pub(super) fn owner_type(&mut self, path: &Path) -> Checked<Ty> {
        let ty = self.written(|written| written.path(path, path.segments.len() - 1, Omitted::Inferred))?;
        let ty = self.solver.normalize(&ty);
        let ty = self.known(&ty);
        ty.failure().map_or(Ok(ty), Err)
    }

    pub(super) fn variant_of(&self, ty: &Ty, name: Ident) -> Option<usize> {
        let def = Some(self.world.def(ty.adt()?)).filter(|def| def.is_enum())?;
        def.variants().iter().position(|variant| variant.ident.name == name.name)
    }

    fn type_member(&mut self, path: &Path, last: &Segment) -> Checked<Value> {
        let ty = self.owner_type(path)?;
        if let Some(variant) = self.variant_of(&ty, last.ident) {
            return self
                .constructible(ty, variant, true, path.span)
                .map(|(ty, variant)| Value::Constructor(ty, variant));
        }
        let mut probe = Probe::new(last.ident.name, self.scope, self.world.tokens.edition(last.span));
        probe.add_type(&mut self.solver, &ty);
        let mut found = probe.pick(&mut self.solver, Subject::Owner(&ty));
        if matches!(found, Ok(None)) && probe.admit_private() {
            found = probe.pick(&mut self.solver, Subject::Owner(&ty));
        }
        let Pick { member, args, is_extension } = match found {
            Ok(Some(pick)) => pick,
            Ok(None) => return Err(self.no_member(&ty, last.ident)),
            Err(_) => return Err(self.ambiguous(last.ident)),
        };
        Ok(Value::Item(member, self.own_args(member, args, last), UseForm::Path(is_extension.then_some(ty))))
    }

    pub(super) fn ambiguous(&mut self, name: Ident) -> Reported {
        let help = "say which is meant, as in `Trait::name(..)`";
        self.fail("ambiguous", name.span, format!("more than one `{}` applies here", name.name), help)
    }

    pub(super) fn no_member(&mut self, ty: &Ty, name: Ident) -> Reported {
        let ty = self.solver.table.resolve(&self.solver.table.peeled(ty));
        if let Some(reported) = ty.failure().or_else(|| self.refuse_opaque(&ty, name.span)) {
            return reported;
        } else if self.solver.table.kind(&ty).is_some() {
            return self.unknown_type(name.span);
        }
        let is_own = ty.adt().is_some_and(|id| !self.world.def(id).is_library()) || matches!(ty.head, Head::Param(..));
        let help = if is_own {
            "declare it in the unit, or bring its trait into scope"
        } else {
            "write it another way, or use it in a function marked `#[plain]`"
        };
        self.fail(
            "unknown-method",
            name.span,
            format!("`{}` has no `{}` that a unit can use", self.show(&ty), name.name),
            help,
        )
    }
}
