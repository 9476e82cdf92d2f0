//! Dereferences, fields and elements, each with the dereferences that Rust adds by itself.

use super::Inference;
use crate::log::Checked;
use crate::solve::Answer;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_syntax::Span;
use stipula_syntax::ast::{self, Ident};

/// As many dereferences in a row as rustc's default `recursion_limit` allows.
const MAX_DEREFS: usize = 128;

impl Inference<'_> {
    /// What `*` gives, if anything. `earlier` dereferences have led here.
    pub(super) fn deref_step(&mut self, ty: &Ty, earlier: usize) -> Option<Ty> {
        let ty = self.solver.table.shallow(ty);
        match ty.head {
            _ if earlier >= MAX_DEREFS => None,
            Head::Ref(_) => Some(ty.args[0].clone()),
            Head::Adt(_) if self.is_lang(&ty, "Box") => Some(ty.args[0].clone()),
            Head::Adt(_) if self.is_lang(&ty, "Vec") => Some(ty.args[0].slice()),
            Head::Adt(_) | Head::Param(..) | Head::Projection(_) | Head::Opaque(..) | Head::Dyn(..) => {
                let of = TraitRef { def: self.world.lang("ops::Deref"), args: vec![ty] };
                matches!(self.solver.evaluate(&Predicate::Implements(of.clone())), Answer::Yes | Answer::Maybe).then(
                    || {
                        let target = self.associated(of, "Target");
                        self.known(&target)
                    },
                )
            }
            _ => None,
        }
    }

    /// An associated type of a trait.
    pub(super) fn associated(&mut self, of: TraitRef, name: &'static str) -> Ty {
        let member = self.world.member(of.def, name, true).expect("the library's trait has it");
        self.solver.normalize(&Ty::new(Head::Projection(member), of.args))
    }

    /// Dereferences an expression until `find` has an answer for its type.
    pub(super) fn autoderef<T>(
        &mut self,
        base: ExprId,
        mut find: impl FnMut(&mut Self, &Ty) -> Option<T>,
    ) -> Checked<Option<T>> {
        let (mut ty, span, mut steps) = (self.ty(base), self.body[base].span, Vec::new());
        loop {
            ty = self.need_type(&ty, span)?;
            if let Some(found) = find(self, &ty) {
                steps.into_iter().for_each(|step| _ = self.adjust(base, ExprKind::Deref, step));
                return Ok(Some(found));
            }
            let Some(next) = self.deref_step(&ty, steps.len()) else { return Ok(None) };
            steps.push(next.clone());
            ty = next;
        }
    }

    pub(super) fn dereference(&mut self, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let operand = self.infer(operand);
        let ty = self.need_type(&self.ty(operand), self.body[operand].span)?;
        match self.deref_step(&ty, 0) {
            Some(pointee) => Ok(self.add(ExprKind::Deref(operand), pointee, span)),
            None if matches!(ty.head, Head::Pointer(_)) => Err(self.world.unsupported(span, "a raw pointer")),
            None => Err(self.refuse_opaque(&ty, span).unwrap_or_else(|| {
                self.fail("type-mismatch", span, format!("a `{}` is not a reference", self.show(&ty)), "remove the `*`")
            })),
        }
    }

    /// The error for looking into a type of which we know nothing, if it is one.
    pub(super) fn refuse_opaque(&mut self, ty: &Ty, span: Span) -> Option<crate::log::Reported> {
        let ty = self.solver.table.peeled(ty);
        let is_foreign =
            |id| self.world.is_opaque(&self.world.def(id)) || self.world.home(self.world.def(id).home).is_outside();
        (matches!(ty.head, Head::Outside(_) | Head::Pointer(_)) || ty.adt().is_some_and(is_foreign)).then(|| {
            let message = format!("a unit can hold a `{}` and pass it on, but cannot look inside it", self.show(&ty));
            self.fail("unsupported-type", span, message, "do this in a function marked `#[plain]`, which stays Rust")
        })
    }

    pub(super) fn field(&mut self, base: &ast::Expr, name: Ident, span: Span) -> Checked<ExprId> {
        let base = self.infer(base);
        // rustc refuses a private field in a body, and a clause may name any.
        for must_be_visible in [true, false] {
            if let Some((index, ty)) = self.autoderef(base, |this, ty| this.field_of(ty, name, must_be_visible))? {
                if self.clause.is_none() && self.field_may_give_way(&self.ty(base), index, name) {
                    let (message, help) =
                        ("more than one field of this name applies here", "make it `pub(crate)`, or rename one");
                    return Err(self.fail("ambiguous", name.span, message, help));
                }
                return Ok(self.add(ExprKind::Field(base, index), ty, span));
            }
        }
        let ty = self.solver.table.peeled(&self.ty(base));
        Err(self.refuse_opaque(&ty, name.span).unwrap_or_else(|| self.unknown_field(&ty, 0, name)))
    }

    /// Whether Rust would take a field behind a `Deref`, if this one is private after all.
    fn field_may_give_way(&mut self, ty: &Ty, index: usize, name: Ident) -> bool {
        let Some(def) = ty.adt().map(|id| self.world.def(id)) else { return false };
        let is_doubtful = self.world.may_be_private(&def.variants()[0].fields[index].visibility, def.scope, self.scope);
        let (mut behind, mut steps) = (is_doubtful.then(|| ty.clone()), 0..);
        while let Some(next) = behind.zip(steps.next()).and_then(|(ty, earlier)| self.deref_step(&ty, earlier)) {
            if self.field_of(&next, name, true).is_some() {
                return true;
            }
            behind = Some(next);
        }
        false
    }

    pub(super) fn unknown_field(&mut self, ty: &Ty, variant: usize, name: Ident) -> crate::log::Reported {
        let def = ty.adt().map(|id| self.world.def(id)).filter(|def| !def.is_library());
        let fields = def.iter().flat_map(|def| def.variants().get(variant)).flat_map(|own| &own.fields);
        let names: Vec<String> = fields.map(|field| format!("`{}`", field.name)).collect();
        let help = if names.is_empty() {
            "name a field that it has".to_owned()
        } else {
            format!("its fields are {}", names.join(", "))
        };
        self.fail("unknown-field", name.span, format!("`{}` has no field `{}`", self.show(ty), name.name), help)
    }

    fn field_of(&mut self, ty: &Ty, name: Ident, must_be_visible: bool) -> Option<(usize, Ty)> {
        if ty.head == Head::Tuple {
            let index: usize = name.name.parse().ok()?;
            return Some((index, ty.args.get(index)?.clone()));
        }
        let def = Some(self.world.def(ty.adt()?)).filter(|def| !def.is_enum() && !self.world.is_opaque(def))?;
        let index = def.variants()[0].fields.iter().position(|field| field.name == name.name)?;
        let visibility = self.world.visibility(&def.variants()[0].fields[index].visibility, def.scope);
        let is_own_library = def.is_library() && self.world.scope(self.scope).home == def.home;
        let is_allowed =
            is_own_library || self.world.is_visible(visibility, self.scope) || !must_be_visible && !def.is_library();
        is_allowed.then(|| (index, self.field_type(ty, 0, index)))
    }

    pub(super) fn field_type(&mut self, ty: &Ty, variant: usize, index: usize) -> Ty {
        let declared = ty.adt().map(|id| self.world.fields(id, variant)[index].subst(&ty.args));
        declared.map_or_else(|| ty.args[index].clone(), |declared| self.solver.normalize(&declared))
    }

    pub(super) fn index(&mut self, base: &ast::Expr, index: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (base, index) = (self.infer(base), self.infer(index));
        let given = self.known(&self.ty(index));
        let Some((wanted, element)) = self.autoderef(base, |this, ty| this.index_of(ty, &given))? else {
            let ty = self.ty(base);
            return Err(self.refuse_opaque(&ty, span).unwrap_or_else(|| {
                self.fail(
                    "type-mismatch",
                    span,
                    format!("a `{}` cannot be indexed", self.show(&ty)),
                    "index an array, a slice or a `Vec`",
                )
            }));
        };
        if !(self.clause.is_some()
            && self.is_range(&given)
            && given.args.iter().all(|end| self.solver.table.is_integer(end)))
        {
            self.coerce(index, &wanted);
        }
        Ok(self.add(ExprKind::Index(base, index), element, span))
    }

    fn is_range(&self, ty: &Ty) -> bool {
        ty.adt().is_some_and(|id| self.world.def(id).is_marked("range"))
    }

    /// The type of the index, and of what it gives.
    fn index_of(&mut self, base: &Ty, given: &Ty) -> Option<(Ty, Ty)> {
        let (element, table) = (self.element(base), &self.solver.table);
        if let Some(element) = element.clone().filter(|_| table.is_integer(given) || table.is_unknown(given)) {
            return Some((self.usize(), element));
        } else if self.is_range(given) && (element.is_some() || base.head == Head::Str) {
            return Some((
                given.map_args(&mut |_| self.usize()),
                element.map_or(base.clone(), |element| element.slice()),
            ));
        } else if base.pointee().is_some() && !self.world.is_users_type(&self.solver.table.peeled(base)) {
            return None;
        }
        let of = TraitRef { def: self.world.lang("ops::Index"), args: vec![base.clone(), self.fresh()] };
        matches!(self.solver.evaluate(&Predicate::Implements(of.clone())), Answer::Yes | Answer::Maybe).then(|| {
            self.solver.require(Predicate::Implements(of.clone()));
            let element = self.associated(of.clone(), "Output");
            (self.known(&of.args[1]), element)
        })
    }
}
